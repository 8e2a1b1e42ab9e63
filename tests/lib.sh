# shellcheck shell=bash
# The frame of a command test. Source it, call test_case for each behaviour, and end with test_done.
# REIN names the binary (default: build/rein); ONLY keeps the cases whose title holds that text.
# The output is TAP: one "ok" or "not ok" line a case.

SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
REIN=$(realpath "${REIN:-$SOURCE/build/rein}")
SANDBOX=$(realpath "$(mktemp -d)")
trap 'chmod -R u+rwx "$SANDBOX"; rm -rf "$SANDBOX"' EXIT

mkdir "$SANDBOX/bin"
ln -s "$REIN" "$SANDBOX/bin/rein"
# shellcheck disable=SC2046 # one word a variable
unset CI GITHUB_ACTIONS GITHUB_BASE_REF CI_DEFAULT_BRANCH CI_MERGE_REQUEST_{TARGET_BRANCH_NAME,DIFF_BASE_SHA} XDG_CONFIG_HOME CODEX_HOME CLAUDE_CONFIG_DIR XDG_DATA_HOME GEMINI_CLI_HOME $(git rev-parse --local-env-vars)
unset CLAUDE_CODE_CHILD_SESSION CODEX_THREAD_ID GEMINI_CLI OPENCODE_PID # the tests play a person, whoever runs them
unset CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE REIN_ROLE REIN_CALL REIN_READ_ONLY REIN_REMIND_AT
export SOURCE REIN PATH="$SANDBOX/bin:$PATH" GIT_CONFIG_NOSYSTEM=1
# With LC_ALL, each of many thousand small programs would load twelve files.
unset "${!LC_@}"
export LANG=C LC_CTYPE=C.UTF-8
export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.com
export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.com
# A sanitizer's report must not pass for the exit status of a failed check.
export ASAN_OPTIONS=exitcode=99:handle_sigill=1:handle_sigtrap=1 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1

cases=0 failures=0

# test_case TITLE BODY: runs BODY under `set -e -o pipefail`, in an empty folder, with a HOME of its own.
# $SCRATCH is a second folder, for files that must stay out of the project.
test_case() {
	[[ $1 == *"${ONLY:-}"* ]] || return 0
	cases=$((cases + 1))
	export SCRATCH="$SANDBOX/$cases"
	mkdir -p "$SCRATCH/home" "$SCRATCH/project"
	(
		export HOME="$SCRATCH/home"
		cd "$SCRATCH/project" || exit
		set -eE -o pipefail
		trap 'echo "failed: $BASH_COMMAND"' ERR
		eval "$2"
	) >"$SCRATCH/log" 2>&1 </dev/null
	local status=$?
	if [ -f "$SCRATCH/skipped" ]; then
		echo "ok - $1 # SKIP $(cat "$SCRATCH/skipped")"
	elif [ $status = 0 ]; then
		echo "ok - $1"
	else
		failures=$((failures + 1))
		echo "not ok - $1"
		tail -n 60 "$SCRATCH/log" | cut -c 1-300 | sed 's/^/#   /'
	fi
}

test_done() {
	echo "1..$cases"
	[ $failures = 0 ]
}

# skip REASON: ends the current case as skipped.
skip() {
	echo "$1" >"$SCRATCH/skipped"
	exit 0
}

# Debian 12 has Node.js 18, on which the agents, Playwright and OpenSpec do not run.
has_node_20() {
	node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null
}

# `set -e` ignores a command after `!` or before `&&`, so these end the case themselves.
fail() {
	echo "$*"
	exit 1
}

not() {
	if ("$@"); then fail "should have failed: $*"; fi
}

# witness STATUS WORD...: if the words call rein, notes its exit status and its report in $SEEN, for tests/promises.
witness() {
	local name runner='as_person|as_agent|timeout [0-9]+|env( [A-Z_]+=[^ ]*)+'
	local call="^((${runner}) )?rein( -C [^ ]+)? ([a-z]+)( (new|validate|archive|show|verify))? "
	[[ -n ${SEEN:-} && $0 == */cli/* && "${*:2} " =~ $call ]] || return 0
	name=${BASH_REMATCH[5]}${BASH_REMATCH[7]:+-${BASH_REMATCH[7]}}
	echo "$name $1" >>"$SEEN/statuses"
	[[ $name == hook || " $* " =~ \ --(json|format[\ =](json|sarif|atif|otlp))\  ]] || return 0
	[[ ! $* =~ --format[\ =](sarif|atif|otlp)|--show\  ]] || name+=-${BASH_REMATCH[1]:-atif}
	[ ! -s "$OUT" ] || cp "$OUT" "$SEEN/$name.$BASHPID-$RANDOM.json"
}

# exits STATUS COMMAND...: runs COMMAND, with both its streams in the file $OUT.
exits() {
	local wanted=$1 status=0
	shift
	OUT=$SCRATCH/out
	"$@" >"$OUT" 2>&1 || status=$?
	[ "$status" = "$wanted" ] || fail "exit status $status, not $wanted, from: $*"$'\n'"$(cat "$OUT")"
	witness "$status" "$@"
}

# json STATUS ARGUMENT...: as `exits`, but $OUT holds only the report of `rein ARGUMENT... --json`.
json() {
	exits "$1" sh -c 'rein "$@" --json 2>"$SCRATCH/errors"' sh "${@:2}"
	witness "$1" rein "${@:2}" --json
}

# says TEXT [FILE] and never_says TEXT [FILE]: FILE is $OUT unless given.
says() {
	grep -qF -- "$1" "${2:-$OUT}" || fail "$(cat "${2:-$OUT}")"$'\n'"missing: $1"
}

never_says() {
	[ -f "${2:-$OUT}" ] || fail "no such file: ${2:-$OUT}"
	if grep -qF -- "$1" "${2:-$OUT}"; then fail "$(cat "${2:-$OUT}")"$'\n'"unwanted: $1"; fi
}

# json_is FILTER EXPECTED [FILE]: compares the compact output of jq.
json_is() {
	equal "$(jq -cr "$1" "${3:-$OUT}")" "$2"
}

equal() {
	[ "$1" = "$2" ] || fail "expected: $2"$'\n'"     got: $1"
}

# put FILE [LINE...]: writes the lines, or else standard input, making folders as needed.
put() {
	local file=$1
	shift
	[[ $file != */* || -d ${file%/*}/ ]] || mkdir -p -- "${file%/*}"
	if [ $# = 0 ]; then cat >"$file"; else printf '%s\n' "$@" >"$file"; fi
}

# as_person COMMAND...: on a terminal.
as_person() {
	script -qec "$(printf '%q ' "$@")" /dev/null
}

# as_agent COMMAND...: from an agent's shell.
as_agent() {
	CODEX_THREAD_ID=1 "$@"
}

all_commands() {
	cut -d " " -f 1 "$SOURCE/tests/promises/interface.txt" | uniq
}

new_repo() {
	git init -q -b main .
}

commit_all() {
	git add -A
	git commit -q --allow-empty -m "${1:-Work}"
}

# git_hook NAME LINE...
git_hook() {
	put ".git/hooks/$1" '#!/bin/sh' "${@:2}"
	chmod +x ".git/hooks/$1"
}

# harnessed [COMMAND-LINE...]: a committed repository whose one component, app, has these commands.
harnessed() {
	new_repo
	put .harness/config.yaml 'version: 1' 'components:' '  app:' '    commands:' "${@/#/      }"
	commit_all Start
}

# A check may end in `ran NAME`, and `runs NAME` says how often it has.
put "$SANDBOX/bin/ran" '#!/bin/sh' 'echo "$1" >>"$SCRATCH/runs"'
chmod +x "$SANDBOX/bin/ran"

runs() {
	touch "$SCRATCH/runs"
	grep -cx -- "$1" "$SCRATCH/runs" || true
}

# eventually COMMAND...: tries for ten seconds.
eventually() {
	for _ in $(seq 200); do
		"$@" && return
		sleep 0.05
	done
	fail "never happened: $*"
}

# ended FILE: whether the process whose id FILE holds is gone, or only waits to be reaped.
ended() {
	[ -s "$1" ] && [[ $(ps -o stat= -p "$(cat "$1")") =~ ^(Z.*)?$ ]]
}
