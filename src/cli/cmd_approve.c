#include <stdio.h>

#include "agents/agent.h"
#include "agents/unattended.h"
#include "base/text.h"
#include "cli/flow_view.h"
#include "cli/improve_view.h"
#include "cli/term.h"
#include "flow/approve.h"
#include "records/approval.h"
#include "records/harnessed.h"

static int approve_change(struct call *call)
{
	struct flow flow;
	int status = view_open(call, FLOW_WRITE, &flow);
	if (status)
		return status;
	struct outcome outcome = approve_framing(&flow);
	return view_outcome(call, flow.run.change, &outcome);
}

static int approve_call(struct arena *arena, const struct repo *repo, const struct approval *approval)
{
	struct error err;
	if (!approval_grant(arena, repo, approval, &err))
		return cli_usage_error("%s", err.message);
	journal_append(arena, repo,
		       &(struct journal_entry){ "approve", .actor = ACTOR_PERSON,
						.subject = approval->subject, .message = approval->reason },
		       NULL);

	struct buf text = { .arena = arena };
	buf_printf(&text, "Approved, once and for %d minutes:\n", APPROVAL_MINUTES);
	buf_add_indented(&text, "  ", str_of(approval->subject));
	buf_printf(&text, "%s\n", approval->reason);
	if (approval->paths.len)
		buf_printf(&text, "For the rest of that session the agent may change %s.\n",
			   text_line(arena, str_of(strings_prose(arena, &approval->paths, "and")), 500));
	printf("%sTell the agent to try again.\n", buf_cstr(&text));
	return 0;
}

static int run(struct call *call)
{
	struct arena *arena = call->arena;
	if (call->operands.len != 1)
		return cli_usage_error(
			"give a change's name, or the ID that a refusal names, as in 'rein approve 3f9a1c07'");
	const char *id = call->operands.items[0];
	const struct repo *repo = harnessed_find(arena, cli_current_dir(arena));
	if (!repo && !(repo = cli_harnessed_repo(call)))
		return EXIT_USAGE;
	struct approval approval;
	struct strings changes = flow_changes(arena, repo);
	bool is_call = approval_find(arena, repo, id, &approval);
	bool is_edit = library_is_edit_id(id) && !strings_have(&changes, id);
	if (!is_call && !is_edit && !strings_have(&changes, id))
		return cli_usage_error("no refused call is waiting under '%s', and no change has that name; "
				       "'rein log' lists the refusals, and 'rein status' the changes",
				       id);
	/* The gate cannot see into an agent's script, and some agents give their scripts a terminal. */
	if (!term_is_interactive() || agent_above() || unattended_is_on()) {
		fprintf(stderr,
			"rein: only a person can approve; type this in your own terminal, or as your whole prompt to the agent\n");
		return verdict_exit_status(BLOCKED);
	}
	if (is_edit)
		return improve_approve(call, repo, id);
	return is_call ? approve_call(arena, repo, &approval) : approve_change(call);
}

const struct cli_command command_approve = {
	.name = "approve",
	.run = run,
	.summary = "approve a framing or a harness edit, or let a refused call through",
	.operands = "ID|CHANGE|EDIT",
	.details =
		"With an ID, lets the exact call that was refused under it run once, within 15 minutes. A\n"
		"protected path stays open for the rest of that session.\n"
		"With a CHANGE, approves its proposal, specs and tasks as they are now, and lifts a stall.\n"
		"With an EDIT that 'rein improve' kept, shows it with its evidence, and asks whether to adopt it.\n"
		"It needs a terminal. Except for an edit, the same words as your whole prompt to an agent work too.",
	.example = "rein approve 3f9a1c07",
};
