#include <stdio.h>

#include "agents/agent.h"
#include "agents/unattended.h"
#include "cli/cli.h"
#include "core/journal.h"
#include "records/halt.h"
#include "records/harnessed.h"

/* `refusal` is NULL if the call did what it was asked. */
static int report(const struct call *call, bool halted, const char *refusal)
{
	enum verdict verdict = refusal ? BLOCKED : APPROVE;
	struct findings findings = { 0 };
	if (refusal)
		vec_push(call->arena, &findings, { "halt", .message = refusal });
	if (cli_flag(call, "json")) {
		json_object *json = cli_json_report(call->arena, verdict, &findings);
		json_put_bool(json, "halted", halted);
		cli_print_json(call->arena, json);
	} else if (refusal) {
		fprintf(stderr, "rein: %s\n", refusal);
	} else {
		puts(halted ? "Halted: agents may only read in this repository, until 'rein halt --lift'."
			    : "Lifted: agents may work again.");
	}
	return verdict_exit_status(verdict);
}

static int run(struct call *call)
{
	const struct repo *repo = harnessed_find(call->arena, cli_current_dir(call->arena));
	if (!repo && !(repo = cli_harnessed_repo(call)))
		return EXIT_USAGE;
	bool on = !cli_flag(call, "lift");
	struct error err;
	if (!on && (agent_above() || unattended_is_on()))
		return report(call, halt_is_on(call->arena, repo),
			      "only a person can lift a halt; type this in your own terminal");
	if (!halt_set(call->arena, repo, on, &err))
		return cli_usage_error("%s", err.message);
	journal_append(call->arena, repo,
		       &(struct journal_entry){ "halt", .actor = ACTOR_PERSON,
						.subject = on ? "halted" : "lifted",
						.verdict = on ? BLOCKED : APPROVE },
		       NULL);
	return report(call, on, NULL);
}

const struct cli_command command_halt = {
	.name = "halt",
	.run = run,
	.summary = "refuse every write by any agent, until lifted",
	.details = "From now on the gate lets through only what is known to read, in every worktree of this\n"
		   "repository, and no stop is refused. A command that is already running goes on.",
	.example = "rein halt --lift",
	.options = (const struct option[]){ { "lift", NULL, "let agents work again" }, OPTION_JSON, { 0 } },
};
