/* What makes a script unfit to be a check. This reads shell loosely, and when in doubt it objects. */
#ifndef REIN_SETUP_DETECT_HAZARD_H
#define REIN_SETUP_DETECT_HAZARD_H

#include "setup/detect_part.h"

/* Why `step` must not be part of a check, such as "changes files"; NULL if nothing speaks against it. */
const char *hazard_of_step(const struct part *part, const char *step);

/* The same for a step of a formatter, which is there to change files. */
const char *hazard_of_fixing_step(const struct part *part, const char *step);

/* Whether a formatting `task` that comes down to `script` seems only to check. */
bool hazard_only_checks(const struct part *part, const char *task, const char *script);

/* Why the `task` that comes down to `script` would pass as the command `name` whatever the code; or NULL. */
const char *hazard_of_script(const struct part *part, const char *name, const char *task, const char *script);

/* Variables that keep `script` from watching and make it count its tests, to go before it; may be "". */
const char *hazard_remedy(const struct part *part, const char *script);

#endif
