/* What the output of a tool call says went wrong. Results are slices of the output, and empty for nothing. */
#ifndef REIN_RECORDS_SYMPTOM_H
#define REIN_RECORDS_SYMPTOM_H

#include "base/str.h"

/* Keeps the expressions that it has compiled. One for each thread. */
struct symptoms;

struct symptoms *symptoms_new(struct arena *arena);

enum symptom_kind {
	SYMPTOM_NO_PROGRAM, /* `word` is the program or module that is not there */
	SYMPTOM_NO_WORD, /* `word` is the subcommand, script or option that a program does not have */
	SYMPTOM_RED, /* tests, a linter or a compiler report a failure */
	SYMPTOM_FORMAT, /* a formatter would change a file */
	SYMPTOM_LINT, /* `word` is the linter's rule */
	SYMPTOM_SETUP, /* the fault lies in the surroundings, whatever the code under test does */
	SYMPTOM_NO_CONNECTION,
	SYMPTOM_ERROR, /* any line that reads like an error */
};

struct symptom {
	struct str line, word;
};

struct symptom symptom_find(struct symptoms *symptoms, enum symptom_kind kind, struct str output);

/* `line` without the paths, numbers and hashes in which two reports of one fault differ. */
const char *symptom_signature(struct arena *arena, struct str line);

#endif
