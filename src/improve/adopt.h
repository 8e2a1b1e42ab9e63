/* Putting a kept edit where the project's agents read it. See docs/reference/edits.md. */
#ifndef REIN_IMPROVE_ADOPT_H
#define REIN_IMPROVE_ADOPT_H

#include "improve/library.h"

struct adoption {
	struct harness files; /* each whole, by its path from the root; the edit's record is the last */
	bool is_done; /* the project has that record already */
};

/* Works it out and writes nothing. Fails rather than replace a file of the project's. */
bool adopt_plan(const struct library *library, const struct edit *edit, struct adoption *adoption,
		struct error *err);

/* After a failure or a kill, planning and applying it again finishes it. */
bool adopt_apply(const struct library *library, const struct adoption *adoption, struct error *err);

#endif
