#!/usr/bin/env bash
# A change on its way to a pull request, under the settings that people give git, ssh and gh.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../ship-lib.sh
. "$SOURCE/tests/ship-lib.sh"

# configure KEY=VALUE...
configure() {
	local setting
	for setting; do git config --global "${setting%%=*}" "${setting#*=}"; done
}

sign_with_ssh() {
	ssh-keygen -q -t ed25519 -N "" -f ~/key
	echo "test@example.com $(cat ~/key.pub)" >~/signers
	configure commit.gpgSign=true gpg.format=ssh "user.signingKey=$SCRATCH/home/key" "gpg.ssh.allowedSignersFile=$SCRATCH/home/signers"
}

# With a library as a submodule, which a new worktree has not checked out.
add_submodule() {
	git init -q "$SCRATCH/library" && git -C "$SCRATCH/library" commit -q --allow-empty -m Start
	git -c protocol.file.allow=always submodule -q add "$SCRATCH/library" library
	commit_all Library
}

test_case 'with signing, another trunk, another remote and many preferences, it ships signed commits and nothing else' '
	flow_project "ship: {auto: true}" && add_submodule
	git branch -m develop && github_start
	git remote rename origin github && git branch -u github/develop
	git tag -am Mine mine && git branch other
	sign_with_ssh
	put ~/template "From the template."
	configure push.default=matching push.followTags=true pull.rebase=true merge.ff=only merge.log=true \
		merge.autoStash=true fetch.prune=true fetch.pruneTags=true commit.cleanup=strip commit.verbose=true \
		"commit.template=$HOME/template" color.ui=always column.ui=always log.follow=true log.showSignature=true \
		log.decorate=full format.pretty=oneline diff.noprefix=true diff.mnemonicPrefix=true diff.external=false \
		diff.renames=copies diff.suppressBlankEmpty=true diff.ignoreSubmodules=all diff.submodule=log \
		status.short=true status.branch=true status.showUntrackedFiles=no submodule.recurse=true core.abbrev=5 \
		core.splitIndex=true core.untrackedCache=true core.pager=false core.editor=false branch.autoSetupMerge=always \
		branch.sort=-committerdate safe.bareRepository=explicit worktree.guessRemote=true
	approved
	git clone -q "$GITHUB/origin.git" "$SCRATCH/other"
	(cd "$SCRATCH/other" && put src/other.txt new && commit_all Elsewhere && git push -q origin develop)
	plays implementer.2 do-task "echo Adieu >src/goodbye.txt"
	plays code-reviewer "$(finds minor src/hello.txt "hello to everyone")"
	exits 0 rein implement greet
	shipped_once
	pulls_are ".[0].baseRefName" develop
	equal "$(origin_git for-each-ref --format="%(refname)" refs/heads refs/tags | xargs)" "refs/heads/develop refs/heads/greet"
	equal "$(git tag --no-column)" mine
	equal "$(git log --no-show-signature --first-parent --format="%G? %s" develop..greet | cut -d " " -f 1,2 | xargs)" \
		"G Archive G Merge G Report G Say G Say G Frame"
	says "diff --git a/src/hello.txt b/src/hello.txt" "$SCRATCH/prompts/code-reviewer.1"
	says "x-review-minors: 1" "$WORKTREE"/openspec/changes/archive/*/.openspec.yaml
	says "Committed so far" "$SCRATCH/prompts/implementer.2"
	never_says "signature" "$SCRATCH/prompts/implementer.2"
	never_says "from an earlier attempt" "$SCRATCH/prompts/implementer.2"
	says "?? src/goodbye.txt" "$SCRATCH/prompts/implementer.3"
'

test_case 'a key that cannot sign, or a missing name, costs no attempt' '
	flow_project && approved
	exits 0 rein worktree greet
	configure commit.gpgSign=true gpg.format=ssh "user.signingKey=$HOME/missing"
	exits 5 rein implement greet
	says "$HOME/missing"
	configure commit.gpgSign=false user.useConfigOnly=true
	exits 5 env -u GIT_AUTHOR_EMAIL -u GIT_COMMITTER_EMAIL -u EMAIL rein implement greet
	says "identity unknown"
	never_says "attempt"
	exits 0 rein implement greet
	equal "$(runs implementer)" 2
'

test_case 'a hook that refuses the checkout or the push is heard, and the run goes on once it agrees' '
	on_github
	git_hook post-checkout "echo Install first.; exit 1"
	exits 5 rein implement greet
	says "Install first."
	git_hook pre-push "echo Not on Fridays.; exit 1"
	exits 5 rein implement greet
	says "Not on Fridays."
	nothing_left_the_machine
	rm .git/hooks/pre-push
	exits 0 rein ship greet
	shipped_once
'

test_case 'a rebase on a remote that is not called origin brings nothing into the change' '
	flow_project && github_start
	git remote rename origin github
	approved && exits 0 rein implement greet
	base_gains requirements.txt left-pad==1
	git fetch -q "$GITHUB/origin.git" main:refs/remotes/github/main
	in_worktree rebase -q github/main
	exits 0 rein implement greet
	exits 1 rein confidence greet --json
	json_is "[.score, .deductions]" "[100,[]]"
'

test_case 'among several remotes, gh is told the host behind an alias of ssh, and no password' '
	flow_project "ship: {auto: true}" && github_start && approved && build
	git remote add second http://github.localhost/other/project.git
	put "$SCRATCH/path/ssh" "#!/bin/sh" "[ \"\$*\" = \"-G -- work\" ] && ran ssh && echo hostname github.localhost"
	put "$SCRATCH/path/gh" "#!/bin/sh" "echo \"\$*\" >$SCRATCH/asked; exit 1"
	chmod +x "$SCRATCH"/path/*
	for url in git@work:owner/project.git ssh://git@work:22/owner/project.git http://me:secret@github.localhost/owner/project.git; do
		git remote set-url origin $url
		PATH=$SCRATCH/path:$PATH exits 5 rein ship greet
		says " --repo=https://github.localhost/owner/project.git" "$SCRATCH/asked"
	done
	git remote set-url origin git@work:owner/project.git
	rm "$SCRATCH/path/gh" "$SCRATCH/runs"
	PATH=$SCRATCH/path:$PATH exits 0 rein ship greet
	shipped_once
	equal "$(runs ssh)" 1
'

test_case 'a token for GitHub does not make another host one' '
	built "auto: true"
	git remote set-url origin http://forge.localhost/owner/project.git
	exits 0 env -u GH_HOST rein ship greet
	says "nothing was pushed, as gh knows no GitHub host"
'

test_case 'gc takes an attempt back where git would recurse into submodules' '
	flow_project && add_submodule
	put README.md "[More](gone.md)" && commit_all
	configure submodule.recurse=true
	plays sweeper "echo Nothing more. >README.md" "echo The link was dead."
	exits 0 rein gc --agent scripted
	says "waits to be merged"
'

test_done
