/* The steps of shipping. Each does nothing if it has been done. */
#ifndef REIN_FLOW_SHIP_STEPS_H
#define REIN_FLOW_SHIP_STEPS_H

#include "flow/gh.h"
#include "flow/remote.h"
#include "flow/ship.h"

struct shipment {
	struct flow *flow;
	enum clearance granted;
	struct remote remote;
};

/* ship.c */
const char *ship_again(const struct flow *flow); /* the command, in quotes */
struct outcome ship_end(struct flow *flow, const char *how); /* sets `shipped` */
struct outcome ship_forget_pending(struct flow *flow);

/* ship_base.c */
struct outcome ship_bring_in_base(const struct shipment *shipment);
struct outcome ship_recover_merge(struct flow *flow); /* see ship_recover */

/* ship_archive.c */
struct outcome ship_archive(const struct shipment *shipment);
struct outcome ship_recover_archive(struct flow *flow);

/* ship_github.c */
struct outcome ship_publish(const struct shipment *shipment); /* all from the push on */

/* ship_ci.c */
struct ci {
	enum ci_state state;
	const char *summary;
	bool is_draft;
};

/* Until CI has an answer for `head`, or the time for one is up. */
struct outcome ship_await_ci(struct flow *flow, struct ci *ci);

#endif
