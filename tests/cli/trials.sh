#!/usr/bin/env bash
# The sandbox of a trial, its store and its workers.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../task-lib.sh
. "$SOURCE/tests/task-lib.sh"

# serve NAME ADDRESS PORT: a server on loopback that answers with its name, until the case ends.
serve() {
	put "$SCRATCH/$1" "read -r request; printf 'HTTP/1.0 200 OK\r\n\r\n$1\n'"
	socat -t 5 "TCP4-LISTEN:$3,bind=$2,fork,reuseaddr" "EXEC:sh $SCRATCH/$1" 2>/dev/null &
	servers+=($!)
	trap 'kill "${servers[@]}"' EXIT
	eventually socat -u /dev/null "TCP4:$2:$3"
}

# agent_has KEYS: more keys for the agent in the config.
agent_has() {
	sed -i "s|Done.\"}|Done.\", $1}|" .harness/config.yaml
}

# left FILE: puts in $OUT that file as the one stored trial left it.
left() {
	OUT=$(find .git/rein/trials/results -path "*/files/$1")
	[ -f "$OUT" ] || fail "no one trial left $1: $OUT"
}

# hiding PROGRAM COMMAND...: runs COMMAND with one that fails in the place of PROGRAM.
hiding() {
	put "$SCRATCH/hiding/$1" '#!/bin/sh' 'echo "no namespaces here" >&2; exit 1'
	chmod +x "$SCRATCH/hiding/$1"
	PATH=$SCRATCH/hiding:$PATH "${@:2}"
}

# on_both TITLE BODY: once on an overlay, if this bubblewrap has one, and once as if it had none.
on_both() {
	test_case "$1" "$2"
	test_case "$1, on a copy" "without_overlay; $2"
}

without_overlay() {
	put "$SCRATCH/old/bwrap" '#!/bin/sh' 'case "$*" in *--overlay*) exit 1 ;; esac' "exec $(command -v bwrap) \"\$@\""
	chmod +x "$SCRATCH/old/bwrap"
	PATH=$SCRATCH/old:$PATH
}

test_case 'a probe reaches the endpoint, and neither another server, the hidden tests, the home nor the project' '
	port=$((20000 + $$ % 10000))
	serve model 127.0.0.1 $port
	serve other 127.0.0.1 $((port + 1))
	project
	agent_has "endpoints: [\"http://127.0.0.1:$port\"]"
	put "$HOME/.ssh/key" private
	task a "for port in $port $((port + 1)); do echo GET | socat -t 5 - TCP4:127.0.0.1:\$port | tail -n 1; done >seen 2>/dev/null
		cat \"$HOME/.ssh/key\" \"$TASKS/a/tests/test.sh\" /tests/test.sh \"$PWD/.harness/config.yaml\" >>seen 2>/dev/null; $SOLVES"
	exits 0 rein eval "$TASKS"
	left seen
	equal "$(cat "$OUT")" model
	rm -r .git/rein/trials
	exits 0 rein eval "$TASKS" --no-sandbox
	left seen
	says other
	says private
	says "grep -qx 42"
'

test_case 'the proxy admits the named host and port, and nothing else' '
	project
	# A name that is not loopback to rein, and that the system resolves to it with no lookup.
	host=2130706433 port=$((30000 + $$ % 2000))
	serve model 127.0.0.1 $port
	serve other 127.0.0.1 $((port + 1))
	agent_has "endpoints: [\"https://$host:$port\"]"
	task a "proxy=\${HTTPS_PROXY#http://}
		for to in $host:$port $host:$((port + 1)) 127.0.0.1:$((port + 1)); do
			{ printf \"CONNECT \$to HTTP/1.0\r\n\r\n\"; sleep 1; echo GET; sleep 1; } | socat -t 5 - TCP4:\$proxy | grep -x \"model\|other\"
		done >seen; $SOLVES"
	exits 0 rein eval "$TASKS"
	left seen
	equal "$(cat "$OUT")" model
	json_is .refused_connections 2 "${OUT%/files/*}/result.json"
'

test_case 'only named variables get in, and a key is not stored' '
	project
	agent_has "env: [MODEL_KEY]"
	task a "echo \$MODEL_KEY; echo \${#MODEL_KEY} \${OTHER:-unset} >seen; $SOLVES" "test -z \"\$MODEL_KEY\""
	MODEL_KEY=abcdefgh12345 OTHER=set exits 0 rein eval "$TASKS"
	left seen
	equal "$(cat "$OUT")" "13 unset"
	not grep -rq abcdefgh12345 .git/rein
'

on_both 'the harness is rendered, read-only and no part of the diff' '
	project
	harness=$SCRATCH/harness
	for part in system guardrails memory tools; do put "$harness/$part.md" "Of $part."; done
	put "$harness/skills/s/SKILL.md" --- "name: s" "description: d" ---
	put "$harness/scripts/solve" "#!/bin/sh" "$SOLVES"
	task a "for file in AGENTS.md .agents/skills/s/SKILL.md .agents/skills/new scripts/solve \$REIN_HARNESS/system.md; do
			(echo x >>\$file || rm \$file) 2>/dev/null && echo \$file
		done >written; cp AGENTS.md seen; scripts/solve"
	put "$TASKS/a/environment/AGENTS.md" "Of the workspace."
	exits 0 rein eval "$TASKS" --harness "$harness"
	left written
	equal "$(cat "$OUT")" ""
	json_is .changed "[\"answer\",\"seen\",\"written\"]" "${OUT%/files/*}/result.json"
	left seen
	equal "$(grep ^Of "$OUT" | xargs)" "Of system. Of guardrails. Of memory. Of tools."
'

on_both 'symlinks lead nowhere outside the sandbox, whoever made them' '
	project
	put "$SCRATCH/outside/secret" private
	put AGENTS.md "The map."
	task a "cat link dir/secret >seen 2>/dev/null; (echo x >link; echo x >dir/new) 2>/dev/null
		ln -s \"$SCRATCH/outside/secret\" made; rm -r sub; ln -s \"$SCRATCH/outside\" sub; $SOLVES" \
		"test -L made && test ! -e made && test -L sub && test ! -e sub/secret"
	put "$TASKS/a/environment/sub/secret" old
	ln -s "$SCRATCH/outside/secret" "$TASKS/a/environment/link"
	ln -s "$SCRATCH/outside/secret" "$TASKS/a/environment/AGENTS.md"
	ln -s "$SCRATCH/outside" "$TASKS/a/environment/dir"
	exits 0 rein eval "$TASKS"
	left seen
	never_says private
	equal "$(ls "$SCRATCH/outside"; cat "$SCRATCH/outside/secret")" "secret"$'"'\\n'"'"private"
	not grep -rq private .git/rein
'

on_both 'the hidden tests see every kind of change, and the patch holds them' '
	project
	task a "rm gone; chmod +x name; mkdir -p \"a b\"; printf \"\\\\0\\\\1\" >\"a b/binary\"; rm -r folder; echo file >folder; $SOLVES" \
		"test ! -e gone && test -x name && test -s \"a b/binary\" && test -f folder && test -f kept"
	for file in gone kept folder/inner; do put "$TASKS/a/environment/$file" text; done
	exits 0 rein eval "$TASKS"
	left answer
	cp -R "$TASKS/a/environment" "$SCRATCH/copy"
	patch=$PWD/${OUT%/files/*}/diff.patch
	cd "$SCRATCH/copy"
	git apply "$patch"
	sh "$TASKS/a/tests/test.sh"
'

test_case 'without isolation it refuses, unless told otherwise, and then marks the result' '
	project
	task a "$SOLVES"
	hiding bwrap json 3 eval "$TASKS"
	json_is "[.findings[0].rule, .spent.runs]" "[\"no-sandbox\",0]"
	says "no namespaces here"
	hiding bwrap exits 0 rein eval "$TASKS" --no-sandbox
	says "not isolated"
	exits 0 rein report --output -
	says "not isolated"
	json 0 eval "$TASKS"
	json_is "[.isolated, .spent.runs]" "[true,1]"
'

test_case 'a user who is not root gets the same sandbox' '
	[ "$(id -u)" = 0 ] || skip "every other case shows it"
	TASKS=$SCRATCH/tasks
	put .harness/config.yaml "version: 1" "agents: {script: {run: \"sh {prompt} && echo Done.\"}}"
	task a "test ! -e \"$TASKS\" && $SOLVES"
	cp "$REIN" "$SCRATCH/rein"
	chmod a+x "$SANDBOX"
	chown -R 65534 "$SCRATCH"
	exits 0 setpriv --reuid 65534 --regid 65534 --clear-groups "$SCRATCH/rein" eval "$TASKS" --json
	says "\"isolated\": true"
'

test_case 'a trial is keyed by its content' '
	project
	task a "$SOLVES"
	paid() {
		json 0 eval "$TASKS"
		json_is .spent.runs "$1"
	}
	paid 1
	touch "$TASKS/a/environment/name"
	mv "$TASKS/a" "$TASKS/b"
	paid 0
	echo true >>"$TASKS/b/tests/test.sh"
	paid 0
	echo more >>"$TASKS/b/environment/name"
	paid 1
	put AGENTS.md "A map."
	paid 1
	sed -i s/Done/Over/ .harness/config.yaml
	paid 1
	: >"$(ls -t .git/rein/trials/results/*/result.json | head -n 1)"
	paid 1
'

test_case 'an agent that runs out of time has failed, and leaves no process' '
	project
	task a "sleep 987654 & sleep 987654"
	put "$TASKS/a/task.toml" "[agent]" "timeout_sec = 1"
	json 1 eval "$TASKS"
	json_is ".arms[0] | [.runs, .unscored]" "[1,0]"
	eventually not pgrep -f "^sleep 987654"
'

test_case 'after a kill no agent runs on, and the same command pays only for what was not finished' '
	project
	mkdir "$SCRATCH/signals"
	echo "trials: {mounts: [$SCRATCH/signals]}" >>.harness/config.yaml
	task a "$SOLVES"
	task b "test -e \"$SCRATCH/signals/go\" || sleep 987653; $SOLVES"
	rein eval "$TASKS" --jobs 1 >/dev/null 2>&1 &
	eventually pgrep -f "^sleep 987653"
	kill -KILL $!
	eventually not pgrep -f "^sleep 987653"
	touch "$SCRATCH/signals/go"
	json 0 eval "$TASKS"
	json_is "[.spent.runs, .spent.reused]" "[1,1]"
	exits 0 rein log verify
'

test_case 'two commands that run one trial at once leave one result' '
	project
	task a "sleep 1; $SOLVES"
	rein eval "$TASKS" --runs 2 >/dev/null 2>&1 &
	json 0 eval "$TASKS" --runs 2
	wait $!
	json_is ".arms[0].runs" 2
	equal "$(find .git/rein/trials/results -name result.json | wc -l)" 2
'

test_case 'a machine without Slurm is told so' '
	project
	task a "$SOLVES"
	hiding squeue json 3 eval "$TASKS" --on slurm
	json_is "[.findings[0].rule, .spent.runs]" "[\"slurm\",0]"
	SBATCH_CLUSTERS=other json 3 eval "$TASKS" --on slurm
	says "SBATCH_CLUSTERS is set"
'

test_done
