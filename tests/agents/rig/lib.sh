# shellcheck shell=bash
# The frame of a real-agent test: set AGENT, source this, and call agent_case for each behaviour.
# Starting an agent is slow, so the cases that name the same script of scripts/ share one run of it.

REQUIRED=${CI:-} # read before the common frame clears it
# shellcheck source=../../lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../lib.sh"

RIG=$SOURCE/tests/agents/rig
AGENTS_DIR=$(realpath -m "${AGENTS_DIR:-$SOURCE/tests/agents}")
SYSTEM_PATH=$(dirname "$(command -v node)"):/usr/bin:/bin
export AGENTS_DIR

obstacle() {
	local error
	if [ "$(uname)" != Linux ]; then
		echo "the rig needs Linux"
	elif ! has_node_20; then
		echo "the agents need Node.js 20 or later"
	elif ! error=$("$RIG/isolate" "" true 2>&1); then
		echo "no namespaces to isolate the agent in: ${error//$'\n'/ }"
	elif [ ! -x "$AGENTS_DIR/node_modules/.bin/$AGENT" ]; then
		echo "$AGENT is not installed in $AGENTS_DIR"
	fi
}
OBSTACLE=$(obstacle)

# The frame's link may point into the part of /tmp that the agent cannot see.
rm "$SANDBOX/bin/rein"
cp "$REIN" "$SANDBOX/bin/rein"

# agent_case TITLE BODY: a test_case that is skipped where the agent cannot run, except in CI.
agent_case() {
	if [ -z "$OBSTACLE" ]; then
		test_case "$AGENT: $1" "$2"
	elif [ "$REQUIRED" = true ]; then
		test_case "$AGENT: $1" 'fail "must run in CI, but $OBSTACLE"'
	else
		test_case "$AGENT: $1" 'skip "$OBSTACLE"'
	fi
}

# after SCRIPT [PATH]: goes to a harnessed copy of the example in which the agent has played SCRIPT, with that PATH.
# A function prepare_SCRIPT may set the project up first. $RUN/output is what the agent printed, and $RUN/status how it ended.
after() {
	RUN=$SANDBOX/run-$1
	[ -d "$RUN" ] || play "$1" "${2:-$SANDBOX/bin:$SYSTEM_PATH}"
	[ -f "$RUN/status" ] || fail "the project could not be set up; see the first failure"
	ran_well
	cd "$RUN/project" || return
}

# resume SCRIPT PROMPT: the agent goes on with the session of $RUN, in the current folder. $RUN is then the new run.
resume() {
	local home=$RUN/home
	RUN=$(mktemp -d "$SCRATCH/run-XXXXXX")
	ln -s "$home" "$RUN/home"
	start_agent "$1" "$SANDBOX/bin:$SYSTEM_PATH" "$2" resume
	ran_well
}

ran_well() {
	[ "$(cat "$RUN/status")" != 137 ] || fail "the agent hung"
	[ -s "$RUN/requests.jsonl" ] || fail "the agent asked the model nothing"$'\n'"$(cat "$RUN/output")"
}

# example_project [INIT-OPTION...]: goes to $RUN/project, a committed copy of the example that is wired to the agent.
# shellcheck disable=SC2120 # the options come from other files
example_project() {
	mkdir "$RUN"
	cp -R "$SOURCE/examples/shipping" "$RUN/project"
	cd "$RUN/project" || return
	new_repo
	commit_all Start
	rein init --yes --agent "$AGENT" "$@"
	commit_all Harness
}

play() {
	example_project
	if declare -F "prepare_${1%-"$AGENT"}" >/dev/null; then "prepare_${1%-"$AGENT"}"; fi
	start_agent "$1" "$2" 'Change the price of shipping.'
}

# start_agent SCRIPT PATH PROMPT [resume]
start_agent() {
	local status=0
	cp "$SOURCE/tests/agents/scripts/$1.json" "$RUN/script.json"
	AGENT_PATH=$2 "$RIG/run-agent" "$AGENT" "$RUN" "${@:3}" >"$RUN/output" 2>&1 || status=$?
	echo $status >"$RUN/status"
}

# rigged COMMAND...: runs it with the agents on PATH, against the model of $RUN/script.json. $RUN/bin comes first on PATH.
rigged() {
	AGENT_PATH=$RUN/bin:$SANDBOX/bin:$AGENTS_DIR/node_modules/.bin:$SYSTEM_PATH "$RIG/run-command" "$RUN" "$@"
}

# start_trials_quickly: gives trials, whose environment is bare, what shortens an agent's start in run-command.
start_trials_quickly() {
	put .harness/config.yaml 'version: 1' "trials: {mounts: [$(jq -n --arg rig "$RIG" '$rig')]}" 'agents:' \
		'  gemini: {env: [GEMINI_CLI_NO_RELAUNCH, NODE_OPTIONS]}' '  opencode: {env: [OPENCODE_MODELS_PATH, BUN_JSC_useDFGJIT]}'
}

# trust_project: records, in the agents' home, what a person who trusts the current folder would have told them.
trust_project() {
	local name event hash
	put "$RUN/home/.gemini/trustedFolders.json" "$(jq -n '{($ENV.PWD): "TRUST_FOLDER"}')"
	[ -f .codex/hooks.json ] || return 0
	echo '[]' >"$RUN/script.json"
	rigged true # leaves the settings to add to
	{
		printf '[projects."%s"]\ntrust_level = "trusted"\n' "$PWD"
		for name in $(jq -r '.hooks | keys[]' .codex/hooks.json); do
			event=$(sed -E 's/(.)([A-Z])/\1_\2/g' <<<"$name" | tr '[:upper:]' '[:lower:]')
			hash=$(jq -cjS "{event_name: \"$event\", hooks: [.hooks.${name}[0].hooks[0] + {async: false}]}" .codex/hooks.json | sha256sum)
			printf '[hooks.state."%s"]\ntrusted_hash = "sha256:%s"\n' "$PWD/.codex/hooks.json:$event:0:0" "${hash%% *}"
		done
	} >>"$RUN/home/.codex/config.toml"
}

# heard PART TURN: puts in $OUT the text that the model was sent before that turn of that part of its script.
heard() {
	OUT=$SCRATCH/heard
	jq -r "select(.part == $1 and .turn == $2) | .body | del(.tools) | .. | strings" "$RUN/requests.jsonl" >"$OUT"
	[ -s "$OUT" ] || fail "the model never came to turn $2 of part $1"
}

# request TURN: puts in $OUT the text that the model was sent before that turn of its script, counted from 0.
request() {
	OUT=$SCRATCH/request-$1
	jq -r --argjson turn "$1" 'select(.turn == $turn) | .body | del(.tools) | .. | strings' "$RUN/requests.jsonl" >"$OUT"
	[ -s "$OUT" ] || fail "the agent never came to turn $1"$'\n'"$(tail -n 20 "$RUN/output")"
}

# news_at TURN TEXT: the model first heard TEXT before that turn.
news_at() {
	request $(($1 - 1))
	never_says "$2"
	request "$1"
	says "$2"
}

# ended_after TURNS: the agent played that many turns and exited well.
ended_after() {
	equal "$(jq -s 'map(select(.turn != null)) | length' "$RUN/requests.jsonl")" "$1"
	equal "$(cat "$RUN/status")" 0
}
