/* What a run of `eval`, `prune` or `improve` found, kept for `rein report`. */
#ifndef REIN_RECORDS_EXPERIMENT_H
#define REIN_RECORDS_EXPERIMENT_H

#include <stdint.h>

#include "base/json.h"
#include "core/repo.h"

#define EXPERIMENT_VERSION 1

/* Any text may be NULL. A member's name is its key in the stored form. */

/* The runs of one harness. For `improve`: "base", "improved", and "control", which is plain retries. */
struct experiment_arm {
	const char *name;
	const char *harness; /* its hash */
	int64_t runs, passed; /* of the runs that were scored */
	int64_t unscored; /* an outage or a missing reward */
	/* Only if there are runs: the share that passed, and its 95% intervals. Zeroed, one is not shown. */
	double rate;
	double low, high; /* for other tasks like these */
	double rerun_low, rerun_high; /* for more runs of these tasks */
	double reward; /* the mean */
	int64_t tokens, ms; /* of these runs, whenever they were paid for; `tokens` is -1 if unknown */
};

/* One task of `improve`. */
struct experiment_task {
	const char *name, *domain;
	int64_t runs; /* the executor's, without those of the control */
	const char *selected; /* the run that was delivered */
	const char *reason; /* for that choice, as a clause */
	bool verified; /* a visible check backs it */
	/* "passed" or "failed" by the hidden tests; NULL if they gave no score. */
	const char *base, *improved, *control;
};

struct experiment_gate {
	const char *gate; /* "G1" to "G7" */
	const char *verdict;
	const char *detail;
};

struct experiment_edit {
	const char *id, *task;
	const char *scope, *component;
	struct strings files;
	const char *motive, *claim; /* each as a clause */
	const char *verdict, *rule;
	const char *level; /* "observed", "replicated" or "confirmed"; NULL unless it was kept */
	struct strings evidence; /* one line a run: the value measured, and the steps behind it */
	VEC(struct experiment_gate) gates; /* those it faced, in order */
};

struct experiment {
	/* Equal for a run and its resumption, whose record then takes the place of the first. */
	const char *id;
	const char *kind; /* "eval", "prune" or "improve" */
	int64_t time; /* in milliseconds since 1970; experiment_save sets it */
	const char *agent;
	const char *subject; /* the tasks as they were named, or the component */
	const char *verdict;
	const char *outcome; /* of `prune`: KEEP, REMOVE or INCONCLUSIVE */
	const char *summary; /* what may be concluded, in a sentence or two */
	bool isolated, scripted;
	int64_t task_count;
	int64_t runs, reused, tokens; /* paid for by this call, and taken from earlier ones */
	struct strings caveats;
	VEC(struct experiment_arm) arms;
	VEC(struct experiment_task) tasks;
	VEC(struct experiment_edit) edits;
};

struct experiments {
	struct experiment *items;
	size_t len, cap;
};

/* The first sets "arms" in `object`, and the second all but its time and what this call spent. */
void experiment_put_arms(json_object *object, const struct experiment *experiment);
void experiment_to_json(json_object *object, const struct experiment *experiment);

/* The id must be fit for a file's name. The newest 1,000 records are kept. */
bool experiment_save(struct arena *arena, const struct repo *repo, struct experiment *experiment,
		     struct error *err);

/* Newest first. `*unread` counts the records that are damaged, or of a later version. */
struct experiments experiments_list(struct arena *arena, const struct repo *repo, size_t *unread);

#endif
