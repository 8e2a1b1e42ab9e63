# shellcheck shell=bash
# Runs tests and keeps the score. Set LOGS to an empty folder first.

TEST_TIMEOUT=${TEST_TIMEOUT:-900}

# record NAME PASSED FAILED SKIPPED SECONDS [DETAILS]
record() {
	local word=ok
	[ "$3" = 0 ] || word=FAILED
	echo "$2 $3 $4" >>"$LOGS/score"
	printf '%-7s %s (%s of %s, %s s)%s\n' "$word" "$1" "$2" $(($2 + $3 + $4)) "$5" "${6:+$'\n'$6}"
}

# run_check NAME COMMAND...: one test, which passes if COMMAND does.
run_check() {
	local name=$1 start=$SECONDS output
	shift
	if output=$("$@" 2>&1); then
		record "$name" 1 0 0 $((SECONDS - start))
	else
		record "$name" 0 1 0 $((SECONDS - start)) "$output"
		return 1
	fi
}

# Prints the passed, failed and skipped of a log, then why the program itself counts as a failure, if it does.
# cmocka marks a skipped test "not ok".
tally() {
	awk -v status="$1" -v filtered="${ONLY:+1}" '
		/^(not )?ok( .*)? # SKIP/ { skipped++; next }
		/^ok( |$)/ { passed++ }
		/^not ok( |$)/ { failed++ }
		/^1\.\.[0-9]+$/ { plans++; planned += substr($0, 4) }
		END {
			ran = passed + failed + skipped
			if (status == 124) fault = "timed out"
			else if (status != 0 && !failed) fault = "ended with status " status
			else if (!plans) fault = "printed no plan"
			else if (planned != ran) fault = "ran " ran " of " planned " tests"
			else if (!ran && !filtered) fault = "has no tests"
			print passed + 0, failed + (fault != ""), skipped + 0, fault
		}' "$2"
}

# run_program PATH: a program that prints TAP. Everything but its passes is shown.
run_program() {
	local log=$LOGS/${1//\//-}.tap start=$SECONDS status=0 limit=() passed failed skipped fault details
	# In the foreground the program still gets Ctrl-C.
	if command -v timeout >/dev/null; then limit=(timeout --foreground --kill-after 10 "$TEST_TIMEOUT"); fi
	# shellcheck disable=SC2046 # one word a function
	(export -nf $(compgen -A function) && exec "${limit[@]}" "$1") >"$log" 2>&1 </dev/null || status=$?
	read -r passed failed skipped fault < <(tally $status "$log")
	if [ "$failed" = 0 ]; then
		details=$(grep -a '# SKIP' "$log")
	else
		details=$(grep -aEv '^(ok |1\.\.[0-9]+$)' "$log"; echo "${fault:+$1 $fault}")
	fi
	record "$1" "$passed" "$failed" "$skipped" $((SECONDS - start)) "$details"
}

# run_jobs LINE...: runs these shell lines, which may call any function, in order and WORKERS at a time.
# Workers of xargs, unlike background jobs, end on Ctrl-C.
run_jobs() {
	[ $# != 0 ] || return 0
	export LOGS TEST_TIMEOUT
	# shellcheck disable=SC2046,SC2163 # one word a function
	export -f $(compgen -A function)
	# shellcheck disable=SC2016 # the worker expands it
	printf '%s\0' "$@" | xargs -0 -n 1 -P "${WORKERS:-1}" bash -c 'eval "$0" || :' ||
		record 'the test runner' 0 1 0 0
}

# Prints the closing line. Fails if a test failed or none passed.
summarize() {
	touch "$LOGS/score"
	awk '
		{ passed += $1; failed += $2; skipped += $3 }
		END {
			printf "%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : ""
			exit failed || !passed
		}' "$LOGS/score"
}
