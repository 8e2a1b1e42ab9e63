#!/usr/bin/env bash
# The last commit on a bare Debian 12. MIRROR names Debian's mirror; npm there also trusts NODE_EXTRA_CA_CERTS.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# bare: goes to a new system. It has a user, dev, who may use sudo, and nothing else that debootstrap leaves out.
bare() {
	[ "$(id -u)" = 0 ] || skip "needs root"
	if [ ! -d "$SANDBOX/debian" ]; then
		debootstrap --variant=minbase --include=sudo bookworm "$SANDBOX/new" ${MIRROR:+"$MIRROR"} | tail -n 3
		mv "$SANDBOX/new" "$SANDBOX/debian"
	fi
	cp -a "$SANDBOX/debian" system
	cd system || return
	trap 'rm -rf "$SCRATCH/project/system"' EXIT
	put etc/sudoers.d/dev 'dev ALL=(ALL) NOPASSWD: ALL'
	[ -z "${NODE_EXTRA_CA_CERTS:-}" ] || { cp "$NODE_EXTRA_CA_CERTS" etc/extra.pem && put etc/profile.d/ca.sh 'export NODE_EXTRA_CA_CERTS=/etc/extra.pem'; }
	git -C "$SOURCE" archive HEAD tests/main-job.sh examples/shipping | tar -x -C opt
	as root 'useradd -m dev'
}

as() {
	"$SOURCE/tests/debian/enter" "$PWD" "$@"
}

does_its_job() {
	as "$1" 'PATH=$HOME/.local/bin:$PATH /opt/tests/main-job.sh /opt/examples/shipping'
}

# download USER: leaves the source in the folder rein of that user's home, as an archive would.
download() {
	git -C "$SOURCE" archive --prefix=rein/ HEAD | as "$1" 'tar -x'
}

test_case 'the .deb brings what it needs, works, and leaves nothing behind' '
	bare
	"$SOURCE/scripts/package" opt
	as dev "sudo apt-get update && sudo apt-get install -y --no-install-recommends /opt/*.deb make gcc libc6-dev"
	does_its_job dev
	as dev "sudo apt-get remove -y rein"
	equal "$(find usr -name "*rein*" -not -name "*[a-z]rein*" -not -name "*rein[a-z]*")" ""
'

test_case 'the tarball works from a home folder' '
	bare
	"$SOURCE/scripts/package" opt
	as dev "sudo apt-get update && sudo apt-get install -y --no-install-recommends git make gcc libc6-dev"
	as dev "mkdir .local && tar -xzf /opt/*.tar.gz -C .local --strip-components=1"
	does_its_job dev
'

test_case 'quickstart works for root in a clone, and rein outlives the clone' '
	bare
	git clone -q --bare --no-local "$SOURCE" opt/rein.git
	as root "apt-get update && apt-get install -y --no-install-recommends git"
	exits 0 as root "git clone file:///opt/rein.git && rein/scripts/quickstart"
	says "rein accepts the stop"
	rm -rf root/rein opt/rein.git
	does_its_job root
'

test_case 'quickstart works for a user with sudo' '
	bare
	download dev
	exits 0 as dev rein/scripts/quickstart
	says "rein accepts the stop"
	equal "$(find home/dev ! -user "$(stat -c %u home/dev)")" ""
'

for user in root dev; do
	test_case "scripts/test passes for $user" '
		bare
		download $user
		exits 0 as $user rein/scripts/test
		grep -E "^[0-9]+ passed, 0 failed" "$OUT"
	'
done

test_done
