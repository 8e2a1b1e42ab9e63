#include <stdio.h>

#include "agents/agent.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/term.h"
#include "core/journal.h"
#include "records/approval.h"

static int run(struct call *call)
{
	struct arena *arena = call->arena;
	if (call->operands.len != 1)
		return cli_usage_error("give the ID that the refusal names, as in 'rein approve 3f9a1c07'");
	const struct repo *repo = cli_harnessed_repo(call);
	struct approval approval;
	struct error err;
	if (!repo)
		return EXIT_USAGE;
	if (!approval_find(arena, repo, call->operands.items[0], &approval))
		return cli_usage_error("no refused call is waiting under '%s'; 'rein log' lists the refusals",
				       call->operands.items[0]);
	/* The gate cannot see into an agent's script, and some agents give their scripts a terminal. */
	if (!term_is_interactive() || agent_above()) {
		fprintf(stderr,
			"rein: only a person can approve: type this in your own terminal, or as your whole prompt to the agent\n");
		return verdict_exit_status(BLOCKED);
	}
	if (!approval_grant(arena, repo, &approval, &err))
		return cli_usage_error("%s", err.message);
	journal_append(arena, repo,
		       &(struct journal_entry){ "approve", .actor = ACTOR_PERSON, .subject = approval.subject,
						.message = approval.reason },
		       NULL);

	struct buf text = { .arena = arena };
	buf_printf(&text, "Approved, once and for %d minutes:\n", APPROVAL_MINUTES);
	buf_add_indented(&text, "  ", str_of(approval.subject));
	buf_printf(&text, "%s\n", approval.reason);
	if (approval.paths.len)
		buf_printf(&text, "For the rest of that session the agent may change %s.\n",
			   text_line(arena, str_of(strings_prose(arena, &approval.paths, "and")), 500));
	printf("%sTell the agent to try again.\n", buf_cstr(&text));
	return 0;
}

const struct cli_command command_approve = {
	.name = "approve",
	.run = run,
	.summary = "let one refused call through",
	.operands = "ID",
	.details =
		"Lets the exact call that was refused under ID run once, within 15 minutes. A protected path\n"
		"stays open for the rest of that session. It needs a terminal; sending 'rein approve ID' as your\n"
		"whole prompt does the same.",
	.example = "rein approve 3f9a1c07",
};
