/* What the files of the review share. */
#ifndef REIN_FLOW_REVIEW_INSIDE_H
#define REIN_FLOW_REVIEW_INSIDE_H

#include "base/table.h"
#include "flow/review.h"

#define REVIEW_RULES_ROLE "rules-reviewer"
#define REVIEW_COPY_SUFFIX ".txt"

/* A file of a commit or tree, fit for a prompt. False if there is none, or it is over 8 MB. */
bool review_read(const struct review *review, const char *tree, const char *path, struct str *text);

/* What every reviewer of a part is told, after its own instructions. */
const char *review_context(const struct review *review, size_t part);
const char *review_prompt(const struct review *review, const char *role, const char *context);

/* Start with `{ review }`. */
struct quote_finder {
	const struct review *review;
	struct table files;
};

/* Corrects the remark's file and line to where its quote is, or discards it with the reason. */
void quote_locate(struct quote_finder *finder, struct remark *remark);

/* Whether one holds the other, whitespace aside. */
bool quote_overlaps(struct arena *arena, const char *a, const char *b);

/* For `question.accepts`. */
bool remarks_are_readable(json_object *answer, void *unused, struct error *why);

/* Adds an accepted answer's findings to the review's remarks. */
void remarks_take(struct review *review, struct quote_finder *finder, const char *role, json_object *answer);

void remarks_sort(struct remarks *remarks);

#endif
