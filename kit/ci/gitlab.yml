# The CI/CD variable REIN_SOURCE says where rein comes from: the URL of a release's tarball, or the git URL of its
# source, with the tag or commit in REIN_REF. The job runs in the pipeline's default image; give it an `image:`
# that has git, curl and the project's tools.
rein:
  variables:
    GIT_DEPTH: "0"
    REIN_SOURCE: "@REIN_SOURCE@"
    REIN_REF: "@REIN_REF@"
  script:
    - |
      rein_dir=$(mktemp -d)
      case $REIN_SOURCE in
        "")
          echo "Set the CI/CD variable REIN_SOURCE to the URL of rein's tarball or git repository." >&2
          exit 1 ;;
        *.tar.gz)
          curl -fsSL --retry 3 -o "$rein_dir/rein.tar.gz" -- "$REIN_SOURCE"
          tar -xzf "$rein_dir/rein.tar.gz" -C "$rein_dir" --strip-components=1
          export PATH="$rein_dir/bin:$PATH" ;;
        *)
          git clone --quiet -- "$REIN_SOURCE" "$rein_dir"
          git -C "$rein_dir" checkout --quiet "${REIN_REF:-HEAD}" --
          "$rein_dir/scripts/build"
          export PATH="$rein_dir/build:$PATH" ;;
      esac
    # Status 3: the project has no setup command.
    - rein run setup || test $? = 3
    - rein check --stage ci
    # For a nightly run, add a pipeline schedule to the project.
    - if [ "$CI_PIPELINE_SOURCE" = schedule ]; then rein check --stage scheduled; fi
