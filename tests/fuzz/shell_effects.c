/* Any bytes give, in bounded time, effects that keep the promises of effect.h. Run it in an empty folder. */
#include <assert.h>
#include <limits.h>
#include <stdint.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/clock.h"
#include "shell/effect.h"

#define TIME_LIMIT_MS 500

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_effect(struct buf *text, const struct effect *effect)
{
	buf_add(text, effect->source);
	if (effect->kind == EFFECT_RUN || effect->kind == EFFECT_WRAP) {
		buf_puts(text, effect->invocation->program);
		buf_add(text, effect->invocation->input);
		vec_each(arg, &effect->invocation->args)
			buf_puts(text, *arg);
	} else if (effect->kind >= EFFECT_EDIT && effect->reach == REACH_UNKNOWN) {
		buf_puts(text, effect->name);
	} else if (effect->kind >= EFFECT_EDIT) {
		assert(effect->elsewhere || effect->path[0] == '/');
		buf_puts(text, effect->path);
	}
	assert(!effect->cause || effect->cause->invocation);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char folder[PATH_MAX];
	const char *cwd = getcwd(folder, sizeof folder);
	assert(cwd);
	struct arena arena = { 0 };
	const struct effect_context context = { cwd, cwd, clock_ms() + TIME_LIMIT_MS };
	struct effects effects = effects_of(&arena, (struct str){ (const char *)data, size }, &context);
	assert(effects.problem || !effects.past_limit);
	struct buf text = { .arena = &arena };
	vec_each(effect, &effects.list) {
		text.len = 0;
		check_effect(&text, *effect);
	}
	arena_free(&arena);
	return 0;
}
