#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "cli/experiment_view.h"
#include "cli/prune_view.h"
#include "cli/term.h"
#include "insight/gc.h"

#define DEFAULT_MARGIN 0.1

/* Gives each component what `rein gc` finds in it. Returns what could not be judged. */
static struct strings gather_evidence(const struct lab *lab, struct prunables *all)
{
	struct arena *arena = lab->arena;
	struct survey survey =
		survey_run(arena, &(struct survey_request){ lab->repo->root, .progress = lab->progress });
	struct gc gc = gc_find(arena, lab->repo, lab->config, &survey);
	term_progress_clear();
	struct findings findings = gc_findings(arena, &gc);
	gc_add_unused_skills(arena, &gc, &findings);
	prunables_blame(arena, lab->repo, all, &findings);
	if (gc.gap)
		strings_add(arena, &gc.notes, str_format(arena, "Not judged: %s.", gc.gap));
	return gc.notes;
}

/* Returns 0, or else an exit status after printing why not. */
static int run_trials(const struct call *call, struct pruning *pruning, struct strings *caveats)
{
	struct arena *arena = call->arena;
	struct pairing *pairing = &pruning->pairing;
	struct prune_plan *plan = &pairing->plan;
	struct tasks *tasks = arena_new(arena, struct tasks);
	struct harness *without = arena_new(arena, struct harness);
	struct strings paths = cli_values(call, "tasks");
	int status = experiment_view_tasks(call, &paths, true, tasks, caveats)
			     ? lab_view_open(call, pairing->lab)
			     : EXIT_USAGE;
	if (status)
		return status;
	if (pruning->component->part == PART_HOOK && !agent_find(pairing->lab->agent))
		return cli_usage_error(
			"%s runs no hooks, so its trials could not miss this one; name another with --agent",
			pairing->lab->agent);
	*without = prunable_removed(arena, plan->with, pruning->component);
	plan->tasks = tasks;
	plan->without = without;
	fprintf(stderr,
		"KEEP takes at least %zu pairs of runs, and REMOVE %zu if no run ever differs; the limit is %zu.\n",
		prune_pairs_needed(PRUNE_KEEP, plan->margin), prune_pairs_needed(PRUNE_REMOVE, plan->margin),
		plan->max_pairs);
	status = experiment_view_estimate(call, pairing);
	if (status)
		return status;
	bool finished = pairing_run(pairing);
	term_progress_clear();
	return finished ? 0 : lab_view_stall(call, pairing->lab, &pairing->stall);
}

static int judge(const struct call *call, struct pruning *pruning, const struct prunables *all)
{
	struct findings evidence = prunables_evidence(call->arena, all, pruning->component);
	struct strings caveats = { 0 };
	bool is_tested = cli_value(call, "tasks") && !pruning->component->guards;
	prune_view_evidence(call, &evidence);
	int status = is_tested ? run_trials(call, pruning, &caveats) : 0;
	if (status)
		return status;
	pruning_conclude(pruning);
	if (is_tested) {
		struct experiment record = pruning_record(pruning);
		record.caveats = caveats;
		experiment_view_keep(pruning->pairing.lab, &record, pruning_verdict(pruning));
	}
	return prune_view_outcome(call, pruning, &evidence, &caveats);
}

static int refuse_name(const struct lab *lab, const struct prunables *all, const char *typed)
{
	vec_each(rule, &lab->config->rules)
		if (same(rule->id, typed))
			return cli_usage_error(
				"%s is a rule of the config, and those are never pruned on pass rate; 'rein gc' finds the dead ones",
				typed);
	struct strings names = { 0 };
	vec_each(component, all)
		strings_add(lab->arena, &names, text_line(lab->arena, str_of(component->name), 200));
	if (!names.len)
		return cli_usage_error("this harness is empty; name the folder of another with --harness");
	return cli_unknown(lab->arena, "component", typed, &names);
}

static bool read_limits(const struct call *call, struct prune_plan *plan)
{
	const char *margin = cli_value(call, "margin");
	char *end = NULL;
	plan->margin = margin ? strtod(margin, &end) : DEFAULT_MARGIN;
	if ((end && *end) || !(plan->margin >= 0.01 && plan->margin <= 0.5)) {
		cli_usage_error(
			"--margin takes a share from 0.01 to 0.5, such as 0.1 for ten points, not '%s'",
			margin);
		return false;
	}
	return experiment_view_pairs(call, &plan->max_pairs);
}

static int run(struct call *call)
{
	if (call->operands.len > 1)
		return cli_usage_error("name one component at a time, since two may cover for each other");
	if (!call->operands.len && cli_value(call, "tasks"))
		return cli_usage_error("--tasks needs a component to test; 'rein prune' lists them");
	struct lab lab;
	struct pruning pruning = { .pairing.lab = &lab };
	struct eval_arm arm;
	const char *folder = cli_value(call, "harness");
	int status = lab_view_read(call, &lab);
	if (status || !read_limits(call, &pruning.pairing.plan) ||
	    !experiment_view_harness(&lab, folder ? folder : "project", &arm))
		return status ? status : EXIT_USAGE;
	pruning.pairing.plan.with = arm.harness;
	struct prunables all = prunables_of(call->arena, arm.harness);
	if (call->operands.len && !(pruning.component = prunables_find(&all, call->operands.items[0])))
		return refuse_name(&lab, &all, call->operands.items[0]);
	struct strings notes =
		!folder || !strcasecmp(folder, "project")
			? gather_evidence(&lab, &all)
			: strings_of(call->arena,
				     WORDS("There is free evidence only for the project's own harness."));
	return pruning.component ? judge(call, &pruning, &all)
				 : prune_view_list(call, arm.name, &all, &notes);
}

const struct cli_command command_prune = {
	.name = "prune",
	.run = run,
	.summary = "test whether a part of the harness still helps",
	.operands = "[COMPONENT]",
	.details =
		"Alone, it lists the harness's components with what is known against each, and spends nothing. With\n"
		"one, it runs tasks with and without it until the answer is KEEP or REMOVE (exit 0), or the budget is\n"
		"spent: INCONCLUSIVE (exit 3). That often takes 100 to 200 runs. The same command goes on where it\n"
		"stopped. It removes nothing itself, and never judges a safety rule by pass rate.",
	.example = "rein prune skills/tdd --tasks ../tasks --max-runs 200",
	.options =
		(const struct option[]){
			{ "tasks", "DIR", "the tasks to try it on; may be repeated" },
			{ "harness", "DIR", "a harness's folder, in place of the project's" },
			{ "margin", "SHARE",
			  "the loss in score that a smaller harness is worth; 0.1 by default" },
			{ "max-pairs", "N", "give up after this many pairs of runs; 200 by default" },
			OPTIONS_LAB,
			OPTION_JSON,
			{ 0 },
		},
};
