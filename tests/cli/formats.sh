#!/usr/bin/env bash
# How a verdict is reported.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

failing_project() {
	harnessed "lint: sh lint.sh" "typecheck: no-such-tool" "test: echo 1 passed, 0 failed"
	put "src/a b.c" one two three
	put lint.sh "printf 'src/a b.c:2:5: \\033[31merror:\\033[0m a <tag> & \"quotes\" \\377\\001\\n'" "exit 1"
}

test_case 'text gives the last 40 lines, the log and a rerun that works' '
	harnessed "test: seq 5000; false"
	exits 1 rein check
	equal "$(grep -c "^  [0-9]" "$OUT")" 40
	says "  5000"
	equal "$(wc -l <"$(sed -n "s/^log: //p" "$OUT")")" 5000
	exits 1 eval "$(sed -n "s/^rerun: //p" "$OUT")"
	exits 1 rein check --verbose && says "  17"
'

test_case 'text stays near 4 KB however many checks fail, however loudly' '
	commands=()
	for i in $(seq 30); do commands+=("c$i: {run: sh loud.sh, stages: stop}"); done
	harnessed "${commands[@]}" "test: sh loud.sh"
	put loud.sh "yes é | head -n 50000 | tr -d \"\\n\"; false"
	exits 1 rein check
	[ "$(wc -c <"$OUT")" -le 4096 ]
	says "more; '\''rein check --verbose'\''"
	iconv -f UTF-8 -t UTF-8 "$OUT" >/dev/null
'

test_case 'the first error is kept when it scrolls out of the last lines' '
	harnessed "build: sh cc.sh"
	put a.c one
	put cc.sh "echo a.c:1:1: error: the cause; seq 100; false"
	exits 1 rein check
	says "a.c:1: "
	says "the cause"
'

test_case 'JSON has the verdict, the findings and the checks' '
	failing_project
	exits 1 rein check --format json
	json_is .verdict REVISE
	json_is ".findings[0] | [.rule, .file, .line]" "[\"lint\",\"src/a b.c\",2]"
	json_is ".findings[1] | [.rule, .file, .line]" "[\"typecheck\",\".harness/config.yaml\",6]"
	json_is "[.checks[].verdict]" "[\"REVISE\",\"ABSTAIN\",\"APPROVE\"]"
	json_is "all(.checks[]; .component == \"app\" and .cached == false and .ms >= 0)" true
	iconv -f UTF-8 -t UTF-8 "$OUT" >/dev/null
	never_says u001b
'

test_case 'SARIF has a place, as a URI, for each result' '
	failing_project
	exits 1 rein check --format sarif
	json_is .version 2.1.0
	json_is ".runs[0].results[0] | [.ruleId, .level, (.locations[0].physicalLocation | .artifactLocation.uri, .region.startLine)]" \
		"[\"lint\",\"error\",\"src/a%20b.c\",2]"
	json_is "[.runs[0].tool.driver.rules[].id]" "[\"lint\",\"typecheck\"]"
'

test_case 'JUnit is well-formed, and no verdict is an error' '
	failing_project
	exits 1 rein check --format junit
	equal "$(xmllint --xpath "concat(count(//testcase), count(//failure), count(//error), //testsuite/@failures)" "$OUT")" 3111
	xmllint --xpath "string(//failure)" "$OUT" | grep -qF "a <tag> & \"quotes\""
'

test_done
