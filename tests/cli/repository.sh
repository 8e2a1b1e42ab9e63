#!/usr/bin/env bash
# rein finds a repository by reading the disk. It must agree with git, whatever the layout.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../hook-lib.sh
. "$SOURCE/tests/hook-lib.sh"

furnish() {
	put .harness/config.yaml 'version: 1' 'components: {app: {commands: {test: grep -q good src/a.txt}}}'
	put src/a.txt good
	commit_all Start
}

# A pass is cached, a committed fault is held against the session, and the journal is where git says.
works_here() {
	exits 0 rein -C src check
	exits 0 rein check --json && json_is '.checks[0].cached' true
	begin && put src/a.txt bad && commit_all
	stop && refused test
	test -s "$(git rev-parse --git-common-dir)/rein/journal.jsonl"
	exits 0 rein log verify
}

test_case 'a repository of SHA-256' '
	git init -q --object-format=sha256 . && furnish
	works_here
'

test_case 'a git folder kept elsewhere, by a file or by a symlink' '
	git init -q --separate-git-dir "$SCRATCH/store" . && furnish
	works_here
	rm -r .git "$SCRATCH/store/rein" && ln -s ../store .git && git reset -q --hard HEAD~
	works_here
'

test_case 'a worktree of a bare repository, linked by relative paths, with CRLF' '
	new_repo && furnish
	git clone -q --bare . ../bare.git && git -C ../bare.git worktree add -q ../tree
	printf "gitdir: ../bare.git/worktrees/tree\r\n" >../tree/.git
	cd ../tree && works_here
	exits 2 rein -C ../bare.git check && says "not in a git repository"
'

test_case 'a submodule with a config is a project, and one without is part of the project around it' '
	mkdir ../inner ../plain && (cd ../inner && new_repo && furnish) && (cd ../plain && new_repo && commit_all)
	new_repo && furnish
	for name in inner plain; do git -c protocol.file.allow=always submodule add -q ../$name; done
	commit_all
	exits 0 rein -C plain check
	test -s .git/rein/journal.jsonl
	git config diff.ignoreSubmodules all && (cd plain && put new x && commit_all)
	exits 0 rein check --json && json_is ".checks[0].cached" false
	cd inner && works_here
'

test_case 'what git exports to its hooks leads neither rein nor a check to another repository' '
	git init -q ../other
	harnessed "test: test \"\$(git rev-parse --git-dir)\" = .git"
	GIT_DIR=$SCRATCH/other/.git GIT_WORK_TREE=$SCRATCH/other GIT_INDEX_FILE=$SCRATCH/index exits 0 rein check
	not test -e ../other/.git/rein
'

test_case 'the config of another user runs only once git trusts the repository, and the gate stays on' '
	[ "$(id -u)" = 0 ] || skip "only root can give a repository away"
	unset SUDO_UID
	harnessed "test: ran test" && chown -R 12345 .
	exits 2 rein check && says "git config --global --add safe.directory $PWD"
	exits 2 rein run test
	before_shell "npm publish" && says "\"block\""
	equal "$(runs test)" 0
	git config --global --add safe.directory "$PWD"
	exits 0 rein run test
	equal "$(runs test)" 1
'

test_done
