#include "records/kept.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/hash.h"

#define FOLDER "kept"
#define MAX_SIZE (2 * MB)
#define MAX_FILES ((size_t)500)
#define MAX_BYTES (16 * MB)
#define TURNS_HELD 4

/* Named by content, so a file that stays dirty over many turns is copied once. */
static const char *place_of(struct arena *arena, const struct repo *repo, const struct snapshot_file *file)
{
	return repo_state_path(arena, repo,
			       str_format(arena, FOLDER "/%s", hash_of(arena, str_of(file->content))));
}

void kept_save(struct arena *arena, const struct repo *repo, const struct snapshot *snapshot,
	       bool (*wanted)(const char *path))
{
	size_t files = 0, bytes = 0;
	bool grew = false;
	vec_each(file, &snapshot->dirty) {
		if (files == MAX_FILES || bytes >= MAX_BYTES)
			break;
		if (!str_of(file->content).len || !wanted(file->path))
			continue;
		files++;
		const char *place = place_of(arena, repo, file);
		struct str content;
		/* Touching a copy keeps it from being the oldest. */
		if (utimensat(AT_FDCWD, place, NULL, 0) == 0 ||
		    !file_read(arena, repo_path(arena, repo, file->path), MAX_SIZE, &content, NULL))
			continue;
		bytes += content.len;
		grew |= file_store(place, content, NULL);
	}
	if (grew)
		dir_trim(repo_state_path(arena, repo, FOLDER), TURNS_HELD * MAX_FILES,
			 TURNS_HELD * MAX_BYTES);
}

bool kept_read(struct arena *arena, const struct repo *repo, const struct snapshot_file *file,
	       struct str *content)
{
	return file_read(arena, place_of(arena, repo, file), MAX_SIZE, content, NULL);
}
