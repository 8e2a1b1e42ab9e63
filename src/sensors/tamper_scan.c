#include "sensors/tamper_scan.h"

#include <stdlib.h>

#include "base/text.h"

#define MAX_QUOTE 90

void scan_report(struct scan *scan, enum tamper_rule rule, const char *path, int line, const char *format,
		 ...)
{
	static const char *const names[] = {
		[TAMPER_PROTECTED] = "tamper-protected",     [TAMPER_DELETED] = "tamper-test-deleted",
		[TAMPER_SKIPPED] = "tamper-test-skipped",    [TAMPER_ASSERTION] = "tamper-assertion",
		[TAMPER_SUPPRESSION] = "tamper-suppression", [TAMPER_WEAKENED] = "tamper-check-weakened",
		[TAMPER_BASELINE] = "tamper-baseline",
	};
	va_list args;
	va_start(args, format);
	const char *message = str_vformat(scan->arena, format, args);
	va_end(args);
	vec_push(scan->arena, &scan->findings, { names[rule], path, line, message });
}

const char *scan_quote(struct scan *scan, struct str text)
{
	struct str start = text_head(str_trim(text), 4 * (size_t)MAX_QUOTE);
	return text_line(scan->arena,
			 regex_replace(scan->arena, patterns_get(&scan->patterns, "\\s+"), start, " "),
			 MAX_QUOTE);
}

static int by_path(const void *path, const void *file)
{
	return strcmp(path, ((const struct scan_file *)file)->path);
}

struct scan_file *scan_find(const struct scan *scan, const char *path)
{
	return scan->files.len
		       ? bsearch(path, scan->files.items, scan->files.len, sizeof(struct scan_file), by_path)
		       : NULL;
}

bool scan_matches(struct scan *scan, const char *pattern, struct str text)
{
	return regex_test(patterns_get(&scan->patterns, pattern), text);
}

struct regex *scan_pattern(struct scan *scan, const struct scan_file *file, enum pattern pattern)
{
	const struct dialect *dialect = file->sources[AFTER].dialect;
	return dialect && dialect->patterns[pattern]
		       ? patterns_get(&scan->patterns, dialect->patterns[pattern])
		       : NULL;
}

struct item *scan_test_at(const struct items *tests, struct str place)
{
	size_t low = 0, high = tests->len;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		struct str span = tests->items[middle]->span;
		if (span.ptr + span.len <= place.ptr)
			low = middle + 1;
		else
			high = middle;
	}
	return low < tests->len ? tests->items[low] : NULL;
}

struct bag scan_words_outside_tests(struct arena *arena, const struct scan_file *file, enum side side)
{
	const struct source *source = &file->sources[side];
	struct bag words = { 0 };
	size_t from = 0;
	vec_each(test, &file->tests[side]) {
		size_t start = source_offset(source, (*test)->span);
		bag_add_words(arena, &words, str_between(source->bare, from, start));
		from = start + (*test)->span.len;
	}
	bag_add_words(arena, &words, str_drop(source->bare, from));
	bag_sort(&words);
	return words;
}

struct keyed {
	uint64_t key;
	size_t index;
};

static int by_key(const void *a, const void *b)
{
	const struct keyed *x = a, *y = b;
	return x->key != y->key ? (x->key > y->key) - (x->key < y->key)
				: (x->index > y->index) - (x->index < y->index);
}

static struct keyed *sort_single(struct arena *arena, const struct items *items, unsigned likeness,
				 size_t *count)
{
	struct keyed *keyed = arena_alloc(arena, items->len, sizeof *keyed);
	*count = 0;
	for (size_t i = 0; i < items->len; i++) {
		const struct item *item = items->items[i];
		if (item->twin)
			continue;
		uint64_t key = likeness & SAME_FILE ? table_hash(str_of(item->file->path)) : 0;
		key = hash_pair(key, likeness & SAME_NAME ? item->name_hash : 0);
		keyed[(*count)++] =
			(struct keyed){ hash_pair(key, likeness & SAME_CONTENT ? item->content_hash : 0), i };
	}
	qsort(keyed, *count, sizeof *keyed, by_key);
	return keyed;
}

void scan_pair(const struct items sides[SIDES], unsigned likeness)
{
	struct arena scratch = { 0 };
	size_t old_count, new_count;
	const struct keyed *old = sort_single(&scratch, &sides[BEFORE], likeness, &old_count);
	const struct keyed *new = sort_single(&scratch, &sides[AFTER], likeness, &new_count);
	for (size_t i = 0, j = 0; i < old_count && j < new_count;) {
		if (old[i].key < new[j].key) {
			i++;
		} else if (old[i].key > new[j].key) {
			j++;
		} else {
			struct item *was = sides[BEFORE].items[old[i++].index],
				    *is = sides[AFTER].items[new[j++].index];
			was->twin = is;
			is->twin = was;
		}
	}
	arena_free(&scratch);
}
