/* Lists of C strings. A list holds the pointers it is given and copies nothing. */
#ifndef REIN_BASE_LIST_H
#define REIN_BASE_LIST_H

#include "base/str.h"

struct strings {
	const char **items;
	size_t len, cap;
};

/* A NULL-terminated array, written in place: `WORDS("git", "status")`. */
#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

bool words_have(const char *const *words, const char *word);

void strings_add(struct arena *arena, struct strings *list, const char *text);
void strings_add_new(struct arena *arena, struct strings *list, const char *text); /* unless present */
void strings_add_all(struct arena *arena, struct strings *list, const struct strings *more);
struct strings strings_of(struct arena *arena, const char *const *words);
bool strings_have(const struct strings *list, const char *text);

/* Sorts by bytes and drops repeats. */
void strings_sort(struct strings *list);
bool strings_have_sorted(const struct strings *list, const char *text);

const char *strings_join(struct arena *arena, const struct strings *list, const char *separator);

/* "a, b or c" for the conjunction "or". */
const char *strings_prose(struct arena *arena, const struct strings *list, const char *conjunction);

/* The entry that `word` is most likely a misspelling of, or NULL if none is close. */
const char *strings_nearest(const struct strings *list, const char *word);

#endif
