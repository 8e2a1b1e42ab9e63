# The tools of each stack. Strict mode refuses a program that no file of the rulebook names.
known: |
  # Node
  node nodejs npx pnpx bunx corepack nvm fnm volta deno tsc tsgo tsx ts-node vue-tsc svelte-check eslint prettier
  biome oxlint dprint stylelint standard xo jest vitest mocha ava tap c8 nyc karma jasmine playwright cypress
  stryker knip depcruise dependency-cruiser madge vite webpack rollup esbuild parcel tsup swc babel next nuxt nuxi
  astro remix ng nest svelte-kit react-scripts react-native expo electron storybook turbo nx rush gulp grunt
  nodemon concurrently npm-run-all run-s run-p cross-env dotenv wait-on serve http-server kill-port tailwindcss
  postcss sass typedoc commitlint markdownlint markdownlint-cli2 cspell graphql-codegen patch-package
  # Python
  python pypy py ipython pip pipx pipenv uvx virtualenv venv pyenv conda mamba micromamba pixi pip-compile pip-sync
  pytest py.test unittest doctest tox nox coverage ruff black isort flake8 pylint mypy pyright basedpyright ty
  pyflakes pycodestyle autopep8 yapf bandit pip-audit vulture mutmut lint-imports uvicorn gunicorn hypercorn fastapi
  streamlit jupyter sphinx-build build py_compile compileall json.tool http.server timeit cProfile pdb pydoc
  # Go
  go gofmt gofumpt goimports golangci-lint staticcheck gopls govulncheck gotestsum deadcode gremlins go-arch-lint
  dlv air mockgen mockery sqlc templ buf protoc
  # Rust
  rustc rustup rustfmt rustdoc rust-analyzer cargo-clippy cargo-nextest cross wasm-pack trunk
  # JVM
  javac javap javadoc jar jshell kotlin kotlinc ktlint detekt scala scalac scalafmt ant lein clj clojure groovy
  checkstyle keytool adb
  # .NET
  msbuild csharpier pwsh
  # PHP
  php phpunit pest pint phpstan psalm phpcs phpcbf php-cs-fixer deptrac infection rector composer-unused
  # Ruby
  ruby bundle bundler irb rspec rubocop standardrb srb steep packwerk mutant bundler-audit bundle-audit brakeman
  cucumber rbenv rvm jekyll
  # C and C++
  cc c++ gcc g++ clang clang++ cpp as ld ar ranlib strip objcopy objdump readelf nm ldd size addr2line cmake ctest
  cpack ninja meson bazel bazelisk autoconf automake autoreconf configure libtool pkg-config ccache bear
  clang-format clang-tidy scan-build cppcheck gcov gcovr lcov genhtml vcpkg doxygen
  # Other languages, and tools for any
  swift swiftc swiftlint xcodebuild xcrun zig elixir iex erl rebar3 ghc dune opam lua perl prove Rscript julia
  asdf direnv nix nix-shell shellcheck shfmt bats yamllint actionlint codespell typos semgrep gitleaks cloc

sets:
  npm: npm pnpm yarn bun
  maven: mvn mvnw
  gradle: gradle gradlew
  task-runner: make gmake just task mise

switches: |
  <npm> -g|-r|-y|-D|--global|--recursive|--silent|--yes|--save-dev|--if-present
values: |
  <npm> $ -C|-F|--prefix|--dir|--cwd|--filter|--workspace
  npm -w
  make|gmake -C|-E|-f|-I|-o|-W|--directory|--file|--makefile
  <gradle> -x|--exclude-task|-p|--tests
  <maven> -pl|-f|-P|--projects

attached: |
  <maven>|<gradle>|java -D

reads: |
  npm ls|list|ll|la|view|v|info|show|outdated|explain|why|root|prefix|whoami|search
  npm config|pkg get|list
  pnpm ls|list|why|outdated|root
  pip list|show|freeze|check !--log
  go version|doc
  go env !-w|-u
  node|<npm>|php $ -v !-e|-p|-r|-f|--eval|--print|--require
  java $ -version
  nm|readelf|size|objdump|pkg-config|shellcheck

# npm takes the option as a setting of its own, which these neither heed nor pass on.
no_dry_runs: |
  npm run|run-script|pkg|version|access|owner|author|dist-tag|dist-tags

read_only: |
  node --version
  npm ls --depth 0
  npm -w web ls
write_safe: |
  python3.12 -m pytest -k 'delete or truncate'
  npm test
  go test ./...
  cargo build --release
  ./gradlew test
  dotnet test
  make -j2 clean all
