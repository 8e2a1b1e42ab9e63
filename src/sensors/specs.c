/* The specs sensor. See docs/reference/specs.md. */
#include "base/path.h"
#include "base/text.h"
#include "sensors/sensor.h"
#include "sensors/specs_tracks.h"
#include "spec/metadata.h"
#include "spec/tasks.h"
#include "spec/validate.h"

static bool concerns(const struct sensor_input *input, const char *folder)
{
	if (!input->edited)
		return true;
	vec_each(path, input->edited)
		if (path_inside(folder, *path))
			return true;
	return false;
}

/* A change is written one file at a time, so after an edit only what is wrong in that file counts. */
static void keep(struct arena *arena, const struct sensor_input *input, const struct findings *found,
		 struct findings *kept)
{
	vec_each(finding, found)
		if (!input->edited || strings_have_sorted(input->edited, finding->file))
			vec_push(arena, kept, *finding);
}

static void check_archived(struct arena *arena, const struct config *config,
			   const struct spec_project *project, const char *path, struct findings *findings)
{
	struct spec_change change = { path_name(path), path,
				      .metadata = spec_metadata_read(arena, project, path) };
	spec_tasks_count(arena, project, &change);
	if (change.tasks_done < change.tasks)
		spec_report(&(struct spec_reporter){ arena, findings, change.task_files.items[0] },
			    SPEC_RULE_ARCHIVE, 0, "Finish and tick them, or move them to an active change.",
			    "the change was archived with %s",
			    text_count(arena, change.tasks - change.tasks_done, "open task"));
	specs_check_track(arena, config, project, &change, findings);
}

struct sensor_result sensor_specs(struct arena *arena, const struct sensor_input *input)
{
	const struct spec_project *project =
		concerns(input, SPEC_DIR) ? spec_load(arena, input->repo->root) : NULL;
	if (!project)
		return (struct sensor_result){ 0 };
	struct strings archived = spec_list_folders(arena, project, SPEC_ARCHIVE_DIR);
	struct sensor_result result = { .applies =
						project->specs.len || project->changes.len || archived.len };
	struct findings found = { 0 }, notes = { 0 };
	if (!spec_validate_settled(arena, project, &found))
		return (struct sensor_result){ true, found };
	vec_each(spec, &project->specs)
		if (concerns(input, spec->path))
			spec_validate_main(arena, spec, &found);
	vec_each(change, &project->changes) {
		struct findings own = { 0 };
		if (!concerns(input, change->path))
			continue;
		spec_validate_change(arena, project, change, &own);
		spec_validate_further(arena, project, change, &own, &notes);
		specs_check_track(arena, input->config, project, change, &own);
		keep(arena, input, &own, &result.findings);
	}
	vec_each(path, &archived)
		if (concerns(input, *path))
			check_archived(arena, input->config, project, *path, &found);
	keep(arena, input, &found, &result.findings);
	keep(arena, input, &notes, &result.warnings);
	findings_sort(arena, &result.findings);
	return result;
}
