#include "base/glob.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdint.h>

#define MAX_PATTERN 1024
#define MAX_ALTERNATIVES 1024

/* fnmatch counts bytes in the C locale, so `?` and classes suit ASCII only; stars suit any script. */
static bool segment_matches(struct str pattern, struct str name)
{
	char pattern_text[MAX_PATTERN + 1], name_text[NAME_MAX + 1];
	if (pattern.len > MAX_PATTERN || name.len > NAME_MAX)
		return false;
	memcpy(pattern_text, pattern.ptr, pattern.len);
	memcpy(name_text, name.ptr, name.len);
	pattern_text[pattern.len] = name_text[name.len] = '\0';
	return fnmatch(pattern_text, name_text, 0) == 0;
}

struct reach {
	bool any_depth; /* as if the pattern began with two stars */
	bool contents; /* a match on a leading folder is enough */
};

/* Only the last double star is ever retried, which keeps the time quadratic at worst. */
static bool segments_match(struct str pattern, struct str path, struct reach reach)
{
	struct str retry_pattern = pattern, retry_path = path, wanted, name;
	bool can_retry = reach.any_depth;
	for (;;) {
		if (!str_next(&pattern, '/', &wanted)) {
			if (!path.len || reach.contents)
				return true;
		} else if (str_is(wanted, "**")) {
			if (!pattern.len)
				return path.len > 0;
			retry_pattern = pattern;
			retry_path = path;
			can_retry = true;
			continue;
		} else if (str_next(&path, '/', &name) && segment_matches(wanted, name)) {
			continue;
		}
		if (!can_retry || !str_next(&retry_path, '/', &name))
			return false;
		pattern = retry_pattern;
		path = retry_path;
	}
}

/* The first of `stops` that is neither quoted nor inside braces opened after `from`, or the length. */
static size_t find_outside_braces(struct str pattern, size_t from, const char *stops)
{
	int depth = 0;
	for (size_t i = from; i < pattern.len; i++) {
		char c = pattern.ptr[i];
		if (c == '\\')
			i++;
		else if (!depth && strchr(stops, c))
			return i;
		else
			depth += (c == '{') - (c == '}');
	}
	return pattern.len;
}

static bool plain_matches(struct str pattern, struct str path, bool covering)
{
	if (!covering)
		return segments_match(pattern, path, (struct reach){ 0 });
	bool anchored = str_skip(&pattern, "./") || str_skip(&pattern, "/");
	if (!pattern.len || str_is(pattern, "."))
		return true;
	anchored = anchored || memchr(pattern.ptr, '/', pattern.len - 1);
	return segments_match(pattern, path, (struct reach){ .any_depth = !anchored, .contents = true });
}

/* Calls `visit` with each pattern that the braces stand for, until it returns true. */
static bool any_alternative(struct str pattern, bool (*visit)(struct str plain, void *data), void *data)
{
	size_t open = find_outside_braces(pattern, 0, "{");
	size_t close = find_outside_braces(pattern, open + 1, "}");
	if (close >= pattern.len || pattern.len > MAX_PATTERN)
		return visit(pattern, data);

	char expanded[MAX_PATTERN];
	struct str tail = str_drop(pattern, close + 1);
	memcpy(expanded, pattern.ptr, open);
	for (size_t start = open + 1, end; start <= close; start = end + 1) {
		end = find_outside_braces(pattern, start, ",}");
		size_t len = open + end - start;
		memcpy(expanded + open, pattern.ptr + start, end - start);
		memcpy(expanded + len, tail.ptr, tail.len);
		if (any_alternative((struct str){ expanded, len + tail.len }, visit, data))
			return true;
	}
	return false;
}

static bool matches_path(struct str plain, void *path)
{
	return plain_matches(plain, *(struct str *)path, false);
}

static bool covers_path(struct str plain, void *path)
{
	return plain_matches(plain, *(struct str *)path, true);
}

bool glob_match(const char *pattern, const char *path)
{
	struct str subject = str_of(path);
	return any_alternative(str_of(pattern), matches_path, &subject);
}

bool glob_covers(const char *pattern, const char *path)
{
	struct str subject = str_of(path);
	return any_alternative(str_of(pattern), covers_path, &subject);
}

struct prepared_glob {
	struct str plain;
	uint64_t pairs;
};

/* One bit for each pair of neighbouring plain characters. A path that lacks one of a pattern's cannot match.
 */
static uint64_t pairs_in(struct str text)
{
	uint64_t pairs = 0;
	for (size_t i = 1; i < text.len; i++) {
		unsigned char a = (unsigned char)text.ptr[i - 1], b = (unsigned char)text.ptr[i];
		if (a != '*' && a != '?' && a != '/' && b != '*' && b != '?' && b != '/')
			pairs |= UINT64_C(1) << ((a * 11U + b) % 64);
	}
	return pairs;
}

struct preparation {
	struct arena *arena;
	struct glob_set *set;
};

static bool prepare(struct str plain, void *data)
{
	const struct preparation *preparation = data;
	const char *copy = str_dup(preparation->arena, plain);
	vec_push(preparation->arena, preparation->set,
		 { str_of(copy), strpbrk(copy, "[\\") ? 0 : pairs_in(plain) });
	return false;
}

void glob_set_add(struct arena *arena, struct glob_set *set, struct str pattern)
{
	any_alternative(pattern, prepare, &(struct preparation){ arena, set });
}

bool glob_set_covers(const struct glob_set *set, const char *path)
{
	struct str subject = str_of(path);
	uint64_t missing = ~pairs_in(subject);
	vec_each(glob, set)
		if (!(glob->pairs & missing) && plain_matches(glob->plain, subject, true))
			return true;
	return false;
}

bool glob_list_covers(const struct strings *patterns, const char *path)
{
	for (size_t i = patterns->len; i-- > 0;) {
		bool excludes = patterns->items[i][0] == '!';
		if (glob_covers(patterns->items[i] + excludes, path))
			return !excludes;
	}
	return false;
}

/* How many patterns its braces stand for, or one more than the limit. They must pair up. */
static size_t count_alternatives(struct str pattern)
{
	size_t count = 1;
	for (size_t open;
	     count <= MAX_ALTERNATIVES && (open = find_outside_braces(pattern, 0, "{")) < pattern.len;) {
		size_t close = find_outside_braces(pattern, open + 1, "}"), in_group = 0;
		for (size_t start = open + 1, end; start <= close; start = end + 1) {
			end = find_outside_braces(pattern, start, ",}");
			in_group += count_alternatives((struct str){ pattern.ptr + start, end - start });
		}
		count *= in_group;
		pattern = str_drop(pattern, close + 1);
	}
	return count > MAX_ALTERNATIVES ? MAX_ALTERNATIVES + 1 : count;
}

const char *glob_problem(const char *pattern)
{
	struct str text = str_of(pattern);
	if (text.len > MAX_PATTERN)
		return "it is longer than 1024 bytes";
	for (struct str segment; str_next(&text, '/', &segment);)
		if (str_is(segment, ".."))
			return "it holds '..'";
	int depth = 0;
	for (const char *c = pattern; *c && depth >= 0; c++) {
		if (*c == '\\') {
			if (!*++c || !strchr("*?[]{}\\,! ", *c))
				return "folders are separated by '/', not by a backslash";
			continue;
		}
		depth += (*c == '{') - (*c == '}');
	}
	if (depth)
		return "its braces do not pair up";
	if (count_alternatives(str_of(pattern)) > MAX_ALTERNATIVES)
		return "its braces make more than 1024 alternatives";
	return NULL;
}
