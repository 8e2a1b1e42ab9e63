/* What the JUnit reports say of the tests in one file. */
#ifndef REIN_SENSORS_TRACE_REPORT_H
#define REIN_SENSORS_TRACE_REPORT_H

#include "sensors/tamper_scan.h"
#include "sensors/trace.h"

/* How a test would be named in a report. */
struct trace_name {
	const struct item *test; /* may be NULL */
	struct str text;
	bool is_fragment; /* the runner fills in the rest */
	struct str suite; /* the class or suite around it; may be empty */
};

struct trace_report {
	struct scan *scan;
	const struct test_results *results; /* NULL if no report speaks for this file */
	const bool *is_candidate; /* for each result: whether it may be from this file */
	VEC(struct trace_name) names; /* of its tests */
	enum proof if_absent; /* what a test is worth that no report names */
};

/* The file's tests must have been found. `results` may be NULL. */
struct trace_report trace_report_for(struct scan *scan, const struct scan_file *file,
				     const struct test_results *results);

/* Both need `results`, and give PROOF_NOT_RUN for what no report names. */
enum proof trace_report_test(const struct trace_report *report, const struct item *test);
enum proof trace_report_name(const struct trace_report *report, struct str name, bool is_fragment);

#endif
