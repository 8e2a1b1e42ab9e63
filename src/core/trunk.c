#include "core/trunk.h"

#include "core/git.h"

#define ORIGIN "refs/remotes/origin/"

struct trunk trunk_find(struct arena *arena, const struct repo *repo)
{
	struct str named =
		str_of(git_line(arena, repo->root, WORDS("symbolic-ref", "--quiet", ORIGIN "HEAD")));
	const char *first = str_skip(&named, ORIGIN) ? named.ptr : "main";
	for (const char *const *name = WORDS(first, "main", "master", "trunk"); *name; name++)
		for (const char *const *place = WORDS(ORIGIN, "refs/heads/"); *place; place++) {
			const char *ref = str_format(arena, "%s%s", *place, *name);
			if (git_line(arena, repo->root, WORDS("rev-parse", "--verify", "--quiet", ref)))
				return (struct trunk){ *name, ref };
		}
	return (struct trunk){ 0 };
}

static const char *tree_of(struct arena *arena, const struct repo *repo, const char *commit)
{
	return git_line(arena, repo->root, WORDS("rev-parse", str_format(arena, "%s^{tree}", commit)));
}

bool trunk_holds(struct arena *arena, const struct repo *repo, const char *ref, const char *commit)
{
	const char *base = git_line(arena, repo->root, WORDS("merge-base", ref, commit));
	if (!base || same(base, commit))
		return base;
	/* Commits that cancel out would add nothing to any branch. */
	if (same(tree_of(arena, repo, base), tree_of(arena, repo, commit)))
		return false;
	const char *merged = git_line(arena, repo->root, WORDS("merge-tree", "--write-tree", ref, commit));
	return merged && same(merged, tree_of(arena, repo, ref));
}
