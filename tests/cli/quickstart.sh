#!/usr/bin/env bash
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# As a new user runs it: with no rein on PATH.
quickstart() {
	mkdir -p "$SCRATCH/a \"temp\" folder"
	TMPDIR="$SCRATCH/a \"temp\" folder" PATH=${PATH//"$SANDBOX/bin:"/} "$SOURCE/scripts/quickstart" "$@"
}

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
