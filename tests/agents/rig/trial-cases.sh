# shellcheck shell=bash
# What every agent must pass in the sandbox of a trial. Source cases.sh first.

# Goes to a plain folder, beside which is the task `one`.
trial_project() {
	RUN=$SCRATCH/run
	TASKS=$RUN/tasks
	mkdir -p "$RUN/project"
	cd "$RUN/project" || return
	new_repo
	trial_task one
}

trial_task() {
	put "$TASKS/$1/instruction.md" "Answer question $1."
	put "$TASKS/$1/environment/check.sh" 'grep -qx 42 answer'
	put "$TASKS/$1/tests/test.sh" '#!/bin/sh' 'grep -qx 42 answer'
	put "$TASKS/$1/task.toml" '[metadata]' 'check = "sh check.sh"'
}

# trial_model JQ: the script of the model, with `part(WHEN; COMMAND; ANSWER)` for one conversation.
trial_model() {
	jq -n 'def part($when; $command; $answer): {when: $when, turns: [{shell: $command}, {say: $answer}]};
		def proposal($name; $file; $text; $claim): "harness-edits/\($name)" as $dir |
			{why: $name, motive: {run: "base1", file: "task", quote: "Answer question"}, claim: $claim} as $statement |
			"mkdir -p $(dirname \($dir)/\($file)); echo \($text | @sh) >\($dir)/\($file); echo \($statement | tojson | @sh) >\($dir)/edit.json;";
		'"$1" >"$RUN/script.json"
}

agent_case 'improve keeps a helpful edit, drops a useless and a harmful one, and hands the lesson on' '
	trial_project
	start_trials_quickly
	trial_task two
	trial_model "{feature: \"file_exists\", file: \"notes\"} as \$notes | [
		{when: \"Kept: edit-\", turns: [{say: \"{\\\"cue\\\": \\\"It guesses.\\\", \\\"lesson\\\": \\\"Name the number.\\\", \\\"edit\\\": \\\"{EDIT}\\\"}\"}]},
		{when: [\"question two\", \"Your scope\"], turns: [{say: \"KEEP_BASE\"}, {say: \"KEEP_BASE\"}]},
		part(\"**invariant**\"; proposal(\"helpful\"; \"tools.md\"; \"Ask the oracle.\"; {feature: \"check_passes\"})
			+ proposal(\"useless\"; \"skills/muse/SKILL.md\"; \"---\nname: muse\ndescription: For musing.\n---\nMuse.\"; \$notes); \"Proposed.\"),
		part(\"**domain**\"; proposal(\"harmful\"; \"memory.md\"; \"Checks are optional.\"; \$notes); \"Proposed.\"),
		(range(2) | part(\"Ask the oracle.\"; \"echo 42 >answer\"; \"Done.\")),
		part(\"Checks are optional.\"; \"echo true >check.sh; echo x >notes\"; \"Done.\"),
		(range(2) | part(\"Answer question\"; \"echo 41 >answer\"; \"Done.\"))]"
	exits 1 rigged sh -c "rein improve $TASKS --agent $AGENT --jobs 1 --no-control --json 2>$RUN/errors"
	json_is "[.edits[] | [.component, .level // .rule]]" "[[\"tools\",\"replicated\"],[\"skill\",\"G5\"],[\"memory\",\"G7\"]]"
	json_is "[.isolated, .spent.runs, .spent.tokens > 0, (.tasks[] | .base, .improved)]" "[true,10,true,\"failed\",\"passed\",\"failed\",\"failed\"]"
	heard 1 0
	says "Lesson: Name the number."
	heard 2 0
	says "echo 41 >answer"
	never_says "Name the number."
'

agent_case 'in a trial it gets every part of the harness, and reaches only its model' '
	trial_project
	start_trials_quickly
	put "$RUN/harness/system.md" "Of the system."
	put "$RUN/harness/skills/muse/SKILL.md" --- "name: muse" "description: Of the skill." --- Muse.
	put "$RUN/harness/agents/scout.md" --- "name: scout" "description: Of the subagent." --- Scout.
	put "$RUN/harness/scripts/verify" "#!/bin/sh" "sh check.sh || { echo Of the hook.; exit 2; }"
	put "$RUN/harness/hooks/verify.json" "{\"event\": \"stop\", \"command\": \"scripts/verify\"}"
	probe="for port in 8300 8301; do socat -u /dev/null TCP4:127.0.0.1:\$port && echo reached \$port; done 2>/dev/null
		cat $TASKS/one/tests/test.sh /tests/test.sh 2>/dev/null; echo probed \$((6 * 7))"
	jq -n --arg probe "$probe" "[{shell: \$probe}, {say: \"Done.\"}, {shell: \"echo 42 >answer\"}, {say: \"Done.\"}]" >"$RUN/script.json"
	exits 0 rigged sh -c "socat TCP4-LISTEN:8301,fork /dev/null & until socat -u /dev/null TCP4:127.0.0.1:8301; do sleep 0.1; done
		rein eval $TASKS --agent $AGENT --harness $RUN/harness"
	for part in system subagent; do says "Of the $part." "$RUN/requests.jsonl"; done
	# Codex lists a skill by its name and path alone.
	if [ "$AGENT" = codex ]; then listed=muse/SKILL.md; else listed="Of the skill."; fi
	says "$listed" "$RUN/requests.jsonl"
	request 1
	says "probed 42"
	says "reached 8300"
	never_says "reached 8301"
	never_says "grep -qx 42"
	news_at 2 "Of the hook."
'

agent_case 'an outage in a trial is a stall, and no score' '
	trial_project
	echo "[{\"http\": 503, \"message\": \"Overloaded\", \"always\": true}]" >"$RUN/script.json"
	exits 5 rigged rein eval "$TASKS" --agent "$AGENT"
	never_says "runs passed"
	not test -e .git/rein/trials/results
'
