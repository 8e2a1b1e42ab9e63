#include <stdio.h>

#include "base/text.h"
#include "cli/cli.h"
#include "flow/status.h"
#include "records/halt.h"

static void print_json(struct arena *arena, const struct statuses *list, bool halted)
{
	json_object *report = cli_json_report(arena, APPROVE, &(struct findings){ 0 });
	json_put_bool(report, "halted", halted);
	json_object *changes = json_put_array(report, "changes");
	vec_each(status, list) {
		json_object *item = json_put_object(changes, NULL);
		json_put_string(item, "name", status->change);
		json_put_string(item, "track", status->track);
		json_put_string(item, "step", status->step);
		json_put_string(item, "state", status->state);
		json_put_string(item, "next", status->action);
		json_put_bool(item, "approved", status->approved);
		json_put_bool(item, "running", status->live);
		json_put_bool(item, "stalled", status->stalled);
		json_put_int(item, "tasks", (int64_t)status->tasks);
		json_put_int(item, "tasks_done", (int64_t)status->done);
		json_put_string(item, "worktree", status->worktree);
		json_put_string(item, "branch", status->branch);
		json_put_string(item, "pull_request", status->pull_request);
		json_put_string(item, "note", status->note);
		json_put_int(item, "model_calls", status->model_calls);
		/* An agent that is a command of the user's reports none. */
		if (status->model_calls && !status->tokens)
			json_put_string(item, "tokens", NULL);
		else
			json_put_int(item, "tokens", status->tokens);
	}
	cli_print_json(arena, report);
}

static void add_status(struct buf *out, const struct status *status)
{
	buf_puts(out, status->change);
	if (status->track)
		buf_printf(out, ", track %s", status->track);
	if (status->tasks)
		buf_printf(out, ", %zu of %zu done", status->done, status->tasks);
	buf_printf(out, ": %s\n", status->state);
	if (status->branch)
		buf_printf(out, "  in:   %s, on %s\n", status->worktree, status->branch);
	if (status->note && status->action)
		buf_printf(out, "  note: %s\n", status->note);
	if (status->action)
		buf_printf(out, "  next: %s\n", status->action);
}

static int run(struct call *call)
{
	struct arena *arena = call->arena;
	const struct repo *repo = cli_state_repo(call);
	if (!repo)
		return EXIT_USAGE;
	struct statuses list = status_list(arena, repo);
	bool halted = halt_is_on(arena, repo);
	if (cli_flag(call, "json")) {
		print_json(arena, &list, halted);
		return 0;
	}
	struct buf out = { .arena = arena };
	if (halted)
		buf_puts(&out, "rein is halted; 'rein halt --lift' lets runs go on.\n");
	if (!list.len)
		buf_puts(&out, "No change is open. 'rein triage REQUEST' opens one.\n");
	vec_each(status, &list)
		add_status(&out, status);
	fputs(text_plain(arena, buf_str(&out)).ptr, stdout);
	return 0;
}

const struct cli_command command_status = {
	.name = "status",
	.run = run,
	.summary = "show every open change and its next action",
	.details =
		"Lists the changes of all worktrees: how far each has come, and the command that moves it on.",
	.example = "rein status",
	.options = (const struct option[]){ OPTION_JSON, { 0 } },
};
