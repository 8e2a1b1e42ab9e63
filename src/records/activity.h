/* The journal, summed up: what each rule and check caught and cost, and what happened on each day. */
#ifndef REIN_RECORDS_ACTIVITY_H
#define REIN_RECORDS_ACTIVITY_H

#include "core/journal_scan.h"

#define ACTIVITY_EXAMPLES 5

/* A record that is kept as an example. Its texts are as in a journal_view. */
struct activity_example {
	long id;
	int64_t time;
	enum verdict verdict;
	struct str event, subject, rule, source, message;
};

/* The last few of many. */
struct activity_examples {
	struct activity_example ring[ACTIVITY_EXAMPLES];
	size_t seen;
};

/*
 * A rule or a check. `unprotect` and `review` rules, and command rules that only lower a tier, refuse nothing
 * under their own name, so the lack of a tally says nothing about them.
 */
struct activity_rule {
	const char *name; /* a rule's ID or a command's name */
	const char *component; /* of a command; else NULL */
	bool is_check; /* a command, a sensor or a rule about the tree; else the gate's or a hook's */
	int64_t caught; /* calls that it refused, or runs that it failed */
	int64_t overruled; /* calls that a person then let through */
	int64_t runs, cached, unjudged; /* of a check; the last two are among the runs */
	int64_t ms; /* that its runs took */
	int64_t last_caught; /* a time, or 0 */
	bool is_red; /* its last run that judged failed */
	struct activity_examples catches;
};

struct activity_counts {
	int64_t calls, refused; /* tool calls that the gate judged */
	int64_t check_runs, red_runs, check_ms; /* whole runs of a stage, but for that after an edit */
	int64_t stops, refused_stops, stalls;
	int64_t sessions;
	int64_t model_calls, uncounted_calls, tokens, model_ms; /* rein's own calls */
};

struct activity_day {
	int64_t time; /* its start */
	struct activity_counts counts;
};

struct activity_event {
	const char *name;
	int64_t verdicts[BLOCKED + 1];
	int64_t by_person;
};

/* When something was first and last seen. */
struct activity_span {
	const char *name;
	int64_t first, last, records;
};

struct activity {
	int64_t records, damaged;
	int64_t first, last; /* times; 0 without a record */
	int64_t untimed; /* runs of checks whose record does not list them, and so names only the first
			    failure */
	struct activity_counts counts;
	VEC(struct activity_rule *) rules; /* those that caught the most come first */
	VEC(struct activity_day *) days; /* those with a record, in order */
	VEC(struct activity_event *) events;
	VEC(struct activity_span *) configs, models; /* by hash and by name, in order of appearance */
	VEC(struct activity_example) lessons; /* every record of `rein learn`, even before `since` */
	struct activity_examples stalls, decisions; /* the latter are a person's */
};

/* Counts the records from the time `since` on. The result borrows from `journal`; see journal_open. */
struct activity activity_of(struct arena *arena, struct str journal, int64_t since);

/* All the tallies of that name together, without examples. It is zeroed if there is none. */
struct activity_rule activity_find(const struct activity *activity, const char *name);

/* "lint" or "web/lint". */
const char *activity_label(struct arena *arena, const struct activity_rule *rule);

/* From the newest, which is number 0. NULL past the last. */
const struct activity_example *activity_example(const struct activity_examples *examples, size_t number);

#endif
