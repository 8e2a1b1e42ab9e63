/* Making other programs' bytes fit to show, and words fit to paste into a shell. */
#ifndef REIN_BASE_TEXT_H
#define REIN_BASE_TEXT_H

#include <stdint.h>

#include "base/list.h"

/* Valid UTF-8: each byte that is not becomes U+FFFD. If all are, the result is `bytes` itself. */
struct str text_valid(struct arena *arena, struct str bytes);

/*
 * Valid UTF-8 as a terminal would leave it: no colours or other escapes, no lines that a carriage return
 * overwrote, and no control character but newline and tab. A NUL follows the result.
 */
struct str text_plain(struct arena *arena, struct str bytes);

/* With LF in place of each CRLF. */
struct str text_with_lf(struct arena *arena, struct str text);

/* The same JSON with escapes for the control characters that JSON allows as they are. */
const char *text_escape_json(struct arena *arena, const char *json);

/* Plain, on one line, and at most `max` bytes, ending in "..." if it was cut. */
const char *text_line(struct arena *arena, struct str bytes, size_t max);

/* The same, of the first line alone. */
const char *text_first_line(struct arena *arena, const char *text, size_t max);

/* "a, b and 3 more": the first `max` names, each made a short line. */
const char *text_some(struct arena *arena, const struct strings *names, size_t max);

/* At most the first `max` bytes, cut between characters. */
struct str text_head(struct str text, size_t max);

/* At most the last `max_lines` lines and `max_bytes` bytes, cut between lines where there is a choice. */
struct str text_tail(struct str text, size_t max_lines, size_t max_bytes);

/* Whether no shell gives any character of `word` a meaning. */
bool text_is_shell_safe(const char *word);

/* `word` as one shell word, quoted only if it must be. */
const char *text_shell_quote(struct arena *arena, const char *word);

/* "1 test", "2 tests". */
const char *text_count(struct arena *arena, size_t count, const char *noun);

/* "950", "41k", "1.2M" or "3.0B". */
const char *text_rounded(struct arena *arena, int64_t number);

#endif
