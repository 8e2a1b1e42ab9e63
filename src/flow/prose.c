#include "flow/prose.h"

#include "base/path.h"
#include "base/regex.h"
#include "records/run.h"
#include "sensors/specs_tracks.h"

static void add_document(struct arena *arena, const struct spec_project *project, const char *path,
			 struct documents *documents)
{
	struct str text;
	if (spec_read(arena, project, path, &text, NULL))
		vec_push(arena, documents, { path, str_without_bom(text) });
}

struct documents prose_of_change(struct arena *arena, const struct spec_project *project, const char *folder)
{
	struct documents documents = { 0 };
	if (!project)
		return documents;
	struct strings files = spec_list_files(arena, project, folder), cited = { 0 };
	vec_each(path, &files)
		if (!same(path_inside(folder, *path), RUN_REPORT_FILE))
			add_document(arena, project, *path, &documents);

	struct regex *citation = regex_builtin(arena, SPECS_ADR_CITATION);
	vec_each(document, &documents)
		for (struct regex_match match = { 0 }; regex_next(citation, document->text, &match);)
			if (!str_contains(match.groups[0], "/../"))
				strings_add_new(arena, &cited,
						path_normalize(arena, str_dup(arena, match.groups[0])));
	vec_each(path, &cited)
		add_document(arena, project, *path, &documents);
	return documents;
}

struct strings prose_paths(struct arena *arena, struct str text)
{
	/* ASCII and accented Latin letters, since Chinese puts no space around a path. */
	struct regex *word = regex_builtin(arena, "(?:[\\w./*@+-]|[\\xC3-\\xC5][\\x80-\\xBF])++");
	struct strings paths = { 0 };
	for (struct regex_match match = { 0 }; regex_next(word, text, &match);) {
		struct str path = match.groups[0];
		while (str_starts(path, "**") && str_contains(str_drop(path, 2), "**") &&
		       !str_starts(path, "**/"))
			path = str_drop(path, 2);
		bool is_bold = path.len < match.groups[0].len;
		while (str_ends(path, ".") || (is_bold && str_ends(path, "*")))
			path.len--;
		str_skip(&path, "@");
		if (path.len > 1 && (str_contains(path, "/") || str_contains(path, ".")))
			strings_add(arena, &paths, path_normalize(arena, str_dup(arena, path)));
	}
	strings_sort(&paths);
	return paths;
}
