#include "cli/plan_view.h"

#include <stdio.h>

#include "base/path.h"
#include "base/text.h"
#include "cli/term.h"

#define MOST_ALIKE 4 /* files of one name and purpose that are listed one by one */

void plan_say(const struct call *call, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	FILE *stream = cli_flag(call, "json") ? stderr : stdout;
	vfprintf(stream, format, args);
	fflush(stream);
	va_end(args);
}

struct row {
	const struct step *step; /* the first that it stands for */
	const char *name;
	size_t count;
};

static bool is_alike(const struct step *a, const struct step *b)
{
	if (a->action != b->action || !same(a->purpose, b->purpose) || !same(a->group, b->group))
		return false;
	return a->group || same(path_name(a->path), path_name(b->path));
}

/* A count of 0 means that the step has no row of its own. */
static struct row row_of(const struct plan *plan, const struct step *step)
{
	struct row row = { step, step->path, 1 };
	size_t earlier = 0, alike = 0;
	vec_each(other, &plan->steps) {
		alike += is_alike(other, step);
		earlier += other < step && is_alike(other, step);
	}
	if (alike > (step->group ? 1 : MOST_ALIKE)) {
		row.name =
			step->group ? step->group : str_format(plan->arena, "**/%s", path_name(step->path));
		row.count = earlier ? 0 : alike;
	}
	row.name = text_line(plan->arena, str_of(row.name), 1000);
	return row;
}

void plan_show_steps(const struct call *call, const struct plan *plan)
{
	VEC(struct row) rows = { 0 };
	size_t width = 0;
	vec_each(step, &plan->steps) {
		struct row row = step->purpose ? row_of(plan, step) : (struct row){ 0 };
		if (!row.count)
			continue;
		vec_push(call->arena, &rows, row);
		width = strlen(row.name) > width ? strlen(row.name) : width;
	}
	vec_each(row, &rows)
		plan_say(call, "  %s  %-*s  %s%s\n", plan_action_name(row->step->action), (int)width,
			 row->name, row->step->purpose,
			 row->count > 1 ? str_format(call->arena, ", in %zu files", row->count) : "");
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
	if (dry_run) {
		plan_say(call, "This was a dry run; nothing was changed.\n");
	} else if (plan_may_ask(call)) {
		plan_say(call, "Nothing was changed.\n");
		*status = verdict_exit_status(ABSTAIN);
	} else {
		*status = plan_refuse_unasked();
	}
	return false;
}

int plan_refuse_unasked(void)
{
	return cli_usage_error("nothing was changed, since there is no terminal to ask on; pass --yes");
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

int plan_conduct(const struct call *call, const struct repo *repo, plan_maker *make, const char *idle)
{
	struct plan shown = { call->arena, repo }, plan = shown;
	if (!make(call, &shown))
		return EXIT_USAGE;
	if (!shown.steps.len)
		return plan_finish_idle(call, &shown, idle);

	plan_say(call, "Plan for %s:\n", repo->root);
	plan_show_steps(call, &shown);
	vec_each(line, &shown.additions)
		plan_say(call, "          + %s\n", *line);
	int status;
	if (!plan_confirm(call, &shown, &status))
		return status;

	/* Planned anew, since files may have been edited while the question stood. */
	plan_lock(repo);
	struct error err;
	if (!make(call, &plan))
		return EXIT_USAGE;
	if (!plan_apply(&plan, &err))
		return plan_fail(call, &err);
	plan_show_remarks(call, &plan);
	plan_say(call, plan.left.len ? "Done, but for what is named above.\n" : "Done.\n");
	return plan_finish(call, &plan, plan_report(&plan, true));
}

int plan_fail(const struct call *call, const struct error *err)
{
	return cli_usage_error("%s; mend that, and run 'rein %s' again", err->message, call->command->name);
}
