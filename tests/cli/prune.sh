#!/usr/bin/env bash
# rein prune, with an agent that runs each task's instruction as a shell script.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../task-lib.sh
. "$SOURCE/tests/task-lib.sh"

skill() {
	put ".claude/skills/$1/SKILL.md" --- "name: $1" 'description: Use it always.' --- "$2"
}

# Only the skill "useful" lets the agent solve the two tasks.
furnished() {
	project
	put src/main.sh 'true'
	put AGENTS.md '# Map' '' '## Layout' '' 'The parser is in `src/parser.sh`.' '' '```' '## No heading' '```' '' \
		'## Security' '' 'Print no key.'
	put .claude/rules/style.md '# Style' '' '## Names' '' 'Spell them out.'
	skill useful 'The answer is magic.'
	skill idle 'Read `src/gone.sh` first.'
	commit_all
	task a "$NEEDS_MAGIC"
	task b "$NEEDS_MAGIC"
}

test_case 'alone, it lists the components with the free evidence and spends nothing' '
	furnished
	cd src
	json 0 prune
	json_is "[.components[].name] | join(\" \")" "memory rules/style skills/idle skills/useful system system/layout system/security"
	json_is "[.components[] | select(.findings != []) | .name]" "[\"skills/idle\",\"system/layout\"]"
	json_is "[.components[] | select(.safety) | .name]" "[\"system\",\"system/security\"]"
	exits 0 rein prune
	says "src/parser.sh"
	says "No run was spent"
	exits 3 rein prune idle
	says "src/gone.sh"
	says "INCONCLUSIVE: skills/idle"
	says "--tasks DIR"
	not test -e ../.git/rein/experiments
'

test_case 'what every run needs is kept after eight pairs, however many run at once' '
	furnished
	json 0 prune skills/useful --tasks "$TASKS" --jobs 1
	json_is "[.verdict, .outcome, .test.pairs, .test.helped, .spent.runs]" "[\"APPROVE\",\"KEEP\",8,8,16]"
	head -n 2 "$SCRATCH/errors" | grep -q "16 to 400 runs"
	json 0 prune skills/useful/ --tasks "$TASKS" --jobs 6
	json_is "[.outcome, .test.pairs, .spent.runs, .spent.reused]" "[\"KEEP\",8,2,16]"
'

test_case 'what changes nothing gets REMOVE, and stays where it is' '
	furnished
	exits 0 rein prune skills/idle --tasks "$TASKS" --margin 0.5
	says "REMOVE: skills/idle"
	says "14 pairs of runs on 2 tasks"
	says "Nothing was removed"
	equal "$(git status --porcelain)" ""
'

test_case 'a section goes alone, and the rest of its file stays' '
	project
	put AGENTS.md "## First" "Dull." "## Second" "### Deeper" "It is magic." "## Third" "Dull too."
	task a "$NEEDS_MAGIC; grep -q \"Dull too\" AGENTS.md || exit 9"
	json 3 prune system/second --tasks "$TASKS" --max-pairs 1
	json_is ".test | [.helped, .hurt, .unscored]" "[1,0,0]"
'

test_case 'a spent budget is INCONCLUSIVE, a halt is a STALL, and both go on with the same pairs' '
	furnished
	json 3 prune useful --tasks "$TASKS" --max-runs 7
	json_is "[.verdict, .outcome, .test.pairs, .spent.runs]" "[\"ABSTAIN\",\"INCONCLUSIVE\",3,6]"
	exits 3 rein prune useful --tasks "$TASKS" --max-pairs 4
	says "does not show that it has no effect"
	rein halt
	exits 5 rein prune useful --tasks "$TASKS"
	rein halt --lift
	json 0 prune useful --tasks "$TASKS"
	json_is "[.outcome, .test.pairs, .spent.runs, .spent.reused]" "[\"KEEP\",8,8,8]"
	equal "$(find .git/rein/experiments -type f | wc -l)" 1
'

test_case 'the runs of an eval are used again, each once' '
	furnished
	exits 0 rein eval "$TASKS/a" --runs 2
	json 3 prune useful --tasks "$TASKS/a" --max-pairs 3
	json_is "[.test.helped, .spent.runs, .spent.reused]" "[3,4,2]"
'

test_case 'tasks that never pass, or give no reward, remove nothing' '
	furnished
	task hard true
	exits 3 rein prune idle --tasks "$TASKS/hard" --margin 0.5
	says "these tasks cannot tell"
	task mute "$SOLVES" "false && echo 1 >/logs/verifier/reward.txt"
	exits 3 rein prune idle --tasks "$TASKS/mute"
	says "5 of 5 pairs have no score"
'

test_case 'safety rules are kept without a run' '
	furnished
	echo "rules: [{id: contracts, protect: [src/main.sh]}]" >>.harness/config.yaml
	put "$SCRATCH/h/guardrails.md" "Delete nothing."
	put "$SCRATCH/h/hooks/fence.json" "{\"event\": \"before-tool\", \"command\": \"scripts/fence\"}"
	put "$SCRATCH/h/hooks/verify.json" "{\"event\": \"stop\", \"command\": \"true\"}"
	put "$SCRATCH/h/scripts/fence" "exit 2"
	for name in guardrails.md hooks/fence scripts/fence; do
		json 0 prune "$name" --tasks "$TASKS" --harness "$SCRATCH/h"
		json_is "[.outcome, .safety, has(\"spent\")]" "[\"KEEP\",true,false]"
	done
	exits 0 rein prune system --tasks "$TASKS"
	says "never pruned on pass rate"
	exits 2 rein prune contracts --tasks "$TASKS"
	says "never pruned on pass rate"
	exits 2 rein prune hooks/verify --tasks "$TASKS" --harness "$SCRATCH/h"
	says "script runs no hooks"
'

test_case 'the rules that init writes into the map are guardrails' '
	new_repo
	put Makefile "test:" "	true"
	commit_all
	rein init --yes --agent none || true
	json 0 prune
	json_is "[.components[] | [.name, .safety]]" "[[\"guardrails\",true],[\"system\",false],[\"system/project-map\",false]]"
'

test_case 'a wrong call says what to do' '
	project
	exits 3 rein prune
	says "to prune"
	skill useful "Text."
	exits 2 rein prune skills/usefull
	says "skills/useful"
	exits 2 rein prune --tasks "$TASKS"
	says "needs a component"
	exits 2 rein prune a b
	says "one component at a time"
	exits 2 rein prune useful --margin 10%
	says "such as 0.1"
	cd "$SCRATCH"
	exits 2 rein prune
	says "name the folder of a harness"
'

test_done
