#include "core/journal_scan.h"

#include <ctype.h>

#include "base/date.h"

#define IS(text, literal) \
	((text).len == sizeof(literal) - 1 && memcmp((text).ptr, literal, sizeof(literal) - 1) == 0)

/* `at` is just inside a string. Returns its closing quote, or NULL. */
static const char *string_end(const char *at, const char *end)
{
	for (const char *quote; (quote = memchr(at, '"', (size_t)(end - at))); at = quote + 1) {
		const char *escapes = quote;
		while (escapes > at && escapes[-1] == '\\')
			escapes--;
		if ((quote - escapes) % 2 == 0)
			return quote;
	}
	return NULL;
}

/* `at` is just inside an array or object. Returns its closing bracket, or NULL. */
static const char *nest_end(const char *at, const char *end)
{
	for (size_t depth = 1; at < end; at++) {
		if (*at == '"' && !(at = string_end(at + 1, end)))
			break;
		depth += *at == '[' || *at == '{';
		if ((*at == ']' || *at == '}') && !--depth)
			return at;
	}
	return NULL;
}

/* Takes a value, less its quotes or brackets, and the comma or colon after it. rein writes no blanks. */
static bool next_value(struct str *rest, struct str *value)
{
	if (!rest->len)
		return false;
	const char *at = rest->ptr, *end = at + rest->len;
	bool is_wrapped = *at == '"' || *at == '[' || *at == '{';
	const char *last = *at == '"'	? string_end(at + 1, end)
			   : is_wrapped ? nest_end(at + 1, end)
					: memchr(at, ',', rest->len);
	if (!last && is_wrapped)
		return false;
	*value = (struct str){ at + is_wrapped, (size_t)((last ? last : end) - at) - is_wrapped };
	*rest = str_drop(*rest, value->len + (is_wrapped ? 3 : 1));
	return true;
}

static bool next_member(struct str *rest, struct str *key, struct str *value)
{
	return next_value(rest, key) && next_value(rest, value);
}

/* Twelve digits at most, so that no sum overflows. */
static int64_t number_of(struct str text)
{
	int64_t number = 0;
	for (size_t i = 0; i < text.len && i < 12 && isdigit((unsigned char)text.ptr[i]); i++)
		number = number * 10 + text.ptr[i] - '0';
	return number;
}

static enum verdict verdict_of(struct str name)
{
	for (enum verdict verdict = APPROVE; verdict <= BLOCKED; verdict++)
		if (str_is(name, verdict_name(verdict)))
			return verdict;
	return ABSTAIN;
}

/* 0 unless it is as clock_timestamp writes it. */
static int64_t time_of(struct journal_scan *scan, struct str text)
{
	struct str day = str_take(text, 10);
	if (text.len != 24 || (!str_equal(day, scan->day) && !date_parse(day, &scan->day_time)))
		return 0;
	scan->day = day;
	int64_t minutes = number_of(str_drop(text, 11)) * 60 + number_of(str_drop(text, 14));
	int64_t ms = (minutes * 60 + number_of(str_drop(text, 17))) * 1000 + number_of(str_drop(text, 20));
	return scan->day_time + ms % DAY_MS;
}

static void read_usage(struct str usage, struct journal_view *view)
{
	view->counted = true;
	for (struct str key, value; next_member(&usage, &key, &value);)
		if (IS(key, "input") || IS(key, "output"))
			view->tokens += number_of(value);
}

static struct str *text_named(struct journal_view *view, struct str key)
{
	return IS(key, "event")	    ? &view->event
	       : IS(key, "session") ? &view->session
	       : IS(key, "actor")   ? &view->actor
	       : IS(key, "subject") ? &view->subject
	       : IS(key, "config")  ? &view->config
	       : IS(key, "rule")    ? &view->rule
	       : IS(key, "source")  ? &view->source
	       : IS(key, "message") ? &view->message
	       : IS(key, "also")    ? &view->also
	       : IS(key, "checks")  ? &view->checks
	       : IS(key, "role")    ? &view->role
	       : IS(key, "model")   ? &view->model
				    : NULL;
}

static bool read_record(struct journal_scan *scan, struct str line, struct journal_view *view)
{
	*view = (struct journal_view){ .verdict = ABSTAIN };
	if (!str_ends(line, "\"}") || !str_skip(&line, "{"))
		return false;
	for (struct str key, value; next_member(&line, &key, &value);) {
		struct str *text = text_named(view, key);
		if (text)
			*text = value;
		else if (IS(key, "id"))
			view->id = (long)number_of(value);
		else if (IS(key, "time"))
			view->time = time_of(scan, value);
		else if (IS(key, "verdict"))
			view->verdict = verdict_of(value);
		else if (IS(key, "ms"))
			view->ms = number_of(value);
		else if (IS(key, "usage"))
			read_usage(value, view);
		else if (IS(key, "prev"))
			return view->id && view->time && view->event.len;
	}
	return false;
}

bool journal_next(struct journal_scan *scan, struct journal_view *view)
{
	for (struct str line; str_next_line(&scan->rest, &line);) {
		if (read_record(scan, line, view))
			return true;
		scan->damaged += line.len > 0;
	}
	return false;
}

bool journal_next_rule(struct str *also, struct str *rule)
{
	return next_value(also, rule);
}

bool journal_next_check(struct str *checks, struct journal_check_view *check)
{
	struct str members;
	if (!next_value(checks, &members))
		return false;
	*check = (struct journal_check_view){ .verdict = ABSTAIN };
	for (struct str key, value; next_member(&members, &key, &value);) {
		if (IS(key, "name"))
			check->name = value;
		else if (IS(key, "component"))
			check->component = value;
		else if (IS(key, "verdict"))
			check->verdict = verdict_of(value);
		else if (IS(key, "ms"))
			check->ms = number_of(value);
		else if (IS(key, "cached"))
			check->cached = IS(value, "true");
	}
	return true;
}

const char *journal_text(struct arena *arena, struct str escaped)
{
	if (!escaped.len)
		return NULL;
	json_object *list =
		memchr(escaped.ptr, '\\', escaped.len)
			? json_parse(arena, str_of(str_format(arena, "[\"%.*s\"]", STR_ARG(escaped))), NULL)
			: NULL;
	const char *text = json_string(json_at(list, 0));
	return text ? text : str_dup(arena, escaped);
}
