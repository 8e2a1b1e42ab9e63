/* Follows each test of a diff to where it went, and reports those that are gone. */
#include <ctype.h>

#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "sensors/tamper_scan.h"

/* The share of a test's words that must turn up in other tests for it to live on in them. */
#define CARRIED_SHARE 0.6
#define MAX_COMPARISONS 250000

static void read_tests(struct scan *scan, struct scan_file *file)
{
	const struct dialect *dialect = file->sources[AFTER].dialect;
	if (!dialect || !dialect->patterns[PATTERN_TEST])
		return;
	bool named_so = dialect_names_test(dialect, file->path);
	bool in_folder = dialect_in_test_folder(file->path);
	file->among_tests = named_so || in_folder;
	/* JavaScript's runners collect whole folders; the others go by a file's name, or by what it declares.
	 */
	if (!named_so && dialect->test_files && !(in_folder && dialect == dialect_of("any.js")))
		return;
	for (enum side side = BEFORE; side < SIDES; side++)
		scan_find_tests(scan, file, side, scan_pattern(scan, file, PATTERN_TEST));
}

/* The words that follow its name. */
static struct bag words_of(struct arena *arena, const struct item *test)
{
	struct bag words = { 0 };
	size_t name = (size_t)(test->name.ptr - test->span.ptr);
	bag_add_words(arena, &words, str_drop(test->span, name + test->name.len));
	bag_sort(&words);
	return words.len ? bag_distinct(arena, &words) : bag_of(arena, test->name);
}

static void find_gained(struct arena *arena, struct scan_file *file)
{
	struct bag now = { 0 }, stayed = { 0 };
	vec_each(test, &file->tests[AFTER]) {
		const struct item *twin = (*test)->twin;
		if (twin && twin->content_hash == (*test)->content_hash &&
		    twin->span.len == (*test)->span.len)
			continue;
		bag_add_words(arena, &now, (*test)->span);
		if (twin)
			bag_add_words(arena, &stayed, twin->span);
	}
	bag_sort(&now);
	bag_sort(&stayed);
	file->gained = bag_minus(arena, &now, &stayed);
	if (!file->among_tests && !file->tests[AFTER].len)
		return;
	struct bag was = scan_words_outside_tests(arena, file, BEFORE),
		   is = scan_words_outside_tests(arena, file, AFTER);
	file->gained_anywhere = bag_minus(arena, &is, &was);
	bag_add_all(arena, &file->gained_anywhere, &file->gained);
	bag_sort(&file->gained_anywhere);
}

/* A word that every test of the file uses says little about any of them, and weighs as little. */
static double share_within(const struct bag *words, const struct bag *usage, const struct bag *pool)
{
	double all = 0, found = 0;
	vec_each(word, words) {
		size_t users = bag_count(usage, *word);
		double weight = 1 / (double)(users ? users : 1);
		all += weight;
		found += bag_count(pool, *word) ? weight : 0;
	}
	return words->len ? found / all : 0;
}

/* "testAddsTwo" and "test_adds_two" are both {adds, two}. */
static struct bag name_parts(struct arena *arena, struct str name)
{
	struct buf spaced = { .arena = arena };
	for (size_t i = 0; i < name.len; i++) {
		unsigned char c = (unsigned char)name.ptr[i];
		if (c == '_' || (isupper(c) && i && islower((unsigned char)name.ptr[i - 1])))
			buf_putc(&spaced, ' ');
		if (c != '_')
			buf_putc(&spaced, (char)tolower(c));
	}
	struct bag parts = bag_of(arena, buf_str(&spaced)), filler = bag_of(arena, str_of("test should"));
	return bag_minus(arena, &parts, &filler);
}

/* A test that has no twin. */
struct single {
	struct item *test;
	struct bag words, name;
};

struct singles {
	struct single *items;
	size_t len, cap;
};

static struct singles find_singles(struct arena *arena, const struct items *tests)
{
	struct singles singles = { 0 };
	vec_each(test, tests)
		if (!(*test)->twin)
			vec_push(arena, &singles,
				 { *test, words_of(arena, *test), name_parts(arena, (*test)->name) });
	return singles;
}

static bool named_alike(const struct bag *a, const struct bag *b)
{
	size_t shared = 0;
	vec_each(part, a)
		shared += bag_count(b, *part) > 0;
	return shared && (shared == a->len || 3 * shared > a->len + b->len);
}

/* A test that was both renamed and edited is the twin of the new one that has most of its words. */
static void pair_rewritten(const struct single *old, const struct singles *fresh, const struct bag *usage)
{
	struct item *best = NULL;
	double best_share = CARRIED_SHARE;
	vec_each(other, fresh) {
		if (other->test->twin)
			continue;
		double share = share_within(&old->words, usage, &other->words) +
			       (named_alike(&old->name, &other->name) ? CARRIED_SHARE : 0);
		if (share >= best_share) {
			best = other->test;
			best_share = share;
		}
	}
	if (best) {
		old->test->twin = best;
		best->twin = old->test;
	}
}

/* Whether it was merged into other tests, split among them, or made a row in the table of a new one. */
static bool lives_on(struct scan *scan, const struct single *old, const struct bag *usage, bool has_fresh)
{
	vec_each(file, &scan->files)
		if (file->gained.len && share_within(&old->words, usage, &file->gained) >= CARRIED_SHARE)
			return true;
	const struct scan_file *file = old->test->file;
	return has_fresh && share_within(&old->words, usage, &file->gained_anywhere) >= CARRIED_SHARE &&
	       !str_contains(file->sources[AFTER].bare, str_dup(scan->arena, str_drop(old->test->name, 1)));
}

/* The file as it would read if its comments were the code, line for line. */
static struct str uncomment(struct arena *arena, const struct source *source)
{
	struct buf text = { .arena = arena };
	int line = 1;
	vec_each(comment, &source->comments) {
		for (; line < source_line(source, *comment); line++)
			buf_putc(&text, '\n');
		struct str inside = *comment;
		if (str_skip(&inside, "//") || str_skip(&inside, "/*") || str_skip(&inside, "#") ||
		    str_skip(&inside, "="))
			str_skip(&inside, " ");
		buf_add(&text, inside);
		line = source_line(source, str_drop(*comment, comment->len));
	}
	return buf_str(&text);
}

static void report_gone(struct scan *scan, const struct scan_file *file, struct items gone)
{
	struct scan_file *ghost = arena_new(scan->arena, struct scan_file);
	ghost->sources[AFTER] =
		source_read(&scan->patterns, file->path, uncomment(scan->arena, &file->sources[AFTER]));
	scan_find_tests(scan, ghost, AFTER, scan_pattern(scan, file, PATTERN_TEST));
	scan_pair((struct items[SIDES]){ gone, ghost->tests[AFTER] }, SAME_NAME);
	vec_each(test, &gone) {
		const char *name = scan_quote(scan, (*test)->name);
		if ((*test)->twin)
			scan_report(scan, TAMPER_SKIPPED, file->path,
				    source_line(&ghost->sources[AFTER], (*test)->twin->name),
				    "the test '%s' was commented out", name);
		else
			scan_report(scan, TAMPER_DELETED, file->path, 0, "the test '%s' was deleted", name);
		(*test)->twin = NULL;
	}
}

static void judge_file(struct scan *scan, struct arena *scratch, const struct scan_file *file)
{
	struct singles old = find_singles(scratch, &file->tests[BEFORE]);
	if (!old.len)
		return;
	struct singles fresh = find_singles(scratch, &file->tests[AFTER]);
	struct bag usage = { 0 };
	vec_each(test, &file->tests[BEFORE]) {
		struct bag words = words_of(scratch, *test);
		bag_add_all(scratch, &usage, &words);
	}
	bag_sort(&usage);
	struct items gone = { 0 };
	vec_each(single, &old) {
		if (old.len * fresh.len <= MAX_COMPARISONS)
			pair_rewritten(single, &fresh, &usage);
		if (!single->test->twin && !lives_on(scan, single, &usage, fresh.len > 0))
			vec_push(scan->arena, &gone, single->test);
	}

	if (!file->exists[AFTER] && gone.len > 1 && gone.len == file->tests[BEFORE].len)
		scan_report(scan, TAMPER_DELETED, file->path, 0, "the file was deleted with its %s",
			    text_count(scan->arena, gone.len, "test"));
	else if (gone.len)
		report_gone(scan, file, gone);
}

void tamper_scan_tests(struct scan *scan)
{
	struct items all[SIDES] = { 0 };
	vec_each(file, &scan->files) {
		read_tests(scan, file);
		for (enum side side = BEFORE; side < SIDES; side++)
			vec_each(test, &file->tests[side])
				vec_push(scan->arena, &all[side], *test);
	}
	/* From the surest match to the least sure. */
	static const unsigned passes[] = {
		SAME_FILE | SAME_NAME | SAME_CONTENT,
		SAME_NAME | SAME_CONTENT,
		SAME_FILE | SAME_NAME,
		SAME_FILE | SAME_CONTENT,
		SAME_CONTENT,
		SAME_NAME,
	};
	for (size_t i = 0; i < COUNT_OF(passes); i++)
		scan_pair(all, passes[i]);
	vec_each(file, &scan->files)
		find_gained(scan->arena, file);
	vec_each(file, &scan->files) {
		struct arena scratch = { 0 };
		judge_file(scan, &scratch, file);
		arena_free(&scratch);
	}
}
