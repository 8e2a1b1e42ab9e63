#include <pthread.h>

#include "base/threads.h"
#include "unit.h"

#define COUNT 4

struct crew {
	pthread_barrier_t all_started;
	size_t cores[COUNT];
};

static void count_cores(void *context, size_t number)
{
	struct crew *crew = context;
	pthread_barrier_wait(&crew->all_started);
	crew->cores[number] = threads_available();
}

TEST(each_thread_runs_and_may_use_every_core)
{
	size_t cores = threads_available();
	struct crew crew = { 0 };
	assert_int_equal(pthread_barrier_init(&crew.all_started, NULL, COUNT), 0);
	threads_run(COUNT, count_cores, &crew);
	pthread_barrier_destroy(&crew.all_started);
	for (size_t i = 0; i < COUNT; i++)
		assert_int_equal(crew.cores[i], cores);
}

static void do_nothing(void *context, size_t number)
{
	(void)context;
	(void)number;
}

/* glibc takes a thread that has ended to mean the caller. */
TEST(threads_that_end_at_once_leave_the_caller_its_cores)
{
	size_t cores = threads_available();
	for (int i = 0; i < 200; i++)
		threads_run(COUNT, do_nothing, NULL);
	assert_int_equal(threads_available(), cores);
}

RUN_TESTS(CASE(each_thread_runs_and_may_use_every_core),
	  CASE(threads_that_end_at_once_leave_the_caller_its_cores))
