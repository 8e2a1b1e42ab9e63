/* Compiles the rulebook. It reports every problem, and writes only if there is none. */
#include "book.h"

#include <stdio.h>

#include "base/file.h"

static const struct node *parse(struct book *book, const char *path)
{
	struct error err;
	struct node_error syntax;
	struct str source;
	book->file = path;
	book->line = 1;
	if (!file_read(book->arena, path, MB, &source, &err)) {
		book_problem(book, "%s", err.message);
		return NULL;
	}
	const struct node *family = node_parse(book->arena, source, &syntax);
	if (!family) {
		book->line = syntax.line;
		book_problem(book, "%s; %s", syntax.message, syntax.fix);
	}
	return family;
}

static void read_families(struct book *book, char **paths, size_t count)
{
	VEC(const struct node *) families = { 0 };
	for (size_t i = 0; i < count; i++) {
		vec_push(book->arena, &families, parse(book, paths[i]));
		family_read_sets(book, families.items[i]);
	}
	for (size_t i = 0; i < count; i++) {
		book->file = paths[i];
		if (families.items[i])
			family_read(book, families.items[i]);
	}
}

static void write_outputs(struct book *book, const char *tables_path, const char *examples_path)
{
	struct error err;
	if (!book->programs.len)
		book_problem(book, "no program is named; add one under 'known'");
	struct str tables = book->problems.len ? str_of("") : book_source(book);
	if (!book->problems.len && (!file_replace(tables_path, tables, 0666, &err) ||
				    !file_replace(examples_path, buf_str(&book->examples), 0666, &err)))
		strings_add(book->arena, &book->problems, str_dup(book->arena, str_of(err.message)));
}

int main(int argc, char **argv)
{
	if (argc < 4) {
		fputs("usage: rulebook-compile TABLES.c EXAMPLES FAMILY.yaml...\n", stderr);
		return 2;
	}
	struct arena arena = { 0 };
	struct book book;
	book_start(&book, &arena);
	read_families(&book, argv + 3, (size_t)argc - 3);
	write_outputs(&book, argv[1], argv[2]);
	vec_each(problem, &book.problems)
		fprintf(stderr, "%s\n", *problem);
	bool failed = book.problems.len;
	arena_free(&arena);
	return failed;
}
