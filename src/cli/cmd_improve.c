#include <stdio.h>
#include <strings.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/improve_view.h"
#include "cli/term.h"
#include "improve/demo.h"
#include "improve/task_project.h"

#define SCRIPTED "The agent is a script, not a model, so this shows the method and measures no gain."

static bool read_method(const struct call *call, struct improve_plan *plan)
{
	const char *mode = cli_value(call, "mode");
	long k = cli_flag(call, "demo") ? DEMO_K : 1;
	plan->sequential = mode && !strcasecmp(mode, "sequential");
	if (mode && !plan->sequential && strcasecmp(mode, "parallel") != 0) {
		struct strings valid = strings_of(call->arena, WORDS("parallel", "sequential"));
		cli_unknown(call->arena, "mode", mode, &valid);
		return false;
	}
	bool read = lab_view_count(call, "k", IMPROVE_MAX_K, &k);
	plan->k = (size_t)k;
	plan->full = cli_flag(call, "full");
	plan->no_control = cli_flag(call, "no-control");
	return read;
}

static int add_prompt(const struct call *call, const struct lab *lab, const char *prompt, struct tasks *tasks)
{
	struct task_request request = { prompt, cli_value(call, "check") };
	struct task task;
	struct error err;
	if (!lab->repo)
		return cli_usage_error("a prompt needs a project, and this folder is in no git repository");
	if (!experiment_view_extras(call, lab->repo, &request.extras))
		return EXIT_USAGE;
	progress_doing(&lab->progress, "copying the project");
	bool made = task_of_project(call->arena, lab->repo, lab->config, &request, &task, &err);
	term_progress_clear();
	if (!made)
		return cli_usage_error("%s", err.message);
	if (!task.check)
		fputs("note: the project has no test command, so the choice will be unverified; name one with --check\n",
		      stderr);
	vec_push(call->arena, tasks, task);
	return 0;
}

/* One word is taken for a folder, so that a mistyped path is not paid for as a prompt. */
static bool is_prompt(const char *word)
{
	return !file_exists(word) && strpbrk(word, " \n") && !strchr("/.~", *word) &&
	       str_trim(str_of(word)).len;
}

static int read_tasks(const struct call *call, const struct lab *lab, struct tasks *tasks,
		      struct strings *caveats)
{
	struct strings folders = { 0 }, prompts = { 0 };
	vec_each(word, &call->operands)
		strings_add(call->arena, is_prompt(*word) ? &prompts : &folders, *word);
	if (!call->operands.len)
		return cli_usage_error(
			"name a task's folder, or give a prompt in quotes; --demo shows how it works");
	if (!prompts.len && (cli_value(call, "check") || cli_value(call, "copy")))
		return cli_usage_error(
			"--check and --copy go only with a prompt; a folder has its check in task.toml");
	int status = experiment_view_tasks(call, &folders, false, tasks, caveats) ? 0 : EXIT_USAGE;
	vec_each(prompt, &prompts)
		status = status ? status : add_prompt(call, lab, *prompt, tasks);
	return status;
}

static int improve(const struct call *call, const struct improve_plan *plan, struct strings caveats)
{
	struct arena *arena = call->arena;
	bool is_demo = cli_flag(call, "demo");
	size_t least, most;
	improve_estimate(plan, &least, &most);
	int status = is_demo ? 0 : lab_view_estimate(call, plan->lab, least, most);
	if (status)
		return status;
	struct improvements done = { 0 };
	struct findings findings = { 0 };
	struct finding stall;
	if (!improve_run(plan, &done, &stall))
		return lab_view_stall(call, plan->lab, &stall);
	term_progress_clear();

	enum verdict verdict = improve_judge(arena, &done, &findings);
	struct experiment record = improve_record(plan, &done);
	record.subject =
		is_demo ? "demo" : text_line(arena, str_of(strings_join(arena, &call->operands, " ")), 200);
	record.caveats = caveats;
	record.scripted = is_demo;
	if (is_demo)
		record.summary = str_format(arena, "%s\n" SCRIPTED, record.summary);
	experiment_view_keep(plan->lab, &record, verdict);
	improve_print(call, plan->lab, &done, &record, verdict, &findings);
	return verdict_exit_status(verdict);
}

static int demonstrate(const struct call *call, struct improve_plan plan)
{
	struct lab lab = { call->arena, .unsandboxed = cli_flag(call, "no-sandbox"),
			   .progress = view_progress() };
	struct tasks tasks = { 0 };
	struct finding obstacle;
	struct error err;
	if (call->operands.len)
		return cli_usage_error("--demo brings its own tasks");
	if (!demo_set_up(&lab, &tasks, &err))
		return cli_usage_error("%s", err.message);
	fputs("A demo on two small tasks. " SCRIPTED " It uses no key and no network, and keeps nothing.\n",
	      stderr);
	/* The agent is our own script, so a machine without bubblewrap can still see it run. */
	if (!lab_open(&lab, &obstacle)) {
		fprintf(stderr, "note: %s\n", obstacle.message);
		lab.unsandboxed = true;
		int status = lab_view_open(call, &lab);
		if (status)
			return status;
	}
	plan.lab = &lab;
	plan.tasks = &tasks;
	plan.base = &(struct harness){ 0 };
	return improve(call, &plan, (struct strings){ 0 });
}

static bool has_stray_option(const struct call *call)
{
	if (cli_flag(call, "demo"))
		return experiment_view_refuses(call,
					       WORDS("confirm", "max-pairs", "harness", "check", "copy",
						     "agent", "jobs", "on", "max-runs", "max-tokens",
						     "minutes"),
					       "does not go with --demo");
	if (cli_value(call, "confirm"))
		return experiment_view_refuses(call,
					       WORDS("k", "mode", "full", "no-control", "check", "copy"),
					       "does not go with --confirm");
	return experiment_view_refuses(call, WORDS("max-pairs"), "goes only with --confirm");
}

static int run(struct call *call)
{
	struct lab lab;
	struct tasks tasks = { 0 };
	struct strings caveats = { 0 };
	struct eval_arm base;
	struct improve_plan plan = { &lab, &tasks };
	if (has_stray_option(call) || !read_method(call, &plan))
		return EXIT_USAGE;
	if (cli_flag(call, "demo"))
		return demonstrate(call, plan);
	int status = lab_view_read(call, &lab);
	if (status || !experiment_view_harness(&lab, cli_value(call, "harness"), &base))
		return status ? status : EXIT_USAGE;
	if (cli_value(call, "confirm"))
		return improve_confirm(call, &lab, base.harness);
	plan.base = base.harness;
	status = read_tasks(call, &lab, &tasks, &caveats);
	status = status ? status : lab_view_open(call, &lab);
	return status ? status : improve(call, &plan, caveats);
}

const struct cli_command command_improve = {
	.name = "improve",
	.run = run,
	.summary = "improve the harness on a task, with code as the judge",
	.operands = "TASK...",
	.details =
		"A TASK is a task's folder, or a prompt in quotes for this project. rein runs the agent in a sandbox,\n"
		"has editors propose edits to its harness, tests what each edit claims, and selects the best run; the\n"
		"first may win. It changes no file of yours: it names the patch, and the edits for 'rein approve'.\n"
		"Runs cost tokens; each is kept, so the same command goes on where it stopped.",
	.example = "rein improve \"Add a --verbose option\" --max-runs 12",
	.options =
		(const struct option[]){
			{ "k", "N", "how many candidates of each kind, or how many rounds; 1 by default" },
			{ "mode", "MODE", "parallel (the default) or sequential", "parallel sequential" },
			{ "full", NULL, "make all 4k runs of a task, even those that can teach nothing" },
			{ "no-control", NULL, "spend no runs on plain retries, and report no gain" },
			{ "harness", "DIR",
			  "the harness to start from: a folder, project (the default) or none" },
			{ "check", "COMMAND",
			  "for a prompt: the visible check; by default the config's tests" },
			{ "copy", "PATH",
			  "for a prompt: an ignored file or folder that the work needs; may be repeated" },
			{ "confirm", "EDIT", "test a kept edit on these other tasks instead" },
			{ "max-pairs", "N",
			  "give that test up after this many pairs of runs; 200 by default" },
			{ "demo", NULL, "show the method with a scripted agent; needs no key or network" },
			OPTIONS_LAB,
			OPTION_JSON,
			{ 0 },
		},
};
