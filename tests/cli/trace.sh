#!/usr/bin/env bash
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# requirement NAME TITLE...: a requirement with these scenarios.
requirement() {
	printf '### Requirement: %s\nIt SHALL work.\n\n' "$1"
	shift
	printf '#### Scenario: %s\n- WHEN asked\n- THEN it works\n\n' "$@"
}

# specified TITLE...: a project whose capability "cart" has these scenarios.
specified() {
	harnessed 'test: { run: "cp $SCRATCH/report.xml out.xml", junit: out.xml }'
	put .gitignore out.xml
	{
		printf '# Cart\n\n## Purpose\nLets a customer collect goods and pay for all of them at once.\n\n## Requirements\n'
		requirement Cart "$@"
	} | put openspec/specs/cart/spec.md
}

# changed OPERATION TASK: a change whose delta for "cart" is standard input.
changed() {
	{ echo "## $1 Requirements" && cat; } | put openspec/changes/more/specs/cart/spec.md
	put openspec/changes/more/tasks.md "$2"
}

# reported CASE...: what the test command will report.
reported() {
	put "$SCRATCH/report.xml" '<testsuite>' "$@" '</testsuite>'
}

statuses_are() {
	rein trace --json >"$SCRATCH/json" || true
	json_is '[.scenarios[].status] | join(" ")' "$1" "$SCRATCH/json"
}

test_case 'a scenario without a test fails with the tag to add, and passes with it' '
	specified "Add an item" "Pay"
	put src/cart.test.js "it(\"adds @scenario cart/add-an-item\", () => {})"
	put src/cart.js "// @scenario cart/pay" "pay()"
	put tests/README.md "@scenario cart/pay"
	exits 1 rein trace
	says "1 of 2 scenarios covered (50%"
	says "openspec/specs/cart/spec.md:14: "
	says "@scenario cart/pay"
	exits 1 rein check trace
	says "@scenario cart/pay"
	printf "# @scenario cart/pay\r\ndef test_pay():\r\n    assert 1\r\n" >tests/test_pay.py
	exits 0 rein trace
	exits 0 rein check trace
'

test_case 'titles in any script get usable tags, and the tags of hx are accepted' '
	specified "L«élève» crée un CŒUR" "添加商品，然后付款" "删除商品" "Оплата Картой" "🎉"
	exits 1 rein trace --json
	json_is "[.scenarios[].id | select(test(\"/[0-9a-f]{8}$\") | not)] | join(\" \")" \
		"cart/l-eleve-cree-un-coeur cart/оплата-картой cart/删除商品 cart/添加商品-然后付款"
	jq -r ".scenarios[] | \"// @scenario \(.id)。\nit(\\\"x\\\", () => {})\"" "$OUT" >a.test.js
	exits 0 rein trace
	sed -i.old s/coeur/c-ur/ a.test.js
	exits 0 rein trace
'

test_case 'an unknown tag, a repeated id and a spec without scenarios each fail' '
	specified "Pay now" "Pay, now!"
	put openspec/specs/empty/spec.md "# Empty" "## Requirements" "### Scenario: wrong level"
	put a.test.js "it(\"@scenario cart/pay-now\", () => {})" "it(\"@scenario cart/pay-nov\", () => {})"
	exits 1 rein trace --json
	json_is "[.findings[].rule] | join(\" \")" "trace-unknown-tag trace-duplicate trace-no-scenario"
	says "Did you mean"
'

test_case 'a skipped or commented test does not count, in any stack' '
	specified a b c d e f g h i j k l
	put a.test.js "it.skip(\"@scenario cart/a\", () => {})" "describe.skip(\"all\", () => {" "  // @scenario cart/b" \
		"  it(\"b\", () => {})" "})" "it.todo(\"@scenario cart/c\")" "// it(\"@scenario cart/d\", () => {})" \
		"// @scenario cart/e" "it(\"e\", () => {})"
	put test_a.py "# @scenario cart/f" "@pytest.mark.skip" "def test_f():" "    pass" "def test_g():" \
		"    \"@scenario cart/g\"" "    pytest.skip()" "# @scenario cart/h" "def test_h():" "    if slow:" "        pytest.skip()"
	put a_test.go "// @scenario cart/i" "func TestI(t *testing.T) {" "	t.Skip()" "}"
	put ATest.java "@Disabled" "class ATest {" "  // @scenario cart/j" "  @Test void j() {}" "}"
	put src/lib.rs "// @scenario cart/k" "#[test]" "#[ignore]" "fn k() {}" "// @scenario cart/l" "fn l() {}"
	statuses_are "skipped skipped skipped detached tagged skipped skipped tagged skipped skipped skipped detached"
'

test_case 'with a report, only a test that ran and passed counts' '
	specified a b c d e f
	put test_a.py "# @scenario cart/a" "def test_a(): pass" "# @scenario cart/b" "def test_b(): pass" \
		"# @scenario cart/c" "def test_c(): pass" "# @scenario cart/d" "def test_d(): pass"
	put a.test.js "describe(\"cart @scenario cart/e\", () => {" "  it.each([1])(\"holds %d items\", () => {})" "})" \
		"// @scenario cart/f" "it(\"pays\", () => {})"
	reported "<testcase classname=\"test_a\" name=\"test_a[1]\"/>" \
		"<testcase classname=\"test_a\" name=\"test_b\"><skipped/></testcase>" \
		"<testcase classname=\"test_a\" name=\"test_c\"><failure/></testcase>" \
		"<testcase classname=\"test_other\" name=\"test_d\"/>" "<testcase classname=\"test_a\" name=\"test_dd\"/>" \
		"<testcase classname=\"a.test.js\" name=\"cart holds 1 items\"/>" "<testcase classname=\"a.test.js\" name=\"pays twice\"/>"
	exits 1 rein check test trace --verbose
	says "has a test that did not run"
	statuses_are "passed skipped failed not-run passed not-run"
	touch -t 200001010000 out.xml
	statuses_are "tagged tagged tagged tagged tagged tagged"
'

test_case 'a result goes to the test that it fits best, by file, suite and name' '
	specified a b c d e f g h
	local long
	long=$(seq -s " " 150)
	put test_a.py "# @scenario cart/a" "def test_it(): pass" "class TestAdd:" "    # @scenario cart/b" "    def test_it(self): pass" \
		"class Uncollected:" "    # @scenario cart/c" "    def test_it(self): pass"
	put a.test.js "describe(\"adding\", () => {" "  // @scenario cart/d" "  it(\"works\", () => {})" "})" \
		"describe(\"removing\", () => {" "  // @scenario cart/e" "  it(\"works\", () => {})" "})" \
		"// @scenario cart/f" "it(\"pays by card\", () => {})" "// @scenario cart/g" "it(\"by card\", () => {})" \
		"// @scenario cart/h" "it(\"$long\", () => {})"
	put out.xml "<testsuites>" "<testcase classname=\"test_a\" name=\"test_it\"/>" \
		"<testcase classname=\"test_a.TestAdd\" name=\"test_it\"><skipped/></testcase>" \
		"<testcase classname=\"test_a_more\" name=\"test_it\"><failure/></testcase>" \
		"<testsuite name=\"adding\"><testcase classname=\"test\" name=\"works\"/></testsuite>" \
		"<testsuite name=\"removing\"><testcase classname=\"test\" name=\"works\"><failure/></testcase></testsuite>" \
		"<testcase classname=\"test\" name=\"pays by card\"/>" "<testcase classname=\"test\" name=\"$long\"/>" "</testsuites>"
	statuses_are "passed skipped not-run passed failed passed not-run passed"
'

test_case 'the tests of a later stage count by their tags until it runs them' '
	specified a b c
	echo "      e2e: { run: cp $SCRATCH/report.xml e2e.xml, junit: e2e.xml, stages: [ci] }" >>.harness/config.yaml
	echo e2e.xml >>.gitignore
	put a.test.js "it(\"one @scenario cart/a\", () => {})" "it(\"two\", () => {})" "it(\"three @scenario cart/b\", () => {})"
	put e2e/b.spec.js "test(\"@scenario cart/c\", () => {})"
	reported "<testcase name=\"one @scenario cart/a\"/>" "<testcase name=\"two\"/>"
	exits 1 rein check test trace --json
	json_is "[.findings[].line]" "[14]"
	statuses_are "passed not-run tagged"
	exits 1 rein trace
	says "by JUnit reports, and 1 by tags alone"
	exits 1 rein check test e2e trace --json
	json_is "[.findings[].line]" "[14,18]"
'

test_case 'a skipped test is still skipped when the run comes from the cache' '
	specified a
	put test_a.py "# @scenario cart/a" "def test_a(): pass"
	reported "<testcase name=\"test_a\"><skipped/></testcase>" "<testcase name=\"test_b\"/>"
	exits 1 rein check test trace
	exits 1 rein check test trace --json
	json_is ".checks[0].cached" true
	says "has a test that is skipped"
'

test_case 'the scenario of a change is a warning until its tasks are done' '
	specified Pay
	put a.test.js "it(\"@scenario cart/pay\", () => {})"
	requirement Refund "Get money back" | changed ADDED "- [ ] 1.1 Build it"
	exits 0 rein trace
	says "warning: openspec/changes/more/specs/cart/spec.md"
	put openspec/changes/more/tasks.md "- [x] 1.1 Build it"
	exits 1 rein trace
	says "@scenario cart/get-money-back"
'

test_case 'a change may repeat a scenario that it modifies, and one that it removes needs no test' '
	specified Pay Haggle
	put a.test.js "it(\"@scenario cart/pay\", () => {})"
	requirement Cart Pay | changed MODIFIED "- [x] 1.1 Build it"
	exits 0 rein trace
	says "1 of 1 scenario covered"
	rm a.test.js
	exits 1 rein trace
	echo "### Requirement: Cart" | changed REMOVED "- [x] 1.1 Remove it"
	exits 0 rein trace
'

test_case 'the config sets the minimum and the test files' '
	specified a b
	put checks/one.js "it(\"@scenario cart/a\", () => {})"
	put b.test.js "it(\"@scenario cart/b\", () => {})"
	echo "trace: { min_coverage: 50, test_pattern: ^checks/ }" >>.harness/config.yaml
	exits 0 rein trace
	statuses_are "tagged untested"
	sed -i.old s/50/50.5/ .harness/config.yaml
	exits 1 rein trace
	sed -i.old "s|.checks/|\"(\"|" .harness/config.yaml
	exits 2 rein trace
	says test_pattern
'

test_case 'after an edit, a wrong tag fails but a missing test does not' '
	specified a b
	put a.test.js "it(\"@scenario cart/a\", () => {})"
	exits 0 rein check trace --stage edit --file a.test.js
	put a.test.js "it(\"@scenario cart/z\", () => {})"
	exits 1 rein check trace --stage edit --file a.test.js
'

test_case 'a project without scenarios gets no approval' '
	harnessed "test: exit 0"
	exits 3 rein trace
	says "no scenario"
'

test_done
