/* From `struct config` to the text of a new `.harness/config.yaml`. */
#ifndef REIN_SETUP_CONFIG_TEXT_H
#define REIN_SETUP_CONFIG_TEXT_H

#include "core/config.h"

/* Commented, and without what equals a default. config_parse reads it back to the same config. */
const char *config_text(struct arena *arena, const struct config *config);

#endif
