/* The closing lines of test runners, as data. */
#ifndef REIN_CHECK_COUNT_TABLE_H
#define REIN_CHECK_COUNT_TABLE_H

#include <stddef.h>

enum summary_kind {
	SUMMARY_COUNTS, /* the whole of one run; without numbers, a run of no tests */
	SUMMARY_ONE_SKIPPED, /* a test that its run's counts include as passed */
	SUMMARY_BROKEN, /* something failed that the counts may leave out, such as a file that did not load */
	SUMMARY_DOUBT, /* tests ran uncounted or could not be built, so a count of zero means nothing */
	SUMMARY_LOOSE, /* counts that any program could print: believed only at the end, and as a last resort
			*/
};

/*
 * The pattern gives its numbers in a group named `list` ("3 passed, 1 failed"), `labels` ("Passed: 3"),
 * `total`, `failed` or `skipped`. Rows are tried in order, and counts once read are hidden from the
 * rest.
 */
struct summary_form {
	enum summary_kind kind;
	const char *needle; /* without it in the output, the row does not apply */
	const char *pattern;
	const char *opening; /* starts the run; all from there to the summary is the tests' own output */
};

extern const struct summary_form summary_forms[];
extern const size_t summary_form_count;

enum outcome {
	OUTCOME_PASSED,
	OUTCOME_FAILED,
	OUTCOME_SKIPPED,
	OUTCOME_TOTAL,
	OUTCOME_COUNT,
};

/* What runners call each outcome, in lower case; each list ends with NULL. Other words are ignored. */
extern const char *const *const outcome_words[OUTCOME_COUNT];

#endif
