#!/usr/bin/env bash
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../setup.sh
. "$SOURCE/tests/setup.sh"

# on_terminal ANSWERS COMMAND: runs COMMAND on a terminal at which a person types ANSWERS.
on_terminal() {
	command -v script >/dev/null || skip 'script is not installed'
	printf '%b' "$1" | script -qec "$2" /dev/null
}

test_case 'init writes the config, the map, the imports and the hooks of every agent' '
	make_project
	exits 0 rein init --yes --agent $ALL
	says "passes     test"
	says "make test" .harness/config.yaml
	rein schema | cmp - .harness/schema.json
	says "rein check" AGENTS.md
	grep -qx @AGENTS.md CLAUDE.md
	grep -qx @AGENTS.md GEMINI.md
	cmp .opencode/plugins/rein.js "$SOURCE/kit/opencode/rein.js"
	json_is ".hooks | keys_unsorted | join(\" \")" \
		"SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure Stop" .claude/settings.json
	json_is ".hooks.Stop[0].hooks[0].timeout" 600 .codex/hooks.json
	json_is ".hooks.AfterAgent[0].hooks[0].timeout" 600000 .gemini/settings.json
	json_is .version 1 .harness/installed.json
	not grep -rF "$SANDBOX" --exclude-dir=.git .
	exits 0 rein check
'

test_case 'a second run changes nothing, before and after a commit, and from a subfolder' '
	make_project
	put src/main.c ""
	exits 0 rein init --yes --agent $ALL --ci github --pre-commit
	remember
	exits 0 rein init --yes --agent $ALL --ci github --pre-commit
	says "Nothing to change"
	commit_all
	exits 0 rein -C src init --agent $ALL
	unchanged
'

test_case 'without a terminal or --yes, and in a dry run, nothing is run or changed' '
	make_project test: $'\''\ttouch ran'\''
	remember
	exits 2 rein init --agent claude
	says "create  .claude/settings.json"
	says "pass --yes"
	exits 0 rein init --agent claude --dry-run --yes --setup --pre-commit
	unchanged
	not test -e .git/rein -o -e .git/hooks/pre-commit
	json 0 init --agent claude --dry-run
	json_is "[.applied, (.files | map(.path) | index(\"AGENTS.md\") != null)]" "[false,true]"
'

test_case 'on a terminal, no changes nothing, and yes goes on to offer the pre-commit hook' '
	make_project
	remember
	exits 3 on_terminal "n\n" "rein init --agent none"
	unchanged
	exits 0 on_terminal "y\ny\n" "rein init --agent none"
	test -x .git/hooks/pre-commit
'

test_case 'agents are found by their files and on PATH' '
	make_project
	put GEMINI.md "Be brief."
	bin=$(path_with rein git sh)
	ln -s /bin/true "$bin/codex"
	exits 0 env PATH="$bin" rein init --yes --no-run
	json_is .agents "[\"codex\",\"gemini\"]" .harness/installed.json
	not test -e .claude -o -e .opencode
'

test_case 'wrong options are refused with the right ones' '
	make_project
	remember
	exits 2 rein init --yes --agent cluade
	says "did you mean '\''claude'\''"
	exits 2 rein init --yes --agent none,codex
	exits 2 rein init --yes --agent ,
	exits 2 rein init --yes --ci jenkins
	says "github or gitlab"
	exits 2 rein init --yes --timeout soon
	unchanged
	quick_init --agent "Claude, CODEX" --agent claude
	json_is .agents "[\"claude\",\"codex\"]" .harness/installed.json
'

test_case 'a command that fails becomes advisory, and a slow one moves to ci' '
	make_project lint: $'\''\t@cmp Makefile /dev/null'\'' typecheck: $'\''\t@sleep 30'\'' test: $'\''\t@cmp Makefile Makefile'\''
	rein init --yes --agent none --timeout 1 --json >"$SCRATCH/report" 2>"$SCRATCH/said"
	json_is "[.commands[] | [.name, .outcome]] | sort" \
		"[[\"lint\",\"fails\"],[\"test\",\"passes\"],[\"typecheck\",\"slow\"]]" "$SCRATCH/report"
	says "becomes advisory" "$SCRATCH/said"
	exits 0 rein check --json
	json_is "[.checks[].name] | sort" "[\"guides\",\"lint\",\"test\"]"
'

test_case 'a monorepo without its package manager is told so in one screen' '
	new_repo
	put package.json "{\"packageManager\": \"pnpm@10.0.0\", \"workspaces\": [\"p/*\"], \"scripts\": {\"lint\": \"eslint .\"}}"
	for n in {1..12}; do put p/some-package-$n/package.json "{\"scripts\": {\"test\": \"jest\"}}"; done
	bin=$(path_with rein git sh)
	exits 0 env PATH="$bin" rein init --yes --agent claude
	says "Found 12 more components"
	says "**/CLAUDE.md"
	says "the map, in 13 files"
	says "and 10 more like these"
	says "install pnpm, run '\''rein run setup'\''"
	test "$(wc -l <"$OUT")" -le 30
	test "$(wc -L <.harness/config.yaml)" -le 110
	exits 3 env PATH="$bin" rein doctor --agent none --json
	json_is ".findings | length" 1
'

test_case 'what the sensors find on the first day goes into the baseline, also after detect --write' '
	make_project
	put src/new.c ""
	put CLAUDE.md "Start at \`src/gone.c\`."
	rein detect --write
	quick_init --agent none
	says src/gone.c .harness/baseline
'

# A Node project whose tests pass and whose lint fails, once a stand-in for npm has installed its packages.
fresh_clone() {
	put package.json '{"scripts": {"lint": "eslint .", "test": "node --test"}}'
	put "$SCRATCH/bin/npm" <<-'END'
		#!/bin/sh
		case $1 in ci | install) exec touch .git/ready ;; esac
		test -e .git/ready || { echo "Error: Cannot find module 'left-pad'" && exit 1; }
		case $* in *lint*) echo "Error: Cannot find module './own.js'" && exit 1 ;; esac
	END
	chmod +x "$SCRATCH/bin/npm"
	PATH=$SCRATCH/bin:$PATH
	new_repo
	commit_all
}

test_case 'a fresh clone does not turn advisory, and --retry judges it after the setup' '
	fresh_clone
	exits 0 rein init --yes --agent none
	says "rein run setup"
	never_says "advisory: true" .harness/config.yaml
	rein run setup
	exits 0 rein init --yes --agent none --retry
	says "passes     test"
	says "fails      lint"
	exits 0 rein check
	echo "# Mine." >>.harness/config.yaml
	exits 2 rein init --yes --agent none --retry
	says "# Mine." .harness/config.yaml
'

test_case 'the setup runs first with --setup' '
	fresh_clone
	exits 0 rein init --yes --agent none --setup
	says "passes     test"
'

test_case 'the setup is offered on a terminal' '
	fresh_clone
	exits 0 on_terminal "y\ny\n" "rein init --agent none --no-pre-commit"
	test -e .git/ready
	exits 0 rein check
'

test_case 'a linter that objects to the new files is named' '
	make_project lint: $'\''\t@cmp Makefile Makefile && test ! -e AGENTS.md'\''
	exits 1 rein init --yes --agent none
	says "lint passed before rein wrote its files"
'

test_case 'Prettier is told to skip the files of rein, and none of the user' '
	make_project
	put .prettierignore dist
	put .claude/settings.json "{}"
	remember
	quick_init --agent claude,opencode
	equal "$(xargs <.prettierignore)" "dist # rein:begin /.harness/ /.opencode/plugins/rein.js # rein:end"
	rein uninstall --yes
	unchanged
'

test_case 'an existing config is kept, and its stop budget sets the timeout' '
	make_project
	put .harness/config.json "{\"version\": 1, \"components\": {\"app\": {\"commands\": {\"test\": \"touch ran\"}}}}"
	cp .harness/config.json "$SCRATCH/config"
	exits 0 rein init --yes --agent gemini
	cmp .harness/config.json "$SCRATCH/config"
	not test -e .harness/config.yaml -o -e ran
	edit_json .harness/config.json ".stop.budget = 900"
	quick_init --agent gemini
	json_is "[.hooks.AfterAgent[].hooks[].timeout]" "[1020000]" .gemini/settings.json
'

test_case 'a wrong config or a damaged list of installed files stops init' '
	make_project
	put .harness/config.yaml "version: 1" "componets: {}"
	exits 2 rein init --yes --agent claude
	says "config.yaml:2"
	put .harness/config.yaml "version: 1"
	put .harness/installed.json "<<<<<<< HEAD"
	remember
	exits 2 rein init --yes --agent claude
	says "restore it from git"
	unchanged
'

test_case 'without rein, each hook succeeds and only the session start speaks' '
	make_project
	quick_init --agent $ALL
	bare=$(path_with sh)
	for file in .claude/settings.json .codex/hooks.json .gemini/settings.json; do
		jq -r ".hooks[][].hooks[].command" $file | while IFS= read -r line; do
			PATH=$bare sh -c "$line" </dev/null 2>&1
		done >"$OUT"
		equal "$(wc -l <"$OUT")" 1
		json_is ".systemMessage | contains(\"not on your PATH\")" true
	done
'

test_case 'the GitHub job is added beside others, and says what it lacks' '
	make_project
	put .github/workflows/ci.yml "name: mine"
	quick_init --agent none --ci github
	equal "$(cat .github/workflows/ci.yml)" "name: mine"
	says "rein check --stage ci" .github/workflows/rein.yml
	equal "$(grep -c uses: .github/workflows/rein.yml)" "$(grep -cE "uses: .*@[0-9a-f]{40} " .github/workflows/rein.yml)"
	exits 1 env REIN_SOURCE= bash -ec "$(sed -n "/run: |/,/esac/{/run: |/!p}" .github/workflows/rein.yml)"
	says "Set the repository variable REIN_SOURCE"
'

test_case 'the GitLab job is the pipeline, or a file for the pipeline to include' '
	make_project
	quick_init --agent none --ci gitlab
	says "rein check --stage ci" .gitlab-ci.yml
	rein uninstall --yes
	put .gitlab-ci.yml "mine: {script: [make]}"
	quick_init --agent none --ci gitlab
	says "local: .gitlab/rein.yml"
	says "rein check --stage ci" .gitlab/rein.yml
	equal "$(cat .gitlab-ci.yml)" "mine: {script: [make]}"
'

test_case 'the pre-commit hook refuses red, but not a missing tool or a missing rein' '
	harnessed "lint: test ! -e broken"
	quick_init --agent none --pre-commit
	commit_all
	touch broken
	not commit_all
	PATH=$(path_with git sh ls) git commit -qm "Without rein"
	sed -i "s/lint: .*/lint: no-such-linter/" .harness/config.yaml
	commit_all
	git rm -rq .harness
	commit_all
'

test_case 'no hook and no hook manager is displaced' '
	make_project
	offered() {
		quick_init --agent none --pre-commit
		says "add this to $1"
		says "rein check --fast"
		rein uninstall --yes
	}
	for file in .husky/pre-commit lefthook.yml .config/lefthook.jsonc .pre-commit-config.yaml; do
		put $file "# rein check, some day"
		offered $file
		rm -r "${file%/*}"
	done
	git config core.hooksPath tools/hooks
	GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0= offered tools/hooks/pre-commit
	git config --unset core.hooksPath
	not test -e .git/hooks/pre-commit -o -e tools
	put .git/hooks/pre-commit "# mine"
	offered .git/hooks/pre-commit
	equal "$(cat .git/hooks/pre-commit)" "# mine"
'

test_case 'runs in parallel add each thing once, and can be undone' '
	make_project
	put .claude/settings.json "{ }"
	remember
	for agent in ${ALL//,/ } ${ALL//,/ }; do rein init --yes --no-run --agent "$agent" & done
	wait
	json_is ".agents | sort | join(\",\")" $ALL .harness/installed.json
	rein uninstall --yes
	unchanged
'

test_case 'each component of a monorepo gets its map and its import' '
	new_repo
	put "apps/my web/go.mod" "module web"
	put api/go.mod "module api"
	remember
	quick_init --agent claude
	for dir in . "apps/my web" api; do
		says rein:begin "$dir/AGENTS.md"
		grep -qx @AGENTS.md "$dir/CLAUDE.md"
	done
	quick_init --agent claude
	says "Nothing to change"
	rein uninstall --yes
	unchanged
'

test_case 'killed in the middle of a write, init leaves files whole, and a rerun finishes the job' '
	make_project
	put .claude/settings.json "{ }"
	seq 5000 >AGENTS.md
	seq 9000 >GEMINI.md
	remember
	quick_init --agent $ALL
	tree_state >"$SCRATCH/whole"
	rein uninstall --yes
	# A write beyond the limit, in KB, ends the process: at the first file, the schema, and each long one.
	for limit in 1 4 20 30; do
		exits 153 bash -c "ulimit -c 0 -f $limit; exec rein init --yes --no-run --agent $ALL >/dev/null"
		seq 9000 | cmp - GEMINI.md
		quick_init --agent $ALL
		tree_state | diff "$SCRATCH/whole" -
		rein uninstall --yes
		unchanged
	done
'

test_case 'init names what the checks wrote and git does not ignore' '
	make_project test: $'\''\ttouch litter ignored'\''
	put .gitignore ignored
	exits 0 rein init --yes --agent none
	says "The checks wrote 1 file: litter"
'

test_case 'init does not advise the setup for a lack of tests' '
	new_repo
	put package.json "{\"scripts\": {\"test\": \"node --test\"}}"
	put "$SCRATCH/bin/npm" "#!/bin/sh" "echo 0 passed, 0 failed" && chmod +x "$SCRATCH/bin/npm"
	PATH=$SCRATCH/bin:$PATH exits 0 rein init --yes --agent none
	says "npm install"
	says "add what it lacks"
'

test_case 'a check that is slow only the first time comes back to the stop, as init advises' '
	new_repo
	put Makefile "test:" "	test -e .git/warm || { touch .git/warm && sleep 30; }"
	commit_all
	exits 0 rein init --yes --agent none --timeout 2
	says "stages: [ci]" .harness/config.yaml
	says "rein run test" && says "rein init --retry"
	exits 0 rein run test
	exits 0 rein init --retry --yes
	never_says "stages: [ci]" .harness/config.yaml
	never_says "slow"
'

test_case 'a PHP test runner that asks for composer is not ready, and does not turn advisory' '
	new_repo
	put composer.json "{}"
	put phpunit.xml ""
	put vendor/bin/phpunit "#!/bin/sh" "echo Please run composer update before running this command.; exit 1"
	chmod +x vendor/bin/phpunit
	exits 0 rein init --yes --agent none
	says "a dependency seems to be missing"
	never_says "advisory: true" .harness/config.yaml
'

test_done
