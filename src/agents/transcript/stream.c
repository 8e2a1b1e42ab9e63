/* The streams of headless runs. Their totals come from agents/headless_stream.h, and their steps from here.
 */
#include "agents/headless_stream.h"
#include "agents/transcript/codex.h"

struct run {
	struct headless_stream stream;
	struct buf answer; /* of the step in hand, where it comes in pieces */
};

static struct sketch *follow(struct reading *reading, enum agent_id agent, struct str session)
{
	struct sketch *sketch = reading_session(reading, agent, session);
	struct run *run = sketch->state;
	if (!run) {
		sketch->state = run = arena_new(reading->arena, struct run);
		*run = (struct run){ { reading->arena, &agents[agent] }, { reading->arena } };
	}
	headless_stream_add(&run->stream, reading->record);
	sketch->total = run->stream.usage;
	if (!sketch->model)
		sketch->model = run->stream.model;
	return sketch;
}

static bool read_claude(struct reading *reading, const struct cell *event)
{
	struct sketch *sketch = follow(reading, AGENT_CLAUDE, cell_name(event, "session_id"));
	struct str type = cell_name(event, "type"), caller = cell_name(event, "parent_tool_use_id");
	sketch_fill(sketch, &sketch->trajectory.cwd, cell_get(event, "cwd"));
	sketch_fill(sketch, &sketch->trajectory.version, cell_get(event, "claude_code_version"));
	if (str_is(type, "result") &&
	    !sketch->trajectory.steps.len) /* `--output-format json` has nothing else */
		sketch_say(sketch, sketch_add_step(sketch, SOURCE_AGENT, 0),
			   reading_text(reading, cell_get(event, "result")));
	return claude_read_message(caller.len ? reading_subagent(sketch, caller) : sketch, event) ||
	       str_among(type,
			 "result stream_event rate_limit_event tool_progress tool_use_summary auth_status");
}

static bool read_codex(struct reading *reading, const struct cell *event)
{
	struct sketch *sketch = follow(reading, AGENT_CODEX, cell_name(event, "thread_id"));
	const struct cell *item = cell_get(event, "item");
	struct str type = cell_name(event, "type"), kind = cell_name(item, "type");
	if (!item)
		return str_among(type, "thread.started turn.started turn.completed turn.failed error");
	if (!str_among(kind, "agent_message reasoning error todo_list")) {
		struct trajectory_call *call = sketch_find_call(sketch, cell_name(item, "id"));
		call = call ? call : codex_add_item(sketch, sketch_open_step(sketch, 0), item);
		if (str_is(type, "item.completed"))
			codex_read_item(sketch, call, item);
	} else if (str_is(type, "item.completed") && str_is(kind, "agent_message")) {
		sketch_say(sketch, sketch_open_step(sketch, 0),
			   reading_text(reading, cell_get(item, "text")));
	} else if (str_is(type, "item.completed") && str_is(kind, "reasoning")) {
		sketch_think(sketch, sketch_open_step(sketch, 0), cell_get(item, "text"));
	}
	return true;
}

static void read_gemini_piece(struct sketch *sketch, const struct cell *content, int64_t time)
{
	struct run *run = sketch->state;
	struct trajectory_step *step = sketch_open_step(sketch, time);
	if (!step->message.len)
		run->answer = (struct buf){ .arena = sketch->reading->arena };
	cell_add_text(&run->answer, content);
	step->message = buf_str(&run->answer);
}

/* The stream calls a command a success whatever its status was. */
static void read_gemini_result(struct sketch *sketch, const struct cell *event)
{
	struct trajectory_call *call = sketch_find_call(sketch, cell_name(event, "tool_id"));
	const struct cell *error = cell_get(event, "error");
	enum call_end end = str_is(cell_name(error, "type"), "policy_violation") ? CALL_DENIED
			    : !str_is(cell_name(event, "status"), "success")	 ? CALL_FAILED
			    : call && call->kind == TOOL_SHELL			 ? CALL_UNKNOWN
										 : CALL_SUCCEEDED;
	sketch_end_call(sketch, call, end, TRAJECTORY_NO_STATUS,
			reading_text(sketch->reading,
				     error ? cell_get(error, "message") : cell_get(event, "output")));
}

static bool read_gemini(struct reading *reading, const struct cell *event)
{
	struct sketch *sketch = follow(reading, AGENT_GEMINI, cell_name(event, "session_id"));
	struct str type = cell_name(event, "type");
	int64_t time = cell_time(cell_get(event, "timestamp"));
	sketch_note_time(sketch, time);
	if (str_is(cell_name(event, "role"), "assistant"))
		read_gemini_piece(sketch, cell_get(event, "content"), time);
	else if (str_is(type, "message"))
		sketch_say(sketch, sketch_add_step(sketch, SOURCE_USER, time),
			   reading_text(reading, cell_get(event, "content")));
	else if (str_is(type, "error"))
		sketch_say(sketch, sketch_add_step(sketch, SOURCE_SYSTEM, time),
			   reading_text(reading, cell_get(event, "message")));
	else if (str_is(type, "tool_use"))
		sketch_add_call(sketch, sketch_open_step(sketch, time), cell_name(event, "tool_id"),
				cell_name(event, "tool_name"), cell_get(event, "parameters"));
	else if (str_is(type, "tool_result"))
		read_gemini_result(sketch, event);
	else
		return str_among(type, "init result");
	return true;
}

static bool read_opencode(struct reading *reading, const struct cell *event)
{
	struct sketch *sketch = follow(reading, AGENT_OPENCODE, cell_name(event, "sessionID"));
	const struct cell *part = cell_get(event, "part");
	int64_t time = cell_time(cell_get(event, "timestamp"));
	sketch_note_time(sketch, time);
	if (part)
		opencode_read_part(sketch,
				   sketch_step(sketch, cell_name(part, "messageID"), SOURCE_AGENT, time),
				   cell_name(part, "id"), part);
	return part || cell_get(event, "error");
}

static bool is_claude(const struct cell *event)
{
	return cell_get(event, "session_id") && !cell_get(event, "sessionId") &&
	       str_among(cell_name(event, "type"), "system assistant user result");
}

static bool is_codex(const struct cell *event)
{
	return str_among(cell_name(event, "type"), "thread.started turn.started item.started item.completed");
}

static bool is_gemini(const struct cell *event)
{
	return str_is(cell_name(event, "type"), "init") && cell_get(event, "session_id");
}

static bool is_opencode(const struct cell *event)
{
	return cell_get(event, "sessionID") && cell_get(event, "type") &&
	       (cell_get(event, "part") || cell_get(event, "error"));
}

const struct format claude_stream = { is_claude, read_claude, .is_secondary = true };
const struct format codex_stream = { is_codex, read_codex, .is_secondary = true };
const struct format gemini_stream = { is_gemini, read_gemini, .is_secondary = true };
const struct format opencode_stream = { is_opencode, read_opencode, .is_secondary = true };
