/* What speaks against each component of the project's harness before any run: the findings of `rein gc`. */
#ifndef REIN_CLI_PRUNE_EVIDENCE_H
#define REIN_CLI_PRUNE_EVIDENCE_H

#include "improve/lab.h"
#include "improve/prunable.h"

struct prune_evidence {
	struct findings *against; /* for each component, in their order */
	struct strings notes; /* what could not be judged */
};

/* Unless `of_project`, the harness is a folder that no session has used, and there is none. */
struct prune_evidence prune_evidence_find(const struct lab *lab, const struct prunables *all,
					  bool of_project);

#endif
