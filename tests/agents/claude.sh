#!/usr/bin/env bash
export AGENT=claude
# shellcheck source=rig/cases.sh
. "$(dirname "$0")/rig/cases.sh"

test_done
