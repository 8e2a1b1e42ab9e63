/* The gate: may this tool call run? See docs/gate.md. */
#ifndef REIN_GATE_GATE_H
#define REIN_GATE_GATE_H

#include "agents/event.h"
#include "core/config.h"
#include "core/tier.h"
#include "core/verdict.h"
#include "records/session.h"

struct objection {
	enum tier tier;
	const char *rule;
	const char *source; /* the rule's file:line */
	struct str part; /* of the command; empty for other tools */
	const char *why; /* with what would be lost */
	const char *fix;
	bool final; /* no approval lifts it */
};

struct objections {
	struct objection *items;
	size_t len, cap;
};

struct decision {
	enum verdict verdict;
	enum tier tier; /* the highest of the effects that are known */
	struct objections objections; /* the gravest first; none if the call may run */
	bool final; /* one of them is */
	struct strings unknown; /* programs and code of which no rule knows */
	struct strings to_save; /* absolute paths to copy to the undo store before the call runs */
	struct strings protected_paths; /* that it would change, named as in `struct protection` */
};

struct gate_request {
	const struct repo *repo;
	const struct config *config;
	const struct tool_call *call;
	const char *cwd;
	const char *agent, *session; /* NULL outside a session */
};

/* Changes nothing, and starts git only if something would be deleted or discarded. */
struct decision gate_judge(struct arena *arena, const struct gate_request *request);

/* What to tell the agent. `approval` is the ID that a person can approve, or NULL. */
const char *gate_refusal(struct arena *arena, const struct decision *decision, const char *approval);

#endif
