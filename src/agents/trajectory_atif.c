/* Writing ATIF. */
#include <strings.h>

#include "agents/trajectory.h"
#include "base/clock.h"
#include "base/json.h"
#include "base/text.h"
#include "core/secret.h"

static void put_text(json_object *parent, const char *key, struct str text)
{
	struct arena scratch = { 0 };
	struct str masked = text_valid(&scratch, secret_mask(&scratch, text));
	json_object *value =
		arena_require(json_object_new_string_len(masked.len ? masked.ptr : "", (int)masked.len));
	if (key)
		json_object_object_add(parent, key, value);
	else
		json_object_array_add(parent, value);
	arena_free(&scratch);
}

static void put_name(json_object *parent, const char *key, const char *name)
{
	if (name)
		put_text(parent, key, str_of(name));
}

static bool names_secret(struct arena *arena, const char *key)
{
	struct str probe = str_of(str_format(arena, "%s=value", key));
	return !str_ends(secret_mask(arena, probe), "=value") ||
	       strcasecmp(probe.ptr, "authorization=value") == 0;
}

static void put_masked(struct arena *arena, json_object *parent, const char *key, json_object *value);

static void put_members(struct arena *arena, json_object *copy, json_object *object)
{
	struct strings keys = json_keys(arena, object);
	vec_each(key, &keys) {
		json_object *member = json_get(object, *key);
		const char *name = str_dup(arena, secret_mask(arena, str_of(*key)));
		if (json_string(member) && names_secret(arena, *key))
			json_put_string(copy, name, "***");
		else
			put_masked(arena, copy, name, member);
	}
}

static void put_masked(struct arena *arena, json_object *parent, const char *key, json_object *value)
{
	if (json_object_is_type(value, json_type_object)) {
		put_members(arena, json_put_object(parent, key), value);
	} else if (json_object_is_type(value, json_type_array)) {
		json_object *copy = json_put_array(parent, key);
		for (size_t i = 0; i < json_length(value); i++)
			put_masked(arena, copy, NULL, json_at(value, i));
	} else if (json_string(value)) {
		put_text(parent, key,
			 (struct str){ json_string(value), (size_t)json_object_get_string_len(value) });
	} else if (key) {
		json_object_object_add(parent, key, json_object_get(value));
	} else {
		json_object_array_add(parent, json_object_get(value));
	}
}

static void put_call(json_object *calls, json_object *results, const struct trajectory_call *call)
{
	struct arena scratch = { 0 };
	json_object *item = json_put_object(calls, NULL), *result = json_put_object(results, NULL);
	put_name(item, "tool_call_id", call->id);
	put_name(item, "function_name", call->name);
	put_members(&scratch, json_put_object(item, "arguments"),
		    json_parse(&scratch, call->arguments, NULL));
	if (call->kind == TOOL_SHELL)
		put_text(json_put_object(item, "extra"), "command", call->command);
	if (call->paths.len) {
		json_object *paths = json_put_array(json_put_object(item, "extra"), "paths");
		vec_each(path, &call->paths)
			put_name(paths, NULL, *path);
	}
	put_name(result, "source_call_id", call->id);
	put_text(result, "content", call->output);
	json_object *extra = json_put_object(result, "extra");
	json_put_string(extra, "outcome", call_end_name(call->end));
	if (call->ended)
		json_put_string(extra, "ended", clock_format(&scratch, call->ended));
	if (call->status != TRAJECTORY_NO_STATUS)
		json_put_int(extra, "exit_code", call->status);
	arena_free(&scratch);
}

static void put_usage(struct arena *arena, json_object *metrics, const char *prefix,
		      const struct usage *usage)
{
	json_put_int(metrics, str_format(arena, "%sprompt_tokens", prefix), usage->input + usage->cached);
	json_put_int(metrics, str_format(arena, "%scompletion_tokens", prefix), usage->output);
	json_put_int(metrics, str_format(arena, "%scached_tokens", prefix), usage->cached);
}

static void put_step(struct arena *arena, json_object *steps, const struct trajectory_step *step)
{
	json_object *item = json_put_object(steps, NULL);
	json_put_int(item, "step_id", (int64_t)json_length(steps));
	if (step->time)
		json_put_string(item, "timestamp", clock_format(arena, step->time));
	json_put_string(item, "source", step_source_name(step->source));
	put_name(item, "model_name", step->model);
	put_text(item, "message", step->message);
	if (step->reasoning.len)
		put_text(item, "reasoning_content", step->reasoning);
	if (step->calls.len) {
		json_object *calls = json_put_array(item, "tool_calls");
		json_object *results = json_put_array(json_put_object(item, "observation"), "results");
		vec_each(call, &step->calls)
			put_call(calls, results, call);
	}
	if (step->usage.known)
		put_usage(arena, json_put_object(item, "metrics"), "", &step->usage);
	if (step->compacts || step->interrupts) {
		json_object *extra = json_put_object(item, "extra");
		json_put_bool(extra, "compacts", step->compacts);
		json_put_bool(extra, "interrupts", step->interrupts);
	}
}

json_object *trajectory_to_atif(struct arena *arena, const struct trajectory *trajectory)
{
	json_object *root = json_new(arena);
	json_put_string(root, "schema_version", "ATIF-v1.7");
	put_name(root, "session_id", trajectory->session);
	put_name(root, "trajectory_id", trajectory->session);
	json_object *agent = json_put_object(root, "agent");
	put_name(agent, "name", trajectory->agent);
	put_name(agent, "version", trajectory->version ? trajectory->version : "unknown");
	put_name(agent, "model_name", trajectory->model);
	json_object *steps = json_put_array(root, "steps");
	vec_each(step, &trajectory->steps)
		put_step(arena, steps, step);
	json_object *totals = json_put_object(root, "final_metrics");
	if (trajectory->usage.known)
		put_usage(arena, totals, "total_", &trajectory->usage);
	json_put_int(totals, "total_steps", (int64_t)trajectory->steps.len);
	json_object *extra = json_put_object(root, "extra");
	put_name(extra, "parent", trajectory->parent);
	put_name(extra, "cwd", trajectory->cwd);
	put_name(extra, "branch", trajectory->branch);
	json_put_bool(extra, "totals_are_own", true);
	return root;
}
