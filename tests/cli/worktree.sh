#!/usr/bin/env bash
# `rein worktree`: a framing moves to its own branch, and nothing is lost on the way.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# frame CHANGE [ADR]: a valid framing, whose design cites docs/adr/ADR.md if that is given.
frame() {
	local folder=openspec/changes/$1
	rein change new "$1" --track M >/dev/null
	put "$folder/proposal.md" '## Why' "People want $1."
	put "$folder/tasks.md" '- [ ] 1.1 Do it'
	put "$folder/specs/$1/spec.md" '## Purpose' 'At least fifty characters that say what this capability is for.' '' \
		'## ADDED Requirements' '' '### Requirement: It' 'The system SHALL answer.' '' '#### Scenario: One' '- it answers'
	[ -z "${2:-}" ] || put "$folder/design.md" "See docs/adr/$2.md."
	[ -z "${2:-}" ] || put "docs/adr/$2.md" 'Decided.'
}

approved() {
	harnessed 'test: "true"'
	frame login "$@"
	as_person rein approve login >/dev/null
}

clean() {
	equal "$(git -C "${1:-.}" status --porcelain --untracked-files=all)" ''
}

# refused STATUS RULE ARGUMENT...: and no file, branch or folder has changed.
refused() {
	local before
	before=$(git status --porcelain -uall && git for-each-ref && ls -d ../project*)
	exits "$1" rein worktree login --json "${@:3}"
	json_is '.findings[0] | [.rule, (.fix | length > 0)]' "[\"$2\",true]"
	equal "$(git status --porcelain -uall && git for-each-ref && ls -d ../project*)" "$before"
}

# Puts a git on the PATH that kills the rein that started it, at the moment numbered in $SCRATCH/fuse:
# before each call, and after each that writes.
lay_fuse() {
	put "$SCRATCH/bin/git" <<-END
		#!/bin/sh
		burn() {
			read -r left <"$SCRATCH/fuse"
			echo \$((left - 1)) >"$SCRATCH/fuse"
			if [ "\$left" = 1 ]; then kill -9 \$PPID; exit 1; fi
		}
		burn
		$(command -v git) "\$@" || exit
		case " \$* " in *" --no-track "* | *" add "* | *" checkout"* | *" reset "*) burn ;; esac
	END
	chmod +x "$SCRATCH/bin/git"
}

test_case 'the framing and its ADR move to a sibling folder, as one commit' '
	approved 0001-sessions
	put .claude/settings.local.json "{}"
	git add openspec/changes/login/tasks.md
	cp -r openspec docs "$SCRATCH"
	start=$(git rev-parse HEAD)
	(cd docs && exits 0 rein worktree login --json && json_is "[.worktree, .branch, .base]" "[\"$SCRATCH/project-login\",\"login\",\"$start\"]")
	diff -r "$SCRATCH/openspec" ../project-login/openspec
	diff -r "$SCRATCH/docs" ../project-login/docs
	equal "$(git rev-parse HEAD login^ | uniq)" "$start"
	clean
	clean ../project-login
	not test -e openspec/changes/login
	cmp .claude/settings.local.json ../project-login/.claude/settings.local.json
	equal "$(git ls-tree login .claude)" ""
	exits 0 rein -C ../project-login worktree
	says "already in $SCRATCH/project-login"
'

test_case 'a change that is not approved as it stands is blocked' '
	harnessed "test: \"true\""
	frame login
	refused 4 approval
	as_person rein approve login
	echo "- [ ] 1.2 More" >>openspec/changes/login/tasks.md
	refused 4 approval
	says "has changed since"
'

test_case 'other work is refused, or stays where it is' '
	approved
	put src/mine.c mine
	put docs/adr/0002-other.md other
	git add src
	refused 1 worktree-dirty
	says "docs/adr/0002-other.md and src/mine.c"
	exits 0 rein worktree login --allow-dirty
	equal "$(git status --porcelain -uall | xargs)" "A src/mine.c ?? docs/adr/0002-other.md"
	not test -e ../project-login/src
'

test_case 'changes that are framed side by side leave one by one, with the ADR that they share' '
	approved 0001-shared
	frame logout 0001-shared
	as_person rein approve logout
	exits 0 rein worktree login
	not test -e ../project-login/openspec/changes/logout
	exits 0 rein worktree logout
	for change in login logout; do says Decided. "../project-$change/docs/adr/0001-shared.md"; done
	clean
'

test_case 'a committed framing takes its later edits along, and ignored files follow it' '
	harnessed "test: \"true\""
	frame login
	put openspec/changes/login/old.md old
	put .gitignore "*~"
	commit_all
	rm openspec/changes/login/old.md
	printf "More.\r\n" >>openspec/changes/login/proposal.md
	put "openspec/changes/login/tasks.md~" backup
	put "openspec/changes/login/a [b]* é.md" odd
	as_person rein approve login
	cp -r openspec "$SCRATCH"
	exits 0 rein worktree login
	diff -r "$SCRATCH/openspec" ../project-login/openspec
	clean
	clean ../project-login
'

test_case 'a taken branch or folder is refused, and others can be named' '
	approved
	git update-ref refs/remotes/origin/login HEAD
	refused 1 worktree-branch
	git branch taken
	for branch in taken a..b -x HEAD; do refused 1 worktree-branch --branch="$branch"; done
	put ../project-login/mine mine
	refused 1 worktree-path --branch free
	refused 1 worktree-path --branch free --path inside
	exits 0 rein worktree login --branch feature/login --path "../it is \$(here)"
	equal "$(git -C "../it is \$(here)" branch --show-current)" feature/login
	equal "$(ls -A ../project-login)" mine
'

test_case 'it needs a commit, a branch, a committed config and a framing that git sees' '
	new_repo
	put .harness/config.yaml "version: 1" "components: {app: {commands: {test: x}}}"
	frame login
	as_person rein approve login
	refused 1 worktree-unborn
	git commit -q --allow-empty -m Start
	refused 1 worktree-config --allow-dirty
	git add .harness
	git commit -q -m Harness
	git switch -q --detach
	refused 1 worktree-detached
	git switch -q main
	echo openspec >>.git/info/exclude
	refused 1 worktree-ignored
'

test_case 'from a linked worktree, the folder still goes beside the project' '
	harnessed "test: \"true\""
	git worktree add -q ../elsewhere/topic
	(cd ../elsewhere/topic && frame login && as_person rein approve login)
	exits 0 rein worktree login
	clean ../elsewhere/topic
	json_is .base_branch topic .git/rein/runs/login/run.json
	exits 0 rein -C ../project-login triage "Add a logout" --changes behaviour
	test -d ../elsewhere/topic/openspec/changes/add-logout
	clean ../project-login
'

test_case 'a kill at any moment is repaired by running it again' '
	approved 0001-sessions
	cp -a . "$SCRATCH/start"
	lay_fuse
	for moment in $(seq 200); do
		echo "$moment" >"$SCRATCH/fuse"
		if PATH="$SCRATCH/bin:$PATH" rein worktree login; then break; fi
		exits 0 rein worktree login
		never_says "Edited since"
		for folder in openspec docs; do diff -r "$SCRATCH/start/$folder" "../project-login/$folder"; done
		equal "$(git rev-list --count login)" 2
		clean
		clean ../project-login
		cd "$SCRATCH"
		rm -rf project project-login
		cp -a start project
		cd project
	done
	[ "$moment" -gt 20 ] && [ "$moment" -lt 200 ] || fail "it ended at moment $moment"
'

test_case 'a checkout that was cut short is done again, with the framing as last approved' '
	approved
	git_hook post-checkout "rm \"\$(git rev-parse --git-path index)\" .harness/config.yaml" \
		"touch \"\$(git rev-parse --git-path index.lock)\"" "exit 1"
	exits 5 rein worktree login
	rm .git/hooks/post-checkout
	echo Later. >>openspec/changes/login/proposal.md
	as_person rein approve login
	exits 0 rein worktree login
	says Later. ../project-login/openspec/changes/login/proposal.md
	test -f ../project-login/.harness/config.yaml
	clean ../project-login
'

test_case 'a file that is edited during the move stays' '
	approved
	git_hook post-checkout "echo Mine. >>\"$PWD/openspec/changes/login/proposal.md\""
	exits 0 rein worktree login
	says "Edited since"
	says Mine. openspec/changes/login/proposal.md
	never_says Mine. ../project-login/openspec/changes/login/proposal.md
'

test_case 'a first change leaves no empty folder behind' '
	approved
	exits 0 rein worktree login
	not test -e openspec
'

test_done
