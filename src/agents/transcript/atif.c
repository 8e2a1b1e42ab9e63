/* ATIF 1.x. What it has no field for is taken from `extra`, where trajectory_to_atif puts it. */
#include "agents/transcript/reading.h"

static struct usage usage_in(const struct cell *metrics, const char *prompt, const char *cached,
			     const char *completion)
{
	int64_t all = cell_count(metrics, prompt), hits = cell_count(metrics, cached);
	return (struct usage){ all > hits ? all - hits : 0, hits, cell_count(metrics, completion),
			       cell_has_count(metrics, prompt, completion) };
}

static enum call_end end_in(const struct cell *extra, int status)
{
	for (enum call_end end = CALL_UNKNOWN; end <= CALL_DENIED; end++)
		if (str_is(cell_name(extra, "outcome"), call_end_name(end)))
			return end;
	if (status > 0 || cell_is_true(cell_get(extra, "is_error")))
		return CALL_FAILED;
	return status == 0 || cell_get(extra, "is_error") ? CALL_SUCCEEDED : CALL_UNKNOWN;
}

static void read_result(struct sketch *sketch, struct trajectory_step *step, const struct cell *result)
{
	const struct cell *extra = cell_get(result, "extra"), *id = cell_get(result, "source_call_id");
	struct trajectory_call *call = NULL;
	struct str name = cell_text(&sketch->reading->scratch, id);
	vec_each(own, &step->calls)
		if (!id || str_is(name, own->id))
			call = own;
	struct str output = reading_text(sketch->reading, cell_get(result, "content"));
	sketch_note_time(sketch, cell_time(cell_get(extra, "ended")));
	int status = cell_status(cell_get(extra, "exit_code"));
	sketch_end_call(sketch, call ? call : sketch_find_call(sketch, name), end_in(extra, status), status,
			output);
}

static void read_call(struct sketch *sketch, struct trajectory_step *step, const struct cell *record)
{
	const struct cell *extra = cell_get(record, "extra");
	struct arena *scratch = &sketch->reading->scratch;
	struct str id = cell_text(scratch, cell_get(record, "tool_call_id"));
	/* An ID need only be unique in its step. */
	if (sketch_find_call(sketch, id))
		sketch_alias_call(sketch, id, str_of(NULL));
	struct trajectory_call *call =
		sketch_add_call(sketch, step, id, cell_text(scratch, cell_get(record, "function_name")),
				cell_get(record, "arguments"));
	if (!call->paths.len)
		cell_each(path, cell_get(extra, "paths"))
			sketch_add_path(sketch, call, cell_text(scratch, path));
	if (call->kind == TOOL_SHELL && cell_get(extra, "command")) {
		call->command = cell_text(sketch->reading->arena, cell_get(extra, "command"));
		call->input_digest = table_hash(call->command);
	}
}

static void read_step(struct sketch *sketch, const struct cell *record, const char *usual_model)
{
	const struct cell *extra = cell_get(record, "extra");
	enum step_source source = SOURCE_SYSTEM;
	while (source <= SOURCE_AGENT && !str_is(cell_name(record, "source"), step_source_name(source)))
		source++;
	if (source > SOURCE_AGENT) {
		sketch->reading->damage.unknown_records++;
		return;
	}
	sketch->model = usual_model;
	sketch_set_model(sketch, cell_get(record, "model_name"));
	bool is_copy = cell_is_true(cell_get(record, "is_copied_context"));
	struct trajectory_step *step = sketch_add_step(sketch, is_copy ? SOURCE_SYSTEM : source,
						       cell_time(cell_get(record, "timestamp")));
	sketch_say(sketch, step, reading_text(sketch->reading, cell_get(record, "message")));
	if (is_copy)
		return;
	sketch_think(sketch, step, cell_get(record, "reasoning_content"));
	step->usage =
		usage_in(cell_get(record, "metrics"), "prompt_tokens", "cached_tokens", "completion_tokens");
	step->compacts = cell_is_true(cell_get(extra, "compacts")) || cell_get(extra, "context_management");
	step->interrupts = cell_is_true(cell_get(extra, "interrupts"));
	cell_each(call, cell_get(record, "tool_calls"))
		read_call(sketch, step, call);
	cell_each(result, cell_get(cell_get(record, "observation"), "results"))
		read_result(sketch, step, result);
}

static const char *agent_name(struct reading *reading, const struct cell *name)
{
	struct str text = cell_text(reading->arena, name);
	if (str_is(text, "claude-code"))
		return agents[AGENT_CLAUDE].name;
	if (str_is(text, "gemini-cli"))
		return agents[AGENT_GEMINI].name;
	return text.len ? text.ptr : "unknown";
}

static void read_trajectory(struct reading *reading, const struct cell *root, const char *parent)
{
	const struct cell *agent = cell_get(root, "agent"), *extra = cell_get(root, "extra");
	struct sketch *sketch =
		reading_add_sketch(reading, agent_name(reading, cell_get(agent, "name")), str_of(NULL));
	struct trajectory *trajectory = &sketch->trajectory;
	const char *model = NULL;
	trajectory->parent = parent;
	/* A subagent may share its session with the one that started it. */
	sketch_fill(sketch, &trajectory->session, cell_get(root, parent ? "trajectory_id" : "session_id"));
	sketch_fill(sketch, &trajectory->session, cell_get(root, parent ? "session_id" : "trajectory_id"));
	sketch_fill(sketch, &trajectory->version, cell_get(agent, "version"));
	sketch_fill(sketch, &trajectory->parent, cell_get(extra, "parent"));
	sketch_fill(sketch, &trajectory->cwd, cell_get(extra, "cwd"));
	sketch_fill(sketch, &trajectory->branch, cell_get(extra, "branch"));
	sketch_fill(sketch, &model, cell_get(agent, "model_name"));
	cell_each(step, cell_get(root, "steps")) {
		read_step(sketch, step, model);
		arena_free(&reading->scratch);
	}
	sketch->model = model;
	/* Totals may take in subagents and copied context, so they count only where no step has a share. */
	bool steps_count = false;
	vec_each(step, &trajectory->steps)
		steps_count |= step->usage.known;
	if (!steps_count || cell_is_true(cell_get(extra, "totals_are_own")))
		sketch->total = usage_in(cell_get(root, "final_metrics"), "total_prompt_tokens",
					 "total_cached_tokens", "total_completion_tokens");
	cell_each(subagent, cell_get(root, "subagent_trajectories"))
		read_trajectory(reading, subagent, trajectory->session ? trajectory->session : "unnamed");
}

static bool recognises(const struct cell *root)
{
	return str_starts(cell_name(root, "schema_version"), "ATIF-v1.");
}

static bool read_document(struct reading *reading, const struct cell *root)
{
	if (!recognises(root))
		return false;
	reading_flush(reading, false);
	read_trajectory(reading, root, NULL);
	return true;
}

const struct format atif_document = { recognises, read_document, .is_document = true, .is_secondary = true };
