#include <stdio.h>

#include "cli/flow_view.h"
#include "cli/term.h"
#include "insight/stats.h"

static int run(struct call *call)
{
	struct arena *arena = call->arena;
	struct config config;
	struct stats_request request = { .config = &config, .progress = view_progress() };
	if (!cli_since(call, &request.since) || !(request.repo = cli_state_repo(call)) ||
	    !cli_config_if_any(call, request.repo, &config))
		return EXIT_USAGE;
	struct stats stats = stats_measure(arena, &request);
	term_progress_clear();
	if (cli_flag(call, "json")) {
		json_object *report = cli_json_report(arena, APPROVE, &stats.findings);
		stats_to_json(arena, report, &stats);
		cli_print_json(arena, report);
		return 0;
	}
	struct buf text = { .arena = arena };
	stats_format(&text, &stats);
	fputs(buf_cstr(&text), stdout);
	return 0;
}

const struct cli_command command_stats = {
	.name = "stats",
	.run = run,
	.summary = "measure delivery, and what each rule and check caught and cost",
	.details =
		"Estimates the DORA measures and the share of agents' changes merged untouched from git, counts\n"
		"the mistakes that came back after a lesson, and sums up the journal and the archived changes.\n"
		"What was not measured says why, and is never zero. It needs no config, and changes nothing.",
	.example = "rein stats --since 30d",
	.options = (const struct option[]){ OPTION_SINCE, OPTION_JSON, { 0 } },
};
