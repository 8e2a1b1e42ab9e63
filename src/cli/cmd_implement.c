#include "agents/agent.h"
#include "base/file.h"
#include "base/path.h"
#include "cli/turn_view.h"
#include "flow/features.h"
#include "sensors/trace.h"

#define MAX_NAME 40

static const char *name_after(struct arena *arena, const char *text)
{
	struct str slug = str_take(str_of(trace_slug(arena, str_of(text), true)), MAX_NAME);
	while (str_ends(slug, "-"))
		slug.len--;
	return slug.len ? str_dup(arena, slug) : "features";
}

/* Opens the change of --features and makes it the operand. Returns 0, or an exit status. */
static int open_features(struct call *call, const char *given)
{
	struct arena *arena = call->arena;
	const struct repo *repo = cli_harnessed_repo(call);
	struct str brief = str_of(given);
	struct error err;
	bool is_file = file_exists(given) || !strchr(given, ' ');
	if (!repo)
		return EXIT_USAGE;
	if (is_file && !file_read(arena, given, FEATURES_MAX_BRIEF, &brief, &err))
		return cli_usage_error("%s", err.message);
	if (!str_trim(str_without_bom(brief)).len || brief.len > FEATURES_MAX_BRIEF ||
	    strlen(brief.ptr) < brief.len)
		return cli_usage_error("a brief is from 1 to 20,480 bytes of UTF-8 text");
	if (!call->operands.len) {
		struct str stem = str_of(is_file ? path_name(given) : given);
		stem.len -= is_file ? strlen(path_extension(given)) : 0;
		strings_add(arena, &call->operands, name_after(arena, str_dup(arena, stem)));
	}
	struct outcome outcome = features_open(arena, repo, call->operands.items[0], brief);
	return outcome_ok(&outcome) ? 0 : view_outcome(call, call->operands.items[0], &outcome);
}

static int run(struct call *call)
{
	const char *brief = cli_value(call, "features");
	struct flow flow;
	int status = brief ? open_features(call, brief) : 0;
	if (status || (status = view_open(call, FLOW_WRITE, &flow)) != 0)
		return status;
	if (!agent_above())
		machine_resume(&flow);
	struct turn turn = machine_implement(&flow, brief || cli_flag(call, "frame"));
	return turn_print(call, &flow, &turn);
}

const struct cli_command command_implement = {
	.name = "implement",
	.run = run,
	.summary = "build an approved change with headless agents",
	.operands = "[CHANGE]",
	.details =
		"Builds the change in its own worktree, with a fresh agent for each task and a checked commit\n"
		"after it. Then it verifies, reviews, writes a report, and ships if confidence allows.\n"
		"Run it again to resume. Exits 4 before approval, and 5 when a person must take over.",
	.example = "rein implement free-shipping --agent codex",
	.options =
		(const struct option[]){
			OPTION_AGENT,
			{ "frame", NULL, "first have an agent write the framing, for you to approve" },
			{ "features", "BRIEF",
			  "turn a brief, a file or a text, into features to approve and build" },
			OPTION_JSON,
			{ 0 },
		},
};
