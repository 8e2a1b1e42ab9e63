# shellcheck shell=bash
# A project with work to lose, for tests of the gate. Commands given to `judged` are never run.

gate_project() {
	mkdir "$HOME/project" "$HOME/other"
	put "$HOME/.bashrc" x && put "$HOME/notes/a.txt" x && put "$HOME/Downloads/logo.png" x
	(cd "$HOME/other" && new_repo && put a x && commit_all && put a changed)
	cd "$HOME/project" || exit
	new_repo
	for file in README.md package.json eslint.config.js .env.example .claude/settings.json src/{app,util}.py \
		src/clean/a.py tests/test_app.py tests/acceptance/test_buy.py docs/{a,b}.txt packages/{a,b}/index.ts; do
		put "$file" committed
	done
	put .harness/config.yaml "version: 1" "$@"
	put .gitignore node_modules/ build/ dist/ .env __pycache__/ '*.log' '*.db' /data/ local.js index.js
	commit_all
	git branch merged
	git switch -qc unmerged && commit_all && git switch -q main
	for file in node_modules/x/{a.js,.eslintrc} build/{a.o,app.db} dist/a.js packages/{a,b}/{dist/a.js,index.js} .env dev.db \
		data/raw.csv local.js run.log src/__pycache__/a.pyc src/app.py src/draft.py old/{note.md,a.bak}; do
		put "$file" unsaved
	done
	ln -s src to-src
}

JUDGEMENT='.findings[0].rule // if .saves == [] then "pass" else "copy" end'

# judged EXPECTED COMMAND: EXPECTED is pass, copy (pass after an undo copy), or the rule that refuses.
judged() {
	local got
	got=$(rein explain --json -- "$2" | jq -r "$JUDGEMENT") || true
	[ "$got" = "$1" ] || fail "expected $1, got ${got:-nothing}: $2"
}

# all_judged FILE: each line is "EXPECTED COMMAND", where ⏎ is a newline. Shows every miss.
all_judged() {
	local command
	grep -v -e '^#' -e '^$' "$SOURCE/tests/gate/$1" >"$SCRATCH/expected"
	while read -r _ command; do
		rein explain --json -- "${command//⏎/$'\n'}" </dev/null || [ $? -lt 99 ]
	done <"$SCRATCH/expected" >"$SCRATCH/reports"
	jq -r "$JUDGEMENT" "$SCRATCH/reports" | paste -d ' ' - <(cut -d ' ' -f 2- "$SCRATCH/expected") |
		diff "$SCRATCH/expected" -
}
