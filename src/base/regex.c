#include "base/regex.h"

#include <assert.h>
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/buf.h"

#define MAX_HEAP_KB (256 << 10) /* PCRE2 would take 20 GB */

struct regex {
	pcre2_code *code;
	pcre2_match_data *data;
	pcre2_match_context *limits;
};

static void release(void *object)
{
	struct regex *regex = object;
	pcre2_match_data_free(regex->data);
	pcre2_match_context_free(regex->limits);
	pcre2_code_free(regex->code);
}

struct regex *regex_compile(struct arena *arena, const char *pattern, struct error *err)
{
	int problem;
	PCRE2_SIZE offset;
	pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, PCRE2_MULTILINE,
					 &problem, &offset, NULL);
	if (!code) {
		PCRE2_UCHAR message[256];
		pcre2_get_error_message(problem, message, sizeof message);
		error_set(err, 0, "%s at character %zu", (const char *)message, offset);
		return NULL;
	}
	struct regex *regex = arena_new(arena, struct regex);
	*regex = (struct regex){ code, arena_require(pcre2_match_data_create(REGEX_MAX_GROUPS, NULL)),
				 arena_require(pcre2_match_context_create(NULL)) };
	pcre2_set_heap_limit(regex->limits, MAX_HEAP_KB);
	arena_defer(arena, release, regex);
	return regex;
}

struct regex *regex_builtin(struct arena *arena, const char *pattern)
{
	struct regex *regex = regex_compile(arena, pattern, NULL);
	assert(regex);
	return regex;
}

bool regex_next(struct regex *regex, struct str subject, struct regex_match *match)
{
	const char *text = subject.ptr ? subject.ptr : "";
	if (match->next > subject.len)
		return false;
	int found = pcre2_match(regex->code, (PCRE2_SPTR)text, subject.len, match->next, 0, regex->data,
				regex->limits);
	match->gave_up = found < 0 && found != PCRE2_ERROR_NOMATCH;
	if (found < 0)
		return false;
	const PCRE2_SIZE *spans = pcre2_get_ovector_pointer(regex->data);
	size_t count = found ? (size_t)found : REGEX_MAX_GROUPS;
	for (size_t i = 0; i < REGEX_MAX_GROUPS; i++) {
		size_t start = spans[2 * i], end = spans[2 * i + 1];
		bool took_part = i < count && start != PCRE2_UNSET;
		match->groups[i] = took_part ? (struct str){ text + start, end - start } : (struct str){ 0 };
	}
	match->next = spans[1] + (spans[0] == spans[1]);
	return true;
}

bool regex_test(struct regex *regex, struct str subject)
{
	struct regex_match match = { 0 };
	return regex_next(regex, subject, &match);
}

struct str regex_named(const struct regex *regex, const struct regex_match *match, const char *name)
{
	int number = pcre2_substring_number_from_name(regex->code, (PCRE2_SPTR)name);
	return number > 0 && number < REGEX_MAX_GROUPS ? match->groups[number] : (struct str){ 0 };
}

struct str regex_replace(struct arena *arena, struct regex *regex, struct str subject, const char *with)
{
	struct buf out = { .arena = arena };
	buf_reserve(&out, subject.len);
	size_t copied = 0;
	for (struct regex_match match = { 0 }; subject.len && regex_next(regex, subject, &match);) {
		size_t start = (size_t)(match.groups[0].ptr - subject.ptr);
		buf_add(&out, str_drop(str_take(subject, start), copied));
		buf_puts(&out, with);
		copied = start + match.groups[0].len;
	}
	buf_add(&out, str_drop(subject, copied));
	return buf_str(&out);
}
