#include "sensors/specs_tracks.h"

#include "base/file.h"
#include "base/path.h"
#include "base/regex.h"
#include "records/framing.h"
#include "spec/metadata.h"
#include "spec/report.h"

static int line_of(struct str text, const char *at)
{
	int line = 1;
	for (const char *c = text.ptr; c < at; c++)
		line += *c == '\n';
	return line;
}

/* Says whether the design cites any. */
static bool check_citations(const struct spec_reporter *to, const char *root, struct str design)
{
	struct strings cited = { 0 };
	if (!str_contains(design, "docs/adr/"))
		return false;
	struct regex *citation = regex_builtin(to->arena, SPECS_ADR_CITATION);
	for (struct regex_match match = { 0 }; regex_next(citation, design, &match);) {
		const char *path = str_dup(to->arena, match.groups[0]);
		if (!strings_have(&cited, path) && !file_is_regular(path_join(to->arena, root, path)))
			spec_report(to, SPEC_RULE_TRACK, line_of(design, match.groups[0].ptr),
				    "Write that decision record, or correct the path.", "%s does not exist",
				    path);
		strings_add_new(to->arena, &cited, path);
	}
	return cited.len > 0;
}

static void check_design(struct arena *arena, const struct spec_project *project,
			 const struct spec_change *change, const struct track *track,
			 struct findings *findings)
{
	struct spec_reporter to = { arena, findings, path_join(arena, change->path, "design.md") };
	struct str design;
	if (!spec_read(arena, project, to.file, &design, NULL) || !str_trim(design).len) {
		if (track->needs_design || track->needs_adr)
			spec_report(&to, SPEC_RULE_TRACK, 0, "Write the design, or choose a lighter track.",
				    "a change of track %s needs a design.md", track->name);
	} else if (!check_citations(&to, project->root, design) && track->needs_adr) {
		spec_report(&to, SPEC_RULE_TRACK, 1,
			    "Record the decision under docs/adr/, and give its path here.",
			    "the design of a change of track %s must cite an ADR", track->name);
	}
}

/* A build from a brief has acceptance commands in place of a track's documents. */
static bool lists_features(struct arena *arena, const struct spec_project *project,
			   const struct spec_change *change)
{
	return file_exists(str_format(arena, "%s/%s/" FRAMING_FEATURES, project->root, change->path));
}

void specs_check_track(struct arena *arena, const struct config *config, const struct spec_project *project,
		       const struct spec_change *change, struct findings *findings)
{
	struct spec_reporter to = { arena, findings, change->metadata->path };
	const struct node *named = node_get(change->metadata->keys, SPEC_TRACK_KEY);
	const struct track *track = config_track(config, node_text(named));
	bool is_active = !path_inside(SPEC_ARCHIVE_DIR, change->path);
	if (track) {
		if (is_active && track->needs_spec && !change->deltas.len)
			spec_report(
				&to, SPEC_RULE_TRACK, named->line,
				"Write specs/CAPABILITY/spec.md in its folder, or choose a lighter track.",
				"a change of track %s needs a delta spec", track->name);
		check_design(arena, project, change, track, findings);
		return;
	}
	struct strings names = config_track_names(arena, config);
	const char *fix =
		str_format(arena, "Set '" SPEC_TRACK_KEY "' to %s.", strings_prose(arena, &names, "or"));
	if (node_text(named))
		spec_report(&to, SPEC_RULE_TRACK, named->line, fix, "there is no track '%s'", named->text);
	else if (is_active && config->wants_track && !lists_features(arena, project, change))
		spec_report(&to, SPEC_RULE_TRACK, 0, fix, "change '%s' names no track", change->name);
}
