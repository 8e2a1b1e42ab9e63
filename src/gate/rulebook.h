/* The built-in rules of kit/rules/, compiled in and found by program name. */
#ifndef REIN_GATE_RULEBOOK_H
#define REIN_GATE_RULEBOOK_H

#include "core/tier.h"
#include "shell/invocation.h"

struct ruling {
	bool known; /* false if no rule has heard of the program; the rest is then empty */
	enum tier tier;
	/* From WRITE_DANGEROUS up: */
	const char *rule;
	const char *source; /* "rein:kit/rules/git.yaml:12" */
	const char *why;
	const char *fix; /* the safe way, in words and with its command */
};

/* The strictest rule that matches. What the program does to local files is not judged here. */
struct ruling rulebook_judge(struct arena *arena, const struct invocation *invocation);

#endif
