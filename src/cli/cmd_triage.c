#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "agents/agent.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/flow_view.h"
#include "cli/term.h"
#include "flow/triage.h"
#include "spec/create.h"

/* Each of these returns 0, or an exit status after printing what is wrong. */
static int read_text(const struct call *call, struct triage_request *request)
{
	struct arena *arena = call->arena;
	struct str text = str_of(strings_join(arena, &call->operands, " "));
	struct error err;
	if (str_is(text, "-") && !file_read_fd(arena, STDIN_FILENO, TRIAGE_MAX_REQUEST, &text, &err) &&
	    err.code != EFBIG)
		return cli_usage_error("%s", err.message);
	if (text.len > TRIAGE_MAX_REQUEST)
		return cli_usage_error(
			"a request may be at most 64 KB; put the details in a file, and name that");
	if (text.len && memchr(text.ptr, '\0', text.len))
		return cli_usage_error("the request is not UTF-8 text; save it as that");
	request->text = str_dup(arena, str_trim(text_plain(arena, str_without_bom(text))));
	if (*request->text)
		return 0;
	return cli_usage_error("say what you want, as in: rein triage 'Add a discount for bulk orders'");
}

static int add_fact(struct arena *arena, const char *word, unsigned *facts)
{
	for (unsigned fact = 0; fact_names[fact]; fact++)
		if (strcasecmp(word, fact_names[fact]) == 0 ||
		    (fact == FACT_BEHAVIOUR && strcasecmp(word, "behavior") == 0)) {
			*facts |= FACT_BIT(fact);
			return 0;
		}
	struct strings names = strings_of(arena, fact_names);
	return cli_unknown(arena, "kind of change", text_line(arena, str_of(word), 100), &names);
}

static int read_facts(const struct call *call, unsigned *facts)
{
	struct strings values = cli_values(call, "changes");
	struct str rest = str_of(strings_join(call->arena, &values, ","));
	for (struct str word; str_next(&rest, ',', &word);)
		if (add_fact(call->arena, str_dup(call->arena, str_trim(word)), facts))
			return EXIT_USAGE;
	if (*facts & FACT_BIT(FACT_NOTHING) && *facts != FACT_BIT(FACT_NOTHING))
		return cli_usage_error("'--changes nothing' goes with no other kind of change");
	return 0;
}

static int read_track(const struct call *call, const struct config *config, const struct track **track)
{
	const char *name = cli_value(call, "track");
	struct strings names = config_track_names(call->arena, config);
	*track = config_track(config, name);
	vec_each(known, &names)
		if (name && !*track && strcasecmp(*known, name) == 0)
			*track = config_track(config, *known);
	return name && !*track ? cli_unknown(call->arena, "track", name, &names) : 0;
}

static int read_request(const struct call *call, const struct config *config, struct triage_request *request)
{
	struct error err;
	*request = (struct triage_request){ .name = cli_value(call, "name"), .by_agent = agent_above() };
	if (request->name && !spec_check_change_name(call->arena, request->name, &err))
		return cli_usage_error("%s", err.message);
	if (read_facts(call, &request->facts) || read_track(call, config, &request->track))
		return EXIT_USAGE;
	return read_text(call, request);
}

/* What is written in one change's worktree would be committed with that change. */
static const struct repo *framing_place(struct arena *arena, const struct repo *repo)
{
	const char *change = run_of_worktree(arena, repo);
	struct run run;
	if (!change || !run_load(arena, repo, change, &run, NULL) || !run.home)
		return repo;
	const struct repo *home = repo_find(arena, run.home);
	return home && same(home->root, run.home) && home->config_file ? home : repo;
}

static const char *next_command(struct arena *arena, const struct triage *triage, bool by_agent)
{
	if (!triage->track || !triage->change)
		return NULL;
	return str_format(arena, by_agent ? "rein next %s" : "rein implement %s --frame", triage->change);
}

static void print_json(struct arena *arena, const struct triage *triage, const char *next)
{
	json_object *report = view_json(arena, triage->change, &triage->outcome);
	json_put_string(report, "track", triage->track ? triage->track->name : NULL);
	json_put_string(report, "path", triage->path);
	json_put_string(report, "next", next);
	json_put_strings(report, "questions", &triage->questions);
	json_object *reasons = json_put_array(report, "reasons");
	vec_each(reason, &triage->reasons) {
		json_object *item = json_put_object(reasons, NULL);
		json_put_string(item, "source", reason->source);
		json_put_string(item, "track", reason->track ? reason->track->name : NULL);
		json_put_string(item, "text", reason->text);
	}
	cli_print_json(arena, report);
}

static const char *advice(struct arena *arena, const struct triage *triage, const char *next, bool by_agent)
{
	struct buf text = { .arena = arena };
	vec_each(reason, &triage->reasons)
		buf_printf(&text, "  %s  %s (%s)\n", reason->track ? reason->track->name : " ", reason->text,
			   reason->source);
	if (!next) {
		buf_puts(&text,
			 "It needs no spec and no approval. For a bug, first write a test that fails.\n"
			 "Then make the change, run 'rein check', and commit.");
		return buf_cstr(&text);
	}
	const char *inside = path_inside(cli_current_dir(arena), triage->path);
	buf_printf(&text, "Its framing goes in %s.\nNext: %s", inside ? inside : triage->path, next);
	if (!by_agent)
		buf_printf(&text, "\n  or, in an agent's session: rein next %s", triage->change);
	return buf_cstr(&text);
}

static int run(struct call *call)
{
	struct arena *arena = call->arena;
	const struct repo *repo = cli_harnessed_repo(call);
	struct config config;
	struct triage_request request;
	if (!repo)
		return EXIT_USAGE;
	repo = framing_place(arena, repo);
	if (!cli_config(call, repo, &config) || read_request(call, &config, &request))
		return EXIT_USAGE;
	const char *agent = cli_value(call, "agent");
	struct error err;
	if (agent && !headless_choose(arena, repo, &config, agent, &err))
		return cli_usage_error("%s", err.message);

	struct asker asker = { arena, repo, &config, agent, "triage", .progress = view_progress() };
	ask_start_budget(&asker);
	struct triage triage = triage_run(&asker, &request);
	const char *next = next_command(arena, &triage, request.by_agent);
	if (cli_flag(call, "json") && !triage.outcome.misuse) {
		term_progress_clear();
		print_json(arena, &triage, next);
		return verdict_exit_status(triage.outcome.verdict);
	}
	if (triage.track)
		triage.outcome.fix = advice(arena, &triage, next, request.by_agent);
	return view_outcome(call, triage.change, &triage.outcome);
}

const struct cli_command command_triage = {
	.name = "triage",
	.run = run,
	.summary = "choose the track of a request, and open its change",
	.operands = "REQUEST",
	.details =
		"S restores or keeps behaviour, M changes it, and L changes architecture, stored data or a public\n"
		"contract. What can be measured comes first; a model is asked only about the rest. With '-', the\n"
		"request is read from standard input.",
	.example = "rein triage 'Give a discount on bulk orders' --changes behaviour",
	.options =
		(const struct option[]){
			{ "changes", "LIST",
			  "nothing, or some of behaviour,data,contract,architecture; asks no model",
			  "nothing behaviour data contract architecture" },
			{ "track", "TRACK", "choose it yourself: S, M, L or one of the config's tracks",
			  "S M L" },
			{ "name", "NAME", "the name of the change" },
			OPTION_AGENT,
			OPTION_JSON,
			{ 0 } },
};
