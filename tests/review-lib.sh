# shellcheck shell=bash
# A small project under review, with a script for a model. Source it after lib.sh.

# The model keeps its prompts, runs $SCRATCH/acts/ROLE if there is one, and else finds nothing.
put "$SANDBOX/bin/model" <<'EOF'
#!/bin/bash
ran "$REIN_ROLE"
mkdir -p "$SCRATCH/prompts"
cat "$1" >>"$SCRATCH/prompts/$REIN_ROLE"
[ -f "$SCRATCH/acts/$REIN_ROLE" ] && exec bash "$SCRATCH/acts/$REIN_ROLE"
echo '{"findings": []}'
EOF
chmod +x "$SANDBOX/bin/model"

# reviewable [CONFIG-LINE...]: main has a cart, and the branch `topic` changes it.
reviewable() {
	new_repo
	put .harness/config.yaml 'version: 1' 'components: {app: {commands: {test: ran test && test ! -e red}}}' \
		'agents: {scripted: {run: "model {prompt}"}}' 'workflow: {agent: scripted}' "$@"
	put src/cart.js 'function total(items) {' '  if (!items) throw new Error("no items");' \
		'  return sum(items);' '}' 'function count(items) {' '  return items.length;' '}'
	commit_all Start
	git switch -qc topic
	put src/cart.js 'function total(items) {' '  const discount = items[0].price / 10;' \
		'  return sum(items) - discount;' '}' 'function count(items) {' '  return items.length;' '}'
	commit_all 'Give a tenth off the first item'
}

# finding SEVERITY FILE LINE QUOTE [MESSAGE] [FIX]
finding() {
	jq -cn --arg severity "$1" --arg file "$2" --argjson line "$3" --arg quote "$4" \
		--arg message "${5:-An empty cart crashes.}" --arg fix "${6:-Return 0 for it.}" '$ARGS.named'
}

# answers ROLE TEXT
answers() {
	put "$SCRATCH/answers/$1" "$2"
	put "$SCRATCH/acts/$1" "cat '$SCRATCH/answers/$1'"
}

# finds ROLE FINDING...
finds() {
	answers "$1" "$(printf '%s\n' "${@:2}" | jq -s '{findings: .}')"
}

# finds_the_crash ROLE SEVERITY [MESSAGE] [FIX]
finds_the_crash() {
	finds "$1" "$(finding "$2" src/cart.js 2 'const discount = items[0].price / 10;' "${@:3}")"
}

# was_told ROLE TEXT and never_told ROLE TEXT
was_told() {
	grep -qF -- "$2" "$SCRATCH/prompts/$1" || fail "the $1 was not told: $2"
}

never_told() {
	never_says "$2" "$SCRATCH/prompts/$1"
}

# with_change: the branch also has the change `discount`.
with_change() {
	put openspec/changes/discount/proposal.md '## Why' 'Regular customers ask for a reward, and other shops give one.' \
		'## What Changes' '- A discount.'
	put openspec/changes/discount/tasks.md '- [ ] 1.1 Take a tenth off'
	put openspec/changes/discount/specs/cart/spec.md '## ADDED Requirements' '### Requirement: Discount' \
		'The cart SHALL take a tenth off its first item.' '#### Scenario: Empty cart' \
		'- **WHEN** the cart is empty' '- **THEN** the total is zero'
	commit_all 'Frame the discount'
}
