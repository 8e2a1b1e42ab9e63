#include "folder.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/proc.h"

#define PATIENCE_MS 20000 /* far less than the sleeps below, and far more than a busy machine needs */

static struct proc *start(const char *script, struct proc_spec spec)
{
	spec.argv = WORDS("sh", "-c", script);
	spec.timeout_ms = spec.timeout_ms ? spec.timeout_ms : PATIENCE_MS;
	spec.max_output = spec.max_output ? spec.max_output : 8 * MB;
	return proc_start(arena, &spec);
}

static struct proc_result finish(struct proc *proc)
{
	while (!proc_result(proc))
		proc_poll(&proc, 1, PATIENCE_MS);
	assert_true(proc_result(proc)->ms < PATIENCE_MS);
	return *proc_result(proc);
}

static struct proc_result run(const char *script, struct proc_spec spec)
{
	return finish(start(script, spec));
}

/* Every process started after `pipe(tether)` holds its writing end, so it closes when the last has ended. */
static void assert_all_ended(int tether[2])
{
	close(tether[1]);
	assert_int_equal(poll(&(struct pollfd){ .fd = tether[0], .events = POLLIN }, 1, PATIENCE_MS), 1);
	close(tether[0]);
}

/* This must come first, since only the first process started sets the signals up. */
TEST(an_exit_is_noticed_even_if_our_parent_blocked_the_signal)
{
	sigset_t blocked;
	sigemptyset(&blocked);
	sigaddset(&blocked, SIGCHLD);
	sigprocmask(SIG_BLOCK, &blocked, NULL);
	assert_int_equal(run("exec >&- 2>&-; sleep 0.1", (struct proc_spec){ 0 }).end, PROC_EXITED);
}

TEST(the_status_and_both_streams_come_back)
{
	const char *script = "echo a; echo b >&2; echo c; exit 3";
	struct proc_result result = run(script, (struct proc_spec){ 0 });
	assert_true(result.end == PROC_EXITED && result.status == 3);
	assert_str(result.out, "a\nc\n");
	assert_str(result.err, "b\n");
	assert_str(run(script, (struct proc_spec){ .merge_output = true }).out, "a\nb\nc\n");
	result = run("kill -PIPE $$", (struct proc_spec){ 0 });
	assert_true(result.end == PROC_SIGNALLED && result.status == SIGPIPE);
}

TEST(the_folder_and_the_environment_are_the_childs_own)
{
	const char *root = new_folder();
	setenv("KEPT", "1", 1);
	setenv("KEPT_NOT", "2", 1);
	struct proc_spec spec = { .dir = root, .env = WORDS("KEPT_NOT", "NEW=a=b") };
	assert_str(run("echo $KEPT ${KEPT_NOT-unset} $NEW; pwd -P", spec).out,
		   str_format(arena, "1 unset a=b\n%s\n", root));
}

TEST(what_cannot_start_says_why)
{
	struct proc_spec spec = { .argv = WORDS("/no/such/program"), .timeout_ms = 1, .max_output = 1 };
	struct proc_result result = proc_run(arena, &spec);
	assert_true(result.end == PROC_NOT_STARTED && result.status == ENOENT);
	assert_int_equal(proc_run_attached(arena, &spec), 127);
	assert_int_equal(run("true", (struct proc_spec){ .dir = "/no/such/folder" }).end, PROC_NOT_STARTED);
}

TEST(a_large_input_never_deadlocks_read_or_not)
{
	struct proc_spec spec = { .input = str_of(str_format(arena, "%*d", (int)(2 * MB), 1)) };
	assert_true(str_equal(run("cat", spec).out, spec.input));
	assert_str(run("exec <&-; sleep 0.05; echo done", spec).out, "done\n");
}

TEST(a_timeout_ends_the_group_even_if_it_ignores_the_request)
{
	int tether[2];
	assert_int_equal(pipe(tether), 0);
	struct proc_result result =
		run("trap '' TERM; sleep 60 & sleep 60", (struct proc_spec){ .timeout_ms = 200 });
	assert_true(result.end == PROC_TIMED_OUT && result.ms >= 200);
	assert_all_ended(tether);
}

#ifdef __linux__
#define OWN_GROUP "setsid"
#else
#define OWN_GROUP ""
#endif

TEST(a_stop_also_ends_a_descendant_with_a_group_of_its_own)
{
	int tether[2];
	assert_int_equal(pipe(tether), 0);
	struct proc *proc = start("(" OWN_GROUP " sh -c 'trap \"\" TERM; echo up; sleep 60'; true) & wait",
				  (struct proc_spec){ 0 });
	while (!proc_output(proc).len && !proc_result(proc))
		proc_poll(&proc, 1, 10);
	proc_stop(proc);
	assert_str(finish(proc).out, "up\n");
	assert_all_ended(tether);
}

TEST(a_flood_is_cut_at_the_limit)
{
	struct proc_result result = run("yes", (struct proc_spec){ .max_output = 100 * KB });
	assert_true(result.end == PROC_FLOODED && strlen(result.out.ptr) == 100 * KB);
	assert_int_equal(run("yes >&2", (struct proc_spec){ .max_output = 4 }).end, PROC_FLOODED);
	assert_int_equal(run("echo abc", (struct proc_spec){ .max_output = 4 }).end, PROC_EXITED);
}

TEST(a_child_left_behind_is_ended_and_not_waited_for)
{
	int tether[2];
	assert_int_equal(pipe(tether), 0);
	struct proc_result result = run("sleep 60 & echo done", (struct proc_spec){ 0 });
	assert_true(proc_ok(&result));
	assert_str(result.out, "done\n");
	assert_all_ended(tether);
}

TEST(a_tied_group_dies_when_we_are_killed)
{
	int tether[2];
	assert_int_equal(pipe(tether), 0);
	pid_t parent = fork();
	if (parent == 0) {
		start("sleep 60 & sleep 60", (struct proc_spec){ .dies_with_us = true });
		raise(SIGKILL);
	}
	assert_int_equal(waitpid(parent, NULL, 0), parent);
	assert_all_ended(tether);
}

TEST(processes_run_side_by_side)
{
	struct proc_spec spec = { .dir = new_folder() };
	struct proc *procs[] = { start("mkfifo go; cat go", spec), NULL, start("echo quick", spec) };
	proc_poll(procs, COUNT_OF(procs), PATIENCE_MS);
	assert_true(!proc_result(procs[0]) && proc_result(procs[2]));
	run("until [ -p go ]; do sleep 0.01; done; echo slow >go", spec);
	assert_str(finish(procs[0]).out, "slow\n");
}

RUN_TESTS(CASE(an_exit_is_noticed_even_if_our_parent_blocked_the_signal),
	  CASE(the_status_and_both_streams_come_back),
	  CASE(the_folder_and_the_environment_are_the_childs_own), CASE(what_cannot_start_says_why),
	  CASE(a_large_input_never_deadlocks_read_or_not),
	  CASE(a_timeout_ends_the_group_even_if_it_ignores_the_request),
	  CASE(a_stop_also_ends_a_descendant_with_a_group_of_its_own), CASE(a_flood_is_cut_at_the_limit),
	  CASE(a_child_left_behind_is_ended_and_not_waited_for), CASE(a_tied_group_dies_when_we_are_killed),
	  CASE(processes_run_side_by_side))
