/* What a build or a tool makes, and makes again. Paths are relative. */
#ifndef REIN_GATE_DISPOSABLE_H
#define REIN_GATE_DISPOSABLE_H

#include <stdbool.h>

#include "base/arena.h"

/* In a folder, or of a kind, that nobody writes by hand, whatever git says of it: node_modules, *.pyc. */
bool disposable_always(const char *path);

/* The same, or named as output usually is: build, *.log. `path` is what git ignores, not a part of it. */
bool disposable_if_ignored(const char *path);

/* Whether the ignored file at the absolute `path` looks like the work of a compiler. */
bool disposable_is_built(struct arena *arena, const char *path);

#endif
