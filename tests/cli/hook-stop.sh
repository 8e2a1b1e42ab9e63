#!/usr/bin/env bash
# Holding an agent to its checks.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../hook-lib.sh
. "$(dirname "$0")/../hook-lib.sh"

project() {
	harnessed "test: ran test; cat state; grep -q green state" "$@"
	put state green
	commit_all
	begin
}

test_case 'a stop is refused on red, with the failure, and let through on green' '
	project
	put state crimson
	stop && refused "attempt 1 of 3" && says crimson
	put state "green again"
	stop && silent
'

test_case 'a turn that changed nothing runs nothing, even on a red tree' '
	project
	put state red
	prompt && stop && silent
	touch state && git add state && stop && silent
	commit_all && stop && silent
	equal "$(runs test)" 0
'

test_case 'staged, untracked, deleted and committed work is all checked' '
	project
	for work in "put state red; git add state" "put new x" "rm new" "put more x; commit_all" "git commit -q --amend -m X; git rm -q more; commit_all"; do
		prompt && eval "$work"
		stop && refused "attempt 1 of 3"
	done
'

test_case 'work before the first commit, or with no earlier event, is checked' '
	new_repo
	put .harness/config.yaml "version: 1" "components: {app: {commands: {test: \"false\"}}}"
	SESSION=late stop && refused "attempt 1"
	begin && put a x && commit_all
	stop && refused "attempt 1"
'

test_case 'the fourth stop is let go as STALL, and an unchanged tree is not checked again' '
	project
	put state crimson
	for attempt in 1 2 3; do stop && refused "attempt $attempt of 3" && says crimson; done
	stop && let_through && tells_person STALL
	equal "$(runs test)" 1
	stop && silent
	exits 0 rein log --json
	json_is "[.records[] | select(.event == \"stop\") | .verdict] | join(\" \")" "REVISE REVISE REVISE STALL"
'

test_case 'a command may mend what the tree does not show' '
	harnessed "test: test -f \$SCRATCH/installed"
	begin && put a x
	stop && refused "attempt 1"
	touch "$SCRATCH/installed" && after_shell "npm install"
	stop && silent
'

test_case 'a prompt of the person resets the count, and a replayed refusal does not' '
	project
	put state red
	stop && refused "attempt 1"
	prompt "$(jq -r .reason "$OUT")"
	stop && refused "attempt 2"
	prompt "Try again" && put state redder
	stop && refused "attempt 1"
'

test_case 'the work of an interrupted turn is checked at the next stop' '
	project
	edit state red
	prompt "One more thing"
	stop && refused "attempt 1"
	prompt "Never mind; what time is it?"
	stop && silent
'

test_case 'a compaction in mid-turn forgets nothing' '
	project
	put state red
	send SessionStart "{source: \"compact\"}"
	stop && refused "attempt 1"
'

test_case 'what a pull, a switch or a rebase brought is not this session'\''s' '
	project
	git switch -qc other && put state red && commit_all && git switch -q main
	git switch -qc topic && put mine x && commit_all && git switch -q main
	sleep 1 && prompt
	git switch -q other && stop && silent
	prompt && git switch -q topic && git rebase -q other && stop && silent
	prompt && git switch -q main && git pull -q . other && stop && silent
	prompt && put own x && commit_all && git merge -q --no-edit topic
	stop && refused "attempt 1"
'

test_case 'the edits of another session are not this one'\''s' '
	project
	SESSION=two begin
	SESSION=two edit state red
	stop && silent
	SESSION=two stop && refused "attempt 1"
	prompt && SESSION=two edit state redder && put state reddest
	stop && refused "attempt 1"
'

test_case 'only the components that the session changed are checked' '
	new_repo
	put a/x 1 && put b/x 1
	put .harness/config.yaml "version: 1" "components:" "  a: {path: a, commands: {test: ran a}}" "  b: {path: b, commands: {test: \"false\"}}"
	commit_all
	put b/x "by the person"
	begin && put README.md words && stop && silent
	prompt && put a/x 2 && stop && silent
	equal "$(runs a)" 1
	prompt && put shared.c 1 && stop && refused b/test
'

test_case 'test-changed stands in at a stop, unless it could miss something' '
	harnessed "test: ran full" "test-changed: {run: \"ran {files}; cat \$SCRATCH/summary\", files: \"*.c\"}"
	put old.c x && commit_all
	put "$SCRATCH/summary" "1 passed, 0 failed"
	begin && put a.c x && stop && silent
	equal "$(runs a.c) $(runs full)" "1 0"
	put "$SCRATCH/summary" "0 passed, 0 failed"
	prompt && put a.c y && stop && silent
	equal "$(runs a.c) $(runs full)" "2 1"
	prompt && rm old.c && stop && silent
	equal "$(runs a.c) $(runs full)" "2 2"
'

test_case 'what the agent cannot mend is told to the person and does not hold it' '
	harnessed "test: no-such-tool"
	begin && put a x
	stop && let_through && tells_person no-such-tool
	never_says additionalContext
'

test_case 'the budget ends a stop as ABSTAIN' '
	harnessed "build: sleep 300" "test: ran test"
	echo "stop: {budget: 1}" >>.harness/config.yaml
	begin && put a x
	stop && let_through && tells_person "budget of 1.0 s ran out"
	equal "$(runs test)" 0
'

test_case 'a subagent'\''s stop runs nothing' '
	project
	put state red
	send SubagentStop "{agent_id: \"a\"}" && silent
	AGENT=opencode send Stop "{agent_id: \"a\"}" && silent
	equal "$(runs test)" 0
'

test_case 'refusals that cannot be counted are not made' '
	harnessed "test: \"false\""
	touch .git/rein
	begin && put a x
	stop && let_through && tells_person "cannot write its state"
'

test_case 'a damaged session record does not let red work through' '
	project
	for record in .git/rein/sessions/*; do echo "{" >"$record"; done
	put state red
	stop && refused "attempt 1"
'

test_case 'a refused stop that passes once the changes are taken back is journalled' '
	harnessed "test: \"false\""
	begin && put new x
	stop && refused "attempt 1"
	rm new && stop && silent
	json_is "[.event, .verdict]" "[\"stop\",\"APPROVE\"]" <(tail -n 1 .git/rein/journal.jsonl)
'

test_done
