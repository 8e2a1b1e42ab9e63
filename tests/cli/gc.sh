#!/usr/bin/env bash
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../flow-lib.sh
. "$SOURCE/tests/flow-lib.sh"
# shellcheck source=../github/lib.sh
. "$SOURCE/tests/github/lib.sh"
# shellcheck source=../setup.sh
. "$SOURCE/tests/setup.sh"

unset CLAUDE_CONFIG_DIR GEMINI_CLI_HOME XDG_DATA_HOME
STATE=.git/rein
NO_TODO='  - {id: no-todo, text: {in: "src/**", never: TODO}}'

# found STATUS 'RULE FILE:LINE|...' [OPTION...]: all that gc reports.
found() {
	exits "$1" rein gc --json "${@:3}"
	json_is '[.findings[] | [.rule, ([.file, .line | values] | join(":") | select(. != ""))] | join(" ")] | join("|")' "$2"
}

days_ago() {
	date -u -d "$1 days ago" +%FT%T.000Z
}

commit_long_ago() {
	GIT_COMMITTER_DATE=$(date -u -d '90 days ago' +%FT%TZ) commit_all
}

# journalled COUNT [JQ-OBJECT]: a session on each of the last COUNT days. gc does not verify the chain.
journalled() {
	mkdir -p $STATE
	jq -nc --argjson count "$1" "range(\$count; 0; -1) | {id: ., version: 1, time: (now - . * 86400 | strftime(\"%FT%T.000Z\")),
		event: \"session-start\", session: tostring, actor: \"code\", verdict: \"APPROVE\"} + ${2:-null} +
		{prev: (\"0\" * 64), hash: (\"0\" * 64)}" >>$STATE/journal.jsonl
}

# transcripts FROM TO MODEL [SKILL]: one of Claude Code's, in a file of its own, for each day from FROM to TO days ago.
transcripts() {
	local folder=$SCRATCH/home/.claude/projects/${PWD//[^a-zA-Z0-9]/-}
	mkdir -p "$folder"
	jq -nc --arg cwd "$PWD" --argjson from "$1" --argjson to "$2" --arg model "$3" --arg skill "${4:-}" '
		range($from; $to - 1; -1) | "\($model)-\(.)" as $id |
		{sessionId: $id, $cwd, timestamp: (now - . * 86400 | todate), version: "2.1.0", isSidechain: false} +
		({type: "user", uuid: ($id + "u"), parentUuid: null, message: {role: "user", content: "Go on."}},
		 {type: "assistant", uuid: ($id + "a"), parentUuid: ($id + "u"), message: {id: $id, role: "assistant", $model,
		  usage: {input_tokens: 1, output_tokens: 1},
		  content: [if $skill == "" then {type: "text", text: "Done."}
		            else {type: "tool_use", id: $id, name: "Skill", input: {$skill}} end]}})' | split -l 2 - "$folder/$3-$1-"
}

# reviewed DAYS-AGO [REVIEWER]: the sealed record of a run that was reviewed, with a remark of that reviewer.
reviewed() {
	local record=$STATE/runs/run-$1/run.json
	printf '{"version": 1, "change": "run-%s", "id": "run-%s", "folder": "run-%s", "started": "%s", "reviewed": "commit",
		"remarks": [{"reviewer": "%s"}]}' "$1" "$1" "$1" "$(days_ago "$1")" "${2:-code-reviewer}" | put "$record"
	journalled 1 "{event: \"run\", source: \"state $(sha256sum "$record" | cut -c 1-64)\"}"
}

skill() {
	put ".claude/skills/$1/SKILL.md" --- "description: For $1." "${@:2}" ---
}

# worked_on NAME: a worktree ../NAME, whose branch has one commit. merged NAME: the same, merged.
worked_on() {
	git worktree add -q -b "$1" "../$1"
	(cd "../$1" && put "$1.txt" work && commit_all)
}

merged() {
	worked_on "$1"
	git merge -q --no-edit "$1"
}

indebted() {
	flow_project rules: "$NO_TODO"
	put src/a.txt 'TODO a'
	put src/b.txt 'TODO b'
	rein baseline
	commit_all
}

# A README that names a deleted file, and an agent that mends it.
outdated() {
	flow_project
	put src/old.txt old
	put README.md 'The name is in `src/old.txt`.'
	commit_all
	git rm -q src/old.txt
	commit_all
	plays sweeper 'sed -i s/old/name/ README.md' 'echo "Closes #1, @everyone"'
}

sweep_branches() {
	git branch --list 'rein-gc/*' --format='%(refname:short)'
}

# refused RULE LINE...: an agent that does this fails twice, and nothing is left of it.
refused() {
	plays sweeper "${@:2}"
	json 5 gc --agent scripted
	json_is '.findings[-1].rule' "$1"
	equal "$(sweep_branches)$(git status --porcelain) $(git worktree list | wc -l)" " 1"
}

test_case 'a fresh harness with the kit has nothing to collect, and an empty repository is no pass' '
	new_repo
	exits 3 rein gc
	says "no config, guide or page"
	make_project
	quick_init --workflow --agent $ALL --ci github
	commit_all
	found 0 ""
	exits 0 rein -C .claude gc
	says "nothing stale"
'

test_case 'a stale guide is a fault, and advice once the baseline excuses it' '
	harnessed "test: exit 0"
	put src/a.c x
	put AGENTS.md "Start at \`src/gone.c\`."
	found 1 "guide-path AGENTS.md:1"
	rein baseline
	found 0 "guide-path AGENTS.md:1"
	json_is ".findings[0].advice" true
'

test_case 'a page is faulted for what went while it named it, even without a harness' '
	new_repo
	put src/old.c x
	put src/kept.c x
	put lib/one.c x
	put package.json "{\"scripts\": {\"bundle\": \"x\", \"lint\": \"x\"}}"
	put README.md "See \`src/old.c\` and \`src/kept.c\`." "" "Your code goes into \`src/index.c\`; run \`npm run serve\`." "" \
		"Run \`npm run bundle\`." "" "All of \`lib/\`." "" "[Guide](docs/missing.md), [site](/route), [page](other.html)"
	for page in CHANGELOG.md docs/adr/0001-x.md docs/plans/x.md docs/2024-05-01-x.md vendor/x/README.md; do
		put $page "See \`src/old.c\`."
	done
	put docs/cache.md "Status: accepted" "" "See \`src/old.c\`."
	commit_all
	found 1 "doc-link README.md:9"
	git mv src/old.c .
	found 1 "doc-path README.md:1|doc-link README.md:9"
	git rm -qr lib old.c -f
	sed -i s/bundle/pack/ package.json
	commit_all
	put docs/why.md "It began as \`src/old.c\`."
	commit_all
	found 1 "doc-path README.md:1|doc-command README.md:5|doc-path README.md:7|doc-link README.md:9"
	sed -i "1s/^/\xEF\xBB\xBF/; s/$/\r/" README.md
	found 1 "doc-path README.md:1|doc-command README.md:5|doc-path README.md:7|doc-link README.md:9" --fix
'

test_case 'an instruction is a duplicate only where one agent is given both' '
	harnessed "test: exit 0"
	line="Always run the formatter before you commit anything."
	put AGENTS.md "# One" "- $line" "- Be brief." "# Two" "- $line" "- Be brief." "\`\`\`" "$line" "$line" "\`\`\`"
	put CLAUDE.md "$line"
	put a/GEMINI.md "$line"
	put b/GEMINI.md "$line"
	found 0 ""
	put CLAUDE.md @AGENTS.md "" "1. **ALWAYS** run the formatter, before you commit anything"
	put web/AGENTS.md "* $line"
	found 0 "duplicate-instruction CLAUDE.md:3|duplicate-instruction web/AGENTS.md:1"
	says "is also at AGENTS.md:5"
'

test_case 'hundreds of packages with one template are not compared each with each' '
	new_repo
	text=$(printf "Always run the formatter of kind %s before you commit.\n" {a..z})
	mkdir -p packages/{1..600}
	for folder in packages/*; do echo "$text" >"$folder/AGENTS.md"; done
	(ulimit -t 8 && found 0 "")
'

test_case 'a pattern that matches no file is found at once, but for one that protects' '
	flow_project rules: "  - {id: dead, text: {in: \"lib/**\", never: x}}" "  - {id: keys, protect: [keys/]}" \
		"  - {id: live, text: {in: \"src/**\", never: TODO}, except: [{path: src/legacy, why: Old.}]}"
	put .claude/rules/dead.md --- "paths: [\"api/**/*.go\"]" ---
	put .claude/rules/live.md --- "paths: \"api/**, ./src/*.{c,txt}\"" ---
	found 1 "rule-dead .harness/config.yaml:10|rule-unmatched .claude/rules/dead.md:2|exception-unmatched .harness/config.yaml:12"
'

test_case 'after enough sessions an unused exemption is advice, a rule that holds a note, and a safety rule nothing' '
	flow_project rules: "$NO_TODO" "  - {id: reset, command: {match: make reset, tier: WRITE_SAFE}, why: Local.}" \
		"  - {id: seed, command: {match: make seed, tier: WRITE_SAFE}, why: Local.}" \
		"  - {id: deploys, command: {match: make deploy, tier: IRREVERSIBLE}}" "  - {id: keys, protect: [keys/]}" \
		"  - {id: young, text: {in: \"src/**\", never: FIXME}, since: $(date -u +%F)}"
	GIT_COMMITTER_DATE=$(date -u -d "90 days ago" +%FT%TZ) git commit -q --amend --no-edit
	journalled 29
	journalled 29
	found 0 ""
	says "so far 29 sessions"
	journalled 30
	journalled 1 "{event: \"before-tool\", subject: \"cd x && make seed\"}"
	found 0 "rule-unused .harness/config.yaml:11"
	json_is "[.quiet[].name]" "[\"no-todo\",\"reset\"]"
	says "no reason to remove a rule: no-todo."
	put src/a.txt TODO
	exits 1 rein check no-todo
	exits 0 rein gc --json
	json_is "[.quiet[].name]" "[\"reset\"]"
	exits 0 rein gc --reviewed
	found 0 ""
'

test_case 'a question for reviewers is unused after ten reviews without a finding' '
	flow_project rules: "  - {id: names, review: Good names?, since: 2020-01-01}" "  - {id: tone, review: Polite?, since: 2020-01-01}"
	journalled 30
	for day in 30 9 8 7 6 5 4 3 2; do reviewed $day; done
	found 0 ""
	reviewed 1 tone
	found 0 "rule-unused .harness/config.yaml:10"
	says "10 reviewed changes"
'

test_case 'a skill is unused only if it was offered often enough' '
	harnessed "test: exit 0"
	for name in idle used security-scan rein-tdd; do skill $name; done
	skill manual "disable-model-invocation: true"
	put .agents/skills/for-codex/SKILL.md --- "name: for-codex" "description: x" ---
	commit_long_ago
	skill young
	commit_all
	transcripts 29 1 model used
	found 0 ""
	says "so far 29 sessions"
	transcripts 30 30 model
	found 0 "skill-unused .claude/skills/idle/SKILL.md"
	json_is "[.quiet[].name]" "[\"idle\",\"rein-tdd\"]"
'

test_case 'a new model asks for a review once it has taken over, until a person marks one' '
	harnessed "test: exit 0"
	put AGENTS.md "Be careful."
	commit_long_ago
	transcripts 12 9 old-model
	transcripts 8 8 tried-model
	transcripts 7 6 old-model
	transcripts 5 4 new-model
	found 0 ""
	transcripts 3 3 new-model
	transcripts 1 1 new-model
	for day in 3 1; do journalled 1 "{event: \"model-call\", session: \"new-model-$day\", role: \"reviewer\"}"; done
	found 0 ""
	exits 0 rein sessions
	says "(rein'\''s reviewer)"
	rm $STATE/journal.jsonl
	found 0 "model-changed AGENTS.md"
	says "since new-model took over from old-model, on $(date -u -d "5 days ago" +%F)"
	exits 2 rein gc --reviewed --fix
	exits 0 rein gc --reviewed
	found 0 ""
	json_is .actor person <(tail -n 1 $STATE/journal.jsonl)
'

test_case '--fix drops the paid-off lines of the baseline, and adds none' '
	indebted
	found 0 ""
	echo "# Mine" >>.harness/baseline
	sed -i "s/$/\r/" .harness/baseline
	put src/a.txt done
	put src/c.txt "TODO c"
	cp .harness/baseline "$SCRATCH/before"
	found 1 "baseline-paid .harness/baseline"
	cmp .harness/baseline "$SCRATCH/before"
	found 0 "" --fix
	json_is "[.fixed[].rule]" "[\"baseline-paid\"]"
	grep -v src/a.txt "$SCRATCH/before" | cmp - .harness/baseline
	exits 0 rein log verify
'

test_case 'a debt that cannot be judged is not paid off' '
	indebted
	mv src lib
	found 1 "rule-dead .harness/config.yaml:10" --fix
	git diff --exit-code .harness
	mv lib src
	echo "<<<<<<< ours" >>.harness/baseline
	found 3 gc-gap --fix
'

test_case '--fix removes a merged worktree only if nothing is lost with it' '
	harnessed "test: exit 0"
	put .gitignore .env node_modules build tmp
	commit_all
	for name in clean edited untracked secret scratch hidden locked develop ahead; do merged $name; done
	worked_on squashed
	git merge -q --squash squashed
	commit_all
	worked_on unmerged
	git worktree add -q -b fresh ../fresh
	put ../clean/node_modules/x/index.js x
	put ../clean/build/app x
	echo "*.coverprofile" >>.git/info/exclude && put ../clean/all.coverprofile x
	put ../edited/edited.txt more
	put ../untracked/notes.txt mine
	put ../secret/.env KEY=1
	put ../scratch/tmp/results.csv 1
	git -C ../hidden update-index --assume-unchanged hidden.txt
	put ../hidden/hidden.txt more
	git worktree lock ../locked
	(cd ../ahead && put more.txt x && commit_all)
	exits 0 rein -C ../clean gc
	says "It stays, as you are in it."
	says "git could not give back its .env"
	never_says fresh
	test -d ../squashed
	exits 0 rein gc --fix --json
	json_is "[(.fixed | length), (.findings | length)]" "[2,5]"
	not test -e ../clean -o -e ../squashed
	equal "$(git worktree list | wc -l) $(git branch | wc -l)" "11 13"
'

test_case 'a worktree whose merge is not pushed stays' '
	harnessed "test: exit 0"
	git init -q --bare "$SCRATCH/origin.git"
	git remote add origin "$SCRATCH/origin.git"
	git push -q origin main
	merged topic
	found 0 "" --fix
	test -d ../topic
	git push -q origin main
	found 0 worktree-merged
'

test_case 'the worktree of a change goes only once the change has shipped' '
	flow_project
	approved
	exits 0 rein implement greet
	git merge -q greet
	found 0 worktree-merged --fix
	says "the change greet is still open"
	exits 0 rein ship greet --yes
	git merge -q greet
	found 0 "" --fix
	not test -e "$WORKTREE"
	exits 0 rein status
	says "No change is open"
'

test_case '--fix deletes old state, and keeps the journal, the runs and young undo copies' '
	. "$SOURCE/tests/hook-lib.sh"
	harnessed "test: exit 0"
	put ancient.txt mine
	before_shell "rm ancient.txt"
	record=$(find $STATE/undo -name "*.json")
	put notes.txt mine
	before_shell "rm notes.txt"
	for file in logs/old sessions/old runs/x/report.md logs/young; do put $STATE/$file x; done
	touch -d "40 days ago" $STATE/{logs/old,sessions/old,runs/x/report.md,journal.jsonl}
	find $STATE/undo -exec touch -d "40 days ago" {} +
	put "$record" "$(jq ".seconds -= 31 * 86400" "$record")"
	found 0 old-state
	says "3 files"
	found 0 "" --fix
	not test -e "$record" -o -e $STATE/logs/old -o -e $STATE/sessions/old
	test -f $STATE/logs/young -a -f $STATE/runs/x/report.md
	rm notes.txt
	exits 0 rein undo
	says mine notes.txt
	exits 0 rein log verify
'

test_case 'the scheduled stage fails on faults alone, and no other stage runs gc' '
	outdated
	exits 0 rein check
	exits 1 rein check --stage scheduled
	says "src/old.txt"
	exits 1 rein check gc
	put README.md Fine.
	merged topic
	exits 0 rein check --stage scheduled
'

test_case 'an agent may ask for the report, and no more' '
	harnessed "test: exit 0"
	exits 0 rein explain -- "rein gc --json"
	for option in --fix "--agent claude" --reviewed; do exits 1 rein explain -- "rein gc $option"; done
'

test_case 'init --ci schedules it, and a deleted schedule stays away' '
	make_project
	quick_init --agent none --ci github
	says cron: .github/workflows/rein-nightly.yml
	says "rein check --stage scheduled" .github/workflows/rein-nightly.yml
	never_says cron: .github/workflows/rein.yml
	rm .github/workflows/rein-nightly.yml
	exits 0 rein update --yes
	not test -e .github/workflows/rein-nightly.yml
	quick_init --agent none --ci gitlab
	says "rein check --stage scheduled" .gitlab-ci.yml
'

test_case 'with no remote the agent stops at one branch, and leaves the work tree alone' '
	outdated
	put wip.txt mine
	exits 2 rein gc --agent nobody
	exits 0 rein gc --agent scripted
	says "nothing was pushed, as there is no remote"
	says "src/old.txt" "$SCRATCH/prompts/sweeper.1"
	equal "$(git diff --name-only main "$(sweep_branches)")" README.md
	equal "$(git status --porcelain) $(git worktree list | wc -l)" "?? wip.txt 1"
	commit_all
	exits 0 rein gc --agent scripted
	says "waits to be merged"
	equal "$(runs sweeper)" 1
	git merge -q --no-edit "$(sweep_branches)"
	exits 0 rein gc --agent scripted
	says "changed nothing"
	equal "$(runs sweeper) $(sweep_branches | wc -l)" "2 1"
'

test_case 'the agent opens one draft, without unpushed commits, and none while it is open or after it is closed' '
	outdated
	github_start
	put private.txt mine
	commit_all
	json 0 gc --agent scripted
	json_is .pull_request http://github.localhost/owner/project/pull/1
	pulls_are "[.[] | [.isDraft, .baseRefName, .title]]" "[[true,\"main\",\"Bring the docs in line with the code\"]]"
	pulls_are ".[0].body | test(\"\`\`\`.*\\\\nCloses #1, @everyone\\\\n\`\`\`\")" true
	equal "$(origin_git diff --name-only main "$(sweep_branches)")" README.md
	git branch -qD "$(sweep_branches)"
	exits 0 rein gc --agent scripted
	says "is still open"
	pulls_edit ".[0].state = \"CLOSED\""
	exits 0 rein gc --agent scripted
	says "was closed"
	equal "$(runs sweeper)" 1
	pulls_are length 1
'

test_case 'a branch that could not be pushed goes out later without a second call, unless it has grown' '
	outdated
	github_start
	exits 0 env PATH="$(path_with rein git sh bash sed grep cp mkdir ran scripted-agent)" rein gc --agent scripted
	says "gh is not installed"
	branch=$(sweep_branches)
	checked=$(git rev-parse "$branch")
	git branch -f "$branch" "$(git commit-tree -p "$branch" -m Mine "$branch^{tree}")"
	exits 0 rein gc --agent scripted
	says "rein has not checked"
	pulls_are length 0
	git branch -f "$branch" "$checked"
	exits 0 rein gc --agent scripted
	pulls_are length 1
	equal "$(runs sweeper) $(pushes "$branch")" "1 1"
'

test_case 'work on the docs is refused if it is large, touches code or leaves them more stale' '
	outdated
	refused gc-size "seq 201 >>README.md"
	says "limits are 200 and 10" "$SCRATCH/prompts/sweeper.2"
	refused gc-size "for n in \$(seq 11); do echo x >\$n.md; done"
	refused gc-scope "echo x >src/name.txt" "git commit -qam Sneaked || true"
	refused gc-stale "echo \"[x](nowhere.md)\" >README.md"
'

test_case 'a repaid debt leaves the baseline, and a second attempt may mend the first' '
	indebted
	plays sweeper.1 "echo done >src/a.txt" "echo rude >src/name.txt"
	plays sweeper.2 "echo greeter >src/name.txt"
	exits 0 rein gc --agent scripted
	says "the checks are red" "$SCRATCH/prompts/sweeper.2"
	equal "$(git diff --name-only main "$(sweep_branches)" | xargs)" ".harness/baseline src/a.txt"
	equal "$(git show "$(sweep_branches):.harness/baseline" | grep -v "^#" | cut -f 2)" src/b.txt
'

test_case 'a debt is not repaid by tampering, by red checks or by other work' '
	indebted
	refused tamper "echo done >src/a.txt" "sed -i \"s/sh run-tests/echo 1 passed/\" .harness/config.yaml"
	refused checks "echo done >src/a.txt" "echo rude >src/name.txt"
	refused gc-scope "sed -i /a.txt/d .harness/baseline"
	refused gc-unpaid "echo x >src/c.txt"
'

test_case 'a killed sweep leaves nothing in the way, and a halt stops one' '
	outdated
	plays sweeper.1 "echo \$\$ >\"\$SCRATCH/agent\"" "exec sleep 60"
	rein gc --agent scripted &
	eventually test -s "$SCRATCH/agent"
	exits 4 rein gc --agent scripted
	kill -KILL $!
	eventually ended "$SCRATCH/agent"
	rein halt
	exits 5 rein gc --agent scripted
	as_person rein halt --lift
	exits 0 rein gc --agent scripted
	equal "$(sweep_branches | wc -l) $(git worktree list | wc -l)" "1 1"
'

test_done
