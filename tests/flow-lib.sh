# shellcheck shell=bash
# A project whose model is a shell script, and a change to take through the workflow. Source lib.sh first.

# The agent runs $SCRATCH/ROLE.N for the Nth call in a role, else $SCRATCH/ROLE, else what a good agent would do.
# It keeps each prompt as $SCRATCH/prompts/ROLE.N.
put "$SANDBOX/bin/scripted-agent" <<'AGENT'
#!/bin/bash
ran "$REIN_ROLE"
call=$REIN_ROLE.$(grep -cx -- "$REIN_ROLE" "$SCRATCH/runs")
mkdir -p "$SCRATCH/prompts"
export PROMPT=$SCRATCH/prompts/$call
cp "$1" "$PROMPT"
for script in "$SCRATCH/$call" "$SCRATCH/$REIN_ROLE"; do
	[ -f "$script" ] && exec bash -e "$script"
done
case $REIN_ROLE in
implementer) do-task ;;
*) echo '{"findings": []}' ;;
esac
AGENT

# do-task: builds the greeting that the task in $PROMPT names, or the first that is missing.
put "$SANDBOX/bin/do-task" <<'TASK'
#!/bin/bash
word=$(sed -n 's/^now: .*Say \([a-z]*\).*/\1/p' "${PROMPT:-/dev/null}")
[ -n "$word" ] || if [ -f src/hello.txt ]; then word=goodbye; else word=hello; fi
echo "$word to everyone" >"src/$word.txt"
printf '# @scenario greetings/%s\ngrep -q %s src/%s.txt\n' "$word" "$word" "$word" >"tests/$word.sh"
echo "I added $word."
TASK
chmod +x "$SANDBOX/bin/scripted-agent" "$SANDBOX/bin/do-task"

# plays ROLE[.N] LINE...: what the agent does in that role, or in that call.
plays() {
	local call=$1
	shift
	put "$SCRATCH/$call" "$@"
}

# finds SEVERITY FILE QUOTE: a line for `plays`, with which a reviewer reports one finding.
finds() {
	printf 'echo %q\n' "$(jq -nc --arg severity "$1" --arg file "$2" --arg quote "$3" \
		'{findings: [{$severity, $file, line: 1, $quote, message: "It is impolite.", fix: "Say please."}]}')"
}

# flow_project [CONFIG-LINE...]: the lines follow the commands of the one component, so indented ones add to them.
flow_project() {
	new_repo
	put src/name.txt greeter
	put tests/name.sh 'grep -q greeter src/name.txt'
	put run-tests <<'TESTS'
count=0
for test in tests/*.sh; do
	sh "$test" || { echo "$test: failed"; exit 1; }
	count=$((count + 1))
done
echo "$count passed, 0 failed"
TESTS
	put .harness/config.yaml 'version: 1' 'agents:' '  scripted: {run: "scripted-agent {prompt}"}' \
		'workflow: {agent: scripted}' 'components:' '  app:' '    commands:' '      test: sh run-tests' "$@"
	commit_all Start
}

# name_change [NAME]: sets CHANGE to its folder, and WORKTREE to where it will be built.
name_change() {
	CHANGE=openspec/changes/${1:-greet}
	# shellcheck disable=SC2034 # for the tests
	WORKTREE=$SCRATCH/project-${1:-greet}
}

# framed [NAME]: a whole framing of two tasks, named as by name_change.
framed() {
	name_change "$@"
	put "$CHANGE/.openspec.yaml" 'schema: spec-driven' 'x-track: M'
	put "$CHANGE/proposal.md" '## Why' '' 'Visitors come and go, and the program says not a word to any of them.' '' \
		'## What Changes' '' '- It greets them.'
	put "$CHANGE/tasks.md" '- [ ] 1.1 Say hello' '- [ ] 1.2 Say goodbye'
	put "$CHANGE/specs/greetings/spec.md" <<'SPEC'
## Purpose

What the program says to a visitor who arrives, and to one who leaves again.

## ADDED Requirements

### Requirement: Greetings
The program SHALL greet each visitor.

#### Scenario: Hello
- **WHEN** a visitor comes
- **THEN** it says hello

#### Scenario: Goodbye
- **WHEN** a visitor leaves
- **THEN** it says goodbye
SPEC
}

# shellcheck disable=SC2120 # the arguments come from the cases
approved() {
	framed "$@"
	exits 0 as_person rein approve "${1:-greet}"
}

# The subjects of the commits that the run has made, oldest first, on one line.
subjects() {
	git -C "$WORKTREE" log --reverse --format=%s main.. | paste -sd '|'
}
