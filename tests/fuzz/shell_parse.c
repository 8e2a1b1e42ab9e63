/* Any bytes give either a problem or a whole tree, all of whose text can be read. */
#include <assert.h>
#include <stdint.h>

#include "base/buf.h"
#include "shell/syntax.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void visit(struct buf *text, const struct statement *statement);

static void visit_word(struct buf *text, const struct word *word)
{
	buf_add(text, word->source);
	vec_each(part, &word->parts) {
		assert(!part->body == (part->kind != PART_COMMAND && part->kind != PART_PROCESS));
		buf_add(text, part->text);
		if (part->subscript)
			visit_word(text, part->subscript);
		vec_each(operand, &part->operands)
			visit_word(text, operand);
		if (part->body)
			visit(text, part->body);
	}
}

static void visit(struct buf *text, const struct statement *statement)
{
	buf_add(text, statement->source);
	buf_add(text, statement->name);
	vec_each(assignment, &statement->assignments)
		visit_word(text, &assignment->value);
	vec_each(word, &statement->words)
		visit_word(text, word);
	vec_each(redirect, &statement->redirects) {
		assert(redirect->target->parts.len > 0);
		visit_word(text, redirect->target);
	}
	vec_each(child, &statement->children)
		visit(text, *child);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = { 0 };
	struct script script = shell_parse(&arena, (struct str){ (const char *)data, size });
	assert(!script.body != !script.problem);
	if (script.body)
		visit(&(struct buf){ .arena = &arena }, script.body);
	else
		assert(script.line >= 1 && (size_t)script.line <= size + 1);
	arena_free(&arena);
	return 0;
}
