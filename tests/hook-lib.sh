# shellcheck shell=bash
# Sends events to `rein hook` as an agent would. The reply is in $OUT.
# AGENT (default claude), SESSION and CWD (default: the current folder) vary the event.

# send EVENT [JQ-OBJECT [JQ-ARGUMENT...]]
send() {
	local name=$1 more=${2:-'{}'}
	shift $(($# > 1 ? 2 : 1))
	jq -nc --arg name "$name" --arg session "${SESSION:-one}" --arg cwd "${CWD:-$PWD}" "$@" \
		"{session_id: \$session, cwd: \$cwd, hook_event_name: \$name} + $more" >"$SCRATCH/event"
	exits 0 rein hook "${AGENT:-claude}" <"$SCRATCH/event"
}

start() { send SessionStart '{source: "startup"}'; }
prompt() { send UserPromptSubmit '{prompt: $text}' --arg text "${1:-Do it}"; }
stop() { send Stop; }
begin() { start && prompt "Begin"; }

before_write() { send PreToolUse '{tool_name: "Write", tool_input: {file_path: $path, content: "x"}}' --arg path "$1"; }
before_shell() { send PreToolUse '{tool_name: "Bash", tool_input: {command: $line}}' --arg line "$1"; }
after_shell() { send PostToolUse '{tool_name: "Bash", tool_input: {command: $line}}' --arg line "$1"; }

# edit FILE CONTENT: writes the file, then reports it.
edit() {
	put "$1" "$2"
	send PostToolUse '{tool_name: "Write", tool_input: {file_path: $path}}' --arg path "$PWD/$1"
}

silent() { equal "$(cat "$OUT")" ""; }
refused() { json_is .decision block && says "$1"; }
let_through() { never_says '"decision"'; }
tells_model() { jq -r .hookSpecificOutput.additionalContext "$OUT" >"$SCRATCH/part" && says "$1" "$SCRATCH/part"; }
tells_person() { jq -r .systemMessage "$OUT" >"$SCRATCH/part" && says "$1" "$SCRATCH/part"; }
