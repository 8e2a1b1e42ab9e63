#include "insight/pattern.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/table.h"
#include "base/text.h"
#include "core/secret.h"

#define MAX_EVIDENCE 3
#define MAX_QUOTE 200

struct tally {
	struct arena *arena;
	struct table by_id;
	VEC(struct pattern *) patterns;
};

struct tally *tally_new(struct arena *arena)
{
	struct tally *tally = arena_new(arena, struct tally);
	tally->arena = arena;
	return tally;
}

static int latest_first(const void *left, const void *right)
{
	const struct evidence *a = left, *b = right;
	if (a->time != b->time)
		return a->time < b->time ? 1 : -1;
	int by_source = strcmp(a->source, b->source);
	return by_source ? by_source : (a->step < b->step) - (a->step > b->step);
}

static void absorb(struct tally *tally, const struct pattern *more)
{
	void **slot = table_put(tally->arena, &tally->by_id, str_of(more->id));
	if (!*slot) {
		struct pattern *fresh = arena_new(tally->arena, struct pattern);
		*fresh = (struct pattern){ more->id, more->kind, more->title, .remedy = more->remedy,
					   .command = more->command };
		vec_push(tally->arena, &tally->patterns, fresh);
		*slot = fresh;
	}
	struct pattern *pattern = *slot;
	pattern->count += more->count;
	pattern->sessions += more->sessions;
	pattern->wasted_calls += more->wasted_calls;
	pattern->wasted_tokens += more->wasted_tokens;
	vec_each(time, &more->times)
		vec_push(tally->arena, &pattern->times, *time);
	vec_each(evidence, &more->evidence)
		vec_push(tally->arena, &pattern->evidence, *evidence);
	qsort(pattern->evidence.items, pattern->evidence.len, sizeof(struct evidence), latest_first);
	if (pattern->evidence.len > MAX_EVIDENCE)
		pattern->evidence.len = MAX_EVIDENCE;
}

static void add_failure(struct tally *tally, const struct trajectory *trajectory,
			const struct trajectory_step *step, const struct trajectory_call *call)
{
	struct arena *arena = tally->arena;
	const char *quote = text_line(arena, secret_mask(arena, call->command), MAX_QUOTE);
	const char *id = str_format(arena, "error-%.6s", hash_of(arena, str_of(quote)));
	struct pattern one = {
		id,
		"error",
		str_format(arena, "`%s` cannot be started", quote),
		.count = 1,
		.wasted_calls = 1,
		.wasted_tokens = step->usage.input + step->usage.output,
		.remedy = "Say in the map which command to use.",
		.command = str_format(arena, "rein learn %s", id),
	};
	const struct pattern *known = table_get(&tally->by_id, str_of(id));
	one.sessions = !known || !same(known->evidence.items[0].source, trajectory->source);
	if (step->time)
		vec_push(arena, &one.times, step->time);
	vec_push(arena, &one.evidence,
		 { str_dup(arena, str_of(trajectory->session)), str_dup(arena, str_of(trajectory->source)),
		   step - trajectory->steps.items + 1, step->time, quote });
	absorb(tally, &one);
}

void tally_add(struct tally *tally, const struct trajectory *trajectory)
{
	vec_each(step, &trajectory->steps)
		vec_each(call, &step->calls)
			if (call->kind == TOOL_SHELL && call->status == 127)
				add_failure(tally, trajectory, step, call);
}

void tally_merge(struct tally *into, const struct tally *from)
{
	vec_each(pattern, &from->patterns)
		absorb(into, *pattern);
}

static int earliest_first(const void *left, const void *right)
{
	const int64_t *a = left, *b = right;
	return (*a > *b) - (*a < *b);
}

static int costliest_first(const void *left, const void *right)
{
	const struct pattern *a = left, *b = right;
	if (a->wasted_tokens != b->wasted_tokens)
		return a->wasted_tokens < b->wasted_tokens ? 1 : -1;
	return strcmp(a->id, b->id);
}

struct patterns tally_patterns(struct arena *arena, const struct tally *tally)
{
	struct patterns patterns = { 0 };
	vec_each(entry, &tally->patterns) {
		struct pattern *pattern = *entry;
		if (pattern->count < 2)
			continue;
		if (pattern->times.len)
			qsort(pattern->times.items, pattern->times.len, sizeof(int64_t), earliest_first);
		vec_push(arena, &patterns, *pattern);
	}
	if (patterns.len)
		qsort(patterns.items, patterns.len, sizeof *patterns.items, costliest_first);
	return patterns;
}

void patterns_format(struct buf *out, const struct patterns *patterns, size_t max)
{
	for (size_t i = 0; i < patterns->len && i < max; i++) {
		const struct pattern *pattern = &patterns->items[i];
		buf_printf(out, "%zu. %s (%" PRId64 " times)\n   %s\n   %s\n", i + 1, pattern->title,
			   pattern->count, pattern->remedy, pattern->command);
	}
}

void patterns_to_json(json_object *report, const struct patterns *patterns)
{
	json_object *list = json_put_array(report, "patterns");
	vec_each(pattern, patterns) {
		json_object *item = json_put_object(list, NULL);
		json_put_string(item, "id", pattern->id);
		json_put_string(item, "kind", pattern->kind);
		json_put_string(item, "title", pattern->title);
		json_put_int(item, "count", pattern->count);
		json_put_int(item, "sessions", pattern->sessions);
	}
}
