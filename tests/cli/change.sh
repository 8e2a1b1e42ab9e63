#!/usr/bin/env bash
# `rein change` and the specs check. openspec.sh compares them with OpenSpec itself.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

requirement() {
	printf '%s\n' "### Requirement: $1" "The system SHALL ${2:-answer}." '' '#### Scenario: One' '- it answers' ''
}

# main_spec CAPABILITY: with the requirements Alpha and Beta.
main_spec() {
	put "openspec/specs/$1/spec.md" '# Title' '' '## Purpose' \
		'At least fifty characters that say what this capability is for.' '' '## Requirements' '' \
		"$(requirement Alpha)" '' "$(requirement Beta)"
}

# delta CHANGE OPERATION NAME [CAPABILITY]
delta() {
	put "openspec/changes/$1/specs/${4:-cap}/spec.md" "## $2 Requirements" "$(requirement "$3" "serve $1")"
}

project() {
	harnessed 'test: "true"'
	main_spec cap
	commit_all
}

# found STATUS RULES: what the check exits with, and the rules of its findings.
found() {
	exits "$1" rein check specs --json
	json_is '[.findings[].rule] | unique | join(" ")' "$2"
}

test_case 'a new change has its metadata, and a bad or taken name makes nothing' '
	new_repo
	mkdir sub
	(cd sub && exits 0 rein change new add-login --track L)
	says "schema: spec-driven" openspec/changes/add-login/.openspec.yaml
	says "x-track: L" openspec/changes/add-login/.openspec.yaml
	for name in add-login Add ../up a--b archive ""; do exits 2 rein change new "$name"; done
	exits 2 rein change new other --track XL
	equal "$(ls openspec/changes)" add-login
	mkdir openspec/changes/empty
	exits 0 rein change new empty
'

test_case 'validation abstains on nothing, and names the nearest item or action' '
	exits 3 rein change validate
	project
	delta add-more ADDED Gamma
	exits 0 rein change validate add-more --json
	json_is "[.items[] | [.id, .type, .valid]]" "[[\"add-more\",\"change\",true]]"
	exits 2 rein change validate add-mor && says "did you mean"
	exits 2 rein change archive ../specs --yes
	exits 2 rein change valdate && says validate
'

test_case 'an invalid spec fails with its file, line and fix' '
	project
	found 0 ""
	echo "### Notes" >>openspec/specs/cap/spec.md
	exits 1 rein change validate && says "openspec/specs/cap/spec.md:19:" && says "counts as a requirement"
	found 1 openspec
'

test_case 'a change that could not be archived is valid, and fails the check' '
	project
	delta a MODIFIED Alphas
	exits 0 rein change validate && says "Did you mean" && says "1 finding"
	found 1 spec-unarchivable
	exits 1 rein change archive a --yes
	equal "$(git status --porcelain openspec/specs)" ""
'

test_case 'a delta in a comment or an open fence fails the check, and a mention of one does not' '
	project
	for opening in "<!--" "~~~"; do
		delta a ADDED Gamma
		printf "%s\n" "$opening" "## REMOVED Requirements" "### Requirement: Beta" "-->" >>openspec/changes/a/specs/cap/spec.md
		exits 0 rein change validate
		found 1 spec-hidden-delta
	done
	delta a ADDED Gamma
	printf "%s\n" "- \`<!--\` is escaped" "<!-- a note -->" "## REMOVED Requirements" "### Requirement: Beta" \
		>>openspec/changes/a/specs/cap/spec.md
	found 0 ""
'

test_case 'two changes on one requirement conflict, unless one builds on the other' '
	project
	delta a MODIFIED Alpha
	delta b REMOVED Alpha
	found 1 spec-conflict
	delta a MODIFIED Gamma
	delta b ADDED Gamma
	exits 0 rein check specs
	exits 0 rein change validate && says "Archive '"'b'"' first"
	exits 1 rein change archive a --yes
	rein change archive b --yes && rein change archive a --yes
	says "serve a" openspec/specs/cap/spec.md
'

test_case 'a track asks for its delta, design and ADR, in the archive too' '
	project
	rein change new a --track L
	found 1 "openspec spec-track"
	delta a ADDED Gamma
	exits 1 rein check specs && says "needs a design.md"
	put openspec/changes/a/design.md "No record."
	exits 1 rein check specs && says "must cite an ADR"
	put openspec/changes/a/design.md "See [it](../../../docs/adr/1-x.md)."
	exits 1 rein check specs && says "docs/adr/1-x.md does not exist"
	put docs/adr/1-x.md Decided
	rein change archive a --yes
	found 0 ""
	rm docs/adr/1-x.md
	found 1 spec-track
'

test_case 'a config with tracks wants one named, and may define its own' '
	project
	delta a ADDED Gamma
	found 0 ""
	echo "tracks: {tiny: {design: required}}" >>.harness/config.yaml
	exits 1 rein check specs && says "names no track" && says "S, M, L or tiny"
	put openspec/changes/a/.openspec.yaml "schema: spec-driven" "x-track: tiny"
	exits 1 rein check specs && says "needs a design.md"
	put openspec/changes/a/.openspec.yaml "schema: ["
	found 1 "spec-metadata spec-track"
'

test_case 'archiving needs a yes, and an open task in the archive fails the check' '
	project
	delta a ADDED Gamma
	put openspec/changes/a/tasks.md "- [x] one" "- [ ] two"
	exits 2 rein change archive a && says "1 open task" && says --yes
	never_says Gamma openspec/specs/cap/spec.md
	exits 0 rein change archive a --yes --json
	json_is .specs "[\"openspec/specs/cap/spec.md\"]"
	found 1 spec-archive
'

test_case 'if the change cannot be moved, the specs are put back' '
	project
	delta a ADDED Gamma
	delta a ADDED Gamma new/deep
	touch openspec/changes/archive
	cp -R openspec "$SCRATCH/before"
	exits 1 rein change archive a --yes && says "not archived"
	diff -r "$SCRATCH/before" openspec
'

# A change that makes, updates and deletes a spec. $SCRATCH/before and $SCRATCH/after get openspec/.
three_kinds() {
	project
	main_spec old
	chmod 640 openspec/specs/cap/spec.md
	delta a ADDED Gamma
	delta a ADDED Gamma new/deep
	put openspec/changes/a/specs/old/spec.md '## REMOVED Requirements' '### Requirement: '{Alpha,Beta}
	put openspec/changes/a/.openspec.yaml 'schema: spec-driven' 'retire_capabilities: true'
	mkdir openspec/changes/archive
	cp -Rp openspec "$SCRATCH/before"
	rein change archive a --yes
	cp -Rp openspec "$SCRATCH/after"
}

# sabotaged CALLS ACTION [STRACE-OPTION...]: archives afresh, with what strace's ACTION does to these system calls.
sabotaged() {
	rm -r openspec && cp -Rp "$SCRATCH/before" openspec
	ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 strace -o /dev/null -e "inject=$1:$2" "${@:3}" rein change archive a --yes
}

test_case 'after a kill at any step, readers say so, and the next command leaves all of it or nothing' '
	strace -o /dev/null true || skip "strace cannot run"
	three_kinds
	kills=0
	# strace counts each call apart, and not every processor has all of these.
	for call in rename renameat renameat2 unlink unlinkat; do
		for ((step = 1; ; step++, kills++)); do
			if sabotaged "?$call" signal=KILL:when=$step; then break; fi
			exits 1 rein check specs && says "cut short"
			equal "$(git status --porcelain -uall openspec/changes/.rein-archiving)" ""
			rein change validate || [ $? = 1 ]
			diff -r "$SCRATCH/$([ -d openspec/changes/a ] && echo before || echo after)" openspec
			equal "$(stat -c %a openspec/specs/cap/spec.md)" 640
		done
	done
	[ $kills -gt 16 ]
'

test_case 'a spec that was edited after a kill is not put back' '
	strace -o /dev/null true || skip "strace cannot run"
	three_kinds
	not sabotaged /^rename signal=KILL -P "$PWD/openspec/changes/a"
	says Gamma openspec/specs/new/deep/spec.md
	echo "- mine" >>openspec/specs/cap/spec.md
	exits 1 rein trace && says "cut short"
	exits 1 rein check --stage edit --file openspec/specs/cap/spec.md && says "cut short"
	exits 0 rein change validate cap && says "cut short"
	says mine openspec/specs/cap/spec.md
	diff -r -x cap "$SCRATCH/before" openspec
'

test_case 'a disk that fills up at any step, and stays full, leaves nothing changed' '
	strace -o /dev/null true || skip "strace cannot run"
	three_kinds
	for calls in fsync /^mkdir; do
		for ((step = 1; ; step++)); do
			if sabotaged $calls error=ENOSPC:when=$step+; then break; fi
			diff -r "$SCRATCH/before" openspec
		done
		[ $step -gt 3 ]
	done
'

test_case 'archiving writes through no link that leaves the project' '
	project
	mv openspec/specs/cap "$SCRATCH/cap"
	ln -s "$SCRATCH/cap" openspec/specs/cap
	delta a ADDED Gamma
	exits 1 rein change archive a --yes && says "out of the project"
	never_says Gamma "$SCRATCH/cap/spec.md"
'

test_case 'archiving is no tampering, in any order, but an edit beside it is' '
	project
	git switch -qc work
	delta b ADDED Gamma
	delta a ADDED Delta
	delta a ADDED Delta fresh
	rein change archive b --yes && rein change archive a --yes
	exits 0 rein check tamper && never_says tamper-protected
	echo "- or not" >>openspec/specs/cap/spec.md
	exits 0 rein check tamper && says "openspec/specs/cap/spec.md: a protected file was changed"
	never_says fresh
'

test_case 'a spec or task file in UTF-16, or past a limit, is named for that' '
	project
	delta a ADDED Gamma
	printf -- "- [ ] one\n" | iconv -t UTF-16 >openspec/changes/a/tasks.md
	found 1 spec-tasks && says UTF-16
	printf -- "- [x] one\r- [ ] two\r" >openspec/changes/a/tasks.md
	found 1 spec-tasks && says "CR alone"
	truncate -s 5M openspec/changes/a/tasks.md
	found 1 spec-tasks && says "4 MB"
	printf "### Requirement: R%s\n" {1..1000} >>openspec/changes/a/specs/cap/spec.md
	exits 1 rein change validate a && says "more than 1000 requirements"
	git show HEAD:openspec/specs/cap/spec.md | iconv -t UTF-16 >openspec/specs/cap/spec.md
	exits 1 rein change validate cap && says UTF-16
'

test_done
