#include "core/changes.h"

#include "core/git.h"

#define MAX_MOVES "--max-count=500"

/* One line of the reflog: HEAD moved to `commit`. */
struct move {
	const char *commit;
	long time;
	bool brought_in;
};

static bool brings_in(struct str subject)
{
	struct str verb;
	str_cut(subject, ":", &verb, NULL);
	str_cut(verb, " ", &verb, NULL);
	return (str_is(verb, "pull") || str_is(verb, "merge") || str_is(verb, "rebase") ||
		str_is(verb, "checkout"));
}

/* "COMMIT HEAD@{SECONDS} SUBJECT" */
static bool next_move(struct arena *arena, struct str *reflog, struct move *move)
{
	struct str line, commit, seconds;
	if (!str_next_line(reflog, &line) || !str_cut(line, " HEAD@{", &commit, &line) ||
	    !str_cut(line, "} ", &seconds, &line))
		return false;
	*move = (struct move){ .commit = str_dup(arena, commit), .brought_in = brings_in(line) };
	return str_to_long(seconds, &move->time);
}

static bool add_difference(struct arena *arena, const char *root, const char *from, const char *to,
			   struct strings *paths, struct error *err)
{
	if (same(from, to))
		return true;
	if (!from[0] || !to[0])
		return git_names(arena, root,
				 WORDS("ls-tree", "-r", "-z", "--name-only", from[0] ? from : to), paths,
				 err);
	return git_names(arena, root, WORDS("diff-tree", "-r", "-z", "--name-only", from, to), paths, err);
}

/* Walks the reflog back to `before`. Without a reflog, every difference counts as made here. */
static bool add_committed(struct arena *arena, const struct snapshot *before, const struct snapshot *now,
			  struct strings *paths, struct error *err)
{
	struct str reflog;
	git_run(arena, now->root,
		WORDS("log", "--walk-reflogs", "--no-show-signature", MAX_MOVES, "--date=unix",
		      "--format=%H %gd %gs", "HEAD", "--"),
		&reflog, NULL);
	const char *run_end = now->head; /* where the current run of moves made here ends */
	bool skipping = false;
	for (struct move move; next_move(arena, &reflog, &move);) {
		if (skipping)
			run_end = move.commit;
		skipping = false;
		if (same(move.commit, before->head) && move.time <= before->taken.tv_sec)
			break;
		if (!move.brought_in)
			continue;
		if (!add_difference(arena, now->root, move.commit, run_end, paths, err))
			return false;
		skipping = true;
	}
	return skipping || add_difference(arena, now->root, before->head, run_end, paths, err);
}

bool changes_between(struct arena *arena, const struct snapshot *before, struct snapshot *now,
		     struct strings *paths, struct error *err)
{
	*paths = (struct strings){ 0 };
	if (snapshot_equal(before, now))
		return true;
	snapshot_identify(arena, now, before);
	struct strings candidates = snapshot_paths(arena, &now->dirty);
	vec_each(file, &before->dirty)
		strings_add(arena, &candidates, file->path);
	if (!snapshot_list(arena, now, err) ||
	    (!same(before->head, now->head) && !add_committed(arena, before, now, &candidates, err)))
		return false;

	strings_sort(&candidates);
	vec_each(path, &candidates) {
		const struct snapshot_file *was = snapshot_find(&before->dirty, *path);
		const struct snapshot_file *is = snapshot_find(&now->all, *path);
		if (!was || !same(was->content, is ? is->content : ""))
			strings_add(arena, paths, *path);
	}
	return true;
}
