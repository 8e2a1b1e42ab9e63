#!/usr/bin/env bash
# What all commands have in common under --json. A command that fails at its job has its cases in its own file.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../flow-lib.sh
. "$SOURCE/tests/flow-lib.sh"
# shellcheck source=../hook-lib.sh
. "$SOURCE/tests/hook-lib.sh"

VERDICTS=(APPROVE REVISE '' ABSTAIN BLOCKED STALL)

# reports STATUS ARGUMENT...: standard output is one object, with findings and the verdict that the status stands for.
reports() {
	json "$@"
	equal "$(jq -sc 'map([.verdict, (.findings | type)])' "$OUT")" "[[\"${VERDICTS[$1]}\",\"array\"]]"
}

test_case 'the commands that set up' '
	new_repo && put Makefile "test:" "	@echo 1 passed" "lint:" "	@false" && commit_all
	reports 0 init --yes --agent claude --ci github
	reports 0 doctor --no-run
	rm .claude/settings.json
	reports 0 update --yes
	reports 0 migrate --yes
	reports 0 uninstall --dry-run
	reports 0 uninstall --yes
'

test_case 'the commands that check and guard' '
	flow_project "rules: [{id: tidy, text: {in: \"src/**\", never: TODO}}]"
	reports 0 run test
	reports 0 baseline
	put notes.txt unsaved && echo more >>src/name.txt
	before_shell "rm notes.txt" && rm notes.txt
	reports 0 undo --list
	reports 0 undo
	for call in "0 ls src" "0 rm notes.txt" "1 git commit --no-verify" "4 git reset --hard" "3 if ("; do
		exits "${call%% *}" rein explain --json -- "${call#* }"
	done
	reports 0 halt
	reports 0 learn --yes "It skips the warnings." --command "cc *" --fix "Run make."
	reports 0 learn --yes "Prices are in cents."
	reports 0 dossier --output annex.md
'

test_case 'the commands that deliver a change' '
	flow_project
	reports 0 change new other --track S && rm -r openspec
	reports 0 triage "Greet each visitor" --changes behaviour --name greet
	framed
	reports 4 next greet
	exits 0 as_person rein approve greet
	reports 0 worktree greet
	reports 0 next greet
	reports 1 submit greet
	(cd "$WORKTREE" && do-task)
	reports 0 submit greet --note "Hello is there."
	reports 0 status
	reports 0 implement greet
	reports 1 confidence greet
	cd "$WORKTREE"
	reports 0 trace
'

test_case 'the log has each rule that objected, and what a model was paid' '
	harnessed "test: echo 1 passed"
	exits 0 rein init --yes --no-run --agent claude
	before_shell "git commit --no-verify && npm publish"
	put "$SCRATCH/bin/claude" "#!/bin/sh" "grep subtype $SOURCE/tests/transcripts/claude-stream.jsonl" && chmod +x "$SCRATCH/bin/claude"
	PATH=$SCRATCH/bin:$PATH reports 3 triage "Greet each visitor" --agent claude
	reports 0 log
	json_is ".records[0] | [.rule, .also[]] | length" 2
	json_is ".records[1] | [.event, (.usage | keys[])]" "[\"model-call\",\"cached\",\"input\",\"output\"]"
'

test_case 'a wrong call exits 2 with a message on standard error and no report, in every command' '
	for command in $(all_commands | grep -vx hook); do
		exits 2 rein "$command" --no-such-option
		says --no-such-option
		equal "$(rein "$command" --no-such-option --json 2>/dev/null || true)" ""
	done
'

test_done
