#include <stdio.h>

#include "cli/document.h"
#include "cli/flow_view.h"
#include "cli/term.h"
#include "flow/status.h"
#include "insight/page/page.h"
#include "insight/quote.h"

#define MAX_LINE 500

static void list_runs(struct arena *arena, struct page_request *request)
{
	struct statuses list =
		request->repo->config_file ? status_list(arena, request->repo) : (struct statuses){ 0 };
	vec_each(status, &list) {
		bool waits = same(status->step, step_name(STEP_PRESENT)) ||
			     same(status->step, step_name(STEP_APPROVAL));
		vec_push(arena, &request->runs,
			 { status->change, status->track, status->state, status->action, status->done,
			   status->tasks, status->stalled, waits, status->tokens });
	}
}

static void print_json(struct arena *arena, const struct page *page, const char *path)
{
	struct findings findings = { 0 };
	vec_each(advice, &page->advice)
		vec_push(arena, &findings,
			 { advice->kind, .message = quote_line(arena, advice->title, MAX_LINE),
			   .fix = quote_line(arena, advice->command ? advice->command : advice->detail,
					     MAX_LINE) });
	json_object *report = cli_json_report(arena, APPROVE, &findings);
	json_put_string(report, "file", path);
	cli_print_json(arena, report);
}

static int run(struct call *call)
{
	struct arena *arena = call->arena;
	struct config config;
	struct page_request request = { .config = &config, .progress = view_progress() };
	if (!cli_since(call, &request.since) || !(request.repo = cli_state_repo(call)) ||
	    !cli_config_if_any(call, request.repo, &config))
		return EXIT_USAGE;
	struct document document = { repo_state_path(arena, request.repo, "report.html"), "an earlier report",
				     page_is_ours };
	if (!document_choose(call, &document))
		return EXIT_USAGE;
	list_runs(arena, &request);
	struct page page = page_gather(arena, &request);
	term_progress_clear();
	if (!document_write(arena, &document, page_render(arena, &page)))
		return EXIT_USAGE;
	if (cli_flag(call, "json"))
		print_json(arena, &page, document.path);
	else if (document.path)
		puts(document.path);
	return 0;
}

const struct cli_command command_report = {
	.name = "report",
	.run = run,
	.summary = "write one HTML page: what to fix, trends, refusals, architecture",
	.details =
		"Writes rein/report.html in git's folder, and prints its path. The page works offline and has no\n"
		"script. It runs no check, and replaces no file but an earlier report.",
	.example = "xdg-open \"$(rein report --since 30d)\"",
	.options =
		(const struct option[]){
			{ "output", "FILE", "write it there; - is standard output" },
			OPTION_SINCE,
			OPTION_JSON,
			{ 0 },
		},
};
