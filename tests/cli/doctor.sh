#!/usr/bin/env bash
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../setup.sh
. "$SOURCE/tests/setup.sh"

wired() {
	harnessed 'test: echo fine'
	quick_init --agent "$1"
}

# finds RULE...: doctor reports exactly these rules, each with a fix.
finds() {
	exits $(($# > 0)) rein doctor --no-run --json
	json_is '[.findings[].rule] | unique | join(" ")' "$*"
	json_is 'all(.findings[]; .fix | length > 0)' true
}

# Writes what Codex does when a person trusts the project and each of its hooks.
trust_in_codex() {
	local name event hash
	printf '[projects.%s]\ntrust_level = "trusted"\n' "$(jq -n '$ENV.PWD')" | put ~/.codex/config.toml
	for name in $(jq -r '.hooks | keys[]' .codex/hooks.json); do
		event=$(sed -E 's/(.)([A-Z])/\1_\2/g' <<<"$name" | tr '[:upper:]' '[:lower:]')
		hash=$(jq -cjS "{event_name: \"$event\", hooks: [.hooks.${name}[0].hooks[0] + {async: false}]}" .codex/hooks.json | sha256sum)
		printf '[hooks.state.%s]\ntrusted_hash = "sha256:%s"\n' \
			"$(jq -n "\$ENV.PWD + \"/.codex/hooks.json:$event:0:0\"")" "${hash%% *}"
	done >>~/.codex/config.toml
}

test_case 'a sound setup passes, and doctor leaves no trace' '
	mkdir "a \"b\" 語" "$SCRATCH/tmp" && cd "a \"b\" 語"
	wired $ALL
	trust_in_codex
	remember
	GEMINI_CLI_TRUST_WORKSPACE=true TMPDIR=$SCRATCH/tmp finds
	json_is "[.agents[].answered]" "[6,5,5,5]"
	unchanged
	not test -e .git/rein
	rmdir "$SCRATCH/tmp"
'

test_case 'the context bytes are those of the block and of a real session start' '
	wired claude
	finds
	start=$(jq -n "{hook_event_name: \"SessionStart\", session_id: \"s\", cwd: \$ENV.PWD}" | rein hook claude |
		jq -j .hookSpecificOutput.additionalContext | wc -c)
	json_is "[.context_bytes[]]" "[$(($(wc -c <AGENTS.md) - 1)),$start]"
	exits 0 rein doctor
	says "$start at session start"
'

test_case 'a hook that runs but does nothing is found by firing it' '
	wired claude
	cp .claude/settings.json "$SCRATCH/sound"
	for event in SessionStart PreToolUse PostToolUse Stop; do
		jq ".hooks.${event}[0].hooks[0].command = \"rein hook claude >/dev/null\"" "$SCRATCH/sound" >.claude/settings.json
		finds hook-broken
		says "the $event hook"
		json_is ".agents[0].answered" 5
	done
'

test_case 'another program named rein, and no rein at all, are found' '
	wired claude
	bin=$(path_with git sh)
	exits 1 env PATH="$bin" "$REIN" doctor --no-run
	says "not on PATH"
	ln -s /bin/false "$bin/rein"
	exits 1 env PATH="$bin" "$REIN" doctor --no-run
	says "0 of 6 hooks"
'

test_case 'missing, narrowed, unawaited and short-lived hooks are found' '
	wired claude
	edit_json .claude/settings.json "del(.hooks.UserPromptSubmit) | .hooks.PreToolUse[0].matcher = \"Bash\" |
		.hooks.Stop[0].hooks[0].timeout = 300"
	finds hook-missing hook-narrowed stop-timeout
	quick_init --agent claude
	edit_json .claude/settings.json "del(.hooks.PreToolUse[0].matcher) | .hooks.Stop[0].hooks[0].async = true"
	finds hook-async
	echo "<<<<<<< HEAD" >>.claude/settings.json
	finds conflict settings-unreadable
	rm .claude/settings.json
	finds hook-missing
'

test_case 'disableAllHooks counts where Claude Code would heed it' '
	wired claude
	put "$HOME/.claude/settings.json" "{\"disableAllHooks\": true}"
	finds hooks-disabled
	put .claude/settings.local.json "{\"disableAllHooks\": false}"
	finds
'

test_case 'Codex must trust the project, and each hook as it is now' '
	wired codex
	finds hook-untrusted project-untrusted
	trust_in_codex
	finds
	edit_json .codex/hooks.json ".hooks.Stop[0].hooks[0].timeout = 700"
	finds hook-untrusted
	says "now: Stop\""
	trust_in_codex
	echo "enabled = false" >>~/.codex/config.toml
	finds hooks-disabled
	trust_in_codex
	put .codex/config.toml "[features]" "hooks = false"
	finds hooks-disabled
'

test_case 'in a linked worktree, Codex goes by the main checkout' '
	wired codex
	trust_in_codex
	commit_all
	git worktree add -q "$SCRATCH/linked"
	(cd "$SCRATCH/linked" && finds)
	rm .codex/hooks.json
	cd "$SCRATCH/linked"
	finds hook-missing
'

test_case 'Gemini CLI must trust the folder, and have hooks on' '
	wired gemini
	finds project-untrusted
	list=$HOME/.gemini/trustedFolders.json
	put "$list" "{\"$SCRATCH/other\": \"TRUST_PARENT\"}"
	finds
	put "$list" "{\"$SCRATCH\": \"TRUST_FOLDER\", \"$PWD\": \"DO_NOT_TRUST\"}"
	finds project-untrusted
	put "$HOME/.gemini/settings.json" "{\"security\": {\"folderTrust\": {\"enabled\": false}}} // mine"
	finds
	edit_json .gemini/settings.json ".hooksConfig.enabled = false"
	finds hooks-disabled
	edit_json .gemini/settings.json ".hooksConfig = {disabled: [.hooks.AfterAgent[0].hooks[0].command]}"
	finds hooks-disabled
'

test_case 'an edited or outdated plugin is found, and init renews an outdated one' '
	wired opencode
	plugin=.opencode/plugins/rein.js
	echo "// Older." >$plugin
	finds plugin-outdated
	says "was edited"
	edit_json .harness/installed.json ".files[\"$plugin\"].written = \"$(sha256sum $plugin | cut -c 1-64)\""
	finds plugin-outdated
	says "another version"
	quick_init --agent opencode
	finds
'

test_case 'files that git ignores are found, until they are added' '
	put .gitignore ".claude/"
	wired claude
	finds ignored
	json_is "[.findings[].file]" "[\".claude/settings.json\"]"
	git add --force .claude/settings.json
	finds
'

test_case 'a map that an agent would not read is found' '
	wired claude,codex
	trust_in_codex
	put CLAUDE.md "Mine."
	finds map-unread
	echo @AGENTS.md >>CLAUDE.md
	put AGENTS.override.md "Mine."
	finds map-unread
	rm AGENTS.override.md
	{ seq 10000 && cat AGENTS.md; } >long && mv long AGENTS.md
	finds map-unread
	put AGENTS.md "Mine."
	finds map-missing
'

test_case 'the checks run unless --no-run, and commands in no stage are named' '
	harnessed "test: touch .git/ran; false" "deploy: touch .git/deployed" "setup: echo"
	quick_init --agent none
	finds
	says "run only by name: deploy."
	not test -e .git/ran
	exits 1 rein doctor
	says "config.yaml:5: test does not pass"
	not test -e .git/deployed
	sed -i "s/test: .*/test: no-such-runner/" .harness/config.yaml
	exits 3 rein doctor
'

test_case 'a project that init has never seen is told to run it' '
	new_repo
	exits 2 rein doctor
	says "rein init"
	harnessed "test: echo fine"
	finds hook-missing map-missing
'

test_case 'test-one is no forgotten check' '
	harnessed "test: \"true\"" "test-one: pytest FILE" "typechek: tsc"
	exits 0 rein init --yes --agent none
	exits 0 rein doctor --no-run
	says "only by name: typechek."
'

test_case 'a command that fails alike in many components is one problem' '
	new_repo
	put .harness/config.yaml "version: 1" "components:"
	for n in {1..12}; do
		put p$n/file x
		echo "  p$n: {path: p$n, commands: {test: exit $((n == 12 ? 7 : 1))}}" >>.harness/config.yaml
	done
	exits 0 rein init --yes --agent none
	exits 1 rein doctor
	says "and 5 more do not pass: exit status 1"
	says "p12/test does not pass: exit status 7"
	says "2 problems"
'

test_done
