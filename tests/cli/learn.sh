#!/usr/bin/env bash
# `rein learn`, and the learn step at the end of a change.
# shellcheck disable=SC2034 # the cases use these variables
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../pattern-lib.sh
. "$SOURCE/tests/pattern-lib.sh"
# shellcheck source=../hook-lib.sh
. "$SOURCE/tests/hook-lib.sh"
# shellcheck source=../flow-lib.sh
. "$SOURCE/tests/flow-lib.sh"

CONFIG=.harness/config.yaml
project() { harnessed "test: echo 1 passed, 0 failed # the tests"; }
learn() { rein learn --yes "$@"; }
learn_pattern() { patterns && exits "$1" learn "$(jq -r '.[0].id' "$OUT")" --from "$SCRATCH/transcripts" "${@:2}"; }
unchanged() { equal "$(git status --porcelain)" ""; }
last_record() { rein log --json | jq '.records[-1].id'; }

test_case 'a rule that the project obeys already needs no case' '
	project
	put ui/page.js "" && put data/store.js "" && put data/README.md "" && put text/a.md "" && commit_all
	exits 1 learn --forbid "data/**" --to "text/**" --why "No source is there."
	exits 0 learn --forbid "data/**" --to "ui/**" --why "Data is below."
	says "proved: catches \`data/store.js -> ui/page.js\`"
	exits 0 learn --never "\bconsole\.log\(" --in "ui/**" --why "It is noise."
	says "proved: catches \`console.log(\`"
	exits 1 learn --never "[0-9]{16}" --in "ui/**" --why "It is a card."
	says learn-unproven
'

test_case 'an edit that is made while a lesson is being proved is kept' '
	project
	put edit.sh "echo \"# mine\" >>$CONFIG"
	exits 2 learn --check extra --run "sh edit.sh" --why "It is slow."
	says "was edited meanwhile"
	says "# mine" $CONFIG
'

test_case 'a pattern becomes a dated rule that stops the mistake, once' '
	project && guesses_python
	learn_pattern 0 --dry-run
	says "+  - id: no-python"
	says "proved: catches \`python tools/gen.py\`"
	says "proved: passes \`python3\`"
	unchanged
	learn_pattern 0
	says "# the tests" $CONFIG
	exits 1 rein explain -- "cd src && python x.py"
	says "Use \`python3\`, not \`python\`."
	for line in "python3 x.py" "uv run python x.py" ".venv/bin/python x.py"; do
		rein explain -- "$line" >"$OUT" || true
		never_says no-python
	done
	exits 0 rein learn --json
	json_is ".lessons | map([.id, .kind, .since, .origin[:6]])" "[[\"no-python\",\"rule\",\"$(date -u +%F)\",\"guess-\"]]"
	exits 0 rein log --json
	json_is ".records | map([.event, .rule, .actor])" "[[\"learn\",\"no-python\",\"person\"]]"
	commit_all
	learn_pattern 0
	says "nothing to learn"
	unchanged
'

test_case 'before init a pattern can go into the map, which survives init, update and uninstall' '
	new_repo && guesses_python
	learn_pattern 2
	says "rein init"
	learn_pattern 0 --map
	exits 0 rein init --yes --agent claude
	exits 0 learn "Prices are in cents."
	exits 0 rein update --yes
	exits 0 rein check guides
	exits 0 rein learn --json
	json_is ".lessons | map(.why)" "[\"Use \`python3\`, not \`python\`.\",\"Prices are in cents.\"]"
	exits 0 rein uninstall --yes
	equal "$(grep -c "learned 20" AGENTS.md)" 2
'

test_case 'a line keeps the map as it was saved, stays one line of text, and is not said twice' '
	project
	printf "\xef\xbb\xbf# Map\r\n\r\n* prices are in CENTS" >AGENTS.md
	cp AGENTS.md "$SCRATCH/before"
	exits 0 learn "Prices are in cents."
	says "AGENTS.md:3 says so already"
	exits 0 learn "$(printf "Log in with token=hunter2\n<!-- rein:begin --> first.")"
	cmp -n "$(wc -c <"$SCRATCH/before")" AGENTS.md "$SCRATCH/before"
	equal "$(grep -c "$(printf "\r$")" AGENTS.md) $(wc -l <AGENTS.md)" "7 7"
	never_says hunter2 AGENTS.md
	never_says "<!-- rein" AGENTS.md
'

test_case 'it asks, and without a terminal or --yes it changes nothing' '
	project
	exits 2 rein learn "Prices are in cents."
	says "+- Prices are in cents."
	says "pass --yes"
	exits 3 as_person rein learn "Prices are in cents." <<<n
	unchanged
	exits 0 as_person rein learn "Prices are in cents." <<<y
	says "Prices are in cents." AGENTS.md
'

test_case 'a plain ban in a sentence is a rule, and one with a condition is a line' '
	project && put db/schema.sql x && commit_all
	exits 0 learn "Never run \`npm install\`; use \`pnpm install\`."
	says "proved: passes \`pnpm install\`"
	exits 0 learn "Do not edit \`db/schema.sql\`."
	exits 0 learn "Never run \`make seed\` against staging."
	exits 0 rein learn --json
	json_is ".lessons | map(.kind)" "[\"rule\",\"rule\",\"map\"]"
	exits 1 rein explain -- "echo >>db/schema.sql"
'

test_case 'a rule that misses its case, traps its advice or stops the checks is not written' '
	project
	exits 1 learn "It is slow." --command "make all" --catches "make -j4 all"
	says "would not catch \`make -j4 all\`"
	exits 1 learn "It is missing." --command pytest --fix "Run \`uv run pytest\`."
	says "\`uv run pytest\` should pass"
	exits 1 learn "It is slow." --command "make push" --fix "Run \`git push --force\`."
	json 1 learn --yes "It is noisy." --command "echo*"
	says learn-too-wide
	exits 1 learn "It is generated." --protect no/such/file
	exits 1 learn "It is wrong." --never "(" --in "*"
	exits 1 learn "It leaks." --command "login --password hunter2"
	never_says hunter2
	exits 2 learn --command "make all"
	exits 2 learn "It is slow." --command "make all" --protect src
	exits 2 learn guess-000000
	exits 2 learn 99
	unchanged
'

test_case 'text and import rules are proved on the tree or on a sample, from any folder' '
	project
	put src/ui/page.js "import \"../data/db.js\"" && put src/data/db.js "export {}" && commit_all
	cd src
	exits 1 learn "It floods the log." --never "console\.(log|info)" --in ui
	says "give the case that prompted it"
	exits 0 learn "It floods the log." --never "console\.log" --in ui --catches "console.log(1)" --passes "log.info(1)"
	exits 0 learn "Screens go through the domain." --forbid ui --to data
	says "proved: catches \`src/ui/page.js:1\`"
	says "breaks the rule in 1 place"
	echo "console.log(2)" >>ui/page.js
	exits 1 rein check
	says "It floods the log."
	says "Screens go through the domain."
'

test_case 'the config stays as it was, however it is laid out' '
	project
	head="version: 1\ncomponents:\n  app:\n    commands: {test: echo 1 passed}\n"
	old="{id: old, protect: x}"
	for text in "${head%\\n}" "${head}rules:\n" "rules: [] # none\n$head" "${head}rules: [$old]\n" \
		"rules:\n- $old\n\n# The parts\n$head" "${head//\\n/\\r\\n}rules:\r\n    - $old\r\n" \
		"\xef\xbb\xbfrules:\n  - id: old\n    protect: x\n    why: |\n      Text\n      # and more\n$head" \
		"{\"version\": 1, \"components\": {}}"; do
		printf %b "$text" >$CONFIG
		cp $CONFIG "$SCRATCH/before"
		exits 0 learn "It: is # slow, \"really\"" --command "make all"
		exits 0 learn "It breaks." --check smoke --run "test -d .git"
		exits 1 rein explain -- make all
		says "It: is # slow, \"really\""
		exits 0 rein check smoke
		equal "$(sed -n "/# [nTa]/s/.*#//p" $CONFIG)" "$(sed -n "/# [nTa]/s/.*#//p" "$SCRATCH/before")"
	done
	printf "version: 1\n...\n" >$CONFIG
	exits 1 learn "It is slow." --command "make all"
	says "Have a person add this"
	equal "$(cat $CONFIG)" "$(printf "version: 1\n...")"
'

test_case 'the config.json of hx stays JSON' '
	new_repo
	put .harness/config.json "{" "  \"version\": 1," "  \"components\": {\"app\": {\"commands\": {\"test\": \"true\"}}}" "}"
	commit_all && begin
	exits 0 as_agent learn "It is slow." --command "make all"
	says "schema lacks them"
	json_is ".rules[0].command.match" "make all" .harness/config.json
	stop && never_says protected
'

test_case 'an agent may add a stricter rule, and only what learn wrote is no tampering' '
	project && begin
	before_shell "rein learn --yes --command \"make all\" --why Slow." && silent
	exits 0 as_agent learn "It is slow." --command "make all"
	exits 0 as_agent learn "It breaks." --check smoke --run "test -d .git"
	stop && silent
	prompt More
	exits 0 as_agent learn "It is slower." --command "make world"
	echo "gate: {strict: false}" >>$CONFIG
	stop && refused "a protected file was changed"
'

test_case 'a learned refusal lowers nothing that the rulebook says' '
	project
	exits 0 as_agent learn "Pushes are for people." --command "git push"
	exits 4 rein explain -- git push --force origin main
'

test_case 'relaxing the gate, or a check that it would refuse, needs a person' '
	project
	exits 4 as_agent learn "It is fine." --check nuke --run "ran nuke; git push --force"
	exits 4 as_agent as_person rein learn --yes "It is fine." --unprotect .github/workflows/ci.yml --catches .github/workflows/ci.yml
	exits 1 as_agent learn "It is faster." --check test-changed --run "true {files}"
	equal "$(runs nuke)" 0
	exits 4 as_agent learn "It is a local one." --allow "npm publish --tag local"
	id=$(grep -oP "rein approve \K\w+" "$OUT")
	unchanged
	exits 0 as_person rein approve "$id"
	exits 4 as_agent learn "It is a local one." --allow "npm publish"
	exits 0 as_agent learn "It is a local one." --allow "npm publish --tag local"
	exits 0 rein explain -- npm publish --tag local
	exits 0 as_person rein learn --yes "Nothing else runs here." --allow "killall node"
	exits 1 as_person rein learn --yes "It is quicker." --allow "rein approve 1a2b3c4d"
'

test_case 'a check is tried first, and a stop pattern makes one only where none runs' '
	harnessed "lint: \"true\""
	put run-tests "#!/bin/sh" "echo 1 passed, 0 failed" && chmod +x run-tests && commit_all
	exits 1 learn "It breaks." --check smoke --run no-such-program
	says "cannot judge"
	unchanged
	in_sessions 2 "works ./run-tests; edits src/a.js; agent_says Done."
	learn_pattern 0
	says "proved: it runs, and passes"
	exits 0 rein check test
	sed -i /origin/d $CONFIG
	learn_pattern 0
	says "nothing to learn"
'

test_case 'a record of the journal becomes a rule if the call ran, and a line if it was refused' '
	project && put api.yaml x && commit_all && begin
	before_shell "cd . && make deploy ENV=prod | tail"
	exits 0 learn "$(last_record)" "It went to production."
	exits 1 rein explain -- make deploy ENV=prod
	before_write "$PWD/api.yaml"
	exits 0 learn "$(last_record)"
	before_write "$PWD/api.yaml" && says keep-api-yaml
	before_shell "git commit --no-verify"
	exits 0 learn "$(last_record)"
	says "Do not try \`git commit --no-verify\`" AGENTS.md
	says "from journal:" AGENTS.md
'

test_case 'a finished change names what it could teach, until that is learned' '
	flow_project && approved
	plays implementer.1 "do-task" "echo false >tests/broken.sh"
	plays implementer.2 "rm tests/broken.sh"
	plays code-reviewer.1 "$(finds important src/hello.txt "hello to everyone")"
	plays implementer.4 "echo hello please >src/hello.txt"
	exits 0 rein implement greet
	says "test failed"
	says "It is impolite."
	json 0 ship greet --yes
	json_is ".learn | map(.kind)" "[\"attempt\",\"finding\"]"
	jq -r ".learn[].command + \" --yes\"" "$OUT" | sh -e
	says "Run \`rein check test\` before" AGENTS.md
	exits 0 rein ship greet --yes
	never_says teach
'

test_case 'a change that went smoothly ends in silence' '
	flow_project && approved
	exits 0 rein implement greet
	never_says learn
'

test_done
