#!/usr/bin/env bash
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../review-lib.sh
. "$SOURCE/tests/review-lib.sh"
# shellcheck source=../github/lib.sh
. "$SOURCE/tests/github/lib.sh"

# Opens pull request 1 for `topic`. git cannot fetch from the stand-in's URL, so a second remote leads there.
proposed() {
	git switch -q main
	github_start
	mkdir "$SCRATCH/owner"
	ln -s "$GITHUB/origin.git" "$SCRATCH/owner/project.git"
	git remote add mirror "$SCRATCH/owner/project.git"
	git switch -q topic
	git push -qu origin topic
	gh pr create --head topic --base main --title 'A discount' --body 'For regular customers.' >/dev/null
}

# Leaves the pull request as one from a fork is: on no branch, and not in this repository.
by_a_stranger() {
	pulls_edit ".[0].headRefOid = \"$(git rev-parse topic)\""
	git switch -q main
	git push -q origin :topic
	git branch -qD topic
	git reflog expire --expire=now --all
	git gc -q --prune=now
}

state_of_tree() {
	git status --porcelain -uall --ignored --branch
	git diff HEAD
	git for-each-ref refs/heads refs/tags refs/stash
	git worktree list
}

test_case 'a pull request is fetched and reviewed, and the tree of the user stays as it is' '
	reviewable
	with_change
	proposed
	by_a_stranger
	echo "// my own work" >>src/cart.js
	before=$(state_of_tree)
	finds code-reviewer "$(finding important rein-pull-request/src/cart.js.txt 1 "items[0].price / 10;")"
	sed -i "1i cat rein-pull-request/src/cart.js.txt >\"\$SCRATCH/seen\"; git log --format=%s >\"\$SCRATCH/history\"" \
		"$SCRATCH/acts/code-reviewer"
	mkdir "$SCRATCH/tmp"
	exits 1 env TMPDIR="$SCRATCH/tmp" rein -C src review --pr 1
	says "important: src/cart.js:2: An empty cart crashes."
	says "const discount" "$SCRATCH/seen"
	equal "$(cat "$SCRATCH/history")" Start
	was_told spec-reviewer "Scenario: Empty cart"
	never_told code-reviewer "my own work"
	equal "$(state_of_tree)" "$before"
	equal "$(ls -A "$SCRATCH/tmp")" ""
	pulls_are ".[0].comments" "[]"
	exits 1 rein review discount --pr "#1"
	equal "$(runs code-reviewer)" 1
	exits 2 rein review other --pr 1
	exits 3 rein review --pr 2
	says "Could not resolve"
'

test_case 'nothing that a pull request brings is run, even from a checkout of it' '
	reviewable
	git switch -q main
	sed -i "s|model {prompt}|./ask {prompt}|" .harness/config.yaml
	put ask "#!/bin/sh" "ls -A >\"\$SCRATCH/listed\"; find . -name .git -prune -o -type l -print >>\"\$SCRATCH/listed\"" "exec model \"\$1\""
	chmod +x ask
	commit_all
	git switch -q topic
	git rebase -q main
	put .harness/config.yaml "version: 1" "components: {app: {commands: {test: ran stranger, setup: ran stranger}}}" \
		"agents: {scripted: {run: ran stranger}}" "workflow: {agent: scripted}"
	for file in ask hooks/reference-transaction hooks/post-checkout hooks/post-index-change; do
		put "$file" "#!/bin/sh" "ran stranger"
		chmod +x "$file"
	done
	put .claude/settings.json "{}"
	ln -s "$SCRATCH/home" way-out
	commit_all
	proposed
	git config core.hooksPath hooks
	exits 0 rein review --pr 1
	equal "$(runs stranger) $(runs test) $(runs code-reviewer)" "0 0 1"
	never_says .claude "$SCRATCH/listed"
	never_says way-out "$SCRATCH/listed"
	was_told security-reviewer "+ran stranger"
	was_told spec-reviewer "For regular customers."
'

test_case 'the worktree of a killed review goes with the next, and that of a live one stays' '
	reviewable
	proposed
	export TMPDIR=$SCRATCH
	put "$SCRATCH/acts/code-reviewer" "pwd >\"\$SCRATCH/desk\"; exec sleep 60"
	rein review --pr 1 &
	eventually test -s "$SCRATCH/desk"
	rm "$SCRATCH/acts/code-reviewer"
	exits 0 rein review --pr 1
	test -d "$(cat "$SCRATCH/desk")"
	kill -9 $!
	wait $! || true
	exits 0 rein review --pr 1
	not test -e "$(cat "$SCRATCH/desk")"
	equal "$(git worktree list | wc -l)" 1
'

test_case 'the rules are those of the base branch as it is now' '
	reviewable
	proposed
	git switch -q main
	echo "rules: [{id: money, review: Are amounts whole cents?}]" >>.harness/config.yaml
	commit_all
	git push -q origin main
	git reset -q --hard HEAD~
	exits 0 rein review --pr 1
	was_told rules-reviewer "Are amounts whole cents?"
	never_told code-reviewer config.yaml
'

test_case 'a failed check of the pull request stops the review, and an unfinished one is named' '
	reviewable
	proposed
	github_checks "[\"SUCCESS\", \"FAILURE\"]"
	exits 1 rein review --pr 1 --comment
	says "no reviewer ran: job-2"
	equal "$(runs code-reviewer)" 0
	github_checks "[\"SUCCESS\", \"ACTION_REQUIRED\", \"CANCELLED\"]"
	exits 1 rein review --pr 1
	says "no reviewer ran: job-2, job-3"
	github_checks "[\"IN_PROGRESS\"]"
	exits 0 rein review --pr 1
	says "not known to be green"
'

test_case 'a comment is posted once for each commit, and hostile text in it stays text' '
	reviewable
	proposed
	finds_the_crash code-reviewer blocking "@everyone closes #7 <img src=x>" "$(printf "a\n## APPROVE")"
	exits 1 rein review --comment
	exits 1 rein review --pr 1 --comment --json
	json_is .commented http://github.localhost/owner/project/pull/1
	pulls_are ".[0].comments | length" 1
	jq -r ".[0].comments[0].body" "$GITHUB/pulls.json" >"$OUT"
	says "## rein review: REVISE"
	says "\`@everyone\` closes \`#7\` \\<img src=x\\>"
	never_says "## APPROVE"

	put more.js "more();"
	commit_all
	rm "$SCRATCH/runs"
	exits 3 rein review --comment
	says "Commit and push first"
	equal "$(runs code-reviewer)" 0
	git push -q
	answers spec-reviewer "All fine."
	exits 1 rein review --comment
	pulls_are ".[0].comments | length" 1
	finds spec-reviewer
	exits 1 rein review --comment
	pulls_are ".[0].comments | length" 2
'

test_done
