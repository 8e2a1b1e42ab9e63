#include "core/finding.h"

#include <stdlib.h>

#include "base/text.h"

#define MAX_LINE 1000

void finding_format(struct buf *out, const struct finding *finding)
{
	if (finding->file) {
		buf_puts(out, text_line(out->arena, str_of(finding->file), MAX_LINE));
		if (finding->line)
			buf_printf(out, ":%d", finding->line);
		buf_puts(out, ": ");
	}
	buf_printf(out, "%s [%s]\n", text_line(out->arena, str_of(finding->message), MAX_LINE),
		   finding->rule);
	if (finding->why)
		buf_add_indented(out, "  ", text_plain(out->arena, str_of(finding->why)));
	if (finding->fix)
		buf_add_indented(out, "  ", text_plain(out->arena, str_of(finding->fix)));
}

void findings_format(struct buf *out, const struct findings *findings, size_t max)
{
	for (size_t i = 0; i < findings->len && i < max; i++) {
		struct finding finding = findings->items[i];
		if (i && finding.fix == findings->items[i - 1].fix &&
		    finding.why == findings->items[i - 1].why && !same(finding.rule, "config"))
			finding.fix = finding.why = NULL;
		finding_format(out, &finding);
	}
	if (findings->len > max)
		buf_printf(out, "and %zu more\n", findings->len - max);
}

static int by_place(const void *a, const void *b)
{
	const struct finding *x = *(const struct finding *const *)a, *y = *(const struct finding *const *)b;
	int order = strcmp(x->file ? x->file : "", y->file ? y->file : "");
	return order ? order : x->line != y->line ? x->line - y->line : (x > y) - (x < y);
}

void findings_sort(struct arena *arena, struct findings *findings)
{
	const struct finding **order = arena_alloc(arena, findings->len, sizeof *order);
	for (size_t i = 0; i < findings->len; i++)
		order[i] = &findings->items[i];
	qsort(order, findings->len, sizeof *order, by_place);
	struct findings sorted = { 0 };
	for (size_t i = 0; i < findings->len; i++)
		vec_push(arena, &sorted, *order[i]);
	*findings = sorted;
}

void findings_to_json(json_object *report, const struct findings *findings)
{
	json_object *list = json_put_array(report, "findings");
	vec_each(finding, findings) {
		json_object *item = json_put_object(list, NULL);
		json_put_string(item, "rule", finding->rule);
		json_put_string(item, "file", finding->file);
		if (finding->line)
			json_put_int(item, "line", finding->line);
		else
			json_put_string(item, "line", NULL);
		json_put_string(item, "message", finding->message);
		json_put_string(item, "fix", finding->fix);
		if (finding->why)
			json_put_string(item, "why", finding->why);
	}
}
