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

# configure FOLDER [CMAKE-OPTION...]
# make would start cmake to print a line for each file, which nobody sees and which takes a fifth of the build.
configure() {
	quietly cmake -S "$ROOT" -DCMAKE_RULE_MESSAGES=OFF -B "$@"
}

# build_into FOLDER [CMAKE-OPTION...]
build_into() {
	configure "$@" && quietly cmake --build "$1" --parallel "$JOBS"
}

# The build that the tests run and clang-tidy reads.
configure_sanitized() {
	configure "$ROOT/build/asan" -DCMAKE_BUILD_TYPE=Debug -DREIN_SANITIZE=ON -DREIN_TESTS=ON -DREIN_WERROR=ON
}

# shellcheck source=packages.sh
. "$ROOT/scripts/lib/packages.sh"
