#!/usr/bin/env bash
# `rein ship`, with the real gh against the stand-in of tests/github/lib.sh.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../ship-lib.sh
. "$SOURCE/tests/ship-lib.sh"
# shellcheck source=../kill-lib.sh
. "$SOURCE/tests/kill-lib.sh"

# These kill rein once after each kind of call between two of its checkpoints: so every commit, merge, push and
# request has taken effect while rein does not know it yet.
deadly git "fetch|merge|add|commit|push" run
deadly gh "list|create|view|comment|ready" run

comment() { jq -r ".[0].comments[$1].body" "$GITHUB/pulls.json" >"$OUT"; }

test_case 'it brings in the base, archives last, opens a draft, waits for CI, reviews and marks it ready' '
	built
	base_gains .github/workflows/ci.yml "on: push"
	base=$(origin_git rev-parse main)
	github_checks [] "[\"QUEUED\", \"SUCCESS\"]" "[\"SUCCESS\", \"SUCCESS\", \"SKIPPED\"]"
	plays code-reviewer.2 "jq -c \"map(.isDraft)\" $GITHUB/pulls.json >$SCRATCH/draft" "$(finds minor src/hello.txt "hello to everyone")"
	plays spec-reviewer.2 "$(finds blocking src/hello.txt "words that are not there")"
	exits 4 rein ship greet
	cd "$WORKTREE/src" && exits 0 rein ship --yes
	shipped_once
	equal "$(cat "$SCRATCH/draft") $(origin_git rev-parse main)" "[true] $base"
	equal "$(git log --first-parent -3 --format=%s | paste -sd "|")" "Archive greet|Merge origin/main into $(branch)|Report on greet"
	says "Requirement: Greetings" ../openspec/specs/greetings/spec.md
	not test -e "../$CHANGE"
	exits 0 rein check

	pulls_are ".[0] | [.title, .baseRefName]" "[\"Greet\",\"main\"]"
	jq -r ".[0].body" "$GITHUB/pulls.json" >"$OUT"
	says "Visitors come and go" && says "100 of 100" && says "Say goodbye"
	says "\"hash\":\"$(grep -oP "Journal head: record \d+, .\K[0-9a-f]{64}" "$OUT")\"" "$SCRATCH/project/.git/rein/journal.jsonl"
	comment 0
	for text in ": APPROVE" "95 of 100" "2 checks passed" "Minor findings" "Fix: Say please." "Discarded findings"; do says "$text"; done

	asked=$(wc -l <"$GITHUB/requests.jsonl")
	json 0 ship
	json_is "[.verdict, .findings, .pull_request]" "[\"APPROVE\",[],\"http://github.localhost/owner/project/pull/1\"]"
	equal "$(wc -l <"$GITHUB/requests.jsonl") $(runs code-reviewer)" "$asked 2"
'

test_case 'killed at each step, it still makes one merge, archive, push, pull request, review and comment' '
	built "auto: true"
	base_gains src/other.txt new
	exits 0 through_kills ship greet
	equal "$(cut -d " " -f 1 "$SCRATCH/kills" | sort -u | paste -sd " ")" "add comment commit create fetch list merge push ready view"
	shipped_once
	equal "$(in_worktree log --first-parent -3 --format=%s | cut -d " " -f 1 | paste -sd " ")" "Archive Merge Report"
	equal "$(runs code-reviewer) $(runs implementer)" "2 2"
	exits 0 rein log verify
'

test_case 'through kills too, a blocker of the fresh review is posted once, keeps the draft, and is then fixed' '
	on_github
	plays code-reviewer.2 "$(finds blocking src/hello.txt "hello to everyone")"
	plays implementer.3 "echo \"hello, please\" >src/hello.txt" "echo Fixed."
	build
	exits 4 through_kills ship greet
	says "[open-findings]"
	pulls_are "[.[] | [.isDraft, (.comments | length)]]" "[[true,1]]"
	comment 0 && says ": REVISE" && says "Blocking findings"
	exits 0 through_kills implement greet
	shipped_once 2
	comment 1 && says ": APPROVE" && never_says "Blocking findings"
	equal "$(runs code-reviewer) $(runs implementer)" "4 3"
'

test_case 'implement too posts a review that was cut off before its comment' '
	built "auto: true"
	plays code-reviewer.2 "$(finds blocking src/hello.txt "hello to everyone")"
	plays implementer.3 "echo \"hello, please\" >src/hello.txt" "echo Fixed."
	put "$SCRATCH/path/gh" "#!/bin/sh" "[ \"\$2\" != comment ] || { kill -KILL \$PPID; exit 1; }" "exec $(type -P gh) \"\$@\""
	chmod +x "$SCRATCH/path/gh"
	PATH=$SCRATCH/path:$PATH exits 137 rein ship greet
	pulls_are ".[0].comments" "[]"
	exits 0 rein implement greet
	shipped_once 2
	comment 0 && says "Blocking findings"
'

test_case 'a blocker with no round left is no pass, however often it is run, and status says so' '
	on_github "auto: true, max_rounds: 1"
	plays code-reviewer.2 "$(finds blocking src/hello.txt "hello to everyone")"
	exits 1 rein implement greet
	exits 4 rein implement greet
	says "[open-findings]"
	exits 0 rein status
	says "only a person can ship it: the review leaves 1"
'

test_case 'an answer that GitHub loses makes no second pull request or comment' '
	built "auto: true"
	for operation in PullRequestCreate CommentCreate PullRequestReadyForReview; do
		github_on $operation "exit 1"
		exits 5 rein ship greet
		says "502"
	done
	exits 0 rein ship greet
	shipped_once
'

test_case 'a conflict with the base is refused with nothing lost, and its way out works' '
	built "auto: true"
	base_gains src/hello.txt "hello from elsewhere"
	head=$(in_worktree rev-parse HEAD)
	exits 1 rein ship greet
	says "conflicts with origin/main in src/hello.txt" && says "git merge origin/main"
	equal "$(in_worktree rev-parse HEAD)$(in_worktree status --porcelain)" "$head"
	nothing_left_the_machine

	not in_worktree merge origin/main
	echo "hello to both" >"$WORKTREE/src/hello.txt"
	exits 1 rein ship greet --yes
	equal "$(cat "$WORKTREE/src/hello.txt")" "hello to both"
	in_worktree commit -qam Settle
	exits 4 rein ship greet
	says "[review-stale]"
	exits 0 rein implement greet
	shipped_once
'

test_case 'checks that fail with the base brought in hold everyone back, until they are mended' '
	built "auto: true"
	base_gains tests/polite.sh "grep -q please src/hello.txt"
	exits 1 rein ship greet
	says "tests/polite.sh: failed"
	exits 1 answers y rein ship greet --yes
	says "[red-checks]"
	nothing_left_the_machine
	plays implementer.3 "echo please >>src/hello.txt" "echo Mended."
	exits 0 rein implement greet
	shipped_once
'

test_case 'a base that turns automatic shipping off, or was never pushed, is heeded' '
	built "auto: true"
	base_gains .harness/config.yaml "$(sed "s/auto: true/auto: false/" .harness/config.yaml)"
	exits 4 rein ship greet
	says "[auto-off]"
	nothing_left_the_machine
	commit_all "Not for others yet" && approved second
	plays implementer "echo x >>src/name.txt" do-task
	exits 4 rein implement second
	says "commits that origin/main lacks"
	nothing_left_the_machine
'

test_case 'only a check that passed on the pushed commit, with none failed or running, is green' '
	built "auto: true, ci_minutes: 0"
	status() { echo "{\"__typename\": \"StatusContext\", \"context\": \"deploy\", \"state\": \"$1\"}"; }
	github_checks "[\"SUCCESS\", \"FAILURE\", \"QUEUED\"]" && exits 1 rein ship greet && says "1 check failed (job-2)"
	github_checks "[\"SUCCESS\", $(status ERROR)]" && exits 1 rein ship greet && says deploy
	github_checks "[\"SUCCESS\", \"CANCELLED\"]" && exits 1 rein ship greet
	github_checks "[\"SUCCESS\", $(status PENDING)]" && exits 5 rein ship greet && says "not finished"
	github_checks "[\"SUCCESS\"]" && pulls_edit ".[0].headRefOid = \"0123456789abcdef\"" && exits 5 rein ship greet
	pulls_edit "del(.[0].headRefOid)"
	equal "$(runs code-reviewer)" 1
	github_checks [] && exits 3 rein ship greet && says "no check has run"
	github_checks "[\"SKIPPED\", \"NEUTRAL\"]" && exits 3 rein ship greet
	github_checks "[\"SUCCESS\"]" "[\"SUCCESS\", \"FAILURE\"]" && exits 1 rein ship greet
	pulls_edit ".[0].state = \"CLOSED\"" && exits 4 rein ship greet && says "has been closed"
	pulls_edit ".[0].state = \"OPEN\""
	pulls_are ".[0].isDraft" true
	github_checks "[\"SUCCESS\", {\"__typename\": \"CheckRun\", \"name\": \"job-1\", \"conclusion\": \"CANCELLED\"}, $(status SUCCESS)]"
	exits 0 rein ship greet
	shipped_once
'

test_case 'a halt ends the wait for CI, and a second ship is refused meanwhile' '
	built "auto: true"
	github_checks "[\"IN_PROGRESS\"]"
	rein ship greet >"$SCRATCH/first" 2>&1 &
	eventually grep -q "as a draft" "$SCRATCH/first"
	exits 4 rein ship greet
	rein halt
	wait $! || equal $? 5
	exits 0 rein status && says "is still a draft"
	says "rein is halted" "$SCRATCH/first"
	pulls_are "[.[] | [.isDraft, .comments]]" "[[true,[]]]"
'

test_case 'a fresh review that cannot be read leaves the draft, and is asked for again' '
	built "auto: true"
	plays code-reviewer "echo Fine by me."
	exits 3 rein ship greet
	pulls_are "[.[] | [.isDraft, .comments]]" "[[true,[]]]"
	rm "$SCRATCH/code-reviewer"
	exits 0 rein implement greet
	shipped_once
'

test_case 'it never forces a push' '
	built "auto: true"
	theirs=$(origin_git commit-tree -p main -m Theirs "main^{tree}")
	origin_git update-ref "refs/heads/$(branch)" "$theirs"
	exits 5 rein ship greet
	says "never forces"
	equal "$(origin_git rev-parse "$(branch)")" "$theirs"
	pulls_are length 0
'

test_case 'with no remote, no gh or no GitHub it stops at a branch that is ready to merge' '
	flow_project "ship: {auto: true}" && approved
	put src/later.txt new && git add src && git commit -qm Later
	exits 0 rein implement greet
	says "is ready to merge into main; nothing was pushed, as there is no remote"
	equal "$(in_worktree log -1 --format=%s) $(git log -1 --format=%s)" "Archive greet Later"
	git merge-base --is-ancestor main "$(branch)"

	github_start
	git remote add second http://github.localhost/other/project.git
	mkdir "$SCRATCH/path" && ln -s "$(type -P git)" "$SCRATCH/path"
	exits 0 env PATH="$SCRATCH/path" "$REIN" ship greet
	says "gh is not installed"
	git remote set-url origin "$GITHUB/origin.git"
	exits 0 rein ship greet
	says "not on GitHub"
	nothing_left_the_machine
	git remote set-url origin http://github.localhost/owner/project.git
	exits 0 rein ship greet
	shipped_once
	never_says "\"owner\":\"other\"" "$GITHUB/requests.jsonl"
'

test_case 'status tells a branch that is ready to merge from one that has been merged' '
	flow_project "ship: {auto: true}" && approved
	exits 0 rein implement greet
	exits 0 rein status && says "is ready to merge into main"
	git merge -q "$(branch)"
	exits 0 rein status && says "done: merged into main"
'

test_done
