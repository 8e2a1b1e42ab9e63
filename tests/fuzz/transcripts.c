/* Any bytes, as a transcript, give the same counts in an outline, whole, and after an export to ATIF. */
#include <assert.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "insight/pattern.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct trajectories read_bytes(struct arena *arena, struct str bytes, enum trajectory_depth depth)
{
	struct trajectories list = { 0 };
	int fd = memfd_create("transcript", 0);
	bool written = fd >= 0 && file_write_fd(fd, bytes);
	assert(written);
	trajectory_read(arena, str_format(arena, "/proc/self/fd/%d", fd), depth, &list, NULL);
	close(fd);
	return list;
}

static void check_same(const struct trajectory *a, const struct trajectory *b)
{
	assert(a->steps.len == b->steps.len && a->tool_calls == b->tool_calls);
	assert(a->usage.input >= 0 && a->usage.cached >= 0 && a->usage.output >= 0);
	for (size_t i = 0; i < a->steps.len; i++) {
		const struct trajectory_step *left = &a->steps.items[i], *right = &b->steps.items[i];
		assert(left->source == right->source && left->calls.len == right->calls.len);
		assert(left->usage.cached == right->usage.cached || left->usage.cached > INT32_MAX);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = { 0 };
	struct str bytes = { (const char *)data, size };
	struct trajectories outlines = read_bytes(&arena, bytes, TRAJECTORY_OUTLINE);
	struct trajectories wholes = read_bytes(&arena, bytes, TRAJECTORY_WHOLE);
	assert(outlines.len == wholes.len);
	for (size_t i = 0; i < wholes.len; i++) {
		const struct trajectory *whole = &wholes.items[i];
		const char *atif = json_compact(&arena, trajectory_to_atif(&arena, whole));
		struct trajectories again = read_bytes(&arena, str_of(atif), TRAJECTORY_OUTLINE);
		assert(again.len == 1 && !again.items[0].damage.broken_lines);
		check_same(whole, &outlines.items[i]);
		check_same(whole, &again.items[0]);
		trajectory_to_otlp(&arena, whole);
	}
	arena_free(&arena);
	return 0;
}
