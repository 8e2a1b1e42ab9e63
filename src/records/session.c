#include "records/session.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/path.h"

#define SESSION_VERSION 1
#define FOLDER "sessions"
#define RECORD_SUFFIX ".session.json"
#define MAX_FILES 1500
#define MAX_BYTES (128 * MB)

static const char *const mark_suffixes[] = { [MARK_START] = ".start.json", [MARK_TURN] = ".turn.json" };

static const char *file_of(struct arena *arena, const struct session *session, const char *suffix)
{
	return str_format(arena, "%s/" FOLDER "/%s%s", session->repo->state_dir, session->key, suffix);
}

static json_object *read_versioned(struct arena *arena, const char *path)
{
	json_object *root = json_read(arena, path, NULL);
	return json_get_int(root, "version") == SESSION_VERSION ? root : NULL;
}

static json_object *new_versioned(struct arena *arena)
{
	json_object *root = json_new(arena);
	json_put_int(root, "version", SESSION_VERSION);
	return root;
}

static struct session_trails read_trails(struct arena *arena, json_object *list)
{
	struct session_trails trails = { 0 };
	for (size_t i = 0; i < json_length(list); i++) {
		json_object *item = json_at(list, i);
		vec_push(arena, &trails,
			 { json_get_str(item, "subject").ptr, json_get_strings(arena, item, "states"),
			   json_get_string(item, "stamp"), json_get_bool(item, "nudged") });
	}
	return trails;
}

static void write_trails(json_object *list, const struct session_trails *trails)
{
	vec_each(trail, trails) {
		json_object *item = json_put_object(list, NULL);
		json_put_string(item, "subject", trail->subject);
		json_put_strings(item, "states", &trail->states);
		json_put_string(item, "stamp", trail->stamp);
		json_put_bool(item, "nudged", trail->nudged);
	}
}

const char *session_key(struct arena *arena, const struct repo *repo, const char *agent, const char *id)
{
	return str_format(arena, "%.24s", hash_words(arena, WORDS(repo->root, agent, id)));
}

struct session *session_open(struct arena *arena, const struct repo *repo, const char *agent, const char *id)
{
	const char *folder = repo_state_path(arena, repo, FOLDER);
	struct session *session = arena_new(arena, struct session);
	session->repo = repo;
	session->key = session_key(arena, repo, agent, id);
	session->lock = dir_make(folder, NULL) ? file_lock(folder, NULL) : -1;

	json_object *root = read_versioned(arena, file_of(arena, session, RECORD_SUFFIX));
	session->changed = json_get_strings(arena, root, "changed");
	session->at_work = json_get_bool(root, "at_work");
	session->unchecked = json_get_bool(root, "unchecked");
	session->edits = read_trails(arena, json_get(root, "edits"));
	session->failures = read_trails(arena, json_get(root, "failures"));
	session->last_tool_ms = json_get_int(root, "last_tool_ms");
	session->tampering = json_get_strings(arena, root, "tampering");
	session->tamper_told = json_get_strings(arena, root, "tamper_told");
	session->tamper_refusals = json_get_int(root, "tamper_refusals");
	session->refusals = json_get_int(root, "refusals");
	session->refusal = json_get_string(root, "refusal");
	session->refused_tree = json_get_string(root, "refused_tree");
	session->refused_summary = json_get_string(root, "refused_summary");
	session->handover = json_get_string(root, "handover");
	session->reported_config = json_get_string(root, "reported_config");
	return session;
}

bool session_close(struct arena *arena, struct session *session)
{
	if (session->lock < 0)
		return false;
	json_object *root = new_versioned(arena);
	json_put_strings(root, "changed", &session->changed);
	json_put_bool(root, "at_work", session->at_work);
	json_put_bool(root, "unchecked", session->unchecked);
	write_trails(json_put_array(root, "edits"), &session->edits);
	write_trails(json_put_array(root, "failures"), &session->failures);
	json_put_int(root, "last_tool_ms", session->last_tool_ms);
	json_put_strings(root, "tampering", &session->tampering);
	json_put_strings(root, "tamper_told", &session->tamper_told);
	json_put_int(root, "tamper_refusals", session->tamper_refusals);
	json_put_int(root, "refusals", session->refusals);
	json_put_string(root, "refusal", session->refusal);
	json_put_string(root, "refused_tree", session->refused_tree);
	json_put_string(root, "refused_summary", session->refused_summary);
	json_put_string(root, "handover", session->handover);
	json_put_string(root, "reported_config", session->reported_config);
	bool stored =
		file_store(file_of(arena, session, RECORD_SUFFIX), str_of(json_compact(arena, root)), NULL);
	close(session->lock);
	session->lock = -1;
	return stored;
}

void session_forget_refusals(struct session *session)
{
	session->refusals = session->tamper_refusals = 0;
	session->tamper_told.len = 0;
	session->refusal = session->refused_tree = session->refused_summary = NULL;
}

struct snapshot *session_mark(struct arena *arena, const struct session *session, enum session_mark mark)
{
	json_object *root = read_versioned(arena, file_of(arena, session, mark_suffixes[mark]));
	if (!root)
		return NULL;
	struct snapshot *snapshot = arena_new(arena, struct snapshot);
	snapshot->root = session->repo->root;
	snapshot->head = json_get_str(root, "head").ptr;
	snapshot->taken.tv_sec = json_get_int(root, "time");
	struct strings words = json_get_strings(arena, root, "dirty");
	for (size_t i = 0; i + 2 < words.len; i += 3)
		vec_push(arena, &snapshot->dirty, { words.items[i], words.items[i + 1], words.items[i + 2] });
	return snapshot;
}

bool session_set_mark(struct arena *arena, const struct session *session, enum session_mark mark,
		      const struct snapshot *snapshot)
{
	json_object *root = new_versioned(arena);
	json_put_string(root, "head", snapshot->head);
	json_put_int(root, "time", snapshot->taken.tv_sec);
	json_object *words = json_put_array(root, "dirty");
	vec_each(file, &snapshot->dirty) {
		json_put_string(words, NULL, file->path);
		json_put_string(words, NULL, file->stamp);
		json_put_string(words, NULL, file->content);
	}
	return file_store(file_of(arena, session, mark_suffixes[mark]), str_of(json_compact(arena, root)),
			  NULL);
}

static struct session_trail *find_trail(const struct session_trails *trails, const char *subject)
{
	vec_each(trail, trails)
		if (same(trail->subject, subject))
			return trail;
	return NULL;
}

struct session_trail *session_trail(struct arena *arena, struct session_trails *trails, const char *subject)
{
	struct session_trail *trail = find_trail(trails, subject);
	if (trail)
		return trail;
	vec_push(arena, trails, { .subject = subject });
	return &trails->items[trails->len - 1];
}

struct strings session_edits_of_others(struct arena *arena, const struct session *session,
				       const struct snapshot *since)
{
	const char *folder = repo_state_path(arena, session->repo, FOLDER);
	struct strings names = dir_list(arena, folder), theirs = { 0 };
	vec_each(name, &names) {
		const char *path = path_join(arena, folder, *name);
		struct stat info;
		if (!str_ends(str_of(*name), RECORD_SUFFIX) || stat(path, &info) != 0 ||
		    info.st_mtime + 1 < since->taken.tv_sec)
			continue;
		struct session_trails edits =
			read_trails(arena, json_get(read_versioned(arena, path), "edits"));
		vec_each(edit, &edits)
			if (!find_trail(&session->edits, edit->subject) && str_of(edit->stamp).len &&
			    same(edit->stamp,
				 file_stamp(arena, repo_path(arena, session->repo, edit->subject))))
				strings_add(arena, &theirs, edit->subject);
	}
	strings_sort(&theirs);
	return theirs;
}

void session_trim(struct arena *arena, const struct repo *repo)
{
	dir_trim(repo_state_path(arena, repo, FOLDER), MAX_FILES, MAX_BYTES);
}
