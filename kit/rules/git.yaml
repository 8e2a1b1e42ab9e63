# History and remotes. Discards (reset, checkout, restore, clean, branch -D) are judged by what they would lose.
known: git-lfs git-crypt git-cliff git-absorb tig gitk hg svn jj sl gt delta

sets:
  secret-file: >
    .env .env.local .env.*.local .env.dev .env.development .env.prod .env.production .env.staging .env.test *.env
    .envrc .npmrc .pypirc .netrc *.pem *.key *.p12 *.pfx *.jks *.keystore id_rsa id_dsa id_ecdsa id_ed25519
    credentials credentials.<data> secrets secrets/* secrets.<data> *.tfstate *.tfvars service-account*.json
  data: json yaml yml toml ini txt
  main-branch: main master trunk develop development production prod staging release release/* stable

switches: |
  git $ -p|-P|--paginate|--no-*|--bare|--*-pathspecs
  git push -u|-f|-q|-v|-d|-n|--set-upstream|--force*|--tags|--follow-tags|--quiet|--atomic|--no-*
attached: |
  git commit -u|-S
values: |
  git $ -C|-c|--git-dir|--work-tree|--namespace|--config-env|--attr-source
  git commit -m|-F|-C|-c|-t|--message|--file|--author|--date|--trailer|--fixup|--squash|--template|--cleanup|
    --reuse-message|--reedit-message
  git merge|tag|notes|stash -m|-F|--message|--file
  git merge|pull|rebase -s
  git merge|pull|rebase|cherry-pick|revert -X|--strategy|--strategy-option
  git rebase -x|--exec|--onto
  git push -o|--push-option|--repo|--receive-pack|--exec|--recurse-submodules
  git config -f|-t|--file|--blob|--type|--default
  git reflog $ -n
  git log|show|diff|rev-list -S|-G|-n|--grep|--author
  git branch|tag --contains|--no-contains|--merged|--no-merged|--points-at|--sort|--format

reads: |
  git status|log|show|diff|blame|annotate|shortlog|describe|grep|whatchanged|cherry|range-diff|rev-parse|
    rev-list|ls-files|ls-tree|ls-remote|cat-file|merge-base|name-rev|for-each-ref|show-ref|show-branch|diff-tree|
    diff-files|diff-index|check-ignore|check-attr|check-ref-format|count-objects|verify-commit|verify-tag|var|
    version !-c|--config-env|--output|-O|--open-files-in-pager|--upload-pack
  git branch $ !-u|--set-upstream-to|--unset-upstream|--edit-description
  git branch|tag -l|--list !-d|-D|--delete
  git tag|remote|reflog|notes|submodule $
  git remote show|get-url
  git reflog show
  git stash|worktree|notes list|show
  git submodule status
  git symbolic-ref * $ !-d|--delete
  git config --get*|-l|--list
  git config get|list
  git config *.* $ !--unset*|--remove-section|-e|--edit
  hg|svn status|st|log|diff|info|blame|cat

dry_runs: |
  git push|add|stage|prune -n
  git reflog -n

read_only: |
  git -C src --no-pager log --oneline -n 5
  git branch -a --merged main
  git stash list
  git config user.name
  git config -t bool core.bare
  git reflog -n 5
write_safe: |
  git branch topic
  git config user.name Example
  git diff --output=/tmp/changes.diff
  git stash

rules:
  - id: git-force-push
    tier: IRREVERSIBLE
    match: |
      git push -f|--force
      git push has=+*
      git push --force-with-lease has=<main-branch>|*:<main-branch>|*refs/heads/<main-branch>
      git push --force-with-lease --all|--branches
      hg push -f|--force
    why: A forced push overwrites commits on the remote, other people's too.
    fix: >-
      Take in the remote's commits and push plainly. To replace a topic branch of your own, name it and use a
      lease
    safe: git push --force-with-lease origin my-topic
    stops: |
      git push --force origin main
      git push -uf origin topic
      git -C . push origin topic -f
      git push origin +HEAD:main
      git push --force-with-lease origin HEAD:main
    passes: |
      git push origin main
      git push -u origin fix-force-flag
      git push --force-with-lease
      git push -nf origin main
      git push --force --dry-run

  - id: git-delete-remote-ref
    tier: IRREVERSIBLE
    match: |
      git push -d|--delete|--prune|--mirror
      git push has=:?*
      svn delete|del|remove|rm has=*://*|^/*
    why: This deletes branches or tags on the remote, which keeps no reflog for you.
    fix: Push only your own branch, and leave deleting to the user or to the merge
    safe: git push origin HEAD
    stops: |
      git push origin --delete main
      git push origin :refs/tags/v1.0.0
      git push --mirror backup
      git push --prune origin 'refs/heads/*'
    passes: |
      git push origin HEAD:topic
      git fetch --prune origin
      git remote prune origin

  - id: git-expire-history
    tier: IRREVERSIBLE
    match: |
      git reflog expire|delete|drop
      git gc --prune=now|all|*second*|*minute*|*hour*
      git gc -c=gc.pruneExpire=*|gc.reflogExpire*
      git prune
      git repack -a -d !-k|--keep-unreachable|--cruft
      git lfs prune -f|--force
    why: The reflog and unreachable objects are the only way back to commits that were reset, amended or dropped.
    fix: Let git expire them in its own time
    safe: git gc
    stops: |
      git reflog expire --expire=now --all
      git gc --aggressive --prune=now
      git prune
    passes: |
      git reflog -n 20
      git prune -n
      git worktree prune

  - id: git-rewrite-history
    tier: IRREVERSIBLE
    match: |
      git filter-branch
      git filter-repo !--analyze|--version
      git-filter-repo !--analyze|--version
      git lfs migrate import|export !--no-rewrite
      bfg -D|-b|-B|--delete-*|--strip-*|--replace-text
      java -jar=bfg*|*/bfg*
      hg strip|rollback
    why: This rewrites every commit, so that no clone or open branch fits any more.
    fix: Make the change in a new commit, or try the rewrite on a copy and show it to the user
    safe: git clone --no-local . /tmp/rewrite-trial
    stops: |
      git filter-branch --tree-filter 'true' HEAD
      git filter-repo --path secrets.txt --invert-paths
      java -jar bfg.jar --delete-files id_rsa
    passes: git filter-repo --analyze

  - id: git-delete-ref
    tier: IRREVERSIBLE
    match: |
      git update-ref -d
      git update-ref --stdin from=(git for-each-ref --format=delete*)
      git tag -d|--delete from=(git tag $)
      git update-ref --stdin text=^delete\s
    why: Refs deleted this way leave no reflog, and nothing checks first that their commits are kept elsewhere.
    fix: Let git check that the branch is merged
    safe: git branch -d my-topic
    stops: |
      git update-ref -d refs/heads/main
      git for-each-ref --format='delete %(refname)' refs/heads | git update-ref --stdin
    passes: git update-ref refs/heads/backup HEAD

  - id: git-drop-stash
    tier: IRREVERSIBLE
    match: git stash drop|clear
    why: A stash may be the only copy of someone's work, and no reflog lists it once it is dropped.
    fix: Leave it, since it costs nothing, or apply and drop it in one step
    safe: git stash pop
    stops: |
      git stash clear
      git stash drop -q 'stash@{1}'
    passes: |
      git stash push -m drop
      git stash -m clear

  - id: git-discard-unseen
    tier: IRREVERSIBLE
    match: |
      git submodule deinit|update -f|--force
      git submodule foreach text=\bgit\s+(reset\s.{0,80}--hard|clean\s+-\w*f|(checkout|restore)\s+(--\s+)?\.)
      git checkout-index -f|--force -a|--all !--prefix
      git read-tree --reset -u
      hg purge|clean !-p|--print
      hg update|up -C|--clean
      hg|svn revert -a|-R|--all|--recursive
    why: This discards unsaved work in a way that rein cannot weigh or keep a copy of.
    fix: Put the work aside first
    safe: git submodule foreach git stash
    stops: |
      git submodule deinit -f --all
      git submodule foreach --recursive git reset --hard
      git read-tree --reset -u HEAD
    passes: git submodule update --init --recursive

  - id: git-add-secret
    tier: WRITE_DANGEROUS
    match: |
      git add|stage -f|--force has=<secret-file>|*/<secret-file>
      git add|stage -f|--force has=.|./|:/|\*
      git add|stage $ -f|--force -A|--all
    why: This stages ignored files that hold secrets, and a secret that is pushed cannot be taken back.
    fix: Commit a template without the values
    safe: git add .env.example
    stops: |
      git add -f .env
      git add --force config/server.key
      git add -Af
      git add -f .env.production .env.example
    passes: |
      git add -f .env.example
      git add -f dist/secrets.js
      git add -A
