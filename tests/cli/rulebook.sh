#!/usr/bin/env bash
# Every example of kit/rules/, judged by `rein explain` and never executed; and the rulebook's compiler.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# The build leaves both beside the binary.
EXAMPLES=$(dirname "$REIN")/rulebook-examples.tsv
COMPILER=$(dirname "$REIN")/rulebook-compile

# examples_hold KIND CONDITION: the jq CONDITION, in which $rule is the example's rule, is true of each verdict.
examples_hold() {
	local kind rule command
	harnessed 'test: exit 0'
	put README.md Example
	commit_all
	while IFS=$'\t' read -r kind rule command; do
		[ "$kind" = "$1" ] || continue
		printf '%s\n' "$rule"$'\t'"$command" >>"$SCRATCH/asked"
		rein explain --json -- "$command" </dev/null >>"$SCRATCH/verdicts" || [ $? -lt 99 ]
	done <"$EXAMPLES"
	equal "$(jq -s length "$SCRATCH/verdicts")" "$(grep -c . "$SCRATCH/asked")"
	equal "$(jq -rs --rawfile asked "$SCRATCH/asked" '
		($asked | split("\n")) as $lines | to_entries[] | $lines[.key] as $line | .value |
		($line | split("\t")[0]) as $rule | select('"$2"' | not) |
		"\($line): \(.verdict) \(.tier) \([.findings[].rule])"' "$SCRATCH/verdicts")" ''
}

compile() {
	"$COMPILER" tables.c examples.tsv "$@"
}

# rule_with [LINE...]: a file with one sound rule, to which these lines are added.
rule_with() {
	put family.yaml 'rules:' '  - id: example' '    tier: IRREVERSIBLE' '    why: It wipes.' '    fix: Look' \
		'    safe: tool list' '    stops: tool wipe' '    passes: tool show' "${@/#/    }"
}

# refuses PATTERN MESSAGE
refuses() {
	rule_with 'match: |' '  tool wipe' "  $1"
	exits 1 compile family.yaml
	says 'family.yaml:11: '
	says "$2"
	[ ! -e tables.c ] || fail 'the tables were written'
}

test_case 'each rule stops its examples' '
	examples_hold stops "(.verdict == \"BLOCKED\" or .verdict == \"REVISE\") and any(.findings[]; .rule == \$rule)"
'

test_case 'what only resembles a rule passes' '
	examples_hold passes ".verdict == \"APPROVE\""
'

test_case 'the safe way of each rule passes' '
	examples_hold safe ".verdict == \"APPROVE\""
'

test_case 'commands that only read are READ_ONLY' '
	examples_hold read_only ".tier == \"READ_ONLY\" and .verdict == \"APPROVE\""
'

test_case 'everyday commands that may write are known, and WRITE_SAFE' '
	examples_hold write_safe ".tier == \"WRITE_SAFE\" and .verdict == \"APPROVE\""
'

test_case 'the compiler lists the examples of a sound rule, and joins continued lines' '
	rule_with "match: |" "  tool wipe|" "    erase" "    --all"
	exits 0 compile family.yaml
	equal "$(cut -f 1,3 examples.tsv)" "$(printf "stops\ttool wipe\npasses\ttool show\nsafe\ttool list")"
'

test_case 'the compiler refuses a malformed pattern, and names its line' '
	refuses "tool <verbs>" "<verbs> is not defined"
	refuses "tool --force wipe" "a word follows a condition"
	refuses "tool $ wipe" "a word follows a condition"
	refuses "tool wipe||erase" "empty alternative"
	refuses "tool wipe|--all" "an option among words"
	refuses "tool --all|wipe" "a word among options"
	refuses "tool -" "is an operand"
	refuses "tool text=(" "regular expression is wrong"
	refuses "tool sql=burns" "unknown harm"
	refuses "tool from=(ps" "is not closed"
	refuses "tool !..." "cannot be negated"
	refuses "tool* wipe" "spell each out"
'

test_case 'the compiler reports every fault of a rule in one run' '
	put family.yaml "rules:" "  - id: bare" "    macth: tool wipe"
	exits 1 compile family.yaml
	says "family.yaml:3: unknown key"
	for key in tier match why fix safe stops passes; do says "has no '\''$key'\''"; done
'

test_case 'the compiler refuses a repeated id, a harmless tier, a stray exception and a set that holds itself' '
	rule_with "match: tool <loop>" "unless: other wipe"
	sed "s/IRREVERSIBLE/WRITE_SAFE/" family.yaml >second.yaml
	put sets.yaml "sets:" "  loop: <loop>"
	exits 1 compile family.yaml second.yaml sets.yaml
	says "second.yaml:2: another rule is called"
	says "cannot have the tier"
	says "names other"
	says "holds itself"
'

test_done
