#include "agents/event.h"

#include <stdlib.h>

#include "agents/tool.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"

static const struct {
	char name[20];
	enum event_kind kind;
} events[] = {
	{ "PreToolUse", EVENT_BEFORE_TOOL },
	{ "BeforeTool", EVENT_BEFORE_TOOL },
	{ "PostToolUse", EVENT_AFTER_TOOL },
	{ "PostToolUseFailure", EVENT_AFTER_TOOL },
	{ "AfterTool", EVENT_AFTER_TOOL },
	{ "SessionStart", EVENT_SESSION_START },
	{ "UserPromptSubmit", EVENT_PROMPT },
	{ "BeforeAgent", EVENT_PROMPT },
	{ "Stop", EVENT_STOP },
	{ "AfterAgent", EVENT_STOP },
};

static void add_path(struct arena *arena, struct event *event, struct str path, bool replaced)
{
	const char *home = getenv("HOME");
	if (!path.len)
		return;
	const char *base = home && str_skip(&path, "~/") ? home : event->cwd;
	const char *absolute = path_join(arena, base, str_dup(arena, path));
	strings_add(arena, &event->tool.paths, absolute);
	if (replaced)
		strings_add(arena, &event->tool.replaced, absolute);
}

static void add_patched_paths(struct arena *arena, struct event *event, struct str patch)
{
	bool replaced;
	for (struct str path; tool_next_patched(&patch, &path, &replaced);)
		add_path(arena, event, path, replaced);
}

static void read_outcome(struct arena *arena, json_object *root, struct event *event)
{
	struct tool_call *tool = &event->tool;
	json_object *response = json_get(root, "tool_response");
	switch (event->agent->id) {
	case AGENT_CLAUDE:
		tool->failed = same(event->name, "PostToolUseFailure");
		tool->output = json_get_str(root, "error");
		break;
	case AGENT_CODEX:
		/* Codex gives no exit status, so the words must do. They only ever lead to a nudge. */
		tool->output = json_get_str(root, "tool_response");
		tool->failed =
			tool->kind == TOOL_SHELL &&
			regex_test(
				regex_builtin(
					arena,
					"(?i)(?<!\\b0 )(?:error\\b|\\bfail(?:ed)?\\b(?! 0)|not found|not ok)"),
				text_tail(tool->output, 20, 2 * KB));
		break;
	case AGENT_GEMINI:
		tool->output = json_get_str(response, "llmContent");
		tool->failed = json_get(response, "error") ||
			       (tool->kind == TOOL_SHELL && str_contains(tool->output, "\nExit Code: ") &&
				!str_contains(tool->output, "\nExit Code: 0"));
		break;
	default:
		tool->output = json_get_str(response, "output");
		tool->failed = json_get_int(response, "exit") != 0;
		break;
	}
}

static bool read_tool(struct arena *arena, json_object *root, struct event *event, struct error *err)
{
	event->tool.name = json_get_string(root, "tool_name");
	if (!event->tool.name)
		return error_fail(err, "it has no tool_name");
	const struct tool *tool = tool_find(event->agent, str_of(event->tool.name));
	json_object *input = event->input = json_get(root, "tool_input");
	event->tool.dir = event->cwd;
	if (!tool || (tool->has_other_uses && !json_get_string(input, tool->key))) {
		struct strings keys = json_keys(arena, input);
		vec_each(key, &keys)
			strings_add(arena, &event->tool.texts, json_get_str(input, *key).ptr);
		return true;
	}

	if (tool->dir_key[0] && json_get_str(input, tool->dir_key).len)
		event->tool.dir = path_join(arena, event->cwd, json_get_string(input, tool->dir_key));
	event->tool.kind = tool->kind;
	if (tool->kind != TOOL_READ && !json_get_string(input, tool->key))
		return error_fail(err, "its %s call has no %s", tool->name, tool->key);
	if (tool->kind == TOOL_SHELL)
		event->tool.command = json_get_str(input, tool->key);
	else if (tool->is_patch)
		add_patched_paths(arena, event, json_get_str(input, tool->key));
	else
		add_path(arena, event, json_get_str(input, tool->key), tool->replaces);
	if (event->kind == EVENT_AFTER_TOOL)
		read_outcome(arena, root, event);
	return true;
}

/* Headless, Gemini CLI puts the reply to the session's start before the prompt. */
static struct str as_typed(struct str prompt)
{
	struct str context, typed;
	return str_starts(prompt, "<hook_context>") && str_cut(prompt, "</hook_context>", &context, &typed)
		       ? typed
		       : prompt;
}

static void read_envelope(struct arena *arena, json_object *root, struct event *event)
{
	const char *session = json_get_string(root, "session_id"), *cwd = json_get_string(root, "cwd");
	event->name = json_get_string(root, "hook_event_name");
	event->session = session ? session : "unnamed";
	if (cwd && cwd[0])
		event->cwd = path_join(arena, event->cwd, cwd);
	event->from_subagent = json_get_str(root, "agent_id").len > 0;
	event->prompt = as_typed(json_get_str(root, "prompt"));
	for (size_t i = 0; i < COUNT_OF(events); i++)
		if (same(events[i].name, event->name))
			event->kind = events[i].kind;
}

/* The short members that agents put first, from a text that does not parse as a whole. */
static json_object *salvage_envelope(struct arena *arena, struct str text)
{
	struct regex *member =
		regex_builtin(arena, "\"(?:hook_event_name|session_id|cwd)\" *: *\"(?:[^\"\\\\]|\\\\.)*+\"");
	struct strings members = { 0 };
	for (struct regex_match match = { 0 }; regex_next(member, str_take(text, 8 * KB), &match);)
		strings_add(arena, &members, str_dup(arena, match.groups[0]));
	return json_parse(arena, str_of(str_format(arena, "{%s}", strings_join(arena, &members, ","))), NULL);
}

bool event_read(struct arena *arena, const struct agent *agent, struct str text, const char *cwd,
		struct event *event, struct error *err)
{
	*event = (struct event){ .agent = agent, .cwd = cwd };
	json_object *root = json_parse(arena, text, err);
	read_envelope(arena, root ? root : salvage_envelope(arena, text), event);
	if (!root)
		return false;
	if (!event->name)
		return error_fail(err, "it has no hook_event_name");
	return (event->kind != EVENT_BEFORE_TOOL && event->kind != EVENT_AFTER_TOOL) ||
	       read_tool(arena, root, event, err);
}

const char *event_call_text(struct arena *arena, const struct event *event)
{
	return event->tool.kind == TOOL_SHELL ? event->tool.command.ptr : json_compact(arena, event->input);
}

/* These three forms are the ones that every agent honours; docs/reference/hooks.md says why. */
const char *event_reply(struct arena *arena, const struct event *event, const struct reply *reply)
{
	if (!reply->refusal && !reply->context && !reply->notice)
		return "";
	json_object *root = json_new(arena);
	if (reply->refusal) {
		json_put_string(root, "decision", "block");
		json_put_string(root, "reason", reply->refusal);
	}
	if (reply->context) {
		json_object *specific = json_put_object(root, "hookSpecificOutput");
		json_put_string(specific, "hookEventName", event->name);
		json_put_string(specific, "additionalContext", reply->context);
	}
	if (reply->notice)
		json_put_string(root, "systemMessage", reply->notice);
	return str_format(arena, "%s\n", json_compact(arena, root));
}
