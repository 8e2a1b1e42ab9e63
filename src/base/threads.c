#include "base/threads.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include "base/file.h"

#define STACK_SIZE (8 * MB) /* some systems give a thread only 128 KB */

struct hand {
	void (*work)(void *context, size_t number);
	void *context;
	size_t number;
	pthread_t thread;
};

static long count_cores(void)
{
#ifdef CPU_COUNT
	cpu_set_t allowed;
	if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
		return CPU_COUNT(&allowed);
#endif
	return sysconf(_SC_NPROCESSORS_ONLN);
}

size_t threads_available(void)
{
	long cores = count_cores();
	return cores < 1 ? 1 : cores > THREADS_MAX ? THREADS_MAX : (size_t)cores;
}

static void *enter(void *argument)
{
	const struct hand *hand = argument;
	hand->work(hand->context, hand->number);
	return NULL;
}

/* Linux may queue a new thread behind its maker for milliseconds while another core idles. */
static void move_to_other_core(pthread_t thread)
{
#ifdef CPU_COUNT
	cpu_set_t allowed, others;
	int here = sched_getcpu();
	if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
		return;
	others = allowed;
	CPU_CLR((size_t)here, &others);
	if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
		pthread_setaffinity_np(thread, sizeof allowed, &allowed);
#else
	(void)thread;
#endif
}

static bool start(struct hand *hand)
{
	pthread_attr_t attributes;
	if (pthread_attr_init(&attributes) != 0)
		return false;
	bool started = pthread_attr_setstacksize(&attributes, STACK_SIZE) == 0 &&
		       pthread_create(&hand->thread, &attributes, enter, hand) == 0;
	pthread_attr_destroy(&attributes);
	return started;
}

void threads_run(size_t count, void (*work)(void *context, size_t number), void *context)
{
	struct hand hands[THREADS_MAX];
	size_t running = 1;
	for (; running < count && running < THREADS_MAX; running++) {
		hands[running] = (struct hand){ work, context, running };
		if (!start(&hands[running]))
			break;
		move_to_other_core(hands[running].thread);
	}
	work(context, 0);
	while (--running)
		pthread_join(hands[running].thread, NULL);
}
