/* What the parts of the tamper sensor share. */
#ifndef REIN_SENSORS_TAMPER_SCAN_H
#define REIN_SENSORS_TAMPER_SCAN_H

#include "core/config.h"
#include "sensors/bag.h"
#include "sensors/diff.h"
#include "sensors/source.h"

/* A test, an assertion or a marker, in one version of a file. */
struct item {
	struct scan_file *file;
	struct str span; /* in the `bare` view */
	struct str name;
	uint64_t name_hash, content_hash;
	struct item *twin; /* the same thing on the other side of the diff */
	struct item *test; /* that an assertion or a skip belongs to; may be NULL */
	struct items {
		struct item **items;
		size_t len, cap;
	} assertions; /* of a test */
};

/* A changed file that was read on both sides. A side on which it is missing is empty. */
struct scan_file {
	const char *path;
	bool exists[SIDES];
	struct source sources[SIDES];
	bool among_tests; /* by its name or its folder */
	struct items tests[SIDES]; /* in order */
	struct item rest[SIDES]; /* stands for a test, and holds the assertions that are in none */
	struct bag gained; /* words that its tests have now, and those that stayed in it had not */
	struct bag gained_anywhere; /* and those that its helpers and tables gained */
};

struct scan {
	struct arena *arena;
	const struct repo *repo;
	const struct config *config;
	struct patterns patterns;
	VEC(struct scan_file) files;
	struct findings findings;
};

/* In this order: each may use what those before it found. */
void tamper_scan_tests(struct scan *scan);
void tamper_scan_assertions(struct scan *scan);
void tamper_scan_markers(struct scan *scan);
void tamper_scan_commands(struct scan *scan);
void tamper_scan_settings(struct scan *scan);

enum tamper_rule {
	TAMPER_PROTECTED,
	TAMPER_DELETED,
	TAMPER_SKIPPED,
	TAMPER_ASSERTION,
	TAMPER_SUPPRESSION,
	TAMPER_WEAKENED,
	TAMPER_BASELINE,
};

void scan_report(struct scan *scan, enum tamper_rule rule, const char *path, int line, const char *format,
		 ...) PRINTF(5, 6);

/* A piece of the user's text, short and on one line, for a message. */
const char *scan_quote(struct scan *scan, struct str text);

/* NULL if the path did not change, or was not read. */
struct scan_file *scan_find(const struct scan *scan, const char *path);

bool scan_matches(struct scan *scan, const char *pattern, struct str text);

/* NULL if the file's language has no such thing. */
struct regex *scan_pattern(struct scan *scan, const struct scan_file *file, enum pattern pattern);

/* Fills `file->tests[side]`. */
void scan_find_tests(struct scan *scan, struct scan_file *file, enum side side, struct regex *declaration);

/* The end of the block that the line around `place` opens or, if that is a decorator, stands above. */
size_t scan_block_end(struct str code, size_t place);

/* The first test that ends after `place`: the one around it, or the one that it stands above. */
struct item *scan_test_at(const struct items *tests, struct str place);

struct bag scan_words_outside_tests(struct arena *arena, const struct scan_file *file, enum side side);

enum likeness {
	SAME_FILE = 1,
	SAME_NAME = 2,
	SAME_CONTENT = 4,
};

/* Makes twins, in order, of those items that have none and are alike in all the given ways. */
void scan_pair(const struct items sides[SIDES], unsigned likeness);

#endif
