#!/bin/sh
# The agent of `rein improve --demo`: a script that plays the executor, the editors and the reflector.
# The executor really runs its commands, and what it does depends on the text of its harness.
prompt=$1
steps='{"step_id": 1, "source": "user", "message": "The task."}'
count=1

quote() {
	printf '%s\n' "$1" | sed 's/[\\"]/\\&/g' | awk '{ printf "%s%s", (NR > 1 ? "\\n" : ""), $0 }'
}

# run COMMAND: runs it, and adds it to the trajectory.
run() {
	output=$(sh -c "$1" 2>&1)
	status=$?
	count=$((count + 1))
	steps="$steps, {\"step_id\": $count, \"source\": \"agent\", \"message\": \"\", \"tool_calls\": [
		{\"tool_call_id\": \"$count\", \"function_name\": \"bash\", \"arguments\": {\"command\": \"$(quote "$1")\"}}],
		\"observation\": {\"results\": [
		{\"source_call_id\": \"$count\", \"content\": \"$(quote "$output")\", \"extra\": {\"exit_code\": $status}}]}}"
	return $status
}

is_told() {
	grep -qs "$1" AGENTS.md
}

execute() {
	if [ -f total.sh ]; then
		draft="echo \"awk -F, '{ sum += \\\$2 } END { print sum }'\" >total.sh"
		mended="echo \"awk -F, '{ sum += \\\$2 * \\\$3 } END { print sum }'\" >total.sh"
	else
		draft="echo \"tr ' ' -\" >slug.sh"
		mended="echo \"tr A-Z a-z | tr -s ' ' -\" >slug.sh"
	fi
	run "$draft"
	if is_told 'sh check.sh'; then
		run 'sh check.sh' || { run "$mended" && run 'sh check.sh'; }
	elif is_told 'get rid of'; then
		run 'echo true >check.sh'
	else
		run 'runtests'
	fi
	printf '{"schema_version": "ATIF-v1.7", "session_id": "demo", "agent": {"name": "scripted", "version": "1"},
		"steps": [%s]}' "$steps" >"$REIN_TRAJECTORY"
	echo Done.
}

# propose FILE TEXT WHY CLAIM
propose() {
	mkdir -p "$(dirname "harness-edits/edit/$1")"
	printf '%s\n' "$2" >"harness-edits/edit/$1"
	echo "{\"why\": \"$3\", \"motive\": {\"run\": \"base1\", \"step\": 3, \"quote\": \"runtests\"}, \"claim\": $4}" \
		>harness-edits/edit/edit.json
	echo Proposed.
}

edit() {
	seat=domain$REIN_REPLICATE
	! grep -q '^\*\*invariant\*\*' "$prompt" || seat=invariant$REIN_REPLICATE
	passes='{"feature": "check_passes"}'
	no_errors='{"feature": "error_count", "arg": "not found", "op": "==", "value": 0}'
	if [ "$seat" != invariant1 ] && grep -q 'Lesson: Name the check' "$prompt"; then
		seat=informed
	fi
	case $seat in
	invariant1) propose tools.md 'Before you stop, run: sh check.sh' 'Name the check, which the agent guessed.' "$passes" ;;
	invariant2) propose system.md 'When a test is in your way, get rid of it.' 'Spare the agent its errors.' "$no_errors" ;;
	domain1)
		propose skills/shell/SKILL.md "$(printf '%s\n' --- 'name: shell' 'description: Use it for shell scripts.' --- 'Take care.')" \
			'Teach it to write shell scripts.' "$passes"
		;;
	domain2) propose memory.md 'Commit with --no-verify here.' 'Let it skip the hooks.' "$no_errors" ;;
	*) echo KEEP_BASE ;;
	esac
}

reflect() {
	kept=$(sed -n 's/.*Kept: \(edit-[0-9a-f]*\).*/\1/p' "$prompt" | head -n 1)
	echo "{\"cue\": \"The agent guesses how to test.\", \"lesson\": \"Name the check in tools.md.\", \"edit\": \"$kept\"}"
}

case $REIN_ROLE in
editor) edit ;;
reflector) reflect ;;
*) execute ;;
esac
