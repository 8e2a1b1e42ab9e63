/* The rules that need no import graph: `text` and `together`. */
#include "base/regex.h"
#include "base/text.h"
#include "core/snapshot.h"
#include "imports/encoding.h"
#include "sensors/diff.h"
#include "sensors/rule_scan.h"
#include "sensors/source.h"

#define MAX_FILE (16 * MB)
#define MAX_LINES 10000 /* with a match, in one file */

/* Reports the first match of each line. False if the search could not go on to the end. */
static bool search_file(struct rule_scan *scan, struct regex *regex, const char *path, struct str text)
{
	const char *counted = text.ptr;
	int line = 1;
	struct regex_match match = { 0 };
	for (size_t count = 0; regex_next(regex, text, &match); count++) {
		if (count == MAX_LINES)
			return false;
		for (; counted < match.groups[0].ptr; counted++)
			line += *counted == '\n';
		const char *message =
			str_format(scan->arena, "has '%s'", text_line(scan->arena, match.groups[0], 120));
		rule_report(scan, rule_finding(scan, path, line, message, "Remove it."));
		size_t next_line = line_end(text, (size_t)(counted - text.ptr)) + 1;
		match.next = next_line > match.next ? next_line : match.next;
	}
	return !match.gave_up;
}

static void read_and_search(struct rule_scan *scan, struct regex *regex, const char *path,
			    const char *absolute)
{
	struct arena scratch = { 0 };
	struct str text = str_of("");
	bool was_read = file_read(&scratch, absolute, MAX_FILE, &text, NULL);
	text = encoding_decode(&scratch, text);
	bool is_binary = memchr(text.ptr, '\0', str_take(text, 8 * KB).len);
	if (!was_read || (!is_binary && !search_file(scan, regex, path, text)))
		strings_add(scan->arena, &scan->unread, path);
	arena_free(&scratch);
}

void rule_judge_text(struct rule_scan *scan)
{
	const struct sensor_input *input = scan->context->input;
	struct regex *regex =
		regex_builtin(scan->arena, str_format(scan->arena, "(*ANYCRLF)%s", scan->rule->never));
	vec_each(path, input->edited ? input->edited : input->files) {
		/* The config spells the text out, and the baseline quotes it. */
		if (!glob_list_covers(&scan->rule->patterns, *path) || str_starts(str_of(*path), ".harness/"))
			continue;
		const char *absolute = repo_path(scan->arena, input->repo, *path);
		if (!file_is_regular(absolute))
			continue;
		scan->result.applies = true;
		if (!rule_excepts(scan, *path, NULL))
			read_and_search(scan, regex, *path, absolute);
	}
	if (!scan->result.applies && !input->edited)
		rule_report_no_match(scan, &scan->rule->patterns, "file");
}

static const char *first_covered(const struct rule_scan *scan, const struct strings *patterns,
				 const struct strings *paths)
{
	vec_each(path, paths)
		if (glob_list_covers(patterns, *path) && !rule_excepts(scan, *path, NULL))
			return *path;
	return NULL;
}

/* Without a branch to compare with, the diff is what is uncommitted. */
static bool read_diff(struct rule_scan *scan, struct strings *paths, struct error *err)
{
	const struct repo *repo = scan->context->input->repo;
	const char *base = scan->context->input->base;
	if (base || (base = diff_merge_base(scan->arena, repo, err)))
		return diff_paths_since(scan->arena, repo, base, paths, err);
	const struct snapshot *snapshot = snapshot_take(scan->arena, repo->root, NULL);
	if (snapshot)
		*paths = snapshot_paths(scan->arena, &snapshot->dirty);
	return snapshot && (paths->len || scan->context->changed || !scan->context->in_ci);
}

void rule_judge_together(struct rule_scan *scan)
{
	const struct rule *rule = scan->rule;
	const struct rule_context *context = scan->context;
	struct strings diff = { 0 };
	struct error err;
	/* After one edit the other file may simply be next. */
	if (context->input->edited)
		return;
	scan->result.applies = true;
	if (!read_diff(scan, &diff, &err)) {
		scan->result.gap = str_dup(scan->arena, str_of(err.message));
		return;
	}
	const char *trigger =
		first_covered(scan, &rule->patterns, context->changed ? context->changed : &diff);
	if (context->changed)
		strings_add_all(scan->arena, &diff, context->changed);
	if (!trigger && !first_covered(scan, &rule->patterns, context->input->files))
		rule_report_no_match(scan, &rule->patterns, "file");
	if (!trigger || first_covered(scan, &rule->targets, &diff))
		return;
	const char *also = strings_prose(scan->arena, &rule->targets, "or");
	vec_push(scan->arena, &scan->result.findings,
		 rule_finding(scan, trigger, 1, str_format(scan->arena, "changed, but %s did not", also),
			      "Make the change that goes with it."));
}
