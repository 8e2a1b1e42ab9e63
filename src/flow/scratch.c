#include "flow/scratch.h"

#include "base/buf.h"
#include "core/git.h"

bool scratch_git(const struct scratch *scratch, const char *const *args, const struct strings *paths,
		 struct str *out, struct error *err)
{
	struct arena *arena = scratch->arena;
	struct strings words =
		strings_of(arena, WORDS("-c", "core.hooksPath=/dev/null", "--literal-pathspecs"));
	/* Split, it would leave its other half in git's folder. */
	if (scratch->index) {
		strings_add(arena, &words, "-c");
		strings_add(arena, &words, "core.splitIndex=false");
	}
	do
		strings_add(arena, &words, *args);
	while (*args++);
	struct buf input = { .arena = arena };
	for (size_t i = 0; paths && i < paths->len; i++)
		buf_add(&input, (struct str){ paths->items[i], strlen(paths->items[i]) + 1 });

	struct proc_spec spec = git_spec(arena, scratch->root, words.items);
	if (scratch->index)
		spec.env = git_clean_env_and(arena,
					     WORDS(str_format(arena, "GIT_INDEX_FILE=%s", scratch->index)));
	spec.input = buf_str(&input);
	struct proc_result result = proc_run(arena, &spec);
	*out = result.out;
	return git_succeeded(arena, &result, err);
}

const char *scratch_tree(const struct scratch *scratch, const char *commit, const struct strings *paths,
			 struct error *err)
{
	struct str out;
	bool made =
		scratch_git(scratch,
			    WORDS("read-tree", "--no-recurse-submodules", commit ? commit : "--empty"), NULL,
			    &out, err) &&
		scratch_git(scratch, WORDS("update-index", "--add", "--remove", "--replace", "-z", "--stdin"),
			    paths, &out, err) &&
		scratch_git(scratch, WORDS("write-tree"), NULL, &out, err);
	return made ? str_dup(scratch->arena, str_trim(out)) : NULL;
}
