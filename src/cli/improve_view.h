/* The parts of `rein improve`. */
#ifndef REIN_CLI_IMPROVE_VIEW_H
#define REIN_CLI_IMPROVE_VIEW_H

#include "cli/experiment_view.h"
#include "improve/improve.h"

/* Prints what came of the tasks, as text or JSON. */
void improve_print(const struct call *call, const struct lab *lab, const struct improvements *done,
		   const struct experiment *record, enum verdict verdict, const struct findings *findings);

/* Each returns the exit status: of `rein improve --confirm EDIT`, and of a person's `rein approve EDIT`. */
int improve_confirm(const struct call *call, struct lab *lab, const struct harness *base);
int improve_approve(const struct call *call, const struct repo *repo, const char *id);

#endif
