#!/usr/bin/env bash
# Every fuzz target, on its seeds and on seeded mutations of them. scripts/fuzz is the long form.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
BUILD=$(dirname "$REIN")
# shellcheck source=../fuzz/seeds.sh
. "$SOURCE/tests/fuzz/seeds.sh"

for file in "$SOURCE"/tests/fuzz/*.c; do
	target=$(basename "$file" .c)
	test_case "$target survives mutations of its seeds" '
		mkdir "$SCRATCH/seeds"
		(cd "$SCRATCH/seeds" && seeds "$target")
		trap "od -c last-input | head -n 20" ERR
		"$BUILD/fuzzers/$target" "${SEED:-1}" 1000 "$SCRATCH"/seeds/*
	'
done

test_done
