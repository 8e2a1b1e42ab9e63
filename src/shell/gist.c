#include "shell/gist.h"

#include "base/buf.h"
#include "base/path.h"
#include "shell/syntax.h"

#define MAX_WRAPPERS 4

struct walk {
	struct arena *arena;
	struct gist gist;
	bool keeps_statuses;
};

static const char *text_of(struct arena *arena, const struct word *word)
{
	if (word->parts.len == 1 && word->parts.items[0].kind == PART_TEXT)
		return str_dup(arena, word->parts.items[0].text);
	struct buf text = { .arena = arena };
	vec_each(part, &word->parts) {
		if (part->kind != PART_TEXT)
			return str_dup(arena, word->source);
		buf_add(&text, part->text);
	}
	return buf_cstr(&text);
}

static void add_simple(struct walk *walk, const struct statement *statement, struct gist_command command)
{
	struct arena *arena = walk->arena;
	vec_each(word, &statement->words)
		strings_add(arena, &command.words, text_of(arena, word));
	if (!command.words.items)
		return;
	vec_each(redirect, &statement->redirects)
		if ((redirect->kind == REDIRECT_WRITE || redirect->kind == REDIRECT_APPEND) &&
		    !str_starts(redirect->target->source, "/dev/"))
			strings_add(arena, &command.written, text_of(arena, redirect->target));
	command.inner = command.words;
	for (int i = 0; i < MAX_WRAPPERS; i++) {
		struct strings inner = wrapper_inner(arena, command.inner);
		if (inner.len == command.inner.len)
			break;
		command.inner = inner;
	}
	command.program = path_name(command.inner.items[0]);
	vec_push(arena, &walk->gist, command);
}

static void visit(struct walk *walk, const struct statement *statement, struct gist_command outer)
{
	if (statement->kind == STATEMENT_SIMPLE)
		add_simple(walk, statement, outer);
	for (size_t i = 0; i < statement->children.len; i++) {
		struct gist_command inner = outer;
		bool is_last = i + 1 == statement->children.len;
		if (statement->kind == STATEMENT_PIPELINE)
			inner.piped |= !is_last && !walk->keeps_statuses;
		else if (!is_last)
			inner.guards = statement->kind == STATEMENT_CHAIN &&
				       !statement->children.items[i + 1]->after_failure;
		visit(walk, statement->children.items[i], inner);
	}
}

struct gist gist_of(struct arena *arena, struct str line)
{
	struct walk walk = { arena, .keeps_statuses = str_contains(line, "pipefail") ||
						      str_contains(line, "PIPESTATUS") ||
						      str_contains(line, "pipestatus") };
	struct script script = shell_parse(arena, line);
	if (script.body)
		visit(&walk, script.body, (struct gist_command){ 0 });
	return walk.gist;
}
