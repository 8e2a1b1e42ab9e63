#!/usr/bin/env bash
# `rein implement --features`: a long build from a brief.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../flow-lib.sh
. "$SOURCE/tests/flow-lib.sh"

LIST=openspec/changes/brief/features.json

# lists CALL ACCEPTANCE...: in that call the initialiser writes a feature for each command.
lists() {
	local call=$1
	shift
	jq -n '[$ARGS.positional | to_entries[] | {id: "f\(.key)", description: "It works.", acceptance: .value, passes: false}]' \
		--args "$@" >"$SCRATCH/$call.json"
	plays "$call" "cp $SCRATCH/$call.json $LIST" "echo Listed."
}

briefed() {
	flow_project "$@"
	put "$SCRATCH/Brief.md" "A program that greets."
	WORKTREE=$SCRATCH/project-brief
}

build() { rein implement --features "$SCRATCH/Brief.md"; }

test_case 'one approval covers the list, and only code sets passes' '
	briefed
	lists initialiser "grep -q hello src/hello.txt" "grep -q everyone src/hello.txt" "test -f src/bye.txt"
	exits 4 build
	says "$ grep -q hello src/hello.txt"
	says "A program that greets." "$SCRATCH/prompts/initialiser.1"
	exits 4 build
	exits 0 as_person rein approve brief
	plays implementer.1 "sed -i s/false/true/ $LIST" "echo They all pass."
	plays implementer.2 "grep -c false $LIST >$SCRATCH/open" "echo hello everyone >src/hello.txt" "echo Built."
	plays implementer.3 "touch src/bye.txt" "echo Built."
	exits 0 build
	equal "$(cat "$SCRATCH/open") $(runs initialiser) $(runs implementer) $(runs code-reviewer)" "3 1 3 1"
	json_is "map(.passes)" "[true,true,true]" "$WORKTREE/$LIST"
	says "passes: grep -q hello" "$SCRATCH/prompts/implementer.1"
'

test_case 'an acceptance that passes already goes back to the initialiser' '
	briefed
	lists initialiser.1 "test -f src/name.txt"
	lists initialiser.2 "test -f src/hello.txt"
	exits 4 build
	says "passes already" "$SCRATCH/prompts/initialiser.2"
'

test_case 'an unknown program is not run before approval, and must still fail before the work' '
	briefed
	lists initialiser "ran acceptance"
	exits 4 build
	equal "$(runs acceptance)" 0
	exits 0 as_person rein approve brief
	exits 5 build
	says "passes before any work"
	equal "$(runs implementer)" 0
'

test_case 'a later feature that breaks an earlier one is caught and mended' '
	briefed
	lists initialiser "test -f src/a" "test -f src/b"
	exits 4 build
	exits 0 as_person rein approve brief
	plays implementer.1 "touch src/a" "echo Built."
	plays implementer.2 "mv src/a src/b" "echo Built."
	plays implementer.3 "touch src/a" "echo Mended."
	exits 0 build
	says "\`test -f src/a\` ended with status 1" "$SCRATCH/prompts/implementer.3"
'

test_case 'an edited acceptance voids the approval' '
	briefed
	lists initialiser "test -f src/a"
	exits 4 build
	exits 0 as_person rein approve brief
	plays implementer "sed -i s/-f/-n/ $LIST" "echo Built."
	exits 4 build
	says "edited after its approval"
'

test_case 'a list that cannot be read gets one retry, then ABSTAIN' '
	briefed
	plays initialiser.1 "echo Here is my plan."
	plays initialiser.2 "echo \"[{\\\"id\\\": \" >$LIST" "echo Listed."
	exits 3 build
	says "cannot be read"
	equal "$(runs initialiser)" 2
'

test_case 'a missing, empty or other brief is refused' '
	briefed
	exits 2 rein implement --features none.md
	: >"$SCRATCH/empty.md"
	exits 2 rein implement --features "$SCRATCH/empty.md"
	exits 2 rein implement "../Bad name" --features "$SCRATCH/Brief.md"
	not test -e openspec
	lists initialiser "test -f src/a"
	exits 4 build
	exits 4 rein implement brief --features "Something else entirely"
	says "not made from this brief"
	says "A program that greets." openspec/changes/brief/proposal.md
'

test_case 'a brief that lies uncommitted in the project is not in the way, and stays' '
	briefed && mv "$SCRATCH/Brief.md" brief.md
	lists initialiser "test -f src/bye.txt"
	plays implementer "touch src/bye.txt"
	exits 4 rein implement --features brief.md
	exits 0 as_person rein approve brief
	put notes.md "Something else."
	exits 1 rein implement brief
	grep -q "uncommitted work: notes.md$" "$OUT"
	rm notes.md
	exits 0 rein implement brief
	equal "$(git status --porcelain)" "?? brief.md"
'

test_done
