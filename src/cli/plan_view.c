#include "cli/plan_view.h"

#include <stdio.h>

#include "base/text.h"
#include "cli/term.h"

void plan_say(const struct call *call, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	FILE *stream = cli_flag(call, "json") ? stderr : stdout;
	vfprintf(stream, format, args);
	fflush(stream);
	va_end(args);
}

/* How many steps are shown as one with `step`; 0 if an earlier one stands for it. */
static size_t count_group(const struct plan *plan, const struct step *step)
{
	size_t count = 0;
	vec_each(other, &plan->steps) {
		if (other != step && (!step->group || !same(other->group, step->group)))
			continue;
		if (other < step)
			return 0;
		count++;
	}
	return count;
}

void plan_show_steps(const struct call *call, const struct plan *plan)
{
	vec_each(step, &plan->steps) {
		size_t count = step->purpose ? count_group(plan, step) : 0;
		if (count > 1)
			plan_say(call, "  %s  %-27s %s, in %zu files\n", plan_action_name(step->action),
				 str_format(call->arena, "%s/rein-*", step->group), step->purpose, count);
		else if (count)
			plan_say(call, "  %s  %-27s %s\n", plan_action_name(step->action),
				 text_line(call->arena, str_of(step->path), 1000), step->purpose);
	}
}

void plan_show_remarks(const struct call *call, const struct plan *plan)
{
	struct buf out = { .arena = call->arena };
	vec_each(note, &plan->notes)
		buf_add_indented(&out, "", text_plain(call->arena, str_of(*note)));
	findings_format(&out, &plan->left, plan->left.len);
	plan_say(call, "%s", buf_cstr(&out));
}

bool plan_may_ask(const struct call *call)
{
	return !cli_flag(call, "yes") && !cli_flag(call, "dry-run") && term_is_interactive();
}

static enum verdict verdict_of(const struct plan *plan)
{
	return plan->left.len ? REVISE : APPROVE;
}

bool plan_confirm(const struct call *call, const struct plan *plan, int *status)
{
	bool dry_run = cli_flag(call, "dry-run");
	if (!dry_run && cli_flag(call, "yes"))
		return true;
	if (plan_may_ask(call) && term_confirm("Go ahead?", true))
		return true;
	plan_show_remarks(call, plan);
	json_object *report = plan_report(plan, false);
	if (!dry_run)
		json_put_string(report, "verdict", verdict_name(ABSTAIN));
	*status = plan_finish(call, plan, report);
	if (dry_run)
		plan_say(call, "This was a dry run: nothing was changed.\n");
	else if (plan_may_ask(call))
		*status = cli_usage_error("nothing was changed");
	else
		*status = cli_usage_error(
			"nothing was changed, since there is no terminal to ask on; pass --yes");
	return false;
}

json_object *plan_report(const struct plan *plan, bool applied)
{
	json_object *report = cli_json_report(plan->arena, verdict_of(plan), &plan->left);
	json_put_bool(report, "applied", applied);
	json_object *files = json_put_array(report, "files");
	vec_each(step, &plan->steps) {
		if (!step->purpose)
			continue;
		json_object *item = json_put_object(files, NULL);
		json_put_string(item, "path", step->path);
		json_put_string(item, "action", plan_action_name(step->action));
		json_put_string(item, "purpose", step->purpose);
	}
	json_put_strings(report, "notes", &plan->notes);
	return report;
}

int plan_finish(const struct call *call, const struct plan *plan, json_object *report)
{
	if (cli_flag(call, "json"))
		cli_print_json(call->arena, report);
	return verdict_exit_status(verdict_of(plan));
}

int plan_finish_idle(const struct call *call, const struct plan *plan, const char *message)
{
	plan_show_remarks(call, plan);
	plan_say(call, "%s\n", message);
	return plan_finish(call, plan, plan_report(plan, false));
}

int plan_carry_out(const struct call *call, const struct plan *plan)
{
	struct error err;
	if (!plan_apply(plan, &err))
		return cli_usage_error("%s", err.message);
	plan_show_remarks(call, plan);
	plan_say(call, plan->left.len ? "Done, but for what is named above.\n" : "Done.\n");
	return plan_finish(call, plan, plan_report(plan, true));
}
