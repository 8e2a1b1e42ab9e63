/* Claude Code: a line for each block of a message, among many of bookkeeping. */
#include "agents/transcript/reading.h"

static const char bookkeeping[] =
	"progress attachment summary file-history-snapshot queue-operation last-prompt custom-title ai-title "
	"agent-name agent-color agent-setting tag mode permission-mode pr-link worktree-state content-replacement "
	"attribution-snapshot saved_hook_context api-request api-request-route api-request-shape "
	"api-request-blob atis-latch tools-used call-started cost-state bridge-session";

static void read_answer(struct sketch *sketch, const struct cell *record, const struct cell *message)
{
	struct reading *reading = sketch->reading;
	const struct cell *content = cell_get(message, "content"), *usage = cell_get(message, "usage");
	int64_t time = cell_time(cell_get(record, "timestamp"));
	/* Claude Code words its own errors as the model's. */
	if (str_is(cell_name(message, "model"), "<synthetic>")) {
		sketch_say(sketch, sketch_add_step(sketch, SOURCE_SYSTEM, time),
			   reading_text(reading, content));
		return;
	}
	struct str id = real_id(cell_name(message, "id"));
	if (!id.len)
		id = real_id(cell_name(record, "requestId"));
	sketch_set_model(sketch, cell_get(message, "model"));
	sketch_note_time(sketch, time);
	struct trajectory_step *step =
		sketch_step(sketch, id.len ? id : cell_name(record, "uuid"), SOURCE_AGENT, time);
	struct usage counted = { cell_count(usage, "input_tokens") +
					 cell_count(usage, "cache_creation_input_tokens"),
				 cell_count(usage, "cache_read_input_tokens"),
				 cell_count(usage, "output_tokens"),
				 cell_has_count(usage, "input_tokens", "output_tokens") };
	usage_raise(&step->usage, &counted);
	sketch_say(sketch, step, reading_text(reading, content));
	cell_each(block, content) {
		struct str type = cell_name(block, "type");
		if (str_is(type, "tool_use"))
			sketch_add_call(sketch, step, cell_name(block, "id"), cell_name(block, "name"),
					cell_get(block, "input"));
		else if (str_is(type, "thinking"))
			sketch_think(sketch, step, cell_get(block, "thinking"));
	}
}

static void read_result(struct sketch *sketch, const struct cell *record, const struct cell *block)
{
	struct trajectory_call *call = sketch_find_call(sketch, cell_name(block, "tool_use_id"));
	const struct cell *content = cell_get(block, "content");
	bool failed = cell_is_true(cell_get(block, "is_error"));
	if (!call)
		return;
	/* Most of a transcript is the files that were read, and an outline needs only their digest. */
	if (!failed && call->kind != TOOL_SHELL && sketch->reading->visitor->depth == TRAJECTORY_OUTLINE) {
		sketch_end_call(sketch, call, CALL_SUCCEEDED, TRAJECTORY_NO_STATUS, cell_json(content));
		return;
	}
	struct str output = reading_text(sketch->reading, content), first = { 0 }, rest = output;
	if (!failed) {
		bool goes_on = str_starts(output, "Command running in background");
		sketch_end_call(sketch, call, goes_on ? CALL_UNKNOWN : CALL_SUCCEEDED,
				goes_on ? TRAJECTORY_NO_STATUS : 0, output);
		return;
	}
	str_next_line(&rest, &first);
	int status = status_after(first, "Exit code ");
	sketch_end_call(sketch, call, cell_get(record, "toolDenialKind") ? CALL_DENIED : CALL_FAILED, status,
			status == TRAJECTORY_NO_STATUS ? output : rest);
}

static struct str element(struct str text, const char *start, const char *end)
{
	struct str inside = { 0 };
	if (str_cut(text, start, NULL, &text))
		str_cut(text, end, &inside, NULL);
	return inside;
}

static bool is_from_program(const struct cell *record, struct str text)
{
	for (const char *const *tag = WORDS("<local-command-", "<system-reminder>", "<task-notification>",
					    "<bash-std", "Stop hook feedback:");
	     *tag; tag++)
		if (str_starts(text, *tag))
			return true;
	return cell_is_true(cell_get(record, "isMeta")) || cell_is_true(cell_get(record, "isSynthetic")) ||
	       cell_is_true(cell_get(record, "isCompactSummary"));
}

static void read_prompt(struct sketch *sketch, const struct cell *record, const struct cell *content)
{
	struct reading *reading = sketch->reading;
	int64_t time = cell_time(cell_get(record, "timestamp"));
	struct str text = reading_text(reading, content), id = cell_name(record, "uuid");
	if (!text.len || sketch_find_step(sketch, id))
		return;
	bool interrupts = str_starts(text, "[Request interrupted by user");
	struct trajectory_step *step = sketch_step(
		sketch, id, interrupts || is_from_program(record, text) ? SOURCE_SYSTEM : SOURCE_USER, time);
	step->interrupts = interrupts;
	struct str command =
		str_starts(text, "<command-") ? element(text, "<command-name>", "</") : str_of(NULL);
	if (command.len) /* as it was typed */
		text = str_trim(
			str_of(str_format(&reading->scratch, "%.*s %.*s", STR_ARG(command),
					  STR_ARG(element(text, "<command-args>", "</command-args>")))));
	sketch_say(sketch, step, text);
}

bool claude_read_message(struct sketch *sketch, const struct cell *record)
{
	struct str type = cell_name(record, "type");
	const struct cell *message = cell_get(record, "message");
	if (str_is(type, "assistant")) {
		read_answer(sketch, record, message);
	} else if (str_is(type, "user")) {
		sketch_note_time(sketch, cell_time(cell_get(record, "timestamp")));
		cell_each(block, cell_get(message, "content"))
			if (str_is(cell_name(block, "type"), "tool_result"))
				read_result(sketch, record, block);
		read_prompt(sketch, record, cell_get(message, "content"));
	} else if (!str_is(type, "system")) {
		return false;
	} else if (str_is(cell_name(record, "subtype"), "compact_boundary")) {
		int64_t time = cell_time(cell_get(record, "timestamp"));
		sketch_step(sketch, cell_name(record, "uuid"), SOURCE_SYSTEM, time)->compacts = true;
	}
	return true;
}

static bool read_record(struct reading *reading, const struct cell *record)
{
	struct str type = cell_name(record, "type");
	if (!str_among(type, "user assistant system"))
		return str_among(type, bookkeeping);
	struct sketch *sketch = reading_session(reading, AGENT_CLAUDE, cell_name(record, "sessionId"));
	if (cell_is_true(cell_get(record, "isSidechain"))) {
		struct str name = cell_name(record, "agentId");
		if (!name.len)
			name = str_of(str_format(&reading->scratch, "%.8s-subagents",
						 str_of(sketch->trajectory.session).ptr));
		sketch = reading_subagent(sketch, name);
	}
	struct trajectory *trajectory = &sketch->trajectory;
	if (!trajectory->version || !trajectory->cwd) {
		sketch_fill(sketch, &trajectory->version, cell_get(record, "version"));
		sketch_fill(sketch, &trajectory->cwd, cell_get(record, "cwd"));
		sketch_fill(sketch, &trajectory->branch, cell_get(record, "gitBranch"));
	}
	return claude_read_message(sketch, record);
}

static bool recognises(const struct cell *record)
{
	struct str type = cell_name(record, "type");
	if (str_among(type, "user assistant"))
		return cell_is_object(cell_get(record, "message"));
	return type.len && (cell_get(record, "sessionId") || cell_get(record, "leafUuid") ||
			    str_is(type, "file-history-snapshot"));
}

const struct format claude_transcript = { recognises, read_record };
