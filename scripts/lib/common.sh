# shellcheck shell=sh
# Shared by the scripts, which set ROOT to the top of the source tree before they source this.

JOBS=${JOBS:-$(getconf _NPROCESSORS_ONLN)}

die() {
	echo "${0##*/}: $*" >&2
	exit 1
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
	quietly cmake -S "$ROOT" -B "$folder" "$@" && quietly cmake --build "$folder" --parallel "$JOBS"
)

# The build that the tests run and clang-tidy reads.
configure_sanitized() {
	quietly cmake -S "$ROOT" -B "$ROOT/build/asan" -DCMAKE_BUILD_TYPE=Debug -DREIN_SANITIZE=ON -DREIN_TESTS=ON \
		-DREIN_WERROR=ON
}

# shellcheck source=packages.sh
. "$ROOT/scripts/lib/packages.sh"
