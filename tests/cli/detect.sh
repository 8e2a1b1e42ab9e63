#!/usr/bin/env bash
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

export QUOTE=\'

# Detects, expecting the exit status $STATUS or 0, and proves that the proposed text is a valid config.
detect() {
	[ -d .git ] || new_repo
	exits "${STATUS:-0}" rein detect --json
	mkdir -p "$SCRATCH/copy/.harness"
	git init -q "$SCRATCH/copy"
	{ rein detect 2>/dev/null || true; } >"$SCRATCH/copy/.harness/config.yaml"
	rein -C "$SCRATCH/copy" check no-such-check >"$SCRATCH/valid" 2>&1 || equal $? 3
}

# runs [COMPONENT/]NAME LINE: the proposed command, or "null" for none.
runs() {
	local component=app
	[[ $1 != */* ]] || component=${1%/*}
	json_is ".components[\"$component\"].commands[\"${1#*/}\"].run" "$2"
}

components() {
	json_is '.components | keys | join(" ")' "$1"
}

# package FOLDER SCRIPTS [MORE-KEYS]
package() {
	put "$1/package.json" "{\"name\": \"${1##*/}\", \"scripts\": {$2}${3:+, $3}}"
}

# A program that is installed, and does nothing.
installed() {
	for name; do
		put "$SCRATCH/bin/$name" '#!/bin/sh'
		chmod +x "$SCRATCH/bin/$name"
	done
	PATH=$SCRATCH/bin:$PATH
}

# unfit NAME SCRIPT REASON
unfit() {
	jq -n --arg name "$1" --arg script "$2" '{scripts: {($name): $script}}' >package.json
	detect
	runs "$1" null
	says "$3"
}

# fit NAME SCRIPT
fit() {
	jq -n --arg name "$1" --arg script "$2" '{scripts: {($name): $script}}' >package.json
	detect
	runs "$1" "npm run $1"
}

test_case 'a Node project gets its own scripts' '
	package . "\"test\": \"jest\", \"lint\": \"eslint .\", \"format:check\": \"prettier --check .\",
		\"type-check\": \"tsc\", \"build\": \"tsc\", \"test:e2e\": \"playwright test\", \"deploy\": \"x\""
	put package-lock.json {}
	put .gitignore dist
	detect
	runs setup "npm ci"
	runs test "npm test"
	runs format "npm run format:check"
	runs typecheck "npm run type-check"
	runs test-changed "node_modules/.bin/jest --ci --findRelatedTests {files}"
	json_is ".components.app.commands | [.build, .e2e, .audit] | map(.stages)" "[[\"stop\",\"ci\"],[\"ci\"],[\"scheduled\"]]"
	never_says deploy
'

test_case 'the package manager comes from the lock file, or from packageManager before that' '
	package . "\"test\": \"mocha\""
	while IFS="|" read -r file content setup; do
		put "$file" "$content"
		detect
		runs setup "$setup"
		rm "$file"
	done <<-END
		pnpm-lock.yaml||pnpm install --frozen-lockfile
		yarn.lock|# yarn lockfile v1|yarn install --frozen-lockfile
		yarn.lock|__metadata:|yarn install --immutable
		bun.lock||bun install --frozen-lockfile
	END
	put package-lock.json {}
	package . "\"test\": \"mocha\"" "\"packageManager\": \"pnpm@9.0.0\""
	detect
	runs test "pnpm test"
'

test_case 'a script that changes files, waits, downloads or cannot fail is no check' '
	unfit lint "tsc && eslint --fix ." "changes files"
	unfit format "black ." "changes files"
	unfit format "cargo fmt --all" "changes files"
	unfit format "node format.js" "checking mode"
	unfit format "gofmt -l ." "cannot fail"
	unfit lint "eslint . || true" "cannot fail"
	unfit test "jest -u" "changes files"
	unfit test "jest --watchAll" "watches"
	unfit typecheck "tsc -w" "watches"
	unfit lint "npx some-linter" "downloads"
	unfit test "echo \"Error: no test specified\" && exit 1" "runs nothing"
'

test_case 'scripts that only resemble those are checks' '
	fit lint "eslint --fix-dry-run ."
	fit lint "eslint . && echo \"try --fix; or not\""
	fit lint "eslint . || (echo failed && exit 1)"
	fit lint "isort --check --profile black ."
	fit format "black --check ."
	fit format "prettier -l ."
	fit typecheck "tsc --watch=false"
	fit e2e "docker-free-runner --ui-tests"
'

test_case 'hooks, called scripts and shell files are followed, circles too' '
	package . "\"lint\": \"run-s lint:*\", \"lint:a\": \"npm run lint\", \"lint:b\": \"stylelint --fix x\",
		\"pretest\": \"sh tools/tidy.sh\", \"test\": \"mocha\""
	put tools/tidy.sh "prettier \\" "  --write ."
	detect
	runs lint null
	runs test null
	says "stylelint --fix"
	says "prettier"
'

test_case 'a plain fixer gives its checking form, and a watcher runs once' '
	package . "\"format\": \"prettier --write src\", \"lint\": \"eslint --fix lib\", \"test\": \"vitest\""
	detect
	runs format "node_modules/.bin/prettier --check src"
	runs lint "node_modules/.bin/eslint lib"
	runs test "CI=true npm test"
'

test_case 'each formatter comes with its writing form' '
	installed cargo-fmt
	package biome "" "\"devDependencies\": {\"@biomejs/biome\": \"2\"}"
	put biome/biome.json "{}"
	package prettier "\"format\": \"prettier --write src\""
	put py/pyproject.toml "[project]" "[tool.black]"
	put go/go.mod "module x"
	put vend/go.mod "module y"
	put vend/vendor/a/a.go ""
	put rs/Cargo.toml "[package]"
	put mvn/pom.xml "<project><artifactId>spotless-maven-plugin</artifactId></project>"
	put kt/build.gradle "id \"org.jlleitschuh.gradle.ktlint\""
	put php/composer.json "{\"require-dev\": {\"laravel/pint\": \"1\"}}"
	put net/a.csproj "<Project/>"
	put net/.editorconfig ""
	detect
	runs biome/format-fix "node_modules/.bin/biome format --write ."
	runs prettier/format-fix "node_modules/.bin/prettier --write src"
	runs go/format-fix "gofmt -w ."
	says "-exec gofmt -w {} +"
	runs rs/format-fix "cargo fmt --all"
	runs mvn/format-fix "mvn -B -q spotless:apply"
	runs kt/format-fix "gradle --console=plain ktlintFormat"
	runs php/format-fix "vendor/bin/pint"
	runs net/format-fix "dotnet format a.csproj"
	json_is "[.components[].commands[\"format-fix\"].stages | length] | add" 0
	json_is "[.components[].commands | has(\"format\") and has(\"format-fix\")] | [length, all]" "[10,true]"
'

test_case 'a format script is mended by its fit sibling, or else by its own writing form' '
	package a "\"format:check\": \"prettier -c .\", \"format\": \"prettier -l -w .\""
	package b "\"format:check\": \"prettier -c lib\", \"format\": \"prettier -w . && git add .\""
	package c "\"format:check\": \"node f.js --check\", \"format\": \"npx prettier --write .\""
	package d "\"format:check\": \"node f.js --check\", \"format\": \"npm run format:check\", \"fmt\": \"node f.js\""
	put e/Cargo.toml "[package]"
	put e/Makefile "fmt-check:" "	cargo fmt --all -- --check"
	put f/go.mod "module x"
	put f/Makefile "fmt-check:" "	! gofumpt -l . | grep ." "fmt:" "	gofumpt -w ."
	detect
	runs a/format-fix "npm run format"
	runs b/format-fix "node_modules/.bin/prettier --write lib"
	runs c/format-fix null
	runs d/format-fix "npm run fmt"
	runs e/format-fix "cargo fmt --all"
	runs f/format-fix "make fmt"
'

test_case 'format-fix runs only when it is asked for' '
	new_repo
	put Makefile "fmt-check:" "	ran check" "fmt:" "	ran fix" "test:" "	cmp Makefile Makefile"
	exits 0 rein init --yes --agent none
	exits 0 rein doctor
	never_says format-fix
	exits 0 rein check --stage ci
	says check "$SCRATCH/runs"
	never_says fix "$SCRATCH/runs"
	exits 0 rein run format-fix
	says fix "$SCRATCH/runs"
	sed -i.old "s/format-fix: .*/format-fix: { run: make fmt, stages: [stop] }/" .harness/config.yaml
	exits 2 rein check
	says "is not a check"
'

test_case 'a script with the name of a tool is not started in its place' '
	package . "\"prettier\": \"prettier --write .\"" "\"devDependencies\": {\"prettier\": \"3\"}"
	put yarn.lock ""
	detect
	runs format-file "node_modules/.bin/prettier --check {file}"
	put yarn.lock "__metadata:"
	detect
	runs format-file "yarn run -B prettier --check {file}"
'

test_case 'a build whose output git would list, and browser tests, are left to CI' '
	package . "\"build\": \"tsc\", \"test\": \"playwright test\""
	detect
	json_is .components.app.commands.build.stages "[\"ci\"]"
	runs e2e "npm test"
	runs test null
'

test_case 'members run the checks that the root only passes on' '
	package . "\"test\": \"pnpm -r test\", \"lint\": \"eslint .\""
	put pnpm-workspace.yaml "packages: [apps/*, packages/*, examples/*, \"!packages/old\"]"
	package apps/web "\"test\": \"jest\", \"lint\": \"eslint .\"" "\"dependencies\": {\"types\": \"workspace:*\"}"
	package apps/docs "\"test\": \"jest\""
	package packages/types ""
	package examples/demo "\"test\": \"jest\""
	detect
	components "docs root types web"
	runs root/test null
	runs web/test "pnpm test"
	runs root/lint "pnpm run lint"
	runs web/lint null
	runs web/setup null
	json_is "[.components.web.needs, .components.root.needs]" "[[\"types\"],[\"docs\",\"types\",\"web\"]]"
'

test_case 'a root runner takes the tests of members only if it would find them' '
	package . "\"test\": \"vitest run\"" "\"workspaces\": [\"packages/*\"]"
	package packages/a "\"test\": \"vitest run\""
	detect
	components app
	put vitest.config.js "export default { test: { include: [\"test/*.js\"] } }"
	detect
	runs root/test "npm test"
	runs a/test "npm test"
'

test_case 'a root script is unfit if a script that it starts in a member is' '
	package . "\"lint\": \"turbo run lint\"" "\"workspaces\": [\"a\"]"
	package a "\"lint\": \"tsc && eslint --fix .\", \"test\": \"jest\""
	detect
	runs root/lint null
	json_is .components.a.needs "[\"root\"]"
'

test_case 'Python runs in the environment of uv, Poetry or a local venv' '
	put pyproject.toml "[project]" "name = \"x\"" "[tool.ruff.format]" "[tool.mypy]" "[tool.isort]" "profile = \"black\""
	put tests/test_x.py "def test_x(): pass"
	put .gitignore __pycache__ .venv
	detect
	runs test "python3 -m pytest"
	runs lint "ruff check --no-fix ."
	put .venv/bin/python ""
	detect
	runs format ".venv/bin/ruff format --check ."
	put poetry.lock ""
	detect
	runs typecheck "poetry run mypy ."
	put uv.lock ""
	detect
	runs test "uv run --no-sync python -m pytest"
	never_says black
'

test_case 'unittest is found without a manifest, runs, and leaves the tree clean' '
	command -v python3 >/dev/null || skip "no python3"
	put calc.py "def add(a, b): return a + b"
	put tests/test_calc.py "import unittest, calc" "class T(unittest.TestCase):" \
		"    def test_add(self): self.assertEqual(calc.add(1, 2), 3)"
	detect
	rein detect --write
	commit_all
	exits 0 rein check
	equal "$(git status --porcelain)" ""
	put calc.py "def add(a, b): return a - b"
	exits 1 rein check
'

test_case 'a uv workspace has members that need each other' '
	put pyproject.toml "[tool.uv.workspace]" "members = [\"libs/*\"]" "[tool.ruff]"
	put libs/a/pyproject.toml "[project]" "name = \"My_Core\""
	put libs/b/pyproject.toml "[project]" "name = \"b\"" "dependencies = [\"my-core>=1\"]"
	put libs/b/tests/test_b.py "def test_b(): pass"
	detect
	runs root/setup "uv sync --all-packages"
	runs root/test null
	runs b/lint null
	json_is .components.b.needs "[\"a\"]"
'

test_case 'Go modules are components, and unformatted code fails' '
	put api/go.mod "module example.com/api" "require example.com/lib v0.0.0"
	put api/a_test.go "package a"
	put lib/go.mod "module example.com/lib"
	put "lib/a b.go" "package a"
	detect
	runs api/test "go test -v ./..."
	runs lib/test null
	json_is .components.api.needs "[\"lib\"]"
	rein detect --write
	installed gofmt
	exits 0 rein check format
	put "$SCRATCH/bin/gofmt" "#!/bin/sh" "echo \"\$2\""
	exits 1 rein check format --no-cache
	exits 1 rein check format-file --file "lib/a b.go"
	says "a b.go needs gofmt -w"
'

test_case 'a Cargo workspace is one component, with the tools that are installed' '
	installed cargo-fmt cargo-clippy cargo-mutants cargo-audit
	put Cargo.toml "[workspace]" "members = [\"crates/*\"]"
	put crates/a/Cargo.toml "[package]"
	detect
	components app
	runs test "cargo test --workspace"
	runs format "cargo fmt --all --check"
	json_is ".components.app.commands | [.mutation, .audit] | map(.stages[0])" "[\"ci\",\"scheduled\"]"
	says "add it to .gitignore"
'

test_case 'Maven and Gradle builds are one component each, through their wrappers' '
	put m/pom.xml "<project><modules><module>a</module></modules></project>"
	put m/a/pom.xml "<project/>"
	put m/a/src/test/java/T.java ""
	put m/mvnw ""
	put g/settings.gradle.kts "include(\"a\")"
	put g/a/build.gradle.kts ""
	put g/a/src/test/kotlin/T.kt ""
	put g/gradlew ""
	chmod +x g/gradlew
	detect
	components "g m"
	runs m/test "sh mvnw -B test"
	runs g/test "./gradlew --console=plain --no-build-cache cleanTest test"
	json_is ".components.g.commands.test.junit | length" 1
'

test_case '.NET goes by solution, or else by project' '
	put src/Lib/Lib.csproj "<Project/>"
	detect
	runs test null
	put tests/T/T.csproj "<PackageReference Include=\"xunit\"/><ProjectReference Include=\"..\\..\\src\\Lib\\Lib.csproj\"/>"
	detect
	runs T/test "dotnet test T.csproj"
	json_is .components.T.needs "[\"Lib\"]"
	put "My App.sln" "src\\Lib\\Lib.csproj" "tests\\T\\T.csproj"
	detect
	runs test "dotnet test ${QUOTE}My App.sln${QUOTE}"
'

test_case 'PHP and Ruby' '
	put p/composer.json "{\"scripts\": {\"lint\": [\"@fix\"], \"fix\": \"pint\"}, \"require-dev\": {\"laravel/pint\": \"1\"}}"
	put p/phpunit.xml.dist ""
	put r/Gemfile "gem \"rspec\"" "gem \"rubocop\""
	put r/spec/a_spec.rb ""
	detect
	runs p/lint null
	runs p/format "vendor/bin/pint --test"
	runs p/test vendor/bin/phpunit
	runs r/test "bundle exec rspec"
	runs r/lint "bundle exec rubocop"
'

test_case 'CMake tests run on a fresh build, and leave the tree clean' '
	put CMakeLists.txt "cmake_minimum_required(VERSION 3.16)" "project(x NONE)" "enable_testing()" \
		"configure_file(t.sh t.sh)" "add_test(NAME t COMMAND sh t.sh)"
	put t.sh "exit 0"
	new_repo
	rein detect --write
	commit_all
	exits 0 rein check
	equal "$(git status --porcelain)" ""
	put t.sh "exit 1"
	exits 1 rein check test
'

test_case 'targets of make replace the usual commands, unless they are unfit' '
	put go.mod "module x"
	printf "%b\r\n" "FMT := gofmt -s" "fmt:" "\t\$(FMT) -w ." "lint: tools" "\tgolangci-lint run" "tools:" \
		"\t@go install example.com/lint@v1" "test:" "\tgo test -race ./..." "\$(shell touch ran)" >Makefile
	detect
	components app
	runs test "GOFLAGS=\"\$GOFLAGS -v\" make test"
	runs lint "go vet ./..."
	says "changes files (gofmt -s -w .)"
	says "downloads tools"
	not test -e ran
'

test_case 'make and just stand alone too' '
	printf "%b\n" "all: x" "check:" "\t./run" "lint:" "\t-cppcheck ." >Makefile
	put x.c ""
	detect
	runs build "make all"
	runs test "make check"
	runs lint null
	rm Makefile
	put justfile "test *args:" "  ./run {{args}}" "lint file:" "  check {{file}}" "[confirm]" "build:" "  ./build"
	detect
	json_is ".components.app.commands | map_values(.run)" "{\"test\":\"just test\"}"
'

test_case 'a makefile over several stacks runs no test twice' '
	printf "%b\n" "test:" "\tcd api && pytest" "\tcd web && npm test" >Makefile
	put api/requirements.txt pytest
	put api/test_a.py ""
	package web "\"test\": \"jest\""
	detect
	components "api web"
	printf "%b\n" "\t./smoke" >>Makefile
	detect
	json_is "[.components[].commands.test.run | values]" "[\"make test\"]"
'

test_case 'examples, fixtures, docs, vendored and ignored folders are no components' '
	for folder in . examples/a test/fixtures/b docs vendor/c third_party/d .cache/e ignored; do
		package $folder "\"test\": \"jest\""
	done
	put tests/broken/package.json "{"
	put .gitignore ignored
	detect
	components app
	json_is .notes "[]"
'

test_case 'any folder name survives, and names are unique' '
	for folder in "a b/app" "-x/app" "日本語" "q\"x: #y" true; do
		put "./$folder/package.json" "{\"scripts\": {\"test\": \"node t.js\"}}"
	done
	detect
	components "a-b-app q-x-y true x-app 日本語"
	says "q\\\"x: #y"
'

test_case 'a broken manifest is a note; a BOM and CRLF are fine' '
	put a/package.json "{\"scripts\": "
	put b/composer.json "[]"
	put c/Cargo.toml "["
	put d/package.json "{\"scripts\": {\"test\": 1, \"lint\": null}, \"workspaces\": [3, \"{\"], \"name\": []}"
	head -c 9000 "$REIN" | put e/Makefile
	printf "\357\273\277{\r\n\"scripts\": {\"test\": \"jest\"}\r\n}\r\n" | put f/package.json
	detect
	components f
	says "a: package.json was left out"
	says "b: composer.json was left out"
	says "c: Cargo.toml was left out"
'

test_case 'a manifest in UTF-16 or of over 2 MB is named' '
	put app.py ""
	echo pytest | iconv -t UTF-16 >requirements.txt
	{ printf "test:\n\ttrue\n" && head -c 2100000 /dev/zero | tr "\0" "#"; } >Makefile
	detect
	says "requirements.txt was left out: it is not UTF-8 text"
	says "Makefile was left out: it is larger than 2 MB"
'

test_case 'a build runs at a stop if git ignores its output, unless only browser tests need it' '
	package . "" "\"workspaces\": [\"*\", \"e2e/*\"]"
	for name in ignored linked listed; do package $name "\"build\": \"tsc\""; done
	package e2e/app "\"build\": \"vite build\", \"test:e2e\": \"playwright test\""
	put .gitignore /ignored/dist /e2e/app/dist
	ln -s ../ignored linked/dist
	detect
	json_is "[.components | to_entries[] | select(.value.commands.build.stages // [] | index(\"stop\")).key]" "[\"ignored\"]"
'

test_case 'what is too large to follow is refused at once, and named' '
	new_repo
	{ echo "A0 =" && for n in {1..8}; do echo "A$n = $(printf "\$(A$((n - 1)))%.0s" {1..60})"; done; } | put deep/Makefile
	printf "test:\n\t./t \$(A8)\n" >>deep/Makefile
	{ echo "test:" && printf "\t./t %s\n" {1000..5000} && printf "\teslint --fix\n"; } | put long/Makefile
	{ printf "v%s := \"x\"\n" {1..5001} && printf "r%s:\n  ./t {{v1}}\n" {1..5001}; } | put many/justfile
	exits 0 timeout 60 rein detect --json
	components deep
	says "long: '\''make test'\'' is no check: it is too long to follow"
	says "many: its scripts or targets were left out: there are more than 5000"
'

test_case 'a first target that compiles and runs the tests is no build' '
	put Makefile "test:" "	cc t.c -o t && ./t"
	put t.c ""
	detect
	runs test "make test"
	runs build null
'

test_case 'a project of no known stack abstains, with a valid config' '
	STATUS=3 detect
	json_is .verdict ABSTAIN
	says "#       test: " "$SCRATCH/copy/.harness/config.yaml"
'

test_case 'only --write writes, from any folder, and never over a config' '
	package . "\"test\": \"jest\""
	detect
	not test -e .harness
	mkdir sub
	rein -C sub detect --write
	rein detect | diff - .harness/config.yaml
	echo "# mine" >>.harness/config.yaml
	exits 2 rein detect --write
	says "# mine" .harness/config.yaml
'

test_case 'the packages of a split PHP repository are installed and tested from the top, each once' '
	put composer.json "{\"autoload\": {\"psr-4\": {\"Shop\\\\\": \"src/Shop/\"}}, \"require-dev\": {\"symfony/phpunit-bridge\": \"7\"}}"
	put phpunit.xml.dist ""
	for folder in src/Shop/{Cart,Mail,Mail/Bridge/Post,Text/Bridge/Post} tools/own; do
		put $folder/composer.json "{}"
		put $folder/phpunit.xml.dist ""
	done
	for folder in src/Shop/{Cart,Mail/Bridge/Post,Text/Bridge/Post} tools/own; do put $folder/Tests/OneTest.php ""; done
	detect
	components "Cart Mail Mail-Bridge-Post Text-Bridge-Post own root"
	runs Cart/test "cd ../../.. && vendor/bin/simple-phpunit src/Shop/Cart"
	runs Mail-Bridge-Post/test "cd ../../../../.. && vendor/bin/simple-phpunit src/Shop/Mail/Bridge/Post"
	runs root/test null
	runs own/test vendor/bin/phpunit
	json_is "[.components[] | select(.commands.setup).path]" "[\".\",\"tools/own\"]"
	json_is .components.Cart.needs "[\"root\"]"

	put phpunit "<?php"
	put tests/WholeTest.php ""
	detect
	runs root/test "php phpunit"
	runs Cart/test "cd ../../.. && php phpunit src/Shop/Cart"
'

test_case 'declarations do not make a project in JavaScript one in TypeScript' '
	package . "\"test\": \"node --test\""
	for file in tsconfig.json index.js typings/index.d.ts typings/index.test-d.ts tests/fixture.ts; do put $file ""; done
	detect
	json_is .components.app.stack "JavaScript, npm"
	put src/card.ts ""
	detect
	json_is .components.app.stack "TypeScript, npm"
'

test_done
