/* Any bytes give a set of harms, which a comment before them leaves alone and a statement only adds to. */
#include <assert.h>
#include <stdint.h>

#include "base/buf.h"
#include "gate/sql.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = { 0 };
	const struct str text = { (const char *)data, size };
	unsigned harms = sql_harms(&arena, text);
	assert(!(harms & ~(unsigned)(SQL_DROPS | SQL_EMPTIES | SQL_OVERWRITES)));

	struct buf longer = { .arena = &arena };
	buf_puts(&longer, " \n-- a comment\n");
	buf_add(&longer, text);
	assert(sql_harms(&arena, buf_str(&longer)) == harms);

	longer.len = 0;
	buf_puts(&longer, "DROP DATABASE shop;");
	buf_add(&longer, text);
	assert(sql_harms(&arena, buf_str(&longer)) == (harms | SQL_DROPS));
	arena_free(&arena);
	return 0;
}
