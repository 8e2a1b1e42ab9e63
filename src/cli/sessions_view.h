/* What `rein sessions` prints. */
#ifndef REIN_CLI_SESSIONS_VIEW_H
#define REIN_CLI_SESSIONS_VIEW_H

#include "insight/survey.h"

void sessions_print_text(struct arena *arena, const struct survey *survey, bool all);
void sessions_print_json(struct arena *arena, const struct survey *survey);

/* On standard error: what was damaged or could not be read. */
void sessions_warn(struct arena *arena, const struct survey *survey);

void sessions_print_timeline(struct arena *arena, const struct survey *survey,
			     const struct trajectory *trajectory);

/* Text of a transcript, fit for one line; "" for NULL. */
const char *sessions_name(struct arena *arena, const char *text);

/* "1.2M input, 30M cached and 41k output tokens". */
const char *sessions_tokens(struct arena *arena, const struct usage *usage);

#endif
