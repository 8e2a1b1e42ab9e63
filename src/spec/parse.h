/* The lines that mean something in a spec. */
#ifndef REIN_SPEC_PARSE_H
#define REIN_SPEC_PARSE_H

#include "spec/markdown.h"
#include "spec/spec.h"

/* "ADDED" and so on, by operation. */
extern const char *const spec_operation_names[];

/* The operation that a section titled `title` holds; SPEC_CURRENT if it is no delta section. */
enum spec_operation spec_section_operation(struct str title);

/* Whether the line is `### Requirement: NAME` outside a fence. `name` may be NULL. */
bool spec_is_requirement(const struct markdown_line *line, struct str *name);

bool spec_has_delta_section(const struct markdown *text);

#endif
