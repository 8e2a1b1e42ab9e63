# Set the CI/CD variable REIN_SOURCE to the git URL of rein's source, and REIN_REF to the tag or commit to
# build. The job runs in the pipeline's default image; give it an `image:` that has git and the project's tools.
rein:
  variables:
    GIT_DEPTH: "0"
  script:
    - |
      if [ -z "${REIN_SOURCE:-}" ]; then
        echo "Set the CI/CD variable REIN_SOURCE to the git URL of rein's source." >&2
        exit 1
      fi
    - rein_dir=$(mktemp -d)
    - git clone --quiet -- "$REIN_SOURCE" "$rein_dir"
    - git -C "$rein_dir" checkout --quiet "${REIN_REF:-HEAD}"
    - (cd "$rein_dir" && scripts/build)
    - export PATH="$rein_dir/build:$PATH"
    # Status 3: the project has no setup command.
    - rein run setup || test $? = 3
    - rein check --stage ci
    # For a nightly run, add a pipeline schedule to the project.
    - if [ "$CI_PIPELINE_SOURCE" = schedule ]; then rein check --stage scheduled; fi
