#!/usr/bin/env bash
# examples/bill in real Chromium, which scripts/test installs with Playwright.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

EXAMPLE=$SOURCE/examples/bill

example() {
	has_node_20 || skip 'Playwright needs Node.js 20 or later'
	[ -d "$EXAMPLE/node_modules" ] || skip 'Playwright is not installed; run scripts/test cli/browser'
	tar -C "$EXAMPLE" --exclude node_modules --exclude reports -c . | tar -x
	ln -s "$EXAMPLE/node_modules" node_modules
	new_repo
	commit_all Start
}

test_case 'the example is green, and in CI each scenario has a test that passed' '
	example
	exits 0 rein check
	exits 0 rein trace --json
	json_is "[.scenarios[].status] | join(\" \")" "tagged passed tagged"
	exits 0 rein check --stage ci
	exits 0 rein trace --json
	json_is "[.scenarios[].status] | join(\" \")" "passed passed passed"
	equal "$(git status --short)" ""
'

test_case 'a broken page passes the unit tests and fails in CI' '
	example
	sed -i "s/id=\"share\"/id=\"result\"/" src/index.html
	exits 0 rein check
	exits 1 rein check --stage ci
	says "REVISE"
	says "tests/acceptance/page.spec.js:20: page.spec.js: shows what each pays"
	says "Expected: \"At least one person must pay\""
	says "Received: \"\""
	says "the scenario '\''An even split'\'' has a test that failed"
	says "rerun: rein check e2e"
'

test_case 'without a browser the check abstains' '
	example
	for program in git node npm sh; do ln -s "$(command -v "$program")" "$HOME/$program"; done
	exits 3 env -u CHROMIUM PATH="$HOME" "$REIN" check e2e
	says chromium
'

test_done
