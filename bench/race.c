/*
 * Times commands against each other:
 *
 *     bench-race ROUNDS  -- NAME FOLDER INPUT PROGRAM [ARGUMENT...]  -- NAME ...
 *
 * Each round runs every command once, in a new order, so that a change in the machine's load and the caches
 * that one command leaves cold fall on all alike. Prints "NAME MEDIAN_MS PEAK_KB RUNS" for each, and fails
 * if any run does. An INPUT that ends in a slash is a folder with one file for each round: 0, 1 and so on.
 *
 * It uses nothing of rein's: a child's peak memory is never reported as less than its parent's.
 */
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MAX_RUNNERS 8
#define MAX_ROUNDS 10000
#define WARMUP_ROUNDS 3

#ifdef __APPLE__
#define RSS_PER_KB 1024
#else
#define RSS_PER_KB 1
#endif

extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */

struct runner {
	const char *name, *folder, *input;
	char **argv;
	double ms[WARMUP_ROUNDS + MAX_ROUNDS];
	long peak_kb;
};

static double now_ms(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int open_input(const char *input, long round)
{
	char numbered[PATH_MAX];
	const char *slash = strrchr(input, '/');
	snprintf(numbered, sizeof numbered, "%s%ld", input,
		 round < WARMUP_ROUNDS ? 0 : round - WARMUP_ROUNDS);
	return open(slash && !slash[1] ? numbered : input, O_RDONLY | O_CLOEXEC);
}

/* The folder and the streams are set up before the clock starts. */
static bool run_once(struct runner *runner, long round)
{
	int input = open_input(runner->input, round), output = open("/dev/null", O_WRONLY | O_CLOEXEC);
	posix_spawn_file_actions_t streams;
	posix_spawn_file_actions_init(&streams);
	bool ok = input >= 0 && output >= 0 && chdir(runner->folder) == 0;
	for (int fd = 0; ok && fd < 3; fd++)
		ok = posix_spawn_file_actions_adddup2(&streams, fd ? output : input, fd) == 0;

	pid_t pid;
	int status;
	struct rusage usage = { 0 };
	double start = now_ms();
	ok = ok && posix_spawn(&pid, runner->argv[0], &streams, NULL, runner->argv, environ) == 0 &&
	     wait4(pid, &status, 0, &usage) == pid && status == 0;
	runner->ms[round] = now_ms() - start;
	if (usage.ru_maxrss / RSS_PER_KB > runner->peak_kb)
		runner->peak_kb = usage.ru_maxrss / RSS_PER_KB;

	posix_spawn_file_actions_destroy(&streams);
	close(input);
	close(output);
	return ok;
}

static bool run_round(struct runner *runners, size_t count, long round)
{
	size_t order[MAX_RUNNERS] = { 0 };
	for (size_t i = 0; i < count; i++) {
		size_t other = (size_t)random() % (i + 1);
		order[i] = order[other];
		order[other] = i;
	}
	for (size_t i = 0; i < count; i++) {
		if (!run_once(&runners[order[i]], round)) {
			fprintf(stderr, "bench-race: %s failed\n", runners[order[i]].name);
			return false;
		}
	}
	return true;
}

static int ascending(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;
	return (x > y) - (x < y);
}

static double median(double *values, long count)
{
	qsort(values, (size_t)count, sizeof *values, ascending);
	return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* Cuts `words` at each "--". Returns how many runners there are, or 0 if the words are wrong. */
static size_t read_runners(char **words, struct runner *runners)
{
	size_t count = 0;
	while (*words) {
		size_t len = 1;
		while (words[len] && strcmp(words[len], "--") != 0)
			len++;
		if (len < 5 || count == MAX_RUNNERS || strcmp(words[0], "--") != 0)
			return 0;
		struct runner *runner = &runners[count++];
		words[0] = NULL;
		runner->name = words[1];
		runner->folder = words[2];
		runner->input = words[3];
		runner->argv = words + 4;
		words += len;
	}
	return count;
}

int main(int argc, char **argv)
{
	static struct runner runners[MAX_RUNNERS];
	long rounds = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
	size_t count = rounds > 0 && rounds <= MAX_ROUNDS ? read_runners(argv + 2, runners) : 0;
	if (!count) {
		fputs("usage: bench-race ROUNDS -- NAME FOLDER INPUT PROGRAM [ARGUMENT...] -- NAME ...\n",
		      stderr);
		return 2;
	}
	for (long round = 0; round < WARMUP_ROUNDS + rounds; round++)
		if (!run_round(runners, count, round))
			return 1;
	for (size_t i = 0; i < count; i++)
		printf("%s %.4f %ld %ld\n", runners[i].name, median(runners[i].ms + WARMUP_ROUNDS, rounds),
		       runners[i].peak_kb, WARMUP_ROUNDS + rounds);
	return 0;
}
