#!/usr/bin/env bash
# The commands that the pages on agents and the workflow show.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../docs-lib.sh
. "$SOURCE/tests/docs-lib.sh"
# shellcheck source=../ship-lib.sh
. "$SOURCE/tests/ship-lib.sh"

# The reader approves at a terminal.
rein() {
	if [ "$1" = approve ]; then NO_COLOR=1 as_person rein "$@"; else command rein "$@"; fi
}

test_case 'agents.md' '
	harnessed "test: echo 1 passed"
	shown docs/agents.md
	says "does not trust this project"
'

test_case 'workflow.md' '
	flow_project && github_start
	framed && mv openspec "$SCRATCH/framing"
	plays triage "echo $(printf %q "{\"vague\": false, \"behaviour\": true, \"data\": false, \"contract\": false, \"architecture\": false}")"
	plays framer "cp -R $SCRATCH/framing/. openspec" "echo Framed."
	shown docs/workflow.md
	shipped_once
'

test_case 'reference/runs.md' '
	flow_project
	put brief.md "A program that greets."
	put "$SCRATCH/features" "[{\"id\": 1, \"description\": \"It greets.\", \"acceptance\": \"test -f src/hello.txt\", \"passes\": false}]"
	plays initialiser "cp $SCRATCH/features openspec/changes/brief/features.json" "echo Listed."
	plays implementer "echo hello >src/hello.txt" "echo Done."
	shown docs/reference/runs.md
	says "brief is done"
'

test_case 'reference/triage.md' '
	flow_project
	shown docs/reference/triage.md
'

test_case 'reference/shipping.md' '
	built "auto: true"
	shown docs/reference/shipping.md
	shipped_once
'

test_case 'reference/review.md' '
	flow_project && git switch -qc cart
	put src/cart.js "export function total(items) {" "const discount = items[0].price / 10;" "}" && commit_all
	answer() { printf "echo %q" "$(jq -nc "{findings: [{severity: \"important\", file: \"src/cart.js\", line: 1} + $1]}")"; }
	plays code-reviewer "$(answer "{quote: \"const discount = items[0].price / 10;\", message: \"An empty cart crashes.\", fix: \"Return 0 for it.\"}")"
	plays security-reviewer "$(answer "{quote: \"eval(request.body)\", message: \"The body is evaluated.\"}")"
	shown docs/reference/review.md
'

test_done
