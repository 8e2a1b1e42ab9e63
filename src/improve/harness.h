/* A harness as one neutral tree of files, which is rendered for each agent. See docs/reference/evaluation.md.
 */
#ifndef REIN_IMPROVE_HARNESS_H
#define REIN_IMPROVE_HARNESS_H

#include "agents/agent.h"
#include "base/error.h"
#include "core/repo.h"

/* The edits that a project has adopted, as a harness; from the root. */
#define HARNESS_ADOPTED_DIR ".harness/lessons/harness"

/* How the heading starts under which memory.md holds one of a project's rule files. */
#define HARNESS_RULE_TITLE "Rule: "

enum harness_part {
	PART_SYSTEM, /* system.md */
	PART_GUARDRAILS, /* guardrails.md */
	PART_MEMORY, /* memory.md */
	PART_TOOLS, /* tools.md */
	PART_SKILL, /* skills/NAME/ */
	PART_AGENT, /* agents/NAME.md */
	PART_SCRIPT, /* scripts/NAME */
	PART_HOOK, /* hooks/NAME.json */
	PART_NONE,
};

struct harness_file {
	const char *path;
	struct str text;
};

/* Sorted by path. Zeroed, it is the empty harness. */
struct harness {
	struct harness_file *items;
	size_t len, cap;
};

enum harness_part harness_part_of(const char *path);

/*
 * It refuses a symlink, a malformed hook, and a file that belongs to no part. Hidden files and a README.md
 * are passed over. Markdown and JSON are read as saved_text.h says.
 */
bool harness_read(struct arena *arena, const char *dir, struct harness *harness, struct error *err);

/* What the project gives its agents today: its map, rules, skills, subagents and adopted edits. */
bool harness_of_project(struct arena *arena, const struct repo *repo, struct harness *harness,
			struct error *err);

/* As harness_read, but it adds to `harness`, with `prefix` before each path: "." or a folder. */
bool harness_add_folder(struct arena *arena, const char *dir, const char *prefix, struct harness *harness,
			struct error *err);

/* NULL if there is none. */
const struct harness_file *harness_find(const struct harness *harness, const char *path);

/* A copy in which `path` has this text; a NULL `text` removes the file, or the folder. */
struct harness harness_with(struct arena *arena, const struct harness *harness, const char *path,
			    const struct str *text);

const char *harness_hash(struct arena *arena, const struct harness *harness);

#endif
