/* Any bytes, in any language, give acts that point into them and whose words are bash. */
#include <assert.h>
#include <stdint.h>

#include "shell/inline.h"
#include "shell/syntax.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_act(struct arena *arena, const struct inline_act *act, struct str code)
{
	assert(act->source.ptr >= code.ptr &&
	       act->source.len <= code.len - (size_t)(act->source.ptr - code.ptr));
	assert(act->kind == INLINE_EXEC ? act->operands.len > 0
					: act->operands.len == (act->kind == INLINE_MOVE ? 2 : 1));
	if (act->kind == INLINE_SHELL)
		return;
	struct script script = shell_parse(
		arena, str_of(str_format(arena, ": %s", strings_join(arena, &act->operands, " "))));
	assert(script.past_limit ||
	       (script.body && script.body->children.items[0]->words.len == 1 + act->operands.len));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct str code = { (const char *)data, size };
	for (enum inline_language language = INLINE_PYTHON; language <= INLINE_PERL; language++) {
		struct arena arena = { 0 };
		struct inline_acts acts = inline_scan(&arena, language, code);
		vec_each(act, &acts)
			check_act(&arena, act, code);
		arena_free(&arena);
	}
	return 0;
}
