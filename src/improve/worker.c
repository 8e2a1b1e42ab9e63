#include "improve/worker.h"

#include <signal.h>
#include <stdlib.h>

#include "base/buf.h"
#include "base/file.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"
#include "core/secret.h"
#include "improve/worker_inside.h"
#include "improve/workspace.h"

#define TICK_MS 50
#define MAX_LOGGED (4 * MB)
#define SHORTEST_KEY 8

static volatile sig_atomic_t signalled;

static void on_signal(int number)
{
	signalled = number;
}

static bool round_has(const struct worker *worker, const char *name)
{
	struct arena scratch = { 0 };
	bool has = file_exists(path_join(&scratch, worker->round, name));
	arena_free(&scratch);
	return has;
}

bool worker_was_stopped(struct worker *worker)
{
	if (!signalled && !round_has(worker, ROUND_STOP))
		return false;
	worker->record.end = END_STOPPED;
	worker->record.why = "its worker was stopped";
	return true;
}

struct proc_result worker_await(struct worker *worker, const struct proc_spec *spec,
				void (*watch)(struct str output, void *context), void *context)
{
	struct proc *proc = proc_start(worker->arena, spec);
	while (!proc_result(proc)) {
		if (worker_was_stopped(worker))
			proc_stop(proc);
		proc_poll(&proc, 1, TICK_MS);
		if (watch)
			watch(proc_output(proc), context);
	}
	return *proc_result(proc);
}

bool worker_restore(struct worker *worker, struct sandbox *box, const char *result, struct error *err)
{
	struct arena *arena = worker->arena;
	const char *base = workspace_dir(arena, worker->plan.store, worker->job.workspace);
	return sandbox_make(box, arena, &worker->plan, path_join(arena, worker->scratch, "after"),
			    WORDS(path_join(arena, base, WORKSPACE_TREE),
				  path_join(arena, base, WORKSPACE_GUIDES)),
			    err) &&
	       delta_apply(arena, result, box->workspace, worker->plan.overlay, err);
}

struct str worker_conceal(const struct worker *worker, struct str text)
{
	vec_each(name, &worker->plan.agent_variables) {
		const char *value = getenv(*name);
		if (str_of(value).len < SHORTEST_KEY || !str_contains(text, value) ||
		    !regex_test(regex_builtin(worker->arena, "(?i)KEY|TOKEN|SECRET|PASS|HEADERS"),
				str_of(*name)))
			continue;
		struct buf out = { .arena = worker->arena };
		for (struct str before, after; str_cut(text, value, &before, &after); text = after) {
			buf_add(&out, before);
			buf_puts(&out, "***");
		}
		buf_add(&out, text);
		text = buf_str(&out);
	}
	return text;
}

bool worker_log(const struct worker *worker, const char *path, const struct proc_result *process,
		struct error *err)
{
	struct buf log = { .arena = worker->arena };
	buf_add(&log, text_tail(process->out, SIZE_MAX, MAX_LOGGED));
	buf_add(&log, text_tail(process->err, SIZE_MAX, MAX_LOGGED));
	return file_store(path, secret_mask(worker->arena, worker_conceal(worker, buf_str(&log))), err);
}

/* On another machine: the variables come from a file, and what works here is still to be seen. */
static bool settle_in(struct worker *worker, struct error *err)
{
	struct str rest;
	if (!file_read(worker->arena, path_join(worker->arena, worker->round, ROUND_ENVIRONMENT), MB, &rest,
		       err))
		return false;
	for (struct str entry, name, value; str_next(&rest, '\0', &entry);)
		if (str_cut(entry, "=", &name, &value))
			setenv(str_dup(worker->arena, name), value.ptr, true);
	return sandbox_prove(worker->arena, &worker->plan, worker->scratch, err);
}

static bool work(struct worker *worker, struct error *err)
{
	if (worker->plan.on_slurm && !settle_in(worker, err))
		return false;
	return worker->job.tests ? worker_verify(worker, err) : worker_try(worker, err);
}

bool worker_run(struct arena *arena, const char *plan_file, long index, struct error *err)
{
	struct worker worker = { arena, .round = path_parent(arena, plan_file) };
	const struct lab_job *job = &worker.job;
	for (const int *number = (const int[]){ SIGTERM, SIGINT, SIGHUP, 0 }; *number; number++)
		sigaction(*number, &(struct sigaction){ .sa_handler = on_signal, .sa_flags = SA_RESTART },
			  NULL);
	if (!lab_plan_read(arena, plan_file, index, &worker.plan, &worker.job, err))
		return false;
	if (round_has(&worker, ROUND_DRAIN))
		return true;
	if (!(worker.scratch = sandbox_scratch(arena, err)))
		return false;
	worker.attempt = str_format(arena, "%ld-%s", index, strrchr(worker.scratch, '-') + 1);
	worker.record = (struct lab_record){
		LAB_VERSION,
		index,
		END_DONE,
		.key = job->key,
		.task = job->task,
		.role = job->role,
		.workspace = job->workspace,
		.harness = job->harness,
		.agent = worker.plan.agent,
		.agent_version = worker.plan.agent_version,
		.model = job->model,
		.replicate = job->replicate,
		.refused_connections = -1,
		.isolated = worker.plan.isolated,
	};
	struct error why;
	if (!work(&worker, &why) && !worker_was_stopped(&worker)) {
		worker.record.end = END_CANNOT_RUN;
		worker.record.why = text_line(arena, str_of(why.message), sizeof why.message);
		worker.record.fix = "Mend that, and run it again.";
	}
	/* The coordinator needs none of these, and they may be long. */
	worker.record.changed = worker.record.deleted = worker.record.links = (struct strings){ 0 };
	worker.record.answer = NULL;
	return !round_has(&worker, ROUND_PLAN) ||
	       lab_record_write(str_format(arena, "%s/" ROUND_DONE "/%s", worker.round, worker.attempt),
				&worker.record, err);
}
