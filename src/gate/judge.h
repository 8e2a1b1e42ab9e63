/* One judgement in progress, shared by the files of this folder. */
#ifndef REIN_GATE_JUDGE_H
#define REIN_GATE_JUDGE_H

#include "gate/gate.h"
#include "gate/location.h"
#include "shell/effect.h"

#define MAX_NAMED 8 /* files or programs in one objection */

struct judge {
	struct arena *arena;
	const struct gate_request *request;
	const struct repo *repo;
	int64_t deadline;
	struct decision decision;
	struct str part; /* of the effect at hand */
	struct strings lost; /* the files that the part at `lost_by` destroys */
	const char *lost_by;
	struct strings dropped_branches;
	VEC(struct inventory *) inventories;
	struct folder_memo folder;
	struct session_facts *facts; /* read when first needed */
};

/* Where a rule that is written in C stands, for the journal. */
#define STRINGIFY(x) #x
#define LINE_TEXT(line) STRINGIFY(line)
#define RULE_SOURCE(file) "rein:src/gate/" file ":" LINE_TEXT(__LINE__)

void judge_raise(struct judge *judge, enum tier tier);
void judge_object(struct judge *judge, struct objection objection);

/* commands.c: a RUN or WRAP. True if a project rule has the last word on it and on all that it causes. */
bool judge_invocation(struct judge *judge, const struct effect *effect, bool settled);
void judge_named_tool(struct judge *judge, const struct tool_call *call);
void expand_project_commands(const struct invocation *invocation, struct strings *lines, void *data);

/* ship.c: why this `rein ship` may not run, or NULL if confidence allows it. */
const char *judge_shipping(const struct judge *judge, const struct invocation *invocation);

/* files.c */
void judge_file_effect(struct judge *judge, const struct effect *effect);
void judge_settled_effect(struct judge *judge, const struct effect *effect); /* only takes the copies */
void judge_edit_tool(struct judge *judge, const struct tool_call *call);
/* Objects, and returns true, if the absolute `path` is protected and the person has not let it be changed. */
bool judge_protection(struct judge *judge, const char *path);
/* Whether the config or the person has put the absolute `path` at the agent's disposal. */
bool judge_is_released(struct judge *judge, const char *path);

/* loss.c */
void judge_loss(struct judge *judge, const struct effect *effect, const struct repo *repo,
		const char *relative);
/* The same for all of a work tree. False, with nothing judged, if `root` is not the top of one. */
bool judge_loss_of_tree(struct judge *judge, const struct effect *effect, const char *root);
void judge_branch(struct judge *judge, const struct effect *effect, const struct repo *repo);

/* facts.c */
const struct strings *facts_approved_paths(struct judge *judge);
/* Whether `path`, from the root, was free of uncommitted work at that mark. False outside a session. */
bool facts_was_clean(struct judge *judge, enum session_mark mark, const char *path);

#endif
