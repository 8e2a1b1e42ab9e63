# Set the repository variable REIN_SOURCE to the git URL of rein's source, and REIN_REF to the tag or commit
# to build. If the runner lacks one of the project's tools, install it before the step "Set up".
# GitHub may switch a workflow with a schedule off in a quiet repository, so this one stands apart from the
# checks of pull requests. Delete it if you want no nightly run.
name: rein nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  scheduled:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Build rein
        env:
          REIN_SOURCE: ${{ vars.REIN_SOURCE }}
          REIN_REF: ${{ vars.REIN_REF }}
        run: |
          if [ -z "$REIN_SOURCE" ]; then
            echo "::error::Set the repository variable REIN_SOURCE to the git URL of rein's source."
            exit 1
          fi
          git clone --quiet -- "$REIN_SOURCE" "$RUNNER_TEMP/rein"
          cd "$RUNNER_TEMP/rein"
          git checkout --quiet "${REIN_REF:-HEAD}"
          scripts/build
          echo "$PWD/build" >>"$GITHUB_PATH"
      - name: Set up
        # Status 3: the project has no setup command.
        run: rein run setup || test $? = 3
      - name: Check
        run: rein check --stage scheduled
