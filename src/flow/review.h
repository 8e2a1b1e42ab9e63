/* Fresh reviewers read a diff; code checks what they quote, counts and judges. See docs/reference/review.md.
 */
#ifndef REIN_FLOW_REVIEW_H
#define REIN_FLOW_REVIEW_H

#include "flow/flow.h"

struct patch_file {
	const char *path;
	const char *old_path; /* the same unless it was renamed */
	char status; /* git's letter */
	struct str text; /* its patch, with control characters made visible */
	const char *left_out; /* why no reviewer is shown it; else NULL */
};

/* As much of the diff as one prompt takes. */
struct patch_part {
	struct buf text;
	struct strings paths;
};

/* A file of the change's own folder, which says what was agreed. */
struct review_document {
	const char *path;
	struct str text;
};

struct review {
	struct arena *arena;
	struct asker *asker; /* its config has the rules, and the reviewers run in its work tree */

	/* What is reviewed. It is read from git's objects, never from the disk. */
	const char *root; /* a work tree of the repository that has them */
	const char *base, *commit; /* `commit` is NULL before the first one */
	const char *tree; /* `commit` itself, or a tree that has the uncommitted work too */
	const char *folder; /* the change's; if NULL, that of each change that the diff touches */
	const char *description; /* the author's, besides the commit messages; may be NULL */
	const char *copies; /* set if the reviewers' tree is the base's: the folder of the changed files */
	const struct run *run; /* whose earlier rounds count; may be NULL */
	bool fresh; /* no kept answer is used */

	/* Set by review_gather. */
	VEC(struct patch_file) files;
	VEC(struct patch_part) parts;
	VEC(struct review_document) documents;
	struct strings notes; /* what a reader should know whatever the verdict */

	/* Set by review_ask: open and discarded ones, the gravest first. */
	struct remarks remarks;
};

/* Aims the review at the `head` of a run. */
void review_aim_at_run(struct review *review, const struct run *run);

/* Reads the diff and the change's documents. ABSTAIN if there is nothing to review, or too much. */
struct outcome review_gather(struct review *review);

/* APPROVE if every reviewer was read, whatever they found. */
struct outcome review_ask(struct review *review);

/* REVISE if an open remark is more than minor. */
enum verdict review_verdict(const struct remarks *remarks);

/* "1 blocking, 2 minor; 1 discarded", or "no finding". */
const char *review_counts(struct arena *arena, const struct remarks *remarks);

/* Takes the remarks of round `round` into those of the rounds before it. */
void review_carry_over(struct arena *arena, struct remarks *all, const struct remarks *found, int64_t round);

#endif
