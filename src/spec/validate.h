/* OpenSpec's validation, and what rein finds beyond it. The rules are in report.h. */
#ifndef REIN_SPEC_VALIDATE_H
#define REIN_SPEC_VALIDATE_H

#include "spec/markdown.h"
#include "spec/report.h"
#include "spec/spec.h"

#define SPEC_MIN_PURPOSE 50
#define SPEC_PLACEHOLDER_START "TBD - created by archiving change "
#define SPEC_PLACEHOLDER_END ". Update Purpose after archive."

/* Whether `openspec validate --strict` passes an item that has these findings. */
bool spec_is_valid(const struct findings *findings);

/* Each adds findings of OpenSpec's two rules. */
void spec_validate_main(struct arena *arena, const struct spec_file *spec, struct findings *findings);
void spec_validate_change(struct arena *arena, const struct spec_project *project,
			  const struct spec_change *change, struct findings *findings);

/* Adds rein's own findings to those that the change has so far. `notes` gets what fails nothing; if it is
 * NULL, the merge is not tried. */
void spec_validate_further(struct arena *arena, const struct spec_project *project,
			   const struct spec_change *change, struct findings *findings,
			   struct findings *notes);

/* If the project is cut short, says so and is false: nothing else that is found in it can be relied on. */
bool spec_validate_settled(struct arena *arena, const struct spec_project *project,
			   struct findings *findings);

/* Parts of the above that archiving needs. */
void spec_validate_layout(const struct spec_reporter *to, const struct markdown *text);
void spec_validate_statement(const struct spec_reporter *to, const struct spec_requirement *requirement);
void spec_validate_deltas(struct arena *arena, const struct spec_project *project,
			  const struct spec_change *change, struct findings *findings);

/* The text under a main spec's Purpose heading; empty if there is none. */
struct str spec_purpose(const struct markdown *text);

/* Whether the only error of a main spec is that it has no requirement. */
bool spec_is_hollow(struct arena *arena, const struct spec_file *spec);

#endif
