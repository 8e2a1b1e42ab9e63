#!/usr/bin/env bash
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

project() {
	harnessed 'lint: exit 0'
	touch_all src/cart.ts docs/design.md "docs/a b.md" scripts/build.sh web/src/page.tsx
	put package.json '{ "scripts": { "build": "tsc", "test:unit": "vitest" } }'
	put web/package.json '{ "scripts": { "dev": "vite" } }'
	put Makefile '.PHONY: gone' 'TOOLS = vet' 'all docs: x' 'test-%:' '$(TOOLS):'
	put justfile 'alias b := bake' 'bake size="1":' '  echo'
	put .gitignore 'src/made/' '*.local.json'
}

touch_all() {
	for file; do put "$file" ''; done
}

# finds PLACE...: the findings are at these places, and there is no other.
finds() {
	exits 1 rein check guides --json
	json_is '[.findings[] | "\(.file):\(.line)"] | join(" ")' "$*"
}

# skill FOLDER LINE...
skill() {
	put "$1/SKILL.md" "${@:2}" 'Do it.'
}

test_case 'a path, link, import or command that is gone fails, on its line' '
	project
	put CLAUDE.md "# Guide" "Prices are in \`src/price.ts:12\`," "and pages in \`src/pages/\`." "" \
		"Read [the plan](docs/plan.md#top)." "" "@docs/style.md" "" "\`\`\`sh" "npm run biuld" \
		"CI=1 make all gone # both" "cd web && just cook" "./scripts/ship.sh --now" "pnpm test:e2e" "\`\`\`" \
		"Run \`rein chek\`." "Run \`rein run fmt\`." "Run \`python3 scripts/seed.py\`."
	finds CLAUDE.md:{2,3,5,7,10,11,12,13,14,16,17,18}
	says "Did you mean '\''build'\''?"
'

test_case 'a healthy guide is quiet' '
	project
	put AGENTS.md <<-"TEXT"
		See `src/cart.ts:12`, `src/cart.js`, `src/cart`, `src/page.tsx`, `./docs/`, [design](docs/design.md#a),
		[spaces](docs/a%20b.md), [top](#top), [site](https://example.com/a.md), [issues](../../issues) and @docs/design.md.
		Ask @alice about `@scope/package`, @types/node, `owner/repo`, `text/html`, `Node.js` and `github.com/a/b.go`.
		Use `src/<name>/index.ts`, `src/**/*.ts`, `src/foo.ts`, `path/to/file.ts`, `~/.config/a.toml` and `/etc/a.toml`.
		Look in `dist/index.js`, `src/made/api.ts`, `docs/a.local.json` and `../other/src/a.ts`.
		The wire format is in the BOINC repo: `lib/rpc.cpp`.
		A module, e.g. `src/orders.ts`, has a test. Create `docs/notes.md` first. Never run `npm run nuke`.

		```sh
		npm run build && npm install && pnpm tsc && yarn dev && npm run <script>
		make -j 4 docs test-fast vet V=1; just b; rein run lint
		bash scripts/build.sh src/anything.ts
		```

		```js
		make sense
		```

		| Branch | Example |
		| --- | --- |
		| docs | `docs/fix-typo` |

		## Examples

		- `src/users.ts`
	TEXT
	ln -s AGENTS.md CLAUDE.md
	put tests/fixtures/AGENTS.md "[gone](gone.md)"
	exits 0 rein check guides
'

test_case 'a choice, a package, a caption, an option and a file to create need not exist' '
	project
	put AGENTS.md <<-"TEXT"
		# Guide
		Wire it up in `src/boot.ts` or `src/main.ts`. Draw with @acme/plot.js, as @src/plot.js does.

		**`src/coupons.ts`**:
		```ts
		export {};
		```

		## Option B: containers
		```sh
		make image-push
		```

		## Step 3: Create the handler
		`src/refunds.ts`:

		## Options
		They are listed in `docs/old/DESIGN.md`.
	TEXT
	finds AGENTS.md:{2,18}
	says "move to '\''docs/design.md'\''"
'

test_case 'a bare name counts only if the project had such a file' '
	project
	touch_all NOTES.md legacy/tool.py
	put AGENTS.md "Read \`NOTES.md\`," "\`legacy/tool.py\`" "and \`Vue.js\`."
	commit_all
	exits 0 rein check guides
	git mv legacy/tool.py scripts/
	git rm -q NOTES.md
	commit_all
	finds AGENTS.md:{1,2}
	says "scripts/tool.py"
'

test_case 'a guide may have 200 lines' '
	project
	seq 200 >web/GEMINI.md
	exits 0 rein check guides
	echo more >>web/GEMINI.md
	finds web/GEMINI.md:201
'

test_case 'front matter that an agent drops fails' '
	project
	skill .agents/skills/bom $'\''\xef\xbb\xbf---'\'' "name: a" "description: b" ---
	skill .agents/skills/nameless --- "description: b" ---
	skill .claude/skills/late "" --- "description: b" ---
	skill .claude/skills/list --- "description: [b]" ---
	skill .claude/skills/open --- "description: b"
	put .claude/agents/bare.md "# Reviewer"
	put .claude/rules/globs.md --- "globs: src/*" ---
	put .claude/rules/stars.md --- "paths:" "  - **/*.ts" ---
	finds .agents/skills/{bom,nameless}/SKILL.md:1 .claude/agents/bare.md:1 .claude/rules/{globs.md:2,stars.md:3} \
		.claude/skills/{late/SKILL.md:1,list/SKILL.md:2,open/SKILL.md:1}
'

test_case 'front matter that agents read passes, and lines count from the top' '
	project
	skill .agents/skills/colon $'\''---\r'\'' $'\''name: a\r'\'' $'\''description: Use when: asked\r'\'' $'\''---\r'\''
	skill .claude/skills/hint --- "description: b" "argument-hint: [a] [b]" ---
	put .claude/rules/plain.md "Be brief."
	put .claude/agents/README.md "# Our agents"
	exits 0 rein check guides
	echo "See [more](more.md)." >>.claude/skills/hint/SKILL.md
	finds .claude/skills/hint/SKILL.md:6
'

test_case 'odd files are judged or named, never passed over' '
	project
	head -c 3000 "$REIN" | tr -d "\n" >web/AGENTS.md
	: >GEMINI.md
	ln -s gone.md CLAUDE.md
	finds CLAUDE.md:null
'

test_case 'after an edit only the edited guide is judged' '
	project
	put AGENTS.md "See \`src/gone.ts\`."
	put web/AGENTS.md "See \`src/page.tsx\`."
	exits 0 rein check guides --stage edit --file web/AGENTS.md
	exits 1 rein check guides --stage edit --file AGENTS.md
'

test_case 'every command of rein may be named' '
	project
	rein --help | sed -n "s/^  \([a-z][a-z]*\)  .*/Run \`rein \1\`./p" >AGENTS.md
	says "rein check" AGENTS.md
	exits 0 rein check guides
'

test_case 'a path beyond an ignored symlink is no fault, and hides no other ignored one' '
	project
	ln -s "$SCRATCH" data && echo data >>.gitignore
	put AGENTS.md "See [this](data/notes.md) and [that](src/made/api.md)."
	exits 0 rein check guides
'

test_done
