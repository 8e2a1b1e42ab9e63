/* OpenCode: messages made of parts, the same in an export, in the database and in the stream. */
#include "agents/transcript/reading.h"

static struct usage usage_in(const struct cell *tokens)
{
	const struct cell *cache = cell_get(tokens, "cache");
	struct usage usage = { cell_count(tokens, "input") + cell_count(cache, "write"),
			       cell_count(cache, "read"), cell_count(tokens, "output"),
			       cell_has_count(tokens, "input", "output") };
	/* Some versions count reasoning in the output as well, which shows in their total. */
	if (cell_count(tokens, "total") != usage.input + usage.cached + usage.output)
		usage.output += cell_count(tokens, "reasoning");
	return usage;
}

static void read_tool(struct sketch *sketch, struct trajectory_step *step, struct str own,
		      const struct cell *part)
{
	const struct cell *state = cell_get(part, "state");
	/* Some providers number the calls of each message anew, so the part's ID is the one to go by. */
	struct str id = cell_name(part, "callID");
	if (sketch_find_call(sketch, real_id(own)))
		return;
	struct trajectory_call *call = sketch_add_call(sketch, step, sketch_find_call(sketch, id) ? own : id,
						       cell_name(part, "tool"), cell_get(state, "input"));
	if (!call)
		return;
	sketch_alias_call(sketch, own, str_of(call->id));
	sketch_note_time(sketch, cell_time(cell_get(cell_get(state, "time"), "end")));
	int status = cell_status(cell_get(cell_get(state, "metadata"), "exit"));
	bool is_open = call->kind == TOOL_SHELL && status == TRAJECTORY_NO_STATUS;
	if (str_is(cell_name(state, "status"), "error"))
		sketch_end_call(sketch, call, CALL_FAILED, status,
				reading_text(sketch->reading, cell_get(state, "error")));
	else if (str_is(cell_name(state, "status"), "completed"))
		sketch_end_call(sketch, call,
				status > 0 ? CALL_FAILED
				: is_open  ? CALL_UNKNOWN
					   : CALL_SUCCEEDED,
				status, reading_text(sketch->reading, cell_get(state, "output")));
}

void opencode_read_part(struct sketch *sketch, struct trajectory_step *step, struct str id,
			const struct cell *part)
{
	struct str type = cell_name(part, "type");
	if (str_is(type, "text")) {
		bool is_typed = !cell_is_true(cell_get(part, "synthetic")) &&
				!cell_get(cell_get(part, "metadata"), "rein");
		if (step->source == SOURCE_SYSTEM && is_typed) {
			step->source = SOURCE_USER;
			step->message = str_of(NULL);
		}
		if (is_typed || step->source != SOURCE_USER)
			sketch_say(sketch, step, reading_text(sketch->reading, cell_get(part, "text")));
	} else if (str_is(type, "reasoning")) {
		sketch_think(sketch, step, cell_get(part, "text"));
	} else if (str_is(type, "tool")) {
		read_tool(sketch, step, id, part);
	} else if (str_is(type, "step-finish")) {
		struct usage usage = usage_in(cell_get(part, "tokens"));
		usage_add(&step->usage, &usage);
	} else if (str_is(type, "compaction")) {
		step->compacts = true;
	} else if (!str_among(type, "step-start patch snapshot file agent subtask retry")) {
		sketch->reading->damage.unknown_records++;
	}
}

struct trajectory_step *opencode_start_message(struct sketch *sketch, struct str id, const struct cell *info)
{
	if (sketch_find_step(sketch, id))
		return NULL;
	sketch_set_model(sketch, cell_get(info, "modelID"));
	sketch_fill(sketch, &sketch->trajectory.cwd, cell_get(cell_get(info, "path"), "cwd"));
	/* A prompt is the program's own until a part of it shows otherwise. */
	return sketch_step(sketch, id,
			   str_is(cell_name(info, "role"), "assistant") ? SOURCE_AGENT : SOURCE_SYSTEM,
			   cell_time(cell_get(cell_get(info, "time"), "created")));
}

void opencode_end_message(struct sketch *sketch, struct trajectory_step *step, const struct cell *info)
{
	/* In old versions a message has several steps, and its own count is only that of the last. */
	struct usage usage = usage_in(cell_get(info, "tokens"));
	int64_t time = cell_time(cell_get(cell_get(info, "time"), "completed"));
	usage_raise(&step->usage, &usage);
	sketch_note_time(sketch, time);
	if (str_is(cell_name(cell_get(info, "error"), "name"), "MessageAbortedError"))
		sketch_add_step(sketch, SOURCE_SYSTEM, time)->interrupts = true;
}

static bool read_export(struct reading *reading, const struct cell *root)
{
	const struct cell *head = cell_get(root, "info");
	struct sketch *sketch = reading_session(reading, AGENT_OPENCODE, cell_name(head, "id"));
	sketch_fill(sketch, &sketch->trajectory.cwd, cell_get(head, "directory"));
	sketch_fill(sketch, &sketch->trajectory.version, cell_get(head, "version"));
	sketch_fill(sketch, &sketch->trajectory.parent, cell_get(head, "parentID"));
	cell_each(message, cell_get(root, "messages")) {
		const struct cell *info = cell_get(message, "info");
		struct trajectory_step *step = opencode_start_message(sketch, cell_name(info, "id"), info);
		if (!step)
			continue;
		cell_each(part, cell_get(message, "parts"))
			opencode_read_part(sketch, step, cell_name(part, "id"), part);
		opencode_end_message(sketch, step, info);
		arena_free(&reading->scratch);
	}
	return head != NULL;
}

static bool recognises(const struct cell *root)
{
	return cell_get(cell_get(root, "info"), "id") && cell_is_array(cell_get(root, "messages"));
}

const struct format opencode_document = { recognises, read_export, .is_document = true };
