/* The counters in a change's .openspec.yaml. Each is "KEY: NUMBER"; one that was not measured is left out. */
#ifndef REIN_RECORDS_COUNTERS_H
#define REIN_RECORDS_COUNTERS_H

#include "records/framing.h"
#include "records/run.h"

/* The keys end with NULL, and each has a title for people. */
extern const char *const counter_keys[], *const counter_titles[];

/* As the run has them now. */
struct strings counters_of(struct arena *arena, const struct run *run);

/* Whether `run->counters` still says that. */
bool counters_are_current(struct arena *arena, const struct run *run);

/* Makes the file say `run->counters`, and no other. */
bool counters_write(struct arena *arena, const char *root, const struct run *run, struct error *err);

/* In words, which of the file's counters are not what code wrote; NULL if all are. */
const char *counters_forgery(struct arena *arena, const struct run *run, const struct framing *framing);

#endif
