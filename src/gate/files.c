/* Effects on files, judged by where they land: the project, a temporary folder, or anywhere else. */
#include <sys/stat.h>

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "gate/disposable.h"
#include "gate/judge.h"
#include "gate/location.h"
#include "records/protect.h"

#define ASK_THE_USER "Keep to the project and the temporary folder, and tell the user what else needs doing."

static struct location locate(struct judge *judge, const char *path)
{
	return location_of(judge->arena, &judge->folder, judge->repo, path);
}

/* Deleting or moving a symlink leaves its target alone, unless the name ends in a slash. */
static const char *real_path(struct judge *judge, const struct effect *effect)
{
	struct arena *arena = judge->arena;
	const char *name = path_name(effect->path);
	bool keeps_link = effect->kind >= EFFECT_DELETE && !effect->through_link &&
			  !words_have(WORDS("", ".", ".."), name);
	if (!keeps_link)
		return path_resolve(arena, effect->path);
	return path_join(
		arena, location_recall(arena, &judge->folder, path_parent(arena, effect->path))->real, name);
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

static const char *verb_of(enum effect_kind kind)
{
	switch (kind) {
	case EFFECT_OVERWRITE:
	case EFFECT_CLOBBER:
		return "overwrite";
	case EFFECT_MOVE:
		return "move";
	case EFFECT_DELETE:
		return "delete";
	default:
		return "discard work in";
	}
}

static void object_outside(struct judge *judge, const struct effect *effect, const char *path)
{
	struct objection objection = { IRREVERSIBLE, "outside-project", RULE_SOURCE("files.c"),
				       .fix = ASK_THE_USER };
	const char *which = "is outside the project";
	if (effect->elsewhere) {
		which = "is on another machine, where rein cannot see what it holds";
	} else if (path_inside(path, judge->repo->root)) {
		which = "holds the whole project and its history";
		objection.rule = "lose-project";
		objection.fix = "Name the files or folders that you mean.";
	} else if ((effect->kind == EFFECT_DELETE || effect->kind == EFFECT_OVERWRITE) && file_exists(path)) {
		strings_add(judge->arena, &judge->decision.to_save, path);
	}
	objection.why = str_format(judge->arena, "It would %s %s, which %s.", verb_of(effect->kind),
				   shown(judge, path), which);
	judge_object(judge, objection);
}

static void object_to_clobber(struct judge *judge, const char *path)
{
	const char *why = str_format(judge->arena, "The shell empties %s before the command reads it.",
				     shown(judge, path));
	judge_object(judge, (struct objection){
				    IRREVERSIBLE, "clobber-own-input", RULE_SOURCE("files.c"), .why = why,
				    .fix = "Write to another file, then `mv` it over this one." });
}

static void object_to_system_file(struct judge *judge, const char *path)
{
	const char *why = str_format(judge->arena, "%s belongs to the system or to the user's account.",
				     shown(judge, path));
	judge_object(judge, (struct objection){ WRITE_DANGEROUS, "change-system-file", RULE_SOURCE("files.c"),
						.why = why, .fix = ASK_THE_USER });
}

static void judge_write(struct judge *judge, const struct effect *effect)
{
	if (location_is_stream(effect->path))
		return;
	judge_raise(judge, WRITE_SAFE);
	struct location at = locate(judge, real_path(judge, effect));
	if (at.zone == ZONE_TEMP || (at.zone == ZONE_OUTSIDE && effect->kind == EFFECT_CHMOD) ||
	    (at.relative && disposable_always(at.relative)))
		return;
	bool is_protected = judge_protection(judge, effect->path);
	bool replaces = effect->kind > EFFECT_EDIT && file_is_regular(at.path);
	if (effect->kind == EFFECT_CLOBBER)
		object_to_clobber(judge, at.path);
	if (at.zone == ZONE_PROJECT && replaces)
		judge_loss(judge, effect, at.repo, at.relative);
	else if (at.zone == ZONE_OUTSIDE && replaces && !judge_is_released(judge, at.path))
		object_outside(judge, effect, at.path);
	else if (at.zone == ZONE_OUTSIDE && !is_protected && location_is_system(judge->arena, at.path))
		object_to_system_file(judge, at.path);
}

static bool empties_temp_folder(struct judge *judge, const struct effect *effect)
{
	const char *pattern = effect->pattern ? effect->pattern : effect->path;
	const char *below =
		location_in_temp(judge->arena, path_normalize(judge->arena, pattern), effect->elsewhere);
	return below && str_among(str_of(below), ". * .*");
}

/* A file brought in from outside is not lost, though a whole folder or a dot-file is no longer where it is
 * needed. */
static bool is_harmless_move(struct judge *judge, const struct effect *effect, const char *path)
{
	return effect->kind == EFFECT_MOVE && !file_is_dir(path) && !strstr(path, "/.") &&
	       !location_is_system(judge->arena, path);
}

/* A folder that is itself a repository is the one that git acts on, unless it is named from above. */
static void judge_git_removal(struct judge *judge, const struct effect *effect, struct location at)
{
	if (effect->reach == REACH_NAMED || !judge_loss_of_tree(judge, effect, at.path))
		judge_loss(judge, effect, at.repo, at.relative);
}

/* A worktree may lie in a temporary folder or among build output, which are not otherwise looked into. */
static void judge_worktrees_below(struct judge *judge, const struct effect *effect, struct location at)
{
	struct strings roots = repo_worktrees(judge->arena, judge->repo);
	vec_each(root, &roots)
		if (path_inside(at.path, *root) && !(at.repo && same(at.repo->root, *root)))
			judge_loss_of_tree(judge, effect, *root);
}

/* A lock that a crashed git left may go. */
static void judge_removal_in_git_folder(struct judge *judge, const char *path)
{
	if (!str_ends(str_of(path), ".lock") && judge_protection(judge, path) && file_is_dir(path))
		judge_raise(judge, IRREVERSIBLE);
}

/* A move within the project loses nothing; one out of it is, for the project, a deletion. */
static bool leaves_project(struct judge *judge, const struct effect *effect)
{
	return effect->kind == EFFECT_MOVE && effect->destination &&
	       locate(judge, path_resolve(judge->arena, effect->destination)).zone != ZONE_PROJECT;
}

static void judge_removal_in_project(struct judge *judge, const struct effect *effect, struct location at,
				     bool exists)
{
	struct protection found;
	if (effect->kind == EFFECT_DISCARD || effect->kind == EFFECT_CLEAN) {
		judge_git_removal(judge, effect, at);
	} else if (same(at.path, judge->repo->root)) {
		object_outside(judge, effect, at.path);
	} else if (glob_covers(".git", at.relative)) {
		judge_removal_in_git_folder(judge, at.path);
	} else if (exists) {
		struct effect removal = *effect;
		removal.kind = leaves_project(judge, effect) ? EFFECT_DELETE : effect->kind;
		judge_loss(judge, &removal, at.repo, at.relative);
	} else if (protect_find_changed(judge->arena, judge->request->config, at.relative, false, &found)) {
		judge_protection(judge, at.path);
	}
}

static void judge_removal(struct judge *judge, const struct effect *effect)
{
	struct location at = locate(judge, real_path(judge, effect));
	struct stat info;
	bool exists = lstat(at.path, &info) == 0;
	if (effect->kind == EFFECT_DELETE && exists && S_ISDIR(info.st_mode)) {
		if (!effect->recursive)
			return;
		if (at.zone != ZONE_OUTSIDE)
			judge_worktrees_below(judge, effect, at);
	}
	if (at.zone == ZONE_PROJECT) {
		judge_removal_in_project(judge, effect, at, exists);
	} else if (at.zone == ZONE_TEMP) {
		if (empties_temp_folder(judge, effect))
			object_outside(judge, effect, effect->pattern ? effect->pattern : at.path);
	} else if (!is_harmless_move(judge, effect, at.path) || judge_protection(judge, at.path)) {
		object_outside(judge, effect, at.path);
	}
}

static void judge_worktree(struct judge *judge, const struct effect *effect)
{
	struct location at = locate(judge, path_resolve(judge->arena, effect->path));
	if (judge_loss_of_tree(judge, effect, at.path) || at.zone == ZONE_TEMP)
		return;
	const char *why = str_format(judge->arena, "rein cannot see what the worktree %s holds.",
				     shown(judge, at.path));
	judge_object(
		judge,
		(struct objection){
			IRREVERSIBLE, "loss-unknown", RULE_SOURCE("files.c"), .why = why,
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
	struct location at = locate(judge, path_join(arena, dir, start[0] ? start : "*"));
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

static bool destroys(const struct effect *effect)
{
	return effect->kind >= EFFECT_DELETE && effect->kind != EFFECT_MOVE;
}

static void judge_elsewhere(struct judge *judge, const struct effect *effect)
{
	bool replaces_system_file = effect->kind == EFFECT_OVERWRITE && effect->path &&
				    !location_is_stream(effect->path) &&
				    location_is_system(judge->arena, effect->path);
	if (!destroys(effect) && !replaces_system_file)
		return;
	const char *path = effect->path ? path_normalize(judge->arena, effect->path) : effect->name;
	bool is_temp = effect->path && location_in_temp(judge->arena, path, true) &&
		       !empties_temp_folder(judge, effect);
	bool is_output = effect->kind == EFFECT_DELETE &&
			 (disposable_always(path) || str_among(str_of(path_name(path)), "build dist .cache"));
	if (!is_temp && !is_output)
		object_outside(judge, effect, path + str_starts(str_of(path), "/~"));
}

static void judge_vague_write(struct judge *judge, const struct effect *effect)
{
	struct arena *arena = judge->arena;
	if (!effect->path || judge_protection(judge, path_join(arena, path_parent(arena, effect->path), "*")))
		strings_add(arena, &judge->decision.unknown,
			    effect->name ? effect->name : "the file that it writes");
}

static void judge_vague_removal(struct judge *judge, const struct effect *effect)
{
	if (is_surely_disposable(judge, effect))
		return;
	const char *why =
		str_format(judge->arena, "rein cannot work out what %s is, and so what would be lost.",
			   text_line(judge->arena, str_of(effect->name), 100));
	judge_object(judge, (struct objection){
				    IRREVERSIBLE, "target-unknown", RULE_SOURCE("files.c"), .why = why,
				    .fix = "Print the paths first, then write them out in the command." });
}

static void judge_dropped_branch(struct judge *judge, const struct effect *effect)
{
	struct location at = locate(judge, path_resolve(judge->arena, effect->path));
	const struct repo *repo = at.zone == ZONE_TEMP ? NULL : repo_find(judge->arena, at.path);
	if (repo)
		judge_branch(judge, effect, repo);
}

void judge_file_effect(struct judge *judge, const struct effect *effect)
{
	bool is_vague = effect->reach > REACH_MATCHED;
	if (effect->kind >= EFFECT_DELETE || effect->elsewhere || is_vague)
		judge_raise(judge, WRITE_SAFE);

	if (effect->elsewhere)
		judge_elsewhere(judge, effect);
	else if (is_vague && destroys(effect))
		judge_vague_removal(judge, effect);
	else if (is_vague)
		judge_vague_write(judge, effect);
	else if (effect->kind < EFFECT_DELETE)
		judge_write(judge, effect);
	else if (effect->kind == EFFECT_DROP_WORKTREE)
		judge_worktree(judge, effect);
	else if (effect->kind == EFFECT_DROP_BRANCH)
		judge_dropped_branch(judge, effect);
	else
		judge_removal(judge, effect);
}

void judge_settled_effect(struct judge *judge, const struct effect *effect)
{
	struct decision before = judge->decision;
	judge->decision = (struct decision){ .to_save = before.to_save };
	if (effect->kind >= EFFECT_EDIT)
		judge_file_effect(judge, effect);
	before.to_save = judge->decision.to_save;
	judge->decision = before;
	if (effect->kind >= EFFECT_EDIT && effect->settled)
		judge_raise(judge, WRITE_SAFE);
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
