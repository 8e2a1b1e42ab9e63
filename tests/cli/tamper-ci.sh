#!/usr/bin/env bash
# The tamper sensor in `rein check`.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

branch() {
	harnessed "test: \"true\""
	git switch -qc work
	put a.py "import os" "x = 1  # noqa: 100%"
	commit_all
}

test_case 'in CI the findings are annotations in every format, and fail nothing' '
	branch
	exits 0 rein check --stage ci
	says "1 sign of tampering" && says "review: a.py:2: a suppression was added" && never_says ::warning
	exits 0 rein check --stage ci --json
	json_is "[.verdict, (.findings[] | .rule, .file, .line)]" "[\"APPROVE\",\"tamper-suppression\",\"a.py\",2]"
	exits 0 rein check --stage ci --format sarif
	json_is ".runs[0].results | map(.level)" "[\"warning\"]"
	exits 0 rein check --stage ci --format junit
	says "tests=\"2\" failures=\"0\" errors=\"0\" skipped=\"1\"" && says tamper-suppression
	exits 0 rein check && never_says tamper
'

test_case 'workflow commands are escaped, and a name cannot pass for one' '
	branch
	put "::error::a,b.py" "x = 1  # noqa"
	GITHUB_ACTIONS=true exits 0 rein check --stage ci
	says "::warning file=a.py,line=2,title=tamper-suppression::a suppression was added: noqa: 100%25"
	says "::warning file=%3A%3Aerror%3A%3Aa%2Cb.py,"
	not grep "^::error" "$OUT"
'

test_case 'it runs alone, from the merge base of the target that the pipeline names' '
	branch
	git switch -q main && put main.py "x = 1  # noqa" && commit_all
	git switch -qc next work && put b.py "x = 1  # noqa"
	exits 0 rein check tamper && says a.py && says b.py && never_says main.py
	exits 0 rein check tamper --file b.py && never_says a.py
	for variable in GITHUB_BASE_REF CI_MERGE_REQUEST_TARGET_BRANCH_NAME; do
		exits 0 env $variable=work rein check tamper
		says b.py && never_says a.py
	done
	rm b.py
	GITHUB_BASE_REF=work exits 0 rein check tamper && says "no sign of tampering"
	GITHUB_BASE_REF=absent exits 3 rein check tamper && says "no merge base with absent"
'

test_case 'a shallow clone has no base, and says so' '
	branch
	git clone -q --depth 1 "file://$PWD" "$SCRATCH/shallow" && cd "$SCRATCH/shallow"
	git remote set-head origin --delete
	exits 0 rein check --stage ci && says "tampering was not looked for" && says shallow
	exits 3 rein check tamper
'

test_case 'a command of the project keeps the name' '
	harnessed "tamper: ran mine"
	exits 0 rein check tamper
	equal "$(runs mine)" 1
'

test_done
