#!/usr/bin/env bash
# The rules about imports, text and diffs, and the baseline.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../hook-lib.sh
. "$(dirname "$0")/../hook-lib.sh"

# ruled RULE...: a repository with these rules, each in YAML's flow style.
ruled() {
	new_repo
	put .harness/config.yaml "version: 1" "components: {app: {commands: {test: 'true'}}}" "rules:" "${@/#/- }"
}

# module FILE IMPORTED...: a Python module that imports the others, one a line.
module() {
	local file=$1
	shift
	put "$file" "${@/#/import }" ""
}

# finds PLACES [ARGUMENT...]: the check has findings at exactly these "file:line"s.
finds() {
	exits "$([ -z "$1" ] && echo 0 || echo 1)" rein check --json "${@:2}"
	json_is '[.findings[] | "\(.file):\(.line)"] | join(" ")' "$1"
}

test_case 'a finding has file, line, rule, why and fix, in every format' '
	ruled "{id: ui-not-data, forbid: {from: ui/**, to: data/**}, why: It broke offline mode., fix: Use a view model.}"
	module ui/a.py os data.db && module data/db.py ui.a
	exits 1 rein check
	says "ui/a.py:2: imports data/db.py [ui-not-data]" && says "It broke offline mode." && says "Use a view model."
	exits 1 rein check ui-not-data --json
	json_is ".findings | map([.rule, .why, .fix])" "[[\"ui-not-data\",\"It broke offline mode.\",\"Use a view model.\"]]"
	json_is "[.checks[].name]" "[\"ui-not-data\"]"
	exits 1 rein check --fast --format sarif && json_is ".runs[0].results[0].ruleId" ui-not-data && says "view model"
	exits 1 rein check --stage ci --format junit && xmllint --noout "$OUT" && says "view model"
'

test_case 'forbid reaches external packages and their parts' '
	ruled "{id: pure, forbid: {from: domain, package: [django, \"boto*\"]}}"
	module domain/a.py django.db djangoish boto3 os
	finds "domain/a.py:1 domain/a.py:3"
	ruled "{id: pure, forbid: {from: domain, package: django.db}}"
	put domain/a.py "from django import forms" "from django import db"
	finds "domain/a.py:2"
'

test_case 'forbid follows chains when asked to' '
	ruled "{id: direct, forbid: {from: ui, to: data}}" "{id: chained, forbid: {from: ui, to: data, chains: true}}"
	module ui/a.py ui.b && module ui/b.py os mid.x && module mid/x.py mid.y && module mid/y.py mid.x data.db && module data/db.py
	finds "" direct
	finds "ui/b.py:2" chained
	says "mid/x.py:1 -> mid/y.py:2 -> data/db.py"
'

test_case 'layers import only downward, and siblings stay apart' '
	ruled "{id: layers, layers: [[app/ui, app/api], app/data, app/data/base]}"
	module app/ui/a.py app.ui.b app.data.d app.data.base.e app.api.c other
	module app/ui/b.py && module app/api/c.py && module other.py app.ui.a
	module app/data/d.py app.data.base.e app.ui.b && module app/data/base/e.py app.data.d
	finds "app/data/base/e.py:1 app/data/d.py:2 app/ui/a.py:4"
'

test_case 'independent folders stay apart, and an index may use them all' '
	ruled "{id: apart, independent: features/*}"
	module features/cart/a.py features.cart.deep.b shared features.pay.c && module features/cart/deep/b.py
	module features/pay/c.py && module features/index.py features.cart.a features.pay.c && module shared.py
	finds "features/cart/a.py:3"
'

test_case 'a tangle is one finding, with its shortest cycle' '
	ruled "{id: cycles, acyclic: p}"
	module p/a.py p.b && module p/b.py p.c && module p/c.py p.d && module p/d.py p.a p.e && module p/e.py os p.c
	module p/x.py p.y p.x && module p/y.py p.x p.a && module p/out.py q && module q.py p.out
	finds "p/c.py:1 p/x.py:1"
	says "p/c.py -> p/d.py -> p/e.py -> p/c.py (in a tangle of 5 files)"
'

test_case 'a cycle thousands of files long is found' '
	ruled "{id: cycles, acyclic: p}"
	mkdir p && for i in $(seq 0 2999); do echo "import p.m$(((i + 1) % 3000))" >"p/m$i.py"; done
	finds "p/m0.py:1"
	exits 1 rein check && [ "$(wc -c <"$OUT")" -lt 4200 ]
'

test_case 'imports of types can be left out, and exceptions need a reason' '
	ruled "{id: all, forbid: {from: ui, to: data}}" "{id: values, forbid: {from: ui, to: data}, ignore_types: true}" \
		"{id: spared, forbid: {from: ui, to: data}, except: [{path: ui/b.py, to: data/db.py, why: It is being moved.}]}"
	put ui/a.py "from typing import TYPE_CHECKING" "if TYPE_CHECKING:" "    import data.db"
	module ui/b.py data.db data.other && module data/db.py && module data/other.py
	finds "ui/a.py:3 ui/b.py:1 ui/b.py:2" all
	finds "ui/b.py:1 ui/b.py:2" values
	finds "ui/a.py:3 ui/b.py:2" spared
	sed -i "s/, why: It is being moved.//" .harness/config.yaml
	exits 2 rein check && says "An exception needs a reason"
'

test_case 'text rules read files as they are saved, and skip binary ones' '
	ruled "{id: no-dao, text: {in: \"*.kt\", never: '\''^val \\w+Dao$'\''}}"
	printf "\xef\xbb\xbfval aDao\r\n\r\nval bDao\r\n" | put "a b.kt"
	printf "val cDao\n\0" | put binary.kt && put other.java "val dDao"
	finds "a b.kt:1 a b.kt:3"
	sed -i "s/Dao/(/" .harness/config.yaml
	exits 2 rein check && says "config.yaml:4:" && says "no regular expression"
'

test_case 'files that belong together change together, on the whole branch' '
	ruled "{id: migrate, together: {when: db/schema.*, also: db/migrations/**}}"
	put db/schema.sql one && put db/migrations/1.sql one && commit_all
	git switch -qc topic && begin
	finds ""
	edit db/schema.sql two && silent
	stop && refused "db/schema.sql:1: changed, but db/migrations/** did not"
	commit_all && finds "db/schema.sql:1" --stage ci
	put db/migrations/2.sql two && finds ""
	stop && silent
'

test_case 'a rule that matches no file fails, and cannot be baselined' '
	module src/a.py && module lib/b.py && put docs/a.md x
	for rule in "forbid: {from: scr, to: lib}" "forbid: {from: src, to: lbi}" "forbid: {from: docs, to: lib}" "layers: [src, lbi]" \
		"independent: features/*" "acyclic: scr" "text: {in: \"*.kt\", never: x}" "together: {when: gone, also: lib}"; do
		ruled "{id: stale, $rule}"
		exits 0 rein baseline
		finds ".harness/config.yaml:4" && says "matches no"
	done
'

test_case 'what cannot be read is no pass' '
	ruled "{id: apart, forbid: {from: ui, to: data}}"
	module ui/a.py && module data/b.py && put ui/view.rb "require \"../data/b\""
	exits 3 rein check && says ui/view.rb
	rm ui/view.rb && truncate -s 17M ui/huge.py
	exits 3 rein check && says ui/huge.py
'

test_case 'an alias that leads nowhere is named, and node: is no disguise' '
	ruled "{id: apart, forbid: {from: ui, to: data, package: \"node:fs\"}}"
	put ui/a.ts "import \"@/data/b\"" && put data/b.ts ""
	exits 0 rein check && says "apart has 1 warning"
	exits 0 rein check --verbose && says "ui/a.ts:1: "
	put tsconfig.json "{\"compilerOptions\": {\"paths\": {\"@/*\": [\"./*\"]}}}"
	put ui/b.ts "import \"fs/promises\"" "import \"node:fs\"" "import \"fs-extra\""
	finds "ui/a.ts:1 ui/b.ts:1 ui/b.ts:2"
'

test_case 'an edit hears only of its own file, and a stop of all' '
	ruled "{id: layers, layers: [ui, data], fix: Pass it in.}" "{id: cycles, acyclic: ui}" "{id: soft, text: {in: ui, never: TODO}, advisory: true}"
	module ui/a.py ui.b && module ui/b.py && module data/old.py ui.a && commit_all && begin
	edit data/new.py "import os" && silent
	edit data/new.py "import ui.a" && tells_model "Pass it in." && never_says old.py
	edit ui/b.py "import ui.a" && tells_model "ui/b.py -> ui/a.py -> ui/b.py"
	edit ui/b.py "# TODO" && tells_model "soft (advisory)"
	stop && refused data/old.py
'

test_case 'with a baseline only new findings fail, wherever the old ones move in their file' '
	ruled "{id: layers, layers: [ui, data]}" "{id: todo, text: {in: ui, never: TODO}}"
	put ui/a.py "# TODO" && module ui/b.py && module data/d.py ui.a
	exits 0 rein baseline && says "2 findings"
	LC_ALL=C sort -c .harness/baseline
	module data/d.py os ui.a && sed -i "s/$/\r/" .harness/baseline
	finds ""
	module data/d.py ui.a ui.b && put ui/a.py "# TODO" "# TODO"
	finds "data/d.py:2 ui/a.py:2"
'

test_case 'a baseline shrinks, and grows only for a new rule or when told to' '
	ruled "{id: layers, layers: [ui, data]}"
	module ui/a.py && module data/old.py ui.a
	exits 0 rein baseline
	mv data/old.py data/new.py && echo "- {id: todo, text: {in: data, never: import}}" >>.harness/config.yaml
	exits 1 rein baseline --json && json_is "[.added, .removed, (.refused | length)]" "[1,1,1]"
	finds "data/new.py:1"
	exits 0 rein baseline --grow
	finds ""
'

test_case 'init records what the sensors already find, and uninstall takes that out' '
	new_repo
	put Makefile "test:" $'\''\t@sh test.sh'\'' && put test.sh "echo 1 passed, 0 failed"
	put AGENTS.md "See [the design](docs/design.md)." && commit_all
	exits 0 rein init --yes --agent none && says "1 finding that the project already has"
	finds ""
	cp AGENTS.md "$SCRATCH/map" && echo "And [more](docs/more.md)." >>AGENTS.md
	exits 1 rein check && says docs/more.md && never_says docs/design.md
	cp "$SCRATCH/map" AGENTS.md && exits 0 rein uninstall --yes
	equal "$(git status --porcelain)" ""
'

test_case 'a baselined tangle fails on a new import inside it' '
	ruled "{id: cycles, acyclic: p}"
	module p/a.py p.b && module p/b.py p.c && module p/c.py p.a
	exits 0 rein baseline && finds ""
	module p/c.py p.a p.b
	finds "p/c.py:2" && says "p/c.py -> p/b.py -> p/c.py"
'

test_case 'a text rule that cannot search a file to its end abstains' '
	ruled "{id: slow, text: {in: \"*.txt\", never: \"^(a+)+\$|secret\"}}"
	put a.txt "$(printf "a%.0s" {1..40})!" secret
	exits 3 rein check slow && says "too much for the pattern: a.txt"
	printf "secret\n" | iconv -t UTF-16 >a.txt
	finds a.txt:1 slow
	printf "secret%.0s " {1..1200} >a.txt && printf "\nsecret\n" >>a.txt
	finds "a.txt:1 a.txt:2" slow
	printf "secret%.0s\n" {0..10000} >a.txt
	exits 0 rein baseline
	exits 3 rein check slow && says a.txt
'

test_case 'a baseline that an editor has spoilt is named, and not written over' '
	ruled "{id: todo, text: {in: src, never: TODO}}"
	put src/a.py "# TODO"
	rein baseline && cp .harness/baseline "$SCRATCH/good"
	for spoil in expand "iconv -t UTF-16" "tr \\n \\r"; do
		$spoil <"$SCRATCH/good" | tee "$SCRATCH/bad" >.harness/baseline
		exits 3 rein check && says "between tabs"
		exits 2 rein baseline
		cmp "$SCRATCH/bad" .harness/baseline
	done
'

test_case 'a baseline keeps what a rule could not look at' '
	ruled "{id: todo, text: {in: src, never: TODO}}"
	put src/a.py "# TODO" && put src/b.py "# TODO"
	rein baseline
	truncate -s 17M src/a.py && echo "# TODO" >>src/b.py
	exits 1 rein baseline --json && json_is "[.removed, .findings[].file]" "[0,\"src/b.py\"]"
'

test_case 'what a sparse checkout leaves out is not stale, deleted or paid off' '
	ruled "{id: todo, text: {in: far, never: TODO}}" "{id: apart, forbid: {from: near, to: far}}"
	module near/a.py && put far/b.py "# TODO" && put far/test_b.py "def test_b():" "    assert b()"
	put AGENTS.md "See [the code](far/b.py)."
	rein baseline && commit_all
	git switch -qc work && echo "    assert c()" >>far/test_b.py && commit_all
	git sparse-checkout set near .harness
	exits 0 rein check --stage ci --verbose && says "sparse checkout" && never_says tamper-
	exits 0 rein baseline
	says TODO .harness/baseline
'

test_case 'the settings of git do not change what a branch touched' '
	ruled "{id: pair, together: {when: [schema, lib], also: migrations}}"
	git init -q lib && git -C lib commit -q --allow-empty -m One
	put schema x && put migrations x && commit_all
	git config diff.autoRefreshIndex false && git config diff.ignoreSubmodules all && git config diff.orderFile gone
	git config diff.renames copies && git config core.quotePath true && git config color.ui always
	touch -d 2001-01-01 schema
	finds "" pair
	git -C lib commit -q --allow-empty -m Two
	finds lib:1 pair
'

test_done
