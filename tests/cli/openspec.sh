#!/usr/bin/env bash
# rein beside the real OpenSpec, which scripts/test installs. SEED and COUNT choose other generated changes.
. "$(dirname "$0")/../lib.sh"

PEER=$SOURCE/tests/openspec
export OPENSPEC_TELEMETRY=0 DO_NOT_TRACK=1 TZ=UTC

openspec() {
	"$PEER/node_modules/.bin/openspec" "$@"
}

# generate ARGUMENT...: the same project in ours/ and theirs/.
generate() {
	has_node_20 || skip 'OpenSpec needs Node.js 20 or later'
	[ -x "$PEER/node_modules/.bin/openspec" ] || skip 'OpenSpec is not installed; run scripts/test cli/openspec'
	mkdir ours
	(cd ours && node "$PEER/generate.mjs" "$@") >expected
	cp -R ours theirs
	cp -R ours original
}

same_verdicts() {
	local verdicts='.items[] | "\(.type) \(.id) \(.valid)"'
	(cd ours && exits 1 rein change validate --json && cp "$OUT" ../ours.json)
	(cd theirs && openspec validate --all --strict --json >../theirs.json) || true
	diff <(jq -r "$verdicts" theirs.json | sort) <(jq -r "$verdicts" ours.json | sort)
}

same_archives() {
	local names name
	mapfile -t names < <(ls original/openspec/changes)
	(cd theirs && node "$PEER/archive.mjs" "${names[@]}" >../theirs.log)
	for name in "${names[@]}"; do
		(cd ours && rein change archive "$name" --yes >>../ours.log) || equal $? 1
	done
	# Midnight may pass between the two.
	for name in {ours,theirs}/openspec/changes/archive/*; do
		[[ $name == */2020-* ]] || mv "$name" "${name%/*}/${name#*/archive/????-??-??-}"
	done
	diff -r theirs ours
}

outcome() {
	if [ -d "ours/openspec/changes/$1" ]; then
		echo refused
	elif diff -r {original,ours}/openspec/specs/"cap-$1" >/dev/null 2>&1; then
		echo archived
	else
		echo merged
	fi
}

test_case 'the edge cases get the same verdicts and the same bytes' '
	generate edges
	same_verdicts
	jq -r ".items[] | select(.type == \"change\") | .id + (if .valid then \" pass\" else \" fail\" end)" ours.json >valid
	same_archives
	while read -r name validation archiving; do
		grep -qx "$name $validation" valid || fail "$name should $validation"
		equal "$name $(outcome "$name")" "$name $archiving"
	done <expected
	same_verdicts
'

test_case 'generated changes get the same verdicts and the same bytes, and no refusal comes unannounced' '
	generate random "${SEED:-1}" "${COUNT:-150}"
	same_verdicts
	jq -r ".items[] | select(.type == \"change\") |
		select(any(.issues[]; .rule == \"openspec\" or .rule == \"spec-unarchivable\")) | .id" ours.json | sort >foreseen
	same_archives
	diff foreseen <(cd ours/openspec/changes && printf "%s\n" case-* | sort)
	[ "$(wc -l <foreseen)" -gt $((${COUNT:-150} / 5)) ]
	[ "$(wc -l <foreseen)" -lt $((${COUNT:-150} * 4 / 5)) ]
'

test_case 'a change that rein opens goes through the OpenSpec CLI to the same result' '
	generate edges
	for side in ours theirs; do
		(cd $side && rein change new add-more --track M)
		cp -R $side/openspec/changes/{all-four/specs,add-more/}
	done
	(cd theirs && openspec validate add-more --strict && openspec archive add-more --yes)
	(cd ours && rein change validate add-more && rein change archive add-more --yes)
	diff -r {theirs,ours}/openspec/specs
'

test_done
