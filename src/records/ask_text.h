/* Reading what a model wrote. */
#ifndef REIN_RECORDS_ASK_TEXT_H
#define REIN_RECORDS_ASK_TEXT_H

#include "base/json.h"

/*
 * The one JSON value that `text` is or holds. A value that begins a line outranks one inside a sentence, and
 * a part of a broken value is never taken for the whole. `why` completes "the answer ...".
 */
json_object *ask_find_json(struct arena *arena, struct str text, struct error *why);

#endif
