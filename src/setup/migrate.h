/* Writing out the keys that a config lacks, each with the value that already applies. */
#ifndef REIN_SETUP_MIGRATE_H
#define REIN_SETUP_MIGRATE_H

#include "core/finding.h"

struct migration {
	struct str text; /* the old one, with the new keys */
	struct strings added; /* such as "ship.auto: false" */
	struct findings left; /* keys that could not be added without changing something else */
};

/* `file` is the config's name. A text that is not a YAML or JSON map comes back as it is. */
struct migration migrate_config(struct arena *arena, const char *file, struct str text);

#endif
