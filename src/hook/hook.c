#include "hook/hook.h"

#include <unistd.h>

#include "agents/unattended.h"
#include "base/file.h"
#include "hook/handlers.h"
#include "records/harnessed.h"

#define MAX_EVENT (16 * MB)
#define MAX_DISCARDED (256 * MB)
#define MAX_CONFIG_ERRORS 3

struct session *hook_open_session(struct hook *hook)
{
	return session_open(hook->arena, hook->repo, hook->event.agent->name, hook->event.session);
}

void hook_journal(struct hook *hook, struct journal_entry entry)
{
	entry.agent = hook->event.agent->name;
	entry.session = hook->event.session;
	entry.config_hash = hook->config.hash;
	/* Saying it at every tool call would drown the session. */
	bool tells = hook->event.kind == EVENT_SESSION_START || hook->event.kind == EVENT_STOP;
	struct error err;
	if (!journal_append(hook->arena, hook->repo, &entry, tells ? &err : NULL) && tells)
		hook_tell_person(hook, str_format(hook->arena, "rein keeps no journal of this session: %s",
						  err.message));
}

static const char *add_paragraph(struct arena *arena, const char *text, const char *more)
{
	struct str paragraph = str_trim(str_of(more));
	return str_format(arena, "%s%s%.*s", text ? text : "", text ? "\n\n" : "", STR_ARG(paragraph));
}

void hook_tell_model(struct hook *hook, const char *text)
{
	hook->reply.context = add_paragraph(hook->arena, hook->reply.context, text);
}

void hook_tell_person(struct hook *hook, const char *text)
{
	hook->reply.notice = add_paragraph(hook->arena, hook->reply.notice, text);
}

static void load_config(struct hook *hook)
{
	struct findings errors = { 0 };
	if (config_load(hook->arena, hook->repo, &hook->config, &errors))
		return;
	struct buf text = { .arena = hook->arena };
	buf_puts(&text, "rein runs no checks until its config is mended; the gate stays on.\n");
	findings_format(&text, &errors, MAX_CONFIG_ERRORS);
	if (!file_exists(repo_path(hook->arena, hook->repo, ".harness")))
		buf_puts(&text, "If rein is meant to go, `rein uninstall` takes its hooks out.\n");
	hook->config_errors = buf_cstr(&text);
}

/* Once for each broken version. A stop that goes unchecked says so itself. */
static void report_broken_config(struct hook *hook)
{
	const char *hash = hook->config.hash ? hook->config.hash : "unreadable";
	struct session *session = hook_open_session(hook);
	bool is_news = !same(session->reported_config, hash);
	session->reported_config = hash;
	session_close(hook->arena, session);
	if (!is_news)
		return;
	hook_tell_person(hook, hook->config_errors);
	hook_journal(hook, (struct journal_entry){ "config", .subject = hook->config.file, .verdict = ABSTAIN,
						   .rule = "config", .message = hook->config_errors });
}

static void dispatch(struct hook *hook)
{
	static void (*const handlers[])(struct hook *) = {
		[EVENT_SESSION_START] = hook_session_start,
		[EVENT_PROMPT] = hook_prompt,
		[EVENT_BEFORE_TOOL] = hook_before_tool,
		[EVENT_AFTER_TOOL] = hook_after_tool,
		[EVENT_STOP] = hook_stop,
	};
	unattended_leave_receipt(hook->arena);
	load_config(hook);
	if (hook->event.kind == EVENT_SESSION_START || hook->event.kind == EVENT_PROMPT)
		harnessed_mark(hook->arena, hook->repo);
	handlers[hook->event.kind](hook);
	if (hook->event.kind == EVENT_STOP)
		return;
	if (!hook->reply.refusal)
		hook->reply.refusal = hook_run_adopted(hook);
	if (hook->config_errors)
		report_broken_config(hook);
}

/* An agent that cannot finish writing its event takes the hook for broken, and ignores the reply. */
static void discard_rest(int fd)
{
	char bytes[64 * KB];
	ssize_t got;
	for (size_t total = 0; total < MAX_DISCARDED && (got = read(fd, bytes, sizeof bytes)) > 0;)
		total += (size_t)got;
}

static const char *refuse_oversized(struct hook *hook, const char *size)
{
	const char *text =
		str_format(hook->arena,
			   "rein refused this: the hook event is %s. Do the work in smaller steps, "
			   "or generate the content with a script.",
			   size);
	/* Refusing a stop for its size would only bring the same event back. */
	bool refuses = hook->event.kind == EVENT_BEFORE_TOOL || hook->event.kind == EVENT_OTHER;
	if (refuses) {
		hook->reply.refusal = text;
	} else {
		text = str_format(hook->arena, "rein did not check this step: the hook event is %s.", size);
		hook_tell_person(hook, text);
	}
	hook_journal(hook, (struct journal_entry){ "unreadable", .subject = hook->event.name,
						   .verdict = refuses ? REVISE : ABSTAIN,
						   .rule = "event-size", .message = text });
	return text;
}

static const char *report_unreadable(struct hook *hook, const char *why)
{
	const char *text =
		str_format(hook->arena, "rein could not read an event from %s, and did not check it: %s",
			   hook->event.agent->title, why);
	hook_tell_person(hook, text);
	hook_journal(hook,
		     (struct journal_entry){ "unreadable", .subject = hook->event.name, .verdict = ABSTAIN,
					     .rule = "event-format", .message = text });
	return text;
}

struct hook_answer hook_answer(struct arena *arena, const struct agent *agent, int fd, const char *cwd)
{
	struct hook hook = { .arena = arena };
	struct hook_answer answer = { .out = "" };
	struct str text = { 0 };
	struct error err;
	bool oversized = !file_read_fd(arena, fd, MAX_EVENT, &text, &err) && err.code == EFBIG;
	if (oversized) {
		discard_rest(fd);
		text = str_take(text, 8 * KB);
	}
	bool readable = event_read(arena, agent, text, cwd, &hook.event, &err);
	hook.repo = harnessed_find(arena, hook.event.cwd);
	if (!hook.repo)
		return answer;

	if (oversized) {
		answer.complaint = refuse_oversized(&hook, "larger than 16 MB");
	} else if (!readable && err.code == ENOMEM) {
		answer.complaint = refuse_oversized(&hook, "too large for the memory that is left");
	} else if (!readable) {
		/* Every agent goes on after status 1. Gemini CLI would block on most others. */
		answer.complaint = report_unreadable(&hook, err.message);
		answer.exit_status = 1;
	} else if (hook.event.kind != EVENT_OTHER) {
		dispatch(&hook);
	}
	answer.out = event_reply(arena, &hook.event, &hook.reply);
	return answer;
}
