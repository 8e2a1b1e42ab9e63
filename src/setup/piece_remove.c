#include "setup/piece.h"

#include "agents/wiring_allow.h"
#include "agents/wiring_edit.h"
#include "agents/wiring_hx.h"
#include "base/file.h"
#include "base/path.h"

static bool remove_file(struct plan *plan, const struct record *record, struct error *err)
{
	struct target target;
	if (!plan_read(plan->arena, plan->repo, record->path, &target, err))
		return false;
	if (!target.exists)
		return true;
	if (!same(target.path, record->path) || !manifest_is_unedited(plan->arena, record, target.text)) {
		plan_note(plan, "%s was edited, so it stays; delete it if you do not want it.", record->path);
		return true;
	}
	plan_delete(plan, target.path, "rein wrote it");
	if (record->of_kit)
		plan->steps.items[plan->steps.len - 1].group = piece_pattern(plan->arena, record) + 1;
	return true;
}

static void shrink(struct plan *plan, const struct record *record, const struct target *target,
		   struct str rest, const char *purpose)
{
	if (!target->exists)
		return;
	if (!record->original && !rest.len && same(target->path, record->path))
		plan_delete(plan, target->path, "rein wrote it");
	else
		plan_write(plan, target, rest, purpose);
}

static bool remove_block(struct plan *plan, const struct record *record, struct error *err)
{
	struct target target;
	struct block block;
	if (!piece_find_block(plan, record->path, &target, &block, err))
		return false;
	if (!block.found)
		return true;
	if (!block.body.len || manifest_is_unedited(plan->arena, record, block.body))
		shrink(plan, record, &target, block_remove(plan->arena, target.text, &block),
		       "take out rein's block");
	else
		plan_note(plan, "rein's block in %s was edited, so it stays.", record->path);
	return true;
}

static bool remove_hooks(struct plan *plan, const struct record *record, struct error *err)
{
	const struct agent *agent = agent_find(record->agent ? record->agent : "");
	if (!agent || wiring_of(agent)->plugin)
		return error_fail(err, "this rein does not know its agent");
	struct target target;
	if (!plan_read(plan->arena, plan->repo, record->path, &target, err))
		return false;
	struct str rest = target.text;
	if (!wiring_disallow(plan->arena, &rest, record->blanks, &record->allowed, err) ||
	    !wiring_remove(plan->arena, agent, &rest, record->blanks, err))
		return false;
	if (record->displaced && file_exists(repo_path(plan->arena, plan->repo, WIRING_HX_SCRIPT)))
		rest = wiring_hx_restore(plan->arena, rest, record->displaced);
	shrink(plan, record, &target, rest, "take out rein's hooks");
	if (str_contains(rest, "rein hook"))
		plan_note(plan, "%s keeps a call of 'rein hook' that init did not write.", record->path);
	return true;
}

void piece_remove(struct plan *plan, const struct record *record)
{
	static bool (*const removers[])(struct plan *, const struct record *, struct error *) = {
		[SHARE_FILE] = remove_file,
		[SHARE_BLOCK] = remove_block,
		[SHARE_HOOKS] = remove_hooks,
	};
	struct error err;
	if (!removers[record->share](plan, record, &err))
		plan_leave(plan, record->path, err.message,
			   "Mend that, or take rein's lines out by hand; then run 'rein uninstall' again.");
}

void piece_retire_kit(struct pieces *pieces)
{
	for (size_t i = pieces->manifest.records.len; i-- > 0;) {
		struct record record = pieces->manifest.records.items[i];
		if (!record.of_kit || strings_have(&pieces->seen, record.path))
			continue;
		size_t left = pieces->plan->left.len;
		piece_remove(pieces->plan, &record);
		if (pieces->plan->left.len == left)
			manifest_drop(&pieces->manifest, record.path);
		const char *folder = path_parent(pieces->plan->arena, record.path);
		if (strings_have(&pieces->manifest.folders, folder))
			strings_add(pieces->plan->arena, &pieces->plan->folders, folder);
	}
}
