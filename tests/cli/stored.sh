#!/usr/bin/env bash
# What each release stored still opens whole. tests/promises/store.sh makes a sample, and tells what is in it.
# shellcheck source=../promises/sample-lib.sh
. "$(dirname "$0")/../promises/sample-lib.sh"

open_sample() {
	empty_sample
	tar -xzmf "$archive"
	cd "$1" || exit
}

for archive in "$SOURCE"/tests/promises/stored/*.tar.gz; do
	version=$(basename "$archive" .tar.gz)

	test_case "$version: the journal verifies, and takes further records" '
		open_sample project
		records=$(wc -l <.git/rein/journal.jsonl)
		exits 0 rein log --limit 1000
		equal "$(wc -l <"$OUT")" "$records"
		exits 0 rein log show "$(awk "/npm publish/ { print \$1 }" "$OUT")" --json
		json_is "[.record.verdict, .record.rule]" "[\"BLOCKED\",\"publish-package\"]"
		before_shell "git push --force origin main"
		exits 0 rein log verify --json
		json_is .records $((records + 1))
	'

	test_case "$version: the config and the baseline judge as they did, also after migrate" '
		open_sample project
		for _ in before after; do
			exits 0 rein check tidy --no-cache
			put src/new.txt TODO
			exits 1 rein check tidy && says src/new.txt && never_says src/old.txt
			rm src/new.txt
			exits 1 rein explain -- "cc main.c" && says no-cc
			exits 0 rein migrate --yes
		done
	'

	test_case "$version: the installed hooks answer, and update and uninstall know what init wrote" '
		open_sample project
		exits 0 rein update --yes
		exits 0 rein doctor --no-run --agent claude,opencode
		exits 0 rein uninstall --yes
		git add -A
		equal "$(git diff --cached --name-only ":/Accept the debt" | paste -sd " ")" ".harness/config.yaml src/name.txt src/topic.txt tests/name.sh"
	'

	test_case "$version: an undo copy comes back with its mode" '
		open_sample project
		exits 0 rein undo
		equal "$(stat -c %a notes/draft.txt) $(cat notes/draft.txt)" "750 never committed"
	'

	test_case "$version: a session goes on, and its refusal can be approved" '
		open_sample project
		stop && refused "attempt 2 of 3"
		exits 0 as_person rein approve "$(basename .git/rein/approvals/*.refused.json .refused.json)"
		before_shell "npm publish" && silent
	'

	test_case "$version: a run keeps its approval, and goes on after its first task" '
		open_sample project
		exits 0 rein status --json
		json_is ".changes[] | [.name, .approved, .tasks_done, .tasks]" "[\"greet\",true,1,2]"
		exits 0 rein implement greet
		equal "$(runs implementer)" 1
		cd ../project-greet
		exits 0 rein trace
		says "Say hello" openspec/changes/greet/run-report.md
	'

	test_case "$version: stored trials are not run again" '
		open_sample lab
		git switch -q --detach HEAD~1
		json 1 eval ../tasks --runs 1
		json_is "[.spent.runs, .spent.reused, .arms[0].runs]" "[0,2,2]"
	'

	test_case "$version: the report has the experiments and the adopted edit" '
		open_sample lab
		exits 0 rein report --since 2000-01-01 --output -
		for text in "0 of 2 runs passed" skills/tdd edit-a9264119 "its claim held in 1 of 1 run"; do says "$text"; done
	'

	for kept_in in .git/rein/improve .harness/lessons; do
		test_case "$version: a lesson in $kept_in alone reaches the editors of another task" '
			open_sample lab
			mv $kept_in "$SCRATCH/kept" && rm -rf .git/rein/improve .harness/lessons && mv "$SCRATCH/kept" $kept_in
			json 0 improve ../tasks/2-slug --full --no-control
			json_is ".tasks[0].informed" true
		'
	done
done

test_done
