#include "records/ask_kept.h"

#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "core/journal.h"
#include "records/fields.h"

#define VERSION 1
#define MAX_FILES 1000
#define MAX_BYTES (64 * MB)

static const struct stored_field fields[] = {
	FIELD(struct kept_answer, text),
	FIELD(struct kept_answer, agent),
	FIELD(struct kept_answer, tokens),
	FIELD(struct kept_answer, calls),
	{ 0 },
};

static const char *place_of(struct arena *arena, const struct repo *repo, const char *key)
{
	return repo_state_path(arena, repo, str_format(arena, "answers/%s", hash_of(arena, str_of(key))));
}

const char *ask_keep(struct arena *arena, const struct repo *repo, const char *key,
		     const struct kept_answer *answer)
{
	json_object *object = json_new(arena);
	json_put_int(object, "version", VERSION);
	fields_write(object, fields, answer);
	const char *place = place_of(arena, repo, key), *text = json_compact(arena, object);
	dir_trim(path_parent(arena, place), MAX_FILES, MAX_BYTES);
	file_store(place, str_of(text), NULL);
	return hash_words(arena, WORDS(key, text));
}

bool ask_recall(struct arena *arena, const struct repo *repo, const char *key, struct kept_answer *answer)
{
	struct str text, journal;
	if (!file_read(arena, place_of(arena, repo, key), MAX_BYTES, &text, NULL) ||
	    !journal_open(arena, repo, &journal, NULL))
		return false;
	const char *seal = str_format(arena, "\"answer\":\"%s\"", hash_words(arena, WORDS(key, text.ptr)));
	json_object *object = json_parse(arena, text, NULL);
	if (json_get_int(object, "version") != VERSION || !str_contains(journal, seal))
		return false;
	fields_read(arena, object, fields, answer);
	return true;
}

void ask_forget(struct arena *arena, const struct repo *repo, const char *key)
{
	unlink(place_of(arena, repo, key));
}
