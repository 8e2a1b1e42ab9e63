#!/usr/bin/env bash
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../flow-lib.sh
. "$SOURCE/tests/flow-lib.sh"

test_case 'a later round is told of the earlier findings, and none sees the report' '
	flow_project
	approved
	plays code-reviewer.1 "$(finds important src/hello.txt "hello to everyone")"
	plays implementer.3 "echo hello, please >src/hello.txt" "echo Mended."
	exits 0 rein implement greet
	never_says "It is impolite." "$SCRATCH/prompts/spec-reviewer.1"
	says "src/hello.txt:1, important, by code-reviewer: It is impolite." "$SCRATCH/prompts/spec-reviewer.2"
	exits 0 rein review greet
	says "Agreed: $CHANGE/proposal.md" "$SCRATCH/prompts/spec-reviewer.3"
	not grep -E "^(diff|## ).*run-report" "$SCRATCH/prompts/spec-reviewer.3"
'

test_case 'reviewing a change by hand counts no round, and the run does not pay for those answers again' '
	flow_project
	approved
	plays code-reviewer.1 "echo Error: rate limit exceeded >&2; exit 1"
	exits 5 rein implement greet
	exits 0 rein review greet
	exits 0 rein -C "$WORKTREE/src" review --json
	json_is .commit "$(git -C "$WORKTREE" rev-parse HEAD)"
	exits 0 rein implement greet
	equal "$(runs spec-reviewer) $(runs code-reviewer)" "1 2"
	says "x-review-rounds: 1" "$WORKTREE/$CHANGE/.openspec.yaml"
'

test_done
