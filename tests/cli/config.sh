#!/usr/bin/env bash
# Reading the config.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

test_case 'the published schema is the one that rein checks against' '
	rein schema | diff - "$SOURCE/docs/config.schema.json"
'

test_case 'every error comes in one run, with its line and its fix' '
	new_repo
	put .harness/config.yaml <<-EOF
		version: 1
		componets: {}
		components:
		  web:
		    path: ../web
		    needs: [shard]
		    commands:
		      test: {run: a, timeout: 5s, stages: [comit]}
		      lint-file: eslint .
		      Lint: eslint .
		      build: make
		      build: make all
		  shared:
		    timeout: 3
		rules:
		  - {id: a, protect: ["src/{a,b"]}
		  - {id: a, protect: b}
		  - {protect: c}
		  - {id: idle, why: none}
	EOF
	exits 2 rein check
	says "config.yaml:2: unknown key '\''componets'\''"
	says "Did you mean '\''components'\''?"
	says "Did you mean '\''shared'\''?"
	says "Did you mean '\''commit'\''?"
	says "already on line 11"
	says "It belongs under '\''commands'\''"
	rein check --json >"$OUT" 2>/dev/null || true
	json_is "[.findings[].line]" "[2,5,6,8,8,9,10,12,14,16,17,18,19]"
	json_is "all(.findings[]; .fix != null)" true
'

test_case 'a syntax error names its line and its likely cause' '
	new_repo
	wrong() { printf "version: 1\n$1" | put .harness/config.yaml; exits 2 rein check; says "config.yaml:$2:"; says "$3"; }
	wrong "rules:\n  - id: a\n    protect: *.lock\n" 4 "starts with '\''*'\''"
	wrong "components:\n\tapp: {}\n" 3 "does not allow tabs"
	wrong "components:\n  app:\n    commands:\n      test: echo a: b\n" 5 "put quotes around"
	wrong "components:\n  app:\n    commands:\n      test: ! grep x y\n" 5 "as a tag"
	wrong "components:\n  app: {path: \"a}\n\n\n" 3 "Close the quote"
	wrong "# caf\xe9 au lait\n" 2 "UTF-8"
	wrong "---\nversion: 1\n" 3 "second YAML document"
'

test_case 'a BOM, CRLF, UTF-16, blank lines and the case of a stage change nothing' '
	harnessed "test: ran test" "extra: {run: ran extra, stages: [STOP], advisory: False}"
	cp .harness/config.yaml "$SCRATCH/clean"
	{ printf "\xef\xbb\xbf"; sed "s/$/\r\n\r/" "$SCRATCH/clean"; } >.harness/config.yaml
	exits 0 rein check
	iconv -f UTF-8 -t UTF-16 "$SCRATCH/clean" >.harness/config.yaml
	exits 0 rein check
	rm .harness/config.yaml && cp "$SCRATCH/clean" .harness/config.yml
	exits 0 rein check
	equal "$(runs test) $(runs extra)" "3 3"
'

test_case 'a config for a later rein says only that' '
	new_repo
	put .harness/config.yaml "version: 1" "novelty: 1" "requires: 0.10.0"
	exits 2 rein check
	says "config.yaml:3: this project requires rein 0.10.0"
	never_says novelty
	put .harness/config.yaml "version: 2" "novelty: 1"
	exits 2 rein check
	says "Upgrade rein"
	never_says novelty
	put .harness/config.yaml "version: 1" "requires: 0.0.9"
	exits 3 rein check
'

test_case 'an empty, huge, endless or exploding config is refused' '
	new_repo
	put .harness/config.yaml ""
	exits 2 rein check
	says "Add '\''version: 1'\''"
	truncate -s 1025K .harness/config.yaml
	exits 2 rein check
	says "larger than 1 MB"
	{ echo "a0: &a0 [x, x]"; for i in $(seq 40); do echo "a$i: &a$i [*a$((i - 1)), *a$((i - 1))]"; done; } >.harness/config.yaml
	exits 2 rein check
	says "over a million"
	printf "%.0s[" $(seq 500) >.harness/config.yaml
	exits 2 rein check
	rm .harness/config.yaml && mkfifo .harness/config.yaml
	exits 2 rein check
'

test_case 'a pattern with endless alternatives is refused at once, and the rest of its rule still guards' '
	new_repo
	endless=$(printf "%.0s{a,b}" $(seq 60))
	put .harness/config.yaml "version: 1" "rules:" "  - {id: a, protect: [\"$endless\", kept]}" \
		"  - {id: b, unprotect: \"$endless\", why: x}"
	exits 2 timeout 20 rein check && says "more than 1024 alternatives"
	jq -n "{cwd: \"$PWD\", hook_event_name: \"PreToolUse\", tool_name: \"Write\", tool_input: {file_path: \"kept\"}}" >"$SCRATCH/event"
	exits 0 timeout 20 rein hook claude <"$SCRATCH/event" && says "\"block\""
'

test_case 'anchors and merges share commands' '
	new_repo
	put .harness/config.yaml <<-EOF
		version: 1
		components:
		  a:
		    commands: &usual {lint: ran lint, test: ran a}
		  b:
		    commands: {<<: *usual, test: ran b}
	EOF
	exits 0 rein check
	equal "$(runs lint) $(runs a) $(runs b)" "2 1 1"
'

test_case 'the config.json of the hx template works as it is' '
	new_repo
	put "web/a b.ts" x
	jq -n --tab "{\"\$schema\": \"./config.schema.json\", version: 1,
		components: {web: {path: \"./web/\", stack: \"node\",
			commands: {test: \"ls *.ts\", \"lint-file\": \"test -f {file} && ran file\", deploy: \"ran deploy\"}}},
		architecture: {style: \"feature-first\", level: 2, features: {cart: 1}, profile: {size: \"small\"}},
		trace: {min_coverage: 87.5, test_pattern: \"\\\\.test\\\\.\"},
		tracks: {L: {spec: true, design: \"required\", adr: \"optional\"}},
		ship: {auto: false, min_confidence: 80, max_rounds: 3}}" | put .harness/config.json
	exits 0 rein check
	exits 0 rein run lint --file "web/a b.ts"
	equal "$(runs file) $(runs deploy)" "1 0"
	sed -i "s/max_rounds/max_round/" .harness/config.json
	exits 2 rein check
	says "config.json:$(grep -n max_round .harness/config.json | cut -d: -f1): unknown key"
'

test_done
