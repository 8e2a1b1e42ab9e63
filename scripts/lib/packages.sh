# shellcheck shell=sh
# Installs what is missing: `need` from the system's packages, `need_npm` from a lock file.

# In the order of the columns of packages.txt.
PACKAGE_MANAGERS='apt-get dnf apk pacman brew'

# package_cell NAME COLUMN, where COLUMN is "probe" or a package manager.
package_cell() {
	awk -v name="$1" -v column="$2" -v columns="name probe $PACKAGE_MANAGERS" '
		BEGIN { for (i = split(columns, titles); i > 0; i--) number[titles[i]] = i }
		$1 == name { print $number[column]; found = 1 }
		END { exit !found }' "$ROOT/scripts/lib/packages.txt" || die "$1 is not in scripts/lib/packages.txt"
}

compiler_links() (
	program=$(mktemp) || exit
	trap 'rm -f "$program"' EXIT
	echo 'int main(void) { return 0; }' | "${CC:-cc}" "$1" -x c - -o "$program"
)

probe_passes() (
	PATH=$PATH:/usr/sbin:/sbin
	case $1 in
	lib:*) pkg-config --exists "${1#lib:}" ;;
	links:*) compiler_links "${1#links:}" ;;
	*) command -v "$1" ;;
	esac
) >/dev/null 2>&1

# missing NAME...: prints those that are not there, each after a space.
missing() (
	for name; do
		probe=$(package_cell "$name" probe) || exit
		probe_passes "$probe" || printf ' %s' "$name"
	done
)

package_manager() (
	for manager in $PACKAGE_MANAGERS; do
		command -v "$manager" >/dev/null && echo "$manager" && exit
	done
)

can_be_root() {
	[ "$(id -u)" = 0 ] || command -v sudo >/dev/null
}

as_root() {
	can_be_root || die "there is no sudo; run this as root, then try again: $*"
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# install_packages MANAGER PACKAGE...
install_packages() (
	manager=$1
	shift
	echo "Installing with $manager: $*" >&2
	case $manager in
	apt-get)
		set -- env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
		# One unreachable source fails the update, though the packages may well come from another.
		if can_be_root; then as_root apt-get update -qq || :; fi
		;;
	dnf) set -- dnf install -y -q "$@" ;;
	apk) set -- apk add -q "$@" ;;
	pacman) set -- pacman -S --needed --noconfirm "$@" ;;
	brew) exec brew install "$@" ;;
	esac
	quietly as_root "$@"
)

# need NAME...: installs those rows of packages.txt that are not there yet, or fails and says what is lacking.
# shellcheck disable=SC2046,SC2086 # lists of words
need() (
	names=$(missing "$@") || exit
	[ -n "$names" ] || exit 0
	manager=$(package_manager) || die "none of $PACKAGE_MANAGERS is here; install these yourself:$names"
	set -- $(for name in $names; do package_cell "$name" "$manager"; done | tr , '\n' | grep -vx -e - | sort -u)
	[ $# = 0 ] || install_packages "$manager" "$@" || die "could not install: $*"
	names=$(missing $names)
	[ -z "$names" ] || die "still missing after $manager ran; install these yourself:$names"
)

need_build_tools() {
	need compiler make cmake pkg-config re2c git json-c yaml pcre2 expat sodium cmark sqlite "$@"
}

# need_npm FOLDER [PACKAGE...]: installs FOLDER's lock file unless that is done already.
# Only the packages named may run their install scripts; list them under allowScripts in package.json too.
need_npm() (
	cd "$1" || exit
	shift
	cmp -s package-lock.json node_modules/.installed && exit
	need node npm || exit
	echo "Installing the npm packages of ${PWD#"$ROOT"/}" >&2
	# Not `npm ci`: it refuses a lock file that lacks an optional package for some other platform.
	quietly npm install --no-save --include=dev --ignore-scripts --no-audit --no-fund || exit
	[ $# = 0 ] || quietly npm rebuild --ignore-scripts=false "$@" || exit
	cp package-lock.json node_modules/.installed
)
