/* The ways in which tools name a place in a file, as data. */
#ifndef REIN_CHECK_OUTPUT_TABLE_H
#define REIN_CHECK_OUTPUT_TABLE_H

#include <stdbool.h>
#include <stddef.h>

enum place_naming {
	NAMED_BY_PATH,
	NAMED_IN_GO_PACKAGE,
	NAMED_IN_JVM_PACKAGE, /* which is in the group `package` */
};

/* Between them, the two patterns have the groups `file`, `line`, and `message` or `title` or both. */
struct place_form {
	const char *needle; /* without it in the output, the patterns are not even compiled */
	const char *pattern;
	const char *heading; /* if given, its last match above the place supplies the other groups */
	enum place_naming naming;
	bool fault_is_last; /* a trace of this form ends at the fault instead of starting there */
};

extern const struct place_form place_forms[];
extern const size_t place_form_count;

#endif
