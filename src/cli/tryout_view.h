/* The part of `init` that runs the project's commands while a person watches. */
#ifndef REIN_CLI_TRYOUT_VIEW_H
#define REIN_CLI_TRYOUT_VIEW_H

#include "cli/cli.h"
#include "setup/tryout.h"

/* Runs `tryout`, with `setup` first where that is asked for or agreed to, and adopts its outcomes. */
void tryout_conduct(struct call *call, const struct repo *repo, struct config *config, struct tryout *tryout);

/* Says what to do about the commands that were not ready, if there are any. */
void tryout_advise(const struct call *call, const struct tryout *tryout);

/* Sets "commands" in a JSON report. */
void tryout_to_json(json_object *report, const struct tryout *tryout);

#endif
