/* PCRE2, on bytes. `^` and `$` match at each line. */
#ifndef REIN_BASE_REGEX_H
#define REIN_BASE_REGEX_H

#include "base/error.h"

#define REGEX_MAX_GROUPS 12

struct regex;

struct regex_match {
	/* Group 0 is the whole match. One that took no part has a NULL pointer. */
	struct str groups[REGEX_MAX_GROUPS];
	size_t next; /* the offset at which regex_next goes on */
	bool gave_up; /* the search ended at a limit of time or memory, not at the end of the text */
};

/* Lives in `arena`. NULL if the pattern is wrong. */
struct regex *regex_compile(struct arena *arena, const char *pattern, struct error *err);

/* For a pattern in rein's own source, which must compile. */
struct regex *regex_builtin(struct arena *arena, const char *pattern) __attribute__((returns_nonnull));

bool regex_test(struct regex *regex, struct str subject);

/* Finds the next match: `for (struct regex_match m = { 0 }; regex_next(regex, text, &m);)`. */
bool regex_next(struct regex *regex, struct str subject, struct regex_match *match);

/* A named group of the match that `regex` found last; its pointer is NULL if it took no part. */
struct str regex_named(const struct regex *regex, const struct regex_match *match, const char *name);

/* `subject` with every match replaced by the plain text `with`. A NUL follows the result. */
struct str regex_replace(struct arena *arena, struct regex *regex, struct str subject, const char *with);

#endif
