/* The project's `.harness/config.yaml`, or the `config.json` of the hx template. See docs/config.md. */
#ifndef REIN_CORE_CONFIG_H
#define REIN_CORE_CONFIG_H

#include "base/node.h"
#include "core/finding.h"
#include "core/repo.h"
#include "core/tier.h"

#define CONFIG_VERSION 1
#define CONFIG_MAX_SIZE ((size_t)1 << 20)
#define CONFIG_DEFAULT_STOP_BUDGET 300

enum stage {
	STAGE_EDIT,
	STAGE_COMMIT,
	STAGE_STOP,
	STAGE_CI,
	STAGE_SCHEDULED,
};
#define STAGE_BIT(stage) (1U << (stage))

/* Indexed by stage; ends with NULL. */
extern const char *const stage_names[];
bool stage_parse(const char *name, enum stage *stage);

/* The stages of a command that names none. */
unsigned stage_defaults(const char *command_name);

struct command {
	const char *name;
	const char *run; /* a shell line, which may hold {file} or {files} */
	int line;
	unsigned stages;
	long timeout; /* seconds; 0 leaves it to the stage */
	long retries;
	bool advisory;
	const char *why, *since, *origin; /* each may be NULL */
	/* Patterns, from the component's folder. */
	struct strings junit; /* reports that the command writes */
	struct strings inputs; /* what its result depends on; none means the whole tree */
	struct strings files; /* what may fill its placeholder; none means any file */
};

struct component {
	const char *name;
	const char *path; /* from the root, normal; "." for the root itself */
	const char *stack; /* for people; may be NULL */
	int line;
	struct strings needs;
	VEC(struct command) commands;
};

enum rule_kind {
	RULE_PROTECT,
	RULE_UNPROTECT,
	RULE_COMMAND,
	RULE_REVIEW,
	/* From here on they judge the tree; the first four by its imports. */
	RULE_FORBID,
	RULE_LAYERS,
	RULE_INDEPENDENT,
	RULE_ACYCLIC,
	RULE_TEXT,
	RULE_TOGETHER,
};

struct rule_exception {
	struct strings paths;
	struct strings targets; /* none means any */
};

struct rule {
	const char *id;
	enum rule_kind kind;
	int line;
	const char *why, *fix, *since, *origin; /* each may be NULL */
	struct strings patterns; /* of paths, or of command lines and tool names; or a reviewer's questions */
	struct strings targets; /* `to` or `also` */
	struct strings packages;
	VEC(struct strings) layers; /* top first */
	const char *never;
	VEC(struct rule_exception) exceptions;
	enum tier tier; /* of a command rule */
	bool as_typed, chains, ignores_types, advisory;
};

/* What a change of one size must hold. */
struct track {
	const char *name;
	bool needs_spec, needs_design, needs_adr;
	struct strings paths; /* patterns of what a lighter track may not change */
};

/* An entry of `agents`. */
struct agent_setting {
	const char *name;
	const char *run; /* a shell line with {prompt}; NULL for an agent that rein knows */
	const struct node *models; /* by role */
	int line;
	struct strings endpoints, env; /* what it may reach in a trial, and the variables that it gets */
};

struct config {
	const char *file; /* from the root */
	const char *hash; /* of the file's bytes; NULL if it could not be read */
	VEC(struct component) components;
	VEC(struct rule) rules;
	VEC(struct track) tracks; /* those that the file defines */
	bool wants_track; /* every active change must name one */
	struct {
		double min_coverage; /* in percent */
		const char *test_pattern; /* a valid regular expression, or NULL */
	} trace;
	VEC(struct agent_setting) agents;
	struct {
		const char *agent; /* may be NULL */
		long minutes, call_minutes; /* for one command of rein's, and for one call of a model */
		long tokens; /* for one command; 0 means no limit */
	} workflow;
	struct {
		struct strings mounts, env; /* what the agent, the check and the hidden tests all get */
	} trials;
	struct {
		bool automatic;
		double min_confidence;
		long max_rounds;
		long ci_minutes;
	} ship;
	bool strict; /* the gate refuses programs that no rule knows */
	bool lenient; /* `gate.strict` is false in so many words, so an unattended run is not strict either */
	long stop_budget; /* seconds */
};

/*
 * Both append every error to `errors` and then return false. Even so `config` is usable: it has no
 * components, and those of its rules that could be read, so that one typo does not lift every protection.
 */
bool config_load(struct arena *arena, const struct repo *repo, struct config *config,
		 struct findings *errors);
bool config_parse(struct arena *arena, const char *file, struct str source, struct config *config,
		  struct findings *errors);

/* Whether `version` is that of a later rein than this one. Accepts any text, and NULL. */
bool config_is_later_version(const char *version);

/* NULL if there is none. */
const struct component *config_component(const struct config *config, const char *name);
const struct command *component_command(const struct component *component, const char *name);
const struct agent_setting *config_agent(const struct config *config, const char *name);

/* The model that an agent is to use in a role; NULL leaves it to the agent. */
const char *config_model(const struct config *config, const char *agent, const char *role);

/* S, M and L exist unless the file redefines them. NULL if there is none. */
const struct track *config_track(const struct config *config, const char *name);
struct strings config_track_names(struct arena *arena, const struct config *config);

/* Whether `file`, a path from the root, belongs to `component`: no other that holds it lies deeper. */
bool config_owns(const struct config *config, const struct component *component, const char *file);

/* Whether `file` is among the command's inputs. It is from the root, as is a pattern with a leading '/'. */
bool command_reads(const struct component *component, const struct command *command, const char *file);

/* The arguments that run a shell line of the config. A script of several ends at its first failure. */
const char *const *command_argv(struct arena *arena, const char *shell_line);

bool command_takes_files(const struct command *command);

/* Whether it passes only if a test ran. */
bool command_is_test(const struct command *command);

#endif
