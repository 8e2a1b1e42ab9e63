/* The rulebook's compiler: kit/rules/ goes in, and the tables of src/gate/rulebook_table.h come out. */
#ifndef REIN_TOOLS_RULEBOOK_BOOK_H
#define REIN_TOOLS_RULEBOOK_BOOK_H

#include "base/buf.h"
#include "base/node.h"
#include "gate/rulebook_table.h"

struct set {
	const char *name;
	struct strings members;
};

struct program {
	const char *name;
	VEC(uint16_t) patterns;
};

struct book {
	struct arena *arena;
	const char *file; /* the file and line that a problem is reported for */
	int line;
	struct strings problems;

	VEC(struct set) sets;
	struct strings ids;
	struct buf text;
	VEC(struct rulebook_term) terms;
	VEC(struct rulebook_pattern) patterns;
	VEC(struct rulebook_rule) rules;
	VEC(struct program) programs;
	struct buf examples; /* lines of "KIND<tab>RULE<tab>COMMAND" */
};

void book_start(struct book *book, struct arena *arena);
void book_problem(struct book *book, const char *format, ...) PRINTF(2, 3);

/* Both return an offset in the book's text. */
uint32_t book_add_text(struct book *book, const char *text);
uint32_t book_add_globs(struct book *book, const struct strings *globs);

/* Adds the program if it is new. The result is valid until the next call. */
struct program *book_program(struct book *book, const char *name);

/* The tables, as a C file. */
struct str book_source(struct book *book);

/* Compiles one line of the match language, and returns the programs that it is for. */
struct strings pattern_compile(struct book *book, struct str line, enum pattern_role role, size_t rule);

/* The words of `text`, which blanks separate. */
struct strings pattern_words(struct arena *arena, struct str text);

/* A file may use the sets of any other, so all sets are read first. */
void family_read_sets(struct book *book, const struct node *family);
void family_read(struct book *book, const struct node *family);

#endif
