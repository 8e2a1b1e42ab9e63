/*
 * The commands of the workflow that an agent may run without asking, in the text of its settings. Only an
 * agent whose list merely spares a question has one; docs/reference/kit.md says what it would do to the
 * others.
 *
 * `blanks` is as in wiring_edit.h. `added` is for the caller to keep: the entries that were rein's to add.
 */
#ifndef REIN_AGENTS_WIRING_ALLOW_H
#define REIN_AGENTS_WIRING_ALLOW_H

#include "agents/wiring.h"

/* An entry that is in `added` and no longer in the text was taken out by a person, and stays out. */
bool wiring_allow(struct arena *arena, const struct agent *agent, struct str *text, json_object *blanks,
		  struct strings *added, struct error *err);

bool wiring_disallow(struct arena *arena, struct str *text, json_object *blanks, const struct strings *added,
		     struct error *err);

#endif
