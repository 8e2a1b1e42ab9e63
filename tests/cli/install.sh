#!/usr/bin/env bash
# The ways to get rein. They share the folder build/, so they run one after another.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# As a new user runs it: with no rein on PATH.
quickstart() {
	mkdir -p "$SCRATCH/a \"temp\" folder"
	TMPDIR="$SCRATCH/a \"temp\" folder" PATH=${PATH//"$SANDBOX/bin:"/} "$SOURCE/scripts/quickstart" "$@"
}

# Sets PACKAGES to a folder of them, made once.
packaged() {
	PACKAGES=$SANDBOX/packages
	[ -d "$PACKAGES" ] || "$SOURCE/scripts/package" "$PACKAGES"
}

# works_from PREFIX: the rein there, and no other, refuses a stop on red. Its manual is beside it.
works_from() {
	PATH=$1/bin:${PATH//"$SANDBOX/bin:"/}
	equal "$(command -v rein)" "$1/bin/rein"
	ls "$1"/share/{man/man1/rein.1*,bash-completion/completions/rein,zsh/*/_rein,fish/vendor_completions.d/rein.fish}
	ls "$1"/share/doc/rein/{LICENSE,docs/commands.md}
	"$SOURCE/tests/main-job.sh" "$SOURCE/examples/shipping"
}

# step_of FILE: the lines with which that CI job gets rein.
step_of() {
	sed -n "/mktemp -d/,/esac/p" "$1"
}

test_case 'cmake --install puts a working rein and its manual under the prefix' '
	packaged
	cmake --install "$SOURCE/build" --prefix "$SCRATCH/a prefix"
	works_from "$SCRATCH/a prefix"
'

test_case 'the tarball holds a working rein in one folder, and has a checksum' '
	packaged
	(cd "$PACKAGES" && sha256sum -c ./*.sha256)
	tar -xzf "$PACKAGES"/*.tar.gz
	works_from "$PWD/$(ls)"
'

test_case 'the .deb holds a working rein, in the places that Debian searches' '
	command -v dpkg || skip "there is no dpkg"
	packaged
	equal "rein $(dpkg-deb -f "$PACKAGES"/*.deb Version)" "$(rein --version)"
	dpkg-deb -f "$PACKAGES"/*.deb Depends | grep -w git
	dpkg-deb -x "$PACKAGES"/*.deb root
	ls root/usr/share/{zsh/vendor-completions/_rein,man/man1/rein.1.gz,doc/rein/copyright}
	works_from "$PWD/root/usr"
'

test_case 'each CI job gets rein from a tarball, and fails without one' '
	packaged
	export GITHUB_PATH=$SCRATCH/path TMPDIR=$SCRATCH
	for job in github github-nightly gitlab; do
		: >"$GITHUB_PATH"
		script="$(step_of "$SOURCE/kit/ci/$job.yml"); PATH=\$(cat \$GITHUB_PATH):\$PATH; command -v rein; rein --version"
		REIN_SOURCE=file://$(ls "$PACKAGES"/*.tar.gz) exits 0 bash -ec "$script"
		grep -E "^$SCRATCH/tmp[^/]*/bin/rein$" "$OUT"
		REIN_SOURCE=file://$SCRATCH/none.tar.gz not bash -ec "$script"
		REIN_SOURCE= exits 1 bash -ec "$script"
		says "variable REIN_SOURCE"
	done
'

test_case 'each CI job builds the commit that REIN_REF names' '
	new_repo
	put scripts/build "#!/bin/sh" "cd \"\$(dirname \"\$0\")/..\" && mkdir build && cp program build/rein"
	put program "#!/bin/sh" "echo pinned"
	chmod +x scripts/build program
	commit_all && git tag v1
	put program "#!/bin/sh" "echo latest"
	commit_all
	export GITHUB_PATH=$SCRATCH/path TMPDIR=$SCRATCH REIN_SOURCE=file://$PWD
	for job in github github-nightly gitlab; do
		script=": >\$GITHUB_PATH; $(step_of "$SOURCE/kit/ci/$job.yml"); PATH=\$(cat \$GITHUB_PATH):\$PATH; rein"
		equal "$(REIN_REF=v1 bash -ec "$script") $(REIN_REF= bash -ec "$script")" "pinned latest"
	done
'

test_case 'a build that knows where rein comes from puts that in the CI jobs' '
	cmake -DKIT="$SOURCE/kit" -DOUT=kit.c -DREIN_SOURCE=https://example.com/rein.git -DREIN_REF=v1 -P "$SOURCE/cmake/embed.cmake"
	printf "$(grep "char file_ci_" kit.c | grep -o "0x.." | sed "s/^0/\\\\/" | tr -d "\n" | sed "s/%/%%/g")" >jobs
	equal "$(grep -c "REIN_SOURCE: .*https://example.com/rein.git" jobs) $(grep -c "REIN_REF: .*v1" jobs)" "3 3"
	never_says @REIN jobs
	exits 1 cmake -S "$SOURCE" -B build -DREIN_SOURCE=https://me:secret@example.com/rein.git
	says "no credentials"
'

test_case 'the workflows of this project, and those that init writes, pass actionlint' '
	command -v actionlint || skip "actionlint is not installed"
	actionlint "$SOURCE"/.github/workflows/*.yml
	new_repo
	put Makefile "test:" "	true"
	rein init --yes --no-run --agent none --ci github
	actionlint
	sed -i "s/17 3/77 3/" .github/workflows/rein-nightly.yml
	not actionlint
'

test_case 'quickstart installs rein, and shows a stop refused on red and accepted on green' '
	put ~/.gitconfig "[commit]" "gpgsign = true"
	exits 0 quickstart
	says "attempt 1 of 3"
	says "tests/acceptance/free_shipping.c:8"
	says "rein accepts the stop"
	says "$HOME/.local/bin"
	equal "$(ls -A)" ""
	cd "$SCRATCH"/a*folder/rein-example.*
	exits 0 ~/.local/bin/rein check
	ls ~/.local/share/man/man1/rein.1
'

test_case 'quickstart says so when ~/.local/bin is not on PATH, and only then' '
	if (PATH=${PATH//"$SANDBOX/bin:"/} && command -v rein); then skip "rein is installed already"; fi
	exits 0 quickstart
	says "on your PATH"
	PATH=$HOME/.local/bin:$PATH exits 0 quickstart
	never_says "your PATH"
'

test_case 'quickstart harnesses a repository and leaves its work as it was' '
	mkdir -- "-my app" && cd -- "./-my app"
	new_repo
	put Makefile "test:" "	grep -q . notes.txt"
	put notes.txt committed
	commit_all
	put staged.txt staged && git add staged.txt
	put notes.txt unsaved
	put draft.txt untracked
	before=$(git rev-parse HEAD && git diff --cached && cat notes.txt draft.txt Makefile)
	cd ..
	exits 0 quickstart "-my app"
	says "attempt 1 of 3"
	cd -- "./-my app"
	says "make test" .harness/config.yaml
	equal "$(git rev-parse HEAD && git diff --cached && cat notes.txt draft.txt Makefile)" "$before"
	equal "$(ls -A "$SCRATCH"/a*folder)" ""
'

test_case 'quickstart does nothing for a folder that is missing or no repository' '
	exits 1 quickstart nowhere
	says "nowhere is not a folder"
	exits 1 quickstart .
	says "is not a git repository"
	equal "$(ls -A . ~ | xargs)" ".: $HOME:"
'

test_case 'quickstart does not replace another program called rein' '
	put ~/.local/bin/rein "echo mine"
	exits 1 quickstart
	says "is another program"
	equal "$(cat ~/.local/bin/rein)" "echo mine"
'

test_done
