#!/bin/sh
# usage: tests/main-job.sh EXAMPLE
# Succeeds if the rein on PATH harnesses a copy of that folder, stops an accident, and refuses a stop only on red.
set -eux
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cp -R "$1/." "$project"
cd "$project"

hook() {
	printf '{"hook_event_name":"%s","session_id":"s","prompt":"Go."%s}' "$1" "${2:-}" | rein hook claude
}

git init -q
rein init --yes --agent claude
git add -A
git -c user.name=test -c user.email=test@example.com commit -q -m Start
hook SessionStart
hook UserPromptSubmit
sed -i 's/>= FREE_FROM_CENTS/> FREE_FROM_CENTS/' src/shipping.c
hook PreToolUse ',"tool_name":"Bash","tool_input":{"command":"git reset --hard"}' | grep 'refused this call'
hook Stop | grep 'attempt 1 of 3'
sed -i 's/order_cents > FREE_FROM_CENTS/FREE_FROM_CENTS <= order_cents/' src/shipping.c
reply=$(hook Stop)
[ -z "$reply" ]
rein log verify
