#!/usr/bin/env bash
# Files as editors and other systems save them: each gives the result of the clean file, or its cause is named.
# shellcheck disable=SC2034 # the cases use these variables
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../flow-lib.sh
. "$SOURCE/tests/flow-lib.sh"

PLAIN="bom crlf mixed blank-lines trailing-spaces no-final-newline"

# saved FORM: standard input in that form.
saved() {
	case $1 in
	bom) sed '1s/^/\xef\xbb\xbf/' ;;
	crlf) sed 's/$/\r/' ;;
	mixed) sed '1~2s/$/\r/' ;;
	cr) tr '\n' '\r' ;;
	blank-lines) sed 's/$/\n/; 1s/^/\n/' ;;
	trailing-spaces) sed 's/$/  /' ;;
	no-final-newline) head -c -1 ;;
	utf-16) saved crlf | saved bom | iconv -f UTF-8 -t UTF-16LE ;;
	utf-16be) saved bom | iconv -f UTF-8 -t UTF-16BE ;;
	s/*) sed "$1" ;;
	*) fail "no such form: $1" ;;
	esac
}

# in_each FILE FORMS COMMAND...: runs the command on each form of the file, and then puts that back.
in_each() {
	local file=$1 form
	cp "$file" "$SCRATCH/clean"
	for form in $2; do
		echo "$file as $form"
		saved "$form" <"$SCRATCH/clean" >"$file"
		not cmp -s "$SCRATCH/clean" "$file"
		"${@:3}"
	done
	cp "$SCRATCH/clean" "$file"
}

# gives STATUS FILTER EXPECTED ARGUMENT...: of `rein ARGUMENT... --json`.
gives() {
	exits "$1" rein "${@:4}" --json
	json_is "$2" "$3"
}

# names STATUS CAUSE ARGUMENT...
names() {
	exits "$1" rein "${@:3}"
	says "$2"
}

test_case 'the config' '
	harnessed "lint:" "  run: |" "    echo café \\" "      au lait" "    false" "  advisory: true"
	in_each .harness/config.yaml "bom crlf mixed cr no-final-newline utf-16be s/true/Yes/" \
		gives 0 "[.checks[] | .reason, .advisory]" "[\"exit status 1\",true]" check lint
	in_each .harness/config.yaml "s/é/\xe9/" names 2 UTF-8 check
	in_each .harness/config.yaml "s/advisory/Advisory/" names 2 "Did you mean" check
	in_each .harness/config.yaml "s/^\x20\x20/\t/" names 2 tabs check
	in_each .harness/config.yaml "s/:\x201/:\xc2\xa01/" names 2 "no-break spaces" check
	in_each .harness/config.yaml "s/^version/\x60\x60\x60yaml\n&/" names 2 "code fence" check
'

test_case 'a main spec' '
	flow_project
	framed
	exits 0 rein change archive greet --yes
	spec=openspec/specs/greetings/spec.md
	read_whole() {
		exits 0 rein change validate
		gives 1 "[.scenarios[].id]" "[\"greetings/goodbye\",\"greetings/hello\"]" trace
	}
	in_each $spec "$PLAIN cr s/Requirements/REQUIREMENTS/" read_whole
	in_each $spec "utf-16 utf-16be" names 1 UTF-16 trace
'

test_case 'a delta' '
	flow_project
	framed
	commit_all
	merged() {
		exits 0 rein change archive greet --yes
		tr -d " \r" <openspec/specs/greetings/spec.md | grep . >"$SCRATCH/merged"
		git clean -fdq && git checkout -q .
	}
	merged && mv "$SCRATCH/merged" "$SCRATCH/expected"
	merged_alike() { merged && diff "$SCRATCH/expected" "$SCRATCH/merged"; }
	in_each $CHANGE/specs/greetings/spec.md "${PLAIN#bom} cr s/ADDED/Added/" merged_alike
	in_each $CHANGE/specs/greetings/spec.md bom names 0 "without a comment or a BOM" change validate
	in_each $CHANGE/specs/greetings/spec.md "utf-16 utf-16be" names 1 UTF-16 change archive greet --yes
'

test_case 'the tasks and the track of a change' '
	flow_project
	framed
	put $CHANGE/tasks.md "- [x] 1.1 Say hello" "- [ ] 1.2 Say goodbye" "  run: touch src/bye"
	presented() {
		exits 0 as_person rein approve greet && says "$ touch src/bye"
		gives 0 "[.changes[] | .track, .tasks]" "[\"M\",2]" status
	}
	in_each $CHANGE/tasks.md "$PLAIN s/x]/X]/ s/^-/*/ s/^\x20\x20/\t/" presented
	in_each $CHANGE/.openspec.yaml "$PLAIN cr utf-16" presented
	in_each $CHANGE/.openspec.yaml s/M/m/ names 1 "to S, M or L" check specs
'

test_case 'the baseline' '
	new_repo
	put .harness/config.yaml "version: 1" "rules: [{id: todo, text: {in: src, never: TODO}}]"
	put src/a.py "# TODO" && put src/é.py "# TODO"
	rein baseline
	put src/new.py "# TODO"
	in_each .harness/baseline "$PLAIN" gives 1 "[.findings[].file]" "[\"src/new.py\"]" check todo
'

test_case 'the settings of each agent' '
	harnessed "test: x"
	round_trip() {
		cp "$file" "$SCRATCH/before"
		exits "$1" rein init --yes --no-run --agent "${pair%/*}" && says "$2"
		[ "$1" != 0 ] || json_is "[.hooks | has(\"Mine\", \"SessionStart\")]" "[true,true]" "$file"
		exits 0 rein uninstall --yes
		cmp "$SCRATCH/before" "$file"
	}
	for pair in claude/settings codex/hooks gemini/settings; do
		file=.$pair.json
		put "$file" "{" "  \"hooks\": {\"Mine\": []}" "}"
		in_each "$file" "mixed cr blank-lines trailing-spaces" round_trip 0 "$file"
		in_each "$file" "utf-16 utf-16be" round_trip 1 UTF-16
	done
'

test_done
