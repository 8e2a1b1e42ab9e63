#!/usr/bin/env bash
# Runs after all of tests/cli, on what `exits` and `shown` have noted in $SEEN.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../docs-lib.sh
. "$SOURCE/tests/docs-lib.sh"
# shellcheck source=lib.sh
. "$SOURCE/tests/promises/lib.sh"

# "COMMAND .PATH TYPE" for each field. A report that shares its file with a message is passed over.
fields() {
	jq -nRr '
		reduce inputs as $line ({}; .[input_filename] += $line) | to_entries[]
		| (.key | sub(".*/"; "") | sub("\\..*"; "")) as $command
		| .value | (try fromjson catch {}) as $report | $report | paths as $path
		| "\($command) \($path | map(if type == "number" then "[]" else "." + . end) | add) \($report | getpath($path) | type)"
	' "$SEEN"/*.json | grep -v '^schema '
}

test_case 'each command ends with the exit statuses that are promised' '
	kept statuses.txt <"$SEEN/statuses"
'

test_case 'each report has the JSON fields that are promised, with their types' '
	kept fields.txt < <(fields)
'

test_case 'every command that the docs show has been run, but for the scripts that build and test rein' '
	cd "$SOURCE"
	for page in README.md docs/*.md docs/reference/*.md; do blocks "$page" | sed -n "s|^\\$ |$page &|p"; done >"$SCRATCH/all"
	grep -v "^[^ ]* \\$ scripts/" "$SCRATCH/all" | not grep -vxFf "$SEEN/shown"
	for script in $(sed -n "s|^[^ ]* \\$ \\(scripts/[a-z]*\\).*|\\1|p" "$SCRATCH/all"); do "$script" --help; done
'

test_done
