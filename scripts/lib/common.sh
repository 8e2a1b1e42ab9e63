# shellcheck shell=sh
# Shared by the scripts, which set ROOT to the top of the source tree before they source this.

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

cores() {
	getconf _NPROCESSORS_ONLN
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
	quietly_output=$("$@" 2>&1) && return
	printf '%s\n' "$quietly_output" >&2
	return 1
}

# build_into FOLDER [CMAKE-OPTION...]
build_into() (
	folder=$1
	shift
	quietly cmake -S "$ROOT" -B "$folder" "$@" && quietly cmake --build "$folder" --parallel "$(cores)"
)

# shellcheck source=packages.sh
. "$ROOT/scripts/lib/packages.sh"
