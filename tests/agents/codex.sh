#!/usr/bin/env bash
export AGENT=codex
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

agent_case 'a session in the sandbox takes the same change there, with the stop hook submitting' '
	approved_change "1.1 Charge for heavy parcels"
	github_start
	exits 0 rein worktree heavy
	model_follows "def submit: [{shell: \"rein submit heavy\"}] + done; reviews + [{when: \"Go on with heavy.\", turns: (
		[{shell: \"rein next heavy\"}] + done + add_test + set_price(\"\"; wrong) + submit
		+ set_price(wrong; flawed) + submit + set_price(flawed; right) + submit)}]"
	exits 0 with_github codex exec --cd "$WORKTREE" --sandbox workspace-write "Go on with heavy."
	heard 2 1
	says "End your turn"
	heard 2 2
	says "## Your task"
	heard 2 8
	says "attempt 1 of 3 failed"
	heard 2 12
	says "Exactly 20 kg pays the surcharge."
	is_delivered
	equal "$(roles_called implementer) $(roles_called code-reviewer)" "0 3"
'

test_done
