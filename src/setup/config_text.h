/* From `struct config` to the text of a new `.harness/config.yaml`. */
#ifndef REIN_SETUP_CONFIG_TEXT_H
#define REIN_SETUP_CONFIG_TEXT_H

#include "core/config.h"

/* Of a detected config: its components, without what equals a default, and with comments. */
const char *config_text(struct arena *arena, const struct config *config);

#endif
