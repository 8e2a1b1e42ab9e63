#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/term.h"
#include "gate/gate.h"

/* One word is a command line as it stands; several are the words of one command. */
static struct str read_command(const struct call *call)
{
	struct str input = str_of("");
	struct strings words = { 0 };
	if (call->operands.len == 1)
		return str_of(call->operands.items[0]);
	vec_each(word, &call->operands)
		strings_add(call->arena, &words,
			    strpbrk(*word, " \t\n'\"") || !(*word)[0] ? text_shell_quote(call->arena, *word)
								      : *word);
	if (!words.len && !term_is_interactive())
		file_read_fd(call->arena, STDIN_FILENO, 2 * MB, &input, NULL);
	return words.len ? str_of(strings_join(call->arena, &words, " ")) : input;
}

static void print_json(struct arena *arena, const struct decision *decision)
{
	struct findings findings = { 0 };
	vec_each(objection, &decision->objections) {
		const char *colon = strrchr(objection->source, ':');
		long line = 0;
		str_to_long(str_of(colon + 1), &line);
		vec_push(arena, &findings,
			 { objection->rule,
			   str_dup(arena,
				   (struct str){ objection->source, (size_t)(colon - objection->source) }),
			   (int)line, objection->why, objection->fix });
	}
	json_object *report = cli_json_report(arena, decision->verdict, &findings);
	json_put_string(report, "tier", decision->verdict == ABSTAIN ? NULL : tier_names[decision->tier]);
	json_put_strings(report, "unknown", &decision->unknown);
	json_put_strings(report, "saves", &decision->to_save);
	cli_print_json(arena, report);
}

static void print_text(struct arena *arena, const struct decision *decision)
{
	printf("%s: %s\n", term_paint(arena, decision->verdict, verdict_name(decision->verdict)),
	       decision->verdict == ABSTAIN ? "left to the agent's own permissions"
					    : tier_names[decision->tier]);
	vec_each(objection, &decision->objections) {
		putchar('\n');
		if (objection->part.len)
			printf("  part     %s\n", text_line(arena, objection->part, 200));
		printf("  rule     %s (%s)\n  why      %s\n  instead  %s\n", objection->rule,
		       objection->source, text_line(arena, str_of(objection->why), 1500),
		       text_line(arena, str_of(objection->fix), 600));
	}
	if (decision->verdict == ABSTAIN)
		printf("No rule knows %s.\n",
		       text_line(arena, str_of(strings_prose(arena, &decision->unknown, "or")), 300));
	if (!decision->objections.len && decision->to_save.len)
		printf("rein would first copy %s to the undo store.\n",
		       text_count(arena, decision->to_save.len, "file"));
}

static int run(struct call *call)
{
	struct tool_call tool = { TOOL_SHELL, "explain", read_command(call) };
	if (!str_trim(tool.command).len)
		return cli_usage_error("give a command, as in: rein explain -- 'git reset --hard'");
	const char *cwd = cli_current_dir(call->arena);
	const struct repo *repo = cli_state_repo(call);
	struct config config = { 0 };
	if (!repo || (repo->config_file && !cli_config(call, repo, &config)))
		return EXIT_USAGE;
	struct decision decision =
		gate_judge(call->arena, &(struct gate_request){ repo, &config, &tool, cwd });
	if (cli_flag(call, "json"))
		print_json(call->arena, &decision);
	else
		print_text(call->arena, &decision);
	return verdict_exit_status(decision.verdict);
}

const struct cli_command command_explain = {
	.name = "explain",
	.run = run,
	.summary = "say what the gate would make of a command, without running it",
	.operands = "-- COMMAND",
	.details =
		"Judges a shell command as if an agent ran it here and now. Without COMMAND it is read from\n"
		"standard input. Exits 0 on APPROVE, 1 on REVISE, 3 on ABSTAIN and 4 on BLOCKED.",
	.example = "rein explain -- 'cd src && rm -rf *'",
	.options = (const struct option[]){ OPTION_JSON, { 0 } },
};
