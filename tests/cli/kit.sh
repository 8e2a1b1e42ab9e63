#!/usr/bin/env bash
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../setup.sh
. "$SOURCE/tests/setup.sh"

KIT=$SOURCE/kit
export SETTINGS=.claude/settings.json

# The commands that the kit puts in backticks, one a line. One that follows "the person runs" or "types" is marked so.
cited() {
	local file
	for file in "$KIT"/skills/*/*.md "$KIT"/agents/*.md "$KIT"/guidance/*.md; do
		tr -s '\n ' ' ' <"$file" | grep -oP '([Tt]he person (runs|types) )?`[^`]+`' |
			sed -nE 's/^.he person [a-z]+ `(rein .*)`$/person \1/p; s/^`((rein|git|gh|npm|cargo|govulncheck) .*|pip-audit)`$/agent \1/p'
	done | sort -u
}

# is_real COMMAND-LINE: rein has that command, with each of its flags, and they take a value where one is given.
is_real() {
	local name flag value
	name=$(cut -d ' ' -f 2 <<<"$1")
	exits 0 rein "$name" --help
	while read -r flag value; do
		[ "$flag" = --help ] || grep -qE -- "^  $flag ${value:+[^ ]}" "$OUT" || fail "no such flag in: $1"
	done < <(grep -oP -- ' \K--[\w-]+( (?!-)\S)?' <<<"$1" || true)
}

test_case 'each agent gets the kit where it looks, and no other place is filled' '
	make_project
	quick_init --workflow --agent claude
	says ".claude/skills/rein-*"
	diff -r "$KIT/skills" .claude/skills
	cmp "$KIT/guidance/testing.md" .claude/rules/rein-testing.md
	grep -qx "name: rein-explorer" .claude/agents/rein-explorer.md
	grep -qx "tools: Read, Grep, Glob, Bash" .claude/agents/rein-explorer.md
	never_says tools: .claude/agents/rein-verifier.md
	not test -e .agents
	says rein-triage AGENTS.md
	never_says .agents/rules AGENTS.md

	quick_init --agent codex,gemini,opencode
	diff -r "$KIT/skills" .agents/skills
	says .agents/rules AGENTS.md
	says "sandbox_mode = \"read-only\"" .codex/agents/rein-explorer.toml
	says "edit: deny" .opencode/agents/rein-explorer.md
	for dir in .claude .codex .gemini .opencode; do equal "$(find $dir/agents -type f | wc -l)" 7; done
	grep -qx /.claude/skills .geminiignore
	never_says .agents/rules .geminiignore
	not test -e .codex/skills -o -e .gemini/skills -o -e .opencode/skills
'

test_case 'a second init changes nothing, the sensors and doctor are quiet, and uninstall takes it all out' '
	make_project
	git config user.email dev@example.com
	put .prettierignore dist
	remember
	quick_init --workflow --agent $ALL --ci github
	says /.claude/skills/rein-* .prettierignore
	exits 0 rein check guides
	commit_all
	exits 0 rein check guides
	not test -e .harness/baseline
	exits 0 rein doctor --no-run --agent claude
	never_says "rein update"
	never_says "rein migrate"
	exits 0 rein init --workflow
	says "Nothing to change"
	exits 0 rein init
	says "Nothing to change"
	exits 0 rein update
	says "Nothing to update"
	exits 0 rein uninstall --yes
	unchanged
'

test_case 'the guides sensor is quiet on the kit in a project with a docs folder and no tests' '
	new_repo
	put docs/index.md Hello
	put openspec/project.md Hello
	commit_all
	quick_init --workflow --agent claude,codex
	exits 0 rein check guides
'

test_case 'one folder of skills behind a symlink is filled once' '
	make_project
	mkdir -p .agents/skills .claude
	ln -s ../.agents/skills .claude/skills
	remember
	quick_init --workflow --agent claude,codex --json
	equal "$(grep -c "\"path\": \".*rein-tdd/SKILL.md" "$OUT")" 1
	exits 0 rein init
	exits 0 rein uninstall --yes
	unchanged
'

test_case 'a skill of the project with the same name stays' '
	make_project
	put .claude/skills/rein-tdd/SKILL.md --- "description: Mine." ---
	exits 1 rein init --yes --no-run --workflow --agent claude
	says "rein did not write it"
	exits 0 rein uninstall --yes
	says Mine. .claude/skills/rein-tdd/SKILL.md
'

test_case 'every skill and agent says when, how, what, until when and why' '
	for file in "$KIT"/skills/*/SKILL.md "$KIT"/agents/*.md; do
		equal "$file $(grep -cxE "## (When|Trigger|Steps|Output|Stop)" "$file")" "$file 4"
		says "weakness: " "$file"
	done
	for file in "$KIT"/guidance/*.md; do
		for line in paths: "weakness: " "Done when"; do says "$line" "$file"; done
	done
	for name in $(grep -rhoE "\brein-[a-z-]+" "$KIT"/{skills,agents,guidance} | sort -u); do
		[ -d "$KIT/skills/$name" ] || [ -f "$KIT/agents/${name#rein-}.md" ] || fail "no skill or agent is called $name"
	done
'

test_case 'every command that the kit cites exists, and passes the gate unless it is for the person' '
	harnessed "test: exit 0"
	cited >"$SCRATCH/cited"
	says "agent rein submit CHANGE --assume" "$SCRATCH/cited"
	says "person rein approve CHANGE" "$SCRATCH/cited"
	not is_real "rein chek"
	not is_real "rein check --quick"
	not is_real "rein check --fast yes"
	while read -r who line; do
		if [[ $line == rein\ * ]]; then is_real "$line"; fi
		status=0
		rein explain -- "$line" >"$SCRATCH/verdict" </dev/null || status=$?
		case $who/$line/$status in
		agent/*/0 | person/*/[14]) ;;
		"agent/rein ship"*/[14]) says confidence "$SCRATCH/verdict" ;; # which the skill asks first
		*) fail "the $who runs $line"$'\''\n'\''"$(cat "$SCRATCH/verdict")" ;;
		esac
	done <"$SCRATCH/cited"
'

test_case 'the allow-list asks nothing, merges nothing, and leaves what is for the person to the gate' '
	make_project
	quick_init --agent claude
	json_is .permissions null $SETTINGS
	quick_init --workflow
	json_is ".permissions | keys" "[\"allow\"]" $SETTINGS
	says "Bash(rein *)" $SETTINGS
	jq -r ".permissions.allow[][5:-1]" $SETTINGS >"$SCRATCH/patterns"
	for line in "gh pr merge 1" "gh api -X PUT x/merge" "git push origin main" "git -c alias.x=!gh x" "git grep -Ogh x"; do
		while read -r pattern; do
			[[ $line != $pattern ]] || fail "$pattern allows $line"
		done <"$SCRATCH/patterns"
	done
	for line in "approve x" "init --yes" "update --yes" "migrate --yes" uninstall baseline "halt --lift"; do
		exits 1 rein explain -- "rein $line"
	done
'

test_case 'the allow-list joins the settings as they are, and leaves them so' '
	make_project
	for text in "{}" "{\"permissions\": { }}" "{\"permissions\":{\"allow\":[ ]}}" "{\"permissions\": {\"deny\": [\"Read(x)\"]}}" \
		"{\r\n\t\"permissions\": {\r\n\t\t\"allow\": [\r\n\t\t\t\"Bash(git diff *)\"\r\n\t\t]\r\n\t}\r\n}"; do
		printf "$text" | put $SETTINGS
		remember
		quick_init --workflow --agent claude
		equal "$(grep -oF "Bash(git diff *)" $SETTINGS | wc -l)" 1
		says "Bash(rein *)" $SETTINGS
		exits 0 rein uninstall --yes
		unchanged
	done
	put $SETTINGS "{\"permissions\": []}"
	quick_init --workflow --agent claude
	says "gets no allow-list"
	says "rein hook claude" $SETTINGS
'

test_case 'an entry that a person took off the allow-list stays off, unless the run was cut short' '
	make_project
	quick_init --workflow --agent claude
	edit_json $SETTINGS ".permissions.allow -= [\"Bash(git commit *)\"]"
	quick_init
	exits 0 rein update --yes
	never_says "git commit" $SETTINGS
	edit_json .harness/installed.json ".files[\"$SETTINGS\"].allowing = true"
	quick_init
	says "git commit" $SETTINGS
	never_says allowing .harness/installed.json
'

test_case 'CODEOWNERS names whoever installs, and a teammate does not change it' '
	make_project
	git config user.email 123+some-dev@users.noreply.github.com
	quick_init --workflow --agent claude
	grep -qx "/.harness/ @some-dev" .github/CODEOWNERS
	grep -qx "/.claude/ @some-dev" .github/CODEOWNERS
	git config user.email other@example.com
	exits 0 rein init --workflow
	says "Nothing to change"
	quick_init --owner @acme/platform
	grep -qx "/.github/CODEOWNERS @acme/platform" .github/CODEOWNERS
	never_says some-dev .github/CODEOWNERS
	for owner in acme "@a @b" "@a$(printf "\n*")"; do exits 2 rein init --yes --owner "$owner"; done
'

test_case 'the owners that a project has are not overruled by a guess' '
	make_project
	git config user.email dev@example.com
	put docs/CODEOWNERS "* @acme/all"
	remember
	quick_init --workflow --agent none
	says "rein init --owner"
	equal "$(cat docs/CODEOWNERS)" "* @acme/all"
	quick_init --owner @acme/platform
	says "/.harness/ @acme/platform" docs/CODEOWNERS
	not test -e .github/CODEOWNERS
	exits 0 rein uninstall --yes
	unchanged
'

test_case 'Dependabot covers each component once, unless the project has its own or is on GitLab' '
	new_repo
	put package.json "{\"workspaces\": [\"web\"], \"scripts\": {\"test\": \"node --test\"}}"
	put web/package.json "{\"scripts\": {\"test\": \"node --test\"}}"
	put "my api/go.mod" "module api"
	quick_init --workflow --agent none
	equal "$(sed -n "s/.*\(ecosystem\|directory\): //p" .github/dependabot.yml | xargs)" "github-actions / npm / gomod /my api"
	exits 0 rein uninstall --yes
	for file in renovate.json .gitlab-ci.yml; do
		put $file "{}"
		quick_init --workflow --agent none
		not test -e .github/dependabot.yml
		exits 0 rein uninstall --yes
		rm $file
	done
	put .github/dependabot.yml "# mine"
	quick_init --workflow --agent none
	equal "$(cat .github/dependabot.yml)" "# mine"
'

test_done
