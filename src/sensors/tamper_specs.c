#include "sensors/tamper_specs.h"

#include "base/path.h"
#include "spec/merge.h"
#include "spec/metadata.h"
#include "spec/validate.h"

#define MAX_MERGES 200

struct step {
	struct spec_change change; /* with its one delta for this spec */
	bool taken;
};

struct replay {
	struct arena *arena;
	const struct spec_project *project;
	const struct diff_version *goal;
	VEC(struct step) steps;
	size_t merges;
};

bool tamper_is_main_spec(const char *path)
{
	const char *inner = path_inside(SPEC_MAIN_DIR, path);
	return inner && str_ends(str_of(inner), "/spec.md");
}

/* git may have converted the line ends. */
static bool is_goal(const struct replay *replay, const struct spec_file *spec)
{
	if (!spec || !replay->goal->exists)
		return !spec && !replay->goal->exists;
	const struct markdown *goal = markdown_read(replay->arena, replay->goal->text);
	return str_equal(markdown_span(goal, 0, goal->lines.len),
			 markdown_span(spec->text, 0, spec->text->lines.len));
}

static bool is_valid_on(const struct replay *replay, const struct spec_change *change, struct spec_file *spec)
{
	struct spec_project then = *replay->project;
	struct findings found = { 0 };
	then.specs = (struct spec_files){ spec, spec != NULL };
	spec_validate_deltas(replay->arena, &then, change, &found);
	return !spec_first_finding(&found, SPEC_RULE_ERROR);
}

/* The archive's names do not say in which order the changes of one day came, so others are tried too. */
static bool leads_to_goal(struct replay *replay, struct spec_file *spec)
{
	vec_each(step, &replay->steps) {
		if (step->taken || ++replay->merges > MAX_MERGES || !is_valid_on(replay, &step->change, spec))
			continue;
		struct spec_merge merge =
			spec_merge(replay->arena, &step->change, step->change.deltas.items, spec);
		if (merge.refusals.len || merge.outcome == SPEC_KEEP)
			continue;
		struct spec_file *next = merge.outcome == SPEC_WRITE ? &merge.after : NULL;
		step->taken = true;
		if (is_goal(replay, next) || leads_to_goal(replay, next))
			return true;
		step->taken = false;
	}
	return false;
}

static void add_step(struct replay *replay, const char *folder, const char *capability)
{
	struct spec_change change = spec_load_change(replay->arena, replay->project, folder);
	const struct spec_file *delta = spec_find(&change.deltas, capability);
	if (!delta)
		return;
	change.deltas = (struct spec_files){ change.deltas.items + (delta - change.deltas.items), 1 };
	change.name = spec_undated(change.name);
	vec_push(replay->arena, &replay->steps, { change });
}

bool tamper_is_merge(struct arena *arena, const struct repo *repo, const struct diff *diff,
		     const struct diff_file *file)
{
	const struct diff_version *before = &file->versions[BEFORE];
	if (!tamper_is_main_spec(file->path) || before->unread || file->versions[AFTER].unread)
		return false;
	struct replay replay = { arena, spec_open(arena, repo->root), &file->versions[AFTER] };
	if (!replay.project)
		return false;
	const char *capability = path_parent(arena, path_inside(SPEC_MAIN_DIR, file->path));
	struct strings folders = spec_list_folders(arena, replay.project, SPEC_ARCHIVE_DIR);
	vec_each(folder, &folders) {
		const struct diff_file *delta =
			diff_find(diff, str_format(arena, "%s/specs/%s/spec.md", *folder, capability));
		if (delta && !delta->versions[BEFORE].exists)
			add_step(&replay, *folder, capability);
	}
	struct spec_file spec = spec_parse_main(arena, capability, file->path, before->text);
	return leads_to_goal(&replay, before->exists ? &spec : NULL);
}
