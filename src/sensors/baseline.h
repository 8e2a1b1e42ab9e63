/* `.harness/baseline`: the findings that a project already had, so that only new ones fail. */
#ifndef REIN_SENSORS_BASELINE_H
#define REIN_SENSORS_BASELINE_H

#include "core/finding.h"
#include "core/repo.h"

#define BASELINE_FILE ".harness/baseline"

struct baseline {
	bool exists;
	struct strings checks; /* the rules and sensors that have been recorded, with findings or without */
	struct strings lines; /* sorted; a line that is there twice excuses two findings */
	bool *claimed;
	struct strings unknown; /* the lines that baseline_claim was asked about and lacks */
};

/* A missing file is an empty baseline. */
bool baseline_load(struct arena *arena, const struct repo *repo, struct baseline *baseline,
		   struct error *err);

/* Whether the baseline excuses this finding of the rule or sensor `check`. Each line excuses one. */
bool baseline_claim(struct arena *arena, struct baseline *baseline, const char *check,
		    const struct finding *finding);

/* Whether `line` is a finding of one of `checks`. */
bool baseline_line_is_of(const char *line, const struct strings *checks);

/* Takes each of `lines` out of the file once, and leaves every other byte. */
bool baseline_drop(struct arena *arena, const struct repo *repo, const struct strings *lines,
		   struct error *err);

/* The text of a file. */
const char *baseline_text(struct arena *arena, struct strings checks, struct strings lines);

#endif
