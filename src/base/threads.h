/* Threads that live only while there is work. */
#ifndef REIN_BASE_THREADS_H
#define REIN_BASE_THREADS_H

#include <stddef.h>

#define THREADS_MAX 32

/* How many can run at once, from 1 to THREADS_MAX. */
size_t threads_available(void);

/*
 * Calls `work` on up to `count` threads, numbered from 0, and waits for them. The caller is number 0, so work
 * that is taken from a shared list gets done even if no thread can be started.
 */
void threads_run(size_t count, void (*work)(void *context, size_t number), void *context);

#endif
