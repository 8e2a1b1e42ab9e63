/* Effects on files, judged by where they land: the project, a temporary folder, or anywhere else. */
#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "gate/disposable.h"
#include "gate/judge.h"
#include "gate/location.h"
#include "records/protect.h"
#include "shell/arguments.h"

#define ASK_THE_USER "Keep to the project and the temporary folder, and tell the user what else needs doing."

/* Deleting or moving a symlink leaves its target alone, unless the name ends in a slash. */
static const char *real_path(struct arena *arena, const struct effect *effect)
{
	const char *name = path_name(effect->path);
	bool keeps_link = effect->kind >= EFFECT_DELETE && !effect->through_link &&
			  !words_have(WORDS("", ".", ".."), name);
	return keeps_link ? path_join(arena, path_resolve(arena, path_parent(arena, effect->path)), name)
			  : path_resolve(arena, effect->path);
}

static const char *shown(struct judge *judge, const char *path)
{
	const char *inside = path_inside(judge->repo->root, path);
	return text_line(judge->arena, str_of(inside && !same(inside, ".") ? inside : path), 200);
}

bool judge_is_released(struct judge *judge, const char *path)
{
	const char *inside = path_inside(judge->repo->root, path);
	return (inside && protect_is_lifted(judge->request->config, inside)) ||
	       strings_have(facts_approved_paths(judge), inside ? inside : path);
}

bool judge_protection(struct judge *judge, const char *path)
{
	struct protection found;
	if (!protect_find(judge->arena, judge->repo, judge->request->config, path, &found) ||
	    strings_have(facts_approved_paths(judge), found.path))
		return false;
	strings_add(judge->arena, &judge->decision.protected_paths, found.path);
	judge_object(judge,
		     (struct objection){ WRITE_DANGEROUS, found.rule, found.source, .fix = found.fix,
					 .why = str_format(judge->arena, "%s is protected. %s",
							   text_line(judge->arena, str_of(found.path), 300),
							   found.why) });
	return true;
}

static void object_outside(struct judge *judge, const struct effect *effect, const char *path)
{
	const char *verb = effect->kind == EFFECT_OVERWRITE ? "overwrite"
			   : effect->kind == EFFECT_MOVE    ? "move"
			   : effect->kind == EFFECT_DELETE  ? "delete"
							    : "discard work in";
	bool holds_project = !effect->elsewhere && path_inside(path, judge->repo->root);
	judge_object(
		judge,
		(struct objection){
			IRREVERSIBLE, holds_project ? "lose-project" : "outside-project",
			RULE_SOURCE("files.c"),
			.why = str_format(
				judge->arena, "It would %s %s, which %s.", verb, shown(judge, path),
				holds_project ? "holds the whole project and its history"
				: effect->elsewhere
					? "is on another machine, where rein cannot see what it holds"
					: "is outside the project"),
			.fix = holds_project ? "Name the files or folders that you mean." : ASK_THE_USER });
	if (!effect->elsewhere && !holds_project &&
	    (effect->kind == EFFECT_DELETE || effect->kind == EFFECT_OVERWRITE) && file_exists(path))
		strings_add(judge->arena, &judge->decision.to_save, path);
}

static void judge_write(struct judge *judge, const struct effect *effect)
{
	if (location_is_stream(effect->path))
		return;
	judge_raise(judge, WRITE_SAFE);
	struct location at = location_of(judge->arena, judge->repo, real_path(judge->arena, effect));
	if (at.zone == ZONE_TEMP || (at.zone == ZONE_OUTSIDE && effect->kind == EFFECT_CHMOD) ||
	    (at.relative && disposable_always(at.relative)))
		return;
	bool is_protected = judge_protection(judge, effect->path);
	bool replaces = effect->kind > EFFECT_EDIT && file_is_regular(at.path);
	if (effect->kind == EFFECT_CLOBBER)
		judge_object(judge,
			     (struct objection){
				     IRREVERSIBLE, "clobber-own-input", RULE_SOURCE("files.c"),
				     .why = str_format(judge->arena,
						       "The shell empties %s before the command reads it.",
						       shown(judge, at.path)),
				     .fix = "Write to another file, then `mv` it over this one." });
	if (at.zone == ZONE_PROJECT && replaces)
		judge_loss(judge, effect, at.repo, at.relative);
	else if (at.zone == ZONE_OUTSIDE && replaces && !judge_is_released(judge, at.path))
		object_outside(judge, effect, at.path);
	else if (at.zone == ZONE_OUTSIDE && !is_protected && location_is_system(judge->arena, at.path))
		judge_object(judge,
			     (struct objection){
				     WRITE_DANGEROUS, "change-system-file", RULE_SOURCE("files.c"),
				     .why = str_format(judge->arena,
						       "%s belongs to the system or to the user's account.",
						       shown(judge, at.path)),
				     .fix = ASK_THE_USER });
}

static bool empties_temp_folder(struct judge *judge, const struct effect *effect)
{
	const char *pattern = effect->pattern ? effect->pattern : effect->path;
	const char *below =
		location_in_temp(judge->arena, path_normalize(judge->arena, pattern), effect->elsewhere);
	return below && names_have(". * .*", str_of(below));
}

/* A file brought in from outside is not lost, though a whole folder or a dot-file is no longer where it is
 * needed. */
static bool is_harmless_move(struct judge *judge, const struct effect *effect, const char *path)
{
	return effect->kind == EFFECT_MOVE && !file_is_dir(path) && !strstr(path, "/.") &&
	       !location_is_system(judge->arena, path);
}

static void judge_removal(struct judge *judge, const struct effect *effect)
{
	struct arena *arena = judge->arena;
	struct location at = location_of(judge->arena, judge->repo, real_path(arena, effect));
	if (effect->kind == EFFECT_DELETE && !effect->recursive && file_is_real_dir(at.path))
		return;
	bool by_git = effect->kind == EFFECT_DISCARD || effect->kind == EFFECT_CLEAN;
	if (at.zone == ZONE_TEMP && empties_temp_folder(judge, effect))
		object_outside(judge, effect, effect->pattern ? effect->pattern : at.path);
	if (at.zone == ZONE_TEMP || (at.zone == ZONE_OUTSIDE && is_harmless_move(judge, effect, at.path) &&
				     !judge_protection(judge, at.path)))
		return;
	if (at.zone == ZONE_OUTSIDE || (same(at.path, judge->repo->root) && !by_git)) {
		object_outside(judge, effect, at.path);
		return;
	}
	if (by_git) {
		/* A folder that is itself a repository is the one that git acts on. */
		const struct repo *own = file_is_real_dir(at.path) ? repo_find(arena, at.path) : NULL;
		bool is_root = own && same(own->root, at.path) && effect->reach == REACH_MATCHED;
		judge_loss(judge, effect, is_root ? own : at.repo, is_root ? "." : at.relative);
		return;
	}
	bool in_git_folder = glob_covers(".git", at.relative), exists = file_exists(at.path);
	struct protection found;
	if (!exists && !in_git_folder &&
	    protect_find_changed(arena, judge->request->config, at.relative, false, &found))
		judge_protection(judge, at.path);
	if (in_git_folder && !str_ends(str_of(at.path), ".lock") && judge_protection(judge, at.path) &&
	    file_is_dir(at.path))
		judge_raise(judge, IRREVERSIBLE);
	if (in_git_folder || !exists)
		return;
	/* A move within the project loses nothing; one out of it is, for the project, a deletion. */
	struct effect removal = *effect;
	if (effect->kind == EFFECT_MOVE && effect->destination &&
	    location_of(judge->arena, judge->repo, path_resolve(arena, effect->destination)).zone !=
		    ZONE_PROJECT)
		removal.kind = EFFECT_DELETE;
	judge_loss(judge, &removal, at.repo, at.relative);
}

static void judge_worktree(struct judge *judge, const struct effect *effect)
{
	struct location at = location_of(judge->arena, judge->repo, path_resolve(judge->arena, effect->path));
	const struct repo *tree = repo_find(judge->arena, at.path);
	struct effect discard = *effect;
	discard.reach = REACH_MATCHED;
	if (tree && same(tree->root, at.path))
		judge_loss(judge, &discard, tree, ".");
	else if (at.zone != ZONE_TEMP)
		judge_object(
			judge,
			(struct objection){
				IRREVERSIBLE, "loss-unknown", RULE_SOURCE("files.c"),
				.why = str_format(judge->arena, "rein cannot see what the worktree %s holds.",
						  shown(judge, at.path)),
				.fix = "Run `git worktree remove` without --force, which keeps one that holds work." });
}

/* An unknown ending is let through only where whatever it turns out to be is disposable. */
static bool is_surely_disposable(struct judge *judge, const struct effect *effect)
{
	struct arena *arena = judge->arena;
	if (effect->reach != REACH_BELOW)
		return false;
	const char *dir = path_resolve(arena, path_parent(arena, effect->path)),
		   *start = path_name(effect->path);
	struct location at =
		location_of(judge->arena, judge->repo, path_join(arena, dir, start[0] ? start : "*"));
	const char *below = at.zone == ZONE_TEMP ? location_in_temp(arena, at.path, false) : NULL;
	if (below)
		return !same(below, "*") && !str_starts(str_of(judge->repo->root), effect->path);
	if (at.zone != ZONE_PROJECT || !disposable_if_ignored(path_parent(arena, at.relative)))
		return false;
	struct effect whole = *effect;
	whole.reach = REACH_MATCHED;
	judge_loss(judge, &whole, at.repo, path_parent(arena, at.relative));
	return true;
}

static void judge_elsewhere(struct judge *judge, const struct effect *effect)
{
	const char *path = effect->path ? path_normalize(judge->arena, effect->path) : effect->name;
	bool is_temp = effect->path && location_in_temp(judge->arena, path, true) &&
		       !empties_temp_folder(judge, effect);
	bool is_output =
		effect->kind == EFFECT_DELETE &&
		(disposable_always(path) || names_have("build dist .cache", str_of(path_name(path))));
	if (!is_temp && !is_output)
		object_outside(judge, effect, path + str_starts(str_of(path), "/~"));
}

void judge_file_effect(struct judge *judge, const struct effect *effect)
{
	bool destroys = effect->kind >= EFFECT_DELETE && effect->kind != EFFECT_MOVE;
	bool is_vague = effect->reach > REACH_MATCHED;
	if (effect->kind >= EFFECT_DELETE || effect->elsewhere || is_vague)
		judge_raise(judge, WRITE_SAFE);

	if (effect->elsewhere) {
		if (destroys ||
		    (effect->kind == EFFECT_OVERWRITE && effect->path && !location_is_stream(effect->path) &&
		     location_is_system(judge->arena, effect->path)))
			judge_elsewhere(judge, effect);
	} else if (is_vague && !destroys) {
		if (effect->path &&
		    !judge_protection(judge,
				      path_join(judge->arena, path_parent(judge->arena, effect->path), "*")))
			return;
		strings_add(judge->arena, &judge->decision.unknown,
			    effect->name ? effect->name : "the file that it writes");
	} else if (is_vague) {
		if (!is_surely_disposable(judge, effect))
			judge_object(
				judge,
				(struct objection){
					IRREVERSIBLE, "target-unknown", RULE_SOURCE("files.c"),
					.why = str_format(
						judge->arena,
						"rein cannot work out what %s is, and so what would be lost.",
						text_line(judge->arena, str_of(effect->name), 100)),
					.fix = "Print the paths first, then write them out in the command." });
	} else if (effect->kind < EFFECT_DELETE) {
		judge_write(judge, effect);
	} else if (effect->kind == EFFECT_DROP_WORKTREE) {
		judge_worktree(judge, effect);
	} else if (effect->kind != EFFECT_DROP_BRANCH) {
		judge_removal(judge, effect);
	} else {
		struct location at =
			location_of(judge->arena, judge->repo, path_resolve(judge->arena, effect->path));
		const struct repo *repo = at.zone == ZONE_TEMP ? NULL : repo_find(judge->arena, at.path);
		if (repo)
			judge_branch(judge, effect, repo);
	}
}

void judge_settled_effect(struct judge *judge, const struct effect *effect)
{
	struct decision before = judge->decision;
	judge->decision = (struct decision){ .to_save = before.to_save };
	if (effect->kind >= EFFECT_EDIT)
		judge_file_effect(judge, effect);
	before.to_save = judge->decision.to_save;
	judge->decision = before;
}

/* An edit tool replaces one file that it names, so a copy always does, and git need not be asked. */
void judge_edit_tool(struct judge *judge, const struct tool_call *call)
{
	judge_raise(judge, WRITE_SAFE);
	vec_each(path, &call->paths)
		judge_protection(judge, *path);
	vec_each(path, &call->replaced) {
		const char *real = path_resolve(judge->arena, *path),
			   *inside = path_inside(judge->repo->root, real);
		if (file_is_regular(real) &&
		    (inside ? !disposable_always(inside) : !location_in_temp(judge->arena, real, false)))
			strings_add(judge->arena, &judge->decision.to_save, real);
	}
}
