#include "sensors/baseline.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/table.h"
#include "base/text.h"

#define VERSION_LINE "# rein baseline "
#define CHECKS_LINE "# rules and sensors:"
#define VERSION "1"

static int compare(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort_keeping_repeats(struct strings *lines)
{
	if (lines->len)
		qsort(lines->items, lines->len, sizeof *lines->items, compare);
}

bool baseline_load(struct arena *arena, const struct repo *repo, struct baseline *baseline, struct error *err)
{
	*baseline = (struct baseline){ 0 };
	const char *path = repo_path(arena, repo, BASELINE_FILE);
	struct str text;
	if (!file_exists(path))
		return true;
	if (!file_read(arena, path, 64 * MB, &text, err))
		return false;
	text = str_without_bom(text);
	baseline->exists = true;
	for (struct str line, name; str_next_line(&text, &line);) {
		line = str_trim(line);
		if (str_skip(&line, VERSION_LINE) && !str_is(line, VERSION))
			return error_fail(err, BASELINE_FILE " was written by a later rein; upgrade");
		if (str_starts(line, "<<<<<<<"))
			return error_fail(err, BASELINE_FILE " holds a merge conflict");
		if (str_skip(&line, CHECKS_LINE "\t"))
			while (str_next(&line, '\t', &name))
				strings_add(arena, &baseline->checks, str_dup(arena, name));
		else if (str_contains(line, "\t") && line.ptr[0] != '#')
			strings_add(arena, &baseline->lines, str_dup(arena, line));
	}
	sort_keeping_repeats(&baseline->lines);
	baseline->claimed = arena_alloc(arena, baseline->lines.len, sizeof *baseline->claimed);
	return true;
}

bool baseline_claim(struct arena *arena, struct baseline *baseline, const char *check,
		    const struct finding *finding)
{
	const char *line = str_format(arena, "%s\t%s\t%s", text_line(arena, str_of(check), KB),
				      text_line(arena, str_of(finding->file), 4 * KB),
				      text_line(arena, str_of(finding->message), KB));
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
	if (!file_read(arena, path, 64 * MB, &rest, err))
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
	buf_printf(&text, VERSION_LINE VERSION "\n" CHECKS_LINE "\t%s\n", strings_join(arena, &checks, "\t"));
	vec_each(line, &lines)
		buf_printf(&text, "%s\n", *line);
	return buf_cstr(&text);
}
