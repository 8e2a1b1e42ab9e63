#include "improve/harness_hook.h"

#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "core/config.h"

#define USUAL_SECONDS 60
#define MAX_SECONDS 600
#define MAX_SAID (8 * KB)
#define MAX_REFUSED_STOPS 3
#define REFUSES 2
#define REFUSED_STOP "/refused"

static const char *const event_names[] = {
	[EVENT_SESSION_START] = "session-start",
	[EVENT_PROMPT] = "prompt",
	[EVENT_BEFORE_TOOL] = "before-tool",
	[EVENT_AFTER_TOOL] = "after-tool",
	[EVENT_STOP] = "stop",
};
static const char *const tool_names[] = {
	[TOOL_READ] = "read", [TOOL_EDIT] = "edit", [TOOL_SHELL] = "shell"
};

/* 0, which is EVENT_OTHER and TOOL_OTHER, if it is not there. */
static size_t index_of(const char *const *names, size_t count, const char *name)
{
	for (size_t i = 1; name && i < count; i++)
		if (strcasecmp(names[i], name) == 0)
			return i;
	return 0;
}

bool harness_hook_read(struct arena *arena, struct str text, struct harness_hook *hook, struct error *err)
{
	json_object *root = json_parse(arena, text, err);
	if (!root)
		return false;
	struct strings keys = json_keys(arena, root);
	vec_each(key, &keys)
		if (!str_among(str_of(*key), "event command tool timeout description"))
			return error_fail(err, "it has the key '%s'; use event, command, tool and timeout",
					  text_line(arena, str_of(*key), 60));
	*hook = (struct harness_hook){
		(enum event_kind)index_of(event_names, COUNT_OF(event_names), json_get_string(root, "event")),
		json_get_string(root, "command"),
		(enum tool_kind)index_of(tool_names, COUNT_OF(tool_names), json_get_string(root, "tool")),
		json_get(root, "timeout") ? json_get_int(root, "timeout") : USUAL_SECONDS,
	};
	if (hook->event == EVENT_OTHER)
		return error_fail(err,
				  "its event must be session-start, prompt, before-tool, after-tool or stop");
	if (!str_trim(str_of(hook->command)).len)
		return error_fail(err, "it has no command");
	if (json_get(root, "tool") && hook->tool == TOOL_OTHER)
		return error_fail(err, "its tool must be shell, edit or read");
	if (hook->tool != TOOL_OTHER && hook->event != EVENT_BEFORE_TOOL && hook->event != EVENT_AFTER_TOOL)
		return error_fail(err, "only a before-tool or after-tool hook has a tool");
	if (hook->seconds < 1 || hook->seconds > MAX_SECONDS)
		return error_fail(err, "its timeout must be a whole number of seconds, from 1 to %d",
				  MAX_SECONDS);
	return true;
}

static const char *neutral_event(struct arena *arena, const struct event *event)
{
	json_object *root = json_new(arena);
	json_put_string(root, "event", event_names[event->kind]);
	if (event->kind == EVENT_PROMPT)
		json_put_string(root, "prompt", str_dup(arena, event->prompt));
	if (event->tool.name) {
		json_put_string(root, "tool", event->tool.kind ? tool_names[event->tool.kind] : "other");
		json_put_string(root, "command", event->tool.command.ptr);
		json_put_strings(root, "paths", &event->tool.paths);
	}
	if (event->kind == EVENT_AFTER_TOOL)
		json_put_bool(root, "failed", event->tool.failed);
	return json_compact(arena, root);
}

static void note(struct arena *arena, const char *log, const char *line)
{
	int fd = open(log, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
	if (fd < 0)
		return;
	file_write_fd(fd, str_of(str_format(arena, "%s\n", line)));
	close(fd);
}

/* Some agents would go round for ever. */
static bool may_refuse_stop(struct arena *arena, const char *log)
{
	struct str text = { 0 };
	int refused = 0;
	note(arena, log, REFUSED_STOP);
	if (!file_read(arena, log, 16 * MB, &text, NULL))
		return false;
	for (struct str line; str_next_line(&text, &line);)
		refused += str_is(line, REFUSED_STOP);
	return refused <= MAX_REFUSED_STOPS;
}

static void run_hook(struct arena *arena, const struct harness_hook *hook, const struct event *event,
		     const char *root, struct buf *context, struct buf *refusal)
{
	struct proc_result result =
		proc_run(arena, &(struct proc_spec){ command_argv(arena, hook->command), root,
						     .input = str_of(neutral_event(arena, event)),
						     .timeout_ms = hook->seconds * 1000, .max_output = 4 * MB,
						     .merge_output = true });
	struct str said = text_tail(str_trim(text_plain(arena, result.out)), SIZE_MAX, MAX_SAID);
	bool can_refuse = event->kind == EVENT_BEFORE_TOOL || event->kind == EVENT_STOP;
	bool refuses = result.end == PROC_EXITED && result.status == REFUSES;
	if (refuses && can_refuse)
		buf_add_indented(refusal, "", said.len ? said : str_of("A hook refused this."));
	else if ((refuses || proc_ok(&result)) && !can_refuse)
		buf_add_indented(context, "", said);
}

struct hooks_run harness_hooks_run(struct arena *arena, const char *harness, const char *root,
				   const struct event *event)
{
	struct hooks_run run = { 0 };
	struct buf context = { .arena = arena }, refusal = { .arena = arena };
	const char *folder = path_join(arena, harness, "hooks");
	struct strings files = dir_list(arena, folder);
	vec_each(file, &files) {
		struct harness_hook hook;
		struct str text;
		if (!file_read(arena, path_join(arena, folder, *file), MB, &text, NULL) ||
		    !harness_hook_read(arena, text, &hook, NULL) || hook.event != event->kind ||
		    (hook.tool != TOOL_OTHER && hook.tool != event->tool.kind))
			continue;
		strings_add(arena, &run.fired, *file);
		run_hook(arena, &hook, event, root, &context, &refusal);
	}
	run.reply = (struct reply){ refusal.len ? buf_cstr(&refusal) : NULL,
				    context.len ? buf_cstr(&context) : NULL };
	return run;
}

bool harness_hook_answer(struct arena *arena, const struct agent *agent, struct str input, const char **reply,
			 struct error *err)
{
	const char *folder = getenv(HARNESS_FOLDER), *log = getenv(HARNESS_HOOK_LOG);
	struct event event;
	if (!folder || !log)
		return error_fail(err, "--hook works only inside a trial");
	if (!event_read(arena, agent, input, "/", &event, err))
		return false;
	struct hooks_run run = harness_hooks_run(arena, folder, getenv(HARNESS_WORKSPACE), &event);
	vec_each(file, &run.fired)
		note(arena, log, *file);
	if (run.reply.refusal && event.kind == EVENT_STOP && !may_refuse_stop(arena, log))
		run.reply.refusal = NULL;
	*reply = event_reply(arena, &event, &run.reply);
	return true;
}

struct strings harness_hooks_fired(struct arena *arena, struct str log, const char *folder)
{
	struct strings names = { 0 }, files = dir_list(arena, path_join(arena, folder, "hooks"));
	for (struct str line; str_next_line(&log, &line);)
		vec_each(file, &files)
			if (str_is(line, *file))
				strings_add_new(arena, &names,
						str_dup(arena, str_take(line, line.len - strlen(".json"))));
	strings_sort(&names);
	return names;
}
