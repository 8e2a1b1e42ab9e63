/* The larger actions of `rein change`. `root` holds openspec/, or would. Each returns the exit status. */
#ifndef REIN_CLI_CHANGE_H
#define REIN_CLI_CHANGE_H

#include "cli/cli.h"

/* `name` is NULL for all specs and changes. */
int change_validate(struct call *call, const char *root, const char *name);

int change_archive(struct call *call, const char *root, const char *name);

#endif
