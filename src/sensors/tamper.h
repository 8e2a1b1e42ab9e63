/* The tamper sensor: does a diff weaken what judges the work? See docs/reference/tamper.md. */
#ifndef REIN_SENSORS_TAMPER_H
#define REIN_SENSORS_TAMPER_H

#include "core/config.h"
#include "sensors/diff.h"

#define TAMPER_NAME "tamper"

/* Whether the sensor looks into this file, and not only at its name. */
bool tamper_reads(const char *path);

/* Whether it would also see a test go from it. It would not in data, or in a plain shell script. */
bool tamper_follows_tests(const char *path);

/*
 * The findings, sorted by place. A message holds no line number, so it stays the same while the file is
 * edited further. Changes to the sorted paths in `approved` are not reported.
 */
struct findings tamper_judge(struct arena *arena, const struct repo *repo, const struct config *config,
			     const struct diff *diff, const struct strings *approved);

/* The same for all that differs from `commit`. `unread` gets the files that were too large to judge. */
bool tamper_judge_since(struct arena *arena, const struct repo *repo, const struct config *config,
			const char *commit, struct findings *findings, struct strings *unread,
			struct error *err);

#endif
