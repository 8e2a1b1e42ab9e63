/* From a value to the paths that it names, and from there to effects. */
#include <fnmatch.h>

#include "base/buf.h"
#include "base/file.h"
#include "base/path.h"
#include "shell/machine.h"

#define MAX_TARGETS 50000
#define MAX_FILLS 32 /* holes filled, one after another, in one value */
#define MAX_DIR_LENGTH KB
#define MAX_REMEMBERED 64

struct resolver {
	struct machine *machine;
	const char *dir;
	struct targets targets;
};

static void add_target(struct resolver *resolver, struct target target)
{
	if (resolver->targets.len >= MAX_TARGETS)
		machine_give_up(resolver->machine, "it names more than 50,000 files");
	else
		vec_push(resolver->machine->arena, &resolver->targets, target);
}

static const char *as_fnmatch_pattern(struct arena *arena, struct str segment)
{
	struct buf pattern = { .arena = arena };
	for (size_t i = 0; i < segment.len; i++) {
		if (value_starts_live(str_drop(segment, i)))
			i++;
		else if (strchr("*?[\\", segment.ptr[i]))
			buf_putc(&pattern, '\\');
		buf_putc(&pattern, segment.ptr[i]);
	}
	return buf_cstr(&pattern);
}

static void match_segments(struct resolver *resolver, const char *found, struct str rest, const char *whole)
{
	struct arena *arena = resolver->machine->arena;
	struct str segment, before = rest;
	if (!machine_step(resolver->machine, strlen(found)))
		return;
	if (!str_next(&rest, '/', &segment)) {
		const char *path = str_ends(str_of(whole), "/") ? path_join(arena, found, "") : found;
		if (file_exists(path))
			add_target(resolver, (struct target){ path, REACH_MATCHED, whole });
		return;
	}
	if (!segment.len || !memchr(segment.ptr, LIVE_MARK, segment.len)) {
		match_segments(resolver,
			       segment.len ? path_join(arena, found, str_dup(arena, segment)) : found, rest,
			       whole);
		return;
	}
	/* Some of the agents' shells let two stars cross folders, so they are taken to. */
	bool crosses = str_is(segment, LIVE_STAR LIVE_STAR) && rest.len;
	if (crosses)
		match_segments(resolver, found, rest, whole);
	const char *pattern = as_fnmatch_pattern(arena, segment);
	struct strings names = dir_list(arena, found);
	vec_each(name, &names) {
		const char *path =
			fnmatch(pattern, *name, FNM_PERIOD) == 0 ? path_join(arena, found, *name) : NULL;
		if (path && (!crosses || file_is_real_dir(path)))
			match_segments(resolver, path, crosses ? before : rest, whole);
	}
}

static void add_known(struct resolver *resolver, const char *path, enum reach reach)
{
	struct machine *machine = resolver->machine;
	const char *shown = value_display(machine, path);
	size_t before = resolver->targets.len;
	bool wild = !value_is_plain(path);
	if (wild && !machine->site.remote)
		match_segments(resolver, "/", str_of(path), shown);
	if (resolver->targets.len > before)
		return;
	/* A pattern that matches nothing is passed on as it is, and so names a file such as app/[id].ts. */
	wild = wild && (machine->site.remote || !file_exists(shown));
	add_target(resolver, (struct target){ shown, wild ? REACH_MATCHED : reach, wild ? shown : NULL });
}

static void add_vague(struct resolver *resolver, const char *value, const char *hole)
{
	struct machine *machine = resolver->machine;
	const char *known = str_dup(machine->arena, (struct str){ value, (size_t)(hole - value) });
	if (known[0] != '/' || strstr(hole, ".."))
		add_target(resolver, (struct target){ .reach = REACH_UNKNOWN });
	else
		add_target(resolver, (struct target){ value_display(machine, known), REACH_BELOW });
}

/* A search may find a file whose name spells a mark. */
static void add_spelt(struct resolver *resolver, const char *value, enum reach reach)
{
	if (value_is_plain(value) || resolver->machine->site.remote)
		return;
	const char *path = path_join(resolver->machine->arena, resolver->dir, value);
	if (file_exists(path))
		add_target(resolver, (struct target){ path, reach });
}

/* A relative value is joined to the folder last, since an absolute path may fill a hole at its start. */
static void resolve(struct resolver *resolver, const char *value, enum reach reach, bool joined, int fills)
{
	struct machine *machine = resolver->machine;
	if (!value[0] || !machine_step(machine, strlen(value)))
		return;
	const char *at = value, *end;
	const struct hole *hole = value_next_hole(machine, &at, &end);
	if (!joined && (!hole || at > value)) {
		resolve(resolver, path_join(machine->arena, resolver->dir, value), reach, true, fills);
		return;
	}
	if (fills)
		add_spelt(resolver, value, reach);
	struct strings lines = { 0 };
	const struct stream *stream = hole ? hole->stream : NULL;
	if (!hole)
		add_known(resolver, value, reach);
	else if (fills >= MAX_FILLS || !stream_lines(machine, stream, &lines))
		add_vague(resolver, value, at);
	else
		vec_each(line, &lines)
			resolve(resolver,
				str_format(machine->arena, "%.*s%s%s", (int)(at - value), value, *line, end),
				stream->exact || stream->text ? reach : REACH_MATCHED, joined, fills + 1);
}

struct targets targets_of(struct machine *machine, struct place place, const char *value)
{
	struct resolver resolver = { machine };
	for (size_t i = 0; i < (value[0] == '/' ? 1 : place.dirs.len); i++) {
		resolver.dir = place.dirs.items[i];
		resolve(&resolver, value, REACH_NAMED, false, 0);
	}
	return resolver.targets;
}

const char *target_single(struct machine *machine, struct place place, const char *value)
{
	const char *path = value[0] == '/' || place.dirs.len == 1
				   ? path_join(machine->arena, place.dirs.items[0], value)
				   : NULL;
	return path && value[0] && value_is_plain(path) ? path_normalize(machine->arena, path) : NULL;
}

struct effect *effect_add(struct machine *machine, struct str source, struct effect effect)
{
	struct effect *added = arena_new(machine->arena, struct effect);
	*added = effect;
	added->source = source;
	added->cause = machine->cause;
	vec_push(machine->arena, &machine->effects.list, added);
	return added;
}

/* Destroying what an earlier command moved there loses the original, which is all that the disk shows yet. */
static void follow_moves(struct machine *machine, const struct run *run, const struct effect *loss)
{
	const char *lost = path_normalize(machine->arena, loss->path);
	vec_each(move, &machine->moved) {
		const char *below = path_inside(move->key, lost);
		bool matched = loss->pattern && fnmatch(path_normalize(machine->arena, loss->pattern),
							move->key, FNM_PATHNAME) == 0;
		bool is_above = loss->kind >= EFFECT_DELETE && path_inside(lost, move->key);
		if (!below && !matched && !is_above)
			continue;
		struct effect original = *loss;
		original.path = below && !same(below, ".") ? path_join(machine->arena, move->value, below)
							   : move->value;
		/* What git makes of the file under its new name cannot be asked yet, so a copy is taken in
		 * case. */
		if (loss->kind == EFFECT_DISCARD || loss->kind == EFFECT_CLEAN)
			original = (struct effect){ EFFECT_DELETE, .path = original.path, .recursive = true,
						    .work = WORK_AS_IS, .settled = true };
		effect_add(machine, run->source, original);
	}
}

static void add_mounted(struct machine *machine, const struct run *run, struct target target,
			struct effect like)
{
	struct site site = machine->site;
	struct run here = *run;
	here.place.dirs = strings_of(machine->arena, WORDS("/"));
	machine->site = (struct site){ 0 };
	vec_each(mount, &site.mounts) {
		const char *below =
			target.path ? path_inside(mount->key, path_normalize(machine->arena, target.path))
				    : NULL;
		if (below)
			effect_add_for(
				machine, &here,
				path_join(machine->arena, mount->value,
					  target.pattern ? value_with_wildcards(machine, below) : below),
				like);
		else if (!target.path)
			effect_add_at(machine, &here, target, like);
	}
	machine->site = site;
}

static bool was_moved_away(struct machine *machine, const char *path)
{
	vec_each(move, &machine->moved)
		if (same(move->value, path_normalize(machine->arena, path)))
			return true;
	return false;
}

void effect_add_at(struct machine *machine, const struct run *run, struct target target, struct effect like)
{
	if (machine->site.throwaway) {
		add_mounted(machine, run, target, like);
		return;
	}
	like.path = target.path;
	like.reach = target.reach;
	like.pattern = like.pattern ? like.pattern : target.pattern;
	like.elsewhere = machine->site.remote;
	like.work = run->place.work;
	/* Its place is free by then, unless the move failed, for which a copy will do. */
	like.settled |= like.kind == EFFECT_OVERWRITE && like.path && was_moved_away(machine, like.path);
	like.after_add = machine->added;
	like.after_unstage = machine->unstaged;
	const struct effect *added = effect_add(machine, run->source, like);
	if (like.path && like.kind >= EFFECT_OVERWRITE && like.kind <= EFFECT_CLEAN &&
	    like.kind != EFFECT_MOVE)
		follow_moves(machine, run, added);
}

void effect_add_for(struct machine *machine, const struct run *run, const char *value, struct effect like)
{
	struct targets targets = targets_of(machine, run->place, value);
	like.name = like.name ? like.name : value_display(machine, value);
	vec_each(target, &targets)
		effect_add_at(machine, run, *target, like);
}

struct move_in {
	struct place from;
	const char *dir;
};

static bool list_entered(struct machine *machine, const struct stream *stream, struct strings *lines)
{
	const struct move_in *move = stream->data;
	struct targets targets = targets_of(machine, move->from, move->dir);
	vec_each(target, &targets) {
		if (target->reach > REACH_MATCHED)
			return false;
		strings_add(machine->arena, lines, target->path);
	}
	return true;
}

struct place place_enter(struct machine *machine, struct place place, const char *dir)
{
	struct strings dirs = { 0 };
	if (dir[0] == HOLE_OPEN) {
		/* Whether the folder is absolute shows only once the hole is filled. */
		struct move_in *move = arena_new(machine->arena, struct move_in);
		struct stream *stream = arena_new(machine->arena, struct stream);
		*move = (struct move_in){ place, dir };
		*stream = (struct stream){ .list = list_entered, .data = move, .exact = true };
		strings_add(machine->arena, &dirs,
			    value_hole(machine, str_of(value_display(machine, dir)), stream));
	}
	for (size_t i = 0; i < place.dirs.len && dir[0] != HOLE_OPEN; i++) {
		const char *joined = path_join(machine->arena, place.dirs.items[i], dir);
		if (strlen(joined) > MAX_DIR_LENGTH)
			joined = value_hole(machine, str_of("$PWD"), NULL);
		strings_add_new(machine->arena, &dirs,
				value_is_known(joined) ? path_normalize(machine->arena, joined) : joined);
	}
	place.dirs = dirs;
	return place;
}

void remember_dir(struct machine *machine, struct place place, const char *dir)
{
	if (machine->made_dirs.len >= MAX_REMEMBERED)
		machine->made_dirs = words_after(machine->made_dirs, MAX_REMEMBERED / 2);
	struct strings dirs = place_enter(machine, place, dir).dirs;
	strings_add_all(machine->arena, &machine->made_dirs, &dirs);
}

void remember_text(struct machine *machine, struct place place, const char *file, const char *text)
{
	const char *path = target_single(machine, place, file);
	if (path && (text || machine->written.len))
		vec_push(machine->arena, &machine->written, { path, text });
}

const char *recall_text(struct machine *machine, struct place place, const char *file)
{
	const char *path = machine->written.len ? target_single(machine, place, file) : NULL;
	for (size_t back = 1; path && back <= machine->written.len && back <= MAX_REMEMBERED; back++)
		if (same(machine->written.items[machine->written.len - back].key, path))
			return machine->written.items[machine->written.len - back].value;
	return NULL;
}
