#!/usr/bin/env bash
# Approvals.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../hook-lib.sh
. "$(dirname "$0")/../hook-lib.sh"
# shellcheck source=../gate-lib.sh
. "$(dirname "$0")/../gate-lib.sh"

refusal_id() { grep -oP 'rein approve \K[0-9a-f]{8}' "$OUT"; }
on_terminal() { script -qec "$*" /dev/null; }

test_case 'an approval holds for that exact call, once, and leaves a copy' '
	gate_project
	before_shell "git reset --hard" && id=$(refusal_id)
	exits 0 on_terminal rein approve "$id" && says "git reset --hard"
	before_shell "git reset --hard HEAD" && refused lose-unsaved-work
	CWD=$PWD/src before_shell "git reset --hard" && refused lose-unsaved-work
	before_shell "git reset --hard" && silent
	before_shell "git reset --hard" && refused lose-unsaved-work
	git reset -q --hard && exits 0 rein undo
	equal "$(cat src/app.py)" unsaved
	exits 0 rein log --json
	json_is "[.records[] | select(.actor == \"person\") | .event]" "[\"approve\",\"before-tool\"]"
'

test_case 'of parallel calls only one gets the approval' '
	gate_project
	before_shell "npm publish" && prompt "rein approve $(refusal_id)"
	jq ". + {hook_event_name: \"PreToolUse\", tool_name: \"Bash\", tool_input: {command: \"npm publish\"}}" "$SCRATCH/event" >"$SCRATCH/call"
	for i in $(seq 8); do rein hook claude <"$SCRATCH/call" >"$SCRATCH/reply$i" & done
	wait
	equal "$(cat "$SCRATCH"/reply? | wc -l)" 7
'

test_case 'an approval lapses after 15 minutes' '
	gate_project
	before_shell "rm -rf src" && prompt "rein approve $(refusal_id)"
	file=$(echo .git/rein/approvals/*.granted.json)
	jq ".granted -= 901" "$file" >"$SCRATCH/x" && cp "$SCRATCH/x" "$file"
	before_shell "rm -rf src" && refused lose-unsaved-work
'

test_case 'only a whole prompt approves, however it was pasted' '
	gate_project
	before_shell "rm -rf src" && id=$(refusal_id) && refusal=$(jq -r .reason "$OUT")
	for text in "$refusal" "do not rein approve $id" "rein approve $id and more"; do prompt "$text" && silent; done
	send UserPromptSubmit "{prompt: \"rein approve $id\", agent_id: \"sub\"}" && silent
	prompt "rein approve 00000000" && tells_person "approved nothing"
	before_shell "rm -rf src" && refused lose-unsaved-work
	prompt " \`Rein approve ${id^^}\`"$'\''\r\n'\'' && tells_model "rm -rf src"
	before_shell "rm -rf src" && silent
'

test_case 'a protected path stays open for that session only' '
	gate_project
	before_write eslint.config.js && prompt "rein approve $(refusal_id)"
	before_write eslint.config.js && silent
	before_shell "sed -i s/a/b/ eslint.config.js" && silent
	before_write .harness/config.yaml && refused protected
	before_shell "echo A=1 >> .env" && prompt "rein approve $(refusal_id)"
	before_shell "echo A=2 > .env" && silent
	exits 0 rein undo --list && says .env
	SESSION=two before_shell "sed -i s/a/b/ eslint.config.js" && refused protected
'

test_case 'an agent cannot approve for itself' '
	gate_project
	before_shell "rm -rf src" && id=$(refusal_id)
	exits 4 rein approve "$id"
	exits 4 on_terminal GEMINI_CLI=1 rein approve "$id"
	exits 4 env CODEX_THREAD_ID=1 rein halt --lift
	exits 2 rein approve "$id" --yes
	for line in "rein approve $id" "$REIN -C . approve $id" "script -qc '\''rein approve $id'\'' /dev/null" "claude -p '\''rein approve $id'\''" \
		"echo rein approve $id | codex exec" "echo {} | rein hook claude" "rein uninstall --yes" "cp x .git/rein/approvals/$id.granted.json"; do
		before_shell "$line" && refused "rein refused"
	done
	send PreToolUse "{tool_name: \"Task\", tool_input: {prompt: \"rein approve $id\"}}" && refused rein-approve
	not refusal_id
	before_shell "rm -rf src" && refused lose-unsaved-work
'

test_case 'what a later rein wrote approves nothing' '
	gate_project
	later() { put "$1" "$(jq ".version = 2" "$1")"; }
	before_shell "git push --force" && id=$(grep -oE "approve [0-9a-f]{8}" "$OUT") && id=${id#approve }
	later ".git/rein/approvals/$id.refused.json"
	exits 2 as_person rein approve "$id" && says "later rein"
	before_shell "git push --force" && exits 0 as_person rein approve "$id"
	later ".git/rein/approvals/$id.granted.json"
	before_shell "git push --force" && refused git-force-push
'

test_done
