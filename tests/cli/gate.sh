#!/usr/bin/env bash
# What the gate makes of a command.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../hook-lib.sh
. "$(dirname "$0")/../hook-lib.sh"
# shellcheck source=../gate-lib.sh
. "$(dirname "$0")/../gate-lib.sh"

test_case 'deletions and discards are judged by what they would lose' '
	gate_project
	all_judged loss.txt
'

test_case 'the shell is followed to what it would run' '
	gate_project
	all_judged shell.txt
'

test_case 'the options of programs are read as the programs read them' '
	gate_project
	git branch src && git pack-refs --all
	git branch twin-a "$(git commit-tree -m twin "HEAD^{tree}")" && git branch twin-b twin-a
	for name in busy idle; do git worktree add -q --detach "$SCRATCH/trees/$name"; done
	put "$SCRATCH/trees/busy/new" x
	all_judged programs.txt
'

test_case 'judging changes nothing' '
	gate_project
	before=$(find "$HOME" -not -path "*/.git/rein*" -type f -printf "%p %s %T@\n" | sort)
	for line in "rm -rf src" "find . -delete" "git clean -fdx" "echo \$(touch made)"; do before_shell "$line"; done
	equal "$(find "$HOME" -not -path "*/.git/rein*" -type f -printf "%p %s %T@\n" | sort)" "$before"
'

test_case 'a refusal names the part, the loss, the safe way and the ID, and the safe way passes' '
	gate_project
	before_shell "make && git reset --hard; ls" && refused "At fault: git reset --hard"
	says src/app.py && never_says src/draft.py && says "git stash push -u"
	grep -qE "rein approve [0-9a-f]{8}" "$OUT"
	for line in "git stash push -u" "git restore src/app.py" "rm src/app.py src/draft.py" "git branch -d unmerged" \
		"git branch -m unmerged kept" "git worktree remove ../x" "mv dev.db dev.db.old" "sort src/app.py >a && mv a src/app.py"; do
		before_shell "$line" && silent
	done
'

test_case 'on a clean tree nothing can be lost' '
	gate_project
	commit_all
	judged pass "git reset --hard HEAD~1 && git checkout . && git clean -fd && rm -rf src old"
	git update-index --skip-worktree src/util.py && put src/util.py mine
	judged lose-unsaved-work "rm -rf src"
'

test_case 'staged work, nested repositories and other worktrees are work too' '
	gate_project
	git add -A
	judged lose-unsaved-work "rm -rf old"
	judged pass "git restore . && git checkout -- src"
	for line in "git reset && git restore ." "git checkout HEAD ." "git restore -SW ."; do judged lose-unsaved-work "$line"; done
	(mkdir -p libs/nested && cd libs/nested && new_repo && put a x && commit_all)
	judged lose-ignored-file "rm -rf libs"
	tree=$(mktemp -d -p "$SCRATCH")/tree && git worktree add -q "$tree"
	judged pass "git worktree remove --force $tree"
	put "$tree/src/util.py" changed
	judged lose-unsaved-work "git worktree remove --force $tree"
	judged lose-unsaved-work "rm -rf $tree/src"
	judged lose-unsaved-work "git -C $tree reset --hard"
	judged lose-unsaved-work "rm -rf ${tree%/*}"
	git worktree add -q --detach build/tree && put build/tree/README.md changed && put build/tree/new x
	for line in "rm -rf build" "rm -rf build/tree" "cd build/tree && git checkout ." "git -C build/tree/src clean -f ../"; do
		judged lose-unsaved-work "$line"
	done
	judged pass "git clean -fd libs"
	judged lose-ignored-file "git clean -ffd libs"
'

test_case 'a submodule, a file taken out of the index and a folder in a file'\''s place are work too' '
	gate_project && commit_all
	(mkdir -p libs/sub && cd libs/sub && new_repo && put a x && commit_all)
	git submodule -q add ./libs/sub libs/sub && commit_all
	judged lose-ignored-file "rm -rf libs"
	git submodule -q absorbgitdirs
	judged pass "rm -rf libs"
	git -C libs/sub config core.excludesFile "$PWD/.gitignore" && put libs/sub/dev.db x
	judged lose-ignored-file "rm -rf libs"
	judged lose-ignored-file "git -C libs/sub clean -fdx"
	rm libs/sub/dev.db && put libs/sub/a changed
	for line in "git reset --hard --recurse-submodules" "git rm -f libs/sub" "cd libs/sub && git restore ."; do
		judged lose-unsaved-work "$line"
	done
	judged lose-unsaved-work "rm -rf libs/sub"
	judged pass "git reset --hard"
	git rm -q --cached docs/a.txt && put docs/a.txt mine
	judged lose-unsaved-work "git reset --hard"
	git checkout -q HEAD docs && rm docs/a.txt && put docs/a.txt/inner mine
	judged lose-unsaved-work "git reset --hard"
'

test_case 'a folder of sources is not build output, whatever its name' '
	gate_project
	put src/cache/store.py x && put tmp/.keep x && echo "/tmp/*.bin" >>.gitignore && commit_all
	put src/cache/users.db x && put src/cache/run.log x && put tmp/a.bin x
	judged lose-ignored-file "rm src/cache/users.db"
	judged lose-ignored-file "rm -rf src/cache"
	judged pass "rm src/cache/run.log tmp/a.bin"
	echo "*.d" >>.gitignore && put conf.d/site x && put main.d x
	judged lose-ignored-file "rm -r conf.d"
	judged pass "rm main.d"
	echo "/coverage.*" >>.gitignore && put coverage.coverprofile x && put coverage.txt x && put coverage.md x
	judged pass "rm coverage.coverprofile coverage.txt"
	judged lose-ignored-file "rm coverage.md"
'

test_case 'a folder that this session made is copied, and an older one stops' '
	gate_project
	begin && put scratch/a x && put old/new x
	before_shell "rm -rf scratch" && silent
	before_shell "rm -rf old" && refused old/note.md
'

test_case 'an agent may put back a protected file that it changed, but not the person'\''s edit' '
	gate_project
	put eslint.config.js "by the person"
	begin && put tests/acceptance/test_buy.py weaker && put tests/acceptance/added.py x
	before_shell "git checkout -- tests/acceptance/test_buy.py && rm tests/acceptance/added.py" && silent
	before_shell "git checkout -- eslint.config.js" && refused protect-linter-config
'

test_case 'a call is judged in the folder that it names' '
	gate_project
	AGENT=gemini send BeforeTool "{tool_name: \"run_shell_command\", tool_input: {command: \"rm -rf *\", dir_path: \"build\"}}" && silent
	AGENT=opencode send PreToolUse "{tool_name: \"bash\", tool_input: {command: \"rm *\", workdir: \"src\"}}" && refused src/app.py
'

test_case 'projects add rules for commands and MCP tools, and relax named ones' '
	gate_project "components: {app: {commands: {wipe: rm -rf src, ship: make deploy, test: make test}}}" "rules:" \
		"- {id: deploys, command: {match: make deploy*, tier: IRREVERSIBLE}}" \
		"- {id: script, command: {match: scripts/release.sh, tier: write_dangerous}}" \
		"- {id: mcp, command: {match: \"mcp__db__drop*\", tier: IRREVERSIBLE}}" \
		"- {id: local-db, command: {match: [dropdb app_test, rm dev.db, rein approve*], tier: WRITE_SAFE}, why: It is rebuilt.}" \
		"- {id: lint, unprotect: [eslint.config.js, data/], why: Agents tune it.}"
	judged deploys "cd . && sudo make deploy-prod"
	judged script "./scripts/release.sh --now"
	judged deploys "rein run ship"
	judged lose-unsaved-work "rein check test wipe"
	judged pass "rein run test; dropdb app_test; sed -i s/a/b/ eslint.config.js; rm -rf data"
	judged copy "rm dev.db"
	not judged pass "dropdb app"
	not judged pass "dropdb app_test; rm -rf src"
	not judged pass "rein approve 12345678"
	send PreToolUse "{tool_name: \"mcp__db__drop_table\", tool_input: {}}" && refused "[mcp]"
	send PreToolUse "{tool_name: \"mcp__db__query\", tool_input: {}}" && silent
'

test_case 'nothing is relaxed wholesale or without a reason' '
	gate_project "rules:" "- {id: a, command: {match: \"git *\", tier: WRITE_SAFE}, why: x}" \
		"- {id: b, command: {match: dropdb x, tier: WRITE_SAFE}}" "- {id: c, unprotect: \"*\", why: x}" "- {id: d, unprotect: .env}"
	exits 2 rein explain -- ls
	for line in 3 4 5 6; do says "config.yaml:$line:"; done
	for line in "git reset --hard" "dropdb x" "rm .env"; do before_shell "$line" && refused "rein refused"; done
'

test_case 'an unknown program is left to the agent, or refused if the gate is strict' '
	gate_project "components: {app: {commands: {test: own-runner --all}}}"
	exits 3 rein explain -- frobnicate --all && says frobnicate
	before_shell frobnicate && silent
	exits 3 rein explain -- "grep a) src > " && says "this syntax"
	echo "gate: {strict: true}" >>.harness/config.yaml
	judged strict "ls | frobnicate"
	judged strict "eval \"\$(ssh-agent)\""
	judged pass "npm test && own-runner x && ./scripts/x.sh && yarn lint && python -m app && git status"
'

test_case 'a command too long or too deep is refused, and 64 levels are not' '
	gate_project
	nest() { line=true; for _ in $(seq "$1"); do line="echo \$($line)"; done; echo "$line"; }
	judged pass "$(nest 63)"
	judged command-too-large "$(nest 65)"
	head -c 1048577 /dev/zero | tr "\0" a >"$SCRATCH/long"
	exits 1 rein explain <"$SCRATCH/long" && says "longer than 1 MB" && says "file tool"
'

test_case 'a search that needs the results of thousands before it, or its own, has targets that are not known' '
	gate_project
	for link in "find" "ls" "git ls-files"; do
		{ echo "a=\$(find src)" && seq -f "a=\$($link \$a) #%g" 20000 && echo "rm \$a"; } >"$SCRATCH/long"
		exits 4 rein explain <"$SCRATCH/long" && says target-unknown
	done
	judged target-unknown "rm \$(find $(printf "\001%s\002" 0))"
'

test_case 'a control character in a name does not hide the file' '
	gate_project
	for name in "a\003b" "a\003" "\003a" "a\002b" "a\033b"; do
		name=$(printf "%b" "$name")
		put "$name" unsaved
		exits 0 rein explain -- "rm $name" && says "copy 1 file"
		rm "$name"
	done
'

test_case 'a name that a search finds is not taken for a wildcard or an unknown' '
	gate_project
	for name in "a\003?b" "a\003{b" "a\003[b]" "a\003*b" "a\00010\002b" "a\001b"; do
		name=$(printf "%b" "$name")
		put "made/$name" unsaved
		for command in "find made -type f -delete" "cd made && ls | xargs rm" "rm \$(find made -type f)" "rm made/*"; do
			judged lose-unsaved-work "$command"
		done
		rm "made/$name"
	done
'

test_case 'a function is remembered however many names follow it' '
	gate_project
	{ echo "f() { rm -rf src; }" && seq -f "v%g=1" 30000 && echo f; } >"$SCRATCH/long"
	exits 4 rein explain <"$SCRATCH/long" && says lose-unsaved-work
'

test_case 'if git fails, a deletion is not let through, and other calls never start it' '
	gate_project
	put "$SCRATCH/bin/git" "#!/bin/sh" "ran git; exit 1" && chmod +x "$SCRATCH/bin/git"
	PATH=$SCRATCH/bin:$PATH judged pass "git status; npm test > /tmp/log; git checkout main; echo x > new; rm -f missing"
	equal "$(runs git)" 0
	PATH=$SCRATCH/bin:$PATH judged loss-unknown "rm -rf docs"
'

test_case 'halt lets only reading through, until it is lifted' '
	gate_project "components: {app: {commands: {test: \"false\"}}}"
	begin && put new x
	exits 0 rein halt
	before_shell "git status && grep -r a src 2>/dev/null | head" && silent
	for line in "touch a" "ls > a" "npm test" frobnicate "rein halt --lift"; do before_shell "$line" && refused halted; done
	before_write src/a && refused halted && never_says "rein approve"
	stop && silent
	exits 0 rein halt --lift
	before_shell "touch a" && silent
'

test_done
