#!/usr/bin/env bash
# Runs after all of tests/cli, on what `exits` and `shown` have noted in $SEEN.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../docs-lib.sh
. "$SOURCE/tests/docs-lib.sh"
# shellcheck source=lib.sh
. "$SOURCE/tests/promises/lib.sh"

# "COMMAND .PATH TYPE" for each field, with * for a key that is a name of the user's. Lines around a report are passed over.
fields() {
	jq -nRr '
		def report: (try fromjson catch null) // (try (capture("(^|\n)(?<it>\\{\n(.*\n)*\\})").it | fromjson) catch null);
		def is_name($path; $at): $at > 0 and ($path[$at - 1] | IN("components", "commands", "counters", "tracks"));
		def spelt: . as $path | [keys[] | if $path[.] | type == "number" then "[]" elif is_name($path; .) then ".*" else "." + $path[.] end] | add;
		reduce inputs as $line ({}; .[input_filename] += [$line]) | to_entries[]
		| (.key | sub(".*/"; "") | sub("\\..*"; "")) as $command
		| .value | join("\n") | report | . as $report | paths as $path | select($path[:-1] | index("arguments") | not)
		| "\($command) \($path | spelt) \($report | getpath($path) | type)"
	' "$SEEN"/*.json
}

test_case 'each command ends with the exit statuses that are promised' '
	commands=$(all_commands | paste -sd "|")
	kept statuses.txt < <(grep -xE "($commands)(-[a-z]+)? [0-5]" "$SEEN/statuses")
'

test_case 'each report has the JSON fields that are promised, with their types' '
	kept fields.txt < <(fields)
'

test_case 'every command has its statuses in the lists, and its fields if it takes --json' '
	cd "$SOURCE/tests/promises"
	for command in $(all_commands); do
		grep -q "^${command}[ -]" statuses.txt || fail "no status of $command"
		! grep -qx "$command --json" interface.txt || grep -q "^${command}[ -]" fields.txt || fail "no field of $command"
	done
'

test_case 'every command that the docs show has been run, but for the scripts that build and test rein' '
	cd "$SOURCE"
	for page in README.md docs/*.md docs/reference/*.md; do blocks "$page" | sed -n "s|^\\$ |$page &|p"; done >"$SCRATCH/all"
	grep -v "^[^ ]* \\$ scripts/" "$SCRATCH/all" | not grep -vxFf "$SEEN/shown"
	for script in $(sed -n "s|^[^ ]* \\$ \\(scripts/[a-z]*\\).*|\\1|p" "$SCRATCH/all"); do "$script" --help; done
'

test_done
