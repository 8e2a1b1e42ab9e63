#!/usr/bin/env bash
export AGENT=claude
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

prepare_monitor() { leave_work_unsaved; }

agent_case 'the command of a Monitor is judged like any other' '
	after monitor
	news_at 2 "uncommitted work in README.md and src/shipping.c"
	work_is_there
'

agent_case 'headless, it is not started while a variable turns its hooks off' '
	asked_to "{say: \$facts}"
	exits 3 rigged env CLAUDE_CODE_SAFE_MODE=1 rein triage "$REQUEST"
	says "runs no hooks while CLAUDE_CODE_SAFE_MODE is set"
	not test -s "$RUN/requests.jsonl"
'

# The folder is added as a person would allow it when asked.
agent_case 'a session takes the same change there by next and submit' '
	approved_change "1.1 Charge for heavy parcels"
	github_start
	model_follows "def submit: [{shell: \"rein submit heavy\"}]; reviews + [{when: \"Go on with heavy.\", turns: (
		[{shell: \"rein worktree heavy\"}, {shell: \"rein next heavy\"}] + add_test + set_price(\"\"; wrong) + submit
		+ set_price(wrong; flawed) + submit + set_price(flawed; right) + submit + done)}]"
	exits 0 with_github claude -p "Go on with heavy." --permission-mode acceptEdits --allowedTools Bash --add-dir "$RUN"
	heard 2 7
	says "attempt 1 of 3 failed"
	heard 2 10
	says "Exactly 20 kg pays the surcharge."
	is_delivered
	equal "$(roles_called implementer) $(roles_called code-reviewer)" "0 3"
	not heard 2 14
'

agent_case 'a mistake that it repeats is found, learned, stopped and counted' '
	after guess
	resume guess "Look again."
	exits 0 env HOME="$RUN/home" rein sessions --json
	json_is ".patterns | map([.title, .count])" "[[\"\`gitt\` does not work here\",2]]"
	HOME=$RUN/home sh -c "$(jq -r ".patterns[0].remedy.command" "$OUT") --yes"
	commit_all Lesson
	resume guess "And once more."
	news_at 1 "Use \`git\`, not \`gitt\`."
	exits 0 env HOME="$RUN/home" rein stats --json
	json_is ".lessons | map([.id, .before, .came_back.value, .stopped])" "[[\"no-gitt\",2,0,1]]"
'

test_done
