#include "agents/wiring.h"

#include "base/file.h"
#include "base/json_edit.h"
#include "base/path.h"
#include "base/regex.h"

#define QUICK_TIMEOUT 60
#define CHECK_TIMEOUT 600
#define STOP_MARGIN 120

static const struct wired_event claude_events[] = {
	{ "SessionStart", MOMENT_SESSION_START },
	{ "UserPromptSubmit", MOMENT_PROMPT },
	{ "PreToolUse", MOMENT_BEFORE_TOOL },
	{ "PostToolUse", MOMENT_AFTER_TOOL },
	{ "PostToolUseFailure", MOMENT_TOOL_FAILED },
	{ "Stop", MOMENT_STOP },
	{ 0 },
};

static const struct wired_event common_events[] = {
	{ "SessionStart", MOMENT_SESSION_START },
	{ "UserPromptSubmit", MOMENT_PROMPT },
	{ "PreToolUse", MOMENT_BEFORE_TOOL },
	{ "PostToolUse", MOMENT_AFTER_TOOL },
	{ "Stop", MOMENT_STOP },
	{ 0 },
};

static const struct wired_event gemini_events[] = {
	{ "SessionStart", MOMENT_SESSION_START },
	{ "BeforeAgent", MOMENT_PROMPT },
	{ "BeforeTool", MOMENT_BEFORE_TOOL },
	{ "AfterTool", MOMENT_AFTER_TOOL },
	{ "AfterAgent", MOMENT_STOP },
	{ 0 },
};

static const struct wiring wirings[AGENT_COUNT] = {
	[AGENT_CLAUDE] = {
		.file = ".claude/settings.json",
		.events = claude_events,
		.ticks_per_second = 1,
		.default_timeout = 600,
		.allows_bom = true,
		.signs = WORDS(".claude", "CLAUDE.md", "CLAUDE.local.md"),
		.instructions = "CLAUDE.md",
	},
	[AGENT_CODEX] = {
		.file = ".codex/hooks.json",
		.events = common_events,
		.ticks_per_second = 1,
		.default_timeout = 600,
		.signs = WORDS(".codex"),
		.first_use = "trust the project when it asks, then trust rein's hooks under /hooks",
	},
	[AGENT_GEMINI] = {
		.file = ".gemini/settings.json",
		.events = gemini_events,
		.ticks_per_second = 1000,
		.default_timeout = 60,
		.allows_comments = true,
		.signs = WORDS(".gemini", "GEMINI.md"),
		.instructions = "GEMINI.md",
		.first_use = "trust the folder when it asks",
	},
	[AGENT_OPENCODE] = {
		.file = ".opencode/plugins/rein.js",
		.plugin = "opencode/rein.js",
		.events = common_events,
		.signs = WORDS(".opencode", "opencode.json", "opencode.jsonc"),
		.fallback_instructions = "CLAUDE.md",
	},
};

const struct wiring *wiring_of(const struct agent *agent)
{
	return &wirings[agent->id];
}

bool wiring_is_wanted(struct arena *arena, const char *root, const struct agent *agent)
{
	for (const char *const *sign = wiring_of(agent)->signs; *sign; sign++)
		if (file_exists(path_join(arena, root, *sign)))
			return true;
	return path_find_program(arena, agent->name) != NULL;
}

const char *wiring_instructions(struct arena *arena, const char *root, const struct agent *agent)
{
	const struct wiring *wiring = wiring_of(agent);
	if (agent->id != AGENT_GEMINI)
		return wiring->instructions;
	json_object *context =
		json_get(wiring_read(arena, agent, path_join(arena, root, wiring->file), NULL), "context");
	struct strings names = json_get_strings(arena, context, "fileName");
	if (json_get_string(context, "fileName"))
		strings_add(arena, &names, json_get_string(context, "fileName"));
	if (strings_have(&names, "AGENTS.md"))
		return NULL;
	return !names.len || strings_have(&names, wiring->instructions) ? wiring->instructions
									: names.items[0];
}

/* Gemini CLI takes a shell's 127 for a refusal, hence the guard. It has no braces, so fish can run it too. */
const char *wiring_line(struct arena *arena, const struct agent *agent, enum moment moment)
{
	/* The model is told too: its map names rein, and `codex exec` shows a person no message. */
	static const char notice[] =
		"echo '{\"systemMessage\":\"This project uses rein, which is not on your PATH: its checks and "
		"protections are off until you install it.\",\"hookSpecificOutput\":{\"hookEventName\":"
		"\"SessionStart\",\"additionalContext\":\"rein is not installed here. Run the tests yourself, "
		"and say that rein checked nothing.\"}}'";
	return str_format(arena, "command -v rein >/dev/null && exec rein hook %s; %s", agent->name,
			  moment == MOMENT_SESSION_START ? notice : "exit 0");
}

long wiring_timeout(enum moment moment, long stop_budget)
{
	if (moment == MOMENT_STOP && stop_budget + STOP_MARGIN > CHECK_TIMEOUT)
		return stop_budget + STOP_MARGIN;
	return moment == MOMENT_STOP || moment == MOMENT_AFTER_TOOL ? CHECK_TIMEOUT : QUICK_TIMEOUT;
}

json_object *wiring_read(struct arena *arena, const struct agent *agent, const char *path, struct error *err)
{
	struct str text;
	if (!file_read(arena, path, 16 * MB, &text, err))
		return NULL;
	if (!wiring_of(agent)->allows_bom && str_without_bom(text).len < text.len) {
		error_set(err, 0, "line 1: it starts with a byte order mark");
		return NULL;
	}
	return json_parse(arena,
			  wiring_of(agent)->allows_comments ? json_without_comments(arena, text) : text, err);
}

bool wiring_find(struct arena *arena, const struct agent *agent, json_object *settings, const char *event,
		 struct wired_hook *hook)
{
	const struct wiring *wiring = wiring_of(agent);
	struct regex *call =
		regex_builtin(arena, str_format(arena, "\\brein[\"']? +hook +%s\\b", agent->name));
	json_object *groups = json_get(json_get(settings, "hooks"), event);
	for (size_t group = 0; group < json_length(groups); group++) {
		json_object *handlers = json_get(json_at(groups, group), "hooks");
		for (size_t index = 0; index < json_length(handlers); index++) {
			json_object *handler = json_at(handlers, index);
			if (!regex_test(call, json_get_str(handler, "command")))
				continue;
			long ticks = json_get_int(handler, "timeout");
			*hook = (struct wired_hook){
				.handler = handler,
				.line = json_get_string(handler, "command"),
				.matcher = json_get_string(json_at(groups, group), "matcher"),
				.timeout = ticks ? ticks / wiring->ticks_per_second : wiring->default_timeout,
				.group = group,
				.index = index,
			};
			return true;
		}
	}
	return false;
}
