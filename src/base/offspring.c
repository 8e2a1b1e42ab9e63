#include "base/offspring.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"

struct process {
	long pid, parent, group;
	bool descends;
};

/* The file reads "PID (NAME) STATE PARENT GROUP ...", and NAME may hold anything. */
static bool read_process(struct arena *arena, const char *name, struct process *process)
{
	if (!str_to_long(str_of(name), &process->pid))
		return false;
	char text[256] = "";
	int fd = open(str_format(arena, "/proc/%s/stat", name), O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	bool was_read = read(fd, text, sizeof text - 1) > 0;
	close(fd);
	struct str rest = str_drop(str_of(strrchr(text, ')')), strlen(") S ")), parent, group;
	return was_read && str_next(&rest, ' ', &parent) && str_next(&rest, ' ', &group) &&
	       str_to_long(parent, &process->parent) && str_to_long(group, &process->group);
}

size_t offspring_groups(pid_t leader, pid_t *groups, size_t max)
{
	struct arena arena = { 0 };
	VEC(struct process) all = { 0 };
	struct strings names = dir_list(&arena, "/proc");
	vec_each(name, &names) {
		struct process process = { 0 };
		if (read_process(&arena, *name, &process))
			vec_push(&arena, &all, process);
	}
	VEC(long) parents = { 0 };
	vec_push(&arena, &parents, leader);
	size_t count = 0;
	for (size_t i = 0; i < parents.len; i++) {
		vec_each(process, &all) {
			if (process->descends || process->parent != parents.items[i])
				continue;
			process->descends = true;
			vec_push(&arena, &parents, process->pid);
			if (process->group == process->pid && count < max)
				groups[count++] = (pid_t)process->group;
		}
	}
	arena_free(&arena);
	return count;
}
