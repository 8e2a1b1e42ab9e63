/* A change's `.openspec.yaml`, and the workflow schema that it names. */
#ifndef REIN_SPEC_METADATA_H
#define REIN_SPEC_METADATA_H

#include "spec/spec.h"

#define SPEC_DEFAULT_SCHEMA "spec-driven"

struct spec_metadata {
	const char *path; /* from the root; the file need not exist */
	const struct node *keys; /* NULL if it is missing or is not YAML */
	const char *problem; /* why OpenSpec would not use the file; else NULL */
	int problem_line;
	bool skip_specs, retire_capabilities; /* false while there is a problem */
	bool skip_specs_ignored; /* it is set, but the problem keeps it from counting */
	const char *task_pattern; /* the files that the schema tracks; NULL if that is unknown */
	bool has_builtin_schema;
};

const struct spec_metadata *spec_metadata_read(struct arena *arena, const struct spec_project *project,
					       const char *change_path);

/* The schema that openspec/config.yaml names, or the default. */
const char *spec_project_schema(struct arena *arena, const struct spec_project *project);

/* Lower-case letters and digits, with single dashes between them. */
bool spec_is_kebab(const char *name);

/* What follows a leading day and dash, as in 2026-01-31-name; else `name` itself. */
const char *spec_undated(const char *name);

/* The local day, in that form. */
const char *spec_today(struct arena *arena);

#endif
