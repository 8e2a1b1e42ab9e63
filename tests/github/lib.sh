# shellcheck shell=bash
# The real gh against a stand-in for GitHub. Source it after tests/lib.sh. api.mjs describes the files in $GITHUB.

# github_start: gives the repository in this folder a remote, origin, that has its branch and one passing check.
# The stand-in ends with the test case.
github_start() {
	local branch url=http://github.localhost/owner/project.git
	branch=$(git branch --show-current)
	github_serve
	put "$GITHUB/pulls.json" '[]'
	touch "$GITHUB/requests.jsonl"
	github_checks '["SUCCESS"]'

	git init -q --bare -b "$branch" "$GITHUB/origin.git"
	put "$GITHUB/origin.git/hooks/post-receive" '#!/bin/sh' 'cat >>../pushes' '[ ! -x ../on-push ] || ../on-push'
	chmod +x "$GITHUB/origin.git/hooks/post-receive"
	git remote add origin $url
	git config remote.origin.pushurl "$GITHUB/origin.git"
	git config protocol.http.allow never # only gh has the socket
	git push -q origin "$branch"
}

# github_serve: starts the stand-in on the files in $GITHUB, and leads gh to it.
github_serve() {
	export GITHUB=$SCRATCH/github
	unset GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN GH_REPO
	export GH_CONFIG_DIR=$GITHUB/config GH_HOST=github.localhost GH_TOKEN=dummy GH_NO_UPDATE_NOTIFIER=1
	put "$GH_CONFIG_DIR/config.yml" "http_unix_socket: $GITHUB/socket"
	rm -f "$GITHUB/socket"
	node "$SOURCE/tests/github/api.mjs" "$GITHUB" >"$GITHUB/log" 2>&1 &
	disown
	eventually test -S "$GITHUB/socket"
}

# github_checks ANSWER...: what CI says at each look, as in '["QUEUED"]' '["SUCCESS", "FAILURE"]'. The last one stays.
github_checks() {
	(IFS=, && put "$GITHUB/checks.json" "[$*]")
}

# github_on OPERATION|push LINE...: runs these shell lines once it has taken effect, before it is answered.
github_on() {
	put "$GITHUB/on-$1" '#!/bin/sh' "${@:2}"
	chmod +x "$GITHUB/on-$1"
}

# pulls_are FILTER EXPECTED: json_is, on the list of pull requests.
pulls_are() {
	json_is "$1" "$2" "$GITHUB/pulls.json"
}

# pulls_edit FILTER: what somebody does on GitHub.
pulls_edit() {
	jq "$1" "$GITHUB/pulls.json" >"$GITHUB/edited" && mv "$GITHUB/edited" "$GITHUB/pulls.json"
}

# pushes BRANCH: how often it has been updated.
pushes() {
	grep -c " refs/heads/$1\$" "$GITHUB/pushes" || true
}

origin_git() {
	git --git-dir="$GITHUB/origin.git" "$@"
}
