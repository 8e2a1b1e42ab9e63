/* From the words of `rein learn` to a proposal. */
#ifndef REIN_CLI_LEARN_REQUEST_H
#define REIN_CLI_LEARN_REQUEST_H

#include "cli/cli.h"
#include "setup/learn.h"

/* False after printing what is wrong. If `*known` is set, it says why there is nothing to learn. */
bool learn_read_request(const struct call *call, const struct repo *repo, const struct config *config,
			struct learn_proposal *proposal, const char **known);

#endif
