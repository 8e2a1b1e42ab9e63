/* What a run says of itself, in Markdown. steps.h has the steps that write it down. */
#ifndef REIN_FLOW_REPORT_H
#define REIN_FLOW_REPORT_H

#include "flow/flow.h"
#include "records/confidence.h"

/* The run's confidence as things stand. */
struct confidence report_confidence(const struct flow *flow);

/* The body of the pull request: why, the report, and the journal's head. */
const char *report_pull_request(const struct flow *flow);

/* The comment that tells of the fresh review. `checks` says how CI went. */
const char *report_comment(const struct flow *flow, const char *checks);

/*
 * Makes `head`, which changes no code, the commit for which the measures of the commit `before` hold. It does
 * not save.
 */
void report_carry_measures(struct run *run, const char *before);

/* Whether nothing but the report and the counters differs between `head` and the disk. */
bool report_is_all_that_changed(const struct flow *flow);

#endif
