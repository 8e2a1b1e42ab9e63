#!/usr/bin/env bash
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

test_case 'the published schema is the one that rein checks against' '
	rein schema | diff - "$SOURCE/docs/config.schema.json"
'

test_done
