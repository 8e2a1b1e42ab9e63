/* What a headless run tells the hooks and commands below it, through the environment. */
#ifndef REIN_AGENTS_UNATTENDED_H
#define REIN_AGENTS_UNATTENDED_H

#include <stdint.h>

#include "base/list.h"

struct unattended {
	const char *role;
	const char *call; /* the absolute path with which the names of this call's files begin */
	bool read_only;
	int64_t timeout_ms;
};

/* For the one who starts the run. The first appends changes for `proc_spec.env`. */
void unattended_add_env(struct arena *arena, struct strings *env, const struct unattended *run);
bool unattended_has_receipt(struct arena *arena, const char *call);

/* For what runs below it. */
bool unattended_is_on(void);
bool unattended_is_read_only(void);

/* Shows that a hook has fired. */
void unattended_leave_receipt(struct arena *arena);

/* True once in a run, when four fifths of its time are gone. */
bool unattended_needs_reminder(struct arena *arena);

#endif
