/* The terminal. Colour and progress appear only on one, and NO_COLOR and TERM=dumb are honoured. */
#ifndef REIN_CLI_TERM_H
#define REIN_CLI_TERM_H

#include "base/str.h"
#include "core/verdict.h"

/* `text` in the verdict's colour, if standard output shows colour. */
const char *term_paint(struct arena *arena, enum verdict verdict, const char *text);

/* Rewrites one line of progress on standard error. Clear it before printing anything else. */
void term_progress(const char *text);
void term_progress_clear(void);

/* Whether there is a person to ask. */
bool term_is_interactive(void);

/* Asks a yes-or-no question; an empty answer is `usual`, and the end of the input is no. */
bool term_confirm(const char *question, bool usual);

#endif
