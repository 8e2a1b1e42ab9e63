#include "cli/sessions_view.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/date.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/cli.h"
#include "insight/quote.h"

#define SHOWN_PATTERNS 3
#define SHOWN_SESSIONS 10
#define SHOWN_UNREAD 10
#define SHOWN_ID 13
#define SHOWN_TITLE 40

const char *sessions_name(struct arena *arena, const char *text)
{
	return quote_line(arena, text, KB);
}

const char *sessions_tokens(struct arena *arena, const struct usage *usage)
{
	if (!usage->known)
		return "no token counts";
	return str_format(arena, "%s input, %s cached and %s output tokens",
			  text_rounded(arena, usage->input), text_rounded(arena, usage->cached),
			  text_rounded(arena, usage->output));
}

static void note(struct arena *arena, struct strings *notes, int64_t count, const char *noun,
		 const char *rest)
{
	if (count)
		strings_add(arena, notes,
			    str_format(arena, "%s%s", text_count(arena, (size_t)count, noun), rest));
}

static void format_troubles(struct buf *out, const struct survey *survey)
{
	struct arena *arena = out->arena;
	struct strings skipped = { 0 }, mended = { 0 };
	note(arena, &skipped, survey->damage.broken_lines, "broken line", "");
	note(arena, &skipped, survey->damage.unknown_records, "record", " of an unknown type");
	note(arena, &skipped, survey->other_files, "file", " of another kind");
	note(arena, &mended, survey->damage.invalid_text, "line", " with broken UTF-8");
	note(arena, &mended, survey->damage.oversized_lines, "line", " of over 8 MB");
	if (skipped.len)
		buf_printf(out, "Passed over: %s.\n", strings_prose(arena, &skipped, "and"));
	if (mended.len)
		buf_printf(out, "Read in part: %s.\n", strings_prose(arena, &mended, "and"));
	findings_format(out, &survey->unread, SHOWN_UNREAD);
}

void sessions_warn(struct arena *arena, const struct survey *survey)
{
	struct buf out = { .arena = arena };
	format_troubles(&out, survey);
	fputs(buf_cstr(&out), stderr);
}

static void format_patterns(struct buf *out, const struct patterns *patterns, bool all)
{
	size_t shown = all || patterns->len < SHOWN_PATTERNS ? patterns->len : SHOWN_PATTERNS;
	if (!shown)
		buf_puts(out, "No recurring mistake was found.\n");
	else if (shown < patterns->len)
		buf_printf(out, "Most worth fixing, of %zu recurring mistakes:\n\n", patterns->len);
	else
		buf_puts(out, "Worth fixing:\n\n");
	patterns_format(out, patterns, shown);
}

static void format_row(struct buf *out, const struct session_summary *summary)
{
	struct arena scratch = { 0 };
	const struct trajectory *head = &summary->head;
	const struct usage *usage = &head->usage;
	const char *row = str_format(
		&scratch, "%-*.*s  %-16s  %-8s  %5lld  %6lld  %6lld  %6s  %s", SHOWN_ID,
		STR_ARG(text_head(str_of(head->session ? sessions_name(&scratch, head->session) : "-"),
				  SHOWN_ID)),
		head->started ? date_minute(&scratch, head->started) : "-",
		quote_line(&scratch, head->agent, 20), (long long)head->tool_calls,
		(long long)summary->failed_calls, (long long)summary->denied_calls,
		usage->known ? text_rounded(&scratch, usage->input + usage->cached + usage->output) : "-",
		summary->role ? str_format(&scratch, "(rein's %s)", summary->role)
			      : text_line(&scratch, str_of(summary->title), SHOWN_TITLE));
	buf_add(out, str_trim(str_of(row)));
	buf_putc(out, '\n');
	arena_free(&scratch);
}

/* Subagents are left to --all, unless there is nothing else. */
static size_t format_table(struct buf *out, const struct survey *survey, size_t subagents, bool all)
{
	bool every_kind = all || subagents == survey->sessions.len;
	size_t listed = survey->sessions.len - (every_kind ? 0 : subagents);
	size_t skipped = all || listed < SHOWN_SESSIONS ? 0 : listed - SHOWN_SESSIONS, seen = 0;
	buf_printf(out, "\n%-*s  %-16s  %-8s  %5s  %6s  %6s  %6s  %s\n", SHOWN_ID, "ID", "STARTED (UTC)",
		   "AGENT", "CALLS", "FAILED", "DENIED", "TOKENS", "PROMPT");
	vec_each(summary, &survey->sessions)
		if ((every_kind || !summary->head.parent) && seen++ >= skipped)
			format_row(out, summary);
	return listed - skipped;
}

void sessions_print_text(struct arena *arena, const struct survey *survey, bool all)
{
	struct buf out = { .arena = arena };
	struct session_summary total = survey_total(survey);
	size_t subagents = survey_subagents(survey);
	format_patterns(&out, &survey->patterns, all);
	size_t shown = format_table(&out, survey, subagents, all);
	buf_printf(&out, "\n%s", text_count(arena, survey->sessions.len - subagents, "session"));
	if (subagents)
		buf_printf(&out, " and %s", text_count(arena, subagents, "subagent"));
	buf_printf(&out, " in %s: %s (%lld failed, %lld denied); %s.\n",
		   text_count(arena, (size_t)survey->files, "file"),
		   text_count(arena, (size_t)total.head.tool_calls, "tool call"),
		   (long long)total.failed_calls, (long long)total.denied_calls,
		   sessions_tokens(arena, &total.head.usage));
	format_troubles(&out, survey);
	bool has_more = shown < survey->sessions.len || (!all && survey->patterns.len > SHOWN_PATTERNS);
	buf_printf(&out, "Add --show ID for a timeline%s.\n",
		   has_more ? ", or --all for every mistake and session" : "");
	fputs(buf_cstr(&out), stdout);
}

static void put_name(struct arena *arena, json_object *item, const char *key, const char *text)
{
	json_put_string(item, key, text ? sessions_name(arena, text) : NULL);
}

static void put_counts(json_object *item, const struct session_summary *summary)
{
	const struct usage *usage = &summary->head.usage;
	json_put_int(item, "tool_calls", summary->head.tool_calls);
	json_put_int(item, "failed_calls", summary->failed_calls);
	json_put_int(item, "denied_calls", summary->denied_calls);
	json_object *tokens = json_put_object(item, "tokens");
	json_put_int(tokens, "input", usage->input);
	json_put_int(tokens, "cached", usage->cached);
	json_put_int(tokens, "output", usage->output);
	json_put_bool(item, "tokens_known", usage->known);
}

static void print_session(const struct session_summary *summary, const char *separator)
{
	struct arena scratch = { 0 };
	const struct trajectory *head = &summary->head;
	json_object *item = json_new(&scratch);
	put_name(&scratch, item, "id", head->session);
	put_name(&scratch, item, "parent", head->parent);
	put_name(&scratch, item, "agent", head->agent);
	put_name(&scratch, item, "version", head->version);
	put_name(&scratch, item, "model", head->model);
	put_name(&scratch, item, "source", head->source);
	put_name(&scratch, item, "cwd", head->cwd);
	put_name(&scratch, item, "branch", head->branch);
	json_put_string(item, "title", summary->title);
	json_put_string(item, "role", summary->role);
	json_put_string(item, "started", head->started ? clock_format(&scratch, head->started) : NULL);
	json_put_string(item, "ended", head->ended ? clock_format(&scratch, head->ended) : NULL);
	json_put_int(item, "steps", summary->steps);
	put_counts(item, summary);
	printf("%s\n    %s", separator, json_compact(&scratch, item));
	arena_free(&scratch);
}

void sessions_print_json(struct arena *arena, const struct survey *survey)
{
	struct session_summary total = survey_total(survey);
	json_object *report =
		cli_json_report(arena, survey->sessions.len ? APPROVE : ABSTAIN, &survey->unread);
	json_put_int(report, "files", survey->files);
	json_put_int(report, "bytes", survey->bytes);
	json_put_int(report, "other_files", survey->other_files);
	json_object *damage = json_put_object(report, "damage");
	json_put_int(damage, "broken_lines", survey->damage.broken_lines);
	json_put_int(damage, "unknown_records", survey->damage.unknown_records);
	json_put_int(damage, "invalid_text", survey->damage.invalid_text);
	json_put_int(damage, "oversized_lines", survey->damage.oversized_lines);
	put_counts(json_put_object(report, "total"), &total);
	json_put_strings(report, "skills", &survey->skills);
	json_put_strings(report, "subagents", &survey->subagents);
	patterns_to_json(report, &survey->patterns);

	/* One tree of all sessions would take more memory than reading them did. */
	struct str start = str_of(json_pretty(arena, report));
	printf("%.*s,\n  \"sessions\": [", STR_ARG(str_trim(str_take(start, start.len - 1))));
	vec_each(summary, &survey->sessions)
		print_session(summary, summary == survey->sessions.items ? "" : ",");
	puts("\n  ]\n}");
}
