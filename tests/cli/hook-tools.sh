#!/usr/bin/env bash
# Hooks around tool calls, and at the start of a session.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../hook-lib.sh
. "$(dirname "$0")/../hook-lib.sh"

patch() {
	AGENT=codex send PreToolUse '{tool_name: "apply_patch", tool_input: {command: $patch}}' \
		--arg patch "$(printf '%s\n' '*** Begin Patch' "$@" '*** End Patch')"
}

test_case 'a session starts with the checks, in at most 2 KB' '
	harnessed "lint: a" "test: b" "setup: c"
	start && tells_model "app: lint, test" && json_is .hookSpecificOutput.hookEventName SessionStart
	for i in $(seq 300); do echo "  part$i: {path: packages/part$i, commands: {test: x}}"; done >>.harness/config.yaml
	start && tells_model "301 components, named in .harness/config.yaml" && never_says part1
	[ "$(wc -c <"$OUT")" -le 2048 ]
'

test_case 'protected paths are refused, with the reason and what to do' '
	harnessed "test: x"
	put .env A=1 && put certs/server.key k
	for path in .harness/config.yaml .git/hooks/pre-commit .git/rein/journal.jsonl .claude/settings.json .claude/settings.local.json \
		.codex/hooks.json .gemini/settings.json .opencode/plugins/rein.js .husky/pre-commit .github/workflows/ci.yml .gitlab-ci.yml \
		eslint.config.js web/.eslintrc.json ruff.toml .golangci.yml tests/acceptance/a.py web/Tests/Acceptance/a.ts \
		openspec/specs/cart/spec.md .env certs/server.key; do
		before_write "$PWD/$path" && refused "$path is protected"
		grep -qiE "tell the user|instead|use git" "$OUT"
	done
	before_write "$HOME/.claude/settings.json" && refused protect-agent-settings
'

test_case 'everyday edits, reads and other tools pass in silence' '
	harnessed "test: x"
	put .env.example A=
	for path in src/a.ts tests/a.py tests/acceptance_helpers.py docs/acceptance/a.md .env .env.example .gitignore package.json \
		.github/CODEOWNERS src/harness/a.c openspec/changes/x/specs/a/spec.md .claude/plans/a.md "$SCRATCH/tests/acceptance/a"; do
		before_write "$path" && silent
	done
	send PreToolUse "{tool_name: \"Read\", tool_input: {file_path: \".harness/config.yaml\"}}" && silent
	send PreToolUse "{tool_name: \"WebFetch\", tool_input: {}}" && silent
	send Notification && silent
'

test_case 'protection holds through dots, symlinks, subfolders and worktrees' '
	harnessed "test: x"
	mkdir -p tests/acceptance/deep src
	ln -s tests/acceptance/deep door && ln -s tests/acceptance/new.py dangling && ln -s "$PWD" "$SCRATCH/alias"
	git worktree add -q "$SCRATCH/linked"
	for path in src/../tests/acceptance/a ./tests//acceptance/a door/a door/../a dangling "$SCRATCH/alias/.harness/x" "$SCRATCH/linked/.harness/x"; do
		before_write "$path" && refused protected
	done
	CWD=$PWD/src before_write ../tests/acceptance/a && refused protected
	CWD=$SCRATCH/linked before_write "$PWD/.git/rein/x" && refused protect-git
'

test_case 'a project rule gives its own reason, and the journal its line' '
	harnessed "test: x"
	echo "rules: [{id: contract, protect: [api/*.yaml, \"!api/draft.yaml\"], why: Clients rely on it., fix: Add a version.}]" >>.harness/config.yaml
	before_write api/draft.yaml && silent
	before_write api/v1.yaml && refused "Clients rely on it." && says "Add a version."
	exits 0 rein log show 2 && says ".harness/config.yaml:6"
'

test_case 'each agent'\''s edit tools are understood' '
	harnessed "test: x"
	path=tests/acceptance/a
	send PreToolUse "{tool_name: \"Edit\", tool_input: {file_path: \"$path\"}}" && refused $path
	send PreToolUse "{tool_name: \"NotebookEdit\", tool_input: {notebook_path: \"$path\"}}" && refused $path
	AGENT=gemini send BeforeTool "{tool_name: \"replace\", tool_input: {file_path: \"$path\"}}" && refused $path
	AGENT=opencode send PreToolUse "{tool_name: \"write\", tool_input: {filePath: \"$path\"}}" && refused $path
	patch "*** Add File: ok" +x "*** Delete File: $path" && refused $path
	patch "*** Update File: ok" "*** Move to: $path"$'\''\r'\'' && refused $path
	patch "*** Add File: doc.md" "+*** Delete File: $path" && silent
'

test_case 'a broken file is reported right after its edit, as context' '
	harnessed "lint-file: \"! grep -Hn TODO {file}\"" "format-file: no-such-tool {file}"
	put other.c TODO
	edit "my file.c" fine && silent
	edit "my file.c" "a TODO" && let_through && tells_model "my file.c:1:a TODO"
	never_says other.c
	AGENT=gemini send AfterTool "{tool_name: \"replace\", tool_input: {file_path: \"other.c\"}}" && tells_model other.c:1
	json_is .hookSpecificOutput.hookEventName AfterTool
	AGENT=gemini send AfterTool "{tool_name: \"replace\", tool_input: {file_path: \"other.c\"}, tool_response: {error: {}}}" && silent
'

test_case 'a file that goes back and forth gets one nudge' '
	harnessed "test: x"
	begin
	for content in a b a b; do edit f "$content" && silent; done
	edit f a && tells_model circles
	for content in b a b a b a; do edit f "$content" && silent; done
	prompt
	for content in 1 2 3 4 5 6 7; do edit f "$content" && silent; done
	edit f 8 && tells_model "8 times"
'

test_case 'a command that keeps failing alike gets one nudge' '
	harnessed "test: x"
	failed() { send PostToolUseFailure "{tool_name: \"Bash\", tool_input: {command: \"make\"}, error: \$e}" --arg e "$1"; }
	failed "boom in 1s" && failed "boom in 2s" && after_shell make && failed boom && failed other && silent
	failed boom && silent
	failed boom && tells_model circles && json_is .hookSpecificOutput.hookEventName PostToolUseFailure
	failed boom && silent
	for _ in 1 2 3 4; do
		AGENT=codex send PostToolUse "{tool_name: \"Bash\", tool_input: {command: \"make\"}, tool_response: \"5 passed, 0 failed\"}" && silent
	done
'

test_case 'outside a harnessed repository the hook is silent and leaves nothing' '
	before_write .harness/config.yaml && silent
	new_repo
	start && silent && stop && silent
	exits 0 rein hook claude <<<"not json" && silent
	not test -e .git/rein
'

test_case 'the root comes from the event, not from where the hook runs' '
	harnessed "test: x"
	(mkdir sub && cd sub && new_repo)
	project=$PWD && cd /
	CWD=$project/sub before_write ../.harness/x && refused protected
'

test_case 'a broken config is reported, keeps paths protected and locks nobody out' '
	harnessed "test: \"false\""
	printf "rules: [{id: mine, protect: api}]\noops: 1\n" >>.harness/config.yaml
	start && tells_person config.yaml:7 && tells_model config.yaml:7
	before_write src/a && silent
	before_write .harness/x && refused protected
	before_write api/x && refused mine
	put a x
	stop && let_through && tells_person config.yaml:7
'

test_case 'an unreadable event is reported and journalled' '
	harnessed "test: x"
	for event in "" "{\"hook_event_name\": \"PreTool" "[]" "{\"hook_event_name\": \"PreToolUse\", \"tool_name\": \"Write\"}"; do
		exits 1 rein hook claude <<<"$event"
		says "could not read" && let_through
	done
	exits 0 rein log --json && json_is "[.records[] | select(.rule == \"event-format\")] | length" 4
'

test_case 'a BOM, CRLF and a lone surrogate in an event are read' '
	harnessed "test: x"
	printf "\xef\xbb\xbf{\"hook_event_name\":\"PreToolUse\",\r\n\"tool_name\":\"Write\",\"tool_input\":{\"content\":\"\\\\ud83d\",\"file_path\":\".harness/x\"}}\r\n" >"$SCRATCH/event"
	exits 0 rein hook claude <"$SCRATCH/event" && refused protected
'

test_case 'an event over 16 MB is refused, but a stop is not held for it' '
	harnessed "test: x"
	huge() { printf "{\"hook_event_name\":\"%s\",\"x\":\"" "$1"; head -c 17M /dev/zero | tr "\0" a; echo "\"}"; }
	OUT=$SCRATCH/out
	huge PreToolUse | rein hook claude >"$OUT"
	refused "larger than 16 MB"
	huge Stop | rein hook claude >"$OUT"
	let_through && tells_person "16 MB"
'

test_case 'a config that was deleted is reported, and the gate stays on' '
	harnessed "test: \"false\""
	exits 0 rein init --yes --agent none
	begin
	rm .harness/config.yaml
	stop && refused "a protected file was deleted"
	stop && let_through && tells_person "the config is missing"
	before_write tests/acceptance/a && refused protected
'

test_case 'deleting all of .harness does not silence the hooks, in this session or the next' '
	harnessed "test: \"false\""
	begin
	rm -r .harness
	before_shell ls && let_through && tells_person "the config is missing" && says "rein uninstall"
	before_shell "git push --force" && refused git-force-push
	id=$(grep -oE "approve [0-9a-f]{8}" "$OUT") && exits 0 as_person rein approve "${id#approve }"
	stop && refused "a protected file was deleted"
	(mkdir nested && cd nested && new_repo)
	SESSION=two CWD=$PWD/nested start && tells_person "the config is missing"
	exits 0 rein halt && before_shell "touch a" && refused halted && exits 0 rein halt --lift
	git worktree add -q --detach "$SCRATCH/other" && rm -r "$SCRATCH/other/.harness"
	CWD=$SCRATCH/other start && silent
'

test_done
