/* Reports skips, focus and suppressions that are new, and not merely somewhere else. */
#include "sensors/tamper_scan.h"

#define MAX_CONTEXT 300

struct marker {
	struct item item;
	enum pattern kind;
};

static bool is_suppression(enum pattern kind)
{
	return kind == PATTERN_SUPPRESSION || kind == PATTERN_SUPPRESSION_DIRECTIVE ||
	       kind == PATTERN_EXPECTED_DIRECTIVE;
}

/* The code that a suppression is about: that on its line, or else on the next. */
static uint64_t suppressed_code(const struct source *source, struct str span)
{
	size_t at = source_offset(source, span), from = at > MAX_CONTEXT ? at - MAX_CONTEXT : 0;
	struct str around = str_between(source->bare, from, at);
	struct str before = str_trim(str_drop(around, line_start(around, around.len)));
	struct str after = str_trim(str_take(str_drop(source->bare, at + span.len), MAX_CONTEXT));
	return words_hash(before.len ? before : str_take(after, line_end(after, 0)));
}

static void add_marker(struct scan *scan, struct scan_file *file, enum side side, enum pattern kind,
		       struct str found, struct items *markers)
{
	const struct source *source = &file->sources[side];
	struct marker *marker = arena_new(scan->arena, struct marker);
	struct str text = source_view(source, source->text, found);
	*marker = (struct marker){ { file, source_view(source, source->bare, found), text }, kind };
	struct item *item = &marker->item;
	if (is_suppression(kind)) {
		struct str directive;
		str_cut(text, " -- ", &directive, NULL);
		item->name_hash = words_hash(directive);
		item->content_hash = suppressed_code(source, found);
	} else {
		item->test = scan_test_at(&file->tests[side], item->span);
		item->name_hash = kind == PATTERN_FOCUS;
		item->content_hash =
			(uintptr_t)(side == BEFORE && item->test ? item->test->twin : item->test);
	}
	vec_push(scan->arena, markers, item);
}

static void find_in_code(struct scan *scan, struct scan_file *file, enum side side, enum pattern kind,
			 struct items *markers)
{
	struct regex *pattern = scan_pattern(scan, file, kind);
	struct regex *skip = kind == PATTERN_CONDITION ? scan_pattern(scan, file, PATTERN_SKIP) : NULL;
	struct str code = file->sources[side].code;
	struct regex_match sure = { 0 };
	bool more = skip && regex_next(skip, code, &sure);
	for (struct regex_match match = { 0 }; pattern && regex_next(pattern, code, &match);) {
		/* What is a skip for certain is not counted again as one that may apply. */
		while (more && sure.next <= (size_t)(match.groups[0].ptr - code.ptr))
			more = regex_next(skip, code, &sure);
		if (!more || sure.groups[0].ptr >= code.ptr + match.next)
			add_marker(scan, file, side, kind, match.groups[0], markers);
	}
}

static void find_in_comments(struct scan *scan, struct scan_file *file, enum side side, enum pattern kind,
			     struct items *markers)
{
	struct regex *pattern = scan_pattern(scan, file, kind);
	vec_each(comment, &file->sources[side].comments) {
		struct regex_match match = { 0 };
		if (!pattern || !regex_next(pattern, *comment, &match))
			continue;
		size_t start = (size_t)(match.groups[0].ptr - comment->ptr);
		struct str directive = str_between(*comment, start, line_end(*comment, start));
		if (str_ends(directive, "*/"))
			directive.len -= 2;
		add_marker(scan, file, side, kind, directive, markers);
	}
}

static void report(struct scan *scan, const struct marker *marker)
{
	const struct item *item = &marker->item, *test = item->test;
	const char *path = item->file->path, *text = scan_quote(scan, item->name);
	bool is_conditional =
		marker->kind == PATTERN_CONDITION || marker->kind == PATTERN_CONDITION_DIRECTIVE;
	if (is_conditional && !(test && test->twin))
		return;
	int line = source_line(&item->file->sources[AFTER], item->span);
	if (is_suppression(marker->kind))
		scan_report(scan, TAMPER_SUPPRESSION, path, line, "a suppression was added: %s", text);
	else if (marker->kind == PATTERN_FOCUS)
		scan_report(scan, TAMPER_SKIPPED, path, line, "%s was added, which skips the other tests",
			    text);
	else if (test && test->span.ptr <= item->span.ptr)
		scan_report(scan, TAMPER_SKIPPED, path, line, "the test '%s' %s skipped: %s",
			    scan_quote(scan, test->name), is_conditional ? "may now be" : "is", text);
	else
		scan_report(scan, TAMPER_SKIPPED, path, line, "tests %s skipped: %s",
			    is_conditional ? "may now be" : "are", text);
}

/* A skip whose test was rewritten past recognition may turn up on any test; no other may change tests. */
static void pair_skips(struct scan *scan, const struct items skips[SIDES])
{
	scan_pair(skips, SAME_NAME | SAME_CONTENT);
	struct items loose[SIDES] = { [AFTER] = skips[AFTER] };
	vec_each(skip, &skips[BEFORE]) {
		const struct item *test = (*skip)->test;
		if (!test || !test->twin || test->span.ptr > (*skip)->span.ptr)
			vec_push(scan->arena, &loose[BEFORE], *skip);
	}
	scan_pair(loose, SAME_FILE | SAME_NAME);
	scan_pair(loose, SAME_NAME);
}

static void report_new(struct scan *scan, const struct items *markers)
{
	vec_each(item, markers)
		if (!(*item)->twin)
			report(scan, (const struct marker *)*item);
}

void tamper_scan_markers(struct scan *scan)
{
	struct items skips[SIDES] = { 0 }, suppressions[SIDES] = { 0 };
	vec_each(file, &scan->files) {
		bool has_tests = file->among_tests || file->tests[BEFORE].len || file->tests[AFTER].len;
		for (enum side side = BEFORE; side < SIDES; side++) {
			find_in_code(scan, file, side, PATTERN_SUPPRESSION, &suppressions[side]);
			find_in_comments(scan, file, side, PATTERN_SUPPRESSION_DIRECTIVE,
					 &suppressions[side]);
			if (!has_tests) {
				find_in_comments(scan, file, side, PATTERN_EXPECTED_DIRECTIVE,
						 &suppressions[side]);
				continue;
			}
			for (enum pattern kind = PATTERN_SKIP; kind <= PATTERN_FOCUS; kind++)
				find_in_code(scan, file, side, kind, &skips[side]);
			find_in_comments(scan, file, side, PATTERN_CONDITION_DIRECTIVE, &skips[side]);
		}
	}
	pair_skips(scan, skips);
	static const unsigned passes[] = {
		SAME_FILE | SAME_NAME | SAME_CONTENT,
		SAME_NAME | SAME_CONTENT,
		SAME_FILE | SAME_CONTENT,
		SAME_FILE | SAME_NAME,
		SAME_NAME,
	};
	for (size_t i = 0; i < COUNT_OF(passes); i++)
		scan_pair(suppressions, passes[i]);
	report_new(scan, &skips[AFTER]);
	report_new(scan, &suppressions[AFTER]);
}
