/* Finding what a reviewer quotes. Both sides lose their whitespace before they are compared. */
#include <ctype.h>
#include <stdlib.h>

#include "base/path.h"
#include "flow/review_inside.h"

#define MIN_QUOTE 3
#define TELLING_QUOTE 8 /* a shorter one is found in any file by chance */

struct line_start {
	size_t at;
	int64_t number;
};

struct squeezed {
	struct buf text;
	VEC(struct line_start) lines; /* but for blank ones */
};

enum view {
	VIEW_FILE,
	VIEW_BEFORE, /* the patch's removed lines, with their context */
	VIEW_PATCH, /* as the reviewer saw it, with its signs */
	VIEWS,
};

struct quoted_file {
	bool exists;
	struct squeezed views[VIEWS];
};

/* From the worst to the best. */
enum match {
	MATCH_NO_FILE,
	MATCH_NONE,
	MATCH_TRIVIAL,
	MATCH_FOUND,
};

static void add_squeezed(struct buf *out, struct str text)
{
	for (size_t i = 0; i < text.len; i++)
		if (text.ptr[i] != ' ' && !iscntrl((unsigned char)text.ptr[i]))
			buf_putc(out, text.ptr[i]);
}

static struct str squeeze(struct arena *arena, const char *text)
{
	struct buf out = { .arena = arena };
	add_squeezed(&out, str_of(text));
	return buf_str(&out);
}

bool quote_overlaps(struct arena *arena, const char *a, const char *b)
{
	struct str x = squeeze(arena, a), y = squeeze(arena, b);
	return x.len && y.len ? str_contains(x, y.ptr) || str_contains(y, x.ptr) : x.len == y.len;
}

static void add_line(struct squeezed *view, struct str line, int64_t number)
{
	size_t at = view->text.len;
	add_squeezed(&view->text, line);
	if (view->text.len > at)
		vec_push(view->text.arena, &view->lines, { at, number });
}

/* A removed line gets the number of the line that now stands in its place. */
static void add_patch(struct quoted_file *file, struct str patch)
{
	int64_t number = -1;
	for (struct str line, range; str_next_line(&patch, &line);) {
		if (str_starts(line, "@@ ") && str_cut(line, " +", NULL, &range)) {
			number = strtol(range.ptr, NULL, 10);
		} else if (str_starts(line, "diff --git ")) {
			number = -1;
		} else if (number >= 0 && !str_starts(line, "\\")) {
			add_line(&file->views[VIEW_PATCH], line, number);
			if (!str_starts(line, "+"))
				add_line(&file->views[VIEW_BEFORE], str_drop(line, 1), number);
			number += !str_starts(line, "-");
		}
	}
}

static const struct quoted_file *open_file(struct quote_finder *finder, const char *path)
{
	const struct review *review = finder->review;
	void **slot = table_put(review->arena, &finder->files, str_of(path));
	if (*slot)
		return *slot;
	struct quoted_file *file = *slot = arena_new(review->arena, struct quoted_file);
	for (enum view view = 0; view < VIEWS; view++)
		file->views[view].text.arena = review->arena;

	struct str text = { 0 }, line;
	file->exists = review_read(review, review->tree, path, &text);
	for (int64_t number = 1; str_next_line(&text, &line); number++)
		add_line(&file->views[VIEW_FILE], line, number);
	vec_each(changed, &review->files) {
		if (same(changed->path, path)) {
			file->exists = true;
			add_patch(file, changed->text);
		}
	}
	return file;
}

/* Of several places, `*line` becomes the nearest. */
static enum match search(const struct squeezed *view, struct str quote, int64_t *line)
{
	const char *text = view->text.ptr, *end = text ? text + view->text.len : NULL;
	const struct line_start *start = view->lines.items;
	size_t count = 0;
	int64_t nearest = 0;
	bool is_named_line = false;
	for (const char *at = text; at && (at = memmem(at, (size_t)(end - at), quote.ptr, quote.len)); at++) {
		const struct line_start *last = view->lines.items + view->lines.len - 1;
		while (start < last && text + start[1].at <= at)
			start++;
		is_named_line |= start->number == *line && at == text + start->at &&
				 at + quote.len == (start < last ? text + start[1].at : end);
		if (!count++ || llabs(start->number - *line) < llabs(nearest - *line))
			nearest = start->number;
	}
	if (!count)
		return MATCH_NONE;
	if (quote.len < TELLING_QUOTE && count > 1 && !is_named_line)
		return MATCH_TRIVIAL;
	*line = nearest;
	return MATCH_FOUND;
}

static enum match search_file(struct quote_finder *finder, const char *path, struct str quote, int64_t *line)
{
	const struct quoted_file *file = open_file(finder, path);
	enum match match = file->exists ? MATCH_NONE : MATCH_NO_FILE;
	for (enum view view = 0; view < VIEWS && match == MATCH_NONE; view++)
		match = search(&file->views[view], quote, line);
	return match;
}

/* The paths that a reviewer may have meant. None if it is outside the repository. */
static struct strings spellings(const struct review *review, const char *written)
{
	struct arena *arena = review->arena;
	struct strings paths = { 0 };
	const char *path = path_normalize(arena, written);
	if (path[0] == '/')
		path = path_inside(review->asker->repo->root, path);
	if (!path || same(path, "..") || str_starts(str_of(path), "../"))
		return paths;
	strings_add(arena, &paths, path);

	struct str rest = str_of(path), before;
	if (str_skip(&rest, "a/") || str_skip(&rest, "b/"))
		strings_add(arena, &paths, rest.ptr);
	else if (review->copies && str_skip(&rest, review->copies) && str_skip(&rest, "/") &&
		 str_ends(rest, REVIEW_COPY_SUFFIX))
		strings_add(arena, &paths,
			    str_dup(arena, str_take(rest, rest.len - strlen(REVIEW_COPY_SUFFIX))));
	if (str_cut(str_of(path), ":", &before, NULL))
		strings_add(arena, &paths, str_dup(arena, before));
	const char *tail = str_format(arena, "/%.*s", STR_ARG(before));
	vec_each(file, &review->files)
		if (same(file->old_path, path) || str_ends(str_of(file->path), tail))
			strings_add_new(arena, &paths, file->path);
	return paths;
}

static bool says_something(struct str quote)
{
	for (size_t i = 0; i < quote.len && quote.len >= MIN_QUOTE; i++)
		if (isalnum((unsigned char)quote.ptr[i]) || (unsigned char)quote.ptr[i] >= 0x80)
			return true;
	return false;
}

static enum match place(struct quote_finder *finder, struct strings *paths, struct remark *remark)
{
	struct arena *arena = finder->review->arena;
	struct str quote = squeeze(arena, remark->quote);
	if (!says_something(quote))
		return MATCH_TRIVIAL;
	size_t named = paths->len;
	if (quote.len >= TELLING_QUOTE)
		vec_each(document, &finder->review->documents)
			strings_add(arena, paths, document->path);

	enum match best = MATCH_NO_FILE;
	for (size_t i = 0; i < paths->len; i++) {
		enum match match = search_file(finder, paths->items[i], quote, &remark->line);
		if (match == MATCH_FOUND) {
			remark->file = paths->items[i];
			return match;
		}
		if (i < named && match > best)
			best = match;
	}
	return best;
}

void quote_locate(struct quote_finder *finder, struct remark *remark)
{
	static const char *const reasons[] = {
		[MATCH_NO_FILE] = "there is no such file",
		[MATCH_NONE] = "the quote is not in that file",
		[MATCH_TRIVIAL] = "the quote is too slight to show a place",
		[MATCH_FOUND] = NULL,
	};
	struct strings paths = spellings(finder->review, remark->file);
	remark->reason =
		paths.len ? reasons[place(finder, &paths, remark)] : "the file is outside the repository";
	remark->state = remark->reason ? REMARK_DISCARDED : REMARK_OPEN;
}
