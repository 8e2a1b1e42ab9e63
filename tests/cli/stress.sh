#!/usr/bin/env bash
# The stress tests themselves: they see each kind of harm, and leave out no command that writes.
# shellcheck disable=SC2034 # survives reads these variables
# shellcheck source=../stress/lib.sh
. "$(dirname "$0")/../stress/lib.sh"
# shellcheck source=../flow-lib.sh
. "$SOURCE/tests/flow-lib.sh"

# caught MISHAP POINT SCRIPT FAULT: the script stands in for rein, and the mishap brings out its fault.
caught() {
	put notes old
	commit_all
	REIN=/bin/sh MISHAPS=$1 AT=$2 not survives 0 -c "$3" >"$SAFE/found"
	says "$4" "$SAFE/found"
	rm "$SAFE/met"
}

stress_case 'a file that is written in place is found damaged' '
	new_repo && caught kill 2 "echo new >notes" "damaged: project/notes"
'

stress_case 'a file that is removed before it is written is found lost' '
	new_repo && caught kill 3 "rm notes; echo new >notes" "lost: project/notes"
'

stress_case 'a draft that git would commit is found' '
	new_repo && caught kill 2 "echo new >draft && mv draft notes" "litter: project/draft"
'

stress_case 'a lock that outlives its owner is found' '
	new_repo && caught kill 2 "set -C; : >.git/lock; echo new >|notes; rm .git/lock" "the second try exits 2"
'

stress_case 'a stray line in the journal is found' '
	harnessed "test: echo 1 passed" && exits 0 rein check
	caught kill 3 "echo a >>.git/rein/journal.jsonl; echo new >notes" "log verify'\'' exits 1"
'

for mishap in quota full inodes; do
	stress_case "a write that fails in silence is found: $mishap" '
		[ $mishap = quota ] || needs_own_disk
		new_repo && caught $mishap 1 "echo new >new; exit 0" "it claims success"
	'
done

stress_case 'each command has a stress test, or writes nothing' '
	flow_project && approved && exits 0 rein next greet
	declare -A reads=([confidence]=greet [explain]=ls [graph]="" [log]=verify [run]=test [schema]="" [sessions]=""
		[stats]="" [status]="" [trace]="")
	for command in $(all_commands); do
		if [ -n "${reads[$command]+listed}" ]; then
			attempt -1 : $command ${reads[$command]}
			[[ $status == [013] ]] || fail "$command exits $status: $said"
			equal "$command: $(sed -E "/^(start|wait4) /d" "$SAFE/points")" "$command: "
		else
			# The tracer follows eval into its trials.
			grep -Eq "survives [0-9] (\S+ )?${command/trial/eval}( |$)" "$SOURCE"/tests/cli/stress-*.sh || fail "no stress test: $command"
		fi
	done
'

stress_done
