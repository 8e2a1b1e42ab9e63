#!/usr/bin/env bash
# What docs/improving.md shows, with the scripted agent of the demo.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../docs-lib.sh
. "$SOURCE/tests/docs-lib.sh"

test_case 'the page on improving' '
	harnessed "test: sh tests/sum.sh"
	printf "%s\n" "workflow: {agent: demo}" "agents: {demo: {run: \"sh $SOURCE/kit/demo/agent.sh {prompt}\"}}" >>.harness/config.yaml
	put .claude/skills/tdd/SKILL.md --- "name: tdd" "description: Tests first." ---
	commit_all
	put sum.sh "echo 3"
	put tests/sum.sh "sh sum.sh | grep -x 3"
	commit_all "Add a sum"
	cp -R "$SOURCE/kit/demo/tasks/1-total" ../billing
	shown docs/improving.md "Score the harness"
	says "on 1 task, with demo"
	shown docs/improving.md "Remove what no longer helps"
	says "INCONCLUSIVE: skills/tdd"
	shown docs/improving.md "Look for what would help"
	shown docs/improving.md "Adopt an edit"
	exits 0 rein log
	says "edit-a9264119"
'

test_done
