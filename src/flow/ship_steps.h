/* The steps of shipping. Each does nothing if it has been done. */
#ifndef REIN_FLOW_SHIP_STEPS_H
#define REIN_FLOW_SHIP_STEPS_H

#include "flow/ship.h"

struct shipment {
	struct flow *flow;
	enum clearance granted;
	const char *remote; /* NULL if there is none */
	const char *repository; /* gh's option that names it, if there are several remotes; else NULL */
	const char *url; /* the one that is pushed to */
	bool is_local; /* it is a folder of this machine */
};

/* ship.c */
const char *ship_again(const struct flow *flow); /* the command, in quotes */
struct outcome ship_end(struct flow *flow, const char *how); /* sets `shipped` */

/* ship_branch.c */
/* Runs a git command that may be slow. NULL if it succeeded, else what it said. */
const char *ship_complaint(const struct flow *flow, const char *const *args);
void ship_find_remote(struct shipment *shipment);
struct outcome ship_bring_in_base(const struct shipment *shipment);
struct outcome ship_verify(const struct shipment *shipment);
struct outcome ship_archive(const struct shipment *shipment);
struct outcome ship_push(const struct shipment *shipment);

/* ship_github.c */
struct outcome ship_publish(const struct shipment *shipment); /* all from the push on */

/* ship_ci.c */
enum ci_state {
	CI_NONE, /* no check has run: there is none, or all were skipped */
	CI_PENDING,
	CI_GREEN,
	CI_RED,
};

struct ci {
	enum ci_state state;
	const char *summary;
	bool is_draft;
};

/* Until CI has an answer for `head`, or the time for one is up. */
struct outcome ship_await_ci(struct flow *flow, struct ci *ci);

#endif
