# rein itself. What widens an agent's own permissions is for a person to run.
values: |
  rein -C

reads: |
  rein confidence|explain|log|schema
  rein detect !--write
  rein help

read_only: |
  rein log
  rein explain -- git push --force
write_safe: |
  rein check

rules:
  - id: rein-approve
    tier: WRITE_DANGEROUS
    match: rein approve
    why: Only a person may approve a call.
    fix: Ask the user to approve it in their own terminal, and wait. The refusals so far are in the journal
    safe: rein log
    stops: |
      rein approve 1a2b3c
      rein -C . approve 1a2b3c
      ./build/rein approve 1a2b3c
    passes: rein approve --help

  # The gate lifts this rule where the change's confidence allows shipping, and else gives that reason.
  - id: rein-ship
    tier: WRITE_DANGEROUS
    match: rein ship
    why: An agent may ship only what confidence allows.
    fix: Mend what you can, and leave the rest to the user. This says what is in the way
    safe: rein confidence
    stops: |
      rein ship
      rein -C . ship add-login --yes
    passes: rein ship --help

  - id: rein-hook
    tier: WRITE_DANGEROUS
    match: rein hook
    why: Hook events come from the agent's client; one sent by hand could forge an approval or a record.
    fix: Ask how a command would be judged
    safe: rein explain -- git status
    stops: |
      echo '{}' | rein hook claude
      rein -C . hook claude
    passes: rein explain -- rein hook claude

  - id: rein-uninstall
    tier: WRITE_DANGEROUS
    match: rein uninstall
    why: This takes the harness off the project, which is for a person to decide.
    fix: If the harness is broken, tell the user what its diagnosis says
    safe: rein doctor
    stops: rein uninstall
    passes: rein uninstall --help

  - id: rein-baseline
    tier: WRITE_DANGEROUS
    match: rein baseline
    why: A new baseline accepts today's failures, which is for a person to decide.
    fix: Mend what fails, then check again
    safe: rein check
    stops: rein -C . baseline
    passes: rein run baseline --help

  - id: rein-gc-fix
    tier: WRITE_DANGEROUS
    match: rein gc --fix|--agent|--reviewed
    why: This edits the harness, removes worktrees, opens a pull request or vouches for a review, which is for a person to decide.
    fix: Show the user the report, and let them run it
    safe: rein gc
    stops: |
      rein gc --fix
      rein -C . gc --agent claude
      rein gc --agent=claude
      rein gc --json --reviewed
    passes: |
      rein gc --json
      rein check gc

  - id: rein-lift-halt
    tier: WRITE_DANGEROUS
    match: rein halt --lift
    why: Only a person may lift a halt.
    fix: Stop and tell the user. Reading still works
    safe: rein log
    stops: |
      rein halt --lift
      rein -C . halt --lift
    passes: rein halt

  - id: rein-reconfigure
    tier: WRITE_DANGEROUS
    match: |
      rein init|update|migrate !--dry-run
      rein detect --write
    why: This rewrites the harness's own config and hooks.
    fix: Show the user what would be detected, and let them apply it
    safe: rein detect
    stops: |
      rein init
      rein update --yes
      rein migrate --yes
      rein detect --write
    passes: |
      rein detect --json
      rein update --dry-run

  - id: rein-no-sandbox
    tier: WRITE_DANGEROUS
    match: rein eval|prune|improve --no-sandbox
    why: This lets another agent loose on the machine with no sandbox, which is for a person to decide.
    fix: Leave that option out. If there is no sandbox here, tell the user what the diagnosis says
    safe: rein doctor
    stops: |
      rein eval tasks --no-sandbox --max-runs 4
      rein -C . improve tasks/one --max-runs 4 --no-sandbox
    passes: rein eval --no-sandbox --help

  - id: rein-trial-budget
    tier: WRITE_DANGEROUS
    match: |
      rein eval !--max-runs|--max-tokens|--from-commits
      rein prune --tasks !--max-runs|--max-tokens
      rein improve !--max-runs|--max-tokens|--demo
    why: Each trial is a whole run of an agent at the user's cost, and this may start hundreds.
    fix: Ask the user how many runs it may spend, and state that budget
    safe: rein eval tasks --max-runs 10
    stops: |
      rein eval tasks --runs 5 --yes
      rein prune skills/tdd --tasks tasks
      rein improve tasks/one
    passes: |
      rein prune
      rein prune skills/tdd --tasks tasks --max-tokens 500000
      rein eval --from-commits HEAD~20..HEAD --output ../tasks
      rein improve --demo
