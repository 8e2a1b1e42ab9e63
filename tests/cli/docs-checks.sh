#!/usr/bin/env bash
# What the reference pages on checks, rules, imports, specs, tracing and tampering show.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../docs-lib.sh
. "$(dirname "$0")/../docs-lib.sh"

# fenced LANGUAGE PAGE: the page's first block in that language.
fenced() {
	awk -v fence='```'"$1" '$0 == fence { inside = 1; next } inside && /^```/ { exit } inside' "$SOURCE/$2"
}

# main_spec CAPABILITY REQUIREMENT SCENARIO...
main_spec() {
	{
		printf '## Purpose\n%s\n\n## Requirements\n' 'At least fifty characters that say what this capability is for.'
		printf '### Requirement: %s\nIt SHALL work.\n' "$2"
		printf '#### Scenario: %s\n- it works\n' "${@:3}"
	} | put "openspec/specs/$1/spec.md"
}

test_case 'checks: a failure in each format' '
	example_project
	rein init --yes --agent none
	sed -i "s/>=/>/" src/shipping.c
	shown docs/reference/checks.md
'

test_case 'imports: the graph of the example' '
	example_project
	shown docs/reference/imports.md
'

test_case 'rules: the config is valid, and a baseline excuses an old finding' '
	harnessed "test: \"true\""
	fenced yaml docs/reference/rules.md >>.harness/config.yaml
	put src/ui/list.ts "import \"../data/db\"" && put src/data/db.ts ""
	exits 1 rein check ui-not-data
	sed -i "/^  - {id/d" .harness/config.yaml
	shown docs/reference/rules.md
'

test_case 'specs: a change from its opening to the archive' '
	harnessed "test: \"true\""
	main_spec auth Logout Leaving
	shown docs/reference/specs.md "Writing a change"
	fenced markdown docs/reference/specs.md | put openspec/changes/add-login/specs/auth/spec.md
	shown docs/reference/specs.md Validation
	shown docs/reference/specs.md Archiving
'

test_case 'trace: one scenario has the test that the page shows' '
	harnessed "test: \"true\""
	main_spec cart Items "Add an item" "Remove an item"
	fenced python docs/reference/trace.md | put tests/test_cart.py
	shown docs/reference/trace.md
'

test_case 'tamper: a weakened script and a skipped test' '
	harnessed "test: npm test"
	put package.json "{" "\"scripts\": {" "\"test\": \"vitest\"" "}}"
	put src/cart.test.ts "it(\"sums prices\", () => { expect(sum([1, 2])).toBe(3) })"
	commit_all
	sed -i "s/vitest/vitest || true/; s/^it(/it.skip(/" package.json src/cart.test.ts
	shown docs/reference/tamper.md
'

test_done
