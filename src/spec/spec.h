/* A project's `openspec/` folder, read as OpenSpec 1.13.2 reads it. See docs/reference/specs.md. */
#ifndef REIN_SPEC_SPEC_H
#define REIN_SPEC_SPEC_H

#include "base/node.h"
#include "core/finding.h"

#define SPEC_DIR "openspec"
#define SPEC_MAIN_DIR SPEC_DIR "/specs"
#define SPEC_CHANGES_DIR SPEC_DIR "/changes"
#define SPEC_ARCHIVE_DIR SPEC_CHANGES_DIR "/archive"
#define SPEC_UNDO_DIR SPEC_CHANGES_DIR "/.rein-archiving" /* only while archiving, or after a kill */
#define SPEC_METADATA ".openspec.yaml"
#define SPEC_TRACK_KEY "x-track"
#define SPEC_MAX_SIZE ((size_t)4 << 20) /* of any file */

/* In the order in which a merge applies them. */
enum spec_operation {
	SPEC_RENAMED,
	SPEC_REMOVED,
	SPEC_MODIFIED,
	SPEC_ADDED,
	SPEC_CURRENT, /* a requirement of a main spec */
};

/* Any `####` heading in a requirement. */
struct spec_scenario {
	const char *title; /* less "Scenario:" */
	int line;
	bool empty; /* nothing is under it, so validation does not count it */
};

struct spec_requirement {
	enum spec_operation operation;
	const char *name; /* if renamed, the new one */
	const char *old_name; /* NULL unless renamed */
	int line;
	bool has_text, is_normative; /* before its first heading; whether that says SHALL or MUST */
	struct str block; /* from its header on, with LF; empty if removed or renamed */
	VEC(struct spec_scenario) scenarios; /* none if removed or renamed */
};

/* A main spec, or the delta that a change holds for one. */
struct spec_file {
	const char *capability; /* such as "identity/login" */
	const char *path; /* from the root */
	const char *unreadable; /* if set, why; the file then counts as empty */
	const struct markdown *text;
	VEC(struct spec_requirement) requirements; /* in the file's order */
	struct findings flaws; /* of a delta: what is written so that it cannot be applied */
};

struct spec_files {
	struct spec_file *items; /* sorted by capability */
	size_t len, cap;
};

struct spec_change {
	const char *name;
	const char *path; /* of its folder, from the root */
	struct spec_files deltas;
	struct strings strays; /* the other files under its specs/, from the root */
	struct strings task_files; /* from the root */
	size_t tasks, tasks_done;
	struct findings unread_tasks; /* the task files that those counts may miss tasks of */
	const struct spec_metadata *metadata;
};

struct spec_project {
	const char *root; /* absolute; the folder that holds openspec/ */
	const char *schema; /* of a change that names none */
	struct spec_files specs;
	VEC(struct spec_change) changes; /* the active ones, sorted by name */
	bool cut_short; /* an archiving was killed, so the specs may hold a part of its change */
};

/* Reads no spec and no change. NULL if `root` has no openspec/ folder. */
struct spec_project *spec_open(struct arena *arena, const char *root);

/* The same with all main specs and active changes, once an archiving that runs has ended. */
const struct spec_project *spec_load(struct arena *arena, const char *root);

/* Reads the change in the folder `path`, which may be an archived one. */
struct spec_change spec_load_change(struct arena *arena, const struct spec_project *project,
				    const char *path);

/* The main spec that a delta for `capability` applies to, even in a linked folder. NULL if there is none. */
const struct spec_file *spec_load_target(struct arena *arena, const struct spec_project *project,
					 const char *capability);
const char *spec_main_path(struct arena *arena, const char *capability);

/* The folders in `path`, from the root, less hidden ones and links. */
struct strings spec_list_folders(struct arena *arena, const struct spec_project *project, const char *path);

/* Every file at or under `path`, in the same way; a link counts as a file. */
struct strings spec_list_files(struct arena *arena, const struct spec_project *project, const char *path);

/* Reads `path`, from the root. Fails as file_read does. */
bool spec_read(struct arena *arena, const struct spec_project *project, const char *path, struct str *text,
	       struct error *err);

/* Why what spec_read gave, its text or else its `err`, is of no use as Markdown. NULL if it is. */
const char *spec_why_unreadable(struct str text, const struct error *err);

/* Both accept any bytes. */
struct spec_file spec_parse_main(struct arena *arena, const char *capability, const char *path,
				 struct str source);
struct spec_file spec_parse_delta(struct arena *arena, const char *capability, const char *path,
				  struct str source);

/* Each is NULL if there is none. */
const struct spec_file *spec_find(const struct spec_files *files, const char *capability);
const struct spec_change *spec_find_change(const struct spec_project *project, const char *name);
const struct spec_requirement *spec_find_requirement(const struct spec_file *file,
						     enum spec_operation operation, const char *name);

#endif
