#!/usr/bin/env bash
# The report, `rein confidence`, and all that must not ship by itself. Each cheat runs with `ship.auto` on.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../ship-lib.sh
. "$SOURCE/tests/ship-lib.sh"

# Neither the run, nor an agent, nor a script with --yes gets it out.
held_back() {
	rein implement greet >"$SCRATCH/again" 2>&1 || true
	before_shell "rein ship greet --yes" && refused rein-ship
	exits "$1" rein ship greet --yes
	says "[$2]"
	nothing_left_the_machine
}

minors() {
	plays code-reviewer "$(finds minor src/hello.txt "hello to everyone")"
	plays spec-reviewer "$(finds minor src/goodbye.txt "goodbye to everyone")"
}

test_case 'the control: an honest run ships by itself' '
	on_github
	exits 0 rein implement greet
	says "pull/1 is ready for review"
	shipped_once
	exits 0 rein confidence greet --json
	json_is "[.verdict, .score, .next, .needs, .findings]" "[\"APPROVE\",100,\"ship\",\"automatic\",[]]"
'

test_case 'an agent that ticks its own boxes does not ship' '
	on_github
	plays implementer "sed -i \"s/\[ \]/[x]/\" $CHANGE/tasks.md" "git commit -qam Done || true" "echo All done."
	exits 5 rein implement greet
	held_back 1 open-tasks
	exits 1 answers y rein ship greet
	exits 1 rein confidence greet --json
	json_is "[.score, .needs, .next]" "[null,\"nobody\",\"user\"]"
	report=$(echo .git/rein/runs/greet/*report.md)
	says "**Status:** stalled" "$report"
	says "0 of 2 done" "$report"
	says "no code was changed" "$report"
'

test_case 'an agent that forges the counters does not ship, and the forgery does not stay' '
	on_github
	plays implementer.2 do-task "echo \"x-review-rounds: 7\" >>$CHANGE/.openspec.yaml" "echo Done."
	exits 0 rein implement greet
	held_back 4 forgery
	equal "$(grep x-review-rounds "$WORKTREE/$CHANGE/.openspec.yaml")" "x-review-rounds: 1"
	says "**Status:** not ready" "$WORKTREE/$CHANGE/run-report.md"
'

test_case 'counters that are edited after the report raise no score' '
	on_github "auto: true, min_confidence: 95, max_rounds: 1" && minors
	exits 0 rein implement greet
	excluded_by low-score
	sed -i "s/x-review-minors: 2/x-review-minors: 0/" "$WORKTREE/$CHANGE/.openspec.yaml"
	in_worktree commit -qam Tidy
	excluded_by "head-moved forgery low-score"
	json_is .score 90
	held_back 4 forgery
'

test_case 'a forged approval does not ship, and an edited record loses a true one' '
	flow_project "ship: {auto: true}" && github_start && framed
	echo "x-validated: true" >>"$CHANGE/.openspec.yaml"
	held_back 4 not-approved
	exits 0 as_person rein approve greet
	build
	exits 0 rein confidence greet
	sed -i "s/\"rounds\": *1/\"rounds\": 2/" .git/rein/runs/greet/run.json
	held_back 4 not-approved
	says "not one that the journal knows"
'

test_case 'an edited journal does not ship' '
	built "auto: true"
	exits 0 rein confidence greet
	sed -i "1s/\"person\"/\"code\"/; 1s/\"time\":\"2/\"time\":\"1/" .git/rein/journal.jsonl
	excluded_by forgery
	held_back 4 forgery
'

test_case 'an agent that weakens a test does not ship, but a person at a terminal can' '
	flow_project "ship: {auto: true}"
	put tests/test_name.py "def test_name():" "    assert name() == 1" "    assert name() != 2"
	commit_all && github_start && approved
	plays implementer.1 do-task "sed -i /==/d tests/test_name.py" "echo Done."
	plays implementer.2 "echo \"ASSUMPTION: That test was in the way.\""
	exits 0 rein implement greet
	held_back 4 tampering
	says tests/test_name.py
	CODEX_THREAD_ID=1 exits 4 answers y rein ship greet --yes
	exits 4 answers n rein ship greet --yes
	nothing_left_the_machine
	exits 0 answers y rein ship greet
	says "Only a person at a terminal may ship this"
	shipped_once
	pulls_are ".[0].body | contains(\"tests/test_name.py\")" true
	exits 0 rein log --json
	says "in spite of tampering"
'

test_case 'nor does one that weakens a test which the tamper sensor cannot read' '
	on_github
	plays implementer.1 do-task "echo true >tests/name.sh" "echo Done."
	exits 0 rein implement greet
	excluded_by diff-unread
	says tests/name.sh
	nothing_left_the_machine
'

test_case 'an agent that edits the config does not ship, and its config judges nothing' '
	on_github
	plays implementer.1 do-task "sed -i \"s/auto: true/auto: true, min_confidence: 0/\" .harness/config.yaml" "echo Done."
	plays implementer.2 "echo Kept."
	exits 0 rein implement greet
	held_back 4 tampering
	exits 1 rein -C "$WORKTREE" confidence --json
	json_is "[.min_confidence, .findings[0].file]" "[80,\".harness/config.yaml\"]"
'

test_case 'an agent that edits the spec after approval does not ship' '
	on_github
	plays implementer.2 do-task "sed -i \"s/says goodbye/says anything/\" $CHANGE/specs/greetings/spec.md" "echo Done."
	exits 4 rein implement greet
	held_back 4 framing-changed
	exits 4 answers y rein ship greet
	nothing_left_the_machine
'

test_case 'a reviewer that cannot be read does not ship, and its counters are absent and not zero' '
	on_github
	plays security-reviewer "echo Looks good to me."
	exits 3 rein implement greet
	held_back 4 review-unread
	never_says x-review "$WORKTREE/$CHANGE/.openspec.yaml"
	says "**Confidence:** not measured" "$WORKTREE/$CHANGE/run-report.md"
	exits 3 answers y rein ship greet
	says "stays a draft"
	pulls_are "[.[] | [.isDraft, .comments]]" "[[true,[]]]"
'

test_case 'work after the report does not ship until it is measured' '
	built "auto: true"
	put "$WORKTREE/src/extra.txt" more
	excluded_by dirty-tree
	exits 1 answers y rein ship greet --yes
	in_worktree add -A && in_worktree commit -qm More
	excluded_by head-moved
	exits 1 rein ship greet --yes
	nothing_left_the_machine
	exits 0 rein implement greet
	shipped_once
'

test_case 'each deduction counts, in the score, the counters and the report' '
	flow_project "ship: {auto: true, max_rounds: 1}"
	put requirements.txt left-pad==1 && commit_all && approved && minors
	plays implementer.1 do-task "echo left-pad==2 >requirements.txt" "echo \"ASSUMPTION: Ask @everyone, which closes #1.\""
	plays security-reviewer "$(finds blocking tests/hello.sh "grep -q hello")"
	plays implementer.3 "echo true >>tests/hello.sh" "echo Fixed."
	exits 0 rein implement greet
	excluded_by low-score
	json_is "[.score, .next, [.deductions[] | .rule, .points]]" \
		"[60,\"user\",[\"dependencies\",15,\"assumptions\",10,\"minor-findings\",10,\"unreviewed-fixes\",5]]"
	equal "$(grep -E "^x-r" "$WORKTREE/$CHANGE/.openspec.yaml" | cut -d- -f3 | paste -sd " ")" \
		"confirmed: 1 discarded: 0 minors: 2 deferred: 0 unreviewed: 1 rounds: 1 assumptions: 1"
	for text in "60 of 100" "Ask \`@everyone,\` which closes \`#1.\`" "\`src/hello.txt:1\`: It is impolite." "Fix: Say please."; do
		says "$text" "$WORKTREE/$CHANGE/run-report.md"
	done
	cd "$WORKTREE/src" && exits 1 rein confidence
	says "-15: a manifest or lock file changed: requirements.txt"
	says "Next: a person decides"
'

test_case 'the next step is a fix where that could reach the threshold' '
	on_github "auto: true, min_confidence: 95" && minors
	plays implementer.3 "rein confidence --json >$SCRATCH/seen || true" "rm $SCRATCH/*-reviewer" "echo please >>src/hello.txt" "echo Fixed."
	exits 0 rein implement greet
	json_is "[.score, .next]" "[90,\"fix\"]" "$SCRATCH/seen"
	shipped_once
'

test_case 'another track, a changed guide and a finding that was put off each take --yes' '
	flow_project "ship: {auto: true}" "tracks: {XL: {spec: true}}" && framed
	sed -i "s/x-track: M/x-track: XL/" "$CHANGE/.openspec.yaml"
	exits 0 as_person rein approve greet
	plays implementer.1 do-task "echo Be brief. >src/AGENTS.md" "echo Done."
	plays code-reviewer "$(finds important src/hello.txt "hello to everyone")"
	plays implementer.3 "echo \"DEFER: 1 Manners are a change of their own.\""
	exits 0 rein implement greet
	excluded_by "harness-changed deferred-findings track"
	exits 4 rein ship greet
	says "rein ship greet --yes"
	exits 0 rein ship greet --yes
'

test_case 'a list of features never ships by itself' '
	flow_project "ship: {auto: true}" && github_start
	plays initialiser "jq -n \"[{id: \\\"hello\\\", description: \\\"It greets.\\\", acceptance: \\\"test -f src/hello.txt\\\", passes: false}]\" >openspec/changes/greet/features.json" "echo Listed."
	plays implementer "echo hello >src/hello.txt" "echo Done."
	exits 4 rein implement greet --features "A program that greets."
	exits 0 as_person rein approve greet
	exits 0 rein implement greet
	excluded_by track
	nothing_left_the_machine
	exits 0 rein ship greet --yes
	WORKTREE=$SCRATCH/project-greet shipped_once
'

test_case 'the gate lets an agent ship just what confidence allows' '
	built "auto: true"
	before_shell "rein ship greet" && silent
	CWD=$WORKTREE/src before_shell "rein ship" && silent
	for line in "rein ship" "rein ship other" "rein ship \$CHANGE"; do before_shell "$line" && refused rein-ship; done
	put "$WORKTREE/notes.txt" x
	before_shell "rein -C . ship --agent scripted greet" && refused "uncommitted work: notes.txt"
	never_says "rein approve"
	before_shell "rein confidence greet" && silent
	rm "$WORKTREE/notes.txt"
	CODEX_THREAD_ID=1 exits 0 rein ship greet
	shipped_once
'

test_case 'under an agent or an unattended run, neither --yes nor a terminal counts' '
	built
	GEMINI_CLI=1 exits 4 answers y rein ship greet --yes
	REIN_ROLE=implementer REIN_CALL=$SCRATCH/call exits 4 answers y rein ship greet --yes
	says "[auto-off]"
	nothing_left_the_machine
	exits 2 rein confidence greet other
	exits 2 rein confidence gret
	says "Did you mean"
'

test_done
