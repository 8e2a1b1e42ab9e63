#!/usr/bin/env bash
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../setup.sh
. "$SOURCE/tests/setup.sh"

# round_trip FILE TEXT: with TEXT (for printf %b) in FILE, init keeps it, repeats nothing, and can be undone.
round_trip() {
	echo "round trip of: $2"
	printf '%b' "$2" | put "$1"
	remember
	quick_init --agent claude
	cp "$1" "$SCRATCH/merged"
	says rein "$1"
	quick_init --agent claude
	says 'Nothing to change'
	exits 0 rein uninstall --yes
	unchanged
}

settings_trip() {
	round_trip .claude/settings.json "$1"
	json_is '[.hooks[][].hooks[]?.command | select(contains("rein hook claude"))] | length' 6 "$SCRATCH/merged"
}

# left_alone FILE TEXT REASON
left_alone() {
	printf '%b' "$2" | put "$1"
	exits 1 rein init --yes --no-run --agent claude,codex
	says "$1: not changed: $3"
	printf '%b' "$2" | cmp - "$1"
	says 'rein hook codex' .codex/hooks.json
}

export MINE='{"matcher": "Bash", "hooks": [{"type": "command", "command": "./mine.sh \\"a//b\\""}]}'

test_case 'settings of every layout come back byte for byte' '
	make_project
	for text in "" "\n" "{}" "{\n}\n" "{ \"hooks\": { } }" "{\n  \"hooks\": {\"Stop\": [ ]}\n}" \
		"{\"a\":1.50,\"b\":1e400,\"c\":\"\\\\u00e9\\\\/\",\"d\":null,\"\":[[]]}" \
		"\xef\xbb\xbf{\r\n\t\"model\": \"é\"\r\n}" \
		"{\n    \"hooks\": {\n        \"PreToolUse\": [$MINE],\n        \"Other\": []\n    },\n    \"z\": 1\n}\n\n"; do
		settings_trip "$text"
	done
'

test_case 'hooks are added after those of the user, in the style of the file' '
	make_project
	settings_trip "{\r\n\t\"z\": 1.50,\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t$MINE\r\n\t\t]\r\n\t}\r\n}\r\n"
	json_is "[.hooks.Stop[].matcher]" "[\"Bash\",null]" "$SCRATCH/merged"
	says "\"z\": 1.50," "$SCRATCH/merged"
	equal "$(grep -cvP "^\t*[^ \t].*\r$" "$SCRATCH/merged" || true)" 0
'

test_case 'Markdown of every layout comes back byte for byte' '
	make_project
	for text in "" "\n" "Mine." "Mine.\n" "Mine.\n\n\n" "\xef\xbb\xbf" "\xef\xbb\xbfOne\r\nTwo" "caf\xe9\n" \
		"~~~\n<!-- rein:begin -->\nQuoted.\n<!-- rein:end -->\n~~~\n" "One\r\nTwo\r\n"; do
		round_trip AGENTS.md "$text"
	done
	equal "$(grep -cv $'\''\r$'\'' "$SCRATCH/merged" || true)" 0
'

test_case 'settings that cannot be changed faithfully are left alone, with the hooks to add' '
	make_project
	file=.claude/settings.json
	left_alone $file "{\n// mine\n}" "line 2: it holds a comment"
	says "rein hook claude"
	left_alone $file "{\"a\": 1,}" "line 1"
	left_alone $file "{\"a\": NaN}" "line 1"
	left_alone $file "{\"a\": {\"b\": [1],\n\"\\\\u0062\": 2}}" "line 2: the key"
	left_alone $file "[]" "it does not hold a JSON object"
	left_alone $file "{\"hooks\": null}" "its \"hooks\" is not an object"
	left_alone $file "{\"hooks\": {\"Stop\": {}}}" "its \"Stop\" is not a list"
'

test_case 'hooks merged by hand as instructed satisfy init and doctor' '
	make_project
	put .gemini/settings.json "{ // mine" "}"
	rein init --yes --no-run --agent gemini --json >"$SCRATCH/report" || true
	put .gemini/settings.json "{ // mine" "$(jq -r ".findings[0].fix" "$SCRATCH/report" | tail -n +2)" "}"
	quick_init --agent gemini
	GEMINI_CLI_TRUST_WORKSPACE=true exits 0 rein doctor
'

test_case 'Markdown with damaged markers is left alone' '
	make_project
	left_alone AGENTS.md "<!-- rein:begin -->\nMine.\n" "line 1"
	left_alone AGENTS.md "Mine.\n<!-- rein:end -->\n" "line 2"
	left_alone AGENTS.md "<!-- rein:begin -->\n<!-- rein:end -->\n<!-- rein:begin -->\n" "line 3"
	left_alone AGENTS.md "~~~\nMine.\n" "line 1: this code block is never closed"
	left_alone AGENTS.md "\xff\xfeM\x00" "it is not UTF-8"
'

test_case 'a hook that the user worded is neither repeated nor removed' '
	make_project
	settings_trip "{\"hooks\": {\"Stop\": [{\"hooks\": [{\"command\": \"/opt/rein hook claude\"}]}]}}"
'

test_case 'the map is renewed in its place, unless it was edited' '
	harnessed "test: echo one"
	quick_init --agent none
	echo "After." >>AGENTS.md
	echo "      setup: echo two" >>.harness/config.yaml
	cp AGENTS.md "$SCRATCH/old"
	quick_init --agent none
	not cmp -s AGENTS.md "$SCRATCH/old"
	equal "$(tail -n 1 AGENTS.md)" "After."
	sed -i "2i Mine." AGENTS.md
	remember
	quick_init --agent none
	says "was edited"
	unchanged
'

test_case 'instruction files that are one file get one map and no import of themselves' '
	make_project
	put CLAUDE.md "Mine."
	ln -s CLAUDE.md AGENTS.md
	ln -s AGENTS.md GEMINI.md
	remember
	quick_init --agent $ALL
	test -L AGENTS.md -a -L GEMINI.md
	equal "$(grep -c rein:begin CLAUDE.md)" 1
	never_says @AGENTS.md CLAUDE.md
	rein uninstall --yes
	unchanged
'

test_case 'an import that is there is not repeated, but a quoted one does not count' '
	make_project
	put CLAUDE.md "See @./AGENTS.md"
	put GEMINI.md "\` @AGENTS.md \`"
	quick_init --agent claude,gemini
	equal "$(cat CLAUDE.md)" "See @./AGENTS.md"
	grep -qx @AGENTS.md GEMINI.md
'

test_case 'the import goes into the file that Gemini CLI is set to read' '
	make_project
	put .gemini/settings.json "{\"context\": {\"fileName\": [\"AGENTS.md\"]}}"
	quick_init --agent gemini
	edit_json .gemini/settings.json ".context.fileName = \"NOTES.md\""
	quick_init --agent gemini
	grep -qx @AGENTS.md NOTES.md
	not test -e GEMINI.md
'

test_case 'settings that apply beyond the project are never written' '
	make_project
	put "$HOME/.claude/settings.json" "{}"
	ln -s "$HOME/.claude" .claude
	exits 1 rein init --yes --no-run --agent claude
	says "leads out of the project"
	cd "$HOME"
	make_project
	exits 1 rein init --yes --no-run --agent claude
	says "applies to every project"
	equal "$(cat .claude/settings.json)" "{}"
'

test_case 'no file is made beside one that differs only in case' '
	make_project
	put agents.md Mine
	[ ! -e AGENTS.md ] || skip "this file system ignores case"
	exits 1 rein init --yes --agent none
	says "agents.md is in its place"
	not test -e AGENTS.md
	equal "$(cat agents.md)" Mine
'

test_case 'a file that ends in a lone CR gets it back' '
	make_project
	printf "one\rtwo\r" | tee AGENTS.md >"$SCRATCH/original"
	exits 0 rein init --yes --agent none
	exits 0 rein uninstall --yes
	cmp AGENTS.md "$SCRATCH/original"
'

test_done
