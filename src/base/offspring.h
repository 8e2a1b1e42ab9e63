/* Some programs, agents among them, give each of their commands a process group, and leave it running. */
#ifndef REIN_BASE_OFFSPRING_H
#define REIN_BASE_OFFSPRING_H

#include <sys/types.h>

/*
 * Writes the groups that descendants of `leader` lead, and returns their number. Ask before
 * ending it: an orphan is no longer a descendant. Finds none on a system without /proc.
 */
size_t offspring_groups(pid_t leader, pid_t *groups, size_t max);

#endif
