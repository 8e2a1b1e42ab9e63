/* The part of `init` that runs the project's commands while a person watches. */
#ifndef REIN_CLI_TRIAL_VIEW_H
#define REIN_CLI_TRIAL_VIEW_H

#include "cli/cli.h"
#include "setup/trial.h"

/* Runs `trial`, with `setup` first where that is asked for or agreed to, and adopts its outcomes. */
void trial_conduct(struct call *call, const struct repo *repo, struct config *config, struct trial *trial);

/* Sets "commands" in a JSON report. */
void trial_to_json(json_object *report, const struct trial *trial);

#endif
