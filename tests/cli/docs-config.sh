#!/usr/bin/env bash
# What the pages on the config and the journal show.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../docs-lib.sh
. "$SOURCE/tests/docs-lib.sh"
# shellcheck source=../hook-lib.sh
. "$SOURCE/tests/hook-lib.sh"

test_case 'docs/config.md, in a project with the config that it shows' '
	new_repo
	sed -n "/^\`\`\`yaml/,/^\`\`\`\$/{/^\`/!p}" "$SOURCE/docs/config.md" | put .harness/config.yaml
	shown docs/config.md
'

test_case 'the reference names every key' '
	for key in $(rein schema | jq -r ".. | .properties? // empty | keys[]" | sort -u | grep -v "^\\$"); do
		grep -qE "[\`.{ ]$key[\`:,.}]" "$SOURCE"/docs/reference/{config,rules}.md || fail "not described: $key"
	done
'

test_case 'docs/journal.md' '
	harnessed "test: exit 0"
	before_shell ls && before_shell "npm publish"
	shown docs/journal.md
'

test_done
