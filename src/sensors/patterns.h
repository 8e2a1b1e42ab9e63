/* The regular expressions of rein's own source, for a sensor that has many and needs few. */
#ifndef REIN_SENSORS_PATTERNS_H
#define REIN_SENSORS_PATTERNS_H

#include "base/regex.h"

/* Compiles each once, when it is first needed. Start with `{ .arena = arena }`. */
struct patterns {
	struct arena *arena;
	VEC(struct compiled_pattern {
		const char *text;
		struct regex *regex;
	}) compiled;
};

struct regex *patterns_get(struct patterns *patterns, const char *pattern) __attribute__((returns_nonnull));

#endif
