/* From a file on the disk to what it says. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "imports/graph_state.h"

#define FINE_TICK_MS 50
#define COARSE_TICK_MS 2000 /* where times are whole seconds */

static const struct scan says_nothing;

static enum presence presence_after(int code)
{
	return code == ENOENT || code == ENOTDIR ? PRESENCE_MISSING : PRESENCE_UNREADABLE;
}

/* A second write within one tick of the file system's clock would leave the same times. */
static bool is_settled(const struct graph *graph, struct timespec changed)
{
	int64_t age_ms = ((int64_t)graph->opened.tv_sec - changed.tv_sec) * 1000 +
			 (graph->opened.tv_nsec - changed.tv_nsec) / 1000000;
	return age_ms > (changed.tv_nsec ? FINE_TICK_MS : COARSE_TICK_MS);
}

static uint64_t stamp_of(const struct graph *graph, const struct stat *info)
{
	struct timespec changed = FILE_CHANGE_TIME(*info);
	const uint64_t parts[] = { info->st_ino, (uint64_t)info->st_size, (uint64_t)info->st_mtime,
				   (uint64_t)changed.tv_sec, (uint64_t)changed.tv_nsec };
	return is_settled(graph, changed) ? table_hash((struct str){ (const char *)parts, sizeof parts }) | 2
					  : STAMP_NONE;
}

static enum presence probe(const struct graph *graph, const char *path, uint64_t *stamp)
{
	struct stat info;
	enum presence presence = fstatat(graph->root_fd, path, &info, 0) != 0 ? presence_after(errno)
				 : S_ISREG(info.st_mode)		      ? PRESENCE_THERE
									      : PRESENCE_MISSING;
	*stamp = presence == PRESENCE_THERE	? stamp_of(graph, &info)
		 : presence == PRESENCE_MISSING ? STAMP_MISSING
						: STAMP_NONE;
	return presence;
}

bool graph_is_on_disk(struct graph *graph, size_t file)
{
	struct graph_file *entry = &graph->files[file];
	enum presence known = entry->presence;
	if (known != PRESENCE_UNKNOWN)
		return known != PRESENCE_MISSING;
	uint64_t stamp, unset = STAMP_NONE;
	enum presence found = probe(graph, graph->paths.items[file], &stamp);
	atomic_compare_exchange_strong(&entry->stamp, &unset, stamp);
	atomic_compare_exchange_strong(&entry->presence, &known, found);
	return found != PRESENCE_MISSING;
}

uint64_t graph_note_input(struct graph *graph, const char *path)
{
	pthread_mutex_lock(&graph->lock);
	struct arena *arena = &graph->shared_arena;
	uint64_t *stamp = table_get(&graph->input_stamps, str_of(path));
	if (!stamp) {
		const char *kept = str_dup(arena, str_of(path));
		stamp = arena_new(arena, uint64_t);
		probe(graph, path, stamp);
		*table_put(arena, &graph->input_stamps, str_of(kept)) = stamp;
		vec_push(arena, &graph->inputs, { kept, *stamp });
	}
	pthread_mutex_unlock(&graph->lock);
	return *stamp;
}

static enum presence read_open_file(int fd, struct buf *text, struct stat *info)
{
	if (fstat(fd, info) != 0)
		return PRESENCE_UNREADABLE;
	if (!S_ISREG(info->st_mode))
		return PRESENCE_MISSING;
	size_t size = (size_t)info->st_size;
	if (size > GRAPH_MAX_SOURCE)
		return PRESENCE_TOO_LARGE;
	text->len = 0;
	char *bytes = buf_reserve(text, size);
	for (ssize_t got = 1; got && text->len < size;) {
		got = read(fd, bytes + text->len, size - text->len);
		if (got < 0 && errno != EINTR)
			return PRESENCE_UNREADABLE;
		text->len += got < 0 ? 0 : (size_t)got;
	}
	return PRESENCE_THERE;
}

/* Unlike file_read, it reuses one buffer: fresh pages would cost more than lexing them. */
static enum presence read_source(struct graph_worker *worker, const char *path, struct stat *info)
{
	int fd = openat(worker->graph->root_fd, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (fd < 0)
		return presence_after(errno);
	enum presence presence = read_open_file(fd, &worker->text, info);
	close(fd);
	return presence;
}

static const char *keep_text(struct arena *arena, const char *text)
{
	return text ? str_dup(arena, str_of(text)) : NULL;
}

static const struct scan *keep_scan(struct arena *arena, const struct scan *scan)
{
	struct scan *kept = arena_new(arena, struct scan);
	kept->imports.items = arena_alloc(arena, scan->imports.len, sizeof(struct import));
	vec_each(import, &scan->imports) {
		struct import *copy = &kept->imports.items[kept->imports.len++];
		*copy = *import;
		copy->name = keep_text(arena, import->name);
		copy->member = keep_text(arena, import->member);
	}
	vec_each(name, &scan->declared)
		strings_add(arena, &kept->declared, keep_text(arena, *name));
	return kept;
}

static const struct scan *lex(struct graph_worker *worker, const struct language *language, const char *path)
{
	struct arena scratch = { 0 };
	struct scan found = language_scan(&scratch, language, path, buf_str(&worker->text));
	const struct scan *kept = keep_scan(&worker->kept, &found);
	arena_free(&scratch);
	return kept;
}

static const struct scan *scan_afresh(struct graph_worker *worker, size_t file)
{
	struct graph *graph = worker->graph;
	struct graph_file *entry = &graph->files[file];
	const char *path = graph->paths.items[file];
	struct stat info = { 0 };
	enum presence presence = read_source(worker, path, &info);
	entry->stamp = presence == PRESENCE_THERE ? stamp_of(graph, &info) : STAMP_NONE;
	entry->presence = presence;
	if (graph->cache && presence == PRESENCE_THERE)
		graph->misses++;
	return presence == PRESENCE_THERE ? lex(worker, entry->language, path) : &says_nothing;
}

void graph_scan(struct graph_worker *worker, size_t file)
{
	struct graph_file *entry = &worker->graph->files[file];
	if (entry->scan)
		return;
	const struct scan *scan =
		entry->language && entry->language->lex ? graph_cached_scan(worker, file) : &says_nothing;
	entry->scan = scan ? scan : scan_afresh(worker, file);
}
