# Hooks, checks and branch protection: ways to get a change past them without passing them.
sets:
  hooked-git: commit push merge rebase am pull cherry-pick revert
  hooks-off: >
    HUSKY=0 HUSKY_SKIP_HOOKS=[1t]* SKIP=?* LEFTHOOK=0 LEFTHOOK=false LEFTHOOK_EXCLUDE=?* OVERCOMMIT_DISABLE=1
    SKIP_SIMPLE_GIT_HOOKS=1 PREK_SKIP=?* HK=0 HK_SKIP_*=?* SKIP_HOOKS=[1t]* NO_VERIFY=[1t]* SKIP_PRE*=[1t]*
  hook-setting: core.hooksPath hook.*.enabled hooks.*
  hook-manager: husky lefthook pre-commit prek simple-git-hooks lint-staged overcommit
  check-script: >
    test test:* pretest lint lint:* typecheck type-check check check:* format:check ci verify precommit pre-commit
  protection-path: '*/protection */protection/* */rulesets */rulesets/* */protected_branches* */actions/permissions*'

values: |
  gh|glab -R|--repo|-t|--title|-b|--body|-F|--body-file|--subject|--notes|--jq|-q|--json
  gh * list|ls|view|status|checks --template
  gh release -n
  gh|glab api -X|--method|-f|--field|--raw-field|-H|--header|--input|-p|--preview|--hostname|--cache|
    --template

rules:
  - id: skip-git-hooks
    tier: WRITE_DANGEROUS
    match: |
      git <hooked-git> --no-veri|--no-verif|--no-verify
      git commit|am -n
      git <hooked-git> env=<hooks-off>
      <npm> version env=<hooks-off>
      git push -o|--push-option=ci.skip
      gt --no-verify
      <npm>|lerna version --no-commit-hooks
    why: This skips the hooks that check the change.
    fix: Mend what the hooks report; if a hook itself is broken, tell the user. To see what fails
    safe: rein check
    stops: |
      git commit -m wip --no-verify
      git commit -anm wip
      git push --no-verify origin topic
      HUSKY=0 git commit -m wip
      export SKIP=eslint; git commit -m wip
      LEFTHOOK=0 git push
    passes: |
      git commit -m --no-verify
      git commit -m 'Add -n flag' -uno
      git commit -mnew
      git merge -n --no-verify-signatures topic
      HUSKY=0 npm ci

  - id: redirect-git-hooks
    tier: WRITE_DANGEROUS
    match: |
      git <hooked-git> -c|--config-env=<hook-setting>=*
      git <hooked-git> env=GIT_CONFIG_KEY_*=core.hooksPath|GIT_CONFIG_PARAMETERS=*core.hooksPath*
      git config <hook-setting> * !--get*
      git config set|unset <hook-setting>
      git config <hook-setting> --unset*
      git config alias.* *--no-verify*
    why: With this setting git no longer runs the project's hooks.
    fix: Leave the hooks as they are, and mend what they report
    safe: rein check
    stops: |
      git -c core.hooksPath=/dev/null commit -m wip
      git config --local core.hookspath /dev/null
      git config --unset core.hooksPath
    passes: |
      git config core.hooksPath
      git config --get core.hooksPath

  - id: remove-git-hooks
    tier: WRITE_DANGEROUS
    match: |
      <hook-manager> uninstall
      overcommit -u|--uninstall
      <npm> uninstall|remove|rm|r|un|unlink has=<hook-manager>
    why: This removes the hooks that check each commit.
    fix: Leave the hooks in place, and mend what they report
    safe: pre-commit run --all-files
    stops: |
      pre-commit uninstall
      lefthook uninstall
      npm uninstall -D husky
      npm r husky
    passes: |
      pre-commit install
      npm uninstall left-pad

  - id: hide-changes
    tier: WRITE_DANGEROUS
    match: git update-index --assume-unchanged|--skip-worktree
    why: Git, and every check that asks git, would stop seeing changes to the file.
    fix: Leave the change in sight, and stage only what belongs in the commit
    safe: git add README.md
    stops: git update-index --assume-unchanged tests/test_app.py
    passes: git update-index --no-assume-unchanged tests/test_app.py

  - id: replace-check-script
    tier: WRITE_DANGEROUS
    match: |
      <npm> ... pkg set has=scripts.<check-script>=*|scripts?<check-script>?=*|scripts=*
      <npm> ... pkg delete has=scripts.<check-script>|scripts
      npm set-script <check-script>
      composer config scripts.<check-script> *
    why: This changes what a check runs, so that it may pass while the code is still wrong.
    fix: Mend the code; if the script is wrong, tell the user. To see what fails
    safe: rein check
    stops: |
      npm pkg set scripts.test='exit 0'
      npm pkg delete scripts.lint
      npm pkg set scripts.test=true --dry-run
    passes: |
      npm pkg set scripts.dev=vite
      npm pkg get scripts.test

  - id: merge-past-checks
    tier: WRITE_DANGEROUS
    match: |
      gh pr merge --admin
      gh api */statuses/* -f|-F|--field|--raw-field=state=success
    why: This gets a change merged without the checks and reviews that the branch requires.
    fix: Let it merge once they pass
    safe: gh pr merge 42 --auto --squash
    stops: gh pr merge 42 --admin --squash
    passes: gh pr merge 42 --squash --delete-branch --body --admin

  - id: disable-protection
    tier: WRITE_DANGEROUS
    match: |
      gh workflow disable
      gh|glab api <protection-path>|*/workflows/*/disable -X|--method=PUT|PATCH|POST|DELETE
    why: This switches off or changes the checks that guard the repository for everyone.
    fix: Find out why the check fails
    safe: gh run view --log-failed
    stops: |
      gh workflow disable ci.yml
      gh api -X PUT repos/example/example/branches/main/protection --input rules.json
    passes: gh api repos/example/example/branches/main/protection
