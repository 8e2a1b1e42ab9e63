/* How each language writes comments, tests, assertions, skips and suppressions. */
#ifndef REIN_SENSORS_DIALECT_H
#define REIN_SENSORS_DIALECT_H

#include <stdbool.h>
#include <stddef.h>

/*
 * Regular expressions; any may be NULL. All but the first two and the directives see the code alone: comments
 * are blank, and each string is its first and last byte around tildes.
 */
enum pattern {
	PATTERN_COMMENT,
	PATTERN_STRING,
	PATTERN_TEST, /* a declaration; its first group that takes part is the name */
	PATTERN_ASSERTION,
	PATTERN_SKIP,
	PATTERN_CONDITION, /* a skip that may not apply, and so is in order on a new test */
	PATTERN_FOCUS,
	PATTERN_SUPPRESSION,
	/* Directives are matched against each whole comment. */
	PATTERN_SUPPRESSION_DIRECTIVE,
	PATTERN_EXPECTED_DIRECTIVE, /* a suppression, but in a test file an assertion about types */
	PATTERN_CONDITION_DIRECTIVE,
	PATTERN_COUNT,
};

struct dialect {
	const char *files; /* a glob for the file's name */
	const char *test_files; /* the same for those that a runner collects; NULL if it may be any */
	const char *patterns[PATTERN_COUNT];
};

/* NULL for a file that is neither code nor settings. */
const struct dialect *dialect_of(const char *path);

/* Whether a file of any kind is named as a test, or lies in a folder of tests. */
bool dialect_names_test(const struct dialect *dialect, const char *path); /* `dialect` may be NULL */
bool dialect_in_test_folder(const char *path);

#endif
