#!/bin/sh
# The agent for the tests of improve. Its second argument is a file that defines `invariant` and `domain`, the editors.
# The executor runs the task's instruction as a script. It spares jq, which takes longer to start than a trial does.
prompt=$1 steps='' count=0

quote() {
	printf '%s' "$1" | sed -z 's/[\\"]/\\&/g; s/\n/\\n/g'
}

# run COMMAND: runs it, and adds it to the trajectory.
run() {
	output=$(sh -c "$1" 2>&1)
	status=$?
	count=$((count + 1))
	steps="$steps${steps:+,}$(printf '{"step_id": %d, "source": "agent", "message": "",
		"tool_calls": [{"tool_call_id": "c", "function_name": "bash", "arguments": {"command": "%s"}}],
		"observation": {"results": [{"source_call_id": "c", "content": "%s", "extra": {"exit_code": %d}}]}}' \
		$count "$(quote "$1")" "$(quote "$output")" $status)"
	return $status
}

told() {
	grep -qs "$1" AGENTS.md
}

# propose NAME FILE TEXT [JQ-FILTER]: the filter changes the usual statement.
propose() {
	mkdir -p "$(dirname "harness-edits/$1/$2")"
	printf '%b\n' "$3" >"harness-edits/$1/$2"
	printf '{"why": "Because of %s.", "motive": {"run": "base1", "step": 1, "quote": "guess-the-test"},
		"claim": {"feature": "check_passes"}}' "$1" | if [ $# = 4 ]; then jq "$4"; else cat; fi >"harness-edits/$1/edit.json"
}

# shellcheck source=/dev/null
case $REIN_ROLE in
executor)
	. "$prompt"
	printf '{"schema_version": "ATIF-v1.7", "session_id": "s", "agent": {"name": "script", "version": "1"}, "steps": [%s]}' \
		"$steps" >"$REIN_TRAJECTORY"
	;;
reflector)
	printf '{"cue": "It guesses.", "lesson": "Tell it so.", "edit": "%s"}\n' \
		"$(sed -n 's/.*Kept: \(edit-[0-9a-f]*\).*/\1/p' "$prompt" | head -n 1)"
	exit
	;;
editor)
	. "$2"
	if grep -q '^\*\*invariant\*\*' "$prompt"; then invariant; else domain; fi
	;;
esac
echo KEEP_BASE
