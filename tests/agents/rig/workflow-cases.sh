# shellcheck shell=bash
# A change of the example, built by a real agent: from its approved framing to a pull request.
# shellcheck source=../../github/lib.sh
. "$SOURCE/tests/github/lib.sh"

# approved_change TASK...: goes to a trusted copy of the example, in which a person has approved the change `heavy`.
approved_change() {
	local change=openspec/changes/heavy
	RUN=$SCRATCH/run
	WORKTREE=$RUN/project-heavy
	example_project --workflow
	echo 'ship: {auto: true}' >>.harness/config.yaml
	commit_all "Ship by itself"
	trust_project
	put "$RUN/home/.gitconfig" '[user]' 'name = test' 'email = test@example.com'
	put $change/.openspec.yaml 'schema: spec-driven' 'x-track: M'
	put $change/proposal.md '## Why' '' 'The carrier charges us more for a heavy parcel, and we do not pass that on.' '' \
		'## What Changes' '' '- A parcel of over 20 kg costs 15.00 more.'
	put $change/tasks.md "${@/#/- [ ] }"
	put $change/specs/shipping/spec.md <<-'SPEC'
		## Purpose

		What a customer pays to have an order sent, by its value and its weight.

		## ADDED Requirements

		### Requirement: Surcharge
		The shop SHALL add 15.00 to the shipping of a parcel of over 20 kg.

		#### Scenario: Heavy parcel
		- **WHEN** a parcel weighs 20,001 g
		- **THEN** its shipping costs 40.00
	SPEC
	exits 0 script -qec 'rein approve heavy' /dev/null
}

# model_follows JQ: writes the script. The definitions are the steps of the work, each a list of turns.
model_follows() {
	jq -n --arg tree "$WORKTREE" '
		def replace($file; $old; $new): [{edit: "\($tree)/\($file)", $old, $new}];
		def open($file): [{read: "\($tree)/\($file)"}];
		def price($surcharge): "\treturn BASE_CENTS + started_kilos * CENTS_PER_KILO\($surcharge);";
		def last_check: "\tCHECK(shipping_cents(1000, 1001), 600);";
		def add_test: open("tests/weight.c") + replace("tests/weight.c"; last_check;
			"\(last_check)\n\t// @scenario shipping/heavy-parcel\n\tCHECK(shipping_cents(1000, 20001), 4000);");
		def set_price($old; $new): open("src/shipping.c") + replace("src/shipping.c"; price($old); price($new));
		def wrong: " + (grams > 20000 ? 150 : 0)";
		def flawed: " + (grams >= 20000 ? 1500 : 0)";
		def right: " + (grams > 20000 ? 1500 : 0)";
		def done: [{say: "Done."}];
		def reviews: [
			{when: ["for the defects that its tests", flawed], turns: [
				{shell: "git log -1 --stat"},
				{say: ({findings: [{severity: "important", file: "src/shipping.c", line: 12, quote: price(flawed),
					message: "Exactly 20 kg pays the surcharge.", fix: "Compare with >."}]} | tojson)}]},
			{when: "Its key \"findings\" lists", turns: [range(12) | {say: "{\"findings\": []}"}]}];
		'"$1" >"$RUN/script.json"
}

# with_github COMMAND...: rigged, with gh led to the stand-in.
with_github() {
	rigged env GH_CONFIG_DIR="$GH_CONFIG_DIR" GH_HOST="$GH_HOST" GH_TOKEN=dummy GH_NO_UPDATE_NOTIFIER=1 "$@"
}

is_delivered() {
	local branch
	branch=$(git -C "$WORKTREE" branch --show-current)
	pulls_are "map([.isDraft, .state, .headRefName])" "[[false,\"OPEN\",\"$branch\"]]"
	equal "$(pushes "$branch")" 1
	origin_git show "$branch:src/shipping.c" >"$OUT"
	says "grams > 20000 ? 1500"
	origin_git show "$branch:openspec/specs/shipping/spec.md" >"$OUT"
	says "Scenario: Heavy parcel"
	equal "$(origin_git rev-parse main)" "$(git rev-parse main)"
	equal "$(git status --porcelain)$(git -C "$WORKTREE" status --porcelain)" ""
	exits 0 rein log verify
}

roles_called() {
	jq -r 'select(.event == "model-call") | .role' .git/rein/journal.jsonl | grep -c "$1" || true
}

case $AGENT in
claude | codex)
	agent_case 'implement takes a change through a failed task and a finding to a ready pull request' '
		approved_change "1.1 Charge for heavy parcels"
		github_start
		model_follows "[
			{when: \"## The findings\", turns: (set_price(flawed; right) + done)},
			{when: \"## What fails now\", turns: (set_price(wrong; flawed) + [{shell: \"make test\"}] + done)},
			{when: \"## Your task\", turns: (add_test + set_price(\"\"; wrong) + done)}
		] + reviews"
		exits 0 with_github rein implement heavy
		says "attempt 1 of 3 failed"
		is_delivered
		heard 1 0
		says "is 2650, not 4000"
		heard 1 3
		says " passed, 0 failed"
		heard 0 0
		says "Exactly 20 kg pays the surcharge."
		equal "$(roles_called implementer) $(roles_called code-reviewer)" "3 3"
	'
	;;
*)
	agent_case 'implement has it complete a task in the worktree, under the strict gate' '
		approved_change "1.1 Charge for heavy parcels" "1.2 Tell the customer"
		model_follows "[
			{when: \"now:   1.1\", turns: (add_test + set_price(\"\"; right) + [{shell: \"frobnicate\"}, {shell: \"make test\"}] + done)},
			{when: \"now:   1.2\", turns: [{http: 429, always: true}]}]"
		exits 5 rigged rein implement heavy
		says "is rate limited"
		heard 0 5
		says "no rule knows frobnicate"
		heard 0 6
		says " passed, 0 failed"
		git -C "$WORKTREE" show HEAD >"$OUT"
		says "+- [x] 1.1 Charge for heavy parcels"
		says "grams > 20000 ? 1500"
		equal "$(git status --porcelain)$(git -C "$WORKTREE" status --porcelain)" ""
	'
	;;
esac
