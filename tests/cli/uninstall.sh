#!/usr/bin/env bash
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../setup.sh
. "$SOURCE/tests/setup.sh"

test_case 'uninstall leaves the tree as it was, folders and modes included' '
	mkdir -- "-a \"b\" 語" && cd -- "./-a \"b\" 語"
	make_project
	mkdir .codex
	put .claude/settings.json "{\"model\": \"x\"}"
	chmod 600 .claude/settings.json
	remember
	quick_init --agent claude,codex --pre-commit
	quick_init --agent $ALL --ci github
	exits 0 rein uninstall --yes
	unchanged
	not test -e .git/hooks/pre-commit
	exits 0 rein uninstall --yes
	says "Nothing to take out"
'

test_case 'the hooks of an agent that is still running fall silent' '
	make_project
	quick_init --agent claude --workflow
	event() { jq -nc "{session_id: \"s\", cwd: \$ENV.PWD} + $1" | rein hook claude; }
	event "{hook_event_name: \"SessionStart\"}"
	exits 0 rein uninstall --yes
	says ".claude/skills/rein-*"
	never_says SKILL.md
	equal "$(event "{hook_event_name: \"PreToolUse\", tool_name: \"Bash\", tool_input: {command: \"git push --force\"}}")" ""
'

test_case 'without a terminal or --yes, and in a dry run, nothing is changed' '
	make_project
	quick_init --agent claude
	remember
	exits 2 rein uninstall
	says "pass --yes"
	exits 0 rein uninstall --dry-run
	says "delete  CLAUDE.md"
	unchanged
'

test_case 'later edits are kept' '
	make_project
	quick_init --agent $ALL --ci github --pre-commit
	edit_json .claude/settings.json ".model = \"x\" | .hooks.Stop[0].hooks += [{command: \"mine\"}]"
	edit_json .codex/hooks.json ".hooks.Stop += [{hooks: [{command: \"mine\"}]}]"
	printf "\nAfter.\n" >>AGENTS.md
	sed -i "1i Before." CLAUDE.md
	sed -i "2i Inside." GEMINI.md
	edited=(.harness/config.yaml .github/workflows/rein.yml .opencode/plugins/rein.js .git/hooks/pre-commit)
	echo "# Mine." | tee -a "${edited[@]}"
	exits 0 rein uninstall --yes
	says ".harness/config.yaml was edited"
	json_is . "{\"hooks\":{\"Stop\":[{\"hooks\":[{\"command\":\"mine\"}]}]},\"model\":\"x\"}" .claude/settings.json
	json_is . "{\"hooks\":{\"Stop\":[{\"hooks\":[{\"command\":\"mine\"}]}]}}" .codex/hooks.json
	equal "$(cat AGENTS.md CLAUDE.md)" "$(printf "After.\nBefore.")"
	says Inside. GEMINI.md
	for file in "${edited[@]}"; do says "# Mine." "$file"; done
	not test -e .gemini -o -e .harness/installed.json
'

test_case 'it works in the clone of a teammate, even one with other line ends' '
	make_project
	put AGENTS.md "Mine."
	put .claude/settings.json "{" "  \"hooks\": {}" "}"
	commit_all
	quick_init --agent $ALL --ci gitlab
	commit_all
	git clone -q -c core.autocrlf=true . "$SCRATCH/clone"
	cd "$SCRATCH/clone"
	exits 0 rein uninstall --yes
	git diff --exit-code HEAD~
	not test -e .harness -o -e .opencode
'

test_case 'a file that cannot be changed keeps its record, so a later run finishes' '
	make_project
	remember
	quick_init --agent gemini
	sed -i "1a // mine" .gemini/settings.json
	exits 1 rein uninstall --yes
	says "holds a comment"
	sed -i 2d .gemini/settings.json
	exits 0 rein uninstall --yes
	unchanged
'

test_case 'the list of installed files cannot reach outside the work tree' '
	make_project
	quick_init --agent none
	cp .harness/schema.json "$SCRATCH/outside"
	cp .harness/schema.json .git/inside
	mkdir "$SCRATCH/empty"
	edit_json .harness/installed.json \
		".files[\"../outside\", \".git/inside\"] = .files[\".harness/schema.json\"] | .folders += [\"../empty\"]"
	exits 1 rein uninstall --yes
	test -f "$SCRATCH/outside" -a -f .git/inside -a -d "$SCRATCH/empty"
'

test_case 'a config and an empty settings file that rein did not write stay' '
	harnessed "test: \"true\""
	put .codex/hooks.json </dev/null
	remember
	quick_init --agent claude
	exits 0 rein uninstall --yes --json
	unchanged
'

test_case 'a baseline that a person made stays, and is named' '
	make_project
	quick_init --agent none
	put .harness/baseline ""
	exits 0 rein uninstall --yes
	says ".harness/baseline is not from init, so it stays"
	test -f .harness/baseline
'

test_done
