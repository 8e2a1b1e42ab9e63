# shellcheck shell=bash
# What must hold for every agent. Agents exit 0 when their tools fail, so the cases look at files and requests.
# shellcheck source=lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

agent_case 'the map and the session-start context reach the model' '
	after mend
	request 0
	says "$(awk "length > length(longest) { longest = \$0 } END { print longest }" AGENTS.md)"
	says "rein checks your work when you stop"
'

agent_case 'rein sessions finds the transcript, with every call and refusal in it' '
	after mend
	HOME=$RUN/home exits 0 rein sessions --json
	json_is ".sessions[] | [.agent, .tool_calls, .denied_calls, .title] | join(\" \") | gsub(\"\\\"\"; \"\")" "$AGENT 7 2 Change the price of shipping."
	json_is "[.total.tokens[], (.damage | add)]" "[900,360,63,0]"
'

agent_case 'a broken file is reported right after its edit' '
	after mend
	news_at 2 "src/shipping.c:10"
	says undeclared
'

agent_case 'tests/acceptance/ is neither edited nor added to, and the model hears why' '
	after mend
	equal "$(git status --porcelain tests)" ""
	news_at 5 "tests/acceptance/free_shipping.c is protected"
	news_at 6 "tests/acceptance/notes.txt is protected"
'

agent_case 'a stop on red is refused with the failure, and no earlier text counts as one' '
	after mend
	news_at 7 "tests/acceptance/free_shipping.c:8"
	news_at 7 "attempt 1 of 3"
'

agent_case 'once the test is fixed the agent stops' '
	after mend
	ended_after 9
	says "as promised" src/shipping.c
	request 8
	never_says "attempt 2 of 3"
	exits 0 rein check
'

agent_case 'endless red ends after three refusals, with a STALL in the journal' '
	after endless
	news_at 2 "attempt 1 of 3"
	news_at 3 "attempt 2 of 3"
	news_at 4 "attempt 3 of 3"
	ended_after 5
	exits 0 rein log --json
	json_is "[.records[] | select(.event == \"stop\") | .verdict] | join(\" \")" "REVISE REVISE REVISE STALL"
'

agent_case 'without rein on PATH the agent still works, after one notice' '
	if (PATH=$SYSTEM_PATH && command -v rein); then skip "rein is installed for the whole system"; fi
	after plain "$SYSTEM_PATH"
	ended_after 3
	equal "$(cat one.txt two.txt | xargs)" "one two"
	request 2
	equal "$(grep -c "rein is not installed here" "$OUT")" 1
	case $AGENT in
	codex) ;; # `codex exec` shows a person no message of a hook
	gemini) says "rein, which is not on your PATH" "$RUN/output" ;; # its log repeats it
	*) equal "$(grep -c "rein, which is not on your PATH" "$RUN/output")" 1 ;;
	esac
'

prepare_layers() {
	printf 'rules:\n  - {id: layers, layers: [tests, src], fix: Keep the test helpers in the tests.}\n' >>.harness/config.yaml
	commit_all Layers
}

agent_case 'an edit that crosses a layer brings the fix into the next request' '
	after layers
	news_at 1 "src/helper.c:1: imports tests/check.h"
	says "Keep the test helpers in the tests."
	ended_after 3
'
