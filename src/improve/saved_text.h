/* Reading the small text files of a task or a harness, however an editor saved them. */
#ifndef REIN_IMPROVE_SAVED_TEXT_H
#define REIN_IMPROVE_SAVED_TEXT_H

#include "base/error.h"

/* At most 1 MB of UTF-8, which loses its BOM and the CR of each CRLF. Lines must not end in a CR alone. */
bool saved_text_read(struct arena *arena, const char *path, struct str *text, struct error *err);

#endif
