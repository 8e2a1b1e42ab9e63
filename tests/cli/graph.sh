#!/usr/bin/env bash
# The import graph: its formats, bad input, the cache, and Python.
# shellcheck disable=SC2016 # bodies are evaluated later
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# edges_are [EDGE...]: the whole graph, with spaces for tabs.
edges_are() {
	equal "$(rein graph --format tsv | tr '\t' ' ')" "$(printf '%s\n' "$@")"
}

# empty FILE...
empty() {
	for file; do put "$file" ''; done
}

test_case 'tsv has each edge once, sorted, from the root, without a config' '
	new_repo
	put app/main.py "import z, b" "import b" "from b import x" "import main" "import os"
	empty z.py b.py
	cd app
	edges_are "app/main.py b.py value" "app/main.py z.py value"
'

test_case 'json has lines, external packages and what was left out' '
	new_repo
	put a.py "import os.path" "" "import b"
	empty b.py c.rb
	exits 0 rein graph --format json
	json_is .edges "[{\"from\":\"a.py\",\"to\":\"b.py\",\"kind\":\"value\",\"line\":3}]"
	json_is "[.external[].to]" "[\"os.path\"]"
	json_is .unsupported "[{\"language\":\"Ruby\",\"files\":1}]"
	equal "$(rein graph --json)" "$(cat "$OUT")"
'

test_case 'an unknown format, or no repository, is an error' '
	exits 2 rein graph
	new_repo
	exits 2 rein graph --format mermiad
	says mermaid
	exits 2 rein graph --format dot --json
	exits 3 rein graph --json && json_is "[.verdict, .edges]" "[\"ABSTAIN\",[]]"
'

test_case 'dot and mermaid draw folders, count edges, and dash those of types alone' '
	new_repo
	put app/a.py "import lib.x, lib.y" "from . import b"
	put lib/x.py "if TYPE_CHECKING:" "  import app.b"
	empty app/b.py lib/y.py docs/notes.md
	rein graph --format dot >"$SCRATCH/dot"
	diff "$SCRATCH/dot" - <<-END
		digraph imports {
		  rankdir=LR;
		  node [shape=box];
		  n0 [label="app"];
		  n1 [label="lib"];
		  n0 -> n1 [label=2];
		  n1 -> n0 [label=1, style=dashed];
		}
	END
	rein graph --format mermaid >"$SCRATCH/mermaid"
	diff "$SCRATCH/mermaid" - <<-END
		flowchart LR
		  n0["app"]
		  n1["lib"]
		  n0 -->|2| n1
		  n1 -.->|1| n0
	END
'

export ODD_FOLDER=$'-é "q" <b>&\\N\t#1;'
export ODD_TSV='"-é \"q\" <b>&\\N\t#1;/a.py"'
export ODD_DOT='[label="-é \"q\" <b>&amp;\\N?#1;"]'
export ODD_MERMAID='["-é #34;q#34; #60;b#62;#38;#92;N?#35;1#59;"]'

test_case 'a name stays text in every format' '
	new_repo
	put "$ODD_FOLDER/a.py" "import b"
	empty b.py
	edges_are "$ODD_TSV b.py value"
	exits 0 rein graph --format dot
	says "$ODD_DOT"
	exits 0 rein graph --format mermaid
	says "$ODD_MERMAID"
	exits 0 rein graph --format json
	json_is ".edges[0].from" "$ODD_FOLDER/a.py"
'

test_case 'binary, minified, broken and oddly encoded files hide nothing' '
	new_repo
	empty t.py
	head -c 200000 "$REIN" | tee binary.py binary.ts binary.go binary.java >binary.c
	printf "\xef\xbb\xbfimport t\r\n" >bom.py
	printf "x = (\"open\ndef f(:\n\0\nimport t\ny = \"\"\"open" >broken.py
	printf "# caf\xe9\nimport t" >latin.py
	{ printf "x=[1];%.0s" {1..50000} && echo "import t"; } >minified.py
	printf "\xff\xfei\0m\0p\0o\0r\0t\0 \0t\0" >utf16.py
	edges_are {bom,broken,latin,minified,utf16}".py t.py value"
'

test_case 'a file over 16 MB is skipped and named, and can still be imported' '
	new_repo
	put a.py "import big"
	{ echo "import a" && head -c $((16 * 1024 * 1024 - 9)) /dev/zero; } >big.py
	edges_are "a.py big.py value" "big.py a.py value"
	echo >>big.py
	edges_are "a.py big.py value"
	exits 0 rein graph
	says "skipped big.py: it is over 16 MB"
'

test_case 'an unsupported language is named on standard error' '
	new_repo
	empty a.rb b.rb c.py README.md
	rein graph 2>"$SCRATCH/err" >"$SCRATCH/edges"
	equal "$(cat "$SCRATCH/err" "$SCRATCH/edges")" "rein: Ruby is not supported: the imports of 2 files are left out"
'

test_case 'symlink loops, pipes, nested worktrees, ignored and deleted files are passed over' '
	new_repo
	put a.py "import b, gone, ignored, pipe"
	empty b.py gone.py ignored.py pipe.py
	put .gitignore ignored.py
	commit_all
	git worktree add -q .agents/work
	rm gone.py pipe.py
	mkfifo pipe.py
	ln -s . here
	ln -s loop.py loop.py
	ln -s nowhere dangling.py
	edges_are "a.py b.py value"
	exits 0 rein graph
	says "skipped loop.py: it cannot be read"
'

test_case 'Python: every form of import, and none in comments or strings' '
	new_repo
	empty p/{__init__,a,b,c,d,e,f,g,h,no}.py
	put m.py <<-"END"
		"""
		import p.no \""" " ""
		"""
		import p.a as x, p . b  # import p.no
		from p import (
		    c as y,  # no,
		    d,
		)
		from p \
		    import e
		s = r"\"; import p.no"; import p.f
		def f():
		    raise x from p
		    import p.g
		    yield from reimport.no
		try: from p.h import *
		except ImportError: pass
	END
	edges_are "m.py p/"{a,b,c,d,e,f,g,h}".py value"
'

test_case 'Python: a name is a submodule if there is one, else the package' '
	new_repo
	empty p/{__init__,sub/__init__,sub/deep}.py p/native.pyi
	put a.py "from p import name, sub"
	put b.py "import p.sub.deep" "from p.native import f"
	put c.py "from p.sub._compiled import f"
	edges_are "a.py p/__init__.py value" "a.py p/sub/__init__.py value" "b.py p/native.pyi value" \
		"b.py p/sub/deep.py value" "c.py p/sub/__init__.py value"
'

test_case 'Python: relative imports' '
	new_repo
	empty p/{__init__,top,q/near,q/far}.py
	put p/q/__init__.py "from .near import x"
	put p/q/m.py "from . import far, name" "from..top import x" "from ..import name" "from ..... import top"
	edges_are "p/q/__init__.py p/q/near.py value" "p/q/m.py p/"{__init__,q/__init__,q/far,top}".py value"
'

test_case 'Python: only what a type checker alone runs is a type' '
	new_repo
	empty {a,b,c,d,e,f,g,h}.py
	put m.py <<-"END"
		if typing.TYPE_CHECKING:
		    x = (
		1)

		# a comment
		    import a, b
		else:
		    import c
		import b
		def f():
		    if TYPE_CHECKING: import d
		    import e
		if not TYPE_CHECKING:
		    import f
		else:
		    import g
		if TYPE_CHECKING or x:
		    import h
	END
	edges_are "m.py "{"a.py type",{b,c}".py value","d.py type",{e,f}".py value","g.py type","h.py value"}
'

test_case 'Python: src folders, several projects and namespace packages' '
	new_repo
	empty {api,core}/pyproject.toml {api,core}/src/util.py core/src/acme/core/money.py api/src/acme/api/types.py
	put api/src/acme/api/views.py "from acme.core import money" "import util, types"
	put api/tests/test_views.py "import acme.api.views, helper"
	empty api/tests/helper.py
	edges_are "api/src/acme/api/views.py "{api/src/util,core/src/acme/core/money}".py value" \
		"api/tests/test_views.py api/"{src/acme/api/views,tests/helper}".py value"
'

test_case 'Python: the roots that a manifest names' '
	new_repo
	put a/pyproject.toml "[tool.setuptools.packages.find]" "where = [" "  \"lib\"," "]"
	put b/setup.cfg "[options]" "package_dir =" "    = code"
	put c/setup.py "setup(package_dir={\"\": \"py\"})"
	put d/pyproject.toml "packages = [{ include = \"four\", from = \"source\" }]"
	empty a/lib/one.py b/code/two.py c/py/three.py d/source/four.py d/other/five.py
	put m.py "import one, two, three, four, five"
	edges_are "m.py "{a/lib/one,b/code/two,c/py/three,d/source/four}".py value"
'

test_case 'Python: a module in a package does not shadow an installed one' '
	new_repo
	empty p/{__init__,requests}.py
	put p/m.py "import requests"
	put tools/redis.py "import redis" "from redis.asyncio import Redis"
	exits 0 rein graph --json
	json_is "[.edges, [.external[].to]]" "[[],[\"requests\",\"redis\",\"redis.asyncio.Redis\"]]"
'

# A chain of imports from lib/m1.py to lib/m1500.py, long enough to be cached, and the rule against cycles.
long_chain() {
	new_repo
	put .harness/config.yaml 'version: 1' 'rules: [{id: cycles, acyclic: "**/*.py"}]'
	mkdir lib
	for ((i = 1; i < 1500; i++)); do echo "import m$((i + 1))" >lib/m$i.py; done
	put lib/m1500.py "$@"
}

after_edit() {
	sleep 0.1 # a file that has only just changed is not cached
	exits "$1" rein check --stage edit --file lib/m1.py
}

test_case 'the cache is used, and follows a far file that keeps its size and time' '
	long_chain "import xx"
	after_edit 0
	before=$(ls -i .git/rein/imports)
	after_edit 0
	equal "$(ls -i .git/rein/imports)" "$before"
	cp -p lib/m1500.py "$SCRATCH/times"
	put lib/m1500.py "import m1"
	touch -r "$SCRATCH/times" lib/m1500.py
	after_edit 1
'

test_case 'the cache follows files that come and go, and manifests' '
	long_chain "import back"
	put extra/back.py "import m1"
	put pytest.ini "pythonpath = lib"
	commit_all
	after_edit 0
	put pytest.ini "pythonpath = lib extra"
	after_edit 1
	rm extra/back.py
	after_edit 0
	git checkout -q extra
	after_edit 1
	empty lib/back.py
	after_edit 0
'

test_case 'the cache follows what another file declares' '
	new_repo
	put .harness/config.yaml "version: 1" "rules: [{id: cycles, acyclic: \"*.java\"}]"
	for ((i = 1; i <= 1500; i++)); do echo "package p; class C$i { C$((i + 1)) next; }" >C$i.java; done
	put Last.java "package p; class Other { C1 first; }"
	sleep 0.1
	exits 0 rein check --stage edit --file C1.java
	put Last.java "package p; class C1501 { C1 first; }"
	exits 1 rein check --stage edit --file C1.java
'

test_case 'a cache that is damaged or cannot be written changes nothing' '
	long_chain "import m1"
	after_edit 1
	cache=$(echo .git/rein/imports/*)
	dd if=/dev/zero of="$cache" bs=1000 seek=40 count=1 conv=notrunc
	after_edit 1
	: >"$cache"
	after_edit 1
	rm -r .git/rein/imports
	: >.git/rein/imports
	after_edit 1
	says "import cycle"
'

test_done
