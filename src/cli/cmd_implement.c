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
		return err.code == EFBIG
			       ? cli_usage_error("%s is over 20 KB; keep the details in files that it names",
						 given)
			       : cli_usage_error("%s", err.message);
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
	struct outcome resumed = agent_above() ? (struct outcome){ 0 } : machine_resume(&flow);
	if (!outcome_ok(&resumed))
		return view_outcome(call, flow.run.change, &resumed);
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
		"Run it again to resume. Exits 4 while the framing waits for approval, as after --frame, and 5\n"
		"when a person must take over.",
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
