#!/usr/bin/env bash
# Uses rein until it has stored each of its formats, and keeps all of it as stored/VERSION.tar.gz for tests/cli/stored.sh.
# shellcheck source=sample-lib.sh
. "$(dirname "$0")/sample-lib.sh"

# In the folder `project`: what init installed, a baseline, a session with a refusal and an undo copy, and a run
# that has done the first of its two tasks.
store_project() {
	mkdir project && cd project || return
	flow_project 'rules:' '  - {id: tidy, text: {in: "src/**", never: TODO}}'
	put src/old.txt 'TODO: an old debt'
	put AGENTS.md '# Ours' '' 'Keep it short.'
	exits 0 rein baseline
	commit_all 'Accept the debt'
	exits 0 rein init --yes --agent claude,codex,gemini,opencode --ci github
	exits 0 rein learn --yes 'It skips the warnings.' --command 'cc *' --fix 'Run make.'
	commit_all 'Add the harness'

	approved greet
	plays implementer.2 'rein halt'
	exits 5 rein implement greet
	exits 0 as_person rein halt --lift
	git switch -qc topic && put src/topic.txt topic && commit_all Topic
	exits 0 rein review

	echo '# not committed' >>tests/name.sh
	begin
	put notes/draft.txt 'never committed' && chmod 750 notes/draft.txt
	before_shell 'rm notes/draft.txt' && silent && rm -r notes
	before_shell 'npm publish' && refused publish-package
	edit src/name.txt stranger
	stop && refused 'tests/name.sh: failed'
}

# In the folder `lab`: trials, an experiment of each kind, and an adopted edit with its lesson.
store_lab() {
	cp -R "$SOURCE"/kit/demo/{agent.sh,tasks} .
	mkdir lab && cd lab || return
	harnessed 'test: sh check.sh'
	printf '%s\n' 'workflow: {agent: demo}' "agents: {demo: {run: 'sh $SAMPLE/agent.sh {prompt}'}}" >>.harness/config.yaml
	put .claude/skills/tdd/SKILL.md --- 'name: tdd' 'description: Tests first.' ---
	commit_all 'Add an agent'
	exits 1 rein eval ../tasks --runs 1
	exits 3 rein prune skills/tdd --tasks ../tasks --max-pairs 1
	exits 0 rein improve ../tasks/1-total
	exits 0 as_person rein approve "$(grep -o -m 1 'edit-[0-9a-f]*' "$OUT")" <<<y
	commit_all 'Adopt an edit'
}

test_case 'a sample is stored' '
	archive=$SOURCE/tests/promises/stored/$(rein --version | grep -Eo "[0-9]+(\.[0-9]+)+").tar.gz
	[ ! -e "$archive" ] || fail "$archive exists, and a release may have stored it"
	put "$HOME/.gitconfig" "[init]" "templateDir ="
	empty_sample
	(store_project)
	(store_lab)
	tar -cz --owner=0 --group=0 --numeric-owner --sort=name -f "$archive" ./*
'

test_done
