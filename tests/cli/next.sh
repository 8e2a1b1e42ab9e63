#!/usr/bin/env bash
# `rein next`, `submit` and `status`: the state machine from inside an agent's session.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../flow-lib.sh
. "$SOURCE/tests/flow-lib.sh"
# shellcheck source=../hook-lib.sh
. "$SOURCE/tests/hook-lib.sh"

# sandboxed COMMAND...: runs it where the run cannot be locked, and reports its output as Codex would.
sandboxed() {
	local lock
	lock=$(git rev-parse --git-common-dir)/rein/runs/greet/lock
	rm -f "$lock" && mkdir "$lock"
	exits 3 as_agent "$@"
	says "End your turn"
	rmdir "$lock"
	AGENT=codex send PostToolUse '{tool_name: "Bash", tool_input: {command: "rein"}, tool_response: $out}' --rawfile out "$OUT"
}

test_case 'a session frames a change, has it approved by a prompt, and builds it' '
	flow_project
	exits 0 rein triage --track M --name greet "Greet the visitors"
	exits 0 as_agent rein next greet
	says "You frame a change"
	says "rein submit greet"
	exits 1 as_agent rein submit greet
	says "there is no proposal"
	framed
	exits 4 as_agent rein submit greet --assume "All visitors speak English"
	says "assumes: All visitors speak English"
	prompt "please rein approve greet" && silent
	prompt "rein approve greet"
	tells_person "you approved the framing of greet"
	tells_model "rein next greet"
	as_agent rein next greet --json >"$OUT"
	json_is "[.step, .task, .worktree]" "[\"task\",\"1.1 Say hello\",\"$WORKTREE\"]"
	cd "$WORKTREE"
	exits 1 as_agent rein submit
	says "attempt 1 of 3 failed: no code was changed"
	do-task
	exits 0 as_agent rein submit --note "Goodbye is the same"
	says "task 2 of 2"
	says "Goodbye is the same"
	do-task
	exits 0 as_agent rein submit
	says "greet is done"
	equal "$(runs implementer) $(runs code-reviewer)" "0 1"
'

test_case 'a step that needs no change passes as an assumption, if the checks do' '
	flow_project && framed
	echo "- [ ] 1.3 Keep the name" >>"$CHANGE/tasks.md"
	exits 0 as_person rein approve greet
	exits 0 rein next greet
	cd "$WORKTREE"
	do-task && rein submit && do-task && rein submit
	exits 0 rein submit --unchanged "It has one."
	says "It has one." "$CHANGE/run-report.md"
	says "x-run-assumptions: 1" "$CHANGE/.openspec.yaml"
'

test_case 'an agent cannot go round a stall, and a prompt of the person lifts it' '
	flow_project && approved
	exits 0 as_agent rein next greet
	exits 5 as_agent rein submit greet --spec-wrong "It contradicts itself"
	exits 5 as_agent rein next greet
	exits 5 as_agent rein submit greet
	exits 0 rein status
	says "STALL: the agent reports that the framing is wrong"
	prompt "rein approve greet"
	exits 0 as_agent rein next greet
	says "task 1 of 2"
'

test_case 'where the state is read-only, the stop hook submits and gives the next step, once' '
	flow_project && approved
	exits 0 rein worktree greet
	cd "$WORKTREE"
	export AGENT=codex
	begin
	sandboxed rein next
	stop && refused "task 1 of 2"
	do-task
	sandboxed rein submit --note "Say \"goodbye\" next"
	stop && refused "task 2 of 2"
	says "goodbye\\\" next"
	sandboxed rein submit
	stop && refused "attempt 1 of 3 failed"
	stop && let_through
	do-task
	sandboxed rein submit
	stop && let_through
	tells_person "greet is done"
'

test_case 'a new session hears of the open changes and the last note, within 2 KB' '
	flow_project && approved
	rein next greet
	(cd "$WORKTREE" && do-task && rein submit --note "Half way")
	start
	tells_model "greet: task 2 of 2: 1.2 Say goodbye"
	tells_model "Last note: Half way"
	for n in 1 2 3 4 5; do framed "more-$n"; done
	start
	tells_model "and 3 more"
	test "$(wc -c <"$SCRATCH/part")" -le 2048
'

test_case 'status gives each change its next action, from any worktree' '
	flow_project
	exits 0 rein status
	says "No change is open"
	approved && rein next greet
	framed waiting
	exits 0 rein triage --track M --name bare "Something else"
	exits 0 rein -C "$SCRATCH/project-greet" status --json
	json_is "[.changes[].next]" "[\"rein next bare\",\"rein implement greet\",\"rein approve waiting\"]"
	rm -r openspec/changes/bare
	mv "$SCRATCH/project-greet" "$SCRATCH/moved"
	exits 0 rein status
	never_says bare
	says "is gone"
	exits 2 rein next gret
	says "Did you mean"
'

test_case 'tasks that cannot be read are not taken for none, and the cause is named' '
	flow_project && framed
	printf "%s\n" "- [ ] 1.1 Say hello" | iconv -t UTF-16 >"$CHANGE/tasks.md"
	exits 1 as_person rein approve greet
	says "UTF-8"
	never_says "there is no task"
	printf "## Work\r- [ ] 1.1 Say hello\r" >"$CHANGE/tasks.md"
	exits 1 as_person rein approve greet
	says "carriage return"
	truncate -s 5M "$CHANGE/tasks.md"
	exits 1 as_person rein approve greet
	says "at most 4 MB"
'

test_case 'thousands of tasks of one text are each a task' '
	flow_project && framed
	seq 5000 | sed "s/.*/- [ ] Test it/" >"$CHANGE/tasks.md"
	exits 0 timeout 60 rein status
	says "0 of 5000 done"
'

test_case 'an approval does not spoil metadata that is written on one line' '
	flow_project && framed
	echo "{schema: spec-driven, x-track: M}" | tee "$SCRATCH/before" >"$CHANGE/.openspec.yaml"
	exits 5 as_person rein approve greet
	says "KEY: VALUE"
	cmp "$SCRATCH/before" "$CHANGE/.openspec.yaml"
'

test_done
