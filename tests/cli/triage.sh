#!/usr/bin/env bash
# `rein triage`, with a shell script as the model. tests/unit/triage.c has the tables of signals.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# A project whose model keeps its prompt in $SCRATCH/prompt, and answers with $SCRATCH/answer.
project() {
	harnessed 'test: "true"'
	put "$SCRATCH/model" 'cat >"$SCRATCH/prompt"' 'ran "$REIN_ROLE"' 'cat "$SCRATCH/answer"'
	printf '%s\n' "agents: {model: 'sh $SCRATCH/model'}" 'workflow: {agent: model}' "$@" >>.harness/config.yaml
	commit_all
}

# answers [MEMBERS]: an answer in which all is false but these.
answers() {
	jq -n "{behaviour: false, data: false, contract: false, architecture: false, vague: false} + {${1:-}}" >"$SCRATCH/answer"
}

# sized TRACK ARGUMENT...
sized() {
	exits 0 rein triage --json "${@:2}"
	json_is .track "$1"
}

test_case 'code maps the facts of a model to a track, whatever track it names' '
	project
	answers "track: \"L\""
	sized S "The total is off by one"
	json_is "[.change, .next]" "[null,null]"
	not test -e openspec
	answers "behaviour: true, track: \"S\", name: \"Bulk \$(discount)\", reason: \"Prices\\u001b[31m change.\""
	sized M "Cheaper by the dozen"
	json_is "[.change, .next]" "[\"bulk-discount\",\"rein implement bulk-discount --frame\"]"
	json_is ".reasons[-1].text" "Prices change."
	says "x-track: M" openspec/changes/bulk-discount/.openspec.yaml
	json_is .request "Cheaper by the dozen" .git/rein/runs/bulk-discount/run.json
	for fact in data contract architecture; do
		answers "$fact: true"
		sized L "Something about $fact"
	done
	equal "$(runs triage)" 5
'

test_case 'a deciding signal asks no model, and is journalled' '
	project
	mkdir sub
	cd sub
	exits 0 rein triage Add a refunds route to api/openapi.yaml
	says "APPROVE: track L; add-refunds-route-api-openapi is open"
	says "which is a public contract"
	says "Next: rein implement add-refunds-route-api-openapi --frame"
	test -f ../openspec/changes/add-refunds-route-api-openapi/.openspec.yaml
	exits 0 rein triage "Fix a typo in the README"
	says "no spec and no approval"
	equal "$(runs triage)" 0
	jq -r "select(.event == \"triage\") | .message" ../.git/rein/journal.jsonl >"$OUT"
	says "L (request): it changes api/openapi.yaml"
	says "S (request)"
'

test_case 'what only informs goes to the model, which is paid once' '
	project
	put openspec/specs/cart/spec.md "# Cart"
	commit_all
	answers
	for _ in 1 2; do sized S "Make the cart match api/openapi.yaml"; done
	equal "$(runs triage)" 1
	says "it mentions api/openapi.yaml" "$SCRATCH/prompt"
	says "openspec/specs/cart/spec.md" "$SCRATCH/prompt"
'

test_case 'signals raise the facts and the track of an agent, and only a person overrules them' '
	project
	sized M "One" --changes Behavior
	sized L "Two" --changes behaviour,data
	sized S "Three" --changes nothing
	put db/migrations/002_add.sql ""
	sized L "Four" --changes nothing
	json_is "[.reasons[] | .source + .track]" "[\"diffL\",\"--changesS\"]"
	CODEX_THREAD_ID=1 sized L "Five" --track S
	json_is .next "rein next five"
	sized S "Six" --track s
	equal "$(tail -n 1 .git/rein/journal.jsonl | jq -r .actor)" person
	equal "$(runs triage)" 0
'

test_case 'the tracks of a project count too' '
	project "tracks: {S: {spec: true}, security: {spec: true, design: required, paths: [src/auth]}}"
	answers
	sized security "Add a lockout to src/auth/login.c"
	answers "data: true"
	sized L "Add a history to src/auth/login.c"
	sized S "Mend it" --changes nothing
	json_is .change mend
'

test_case 'a vague request gets its questions, and opens nothing' '
	project
	answers "vague: true, behaviour: true, questions: [\"Which page?\", \"How fast?\"]"
	exits 3 rein triage "Make it better" --json
	json_is "[.verdict, .track, .questions, .findings[0].rule]" "[\"ABSTAIN\",null,[\"Which page?\",\"How fast?\"],\"triage-vague\"]"
	not test -e openspec
'

test_case 'an unreadable answer gets one retry, and never a track' '
	project
	for answer in "It is small." "{\"behaviour\": tr" "{\"track\": \"S\"}" "{\"vague\": true}" \
		"{\"behaviour\": \"true\", \"data\": false, \"contract\": false, \"architecture\": false, \"vague\": false}"; do
		put "$SCRATCH/answer" "$answer"
		exits 3 rein triage "Cheaper by the dozen"
		says "--changes nothing"
	done
	equal "$(runs triage)" 10
	not test -e openspec
'

test_case 'with no agent it abstains, and the way out works' '
	harnessed "test: \"true\""
	mkdir "$SCRATCH/bin"
	ln -s "$(command -v git)" "$SCRATCH/bin"
	exits 3 env PATH="$SCRATCH/bin" "$REIN" triage "Cheaper by the dozen"
	says "--changes nothing, behaviour"
	exits 0 env PATH="$SCRATCH/bin" "$REIN" triage "Cheaper by the dozen" --changes behaviour
'

test_case 'the same request finds its change, and another gets a free name' '
	project
	sized M "Add a login" --changes behaviour
	put openspec/changes/add-login/proposal.md mine
	sized M "Add a login"
	json_is .change add-login
	sized L "Add a login" --changes data
	says "x-track: L" openspec/changes/add-login/.openspec.yaml
	says mine openspec/changes/add-login/proposal.md
	git branch add-login-2
	sized M "Add the login" --changes behaviour
	json_is .change add-login-3
	exits 1 rein triage "Something else" --name add-login
	says "already a change add-login"
	equal "$(runs triage)" 0
'

test_case 'a change with nothing in it yet is taken over, and one with a proposal is not' '
	project
	exits 0 rein change new add-login --track L
	sized M "Add a login" --changes behaviour
	json_is .change add-login
	says "x-track: M" openspec/changes/add-login/.openspec.yaml
	exits 0 rein change new mine && put openspec/changes/mine/proposal.md mine
	exits 1 rein triage "Add a logout" --changes behaviour --name mine
'

test_case 'a request stays text, in any language and however it was saved' '
	project
	sized M "\$(touch made); ../../x" --changes behaviour
	json_is .change touch-made-x
	not test -e made
	printf "\xef\xbb\xbf添加批量折扣\r\n十件起\r\n" | sized M - --changes behaviour
	json_is .request "添加批量折扣
十件起" .git/rein/runs/change-*/run.json
'

test_case 'a wrong call says what is wrong, and opens nothing' '
	project
	exits 2 rein triage " "
	exits 2 rein triage x --changes behavoiur
	says "did you mean"
	exits 2 rein triage x --changes nothing,data
	exits 2 rein triage x --track XXL
	exits 2 rein triage x --name ../up
	exits 2 rein triage x --agent modle
	head -c 70000 /dev/zero | tr "\0" a >"$SCRATCH/long"
	exits 2 rein triage - <"$SCRATCH/long"
	says "64 KB"
	rein halt
	exits 5 rein triage x --changes behaviour
	not test -e openspec
'

test_done
