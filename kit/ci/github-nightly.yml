# The repository variable REIN_SOURCE says where rein comes from: the URL of a release's tarball, or the git URL
# of its source, with the tag or commit in REIN_REF. If the runner lacks one of the project's tools, install it
# before the step "Set up".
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
      - name: Get rein
        env:
          REIN_SOURCE: ${{ vars.REIN_SOURCE || '@REIN_SOURCE@' }}
          REIN_REF: ${{ vars.REIN_REF || '@REIN_REF@' }}
        run: |
          cd "$(mktemp -d)"
          case $REIN_SOURCE in
            "")
              echo "::error::Set the repository variable REIN_SOURCE to the URL of rein's tarball or git repository."
              exit 1 ;;
            *.tar.gz)
              curl -fsSL --retry 3 -o rein.tar.gz -- "$REIN_SOURCE"
              tar -xzf rein.tar.gz --strip-components=1
              echo "$PWD/bin" >>"$GITHUB_PATH" ;;
            *)
              git clone --quiet -- "$REIN_SOURCE" .
              git checkout --quiet "${REIN_REF:-HEAD}" --
              scripts/build
              echo "$PWD/build" >>"$GITHUB_PATH" ;;
          esac
      - name: Set up
        # Status 3: the project has no setup command.
        run: rein run setup || test $? = 3
      - name: Check
        run: rein check --stage scheduled
