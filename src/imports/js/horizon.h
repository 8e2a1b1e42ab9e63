/* How far a script has to be lexed. Imports gather at the top, and the last is found sooner from the end. */
#ifndef REIN_IMPORTS_JS_HORIZON_H
#define REIN_IMPORTS_JS_HORIZON_H

#include "base/str.h"

/*
 * The source up to and with the last keyword that would start an import if it were code, which only the text
 * before it can tell. It may be longer, never shorter. A NUL must follow the source.
 */
struct str js_horizon(struct arena *arena, struct str source);

#endif
