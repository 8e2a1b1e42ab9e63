/* Archiving a change as the last commit of its branch. */
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "flow/report.h"
#include "flow/ship_steps.h"
#include "sensors/diff.h"
#include "spec/archive.h"
#include "spec/report.h"

#define MAX_FINDINGS 10

static bool only_archiving_changed(const struct flow *flow, const char *since, const char *from)
{
	struct strings paths = { 0 };
	if (!diff_paths_since(flow->arena, flow->repo, since, &paths, NULL))
		return false;
	vec_each(path, &paths)
		if (!path_inside(from, *path) && !path_inside(flow->run.folder, *path) &&
		    !path_inside(SPEC_MAIN_DIR, *path))
			return false;
	return true;
}

/* What lies in those folders is confidence's to judge: by the framing's hash, and by the tamper sensor. */
static struct outcome commit_archive(struct flow *flow)
{
	struct run *run = &flow->run;
	const char *before = run->head, *from = run->folder;
	run->folder = run->pending;
	run->pending = NULL;
	struct outcome outcome = { 0 };
	if (only_archiving_changed(flow, before, from))
		outcome = flow_commit(flow, "chore", str_format(flow->arena, "Archive %s", run->change),
				      "Its deltas become part of the main specs.");
	if (!same(run->head, before) && only_archiving_changed(flow, before, from)) {
		report_carry_measures(run, before);
		run->archived = run->head;
	}
	struct outcome saved = flow_save(flow, "ship-archive", outcome.verdict, run->folder);
	if (outcome_ok(&saved))
		saved = flow_refresh(flow);
	return outcome_ok(&outcome) ? saved : outcome;
}

static struct outcome cannot_archive(const struct flow *flow, enum verdict verdict, const char *why)
{
	return outcome_of(flow->arena, verdict, "archive",
			  str_format(flow->arena, "Mend that, then run %s.", ship_again(flow)),
			  "the change cannot be archived:\n%.*s", STR_ARG(str_trim(str_of(why))));
}

static struct outcome move_to_archive(struct flow *flow)
{
	struct arena *arena = flow->arena;
	struct error err;
	struct outcome outcome = flow_refresh(flow);
	if (!outcome_ok(&outcome))
		return outcome;
	if (!flow->framing.project)
		return cannot_archive(flow, REVISE, "its folder is gone");
	struct spec_change change = flow->framing.change;
	struct spec_archive archive = spec_archive_plan(arena, flow->framing.project, &change);
	/* A run cannot be renamed, so it makes way for a change of its name that was archived today. */
	for (int number = 2; file_exists(repo_path(arena, flow->repo, archive.destination)); number++) {
		change.name = str_format(arena, "%s-%d", flow->run.change, number);
		archive = spec_archive_plan(arena, flow->framing.project, &change);
	}
	struct buf text = { .arena = arena };
	findings_format(&text, &archive.refusals, MAX_FINDINGS);
	if (archive.refusals.len)
		return cannot_archive(flow, REVISE, buf_cstr(&text));
	vec_each(note, &archive.notes)
		if (same(note->rule, SPEC_RULE_PURPOSE))
			progress_say(&flow->asker.progress, "%s: %s. %s", note->file, note->message,
				     note->fix);
	flow->run.pending = archive.destination;
	outcome = flow_save(flow, "ship-archive-begun", APPROVE, archive.destination);
	if (outcome_ok(&outcome) && !spec_archive_apply(arena, flow->framing.project, &archive, &err))
		return cannot_archive(flow, STALL, err.message);
	return outcome;
}

/* A commit's hooks may want the lock too, so it is never held across one. */
static struct outcome with_specs_locked(struct flow *flow, struct outcome (*step)(struct flow *))
{
	struct error err;
	int lock = spec_archive_lock(flow->arena, flow->repo->root, &err);
	if (lock < 0)
		return cannot_archive(flow, STALL, err.message);
	struct outcome outcome = step ? step(flow) : (struct outcome){ 0 };
	close(lock);
	return outcome;
}

struct outcome ship_archive(const struct shipment *shipment)
{
	struct flow *flow = shipment->flow;
	if (path_inside(SPEC_ARCHIVE_DIR, flow->run.folder))
		return (struct outcome){ 0 };
	struct outcome outcome = with_specs_locked(flow, move_to_archive);
	if (outcome_ok(&outcome) && (outcome = commit_archive(flow)).verdict == APPROVE)
		progress_say(&flow->asker.progress, "Archived it as %s.", flow->run.folder);
	return outcome;
}

struct outcome ship_recover_archive(struct flow *flow)
{
	struct outcome outcome = with_specs_locked(flow, NULL); /* undoes half an archiving */
	if (!outcome_ok(&outcome))
		return outcome;
	return file_is_dir(repo_path(flow->arena, flow->repo, flow->run.folder)) ? ship_forget_pending(flow)
										 : commit_archive(flow);
}
