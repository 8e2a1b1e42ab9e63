# shellcheck shell=bash
# Writes transcripts of Claude Code into $SCRATCH/transcripts, one call at a time. Source lib.sh first.

# session NAME: starts a transcript, with a prompt.
session() {
	SESSION_NAME=$1
	mkdir -p "$SCRATCH/transcripts"
	person_says "Change the price."
}

# record TYPE MESSAGE-JSON. Texts are written by hand, as one jq for each line would make these tests slow.
record() {
	TICK=$((${TICK:-0} + 1))
	printf '{"type":"%s","sessionId":"%s","uuid":"u%d","cwd":"%s","timestamp":"2026-01-05T09:%02d:%02d.000Z","message":%s}\n' \
		"$1" "$SESSION_NAME" $TICK "$PWD" $((TICK / 60)) $((TICK % 60)) "$2" >>"$SCRATCH/transcripts/$SESSION_NAME.jsonl"
}

quoted() {
	local text=${1//\\/\\\\}
	text=${text//\"/\\\"}
	text=${text//$'\e'/\\u001b}
	printf '"%s"' "${text//$'\n'/\\n}"
}

person_says() { record user "{\"role\":\"user\",\"content\":$(quoted "$1")}"; }

agent_sends() {
	record assistant "{\"id\":\"m$TICK\",\"role\":\"assistant\",\"model\":\"m\",\"content\":[$1],\"usage\":{\"input_tokens\":900,\"output_tokens\":100}}"
}

agent_says() { agent_sends "{\"type\":\"text\",\"text\":$(quoted "$1")}"; }

# tool NAME INPUT-JSON IS-ERROR OUTPUT
tool() {
	local id=call$TICK
	agent_sends "{\"type\":\"tool_use\",\"id\":\"$id\",\"name\":\"$1\",\"input\":$2}"
	record user "{\"role\":\"user\",\"content\":[{\"type\":\"tool_result\",\"tool_use_id\":\"$id\",\"is_error\":$3,\"content\":$(quoted "$4")}]}"
}

works() { tool Bash "{\"command\":$(quoted "$1")}" false "${2:-ok}"; }
fails() { tool Bash "{\"command\":$(quoted "$1")}" true "Exit code ${3:-1}"$'\n'"$2"; }
edits() { tool Edit "{\"file_path\":\"$PWD/$1\",\"old_string\":\"$TICK\"}" false "Updated."; }
denied() { tool Bash "{\"command\":$(quoted "$1")}" true "The user doesn't want to proceed with this tool use."; }

# in_sessions COUNT BODY: as many sessions, in each of which BODY happens.
in_sessions() {
	local number
	for number in $(seq "$1"); do
		session "s$number"
		eval "$2"
	done
}

guesses_python() {
	in_sessions 2 'fails "python tools/gen.py" "bash: python: command not found" 127; works "python3 tools/gen.py"'
}

# Moves them to where Claude Code keeps those of this folder.
# shellcheck disable=SC2031 # it runs inside a case, which has set HOME
keep_transcripts() {
	mkdir -p "$HOME/.claude/projects"
	mv "$SCRATCH/transcripts" "$HOME/.claude/projects/${PWD//[^[:alnum:]]/-}"
}

# Puts the patterns in $OUT, as a JSON array.
patterns() {
	OUT=$SCRATCH/patterns
	{ rein sessions --json "$SCRATCH/transcripts" || true; } | jq .patterns >"$OUT"
}

no_pattern() { patterns && json_is 'map(.title)' '[]'; }
