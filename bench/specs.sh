# shellcheck shell=bash
# The part of scripts/bench about OpenSpec, which sources this.

# requirements NAME COUNT VERB: that many requirements, with three scenarios each.
requirements() {
	local i j
	for ((i = 0; i < $2; i++)); do
		printf '### Requirement: %s %d\nThe system SHALL %s each request of kind %d.\n\n' "$1" $i "$3" $i
		for j in 1 2 3; do
			printf '#### Scenario: Case %d of %s %d\n\n' $j "$1" $i
			printf -- '- **%s** a request of this kind arrives with the usual fields filled in\n' WHEN THEN AND
			echo
		done
	done
}

# 36 specs of seven requirements, and 24 changes that each add to two of them and modify one.
spec_project() {
	local i area change
	mkdir -p "$WORK"/specs/openspec/specs/area-{0..35}
	cd "$WORK/specs" || exit
	for i in {0..35}; do
		printf '# Area %d\n\n## Purpose\nWhat this area of the product does, in a sentence of some length.\n\n' "$i"
		printf '## Requirements\n\n%s\n' "$(requirements Rule 7 answer)"
	done | awk '/^# Area/ { close(file); file = "openspec/specs/area-" $3 "/spec.md" } { print >file }'
	for i in {0..23}; do
		change=openspec/changes/change-$i
		mkdir -p "$change"/specs/area-{"$i",$((i + 12))}
		printf 'schema: spec-driven\ncreated: 2026-01-31\n' >"$change/.openspec.yaml"
		printf '## 1. Work\n\n%s\n' "$(printf -- '- [ ] 1.%d Do a part of it\n' {1..20})" >"$change/tasks.md"
		for area in $i $((i + 12)); do
			printf '## ADDED Requirements\n\n%s\n' "$(requirements "New $i" 2 answer)" >"$change/specs/area-$area/spec.md"
		done
		printf '\n## MODIFIED Requirements\n\n%s\n' "$(requirements Rule 2 record)" >>"$change/specs/area-$i/spec.md"
	done
}

spec_verdicts() {
	{ "$@" || :; } | jq -r '.items[] | "\(.type) \(.id) \(.valid)"' | sort
}

bench_specs() {
	local rein=("$REIN" change validate --json)
	local peer=("$NODE" "$ROOT/tests/openspec/node_modules/.bin/openspec" validate --all --strict --json)
	export OPENSPEC_TELEMETRY=0
	spec_project
	race 'Validating 36 specs and 24 changes' 10 \
		-- rein-validate "$PWD" /dev/null "${rein[@]}" -- openspec "$PWD" /dev/null "${peer[@]}"
	# Both must notice the same faults, or one was fast for the wrong reason.
	echo '### Notes' >>openspec/specs/area-35/spec.md
	echo '- [ ] 1.1 Again' >>openspec/changes/change-5/tasks.md
	spec_verdicts "${rein[@]}" >"$WORK/ours"
	spec_verdicts "${peer[@]}" | cmp - "$WORK/ours" || die "rein and OpenSpec gave different verdicts"
	[ "$(grep -c true "$WORK/ours")" = 58 ] || die "rein did not pass exactly the 58 sound items"
	ratio openspec rein-validate 'at least' 50
}
