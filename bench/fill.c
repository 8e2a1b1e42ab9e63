/* bench-fill FOLDER COUNT: appends records to the journal of the repository at an absolute path. */
#include <stdio.h>

#include "core/journal.h"

int main(int argc, char **argv)
{
	struct arena arena = { 0 };
	struct error err;
	long count;
	if (argc != 3 || !str_to_long(str_of(argv[2]), &count)) {
		fputs("usage: bench-fill FOLDER COUNT\n", stderr);
		return 2;
	}
	const struct journal_entry entry = { "before-tool", "claude", "earlier", .subject = "git status" };
	const struct repo *repo = repo_find(&arena, argv[1]);
	bool ok = repo || error_fail(&err, "%s is not in a repository", argv[1]);
	for (long i = 0; ok && i < count; i++) {
		struct arena scratch = { 0 };
		ok = journal_append(&scratch, repo, &entry, &err) != 0;
		arena_free(&scratch);
	}
	if (!ok)
		fprintf(stderr, "bench-fill: %s\n", err.message);
	arena_free(&arena);
	return !ok;
}
