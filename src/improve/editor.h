/* What the editor and the reflector are told, and reading what they return. Neither is told a reward. */
#ifndef REIN_IMPROVE_EDITOR_H
#define REIN_IMPROVE_EDITOR_H

#include "improve/library.h"

/* In the editor's copy of the workspace. */
#define EDITOR_DIR "harness-edits"

struct editor_brief {
	const char *scope;
	const struct harness *harness;
	const struct passes *bases;
	const struct edits *tried; /* on this task, in earlier rounds */
	struct str lessons;
};

const char *editor_prompt(struct arena *arena, const struct editor_brief *brief);

/* The same prompt once more, with what was wrong: the output, or the edits that G1 or G3 sent back. */
const char *editor_prompt_again(struct arena *arena, const char *prompt, const char *unreadable,
				const struct edits *returned);

struct proposal {
	struct edits edits; /* none if it declined */
	const char *unreadable; /* why it is neither edits nor a refusal, or NULL */
};

struct proposal editor_read(struct arena *arena, const struct trial_result *result, const char *scope);

/* NULL if no edit was kept that a lesson could rest on. */
const char *reflector_prompt(struct arena *arena, const struct task *task, const struct edits *edits);

/* The lesson must cite a kept edit. `why` completes "the answer ...". */
bool reflector_read(struct arena *arena, const char *answer, const struct edits *edits,
		    struct lesson_learned *lesson, struct error *why);

/* The task of an editor or a reflector: a copy of the workspace, and a prompt. */
const struct task *editor_task(struct arena *arena, const struct task *task, const char *prompt);

#endif
