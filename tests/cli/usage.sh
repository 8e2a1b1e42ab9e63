#!/usr/bin/env bash
# The command line itself.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

test_case 'every command has help with an example' '
	exits 0 rein --help
	commands=$(sed -n "s/^  \([a-z]*\) .*/\1/p" "$OUT")
	[[ $commands == *check* ]]
	for command in $commands; do
		exits 0 rein "$command" --help
		says "usage: rein $command"
		says "Example:"
	done
'

test_case 'a wrong call exits 2 and suggests the nearest name' '
	harnessed "test: ran test"
	exits 2 rein chek && says "did you mean '\''check'\''"
	exits 2 rein check --no-cahce && says "--no-cache"
	exits 2 rein check --stage comit && says commit
	exits 2 rein check --component ap && says "did you mean '\''app'\''"
	exits 2 rein check --format xml
	exits 2 rein check --stage
	exits 2 rein check --fast --stage ci
	exits 2 rein check --file /etc/passwd && says "outside the repository"
	exits 2 rein check setup
	exits 1 rein hook cursor
	equal "$(runs test)" 0
'

test_case 'outside a repository or a harness, rein says what to do first' '
	exits 2 rein check && says "git init"
	new_repo
	exits 2 rein check && says "rein init"
'

test_case 'commands work from a subfolder, with -C, and in a linked worktree' '
	harnessed "test: pwd >>\$SCRATCH/where"
	mkdir -p a/b
	(cd a/b && exits 0 rein check)
	git worktree add -q --detach "$SCRATCH/linked tree"
	exits 0 rein -C "$SCRATCH/linked tree" check
	equal "$(cat "$SCRATCH/where")" "$PWD"$'\''\n'\''"$SCRATCH/linked tree"
	equal "$(wc -l <.git/rein/journal.jsonl)" 2
'

test_case 'run shows the output, and tells failure from a missing command' '
	harnessed "hello: echo hello" "bad: exit 7" "gone: no-such-tool" "lint: ran whole" "format-file: ran {file}" "format: ran no"
	put a.c x
	exits 0 rein run hello && equal "$(cat "$OUT")" hello
	exits 1 rein run bad && says "status 7"
	exits 3 rein run gone
	exits 3 rein run helo && says "Did you mean '\''hello'\''?"
	exits 0 rein run format --file a.c
	exits 0 rein run lint --file a.c
	exits 3 rein run lint --file a.c --file-only
	equal "$(runs a.c) $(runs whole) $(runs no)" "1 1 0"
'

test_case 'run --json keeps standard output for the report, and gives the status of each command' '
	harnessed "hello: echo hello" "bad: exit 7"
	equal "$(rein run hello --json 2>"$SCRATCH/err" | jq -c .)" \
		"{\"verdict\":\"APPROVE\",\"findings\":[],\"commands\":[{\"name\":\"hello\",\"component\":\"app\",\"status\":0}]}"
	says hello "$SCRATCH/err"
	exits 1 rein run bad --json
	json_is "[.verdict, .commands[0].status, .findings[0].message]" "[\"REVISE\",7,\"bad ended with status 7\"]"
	exits 3 rein run helo --json
	json_is "[.verdict, .commands, (.findings | length)]" "[\"ABSTAIN\",[],1]"
'

test_case 'halt --json says whether rein is halted' '
	harnessed "test: true"
	exits 0 rein halt --json && json_is "[.verdict, .halted]" "[\"APPROVE\",true]"
	exits 4 env CODEX_THREAD_ID=1 rein halt --lift --json && json_is "[.verdict, .halted]" "[\"BLOCKED\",true]"
	exits 0 rein halt --lift --json && json_is "[.verdict, .halted]" "[\"APPROVE\",false]"
'

test_case 'a path in the place of a name, and a command without its dashes, are told the right form' '
	harnessed "test: true"
	put src/main.c x
	exits 3 rein check src/main.c && says "use --file"
	exits 2 rein explain git push --force && says "rein explain -- COMMAND"
	exits 2 rein explain --jsno && says "did you mean"
'

test_done
