/* A session starts: remember what was there before it, and tell the agent how it will be judged. */
#include "agents/unattended.h"
#include "base/file.h"
#include "base/text.h"
#include "hook/handlers.h"
#include "records/undo.h"

#define MAX_LISTING 1000

static const char *describe_component(struct arena *arena, const struct component *component)
{
	struct strings checks = { 0 }, others = { 0 };
	vec_each(command, &component->commands) {
		if (command->stages & STAGE_BIT(STAGE_STOP))
			strings_add(arena, &checks,
				    command->advisory ? str_format(arena, "%s (advisory)", command->name)
						      : command->name);
		else if (!command_takes_files(command))
			strings_add(arena, &others, command->name);
	}
	struct buf line = { .arena = arena };
	buf_printf(&line, "- %s", component->name);
	if (!same(component->path, "."))
		buf_printf(&line, " in %s/", component->path);
	buf_printf(&line, ": %s", checks.len ? strings_join(arena, &checks, ", ") : "no checks");
	if (others.len)
		buf_printf(&line, "; not at a stop: %s", strings_join(arena, &others, ", "));
	return text_line(arena, buf_str(&line), 300);
}

static const char *briefing(struct arena *arena, const struct config *config)
{
	struct buf listing = { .arena = arena };
	for (size_t i = 0; i < config->components.len && listing.len <= MAX_LISTING; i++)
		buf_printf(&listing, "%s\n", describe_component(arena, &config->components.items[i]));
	/* The first few of very many would be the wrong ones. */
	if (listing.len > MAX_LISTING) {
		listing.len = 0;
		buf_printf(&listing, "There are %s, named in %s; `rein check --component NAME` checks one.\n",
			   text_count(arena, config->components.len, "component"), config->file);
	}
	return str_format(
		arena,
		"rein checks your work when you stop. `rein check` runs the same checks; `rein run NAME` runs one command.\n%s",
		buf_cstr(&listing));
}

void hook_session_start(struct hook *hook)
{
	struct arena *arena = hook->arena;
	struct session *session = hook_open_session(hook);
	session_close(arena, session);

	/* The event comes again on a resume, and in mid-turn after a compaction. */
	struct snapshot *start = session_mark(arena, session, MARK_START);
	if (!start && (start = snapshot_take(arena, hook->repo->root, NULL))) {
		snapshot_identify(arena, start, NULL);
		session_set_mark(arena, session, MARK_START, start);
		if (!session->at_work && !session_mark(arena, session, MARK_TURN))
			hook_mark_turn(hook, session, start);
		session_trim(arena, hook->repo);
		undo_trim(arena, hook->repo);
	}

	if (hook->config_errors)
		hook_tell_model(hook, str_format(arena,
						 "%.*s\nRun the project's tests yourself, and tell the user.",
						 STR_ARG(text_head(str_of(hook->config_errors), KB))));
	else
		hook_tell_model(hook, str_format(arena, "%s%s", briefing(arena, &hook->config),
						 unattended_is_on() ? "" : hook_open_changes(hook)));
	const char *subject =
		!start ? NULL
		       : str_format(arena, "at %.12s with %s", start->head[0] ? start->head : "no commit",
				    text_count(arena, start->dirty.len, "uncommitted file"));
	hook_journal(hook, (struct journal_entry){ "session-start", .subject = subject });
}
