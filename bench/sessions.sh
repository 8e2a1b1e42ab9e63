# shellcheck shell=bash
# The part of scripts/bench about transcripts, which sources this.

# make_transcripts FOLDER MEGABYTES
make_transcripts() {
	"$NODE" "$ROOT/bench/transcripts.mjs" "$1" "$2" || die "could not write $2 MB of transcripts to $1"
}

# same_tokens LABEL REIN CCUSAGE
same_tokens() {
	[ "$2" = "$3" ] && [ "$2" != 0 ] && return
	die "rein counts $2 $1 tokens, and ccusage $3"
}

# ccusage takes the first line of a message and rein the largest, so on real transcripts they may differ in output.
check_tokens() {
	local ours theirs
	read -ra ours < <(jq -r '.total.tokens | "\(.input) \(.cached) \(.output)"' "$WORK/rein.json")
	read -ra theirs < <(jq -r '.totals | "\(.inputTokens + .cacheCreationTokens) \(.cacheReadTokens) \(.outputTokens)"' \
		"$WORK/ccusage.json")
	printf '  %-8s %s input, %s cached and %s output tokens\n' rein "${ours[@]}" ccusage "${theirs[@]}"
	[ -z "$TRANSCRIPTS" ] || return 0
	same_tokens input "${ours[0]}" "${theirs[0]}"
	same_tokens cached "${ours[1]}" "${theirs[1]}"
	same_tokens output "${ours[2]}" "${theirs[2]}"
	jq -e '.patterns | length >= 3' "$WORK/rein.json" >/dev/null || die 'rein did not find the mistakes in the transcripts'
}

bench_sessions() {
	local folder=$HOME/.claude/projects
	local rein=("$REIN" sessions --json "$folder")
	local peer=("$(command -v env)" -i "HOME=$HOME" "$NODE" "$PEERS/node_modules/.bin/ccusage" daily --offline --json)
	mkdir -p "$folder"
	cd "$WORK" || exit
	if [ -n "$TRANSCRIPTS" ]; then cp -RL "$TRANSCRIPTS/." "$folder"; else make_transcripts "$folder/shop" 200; fi
	"${rein[@]}" >rein.json || die "rein found no session in ${TRANSCRIPTS:-its own transcripts}"
	"${peer[@]}" >ccusage.json
	race "$(jq -r '"\(.bytes / 1e6 | floor) MB of transcripts, \(.total.tool_calls) tool calls"' rein.json)" 3 \
		-- rein-sessions "$PWD" /dev/null "${rein[@]}" -- ccusage "$PWD" /dev/null "${peer[@]}"
	check_tokens
	ratio ccusage rein-sessions 'at least' 5
	rm -r "$folder"

	make_transcripts "$folder/shop" 1000
	race '1 GB of transcripts' 3 -- rein-gigabyte "$PWD" /dev/null "${rein[@]}"
	"${rein[@]}" | jq -e '.bytes >= 1e9' >/dev/null || die 'rein did not read the whole gigabyte'
	target 'rein-gigabyte, peak MB' "$(figure rein-gigabyte bytes)" 1000000 under 100
	rm -r "$HOME/.claude"
}
