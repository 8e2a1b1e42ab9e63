#!/usr/bin/env bash
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../setup.sh
. "$SOURCE/tests/setup.sh"

MANIFEST=.harness/installed.json
export SKILL=.claude/skills/rein-tdd/SKILL.md
export CURRENT=$SOURCE/kit/skills/rein-tdd/SKILL.md
export CONFIG=.harness/config.yaml

installed() {
	make_project test:
	quick_init --workflow --agent claude --ci github
}

# older FILE SED-SCRIPT: as if an earlier rein had installed FILE, or its block, with that difference.
older() {
	local hash
	jq -j --arg file "$1" '.texts[.files[$file].written]' $MANIFEST | sed "$2" >"$SCRATCH/older"
	hash=$(sha256sum "$SCRATCH/older" | cut -c 1-64)
	edit_json $MANIFEST '.files[$file].written = $hash | .texts[$hash] = $text' \
		--arg file "$1" --arg hash "$hash" --rawfile text "$SCRATCH/older"
	sed -i "$2" "$1"
}

test_case 'doctor finds an outdated file, and update renews it' '
	installed
	remember
	older $SKILL "s/Test first/Old title/"
	older .github/workflows/rein.yml "1i# old"
	exits 1 rein doctor --no-run --json
	json_is "[.findings[] | .rule, .fix] | join(\" \")" "outdated Run '\''rein update'\''."
	exits 0 rein update --dry-run
	says "Old title" $SKILL
	exits 2 rein update
	exits 0 rein -C .claude update --yes --json
	unchanged
	exits 0 rein doctor --no-run
'

test_case 'a file that is current is not outdated, whatever its record says' '
	installed
	older $SKILL "s/Test first/Old title/"
	cp "$CURRENT" $SKILL
	exits 0 rein doctor --no-run
'

test_case 'edits are merged in a shallow clone whose history never held the original' '
	installed
	older $SKILL "s/Test first/Old title/"
	echo "Use our fixtures." >>$SKILL
	commit_all
	git clone -q --depth 1 "file://$PWD" "$SCRATCH/clone"
	cd "$SCRATCH/clone"
	quick_init
	says "rein update"
	says "Old title" $SKILL
	exits 0 rein update --yes
	says "merged with your edits"
	{ cat "$CURRENT"; echo "Use our fixtures."; } | cmp - $SKILL
	exits 0 rein update
	says "Nothing to update"
	exits 0 rein doctor --no-run
	exits 0 rein uninstall --yes
	says "Use our fixtures." $SKILL
'

test_case 'a copy with CRLF is merged, and keeps its line ends' '
	installed
	older $SKILL "s/Test first/Old title/"
	echo Mine. >>$SKILL
	sed -i "s/\$/\r/" $SKILL
	exits 0 rein update --yes
	{ cat "$CURRENT"; echo Mine.; } | sed "s/\$/\r/" | cmp - $SKILL
'

test_case 'a conflict keeps both sides, is found by doctor, and is not merged into again' '
	installed
	older $SKILL "s/Test first/Old title/"
	sed -i "s/Old title/My title/" $SKILL
	exits 1 rein update --yes
	says "$SKILL:8: you and rein changed the same lines"
	equal "$(sed -n 8,12p $SKILL | xargs)" "<<<<<<< yours # My title ======= # Test first >>>>>>> rein"
	exits 1 rein doctor --no-run --json
	json_is "[.findings[] | .rule, .file, .line] | join(\" \")" "conflict $SKILL 8"
	older $SKILL "s/## Stop/## End/"
	cp $SKILL "$SCRATCH/open"
	exits 1 rein update --yes
	says "an earlier conflict is still open"
	cmp $SKILL "$SCRATCH/open"
	sed -i "8d;10,12d" $SKILL
	exits 0 rein update --yes
	sed "s/Test first/My title/" "$CURRENT" | cmp - $SKILL
'

test_case 'a conflict in a file that a program reads goes beside it' '
	installed
	job=.github/workflows/rein.yml
	older $job "1i# old"
	sed -i "1s/old/mine/" $job
	cp $job "$SCRATCH/mine"
	exits 1 rein update --yes
	cmp $job "$SCRATCH/mine"
	says "<<<<<<< yours" $job.conflict
	exits 1 rein doctor --no-run
	says $job.conflict
	rm $job.conflict
	exits 0 rein doctor --no-run
	exits 0 rein update
	cmp $job "$SCRATCH/mine"
'

test_case 'without a record of the original, nothing of yours is lost' '
	installed
	older $SKILL "s/Test first/Old title/"
	edit_json $MANIFEST "del(.texts)"
	echo Mine. >>$SKILL
	exits 1 rein update --yes
	for text in Mine. "Old title" "Test first"; do says "$text" $SKILL; done
'

test_case 'the map is merged in its block, and the files of the project are not touched' '
	installed
	older AGENTS.md "s/## Project map/## Old map/"
	sed -i "1iMy own words.
		/^- Start a request/a- Ask before you add a dependency." AGENTS.md
	echo "# Mine." >>$CONFIG
	put .claude/rules/make.md "Use tabs."
	sha256sum $CONFIG .claude/rules/make.md >"$SCRATCH/sums"
	sed "s/## Old map/## Project map/" AGENTS.md >"$SCRATCH/expected"
	exits 0 rein update --yes
	cmp AGENTS.md "$SCRATCH/expected"
	sha256sum -c "$SCRATCH/sums"
	exits 0 rein update
	says "Nothing to update"
'

test_case 'a new file comes, a retired one goes unless it was edited, and a deleted one stays away' '
	installed
	rm -r .claude/skills/rein-adr .claude/skills/rein-ship
	edit_json $MANIFEST "del(.files[\".claude/skills/rein-adr/SKILL.md\"])"
	for name in gone kept; do
		put .claude/skills/rein-$name/SKILL.md <$SKILL
		edit_json $MANIFEST ".files[\".claude/skills/rein-$name/SKILL.md\"] = .files[\"$SKILL\"] |
			.folders += [\".claude/skills/rein-$name\"]"
	done
	echo Mine. >>.claude/skills/rein-kept/SKILL.md
	exits 1 rein doctor --no-run
	says "and 2 other files"
	exits 0 rein update --yes
	says "rein-kept/SKILL.md was edited"
	test -f .claude/skills/rein-adr/SKILL.md -a -f .claude/skills/rein-kept/SKILL.md
	not test -e .claude/skills/rein-gone -o -e .claude/skills/rein-ship
	exits 0 rein doctor --no-run
	quick_init
	test -f .claude/skills/rein-ship/SKILL.md
'

test_case 'update needs an install, and an older rein does not undo a newer one' '
	harnessed "test: exit 0"
	exits 2 rein update --yes
	says "rein init"
	quick_init --agent none
	edit_json $MANIFEST ".rein = \"99.0.0\""
	remember
	for command in update init; do
		exits 2 rein $command --yes
		says "upgrade rein"
	done
	unchanged
	exits 1 rein doctor --no-run
	says "Upgrade rein"
'

test_case 'migrate only adds lines, and a second run adds none' '
	new_repo
	put $CONFIG "# Ours." "version: 1" "ship:" "    auto: true # on purpose" "" "# Next." "stop:" "components: {}"
	cp $CONFIG "$SCRATCH/before"
	exits 0 rein migrate --dry-run
	says "+ ship.min_confidence: 80"
	never_says ship.auto
	exits 2 rein migrate
	cmp $CONFIG "$SCRATCH/before"
	exits 0 rein migrate --yes
	put "$SCRATCH/after" "# Ours." "version: 1" "ship:" "    auto: true # on purpose" "    min_confidence: 80" "    max_rounds: 3" \
		"" "# Next." "stop:" "  budget: 300" "components: {}" "" "trace:" "  min_coverage: 100" "" "workflow:" "  minutes: 240" \
		"  call_minutes: 30"
	diff "$SCRATCH/after" $CONFIG
	exits 0 rein migrate
	says "Nothing to add"
'

test_case 'migrate takes a config however it is written' '
	new_repo
	for text in "ship: {min_confidence: 55}" "\357\273\277version: 1\r\nship:\r\n  min_confidence: 55" \
		"{version: 1, trace: {}, ship: {min_confidence: 55}}" "---\nversion: 1\nship: {\n  min_confidence: 55\n}\ntrace: {}\n"; do
		printf -- "$text" | put $CONFIG
		exits 0 rein migrate --yes
		equal "$(grep -o "min_confidence: [0-9]*" $CONFIG)" "min_confidence: 55"
		says "version: 1" $CONFIG
		says "max_rounds: 3" $CONFIG
		if [[ $text == *\\r* ]]; then not grep -v "$(printf "\r")\$" $CONFIG; fi
		exits 0 rein migrate
	done
'

test_case 'migrate changes no config that is wrong, or that it cannot add to' '
	new_repo
	for text in "version: 1\nshipp: {}" "version: [" ""; do
		printf "$text" | put $CONFIG
		remember
		exits 2 rein migrate --yes
		unchanged
	done
	printf "version: 1\n...\n" >$CONFIG
	remember
	exits 1 rein migrate --yes
	says "Add it by hand"
	unchanged
'

# A project as the hx template leaves it. The argument is a stop hook of its own.
hx_project() {
	local run='node \"$CLAUDE_PROJECT_DIR/.harness/hooks.mjs\"'
	make_project test:
	put .harness/hooks.mjs ""
	put .harness/project.md "A shop."
	put CLAUDE.md "@.harness/project.md"
	put .claude/skills/hx-tdd/SKILL.md --- "description: Tests." ---
	put openspec/changes/add-cart/.openspec.yaml "x-track: S"
	put .harness/config.json <<-JSON
		{
		  "version": 1,
		  "components": { "app": { "path": ".", "commands": { "test": "make test" } } },
		  "tracks": { "L": { "adr": "optional" } },
		  "adapters": { "models": {} },
		  "ship": {
		    "min_confidence": 90
		  }
		}
	JSON
	put .claude/settings.json <<-JSON
		{
		  "permissions": { "allow": ["Bash(node .harness/hx.mjs *)"] },
		  "hooks": {
		    "SessionStart": [{ "hooks": [{ "type": "command", "command": "$run session-start", "timeout": 180 }] }],
		    "PreToolUse": [{ "matcher": "Edit|Write", "hooks": [{ "type": "command", "command": "$run pre-tool-use" }] }],
		    "Stop": [{ "hooks": [{ "type": "command", "command": "$run stop" }${1:+, $1}] }]
		  },
		  "env": { "OPENSPEC_TELEMETRY": "0" }
		}
	JSON
	commit_all
}

test_case 'init takes over the hooks of hx and keeps the rest, and uninstall gives them back' '
	for own in "" "{\"type\": \"command\", \"command\": \"./notify\"}"; do
		hx_project "$own"
		remember
		exits 1 rein doctor --no-run --agent claude
		says hx-hooks
		quick_init --workflow --agent claude
		says "in place of hx"
		never_says hooks.mjs .claude/settings.json
		if [ -n "$own" ]; then says ./notify .claude/settings.json; fi
		equal "$(git diff --name-only | xargs)" ".claude/settings.json CLAUDE.md"
		not test -e $CONFIG
		exits 0 rein doctor --no-run
		says "rein migrate"
		exits 0 rein init
		says "Nothing to change"
		exits 0 rein uninstall --yes
		unchanged
	done
'

test_case 'the hooks of hx come back beside newer ones, but not once their script is gone' '
	hx_project
	quick_init --agent claude
	edit_json .claude/settings.json ".hooks.Stop += [{hooks: [{type: \"command\", command: \"./new\"}]}]"
	exits 0 rein uninstall --yes
	json_is "[.hooks.Stop[].hooks[].command[-5:], .hooks.PreToolUse[].matcher] | join(\",\")" "./new, stop,Edit|Write" .claude/settings.json
	quick_init --agent claude
	rm .harness/hooks.mjs
	exits 0 rein uninstall --yes
	json_is "[.hooks[][].hooks[].command]" "[\"./new\"]" .claude/settings.json
'

test_case 'migrate adds to the config.json of hx only keys that hx knows' '
	hx_project
	exits 0 rein migrate --yes
	json_is .ship "{\"min_confidence\":90,\"auto\":false,\"max_rounds\":3}" .harness/config.json
	json_is .tracks.L "{\"adr\":\"optional\",\"spec\":true,\"design\":\"required\"}" .harness/config.json
	json_is "keys | join(\" \")" "adapters components ship trace tracks version" .harness/config.json
	says "  \"components\": { \"app\": { \"path\"" .harness/config.json
'

test_done
