#include "setup/detect_share.h"

#include "base/path.h"
#include "setup/detect_task.h"

bool share_has_checks(const struct part *part)
{
	vec_each(proposal, &part->proposals)
		if (proposal->command.stages & STAGE_BIT(STAGE_CI))
			return true;
	return false;
}

static void add_need(struct part *part, struct part *needed)
{
	vec_each(known, &part->needs)
		if (*known == needed)
			return;
	if (needed != part)
		vec_push(part->arena, &part->needs, needed);
}

static bool has_step(const struct part *part, const struct proposal *proposal, const char *pattern)
{
	vec_each(step, &proposal->steps)
		if (part_matches(part, pattern, *step))
			return true;
	return false;
}

static void take_over(struct part *part, struct proposal target)
{
	if (part->activate && !has_step(part, &target, "\\b(?:uv|poetry|bundle) (?:run|exec)\\b|venv/")) {
		target.command.run = str_format(part->arena, "%s%s", part->activate, target.command.run);
		if (target.fix)
			target.fix = str_format(part->arena, "%s%s", part->activate, target.fix);
	}
	part_withdraw(part, target.command.name);
	vec_push(part->arena, &part->proposals, target);
}

/*
 * A target of make or just replaces the command of each part in its folder whose tools it runs. One that
 * runs no known tool goes to the folder's only part. False if it stays where it is.
 */
static bool hand_over(const struct part *runner, const struct proposal *target)
{
	VEC(struct part *) neighbours = { 0 }, users = { 0 };
	vec_each(other, &runner->survey->parts) {
		if (!same((*other)->path, runner->path) || (*other)->stack->only_runs_tasks)
			continue;
		vec_push(runner->arena, &neighbours, *other);
		if (has_step(runner, target, (*other)->stack->tools))
			vec_push(runner->arena, &users, *other);
	}
	if (!users.len && neighbours.len != 1)
		return false;
	struct part *heir = users.len ? users.items[0] : neighbours.items[0];
	const struct proposal *own = part_proposal(heir, target->command.name);
	if (own && own->from_task && users.len < 2)
		return true;
	vec_each(user, &users)
		part_withdraw(*user, target->command.name);
	take_over(heir, *target);
	return true;
}

static bool is_taken_by_earlier_runner(const struct part *runner, const char *name)
{
	for (struct part **other = runner->survey->parts.items; *other != runner; other++)
		if (same((*other)->path, runner->path) && (*other)->stack->only_runs_tasks &&
		    part_proposal(*other, name))
			return true;
	return false;
}

static void hand_over_targets(struct part *runner)
{
	for (size_t i = runner->proposals.len; i-- > 0;) {
		const struct proposal *target = &runner->proposals.items[i];
		if (is_taken_by_earlier_runner(runner, target->command.name) || hand_over(runner, target))
			part_withdraw(runner, target->command.name);
	}
}

static bool covers(const struct part *part, const struct proposal *proposal, const struct part *inner)
{
	if (!part_holds(part, inner))
		return false;
	bool is_member = inner->workspace == part;
	/* Two builds at once would write the same files. */
	if (is_member && same(proposal->command.name, "build"))
		return true;
	vec_each(step, &proposal->steps) {
		if (step_enters(part, *step, inner) || (is_member && part_matches(part, part->sweeps, *step)))
			return true;
		if (!part_matches(part, inner->stack->tools, *step) || strstr(*step, "--ignore"))
			continue;
		if (step_names_folder(*step, path_inside(part->path, inner->path)))
			return true;
	}
	return false;
}

/* Whether each step only starts the same check in parts further down, which have it themselves. */
static bool only_delegates(const struct part *part, const struct proposal *proposal)
{
	vec_each(step, &proposal->steps) {
		bool delegates = false;
		vec_each(inner, &part->survey->parts)
			delegates |= part_proposal(*inner, proposal->command.name) &&
				     step_enters(part, *step, *inner);
		if (!delegates)
			return false;
	}
	return proposal->steps.len;
}

static void share_with_inner_parts(struct part *part)
{
	for (size_t i = part->proposals.len; i-- > 0;) {
		const struct proposal *proposal = &part->proposals.items[i];
		if (!proposal->command.stages || command_takes_files(&proposal->command))
			continue;
		if (only_delegates(part, proposal)) {
			part_withdraw(part, proposal->command.name);
			continue;
		}
		vec_each(inner, &part->survey->parts) {
			bool covered = covers(part, proposal, *inner);
			if (covered)
				part_withdraw(*inner, proposal->command.name);
			bool may_read = (*inner)->workspace == part ||
					(proposal->from_task && part_holds(part, *inner));
			if (covered || (may_read && proposal->command.stages & STAGE_BIT(STAGE_CI)))
				add_need(part, *inner);
		}
	}
}

static void link_dependencies(struct part *part)
{
	strings_sort(&part->depends);
	vec_each(other, &part->survey->parts) {
		const char *package = (*other)->package;
		if ((*other)->stack == part->stack &&
		    strings_have_sorted(&part->depends, package ? package : (*other)->path))
			add_need(part, *other);
	}
	/*
	 * The lock file and shared settings are the workspace's. One with checks needs its members, and both
	 * ways round every change selects everything: that is worth it only to wait for its build.
	 */
	if (part->workspace && share_has_checks(part) &&
	    (!share_has_checks(part->workspace) || part_proposal(part->workspace, "build")))
		add_need(part, part->workspace);
}

void share_checks(struct survey *survey)
{
	vec_each(part, &survey->parts)
		if ((*part)->stack->only_runs_tasks)
			hand_over_targets(*part);
	vec_each(part, &survey->parts)
		share_with_inner_parts(*part);
	vec_each(part, &survey->parts) {
		if (!part_proposal(*part, "test"))
			part_withdraw(*part, "test-changed");
		link_dependencies(*part);
	}
}
