/*
 * Ends process groups that would outlive us. A forked watcher holds the far end of a pipe; when the pipe
 * closes, for whatever reason and SIGKILL included, it kills the groups that are still tied,
 * and those of their descendants.
 */
#ifndef REIN_BASE_LIFELINE_H
#define REIN_BASE_LIFELINE_H

#include <sys/types.h>

/* Starts the watcher if there is none. Call it before making descriptors that it must not inherit. */
void lifeline_prepare(void);

void lifeline_tie(pid_t group);
void lifeline_untie(pid_t group);

#endif
