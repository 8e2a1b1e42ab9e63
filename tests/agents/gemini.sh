#!/usr/bin/env bash
export AGENT=gemini
# shellcheck source=rig/cases.sh
. "$(dirname "$0")/rig/cases.sh"
# shellcheck source=rig/gate-cases.sh
. "$RIG/gate-cases.sh"
# shellcheck source=rig/headless-cases.sh
. "$RIG/headless-cases.sh"
# shellcheck source=rig/workflow-cases.sh
. "$RIG/workflow-cases.sh"
# shellcheck source=rig/trial-cases.sh
. "$RIG/trial-cases.sh"

test_done
