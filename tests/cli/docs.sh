#!/usr/bin/env bash
# The README, the examples in help, and the links between pages. The other pages have a docs-TOPIC.sh.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../docs-lib.sh
. "$SOURCE/tests/docs-lib.sh"

# broken_links PAGE...: prints each link that leads to no file, or to no heading in it.
broken_links() {
	local page link file
	for page; do
		while read -r link; do
			file=$(dirname "$page")/${link%%#*}
			[[ $link != '#'* ]] || file=$page
			[ -e "$file" ] && { [[ $link != *'#'* ]] || anchors "$file" | grep -xF -- "${link#*#}" >/dev/null; } || echo "$page: $link"
		done < <(sed '/^```/,/^```/d; s/`[^`]*](\([^`]*\)`//g' "$page" | grep -o '](\([^):]*\))' | sed 's/^](//; s/)$//' || :)
	done
}

anchors() {
	sed -n 's/^##* //p' "$1" | tr '[:upper:] ' '[:lower:]-' | tr -cd 'a-z0-9_\n-'
}

test_case 'the refusal in the README is real' '
	example_project
	echo >>src/shipping.c
	shown README.md rein
	git checkout -q .
	exits 0 rein explain -- "git reset --hard"
'

test_case 'a page that shows a wrong call or a wrong output fails' '
	put wrong.md "\`\`\`sh" "rein chek" "\`\`\`"
	put output.md "\`\`\`console" "$ rein --version" "rein 0.0.0" "\`\`\`"
	put right.md "\`\`\`console" "$ rein --version" "rein ..." "\`\`\`"
	SOURCE=$PWD SEEN= not shown wrong.md
	SOURCE=$PWD SEEN= not shown output.md
	SOURCE=$PWD SEEN= shown right.md
'

test_case 'the examples in help run' '
	example_project
	put "$SCRATCH/bin/xdg-open" "#!/bin/sh" "test -s \"\$1\" || exit 2"
	put "$SCRATCH/bin/dot" "#!/bin/sh" "grep -q digraph || exit 2"
	chmod +x "$SCRATCH"/bin/*
	PATH=$SCRATCH/bin:$PATH
	rm -r .harness
	shown docs/commands.md detect
	rein init --yes --agent none
	for command in doctor update migrate uninstall schema trace graph baseline hook explain undo halt triage status \
		sessions gc stats report dossier; do
		shown docs/commands.md $command
	done
'

# These name a change, a record or tasks, or ask first. The pages on their topics run them in earnest.
test_case 'the other examples in help are calls that rein understands' '
	rein() { command rein help "$@"; }
	for command in init check run approve log change worktree next submit implement review confidence ship learn eval \
		improve prune trial; do
		shown docs/commands.md $command
	done
'

test_case 'every link in the docs, and every page that the source names, leads somewhere' '
	put a.md "# A b" "[x](#a-b) [y](#c) [z](gone.md)"
	equal "$(broken_links a.md | xargs)" "a.md: #c a.md: gone.md"
	cd "$SOURCE"
	equal "$(broken_links README.md AGENTS.md docs/*.md docs/reference/*.md examples/*/README.md)" ""
	for page in $(grep -rhE "^ ?(/\*|\*)" src tools | grep -oE "docs/(reference/)?[a-z-]+\.md"); do [ -f "$page" ] || fail "no $page"; done
'

test_case 'every page is listed in the README or in the index of the reference' '
	cd "$SOURCE"
	for page in docs/*.md; do says "($page)" README.md; done
	for page in docs/reference/[a-z]*.md; do says "(${page##*/})" docs/reference/README.md; done
'

test_done
