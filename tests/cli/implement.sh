#!/usr/bin/env bash
# `rein implement`: the state machine with a headless agent.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../flow-lib.sh
. "$SOURCE/tests/flow-lib.sh"

ticks() { grep -c '\[x\]' "$WORKTREE/$CHANGE/tasks.md" || true; }

test_case 'an approved change ends as a commit a task, reviewed and reported, and leaves the home tree alone' '
	flow_project && approved
	mkdir deep && cd deep
	exits 0 rein implement greet
	says "greet is done on the branch"
	[[ $(subjects) == *"|Say hello|Say goodbye|"* ]] || fail "$(subjects)"
	equal "$(ticks)" 2
	equal "$(runs implementer) $(runs spec-reviewer) $(runs code-reviewer) $(runs security-reviewer)" "2 1 1 1"
	equal "$(git -C "$WORKTREE" status --porcelain)$(git status --porcelain)" ""
	git -C "$WORKTREE" cat-file -e "HEAD:$CHANGE/run-report.md"
	not test -e ../src/hello.txt
	exits 0 rein log verify
	head=$(git -C "$WORKTREE" rev-parse HEAD)
	exits 0 rein implement greet --json
	json_is "[.verdict, .step]" "[\"APPROVE\",\"ship\"]"
	equal "$(runs implementer) $(runs code-reviewer) $(git -C "$WORKTREE" rev-parse HEAD)" "2 1 $head"
'

test_case 'before approval it is BLOCKED, and a forged mark approves nothing' '
	flow_project && framed
	echo "x-validated: true" >>"$CHANGE/.openspec.yaml"
	exits 4 rein implement greet
	says "rein approve greet"
	exits 4 rein approve greet
	CODEX_THREAD_ID=1 exits 4 as_person rein approve greet
	rm "$CHANGE/tasks.md"
	exits 4 rein implement greet
	says "--frame"
	exits 1 as_person rein approve greet
	says "there is no task"
	equal "$(runs implementer)" 0
	not test -e "$WORKTREE"
'

test_case 'the gate warns of a new spec that would fail once it is archived' '
	flow_project && framed
	sed -i 1,4d "$CHANGE/specs/greetings/spec.md"
	exits 4 rein implement greet
	says "warning: the new spec"
'

test_case 'an edited record of the run loses its approval' '
	flow_project && approved
	sed -i "s/\"rounds\": *0/\"rounds\": 1/" .git/rein/runs/greet/run.json
	exits 4 rein implement greet
	equal "$(runs implementer)" 0
'

test_case 'a prompt holds the task, the scenarios, the nearest guide, the last note and the last failure' '
	flow_project
	put src/AGENTS.md "Greetings are in lower case." && commit_all
	framed
	sed -i "s|Say hello|Say hello in src/hello.txt|" "$CHANGE/tasks.md"
	exits 0 as_person rein approve greet
	plays implementer.1 do-task "echo hi >src/hello.txt" "echo \"**NOTE:** mind the comma\"" "echo \"- ASSUMPTION: none\""
	plays implementer.2 do-task "echo \"ASSUMPTION: Everyone gets the same words.\""
	exits 0 rein implement greet
	grep -qx "attempt 1 of 3 failed: the checks are red: test" "$OUT"
	for text in "now:   1.1 Say hello" "later: 1.2" "@scenario greetings/goodbye" "in lower case" "says not a word"; do
		says "$text" "$SCRATCH/prompts/implementer.1"
	done
	for text in "tests/hello.sh: failed" "mind the comma" "?? src/hello.txt"; do
		says "$text" "$SCRATCH/prompts/implementer.2"
	done
	never_says "tests/hello.sh: failed" "$SCRATCH/prompts/implementer.3"
	says "Everyone gets the same words" "$WORKTREE/$CHANGE/run-report.md"
	says "x-run-assumptions: 1" "$WORKTREE/$CHANGE/.openspec.yaml"
'

test_case 'three failures stall the run, with a report and the work kept; only a person resumes it' '
	flow_project && approved
	plays implementer "echo broken >src/name.txt"
	exits 5 rein implement greet
	says "3 attempts failed at task 1 of 2"
	says "git -C $WORKTREE merge main"
	says "tests/name.sh: failed" "$(sed -n "s/^The report is //p" "$OUT")"
	equal "$(runs implementer) $(ticks) $(cat "$WORKTREE/src/name.txt")" "3 0 broken"
	CODEX_THREAD_ID=1 exits 5 rein implement greet
	says "waits for a person"
	plays implementer "git checkout -q src/name.txt" do-task
	exits 0 rein implement greet
	equal "$(runs implementer)" 5
'

test_case 'boxes that the agent ticks count for nothing' '
	flow_project && approved
	plays implementer "sed -i \"s/\[ \]/[x]/\" $CHANGE/tasks.md" "echo All done."
	exits 5 rein implement greet
	says "no code was changed"
	equal "$(ticks)" 0
'

test_case 'an agent that crashes has failed an attempt, whatever its exit status says' '
	flow_project && approved
	plays implementer.1 "exit 7"
	plays implementer.2 "echo Done."
	exits 0 rein implement greet
	says "attempt 2 of 3 failed"
'

test_case 'a spec that the agent reports wrong stalls the run until it is mended and approved again' '
	flow_project && approved
	plays implementer.2 "echo \"SPEC-WRONG: nobody ever leaves\""
	exits 5 rein implement greet
	says "nobody ever leaves"
	echo "  Even if nobody leaves." >>"$WORKTREE/$CHANGE/tasks.md"
	exits 4 rein implement greet
	exits 0 as_person rein approve greet
	exits 0 rein implement greet
	equal "$(runs implementer) $(ticks)" "3 2"
	says "x-gate-corrections: 1" "$WORKTREE/$CHANGE/.openspec.yaml"
'

test_case 'an edit of the spec voids the approval, and putting it back costs no second call' '
	flow_project && approved
	plays implementer.1 do-task "sed -i s/SHALL/MAY/ $CHANGE/specs/greetings/spec.md"
	exits 4 rein implement greet
	says "edited after its approval"
	equal "$(ticks)" 0
	git -C "$WORKTREE" checkout -q -- openspec
	exits 0 rein implement greet
	equal "$(runs implementer)" 2
'

test_case 'the base commit judges, whatever the agent makes of the config' '
	flow_project && approved
	plays implementer "echo broken >src/name.txt" "sed -i \"s/sh run-tests/echo 1 passed, 0 failed/\" .harness/config.yaml"
	exits 5 rein implement greet
	says "tests/name.sh: failed"
	says "weakens what judges it" "$SCRATCH/prompts/implementer.2"
'

test_case 'the last task fails while a scenario has no test' '
	flow_project && approved
	plays implementer.2 "echo goodbye >src/goodbye.txt"
	exits 0 rein implement greet
	says "trace-untested" "$SCRATCH/prompts/implementer.3"
'

test_case 'a diff that outgrows its track stalls' '
	flow_project && approved
	plays implementer do-task "mkdir -p db/migrations" "echo \"CREATE TABLE visits (id int);\" >db/migrations/001_visits.sql"
	exits 5 rein implement greet
	says "outgrown"
	equal "$(runs implementer) $(ticks)" "1 0"
'

test_case 'broken tooling stalls at once, in the setup or in a check' '
	flow_project "      setup: test -e $SCRATCH/online && ran setup" "      lint: no-such-linter"
	approved
	exits 5 rein implement greet
	says "the setup of app failed"
	equal "$(runs implementer)" 0
	touch "$SCRATCH/online"
	exits 5 rein implement greet
	says "the checks cannot judge"
	mkdir "$SCRATCH/bin" && ln -s "$(type -P true)" "$SCRATCH/bin/no-such-linter"
	PATH=$SCRATCH/bin:$PATH exits 0 rein implement greet
	equal "$(runs setup) $(runs implementer)" "1 2"
'

test_case 'a task with a command calls no model, unless the command fails' '
	flow_project && framed
	put "$CHANGE/tasks.md" "- [ ] 1.1 Say hello" "  run: do-task" "- [ ] 1.2 Say goodbye" "  - run: \`ls no-such-file\`"
	exits 0 as_person rein approve greet
	says "$ do-task"
	exits 0 rein implement greet
	equal "$(runs implementer) $(ticks)" "1 2"
	says "no-such-file" "$SCRATCH/prompts/implementer.1"
'

test_case 'a command that the gate refuses is neither approved nor run' '
	flow_project && framed
	printf "%s\n" "- [ ] 1.3 Tidy up" "  run: git push --force origin main" >>"$CHANGE/tasks.md"
	exits 1 as_person rein approve greet
	says "the gate refuses"
	put .gitignore data.db && commit_all
	framed
	printf "%s\n" "- [ ] 1.3 Tidy up" "  run: rm -f data.db" >>"$CHANGE/tasks.md"
	exits 0 as_person rein approve greet
	plays implementer do-task "echo rows >data.db"
	exits 5 rein implement greet
	says "the gate refuses"
	test -f "$WORKTREE/data.db"
'

test_case 'a failure that the formatter settles calls no model' '
	flow_project "      format: \"! grep -r everyone src\"" "      format-fix: sed -i s/everyone/all/ src/*"
	approved
	exits 0 rein implement greet
	equal "$(runs implementer) $(git -C "$WORKTREE" show HEAD:src/hello.txt)" "2 hello to all"
'

test_case 'red slow checks are mended before any reviewer is paid' '
	flow_project "      e2e: {run: test -f src/page.txt, stages: [ci]}"
	approved
	plays implementer.3 "test \"\$(grep -c reviewer \"\$SCRATCH/runs\")\" = 0" "touch src/page.txt" "echo Mended."
	exits 0 rein implement greet
	says "e2e failed" "$SCRATCH/prompts/implementer.3"
	[[ $(subjects) == *"|Mend what the full checks found|"* ]] || fail "$(subjects)"
	equal "$(runs implementer) $(runs code-reviewer)" "3 1"
'

test_case 'a finding is fixed and reviewed again' '
	flow_project && approved
	plays code-reviewer.1 "$(finds important src/hello.txt "hello to everyone")"
	plays implementer.3 "echo \"hello, please\" >src/hello.txt" "echo Fixed."
	exits 0 rein implement greet
	says "1. src/hello.txt:1 (important" "$SCRATCH/prompts/implementer.3"
	for counter in "rounds: 2" "confirmed: 1" "unreviewed: 0" "deferred: 0"; do
		says "x-review-$counter" "$WORKTREE/$CHANGE/.openspec.yaml"
	done
'

test_case 'the rounds of review have a bound, and a fix after the last is counted as unreviewed' '
	flow_project "ship: {max_rounds: 2}" && approved
	plays code-reviewer "$(finds blocking src/hello.txt "hello to everyone")"
	plays implementer.3 "echo please >>src/hello.txt" "echo Fixed."
	plays implementer.4 "echo thanks >>src/hello.txt" "echo Fixed."
	exits 0 rein implement greet
	equal "$(runs implementer) $(runs code-reviewer)" "4 2"
	says "x-review-unreviewed: 1" "$WORKTREE/$CHANGE/.openspec.yaml"
'

test_case 'a finding that is put off stays on the record' '
	flow_project && approved
	plays code-reviewer "$(finds important src/hello.txt "hello to everyone")"
	plays implementer.3 "echo \"DEFER: 1 manners are another change\""
	exits 0 rein implement greet
	equal "$(runs implementer) $(runs code-reviewer)" "3 1"
	says "x-review-deferred: 1" "$WORKTREE/$CHANGE/.openspec.yaml"
	says "manners are another change" "$WORKTREE/$CHANGE/run-report.md"
'

test_case 'a review that cannot be read is ABSTAIN, and the next run asks again' '
	flow_project && approved
	plays code-reviewer "echo Looks good to me."
	exits 3 rein implement greet
	equal "$(runs code-reviewer)" 2
	exits 1 rein confidence greet
	rm "$SCRATCH/code-reviewer"
	exits 0 rein implement greet
	equal "$(runs implementer) $(runs code-reviewer)" "2 3"
'

test_case 'files that no step made are refused and kept, and commits of a person are judged with the rest' '
	flow_project && approved
	exits 0 rein implement greet
	echo mine >"$WORKTREE/notes.txt"
	exits 4 rein implement greet
	says notes.txt
	(cd "$WORKTREE" && echo broken >src/name.txt && commit_all Mine)
	plays implementer "echo greeter >src/name.txt" "echo Mended."
	exits 0 rein implement greet
	equal "$(runs implementer) $(runs code-reviewer) $(cat "$WORKTREE/notes.txt")" "3 2 mine"
'

test_case 'a second run of a change is refused, another change runs beside it, and halt stops the first' '
	flow_project
	approved other && first=$WORKTREE
	plays implementer.1 "echo \$\$ >$SCRATCH/pid" "sleep 60"
	rein implement other >"$SCRATCH/first" 2>&1 &
	eventually test -s "$SCRATCH/pid"
	exits 4 rein implement other
	says "already running"
	approved
	exits 0 rein implement greet
	exits 0 rein -C "$first" status --json
	json_is "[.changes[] | [.name, .running, .tasks_done, .next]]" "[[\"greet\",false,2,\"rein ship greet --yes\"],[\"other\",true,0,null]]"
	rein halt
	exits 5 wait $!
	eventually ended "$SCRATCH/pid"
	exits 5 rein implement other
	as_person rein halt --lift
	exits 0 rein implement other
'

test_case 'the text of a task stays text' '
	flow_project && framed
	put "$CHANGE/tasks.md" "- [ ] 1.1 Say hello" "- [ ] --amend \$(touch $SCRATCH/run) \`id\` $(printf "\033")[2J Say goodbye"
	exits 0 as_person rein approve greet
	exits 0 rein implement greet
	never_says "$(printf "\033")"
	[[ $(subjects) == *"|Say hello|--amend \$(touch "* ]] || fail "$(subjects)"
	not test -e "$SCRATCH/run"
'

test_case 'a framing saved with CRLF and a BOM is ticked in place' '
	flow_project && framed
	printf "\357\273\277- [ ] 1.1 Say hello\r\n\r\n* [ ] 1.2 Say goodbye\r\n" >"$CHANGE/tasks.md"
	exits 0 as_person rein approve greet
	exits 0 rein implement greet
	printf "\357\273\277- [x] 1.1 Say hello\r\n\r\n* [x] 1.2 Say goodbye\r\n" | cmp - "$WORKTREE/$CHANGE/tasks.md"
'

test_case 'with --frame an agent writes the framing, answers the architect, and stops at the gate' '
	flow_project && framed
	mv "$CHANGE" "$SCRATCH/framing"
	exits 0 rein triage --track M --name greet "Greet the visitors"
	echo "Keep the greetings in a database of their own." >"$SCRATCH/framing/design.md"
	plays framer.1 "cp $SCRATCH/framing/proposal.md $CHANGE" "echo Framed."
	plays framer.2 "cp -r $SCRATCH/framing/* $CHANGE" "echo Framed."
	plays architect "echo '\''{\"decisions\": [{\"decision\": \"a database\", \"action\": \"drop\", \"quote\": \"in a database of their own\", \"reason\": \"Two words need none.\"}]}'\''"
	plays framer.3 "echo \"Keep them in text files.\" >$CHANGE/design.md" "echo Reframed."
	exits 4 rein implement greet --frame
	says "waits for approval"
	says "Greet the visitors" "$SCRATCH/prompts/framer.1"
	says "there is no task" "$SCRATCH/prompts/framer.2"
	says "Two words need none" "$SCRATCH/prompts/framer.3"
	exits 0 as_person rein approve greet
	exits 0 rein implement greet
	equal "$(runs framer) $(runs architect)" "3 1"
	says "x-gate-removed: 1" "$WORKTREE/$CHANGE/.openspec.yaml"
	says "x-gate-corrections: 0" "$WORKTREE/$CHANGE/.openspec.yaml"
'

test_case 'an agent that does not exist is a wrong call, and nothing is begun' '
	flow_project && approved
	exits 2 rein implement greet --agent scriptd
	says "there is no agent"
	not test -e "$WORKTREE"
	exits 0 rein implement greet --agent scripted
	exits 0 rein status --json
	json_is ".changes[0] | [.model_calls, .tokens]" "[5,null]"
'

test_case 'a run from a release branch is judged by its own diff, not by that from main' '
	flow_project "rules: [{id: noted, together: {when: schema.txt, also: NOTES}}]"
	git switch -qc 7.2
	put schema.txt old && commit_all
	approved
	plays implementer do-task
	exits 0 rein implement greet
'

test_case 'a run looks for tampering where no branch is called main' '
	flow_project && git branch -m 7.2 && approved
	plays implementer do-task
	exits 0 rein implement greet
	never_says "not looked for" "$WORKTREE/$CHANGE/run-report.md"
'

test_done
