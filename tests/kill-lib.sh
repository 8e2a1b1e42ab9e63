# shellcheck shell=bash
# Killing rein between a step and its record. Source lib.sh first.

# deadly PROGRAM WORDS EVENTS: puts in $SANDBOX/deadly a PROGRAM that kills rein just after a call with one of WORDS, once
# for each word and each count of EVENTS in the journal. Both are alternatives, as in "add|commit".
deadly() {
	put "$SANDBOX/deadly/$1" '#!/bin/sh' "program='$(type -P "$1")' events='$3'" "for word; do case \$word in $2) break ;; esac; word=; done" "$(
		cat <<'KILL'
read -r rein <"$SCRATCH/pid"
[ -n "$word" ] && [ $PPID = "$rein" ] || exec "$program" "$@"
point="$word $(grep -cE "\"event\":\"($events)\"" "$SCRATCH/project/.git/rein/journal.jsonl")"
while read -r earlier; do [ "$earlier" != "$point" ] || exec "$program" "$@"; done <"$SCRATCH/kills"
"$program" "$@"
echo "$point" >>"$SCRATCH/kills"
kill -KILL $PPID
KILL
	)"
	chmod +x "$SANDBOX/deadly/$1"
}

# through_kills ARGUMENT...: runs rein until it ends by itself. $SCRATCH/kills lists where it died.
through_kills() {
	local status
	touch "$SCRATCH/kills"
	for _ in $(seq 300); do
		status=0
		PATH=$SANDBOX/deadly:$PATH sh -c 'echo $$ >"$SCRATCH/pid"; exec rein "$@"' - "$@" 2>&1 || status=$?
		[ $status = 137 ] || break
	done
	return $status
}
