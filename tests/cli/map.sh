#!/usr/bin/env bash
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# Only the map matters here, so the project's commands are ones that pass at once.
init() {
	exits 0 rein init --yes --agent "${1:-none}"
}

test_case 'the map gives stack, layout, commands, docs and rules' '
	harnessed "setup: make-ready" "test: \"true\""
	put go.mod "module x"
	for file in cmd/main.go docs/architecture.md docs/plans/one.md GLOSSARY.md; do put $file ""; done
	put .harness/config.yaml "$(cat .harness/config.yaml)" "rules: [{id: api, protect: api/openapi.yaml}]"
	init
	for text in "Stack: Go" "\`cmd/\`, \`docs/\`" "Setup: \`make-ready\`" "\`rein check\`" "go test ./PACKAGE -run NAME" \
		"[architecture](docs/architecture.md)" "[plans](docs/plans/)" "[glossary](GLOSSARY.md)" \
		"tests/acceptance/" "api/openapi.yaml" "Done means" "blocked"; do
		says "$text" AGENTS.md
	done
	never_says conventions AGENTS.md
'

test_case 'what init writes does not change the map, nor does an open change' '
	harnessed "test: \"true\""
	put src/a.c ""
	init claude,codex
	cp AGENTS.md "$SCRATCH/first"
	commit_all
	put openspec/changes/new/proposal.md ""
	init claude,codex
	diff "$SCRATCH/first" AGENTS.md
'

test_case 'in a large monorepo the root stays short, and a component gets a map if it has an AGENTS.md' '
	new_repo
	{
		printf "%s\n" "version: 1" "components:" "  gone: {path: gone}"
		echo "  root: {commands: {setup: $(printf "s%.0s" {1..100}), test-one: $(printf "t%.0s" {1..100})}}"
		for n in {1..60}; do
			put "package-number-$n/src/a.c" ""
			echo "  p$n: {path: package-number-$n, stack: Language $n, needs: [p1]}"
		done
		echo "rules:"
		for n in {1..60}; do echo "  - {id: r$n, protect: secret/file-$n}"; done
	} | put .harness/config.yaml
	for doc in architecture decisions/1 coding-standards contributing exec-plans/1 glossary readme; do put docs/$doc.md ""; done
	put package-number-7/AGENTS.md ""
	init
	test "$(wc -c <AGENTS.md)" -le 1800
	says "Components: 60, in" AGENTS.md
	not test -e package-number-8/AGENTS.md
	says " more" AGENTS.md
	says "rein check --component p7" package-number-7/AGENTS.md
	says "Depends on: \`package-number-1\`" package-number-7/AGENTS.md
	not test -e gone
'

test_case 'names stay text in the map' '
	harnessed "test: \"true\""
	put "a\`b/x" ""
	put "<!-- rein:end -->/x" ""
	put "$(printf "two\n# lines")/x" ""
	init
	says "\`\` a\`b/ \`\`" AGENTS.md
	equal "$(grep -c "<!--" AGENTS.md)" 2
	not grep -q "^# lines" AGENTS.md
'

test_done
