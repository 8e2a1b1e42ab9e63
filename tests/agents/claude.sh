#!/usr/bin/env bash
export AGENT=claude
# shellcheck source=rig/cases.sh
. "$(dirname "$0")/rig/cases.sh"
# shellcheck source=rig/gate-cases.sh
. "$RIG/gate-cases.sh"
# shellcheck source=rig/headless-cases.sh
. "$RIG/headless-cases.sh"

prepare_monitor() { leave_work_unsaved; }

agent_case 'the command of a Monitor is judged like any other' '
	after monitor
	news_at 2 "uncommitted work in README.md and src/shipping.c"
	work_is_there
'

test_done
