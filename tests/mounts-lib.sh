# shellcheck shell=bash
# Brings tests/lib.sh, after starting the test again in a mount namespace of its own. Source it first.
# OWN_MOUNTS is empty where the system allows none.

if [ -z "${OWN_MOUNTS:-}" ]; then
	for flags in -m -rm; do
		! unshare $flags mount -t tmpfs probe /tmp 2>/dev/null || OWN_MOUNTS=yes exec unshare $flags "$0" "$@"
	done
fi

# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
