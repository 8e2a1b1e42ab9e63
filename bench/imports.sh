# shellcheck shell=bash
# The parts of scripts/bench about the import graph, which sources this.

# copy_of NAME FOLDER: makes and enters a project that holds a copy of the folder.
copy_of() {
	mkdir -p "$WORK/$1/.harness"
	cd "$WORK/$1" || exit
	cp -R "$2" .
	find . -name __pycache__ -prune -exec rm -r {} +
}

# Both tools only warn, since a run that fails would end the race.
webpack_rules() {
	cat >.harness/config.yaml <<'YAML'
version: 1
rules:
  - {id: layer, forbid: {from: "lib/util/**", to: "lib/*.js"}, advisory: true}
  - {id: cycle, acyclic: "lib/**", advisory: true}
YAML
	jq -n '{options: {includeOnly: "^lib/", tsPreCompilationDeps: true}, forbidden: [
		{name: "layer", severity: "warn", from: {path: "^lib/util/"}, to: {path: "^lib/[^/]+\\.js$"}},
		{name: "cycle", severity: "warn", from: {}, to: {circular: true}}]}' >cruiser.json
}

bench_webpack() {
	local rein=("$REIN" check --no-cache layer cycle)
	local peer=("$NODE" "$PEERS/node_modules/.bin/depcruise" lib --config cruiser.json)
	copy_of webpack "$PEERS/node_modules/webpack/lib"
	webpack_rules
	seal
	"${peer[@]}" --output-type json >"$WORK/theirs.json"
	"${rein[@]}" --json >"$WORK/ours.json"
	cmp <("$REIN" graph | cut -f 1,2) <(jq -r '.modules[] | [.source] + (.dependencies[] | [.resolved]) | @tsv' \
		"$WORK/theirs.json" | sort -u) || die "rein and dependency-cruiser found different edges"
	cmp <(jq -r '.findings[] | select(.rule == "layer") | "\(.file) \(.message)"' "$WORK/ours.json" | sort) \
		<(jq -r '.summary.violations[] | select(.rule.name == "layer") | "\(.from) imports \(.to)"' \
			"$WORK/theirs.json" | sort -u) || die "rein and dependency-cruiser found different violations"
	quietly jq -e 'any(.findings[]; .rule == "cycle")' "$WORK/ours.json" || die "rein found no cycle"

	race "webpack's lib, with a layer and a cycle rule" 5 \
		-- rein-rules "$PWD" /dev/null "${rein[@]}" -- dependency-cruiser "$PWD" /dev/null "${peer[@]}"
	ratio dependency-cruiser rein-rules 'at least' 100
	target 'the same, in peak memory' "$(figure dependency-cruiser bytes)" "$(figure rein-rules bytes)" 'at least' 10
}

GRIMP_EDGES='import grimp
graph = grimp.build_graph("django", cache_dir=None)
print("\n".join(f"{a}\t{b}" for a in graph.modules for b in graph.find_modules_directly_imported_by(a)))'

bench_django() {
	local python=$PEERS/python/bin/python
	if [ ! -x "$python" ]; then
		command -v micromamba >/dev/null || die "the part 'django' needs micromamba, to install grimp from conda-forge"
		quietly micromamba create -y -p "$PEERS/python" -c conda-forge grimp=3.14 django=3.2.24
	fi
	copy_of django "$("$python" -c 'import django; print(django.__path__[0])')"
	seal
	# grimp passes over django/bin, which has no __init__.py.
	cmp <("$python" -c "$GRIMP_EDGES" | sort) <("$REIN" graph | awk -F '\t' -v OFS='\t' '$1 ~ /\.py$/ && $1 !~ /^django\/bin\// {
		for (i = 1; i <= 2; i++) { sub(/(\/__init__)?\.py$/, "", $i); gsub(/\//, ".", $i) }
		print $1, $2 }' | sort) || die "rein and grimp found different edges"
	race "Django's graph" 20 -- rein-graph "$PWD" /dev/null "$REIN" graph -- grimp "$PWD" /dev/null "$python" -c "$GRIMP_EDGES"
	ratio grimp rein-graph 'at least' 3
}

# layered_tree FILES: each file imports the one before it and four earlier ones, so the last reaches them all.
layered_tree() {
	mkdir -p "$WORK/tree-$1/.harness"
	cd "$WORK/tree-$1" || exit
	seq -f 'src/m%g' 0 $(($1 / 100 - 1)) | xargs mkdir -p
	awk -v count="$1" 'BEGIN {
		srand(1)
		for (i = 0; i < count; i++) {
			file = "src/m" int(i / 100) "/f" i ".ts"
			for (k = 0; i && k < 5; k++) {
				other = k ? int(rand() * i) : i - 1
				printf "import { g%d as a%d } from \"../m%d/f%d\";\n", k, k, other / 100, other >file
			}
			for (k = 0; k < 20; k++) printf "export function g%d(x: number) { return x + %d; }\n", k, i >file
			close(file)
		}
	}'
	cat >.harness/config.yaml <<'YAML'
version: 1
rules:
  - {id: layer, forbid: {from: "src/m1/**", to: "src/m2/**"}}
  - {id: cycle, acyclic: "src/**"}
YAML
	seal
}

bench_imports() {
	local whole=("$REIN" check --no-cache layer cycle) edit=("$REIN" check --stage edit --file)
	local low=src/m1/f100.ts top=src/m499/f49999.ts
	layered_tree 5000
	layered_tree 50000
	race 'Both rules on a whole tree' 15 -- rein-5000 "$WORK/tree-5000" /dev/null "${whole[@]}" \
		-- rein-50000 "$PWD" /dev/null "${whole[@]}"
	ratio rein-50000 rein-5000 'at most' 12

	echo '// changed' | tee -a $low >>$top
	race 'Both rules after one edit among 50,000 files' 30 -- reaching-100 "$PWD" /dev/null "${edit[@]}" $low \
		-- reaching-all "$PWD" /dev/null "${edit[@]}" $top -- git-status "$PWD" /dev/null "$(command -v git)" status
	# The same commands must notice a new import, even in a file that they were not given.
	echo 'import "../m2/f200";' >>$low
	[[ $("${edit[@]}" $low) == *'imports src/m2/f200.ts'* ]] || die "rein missed a forbidden import"
	echo 'import "../m499/f49999";' >>src/m0/f0.ts
	[[ $("${edit[@]}" $top) == *'import cycle'* ]] || die "rein missed a cycle"
	ratio reaching-100 git-status 'at most' 2
	ratio reaching-all git-status 'at most' 2
}
