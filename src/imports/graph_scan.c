/* From a file on the disk to what it says. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "imports/graph_state.h"

static const struct scan says_nothing;

static enum presence presence_after(int code)
{
	return code == ENOENT || code == ENOTDIR ? PRESENCE_MISSING : PRESENCE_UNREADABLE;
}

bool graph_is_on_disk(struct graph *graph, size_t file)
{
	enum presence presence = graph->files[file].presence;
	if (presence != PRESENCE_UNKNOWN)
		return presence != PRESENCE_MISSING;
	struct stat info;
	enum presence found = fstatat(graph->root_fd, graph->paths.items[file], &info, 0) != 0
				      ? presence_after(errno)
			      : S_ISREG(info.st_mode) ? PRESENCE_THERE
						      : PRESENCE_MISSING;
	atomic_compare_exchange_strong(&graph->files[file].presence, &presence, found);
	return found != PRESENCE_MISSING;
}

static enum presence read_open_file(int fd, struct buf *text)
{
	struct stat info;
	if (fstat(fd, &info) != 0)
		return PRESENCE_UNREADABLE;
	if (!S_ISREG(info.st_mode))
		return PRESENCE_MISSING;
	size_t size = (size_t)info.st_size;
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
static enum presence read_source(struct graph_worker *worker, const char *path)
{
	int fd = openat(worker->graph->root_fd, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (fd < 0)
		return presence_after(errno);
	enum presence presence = read_open_file(fd, &worker->text);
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

void graph_scan(struct graph_worker *worker, size_t file)
{
	struct graph_file *entry = &worker->graph->files[file];
	if (entry->scan)
		return;
	const char *path = worker->graph->paths.items[file];
	const struct scan *scan = &says_nothing;
	if (entry->language && entry->language->lex) {
		enum presence presence = read_source(worker, path);
		if (presence == PRESENCE_THERE)
			scan = lex(worker, entry->language, path);
		entry->presence = presence;
	}
	entry->scan = scan;
}
