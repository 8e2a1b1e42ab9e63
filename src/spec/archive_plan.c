/* What archiving a change would do, and what stands in its way. */
#include "base/file.h"
#include "base/path.h"
#include "spec/archive.h"
#include "spec/metadata.h"
#include "spec/validate.h"

#define OPENSPEC_LOCK SPEC_ARCHIVE_DIR "/.openspec-archive.lock"

static const char *resolved(struct arena *arena, const struct spec_project *project, const char *path)
{
	return path_resolve(arena, path_join(arena, project->root, path));
}

/* A folder with no file of its own, around what looks like other changes. */
static bool wraps_changes(struct arena *arena, const struct spec_project *project,
			  const struct spec_change *change)
{
	if (change->deltas.len || change->strays.len ||
	    file_exists(path_join(arena, project->root, change->metadata->path)))
		return false;
	struct strings files = spec_list_files(arena, project, change->path);
	struct strings folders = spec_list_folders(arena, project, change->path);
	bool wraps = false;
	vec_each(folder, &folders)
		wraps = wraps ||
			file_exists(resolved(arena, project, path_join(arena, *folder, SPEC_METADATA)));
	vec_each(file, &files) {
		const char *inner = path_inside(change->path, *file);
		if (!strchr(inner, '/'))
			return false;
		wraps = wraps || strstr(inner, "/specs/") ||
			words_have(WORDS("proposal.md", "tasks.md", "design.md"), path_name(inner));
	}
	return wraps;
}

static void check_places(struct arena *arena, const struct spec_project *project,
			 struct spec_archive *archive)
{
	struct spec_reporter to = { arena, &archive->refusals, archive->change->path };
	if (wraps_changes(arena, project, archive->change))
		spec_report(&to, SPEC_RULE_UNARCHIVABLE, 0,
			    "Move each of them right under " SPEC_CHANGES_DIR ".",
			    "this folder only holds other changes");
	if (file_exists(path_join(arena, project->root, archive->destination)))
		spec_report(&to, SPEC_RULE_UNARCHIVABLE, 0, "Rename the change's folder.",
			    "%s exists already", archive->destination);
	if (file_exists(path_join(arena, project->root, OPENSPEC_LOCK)))
		spec_report(&to, SPEC_RULE_UNARCHIVABLE, 0,
			    "Wait for it; if it was killed, delete " OPENSPEC_LOCK ".",
			    "OpenSpec is archiving a change");

	struct strings paths = strings_of(arena, WORDS(archive->change->path, archive->destination));
	struct strings places = { 0 };
	vec_each(delta, &archive->change->deltas)
		strings_add(arena, &paths, spec_main_path(arena, delta->capability));
	vec_each(path, &paths) {
		const char *place = resolved(arena, project, *path);
		if (!path_inside(resolved(arena, project, "."), place) || strings_have(&places, place))
			spec_report(&to, SPEC_RULE_UNARCHIVABLE, 0,
				    "Replace the link with a real file or folder.",
				    "a link leads %s out of the project, or to another spec of this change",
				    *path);
		strings_add(arena, &places, place);
	}
}

static void add_merge(struct arena *arena, const struct spec_project *project, struct spec_archive *archive,
		      const struct spec_file *delta)
{
	struct spec_merge merge = spec_merge(arena, archive->change, delta,
					     spec_load_target(arena, project, delta->capability));
	vec_each(refusal, &merge.refusals)
		vec_push(arena, &archive->refusals, *refusal);
	vec_each(note, &merge.notes)
		vec_push(arena, &archive->notes, *note);
	if (merge.has_placeholder && merge.outcome == SPEC_WRITE && !merge.refusals.len)
		spec_report(&(struct spec_reporter){ arena, &archive->notes, merge.after.path },
			    SPEC_RULE_PURPOSE, 0, "Say in 50 characters or more what this capability is for.",
			    "the delta gave no Purpose, and the placeholder fails validation");
	if (merge.outcome != SPEC_KEEP)
		vec_push(arena, &archive->merges, merge);
}

struct spec_archive spec_archive_plan(struct arena *arena, const struct spec_project *project,
				      const struct spec_change *change)
{
	bool is_dated = spec_undated(change->name) != change->name;
	struct spec_archive archive = {
		change,
		path_join(arena, SPEC_ARCHIVE_DIR,
			  is_dated ? change->name
				   : str_format(arena, "%s-%s", spec_today(arena), change->name)),
	};
	struct findings found = { 0 };
	spec_validate_deltas(arena, project, change, &found);
	vec_each(finding, &found)
		vec_push(arena, same(finding->rule, SPEC_RULE_ERROR) ? &archive.refusals : &archive.notes,
			 *finding);
	if (!archive.refusals.len)
		vec_each(delta, &change->deltas)
			add_merge(arena, project, &archive, delta);
	check_places(arena, project, &archive);
	return archive;
}
