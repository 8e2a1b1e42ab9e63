/* Patterns as text and as JSON. */
#include <inttypes.h>

#include "base/text.h"
#include "insight/pattern.h"

#define SHOWN_EVIDENCE 2
#define SHOWN_SESSION 13

static const char *const remedy_names[] = { "map", "rule", "check" };

static void format_one(struct buf *out, size_t number, const struct pattern *pattern)
{
	struct arena *arena = out->arena;
	buf_printf(out, "%zu. %s\n   %s in %s, costing about %s", number, pattern->title,
		   text_count(arena, (size_t)pattern->count, "time"),
		   text_count(arena, (size_t)pattern->sessions, "session"),
		   text_count(arena, (size_t)pattern->wasted_calls, "call"));
	if (pattern->wasted_tokens)
		buf_printf(out, " and %s tokens", text_rounded(arena, pattern->wasted_tokens));
	buf_putc(out, '\n');
	for (size_t i = 0; i < pattern->evidence.len && i < SHOWN_EVIDENCE; i++) {
		const struct evidence *evidence = &pattern->evidence.items[i];
		buf_printf(out, "   seen  %.*s step %" PRId64 ": %s\n",
			   STR_ARG(text_head(str_of(evidence->session), SHOWN_SESSION)), evidence->step,
			   evidence->quote);
	}
	buf_printf(out, "   fix   %s\n   run   %s\n", pattern->remedy, pattern->command);
}

void patterns_format(struct buf *out, const struct patterns *patterns, size_t max)
{
	for (size_t i = 0; i < patterns->len && i < max; i++) {
		if (i)
			buf_putc(out, '\n');
		format_one(out, i + 1, &patterns->items[i]);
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
		json_put_int(item, "wasted_calls", pattern->wasted_calls);
		json_put_int(item, "wasted_tokens", pattern->wasted_tokens);
		json_object *quotes = json_put_array(item, "evidence");
		vec_each(evidence, &pattern->evidence) {
			json_object *quote = json_put_object(quotes, NULL);
			json_put_string(quote, "session", evidence->session);
			json_put_string(quote, "source", evidence->source);
			json_put_int(quote, "step", evidence->step);
			json_put_string(quote, "quote", evidence->quote);
		}
		json_object *remedy = json_put_object(item, "remedy");
		json_put_string(remedy, "kind", remedy_names[pattern->remedy_kind]);
		json_put_string(remedy, "text", pattern->remedy);
		json_put_string(remedy, "command", pattern->command);
	}
}
