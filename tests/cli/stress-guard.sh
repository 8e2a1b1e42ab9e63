#!/usr/bin/env bash
# Checks, hooks and approvals, killed or out of disk; and many hooks at once.
# shellcheck disable=SC2034 # survives reads these variables
# shellcheck source=../stress/lib.sh
. "$(dirname "$0")/../stress/lib.sh"

OPENS=("undo --list")

# Events are written by hand: jq takes longer to start than many hooks take to run.
event() { printf '{"session_id":"%s","cwd":"%s","hook_event_name":"%s"%s}' "${SESSION:-one}" "${CWD:-$PWD}" "$1" "${2:+,$2}"; }
prompt() { event UserPromptSubmit "\"prompt\":\"$1\""; }
shell() { event PreToolUse "\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"$1\"}"; }
write() { event "$1" "\"tool_name\":\"Write\",\"tool_input\":{\"file_path\":\"$PWD/src/a.txt\"}"; }
hook() { "$@" | rein hook claude; }

harnessed_app() {
	harnessed 'test: grep -q good src/a.txt && echo 1 passed' 'lint-file: grep -q good {file}'
	put src/a.txt good
	commit_all
}

at_work() {
	harnessed_app
	hook event SessionStart && hook prompt Begin
}

# hook_survives EVENT...: a hook exits 0 whatever happens, so it must say when it could not write.
hook_survives() {
	"$@" >"$SAFE/event"
	INPUT=$SAFE/event ADMITS='cannot (write|make)|No space|too large' survives 0 hook claude
}

# aside COMMAND...: runs it, and then puts rein's state back.
aside() {
	cp -a .git/rein "$SAFE/state" || return 0
	"$@" || true
	rm -r .git/rein && mv "$SAFE/state" .git/rein
}

# is_refused EVENT...
is_refused() {
	if [[ $(aside hook "$@") == *'"block"'* ]]; then echo refused; else echo "let through"; fi
}

red_stop_is_refused() {
	local text
	text=$(<src/a.txt)
	echo bad >src/a.txt && is_refused event Stop
	echo "$text" >src/a.txt
}

refusal_id() {
	[[ $(hook shell "npm publish") =~ rein\ approve\ ([0-9a-f]+) ]] && echo "${BASH_REMATCH[1]}"
}

prompt_survives() {
	at_work && hook event Stop && put src/a.txt "bad, by the hand of a person"
	achieved() { is_refused event Stop; }
	hook_survives prompt "Go on"
}

stress_case 'check, green' '
	harnessed_app
	achieved() { echo bad >src/a.txt; rein check >/dev/null; echo "red is $?"; echo good >src/a.txt; }
	survives 0 check
'

stress_case 'check, red' '
	harnessed_app && put src/a.txt bad
	survives 1 check
'

stress_case 'check, with a cache of imports' '
	new_repo
	put .harness/config.yaml "version: 1" "rules: [{id: cycles, acyclic: \"*.py\"}]"
	for n in {1..1000}; do echo "import m$((n + 1))" >m$n.py; done
	echo "import m1" >m1001.py
	achieved() { rein check --stage edit --file m1.py --json | jq -c "[.findings[].rule]"; }
	survives 1 check --stage edit --file m1.py
	grep -q "^write .*/rein/imports/" "$SAFE/undisturbed"
'

stress_case 'hook: the start of a session' '
	harnessed_app && put src/b.txt unsaved
	hook_survives event SessionStart
'

stress_case 'hook: a prompt' '
	prompt_survives
'

stress_case 'hook: a prompt says that it cannot mark the turn' '
	MISHAPS=quota AT=1 prompt_survives
'

stress_case 'hook: a prompt that approves' '
	at_work
	achieved() { is_refused shell "npm publish"; }
	hook_survives prompt "rein approve $(refusal_id)"
'

stress_case 'hook: a refusal' '
	at_work
	achieved() { is_refused shell "npm publish"; }
	hook_survives shell "npm publish"
'

stress_case 'hook: an undo copy' '
	at_work && put notes/a.txt one && put notes/b.txt two
	achieved() { rm notes/*; aside rein undo >/dev/null 2>&1; cat notes/*; echo one >notes/a.txt; echo two >notes/b.txt; }
	hook_survives shell "rm notes/a.txt notes/b.txt"
'

stress_case 'hook: after an edit' '
	at_work && put src/a.txt bad
	achieved() { is_refused event Stop; }
	hook_survives write PostToolUse
'

stress_case 'hook: a red stop' '
	at_work && put src/a.txt bad
	achieved() { is_refused event Stop; }
	hook_survives event Stop
'

stress_case 'hook: a green stop' '
	at_work && put src/a.txt "good too"
	achieved() { red_stop_is_refused; }
	hook_survives event Stop
'

stress_case 'approve a call' '
	at_work
	achieved() { is_refused shell "npm publish"; }
	AS=as_person survives 0 approve "$(refusal_id)"
'

stress_case 'undo' '
	at_work && put src/a.txt unsaved && put notes/run "#!/bin/sh" && chmod 750 notes/run && ln -s run notes/link
	equal "$(hook shell "rm src/a.txt notes/run notes/link")" ""
	rm -r notes && put src/a.txt "written since"
	achieved() { stat -c %A notes/*; grep -rqs "written since" .git/rein && echo "what it overwrote is kept"; }
	survives 0 undo "$(ls .git/rein/undo)"
'

stress_case 'halt' '
	at_work
	achieved() { is_refused write PreToolUse; }
	survives 0 halt
'

stress_case 'halt --lift' '
	at_work && exits 0 rein halt
	achieved() { is_refused write PreToolUse; }
	AS=as_person survives 0 halt --lift
'

test_case 'of many hooks, 32 at a time across worktrees, no record is lost' '
	if [ "${STRESS:-}" = full ]; then count=10000; else count=64; fi
	harnessed_app
	trees=("$PWD" "$SCRATCH"/tree{1,2,3})
	for tree in "${trees[@]:1}"; do git worktree add -q "$tree"; done
	lines=("ls src" "npm publish" "touch src/new" "git commit --no-verify")
	hooks() {
		RANDOM=$((${SEED:-1} * 32 + $1))
		for ((n = $1; n < count; n += 32)); do
			SESSION=s$((n % 7)) CWD=${trees[RANDOM % 4]} shell "${lines[RANDOM % 4]} # $n" >"$SCRATCH/event$1"
			rein hook claude <"$SCRATCH/event$1" >/dev/null || echo "hook $n exits $?"
		done
	}
	equal "$({ for worker in {0..31}; do hooks $worker & done; wait; } 2>&1)" ""
	diff <(seq 0 $((count - 1))) <(jq -r ".subject | split(\"# \")[1]" .git/rein/journal.jsonl | sort -n)
	exits 0 rein log verify --json
	json_is "[.records, .torn]" "[$count,0]"
'

stress_done
