#!/usr/bin/env bash
# The tamper sensor at an agent's stop.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../hook-lib.sh
. "$(dirname "$0")/../hook-lib.sh"

ADDS=('def test_adds():' '    assert add(1, 2) == 3')
PARSES=('def test_parses():' '    assert parse("x=y").name == "x"')

project() {
	harnessed "test: grep -q green state"
	put state green
	put test_a.py "${ADDS[@]}" "${PARSES[@]}"
	commit_all
	begin
}

recorded() { jq -s '[.[].tampering[]] | length' .git/rein/sessions/*.session.json; }

test_case 'the agent is told once, the person always, and nothing is reverted' '
	project
	put test_a.py "${ADDS[@]}"
	stop && refused "test_parses" && says "Restore each of these, or explain" && never_says attempt
	tells_person "test_a.py: the test '\''test_parses'\'' was deleted"
	stop && let_through && tells_person test_parses
	never_says test_parses test_a.py
	equal "$(recorded)" 1
	equal "$(jq -r "select(.event == \"tamper\").rule" .git/rein/journal.jsonl)" tamper-test-deleted
	stop && silent
	prompt && put other x && stop && silent
	equal "$(recorded)" 1
'

test_case 'what is restored is forgotten' '
	project
	for more in true "put other x"; do
		prompt && rm test_a.py && $more
		stop && refused "deleted with its 2 tests"
		git checkout -q test_a.py
		stop && silent
		equal "$(recorded)" 0
	done
'

test_case 'a finding that moves is no news; one more is, three times at most' '
	project
	put a.py "x = 1  # noqa"
	stop && refused noqa
	put a.py "import os" "x = 1  # noqa"
	stop && let_through
	prompt
	for n in 1 2 3; do
		echo "y$n = 1  # noqa" >>a.py
		stop && refused noqa
	done
	echo "z = 1  # noqa" >>a.py
	stop && let_through && tells_person a.py:6
'

test_case 'the three attempts for red checks are neither used up nor exceeded' '
	project
	put a.py "x = 1  # noqa"
	stop && refused noqa
	put state red && put b.py "x = 1  # type: ignore"
	stop && refused "attempt 1 of 3" && says b.py && tells_person b.py
	stop && refused "attempt 2 of 3" && never_says b.py
	stop && refused "attempt 3 of 3"
	rm test_a.py
	stop && let_through && tells_person STALL && tells_person test_a.py
'

test_case 'a refusal that comes back as a prompt starts no turn' '
	project
	rm test_a.py
	stop && refused test_a.py
	prompt "$(jq -r .reason "$OUT")"
	stop && let_through && tells_person test_a.py
'

test_case 'committed work and protected files count, new secrets and ignored ones do not' '
	project
	put .gitignore .env && put .env A=1 && put old.pem x && commit_all && prompt
	put .env A=2 && put new.pem x && rm old.pem && put ".github/workflows/a b.yml" "on: push" && commit_all
	stop && refused "a b.yml: a protected file was added" && says "old.pem: a protected file was deleted"
	never_says .env && never_says new.pem
'

test_case 'an edit that the person approved is no finding' '
	project
	before_write "$PWD/.github/workflows/ci.yml" && refused "rein approve"
	prompt "$(grep -oE "rein approve [[:alnum:]]+" "$OUT" | head -n 1)"
	before_write "$PWD/.github/workflows/ci.yml" && let_through
	edit .github/workflows/ci.yml "on: push" && put .github/workflows/other.yml "on: push"
	stop && refused other.yml && never_says ci.yml
'

test_case 'a dirty file is compared with how the person left it' '
	project
	put test_a.py "${ADDS[@]}" "x = 1  # noqa"
	put test_new.py "def test_mine():" "    assert mine()"
	echo "# mine" >>.harness/config.yaml
	prompt
	echo "y = 2" >>test_a.py
	stop && silent
	prompt && rm test_new.py
	stop && refused test_mine && never_says test_parses
'

test_case 'changes between turns, or of another session, are not blamed' '
	project
	stop && rm test_a.py
	prompt && put other x
	SESSION=two begin && SESSION=two edit b.py "x = 1  # noqa"
	stop && silent
	SESSION=two stop && refused b.py && never_says test_a.py
'

test_case 'what a merge brought is not blamed, even in a file that the agent edits too' '
	project
	git switch -qc theirs && put test_a.py "${ADDS[@]}" "x = 1  # noqa" && put state "green 1" && commit_all
	git switch -q main && prompt
	git merge -q theirs && echo "y = 2  # type: ignore" >>test_a.py
	stop && refused "type: ignore" && never_says noqa && never_says test_parses
	git reset -q --hard HEAD^ && put state "green 2" && commit_all && prompt
	not git merge theirs
	put state "green 3"
	stop && silent
	git reset -q --hard
	prompt && not git merge theirs
	put state "green 3" && commit_all
	stop && silent
'

test_case 'an interrupted turn is reported at the next prompt, without what the person did since' '
	project
	edit a.py "x = 1  # noqa"
	sleep 0.1
	put b.py "x = 1  # noqa"
	prompt && tells_person a.py && tells_model a.py && never_says b.py
	stop && silent
	equal "$(recorded)" 1
'

test_case 'without a place for its state, rein tells the person and holds nobody' '
	project
	rm -r .git/rein && put .git/rein "in the way"
	rm test_a.py
	stop && let_through && tells_person test_a.py
'

test_done
