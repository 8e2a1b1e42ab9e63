# shellcheck shell=bash
# What the tests of init, uninstall and doctor share. Source it after lib.sh.

unset CLAUDE_CONFIG_DIR "${!GEMINI_@}" "${!OPENCODE_@}"
# shellcheck disable=SC2034 # for the tests
ALL=claude,codex,gemini,opencode

# make_project [RECIPE...]: a committed project whose Makefile has these lines, or else a test that passes.
make_project() {
	new_repo
	if [ $# = 0 ]; then put Makefile 'test:' $'\t@cmp Makefile Makefile'; else put Makefile "$@"; fi
	commit_all Start
}

# Every folder, link, mode and byte of the work tree.
tree_state() {
	find . -name .git -prune -o -printf '%p %y %m %l\n' | sort
	find . -name .git -prune -o -type f -print0 | sort -z | xargs -0r sha256sum
}

remember() {
	tree_state >"$SCRATCH/state"
}

unchanged() {
	tree_state | diff "$SCRATCH/state" -
}

# quick_init [OPTION...]: an init that must succeed, and tries no command.
quick_init() {
	exits 0 rein init --yes --no-run "$@"
}

# edit_json FILE FILTER [JQ-OPTION...]
edit_json() {
	jq "${@:3}" "$2" "$1" >"$SCRATCH/edited"
	cat "$SCRATCH/edited" >"$1"
}

# path_with PROGRAM...: prints a PATH that holds these programs and no others.
path_with() {
	local dir program
	dir=$(mktemp -d -p "$SCRATCH")
	for program; do ln -s "$(command -v "$program")" "$dir/$program"; done
	echo "$dir"
}
