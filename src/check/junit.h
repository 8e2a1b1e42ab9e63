/* Reads JUnit XML, the report that most test runners can write. */
#ifndef REIN_CHECK_JUNIT_H
#define REIN_CHECK_JUNIT_H

#include "base/error.h"

enum junit_status {
	JUNIT_PASSED,
	JUNIT_FAILED,
	JUNIT_SKIPPED,
};

struct junit_case {
	const char *name; /* with its class or suite */
	enum junit_status status;
	const char *file; /* as the report gives it; NULL if it does not */
	int line;
	const char *message; /* of a failure, on one line */
	struct str detail; /* of a failure: its text, usually a stack trace */
};

struct junit_cases {
	struct junit_case *items;
	size_t len, cap;
};

/* Appends the report's test cases. False if it is no well-formed JUnit report, or they pass a million. */
bool junit_parse(struct arena *arena, struct str xml, struct junit_cases *cases, struct error *err);
/* The same for a file. The error does not repeat its path. */
bool junit_read(struct arena *arena, const char *path, struct junit_cases *cases, struct error *err);

#endif
