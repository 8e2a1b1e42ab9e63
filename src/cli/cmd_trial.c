#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "cli/cli.h"
#include "improve/harness_hook.h"
#include "improve/worker.h"

static int answer_hook(struct call *call, const char *name)
{
	/* A command under `agents:` speaks as Claude Code does. */
	const struct agent *agent = agent_find(name) ? agent_find(name) : &agents[AGENT_CLAUDE];
	struct str input;
	struct error err;
	const char *reply;
	if (!file_read_fd(call->arena, STDIN_FILENO, 64 * MB, &input, &err) ||
	    !harness_hook_answer(call->arena, agent, input, &reply, &err)) {
		cli_usage_error("%s", err.message);
		return 1; /* agents take the usual 2 for a refusal */
	}
	fputs(reply, stdout);
	return 0;
}

static int run(struct call *call)
{
	struct error err;
	long index;
	if (cli_flag(call, "hook"))
		return answer_hook(call, cli_value(call, "hook"));
	if (call->operands.len != 2 || !str_to_long(str_of(call->operands.items[1]), &index))
		return cli_usage_error("name a plan and an index; to run trials, use 'rein eval'");
	const char *plan = path_join(call->arena, cli_current_dir(call->arena), call->operands.items[0]);
	return worker_run(call->arena, plan, index, &err) ? 0 : cli_usage_error("%s", err.message);
}

const struct cli_command command_trial = {
	.name = "trial",
	.run = run,
	.summary = "run one trial of a plan; eval, improve and prune start it",
	.operands = "PLAN INDEX",
	.details =
		"The worker behind --jobs and --on slurm. It runs one line of a plan, counted from 0, and\n"
		"leaves the result in the store. A trial that has a result is not run again.",
	.example = "rein trial .git/rein/trials/rounds/a1B2c3/plan.jsonl 0",
	.options =
		(const struct option[]){
			{ "hook", "AGENT",
			  "inside a trial: put the event on standard input to the harness's hooks" },
			{ 0 },
		},
};
