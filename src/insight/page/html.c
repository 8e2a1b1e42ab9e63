#include "insight/page/html.h"

#include <assert.h>
#include <stdlib.h>

#include "base/text.h"
#include "core/secret.h"

#define MAX_TEXT 500
#define MAX_BLOCK 1500
#define MAX_MASKED 16384

static void add_escaped(struct buf *out, struct str text)
{
	for (size_t i = 0; i < text.len; i++) {
		if (strchr("&<>\"'", text.ptr[i]))
			buf_printf(out, "&#%d;", text.ptr[i]);
		else
			buf_putc(out, text.ptr[i]);
	}
}

/* Masking comes after escapes are gone and before the cut, as either could hide a secret from it. */
static struct str cleaned(struct arena *arena, const char *text, size_t max)
{
	struct str whole = secret_mask(arena, text_plain(arena, text_head(str_of(text), MAX_MASKED)));
	return whole.len > max ? str_of(str_format(arena, "%.*s…", STR_ARG(text_head(whole, max)))) : whole;
}

static void add_text(struct buf *out, const char *text, size_t max)
{
	struct arena scratch = { 0 };
	add_escaped(out, cleaned(&scratch, text, max));
	arena_free(&scratch);
}

static void add_formatted(struct buf *out, const char *format, va_list args)
{
	struct str rest = str_of(format), markup;
	for (; str_cut(rest, "%", &markup, NULL);) {
		buf_add(out, markup);
		rest = str_drop(rest, markup.len);
		if (str_skip(&rest, "%s"))
			add_text(out, va_arg(args, const char *), MAX_TEXT);
		else if (str_skip(&rest, "%d"))
			buf_printf(out, "%d", va_arg(args, int));
		else if (str_skip(&rest, "%zu"))
			buf_printf(out, "%zu", va_arg(args, size_t));
		else if (str_skip(&rest, "%.1f"))
			buf_printf(out, "%.1f", va_arg(args, double));
		else if (str_skip(&rest, "%%"))
			buf_putc(out, '%');
		else
			abort(); /* the format is a literal of ours */
	}
	buf_add(out, rest);
}

void html_add(struct buf *out, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	add_formatted(out, format, args);
	va_end(args);
}

void html_prose(struct buf *out, const char *text)
{
	struct str rest = cleaned(out->arena, text, MAX_TEXT);
	for (struct str words, code, after;
	     str_cut(rest, "`", &words, &after) && str_cut(after, "`", &code, &after); rest = after) {
		add_escaped(out, words);
		buf_puts(out, "<code>");
		add_escaped(out, code);
		buf_puts(out, "</code>");
	}
	add_escaped(out, rest);
}

void html_block(struct buf *out, const char *text)
{
	buf_puts(out, "<pre>");
	add_text(out, text, MAX_BLOCK);
	buf_puts(out, "</pre>\n");
}

void html_empty(struct buf *out, const char *text, const char *advice)
{
	html_add(out, "<p class='empty'><strong>%s</strong> ", text);
	html_prose(out, advice);
	buf_puts(out, "</p>\n");
}

void html_more(struct buf *out, size_t shown, size_t total, const char *where)
{
	if (total <= shown)
		return;
	html_add(out, "<p class='note'>%s more not shown. ",
		 html_number(out->arena, (int64_t)(total - shown)));
	html_prose(out, where);
	buf_puts(out, "</p>\n");
}

const char *html_number(struct arena *arena, int64_t number)
{
	double value = (double)number;
	if (number >= 999950000)
		return str_format(arena, "%.1fB", value / 1e9);
	if (number >= 999500)
		return str_format(arena, "%.1fM", value / 1e6);
	if (number >= 100000)
		return str_format(arena, "%.0fK", value / 1e3);
	if (number >= 1000)
		return str_format(arena, "%d,%03d", (int)(number / 1000), (int)(number % 1000));
	return str_format(arena, "%.0f", value);
}

const char *html_count(struct arena *arena, int64_t number, const char *noun)
{
	return str_format(arena, "%s %s%s", html_number(arena, number), noun, number == 1 ? "" : "s");
}

void html_bar(struct buf *out, int64_t part, int64_t whole, const char *tone)
{
	html_add(out, "<span class='bar %s' aria-hidden='true'><span style='width:%.1f%%'></span></span>",
		 tone, whole ? 100.0 * (double)part / (double)whole : 0);
}

struct html_table html_table_open(struct buf *out, const char *caption, const char *const *heads)
{
	html_add(out, "<table><caption>%s</caption><thead><tr>", caption);
	for (const char *const *head = heads; *head; head++)
		html_add(out, **head == '>' ? "<th scope='col' class='n'>%s</th>" : "<th scope='col'>%s</th>",
			 *head + (**head == '>'));
	buf_puts(out, "</tr></thead><tbody>\n");
	return (struct html_table){ out, strings_of(out->arena, heads) };
}

void html_cell(struct html_table *table, const char *format, ...)
{
	struct buf *out = table->out;
	const char *head = table->heads.items[table->column];
	if (table->column)
		html_add(out, *head == '>' ? "<td class='n' data-head='%s'>" : "<td data-head='%s'>",
			 head + (*head == '>'));
	else
		buf_puts(out, "<tr><th scope='row'>");
	va_list args;
	va_start(args, format);
	add_formatted(out, format, args);
	va_end(args);
	buf_puts(out, table->column ? "</td>" : "</th>");
	table->column = (table->column + 1) % table->heads.len;
	if (!table->column)
		buf_puts(out, "</tr>\n");
}

void html_table_close(struct html_table *table)
{
	assert(!table->column);
	buf_puts(table->out, "</tbody></table>\n");
}
