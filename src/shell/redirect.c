/* Redirections: what a command reads, and the files that it writes. */
#include "base/file.h"
#include "base/path.h"
#include "shell/machine.h"

#define MAX_READERS 16

static const struct stream *stream_of_file(struct machine *machine, struct place place, const char *file)
{
	const char *at = file, *end;
	const struct hole *hole =
		str_starts(str_of(file), "/dev/fd/") ? value_next_hole(machine, &at, &end) : NULL;
	if (hole && hole->stream)
		return hole->stream->from;
	struct stream *stream = arena_new(machine->arena, struct stream);
	stream->text = recall_text(machine, place, file);
	stream->file = file;
	return stream;
}

const struct stream *redirect_input(struct machine *machine, const struct statement *statement,
				    struct place place, const struct stream *input)
{
	vec_each(redirect, &statement->redirects) {
		if (redirect->kind != REDIRECT_READ && redirect->kind != REDIRECT_TEXT)
			continue;
		const char *value = expand_to_one(machine, redirect->target, place);
		if (redirect->fd != 0)
			continue;
		if (redirect->kind == REDIRECT_READ) {
			input = stream_of_file(machine, place, value);
		} else {
			struct stream *text = arena_new(machine->arena, struct stream);
			text->text = value;
			input = text;
		}
	}
	return input;
}

static bool is_read_by(struct machine *machine, struct place place, const char *path,
		       const struct stream *stream)
{
	for (size_t i = 0; stream && i < MAX_READERS; i++, stream = stream->from) {
		if (stream->file && same(target_single(machine, place, stream->file), path))
			return true;
		if (!stream->by || str_among(str_of(stream->by->program), "echo printf git ls find"))
			continue;
		vec_each(arg, &stream->by->args)
			if (str_ends(str_of(*arg), path_name(path)) &&
			    same(target_single(machine, place, *arg), path))
				return true;
	}
	return false;
}

static void write_to(struct machine *machine, const struct run *run, const struct redirect *redirect,
		     const char *file, const struct stream *output)
{
	if (same(file, "/dev/null") || str_starts(str_of(file), "/dev/fd/"))
		return;
	bool appends = redirect->kind == REDIRECT_APPEND;
	const char *path = appends || machine->site.remote ? NULL : target_single(machine, run->place, file);
	bool clobbers = path && is_read_by(machine, run->place, path, output) && file_is_regular(path);
	effect_add_for(machine, run, file,
		       (struct effect){ appends	   ? EFFECT_EDIT
					: clobbers ? EFFECT_CLOBBER
						   : EFFECT_OVERWRITE });
	if (redirect->fd != 1)
		return;
	const char *text = output ? output->text : "",
		   *before = appends ? recall_text(machine, run->place, file) : "";
	bool is_short = before && strlen(before) < 4 * KB;
	remember_text(machine, run->place, file,
		      text && is_short ? str_format(machine->arena, "%s%s", before, text) : NULL);
}

const struct stream *redirect_output(struct machine *machine, const struct statement *statement,
				     struct place place, const struct stream *output)
{
	const struct run run = { .source = statement->source, .place = place };
	bool diverted = false;
	vec_each(redirect, &statement->redirects) {
		if (redirect->kind == REDIRECT_READ || redirect->kind == REDIRECT_TEXT)
			continue;
		struct strings files = { 0 };
		expand_word(machine, redirect->target, place, &files);
		diverted |= redirect->fd == 1;
		if (redirect->kind != REDIRECT_DUPLICATE)
			vec_each(file, &files)
				write_to(machine, &run, redirect, *file, output);
	}
	return diverted ? NULL : output;
}
