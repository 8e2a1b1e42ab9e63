/* One rule being judged: what the files of its kinds share. */
#ifndef REIN_SENSORS_RULE_SCAN_H
#define REIN_SENSORS_RULE_SCAN_H

#include "base/glob.h"
#include "sensors/rules.h"

struct rule_scan {
	struct arena *arena;
	struct rule_context *context;
	const struct rule *rule;
	struct graph *graph;
	struct sensor_result result;
	struct strings unread; /* files in the rule's reach that could not be judged */
};

struct indices {
	size_t *items;
	size_t len, cap;
};

/* Whether an exception of the rule covers `path`, and `target` if that is not NULL. */
bool rule_excepts(const struct rule_scan *scan, const char *path, const char *target);

/* The finding with the rule's reason and fix. `usual_fix` serves a rule that has none. */
struct finding rule_finding(const struct rule_scan *scan, const char *file, int line, const char *message,
			    const char *usual_fix);

/* Adds it, unless the baseline has it. */
void rule_report(struct rule_scan *scan, struct finding finding);

/* A rule that can never fire is a false green. */
void rule_report_no_match(struct rule_scan *scan, const struct strings *patterns, const char *what);

/* rule_imports.c */
void rule_judge_forbid(struct rule_scan *scan);
void rule_judge_layers(struct rule_scan *scan);
void rule_judge_independent(struct rule_scan *scan);
/* The files whose imports are judged: the sources that `patterns` cover, or of those the edited ones. Loads
 * them. */
struct indices rule_sources(struct rule_scan *scan, const struct strings *patterns);
bool rule_counts_edge(const struct rule_scan *scan, size_t from, const struct graph_edge *edge);
const char *rule_path(const struct rule_scan *scan, size_t file);

/* rule_cycles.c */
void rule_judge_acyclic(struct rule_scan *scan);

/* rule_text.c */
void rule_judge_text(struct rule_scan *scan);
void rule_judge_together(struct rule_scan *scan);

#endif
