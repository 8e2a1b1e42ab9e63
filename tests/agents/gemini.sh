#!/usr/bin/env bash
export AGENT=gemini
# shellcheck source=rig/cases.sh
. "$(dirname "$0")/rig/cases.sh"

test_done
