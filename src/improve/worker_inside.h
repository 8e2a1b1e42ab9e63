/* What the files of the worker share. */
#ifndef REIN_IMPROVE_WORKER_INSIDE_H
#define REIN_IMPROVE_WORKER_INSIDE_H

#include "improve/sandbox.h"

struct worker {
	struct arena *arena;
	struct lab_plan plan;
	struct lab_job job;
	const char *round, *scratch;
	const char *attempt; /* a name that no other attempt has */
	struct lab_record record;
};

/* They return false only if rein could not do its own part; the record says the rest. */
bool worker_try(struct worker *worker, struct error *err);
bool worker_verify(struct worker *worker, struct error *err);

/* Runs a command to its end, or until the worker is stopped. `watch` may be NULL. */
struct proc_result worker_await(struct worker *worker, const struct proc_spec *spec,
				void (*watch)(struct str output, void *context), void *context);

/* If the worker has been told to stop, makes the record say so. */
bool worker_was_stopped(struct worker *worker);

/* A sandbox with no way out, whose workspace is as the trial left it. */
bool worker_restore(struct worker *worker, struct sandbox *box, const char *result, struct error *err);

/* `text` without the values of the agent's keys. */
struct str worker_conceal(const struct worker *worker, struct str text);

/* Writes the end of a command's output, with secrets masked. */
bool worker_log(const struct worker *worker, const char *path, const struct proc_result *process,
		struct error *err);

#endif
