/* What `eval`, `improve` and `prune` share: their tasks, their harness and their record. */
#ifndef REIN_CLI_EXPERIMENT_VIEW_H
#define REIN_CLI_EXPERIMENT_VIEW_H

#include "cli/lab_view.h"
#include "improve/eval.h"
#include "improve/pairing.h"

/* The first four are false after printing what is wrong. */

/* If they are to be `scored`, each needs hidden tests. Prints and sets the `caveats`. */
bool experiment_view_tasks(const struct call *call, const struct strings *paths, bool scored,
			   struct tasks *tasks, struct strings *caveats);

/* `typed` is a folder, "project" or "none". NULL means the project's, or none outside a project. */
bool experiment_view_harness(const struct lab *lab, const char *typed, struct eval_arm *arm);

/* What --copy names, as paths from the root. */
bool experiment_view_extras(const struct call *call, const struct repo *repo, struct strings *extras);

/* What --max-pairs says, or its default. */
bool experiment_view_pairs(const struct call *call, size_t *max_pairs);

/* As lab_view_estimate, for a test on pairs of runs. */
int experiment_view_estimate(const struct call *call, const struct pairing *pairing);

/* True, after printing so, if one of `options` was given. `why` is such as "goes only with --confirm". */
bool experiment_view_refuses(const struct call *call, const char *const *options, const char *why);

/* Adds what the lab knows and, in a repository, stores the record and journals the verdict. */
void experiment_view_keep(const struct lab *lab, struct experiment *experiment, enum verdict verdict);

/* `rein eval --from-commits`. */
int eval_from_commits(const struct call *call, struct lab *lab);

#endif
