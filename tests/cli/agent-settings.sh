#!/usr/bin/env bash
# Settings with which each real agent was seen to skip a project's hooks, and those with which it was not.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# wired_to AGENT: a project in which rein could start it.
wired_to() {
	AGENT=$1
	harnessed "test: echo 1 passed"
	rein init --yes --agent "$AGENT"
	put "$SCRATCH/bin/$AGENT" '#!/bin/sh' 'ran agent'
	chmod +x "$SCRATCH/bin/$AGENT"
	PATH=$SCRATCH/bin:$PATH
}

add_bom() {
	sed -i '1s/^/\xef\xbb\xbf/' "$1"
}

# doctor_finds RULES
doctor_finds() {
	rein doctor --no-run --json >"$SCRATCH/out" || true
	OUT=$SCRATCH/out
	json_is '[.findings[].rule] | unique | join(" ")' "$1"
}

not_started() {
	exits 3 rein triage --agent "$AGENT" Tidy up
	says "$1"
	equal "$(runs agent)" 0
}

test_case 'Claude Code reads past a byte order mark, and takes yes and on for a set variable' '
	wired_to claude
	add_bom .claude/settings.json
	CLAUDE_CODE_SIMPLE=0 doctor_finds ""
	CLAUDE_CODE_SAFE_MODE=Yes not_started "while CLAUDE_CODE_SAFE_MODE is set"
	CLAUDE_CODE_SIMPLE=on not_started "while CLAUDE_CODE_SIMPLE is set"
'

test_case 'Codex and Gemini CLI do not read past one' '
	for file in codex/hooks.json gemini/settings.json; do
		mkdir "${file%/*}" && cd "${file%/*}"
		wired_to "${file%/*}"
		add_bom ".$file"
		exits 1 rein doctor --no-run
		says "byte order mark"
		not_started "would run without"
		cd ..
	done
'

test_case 'Codex skips a file of hooks with a key that it does not know' '
	wired_to codex
	sed -i "1a \"description\": \"Ours\"," .codex/hooks.json
	doctor_finds "hook-untrusted project-untrusted"
	sed -i "1a \"\$schema\": \"hooks.schema.json\"," .codex/hooks.json
	doctor_finds "hook-untrusted hooks-disabled project-untrusted"
	says "\$schema"
'

test_case 'a setting of Codex counts under a header, with dots or in an inline table' '
	wired_to codex
	for form in "[ projects.\"$PWD\" ] # mine\r\n\t\"trust_level\"=\047trusted\047" "projects.\"$PWD\".trust_level = \"trusted\"" \
		"[projects]\n\"/else\" = {trust_level = \"untrusted\"}\n\"$PWD\" = { trust_level = \"trusted\" }"; do
		printf "%b" "$form" | put ~/.codex/config.toml
		doctor_finds hook-untrusted
	done
	for line in "features.hooks = false" "features = { apps = true, hooks = false } # for now"; do
		put .codex/config.toml "$line"
		doctor_finds "hook-untrusted hooks-disabled"
	done
	put .codex/config.toml "# features.hooks = false" "[profiles.other]" "features.hooks = false"
	put ~/.codex/config.toml "[projects.\"$PWD/below\"]" "trust_level = \"trusted\""
	doctor_finds "hook-untrusted project-untrusted"
'

test_done
