/*
 * Putting rein's hooks into the text of a settings file, and taking them out again.
 *
 * Taking out also removes the containers that are left empty, so those that were empty beforehand are noted
 * in `blanks`, a JSON object for the caller to keep: it maps their place to the white space that they held.
 * Both functions fail, and leave `*text` as it is, if they cannot change it faithfully.
 */
#ifndef REIN_AGENTS_WIRING_EDIT_H
#define REIN_AGENTS_WIRING_EDIT_H

#include "agents/wiring.h"

/* Adds the hooks that are missing, and raises a stop timeout that `stop_budget` has outgrown. */
bool wiring_add(struct arena *arena, const struct agent *agent, long stop_budget, struct str *text,
		json_object *blanks, struct error *err);

/* Removes the lines of wiring_line, but none that a person worded. A file that held nothing else is emptied.
 */
bool wiring_remove(struct arena *arena, const struct agent *agent, struct str *text, json_object *blanks,
		   struct error *err);

/* What `blanks` notes for a place, or NULL. It comes from a committed file, so only white space is believed.
 */
const char *wiring_blank(json_object *blanks, const char *place);

/* The "hooks" member as text, for a person to merge by hand. */
const char *wiring_snippet(struct arena *arena, const struct agent *agent, long stop_budget);

#endif
