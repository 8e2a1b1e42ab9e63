#include <stdio.h>

#include "agents/agent.h"
#include "agents/unattended.h"
#include "cli/cli.h"
#include "core/journal.h"
#include "records/halt.h"
#include "records/harnessed.h"

static int run(struct call *call)
{
	const struct repo *repo = harnessed_find(call->arena, cli_current_dir(call->arena));
	if (!repo && !(repo = cli_harnessed_repo(call)))
		return EXIT_USAGE;
	bool on = !cli_flag(call, "lift");
	struct error err;
	if (!on && (agent_above() || unattended_is_on())) {
		fputs("rein: only a person can lift a halt; type this in your own terminal\n", stderr);
		return verdict_exit_status(BLOCKED);
	}
	if (!halt_set(call->arena, repo, on, &err))
		return cli_usage_error("%s", err.message);
	journal_append(call->arena, repo,
		       &(struct journal_entry){ "halt", .actor = ACTOR_PERSON,
						.subject = on ? "halted" : "lifted",
						.verdict = on ? BLOCKED : APPROVE },
		       NULL);
	puts(on ? "Halted: agents may only read in this repository, until 'rein halt --lift'."
		: "Lifted: agents may work again.");
	return 0;
}

const struct cli_command command_halt = {
	.name = "halt",
	.run = run,
	.summary = "refuse every write by any agent, until lifted",
	.details = "From now on the gate lets through only what is known to read, in every worktree of this\n"
		   "repository, and no stop is refused. A command that is already running goes on.",
	.example = "rein halt --lift",
	.options = (const struct option[]){ { "lift", NULL, "let agents work again" }, { 0 } },
};
