/* From a finished run to a pull request that is ready, or a branch that is. See docs/reference/shipping.md.
 */
#ifndef REIN_FLOW_SHIP_H
#define REIN_FLOW_SHIP_H

#include "flow/flow.h"
#include "records/confidence.h"

/* Ships, unless an exclusion needs more than `granted`. Called again, it does only what is left. */
struct outcome ship_run(struct flow *flow, enum clearance granted);

/* Whether that is nothing. */
bool ship_is_over(const struct flow *flow);

/* Posts the fresh review if a kill kept it from its pull request, even if what it found bars shipping. */
struct outcome ship_post_owed_review(struct flow *flow);

/*
 * Takes in a commit of the report, the base branch or the archive that a kill kept from the record, or
 * finishes it; and a merge of the base branch that was made by hand. Mostly there is nothing to do.
 */
struct outcome ship_recover(struct flow *flow);

#endif
