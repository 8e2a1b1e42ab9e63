# shellcheck shell=bash
# What the making of a sample and its test share. Source it first.

# shellcheck source=../mounts-lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../mounts-lib.sh"
# shellcheck source=../flow-lib.sh
. "$SOURCE/tests/flow-lib.sh"
# shellcheck source=../hook-lib.sh
. "$SOURCE/tests/hook-lib.sh"

# Runs, sessions and undo copies record absolute paths, so a sample is always at the same one.
SAMPLE=/var/local

empty_sample() {
	[[ -n ${OWN_MOUNTS:-} && -d $SAMPLE ]] || skip "needs a mount namespace and $SAMPLE"
	mount -t tmpfs sample $SAMPLE
	cd $SAMPLE || exit
}
