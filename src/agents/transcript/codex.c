/* Codex: what went to and from the model, mixed with events that tell the same again with more detail. */
#include "agents/transcript/codex.h"

#define HEADER_REACH 300

struct rollout {
	struct usage counted; /* the last running total */
	bool counts_from_zero; /* no earlier file has a share in that total */
	bool has_usage_records; /* which make the running totals redundant */
	struct table responses;
	struct script script;
};

static struct rollout *rollout_of(struct sketch *sketch)
{
	if (!sketch->state)
		sketch->state = arena_new(sketch->reading->arena, struct rollout);
	return sketch->state;
}

static void read_meta(struct reading *reading, const struct cell *meta)
{
	/* A fork goes on with the head of the session that it copies. */
	const struct sketch *current = reading->sketches.len ? reading->sketches.items[0] : NULL;
	if (current && current->trajectory.session && !current->trajectory.steps.len)
		return;
	struct sketch *sketch = reading_session(reading, AGENT_CODEX, cell_name(meta, "id"));
	struct trajectory *trajectory = &sketch->trajectory;
	const struct cell *spawn = cell_get(cell_get(cell_get(meta, "source"), "subagent"), "thread_spawn");
	sketch_fill(sketch, &trajectory->cwd, cell_get(meta, "cwd"));
	sketch_fill(sketch, &trajectory->version, cell_get(meta, "cli_version"));
	sketch_fill(sketch, &trajectory->branch, cell_get(cell_get(meta, "git"), "branch"));
	sketch_fill(sketch, &trajectory->parent, cell_get(spawn ? spawn : meta, "parent_thread_id"));
	sketch_note_time(sketch, cell_time(cell_get(meta, "timestamp")));
	rollout_of(sketch)->counts_from_zero = !trajectory->parent && !cell_get(meta, "forked_from_id");
	reading->unwanted = trajectory->cwd && !reading_wants(reading, trajectory->cwd);
}

static struct usage usage_in(const struct cell *usage)
{
	int64_t input = cell_count(usage, "input_tokens"), cached = cell_count(usage, "cached_input_tokens");
	return (struct usage){ input > cached ? input - cached : 0, cached,
			       cell_count(usage, "output_tokens"),
			       cell_has_count(usage, "input_tokens", "output_tokens") };
}

static struct str usage_name(struct sketch *sketch, struct usage usage)
{
	return str_of(str_format(&sketch->reading->scratch, "%lld/%lld/%lld", (long long)usage.input,
				 (long long)usage.cached, (long long)usage.output));
}

/* The count comes after the response, and in some versions after the results of its calls. */
static void charge(struct sketch *sketch, struct usage usage, struct str id, int64_t time)
{
	struct trajectory_step *step = NULL;
	for (size_t i = sketch->trajectory.steps.len; i-- && !step;)
		if (sketch->trajectory.steps.items[i].source == SOURCE_AGENT)
			step = &sketch->trajectory.steps.items[i];
	if (!step)
		step = sketch_add_step(sketch, SOURCE_AGENT, time);
	usage_add(&step->usage, &usage);
	sketch_identify(sketch, step, id);
}

static void read_running_total(struct sketch *sketch, const struct cell *info, int64_t time)
{
	struct rollout *rollout = rollout_of(sketch);
	struct usage before = rollout->counted, total = usage_in(cell_get(info, "total_token_usage"));
	struct usage more = { total.input - before.input, total.cached - before.cached,
			      total.output - before.output, true };
	if (!total.known || rollout->has_usage_records)
		return;
	rollout->counted = total;
	bool restarted = more.input < 0 || more.cached < 0 || more.output < 0;
	if (restarted || (!before.known && !rollout->counts_from_zero))
		more = usage_in(cell_get(info, "last_token_usage"));
	if (more.input || more.cached || more.output)
		charge(sketch, more, usage_name(sketch, total), time);
}

static void read_usage_record(struct sketch *sketch, const struct cell *payload, int64_t time)
{
	struct rollout *rollout = rollout_of(sketch);
	struct arena *arena = sketch->reading->arena;
	struct str response = cell_name(payload, "response_id");
	struct str total = usage_name(sketch, usage_in(cell_get(payload, "thread_token_usage")));
	void **seen = table_put(arena, &rollout->responses,
				str_of(str_format(arena, "%.*s %s", STR_ARG(response), total.ptr)));
	if (!*seen || !response.len)
		charge(sketch, usage_in(cell_get(payload, "usage")), response, time);
	*seen = rollout;
	rollout->has_usage_records = true;
}

static void read_message(struct sketch *sketch, const struct cell *message, int64_t time)
{
	struct str role = cell_name(message, "role"), folder;
	struct str text = reading_text(sketch->reading, cell_get(message, "content"));
	if (str_is(role, "assistant")) {
		sketch_say(sketch, sketch_open_step(sketch, time), text);
		return;
	}
	if (!sketch->trajectory.cwd && str_starts(text, "<environment_context>") &&
	    str_cut(text, "<cwd>", NULL, &folder) && str_cut(folder, "</cwd>", &folder, NULL))
		sketch->trajectory.cwd = str_dup(sketch->reading->arena, folder);
	/* Instructions are the same in every session, and would bury what happened in this one. */
	const struct cell *kinds = cell_get(cell_get(message, "internal_chat_message_metadata_passthrough"),
					    "content_item_kinds");
	if (!str_is(role, "user") || !text.len || str_starts(text, "# AGENTS.md instructions") ||
	    str_contains(cell_json(kinds), "environment_context") ||
	    str_starts(text, "<environment_context>") || str_starts(text, "<user_instructions>") ||
	    str_starts(text, "<turn_aborted>"))
		return;
	bool is_typed =
		text.ptr[0] != '<' || str_starts(text, "<image") || str_contains(cell_json(kinds), "\"user.");
	sketch_say(sketch, sketch_add_step(sketch, is_typed ? SOURCE_USER : SOURCE_SYSTEM, time), text);
}

static void read_call(struct sketch *sketch, struct str type, const struct cell *item, int64_t time)
{
	struct arena *scratch = &sketch->reading->scratch;
	struct str id = cell_name(item, "call_id"), name = cell_name(item, "name");
	const struct cell *input = cell_get(item, "arguments");
	if (cell_is_string(input)) {
		const struct cell *parsed = tape_parse(scratch, cell_text(scratch, input));
		input = parsed ? parsed : input;
	} else if (!input) {
		input = cell_get(item, "input") ? cell_get(item, "input") : cell_get(item, "action");
	}
	if (!name.len)
		name = str_take(type, type.len - strlen("_call"));
	if (sketch_find_call(sketch, real_id(id)))
		return;
	struct trajectory_step *step = sketch_open_step(sketch, time);
	struct trajectory_call *call = sketch_add_call(sketch, step, id, name, input);
	sketch_identify(sketch, step, id);
	if (str_is(type, "web_search_call") && str_is(cell_name(item, "status"), "completed"))
		call->end = CALL_SUCCEEDED;
	else if (str_is(name, "exec") && cell_is_string(input))
		codex_start_script(sketch, &rollout_of(sketch)->script, call, input);
	else if (str_is(name, "write_stdin"))
		sketch_alias_call(sketch, codex_alias(sketch, "poll", id),
				  codex_alias(sketch, "process", cell_json(cell_get(input, "session_id"))));
}

static void end_with_status(struct sketch *sketch, struct trajectory_call *call, int status,
			    struct str output)
{
	sketch_end_call(sketch, call, status ? CALL_FAILED : CALL_SUCCEEDED, status, output);
}

/* The result is text for the model, in a form that depends on the tool and on the version. */
static void read_output(struct sketch *sketch, const struct cell *item)
{
	struct arena *scratch = &sketch->reading->scratch;
	struct str id = cell_name(item, "call_id"), header = { 0 }, body, process;
	const struct cell *output = cell_get(item, "output");
	struct str text =
		reading_text(sketch->reading, cell_is_object(output) ? cell_get(output, "content") : output);
	struct trajectory_call *call = sketch_find_call(sketch, id);
	if (codex_end_script(sketch, &rollout_of(sketch)->script, id, text) || !call ||
	    call->end != CALL_UNKNOWN)
		return;
	const struct cell *wrapped = str_starts(text, "{\"output\":") ? tape_parse(scratch, text) : NULL;
	int status = cell_status(cell_get(cell_get(wrapped, "metadata"), "exit_code"));
	if (status != TRAJECTORY_NO_STATUS) {
		end_with_status(sketch, call, status, cell_text(scratch, cell_get(wrapped, "output")));
		return;
	}
	if (!str_cut(str_take(text, HEADER_REACH), "\nOutput:", &header, NULL)) {
		bool failed = call->kind == TOOL_SHELL || is_denial(text) ||
			      str_starts(text, "unsupported call") || str_starts(text, "failed to ") ||
			      str_starts(text, "aborted") ||
			      (call->kind == TOOL_EDIT && !str_contains(text, "Success."));
		sketch_end_call(sketch, call, failed ? CALL_FAILED : CALL_SUCCEEDED, status, text);
		return;
	}
	body = str_drop(text, header.len + strlen("\nOutput:\n"));
	status = status_after(header, "Exit code: ");
	if (status == TRAJECTORY_NO_STATUS)
		status = status_after(header, "Process exited with code ");
	struct trajectory_call *polled = sketch_find_call(sketch, codex_alias(sketch, "poll", id));
	if (polled && polled->end == CALL_UNKNOWN && status != TRAJECTORY_NO_STATUS)
		end_with_status(sketch, polled, status, body);
	if (call->kind != TOOL_SHELL && call->kind != TOOL_EDIT)
		sketch_end_call(sketch, call, CALL_SUCCEEDED, TRAJECTORY_NO_STATUS, body);
	else if (status != TRAJECTORY_NO_STATUS)
		end_with_status(sketch, call, status, body);
	else
		sketch_end_call(sketch, call, CALL_UNKNOWN, status, body);
	if (call->kind == TOOL_SHELL && str_cut(header, "Process running with session ID ", NULL, &process)) {
		str_cut(process, "\n", &process, NULL);
		sketch_alias_call(sketch, codex_alias(sketch, "process", process), id);
	}
}

static bool read_item(struct sketch *sketch, const struct cell *item, int64_t time)
{
	struct str type = cell_name(item, "type");
	if (str_is(type, "message"))
		read_message(sketch, item, time);
	else if (str_is(type, "reasoning"))
		sketch_think(sketch, sketch_open_step(sketch, time), cell_get(item, "summary"));
	else if (str_ends(type, "_call"))
		read_call(sketch, type, item, time);
	else if (str_ends(type, "_output"))
		read_output(sketch, item);
	else
		return str_among(
			type, "additional_tools ghost_snapshot compaction compaction_summary agent_message");
	return true;
}

static void read_event(struct sketch *sketch, const struct cell *event, int64_t time)
{
	struct str type = cell_name(event, "type");
	const struct cell *item = cell_get(event, "item");
	if (str_is(type, "token_count")) {
		read_running_total(sketch, cell_get(event, "info"), time);
	} else if (str_is(type, "turn_aborted") && str_is(cell_name(event, "reason"), "interrupted")) {
		sketch_add_step(sketch, SOURCE_SYSTEM, time)->interrupts = true;
	} else if (str_is(type, "error")) {
		sketch_say(sketch, sketch_add_step(sketch, SOURCE_SYSTEM, time),
			   reading_text(sketch->reading, cell_get(event, "message")));
	} else if (str_is(type, "exec_command_end")) {
		codex_read_item(sketch, sketch_find_call(sketch, cell_name(event, "call_id")), event);
	} else if (str_is(type, "item_completed") && codex_is_call(item)) {
		struct trajectory_call *call = sketch_find_call(sketch, cell_name(item, "id"));
		codex_read_item(sketch,
				call ? call : codex_scripted_call(sketch, &rollout_of(sketch)->script, item),
				item);
	}
}

/* Until the autumn of 2025, a file had a bare head, and bare items after it. */
static bool is_old_head(const struct cell *record)
{
	bool has_instructions = false;
	cell_each_key(key, record)
		has_instructions |= str_is(cell_raw(key), "instructions");
	return has_instructions && cell_get(record, "id") && cell_get(record, "timestamp");
}

static bool read_record(struct reading *reading, const struct cell *record)
{
	struct str type = cell_name(record, "type");
	const struct cell *payload = cell_get(record, "payload");
	int64_t time = cell_time(cell_get(record, "timestamp"));
	if (str_is(type, "session_meta") || (!type.len && is_old_head(record))) {
		read_meta(reading, payload ? payload : record);
		return true;
	}
	struct sketch *sketch = reading_session(reading, AGENT_CODEX, str_of(NULL));
	sketch_note_time(sketch, time);
	if (!payload)
		return cell_get(record, "record_type") || read_item(sketch, record, time);
	if (str_is(type, "response_item"))
		return read_item(sketch, payload, time);
	if (str_is(type, "event_msg")) {
		read_event(sketch, payload, time);
	} else if (str_is(type, "token_usage_record")) {
		read_usage_record(sketch, payload, time);
	} else if (str_is(type, "turn_context")) {
		sketch_set_model(sketch, cell_get(payload, "model"));
		sketch_fill(sketch, &sketch->trajectory.cwd, cell_get(payload, "cwd"));
	} else if (str_is(type, "compacted")) {
		sketch_add_step(sketch, SOURCE_SYSTEM, time)->compacts = true;
	} else {
		return str_is(type, "world_state");
	}
	return true;
}

static bool recognises(const struct cell *record)
{
	return is_old_head(record) ||
	       (cell_is_object(cell_get(record, "payload")) &&
		str_among(cell_name(record, "type"), "session_meta response_item event_msg turn_context"));
}

const struct format codex_transcript = { recognises, read_record };
