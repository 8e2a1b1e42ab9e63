#include <stdio.h>
#include <unistd.h>

#include "agents/transcript_search.h"
#include "base/text.h"
#include "cli/flow_view.h"
#include "cli/sessions_view.h"
#include "cli/term.h"

#define SHOWN_MATCHES 5

static bool read_request(const struct call *call, struct survey_request *request)
{
	*request = (struct survey_request){ .paths = call->operands, .progress = view_progress() };
	vec_each(path, &call->operands)
		if (access(*path, F_OK) != 0 && errno == ENOENT) {
			cli_usage_error("there is no file or folder '%s'; to see a session, use --show ID",
					sessions_name(call->arena, *path));
			return false;
		}
	const struct repo *repo =
		request->paths.len ? NULL : repo_find(call->arena, cli_current_dir(call->arena));
	if (!repo && !request->paths.len) {
		cli_usage_error(
			"this is no git repository; run it in a project, or name transcripts or their folders");
		return false;
	}
	request->root = repo ? repo->root : NULL;
	return cli_since(call, &request->since);
}

static int report_nothing(const struct call *call, const struct survey_request *request,
			  const struct survey *survey, FILE *to)
{
	struct arena *arena = call->arena;
	struct strings homes = transcript_homes(arena);
	fprintf(to, "%s: no session%s%s\n", to == stdout ? term_paint(arena, ABSTAIN, "ABSTAIN") : "ABSTAIN",
		request->root ? str_format(arena, " of %s", sessions_name(arena, request->root))
			      : " in the paths given",
		request->since ? " since then" : "");
	if (request->root) {
		fputs("Looked in:\n", to);
		vec_each(home, &homes)
			fprintf(to, "  %s\n", sessions_name(arena, *home));
		fputs("If the transcripts are elsewhere, or the project has moved: rein sessions PATH...\n",
		      to);
	}
	fflush(to);
	sessions_warn(arena, survey);
	return verdict_exit_status(ABSTAIN);
}

/* By its ID or the start of it. NULL after printing what is wrong. */
static const struct session_summary *find(struct arena *arena, const struct survey *survey, const char *id)
{
	const struct session_summary *found = NULL;
	struct strings matches = { 0 };
	vec_each(summary, &survey->sessions) {
		const char *name = summary->head.session ? summary->head.session : summary->head.source;
		if (same(name, id))
			return summary;
		if (str_starts(str_of(name), id) && matches.len < SHOWN_MATCHES) {
			found = summary;
			strings_add(arena, &matches, sessions_name(arena, name));
		}
	}
	if (matches.len > 1)
		cli_usage_error("several sessions start with '%s', such as %s; give more of the ID",
				sessions_name(arena, id), strings_prose(arena, &matches, "and"));
	else if (!found)
		cli_usage_error("there is no session '%s' here; --all lists them", sessions_name(arena, id));
	return matches.len == 1 ? found : NULL;
}

static void print_atif(struct arena *arena, json_object *document, bool is_sole)
{
	puts(is_sole ? json_pretty(arena, document) : json_compact(arena, document));
}

static void print_otlp(struct arena *arena, json_object *document, bool is_sole)
{
	(void)is_sole;
	puts(json_compact(arena, document));
}

static int run(struct call *call)
{
	struct arena *arena = call->arena;
	const char *id = cli_value(call, "show"), *format = cli_value(call, "format");
	struct strings formats = strings_of(arena, WORDS("text", "json", "atif", "otlp"));
	if (format && !strings_have(&formats, format))
		return cli_unknown(arena, "format", format, &formats);
	if (cli_flag(call, "json") && same(format, "text"))
		return cli_usage_error("give --json or --format text, not both");
	format = format ? format : cli_flag(call, "json") ? "json" : "text";
	struct survey_request request;
	if (!read_request(call, &request))
		return EXIT_USAGE;
	struct survey survey = survey_run(arena, &request);
	term_progress_clear();

	if (same(format, "json") && !id) {
		sessions_print_json(arena, &survey);
		return verdict_exit_status(survey.sessions.len ? APPROVE : ABSTAIN);
	}
	if (!survey.sessions.len)
		return report_nothing(call, &request, &survey, same(format, "text") ? stdout : stderr);
	if (same(format, "text") && !id) {
		sessions_print_text(arena, &survey, cli_flag(call, "all"));
		return 0;
	}
	sessions_warn(arena, &survey);
	const struct session_summary *only = id ? find(arena, &survey, id) : NULL;
	if (id && !only)
		return EXIT_USAGE;
	struct error err;
	if (!same(format, "text")) {
		struct survey_export export =
			same(format, "otlp") ? (struct survey_export){ SURVEY_OTLP, only, print_otlp }
					     : (struct survey_export){ SURVEY_ATIF, only, print_atif };
		return survey_export(&survey, &export, &err) ? 0 : cli_usage_error("%s", err.message);
	}
	struct trajectory trajectory;
	if (!survey_reread(arena, only, &trajectory, &err))
		return cli_usage_error("%s", err.message);
	sessions_print_timeline(arena, &survey, &trajectory);
	return 0;
}

const struct cli_command command_sessions = {
	.name = "sessions",
	.run = run,
	.summary = "read the agents' transcripts, and find what keeps going wrong",
	.operands = "[PATH...]",
	.details =
		"Without a PATH it finds this project's transcripts of Claude Code, Codex, Gemini CLI and OpenCode.\n"
		"A PATH is a transcript, the stream of a headless run, an ATIF file, or a folder of these.\n"
		"It needs no 'rein init', calls no model and writes nothing. Exits 3 if there is no session.",
	.example = "rein sessions --since 30d",
	.options =
		(const struct option[]){
			OPTION_SINCE,
			{ "all", NULL, "list every mistake and every session" },
			{ "show", "ID",
			  "one session as a timeline, or with --json as ATIF; the start of its ID will do" },
			{ "format", "FORMAT",
			  "text or json; atif or otlp export the sessions, one a line if there are several",
			  "text json atif otlp" },
			OPTION_JSON,
			{ 0 },
		},
};
