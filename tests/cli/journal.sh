#!/usr/bin/env bash
# The journal and `rein log`.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../hook-lib.sh
. "$(dirname "$0")/../hook-lib.sh"

JOURNAL=.git/rein/journal.jsonl

five_records() {
	harnessed "test: x"
	for i in 1 2 3 4 5; do before_shell "echo $i"; done
	cp "$JOURNAL" "$SCRATCH/whole"
}

test_case 'a refusal is explained from its record' '
	harnessed "test: x"
	before_write tests/acceptance/a.py
	exits 0 rein log && says "REVISE" && says "Write tests/acceptance/a.py [protect-acceptance-tests]"
	exits 0 rein log show 1 && says "what the user asked for"
	exits 0 rein log show "$(jq -r ".hash[:10]" $JOURNAL)" --json
	json_is ".record | [.session, .actor, .config]" "[\"one\",\"code\",\"$(sha256sum <.harness/config.yaml | cut -c -64)\"]"
	exits 2 rein log show 9
'

test_case 'the list can be narrowed to refusals, to a number and to a day, and names the check that failed' '
	harnessed "lint: exit 0" "test: exit 1" && exits 1 rein check
	before_shell "npm publish" && before_shell ls
	exits 0 rein log --refused && says "failed: test in app" && says "npm publish" && never_says "  ls"
	exits 0 rein log --refused --limit 1 --json && json_is "[.records[].id]" "[2]"
	sed -i "1s/\"time\":\"..../\"time\":\"2001/" $JOURNAL
	exits 0 rein log --since 2002-01-01 --json && json_is "[.records[].id]" "[2,3]"
'

test_case 'the hash can be checked without rein, as the docs say' '
	five_records
	equal "$(tail -n 1 $JOURNAL | head -c -77 | sha256sum | cut -c -64)" "$(tail -n 1 $JOURNAL | jq -r .hash)"
'

test_case 'verify finds an edited, removed, reordered or foreign line' '
	five_records
	exits 0 rein log verify && says "5 records"
	altered() { sed "$1" "$SCRATCH/whole" >$JOURNAL; exits 1 rein log verify; says "journal.jsonl:$2:"; }
	altered "3s/echo 3/echo x/" 3
	altered "5s/echo 5/echo x/" 5
	altered "5s/..$//" 5
	altered 3d 3
	altered 1d 1
	altered "2{h;d};3G" 2
	altered 2p 3
	altered "2i{\"id\":2}" 2
	altered "3s/.\{40\}$//" 4
'

test_case 'an empty journal proves nothing' '
	harnessed "test: x"
	exits 3 rein log verify
	exits 0 rein log
'

test_case 'a last line torn anywhere is survived' '
	five_records
	length=$(tail -n 1 $JOURNAL | wc -c)
	for cut in 1 2 3 80 $((length - 9)) $((length - 1)); do
		head -c -$cut "$SCRATCH/whole" >$JOURNAL
		exits 0 rein log verify
		before_shell "echo after"
		exits 0 rein log verify --json && json_is .records $((cut == 1 ? 6 : 5))
	done
'

test_case 'a line torn just after a brace is no sign of tampering, and a full disk tears none' '
	five_records && before_shell "awk {print}"
	sed -i "\$s/{print}.*/{print}/" $JOURNAL
	before_shell "echo after"
	exits 0 rein log verify --json && json_is "[.records, .torn]" "[6,1]"
	cp $JOURNAL "$SCRATCH/before"
	(trap "" XFSZ && prlimit --fsize=$(($(wc -c <$JOURNAL) + 50)) rein hook claude <"$SCRATCH/event" >/dev/null)
	cmp $JOURNAL "$SCRATCH/before"
'

test_case 'the journal of a later rein is neither read nor extended, and the gate stays on' '
	five_records
	sed -i "\$s/\"version\":1/\"version\":2/" $JOURNAL && cp $JOURNAL "$SCRATCH/later"
	for words in log "log verify"; do
		exits 2 rein $words && says "is of version 2, from a later rein; upgrade rein"
	done
	before_shell "npm publish" && says "\"block\""
	cmp $JOURNAL "$SCRATCH/later"
'

test_case 'a record of checks lists them, and JSON holds no character that turns a line' '
	harnessed "test: exit 0" && exits 0 rein check
	exits 0 rein log show 1 && says "APPROVE  test in app, "
	before_shell "echo a$(printf "\xe2\x80\xae\xc2\x9b")b"
	exits 0 rein log --json && says "a\\u202e\\u009bb" && says "a\\u202e\\u009bb" $JOURNAL
	exits 0 rein log verify
'

test_case 'parallel hooks, some of them killed, leave one whole chain and every edit' '
	harnessed "test: x"
	before_shell ls
	for _ in $(seq 30); do rein hook claude <"$SCRATCH/event" & done
	wait
	exits 0 rein log verify --json && json_is .records 31
	for i in $(seq 20); do (mkdir "$SCRATCH/$i" && SCRATCH=$SCRATCH/$i edit "f$i" x) & done
	wait
	json_is ".edits | length" 20 .git/rein/sessions/*.session.json
	for i in $(seq 40); do timeout -s KILL "0.0$((i % 20 + 1))" rein hook claude <"$SCRATCH/event" & done
	wait
	exits 0 rein log verify
'

test_case 'secrets are masked, and ordinary words are not' '
	harnessed "test: echo DB_PASSWORD=hunter2; false"
	while read -r line; do before_shell "$line"; done <<-"EOF"
		API_KEY=hunter2 ./run
		export AWS_SECRET_ACCESS_KEY="a hunter2"
		psql postgres://me:hunter2@db/x
		curl -H "Authorization: Bearer hunter2" x
		curl -H "X-Api-Key: hunter2" -u me:hunter2 -d {"password":"hunter2"}
		mysql -u root -phunter2
		docker login -p hunter2
		tool --api-token hunter2 --password=hunter2
		echo ghp_hunter2hunter2hunter2 sk-ant-hunter2hunter2hunter2
		echo -----BEGIN RSA PRIVATE KEY----- hunter2
		psql -c "alter role x password '\''hunter2'\''"
	EOF
	exits 1 rein check
	never_says hunter2 $JOURNAL
	plain="git commit --author=me -m \"pass the token test\" && mkdir -p keys && grep -n password src/auth.ts"
	before_shell "$plain"
	equal "$(tail -n 1 $JOURNAL | jq -r .subject)" "$plain"
'

test_case 'a long subject is cut, and escapes never reach the terminal' '
	harnessed "test: x"
	before_shell "$(printf "\033[2J"; head -c 100000 /dev/zero | tr "\0" a)"
	[ "$(wc -c <$JOURNAL)" -lt 5000 ]
	before_shell next
	exits 0 rein log verify
	exits 0 rein log show 1 && says "cut from 100004 bytes" && never_says $'\''\033'\''
'

test_done
