# shellcheck shell=bash
# Kills a command, or takes the disk from under it, at chosen points, and checks what is left. Source it first.
# Where mounts are allowed, each case has a small disk of its own.
#
# SEED picks the points. Each command meets one mishap at one point. With STRESS=full it is killed at up to $POINTS,
# and meets each other mishap at a tenth as many.
# MISHAPS narrows the kinds. AT names the one point to try, by its number or as the last that matches a pattern.

# shellcheck source=../mounts-lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../mounts-lib.sh"

INTERRUPT=$SANDBOX/interrupt
[ "$(uname)" != Linux ] || "${CC:-cc}" -D_GNU_SOURCE -o "$INTERRUPT" "$SOURCE/tests/stress/interrupt.c" || exit
ASAN_OPTIONS+=:detect_leaks=0 # LeakSanitizer cannot work in a process that is traced
DISK_SIZE=size=64m,nr_inodes=20000
# mount would pass the old options on, and among them an owner whom a user namespace does not know.
export REMOUNT='mount --options-mode ignore -o remount'

# shrink OPTION: a line of shell. A process that is not held may outgrow the size while it is measured, so it tries again.
shrink() {
	echo "for try in \$(seq 50) last; do [ \$try != last ] || exit 1; \$REMOUNT,$1 \"\$SCRATCH\" 2>/dev/null && break; done"
}

# What happens at the point. Under `quota` every write to a file fails, however small; under `full` the disk has no
# block left, and under `inodes` no room for another name. The last two hit git and the checks as well.
declare -A ACTION=(
	[kill]='kill -KILL $VICTIMS'
	[quota]='for pid in $VICTIMS; do prlimit --pid $pid --fsize=0; done'
	[full]=$(shrink 'size=$(($(stat -f -c "(%b - %f) * %S" "$SCRATCH")))')
	[inodes]=$(shrink 'nr_inodes=$(($(stat -f -c "%c - %d" "$SCRATCH") + 1))')'; mkdir "$SCRATCH/last" || :'
)
MISHAPS=${MISHAPS:-kill quota ${OWN_MOUNTS:+full inodes}}

# tally FILE...: how often each mishap was met.
tally() {
	cat "$@" 2>/dev/null | sort | uniq -c | awk '{ all = all ", " $2 " " $1 } END { if (all) print "#" substr(all, 2) }'
}

# stress_case TITLE BODY: a test_case whose project, home, $SCRATCH and $TMPDIR are on the small disk.
# $SAFE is a folder off that disk.
stress_case() {
	[[ $1 == *"${ONLY:-}"* ]] || return 0
	TITLE=$1
	test_case "$1" "on_small_disk"$'\n'"$2"
	[ "${STRESS:-}" != full ] || tally "$SCRATCH/met"
	[ -z "${OWN_MOUNTS:-}" ] || umount -l "$SCRATCH/disk" 2>/dev/null || true
}

on_small_disk() {
	"$INTERRUPT" /dev/null -1 : /bin/true || skip "processes cannot be traced here"
	SAFE=$SCRATCH SCRATCH=$SCRATCH/disk
	# shellcheck disable=SC2031 # this runs inside the case
	export HOME=$SCRATCH/home TMPDIR=$SCRATCH/tmp
	mkdir "$SCRATCH"
	[ -z "${OWN_MOUNTS:-}" ] || mount -t tmpfs -o $DISK_SIZE stress "$SCRATCH"
	mkdir "$HOME" "$TMPDIR" "$SCRATCH/project"
	put "$HOME/.gitconfig" '[init]' 'templateDir =' '[gc]' 'auto = 0'
	cd "$SCRATCH/project" || exit
}

needs_own_disk() {
	[ -n "${OWN_MOUNTS:-}" ] || SCRATCH=$SAFE skip "a disk of its own takes root or user namespaces"
}

# A case may define these again. `achieved` prints what the command is for, beyond files and commits.
achieved() { :; }
reset_outside() { :; }

# One line for each file that git would commit, in any work tree: its name, a tab, and its text less times and hashes.
user_files() {
	local tree
	for tree in "$SCRATCH"/project*; do
		[ ! -e "$tree/.git" ] || git -C "$tree" ls-files -co --exclude-standard 2>/dev/null | sed "s|^|${tree##*/}/|" || true
	done | awk -v top="$SCRATCH/" '!seen[$0]++ {
		text = ""
		while ((more = getline line < (top $0)) > 0) text = text line "\\n"
		close(top $0)
		gsub(/[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f]+|[0-9][0-9]:[0-9:.]+|[0-9.]+ m?s/, "#", text)
		if (more == 0) print $0 "\t" text
	}' | sort
}

# All that must be the same after a second try as after an undisturbed run.
ending() {
	user_files | awk -F '\t' -v names="^(${WORDED_FREELY:-})$" '{ print $1 ~ names ? $1 : $0 }'
	git log --all --format='commit %s' | sort
	achieved 2>&1 || true
}

records() {
	grep -sc '"}$' .git/rein/journal.jsonl || true
}

rewind() {
	cd "$SAFE" || exit
	find "$SCRATCH" -mindepth 1 -delete
	cp -a "$SAFE/start/." "$SCRATCH"
	cd "$SCRATCH/project" || exit
	reset_outside
}

# attempt POINT ACTION ARGUMENT...: runs rein, and sets $status and $said.
attempt() {
	status=0
	said=$(${AS:-} "$INTERRUPT" "$SAFE/points" "$1" "$2" "$REIN" "${@:3}" <"${INPUT:-/dev/null}" 2>&1) || status=$?
	# shellcheck disable=SC2086 # several words
	[[ $2 != *REMOUNT* ]] || $REMOUNT,"$DISK_SIZE" "$SCRATCH"
}

# Names each file that is neither as it was nor as it will be, and each that has gone though it should stay.
damage() {
	user_files | awk -F '\t' -v passing="^(${PASSING:-})$" -v free="^(${WORDED_FREELY:-})$" '
		FILENAME != "-" { whole[$0]; versions[$1]++; next }
		{ present[$1] }
		$0 in whole || $1 ~ passing || ($1 ~ free && $2 != "") { next }
		{ print ($1 in versions ? "damaged: " : "litter: ") $1 }
		END { for (name in versions) if (versions[name] == 2 && !(name in present)) print "lost: " name }
	' "$SAFE/before" "$SAFE/after" -
}

unreadable_state() {
	local words out code
	[ -e .harness/config.yaml ] || return 0
	for words in "log verify" "${OPENS[@]}"; do
		code=0
		# shellcheck disable=SC2086 # several words
		out=$(rein $words 2>&1) || code=$?
		[[ $code == [0345] ]] || echo "'rein $words' exits $code: $out"
	done
}

differences() {
	ending | diff --old-line-format='< %L' --new-line-format='> %L' --unchanged-line-format= "$SAFE/ending" - || true
}

# faults MISHAP POINT ARGUMENT...: prints what is wrong after that mishap.
faults() {
	local status said missing
	rewind
	attempt "$2" "${ACTION[$1]}" "${@:3}"
	# A point can be missed where processes run side by side. That try is checked, but not counted.
	[ "$(wc -l <"$SAFE/points")" != "$2" ] || echo "$1" >>"$SAFE/met"
	[[ $status == [0-5] || $1$status == kill137 ]] || echo "exit status $status: $said"
	damage
	unreadable_state
	local recorded
	recorded=$(records) missing=$(differences)
	if [[ $status == "$wanted" && ! (-n ${ADMITS:-} && $said =~ ${ADMITS:-}) ]]; then
		[ -z "$missing" ] || echo "it claims success: $said"$'\n'"$missing"
		[[ $recorded -ge wanted_records || $said == *journal* ]] || echo "a record is lost in silence: $said"
	fi

	local first=$said
	status=0
	said=$(${AS:-} "$REIN" "${@:3}" <"${INPUT:-/dev/null}" 2>&1) || status=$?
	# What was done already may be refused the second time.
	[[ $status == "$wanted" || (-z $missing && $status == [0-5]) ]] ||
		echo "the second try exits $status: $(tail -n 4 <<<"$said")"$'\n'"the first said: $(tail -n 4 <<<"$first")"
	differences | sed 's/^/after the second try: /'
}

# shuffled COUNT WORD...: that many of the words, chosen by the seed and the case's title.
shuffled() {
	# Each awk has a rand() of its own.
	printf '%s\n' "${@:2}" | awk -v seed="$(cksum <<<"${SEED:-1} $TITLE")" '{ print seed = (seed + 1) * 48271 % 2147483647, $0 }' |
		sort -n | awk -v count="$1" 'NR <= count { print $2 }'
}

# survives STATUS ARGUMENT...: `rein ARGUMENT...`, which exits with STATUS if left alone, does no harm if it is not.
#   INPUT          a file for its standard input
#   AS             a command to run it through, such as as_person
#   OPENS          an array of further calls of rein that must still work
#   PASSING        a pattern for files that go through states between the first and the last
#   WORDED_FREELY  a pattern for files whose text may tell of the mishap
#   ADMITS         a pattern for the words in which it admits a failure, where its exit status cannot
#   NO_RESULT      set if all that it writes is a cache or a temporary file
survives() {
	local wanted=$1 wanted_records status said mishap point points worth_trying kinds count=1 found failed=0
	shift
	cp -a "$SCRATCH" "$SAFE/start"
	user_files >"$SAFE/before"
	rewind
	attempt -1 : "$@"
	[ "$status" = "$wanted" ] || fail "undisturbed, it exits $status: $said"
	mapfile -t points <"$SAFE/points"
	cp "$SAFE/points" "$SAFE/undisturbed"
	worth_trying=$(awk '/^(start|wait4|write) / || ++times[$0] <= 2 { print NR }' "$SAFE/points")
	user_files >"$SAFE/after"
	wanted_records=$(records)
	ending >"$SAFE/ending"
	rewind
	[[ -n ${NO_RESULT:-} || $(records) -lt wanted_records || -n $(differences) ]] || fail "undisturbed, it changes nothing: $said"
	grep -Eq '^(write|unlink)' "$SAFE/undisturbed" || fail "no write was seen"

	if [[ ${AT:-} == *[!0-9]* ]]; then
		AT=$(grep -En "$AT" "$SAFE/undisturbed" | tail -n 1) || fail "no point is like that"
		AT=${AT%%:*}
	fi
	read -ra kinds <<<"$MISHAPS"
	[[ ${STRESS:-} == full || -n ${AT:-} ]] || mapfile -t kinds < <(shuffled 1 "${kinds[@]}")
	for mishap in "${kinds[@]}"; do
		[ "${STRESS:-}" != full ] || if [ "$mishap" = kill ]; then count=${POINTS:-30}; else count=$(((${POINTS:-30} + 9) / 10)); fi
		# shellcheck disable=SC2086 # one word a number
		for point in ${AT:-$(TITLE="$TITLE $mishap" shuffled "$count" $worth_trying)}; do
			found=$(faults "$mishap" "$point" "$@")
			[ -n "$found" ] || continue
			echo "MISHAPS=$mishap AT=$point, at ${points[point - 1]//$SCRATCH\//}"
			head -n 12 <<<"${found//$SCRATCH\//}"
			((++failed % 2)) || break
		done
	done
	[ $failed = 0 ]
}

stress_done() {
	tally "$SANDBOX"/*/met | sed 's/#/# in all:/'
	test_done
}
