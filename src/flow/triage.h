/* Sizing a request, and opening its change. See docs/reference/triage.md. */
#ifndef REIN_FLOW_TRIAGE_H
#define REIN_FLOW_TRIAGE_H

#include "flow/flow.h"

#define TRIAGE_MAX_REQUEST ((size_t)64 << 10)

/* What a request would change. */
enum fact {
	FACT_NOTHING,
	FACT_BEHAVIOUR,
	FACT_DATA,
	FACT_CONTRACT,
	FACT_ARCHITECTURE,
};
#define FACT_BIT(fact) (1U << (fact))

/* Indexed by fact; ends with NULL. */
extern const char *const fact_names[];

struct triage_request {
	const char *text;
	const char *name; /* a valid one, or NULL */
	const struct track *track; /* or NULL */
	unsigned facts; /* 0 if the caller gave none */
	bool by_agent; /* then `track` too can be raised */
};

struct reason {
	const char *source; /* request, diff, specs, components, --changes, --track, model or change */
	const struct track *track; /* that it calls for; NULL if it only informs */
	const char *text; /* one plain line */
};

struct reasons {
	struct reason *items;
	size_t len, cap;
};

struct triage {
	struct outcome outcome;
	const struct track *track; /* NULL unless that went well */
	enum actor actor;
	struct reasons reasons;
	struct strings questions; /* for the user, if the request is too vague */
	const char *change; /* NULL if the track needs none */
	const char *path; /* of its folder; absolute */
	bool was_open; /* the same request had opened it before */
};

/* The change is opened in the asker's work tree. Every result is journalled. */
struct triage triage_run(struct asker *asker, const struct triage_request *request);

/* What can be measured without a model. */
struct reasons triage_measure(struct arena *arena, const struct repo *repo, const struct config *config,
			      const char *request);

/* A valid name for a change, from any text. */
const char *triage_name(struct arena *arena, const char *text);

#endif
