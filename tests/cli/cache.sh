#!/usr/bin/env bash
# When a pass is reused.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# reruns N: one more check, after which the test has run N times in all.
reruns() {
	exits 0 rein check "${@:2}"
	equal "$(runs test)" "$1"
}

test_case 'a pass holds for the same content, staged, committed or touched' '
	harnessed "test: ran test; echo 2 passed, 0 failed"
	put a.c one
	reruns 1
	reruns 1 --json && json_is ".checks[0] | [.cached, .tests.passed]" "[true,2]"
	touch a.c && reruns 1
	git add a.c && reruns 1
	commit_all && reruns 1
	put a.c two && reruns 2
	put a.c one && reruns 2
'

test_case 'any change to the tree or the config runs it again' '
	harnessed "test: ran test"
	put a.c one && put .gitignore ignored && commit_all
	reruns 1
	put ignored x && reruns 1
	put new.c x && reruns 2
	chmod +x a.c && reruns 3
	mv a.c b.c && reruns 4
	ln -s b.c link && reruns 5
	ln -sfn new.c link && reruns 6
	echo "# note" >>.harness/config.yaml && reruns 7
'

test_case 'a change inside a submodule runs it again' '
	harnessed "test: ran test"
	(mkdir sub && cd sub && new_repo && put a one && commit_all)
	commit_all
	reruns 1
	put sub/a two && reruns 2
	put sub/a three && reruns 3
	reruns 3
'

test_case 'failures, CI, scheduled commands and --no-cache use no cache' '
	harnessed "test: ran test" "red: {run: ran red; false, stages: commit}" "audit: {run: ran audit, stages: scheduled}"
	reruns 1
	reruns 2 --no-cache
	reruns 3 --stage ci
	for _ in 1 2; do exits 1 rein check red && exits 0 rein check audit; done
	equal "$(runs red) $(runs audit)" "2 2"
'

test_case 'inputs narrow what matters, unless they match nothing' '
	harnessed "test: {run: ran test, inputs: [src, /lock]}" "lint: {run: ran lint, inputs: misspelt}"
	put src/a.c one
	reruns 1
	put notes.md x && reruns 1
	put lock x && reruns 2
	put src/a.c two && reruns 3
	equal "$(runs lint)" 4
'

test_case 'a pass is not kept if an input changed during the run, even if it changed back' '
	harnessed "test: ran test; sh \$SCRATCH/meddle"
	put a.c one && commit_all
	put "$SCRATCH/meddle" "sleep .05; echo two >a.c; echo one >a.c"
	reruns 1
	put "$SCRATCH/meddle" "touch new.c"
	reruns 2
	rm new.c && put "$SCRATCH/meddle" ""
	reruns 3
	reruns 3
'

test_case 'tests never run against the build of another tree' '
	harnessed "build: cp source built" "test: grep -q good built"
	put .gitignore built
	put source bad && exits 1 rein check
	put source good && exits 0 rein check
	put source bad && exits 0 rein check test
	exits 1 rein check
'

test_case 'without a writable state, checks still run' '
	harnessed "test: ran test" "red: echo why; false"
	touch .git/rein
	reruns 1 && reruns 2
	exits 1 rein check red
	says why && never_says "log:"
'

test_case 'a change to a file that git was told to overlook runs it again' '
	harnessed "test: ran test"
	put a.c one && put b.c one && commit_all
	git update-index --assume-unchanged a.c
	git update-index --skip-worktree b.c
	reruns 1
	reruns 1
	put a.c other && reruns 2
	put b.c other && reruns 3
'

test_done
