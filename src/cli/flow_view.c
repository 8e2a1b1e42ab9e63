#include "cli/flow_view.h"

#include <stdio.h>

#include "base/text.h"
#include "cli/term.h"

#define MAX_NAMED 300

static void show(const char *text, bool stays, void *context)
{
	(void)context;
	term_progress(stays ? "" : text);
	if (stays)
		fprintf(stderr, "%s\n", text);
}

struct progress view_progress(void)
{
	return (struct progress){ show };
}

/* NULL after printing what is wrong. */
static const char *change_of(const struct call *call, const struct repo *repo)
{
	struct arena *arena = call->arena;
	const char *named = call->operands.len ? call->operands.items[0] : run_of_worktree(arena, repo);
	if (named && call->operands.len < 2)
		return named;
	struct strings open = named ? call->operands : flow_open_changes(arena, repo);
	if (open.len == 1)
		return open.items[0];
	if (open.len)
		cli_usage_error("name one change: %s",
				text_line(arena, str_of(strings_prose(arena, &open, "or")), MAX_NAMED));
	else
		cli_usage_error("no change is open; 'rein triage REQUEST' opens one");
	return NULL;
}

bool view_try_open(struct call *call, enum flow_access access, struct flow *flow, const char **change,
		   struct outcome *outcome)
{
	const struct repo *repo = cli_state_repo(call);
	if (!repo)
		return false;
	if (!(*change = change_of(call, repo)))
		return false;
	*outcome = flow_open(call->arena, repo, *change, access, flow);
	flow->asker.agent = cli_value(call, "agent");
	flow->asker.progress = view_progress();
	struct error err;
	if (outcome_ok(outcome) && flow->asker.agent &&
	    !headless_choose(call->arena, flow->repo, &flow->config, flow->asker.agent, &err))
		*outcome =
			outcome_misuse(outcome_of(call->arena, ABSTAIN, "no-agent", NULL, "%s", err.message));
	return true;
}

int view_open(struct call *call, enum flow_access access, struct flow *flow)
{
	const char *change;
	struct outcome outcome;
	if (!view_try_open(call, access, flow, &change, &outcome))
		return EXIT_USAGE;
	return outcome_ok(&outcome) ? 0 : view_outcome(call, change, &outcome);
}

json_object *view_json(struct arena *arena, const char *change, const struct outcome *outcome)
{
	struct findings findings = { 0 };
	if (!outcome_ok(outcome))
		vec_push(arena, &findings,
			 { outcome->rule, .message = outcome->message, .fix = outcome->fix });
	json_object *report = cli_json_report(arena, outcome->verdict, &findings);
	json_put_string(report, "change", change);
	json_put_string(report, "message", outcome->message);
	return report;
}

int view_outcome(const struct call *call, const char *change, const struct outcome *outcome)
{
	struct arena *arena = call->arena;
	struct str message = text_plain(arena, str_trim(str_of(outcome->message)));
	const char *fix =
		outcome->fix ? str_format(arena, "\n%s", text_plain(arena, str_of(outcome->fix)).ptr) : "";
	term_progress_clear();
	if (cli_flag(call, "json"))
		cli_print_json(arena, view_json(arena, change, outcome));
	if (outcome->misuse)
		return cli_usage_error("%s%s", message.ptr, fix);
	if (!cli_flag(call, "json"))
		printf("%s: %s%s\n", term_paint(arena, outcome->verdict, verdict_name(outcome->verdict)),
		       message.ptr, fix);
	return verdict_exit_status(outcome->verdict);
}
