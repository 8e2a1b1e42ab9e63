#include "core/changes.h"

#include "core/git.h"

#define MAX_MOVES "--max-count=500"

/* One line of the reflog: HEAD moved to `commit`. */
struct move {
	const char *commit;
	long time;
	bool brought_in;
	bool ends_merge; /* the commit after a conflict */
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
	*move = (struct move){ .commit = str_dup(arena, commit),
			       .brought_in = brings_in(line),
			       .ends_merge = str_starts(line, "commit (merge)") };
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

static struct str read_reflog(struct arena *arena, const char *root)
{
	struct str reflog;
	git_run(arena, root,
		WORDS("log", "--walk-reflogs", "--no-show-signature", MAX_MOVES, "--date=unix",
		      "--format=%H %gd %gs", "HEAD", "--"),
		&reflog, NULL);
	return reflog;
}

static bool is_start(const struct move *move, const struct snapshot *before)
{
	return same(move->commit, before->head) && move->time <= before->taken.tv_sec;
}

static void add_arrival(struct arena *arena, const char *root, const char *from, const char *to,
			struct arrivals *arrivals)
{
	struct arrival arrival = { to };
	if (!from || !add_difference(arena, root, from, to, &arrival.paths, NULL))
		return;
	strings_sort(&arrival.paths);
	vec_push(arena, arrivals, arrival);
}

static void add_merged(struct arena *arena, const char *root, const char *ours, const char *theirs,
		       struct arrivals *arrivals)
{
	add_arrival(arena, root, git_line(arena, root, WORDS("merge-base", ours, theirs)), theirs, arrivals);
}

struct arrivals changes_arrivals(struct arena *arena, const struct snapshot *before,
				 const struct snapshot *now)
{
	struct arrivals arrivals = { 0 };
	add_merged(arena, now->root, "HEAD", "MERGE_HEAD", &arrivals);
	struct str reflog = same(before->head, now->head) ? str_of("") : read_reflog(arena, now->root);
	struct move later = { 0 };
	for (struct move move; next_move(arena, &reflog, &move); later = move) {
		if (later.brought_in)
			add_arrival(arena, now->root, move.commit, later.commit, &arrivals);
		else if (later.ends_merge)
			add_merged(arena, now->root, move.commit, str_format(arena, "%s^2", later.commit),
				   &arrivals);
		if (is_start(&move, before))
			break;
	}
	return arrivals;
}

/* Walks the reflog back to `before`. Without a reflog, every difference counts as made here. */
static bool add_committed(struct arena *arena, const struct snapshot *before, const struct snapshot *now,
			  struct strings *paths, struct error *err)
{
	struct str reflog = read_reflog(arena, now->root);
	const char *run_end = now->head; /* where the current run of moves made here ends */
	bool skipping = false;
	for (struct move move; next_move(arena, &reflog, &move);) {
		if (skipping)
			run_end = move.commit;
		skipping = false;
		if (is_start(&move, before))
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
