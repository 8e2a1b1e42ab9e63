# shellcheck shell=bash
# Compares what rein has with a list in this folder. Source it after tests/lib.sh.

# A line of a list is a promise: once released, it may not be removed or changed.
# kept LIST: all of it is on standard input, and nothing else is.
kept() {
	local list=$SOURCE/tests/promises/$1 broken new
	sort -u >"$SCRATCH/found"
	broken=$(sort "$list" | comm -23 - "$SCRATCH/found")
	new=$(sort "$list" | comm -13 - "$SCRATCH/found")
	[ -z "$new" ] || fail "$new"$'\n'"These are new. To promise them, add them to tests/promises/$1."
	[ -z "$broken" ] || [ "${SKIPPED:-0}" = 0 ] || skip "skipped tests may be all that shows $(wc -l <<<"$broken") of them"
	[ -z "$broken" ] || fail "$broken"$'\n'"These are promised in tests/promises/$1, but are gone or no longer tested."
}
