#!/usr/bin/env bash
# The commands that the pages on setting up show.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../docs-lib.sh
. "$SOURCE/tests/docs-lib.sh"
# shellcheck source=../setup.sh
. "$SOURCE/tests/setup.sh"

test_case 'getting started goes as shown, and leaves only what it says' '
	example_project
	git rm -qr .harness
	commit_all
	start=$(git rev-parse HEAD)
	shown docs/getting-started.md
	rm -r .harness openspec
	git diff --exit-code "$start"
'

test_case 'the reference on setting up, stacks and the kit' '
	make_project
	remember
	shown docs/reference/kit.md
	test -f .harness/installed.json
	shown docs/reference/setup.md
	unchanged
	shown docs/reference/stacks.md
	says "make test" .harness/config.yaml
'

test_case 'moving from hx' '
	make_project
	put .harness/config.json "{\"version\": 1, \"components\": {\"app\": {\"commands\": {\"test\": \"make test\"}}}}"
	for file in .harness/hooks.mjs .claude/skills/hx-tdd/SKILL.md .claude/rules/testing.md; do put $file ""; done
	commit_all
	shown docs/hx.md
	json_is .ship.auto false .harness/config.json
	not test -e .harness/hooks.mjs -o -e .claude/skills/hx-tdd -o -e .claude/rules/testing.md
	test -f .claude/rules/rein-testing.md
'

test_done
