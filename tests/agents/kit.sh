#!/usr/bin/env bash
# What each agent makes of `init --workflow`, in a project that is wired for all four, and what that costs.
export AGENT=claude
# shellcheck source=rig/lib.sh
. "$(dirname "$0")/rig/lib.sh"

export PLAIN_LIMIT=2500
export WORKFLOW_LIMIT=8000
export ROOM=300 # kept free for the open changes that a session start names

# Gemini CLI keeps a person's yes to each subagent, by the hash of its file.
acknowledge_subagents() {
	local file
	for file in .gemini/agents/*.md; do
		jq -n --arg name "$(basename "$file" .md)" --arg hash "$(sha256sum "$file" | cut -c 1-64)" '{($name): $hash}'
	done | jq -s --arg project "$PWD" '{($project): add}' | put "$RUN/home/.gemini/acknowledgments/agents.json"
}

# with bare|init|full: goes to the example, in which the agent has read a file without rein, after a plain init, or
# with the kit. Requests hold paths and git's log, so those are of one length in all three.
with() {
	RUN=$SANDBOX/$AGENT-$1
	if [ ! -d "$RUN" ]; then
		mkdir "$RUN"
		cp -R "$SOURCE/examples/shipping" "$RUN/project"
		cd "$RUN/project" || return
		new_repo
		case $1 in
		init) rein init --yes --agent claude,codex,gemini,opencode ;;
		full) rein init --yes --agent claude,codex,gemini,opencode --workflow --owner @owner && acknowledge_subagents ;;
		esac
		commit_all Start
		start_agent look "$SANDBOX/bin:$SYSTEM_PATH" 'Change the price of shipping.'
	fi
	ran_well
	cd "$RUN/project" || return
}

first_request() {
	jq -c 'select(.turn == 0) | .body' "$RUN/requests.jsonl"
}

for AGENT in claude codex gemini opencode; do
	OBSTACLE=$(obstacle)

	agent_case 'the first request offers each skill once, and each subagent' '
		with full
		request 0
		for skill in "$SOURCE"/kit/skills/*; do
			case $AGENT in
			claude) entry="- ${skill##*/}: " ;;
			*) entry="/${skill##*/}/SKILL.md" ;;
			esac
			equal "$entry $(grep -oF -- "$entry" "$OUT" | wc -l)" "$entry 1"
		done
		first_request >"$OUT"
		for role in explorer verifier implementer architect {spec,code,security}-reviewer; do
			says "rein-$role"
			says "$(sed -n "s/^description: //p" "$SOURCE/kit/agents/$role.md")"
		done
	'

	agent_case 'the rules cost nothing until they are needed' '
		with full
		request 0
		never_says "By default write no comment"
		says ".agents/rules/"
		if [ "$AGENT" = claude ]; then
			news_at 1 "By default write no comment"
			news_at 1 "Group code by feature"
			news_at 2 "A test of mocks tests nothing"
		fi
	'

	agent_case 'init adds at most 2.5 KB to the first request, and with the kit at most 8 KB' '
		with bare
		bare=$(first_request | wc -c)
		with init
		plain=$(($(first_request | wc -c) - bare))
		with full
		workflow=$(($(first_request | wc -c) - bare))
		echo "# $AGENT: $bare bytes; init adds $plain, and with --workflow $workflow" | tee -a "$SANDBOX/figures"
		test "$plain" -gt 500 -a "$plain" -le $PLAIN_LIMIT
		test "$workflow" -le $((WORKFLOW_LIMIT - ROOM))
	'
done

AGENT=gemini
OBSTACLE=$(obstacle)

agent_case 'a skill that is kept out of the listing is still given whole, and a rule can be read' '
	RUN=$SANDBOX/activated
	example_project --workflow
	jq -n "[{tool: \"activate_skill\", input: {name: \"rein-tdd\"}}, {read: \".agents/rules/rein-testing.md\"}, {say: \"Done.\"}]" \
		>"$RUN/script.json"
	trust_project
	rigged gemini -p Go. --approval-mode yolo
	news_at 1 "Take one behaviour"
	news_at 2 "A test of mocks tests nothing"
'

AGENT=claude
OBSTACLE=$(obstacle)

agent_case 'rein and local git run unasked, and gh pr merge does not' '
	RUN=$SANDBOX/allowed
	example_project --workflow
	git config user.name test
	git config user.email test@example.com
	put "$RUN/bin/gh" "#!/bin/sh" "echo \"\$*\" >>\"$RUN/gh-calls\""
	chmod +x "$RUN/bin/gh"
	put "$RUN/home/.claude.json" "$(jq -n "{projects: {(\$ENV.PWD): {hasTrustDialogAccepted: true}}}")"
	jq -n "[\$ARGS.positional[] | {shell: .}] + [{say: \"Done.\"}]" --args "rein change new try" "git add -A" \
		"git commit -m Tried" "gh pr merge 1" "gh pr view 1 && gh pr merge 1" "gh pr view" >"$RUN/script.json"
	rigged claude -p Go. --permission-mode default
	equal "$(git log -1 --format=%s -- openspec/changes/try)" Tried
	equal "$(cat "$RUN/gh-calls")" "pr view"
'

[ ! -f "$SANDBOX/figures" ] || cat "$SANDBOX/figures"
test_done
