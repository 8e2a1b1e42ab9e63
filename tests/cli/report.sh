#!/usr/bin/env bash
# rein report, in real Chromium; CHROMIUM may name it. With SHOTS=FOLDER the screenshots of the full page are kept there.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../hook-lib.sh
. "$SOURCE/tests/hook-lib.sh"
# shellcheck source=../pattern-lib.sh
. "$SOURCE/tests/pattern-lib.sh"

# Puts the text of the report in $OUT, if the browser finds no fault with it.
inspected() {
	has_node_20 || skip 'Playwright needs Node.js 20 or later'
	[ -d "$SOURCE/examples/bill/node_modules" ] || skip 'Playwright is not installed; run scripts/test cli/report'
	CHROMIUM=${CHROMIUM:-$(command -v chromium)} exits 0 node "$SOURCE/tests/page/inspect.mjs" "$(rein report)" "$@"
}

layered_project() {
	harnessed 'lint: test ! -e broken'
	cat >>.harness/config.yaml <<-YAML
		rules:
		  - {id: layers, layers: [src/ui, src/app, src/domain], why: The domain stands alone.}
		  - {id: ledger, protect: [ledger.csv], why: It is audited.}
		agents: {script: {run: "sh $SOURCE/kit/demo/agent.sh {prompt}"}}
	YAML
	put src/ui/page.js 'import "../app/order.js";'
	put src/app/order.js 'import "../domain/price.js";'
	put src/domain/price.js 'import "../ui/page.js";'
	put openspec/specs/price/spec.md '# Price' '## Purpose' 'Prices.' '## Requirements' '### Requirement: Sum' 'It SHALL add.' \
		'#### Scenario: Two items' '- **WHEN** two' '- **THEN** their sum'
	commit_all 'feat: prices'
	git tag v1.0.0
	commit_all 'fix: rounding'
	git tag v1.0.1
}

test_case 'a project with a history: every section has its data, in light, dark and narrow' '
	layered_project
	begin
	before_write "$PWD/ledger.csv"
	before_shell "git push --force origin main"
	touch broken
	stop
	guesses_python
	keep_transcripts
	exits 0 rein improve "$SOURCE/kit/demo/tasks/1-total" --k 2
	inspected ${SHOTS:+"$SHOTS"}
	for text in "What to fix next" "python: command not found" "It is audited." "git push --force origin main" \
		src/domain/price.js "Two items" "Change lead time" "kept, observed" "BLOCKED at G7"; do
		says "$text"
	done
	never_says "and 0 tokens"
	exits 0 rein report --json
	json_is ".findings | length > 2" true
'

test_case 'a project with no history says what is missing' '
	new_repo
	inspected
	says "Not measured"
	says "No transcript of this project was found."
	says "The harness has not been put to a test."
'

test_case 'text from a transcript or a call stays text, and secrets are masked' '
	layered_project
	key=ghp_$(printf "%.0sZ" $(seq 36))
	markup="</pre><img src=x onerror=alert(1)><script>alert(1)</script>"
	begin
	before_shell "git push --force \"$markup\" $key"
	in_sessions 2 "person_says \"\$markup\"; fails \"python \\\"\$markup\\\" \$key\" \"bash: python: command not found \$markup\" 127
		fails $(printf "%.0sw" $(seq 400)) \"command not found\" 127"
	keep_transcripts
	inspected
	says "$markup"
	never_says ZZZZ .git/rein/report.html
'

test_case 'a journal that cannot be read is not taken for an empty one' '
	new_repo
	mkdir -p .git/rein/journal.jsonl
	exits 0 rein report --json
	json_is ".findings[0].message" "The journal could not be read"
'

test_case 'it replaces no file but an earlier report' '
	new_repo
	exits 0 rein report --output page.html
	exits 0 rein report --output page.html
	put mine.html "<p>Mine."
	exits 2 rein report --output mine.html
	equal "$(cat mine.html)" "<p>Mine."
'

test_done
