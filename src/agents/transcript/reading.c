/* Telling a file's format, and passing its records to the reader for that. */
#include "agents/transcript/reading.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/jsonl.h"
#include "base/text.h"

#define MAX_STRANGERS 50 /* records before the first that shows a format */
#define OUTLINE_STRING (64 * KB)
#define WHOLE_STRING JSONL_LONG_LINE

/* The first that recognises a record reads the file. */
static const struct format *const formats[] = {
	&atif_document, &opencode_document, &gemini_document, &gemini_transcript, &codex_transcript,
	&claude_stream, &codex_stream,	    &gemini_stream,   &opencode_stream,	  &claude_transcript,
};

bool reading_wants(const struct reading *reading, const char *cwd)
{
	const struct trajectory_visitor *visitor = reading->visitor;
	return !cwd || !visitor->wants || visitor->wants(cwd, visitor->context);
}

static int64_t less(int64_t count, int64_t part)
{
	return count > part ? count - part : 0;
}

void reading_flush(struct reading *reading, bool is_last)
{
	struct trajectories batch = { 0 };
	/* Subagents come first here: the total of a stream takes them in. */
	for (size_t i = reading->sketches.len; i--;) {
		struct sketch *sketch = reading->sketches.items[i];
		struct usage *total = &reading->sketches.items[0]->total, *own = &sketch->trajectory.usage;
		sketch_finish(sketch);
		if (i && reading->format == &claude_stream)
			*total = (struct usage){ less(total->input, own->input),
						 less(total->cached, own->cached),
						 less(total->output, own->output), total->known };
	}
	vec_each(sketch, &reading->sketches)
		if ((*sketch)->trajectory.steps.len && reading_wants(reading, (*sketch)->trajectory.cwd))
			vec_push(reading->arena, &batch, (*sketch)->trajectory);
	if (batch.len) {
		batch.items[0].damage = reading->damage;
		reading->damage = (struct trajectory_damage){ 0 };
		reading->visitor->visit(&batch, is_last, reading->visitor->context);
	}
	arena_free(&reading->own);
	memset(&reading->sketches, 0, sizeof reading->sketches);
	reading->kept = 0;
}

static void read_value(struct reading *reading, const struct cell *value, bool is_whole)
{
	for (size_t i = 0; i < COUNT_OF(formats) && !reading->format; i++)
		if ((is_whole || formats[i]->is_document) && formats[i]->recognises(value))
			reading->format = formats[i];
	const struct format *format = reading->format;
	reading->record = cell_json(value);
	if (is_whole)
		reading->damage.unknown_records += !format || !format->read(reading, value);
	else if (format && format->is_document)
		format->read(reading, value);
	arena_free(&reading->scratch);
}

static void read_record(struct reading *reading, struct tape *tape, const struct jsonl_record *record)
{
	struct arena mended = { 0 };
	struct str text = text_valid(&mended, record->text);
	const struct cell *root = tape_scan(tape, text);
	reading->damage.invalid_text += text.ptr != record->text.ptr;
	reading->damage.oversized_lines += record->has_long_line;
	reading->damage.broken_lines += !tape->whole;
	if (cell_is_object(root))
		read_value(reading, root, tape->whole);
	else if (tape->whole)
		cell_each(item, root)
			read_value(reading, item, true);
	arena_free(&mended);
}

static bool read_records(struct reading *reading, int fd, struct error *err)
{
	struct jsonl file = { fd,
			      reading->visitor->depth == TRAJECTORY_WHOLE ? WHOLE_STRING : OUTLINE_STRING };
	struct tape tape = { 0 };
	struct jsonl_record record;
	for (size_t count = 0;
	     !reading->unwanted && (reading->format || count < MAX_STRANGERS) && jsonl_next(&file, &record);
	     count++)
		read_record(reading, &tape, &record);
	tape_free(&tape);
	jsonl_free(&file);
	if (file.error)
		error_set(err, file.error, "cannot read %s", reading->path);
	else if (!reading->format)
		error_set(err, ENOTSUP, "cannot read %s as a transcript", reading->path);
	return reading->format && !file.error;
}

static bool is_database(int fd)
{
	static const char mark[] = "SQLite format 3";
	char start[sizeof mark];
	return pread(fd, start, sizeof start, 0) == sizeof start && memcmp(start, mark, sizeof mark) == 0;
}

bool trajectory_visit(const char *path, const struct trajectory_visitor *visitor,
		      struct trajectory_damage *rest, struct error *err)
{
	struct reading reading = { visitor, path, visitor->arena ? visitor->arena : &reading.own };
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	if (fd < 0)
		return error_errno(err, "cannot read %s", path);
	bool ok = is_database(fd) ? opencode_read_database(&reading, err) : read_records(&reading, fd, err);
	close(fd);
	reading_flush(&reading, ok);
	arena_free(&reading.scratch);
	if (ok && rest)
		trajectory_damage_add(rest, &reading.damage);
	return ok;
}
