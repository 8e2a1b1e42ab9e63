#!/usr/bin/env bash
# The import graph of JavaScript and TypeScript.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

empty() {
	for file; do put "$file" ''; done
}

# imports FILE [TARGET...]: its edges, in any order; "TARGET:type" is a type-only one.
imports() {
	local file=$1
	shift
	[ -d .git ] || new_repo
	rein graph --format tsv >"$SCRATCH/edges"
	equal "$(awk -F '\t' -v file="$file" '$1 == file { print $2 ($3 == "type" ? ":type" : "") }' "$SCRATCH/edges" | sort)" \
		"$(printf '%s\n' "$@" | sort)"
}

test_case 'every form that imports a value' '
	empty {a..p}.ts
	put main.ts <<-"EOF"
		/// <reference path="a.ts" />
		import "./b"
		import c, * as all from "./c";
		import {
			d, // a comment
			"a string" as s,
		} from "./d" with { type: "x" }
		export * from "./e"; export * as f from "./f"; export { default } from "./g"
		import h = require("./h")
		function lazy() { return [require(`./i`), import(/* chunk */ "./j", { with: {} }), ...require("./k")] }
		import type from "./l"
		import from from "./m"
		import defer * as n from "./n"
		import("./o").then(run)
		define(["require", "./p"], run)
	EOF
	imports main.ts {a..p}.ts
'

test_case 'an edge is type-only if every import of the file is' '
	empty {a..m}.ts
	put main.ts <<-"EOF"
		import type A from "./a"
		import type * as B from "./b"
		import { type C, type D as E } from "./c"
		export type { D } from "./d"
		export type * from "./e"
		import type F = require("./f")
		let g: import("./g").G, h: typeof import("./h")
		import { type I, i } from "./i"
		import j, { type J } from "./j"
		import { type as k } from "./k"
		import type { L } from "./l"
		import { l } from "./l"
		import {} from "./m"
	EOF
	imports main.ts {a..h}.ts:type {i..m}.ts
'

test_case 'an import of each form is found as the last of its file, before words that only resemble one' '
	empty a.js b.js
	for last in "import\"./b\"" "import(\"./b\")" "export*from\"./b\"" "require (\"./b\")" "define([\"./b\"])" \
		"require /* c */ (\"./b\")" "export  { b } from \"./b\""; do
		printf %s "$last" >alone.js
		put main.js "require(\"./a\"); run(1)" "$last" "module.exports = [imported, required, defined, require_]"
		imports alone.js b.js
		imports main.js a.js b.js
	done
'

test_case 'comments, strings, templates and regular expressions import nothing' '
	empty no.js {a..f}.js
	put main.js <<-"EOF"
		#!/usr/bin/env node
		// import "./no"
		/** @type {import("./no").T} */
		const text = "\" require(`./no`)", other = `import "./no" \` ${{ a: `${require("./a")}` }.a} require("./no")`
		const pattern = /[/`]require(".\/no")/, half = total / 2 + require("./b") / 2
		if (x) /`/.test(y); require("./c"); if (x) /`/.test(y)
		count++ / require("./d") / 2; map.return / require("./e") / 2; (a) / require("./f") / 2
		loader.require("./no"); loader?.import("./no"); require("./no" + suffix); import(`./no${x}`)
		/// <reference path="./no.js" />
	EOF
	imports main.js {a..f}.js
'

test_case 'JSX text is no code, and a generic is no JSX' '
	empty no.ts {a..f}.ts
	put main.tsx <<-"EOF"
		const page = <><p title="\" at={require("./a")}>import "./no" or ` /* {import("./b")}</p>
			<List<Row> {...rest} />see http://x {require("./c")} require("./no")</>
		const same = <T,>(x: T) => require("./d")
		type Same = <T>(x: T) => T
		interface Call { <T>(x: T): import("./e").E }
		const last = <b>` */ import "./no"</b>
		import "./f"
	EOF
	put cast.ts "const x = <any>require(\"./a\"), y = 1 </any>/"
	imports main.tsx {a..d}.ts e.ts:type f.ts
	imports cast.ts a.ts
'

test_case 'a broken file still shows its later imports' '
	empty a.js
	for broken in "x = \"open" "x = \`open" "/* open" "x = /open" "x = <div>open" "import { open," "}}) {" \
		"x = \`\${open" "x = <a b=\"open"; do
		put main.jsx "$broken" "import a from \"./a\"" "y = \`closed\`"
		imports main.jsx a.js
	done
	printf "\0\377\376 \r\nimport \"./a\"\r\n" >main.jsx
	imports main.jsx a.js
'

test_case 'text made to be read again and again takes no long time' '
	empty a.js
	new_repo
	for piece in "(<a>{" "\`\${" "=/[" "/* " "import {" "(<a<" "(/* <a /* "; do
		{ awk -v piece="$piece" "BEGIN { for (i = 0; i < 200000; i++) printf \"%s\", piece }"; printf "\n;import \"./a\"\n"; } >main.jsx
		exits 0 timeout 20 rein graph --format tsv
		says a.js
	done
	{ echo "\`"; seq 200000 | sed "s|.*|import a /*|"; echo "import \"./a\""; } >main.jsx
	exits 0 timeout 20 rein graph --format tsv
	says a.js
'

test_case 'only the script blocks of a component are code' '
	empty no.ts {a..d}.ts
	put App.vue <<-"EOF"
		<template><p>import "./no"</p></template>
		<!-- <script>import "./no"</script> -->
		<script src="./a.ts" />
		<script setup lang="ts" generic="T extends List<`U>">
		import Card from "./Card.svelte"
		let b: import("./b").B
		</script>
		<style>@import "./no";</style>
	EOF
	put Card.svelte "<script module>import \"./c\"</script>" "<script>import \"./d\"</script>" "require(\"./no\")"
	imports App.vue a.ts b.ts:type Card.svelte
	imports Card.svelte c.ts d.ts
'

test_case 'a path finds its source, index, main, data or asset' '
	empty a.ts b.tsx c.mts d.cts e/index.tsx f/start.js g.json h.css i.svg j.d.ts k.ts k/index.ts l.service.ts "é ü.ts" index.ts
	put f/package.json "{\"main\": \"start\"}"
	for name in a.js b.js c.mjs d.cjs e f g.json h.css "i.svg?url" j k/ l.service "é ü" "" missing ../out; do
		echo "import \"./$name\""
	done >main.ts
	imports main.ts a.ts b.tsx c.mts d.cts e/index.tsx f/start.js g.json h.css i.svg j.d.ts k/index.ts l.service.ts "é ü.ts" index.ts
'

test_case 'of two files with one stem, each language takes its own' '
	empty a.js a.ts
	put one.js "require(\"./a\")"
	put two.ts "import \"./a.js\""
	imports one.js a.js
	imports two.ts a.ts
'

test_case 'the nearest tsconfig gives paths and baseUrl' '
	empty src/{a,b,ui/c,exact}.ts lib/c.ts web/own/a.js
	printf "\357\273\277" >tsconfig.json
	cat >>tsconfig.json <<-"EOF"
		{ // a comment
			"compilerOptions": { "baseUrl": "src", /* another */
				"paths": { "@/*": ["none/*", "*",], "@/ui/*": ["../lib/*"], "one": ["exact.ts"], },
			},
		}
	EOF
	put web/jsconfig.json "{\"compilerOptions\": {\"paths\": {\"@/*\": [\"./own/*\"]}}}"
	printf "import \"%s\"\n" @/a b @/ui/c one react | tee src/main.ts >web/main.js
	imports src/main.ts src/{a,b,exact}.ts lib/c.ts
	imports web/main.js web/own/a.js
'

test_case 'extends takes lists, packages and loops' '
	empty conf/x/a.ts app/y/a.ts app/base/b.ts
	put .gitignore node_modules
	put conf/first.json "{\"extends\": \"../app/tsconfig.json\", \"compilerOptions\": {\"paths\": {\"~/*\": [\"x/*\"]}}}"
	put node_modules/@acme/conf/tsconfig.json \
		"{\"compilerOptions\": {\"baseUrl\": \"\${configDir}/base\", \"paths\": {\"~/*\": [\"\${configDir}/y/*\"]}}}"
	put app/main.ts "import \"~/a\"; import \"b\""
	put app/tsconfig.json "{\"extends\": \"../conf/first\"}"
	imports app/main.ts conf/x/a.ts
	put app/tsconfig.json "{\"extends\": [\"../conf/first\", \"./missing\", \"@acme/conf\"]}"
	imports app/main.ts app/y/a.ts app/base/b.ts
'

test_case 'a file takes the options of the referenced project that holds it' '
	empty src/a.ts tools/a.ts
	put tsconfig.json "{\"files\": [], \"references\": [{\"path\": \".\"}, {\"path\": \"./tsconfig.node.json\"}, {\"path\": \"./tsconfig.app.json\"}]}"
	put tsconfig.node.json "{\"include\": [\"vite.config.*\"], \"compilerOptions\": {\"paths\": {\"@/*\": [\"./tools/*\"]}}}"
	put tsconfig.app.json "{\"include\": [\"src\"], \"compilerOptions\": {\"paths\": {\"@/*\": [\"./src/*\"]}}}"
	echo "import \"@/a\"" | tee src/main.ts >vite.config.ts
	imports src/main.ts src/a.ts
	imports vite.config.ts tools/a.ts
'

test_case 'rootDirs merge folders' '
	empty generated/ui/a.ts
	put tsconfig.json "{\"compilerOptions\": {\"rootDirs\": [\"src\", \"generated\"]}}"
	put src/ui/main.ts "import \"./a\""
	imports src/ui/main.ts generated/ui/a.ts
'

test_case 'a workspace package leads to its source, built or not' '
	empty pkg/a/src/{index,deep}.ts pkg/b/code/start.ts pkg/c/index.js fixtures/react/index.js linked/index.js
	put package.json "{\"workspaces\": [\"pkg/*\"], \"dependencies\": {\"d\": \"file:linked\"}}"
	put pkg/a/package.json "{\"name\": \"@acme/a\", \"main\": \"dist/cjs/index.js\"}"
	put pkg/b/package.json "{\"name\": \"b\", \"types\": \"made/start.d.ts\"}"
	put pkg/b/tsconfig.json "{\"compilerOptions\": {\"rootDir\": \"code\", \"outDir\": \"made\"}}"
	put pkg/c/package.json "{\"name\": \"c\"}"
	put fixtures/react/package.json "{\"name\": \"react\"}"
	put linked/package.json "{}"
	printf "import \"%s\"\n" @acme/a @acme/a/dist/deep b c d react >main.ts
	imports main.ts pkg/a/src/{index,deep}.ts pkg/b/code/start.ts pkg/c/index.js linked/index.js
	put site/package.json "{\"dependencies\": {\"c\": \"1.0.0\"}}"
	put site/main.js "require(\"c\")"
	imports site/main.js
	put pkg/site/package.json <site/package.json
	put pkg/site/main.js <site/main.js
	imports pkg/site/main.js pkg/c/index.js
	put package.json "{}"
	put pnpm-workspace.yaml "packages:" "  - ./pkg/**" "  - \"!pkg/c\""
	imports main.ts pkg/a/src/{index,deep}.ts pkg/b/code/start.ts
'

test_case 'exports and imports follow patterns and conditions' '
	empty ui/{esm.js,cjs.js,types.d.ts} ui/src/{button,private/key,unlisted,util}.ts
	put package.json "{\"workspaces\": {\"packages\": [\"ui\"]}}"
	put ui/package.json <<-"EOF"
		{ "name": "ui",
		  "exports": { ".": { "types": "./types.d.ts", "import": "./esm.js", "require": "./cjs.js" },
		               "./parts/*": "./dist/*.mjs", "./parts/private/*": null },
		  "imports": { "#src/*": { "default": "./src/*.js" }, "#dep": "lodash" } }
	EOF
	printf "import \"%s\"\n" ui ui/parts/button ui/parts/private/key ui/src/unlisted "#src/util" >main.ts
	put old.js "require(\"ui\")"
	printf "import \"%s\"\n" "#src/util" "#dep" ui/parts/button >ui/own.ts
	imports main.ts ui/esm.js ui/src/button.ts
	imports old.js ui/cjs.js
	imports ui/own.ts ui/src/{util,button}.ts
'

test_case 'the roots of Vite and SvelteKit need no build' '
	empty web/src/lib/{index,a}.ts web/src/b.ts
	put web/package.json "{}"
	printf "import \"%s\"\n" "\$lib" "\$lib/a" /src/b >web/src/main.ts
	imports web/src/main.ts web/src/lib/{index,a}.ts web/src/b.ts
'

test_case 'a config of the wrong shape hides no relative import' '
	empty a.ts
	put main.ts "import \"./a\"; import \"x\"; import \"#y\"; import \"./none\""
	for text in "{" "[]" "{\"extends\": 1, \"references\": [1], \"compilerOptions\": {\"paths\": {\"*\": [1]}, \"baseUrl\": []}}" \
		"{\"name\": \"x\", \"exports\": {}, \"imports\": [], \"workspaces\": [\"\", \"!\"]}"; do
		echo "$text" | tee tsconfig.json >package.json
		imports main.ts a.ts
	done
'

test_case 'a config in UTF-16 is read, and one that does not parse is named' '
	empty lib/a.ts
	put i.ts "import \"lib-a\""
	printf "{\"compilerOptions\": {\"paths\": {\"lib-*\": [\"lib/*\"]}}}" | iconv -t UTF-16 >tsconfig.json
	imports i.ts lib/a.ts
	put tsconfig.json "{\"compilerOptions\": {"
	exits 0 rein graph && says "tsconfig.json: it is not valid JSON"
	put .harness/config.yaml "version: 1" "rules: [{id: apart, forbid: {from: i.ts, to: lib}}]"
	exits 0 rein check apart --verbose && says "1 warning" && says "tsconfig.json: it is not valid JSON"
	put tsconfig.json "// nothing yet"
	exits 0 rein graph && never_says tsconfig
'

test_case 'a file hundreds of folders deep finds its config' '
	empty a.ts
	put tsconfig.json "{\"compilerOptions\": {\"baseUrl\": \".\"}}"
	deep=$(printf "d/%.0s" {1..600})i.ts
	put "$deep" "import \"a\"; import \"other\""
	imports "$deep" a.ts
'

test_done
