/* Choosing the agent, working out its sandbox, and making the store ready. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#include "agents/unattended.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "improve/lab_inside.h"
#include "improve/mounts.h"
#include "improve/relay.h"
#include "improve/sandbox.h"

#define USUAL_JOBS 4
#define VERSION_MS 120000
#define MAX_HASHED_PROGRAM MB
#define KEEP_WORKSPACE_SECONDS (14 * 24 * 3600)

static bool refuse(struct lab *lab, struct finding *obstacle, const char *rule, const struct error *err,
		   const char *fix)
{
	*obstacle =
		(struct finding){ rule, .message = str_dup(lab->arena, str_of(err->message)), .fix = fix };
	return false;
}

/* A trial has no use for the project's hooks, so an agent need not be wired. */
static const char *choose_agent(struct lab *lab, struct error *err)
{
	const struct config *config = lab->config;
	if (lab->agent || config->workflow.agent)
		return headless_choose(lab->arena, lab->repo, config, lab->agent, err);
	const char *chosen = lab->repo ? headless_choose(lab->arena, lab->repo, config, NULL, NULL) : NULL;
	if (chosen)
		return chosen;
	struct strings names = { 0 };
	vec_each(setting, &config->agents)
		if (setting->run)
			strings_add(lab->arena, &names, setting->name);
	if (!names.len && agent_above() && path_find_program(lab->arena, agent_above()->name))
		return agent_above()->name;
	for (size_t i = 0; i < AGENT_COUNT && !names.len; i++)
		if (path_find_program(lab->arena, agents[i].name))
			return agents[i].name;
	if (names.len == 1)
		return names.items[0];
	if (names.len)
		error_set(err, 0, "there are several agents: %s", strings_prose(lab->arena, &names, "and"));
	else
		error_set(err, 0, "no agent is installed");
	return NULL;
}

static void sweep_workspaces(struct lab *lab)
{
	struct arena scratch = { 0 };
	const char *folder = path_join(&scratch, lab->store, "workspaces");
	struct strings names = dir_list(&scratch, folder);
	vec_each(name, &names) {
		const char *dir = path_join(&scratch, folder, *name);
		/* Half deleted under its own name, it would pass for whole. */
		const char *doomed = str_format(&scratch, "%s/" LAB_ROUNDS "/%s", lab->store, *name);
		struct stat info;
		if (lstat(dir, &info) == 0 && info.st_mtime < time(NULL) - KEEP_WORKSPACE_SECONDS &&
		    rename(dir, doomed) == 0)
			dir_remove(doomed);
	}
	arena_free(&scratch);
}

static bool open_store(struct lab *lab, struct error *err)
{
	const char *file = path_join(lab->arena, lab->store, "version");
	struct str text;
	long version;
	if (!file_exists(file) && !file_store(file, str_of(str_format(lab->arena, "%d\n", LAB_VERSION)), err))
		return false;
	if (!file_read(lab->arena, file, KB, &text, err))
		return false;
	if (!str_to_long(str_trim(text), &version) || version < LAB_VERSION)
		return error_fail(err, "%s holds no version that rein knows; delete it", file);
	if (version > LAB_VERSION)
		return error_fail(err, "%s is of version %ld, from a later rein; upgrade rein", lab->store,
				  version);
	if (!dir_make(path_join(lab->arena, lab->store, LAB_ROUNDS), err))
		return false;
	round_sweep(lab);
	sweep_workspaces(lab);
	sandbox_sweep();
	return true;
}

static bool check_names(const struct strings *names, const char *key, struct error *err)
{
	vec_each(name, names)
		if (strchr(*name, '=') || str_among(str_of(*name), "HOME PATH PWD TMPDIR"))
			return error_fail(
				err,
				"'%.*s' cannot be under %s, which takes names only, and none that rein sets",
				(int)strcspn(*name, "="), *name, key);
	return true;
}

static void hash_program(struct arena *arena, struct hasher *hasher, const char *file)
{
	struct str content;
	struct stat info = { 0 };
	if (!file_read(arena, file, MAX_HASHED_PROGRAM, &content, NULL)) {
		stat(file, &info);
		content = str_of(
			str_format(arena, "%lld %lld", (long long)info.st_size, (long long)info.st_mtime));
	}
	hasher_add(hasher, content);
}

/* Its version is a hash of its line and of the files that the line runs. */
static void equip_command(struct lab *lab, const char *line)
{
	struct lab_plan *plan = &lab->setup->plan;
	struct strings files = { 0 };
	struct hasher hasher;
	plan->line = mounts_add_line(lab->arena, plan, line, &files);
	hasher_start(&hasher);
	hasher_add(&hasher, str_of(line));
	vec_each(file, &files)
		hash_program(lab->arena, &hasher, *file);
	plan->agent_version = str_format(lab->arena, "%.16s", hasher_finish(lab->arena, &hasher));
}

static bool equip_agent(struct lab *lab, struct finding *obstacle)
{
	struct arena *arena = lab->arena;
	struct lab_setup *setup = lab->setup;
	struct strings models = { 0 };
	struct error err;
	const char *program = path_find_program(arena, setup->agent->name);
	if (!program) {
		error_set(&err, 0, "%s is not on your PATH", setup->agent->name);
		return refuse(lab, obstacle, "no-agent", &err, "Install it, or choose another with --agent.");
	}
	setup->plan.program =
		mounts_add_program(arena, &setup->plan, path_join(arena, setup->plan.project, program));
	for (const char *const *role = WORDS("executor", "editor", "reflector"); *role; role++)
		if (config_model(lab->config, lab->agent, *role))
			strings_add_new(arena, &models, config_model(lab->config, lab->agent, *role));
	if (!seclusion_find(arena, setup->agent, &models, &setup->seclusion, &err))
		return refuse(lab, obstacle, "no-agent", &err,
			      "Mend that, or choose another agent with --agent.");
	strings_add_all(arena, &setup->plan.endpoints, &setup->seclusion.endpoints);
	if (setup->seclusion.key_help && !setup->plan.agent_variables.len) {
		error_set(&err, 0, "%s has no key, and a trial cannot use the sign-in in your home",
			  setup->agent->title);
		return refuse(lab, obstacle, "no-key", &err, setup->seclusion.key_help);
	}
	if (!setup->plan.endpoints.len) {
		error_set(&err, 0, "rein does not know where the model of %s is", setup->agent->title);
		return refuse(lab, obstacle, "no-agent", &err,
			      str_format(arena,
					 "Name its URL as agents.%s.endpoints, and its key under 'env'.",
					 lab->agent));
	}
	strings_add_all(arena, &setup->plan.agent_variables, &setup->seclusion.variables);
	return true;
}

/* This also proves that all of its installation is in the sandbox. */
static bool ask_version(struct lab *lab, struct arena *arena, const char *scratch, struct error *err)
{
	struct lab_plan *plan = &lab->setup->plan;
	const char *empty = path_join(arena, scratch, "empty");
	struct sandbox box;
	if (!dir_make(empty, err) ||
	    !sandbox_make(&box, arena, plan, path_join(arena, scratch, "version"), WORDS(empty), err))
		return false;
	struct proc_spec spec = sandbox_spec(&box, WORDS(plan->program, "--version"));
	spec.timeout_ms = VERSION_MS;
	spec.max_output = MB;
	struct proc_result result = proc_run(arena, &spec);
	plan->agent_version = text_line(lab->arena, str_trim(result.out), 100);
	return proc_ok(&result) || error_fail(err, "%s does not start in the sandbox: %s", plan->program,
					      text_line(arena, text_tail(str_trim(result.err), 3, KB), 400));
}

static bool prove(struct lab *lab, struct arena *arena, struct finding *obstacle)
{
	struct lab_plan *plan = &lab->setup->plan;
	struct error err;
	const char *scratch = sandbox_scratch(arena, &err);
	if (!scratch)
		return refuse(lab, obstacle, "no-sandbox", &err,
			      "Set TMPDIR to a folder that you can write to.");
	if (!sandbox_prove(arena, plan, scratch, &err))
		return refuse(lab, obstacle, "no-sandbox", &err,
			      error_is_no_room(&err)
				      ? "Make room, or set TMPDIR to a folder that has some."
				      : "Install bubblewrap and allow it user namespaces, or accept trials "
					"without isolation with --no-sandbox.");
	if (plan->isolated && !relay_check(arena, &plan->endpoints, &err))
		return refuse(lab, obstacle, "no-sandbox", &err,
			      "Mend that, or accept trials without isolation with --no-sandbox.");
	if (plan->program && !ask_version(lab, arena, scratch, &err))
		return refuse(lab, obstacle, "no-agent", &err,
			      "See that it runs by hand, and name what else it needs under trials.mounts.");
	return true;
}

static const char *identify(struct lab *lab)
{
	const struct lab_setup *setup = lab->setup;
	struct hasher hasher;
	hasher_start(&hasher);
	for (const char *const *part =
		     WORDS(lab->agent, setup->plan.agent_version, setup->plan.isolated ? "isolated" : "open",
			   setup->seclusion.settings);
	     *part; part++)
		hasher_add(&hasher, str_of(*part));
	vec_each(name, &setup->plan.agent_variables)
		if (str_ends(str_of(*name), "MODEL"))
			hasher_add(&hasher, str_of(getenv(*name)));
	return hasher_finish(lab->arena, &hasher);
}

static bool plan_sandbox(struct lab *lab, const struct agent_setting *setting, struct error *err)
{
	struct arena *arena = lab->arena;
	struct lab_plan *plan = &lab->setup->plan;
	const char *self =
		file_exists("/proc/self/exe") ? "/proc/self/exe" : path_find_program(arena, "rein");
	if (!self)
		return error_fail(err, "rein is not on your PATH");
	*plan = (struct lab_plan){
		LAB_VERSION,
		lab->store,
		lab->root   ? lab->root
		: lab->repo ? lab->repo->root
			    : lab->store,
		lab->agent,
		.rein = path_resolve(arena, self),
		.variables = lab->config->trials.env,
		.isolated = !lab->unsandboxed,
		.on_slurm = lab->on_slurm,
	};
	if (setting) {
		strings_add_all(arena, &plan->endpoints, &setting->endpoints);
		strings_add_all(arena, &plan->agent_variables, &setting->env);
	}
	mounts_begin(arena, plan);
	vec_each(path, &lab->config->trials.mounts)
		if (!mounts_add_named(arena, plan, *path, err))
			return false;
	return check_names(&plan->variables, "trials.env", err) &&
	       check_names(&plan->agent_variables, "an agent's env", err);
}

bool lab_open(struct lab *lab, struct finding *obstacle)
{
	struct arena *arena = lab->arena;
	struct error err;
	if (unattended_is_on()) {
		error_set(&err, 0, "an agent that rein started may not start another");
		return refuse(lab, obstacle, "nested-run", &err, "Do your own step and end your turn.");
	}
	if (!(lab->agent = choose_agent(lab, &err)))
		return refuse(
			lab, obstacle, "no-agent", &err,
			"Choose claude, codex, gemini, opencode or a command under 'agents' with --agent.");
	const struct agent_setting *setting = config_agent(lab->config, lab->agent);
	lab->jobs = lab->jobs > 0 ? lab->jobs : USUAL_JOBS;
	lab->store = path_resolve(arena, lab->store);
	lab->setup = arena_new(arena, struct lab_setup);
	lab->setup->agent = setting && setting->run ? NULL : agent_find(lab->agent);
	if (!plan_sandbox(lab, setting, &err))
		return refuse(lab, obstacle, "trial-config", &err, "Mend that, and run it again.");
	if (setting && setting->run)
		equip_command(lab, setting->run);
	else if (!equip_agent(lab, obstacle))
		return false;
	if (!open_store(lab, &err))
		return refuse(lab, obstacle, "store", &err, "Mend that, and run it again.");
	if (lab->on_slurm && !slurm_check(lab, &err))
		return refuse(lab, obstacle, "slurm", &err,
			      "Run this where 'squeue' works, or with --on local.");
	mounts_hide(arena, &lab->setup->plan, lab->store);
	mounts_hide(arena, &lab->setup->plan, lab->repo ? lab->repo->root : lab->store);
	mounts_hide(arena, &lab->setup->plan, lab->repo ? lab->repo->common_dir : lab->store);

	struct arena scratch = { 0 };
	bool proven = prove(lab, &scratch, obstacle);
	arena_free(&scratch);
	lab->setup->identity = identify(lab);
	return proven;
}
