#include "sensors/baseline.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/table.h"
#include "base/text.h"

#define VERSION_LINE "# rein baseline "
#define CHECKS_LINE "# rules and sensors:"
#define VERSION 1
#define MAX_BASELINE (64 * MB)

static int compare(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort_keeping_repeats(struct strings *lines)
{
	if (lines->len)
		qsort(lines->items, lines->len, sizeof *lines->items, compare);
}

static bool read_line(struct arena *arena, struct baseline *baseline, struct str line, int number,
		      struct error *err)
{
	struct str rest = line;
	long version;
	if (str_skip(&rest, VERSION_LINE) && str_to_long(rest, &version) && version > VERSION)
		return error_fail(err, BASELINE_FILE " was written by a later rein; upgrade");
	if (str_starts(line, "<<<<<<<"))
		return error_fail(err, BASELINE_FILE ":%d holds a merge conflict; resolve it", number);
	if (str_skip(&line, CHECKS_LINE "\t")) {
		for (struct str name; str_next(&line, '\t', &name);)
			strings_add(arena, &baseline->checks, str_dup(arena, name));
		return true;
	}
	bool is_finding = line.len && line.ptr[0] != '#';
	if (memchr(line.ptr, '\r', line.len) || (is_finding && !str_contains(line, "\t")))
		return error_fail(err,
				  BASELINE_FILE
				  ":%d is not a line of rule, file and message between tabs, in UTF-8; "
				  "restore the file, or delete it and run 'rein baseline'",
				  number);
	if (is_finding)
		strings_add(arena, &baseline->lines, str_dup(arena, line));
	return true;
}

bool baseline_load(struct arena *arena, const struct repo *repo, struct baseline *baseline, struct error *err)
{
	*baseline = (struct baseline){ 0 };
	const char *path = repo_path(arena, repo, BASELINE_FILE);
	struct str text;
	if (!file_exists(path))
		return true;
	if (!file_read(arena, path, MAX_BASELINE, &text, err))
		return false;
	text = str_without_bom(text);
	struct baseline read = { .exists = true };
	int number = 0;
	for (struct str line; str_next_line(&text, &line);)
		if (!read_line(arena, &read, str_trim(line), ++number, err))
			return false;
	sort_keeping_repeats(&read.lines);
	read.claimed = arena_alloc(arena, read.lines.len, sizeof *read.claimed);
	*baseline = read;
	return true;
}

static const char *line_of(struct arena *arena, const char *check, const struct finding *finding)
{
	const char *fields[] = { text_line(arena, str_of(check), KB),
				 text_line(arena, str_of(finding->file), 4 * KB),
				 text_line(arena, str_of(finding->message), KB) };
	return strings_join(arena, &(struct strings){ fields, COUNT_OF(fields) }, "\t");
}

bool baseline_claim(struct arena *arena, struct baseline *baseline, const char *check,
		    const struct finding *finding)
{
	const char *line = line_of(arena, check, finding);
	/* The claimed among equal lines come first, so one search finds the next free one. */
	size_t low = 0, high = baseline->lines.len;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		int order = strcmp(baseline->lines.items[middle], line);
		if (order < 0 || (order == 0 && baseline->claimed[middle]))
			low = middle + 1;
		else
			high = middle;
	}
	if (low < baseline->lines.len && same(baseline->lines.items[low], line))
		return baseline->claimed[low] = true;
	strings_add(arena, &baseline->unknown, line);
	return false;
}

bool baseline_line_is_of(const char *line, const struct strings *checks)
{
	vec_each(check, checks)
		if (str_is((struct str){ line, strcspn(line, "\t") }, *check))
			return true;
	return false;
}

bool baseline_drop(struct arena *arena, const struct repo *repo, const struct strings *lines,
		   struct error *err)
{
	const char *path = repo_path(arena, repo, BASELINE_FILE);
	struct str rest;
	if (!file_read(arena, path, MAX_BASELINE, &rest, err))
		return false;
	struct table counts = { 0 };
	vec_each(line, lines) {
		void **count = table_put(arena, &counts, str_of(*line));
		*count = *count ? *count : arena_new(arena, size_t);
		++*(size_t *)*count;
	}
	struct buf kept = { .arena = arena };
	for (struct str line, before = rest; str_next_line(&rest, &line); before = rest) {
		size_t *count = table_get(&counts, str_trim(str_without_bom(line)));
		if (count && *count)
			--*count;
		else
			buf_add(&kept, str_take(before, before.len - rest.len));
	}
	return file_replace(path, buf_str(&kept), 0666, err);
}

const char *baseline_text(struct arena *arena, struct strings checks, struct strings lines)
{
	struct buf text = { .arena = arena };
	strings_sort(&checks);
	sort_keeping_repeats(&lines);
	buf_printf(&text, VERSION_LINE "%d\n" CHECKS_LINE "\t%s\n", VERSION,
		   strings_join(arena, &checks, "\t"));
	vec_each(line, &lines)
		buf_printf(&text, "%s\n", *line);
	return buf_cstr(&text);
}
