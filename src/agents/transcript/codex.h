/*
 * Codex's items, which report what a tool did, and its code mode, in which the model's one call is a script.
 * A script counts as the calls that it made.
 */
#ifndef REIN_AGENTS_TRANSCRIPT_CODEX_H
#define REIN_AGENTS_TRANSCRIPT_CODEX_H

#include "agents/transcript/reading.h"

/* The latest one. */
struct script {
	struct str id, source;
	size_t step;
	size_t items; /* that have been put down to it */
};

/* A further name for a call, in the scratch arena. */
struct str codex_alias(struct sketch *sketch, const char *kind, struct str name);

bool codex_is_call(const struct cell *item);
struct trajectory_call *codex_add_item(struct sketch *sketch, struct trajectory_step *step,
				       const struct cell *item);

/* Ends `call`, which may be NULL, as the item says. */
void codex_read_item(struct sketch *sketch, struct trajectory_call *call, const struct cell *item);

/* Makes `call` stand for the first call that its source names: one that is refused leaves no item. */
void codex_start_script(struct sketch *sketch, struct script *script, struct trajectory_call *call,
			const struct cell *source);

/* The call for an item that bears no call's ID; NULL if there has been no script. */
struct trajectory_call *codex_scripted_call(struct sketch *sketch, struct script *script,
					    const struct cell *item);

/* False if `id` is not the script's. */
bool codex_end_script(struct sketch *sketch, const struct script *script, struct str id, struct str output);

#endif
