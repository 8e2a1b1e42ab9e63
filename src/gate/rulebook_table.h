/*
 * The rulebook as tools/rulebook compiles it. The tables hold offsets and no pointers, so that loading the
 * program relocates nothing and a call touches only the pages that it reads.
 */
#ifndef REIN_GATE_RULEBOOK_TABLE_H
#define REIN_GATE_RULEBOOK_TABLE_H

#include <stddef.h>
#include <stdint.h>

/* The matcher keeps one bit for each term, and one for the end. */
#define RULEBOOK_MAX_TERMS 31

/* "Globs" is an offset in rulebook_text of a run of strings that an empty one ends; any of them may match. */
enum term_kind {
	/* In order, against the operands: */
	TERM_WORD, /* the next one matches `globs` */
	TERM_GAP, /* any number of them */
	TERM_END, /* there are no more */
	/* Conditions: */
	TERM_OPTION, /* an option's name matches `globs`, and its value any globs at `detail` */
	TERM_HAS, /* some operand matches `globs` */
	TERM_PATH, /* the same as a normal path, with `~` for the home folder; see base/glob.h */
	TERM_ENV, /* some NAME=VALUE matches `globs` */
	TERM_TEXT, /* the regular expression at `detail` is found in the arguments or the input */
	TERM_SQL, /* an argument or the input is SQL that does the `enum sql_harm` in `detail` */
	TERM_FROM, /* a feeder's name matches `globs`, and its arguments the pattern numbered `detail` */
};

struct rulebook_term {
	uint8_t kind;
	uint8_t negated;
	uint32_t globs, detail;
};

enum pattern_role {
	ROLE_VALUES, /* its last term names the options that take a value after its words */
	ROLE_SWITCHES, /* the same for options that take none */
	ROLE_ATTACHED, /* and for those that take one only in the same word, as in `-uno` */
	ROLE_READS,
	ROLE_DRY_RUN,
	ROLE_NO_DRY_RUN, /* calls that accept --dry-run and act all the same */
	ROLE_MATCH,
	ROLE_UNLESS,
	ROLE_FEEDER, /* reached only through a TERM_FROM */
};

/* Its terms lie side by side, and the first `words` of them are not conditions. */
struct rulebook_pattern {
	uint16_t first, rule;
	uint8_t words, count, role;
};

struct rulebook_rule {
	uint32_t id, source, why, fix;
	uint8_t tier;
};

/* `first` and `count` give a run of rulebook_uses, which holds the numbers of the program's patterns. */
struct rulebook_program {
	uint32_t name;
	uint16_t first, count;
};

extern const char rulebook_text[];
extern const struct rulebook_term rulebook_terms[];
extern const struct rulebook_pattern rulebook_patterns[];
extern const struct rulebook_rule rulebook_rules[];
extern const uint16_t rulebook_uses[];
extern const struct rulebook_program rulebook_programs[]; /* sorted by name */
extern const size_t rulebook_program_count;

#endif
