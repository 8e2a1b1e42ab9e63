#!/usr/bin/env bash
# What docs/learning.md and its reference pages show.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../docs-lib.sh
. "$SOURCE/tests/docs-lib.sh"
# shellcheck source=../hook-lib.sh
. "$SOURCE/tests/hook-lib.sh"
# shellcheck source=../pattern-lib.sh
. "$SOURCE/tests/pattern-lib.sh"

test_case 'the page on learning' '
	harnessed "test: echo 1 passed"
	guesses_python
	keep_transcripts
	begin
	before_shell "git stash"
	# As a person who answers yes.
	rein() { if [ "$1" = learn ] && [ $# -gt 1 ]; then command rein "$@" --yes; else command rein "$@"; fi; }
	shown docs/learning.md
	for lesson in python "git stash" "Prices are in cents." "npm link" "npm install"; do
		grep -qF "$lesson" AGENTS.md .harness/config.yaml || fail "not learned: $lesson"
	done
'

test_case 'the reference on sessions, measures and gc' '
	harnessed "test: echo 1 passed"
	session 3f059980
	works make
	keep_transcripts
	cp -R "$SOURCE/tests/transcripts" "$HOME/exports"
	cp "$SOURCE/tests/transcripts/atif.json" run.json
	shown docs/reference/sessions.md
	json_is .session_id 3f059980
	shown docs/reference/measures.md
	test -s docs/annex-iv.md -a -s .git/rein/report.html
	shown docs/reference/gc.md
	says "marked as reviewed"
'

test_done
