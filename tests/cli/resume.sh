#!/usr/bin/env bash
# A run that is killed resumes, with no step lost or paid twice.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../flow-lib.sh
. "$SOURCE/tests/flow-lib.sh"
# shellcheck source=../kill-lib.sh
. "$SOURCE/tests/kill-lib.sh"

# Every step of a run starts git. This git kills rein just after the first call of a kind that has not yet killed it
# since the run's last checkpoint, so each step dies before and after its commit, its checks and its model calls.
deadly git "add|commit|worktree|status|diff|ls-files" "run|model-call"

eventful_change() {
	flow_project "      setup: ran setup" "      e2e: {run: test -f src/page.txt, stages: [ci]}"
	framed
	printf '%s\n' "- [ ] 1.3 Count" "  run: echo one >>src/count.txt" >>"$CHANGE/tasks.md"
	exits 0 as_person rein approve greet
	plays implementer.1 do-task "echo hi >src/hello.txt"
	plays implementer.4 "touch src/page.txt" "echo Mended."
	plays code-reviewer.1 "$(finds important src/hello.txt "hello to everyone")"
	plays implementer.5 'echo "hello, please" >src/hello.txt' "echo Fixed."
}

result() {
	echo "$(subjects) $(cat "$WORKTREE/src/count.txt") $(sort "$SCRATCH/runs" | uniq -c | tr -s ' \n' ' ')"
	git -C "$WORKTREE" status --porcelain
	grep x-re "$WORKTREE/$CHANGE/.openspec.yaml"
}

test_case 'killed again and again at each step, a run ends as one that never was' '
	eventful_change
	exits 0 rein implement greet
	wanted=$(result)
	cd "$SCRATCH" && rm -rf project project-greet runs && mkdir project && cd project
	eventful_change
	exits 0 through_kills implement greet
	test "$(wc -l <"$SCRATCH/kills")" -ge 30
	equal "$(result)" "$wanted"
	exits 0 rein log verify
'

test_case 'killed while an agent works, it ends the agent and shows the next one what was left' '
	flow_project && approved
	plays implementer.2 "echo half >src/goodbye.txt" "echo \$\$ >$SCRATCH/pid" "sleep 60"
	rein implement greet &
	eventually test -s "$SCRATCH/pid"
	kill -KILL $!
	eventually ended "$SCRATCH/pid"
	exits 0 rein implement greet
	says "?? src/goodbye.txt" "$SCRATCH/prompts/implementer.3"
	equal "$(runs implementer)" 3
'

test_done
