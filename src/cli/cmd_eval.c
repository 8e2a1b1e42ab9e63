#include <stdio.h>

#include "base/clock.h"
#include "base/text.h"
#include "cli/experiment_view.h"
#include "cli/term.h"

#define MAX_RUNS 1000

static void put_split(json_object *parent, const char *key, const struct eval_split *split)
{
	json_object *object = json_put_object(parent, key);
	json_put_int(object, "better", split->better);
	json_put_int(object, "worse", split->worse);
	json_put_int(object, "same", split->same);
	json_put_number(object, "p", split->p);
}

static void print_json(const struct lab *lab, const struct eval_plan *plan, const struct evaluation *found,
		       const struct experiment *record)
{
	static const char *const claims[] = { "nothing", "these-tasks", "such-tasks" };
	json_object *report = cli_json_report(lab->arena, found->verdict, &found->findings);
	json_put_string(report, "summary", found->summary);
	json_put_strings(report, "caveats", &record->caveats);
	experiment_put_arms(report, record);
	json_object *tasks = json_put_array(report, "tasks");
	for (size_t i = 0; i < plan->tasks->len; i++) {
		json_object *task = json_put_object(tasks, NULL);
		json_put_string(task, "name", plan->tasks->items[i].name);
		json_put_string(task, "domain", plan->tasks->items[i].domain);
		for (size_t arm = 0; arm < plan->arm_count; arm++) {
			json_object *tally = arm ? json_put_object(task, "against") : task;
			json_put_int(tally, "runs", found->by_task[i][arm].runs);
			json_put_int(tally, "passed", found->by_task[i][arm].passed);
		}
	}
	if (plan->arm_count == 2) {
		json_object *comparison = json_put_object(report, "comparison");
		json_put_string(comparison, "shown", claims[found->claim]);
		put_split(comparison, "pairs", &found->pairs);
		put_split(comparison, "tasks", &found->tasks);
	}
	lab_view_to_json(report, lab);
	cli_print_json(lab->arena, report);
}

static void print_score(struct arena *arena, const struct experiment_arm *score)
{
	printf("\nWith %s: %s", score->name, eval_score_text(arena, score));
	if (!score->runs) {
		putchar('\n');
		return;
	}
	printf(" (%.0f%%)\n  95%% interval: %.0f-%.0f%% on these tasks, %.0f-%.0f%% on others like them\n",
	       100 * score->rate, 100 * score->rerun_low, 100 * score->rerun_high, 100 * score->low,
	       100 * score->high);
	if (score->reward != score->rate)
		printf("  mean reward: %.3g\n", score->reward);
	printf("  a run: %s, %s\n", clock_duration(arena, score->ms / score->runs),
	       score->tokens < 0 ? "tokens unknown"
				 : text_count(arena, (size_t)(score->tokens / score->runs), "token"));
}

static void print_split(const char *unit, const struct eval_split *split)
{
	printf("  by %s: %ld better, %ld worse, %ld the same (p = %.2g)\n", unit, (long)split->better,
	       (long)split->worse, (long)split->same, split->p);
}

static void print_text(const struct lab *lab, const struct eval_plan *plan, const struct evaluation *found)
{
	struct arena *arena = lab->arena;
	struct buf findings = { .arena = arena };
	findings_format(&findings, &found->findings, 20);
	printf("%s: %s on %s, with %s\n%s", term_paint(arena, found->verdict, verdict_name(found->verdict)),
	       eval_score_text(arena, &found->scores[0]), text_count(arena, plan->tasks->len, "task"),
	       lab->agent, buf_cstr(&findings));
	for (size_t arm = 0; arm < plan->arm_count; arm++)
		print_score(arena, &found->scores[arm]);
	if (plan->arm_count == 2) {
		printf("\n%s\n", found->summary);
		print_split("pair of runs", &found->pairs);
		print_split("task", &found->tasks);
	}
	printf("\nSpent: %s\n", lab_view_spent(lab));
}

static int evaluate(const struct call *call, struct lab *lab, const struct eval_plan *plan,
		    struct experiment *record)
{
	size_t missing = eval_count_missing(lab, plan);
	int status = lab_view_estimate(call, lab, missing, missing);
	if (status)
		return status;
	struct evaluation found;
	struct finding stall;
	if (!eval_run(lab, plan, &found, record, &stall))
		return lab_view_stall(call, lab, &stall);
	term_progress_clear();
	experiment_view_keep(lab, record, found.verdict);
	if (cli_flag(call, "json"))
		print_json(lab, plan, &found, record);
	else
		print_text(lab, plan, &found);
	return verdict_exit_status(found.verdict);
}

static bool read_arms(const struct call *call, const struct lab *lab, struct eval_plan *plan)
{
	const char *against = cli_value(call, "against");
	struct eval_arm *arms = plan->arms;
	plan->arm_count = against ? 2 : 1;
	if (!experiment_view_harness(lab, cli_value(call, "harness"), &arms[0]) ||
	    (against && !experiment_view_harness(lab, against, &arms[1])))
		return false;
	if (!against ||
	    !same(harness_hash(call->arena, arms[0].harness), harness_hash(call->arena, arms[1].harness)))
		return true;
	cli_usage_error(
		"%s and %s are the same, so there is nothing to compare; name another with --harness or --against",
		arms[0].name, arms[1].name);
	return false;
}

static int run(struct call *call)
{
	bool harvests = cli_value(call, "from-commits");
	if (harvests ? experiment_view_refuses(call, WORDS("runs", "harness", "against", "agent", "on"),
					       "does not go with --from-commits")
		     : experiment_view_refuses(call, WORDS("output", "test", "copy"),
					       "goes only with --from-commits"))
		return EXIT_USAGE;
	struct lab lab;
	int status = lab_view_read(call, &lab);
	if (status || harvests)
		return status ? status : eval_from_commits(call, &lab);
	if (!call->operands.len)
		return cli_usage_error(
			"name a folder of tasks, or make one with 'rein eval --from-commits HEAD~50..HEAD --output ../tasks'");

	struct tasks tasks = { 0 };
	struct eval_plan plan = { &tasks };
	struct experiment record = { .subject = strings_join(call->arena, &call->operands, " ") };
	long runs = 1;
	if (!lab_view_count(call, "runs", MAX_RUNS, &runs) || !read_arms(call, &lab, &plan) ||
	    !experiment_view_tasks(call, &call->operands, true, &tasks, &record.caveats))
		return EXIT_USAGE;
	plan.runs = (size_t)runs;
	status = lab_view_open(call, &lab);
	return status ? status : evaluate(call, &lab, &plan, &record);
}

const struct cli_command command_eval = {
	.name = "eval",
	.run = run,
	.summary = "score a harness on tasks, or compare two",
	.operands = "TASK...",
	.details =
		"Runs an agent on each task in a sandbox, and then the task's hidden tests. A TASK is a folder with\n"
		"instruction.md, environment/ and tests/test.sh, or one that holds such folders. Runs cost tokens;\n"
		"each is kept, so the same command goes on where it stopped. It exits 0 if every run passed.\n"
		"--from-commits makes tasks instead, from commits that changed both code and tests, and calls no model.",
	.example = "rein eval ../tasks --runs 3 --against none",
	.options =
		(const struct option[]){
			{ "runs", "N", "runs of each task; 1 by default" },
			{ "harness", "DIR", "the harness to score: a folder, project (the default) or none" },
			{ "against", "DIR", "a second one to compare it with" },
			OPTIONS_LAB,
			{ "from-commits", "RANGE", "make tasks from these commits" },
			{ "output", "DIR", "where to put them" },
			{ "test", "COMMAND", "what runs their hidden tests; by default the config's" },
			{ "copy", "PATH",
			  "add what git lacks, such as node_modules, to each; may be repeated" },
			OPTION_JSON,
			{ 0 },
		},
};
