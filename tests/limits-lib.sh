# shellcheck shell=bash disable=SC2034 # the tests use these variables
# For the tests of limits: large inputs, and a cap on memory and processor time.

MB=$((1 << 20))
SANITIZED=$(ASAN_OPTIONS=help=1 rein --version 2>&1 | grep -m 1 AddressSanitizer)

# capped COMMAND...: with CPU seconds and MEMORY megabytes. ASan maps terabytes, so it has to count for itself.
capped() (
	ulimit -t "${CPU:-10}"
	[ -n "$SANITIZED" ] || ulimit -v $((${MEMORY:-500} << 10))
	ASAN_OPTIONS+=:quarantine_size_mb=8:hard_rss_limit_mb=${MEMORY:-500} exec "$@"
)

# repeat COUNT LINE: each & in the line becomes its number.
repeat() {
	seq "$1" | sed "s|.*|$2|"
}

# pad FILE SIZE: with lines of 99 spaces.
pad() {
	local lacking=$(($2 - $(wc -c <"$1")))
	head -c $lacking <(yes "$(printf %99s "")") >>"$1"
}
