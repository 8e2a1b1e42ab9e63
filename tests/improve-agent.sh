#!/bin/sh
# The start of an agent for the tests of improve. A test appends its functions `invariant` and `domain`, which are the
# editors, and a line `play`. The executor runs the task's instruction as a script.
prompt=$1
steps=$(mktemp)

# run COMMAND: runs it, and adds it to the trajectory.
run() {
	output=$(sh -c "$1" 2>&1)
	status=$?
	jq -n --arg command "$1" --arg output "$output" --argjson status $status '{source: "agent", message: "",
		tool_calls: [{tool_call_id: "c", function_name: "bash", arguments: {command: $command}}],
		observation: {results: [{source_call_id: "c", content: $output, extra: {exit_code: $status}}]}}' >>"$steps"
	return $status
}

told() {
	grep -qs "$1" AGENTS.md
}

# propose NAME FILE TEXT [JQ-FILTER]: the filter changes the usual statement.
propose() {
	mkdir -p "$(dirname "harness-edits/$1/$2")"
	printf '%b\n' "$3" >"harness-edits/$1/$2"
	jq -n "{why: \"Because of $1.\", motive: {run: \"base1\", step: 1, quote: \"guess-the-test\"},
		claim: {feature: \"check_passes\"}} | ${4:-.}" >"harness-edits/$1/edit.json"
}

invariant() { :; }
domain() { :; }

play() {
	if [ "$REIN_ROLE" = executor ]; then
		# shellcheck source=/dev/null
		. "$prompt"
		jq -s '{schema_version: "ATIF-v1.7", session_id: "s", agent: {name: "script", version: "1"},
			steps: (to_entries | map(.value + {step_id: (.key + 1)}))}' "$steps" >"$REIN_TRAJECTORY"
	elif [ "$REIN_ROLE" = reflector ]; then
		grep -o 'Kept: edit-[0-9a-f]*' "$prompt" | head -n 1 | jq -R '{cue: "It guesses.", lesson: "Tell it so.", edit: .[6:]}'
		return
	elif grep -q '^\*\*invariant\*\*' "$prompt"; then
		invariant
	else
		domain
	fi
	echo KEEP_BASE
}
