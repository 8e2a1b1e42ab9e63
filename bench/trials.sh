# shellcheck shell=bash disable=SC2016 # the variables of jq, and of the lines that are raced
# The part of scripts/bench about trials, which sources this.

# trial_project NAME FILES: a project with one task of that many files, and an agent that only writes the answer.
trial_project() {
	local task=$WORK/$1/task i
	mkdir -p "$WORK/$1/.harness" "$task"/{tests,environment/src/m{0..49}}
	cd "$WORK/$1" || exit
	printf 'version: 1\nagents:\n  script: {run: "echo 42 >answer; echo Done."}\n' >.harness/config.yaml
	for ((i = 0; i < $2; i++)); do
		printf 'export const v%s = "%02000d";\n' $i 0 >"$task/environment/src/m$((i % 50))/f$i.ts"
	done
	echo 'Write the answer.' >"$task/instruction.md"
	printf '#!/bin/sh\ngrep -qx 42 answer\n' >"$task/tests/test.sh"
	seal
}

# Takes rein, how often to run it, and its options. Each run first puts the store aside, or it would run nothing.
TRIALS='times=$1; shift
	for _ in $(seq "$times"); do
		mkdir -p .git/rein && mv .git/rein "$(mktemp -d .git/old-XXXXXX)" &&
			"$0" eval task --yes --json "$@" >report.json 2>/dev/null || exit
	done'
COPIES='for _ in $(seq "$1"); do cp -a task/environment "$0" && rm -rf "$0" || exit; done'

# all_ran PROJECT COUNT
all_ran() {
	jq -e --argjson runs "$2" '.isolated and .spent.runs == $runs and .arms[0].passed == $runs' \
		"$WORK/$1/report.json" >/dev/null || die "rein did not run and pass $2 isolated trials"
}

bench_trials() {
	need bwrap
	trial_project large 1000
	race "50 trials of 1,000 files, with $(bwrap --version)" 3 \
		-- rein-trials "$PWD" /dev/null /bin/sh -c "$TRIALS" "$REIN" 1 --runs 50 --jobs 1 \
		-- cp-and-rm "$PWD" /dev/null /bin/sh -c "$COPIES" "$WORK/copy" 50
	all_ran large 50
	ratio rein-trials cp-and-rm 'at most' 1.5

	trial_project few 50
	trial_project many 50
	race '1,000 trials of 50 files, in ten commands and in one' 3 \
		-- ten-of-100 "$WORK/few" /dev/null /bin/sh -c "$TRIALS" "$REIN" 10 --runs 100 \
		-- one-of-1000 "$WORK/many" /dev/null /bin/sh -c "$TRIALS" "$REIN" 1 --runs 1000
	all_ran few 100
	all_ran many 1000
	# "Flat" allows a tenth for noise.
	ratio one-of-1000 ten-of-100 'at most' 1.1
}
