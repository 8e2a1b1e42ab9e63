#!/usr/bin/env bash
# What a release promises to scripts. tests/promises/seen.sh has the exit statuses and the JSON fields.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../promises/lib.sh
. "$SOURCE/tests/promises/lib.sh"

# "PATH TYPE" for each form that a key of the config may take, and "PATH = VALUE" for each of its choices.
config_keys() {
	rein schema | jq -r '
		. as $root
		| def keys_of($path):
			if .["$ref"] then (.["$ref"] | split("/")[1:]) as $at | $root | getpath($at) | keys_of($path)
			else
				([.type // empty] | flatten[] | "\($path) \(.)"), (.enum[]? | "\($path) = \(.)"),
				(.properties // {} | to_entries[] | .key as $key | .value | keys_of("\($path).\($key)")),
				(.additionalProperties | objects | keys_of("\($path).*")), (.items | objects | keys_of("\($path)[]")),
				((.anyOf, .oneOf)[]? | keys_of($path))
			end;
		keys_of("config")'
}

test_case 'the commands, their options and their choices are those promised' '
	kept interface.txt < <("$(dirname "$REIN")/rein-manual" interface)
'

test_case 'the keys of the config are those promised' '
	kept config.txt < <(config_keys)
'

test_case 'a line that has gone from rein fails, and so does one that the list lacks' '
	not kept interface.txt < <(sed 1d "$SOURCE/tests/promises/interface.txt")
	not kept interface.txt < <(cat "$SOURCE/tests/promises/interface.txt" && echo "check --new")
'

test_done
