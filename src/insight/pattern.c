/* From a tally to ranked patterns. */
#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "insight/pattern_tally.h"
#include "insight/quote.h"

#define MAX_EVIDENCE 3
#define MAX_SOURCES 3
#define MAX_CALL 90
#define MAX_LINE 120

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Copies of one occurrence end up side by side, with the one that knows most first. */
static int latest_first(const void *left, const void *right)
{
	const struct occurrence *a = left, *b = right;
	int orders[] = { COMPARE(b->time, a->time),	    COMPARE(a->identity, b->identity),
			 COMPARE(!a->instead, !b->instead), COMPARE(b->tokens, a->tokens),
			 strcmp(a->source, b->source),	    strcmp(a->call, b->call) };
	for (size_t i = 0; i < COUNT_OF(orders); i++)
		if (orders[i])
			return orders[i];
	return 0;
}

static struct group without_copies(struct arena *arena, const struct group *group)
{
	size_t len = group->occurrences.len;
	struct occurrence *sorted = arena_alloc(arena, len, sizeof *sorted);
	qsort(memcpy(sorted, group->occurrences.items, len * sizeof *sorted), len, sizeof *sorted,
	      latest_first);
	struct group unique = { group->kind, group->key };
	for (size_t i = 0; i < len; i++)
		if (!i || sorted[i].identity != sorted[i - 1].identity)
			vec_push(arena, &unique.occurrences, sorted[i]);
	return unique;
}

static void add_evidence(struct arena *arena, struct pattern *pattern, const struct occurrence *occurrence)
{
	const char *call = quote_line(arena, occurrence->call, MAX_CALL);
	vec_push(arena, &pattern->evidence,
		 { quote_line(arena, occurrence->session, PATTERN_MAX_TEXT), occurrence->source,
		   occurrence->step, occurrence->time,
		   occurrence->line[0] ? str_format(arena, "%s -> %s", call,
						    quote_line(arena, occurrence->line, MAX_LINE))
				       : call });
}

/* The latest of each session, since those show that it recurs; else the latest of the only one. */
static void choose_evidence(struct arena *arena, const struct group *group, struct pattern *pattern)
{
	struct strings shown = { 0 };
	vec_each(occurrence, &group->occurrences)
		if (shown.len < MAX_EVIDENCE &&
		    (pattern->sessions == 1 || !strings_have(&shown, occurrence->session))) {
			strings_add(arena, &shown, occurrence->session);
			add_evidence(arena, pattern, occurrence);
		}
}

static struct pattern count_up(struct arena *arena, const struct group *group)
{
	struct pattern pattern = { .count = (int64_t)group->occurrences.len };
	struct strings sessions = { 0 };
	for (size_t i = group->occurrences.len; i-- > 0;) {
		const struct occurrence *occurrence = &group->occurrences.items[i];
		strings_add(arena, &sessions, occurrence->session);
		pattern.wasted_calls += occurrence->calls;
		pattern.wasted_tokens += occurrence->tokens;
		if (occurrence->time)
			vec_push(arena, &pattern.times, occurrence->time);
	}
	strings_sort(&sessions);
	pattern.sessions = (int64_t)sessions.len;
	return pattern;
}

static int costliest_first(const void *left, const void *right)
{
	const struct pattern *a = left, *b = right;
	if (a->wasted_tokens != b->wasted_tokens)
		return COMPARE(b->wasted_tokens, a->wasted_tokens);
	return a->wasted_calls != b->wasted_calls ? COMPARE(b->wasted_calls, a->wasted_calls)
						  : strcmp(a->id, b->id);
}

struct patterns tally_patterns(struct arena *arena, const struct tally *tally)
{
	struct patterns patterns = { 0 };
	vec_each(entry, &tally->groups) {
		struct group group = without_copies(arena, *entry);
		struct pattern pattern = count_up(arena, &group);
		if (!pattern_prescribe(arena, tally, &group, &pattern))
			continue;
		choose_evidence(arena, &group, &pattern);
		vec_push(arena, &patterns, pattern);
	}
	if (patterns.len)
		qsort(patterns.items, patterns.len, sizeof *patterns.items, costliest_first);
	return patterns;
}

void patterns_name_sources(struct arena *arena, struct patterns *patterns, const struct strings *paths)
{
	struct strings sources = *paths;
	/* A shell's wildcard gives many files, for which their folders can stand. */
	if (sources.len > MAX_SOURCES) {
		sources = (struct strings){ 0 };
		vec_each(path, paths)
			strings_add(arena, &sources, path_parent(arena, *path));
		strings_sort(&sources);
	}
	struct buf options = { .arena = arena };
	vec_each(source, &sources)
		buf_printf(&options, " --from %s",
			   text_shell_quote(arena, text_plain(arena, str_of(*source)).ptr));
	vec_each(pattern, patterns)
		pattern->command = str_format(arena, "%s%s", pattern->command, buf_cstr(&options));
}
