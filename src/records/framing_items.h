/* The two lists of work that a framing may have. */
#ifndef REIN_RECORDS_FRAMING_ITEMS_H
#define REIN_RECORDS_FRAMING_ITEMS_H

#include "records/framing.h"

/* Each adds the items of the file `path`, whose content is `text`. */
void framing_read_tasks(struct arena *arena, struct framing *framing, const char *path, struct str text);
void framing_read_features(struct arena *arena, struct framing *framing, const char *path, struct str text);

#endif
