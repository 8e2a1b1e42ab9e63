#!/usr/bin/env bash
# The undo store.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../hook-lib.sh
. "$(dirname "$0")/../hook-lib.sh"
# shellcheck source=../gate-lib.sh
. "$(dirname "$0")/../gate-lib.sh"

# does COMMAND: the gate lets it through, and it runs in this throwaway project.
does() {
	before_shell "$1" && silent
	bash -c "$1"
}

# comes_back FILE COMMAND: the command passes and really takes the file's content, and undo restores it.
comes_back() {
	cp "$1" "$SCRATCH/before"
	does "$2"
	not cmp -s "$1" "$SCRATCH/before"
	exits 0 rein undo
	cmp "$1" "$SCRATCH/before"
}

listing() {
	find . -path ./.git -prune -o -printf '%p %y %m %l\n' | sort
	find . -path ./.git -prune -o -type f -exec cksum {} + | sort
}

test_case 'bytes, modes, links and odd names come back' '
	gate_project && begin
	mkdir -p made/{empty,private} && head -c 5000 /dev/urandom >made/binary && touch made/nothing
	put "made/it'\''s \"a\" -name" x && put made/$'\''\xff\nb'\'' x && put made/private/run x
	chmod 750 made/private/run && chmod 400 made/binary && chmod 700 made/private
	ln -s nowhere made/dangling && ln -s ../src made/link
	before=$(listing)
	does "rm -rf made src/app.py"
	exits 0 rein undo && says "8 files"
	diff -a <(listing) - <<<"$before"
'

test_case 'a file comes back that was lost through a link, or after a move' '
	gate_project
	ln -s src/draft.py link && git add link
	put "app/[id].ts" mine
	comes_back "app/[id].ts" "rm app/[id].ts"
	comes_back src/draft.py "truncate -s 0 link"
	comes_back src/draft.py "ln -sfn util.py src/draft.py"
	comes_back src/draft.py "mv src/draft.py new.py && echo x >new.py"
	comes_back src/draft.py "mv src/draft.py docs/a.txt && git checkout -q docs"
'

test_case 'a file comes back that git takes without being asked to' '
	gate_project && commit_all
	git switch -qc other && put new.py theirs && put local.js theirs && git add -f local.js && commit_all && git switch -q main
	put new.py mine && put local.js mine
	comes_back new.py "git checkout -qf other && git checkout -qf main"
	comes_back local.js "git restore -s other local.js"
	comes_back new.py "git add new.py && git reset -q --hard"
	git add new.py
	comes_back new.py "git reset -q && git clean -fq"
	put src/util.py mine
	comes_back src/util.py "git diff | git apply -R"
	git worktree add -q ../tree && put ../tree/dev.db mine
	comes_back ../tree/dev.db "git worktree remove ../tree"
'

test_case 'resolved conflicts come back after a merge is given up' '
	gate_project && commit_all
	git switch -qc other && put src/app.py theirs && commit_all && git switch -q main
	put src/app.py ours && commit_all
	for verb in merge rebase cherry-pick; do
		not git "$verb" other
		put src/app.py resolved
		comes_back src/app.py "git $verb --abort"
		git checkout -q .
	done
'

test_case 'a restore first saves what it overwrites' '
	gate_project
	does "git checkout -- src/app.py"
	put src/app.py newer
	exits 0 rein undo --json
	equal "$(cat src/app.py)" unsaved
	exits 0 rein undo "$(jq -r .backup "$OUT")"
	equal "$(cat src/app.py)" newer
'

test_case 'copies are listed newest first, and any can be restored' '
	gate_project
	exits 3 rein undo
	does "rm src/draft.py" && does "TOKEN=hunter2 cp README.md src/app.py" && does "rm docs/a.txt"
	exits 0 rein undo --list && says src/draft.py && never_says hunter2
	exits 0 rein undo --list --json && json_is "[.copies[].files[]]" "[\"src/app.py\",\"src/draft.py\"]"
	exits 0 rein undo "$(jq -r ".copies[1].id" "$OUT")"
	equal "$(cat src/draft.py src/app.py | xargs)" "unsaved committed"
	exits 2 rein undo ../x
'

test_case 'an edit tool that replaces or deletes a file leaves a copy' '
	gate_project
	before_write src/app.py && silent && put src/app.py replaced
	exits 0 rein undo && equal "$(cat src/app.py)" unsaved
	AGENT=codex send PreToolUse "{tool_name: \"apply_patch\", tool_input: {command: \"*** Delete File: src/draft.py\"}}" && silent
	rm src/draft.py
	exits 0 rein undo && equal "$(cat src/draft.py)" unsaved
'

test_case 'without a copy the call is stopped' '
	gate_project
	truncate -s 300M huge
	before_shell "rm huge" && refused "more than 256 MB"
	touch .git/rein/undo
	before_shell "rm src/draft.py" && refused no-undo-copy
'

test_case 'a folder in the way is left alone, and a moved project is followed' '
	gate_project
	does "rm src/draft.py"
	put src/draft.py/inner x
	exits 1 rein undo && says "in the way"
	rm -r src/draft.py && mv "$HOME/project" "$HOME/renamed" && cd "$HOME/renamed"
	exits 0 rein undo
	equal "$(cat src/draft.py)" unsaved
'

test_case 'copies last a week at least, and go after a month' '
	gate_project
	does "rm src/draft.py"
	age() { for file in .git/rein/undo/*/copy.json; do jq ".seconds -= $1 * 86400 | .bytes = $2" "$file" >"$SCRATCH/x" && cp "$SCRATCH/x" "$file"; done; }
	age 6 $((1 + (1 << 30))) && SESSION=two start
	exits 0 rein undo --list && says draft.py
	age 2 $((1 + (1 << 30))) && SESSION=three start
	exits 0 rein undo --list && says "no undo copies"
	put src/draft.py again && does "rm src/draft.py"
	age 29 $((1 << 30)) && SESSION=four start
	exits 0 rein undo --list && says draft.py
	age 2 1 && SESSION=five start
	exits 0 rein undo --list && says "no undo copies"
'

test_case 'a copy that a kill cut short is not listed, and goes after a day' '
	gate_project
	put .git/rein/undo/young/0 x && put .git/rein/undo/old/0 x && touch -d "2 days ago" .git/rein/undo/old
	exits 0 rein undo --list && says "no undo copies"
	start
	equal "$(ls .git/rein/undo)" young
'

test_case 'with nothing to undo it abstains, in JSON too' '
	gate_project
	exits 3 rein undo --json && json_is "[.verdict, .findings[0].rule]" "[\"ABSTAIN\",\"undo\"]"
'

test_case 'a copy of a later rein is named as such, not passed over or trimmed' '
	gate_project
	before_shell "rm src/draft.py" && rm src/draft.py
	record=$(echo .git/rein/undo/*/copy.json)
	put "$record" "$(jq ".version = 2 | .seconds = 0" "$record")"
	exits 1 rein undo && says "later rein" && not test -e src/draft.py
	start && test -e "$record"
'

test_done
