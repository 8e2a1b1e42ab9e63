#include "setup/piece.h"

#include <stdlib.h>

#include "agents/wiring_allow.h"
#include "agents/wiring_edit.h"
#include "agents/wiring_hx.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "setup/merge.h"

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

#define MERGED "merged with your edits"

static void report_conflict(struct plan *plan, const char *path, struct str text)
{
	const char *fix =
		str_ends(str_of(path), MERGE_ASIDE)
			? "Choose between the marked lines, and move this file over the one that it is named "
			  "after; or delete it to keep yours."
			: "Choose between the marked lines, and delete the markers.";
	vec_push(plan->arena, &plan->left,
		 { "conflict", path, merge_marker_line(text), "you and rein changed the same lines", fix });
}

/*
 * For a share that a person has edited into `yours`. True if it is to become `*merged`, and `wanted` its
 * original from now on.
 */
static bool merge_edits(struct pieces *pieces, const struct record *old, struct str yours, struct str wanted,
			struct str *merged)
{
	struct plan *plan = pieces->plan;
	struct error err;
	bool has_news = !manifest_is_unedited(plan->arena, old, wanted);
	if (!pieces->updating)
		plan_note(plan, "%s%s was edited, so it stays; %s.",
			  old->share == SHARE_BLOCK ? "rein's block in " : "", old->path,
			  has_news ? "'rein update' merges rein's changes into it"
				   : "delete it to get a new one");
	if (!pieces->updating || !has_news)
		return false;
	if (merge_marker_line(yours) ||
	    file_exists(
		    repo_path(plan->arena, plan->repo, str_format(plan->arena, "%s" MERGE_ASIDE, old->path))))
		plan_leave(plan, old->path, "an earlier conflict is still open",
			   "Resolve it where 'rein doctor' says, and run 'rein update' again.");
	else if (merge_texts(plan->arena, yours, str_of(old->text), wanted, merged, &err))
		return true;
	else
		plan_leave(plan, old->path, err.message, "Mend that, and run 'rein update' again.");
	return false;
}

/* Markers would break a plugin or a CI job, and some agents then go on without a word. */
static void write_merged(struct plan *plan, const struct target *target, struct str text)
{
	if (!merge_marker_line(text)) {
		plan_write(plan, target, text, MERGED);
		return;
	}
	struct target aside = { str_format(plan->arena, "%s" MERGE_ASIDE, target->path) };
	const struct target *place = str_ends(str_of(target->path), ".md") ? target : &aside;
	plan_write(plan, place, text, MERGED ", with a conflict");
	report_conflict(plan, place->path, text);
}

/* `record` says what is wanted. One without a text is not merged. */
static void put_file(struct pieces *pieces, struct record record, struct str content, const char *purpose)
{
	struct plan *plan = pieces->plan;
	const char *path = record.path;
	struct target target;
	struct error err;
	if (!plan_read(plan->arena, plan->repo, path, &target, &err)) {
		plan_leave(plan, path, err.message, "Move it out of the way, and run 'rein init' again.");
		return;
	}
	if (!is_first_use(pieces, &target))
		return;
	record.path = target.path;
	record.written = manifest_hash(plan->arena, content);
	const struct record *old = manifest_find(&pieces->manifest, target.path);
	if (old && !target.exists && pieces->updating)
		return;
	struct str merged;
	bool current = target.exists && manifest_is_unedited(plan->arena, &record, target.text);
	if (current || !target.exists || manifest_is_unedited(plan->arena, old, target.text)) {
		plan_write(plan, &target, current ? target.text : content, purpose);
		manifest_put(plan->arena, &pieces->manifest, &record);
	} else if (!old) {
		plan_leave(plan, path, "rein did not write it", "Rename it, and run 'rein init' again.");
	} else if (!record.text) {
		plan_note(plan,
			  "%s was edited, so it stays; for rein's version, delete it and run 'rein init'.",
			  path);
	} else if (merge_edits(pieces, old, target.text, content, &merged)) {
		write_merged(plan, &target, merged);
		manifest_put(plan->arena, &pieces->manifest, &record);
	}
}

void piece_file(struct pieces *pieces, const char *path, struct str content, const char *purpose)
{
	put_file(pieces, (struct record){ path, .text = str_dup(pieces->plan->arena, content) }, content,
		 purpose);
}

const char *piece_pattern(struct arena *arena, const struct record *record)
{
	struct str folder;
	return record->of_kit && str_cut(str_of(record->path), "/" KIT_PREFIX, &folder, NULL)
		       ? str_format(arena, "/%.*s/" KIT_PREFIX "*", STR_ARG(folder))
		       : str_format(arena, "/%s", record->path);
}

void piece_kit_file(struct pieces *pieces, const char *folder, const char *name, struct str content,
		    const char *purpose)
{
	struct plan *plan = pieces->plan;
	size_t first = plan->steps.len;
	struct record record = { path_join(plan->arena, folder, name), .text = str_dup(plan->arena, content),
				 .of_kit = true };
	put_file(pieces, record, content, purpose);
	if (plan->steps.len > first && plan->steps.items[first].action == ACTION_CREATE && !pieces->updating)
		plan->steps.items[first].group = piece_pattern(plan->arena, &record) + 1;
}

void piece_whole_file(struct pieces *pieces, const char *path, struct str content, const char *purpose)
{
	put_file(pieces, (struct record){ path }, content, purpose);
}

bool piece_find_block(struct plan *plan, const char *path, struct target *target, struct block *block,
		      struct error *err)
{
	if (!plan_read(plan->arena, plan->repo, path, target, err))
		return false;
	struct str name = str_of(target->path);
	bool lists_paths = str_ends(name, "ignore") || str_ends(name, "CODEOWNERS");
	return block_find(plan->arena, target->text, lists_paths ? BLOCK_PATH_LIST : BLOCK_MARKDOWN, block,
			  err);
}

/* False if the block keeps its original. */
static bool merge_block(struct pieces *pieces, const struct record *old, const struct target *target,
			const struct block *block, struct str wanted)
{
	struct str merged;
	if (!merge_edits(pieces, old, block->body, wanted, &merged))
		return false;
	write_merged(pieces->plan, target, block_put(pieces->plan->arena, target->text, block, merged));
	return true;
}

void piece_block(struct pieces *pieces, const char *path, const char *body, const char *purpose)
{
	struct plan *plan = pieces->plan;
	struct target target;
	struct block block;
	struct error err;
	if (!piece_find_block(plan, path, &target, &block, &err)) {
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
	bool edited = block.found && block.body.len && !current &&
		      !manifest_is_unedited(plan->arena, &record, block.body);
	bool deleted = !block.found && manifest_find(&pieces->manifest, target.path);
	if ((deleted && pieces->updating) ||
	    (edited && !merge_block(pieces, &record, &target, &block, wanted)))
		return;
	if (!current && !edited)
		plan_write(plan, &target, block_put(plan->arena, target.text, &block, wanted), purpose);
	record.written = manifest_hash(plan->arena, wanted);
	record.text = str_dup(plan->arena, wanted);
	manifest_put(plan->arena, &pieces->manifest, &record);
}

static bool is_home(struct arena *arena, const char *dir)
{
	const char *home = getenv("HOME");
	return home && home[0] == '/' && same(path_resolve(arena, home), dir);
}

/* Returns the purpose of the step. */
static const char *add_allow_list(struct plan *plan, const struct agent *agent, struct record *record,
				  struct str *text, const char *purpose)
{
	if (record->allowing) {
		struct strings written = { 0 };
		vec_each(entry, &record->allowed)
			if (str_contains(*text, *entry))
				strings_add(plan->arena, &written, *entry);
		record->allowed = written;
		record->allowing = false;
	}
	struct error err;
	size_t before = record->allowed.len;
	if (!wiring_allow(plan->arena, agent, text, record->blanks, &record->allowed, &err))
		plan_note(plan, "%s gets no allow-list: %s.", record->path, err.message);
	return record->allowed.len == before
		       ? purpose
		       : str_format(plan->arena, "%s; rein, local git and gh pr run unasked", purpose);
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
	const char *displaced = wiring_hx_displace(plan->arena, &text);
	if (!wiring_add(plan->arena, agent, stop_budget, &text, record.blanks, err))
		return false;
	if (displaced) {
		record.displaced = displaced;
		purpose = str_format(plan->arena, "%s, in place of hx's", purpose);
		plan_note(
			plan,
			"rein takes over the hooks of the hx template. Its config, specs and changes stay, and so do\n"
			"its hx-* skills and its lines in CLAUDE.md, until you delete them.");
	}
	if (pieces->manifest.workflow)
		purpose = add_allow_list(plan, agent, &record, &text, purpose);
	plan_write(plan, &target, text, purpose);
	if (!str_equal(text, target.text) || manifest_find(&pieces->manifest, target.path))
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
