/*
 * Runs a fuzz target without libFuzzer: on each file, then on seeded mutations of them. The same arguments
 * give the same inputs. After a crash, ./last-input is the one that caused it.
 */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/file.h"

#define MAX_EDITS 4
#define MAX_PIECE 64

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct samples {
	struct str *items;
	size_t len, cap;
};

static unsigned short state[3];

static size_t below(size_t limit)
{
	return (size_t)nrand48(state) % limit;
}

static struct str any_piece(struct str text)
{
	return str_take(str_drop(text, below(text.len + 1)), 1 + below(MAX_PIECE));
}

/* Replaces a few bytes, or the whole tail, with nothing, a byte, or a piece of `other` once or many times. */
static struct str mutate(struct arena *arena, struct str text, struct str other)
{
	struct buf out = { .arena = arena };
	size_t at = below(text.len + 1), dropped = below(16) ? below(3) * below(8) : text.len;
	buf_add(&out, str_take(text, at));
	struct str piece = any_piece(other);
	switch (below(4)) {
	case 0:
		buf_putc(&out, (char)below(256));
		break;
	case 1:
		buf_add(&out, piece);
		break;
	case 2:
		for (size_t count = below(MAX_PIECE), len = 1 + below(4); count > 0; count--)
			buf_add(&out, str_take(piece, len));
		break;
	default:
		break;
	}
	buf_add(&out, str_drop(text, at + dropped));
	return buf_str(&out);
}

/* The copy is of the exact size, so that the sanitizer sees a read past its end. */
static void run(int record, struct str input)
{
	if (pwrite(record, input.ptr, input.len, 0) < 0 || ftruncate(record, (off_t)input.len) != 0)
		perror("last-input");
	uint8_t *copy = arena_require(malloc(input.len + !input.len));
	memcpy(copy, input.ptr, input.len);
	LLVMFuzzerTestOneInput(copy, input.len);
	free(copy);
}

int main(int argc, char **argv)
{
	long seed, runs;
	if (argc < 4 || !str_to_long(str_of(argv[1]), &seed) || !str_to_long(str_of(argv[2]), &runs)) {
		fprintf(stderr, "usage: %s SEED RUNS FILE...\n", argv[0]);
		return 2;
	}
	state[1] = (unsigned short)seed;
	state[2] = (unsigned short)(seed >> 16);
	int record = open("last-input", O_WRONLY | O_CREAT | O_CLOEXEC, 0644);

	struct arena arena = { 0 }, scratch = { 0 };
	struct samples samples = { 0 };
	for (int i = 3; i < argc; i++) {
		struct str sample;
		struct error err;
		if (!file_read(&arena, argv[i], 1 << 20, &sample, &err)) {
			fprintf(stderr, "%s\n", err.message);
			return 2;
		}
		vec_push(&arena, &samples, sample);
		run(record, sample);
	}
	for (long i = 0; i < runs; i++) {
		struct str input = samples.items[below(samples.len)];
		for (size_t edits = 1 + below(MAX_EDITS); edits > 0; edits--)
			input = mutate(&scratch, input, samples.items[below(samples.len)]);
		run(record, input);
		arena_free(&scratch);
	}
	printf("%zu samples and %ld mutations\n", samples.len, runs);
	arena_free(&arena);
	return 0;
}
