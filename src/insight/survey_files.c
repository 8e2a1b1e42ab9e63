#include "insight/survey_files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agents/transcript_search.h"
#include "agents/trust.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/table.h"
#include "insight/quote.h"
#include "records/run.h"

struct search {
	struct arena *arena;
	struct survey_files files;
	struct findings *unread;
	struct table seen; /* by device and inode, so that links lead nowhere twice */
	bool is_shared;
};

struct strings survey_roots(struct arena *arena, const char *root)
{
	struct strings roots = strings_of(arena, WORDS(root));
	const struct repo *repo = repo_find(arena, root);
	if (!repo || !same(repo->root, root))
		return roots;
	struct strings linked = repo_worktrees(arena, repo), runs = run_names(arena, repo);
	strings_add(arena, &roots, trust_main_checkout(arena, repo));
	strings_add_all(arena, &roots, &linked);
	vec_each(name, &runs) {
		struct run run;
		if (run_load(arena, repo, *name, &run, NULL) && run.worktree)
			strings_add(arena, &roots, run.worktree);
	}
	strings_sort(&roots);
	return roots;
}

static struct finding not_a_transcript(struct arena *arena, const char *path)
{
	struct str start = str_of("");
	int fd = file_is_regular(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	if (fd >= 0) {
		file_read_fd(arena, fd, MB, &start, NULL);
		close(fd);
	}
	if (str_among(str_of(path_extension(path)), ".gz .zst .xz .zip"))
		return (struct finding){ .message = "it is compressed",
					 .fix = "Unpack a copy, and name that." };
	/* As PowerShell redirects a program's output. */
	if (str_starts(start, "\xFF\xFE") || str_starts(start, "\xFE\xFF"))
		return (struct finding){ .message = "it is in UTF-16",
					 .fix = "Save a copy as UTF-8, and name that." };
	if (str_contains(start, "}\r{"))
		return (struct finding){ .message = "its lines end in a CR alone",
					 .fix = "Save a copy with LF, and name that." };
	return (struct finding){
		.message = fd >= 0 && !start.len ? "it is empty"
						 : "it is no transcript in a format that rein knows",
		.fix = "Name a transcript of Claude Code, Codex, Gemini CLI or OpenCode, or an ATIF file.",
	};
}

void survey_note_unread(struct arena *arena, struct findings *unread, const char *path,
			const struct error *err)
{
	struct arena scratch = { 0 };
	struct finding finding =
		err->code == ENOTSUP
			? not_a_transcript(&scratch, path)
			: (struct finding){ .message = quote_line(arena, err->message, KB),
					    .fix = "Make it readable, or name the other files." };
	finding.rule = err->code == ENOTSUP ? "not-a-transcript" : "unreadable";
	finding.file = quote_line(arena, path, 4 * KB);
	vec_push(arena, unread, finding);
	arena_free(&scratch);
}

static void add(struct search *search, const char *path, bool is_named)
{
	struct arena *arena = search->arena;
	struct stat info;
	if (stat(path, &info) != 0 || (S_ISDIR(info.st_mode) && access(path, R_OK | X_OK) != 0)) {
		struct error err;
		error_set(&err, errno, "cannot read it");
		if (is_named || err.code != ENOENT)
			survey_note_unread(arena, search->unread, path, &err);
		return;
	}
	const char *identity = str_format(arena, "%llx %llx", (unsigned long long)info.st_dev,
					  (unsigned long long)info.st_ino);
	void **seen = table_put(arena, &search->seen, str_of(identity));
	if (*seen)
		return;
	*seen = search;
	if (S_ISDIR(info.st_mode)) {
		struct strings names = dir_list(arena, path);
		vec_each(name, &names)
			if (!str_among(str_of(*name), ".git node_modules"))
				add(search, path_join(arena, path, *name), false);
	} else if (is_named || S_ISREG(info.st_mode)) {
		/* Codex packs old transcripts, and a count without them should not pass for the whole. */
		vec_push(arena, &search->files,
			 (struct survey_file){ path, info.st_size, clock_ms_of(FILE_WRITE_TIME(info)),
					       is_named || str_ends(str_of(path), ".jsonl.zst"),
					       search->is_shared });
	}
}

static int compare_files(const void *left, const void *right)
{
	const struct survey_file *a = left, *b = right;
	return a->size == b->size ? strcmp(a->path, b->path) : a->size > b->size ? -1 : 1;
}

struct survey_files survey_find(struct arena *arena, const struct survey_request *request,
				const struct strings *roots, struct findings *unread)
{
	struct search search = { arena, .unread = unread };
	vec_each(path, &request->paths)
		add(&search, *path, true);
	struct transcript_places places = transcript_places(arena, roots);
	vec_each(place, &places) {
		search.is_shared = place->is_shared;
		add(&search, place->path, false);
	}
	if (search.files.len)
		qsort(search.files.items, search.files.len, sizeof *search.files.items, compare_files);
	return search.files;
}
