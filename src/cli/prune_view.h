/* What `rein prune` prints. */
#ifndef REIN_CLI_PRUNE_VIEW_H
#define REIN_CLI_PRUNE_VIEW_H

#include "cli/cli.h"
#include "improve/pruning.h"

/* Lists the components of `harness`, with `notes` on what was not judged. Returns the exit status. */
int prune_view_list(const struct call *call, const char *harness, const struct prunables *all,
		    const struct strings *notes);

/* For a person, before any run is paid for. */
void prune_view_evidence(const struct call *call, const struct findings *evidence);

/* Returns the exit status. */
int prune_view_outcome(const struct call *call, const struct pruning *pruning,
		       const struct findings *evidence, const struct strings *caveats);

#endif
