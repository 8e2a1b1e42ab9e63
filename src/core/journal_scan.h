/* Reading a whole journal, many times faster than a JSON parser would. It does not verify the chain. */
#ifndef REIN_CORE_JOURNAL_SCAN_H
#define REIN_CORE_JOURNAL_SCAN_H

#include "core/journal.h"

/* Each text is as the journal has it, with JSON's escapes, and is empty if the member is missing. */
struct journal_view {
	long id;
	int64_t time; /* in milliseconds since 1970 */
	struct str event, session, actor, subject, rule, source, message, config, role, model;
	enum verdict verdict;
	struct str also, checks; /* for journal_next_rule and journal_next_check */
	bool counted; /* it has a usage */
	int64_t tokens; /* input and output, without those read from the cache */
	int64_t ms;
};

struct journal_check_view {
	struct str name, component;
	enum verdict verdict;
	int64_t ms;
	bool cached;
};

/* Start with `struct journal_scan scan = { journal }`. */
struct journal_scan {
	struct str rest;
	long damaged; /* lines that were passed over */
	struct str day; /* the last one read, and its start */
	int64_t day_time;
};

/* The next record, oldest first. */
bool journal_next(struct journal_scan *scan, struct journal_view *view);

/* Each takes the next entry off a view's list. */
bool journal_next_rule(struct str *also, struct str *rule);
bool journal_next_check(struct str *checks, struct journal_check_view *check);

/* A view's text without its escapes; NULL if it is empty. */
const char *journal_text(struct arena *arena, struct str escaped);

#endif
