/* Dividing the checks among the parts, so that each runs once and a change selects all that it can break. */
#ifndef REIN_SETUP_DETECT_SHARE_H
#define REIN_SETUP_DETECT_SHARE_H

#include "setup/detect_part.h"

/* Moves and withdraws proposals, and fills `needs`. */
void share_checks(struct survey *survey);

/* Whether it has a command that some stage after `edit` runs, other than the nightly ones. */
bool share_has_checks(const struct part *part);

#endif
