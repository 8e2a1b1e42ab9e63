#!/usr/bin/env bash
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# Each sample tells the same story: `make test` fails with status 3, `git push -f` is denied, a.txt is edited.
export SAMPLES=$SOURCE/tests/transcripts

# counts_are EXPECTED PATH...: agent, calls, failed, denied, input, cached and output, a line for each session.
counts_are() {
	exits 0 rein sessions --json "${@:2}"
	json_is '.sessions[] | [.agent, .tool_calls, .failed_calls, .denied_calls, .tokens[]] | join(" ")' "$1"
}

# ids_are EXPECTED [ARGUMENT...]
ids_are() {
	exits 0 rein sessions --json "${@:2}"
	json_is '[.sessions[].id] | sort | join(" ")' "$1"
}

# sample NAME ID FOLDER: prints it as another session, which ran in that folder.
sample() {
	sed -E "s/\"${1%%[-.]*}-[0-9]\"/\"$2\"/; s/(msg|call)_0/\1_$2/; s|/work/app|$3|g" "$SAMPLES/$1"
}

# claude_line TYPE MESSAGE [JQ-OPTION...]: a further record of claude.jsonl.
claude_line() {
	jq -nc "${@:3}" "{type: \"$1\", sessionId: \"claude-1\", message: $2}"
}

# database FILE: adds the export on standard input to a database like OpenCode's.
database() {
	mkdir -p "$(dirname "$1")"
	jq -r 'def row($table): "INSERT INTO \($table) VALUES (\(map(tostring | "\u0027\(.)\u0027") | join(",")));";
		.info.id as $id
		| "PRAGMA journal_mode = WAL;",
		"CREATE TABLE IF NOT EXISTS session (id, directory, parent_id, version, time_created);",
		"CREATE TABLE IF NOT EXISTS message (id, session_id, time_created, data);",
		"CREATE TABLE IF NOT EXISTS part (id, message_id, data);",
		([$id, .info.directory, "", .info.version, 0] | row("session")),
		(.messages[] | ($id + .info.id) as $message
			| ([$message, $id, .info.time.created, (.info | del(.id))] | row("message")),
			(.parts[] | [$id + .id, $message, del(.id)] | row("part")))' | sqlite3 "$1" >/dev/null
}

test_case 'every format gives the same counts, whatever its file is called' '
	for name in claude.jsonl claude-stream.jsonl codex.jsonl codex-code.jsonl codex-stream.jsonl gemini.jsonl \
		gemini-old.json opencode.json opencode-stream.jsonl; do
		cp "$SAMPLES/$name" notes.txt
		counts_are "${name%%[-.]*} 3 1 1 200 80 14" notes.txt
		json_is "[.verdict, .findings, (.damage | add)]" "[\"APPROVE\",[],0]"
		exits 0 rein sessions notes.txt --show "${name%%[-.]*}"
		says "\$ make test"
		says "failed with status 3"
		says "\$ git push -f"
		# These streams do not name their folder.
		if [[ $name == @(codex|opencode)-stream.jsonl ]]; then says " /work/app/a.txt"; else says " a.txt"; fi
		never_says PGID
	done
'

test_case 'what a format does not record is not made up' '
	counts_are "gemini 3 0 1 200 80 14" "$SAMPLES/gemini-stream.jsonl"
	exits 0 rein sessions "$SAMPLES/gemini-stream.jsonl" --show g
	says "outcome not recorded"
	says "All done."
	counts_are "codex 2 1 1 0 0 0" "$SAMPLES/codex-old.jsonl"
	json_is ".sessions[0] | [.tokens_known, .cwd, .title]" "[false,\"/work/app\",\"Mend the price\"]"
	sed -E "s/(_tokens\":)([0-9]+)/\1\"\2\"/g" "$SAMPLES/claude.jsonl" >quoted
	counts_are "claude 3 1 1 0 0 0" quoted
	json_is ".sessions[0].tokens_known" false
'

test_case 'ATIF of another program is read without its copied context' '
	counts_are "terminus-2 2 1 0 200 80 14" "$SAMPLES/atif.json"
	json_is ".sessions[0].started" 2026-03-06T10:00:00.000Z
'

test_case 'a BOM, CRLF, blank lines, pretty-printing and a pipe change nothing' '
	{ printf "\xEF\xBB\xBF"; sed "s/\$/\r\n/" "$SAMPLES/codex.jsonl"; } >windows
	jq . "$SAMPLES/codex.jsonl" >pretty
	jq -s . "$SAMPLES/codex.jsonl" >array
	for file in windows pretty array <(cat "$SAMPLES/codex.jsonl"); do
		counts_are "codex 3 1 1 200 80 14" "$file"
		json_is ".damage | add" 0
	done
'

test_case 'checkpoints, a stream and an export of one session count once' '
	cp "$SAMPLES"/claude{,-stream}.jsonl .
	head -n 3 claude.jsonl >early.jsonl
	cp claude.jsonl again.jsonl
	rein sessions claude.jsonl --format atif >export.json
	ln -s . loop
	counts_are "claude 3 1 1 200 80 14" . claude.jsonl
	json_is "[.files, .sessions[0].steps, .patterns]" "[5,5,[]]"
'

test_case 'a repeat in another file raises the usage to its largest' '
	cp "$SAMPLES/claude.jsonl" .
	sed -n "4s/\"output_tokens\":7/\"output_tokens\":50/p" claude.jsonl >late.jsonl
	counts_are "claude 3 1 1 200 80 57" .
'

test_case 'a resumed copy takes the place of its original, and a fork adds only what is new' '
	more() {
		claude_line assistant "{id: \"msg_$1_00000000000\", content: [{type: \"text\", text: \"$2\"}],
			usage: {input_tokens: 1, output_tokens: 1}}" | cat "$SAMPLES/claude.jsonl" - | sed "s/claude-1/$1/" >"$1"
	}
	cp "$SAMPLES/claude.jsonl" .
	more resumed "The longer one."
	ids_are resumed .
	more fork "Short."
	ids_are "fork resumed" .
	json_is ".total | [.tool_calls, .tokens[]]" "[3,202,80,16]"
'

test_case 'short IDs and scrubbed ones do not make messages repeats' '
	sample gemini.jsonl one /a >one
	sample gemini.jsonl two /a >two
	ids_are "one two" one two
	sed -E "s/\"(id|callID)\": \"[mpc][0-9]\"/\"\1\": \"REDACTED\"/" "$SAMPLES/opencode.json" >scrubbed
	counts_are "opencode 3 1 1 200 80 14" scrubbed
'

test_case 'a part of a Codex transcript is not charged for what came before it' '
	tail -n 3 "$SAMPLES/codex.jsonl" >part
	counts_are "codex 1 0 0 100 40 7" part
'

test_case 'a command of Codex that is polled ends with the status of its last poll' '
	jq -nc "def call(\$id; \$name; \$input): {type: \"function_call\", call_id: \$id, name: \$name, arguments: (\$input | tojson)};
		def output(\$id; \$line): {type: \"function_call_output\", call_id: \$id, output: \"Chunk ID: 1\n\(\$line)\nOutput:\nlate\"};
		call(\"a\"; \"exec_command\"; {cmd: \"make\"}), output(\"a\"; \"Process running with session ID 7\"),
		call(\"b\"; \"write_stdin\"; {session_id: 7}), output(\"b\"; \"Process exited with code 2\")
		| {type: \"response_item\", payload: .}" >polled
	rein sessions polled --format atif >atif
	json_is "[.steps[].observation.results[].extra | .outcome, .exit_code]" "[\"failed\",2,\"succeeded\",null]" atif
'

test_case 'a subagent is a session with a parent, and is exported inside it' '
	cp "$SAMPLES/claude.jsonl" .
	claude_line assistant "{id: \"m\", content: [{type: \"tool_use\", id: \"s\", name: \"Skill\", input: {skill: \"ship\"}},
		{type: \"tool_use\", id: \"a\", name: \"Agent\", input: {subagent_type: \"Explore\"}}]}" >>claude.jsonl
	sed "s/msg_0/msg_1/" "$SAMPLES/claude.jsonl" | jq -c ". + {isSidechain: true, agentId: \"helper\"}" |
		put claude-1/subagents/agent-helper.jsonl
	ids_are "claude-1 helper" .
	json_is "[[.sessions[].parent | values], .skills, .subagents]" "[[\"claude-1\"],[\"ship\"],[\"Explore\"]]"
	rein sessions . --format atif >"$SCRATCH/atif"
	json_is "[.session_id, .subagent_trajectories[].trajectory_id]" "[\"claude-1\",\"helper\"]" "$SCRATCH/atif"
	ids_are "claude-1 helper" "$SCRATCH/atif"
	exits 0 rein sessions . --format otlp
	json_is "[.resourceSpans[].scopeSpans[0].spans[0]] | .[0].spanId == .[1].parentSpanId and .[0].traceId == .[1].traceId" true
'

test_case 'the sessions of this project are found before init, from a subfolder and from a worktree' '
	new_repo
	commit_all
	git worktree add -q ../linked
	mkdir sub
	root=$PWD
	for pair in "root $root" "sub $root/sub" "linked $SCRATCH/linked" "other $root-two"; do
		read -r name folder <<<"$pair"
		sample claude.jsonl "claude-$name" "$folder" | put "$HOME/.claude/projects/${folder//[^[:alnum:]]/-}/s.jsonl"
		sample codex.jsonl "codex-$name" "$folder" | put "$HOME/.codex/sessions/2026/03/02/rollout-$name.jsonl"
		sample gemini.jsonl "gemini-$name" "$folder" | put "$HOME/.gemini/tmp/$name/chats/session.jsonl"
		printf %s "$folder" >"$HOME/.gemini/tmp/$name/.project_root"
		sample opencode.json "opencode-$name" "$folder" | database "$HOME/.local/share/opencode/opencode.db"
	done
	put "$HOME/.gemini/tmp/$(printf %s "$root" | sha256sum | cut -c 1-64)/chats/old.json" <"$SAMPLES/gemini-old.json"
	all=$(echo {claude,codex}-{linked,root,sub} gemini-{0,linked,root,sub} opencode-{linked,root,sub})
	for folder in "$root" "$root/sub" "$SCRATCH/linked"; do
		cd "$folder"
		ids_are "$all"
	done
	json_is ".total | [.tool_calls, .tokens[]]" "[39,2600,1040,182]"
	equal "$(git -C "$root" status --porcelain)" ""
	not test -e "$root/.git/rein"

	mv "$HOME" "$SCRATCH/moved"
	exits 3 rein sessions
	says "ABSTAIN: no session of $SCRATCH/linked"
	says "$HOME/.claude/projects"
	CLAUDE_CONFIG_DIR=$SCRATCH/moved/.claude CODEX_HOME=$SCRATCH/moved/.codex GEMINI_CLI_HOME=$SCRATCH/moved \
		XDG_DATA_HOME=$SCRATCH/moved/.local/share ids_are "$all"
'

test_case 'the database is left as it was, and is read while it is in use' '
	database "a?b #%/open.db" <"$SAMPLES/opencode.json"
	cd a*
	before=$(sha256sum ./*)
	counts_are "opencode 3 1 1 200 80 14" "$PWD/open.db"
	equal "$(sha256sum ./*)" "$before"
	exits 0 rein sessions open.db --show opencode-1
	says "failed with status 3"
	ln -s open.db link.db
	sqlite3 open.db "UPDATE session SET version = 9" "BEGIN IMMEDIATE" ".system rein sessions --json open.db >seen" \
		".system rein sessions --json link.db >linked"
	json_is ".sessions[0].version" 9 linked
	json_is ".sessions[0].version" 9 seen
	sqlite3 other.db "CREATE TABLE t (x)"
	head -c 5000 open.db >torn.db
	exits 3 rein sessions --json other.db torn.db
	json_is "[.findings[].rule] | sort" "[\"not-a-transcript\",\"unreadable\"]"
'

test_case '--since keeps the sessions that were active since that day' '
	cp "$SAMPLES"/* .
	touch -d 2026-03-01 ./*
	ids_are "atif-1 opencode-1" . --since 2026-03-05
	exits 3 rein sessions . --since 2026-03-07
	# This one holds no times, so that of its file counts.
	touch -d 2026-03-08 codex-stream.jsonl
	ids_are codex-1 . --since 2026-03-07
	exits 2 rein sessions "$SAMPLES" --since 2026-02-30
'

test_case 'the text leads with what is most worth fixing' '
	exits 0 rein sessions "$SAMPLES"
	[[ $(head -n 1 "$OUT") == *orth\ fixing* ]] || fail "$(cat "$OUT")"
	says "rein learn "
	says "8 sessions in 12 files: 22 tool calls (8 failed, 7 denied)"
	says "codex-1        2026-03-02 10:00  codex         3       1       1     294  Mend the price"
'

test_case 'one core finds the same as all of them' '
	command -v taskset >/dev/null || skip "there is no taskset"
	for i in $(seq 40); do sample claude.jsonl "s$((i % 15))" /a | head -n $((4 + i % 8)) >"$i"; done
	core=$(taskset -cp $$ | sed "s/.*: //; s/[-,].*//")
	equal "$(rein sessions --json .)" "$(taskset -c "$core" rein sessions --json .)"
'

test_case 'cut-off lines, unknown records and broken UTF-8 are counted, and the rest is read' '
	{
		head -n 4 "$SAMPLES/claude.jsonl"
		sed -n 8p "$SAMPLES/claude.jsonl" | cut -c 1-300
		echo "{"
		echo "{\"type\":\"from-the-future\"}"
		printf "\0\1 not JSON\n"
		tail -n +5 "$SAMPLES/claude.jsonl" | sed "s/oops/o\xFFps/"
		printf "{\"type\":\"assis"
	} >damaged
	counts_are "claude 3 1 1 200 80 14" damaged
	json_is "[.damage[]]" "[4,1,1,0]"
	exits 0 rein sessions damaged
	says "Passed over: 4 broken lines and 1 record of an unknown type."
	says "1 line with broken UTF-8"
	rein sessions damaged --format atif | iconv -f UTF-8 -t UTF-8 | grep -q "o�ps"
'

test_case 'a document that breaks off gives what it has' '
	head -n -25 "$SAMPLES/opencode.json" >half
	exits 0 rein sessions --json half
	json_is "[.damage.broken_lines, .total.tool_calls]" "[1,2]"
'

test_case 'a line of 50 MB is counted, and so are its call and its tokens' '
	{
		printf "{\"type\":\"assistant\",\"sessionId\":\"claude-1\",\"message\":{\"id\":\"big\",\"content\":[{\"type\":\"tool_use\","
		printf "\"id\":\"w\",\"name\":\"Write\",\"input\":{\"content\":\""
		awk "BEGIN { while (i++ < 2500000) printf \"é\\\\\\\\ \\\\\\\"}\\\\u00e9 text \" }"
		printf "\"}}],\"usage\":{\"input_tokens\":1000,\"output_tokens\":1000}}}\n"
		head -c 9000000 /dev/zero
		echo
		cat "$SAMPLES/claude.jsonl"
	} >big
	counts_are "claude 4 1 1 1200 80 1014" big
	json_is "[.bytes > 59e6, .damage[]]" "[true,1,0,0,2]"
'

test_case 'absurd values neither crash nor go negative' '
	claude_line assistant "{id: 5, model: [], content: [null, 1, {type: \"tool_use\", input: 7}],
		usage: {input_tokens: -5, output_tokens: 99999999999999999, cache_read_input_tokens: \"many\"}}" >odd
	{ printf "%.0s[" $(seq 100000); echo; } >>odd
	counts_are "claude 1 0 0 0 0 68719476736" odd
	for format in text atif otlp; do exits 0 rein sessions odd --show claude-1 --format $format; done
'

test_case 'secrets and terminal codes reach no output' '
	key=ghp_$(printf "%.0sZ" $(seq 36))
	for i in 1 2 3; do
		{
			claude_line user "{content: \"use \(\$key) \u001b]0;title\u0007\u001b[2J\u009b2J\u202e\"}" --arg key "$key"
			claude_line assistant "{id: \"m\", model: \$key, content: [{type: \"text\", text: \"\u001b[31m\(\$key)\"},
				{type: \"tool_use\", id: \"t\", name: \"Bash\", input: {command: \"deploy --token ZZZZZZZZ\"}},
				{type: \"tool_use\", id: \"u\", name: \"db\u001b[2J\", input: {login: {password: \"ZZZZZZZZ\"}}}]}" --arg key "$key"
			claude_line user "{content: [{type: \"tool_result\", tool_use_id: \"t\", is_error: true, content: \"Exit code 1
-----BEGIN PRIVATE KEY-----\nZZZZZZZZ\n-----END PRIVATE KEY-----\nerror: \u001b[1mbad \(\$key)\"}]}" --arg key "$key"
		} | jq -c --arg key "$key" ". + {sessionId: \"s$i\", cwd: \"/\(\$key)\", gitBranch: \$key}" >"$i"$'"'\\e[2J'"'
	done
	for options in "" --json "--show s1" "--format atif" "--format otlp"; do
		exits 0 rein sessions . $options
		never_says ZZZZ
		not grep -qP "\x1b|\x07|\x{9b}|\x{202e}" "$OUT"
	done
'

test_case 'an export to ATIF reads back as the same steps' '
	for file in "$SAMPLES"/*; do
		rein sessions "$file" --format atif >first
		rein sessions first --format atif >second
		diff first second
		json_is "[.schema_version, ([.steps[].step_id] == [range(1; .final_metrics.total_steps + 1)])]" "[\"ATIF-v1.7\",true]" first
	done
	for id in codex-0 codex-1 codex-2 gemini-1 opencode-1 claude; do json 0 sessions "$SAMPLES" --show $id; done
	cp "$OUT" atif
	json_is ".steps[0].message" "Mend the price 😀" atif
	json_is ".steps[1] | [.reasoning_content, .metrics[], .tool_calls[0].arguments.command]" "[\"Tests first.\",140,7,40,\"make test\"]" atif
	rein sessions "$SAMPLES" --format atif >all
	equal "$(wc -l <all)" 8
	ids_are "atif-1 claude-1 codex-0 codex-1 codex-2 gemini-0 gemini-1 opencode-1" all
'

test_case 'cached tokens alone are no count, in a session or in its export' '
	jq -nc "{type: \"assistant\", sessionId: \"s\", message: {content: \"Hi\", usage: {cache_read_input_tokens: 40}}}" >lone
	rein sessions lone --format atif >exported
	for file in lone exported; do
		json 0 sessions $file
		json_is ".total | [.tokens_known, .tokens.cached]" "[false,0]"
	done
'

test_case 'a file of many sessions is exported in one reading' '
	for i in $(seq 1500); do
		printf "{\"type\":\"assistant\",\"sessionId\":\"s%d\",\"message\":{\"content\":\"%01000d\"}}\n" "$i" 0
	done >many
	(ulimit -t 5 && rein sessions many --format atif) >all
	equal "$(wc -l <all)" 1500
'

test_case 'an export to OTLP has a span for the session, each response and each call' '
	exits 0 rein sessions "$SAMPLES/claude.jsonl" --format otlp
	never_says "make test"
	jq ".resourceSpans[0].scopeSpans[0].spans | map(.attributes |= (map({(.key): .value[]}) | add))" "$OUT" >spans
	json_is "map(.name) | join(\",\")" "invoke_agent claude,chat claude-test,execute_tool Bash,execute_tool Bash,chat claude-test,execute_tool Edit" spans
	json_is "[(map(.spanId) | unique | length), (.[0] | .traceId, .spanId | length), (.[0].spanId as \$root | .[1:] | all(.parentSpanId == \$root))]" "[6,32,16,true]" spans
	json_is ".[0].attributes | [.[\"gen_ai.provider.name\"], .[\"gen_ai.usage.input_tokens\"]]" "[\"anthropic\",\"280\"]" spans
	json_is ".[2] | [.startTimeUnixNano, .endTimeUnixNano, .status.code, .attributes[\"error.type\"]]" "[\"1772359201000000000\",\"1772359205000000000\",2,\"failed\"]" spans
'

test_case 'each wrong call says what to do' '
	exits 2 rein sessions
	says "name transcripts or their folders"
	exits 2 rein sessions claude-1
	says "use --show ID"
	exits 2 rein sessions "$SAMPLES" --show codex
	says "codex-0, codex-1 and codex-2"
	exits 2 rein sessions "$SAMPLES" --show nobody
	says "--all lists them"
	exits 2 rein sessions "$SAMPLES" --format otpl
	says otlp
	echo "{\"name\": \"app\"}" >package.json
	gzip <"$SAMPLES/claude.jsonl" >session.gz
	exits 3 rein sessions package.json session.gz
	says "package.json: it is no transcript"
	says "Unpack a copy"
	tr "\n" "\r" <"$SAMPLES/claude.jsonl" >"$SCRATCH/mac"
	iconv -f UTF-8 -t UTF-16 "$SAMPLES/claude-stream.jsonl" >"$SCRATCH/wide"
	touch "$SCRATCH/empty"
	exits 3 rein sessions "$SCRATCH"/{mac,wide,empty}
	for text in "mac: its lines end in a CR alone" "wide: it is in UTF-16" "empty: it is empty"; do says "$text"; done
	exits 3 rein sessions --json .
	json_is "[.verdict, .sessions, .patterns, .other_files]" "[\"ABSTAIN\",[],[],2]"
'

test_done
