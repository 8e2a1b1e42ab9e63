#!/usr/bin/env bash
# A change on its way from request to pull request, killed or out of disk.
# shellcheck disable=SC2034 # survives reads these variables
# shellcheck source=../stress/lib.sh
. "$(dirname "$0")/../stress/lib.sh"
# shellcheck source=../ship-lib.sh
. "$SOURCE/tests/ship-lib.sh"

OPENS=(status)
# The worktree is rein's own until the run is over: git and the agent write there, and not whole.
PASSING='project-greet/.*'
WORDED_FREELY='.*/report\.md'

achieved() {
	git -C "${WORKTREE:-.}" status --porcelain
}

one_task() {
	flow_project && framed
	put "$CHANGE/tasks.md" '- [ ] 1.1 Say hello'
	sed -i '/Scenario: Goodbye/,$d' "$CHANGE/specs/greetings/spec.md"
	exits 0 as_person rein approve greet
}

triage_survives() {
	flow_project
	achieved() { grep -ls "Greet each visitor" .git/rein/runs/*/run.json; }
	survives 0 triage "Greet each visitor" --changes behaviour
}

# Each try begins with GitHub as it is now.
rewinds_github() {
	cp -a "$GITHUB" "$SAFE/github-before" && rm "$SAFE/github-before/socket"
	reset_outside() { rm -rf "${GITHUB:?}"/{origin.git,pushes} && cp -a "$SAFE/github-before/." "$GITHUB"; }
}

comment_survives() {
	flow_project
	SCRATCH=$SAFE github_start
	git switch -qc topic && put src/hello.txt hello && commit_all && git push -qu origin topic
	gh pr create --head topic --base main --title Hello --body Hello
	rewinds_github
	achieved() { jq ".[0].comments | length" "$GITHUB/pulls.json"; git worktree list | wc -l; }
	survives 0 review --pr 1 --comment
}

stress_case 'triage' '
	triage_survives
'

stress_case 'triage: a kill before the request is saved' '
	MISHAPS=kill AT="^rename.*/run.json" triage_survives
'

stress_case 'triage: a full disk is not taken for a sandbox' '
	needs_own_disk
	MISHAPS=inodes AT="^rename.*/greet-each-visitor$" triage_survives
'

stress_case 'change new' '
	flow_project
	survives 0 change new greet --track M
'

stress_case 'change archive' '
	flow_project && framed && sed -i "s/\[ \]/[x]/" $CHANGE/tasks.md && unset WORKTREE
	mkdir $CHANGE/specs/manners && cp $CHANGE/specs/{greetings,manners}/spec.md
	put openspec/specs/manners/spec.md "# manners" "## Purpose" "How the program behaves towards those who come to see it, at all times." \
		"## Requirements" "### Requirement: Patience" "It SHALL wait." "#### Scenario: Slow" "- **WHEN** one is slow" "- **THEN** it waits"
	commit_all
	survives 0 change archive greet --yes
'

stress_case 'approve a change' '
	flow_project && framed && unset WORKTREE
	achieved() { rein status | grep -ci approve; }
	AS=as_person survives 0 approve greet
'

stress_case 'worktree' '
	one_task
	survives 0 worktree greet
'

stress_case 'next' '
	one_task && exits 0 rein worktree greet
	achieved() { rein status | sed "s/[0-9]* m*s//g"; }
	survives 0 next greet
'

stress_case 'submit' '
	flow_project && approved && exits 0 rein next greet && (cd "$WORKTREE" && do-task)
	survives 0 submit greet
'

stress_case 'implement' '
	one_task
	survives 0 implement greet
'

stress_case 'implement --frame' '
	flow_project && framed && unset WORKTREE
	mv $CHANGE "$SAFE/framing"
	exits 0 rein triage --track M --name greet "Greet the visitors"
	plays framer "cp -r $SAFE/framing/* $CHANGE" "echo Framed."
	plays architect "echo \"{\\\"decisions\\\": []}\""
	PASSING="project/$CHANGE/(proposal.md|tasks.md|specs/.*|.openspec.yaml)" survives 4 implement greet --frame
'

stress_case 'implement --features' '
	flow_project
	jq -n "[{id: \"hello\", description: \"It greets.\", acceptance: \"test -f src/hello.txt\", passes: false}]" >"$SAFE/list"
	plays initialiser "cp $SAFE/list openspec/changes/greet/features.json" "echo Listed."
	PASSING=project/openspec/changes/greet/features.json survives 4 implement greet --features "A program that greets."
'

stress_case 'gc --agent' '
	flow_project
	put src/old.txt old && put README.md "The name is in \`src/old.txt\`." && commit_all
	git rm -q src/old.txt && commit_all
	plays sweeper "sed -i s/old/name/ README.md" "echo Mended."
	achieved() { git worktree list | wc -l; git branch | wc -l; }
	survives 0 gc --agent scripted
'

stress_case 'review' '
	flow_project && git switch -qc topic && put src/hello.txt hello && commit_all
	survives 0 review
'

stress_case 'review --pr --comment' '
	comment_survives
'

stress_case 'review: a kill as gh starts to comment' '
	MISHAPS=kill AT="^start .*/gh$" comment_survives
'

stress_case 'ship' '
	one_task
	SCRATCH=$SAFE github_start
	exits 0 rein implement greet
	rewinds_github
	achieved() {
		git -C "$WORKTREE" status --porcelain
		jq -c "map([.state, .isDraft, (.comments | length)])" "$GITHUB/pulls.json"
		origin_git log --format=%s --all
	}
	survives 0 ship greet --yes
'

stress_done
