#include <stdio.h>
#include <unistd.h>

#include "cli/cli.h"
#include "hook/hook.h"

static int run(struct call *call)
{
	const struct agent *agent = call->operands.len == 1 ? agent_find(call->operands.items[0]) : NULL;
	if (!agent) {
		struct strings names = agent_names(call->arena);
		if (call->operands.len == 1)
			cli_unknown(call->arena, "agent", call->operands.items[0], &names);
		else
			cli_usage_error("name one agent: %s", strings_prose(call->arena, &names, "or"));
		/* Agents take the usual 2 for a refusal, so a mistyped hook line would refuse every stop. */
		return 1;
	}
	struct hook_answer answer =
		hook_answer(call->arena, agent, STDIN_FILENO, cli_current_dir(call->arena));
	if (answer.complaint)
		fprintf(stderr, "%s\n", answer.complaint);
	if (answer.out[0])
		fputs(answer.out, stdout);
	return answer.exit_status;
}

const struct cli_command command_hook = {
	.name = "hook",
	.run = run,
	.summary = "answer one event of an agent; 'rein init' wires it",
	.operands = "AGENT",
	.choices = CHOICE_AGENTS,
	.details = "Reads one hook event on standard input and answers in the agent's own protocol.\n"
		   "AGENT is claude, codex, gemini or opencode. Outside a harnessed repository it is silent.",
	.example = "echo '{\"hook_event_name\":\"Stop\",\"session_id\":\"s\"}' | rein hook claude",
};
