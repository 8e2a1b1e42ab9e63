/* What a change must hold for the track that its metadata names. */
#ifndef REIN_SENSORS_SPECS_TRACKS_H
#define REIN_SENSORS_SPECS_TRACKS_H

#include "core/config.h"
#include "spec/spec.h"

/* A regular expression. */
#define SPECS_ADR_CITATION "docs/adr/[^][\\s()<>\"'`]+?\\.md"

void specs_check_track(struct arena *arena, const struct config *config, const struct spec_project *project,
		       const struct spec_change *change, struct findings *findings);

#endif
