# A tag such as v0.1.0 gives a draft release with the tarball, the .deb and their checksums.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  release:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container: buildpack-deps:bookworm
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - name: Package
        shell: bash
        run: |
          chown -R root .
          version=${GITHUB_REF_NAME#v}
          export REIN_SOURCE=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/v$version/rein-$version-linux-x86_64.tar.gz
          scripts/package packages
          if [ "$(build/rein --version)" != "rein $version" ]; then
            echo "::error::The tag is not the version in CMakeLists.txt."
            exit 1
          fi
          apt-get update
          apt-get install -y ./packages/*.deb gh
          tests/main-job.sh examples/shipping
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" packages/* --repo "$GITHUB_REPOSITORY" --draft --generate-notes
