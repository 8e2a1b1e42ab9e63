/* Any bytes, as what a test runner printed, give counts that are not negative and places that are bounded. */
#include <assert.h>
#include <stdint.h>

#include "base/text.h"
#include "check/count.h"
#include "check/output.h"

#define MAX_PLACES 5

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = { 0 };
	struct str output = text_plain(&arena, (struct str){ (const char *)data, size });
	struct test_count count = count_tests(&arena, output);
	assert(count.passed >= 0 && count.failed >= 0 && count.skipped >= 0);
	assert(count.known || count.passed + count.failed + count.skipped == 0);
	assert(!output_missing_tool(&arena, "npm test", 127, output) == (count.failed > 0));

	/* A place counts only if its file exists. Files are never opened, so any folder will do. */
	struct findings places = { 0 };
	output_locate(&arena, &(struct output_origin){ "/bin", ".", "test" }, output, MAX_PLACES, &places);
	assert(places.len <= MAX_PLACES);
	vec_each(place, &places)
		assert(place->file[0] != '/' && place->line >= 0 && !strchr(place->message, '\n'));
	arena_free(&arena);
	return 0;
}
