#include "records/counters.h"

#include "spec/metadata.h"

enum counter {
	GATE_CORRECTIONS,
	GATE_REMOVED,
	CONFIRMED,
	DISCARDED,
	MINORS,
	DEFERRED,
	UNREVIEWED,
	ROUNDS,
	ASSUMPTIONS,
	COUNTERS,
};

const char *const counter_keys[COUNTERS + 1] = {
	[GATE_CORRECTIONS] = "x-gate-corrections",
	[GATE_REMOVED] = "x-gate-removed",
	[CONFIRMED] = "x-review-confirmed",
	[DISCARDED] = "x-review-discarded",
	[MINORS] = "x-review-minors",
	[DEFERRED] = "x-review-deferred",
	[UNREVIEWED] = "x-review-unreviewed",
	[ROUNDS] = "x-review-rounds",
	[ASSUMPTIONS] = "x-run-assumptions",
};

const char *const counter_titles[COUNTERS] = {
	[GATE_CORRECTIONS] = "Corrections at the gate", [GATE_REMOVED] = "Decisions dropped or simplified",
	[CONFIRMED] = "Review findings that held",	[DISCARDED] = "Review findings discarded",
	[MINORS] = "Minor findings left open",		[DEFERRED] = "Important findings put off",
	[UNREVIEWED] = "Fixes after the last review",	[ROUNDS] = "Rounds of review",
	[ASSUMPTIONS] = "Assumptions to confirm",
};

struct strings counters_of(struct arena *arena, const struct run *run)
{
	int64_t values[COUNTERS] = { [GATE_CORRECTIONS] = run->gate_corrections,
				     [GATE_REMOVED] = run->gate_removed,
				     [ROUNDS] = run->rounds,
				     [ASSUMPTIONS] = (int64_t)run->assumptions.len };
	vec_each(remark, &run->remarks) {
		bool is_minor = remark->severity == SEVERITY_MINOR;
		values[CONFIRMED] += !is_minor && remark->state != REMARK_DISCARDED;
		values[DISCARDED] += remark->state == REMARK_DISCARDED;
		values[MINORS] +=
			is_minor && (remark->state == REMARK_OPEN || remark->state == REMARK_DEFERRED);
		values[DEFERRED] += !is_minor && remark->state == REMARK_DEFERRED;
		values[UNREVIEWED] += remark->state == REMARK_UNREVIEWED;
	}
	struct strings counters = { 0 };
	for (enum counter at = 0; at < COUNTERS; at++)
		if (values[at] != RUN_NOT_MEASURED && (run->reviewed || at < CONFIRMED || at > ROUNDS))
			strings_add(arena, &counters,
				    str_format(arena, "%s: %lld", counter_keys[at], (long long)values[at]));
	return counters;
}

static const char *value_in(const struct strings *counters, const char *key)
{
	vec_each(counter, counters) {
		struct str rest = str_of(*counter);
		if (str_skip(&rest, key) && str_skip(&rest, ": "))
			return rest.ptr;
	}
	return NULL;
}

bool counters_are_current(struct arena *arena, const struct run *run)
{
	struct strings now = counters_of(arena, run);
	return same(strings_join(arena, &now, "\n"), strings_join(arena, &run->counters, "\n"));
}

bool counters_write(struct arena *arena, const char *root, const struct run *run, struct error *err)
{
	for (enum counter at = 0; at < COUNTERS; at++)
		if (!framing_set_key(arena, root, run->folder, counter_keys[at],
				     value_in(&run->counters, counter_keys[at]), err))
			return false;
	return true;
}

const char *counters_forgery(struct arena *arena, const struct run *run, const struct framing *framing)
{
	if (!framing->project || same(run->pending, RUN_REPORT_FILE))
		return NULL;
	struct strings forged = { 0 };
	/* Until the first report, the gate's counters are the framing's business. */
	for (enum counter at = run->counters.len ? 0 : CONFIRMED; at < COUNTERS; at++)
		if (!same(node_text(node_get(framing->change.metadata->keys, counter_keys[at])),
			  value_in(&run->counters, counter_keys[at])))
			strings_add(arena, &forged, counter_keys[at]);
	return forged.len ? str_format(arena, "something other than rein set %s in " SPEC_METADATA,
				       strings_prose(arena, &forged, "and"))
			  : NULL;
}
