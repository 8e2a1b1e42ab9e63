# shellcheck shell=bash
# A change of flow-lib.sh on its way out. Source lib.sh first.
# shellcheck source=flow-lib.sh
. "$SOURCE/tests/flow-lib.sh"
# shellcheck source=hook-lib.sh
. "$SOURCE/tests/hook-lib.sh"
# shellcheck source=github/lib.sh
. "$SOURCE/tests/github/lib.sh"

# on_github [SHIP-KEYS]: a project with a remote, which ships by itself unless told otherwise, and an approved change.
on_github() {
	flow_project "ship: {${1:-auto: true}}"
	github_start
	approved
}

# built [SHIP-KEYS]: the same, up to its report. With 'auto: true', the next `rein ship` has the way free.
# It is built once and then copied. Its records hold its path, so each copy takes that place, as the case's $SCRATCH.
built() {
	local keys=${1:-auto: false}
	SCRATCH=$SANDBOX/built
	rm -rf "$SCRATCH"
	if [ -d "$SANDBOX/built $keys" ]; then
		cp -a "$SANDBOX/built $keys" "$SCRATCH"
		cd "$SCRATCH/project" || return
		github_serve
		name_change
	else
		mkdir -p "$SCRATCH/project"
		cd "$SCRATCH/project" || return
		on_github "$keys"
		build
		cp -a "$SCRATCH" "$SANDBOX/built $keys"
	fi
}

# With the remote out of reach, a run that may ship by itself stops before shipping has done anything.
build() {
	mv "$GITHUB/origin.git" "$GITHUB/away.git"
	rein implement greet >"$SCRATCH/built" 2>&1 || says "cannot get the base branch" "$SCRATCH/built"
	mv "$GITHUB/away.git" "$GITHUB/origin.git"
}

in_worktree() {
	git -C "$WORKTREE" "$@"
}

branch() {
	in_worktree branch --show-current
}

# answers ANSWER COMMAND...: a person at a terminal.
answers() {
	as_person "${@:2}" <<<"$1"
}

# excluded_by RULES: all that `rein confidence` holds against the change, in order.
excluded_by() {
	exits 1 rein confidence greet --json
	json_is '[.exclusions[].rule] | join(" ")' "$1"
}

nothing_left_the_machine() {
	equal "$(origin_git branch --format='%(refname:short)')" main
	pulls_are length 0
}

# shipped_once [PUSHES]: one ready pull request, at the worktree's clean HEAD, with a comment for each push.
shipped_once() {
	pulls_are '[.[] | [.state, .isDraft, (.comments | length)]]' "[[\"OPEN\",false,${1:-1}]]"
	equal "$(pushes "$(branch)")" "${1:-1}"
	equal "$(origin_git rev-parse "$(branch)")" "$(in_worktree rev-parse HEAD)"
	equal "$(in_worktree status --porcelain)" ""
}

# base_gains FILE LINE: somebody else pushes to main.
base_gains() {
	[ -d "$SCRATCH/other" ] || git clone -q "$GITHUB/origin.git" "$SCRATCH/other"
	(cd "$SCRATCH/other" && put "$1" "$2" && commit_all Elsewhere && git push -q origin main)
}
