/* How agents sign their commits. */
#ifndef REIN_AGENTS_SIGNATURE_H
#define REIN_AGENTS_SIGNATURE_H

#include "base/str.h"

/* Whether the "Name <address>" of an author or co-author is an agent's. A name alone may be a person's. */
bool signature_is_agent(struct str identity);

#endif
