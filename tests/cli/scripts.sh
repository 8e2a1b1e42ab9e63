#!/usr/bin/env bash
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# score SHELL-LINE...: runs one test program for each line, as scripts/test would.
score() {
	local line n=0
	for line; do
		put "program$((++n))" '#!/bin/sh' "$line"
	done
	chmod +x program*
	mkdir logs
	LOGS=logs WORKERS=2 ONLY='' bash -c '. "$SOURCE/scripts/lib/tap.sh"; run_jobs "${@/#/run_program }"; summarize' - ./program*
}

# with_manager MANAGER COMMAND: runs COMMAND on a machine that lacks jq. Its one package manager only logs its
# calls and, unless the file "broken" exists, makes a jq.
with_manager() {
	local tool
	mkdir -p bin
	for tool in awk chmod env grep id sh sort tr; do ln -sf "$(command -v $tool)" bin/; done
	put bin/sudo '#!/bin/sh' 'exec "$@"'
	put "bin/$1" '#!/bin/sh' 'echo "$*" >>calls' '[ -e broken ] || { : >bin/jq && chmod +x bin/jq; }'
	chmod +x bin/sudo "bin/$1"
	ROOT=$SOURCE JOBS=1 PATH=$PWD/bin sh -c ". \"\$ROOT/scripts/lib/common.sh\"; $2"
}

test_case 'the closing line adds up passes, failures and skips' '
	exits 1 score "echo ok - a; echo ok - b \# SKIP no tool; echo 1..2" "echo 1..2; echo ok 1; echo not ok 2 - c; exit 1"
	says "SKIP no tool"
	says "not ok 2 - c"
	equal "$(tail -n 1 "$OUT")" "2 passed, 1 failed, 1 skipped"
'

test_case 'a green run succeeds' '
	exits 0 score "echo ok - a; echo 1..1"
	equal "$(tail -n 1 "$OUT")" "1 passed, 0 failed"
'

test_case 'a program that crashes, hangs, breaks off, has no plan or has no tests is a failure' '
	TEST_TIMEOUT=2 exits 1 score "echo 1..1; echo ok; kill -ABRT \$\$" "exec sleep 60" "echo 1..2; echo ok" "echo ok" "echo 1..0"
	says "program1 ended with status 134"
	says "program2 timed out"
	says "program3 ran 1 of 2 tests"
	says "program4 printed no plan"
	says "program5 has no tests"
	equal "$(tail -n 1 "$OUT")" "3 passed, 5 failed"
'

test_case 'a run in which everything was skipped is not green' '
	exits 1 score "echo ok \# SKIP; echo 1..1"
'

test_case 'scripts/test refuses a part that does not exist' '
	exits 1 "$SOURCE/scripts/test" cli/nothing
	says "no tests match cli/nothing"
'

test_case 'each package manager is asked for what is missing, and only once' '
	for manager in apt-get dnf apk pacman brew; do
		mkdir $manager && cd $manager
		exits 0 with_manager $manager "need jq && need jq"
		equal "$(grep -c " jq$" calls)" 1
		cd ..
	done
'

test_case 'a package that is still missing after its install is an error' '
	touch broken
	exits 1 with_manager dnf "need jq"
	says "install these yourself: jq"
'

test_done
