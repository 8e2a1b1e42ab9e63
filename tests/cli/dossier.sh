#!/usr/bin/env bash
# rein dossier.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../hook-lib.sh
. "$SOURCE/tests/hook-lib.sh"

# project [WHY]
project() {
	harnessed 'lint: "true"'
	printf '%s\n' rules: "  - {id: ledger, protect: [ledger.csv], why: \"${1:-It is audited.}\", since: 2026-01-31}" \
		'  - {id: undated, protect: [b.txt], why: Mine.}' >>.harness/config.yaml
	commit_all 'Protect the ledger'
	begin
	before_write "$PWD/ledger.csv"
}

test_case 'it has the nine headings, the rules with their dates and reasons, and marks what a person must write' '
	project
	exits 0 rein dossier
	equal "$(grep -o "^## [0-9]" "$OUT" | cut -c 4 | xargs)" "1 2 3 4 5 6 7 8 9"
	says "Reason: It is audited."
	says "Since: 2026-01-31"
	says "**To be written by a person:** its date, in the config"
	says "The chain was verified and is whole"
	says "\`ledger\`: 1 refusal"
	says "Protect the ledger"
	not grep -qiE "is compliant|complies with|conforms to|\{[a-z]+\}" "$OUT"
'

test_case 'an altered journal gives no figure, and the draft says so' '
	project
	before_shell ls
	sed -i s/ledger.csv/other.csv/ .git/rein/journal.jsonl
	exits 1 rein dossier
	says "chain is broken"
	never_says "1 refusal"
	exits 1 rein dossier --json
	json_is "[.verdict, (.findings | length > 0)]" "[\"REVISE\",true]"
'

test_case 'text stays text, and a secret is masked' '
	project "<script>x</script> ![a](b)\n## 10. ghp_$(printf "%.0sZ" $(seq 36))"
	exits 0 rein dossier
	never_says ZZZZ
	not grep -qE "(^|[^\\\\])(<script|\[a\]\()|^## 10" "$OUT"
	says script
'

test_case 'it replaces only a draft that nobody has edited' '
	project
	exits 0 rein dossier --output docs/annex.md
	sed -i "s/\$/\r/" docs/annex.md
	exits 0 rein dossier --output docs/annex.md
	sed -i "3i Our own words." docs/annex.md
	exits 2 rein dossier --output docs/annex.md
	says "Our own words." docs/annex.md
'

test_done
