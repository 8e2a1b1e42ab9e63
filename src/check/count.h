/* How many tests a run had, from what its runner printed. */
#ifndef REIN_CHECK_COUNT_H
#define REIN_CHECK_COUNT_H

#include "base/str.h"

struct test_count {
	bool known; /* false: the output holds no count at all, which is not the same as zero */
	long passed, failed, skipped; /* errors count as failed; pending, ignored and to-do as skipped */
	bool is_floor; /* more may have passed: the runner does not name those that did */
};

/* `output` is plain text (see text_plain), standard output and error together. */
struct test_count count_tests(struct arena *arena, struct str output);

#endif
