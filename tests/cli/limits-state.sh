#!/usr/bin/env bash
# The caps on what rein stores: the oldest goes, and the newest stays.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../hook-lib.sh
. "$SOURCE/tests/hook-lib.sh"
# shellcheck source=../flow-lib.sh
. "$SOURCE/tests/flow-lib.sh"
# shellcheck source=../task-lib.sh
. "$SOURCE/tests/task-lib.sh"
# shellcheck source=../limits-lib.sh
. "$SOURCE/tests/limits-lib.sh"

STATE=.git/rein

# crowd FOLDER COUNT [SIZE]: the folder gets COUNT files from yesterday, and one that is older.
crowd() (
	rm -rf "${STATE:?}/$1" && mkdir -p "$STATE/$1" && cd "$STATE/$1" || exit
	repeat "$2" "old&" | xargs truncate -s "${3:-0}"
	touch -d yesterday old* && echo x >eldest && touch -d "2 days ago" eldest
)

# trimmed FOLDER COUNT: it holds a new file, and close to COUNT of the old ones, but not the eldest.
trimmed() {
	local old
	old=$(find "$STATE/$1" -name 'old*' | wc -l)
	((old <= $2 && old >= $2 - 3)) || fail "$1 holds $old old files, not about $2"
	[ ! -e "$STATE/$1/eldest" ] || fail "$1 holds the eldest"
	[ -n "$(find "$STATE/$1" -type f ! -name 'old*')" ] || fail "$1 holds nothing new"
}

# holds FOLDER FILES MEGABYTES COMMAND...: what the command stores there is held to both caps.
holds() {
	crowd "$1" $(($2 + 10)) && "${@:4}" && trimmed "$1" "$2"
	crowd "$1" $(($3 + 10)) 1M && "${@:4}" && trimmed "$1" "$3"
}

test_case 'sessions, at three files each, and the files that a turn found' '
	harnessed "test: x"
	new_session() { SESSION=$((++count)) && put a.py "x = $count" && begin; }
	holds sessions 1500 128 new_session
	holds kept 2000 64 new_session
'

test_case 'refused calls' '
	harnessed "test: x"
	crowd approvals 510
	for i in {1..400}; do
		before_shell "npm publish --tag t$i"
		[ -e $STATE/approvals/eldest ] || break
	done
	[[ $(find $STATE/approvals -type f | wc -l) == 50[01] ]]
	exits 0 as_person rein approve "$(grep -o "rein approve [0-9a-f]*" "$OUT" | head -n 1 | cut -d " " -f 3)"
'

test_case 'logs of checks' '
	harnessed "test: echo broken; false"
	holds logs 200 100 exits 1 capped rein check
'

test_case 'calls of a model, at three files each, and its answers' '
	flow_project
	git switch -qc topic
	reviews() { put src/a.js "const value = $((++count));" && commit_all && exits 0 capped rein review; }
	holds calls 600 128 reviews
	holds answers 1000 64 reviews
'

test_case 'experiments, and workspaces that have not been used for 14 days' '
	project
	task a "$SOLVES"
	mkdir -p $STATE/trials/workspaces/{young,old}
	touch -d "13 days ago" $STATE/trials/workspaces/young && touch -d "15 days ago" $STATE/trials/workspaces/old
	crowd experiments 1010
	exits 0 capped rein eval "$TASKS"
	trimmed experiments 1000
	test -d $STATE/trials/workspaces/young
	test ! -e $STATE/trials/workspaces/old
'

test_done
