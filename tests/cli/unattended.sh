#!/usr/bin/env bash
# The hooks below a headless run.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../hook-lib.sh
. "$SOURCE/tests/hook-lib.sh"

unattended() {
	export REIN_ROLE=implementer REIN_CALL=$SCRATCH/call REIN_REMIND_AT=99999999999999
}

test_case 'the gate is strict, unless the config says that it is not' '
	harnessed "test: make test"
	before_shell frobnicate
	silent
	unattended
	before_shell frobnicate
	refused "no rule knows frobnicate"
	before_shell "make test"
	silent
	before_write src/a.c
	silent
	echo "gate: {strict: false}" >>.harness/config.yaml
	before_shell frobnicate
	silent
'

test_case 'a role that only reads may do nothing else, and no approval is offered' '
	harnessed "test: make test"
	echo "gate: {strict: false}" >>.harness/config.yaml
	unattended
	export REIN_READ_ONLY=1
	for line in "git diff HEAD | head -n 5" "grep -rn x . 2>/dev/null" "cat a; ls" "git log -3" "rein log"; do
		before_shell "$line"
		silent
	done
	send PreToolUse "{tool_name: \"Read\", tool_input: {file_path: \"a\"}}"
	silent
	send PreToolUse "{tool_name: \"TodoWrite\", tool_input: {}}"
	silent
	for line in "echo x >a" "git commit -am x" "git stash" "make test" frobnicate "git push --force"; do
		before_shell "$line"
		refused read-only-role
		never_says "rein approve"
	done
	before_write src/a.c
	refused read-only-role
'

test_case 'a stop runs nothing' '
	harnessed "test: ran test; false"
	begin
	edit a.c x
	(unattended && stop && silent)
	equal "$(runs test)" 0
	stop
	refused "attempt 1 of 3"
'

test_case 'a prompt approves nothing, and a halt cannot be lifted' '
	harnessed
	before_shell "git push --force"
	refused "rein approve"
	approval=$(grep -o "rein approve [a-z0-9]*" "$OUT")
	(unattended && prompt "$approval" && silent)
	before_shell "git push --force"
	refused "rein approve"
	prompt "$approval"
	before_shell "git push --force"
	silent
	rein halt
	unattended
	exits 4 rein halt --lift
'

test_case 'the reminder to verify comes once, and only when time runs low' '
	harnessed
	unattended
	after_shell ls
	silent
	export REIN_REMIND_AT=1
	after_shell ls
	tells_model "verify what you have"
	after_shell ls
	silent
'

test_done
