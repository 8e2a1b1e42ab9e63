/* The hooks of the hx template in the text of a settings file. Beside rein's, they would check all twice. */
#ifndef REIN_AGENTS_WIRING_HX_H
#define REIN_AGENTS_WIRING_HX_H

#include "base/str.h"

#define WIRING_HX_SCRIPT ".harness/hooks.mjs"

/*
 * Takes them out, and returns the value of "hooks" as it was written, for wiring_hx_restore. NULL if there
 * are none, or the text is not strict JSON.
 */
const char *wiring_hx_displace(struct arena *arena, struct str *text);

/* Puts them back: byte for byte if the other hooks are still the same, and else after those. */
struct str wiring_hx_restore(struct arena *arena, struct str text, const char *displaced);

#endif
