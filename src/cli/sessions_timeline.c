/* One session, step by step. */
#include <stdio.h>

#include "base/date.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/sessions_view.h"
#include "cli/term.h"
#include "core/secret.h"
#include "insight/quote.h"

#define MARGIN "                      "
#define LINE_LEN 140
#define PROMPT_LINES 8
#define ANSWER_LINES 4
#define ERROR_LINES 6

/* Masked as a whole, since a private key has many lines. */
static struct str harmless(struct arena *arena, struct str text)
{
	return str_trim(secret_mask(arena, text_plain(arena, text)));
}

/* The margin is only missing before the first row of a step. */
static void add_row(struct buf *out, const char *text)
{
	buf_printf(out, "%s%s\n", out->ptr[out->len - 1] == '\n' ? MARGIN : "", text);
}

static void add_lines(struct buf *out, const char *mark, struct str text, size_t max)
{
	size_t count = 0;
	for (struct str line; str_next_line(&text, &line);)
		if (str_trim(line).len && ++count <= max)
			add_row(out,
				str_format(out->arena, "%s%s", mark, text_line(out->arena, line, LINE_LEN)));
	if (count > max)
		add_row(out, str_format(out->arena, "%s[%s]", mark,
					text_count(out->arena, count - max, "more line")));
}

static const char *subject_of(struct arena *arena, const struct trajectory_call *call, const char *cwd)
{
	struct strings paths = { 0 };
	vec_each(path, &call->paths) {
		const char *inside = cwd ? path_inside(cwd, *path) : NULL;
		strings_add(arena, &paths, inside ? inside : *path);
	}
	if (call->kind == TOOL_SHELL)
		return call->command.ptr;
	return paths.len	? strings_join(arena, &paths, " ")
	       : call->skill	? call->skill
	       : call->subagent ? call->subagent
				: call->arguments.ptr;
}

static void add_call(struct buf *out, const struct trajectory_call *call, const char *cwd)
{
	struct arena *arena = out->arena;
	add_row(out,
		str_format(arena, "%s %s", call->kind == TOOL_SHELL ? "$" : sessions_name(arena, call->name),
			   quote_line(arena, subject_of(arena, call, cwd), LINE_LEN)));
	if (call->end == CALL_SUCCEEDED)
		return;
	const char *end = call->end == CALL_UNKNOWN ? "outcome not recorded"
			  : call->status > 0	    ? str_format(arena, "failed with status %d", call->status)
						    : call_end_name(call->end);
	add_row(out, str_format(arena, "  %s",
				term_paint(arena, call->end == CALL_UNKNOWN ? ABSTAIN : REVISE, end)));
	if (call->end == CALL_UNKNOWN)
		return;
	/* A command explains itself at its end, and a tool at its start. */
	struct str output = harmless(arena, call->output);
	add_lines(out, "  | ", call->status > 0 ? text_tail(output, ERROR_LINES, 2 * KB) : output,
		  ERROR_LINES);
}

static const char *time_of_day(struct arena *arena, int64_t time)
{
	int seconds = (int)(time % DAY_MS / 1000);
	return time ? str_format(arena, "%02d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60)
		    : "";
}

static void print_step(const struct trajectory *trajectory, const struct trajectory_step *step)
{
	struct arena scratch = { 0 };
	struct buf out = { .arena = &scratch };
	buf_printf(&out, "%4td %-8s %-7s ", step - trajectory->steps.items + 1,
		   time_of_day(&scratch, step->time), step_source_name(step->source));
	if (step->compacts)
		add_row(&out, "[the context was summarised]");
	if (step->interrupts)
		add_row(&out, "[interrupted]");
	else
		add_lines(&out, "", harmless(&scratch, step->message),
			  step->source == SOURCE_USER ? PROMPT_LINES : ANSWER_LINES);
	vec_each(call, &step->calls)
		add_call(&out, call, trajectory->cwd);
	if (out.ptr[out.len - 1] != '\n')
		add_row(&out, "[no text]");
	printf("%s%s", step->source == SOURCE_USER && step > trajectory->steps.items ? "\n" : "",
	       buf_cstr(&out));
	arena_free(&scratch);
}

static void print_fact(struct arena *arena, const char *label, const char *text)
{
	if (text && *text)
		printf("%-9s %s\n", label, sessions_name(arena, text));
}

void sessions_print_timeline(struct arena *arena, const struct survey *survey,
			     const struct trajectory *trajectory)
{
	print_fact(arena, "session", trajectory->session);
	print_fact(arena, "parent", trajectory->parent);
	vec_each(other, &survey->sessions)
		if (other->head.parent && same(other->head.parent, trajectory->session))
			print_fact(arena, "subagent", other->head.session);
	print_fact(arena, "agent",
		   str_format(arena, "%s %s", trajectory->agent, str_of(trajectory->version).ptr));
	print_fact(arena, "model", trajectory->model);
	if (trajectory->started)
		printf("%-9s %s UTC\n", "started", date_minute(arena, trajectory->started));
	print_fact(arena, "folder", trajectory->cwd);
	print_fact(arena, "branch", trajectory->branch);
	print_fact(arena, "file", trajectory->source);
	printf("%-9s %s; %s\n\n", "used", text_count(arena, (size_t)trajectory->tool_calls, "tool call"),
	       sessions_tokens(arena, &trajectory->usage));
	vec_each(step, &trajectory->steps)
		print_step(trajectory, step);
}
