/* The event streams of the four agents. A line that is not one of their events is passed over. */
#include "agents/headless_stream.h"

#include "base/json.h"
#include "base/text.h"
#include "core/secret.h"

#define MAX_NAME 200
#define MAX_ACTIVITY 80
#define MAX_TROUBLE 2000

static void keep(struct headless_stream *stream, const char **field, const char *text, size_t max)
{
	if (text && !same(*field, text))
		*field = text_line(stream->arena, str_of(text), max);
}

static void note_trouble(struct headless_stream *stream, const char *text, int64_t status)
{
	keep(stream, &stream->trouble, text ? text : "an error without a message", MAX_TROUBLE);
	stream->status = (long)status;
	stream->finished = false;
}

static void note_life(struct headless_stream *stream, const char *activity)
{
	stream->finished = false;
	stream->trouble = NULL;
	stream->status = 0;
	stream->activity = activity;
}

static void note_text(struct headless_stream *stream, struct str text, bool continues)
{
	note_life(stream, "answering");
	if (!continues)
		stream->answer.len = 0;
	buf_add(&stream->answer, text);
}

/* What the model said before a tool call is not its answer. */
static void note_tool(struct headless_stream *stream, const char *name, json_object *input)
{
	struct str subject = { 0 };
	for (const char *const *key = WORDS("command", "file_path", "filePath", "path", "pattern", "query");
	     *key && !subject.len; key++)
		subject = text_head(json_get_str(input, *key), MAX_TROUBLE);
	const char *line = str_format(stream->arena, "%s %.*s", name ? name : "a tool",
				      STR_ARG(secret_mask(stream->arena, subject)));
	note_life(stream, text_line(stream->arena, str_trim(str_of(line)), MAX_ACTIVITY));
	stream->answer.len = 0;
	stream->tool_calls++;
}

/* A count that is absurd must neither overflow a sum nor refund a budget. */
static int64_t count_at(json_object *object, const char *key)
{
	int64_t count = json_get_int(object, key);
	return count < 0 ? 0 : count > INT32_MAX ? INT32_MAX : count;
}

static void add_usage(struct headless_stream *stream, int64_t input, int64_t cached, int64_t output)
{
	struct usage *usage = &stream->usage;
	*usage = (struct usage){ usage->input + (input > 0 ? input : 0), usage->cached + cached,
				 usage->output + output, true };
}

static void read_claude_message(struct headless_stream *stream, json_object *message)
{
	/* Each block of a message is an event of its own, with the usage of the whole. */
	json_object *usage = json_get(message, "usage"), *blocks = json_get(message, "content");
	struct str id = json_get_str(message, "id");
	if (usage && !table_get(&stream->counted, id)) {
		*table_put(stream->arena, &stream->counted, str_of(str_dup(stream->arena, id))) = stream;
		add_usage(stream,
			  count_at(usage, "input_tokens") + count_at(usage, "cache_creation_input_tokens"),
			  count_at(usage, "cache_read_input_tokens"), count_at(usage, "output_tokens"));
	}
	for (size_t i = 0; i < json_length(blocks); i++) {
		json_object *block = json_at(blocks, i);
		if (same(json_get_string(block, "type"), "tool_use"))
			note_tool(stream, json_get_string(block, "name"), json_get(block, "input"));
		else if (same(json_get_string(block, "type"), "text"))
			note_text(stream, json_get_str(block, "text"), false);
	}
}

static void read_claude_result(struct headless_stream *stream, struct arena *scratch, json_object *event)
{
	/* Unlike `usage`, this takes in the subagents. */
	json_object *models = json_get(event, "modelUsage");
	struct strings names = json_keys(scratch, models);
	if (names.len)
		stream->usage = (struct usage){ 0 };
	vec_each(name, &names) {
		json_object *usage = json_get(models, *name);
		add_usage(stream,
			  count_at(usage, "inputTokens") + count_at(usage, "cacheCreationInputTokens"),
			  count_at(usage, "cacheReadInputTokens"), count_at(usage, "outputTokens"));
	}
	const char *subtype = json_get_string(event, "subtype"), *text = json_get_string(event, "result");
	if (json_get_bool(event, "is_error") || !same(subtype, "success")) {
		note_trouble(stream, text ? text : subtype, json_get_int(event, "api_error_status"));
		return;
	}
	note_text(stream, str_of(text), false);
	stream->finished = true;
}

static void read_claude(struct headless_stream *stream, struct arena *scratch, const char *type,
			json_object *event)
{
	const char *subtype = json_get_string(event, "subtype");
	keep(stream, &stream->session, json_get_string(event, "session_id"), MAX_NAME);
	if (same(type, "system") && same(subtype, "init")) {
		keep(stream, &stream->model, json_get_string(event, "model"), MAX_NAME);
	} else if (same(type, "system") && same(subtype, "api_retry")) {
		note_trouble(stream, json_get_string(event, "error"), json_get_int(event, "error_status"));
		stream->activity = "waiting to try the model again";
	} else if (same(type, "assistant") && !json_get_bool(event, "is_api_error_message")) {
		read_claude_message(stream, json_get(event, "message"));
	} else if (same(type, "result")) {
		read_claude_result(stream, scratch, event);
	}
}

static void read_codex_item(struct headless_stream *stream, json_object *item)
{
	const char *kind = json_get_string(item, "type");
	struct str id = json_get_str(item, "id");
	if (same(kind, "agent_message")) {
		note_text(stream, json_get_str(item, "text"), false);
	} else if (!words_have(WORDS("reasoning", "error", "todo_list"), kind) &&
		   !table_get(&stream->counted, id)) {
		*table_put(stream->arena, &stream->counted, str_of(str_dup(stream->arena, id))) = stream;
		json_object *change = json_at(json_get(item, "changes"), 0);
		note_tool(stream,
			  change			    ? "edit"
			  : same(kind, "command_execution") ? "shell"
							    : kind,
			  change ? change : item);
	}
}

static void read_codex(struct headless_stream *stream, const char *type, json_object *event)
{
	json_object *usage = json_get(event, "usage");
	keep(stream, &stream->session, json_get_string(event, "thread_id"), MAX_NAME);
	if (str_starts(str_of(type), "item.")) {
		read_codex_item(stream, json_get(event, "item"));
	} else if (same(type, "error")) {
		note_trouble(stream, json_get_string(event, "message"), 0);
		stream->activity = "waiting to try the model again";
	} else if (same(type, "turn.failed")) {
		note_trouble(stream, json_get_string(json_get(event, "error"), "message"), 0);
	} else if (same(type, "turn.completed")) {
		int64_t cached = count_at(usage, "cached_input_tokens");
		if (usage)
			add_usage(stream, count_at(usage, "input_tokens") - cached, cached,
				  count_at(usage, "output_tokens"));
		note_life(stream, NULL);
		stream->finished = true;
	}
}

static void read_gemini_result(struct headless_stream *stream, json_object *event)
{
	json_object *stats = json_get(event, "stats");
	int64_t input = count_at(stats, "input_tokens"), cached = count_at(stats, "cached");
	/* Only the total takes in the model's thoughts. */
	int64_t output = count_at(stats, "output_tokens"), rest = count_at(stats, "total_tokens") - input;
	if (stats)
		add_usage(stream, input - cached, cached, rest > output ? rest : output);
	if (!same(json_get_string(event, "status"), "success"))
		note_trouble(stream, json_get_string(json_get(event, "error"), "message"), 0);
	stream->finished = !stream->trouble;
}

static void read_gemini(struct headless_stream *stream, const char *type, json_object *event)
{
	if (same(type, "init")) {
		keep(stream, &stream->session, json_get_string(event, "session_id"), MAX_NAME);
		keep(stream, &stream->model, json_get_string(event, "model"), MAX_NAME);
	} else if (same(type, "message") && same(json_get_string(event, "role"), "assistant")) {
		note_text(stream, json_get_str(event, "content"), json_get_bool(event, "delta"));
	} else if (same(type, "tool_use")) {
		note_tool(stream, json_get_string(event, "tool_name"), json_get(event, "parameters"));
	} else if (same(type, "error") && !same(json_get_string(event, "severity"), "warning")) {
		note_trouble(stream, json_get_string(event, "message"), 0);
	} else if (same(type, "result")) {
		read_gemini_result(stream, event);
	}
}

static void read_opencode_step(struct headless_stream *stream, json_object *part)
{
	json_object *tokens = json_get(part, "tokens"), *cache = json_get(tokens, "cache");
	if (tokens)
		add_usage(stream, count_at(tokens, "input") + count_at(cache, "write"),
			  count_at(cache, "read"),
			  count_at(tokens, "output") + count_at(tokens, "reasoning"));
	/* There is no closing event. */
	stream->finished = same(json_get_string(part, "reason"), "stop");
}

static void read_opencode(struct headless_stream *stream, const char *type, json_object *event)
{
	json_object *part = json_get(event, "part"), *error = json_get(event, "error");
	keep(stream, &stream->session, json_get_string(event, "sessionID"), MAX_NAME);
	if (same(type, "step_start")) {
		note_life(stream, stream->activity);
		stream->answer.len = 0;
	} else if (same(type, "text")) {
		note_text(stream, json_get_str(part, "text"), true);
	} else if (same(type, "tool_use")) {
		note_tool(stream, json_get_string(part, "tool"), json_get(json_get(part, "state"), "input"));
	} else if (same(type, "step_finish")) {
		read_opencode_step(stream, part);
	} else if (same(type, "error")) {
		const char *message = json_get_string(json_get(error, "data"), "message");
		note_trouble(stream, message ? message : json_get_string(error, "name"),
			     json_get_int(json_get(error, "data"), "statusCode"));
	}
}

void headless_stream_add(struct headless_stream *stream, struct str line)
{
	stream->answer.arena = stream->arena;
	struct arena scratch = { 0 };
	json_object *event = json_parse(&scratch, text_valid(&scratch, line), NULL);
	const char *type = json_get_string(event, "type");
	stream->events += type != NULL;
	if (stream->agent->id == AGENT_CLAUDE)
		read_claude(stream, &scratch, type, event);
	else if (stream->agent->id == AGENT_CODEX)
		read_codex(stream, type, event);
	else if (stream->agent->id == AGENT_GEMINI)
		read_gemini(stream, type, event);
	else
		read_opencode(stream, type, event);
	arena_free(&scratch);
}

void headless_stream_read(struct headless_stream *stream, struct str output, bool complete)
{
	stream->answer.arena = stream->arena;
	struct str rest = str_drop(output, stream->offset), line;
	while (stream->agent && rest.len && (str_cut(rest, "\n", &line, &rest) || complete)) {
		headless_stream_add(stream, line);
		stream->offset = output.len - rest.len;
	}
}
