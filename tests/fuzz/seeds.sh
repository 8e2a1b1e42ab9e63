# shellcheck shell=bash
# What each fuzz target starts from. Set SOURCE, and BUILD to a folder in which rein was built.

# each_line: makes a file of each line of standard input, in which ⏎ stands for a newline.
each_line() {
	awk '/^[^#]/ { gsub(/⏎/, "\n"); file = "line-" NR; printf "%s", $0 >file; close(file) }'
}

# literals FILE...: the strings of these C files, one a file.
literals() {
	awk '
		/^#/ { next }
		{
			for (rest = $0; match(rest, /"([^"\\]|\\.)*"/); rest = substr(rest, RSTART + RLENGTH))
				text = text substr(rest, RSTART + 1, RLENGTH - 2) (substr(rest, RSTART + RLENGTH) == "" ? "" : "\n")
		}
		END { gsub(/\\n/, "⏎", text); gsub(/\\t/, "\t", text); gsub(/\\"/, "\"", text); gsub(/\\\\/, "\\", text); print text }' "$@" | each_line
}

# cases FILE...: the text of these command tests, a paragraph a file, with a line for each quoted word.
cases() {
	awk -v RS= '{ gsub(/" "|\047 \047/, "\n"); gsub(/\\"/, "\""); gsub(/\n\t+/, "\n"); file = "case-" NR; print >file; close(file) }' "$@"
}

commands() {
	{ cut -f 3 "$BUILD/rulebook-examples.tsv" && cut -d ' ' -f 2- "$SOURCE"/tests/gate/*.txt; } | each_line
}

# The configs, JSON files and journals of this project, its examples and the stored samples.
settings() {
	local file member count=0
	for file in "$SOURCE"/{.,examples/*}/.harness/config.yaml; do cp "$file" "file-$((++count))"; done
	for file in "$SOURCE"/tests/promises/stored/*.tar.gz; do
		for member in .harness/config.yaml .claude/settings.json .git/rein/journal.jsonl; do
			tar -xzOf "$file" "./project/$member" >"${file##*/}-${member##*/}"
		done
	done
}

# seeds TARGET: writes them to the current folder.
seeds() {
	local tests=$SOURCE/tests
	case $1 in
	hook_event | shell_effects) commands ;;
	shell_parse) literals "$tests"/unit/shell_parse*.c ;;
	inline_scan) literals "$tests/unit/inline.c" ;;
	sql) literals "$tests/unit/sql.c" ;;
	runner_output) literals "$tests"/unit/{count,output}.c ;;
	junit) literals "$tests/unit/junit.c" ;;
	tamper) cases "$tests/cli/tamper.sh" ;;
	imports) cases "$tests"/cli/graph-*.sh ;;
	transcripts) cp "$tests"/transcripts/* . ;;
	settings) settings ;;
	esac
	[ ! -d "$tests/fuzz/seeds/$1" ] || cp "$tests/fuzz/seeds/$1"/* .
}
