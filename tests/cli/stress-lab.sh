#!/usr/bin/env bash
# Experiments, killed or out of disk. A mishap must never be scored as a failure of the agent.
# shellcheck disable=SC2034 # survives reads these variables
# shellcheck source=../stress/lib.sh
. "$(dirname "$0")/../stress/lib.sh"
# shellcheck source=../task-lib.sh
. "$SOURCE/tests/task-lib.sh"

# An experiment that decides nothing exits 3, and so does one that cannot start.
NO_ROOM='^ABSTAIN: cannot .*No space left'

# lab_survives STATUS JQ-FILTER ARGUMENT...: the filter picks the result from a report that may spend no further run.
lab_survives() {
	local filter=$2 words=("${@:3}" --jobs 1)
	achieved() {
		cp -a .git "$SAFE/git"
		rein "${words[@]}" --json 2>/dev/null | jq -c "[.spent.runs, $filter]"
		rm -rf .git && mv "$SAFE/git" .git
	}
	survives "$1" "${words[@]}"
}

with_editor() {
	TASKS=$SCRATCH/tasks
	harnessed 'test: sh check.sh'
	put "$SCRATCH/editors/lines" 'invariant() { propose helps tools.md "Use the magic word."; }' 'domain() { :; }'
	printf '%s\n' "trials: {mounts: [$SCRATCH/editors]}" \
		"agents: {script: {run: 'sh $SOURCE/tests/improve-agent.sh {prompt} $SCRATCH/editors/lines'}}" >>.harness/config.yaml
	task one 'if told magic; then run "echo 42 >answer && sh check.sh"; else run guess-the-test; fi'
	put "$TASKS/one/environment/check.sh" 'grep -qx 42 answer'
	put "$TASKS/one/task.toml" '[metadata]' 'check = "sh check.sh"'
	commit_all
}

stress_case 'eval' '
	project && task a "$SOLVES"
	lab_survives 0 ".arms[0].passed" eval "$TASKS"
'

stress_case 'eval says that the journal lacks a result that it could not store' '
	project && task a "$SOLVES"
	MISHAPS=quota AT="^open.*/experiments/" lab_survives 0 ".arms[0].passed" eval "$TASKS"
'

stress_case 'eval --from-commits' '
	project "test: sh tests/all.sh"
	put src/answer 41 && put tests/all.sh "echo 1 passed" && commit_all
	put src/answer 42 && put tests/all.sh "grep -qx 42 src/answer && echo 1 passed" && commit_all "Answer with 42"
	achieved() { (cd "$TASKS" && find ./* -type f -exec cksum {} + | sort); }
	survives 0 eval --from-commits HEAD~1..HEAD --output "$TASKS"
'

stress_case 'prune' '
	project && task a "$NEEDS_MAGIC"
	put .claude/skills/useful/SKILL.md --- "name: useful" "description: Use it always." --- "The answer is magic."
	commit_all
	ADMITS=$NO_ROOM lab_survives 3 .verdict prune useful --tasks "$TASKS" --max-pairs 1
'

stress_case 'improve' '
	with_editor
	lab_survives 0 "[.edits[].verdict]" improve "$TASKS" --no-control
'

stress_case 'improve --confirm' '
	with_editor
	json 0 improve "$TASKS" --no-control
	mv "$TASKS/one" "$TASKS/two" && put "$TASKS/two/environment/name" two
	ADMITS=$NO_ROOM lab_survives 3 .outcome improve --confirm "$(jq -r ".edits[0].id" "$OUT")" "$TASKS" --max-pairs 1
'

stress_case 'approve an edit' '
	with_editor
	json 0 improve "$TASKS" --no-control
	put "$SAFE/answer" y
	AS=as_person INPUT=$SAFE/answer survives 0 approve "$(jq -r ".edits[0].id" "$OUT")"
'

stress_done
