/*
 * Gemini CLI: one document, or a log in which a message comes again each time it changes. What a rewind or a
 * patch takes out of the model's history did happen, so it stays.
 */
#include "agents/transcript/reading.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

/* The transcript has only a hash of its folder. The name is in a file above `chats`. */
static const char *recorded_root(struct reading *reading, const char *chats)
{
	const char *path =
		path_join(&reading->scratch, path_parent(&reading->scratch, chats), ".project_root");
	struct str root;
	return file_read(&reading->scratch, path, 4 * KB, &root, NULL)
		       ? str_dup(reading->arena, str_trim(root))
		       : NULL;
}

static void read_head(struct sketch *sketch, const struct cell *head)
{
	struct reading *reading = sketch->reading;
	const char *folder = path_parent(&reading->scratch, reading->path);
	const char *above = path_parent(&reading->scratch, folder);
	if (same(path_name(above), "chats")) {
		sketch->trajectory.parent = str_dup(reading->arena, str_of(path_name(folder)));
		folder = above;
	}
	if (same(path_name(folder), "chats"))
		sketch->trajectory.cwd = recorded_root(reading, folder);
	sketch_note_time(sketch, cell_time(cell_get(head, "startTime")));
}

/* A shell's output stands between lines that are new each time, such as the ID of its process. */
static struct str shell_output(struct str text, int *status)
{
	struct str body;
	if (str_skip(&text, "<untrusted_context>\n") && str_ends(text, "\n</untrusted_context>"))
		text.len -= strlen("\n</untrusted_context>");
	if (str_starts(text, "Command: ") && str_cut(text, "\nOutput: ", NULL, &body))
		text = body;
	else if (!str_skip(&text, "Output: "))
		return text;
	*status = 0;
	for (;;) {
		struct str line = text_tail(text, 1, KB), label = line;
		if (line.ptr == text.ptr || !str_cut(line, ": ", &label, NULL) ||
		    !(str_among(label, "Signal Error") || str_is(label, "Exit Code") ||
		      str_is(label, "Background PIDs") || str_is(label, "Process Group PGID")))
			return text;
		if (str_is(label, "Exit Code"))
			*status = status_after(line, "Exit Code: ");
		else if (str_is(label, "Signal") && !str_ends(line, "(none)"))
			*status = TRAJECTORY_NO_STATUS;
		text.len = (size_t)(line.ptr - text.ptr) - 1;
	}
}

static void read_result(struct sketch *sketch, struct trajectory_call *call, const struct cell *record)
{
	const struct cell *response = NULL;
	cell_each(part, cell_get(record, "result"))
		if (!response)
			response = cell_get(cell_get(part, "functionResponse"), "response");
	const struct cell *error = cell_get(response, "error");
	struct str state = cell_name(record, "status");
	if (!call || (!response && !str_among(state, "success error cancelled")))
		return;
	struct str output = reading_text(sketch->reading, error	     ? error
							  : response ? cell_get(response, "output")
								     : cell_get(record, "resultDisplay"));
	int status = TRAJECTORY_NO_STATUS;
	bool failed = error || str_among(state, "error cancelled");
	if (call->kind == TOOL_SHELL)
		output = shell_output(output, &status);
	bool is_open = call->kind == TOOL_SHELL && status == TRAJECTORY_NO_STATUS;
	sketch_end_call(sketch, call,
			failed || status > 0 ? CALL_FAILED
			: is_open	     ? CALL_UNKNOWN
					     : CALL_SUCCEEDED,
			failed && !status ? TRAJECTORY_NO_STATUS : status, output);
}

static void read_answer(struct sketch *sketch, const struct cell *message, int64_t time)
{
	const struct cell *tokens = cell_get(message, "tokens");
	int64_t input = cell_count(tokens, "input") + cell_count(tokens, "tool"),
		cached = cell_count(tokens, "cached");
	struct usage usage = { input > cached ? input - cached : 0, cached,
			       cell_count(tokens, "output") + cell_count(tokens, "thoughts"),
			       cell_has_count(tokens, "input", "output") };
	sketch_set_model(sketch, cell_get(message, "model"));
	struct trajectory_step *step = sketch_step(sketch, cell_name(message, "id"), SOURCE_AGENT, time);
	usage_raise(&step->usage, &usage);
	struct str text = reading_text(sketch->reading, cell_get(message, "content"));
	if (text.len > step->message.len) {
		step->message = str_of(NULL);
		sketch_say(sketch, step, text);
	}
	if (!step->reasoning.len)
		cell_each(thought, cell_get(message, "thoughts"))
			sketch_think(sketch, step, cell_get(thought, "description"));
	cell_each(record, cell_get(message, "toolCalls")) {
		struct str id = cell_name(record, "id");
		struct trajectory_call *call = sketch_add_call(sketch, step, id, cell_name(record, "name"),
							       cell_get(record, "args"));
		sketch_note_time(sketch, cell_time(cell_get(record, "timestamp")));
		read_result(sketch, call ? call : sketch_find_call(sketch, id), record);
	}
}

static bool read_message(struct sketch *sketch, const struct cell *message)
{
	struct str type = cell_name(message, "type"), id = cell_name(message, "id"), typed;
	int64_t time = cell_time(cell_get(message, "timestamp"));
	if (str_is(type, "gemini")) {
		read_answer(sketch, message, time);
		return true;
	}
	if (!str_among(type, "user info warning error"))
		return false;
	struct str text = reading_text(sketch->reading, cell_get(message, "content"));
	if (str_starts(text, "<hook_context>") && str_cut(text, "</hook_context>", NULL, &typed))
		text = str_trim(typed);
	if (!text.len || str_starts(text, "<session_context>") || sketch_find_step(sketch, id))
		return true;
	bool is_summary = str_starts(text, "<state_snapshot>");
	struct trajectory_step *step = sketch_step(
		sketch, id, str_is(type, "user") && !is_summary ? SOURCE_USER : SOURCE_SYSTEM, time);
	step->compacts = is_summary;
	step->interrupts = str_is(type, "info") && str_starts(text, "Request cancelled");
	sketch_say(sketch, step, text);
	return true;
}

/* A patch of a result that is known only shortens it for the model. */
static void read_patch(struct sketch *sketch, const struct cell *patch)
{
	cell_each(record, cell_get(patch, "toolCalls")) {
		struct trajectory_call *call = sketch_find_call(sketch, cell_name(record, "id"));
		if (call && call->end == CALL_UNKNOWN)
			read_result(sketch, call, record);
	}
}

static bool read_record(struct reading *reading, const struct cell *record)
{
	struct sketch *sketch = reading_session(reading, AGENT_GEMINI, cell_name(record, "sessionId"));
	const struct cell *set = cell_get(record, "$set"), *patch = cell_get(record, "$patch");
	if (cell_get(record, "type"))
		return read_message(sketch, record);
	if (cell_get(record, "sessionId"))
		read_head(sketch, record);
	cell_each(message, cell_get(set ? set : record, "messages"))
		reading->damage.unknown_records += !read_message(sketch, message);
	read_patch(sketch, patch);
	cell_each(update, cell_get(patch, "updates"))
		read_patch(sketch, update);
	return set || patch || cell_get(record, "sessionId") || cell_get(record, "$rewindTo");
}

static bool is_log(const struct cell *record)
{
	return (cell_get(record, "sessionId") &&
		(cell_get(record, "projectHash") || cell_get(record, "startTime"))) ||
	       (str_is(cell_name(record, "type"), "gemini") && cell_get(record, "id"));
}

static bool is_document(const struct cell *record)
{
	return cell_get(record, "sessionId") && cell_is_array(cell_get(record, "messages"));
}

const struct format gemini_transcript = { is_log, read_record };
const struct format gemini_document = { is_document, read_record, .is_document = true };
