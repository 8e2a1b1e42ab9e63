/* After a tool call: check what was edited, and say so, once, when the work goes round in circles. */
#include <ctype.h>

#include "agents/unattended.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "check/report.h"
#include "flow/handover.h"
#include "hook/handlers.h"

#define MANY_EDITS 8
#define SAME_STATES 3
#define MAX_TRAILS 500
#define EDIT_BUDGET_MS 45000 /* below the shortest hook timeout that an agent has by default */

/* Returns how often the trail has now been in this state. */
static size_t record_state(struct arena *arena, struct session_trail *trail, struct str content)
{
	const char *state = str_format(arena, "%.8s", hash_of(arena, content));
	if (trail->states.len < MANY_EDITS)
		strings_add(arena, &trail->states, state);
	size_t times = 0;
	vec_each(seen, &trail->states)
		times += same(*seen, state);
	return times;
}

static void nudge(struct hook *hook, struct session_trail *trail, const char *subject, const char *text)
{
	if (trail->nudged)
		return;
	trail->nudged = true;
	hook_tell_model(hook, text);
	hook_journal(hook, (struct journal_entry){ "nudge", .subject = subject, .verdict = REVISE,
						   .rule = "loop", .message = text });
}

static void follow_edit(struct hook *hook, struct session *session, const char *file)
{
	struct arena *arena = hook->arena;
	const char *path = repo_path(arena, hook->repo, file);
	struct session_trail *trail = session_trail(arena, &session->edits, file);
	trail->stamp = file_stamp(arena, path);
	struct str content = str_of(trail->stamp);
	file_read(arena, path, MB, &content, NULL);
	if (record_state(arena, trail, content) >= SAME_STATES || trail->states.len == MANY_EDITS)
		nudge(hook, trail, file,
		      str_format(
			      arena,
			      "rein: you have edited %s %zu times in this turn. If you are going round in circles, "
			      "step back: find the cause before the next edit, or tell the user what blocks you.",
			      text_line(arena, str_of(file), 200), trail->states.len));
}

/* Times and process numbers differ between runs that fail in the same way. */
static struct str without_digits(struct arena *arena, struct str output)
{
	struct buf text = { .arena = arena };
	for (size_t i = 0; i < output.len; i++)
		if (!isdigit((unsigned char)output.ptr[i]))
			buf_putc(&text, output.ptr[i]);
	return buf_str(&text);
}

static void follow_command(struct hook *hook, struct session *session)
{
	struct arena *arena = hook->arena;
	const struct tool_call *tool = &hook->event.tool;
	const char *subject = str_format(arena, "%.16s", hash_of(arena, tool->command));
	if (!tool->failed) {
		vec_each(trail, &session->failures)
			if (same(trail->subject, subject))
				trail->states.len = 0;
		return;
	}
	if (session->failures.len >= MAX_TRAILS)
		return;
	struct session_trail *trail = session_trail(arena, &session->failures, subject);
	size_t times =
		record_state(arena, trail, without_digits(arena, text_tail(tool->output, 100, 8 * KB)));
	if (times >= SAME_STATES || trail->states.len == MANY_EDITS)
		nudge(hook, trail, tool->command.ptr,
		      str_format(
			      arena,
			      "rein: this command has failed %zu times, and you may be going round in circles. Step "
			      "back: read the error and try another way, or tell the user what blocks you.",
			      trail->states.len));
}

static struct strings edited_files(struct hook *hook)
{
	struct strings files = { 0 };
	vec_each(path, &hook->event.tool.paths) {
		const char *real = path_resolve(hook->arena, path_normalize(hook->arena, *path));
		const char *inside = path_inside(hook->repo->root, real);
		if (inside)
			strings_add(hook->arena, &files, inside);
	}
	strings_sort(&files);
	return files;
}

static void check_edit(struct hook *hook, struct strings files)
{
	struct arena *arena = hook->arena;
	struct check_request request = { .stage = STAGE_EDIT, .files = files, .budget_ms = EDIT_BUDGET_MS };
	struct check_report *report = check_run(arena, hook->repo, &hook->config, &request);
	if (!report->checks.len)
		return;
	hook_journal(hook, report_journal_entry(arena, &hook->config, report, "after-tool"));

	/* A missing tool is not the agent's to mend, and it would hear of it after every edit. */
	bool found_faults = false;
	vec_each(check, &report->checks)
		found_faults |= check->verdict == REVISE;
	if (found_faults)
		hook_tell_model(hook, str_format(arena, "rein checked your edit.\n%s",
						 report_text(arena, report, REPORT_BOUNDED)));
}

static void remind_of_time(struct hook *hook)
{
	const char *text =
		unattended_is_read_only()
			? "rein: four fifths of your time are gone. Give your answer now, with what you have checked."
			: "rein: four fifths of your time are gone. Start nothing new: verify what you have with "
			  "`rein check`, mend what fails, and end your turn.";
	hook_tell_model(hook, text);
	hook_journal(hook, (struct journal_entry){ "nudge", .verdict = REVISE, .rule = "time-budget",
						   .message = text });
}

void hook_after_tool(struct hook *hook)
{
	if (unattended_needs_reminder(hook->arena))
		remind_of_time(hook);
	const struct tool_call *tool = &hook->event.tool;
	struct strings files =
		tool->kind == TOOL_EDIT && !tool->failed ? edited_files(hook) : (struct strings){ 0 };
	if (!files.len && tool->kind != TOOL_SHELL)
		return;

	struct session *session = hook_open_session(hook);
	session->at_work = true;
	session->last_tool_ms = clock_wall_ms();
	if (tool->kind == TOOL_SHELL) {
		/* The command may have mended what no file shows, such as a missing package. */
		session->refused_tree = NULL;
		const char *handover = handover_find(hook->arena, tool->output);
		if (handover)
			session->handover = handover;
		else
			follow_command(hook, session);
	}
	vec_each(file, &files)
		if (session->edits.len < MAX_TRAILS)
			follow_edit(hook, session, *file);
	session_close(hook->arena, session);
	if (files.len)
		check_edit(hook, files);
}
