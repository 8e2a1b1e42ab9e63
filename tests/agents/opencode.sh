#!/usr/bin/env bash
export AGENT=opencode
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

agent_case 'a subagent is guarded, and its parent answers for its work' '
	after subagent
	not test -e tests/acceptance/notes.txt
	news_at 5 "attempt 1 of 3"
'

agent_case 'a failing model ends the run and is not taken for a stop' '
	after subagent
	equal "$(cat "$RUN/status")" 1
	not request 6
'

test_done
