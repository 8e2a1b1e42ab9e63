#!/usr/bin/env bash
# A run among the habits of a real project: git hooks, build output, and what a person merges, moves or deletes.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../flow-lib.sh
. "$SOURCE/tests/flow-lib.sh"

# follow PREFIX: runs the command that follows it in the last output.
follow() {
	local command
	command=$(sed -n "s/^$1: //p" "$OUT")
	[ -n "$command" ] || fail "no advice '$1' in: $(cat "$OUT")"
	eval "$command"
}

shipped() {
	exits 0 rein implement greet
	exits 0 rein ship greet --yes
}

test_case 'a project that takes only Conventional Commits gets them' '
	flow_project && framed
	sed -i "s/Say goodbye/&./" "$CHANGE/tasks.md" && exits 0 as_person rein approve greet
	git_hook commit-msg "head -1 \$1 | grep -qE \"^[a-z]+: [a-z].*[^.]\$\""
	shipped
	equal "$(subjects)" "Frame greet|feat: say hello|feat: say goodbye|chore: report on greet|chore: archive greet"
	equal "$(runs implementer)" 2
'

test_case 'a refused message costs no attempt, and refused content does' '
	flow_project && approved
	git_hook commit-msg "echo Name a ticket.; exit 1"
	exits 5 rein implement greet
	says "Name a ticket."
	equal "$(runs implementer)" 1
	rm .git/hooks/commit-msg
	git_hook pre-commit "! git grep --cached -l TODO"
	plays implementer.2 do-task "echo TODO >>src/goodbye.txt"
	exits 0 rein implement greet
	says "attempt 1 of 3 failed: git refused the commit: src/goodbye.txt"
	equal "$(runs implementer)" 3
'

test_case 'a hook that adds to every commit makes no endless reports, and what it adds is verified' '
	flow_project "      e2e: {run: git rev-parse HEAD >$SCRATCH/verified, stages: [ci]}" "ship: {auto: true, max_rounds: 2}"
	approved
	git_hook pre-commit "echo stamp >>src/build.txt" "git add src/build.txt"
	exits 0 timeout 60 rein implement greet
	says "[not-verified]"
	equal "$(subjects | grep -o Report | wc -l)" 2
	exits 0 rein ship greet --yes
	equal "$(cat "$SCRATCH/verified")" "$(git rev-parse greet)"
'

test_case 'what the checks build is not committed unasked' '
	flow_project "      build: touch a.out" && approved
	plays implementer.2 "echo a.out >.gitignore"
	exits 0 rein implement greet
	says "the checks wrote files that git does not ignore: a.out" "$SCRATCH/prompts/implementer.2"
	equal "$(git log --format=%s greet -- a.out)" ""
'

test_case 'status calls a change ready only if confidence does' '
	flow_project && approved
	exits 0 rein implement greet
	exits 0 rein status && says "ready to ship"
	echo Mine. >>"$WORKTREE/$CHANGE/run-report.md"
	exits 0 rein status
	says "cannot ship: the worktree has uncommitted work" && says "next: rein confidence greet"
	exits 1 rein implement greet
'

test_case 'a worktree that was moved or deleted comes back as advised, and is set up again' '
	flow_project "      setup: ran setup" && approved
	exits 0 rein next greet
	git worktree move "$WORKTREE" "$SCRATCH/else where"
	exits 5 rein next greet && follow "Move it back"
	exits 0 rein next greet
	rm -rf "$WORKTREE" "$SCRATCH/runs"
	exits 5 rein implement greet && follow "Bring it back"
	exits 0 rein implement greet
	equal "$(runs setup)" 1
'

test_case 'a run whose worktree and branch are deleted is over, can be brought back, and frees its name' '
	flow_project && approved
	drop() { git worktree remove "$WORKTREE" && git branch -D greet; }
	exits 0 rein worktree greet && drop
	exits 0 rein status && says "No change is open"
	exits 2 rein implement greet && follow "To bring it back"
	exits 0 rein implement greet && drop
	exits 0 rein triage "Wave" --name greet --changes behaviour
	exits 0 rein status --json
	json_is ".changes | map([.step, .approved])" "[[\"frame\",false]]"
'

test_case 'a change that was merged by hand waits only for its archive' '
	flow_project && approved
	exits 0 rein implement greet
	git merge -q greet && git worktree remove "$WORKTREE" && git branch -d greet
	exits 0 rein status && says "is not archived"
	exits 3 rein next greet && says "rein change archive greet"
	exits 0 rein change archive greet --yes
	exits 0 rein status && says "No change is open"
'

test_case 'a new change with the name of a shipped one is a run of its own, even on the same day' '
	flow_project && approved && shipped
	git merge -q greet
	framed && sed -i "s/: Greetings/: Waves/; s/: Hello/: Hi/; s/: Goodbye/: Bye/" "$CHANGE/specs/greetings/spec.md"
	exits 4 rein implement greet
	exits 0 as_person rein approve greet
	git worktree remove "$WORKTREE" && git branch -d greet
	plays implementer "printf \"# @scenario greetings/%s\ntrue\n\" hi bye >tests/\${PROMPT##*.}.sh"
	shipped
	says "-greet-2."
	exits 0 rein -C "$WORKTREE" check
'

test_case 'the committed framing of a shipped change is not taken for a new one' '
	flow_project && approved && commit_all Framed && shipped
	git worktree remove "$WORKTREE"
	exits 0 rein status && says "is ready to merge"
	git branch -D greet
	exits 0 rein status && says "waits for approval"
'

test_case 'a setup or a check that the base commit has wrong is mended there, and brought in' '
	flow_project "      setup: no-such-installer" "      lint: no-such-linter" && approved
	for command in no-such-installer no-such-linter; do
		exits 5 rein implement greet
		says $command
		sed -i /$command/d .harness/config.yaml && git commit -qam Mend
		follow "Then bring it in"
	done
	exits 0 rein implement greet
	equal "$(runs implementer)" 2
	exits 1 rein confidence greet --json
	json_is "[.exclusions[].rule]" "[\"auto-off\"]"
'

test_case 'the only open change needs no name, and the command that is advised ships it' '
	flow_project
	exits 2 rein next
	says "no change is open"
	approved && framed second
	exits 2 rein implement
	says "name one change: greet or second"
	rm -r openspec/changes/second
	exits 0 rein implement
	says "rein ship greet --yes"
	exits 0 rein status
	follow "  next" >"$SCRATCH/shipped"
	says "ready to merge" "$SCRATCH/shipped"
'

test_done
