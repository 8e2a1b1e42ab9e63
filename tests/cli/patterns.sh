#!/usr/bin/env bash
# The patterns of `rein sessions`: what recurs, and what is only ordinary work.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../pattern-lib.sh
. "$SOURCE/tests/pattern-lib.sh"

test_case 'a guessed command comes with its evidence, and with the command that then worked' '
	guesses_python
	patterns
	json_is "map([.kind, .count, .sessions, .remedy.kind])" "[[\"guess\",2,2,\"rule\"]]"
	json_is ".[0].evidence[0] | [.session, .step, .quote]" "[\"s2\",2,\"python tools/gen.py -> bash: python: command not found\"]"
	says "points to \`python3\`"
	json_is ".[0].remedy.command | startswith(\"rein learn guess-\")" true
'

test_case 'a script, subcommand or option that is not there is a guess too, even behind a pipe' '
	in_sessions 2 "fails \"npm run check\" \"npm error Missing script: \\\"check\\\"\"
		works \"cat -A a.txt | head\" \"cat: illegal option -- A\"; works \"cat -e a.txt\"
		fails \"rtk bun run test\" \"error: unrecognized subcommand bun\"; works \"bun run test\""
	patterns
	json_is "map(.title | split(\"\`\")[1]) | sort" "[\"cat -A\",\"npm run check\",\"rtk bun\"]"
	says "points to \`cat -e\`"
	says "points to \`bun\`"
'

test_case 'a misspelt command that only looks is mended by its right spelling, and not by any look' '
	in_sessions 2 "fails \"gitt log\" \"bash: gitt: command not found\" 127; works \"git log\"
		fails \"python x.py\" \"bash: python: command not found\" 127; works \"cat x.py\""
	patterns
	json_is "map([(.title | split(\"\`\")[1]), .remedy.kind]) | sort" "[[\"gitt\",\"rule\"],[\"python\",\"map\"]]"
	says "points to \`git\`"
'

test_case 'no rule is proposed against what has worked elsewhere' '
	in_sessions 2 "fails \"pytest -q\" \"bash: pytest: command not found\" 127; works \"uv run pytest -q\""
	guesses_python
	session other && works "python -V"
	patterns
	json_is "map([.remedy.kind, .title]) | sort[]" "[\"map\",\"\`python\` does not always work\"]
[\"rule\",\"\`pytest\` does not work here\"]"
	says "points to \`uv run pytest\`"
'

test_case 'test-first work, empty searches, waiting and a log that quotes an error are no mistakes' '
	in_sessions 6 "edits tests/price_test.py; fails pytest \"FAILED tests/price_test.py::test_heavy - AssertionError: wrong price\"
		edits src/price.py; works pytest \"1 passed\"; fails \"grep -r heavy src\" \"\"; fails \"ls docs\" \"ls: cannot access docs: No such file or directory\"
		works \"cat build.log\" \"sh: 1: node: not found\"; works \"pytest | tail -1\" \"1 passed\"
		tool mcp__box__run {} true \"Exit code: 125\"
		for _ in 1 2 3 4; do works \"sleep 9; gh pr checks\" pending; done; agent_says Done."
	no_pattern
'

test_case 'one error counts as one, whatever its paths and numbers' '
	in_sessions 3 "fails \"make migrate\" \"Error: cannot reach the database at /run/db\$RANDOM after \$RANDOM ms\""
	patterns
	json_is "map([.kind, .count])" "[[\"error\",3]]"
'

test_case 'a copy of a transcript adds nothing, and an ID does not depend on the other sessions' '
	guesses_python
	patterns
	id=$(jq -r ".[0].id" "$OUT")
	sed s/\"s1\"/\"resumed\"/ "$SCRATCH/transcripts/s1.jsonl" >"$SCRATCH/transcripts/resumed.jsonl"
	session more && fails "python -m venv x" "zsh: command not found: python" 127
	patterns
	json_is "map([.id, .count])" "[[\"$id\",3]]"
'

test_case 'a loop is the same failure three times with no edit between' '
	session a
	for _ in 1 2 3; do fails "npm test" "1 failing"; edits src/a.js; done
	no_pattern
	for _ in 1 2 3 4 5; do fails "npm test" "1 failing"; works "cat src/a.js"; done
	patterns
	json_is "map([.kind, .count, .wasted_calls])" "[[\"loop\",1,4]]"
'

test_case 'a stop counts as unchecked only after code was edited and nothing ran' '
	in_sessions 2 "edits README.md; agent_says Done.; person_says More
		edits src/a.js; works \"node src/a.js\"; agent_says Done.; person_says More
		edits src/a.js; agent_says \"Shall I go on?\"; person_says Yes; edits src/a.js"
	no_pattern
	in_sessions 2 "works \"npm test\"; works \"sed -i s/a/b/ src/a.js\"; works \"git diff\"; agent_says Done."
	patterns
	json_is "map([.id, .count, .remedy.kind])" "[[\"unchecked-stop\",2,\"check\"]]"
	says "run \`npm test\` at each stop"
'

test_case 'a failure that a pipe hides is found, and so is the stop on it' '
	in_sessions 2 "edits src/a.js; works \"npm test 2>&1 | tail -3\" \"  2 failing\"; agent_says \"All done.\""
	session careful && fails "set -o pipefail; npm test | tail -3" "  2 failing"
	patterns
	json_is "map([.id, .count])" "[[\"red-stop\",2],[\"hidden-status\",2]]"
'

test_case 'denials count where they are the rule, not where a person merely steers' '
	in_sessions 2 "denied \"git push origin main\"; denied \"git log\"; denied \"git commit -m x\"
		for n in 1 2 3 4; do works \"git commit -m \$n\"; done"
	patterns
	json_is "map(.title)" "[\"\`git push\` is denied again and again\"]"
'

test_case 'formatting, a lint rule and a missing file are told apart' '
	in_sessions 3 "fails \"npm run lint\" \"[warn] Code style issues found in 2 files.\"; works \"npx prettier --write src/a.js\"
		fails \"npm run lint\" \"  3:1  error  Unexpected any  no-explicit-any\"
		tool Read \"{\\\"file_path\\\":\\\"\$PWD/ci.yml\\\"}\" true \"File does not exist.\"
		tool Read \"{\\\"file_path\\\":\\\"\$PWD/ci.yaml\\\"}\" false text"
	patterns
	json_is "map(.kind) | sort" "[\"formatting\",\"lint-rules\",\"path\"]"
	says "Run \`npx prettier --write\` after your edits"
	says "Read \`ci.yaml\`, not \`ci.yml\`."
'

test_case 'secrets and escapes stay out of a pattern, and nothing in it is run' '
	in_sessions 3 "fails \"API_TOKEN=hunter2 deploy \\\$(touch ran)\" \"fatal: cannot log in with password=hunter2 \"\$'\''\\e[31m'\''\"\\\`now\\\`\""
	patterns
	json_is length 1
	rein sessions "$SCRATCH/transcripts" >>"$OUT" || true
	never_says hunter2
	never_says "[31m"
	not test -e ran
'

test_done
