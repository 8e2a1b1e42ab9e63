#!/usr/bin/env bash
# rein eval, with an agent that runs each task's instruction as a shell script.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../task-lib.sh
. "$SOURCE/tests/task-lib.sh"

test_case 'every run passes: APPROVE, after an estimate, and a second call spends nothing' '
	project
	task a "$SOLVES"
	task b "$SOLVES"
	exits 0 rein eval "$TASKS" --runs 2
	says "APPROVE: 4 of 4 runs passed on 2 tasks, with script"
	says "51-100% on these tasks, 34-100% on others like them"
	says "tokens unknown"
	head -n 1 "$OUT" | grep -q "4 runs"
	mkdir sub && cd sub
	json 0 eval "$TASKS" --runs 3
	json_is "[.spent.runs, .spent.reused, .isolated, .arms[0].passed]" "[2,4,true,6]"
	json_is "[.spent.tokens, .arms[0].tokens]" "[null,null]"
	exits 0 rein log
	says "eval"
'

test_case 'a failed run is REVISE, and names its task and its diff' '
	project
	task good "$SOLVES"
	task bad "echo 41 >answer"
	json 1 eval "$TASKS"
	json_is "[.verdict, .arms[0].rate, .findings[0].rule]" "[\"REVISE\",0.5,\"eval-failed\"]"
	json_is "[.tasks[] | [.name, .passed]]" "[[\"bad\",0],[\"good\",1]]"
	says "+41" "$(jq -r ".findings[0].fix | split(\" \") | last" "$OUT")"
'

test_case 'a reward file outweighs the exit status, and a part of the reward is no pass' '
	project
	task part "$SOLVES" "echo 0.5 >/logs/verifier/reward.txt"
	task whole "$SOLVES" "echo 1 >/logs/verifier/reward.txt; exit 1"
	json 1 eval "$TASKS"
	json_is "[.arms[0].reward, .tasks[].passed]" "[0.75,0,1]"
'

test_case 'a missing reward or a crashed agent is no score' '
	project
	task good "$SOLVES"
	task mute "$SOLVES" "false && echo 1 >/logs/verifier/reward.txt"
	task crash "exit 7"
	json 3 eval "$TASKS"
	json_is "[.verdict, .arms[0].runs, .arms[0].unscored, .arms[0].rate]" "[\"ABSTAIN\",1,2,1]"
	json_is "[.findings[].fix | contains(\"reward.txt\")]" "[false,true]"
	json 3 eval "$TASKS/mute"
	json_is ".arms[0] | has(\"rate\")" false
'

test_case 'neither the hidden tests nor the solution reach the agent' '
	project
	task a "ls -d \"$TASKS/a/solution\" \"$TASKS/a/tests\" ../solution /solution /tests/test.sh 2>/dev/null >seen; $SOLVES" \
		"test -f answer && test -f seen && test ! -s seen"
	put "$TASKS/a/solution/solve.sh" "$SOLVES"
	exits 0 rein eval "$TASKS"
	rm -r "$TASKS/a/environment"
	ln -s . "$TASKS/a/environment"
	exits 2 rein eval "$TASKS"
	says "a symlink puts tests/ within the agent"
'

test_case 'a comparison claims no more than the runs show' '
	project
	put AGENTS.md "The answer is magic."
	for name in a b c d e f; do task $name "$NEEDS_MAGIC"; done
	json 0 eval "$TASKS"/[ab] --against none
	json_is "[.comparison.shown, .comparison.pairs.better, .comparison.pairs.p]" "[\"nothing\",2,0.5]"
	exits 0 rein eval "$TASKS"/[ab] --against none --runs 3
	says "on these tasks; whether that holds on others is not shown"
	json 0 eval "$TASKS" --against none
	json_is .comparison.shown such-tasks
	exits 1 rein eval "$TASKS" --harness none --against project
	says "With the project'\''s harness more runs pass than with no harness"
	put "$SCRATCH/copy/system.md" "The answer is magic."
	exits 2 rein eval "$TASKS" --against "$SCRATCH/copy"
	says "are the same"
'

test_case 'the harness of a project has its map, rules, skills, subagents and adopted edits, each once' '
	project
	put AGENTS.md "Map line."
	put CLAUDE.md "@AGENTS.md" "" "Second map."
	ln -s AGENTS.md GEMINI.md
	put .claude/rules/style.md --- "paths: [src/**]" --- "Rule line."
	put .agents/rules/style.md "Rule line."
	put .claude/skills/tdd/SKILL.md --- "name: tdd" "description: Tests first." --- "Skill line."
	put .codex/agents/scout.toml "description = \"Looks.\"" "developer_instructions = \"\"\"" "Say \\\"found\\\"." "\"\"\""
	put .harness/lessons/harness/tools.md "Adopted line."
	task a "cat AGENTS.md .agents/skills/tdd/SKILL.md .agents/agents/scout.md >seen" false
	json 1 eval "$TASKS"
	diff=$(jq -r ".findings[0].fix | split(\" \") | last" "$OUT")
	for line in "Map line." "Second map." "For src/**:" "Rule line." "Skill line." "Say \"found\"." "Adopted line."; do
		equal "$(grep -cF -- "$line" "$diff")" 1
	done
	never_says "@AGENTS.md" "$diff"
'

test_case 'a budget or a halt is a STALL with no score, and the same command goes on' '
	project
	task a "$SOLVES"
	json 5 eval "$TASKS" --runs 5 --max-runs 2 --max-tokens 9
	equal "$(grep -c "script reported no tokens" "$SCRATCH/errors")" 1
	json_is "[.verdict, .spent.runs, has(\"arms\")]" "[\"STALL\",2,false]"
	rein halt
	json 5 eval "$TASKS" --runs 5
	rein halt --lift
	json 0 eval "$TASKS" --runs 5
	json_is "[.spent.runs, .spent.reused]" "[3,2]"
'

test_case 'task.toml gives the domain, and what cannot be honoured is said' '
	project
	task a "$SOLVES"
	task b "$SOLVES"
	put "$TASKS/a/environment/Dockerfile" "FROM scratch"
	put "$TASKS/a/task.toml" "[metadata] # about it" "category = \"other\"" "notes = \"\"\"" "domain = 3" "\"\"\"" \
		"domain = '\''web apps'\'' # here" "[agent]" "timeout_sec = 1_200.5" "[environment]" "allow_internet = true"
	put "$TASKS/b/task.toml" "[ \"Metadata\" ]" "'\''category'\'' = \"games\""
	task c "$SOLVES"
	put "$TASKS/c/task.toml" "metadata . category = \"maps\""
	exits 0 rein eval "$TASKS"
	says "a: its Dockerfile is not built"
	says "a: it asks for the network"
	json 0 eval "$TASKS"
	json_is "[.tasks[].domain, (.caveats | length)]" "[\"web apps\",\"games\",\"maps\",2]"
'

test_case 'a BOM and CRLF change nothing, but in test.sh they are named' '
	project
	task a "$SOLVES"
	put "$TASKS/a/task.toml" "[metadata]" "domain = \"web\"" "check = \"test -f answer\""
	put "$SCRATCH/harness/system.md" "Be brief."
	exits 0 rein eval "$TASKS" --harness "$SCRATCH/harness"
	sed -i "s/$/\r/; 1s/^/\xef\xbb\xbf/" "$TASKS"/a/{task.toml,instruction.md} "$SCRATCH/harness/system.md"
	json 0 eval "$TASKS" "$TASKS/a" --harness "$SCRATCH/harness"
	json_is "[.spent.runs, .tasks[].domain]" "[0,\"web\"]"
	sed -i "s/$/\r/" "$TASKS/a/tests/test.sh"
	exits 2 rein eval "$TASKS"
	says "test.sh has CRLF line ends"
'

test_case 'what is wrong with a task or a call is named before anything is spent' '
	project
	refused() {
		task a "$SOLVES"
		(cd "$TASKS/a" && eval "$1")
		exits 2 rein eval "$TASKS" "${@:3}"
		says "$2"
		rm -r "$TASKS"
	}
	refused "rm instruction.md" "has no instruction.md"
	refused "mv instruction.md task.yaml" "older layout"
	refused ": >instruction.md" "instruction.md is empty"
	refused "printf \"\\xff\\xfea\\0\" >instruction.md" "not UTF-8"
	refused "rm -r environment" "has no folder environment/"
	refused "rm -r tests" "has no tests/test.sh"
	refused "mv tests/test.sh tests/run.sh" "has no test.sh"
	refused ": >tests/test.sh" "would pass any run"
	refused "put task.toml [agent] \"timeout_sec = soon\"" "task.toml:2: agent.timeout_sec must be a number"
	refused "put task.toml [metadata] \"check = make\"" "metadata.check must be a text in quotes"
	refused "put task.toml \"agent = { timeout_sec = 5 }\"" "write it under [agent]"
	refused "printf \"[agent]\\rtimeout_sec = 5\\r\" >task.toml" "task.toml has lines that end in a CR alone"
	refused "put task.toml [agent] timeout_sec=5 timeout_sec=6" "task.toml:3: agent.timeout_sec is there twice"
	refused "printf \"true\\r\\n\" >>tests/test.sh" "a shell cannot run"
	refused "head -c 1100000 /dev/zero | tr \"\\0\" a >instruction.md" "instruction.md"
	refused "rm -r ./*" "holds no task"
	refused true "--runs takes a whole number" --runs 0
	refused true "goes only with --from-commits" --output x
	refused "put ../.h/notes.txt x" "notes.txt is no part of a harness" --harness "$TASKS/.h"
	refused "put ../.h/hooks/x.json {}" "x.json is no hook: its event must be" --harness "$TASKS/.h"
	refused "put ../.h/system.md \"$(printf "caf\\xe9")\"" "system.md is not UTF-8" --harness "$TASKS/.h"
	refused "mkdir ../.h; ln -s ../a/instruction.md ../.h/system.md" "is a symlink" --harness "$TASKS/.h"
	exits 2 rein eval nowhere
	says "cannot read the tasks in nowhere"
	exits 2 rein eval
	says "--from-commits"
	not test -e .git/rein/experiments
'

history() {
	project 'test: for t in tests/*.sh; do sh "$t"; done'
	put AGENTS.md 'The map.'
	put Dockerfile 'FROM scratch'
	put .gitattributes 'tests export-ignore'
	put lib.sh 'double() { echo $(($1 + 2)); }'
	put tests/old.sh '. ./lib.sh; test "$(double 3)" = 5'
	commit_all 'Start'
	git tag start
	put lib.sh 'double() { echo $(($1 * 2)); }'
	git rm -q tests/old.sh
	put 'tests/new one.sh' '. ./lib.sh; test "$(double 3)" = 6'
	commit_all $'Make double multiply\n\nSigned-off-by: test <test@example.com>'
	echo '# Arithmetic.' >>lib.sh
	put tests/zero.sh '. ./lib.sh; test "$(double 0)" = 0'
	commit_all 'Test zero'
	echo '# More.' >>lib.sh
	commit_all 'Only code'
	echo 'half() { sh vendor/half "$1"; }' >>lib.sh
	put tests/half.sh '. ./lib.sh; test "$(half 4)" = 2'
	commit_all 'Add half'
}

test_case 'from commits: only what fails before and passes after becomes a task' '
	history
	cd tests
	json 0 eval --from-commits start.. --output "$TASKS"
	json_is "[.commits[] | [.subject, .state]]" "[[\"Make double multiply\",\"made\"],[\"Test zero\",\"dropped\"],[\"Add half\",\"dropped\"]]"
	says "its tests pass even without it"
	says "vendor/half"
	equal "$(git status --porcelain)" ""
	made=$TASKS/$(ls -A "$TASKS")
	says "Make double multiply" "$made/instruction.md"
	never_says Signed-off-by "$made/instruction.md"
	equal "$(cd "$made/environment" && find . -type f | sort | xargs)" "./.gitattributes ./Dockerfile ./lib.sh ./tests/old.sh"

	put "$made/instruction.md" "rm tests/*"
	exits 1 rein eval "$TASKS"
	never_says Dockerfile
	put "$made/instruction.md" "sed -i \"s/+/*/\" lib.sh"
	exits 0 rein eval "$TASKS"
	(cd "$made/environment" && ../solution/solve.sh && ../tests/test.sh)
'

test_case 'from commits: --copy adds what git lacks, and a task that exists is left alone' '
	history
	exits 3 rein eval --from-commits HEAD~1.. --output "$TASKS"
	says "add --copy PATH"
	put vendor/half "echo \$((\$1 / 2))"
	exits 0 rein eval --from-commits HEAD~1.. --output "$TASKS" --copy vendor
	says "made 1 task from 1 commit"
	echo "Mine." >"$TASKS/$(ls "$TASKS")/instruction.md"
	exits 0 rein eval --from-commits start.. --output "$TASKS" --test "sh \"tests/new one.sh\""
	says "made 1 task from 4 commits; 1 more had been made before"
	equal "$(cat "$TASKS"/*/instruction.md | grep -c Mine)" 1
'

test_case 'from commits: a wrong range, an empty one and a halt' '
	history
	exits 2 rein eval --from-commits nothing..HEAD --output "$TASKS"
	says "cannot take the range"
	exits 2 rein eval --from-commits start..
	says "needs --output DIR"
	exits 3 rein eval --from-commits HEAD~2..HEAD~1 --output "$TASKS"
	says "no commit in the range changes both code and tests"
	rein halt
	exits 5 rein eval --from-commits start.. --output "$TASKS"
	git rm -qr .harness
	exits 2 rein eval --from-commits start.. --output "$TASKS"
	says "name one with --test COMMAND"
'

test_done
