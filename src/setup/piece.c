#include "setup/piece.h"

#include <stdlib.h>

#include "agents/wiring_edit.h"
#include "base/hash.h"
#include "base/path.h"

static bool is_first_use(struct pieces *pieces, const struct target *target)
{
	if (strings_have(&pieces->seen, target->path))
		return false;
	strings_add(pieces->plan->arena, &pieces->seen, target->path);
	return true;
}

/* The record so far, or a new one if the file has none or has been deleted. */
static struct record record_for(const struct pieces *pieces, const struct target *target, enum share share)
{
	const struct record *old = manifest_find(&pieces->manifest, target->path);
	if (old && target->exists && old->share == share)
		return *old;
	return (struct record){ target->path, share,
				target->exists ? hash_of(pieces->plan->arena, target->text) : NULL };
}

void piece_file(struct pieces *pieces, const char *path, struct str content, const char *purpose)
{
	struct plan *plan = pieces->plan;
	struct target target;
	struct error err;
	if (!plan_read(plan->arena, plan->repo, path, &target, &err)) {
		plan_leave(plan, path, err.message, "Move it out of the way, and run 'rein init' again.");
		return;
	}
	struct record record = { target.path, SHARE_FILE, .written = manifest_hash(plan->arena, content) };
	const struct record *old = manifest_find(&pieces->manifest, target.path);
	bool current = target.exists && manifest_is_unedited(plan->arena, &record, target.text);
	if (current || !target.exists || manifest_is_unedited(plan->arena, old, target.text)) {
		plan_write(plan, &target, current ? target.text : content, purpose);
		manifest_put(plan->arena, &pieces->manifest, &record);
	} else if (old) {
		plan_note(plan, "%s was edited, so it stays; delete it to get rein's version.", path);
	} else {
		plan_leave(plan, path, "rein did not write it", "Rename it, and run 'rein init' again.");
	}
}

static bool find_block(struct plan *plan, const char *path, struct target *target, struct block *block,
		       struct error *err)
{
	if (!plan_read(plan->arena, plan->repo, path, target, err))
		return false;
	bool is_ignore_file = str_ends(str_of(target->path), "ignore");
	return block_find(plan->arena, target->text, is_ignore_file ? BLOCK_IGNORE_FILE : BLOCK_MARKDOWN,
			  block, err);
}

void piece_block(struct pieces *pieces, const char *path, const char *body, const char *purpose)
{
	struct plan *plan = pieces->plan;
	struct target target;
	struct block block;
	struct error err;
	if (!find_block(plan, path, &target, &block, &err)) {
		plan_leave(
			plan, path, err.message,
			str_format(plan->arena, "Mend that, and run 'rein init' again to add %s.", purpose));
		return;
	}
	if (!is_first_use(pieces, &target))
		return;
	struct str wanted = str_trim(str_of(body));
	struct record record = record_for(pieces, &target, SHARE_BLOCK);
	bool current = block.found && str_equal(block.body, wanted);
	if (block.found && block.body.len && !current &&
	    !manifest_is_unedited(plan->arena, &record, block.body)) {
		plan_note(plan, "rein's block in %s was edited, so it stays; delete it to get a new one.",
			  path);
		return;
	}
	if (!current)
		plan_write(plan, &target, block_put(plan->arena, target.text, &block, wanted), purpose);
	record.written = manifest_hash(plan->arena, wanted);
	manifest_put(plan->arena, &pieces->manifest, &record);
}

static bool is_home(struct arena *arena, const char *dir)
{
	const char *home = getenv("HOME");
	return home && home[0] == '/' && same(path_resolve(arena, home), dir);
}

static bool add_hooks(struct pieces *pieces, const struct agent *agent, long stop_budget, const char *purpose,
		      struct error *err)
{
	struct plan *plan = pieces->plan;
	struct target target;
	if (!plan_read(plan->arena, plan->repo, wiring_of(agent)->file, &target, err))
		return false;
	if (is_home(plan->arena, plan->repo->root))
		return error_fail(err, "in your home folder it applies to every project");
	if (!is_first_use(pieces, &target))
		return error_fail(err, "another agent shares it through a symlink");

	struct record record = record_for(pieces, &target, SHARE_HOOKS);
	record.agent = agent->name;
	record.blanks = record.blanks ? record.blanks : json_new(plan->arena);
	struct str text = target.text;
	if (!wiring_add(plan->arena, agent, stop_budget, &text, record.blanks, err))
		return false;
	plan_write(plan, &target, text, purpose);
	if (!str_equal(text, target.text))
		manifest_put(plan->arena, &pieces->manifest, &record);
	return true;
}

void piece_hooks(struct pieces *pieces, const struct agent *agent, long stop_budget, const char *purpose)
{
	struct arena *arena = pieces->plan->arena;
	struct error err;
	if (!add_hooks(pieces, agent, stop_budget, purpose, &err))
		plan_leave(
			pieces->plan, wiring_of(agent)->file, err.message,
			str_format(
				arena,
				"%s is not wired. Mend that and run 'rein init' again, or merge this by hand:\n%s",
				agent->title, wiring_snippet(arena, agent, stop_budget)));
}

static bool remove_file(struct plan *plan, const struct record *record, struct error *err)
{
	struct target target;
	if (!plan_read(plan->arena, plan->repo, record->path, &target, err))
		return false;
	if (target.exists && same(target.path, record->path) &&
	    manifest_is_unedited(plan->arena, record, target.text))
		plan_delete(plan, target.path, "rein wrote it");
	else if (target.exists)
		plan_note(plan, "%s was edited, so it stays.", record->path);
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
	if (!find_block(plan, record->path, &target, &block, err))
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
	if (!wiring_remove(plan->arena, agent, &rest, record->blanks, err))
		return false;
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
