#!/usr/bin/env bash
# What the pages on the gate and its rulebook show.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../docs-lib.sh
. "$SOURCE/tests/docs-lib.sh"
# shellcheck source=../hook-lib.sh
. "$SOURCE/tests/hook-lib.sh"

test_case 'docs/gate.md' '
	put src/app.py committed && harnessed "test: exit 0"
	put src/app.py changed && put src/draft.py new
	before_shell "rm src/draft.py" && silent
	shown docs/gate.md "The gate"
	rm src/draft.py
	shown docs/gate.md Undo
	says new src/draft.py
'

test_case 'docs/reference/rulebook.md' '
	harnessed "test: exit 0"
	shown docs/reference/rulebook.md
	says BLOCKED
'

test_done
