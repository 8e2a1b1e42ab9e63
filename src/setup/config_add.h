/* Adding one entry to a person's config, as text, so that every other byte stays. */
#ifndef REIN_SETUP_CONFIG_ADD_H
#define REIN_SETUP_CONFIG_ADD_H

#include "base/json.h"

/*
 * `text`, which is YAML or JSON, with `value` added below the keys of `path`: as the last item of a list if
 * `key` is NULL, else under that key. Missing keys are made. `value` holds no null, and only under a key may
 * it be a scalar. False if the result would not read back as all that was there, and that one entry.
 */
bool config_add(struct arena *arena, struct str text, const char *const *path, const char *key,
		json_object *value, struct str *result);

/* The entry alone, as YAML with its keys above it, for a person to add by hand. */
const char *config_add_sample(struct arena *arena, const char *const *path, const char *key,
			      json_object *value);

#endif
