#!/usr/bin/env bash
# What `rein check` runs, and its verdict.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

names() {
	rein check --json "$@" | jq -r '[.checks[] | "\(.component)/\(.name)"] | join(" ")'
}

test_case 'each stage runs its own commands, and a deploy none' '
	harnessed "setup: ran no" "format: \"true\"" "lint: \"true\"" "build: \"true\"" "test: \"true\"" "deploy: ran no" \
		"lint-file: test -f {file}" "e2e: {run: \"true\", stages: [ci]}" "audit: {run: \"true\", stages: scheduled}"
	put a.c x
	equal "$(names --stage edit)" "app/lint-file"
	equal "$(names --fast)" "app/format app/lint"
	equal "$(names)" "app/format app/lint app/build app/test"
	equal "$(names --stage ci)" "app/format app/lint app/build app/test app/e2e"
	equal "$(names --stage scheduled)" "app/audit null/gc"
	equal "$(names audit lint)" "app/lint app/audit"
	equal "$(runs no)" 0
'

test_case 'success is one line' '
	harnessed "lint: echo noise" "test: echo 3 passed, 0 failed"
	exits 0 rein check
	equal "$(wc -l <"$OUT")" 1
	says "APPROVE: 2 checks passed"
	says "3 tests"
'

test_case 'checks run in parallel, but tests after the build' '
	harnessed "lint: {run: \"touch \$SCRATCH/a; until test -f \$SCRATCH/b; do sleep .02; done\", timeout: 20}" \
		"typecheck: {run: \"touch \$SCRATCH/b; until test -f \$SCRATCH/a; do sleep .02; done\", timeout: 20}" \
		"test: test -f \$SCRATCH/built" "build: sleep .2; touch \$SCRATCH/built"
	exits 0 rein check
'

test_case 'a failed build skips the tests' '
	harnessed "build: exit 2" "test: ran test"
	exits 1 rein check --json
	json_is "[.checks[].outcome]" "[\"failed\",\"skipped\"]"
	equal "$(runs test)" 0
'

test_case 'a missing tool, a missing folder, no test and no command are no pass' '
	harnessed "test: no-such-tool --run"
	exits 3 rein check && says "could not run" && says no-such-tool
	exits 3 rein check --fast && says "no check of the commit stage"
	exits 3 rein check --stage edit
	exits 3 rein check tests && says "Did you mean '\''test'\''?"
	harnessed "test: echo no tests ran in 0.01s; exit 5"
	exits 3 rein check && says "ran no test"
	harnessed "test: echo 0 passed, 0 failed"
	exits 3 rein check
	harnessed "lint: \"true\""
	exits 3 rein check && says "no test command"
	put .harness/config.yaml "version: 1" "components:" "  app: {path: gone, commands: {test: \"true\"}}"
	exits 3 rein check && says "the folder gone does not exist" && says config.yaml:3
'

test_case 'a failure outweighs an abstention' '
	harnessed "lint: no-such-tool" "test: \"false\""
	exits 1 rein check
'

test_case 'failed tests fail even if a pipe hides the status' '
	harnessed "test: (echo 2 passed, 1 failed; exit 1) | cat"
	exits 1 rein check
	says "1 of 3 tests, although it exited with 0"
'

test_case 'a test without a count is judged by its status, and marked' '
	harnessed "test: echo fine"
	exits 0 rein check && says "uncounted: test"
	exits 0 rein check --json && json_is ".checks[0].uncounted" true
'

test_case 'only a JUnit report of this run counts' '
	harnessed "test: {run: sh \$SCRATCH/runner, junit: \"out/**/*.xml\"}"
	put .gitignore out
	put t.py one two
	put out/old/stale.xml "<testsuite><testcase name=\"old\"/></testsuite>"
	put "$SCRATCH/runner" "echo 0 passed, 0 failed"
	exits 3 rein check
	put "$SCRATCH/runner" "cp \$SCRATCH/report out/new.xml"
	put "$SCRATCH/report" "<testsuite><testcase name=\"a\"><skipped/></testcase></testsuite>"
	exits 3 rein check && says skipped
	put "$SCRATCH/report" "<testsuite><testcase name=\"a\"/><testcase name=\"b\" file=\"t.py\" line=\"2\">" \
		"<failure message=\"1 != 2\"/></testcase></testsuite>"
	exits 1 rein check && says "t.py:2: b: 1 != 2"
	put "$SCRATCH/report" "<testsuite><testcase name=\"a\"/><testcase name=\"b\"/></testsuite>"
	exits 0 rein check && says "2 tests"
'

test_case 'an advisory failure is named, and does not fail' '
	harnessed "lint: {run: \"false\", advisory: true}" "build: {run: \"false\", advisory: true}" "test: ran test"
	exits 0 rein check
	equal "$(wc -l <"$OUT") $(runs test)" "1 1"
	says "advisory, not passing: lint, build"
'

test_case 'a pass on a retry is flaky and not cached' '
	harnessed "test: {run: \"ran test; test -f \$SCRATCH/once || ! touch \$SCRATCH/once\", retries: 2}"
	exits 0 rein check && says "flaky: test"
	exits 0 rein check && never_says flaky
	equal "$(runs test)" 3
	harnessed "test: {run: \"ran red; false\", retries: 2}"
	exits 1 rein check
	equal "$(runs red)" 3
'

test_case 'a check that hangs is ended with its children, even if they ignore SIGTERM' '
	harnessed "test: {run: sh hang.sh, timeout: 1}"
	put hang.sh "trap \"\" TERM" "sleep 300 & echo \$! >\$SCRATCH/child" "echo so far" wait
	exits 1 rein check
	says "timed out" && says "so far"
	eventually ended "$SCRATCH/child"
'

test_case 'children that a finished check leaves are ended, and input is closed' '
	harnessed "test: cat; sleep 300 & echo \$! >\$SCRATCH/child"
	exits 0 rein check </dev/zero
	eventually ended "$SCRATCH/child"
'

test_case 'killing rein ends its checks' '
	harnessed "test: sleep 300 & echo \$! >\$SCRATCH/child; wait"
	rein check &
	eventually test -s "$SCRATCH/child"
	kill -KILL $!
	eventually ended "$SCRATCH/child"
'

test_case 'a flood is ended' '
	harnessed "test: yes flood"
	exits 1 rein check
	says "32 MB of output"
	[ "$(wc -c <"$OUT")" -lt 4200 ]
'

test_case 'a file name is one argument and never code' '
	harnessed "lint-file: sh note.sh {file}" "format-file: sh note.sh \"{file}\"" "all: sh note.sh {files}"
	put note.sh "for f; do test -f \"\$f\" && case \$f in -*) exit 1 ;; esac || exit 1; ran ok; done"
	commit_all
	for name in "a b" "it'\''s" "q\"q" "\$(ran owned)" "\`ran owned\`" "x;ran owned" -rf "{file}" 日本語 "*" $'\''new\nline'\'' $'\''\xff'\''; do
		put "./$name" x
	done
	exits 0 rein check --stage edit
	exits 0 rein check all
	equal "$(runs ok) $(runs owned)" "36 0"
'

test_case 'a placeholder inside a nested script takes only plain names' '
	harnessed "lint-file: sh -c '\''cat {file}'\''" "format-file: sh -c \"cat {file}\""
	put plain.c x
	put "x;ran owned" x
	exits 0 rein check --stage edit --file plain.c
	exits 3 rein check --stage edit --file "x;ran owned"
	says "outside the quotes"
	equal "$(runs owned)" 0
'

test_case 'file commands skip deleted files and those outside their patterns' '
	harnessed "lint-file: {run: \"ran {file}\", files: [\"*.c\", \"!gen/\"]}"
	put old.c x && commit_all && rm old.c
	put src/a.c x && put gen/b.c x && put notes.md x
	exits 0 rein check --stage edit
	equal "$(cat "$SCRATCH/runs")" src/a.c
'

test_case 'in CI a file command covers the whole tree, in batches' '
	harnessed "lint: {run: \"ls {files} >>\$SCRATCH/seen\", files: \"*.c\"}" "test: \"true\""
	seq -f "a-rather-long-name-for-a-source-file-number-%g.c" 3500 | xargs touch
	commit_all
	exits 0 rein check --stage ci
	equal "$(sort -u "$SCRATCH/seen" | wc -l)" 3500
'

test_case 'a file selects its deepest component and those that need it' '
	new_repo
	mkdir -p web/admin lib api
	put .harness/config.yaml <<-EOF
		version: 1
		components:
		  web: {path: web, needs: lib, commands: {test: "true"}}
		  admin: {path: web/admin, needs: web, commands: {test: "true"}}
		  lib: {path: lib, commands: {test: "true"}}
		  api: {path: api, commands: {lint: "true"}}
	EOF
	equal "$(names --file web/admin/a.ts)" "admin/test"
	equal "$(names --file lib/a.ts)" "web/test admin/test lib/test"
	equal "$(names --file Makefile)" "web/test admin/test lib/test api/lint"
	equal "$(names --component lib)" "lib/test"
	exits 0 rein check && says "no test command in api"
'

test_case 'components that need each other still run' '
	new_repo
	put .harness/config.yaml "version: 1" "components:" "  a: {needs: b, commands: {test: ran t, build: ran b}}" \
		"  b: {needs: a, commands: {build: ran b}}"
	exits 0 rein check
	equal "$(xargs <"$SCRATCH/runs")" "b b t"
'

test_case 'at a commit, a partly staged file is named and left alone' '
	harnessed "lint: test -z \"\$GIT_INDEX_FILE\""
	put a.c staged && git add a.c && put a.c more
	put .git/hooks/pre-commit "#!/bin/sh" "rein check --fast" && chmod +x .git/hooks/pre-commit
	exits 0 git commit -m Part
	says "partly staged, and checked as on disk: a.c"
	equal "$(cat a.c) $(git show HEAD:a.c)" "more staged"
'

test_case 'a command that no file fills is never silently a pass' '
	harnessed "lint: \"true\"" "test: false {files}"
	exits 3 rein check && says "no changed file fills its placeholder"
	harnessed "lint: {run: \"false {files}\", files: \"*.zz\"}" "test: \"true\""
	exits 0 rein check && says "no changed file for lint"
	exits 3 rein check --stage ci && says "matches no file of the project"
'

test_case 'a script of several lines fails with any of them' '
	harnessed "lint: |" "  false" "  true" "format: |" "  false; true"
	exits 1 rein check lint
	exits 1 rein run lint
	exits 0 rein check format
'

test_case 'a failure that scrolled away is still shown' '
	harnessed "test: cat log; exit 1"
	{ echo "case 7 FAILED, too heavy" && seq -f "case %g is fine" 5000; } >log
	exits 1 rein check && says "case 7 FAILED, too heavy"
	put a_test.go ""
	{
		printf "%s\n" "=== RUN   TestA" "    a_test.go:3: too light" "--- FAIL: TestA (0.00s)"
		seq -f "--- PASS: Test%g (0.00s)" 5000
		printf "FAIL\texample.com/m\t0.1s\n"
	} >log
	exits 1 rein check && says "a_test.go:3: TestA: too light"
'

test_case 'a JUnit report that cannot be used is named, with the cause' '
	harnessed "test: {run: echo \"<testsuite><testcase\" >out.xml, junit: out.xml}"
	exits 0 rein check && says "tests uncounted" && says "out.xml of test was not used" && says "line 1"
'

test_case 'a Gradle build that succeeds is counted by the reports of the tasks that it names' '
	harnessed "test: cat \$SCRATCH/output"
	put "$SCRATCH/output" "> Task :a:test" "> Task :c:test NO-SOURCE" "> Task :lib:b:test UP-TO-DATE" "" "BUILD SUCCESSFUL in 2s"
	exits 0 rein check && says uncounted
	report() { put "$1/build/test-results/test/TEST-T.xml" "<testsuite>${*:2}</testsuite>"; }
	report c "<testcase name=\"stale\"/>"
	report a "<testcase name=\"x\"><skipped/></testcase>"
	exits 3 rein check && says skipped
	report lib/b "<testcase name=\"retried\"><failure/></testcase>" "<testcase name=\""{retried,y}"\"/>"
	exits 0 rein check && says "(2 tests, 1 skipped)"
	report a "<testcase name=\"x\"><failure/></testcase>"
	exits 1 rein check && says "1 of 3 tests, although it exited with 0"
'

test_case 'a count that leaves out the tests that passed does not pass for a total' '
	harnessed "test: cat \$SCRATCH/output"
	put "$SCRATCH/output" $'"'ok  \\tshop\\t0.01s'"'
	exits 0 rein check && says "(at least 1 test)"
	exits 0 rein check && says "(at least 1 test, 1 check cached)"
	put "$SCRATCH/output" "--- FAIL: Test"{A,B}" (0.00s)" $'"'FAIL\\tshop\\t0.01s'"'
	exits 1 rein check --no-cache && says "test failed: 2 tests"
'

test_case 'a missing tool is told once, and setup is offered only if it can run' '
	harnessed "setup: absent-tool sync" "lint: absent-tool lint" "test: absent-tool test"
	exits 3 rein check && says "no verdict: lint, test" && never_says "rein run setup"
	equal "$(grep -c "not found" "$OUT")" 1
'

test_case 'a check that fails names the command that mends it' '
	harnessed "format: \"false\"" "format-fix: \"true\"" "lint: \"false\""
	exits 1 rein check format && says "rein run format-fix"
	exits 1 rein check lint && never_says "rein run"
'

test_case 'in a long output, the tests that passed do not crowd out the one that failed' '
	harnessed "test: sh run.sh"
	put run.sh <<-"END"
		echo "=== RUN   TestName"; echo "    wanted 1, got 2"; echo "--- FAIL: TestName (0.00s)"
		for n in $(seq 60); do echo "=== RUN   Test$n"; echo "--- PASS: Test$n (0.00s)"; echo "  ✔ adds $n"; done
		echo FAIL; exit 1
	END
	exits 1 rein check
	says "wanted 1, got 2"
	never_says "PASS: Test" && never_says "adds 60"
	exits 1 rein check --verbose
	says "PASS: Test60"
'

test_done
