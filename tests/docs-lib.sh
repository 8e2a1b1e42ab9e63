# shellcheck shell=bash
# Runs what the docs show. Source it after lib.sh.
#
# A block fenced as `sh` holds commands, one a line. Each must end in a verdict: a wrong call or a crash fails the case.
# In a block fenced as `console`, each command follows `$ `, and the lines under it must be in its output, in order.
# There `...` stands for any text within a line, or alone for any lines. Other blocks are not run.

# blocks PAGE [HEADING]: the page's commands as "$ COMMAND" and their output as "> LINE", or those of one section.
blocks() {
	awk -v wanted="${2:-}" '
		/^```/ { fence = fence == "" ? substr($0, 4) " " : ""; next }
		fence == "" && /^#+ / { heading = $0; sub(/^#+ /, "", heading) }
		wanted != "" && heading != wanted { next }
		fence == "sh " && /^[^#]/ { if (sub(/\\$/, "")) { begun = begun $0; next }; print "$ " begun $0; begun = "" }
		fence == "console " { print /^\$ / ? $0 : "> " $0 }' "$SOURCE/$1"
}

# shown PAGE [HEADING]: runs those commands in the current folder, in order.
shown() {
	local lines line status text rest=''
	mapfile -t lines < <(blocks "$@")
	[ ${#lines[@]} != 0 ] || fail "$* shows no command"
	OUT=$SCRATCH/out
	for line in "${lines[@]}"; do
		text=${line:2}
		if [[ $line == '$'* ]]; then
			status=0
			eval "$text"$'\n' >"$OUT" 2>&1 || status=$?
			[[ $status == [01345] ]] || fail "$(cat "$OUT")"$'\n'"$1: exit status $status from: $text"
			rest=$(cat "$OUT")
			[ -z "${SEEN:-}" ] || echo "$1 $line" >>"$SEEN/shown"
			continue
		fi
		while [ -n "$text" ]; do
			[[ $rest == *"${text%%...*}"* ]] || fail "$(cat "$OUT")"$'\n'"$1 shows, but rein did not say: ${line:2}"
			rest=${rest#*"${text%%...*}"}
			if [[ $text == *...* ]]; then text=${text#*...}; else text=''; fi
		done
	done
}

# example_project: a committed copy of examples/shipping, not yet harnessed by init.
example_project() {
	cp -R "$SOURCE/examples/shipping/." .
	new_repo
	commit_all Start
}
