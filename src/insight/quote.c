#include "insight/quote.h"

#include "base/text.h"
#include "core/secret.h"

#define MASK_REACH 1024 /* past a cut, so that a secret across it is still seen whole */

const char *quote_line(struct arena *arena, const char *text, size_t max)
{
	struct arena scratch = { 0 };
	struct str plain = text_plain(&scratch, text_head(str_trim(str_of(text)), max + MASK_REACH));
	const char *line = str_dup(arena, str_of(text_line(&scratch, secret_mask(&scratch, plain), max)));
	arena_free(&scratch);
	return line;
}
