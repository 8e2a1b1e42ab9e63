#include "base/glob.h"

#include <fnmatch.h>
#include <limits.h>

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

static bool matches(struct str pattern, struct str path, bool covering)
{
	size_t open = find_outside_braces(pattern, 0, "{");
	size_t close = find_outside_braces(pattern, open + 1, "}");
	if (close >= pattern.len || pattern.len > MAX_PATTERN)
		return plain_matches(pattern, path, covering);

	char expanded[MAX_PATTERN];
	struct str tail = str_drop(pattern, close + 1);
	memcpy(expanded, pattern.ptr, open);
	for (size_t start = open + 1, end; start <= close; start = end + 1) {
		end = find_outside_braces(pattern, start, ",}");
		size_t len = open + end - start;
		memcpy(expanded + open, pattern.ptr + start, end - start);
		memcpy(expanded + len, tail.ptr, tail.len);
		if (matches((struct str){ expanded, len + tail.len }, path, covering))
			return true;
	}
	return false;
}

bool glob_match(const char *pattern, const char *path)
{
	return matches(str_of(pattern), str_of(path), false);
}

bool glob_covers(const char *pattern, const char *path)
{
	return matches(str_of(pattern), str_of(path), true);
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

const char *glob_problem(const char *pattern)
{
	struct str text = str_of(pattern);
	if (text.len > MAX_PATTERN)
		return "it is longer than 1024 bytes";
	for (struct str segment; str_next(&text, '/', &segment);)
		if (str_is(segment, ".."))
			return "it holds '..'";
	size_t alternatives = 1, in_group = 1;
	int depth = 0;
	for (const char *c = pattern; *c && depth >= 0; c++) {
		if (*c == '\\') {
			if (!*++c || !strchr("*?[]{}\\,! ", *c))
				return "folders are separated by '/', not by a backslash";
			continue;
		}
		depth += (*c == '{') - (*c == '}');
		in_group += *c == ',' && depth > 0;
		if (*c == '}') {
			alternatives *= in_group;
			in_group = 1;
		}
		if (alternatives > MAX_ALTERNATIVES)
			return "its braces make more than 1024 alternatives";
	}
	return depth ? "its braces do not pair up" : NULL;
}
