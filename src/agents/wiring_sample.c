#include "agents/wiring_sample.h"

static const struct dialect {
	const char *write_tool;
	const char *path_key; /* NULL if the tool takes a patch */
	const char *root_variable;
} dialects[AGENT_COUNT] = {
	[AGENT_CLAUDE] = { "Write", "file_path", "CLAUDE_PROJECT_DIR" },
	[AGENT_CODEX] = { "apply_patch" },
	[AGENT_GEMINI] = { "write_file", "file_path", "GEMINI_PROJECT_DIR" },
	[AGENT_OPENCODE] = { "write", "filePath" },
};

static void put_write(struct arena *arena, json_object *sample, const struct dialect *dialect,
		      const char *file)
{
	json_put_string(sample, "tool_name", dialect->write_tool);
	json_object *input = json_put_object(sample, "tool_input");
	if (dialect->path_key) {
		json_put_string(input, dialect->path_key, file);
		json_put_string(input, "content", "changed\n");
	} else {
		json_put_string(input, "command",
				str_format(arena,
					   "*** Begin Patch\n*** Add File: %s\n+changed\n*** End Patch",
					   file));
	}
}

const char *wiring_sample(struct arena *arena, const struct agent *agent, const struct wired_event *event,
			  const char *dir, const char *file)
{
	json_object *sample = json_new(arena);
	json_put_string(sample, "session_id", "doctor");
	json_put_string(sample, "cwd", dir);
	json_put_string(sample, "hook_event_name", event->name);
	switch (event->moment) {
	case MOMENT_SESSION_START:
		json_put_string(sample, "source", "startup");
		break;
	case MOMENT_PROMPT:
		json_put_string(sample, "prompt", "Change a file.");
		break;
	case MOMENT_BEFORE_TOOL:
	case MOMENT_AFTER_TOOL:
	case MOMENT_TOOL_FAILED:
		put_write(arena, sample, &dialects[agent->id], file);
		break;
	case MOMENT_STOP:
		json_put_bool(sample, "stop_hook_active", false);
		break;
	}
	return json_compact(arena, sample);
}

struct sample_reply wiring_sample_reply(struct arena *arena, struct str output)
{
	json_object *reply = json_parse(arena, output, NULL);
	bool refuses = same(json_get_string(reply, "decision"), "block");
	return (struct sample_reply){
		.understood = !str_trim(output).len || json_object_is_type(reply, json_type_object),
		.refusal = refuses ? json_get_str(reply, "reason").ptr : NULL,
		.context = json_get_string(json_get(reply, "hookSpecificOutput"), "additionalContext"),
	};
}

struct strings wiring_sample_env(struct arena *arena, const struct agent *agent, const char *root)
{
	struct strings env = { 0 };
	if (dialects[agent->id].root_variable)
		strings_add(arena, &env, str_format(arena, "%s=%s", dialects[agent->id].root_variable, root));
	return env;
}
