/* Why a headless run ended. A limit or an outage is no failure of the work, and another try would be wasted.
 */
#include "agents/headless_stream.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/regex.h"
#include "base/text.h"
#include "core/secret.h"

#define MAX_SAID 400

static const char http_status[] = "(?i)\\b(?:status|HTTP|code|error)\\W{1,3}([45]\\d\\d)\\b(?![.:]\\d)";
static const char rate_limit[] = "(?i)rate.?limit|too many requests|\\bquota\\b|RESOURCE_EXHAUSTED|"
				 "(usage|session|weekly|your) limit|credit balance";
static const char refused_key[] =
	"(?i)API.?KEY|unauthori[sz]ed|authentication.(failed|error)|not logged in|/login";
static const char outage[] =
	"(?i)overloaded|server.error|service unavailable|bad gateway|high demand|at capacity|ECONN|ENOTFOUND|"
	"EAI_AGAIN|ETIMEDOUT|fetch failed|(cannot|unable to|could not) (connect|resolve host)|"
	"connection (refused|reset|error|failed)|error sending request|stream disconnected|request timed out";

static bool matches(struct arena *arena, const char *pattern, struct str text)
{
	return regex_test(regex_builtin(arena, pattern), text);
}

static long last_status(struct arena *arena, struct str text)
{
	long status = 0;
	struct regex *regex = regex_builtin(arena, http_status);
	for (struct regex_match match = { 0 }; regex_next(regex, text, &match);)
		str_to_long(match.groups[1], &status);
	return status;
}

static void end_as(struct headless_result *result, enum headless_end end, const char *why, const char *fix)
{
	result->end = end;
	result->why = why;
	result->fix = fix;
}

static const char *quote(struct arena *arena, struct str text)
{
	return text_line(arena, secret_mask(arena, str_trim(text)), MAX_SAID);
}

/* False if the fault lies elsewhere than with the model's service. */
static bool blame_service(struct arena *arena, struct headless_result *result, const char *name,
			  struct str trouble, long status)
{
	status = status ? status : last_status(arena, trouble);
	const char *said = quote(arena, trouble);
	if (status && !str_contains(str_of(said), str_format(arena, "%ld", status)))
		said = str_format(arena, "%s (status %ld)", said, status);
	if (status == 429 || status == 402 || matches(arena, rate_limit, trouble))
		end_as(result, HEADLESS_RATE_LIMITED, str_format(arena, "%s is rate limited: %s", name, said),
		       "Run it again when the limit has reset, or choose another agent with --agent.");
	else if (status == 401 || status == 403 || matches(arena, refused_key, trouble))
		end_as(result, HEADLESS_OUTAGE, str_format(arena, "%s is not signed in: %s", name, said),
		       "Sign in to it, or set its key, and run this again.");
	else if (status >= 500 || status == 408 || matches(arena, outage, trouble))
		end_as(result, HEADLESS_OUTAGE,
		       str_format(arena, "%s cannot reach its model: %s", name, said),
		       "Run it again when the service is back, or choose another agent with --agent.");
	else
		return false;
	return true;
}

static const char *describe_end(struct arena *arena, const struct proc_result *process)
{
	switch (process->end) {
	case PROC_SIGNALLED:
		return str_format(arena, "was killed by signal %d", process->status);
	case PROC_FLOODED:
		return "printed too much";
	case PROC_NOT_STARTED:
		return str_format(arena, "could not be started: %s", strerror(process->status));
	default:
		return str_format(arena, "ended with status %d", process->status);
	}
}

static void blame_agent(struct arena *arena, struct headless_result *result, const char *name,
			const struct proc_result *process, struct str trouble, bool never_began)
{
	const char *said = quote(arena, trouble);
	const char *why = str_format(arena, "%s %s%s%s%s", name, describe_end(arena, process),
				     proc_ok(process) ? ", unfinished" : "", *said ? ": " : "", said);
	if (process->end == PROC_TIMED_OUT)
		end_as(result, HEADLESS_OUT_OF_TIME,
		       str_format(arena, "%s ran out of time after %s", name,
				  clock_duration(arena, process->ms)),
		       "Run it again, or raise workflow.call_minutes or workflow.minutes.");
	else if (process->end == PROC_NOT_STARTED || (process->end == PROC_EXITED && never_began))
		end_as(result, HEADLESS_CANNOT_RUN, why,
		       "See that it runs by hand, or choose another with --agent.");
	else
		end_as(result, HEADLESS_FAILED, why, "Run it again.");
}

static void end_command(struct arena *arena, struct headless_result *result, const char *name,
			const struct proc_result *process)
{
	struct str answer = str_trim(text_plain(arena, str_without_bom(process->out)));
	struct str complaint = str_trim(process->err);
	result->answer = str_dup(arena, answer);
	/* Some report an error as if it were the answer, and exit with 0. */
	bool is_error = matches(arena, "(?i)\\A(API )?error\\b.*\\z", answer);
	if (proc_ok(process) && answer.len && !is_error)
		return;
	struct str trouble = text_tail(is_error || !complaint.len ? answer : complaint, 3, KB);
	if (process->end == PROC_EXITED && blame_service(arena, result, name, trouble, 0))
		return;
	if (!proc_ok(process))
		blame_agent(arena, result, name, process, trouble,
			    process->status == 126 || process->status == 127);
}

static void end_agent(struct headless_stream *stream, struct headless_result *result,
		      const struct proc_result *process)
{
	struct arena *arena = stream->arena;
	const char *name = stream->agent->title;
	struct str trouble =
		stream->trouble ? str_of(stream->trouble) : text_tail(str_trim(process->err), 3, KB);
	long status = stream->status;
	/* It gives the status only in a dump on standard error, where one from a retry that worked may
	 * linger. */
	if (stream->agent->id == AGENT_GEMINI && str_contains(trouble, "API Error"))
		status = last_status(arena, text_tail(process->err, 6, KB));
	bool knows_cause = stream->trouble || !stream->events;
	if (!knows_cause || !blame_service(arena, result, name, trouble, status))
		blame_agent(arena, result, name, process, trouble, !stream->events);
}

struct headless_result headless_stream_end(struct headless_stream *stream, const char *name,
					   const struct proc_result *process)
{
	struct arena *arena = stream->arena;
	headless_stream_read(stream, process->out, true);
	struct headless_result result = {
		.answer = str_dup(arena, str_trim(text_plain(arena, buf_str(&stream->answer)))),
		.session = stream->session,
		.model = stream->model,
		.usage = stream->usage,
		.tool_calls = stream->tool_calls,
		.ms = process->ms,
		.stream = process->out,
	};
	if (!stream->agent)
		end_command(arena, &result, name, process);
	else if (!stream->finished)
		end_agent(stream, &result, process);
	return result;
}
