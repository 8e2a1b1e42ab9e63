/*
 * Any bytes, as any agent's event, are read or turned down with a reason, and get a reply that is JSON. A
 * shell call is followed as far as the rulebook. Run it in an empty folder.
 */
#include <assert.h>
#include <limits.h>
#include <stdint.h>
#include <unistd.h>

#include "agents/event.h"
#include "base/clock.h"
#include "base/json.h"
#include "gate/rulebook.h"
#include "records/approval.h"
#include "shell/effect.h"

#define TIME_LIMIT_MS 100

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_rulings(struct arena *arena, struct str command, const char *cwd)
{
	const struct effect_context context = { cwd, cwd, clock_ms() + TIME_LIMIT_MS };
	struct effects effects = effects_of(arena, command, &context);
	vec_each(effect, &effects.list) {
		if ((*effect)->kind != EFFECT_RUN || clock_ms() > context.deadline)
			continue;
		struct ruling ruling = rulebook_judge(arena, (*effect)->invocation);
		assert(ruling.tier < WRITE_DANGEROUS || (ruling.rule[0] && ruling.why[0] && ruling.fix[0]));
	}
}

static void check_call(struct arena *arena, const struct event *event, const char *cwd)
{
	const struct tool_call *tool = &event->tool;
	assert(tool->name && tool->dir[0] == '/' && event_call_text(arena, event));
	vec_each(path, &tool->paths)
		assert((*path)[0] == '/');
	vec_each(text, &tool->texts)
		approval_in_prompt(arena, str_of(*text));
	if (tool->kind == TOOL_SHELL)
		check_rulings(arena, tool->command, cwd);
}

static void check_event(struct arena *arena, const struct agent *agent, struct str text, const char *cwd)
{
	struct event event;
	struct error err = { 0 };
	bool readable = event_read(arena, agent, text, cwd, &event, &err);
	assert(event.agent == agent && event.session && event.cwd[0] == '/' && (readable || err.message[0]));
	if (readable && (event.kind == EVENT_BEFORE_TOOL || event.kind == EVENT_AFTER_TOOL))
		check_call(arena, &event, cwd);
	approval_in_prompt(arena, event.prompt);

	const char *echo = str_dup(arena, text);
	const char *reply = event_reply(arena, &event, &(struct reply){ echo, echo, echo });
	assert(json_get_string(json_parse(arena, str_of(reply), NULL), "reason"));
}

/* Chance seldom gets a whole event right, so the bytes are also tried as the command of one. */
static struct str as_shell_call(struct arena *arena, struct str command)
{
	json_object *root = json_new(arena);
	json_put_string(root, "hook_event_name", "PreToolUse");
	json_put_string(root, "tool_name", "Bash");
	json_put_string(json_put_object(root, "tool_input"), "command", str_dup(arena, command));
	return str_of(json_compact(arena, root));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char folder[PATH_MAX];
	const char *cwd = getcwd(folder, sizeof folder);
	assert(cwd);
	struct arena arena = { 0 };
	const struct str text = { (const char *)data, size };
	for (size_t i = 0; i < AGENT_COUNT; i++)
		check_event(&arena, &agents[i], text, cwd);
	check_event(&arena, &agents[AGENT_CLAUDE], as_shell_call(&arena, text), cwd);
	arena_free(&arena);
	return 0;
}
