#!/usr/bin/env bash
# The limits that the docs state, and large inputs, under a cap on memory and processor time.
# shellcheck disable=SC2034 # the cases use these variables
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../hook-lib.sh
. "$SOURCE/tests/hook-lib.sh"
# shellcheck source=../flow-lib.sh
. "$SOURCE/tests/flow-lib.sh"
# shellcheck source=../task-lib.sh
. "$SOURCE/tests/task-lib.sh"
# shellcheck source=../limits-lib.sh
. "$SOURCE/tests/limits-lib.sh"

CONFIG=.harness/config.yaml

test_case 'a config may have 1 MB, 1,000 components, 64 levels and 10 retries' '
	harnessed "lint: {run: \"true\", retries: 10}"
	repeat 999 "  c&: {path: c&}" >>$CONFIG
	pad $CONFIG $MB
	exits 0 capped rein check lint
	exits 1 capped rein learn "It rewrites the lock file." --command "npm install" --fix "Run pnpm." --yes
	says "larger than 1 MB"
	equal "$(wc -c <$CONFIG)" $MB
	sed -i "/^ *\$/d; s/retries: 10/retries: 11/" $CONFIG
	exits 2 capped rein check lint && says "from 0 to 10"
	sed -i "s/retries: 11/retries: 10/; \$a\\  more: {path: more}" $CONFIG
	exits 2 capped rein check lint && says "more than 1000 components"
	nested() { put $CONFIG "version: 1" "x: $(repeat "$1" "[" | tr -d "\n")$(repeat "$1" "]" | tr -d "\n")"; }
	nested 64 && exits 2 capped rein check && says "unknown key"
	nested 65 && exits 2 capped rein check && says "more than 64 deep"
'

test_case 'a pattern may have 1,024 bytes, and a longer one does not crowd out the cause' '
	new_repo
	path=$(repeat 511 a/ | tr -d "\n")bb
	put $CONFIG "version: 1" "rules: [{id: deep, protect: $path}]"
	exits 1 capped rein explain -- touch "$path" && says "is protected"
	sed -i s/bb/bbb/ $CONFIG
	exits 2 capped rein check && says "longer than 1024 bytes"
'

test_case 'hundreds of components that need each other are scheduled quickly' '
	new_repo
	put $CONFIG "version: 1" "components:"
	for i in {1..300}; do
		echo "  c$i: {needs: [$needs], commands: {build: test $i -lt 60, test: \"true\"}}"
		needs+="c$i,"
	done >>$CONFIG
	CPU=5 exits 1 capped rein check --json
	json_is "[.checks[].outcome] | group_by(.) | map(length)" "[1,118,481]"
'

test_case 'an event of 16 MB is judged, and one that memory cannot hold is refused' '
	harnessed "test: x"
	call="\"hook_event_name\": \"PreToolUse\", \"tool_name\": \"Bash\", \"tool_input\": {\"command\": \"npm publish\"}"
	echo "{$call}" >event && pad event $((16 * MB))
	exits 0 capped rein hook claude <event && refused publish-package
	{ echo "{$call, \"rows\": [" && repeat 1100000 0, && echo "0]}"; } >event
	MEMORY=$([ -n "$SANITIZED" ] && echo 500 || echo 60)
	# json-c leaks the value that it could not add.
	ASAN_OPTIONS+=:allocator_may_return_null=1:max_allocation_size_mb=12:detect_leaks=0
	exits 0 capped rein hook claude <event
	says "\"block\"" && says "too large for the memory"
'

test_case 'an undo copy holds no more than 20,000 files' '
	harnessed "test: x"
	begin
	mkdir made && repeat 20001 "made/&" | xargs touch
	before_shell "rm -r made" && refused "20000 files"
'

test_case 'a call that cannot be judged in 5 seconds is refused' '
	harnessed "test: x"
	put draft unsaved
	put "$SCRATCH/slow/git" "#!/bin/sh" "case \$* in *status*) exec sleep 60 ;; esac" "exec $(command -v git) \"\$@\""
	chmod +x "$SCRATCH/slow/git"
	PATH=$SCRATCH/slow:$PATH exits 4 capped timeout 30 rein explain -- "git clean -f"
	says "could not say in time"
'

test_case 'the tamper sensor looks into 500 dirty files, and blames no turn for the others' '
	harnessed "lint: \"true\""
	for i in {100..600}; do echo "x = $i  # noqa" >"f$i.py"; done
	begin
	echo "y = 1  # noqa" | tee -a f599.py >>f600.py
	stop && refused f599.py:2 && never_says f599.py:1 && never_says f600.py
'

test_case 'the tamper sensor compares 32 MB, and names the files past that' '
	harnessed "lint: \"true\""
	echo "x = 1  # noqa" >"$SCRATCH/large" && pad "$SCRATCH/large" $((2 * MB))
	for i in {10..26}; do cp "$SCRATCH/large" "f$i.py"; done
	exits 0 capped rein check tamper --json
	json_is "[.findings[] | select(.rule == \"tamper-suppression\")] | length" 16
	says "could not be read for tampering: f26.py"
'

test_case 'a text rule searches a file of 16 MB, and abstains on a larger one' '
	harnessed "lint: \"true\""
	echo "rules: [{id: quiet, text: {in: \"*.txt\", never: secret}}]" >>$CONFIG
	touch a.txt && pad a.txt $((16 * MB - 6)) && printf secret >>a.txt
	exits 1 capped rein check quiet && says a.txt:
	echo >>a.txt
	exits 3 capped rein check quiet && says a.txt
'

test_case 'gc reads a page of 1 MB, and the last 3,000 commits that delete a file' '
	new_repo
	put src/old.c x && put src/new.c x && put README.md "See \`src/old.c\` and \`src/new.c\`."
	pad README.md $MB
	mkdir gone && repeat 2999 "gone/&" | xargs touch
	commit_all
	git rm -q src/old.c && commit_all
	git rm -q src/new.c && commit_all
	repeat 2999 "commit refs/heads/main\ncommitter t <t@example.com> $(date +%s) +0000\ndata 0\nD gone/&\n" |
		sed "3a from refs/heads/main^0" | git fast-import --quiet
	git reset -q --hard
	exits 1 capped rein gc && says src/new.c && never_says src/old.c
	echo >>README.md
	exits 3 capped rein gc && never_says src/new.c
'

test_case 'a JUnit report is read in pieces, up to 256 MB and a million tests' '
	harnessed "test: {run: \"touch r.xml; echo 7 passed, 0 failed\", junit: r.xml}"
	report() { { echo "<testsuite>" && repeat "$@" && echo "</testsuite>"; } >r.xml; }
	report 40000 "<testcase name=\"é&\"><system-out>é\x1b[1m\xff\&#27;\&amp;\né</system-out></testcase>"
	exits 0 capped rein check && says "40000 tests"
	report 1000001 "<testcase/>"
	CPU=30 exits 0 capped rein check && says "over a million tests" && says "7 tests"
	truncate -s $((256 * MB + 1)) r.xml
	exits 0 capped rein check && says "over 256 MB" && says "7 tests"
'

test_case 'a JUnit report may nest 60 suites, and beside specs is cached up to 100,000 tests' '
	harnessed "test: {run: \"cp $SCRATCH/report r.xml; ran test\", junit: r.xml}"
	put .gitignore r.xml
	put openspec/specs/cap/spec.md "## Purpose" "At least fifty characters that say what this capability is for." \
		"## Requirements" "### Requirement: R" "It SHALL." "#### Scenario: S" "- it does"
	put tests/test_all.py "# @scenario cap/s" "def test_1(): f()"
	report() { repeat 60 "<testsuite>" && repeat "$1" "<testcase classname=\"test_all\" name=\"test_&\"/>" && repeat 60 "</testsuite>"; }
	for case in 100000:1 100001:3; do
		report ${case%:*} >"$SCRATCH/report" && put changed $case
		for _ in first again; do exits 0 capped rein check && says "${case%:*} tests"; done
		equal "$(runs test)" ${case#*:}
	done
'

test_case 'settings with thousands of entries are edited in little memory' '
	harnessed "test: x"
	repeat 10000 "Bash(tool& *)" | jq -Rn "{permissions: {allow: [inputs]}}" | put .claude/settings.json
	commit_all
	MEMORY=130 exits 0 capped rein init --yes --no-run --workflow --agent claude
	json_is "[(.permissions.allow | length > 10000), (.hooks | has(\"Stop\"))]" "[true,true]" .claude/settings.json
	MEMORY=130 exits 0 capped rein uninstall --yes
	git diff --exit-code
'

test_case 'init makes no file larger than it can read again' '
	harnessed "test: x"
	put AGENTS.md "Mine." && pad AGENTS.md $((16 * MB))
	exits 1 capped rein init --yes --no-run --agent none && says "would be larger than 16 MB"
	equal "$(wc -c <AGENTS.md)" $((16 * MB))
	exits 0 capped rein uninstall --yes
'

test_case 'detection takes the first 500 projects' '
	new_repo
	mkdir p{100..600}
	for folder in p*; do echo "{\"scripts\": {\"test\": \"jest\"}}" >"$folder/package.json"; done
	exits 0 capped rein detect && says "first 500 projects" && says "path: p599"
	never_says p600
'

test_case 'a spec of 4 MB is read, and its thousands of scenarios are traced quickly' '
	harnessed "test: x"
	spec=openspec/specs/cap/spec.md
	put $spec "## Purpose" "At least fifty characters that say what this capability is for." "## Requirements" \
		"$(repeat 40000 "### Requirement: R&\nIt SHALL.\n#### Scenario: S&\n- it does")"
	repeat 40000 "# @scenario cap/s&\ndef test_&(): f()" | put tests/test_all.py
	pad $spec $((4 * MB))
	CPU=6 exits 0 capped rein trace && says "40000 of 40000"
	echo >>$spec
	exits 1 capped rein change validate && says "4 MB"
'

test_case 'the status of hundreds of changes takes little time and memory' '
	harnessed "test: x"
	text=$(repeat 10 "### Requirement: R&\nIt SHALL.\n#### Scenario: S&\n- it does")
	for i in {1..300}; do
		put "openspec/changes/c$i/specs/cap$i/spec.md" "## ADDED Requirements" "$text"
	done
	exits 0 capped rein status --json
	json_is ".changes | length" 300
'

test_case 'archiving makes no spec larger than rein can read again' '
	harnessed "test: x"
	framed
	spec=openspec/specs/greetings/spec.md
	put $spec "## Purpose" "$(repeat 40000 "$(printf "%099d" 0)")" "## Requirements" "### Requirement: Old" "It SHALL." \
		"#### Scenario: One" "- it does"
	head -c $((4 * MB - 10 - $(wc -c <$spec))) <(yes "$(printf "%099d" 0)") >>$spec
	commit_all
	exits 1 capped rein change archive greet --yes && says "4 MB"
	equal "$(git status --porcelain)" ""
'

test_case 'a brief may have 20 KB, and its list 1,000 features' '
	flow_project
	brief=$SCRATCH/brief.md
	put "$brief" "A program that greets." && pad "$brief" 20480
	for call in 1 2; do
		jq -n "[range(1002 - $call) | {id: ., description: \"It works.\", acceptance: \"./try \\(.)\", passes: false}]" >"$SCRATCH/list.$call"
		plays initialiser.$call "cp $SCRATCH/list.$call openspec/changes/brief/features.json" "echo Listed."
	done
	exits 4 capped rein implement --features "$brief"
	says "from 1 to 1,000 features" && says "rein approve brief"
	echo >>"$brief"
	exits 2 capped rein implement --features "$brief" && says "over 20 KB"
'

test_case 'a reviewer may report 100 findings' '
	flow_project
	git switch -qc topic && repeat 101 "const value& = 1;" >src/a.js && commit_all
	reports() {
		jq -n "{findings: [range($1) + 1 | {severity: \"minor\", file: \"src/a.js\", line: ., quote: \"const value\\(.) = 1;\",
			message: \"Odd.\", fix: \"Mend it.\"}]}" >"$SCRATCH/answer"
		plays code-reviewer "cat $SCRATCH/answer"
	}
	reports 101 && exits 3 capped rein review && says "more than 100 findings"
	reports 100 && exits 0 capped rein review && says "100 minor"
'

test_case 'a task or a harness past a limit is refused, with the limit' '
	project
	harness=$SCRATCH/harness
	refused() { exits 2 capped rein eval "$TASKS" --harness "$harness" && says "$1"; }
	task a "$SOLVES"
	put "$harness/hooks/slow.json" "{\"event\": \"stop\", \"command\": \"true\", \"timeout\": 601}"
	refused "from 1 to 600"
	sed -i s/601/600/ "$harness/hooks/slow.json"
	mkdir "$harness/scripts" && repeat 2000 "$harness/scripts/&" | xargs touch
	refused "at most 2000 files"
	rm -r "$harness/scripts"
	pad "$TASKS/a/instruction.md" $((MB + 1))
	refused "over 1 MB"
'

test_case 'a trial that leaves over 2 GB has no score' '
	project
	task a "$SOLVES; truncate -s 2049M large"
	exits 3 capped rein eval "$TASKS" && says "more than 2 GB"
'

test_done
