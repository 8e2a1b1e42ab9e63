/* The shape of the config, written once. It checks a document and gives editors their JSON Schema. */
#ifndef REIN_CORE_SCHEMA_H
#define REIN_CORE_SCHEMA_H

#include "base/node.h"
#include "core/finding.h"

/* Appends a finding for each unknown, repeated or missing key and each value of the wrong kind. */
void schema_check(struct arena *arena, const char *file, const struct node *root, struct findings *errors);

/* The JSON Schema, as the text of a file. */
const char *schema_json(struct arena *arena);

#endif
