/* Any bytes are refused whole as a JUnit report, or give cases that can be shown on one line. */
#include <assert.h>
#include <stdint.h>

#include "base/buf.h"
#include "check/junit.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_report(struct arena *arena, struct str xml)
{
	struct junit_cases cases = { 0 };
	struct error err;
	if (!junit_parse(arena, xml, &cases, &err))
		assert(!cases.len && err.message[0]);
	vec_each(test, &cases) {
		assert(!strchr(test->name, '\n') && test->line >= 0);
		assert(test->status != JUNIT_FAILED || !strchr(test->message, '\n'));
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* Few inputs are a report, so they are tried in each place of one too. */
	static const char *const frames[][2] = {
		{ "", "" },
		{ "<testsuite>", "</testsuite>" },
		{ "<testsuite><testcase ", "/></testsuite>" },
		{ "<testsuite><testcase name='a'><failure>", "</failure></testcase></testsuite>" },
	};
	struct arena arena = { 0 };
	for (size_t i = 0; i < COUNT_OF(frames); i++) {
		struct buf xml = { .arena = &arena };
		buf_puts(&xml, frames[i][0]);
		buf_add(&xml, (struct str){ (const char *)data, size });
		buf_puts(&xml, frames[i][1]);
		check_report(&arena, buf_str(&xml));
	}
	arena_free(&arena);
	return 0;
}
