# shellcheck shell=bash disable=SC2034 # the tests use these variables
# For the tests of eval and prune: tasks, and an agent that runs a task's instruction as a shell script.

SOLVES='echo 42 >answer'
NEEDS_MAGIC='if grep -rqs magic AGENTS.md .agents; then echo 42 >answer; fi'

# project [COMMAND-LINE...]: as `harnessed`, with that agent. Its tasks are in $TASKS.
# shellcheck disable=SC2120 # the lines come from the cases
project() {
	TASKS=$SCRATCH/tasks
	harnessed "${@:-lint: "true"}"
	printf '%s\n' 'workflow: {agent: script}' 'agents:' '  script: {run: "sh {prompt} && echo Done."}' >>.harness/config.yaml
	commit_all 'Add an agent'
}

# task NAME INSTRUCTION [HIDDEN-TEST]
task() {
	put "$TASKS/$1/instruction.md" "$2"
	put "$TASKS/$1/environment/name" "$1"
	put "$TASKS/$1/tests/test.sh" '#!/bin/sh' "${3:-grep -qx 42 answer}"
}
