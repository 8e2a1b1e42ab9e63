#include "unit.h"

#include "agents/headless_stream.h"

/* Events are written with ' for ". */
static struct str events(const char *text)
{
	char *copy = str_dup(arena, str_of(text));
	for (char *quote = copy; (quote = strchr(quote, '\''));)
		*quote = '"';
	return str_of(copy);
}

static struct headless_result end_of(enum agent_id agent, const char *out, struct proc_result process)
{
	struct headless_stream stream = { arena, &agents[agent] };
	process.out = events(out);
	for (size_t len = 0; len < process.out.len; len += 7)
		headless_stream_read(&stream, str_take(process.out, len), false);
	return headless_stream_end(&stream, agents[agent].name, &process);
}

/* Each has one tool call, 10 fresh, 5 cached and 3 output tokens, and the answer "Done.". */
static const char *const whole_runs[AGENT_COUNT] = {
	[AGENT_CLAUDE] =
		"{'type':'assistant','message':{'id':'1','usage':{'input_tokens':4},'content':[{'type':'tool_use'}]}}\n"
		"{'type':'result','subtype':'success','result':'Done.','modelUsage':{'a':{'inputTokens':4,"
		"'cacheCreationInputTokens':4,'outputTokens':3},'b':{'inputTokens':2,'cacheReadInputTokens':5}}}",
	[AGENT_CODEX] =
		"{'type':'error','message':'Reconnecting... 1/5 (status: 429)'}\n"
		"{'type':'item.completed','item':{'id':'0','type':'error','message':'a warning'}}\n"
		"{'type':'item.started','item':{'id':'1','type':'command_execution'}}\n"
		"{'type':'item.completed','item':{'id':'1','type':'command_execution'}}\n"
		"{'type':'item.completed','item':{'id':'2','type':'agent_message','text':'Done.'}}\n"
		"{'type':'turn.completed','usage':{'input_tokens':15,'cached_input_tokens':5,'output_tokens':3}}",
	[AGENT_GEMINI] =
		"not an event\r\n{'type':'message','role':'assistant','content':'First','delta':true}\r\n"
		"{'type':'tool_use'}\r\n{'type':'message','role':'assistant','content':'Do','delta':true}\r\n"
		"{'type':'message','role':'assistant','content':'ne.','delta':true}\r\n"
		"{'type':'result','status':'success','stats':{'input_tokens':15,'cached':5,'output_tokens':1,"
		"'total_tokens':18}}",
	[AGENT_OPENCODE] =
		"{'type':'tool_use'}\n{'type':'step_finish','part':{'reason':'tool-calls','tokens':{'input':6}}}\n"
		"{'type':'step_start'}\n{'type':'text','part':{'text':'Done.'}}\n{'type':'step_finish','part':"
		"{'reason':'stop','tokens':{'input':3,'output':2,'reasoning':1,'cache':{'read':5,'write':1}}}}",
};

TEST(a_whole_run_is_finished_whatever_its_status)
{
	for (enum agent_id agent = 0; agent < AGENT_COUNT; agent++) {
		struct headless_result result =
			end_of(agent, whole_runs[agent], (struct proc_result){ .status = 1 });
		assert_int_equal(result.end, HEADLESS_FINISHED);
		assert_string_equal(result.answer, "Done.");
		assert_int_equal(result.tool_calls, 1);
		assert_int_equal(result.usage.input, 10);
		assert_int_equal(result.usage.cached, 5);
		assert_int_equal(result.usage.output, 3);
	}
}

TEST(a_run_that_is_cut_anywhere_is_not_finished_by_its_status)
{
	for (enum agent_id agent = 0; agent < AGENT_COUNT; agent++)
		for (int len = 0; len < (int)strlen(whole_runs[agent]); len += 3)
			assert_int_not_equal(end_of(agent, str_format(arena, "%.*s", len, whole_runs[agent]),
						    (struct proc_result){ 0 })
						     .end,
					     HEADLESS_FINISHED);
}

TEST(the_cause_of_an_unfinished_run_is_named)
{
	static const struct {
		enum agent_id agent;
		enum headless_end end;
		const char *out, *err;
		enum proc_end process;
	} cases[] = {
		{ AGENT_CLAUDE, HEADLESS_FAILED,
		  "{'type':'result','subtype':'success','is_error':true,'api_error_status':400,'result':'Bad'}" },
		{ AGENT_CLAUDE, HEADLESS_FAILED, "{'type':'result','subtype':'error_max_turns'}" },
		{ AGENT_CLAUDE, HEADLESS_OUTAGE,
		  "{'type':'result','subtype':'success','is_error':true,'result':'Not logged in'}" },
		{ AGENT_CLAUDE, HEADLESS_RATE_LIMITED,
		  "{'type':'system','subtype':'api_retry','error_status':429}", NULL, PROC_TIMED_OUT },
		{ AGENT_CLAUDE, HEADLESS_OUT_OF_TIME,
		  "{'type':'system','subtype':'api_retry','error_status':429}\n"
		  "{'type':'assistant','message':{'content':[{'type':'text','text':'Adding a rate limit'}]}}",
		  NULL, PROC_TIMED_OUT },
		{ AGENT_CLAUDE, HEADLESS_CANNOT_RUN, "", "error: unknown option" },
		{ AGENT_CODEX, HEADLESS_FAILED, "{'type':'turn.started'}", "status 429, an hour ago",
		  PROC_SIGNALLED },
		{ AGENT_GEMINI, HEADLESS_OUTAGE, "",
		  "you must specify the GEMINI_API_KEY environment variable" },
		{ AGENT_GEMINI, HEADLESS_OUTAGE,
		  "{'type':'result','status':'error','error':{'message':'[API Error: fetch failed]'}}" },
		{ AGENT_GEMINI, HEADLESS_FAILED,
		  "{'type':'error','severity':'error','message':'Too many turns'}\n{'type':'result','status':'success'}" },
		{ AGENT_OPENCODE, HEADLESS_FAILED, "{'type':'step_finish','part':{'reason':'length'}}" },
	};
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct headless_result result =
			end_of(cases[i].agent, cases[i].out,
			       (struct proc_result){ cases[i].process, .err = str_of(cases[i].err) });
		if (result.end != cases[i].end)
			fail_msg("case %zu: %s", i, result.why ? result.why : "finished");
	}
}

RUN_TESTS(CASE(a_whole_run_is_finished_whatever_its_status),
	  CASE(a_run_that_is_cut_anywhere_is_not_finished_by_its_status),
	  CASE(the_cause_of_an_unfinished_run_is_named))
