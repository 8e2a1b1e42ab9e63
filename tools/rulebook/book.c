/* The tables while they grow, and their C source. */
#include "book.h"

#include <stdlib.h>

void book_start(struct book *book, struct arena *arena)
{
	*book = (struct book){ .arena = arena, .text = { arena }, .examples = { arena } };
	/* Offset 0 and rule 0 stand for none. */
	buf_putc(&book->text, '\0');
	vec_push(arena, &book->rules, { 0 });
}

void book_problem(struct book *book, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	const char *message = str_vformat(book->arena, format, args);
	va_end(args);
	strings_add(book->arena, &book->problems,
		    str_format(book->arena, "%s:%d: %s", book->file, book->line, message));
}

static uint32_t add_bytes(struct book *book, struct str bytes)
{
	const char *found = memmem(book->text.ptr, book->text.len, bytes.ptr, bytes.len);
	if (found)
		return (uint32_t)(found - book->text.ptr);
	buf_add(&book->text, bytes);
	return (uint32_t)(book->text.len - bytes.len);
}

uint32_t book_add_text(struct book *book, const char *text)
{
	return add_bytes(book, (struct str){ text, strlen(text) + 1 });
}

uint32_t book_add_globs(struct book *book, const struct strings *globs)
{
	struct buf run = { .arena = book->arena };
	vec_each(glob, globs)
		buf_add(&run, (struct str){ *glob, strlen(*glob) + 1 });
	buf_putc(&run, '\0');
	return add_bytes(book, buf_str(&run));
}

struct program *book_program(struct book *book, const char *name)
{
	vec_each(program, &book->programs)
		if (same(program->name, name))
			return program;
	if (strpbrk(name, "*?/!") || name[0] == '-')
		book_problem(book, "'%s' is not a program's name; begin with names, and spell each out",
			     name);
	vec_push(book->arena, &book->programs, { name });
	return &book->programs.items[book->programs.len - 1];
}

static int compare_programs(const void *a, const void *b)
{
	return strcmp(((const struct program *)a)->name, ((const struct program *)b)->name);
}

/* The names go side by side, so that a search touches few pages. */
static void write_programs(struct book *book, struct buf *out)
{
	struct buf uses = { .arena = book->arena };
	size_t used = 0;
	qsort(book->programs.items, book->programs.len, sizeof *book->programs.items, compare_programs);
	buf_puts(out, "const struct rulebook_program rulebook_programs[] = {\n");
	vec_each(program, &book->programs) {
		buf_printf(out, "{%zu,%zu,%zu},\n", book->text.len, used, program->patterns.len);
		buf_add(&book->text, (struct str){ program->name, strlen(program->name) + 1 });
		vec_each(pattern, &program->patterns)
			buf_printf(&uses, "%u,\n", *pattern);
		used += program->patterns.len;
	}
	buf_printf(out, "};\nconst size_t rulebook_program_count = %zu;\n", book->programs.len);
	buf_printf(out, "const uint16_t rulebook_uses[] = {\n%s};\n", buf_cstr(&uses));
	if (used > UINT16_MAX || book->terms.len > UINT16_MAX || book->patterns.len > UINT16_MAX)
		book_problem(book, "the rulebook has outgrown its tables; widen them in rulebook_table.h");
}

struct str book_source(struct book *book)
{
	struct buf out = { .arena = book->arena };
	buf_puts(&out, "#include \"gate/rulebook_table.h\"\n");
	write_programs(book, &out);
	buf_puts(&out, "const struct rulebook_term rulebook_terms[] = {\n");
	vec_each(term, &book->terms)
		buf_printf(&out, "{%u,%u,%u,%u},\n", term->kind, term->negated, term->globs, term->detail);
	buf_puts(&out, "};\nconst struct rulebook_pattern rulebook_patterns[] = {\n");
	vec_each(it, &book->patterns)
		buf_printf(&out, "{%u,%u,%u,%u,%u},\n", it->first, it->rule, it->words, it->count, it->role);
	buf_puts(&out, "};\nconst struct rulebook_rule rulebook_rules[] = {\n");
	vec_each(it, &book->rules)
		buf_printf(&out, "{%u,%u,%u,%u,%u},\n", it->id, it->source, it->why, it->fix, it->tier);
	buf_puts(&out, "};\nconst char rulebook_text[] = {\n");
	for (size_t i = 0; i < book->text.len; i++)
		buf_printf(&out, "'\\%o',%s", (unsigned char)book->text.ptr[i],
			   book->text.ptr[i] ? "" : "\n");
	buf_puts(&out, "};\n");
	return buf_str(&out);
}
