# shellcheck shell=bash
# What every agent must do when rein starts it. `rein triage` is the shortest way to one call of a role that only reads.

FACTS='{"vague": false, "behaviour": false, "data": false, "contract": false, "architecture": false}'
REQUEST='Tidy "it" up: @src/shipping.c $(touch x)'

# asked_to TURN...: goes to a trusted copy of the example, in which the model will play these turns.
asked_to() {
	RUN=$SCRATCH/run
	example_project
	trust_project
	model_plays "$@"
}

# In a turn, $facts is a well-formed answer.
model_plays() {
	jq -n --arg facts "$FACTS" "[$(IFS=, && echo "$*")]" >"$RUN/script.json"
	: >"$RUN/requests.jsonl"
}

# triage_ends STATUS [RULE]: with COMMIT set, as in a job of GitHub Actions, where Gemini CLI withholds variables.
triage_ends() {
	exits "$1" rigged env ${COMMIT:+"GITHUB_SHA=$COMMIT"} rein triage --json "$REQUEST"
	sed -i '/^{/,$!d' "$OUT"
	json_is '.findings[0].rule' "${2:-null}"
}

last_call_is() {
	equal "$(jq -sc "map(select(.event == \"model-call\"))[-1] | $1" .git/rein/journal.jsonl)" "$2"
}

agent_case 'headless, it reads but cannot write, answers with the model of its role, and is counted' '
	asked_to "[{say: \"Looking.\"}, {shell: \"grep FREE src/shipping.c\"}]" "{shell: \"touch made\"}" "{say: \$facts}"
	case $AGENT in
	claude) model=claude-haiku-4-5 ;; codex) model=gpt-5.5 ;; gemini) model=gemini-2.5-flash-lite ;; opencode) model=mock/small ;;
	esac
	echo "agents: {$AGENT: {models: {triage: $model, default: other}}}" >>.harness/config.yaml
	(cd src && COMMIT=$(git rev-parse HEAD) triage_ends 0 && json_is .track S)
	request 0
	says "$REQUEST"
	news_at 2 "Your role only reads"
	says "#define FREE_FROM_CENTS 5000"
	not test -e made
	json_is "select(.turn == 0) | .body.model // .url | contains(\"${model#*/}\")" true "$RUN/requests.jsonl"
	last_call_is "[.agent, .role, .model, .usage]" "[\"$AGENT\",\"triage\",\"$model\",{\"input\":300,\"cached\":120,\"output\":21}]"
	last_call_is .session "$(jq "select(.event == \"session-start\") | .session" .git/rein/journal.jsonl)"
'

agent_case 'headless, a rate limit and an outage are told from a failure' '
	asked_to "{http: 429, always: true}"
	triage_ends 5 rate-limit
	model_plays "{http: 503, always: true}"
	triage_ends 5 outage
	model_plays "{http: 400, always: true}"
	triage_ends 3 agent-failed
'

agent_case 'headless, it is held to the budget of tokens' '
	case $AGENT in
	claude | opencode) asked_to "{shell: \"ls\"}" "{shell: \"ls\"}" "{shell: \"sleep 60\"}" "{say: \$facts}" ;;
	*) asked_to "{shell: \"ls\"}" "{say: \"Prose, which would be asked about again.\"}" "{say: \$facts}" ;;
	esac
	echo "workflow: {tokens: 150}" >>.harness/config.yaml
	triage_ends 5 token-budget
	not request $(($(jq length "$RUN/script.json") - 1))
'

agent_case 'headless, it is not started with its hooks off, and is ended if none fires' '
	asked_to "{shell: \"ls\"}" "{shell: \"sleep 60\"}" "{say: \$facts}"
	cp -a "$RUN/home" "$RUN/trusting"
	case $AGENT in
	claude) put .claude/settings.local.json "{\"disableAllHooks\": true}" ;;
	codex) sed -i s/sha256:/sha256:0/ "$RUN/home/.codex/config.toml" ;;
	gemini) rm "$RUN/home/.gemini/trustedFolders.json" ;;
	opencode) rm .opencode/plugins/rein.js ;;
	esac
	exits 3 rigged rein triage --agent "$AGENT" "$REQUEST"
	grep -qE "runs no hooks|skips the hooks|without rein.s gate" "$OUT"
	not test -s "$RUN/requests.jsonl"

	rm -rf "$RUN/home" .claude/settings.local.json
	mv "$RUN/trusting" "$RUN/home"
	git restore .
	put "$RUN/bin/rein" "#!/bin/sh" "[ \$1 != hook ] || exit 0" "exec $SANDBOX/bin/rein \"\$@\""
	chmod +x "$RUN/bin/rein"
	triage_ends 5 hooks-off
	not request 2
'

agent_case 'headless, neither it nor its command outlives a killed rein' '
	asked_to "{shell: \"sleep 987\"}"
	put "$RUN/kill" <<-"SH"
		rein triage Tidy &
		until pgrep -fx "sleep 987"; do sleep 0.1; done
		kill -9 $!
		for _ in $(seq 100); do
			[ -n "$(pgrep -f "sleep 987|--sandbox=|--permission-mode=|--approval-mode=|--title=")" ] || exit 0
			sleep 0.1
		done
		ps -eo pid,ppid,sid,args
		exit 1
	SH
	rigged env -u GEMINI_CLI_NO_RELAUNCH sh "$RUN/kill" # as two processes
'

agent_case 'for gc it mends a page in a worktree of its own, under the gate' '
	asked_to "{shell: \"frobnicate\"}" "{shell: \"sed -i /gone.md/d README.md\"}" "{say: \"The link was dead.\"}"
	git config user.name test
	git config user.email test@example.com
	echo "[More](gone.md)" >>README.md
	commit_all
	exits 0 rigged rein gc --agent "$AGENT"
	says "waits to be merged"
	equal "$(git diff --numstat main "$(git branch --list "rein-gc/*" --format="%(refname)")" | xargs)" "0 1 README.md"
	equal "$(git status --porcelain)" ""
	request 1
	says "no rule knows frobnicate"
'
