#!/usr/bin/env bash
# The commands that write into the project, killed or out of disk.
# shellcheck disable=SC2034 # survives reads these variables
# shellcheck source=../stress/lib.sh
. "$(dirname "$0")/../stress/lib.sh"
# shellcheck source=../setup.sh
. "$SOURCE/tests/setup.sh"
# shellcheck source=../pattern-lib.sh
. "$SOURCE/tests/pattern-lib.sh"

lived_in() {
	put AGENTS.md '# Ours' '' 'Keep it short.'
	put CLAUDE.md 'Be brief.'
	put .claude/settings.json '{"permissions": {"allow": ["Bash(ls)"]}}'
	put .gitignore '*.log'
	make_project 'test:' $'\t@echo 1 passed'
}

# The rule `tidy` has found two files, and one of them has been mended since.
indebted() {
	harnessed 'test: echo 1 passed'
	echo 'rules: [{id: tidy, text: {in: "src/**", never: TODO}}]' >>.harness/config.yaml
	put src/a.txt TODO && put src/b.txt TODO
	exits 0 rein baseline
	put src/a.txt 'done'
	commit_all
}

stress_case 'init' '
	lived_in
	achieved() { cat .git/hooks/pre-commit; }
	PASSING=project/.harness/installed.json survives 0 init --yes --agent $ALL --pre-commit
'

stress_case 'init --workflow --ci' '
	lived_in
	PASSING=project/.harness/installed.json survives 0 init --yes --no-run --agent claude --workflow --ci github
'

stress_case 'detect --write' '
	make_project
	survives 0 detect --write
'

stress_case 'doctor' '
	lived_in && quick_init --agent claude
	NO_RESULT=yes survives 0 doctor --no-run
'

stress_case 'update' '
	lived_in && quick_init --workflow --agent claude
	for file in .claude/skills/rein-tdd/SKILL.md AGENTS.md; do
		jq -j --arg file $file ".texts[.files[\$file].written]" .harness/installed.json | sed "s/rein check/rein chek/" >"$SAFE/older"
		edit_json .harness/installed.json ".files[\$file].written = \$hash | .texts[\$hash] = \$text" \
			--arg file $file --arg hash "$(sha256sum <"$SAFE/older" | cut -c 1-64)" --rawfile text "$SAFE/older"
		sed -i "s/rein check/rein chek/" $file
		echo "A line of our own." >>$file
	done
	PASSING=project/.harness/installed.json survives 0 update --yes
'

stress_case 'migrate' '
	harnessed "test: echo 1 passed # ours"
	survives 0 migrate --yes
'

stress_case 'uninstall' '
	lived_in && quick_init --workflow --agent claude,codex --ci github --pre-commit
	achieved() { ls .git/hooks; }
	survives 0 uninstall --yes
'

stress_case 'baseline' '
	indebted
	survives 0 baseline
'

stress_case 'gc --fix' '
	indebted
	survives 0 gc --fix
'

stress_case 'gc --reviewed' '
	harnessed "test: echo 1 passed"
	survives 0 gc --reviewed
'

stress_case 'learn a rule' '
	harnessed "test: echo 1 passed" && guesses_python && patterns
	survives 0 learn --yes "$(jq -r ".[0].id" "$OUT")" --from "$SCRATCH/transcripts"
'

stress_case 'learn a line of the map' '
	lived_in && quick_init --agent none
	survives 0 learn --yes "Prices are in cents."
'

stress_case 'report' '
	indebted && exits 0 rein check && exits 0 rein report --output page.html && exits 0 rein check
	achieved() { tail -n 1 page.html; grep -c . page.html; }
	survives 0 report --output page.html
'

stress_case 'dossier' '
	indebted && exits 0 rein check
	survives 0 dossier --output docs/annex.md
'

test_case 'an export to a full disk is no success' '
	[ -e /dev/full ] || skip "there is no /dev/full"
	harnessed "test: echo 1 passed" && exits 0 rein check
	session long && for _ in $(seq 40); do works "ls src"; done
	for words in "sessions $SCRATCH/transcripts --format "{atif,otlp,json,text} "report --output -" dossier schema "log --json"; do
		exits 2 sh -c "rein $words >/dev/full"
		says "cannot write"
	done
'

stress_done
