#include "setup/merge.h"

#include "base/buf.h"
#include "base/file.h"
#include "base/path.h"
#include "base/regex.h"
#include "core/git.h"

/* git's exit status counts the conflicts, up to this. */
#define MOST_CONFLICTS 127

/* git would take a last line that gains its newline for a changed one. */
static struct str as_lines(struct arena *arena, struct str text)
{
	struct buf lines = { .arena = arena };
	for (struct str line; str_next_line(&text, &line); buf_putc(&lines, '\n'))
		buf_add(&lines, line);
	return buf_str(&lines);
}

static bool merge_in(struct arena *arena, const char *dir, const struct str texts[3], struct str *merged,
		     struct error *err)
{
	static const char *const names[] = { "yours", "original", "rein" };
	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (!file_store(path_join(arena, dir, names[i]), as_lines(arena, texts[i]), err))
			return false;
	struct proc_spec spec =
		git_spec(arena, dir, WORDS("merge-file", "--stdout", names[0], names[1], names[2]));
	struct proc_result result = proc_run(arena, &spec);
	*merged = result.out;
	return (result.end == PROC_EXITED && result.status <= MOST_CONFLICTS &&
		merge_marker_line(result.out)) ||
	       git_succeeded(arena, &result, err);
}

bool merge_texts(struct arena *arena, struct str yours, struct str original, struct str reins,
		 struct str *merged, struct error *err)
{
	const char *dir = dir_make_temporary(arena, "rein-merge", err);
	if (!dir)
		return false;
	bool ok = merge_in(arena, dir, (struct str[]){ yours, original, reins }, merged, err);
	dir_remove(dir);
	if (ok && str_contains(yours, "\r\n"))
		*merged = regex_replace(arena, regex_builtin(arena, "\\n"), *merged, "\r\n");
	return ok;
}

int merge_marker_line(struct str text)
{
	struct str line;
	for (int number = 1; str_next_line(&text, &line); number++)
		if (str_starts(line, "<<<<<<< ") || str_starts(line, ">>>>>>> "))
			return number;
	return 0;
}
