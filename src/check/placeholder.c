#include "check/placeholder.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

/* Linux takes 128 KB in one argument, and the whole line is one argument of sh. */
#define MAX_BATCH_BYTES (24 * KB)

/* The length of the placeholder at `at`, or 0. */
static size_t placeholder_at(const char *line, const char *at)
{
	if (at > line && at[-1] == '$')
		return 0;
	return strncmp(at, "{file}", 6) == 0 ? 6 : strncmp(at, "{files}", 7) == 0 ? 7 : 0;
}

size_t placeholder_batch(const struct command *command, const struct strings *files, size_t from)
{
	for (const char *at = command->run; *at; at++)
		if (placeholder_at(command->run, at) == strlen("{file}"))
			return 1;
	size_t count = 0;
	for (size_t bytes = 0; from + count < files->len && bytes < MAX_BATCH_BYTES; count++)
		bytes += strlen(files->items[from + count]) + 1;
	return count;
}

static const char *as_argument(struct arena *arena, const struct component *component, const char *file)
{
	const char *inside = path_inside(component->path, file);
	if (!inside) {
		inside = file;
		for (const char *up = component->path; !same(up, "."); up = path_parent(arena, up))
			inside = path_join(arena, "..", inside);
	}
	/* Programs take these for an option or a list of options. */
	return strchr("-@+", inside[0]) ? str_format(arena, "./%s", inside) : inside;
}

const char *placeholder_fill(struct arena *arena, const struct component *component,
			     const struct command *command, const struct strings *files, struct error *err)
{
	struct strings words = { 0 };
	const char *awkward = NULL;
	vec_each(file, files) {
		const char *argument = as_argument(arena, component, *file);
		awkward = text_is_shell_safe(argument) ? awkward : argument;
		strings_add(arena, &words, text_shell_quote(arena, argument));
	}

	struct buf line = { .arena = arena };
	char quote = '\0';
	bool unsure = false; /* in a here-document, quotes do not mean what they seem to */
	for (const char *run = command->run, *at = run; *at; at++) {
		size_t wrapped = !quote && (*at == '"' || *at == '\'') ? placeholder_at(run, at + 1) : 0;
		size_t len = wrapped && at[wrapped + 1] == *at ? wrapped + 2 : placeholder_at(run, at);
		if (len && (quote || unsure) && awkward) {
			error_set(err, 0, "the name %s needs quoting, but {file} is inside a quoted text",
				  text_shell_quote(arena, awkward));
			return NULL;
		}
		if (len) {
			buf_puts(&line, strings_join(arena, &words, " "));
			at += len - 1;
			continue;
		}
		buf_putc(&line, *at);
		if (*at == '\\' && quote != '\'' && at[1])
			buf_putc(&line, *++at);
		else if (*at == quote)
			quote = '\0';
		else if (!quote && strchr("\"'`", *at))
			quote = *at;
		else if (!quote && *at == '#' && (at == run || strchr(" \t\n", at[-1])))
			at += strcspn(at + 1, "\n");
		else if (!quote && strncmp(at, "<<", 2) == 0)
			unsure = true;
	}
	return buf_cstr(&line);
}
