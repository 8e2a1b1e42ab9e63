/* One run of the agent, the visible check after it, and the stored result. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "agents/headless_command.h"
#include "agents/headless_stream.h"
#include "agents/seclusion.h"
#include "agents/trajectory.h"
#include "agents/unattended.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "improve/harness_hook.h"
#include "improve/relay.h"
#include "improve/render.h"
#include "improve/worker_inside.h"
#include "improve/workspace.h"

#define MAX_OUTPUT (256 * MB)
#define MAX_PROMPT (64 * MB)
#define MAX_ANSWER MB
#define MAX_FAILURES 200
#define TRAJECTORY "trajectory.json"
#define HOOK_LOG "hooks"

struct run {
	struct worker *worker;
	struct arena *arena;
	struct lab_record *record;
	const struct agent *agent; /* NULL for a command under `agents:` */
	const char *harness, *live, *draft; /* the last is the result until it is published */
	struct sandbox box;
	struct worked worked;
	struct headless_stream stream;
	struct proc_result process;
};

static void end_as(struct run *run, const char *end, const char *why, const char *fix)
{
	run->record->end = end;
	run->record->why = text_line(run->arena, worker_conceal(run->worker, str_of(why)), 600);
	run->record->fix = fix;
}

static void note_usage(struct lab_record *record, struct usage usage)
{
	record->counted = usage.known;
	record->input = usage.input;
	record->cached = usage.cached;
	record->output = usage.output;
}

/* A mount on a symlink of the workspace's would land wherever that leads. */
static bool is_free(const struct run *run, const char *path, bool for_file)
{
	const char *place = path_join(run->arena, run->worked.base, path);
	struct stat info;
	return lstat(place, &info) != 0 || (for_file ? S_ISREG(info.st_mode) : S_ISDIR(info.st_mode));
}

static bool place(struct run *run, const char *from, const char *outer_top, const char *inner_top,
		  const char *path, struct error *err)
{
	struct arena *arena = run->arena;
	sandbox_show(&run->box, path_join(arena, from, path), path_join(arena, inner_top, path), false);
	const char *to = path_join(arena, outer_top, path);
	return run->worker->plan.isolated || (dir_make(path_parent(arena, to), err) &&
					      tree_copy(path_join(arena, from, path), to, NULL, err));
}

/* Folders are mounted whole, so that nothing can be added to them; `scripts` is shared with the workspace. */
static bool place_harness(struct run *run, struct error *err)
{
	struct arena *arena = run->arena;
	struct sandbox *box = &run->box;
	const char *from = path_join(arena, run->harness, RENDER_WORKSPACE);
	struct strings names = dir_list(arena, from),
		       scripts = dir_list(arena, path_join(arena, from, "scripts"));
	vec_each(name, &names)
		if (!same(*name, "scripts"))
			strings_add(arena, &run->worked.passed_over, *name);
	vec_each(name, &scripts) {
		const char *path = path_join(arena, "scripts", *name);
		bool is_file = file_is_regular(path_join(arena, from, path));
		if (is_free(run, "scripts", false) && is_free(run, path, is_file))
			strings_add(arena, &run->worked.passed_over, path);
	}
	vec_each(path, &run->worked.passed_over)
		if (!place(run, from, box->workspace, SANDBOX_WORKSPACE, *path, err))
			return false;

	const char *settings = path_join(arena, run->worker->round, ROUND_HOME);
	const char *subagents = run->agent ? seclusion_subagents(run->agent) : NULL;
	from = path_join(arena, run->harness, RENDER_HOME);
	sandbox_set(
		box, HARNESS_FOLDER,
		sandbox_show(box, path_join(arena, run->harness, RENDER_NEUTRAL), "/rein/harness", false));
	sandbox_set(box, HARNESS_HOOK_LOG, sandbox_out(box, HOOK_LOG));
	return (!file_exists(settings) || tree_copy(settings, box->home, NULL, err)) &&
	       (!subagents || !file_exists(from) ||
		place(run, from, box->home, run->worker->plan.home, subagents, err));
}

static const char *const *agent_command(struct run *run, const char *prompt_file)
{
	struct arena *arena = run->arena;
	struct sandbox *box = &run->box;
	const struct lab_plan *plan = &run->worker->plan;
	const struct lab_job *job = &run->worker->job;
	struct strings marks = { 0 };
	unattended_add_env(arena, &marks,
			   &(struct unattended){ job->role, sandbox_out(box, "call"), false,
						 job->agent_seconds * 1000 });
	vec_each(mark, &marks)
		if (strchr(*mark, '='))
			strings_add(arena, &box->env, *mark);
	sandbox_pass(box, &plan->agent_variables);
	if (!run->agent) {
		sandbox_set(box, "REIN_REPLICATE", str_format(arena, "%" PRId64, job->replicate));
		sandbox_set(box, "REIN_TRAJECTORY", sandbox_out(box, TRAJECTORY));
		prompt_file = sandbox_show(box, prompt_file, "/rein/prompt", false);
		return command_argv(arena, headless_fill_line(arena, plan->line, prompt_file, job->model));
	}
	struct strings argv = seclusion_command(
		arena, run->agent,
		&(struct secluded_run){ sandbox_workspace(box), job->model, plan->isolated }, &box->env);
	argv.items[0] = plan->program;
	strings_add(arena, &argv, NULL);
	return argv.items;
}

/* The coordinator holds the budget to these, and has them if this machine is lost. */
static void watch(struct str output, void *context)
{
	struct run *run = context;
	headless_stream_read(&run->stream, output, false);
	if (run->stream.usage.input == run->record->input && run->stream.usage.output == run->record->output)
		return;
	note_usage(run->record, run->stream.usage);
	lab_record_write(run->live, run->record, NULL);
}

static bool run_agent(struct run *run, struct error *err)
{
	struct arena *arena = run->arena;
	struct worker *worker = run->worker;
	const char *prompt_file =
		str_format(arena, "%s/" ROUND_PROMPTS "/%s", worker->round, worker->job.prompt);
	struct strings none = { 0 };
	struct relay relay;
	struct str prompt;
	struct stat made;
	if (!file_read(arena, prompt_file, MAX_PROMPT, &prompt, err) ||
	    !sandbox_make(&run->box, arena, &worker->plan, path_join(arena, worker->scratch, "run"),
			  WORDS(run->worked.base), err) ||
	    !place_harness(run, err))
		return false;
	/* The file system's own clock tells when the copy was complete. */
	if (utimensat(AT_FDCWD, run->box.out, NULL, 0) != 0 || stat(run->box.out, &made) != 0)
		return error_errno(err, "cannot write %s", run->box.out);
	run->worked.dir = run->box.workspace;
	run->worked.began = FILE_CHANGE_TIME(made);

	bool ready = relay_start(arena, worker->plan.isolated ? &worker->plan.endpoints : &none,
				 path_join(arena, worker->scratch, "net"), &relay, err);
	if (ready) {
		if (relay.procs.len)
			sandbox_show(&run->box, path_join(arena, relay.dir, "sockets"), RELAY_FOLDER, false);
		strings_add_all(arena, &run->box.env, &relay.env);
		run->box.prelude = buf_cstr(&relay.prelude);
		struct proc_spec spec = sandbox_spec(&run->box, agent_command(run, prompt_file));
		spec.input = prompt;
		spec.timeout_ms = worker->job.agent_seconds * 1000;
		spec.max_output = MAX_OUTPUT;
		run->record->paid = true;
		lab_record_write(run->live, run->record, NULL);
		run->process = worker_await(worker, &spec, watch, run);
	}
	run->record->refused_connections = relay_stop(arena, &relay);
	return ready;
}

static void judge_end(struct run *run)
{
	struct lab_record *record = run->record;
	struct headless_result result = headless_stream_end(&run->stream, record->agent, &run->process);
	note_usage(record, result.usage);
	record->ms = result.ms;
	record->session = result.session;
	record->model = result.model ? result.model : record->model;
	record->answer = result.answer;
	record->timed_out = result.end == HEADLESS_OUT_OF_TIME;
	if (worker_was_stopped(run->worker))
		return;
	if (!sandbox_began(&run->box) || result.end == HEADLESS_CANNOT_RUN) {
		record->paid = false;
		end_as(run, END_CANNOT_RUN, result.why ? result.why : "the sandbox could not be set up",
		       "See that it runs by hand, and name what else it needs under trials.mounts.");
	} else if (result.end == HEADLESS_RATE_LIMITED) {
		end_as(run, END_RATE_LIMIT, result.why, result.fix);
	} else if (result.end == HEADLESS_OUTAGE) {
		end_as(run, END_OUTAGE, result.why,
		       "Run it again when the service is back. A trial has only the usual key and endpoint of "
		       "its agent; name others as its 'env' and 'endpoints' under 'agents'.");
	} else if (result.end != HEADLESS_FINISHED && !record->timed_out) {
		end_as(run, END_FAILED, result.why, result.fix);
	}
}

/* The main session; others in the text are its subagents. */
static const struct trajectory *read_trajectory(struct run *run, struct str text, struct error *err)
{
	const char *file = path_join(run->arena, run->worker->scratch, TRAJECTORY);
	struct trajectories found = { 0 };
	/* A script may break its one document into lines anywhere. */
	json_object *document = run->agent ? NULL : json_parse(run->arena, text, NULL);
	if (document)
		text = str_of(json_compact(run->arena, document));
	if (!file_store(file, worker_conceal(run->worker, text), err) ||
	    !trajectory_read(run->arena, file, TRAJECTORY_WHOLE, &found, err))
		return NULL;
	vec_each(trajectory, &found)
		if (!trajectory->parent)
			return trajectory;
	error_set(err, 0, "it holds no session");
	return NULL;
}

static const char *last_words(struct arena *arena, const struct trajectory *trajectory)
{
	for (size_t i = trajectory->steps.len; i-- > 0;)
		if (trajectory->steps.items[i].source == SOURCE_AGENT)
			return str_dup(arena, trajectory->steps.items[i].message);
	return "";
}

static bool keep_trajectory(struct run *run, struct error *err)
{
	struct arena *arena = run->arena;
	struct str text = run->process.out;
	struct error why = { 0 };
	bool in_file = !run->agent && file_exists(path_join(arena, run->box.out, TRAJECTORY));
	bool printed = !run->agent && !in_file && str_starts(str_trim(str_without_bom(text)), "{") &&
		       str_contains(text, "\"ATIF-v");
	if (!run->agent && !in_file && !printed)
		return true;
	const struct trajectory *found = NULL;
	if (!in_file || sandbox_read(arena, run->box.out, TRAJECTORY, MAX_OUTPUT, &text, &why))
		found = read_trajectory(run, text, &why);
	if (!found && !run->record->timed_out)
		end_as(run, END_FAILED,
		       str_format(arena, "the trajectory of %s cannot be read: %s", run->record->agent,
				  why.message),
		       "Run it again.");
	if (!found)
		return true;
	struct trajectory trajectory = *found;
	trajectory.source = NULL;
	trajectory.cwd = trajectory.cwd ? trajectory.cwd : sandbox_workspace(&run->box);
	if (!run->agent)
		note_usage(run->record, trajectory.usage);
	if (printed)
		run->record->answer = last_words(arena, &trajectory);
	return file_store(path_join(arena, run->draft, TRAJECTORY),
			  str_of(json_compact(arena, trajectory_to_atif(arena, &trajectory))), err);
}

static void keep_changes(struct run *run)
{
	struct arena *arena = run->arena;
	struct lab_record *record = run->record;
	struct delta delta;
	struct error why;
	struct str fired;
	if (!delta_collect(arena, &run->worked, run->draft, run->worker->scratch, &delta, &why))
		end_as(run, END_FAILED, why.message, "Run it again.");
	record->changed = delta.changed;
	record->deleted = delta.deleted;
	record->links = delta.links;
	if (sandbox_read(arena, run->box.out, HOOK_LOG, 16 * MB, &fired, NULL))
		record->hooks_fired =
			harness_hooks_fired(arena, fired, path_join(arena, run->harness, RENDER_NEUTRAL));
}

static bool run_check(struct run *run, struct error *err)
{
	struct worker *worker = run->worker;
	struct sandbox box;
	if (!worker_restore(worker, &box, run->draft, err))
		return false;
	struct proc_spec spec = sandbox_spec(&box, command_argv(run->arena, worker->job.check));
	spec.timeout_ms = worker->job.verifier_seconds * 1000;
	spec.max_output = MAX_OUTPUT;
	spec.merge_output = true;
	struct proc_result check = worker_await(worker, &spec, NULL, NULL);
	/* A shell's 127 is a missing tool. */
	if (sandbox_began(&box) && check.end == PROC_EXITED && check.status != 127)
		run->record->check = check.status ? "failed" : "passed";
	return worker_log(worker, path_join(run->arena, run->draft, "check.log"), &check, err);
}

/* Of two attempts at one trial, the first to get here counts. */
static bool publish(struct run *run, const char *result, struct error *err)
{
	struct arena *arena = run->arena;
	struct str answer = worker_conceal(run->worker, text_head(str_of(run->record->answer), MAX_ANSWER));
	run->record->answer = str_dup(arena, answer);
	return worker_log(run->worker, path_join(arena, run->draft, "agent.log"), &run->process, err) &&
	       lab_record_write(path_join(arena, run->draft, "result.json"), run->record, err) &&
	       dir_make(path_parent(arena, result), err) &&
	       (rename(run->draft, result) == 0 || file_is_dir(result) ||
		error_errno(err, "cannot write %s", result));
}

static void keep_failure(struct run *run)
{
	const char *folder = path_join(run->arena, run->worker->plan.store, "failures");
	const char *log = str_format(run->arena, "%s/%s.log", folder, run->record->key);
	dir_trim(folder, MAX_FAILURES, 128 * MB);
	if (worker_log(run->worker, log, &run->process, NULL) && run->record->fix)
		run->record->fix = str_format(run->arena, "%s Its output is in %s.", run->record->fix, log);
}

static bool goes_on(struct run *run)
{
	return !worker_was_stopped(run->worker) && same(run->record->end, END_DONE);
}

bool worker_try(struct worker *worker, struct error *err)
{
	struct arena *arena = worker->arena;
	const struct lab_job *job = &worker->job;
	const char *result = lab_result_dir(arena, worker->plan.store, job->key);
	const struct agent *agent = worker->plan.line ? NULL : agent_find(worker->plan.agent);
	struct run run = {
		worker,
		arena,
		&worker->record,
		agent,
		str_format(arena, "%s/" ROUND_HARNESSES "/%s", worker->round, job->harness),
		str_format(arena, "%s/" ROUND_LIVE "/%s", worker->round, worker->attempt),
		str_format(arena, "%s/draft-%s", worker->round, worker->attempt),
		.worked = { path_join(arena, workspace_dir(arena, worker->plan.store, job->workspace),
				      WORKSPACE_TREE),
			    .is_layer = worker->plan.overlay },
		.stream = { arena, agent },
	};
	if (file_is_dir(result))
		return true;
	if (!run_agent(&run, err))
		return false;
	judge_end(&run);
	bool ok = !goes_on(&run) || keep_trajectory(&run, err);
	if (ok && goes_on(&run))
		keep_changes(&run);
	if (ok && goes_on(&run) && job->check)
		ok = run_check(&run, err);
	if (ok && goes_on(&run))
		return publish(&run, result, err);
	keep_failure(&run);
	return ok;
}
