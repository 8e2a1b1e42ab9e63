#!/usr/bin/env bash
# rein stats, on histories and journals whose answers are known.
# shellcheck disable=SC2034 # the cases use these variables
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../hook-lib.sh
. "$SOURCE/tests/hook-lib.sh"
# shellcheck source=../pattern-lib.sh
. "$SOURCE/tests/pattern-lib.sh"

SIGNED=$'\n\nCo-Authored-By: Claude <noreply@anthropic.com>'

# on DAY: later commits and tags are of that day of January 2026.
on() {
	export GIT_AUTHOR_DATE=2026-01-$1T00:00:00Z GIT_COMMITTER_DATE=2026-01-$1T00:00:00Z
}

release() {
	git tag -a "$1" -m "$1"
}

# merged BRANCH MESSAGE...
merged() {
	local message
	git switch -qc "$1"
	for message in "${@:2}"; do commit_all "$message"; done
	git switch -q main
	git merge -q --no-ff "$1" -m "Merge branch '$1'"
}

test_case 'what was not measured says why, and is never zero' '
	new_repo
	exits 0 rein stats
	commit_all
	exits 0 rein stats
	says "there is no version tag"
	says "the journal has no record"
	exits 0 rein stats --json
	json_is "[.dora[], .agent_changes.share, .counters[] | .value] | unique" "[null]"
	not test -e .git/rein
	exits 2 rein stats --since soon
'

test_case 'where each merge is released, a fix on the next day is no repair, but a hotfix is' '
	new_repo
	for day in {10..18}; do on $day && commit_all "fix: one more" && git tag "v1.0.$day"; done
	exits 0 rein stats --json
	json_is "[.releases[].repair | values] | length" 8
	on 19 && commit_all "hotfix: the crash" && git tag v1.0.19
	exits 0 rein stats --json
	json_is "[.releases[] | select(.repair).tag]" "[\"v1.0.19\"]"
	says "a quick fix does not count"
'

test_case 'the five DORA measures come from version tags, as estimates' '
	new_repo
	on 01 && commit_all "feat: start"
	on 03 && release v1.0.0
	on 04 && commit_all "feat: more" && release v1.1.0-rc1
	on 10 && release v1.1.0
	on 11 && commit_all "fix: the crash" && release v1.1.1 && git tag web-1.1.1
	on 16 && commit_all "fix: a typo"
	on 20 && release v1.1.2
	exits 0 rein stats --json
	json_is "[.releases[] | .mended_by]" "[null,\"v1.1.1\",null,null]"
	json_is ".dora | [.change_lead_time, .recovery_time, .change_fail_rate, .rework_rate | .value + 0]" "[72,24,25,25]"
	json_is "[.dora[].estimate] | unique" "[true]"
	json_is ".dora.deployment_frequency.value * (now - 1767398400) / 86400 / 7 | . > 3 and . < 5" true
	exits 0 rein stats --json --since 2026-01-12
	json_is "[.dora.change_lead_time.value + 0, .dora.change_fail_rate.value]" "[96,null]"
	exits 0 rein stats
	says "Delivery (DORA): estimates"
'

test_case 'releases of one second are in the order of their commits' '
	new_repo
	on 01
	for version in v1.0.0 v1.0.1 v1.0.2; do commit_all "feat: $version" && git tag $version; done
	exits 0 rein stats --json
	json_is ".releases | length" 3
'

test_case 'a revert of what was released marks that release as failed' '
	new_repo
	on 01 && commit_all Start && release v1
	on 02 && put file text && commit_all "Add a file" && release v2
	on 12 && git revert --no-edit HEAD && release v3
	exits 0 rein stats --json
	json_is "[.releases[1].mended_by, .dora.recovery_time.value + 0]" "[\"v3\",240]"
'

test_case 'a change of an agent is retouched if a person added a commit' '
	new_repo
	commit_all Start
	merged clean "One$SIGNED" "Two$SIGNED"
	merged mended "One$SIGNED" "Mend it"
	merged own "By a person"
	commit_all "Add a thing (#7)"$'"'\\n\\n'"'"It does this.$SIGNED"
	commit_all "Straight on main$SIGNED"
	exits 0 rein stats --json
	json_is ".agent_changes | [.untouched, .retouched, .direct, (.share.value | round)]" "[2,1,1,67]"
'

test_case 'the counters of hx are summed, and one that is no count is named' '
	new_repo
	put openspec/changes/archive/2026-01-02-a/.openspec.yaml "x-track: M" "x-review-rounds: 2" "x-gate-corrections: many"
	printf "\xEF\xBB\xBFx-track: M\r\nx-review-rounds: 3\r\n" | put openspec/changes/archive/2026-02-02-b/.openspec.yaml
	exits 0 rein stats --json
	json_is "[.changes, .tracks.M, .counters[\"x-review-rounds\"].value + 0, .counters[\"x-gate-corrections\"].value]" "[2,2,5,null]"
	json_is "[.findings[] | .rule, .line]" "[\"counter\",3]"
	exits 0 rein stats --json --since 2026-02-01
	json_is ".counters[\"x-review-rounds\"].value + 0" 3
'

test_case 'each rule and check shows what it caught and cost' '
	harnessed "lint: test ! -e broken"
	printf "%s\n" "rules:" "  - {id: used, protect: [a.txt], why: Mine.}" "  - {id: idle, protect: [b.txt], why: Mine.}" >>.harness/config.yaml
	commit_all
	begin
	before_write "$PWD/a.txt"
	before_shell "echo x >a.txt"
	before_shell ls
	touch broken
	stop
	rm broken
	touch mended
	stop
	exits 0 rein stats --json
	json_is ".journal | [.tool_calls, .refused_calls, .stops, .refused_stops]" "[3,2,2,1]"
	json_is "[(.rules[] | .name, .caught), .silent_rules]" "[\"used\",2,[\"idle\"]]"
	json_is ".checks[] | select(.name == \"lint\") | [.caught, .runs, .ms >= 0]" "[1,2,true]"
'

test_case 'a mistake that comes back after its lesson is counted' '
	harnessed "lint: \"true\""
	guesses_python
	folder=$HOME/.claude/projects/${PWD//[^[:alnum:]]/-}
	mkdir -p "$folder"
	mv "$SCRATCH"/transcripts/* "$folder"
	exits 0 rein learn --yes --map "$(rein sessions --json | jq -r ".patterns[0].id")"
	exits 0 rein stats --json
	json_is ".lessons[0].came_back.value" null
	session later
	fails "python tools/gen.py" "bash: python: command not found" 127
	sed "s/2026-01-05/2099-01-05/" "$SCRATCH/transcripts/later.jsonl" >"$folder/later.jsonl"
	exits 0 rein stats --json
	json_is "[.lessons[0] | .before, .came_back.value + 0] + [.findings[].rule]" "[2,1,\"came-back\"]"
'

test_done
