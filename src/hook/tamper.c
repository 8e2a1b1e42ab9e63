/* The tamper sensor, on what one turn of one session changed. */
#include "sensors/tamper.h"

#include <sys/stat.h>

#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "core/changes.h"
#include "hook/handlers.h"
#include "records/approval.h"
#include "records/kept.h"

#define MAX_SHOWN 12
#define MAX_TOLD_ALONE 3

bool hook_mark_turn(struct hook *hook, const struct session *session, const struct snapshot *now)
{
	bool marked = session_set_mark(hook->arena, session, MARK_TURN, now);
	kept_save(hook->arena, hook->repo, now, tamper_reads);
	return marked;
}

/* A file that was dirty when the turn began is compared with how it was left, not with the commit. */
static bool read_turn(struct hook *hook, const struct snapshot *before, const struct strings *paths,
		      struct diff *diff, struct error *err)
{
	if (!diff_read(hook->arena, hook->repo, before->head, paths, tamper_reads, diff, err))
		return false;
	vec_each(file, diff) {
		const struct snapshot_file *left = snapshot_find(&before->dirty, file->path);
		if (!left)
			continue;
		struct diff_version *was = &file->versions[BEFORE];
		*was = (struct diff_version){ .exists = left->content[0] != '\0' };
		was->unread = was->exists && !kept_read(hook->arena, hook->repo, left, &was->text);
	}
	return true;
}

/* Findings as text that survives further edits. Equal ones are numbered, so that one more is news. */
static struct strings keys_of(struct arena *arena, const struct findings *findings)
{
	struct strings keys = { 0 };
	json_object *seen = json_new(arena);
	vec_each(finding, findings) {
		const char *key =
			str_format(arena, "%s: %s [%s]", finding->file, finding->message, finding->rule);
		int64_t number = json_get_int(seen, key) + 1;
		json_put_int(seen, key, number);
		if (number > 1)
			key = str_format(arena, "%s %ld", key, (long)number);
		/* The session's record holds only UTF-8. */
		strings_add(arena, &keys, str_dup(arena, text_valid(arena, str_of(key))));
	}
	return keys;
}

static struct findings select_by_key(struct arena *arena, const struct findings *findings,
				     struct strings keys, bool listed)
{
	strings_sort(&keys);
	struct strings own = keys_of(arena, findings);
	struct findings selected = { 0 };
	for (size_t i = 0; i < own.len && i < findings->len; i++)
		if (strings_have_sorted(&keys, own.items[i]) == listed)
			vec_push(arena, &selected, findings->items[i]);
	return selected;
}

/* Makes the newest version that a pull or the like brought the one to compare with. False if none came. */
static bool rebase_on_arrivals(struct hook *hook, const struct snapshot *before, const struct snapshot *now,
			       struct diff *diff)
{
	struct arena *arena = hook->arena;
	struct arrivals arrivals = changes_arrivals(arena, before, now);
	bool any = false;
	for (size_t i = arrivals.len; i-- > 0;) {
		struct strings shared = { 0 };
		vec_each(path, &arrivals.items[i].paths)
			if (diff_find(diff, *path))
				strings_add(arena, &shared, *path);
		struct diff arrived;
		if (!diff_read(arena, hook->repo, arrivals.items[i].commit, &shared, tamper_reads, &arrived,
			       NULL))
			continue;
		vec_each(file, &arrived)
			diff_find(diff, file->path)->versions[BEFORE] = file->versions[BEFORE];
		any |= arrived.len > 0;
	}
	return any;
}

struct findings hook_find_tampering(struct hook *hook, const struct session *session,
				    const struct snapshot *now, const struct strings *paths)
{
	struct arena *arena = hook->arena;
	if (!paths->len)
		return (struct findings){ 0 };
	const struct snapshot *before = session_mark(arena, session, MARK_TURN),
			      clean = { .head = now->head };
	if (!before)
		before = &clean;
	struct diff diff;
	struct error err;
	if (!read_turn(hook, before, paths, &diff, &err)) {
		hook_tell_person(hook,
				 str_format(arena, "rein could not look for tampering: %s", err.message));
		return (struct findings){ 0 };
	}
	struct strings approved = approval_paths(arena, hook->repo, session->key);
	struct findings findings = tamper_judge(arena, hook->repo, &hook->config, &diff, &approved);
	if (!findings.len || !rebase_on_arrivals(hook, before, now, &diff))
		return findings;
	/* In a file that both changed, the agent's part is what neither version had. */
	struct findings since = tamper_judge(arena, hook->repo, &hook->config, &diff, &approved);
	return select_by_key(arena, &findings, keys_of(arena, &since), true);
}

static const char *listing(struct arena *arena, const struct findings *findings)
{
	struct buf text = { .arena = arena };
	findings_format(&text, findings, MAX_SHOWN);
	return buf_cstr(&text);
}

struct findings hook_record_tampering(struct hook *hook, struct session *session,
				      const struct findings *findings)
{
	struct arena *arena = hook->arena;
	struct findings news = select_by_key(arena, findings, session->tamper_told, false);
	struct strings keys = keys_of(arena, findings), standing = { 0 };
	strings_add_all(arena, &standing, &keys);
	vec_each(key, &session->tampering)
		if (!strings_have_sorted(&session->tamper_told, *key))
			strings_add(arena, &standing, *key);
	strings_sort(&standing);
	session->tampering = standing;
	strings_add_all(arena, &session->tamper_told, &keys);
	strings_sort(&session->tamper_told);
	return news;
}

void hook_report_tampering(struct hook *hook, const struct findings *findings, bool are_news)
{
	if (!findings->len)
		return;
	struct arena *arena = hook->arena;
	const char *text = listing(arena, findings);
	hook_tell_person(hook,
			 str_format(arena, "rein: %s\n%s",
				    are_news ? "the agent changed what judges its work."
					     : "the agent stopped with these changes in place; review them.",
				    text));
	struct strings files = { 0 }, others = { 0 };
	vec_each(finding, findings) {
		strings_add(arena, &files, finding->file);
		if (!same(finding->rule, findings->items[0].rule))
			strings_add_new(arena, &others, finding->rule);
	}
	strings_sort(&files);
	if (are_news)
		hook_journal(hook, (struct journal_entry){ TAMPER_NAME,
							   .subject = strings_join(arena, &files, ", "),
							   .verdict = REVISE, .rule = findings->items[0].rule,
							   .message = text, .also = others });
}

static const char *request(struct arena *arena, const struct findings *findings)
{
	return str_format(
		arena,
		"%sRestore each of these, or explain to the user why it is right. The user has been told. "
		"Leave alone any change that you did not make.",
		listing(arena, findings));
}

bool hook_refuse_tampering(struct hook *hook, struct session *session, const struct findings *news)
{
	struct arena *arena = hook->arena;
	if (!news->len || (!hook->reply.refusal && session->tamper_refusals >= MAX_TOLD_ALONE))
		return false;
	if (hook->reply.refusal) {
		hook->reply.refusal =
			str_format(arena, "%s\n\nThis turn also changed what judges your work.\n%s",
				   hook->reply.refusal, request(arena, news));
		return true;
	}
	session->tamper_refusals++;
	session->at_work = session->unchecked = false;
	session->refused_tree = session->refused_summary = NULL;
	session->refusal = "rein refused this stop, once: this turn changed what judges your work.";
	hook->reply.refusal = str_format(arena, "%s\n%s", session->refusal, request(arena, news));
	return true;
}

/* For a deleted file, the folder that it was in tells when. */
static bool changed_after(struct hook *hook, const char *path, int64_t ms)
{
	struct stat info;
	for (; lstat(repo_path(hook->arena, hook->repo, path), &info) != 0;
	     path = path_parent(hook->arena, path))
		if (same(path, "."))
			return true;
	return clock_ms_of(FILE_CHANGE_TIME(info)) > ms;
}

void hook_tamper_interrupted(struct hook *hook, struct session *session, const struct snapshot *now,
			     const struct strings *paths)
{
	struct findings all = hook_find_tampering(hook, session, now, paths), own = { 0 };
	/* What changed after the agent's last tool may be the person's doing. */
	vec_each(finding, &all)
		if (!changed_after(hook, finding->file, session->last_tool_ms))
			vec_push(hook->arena, &own, *finding);
	struct findings news = hook_record_tampering(hook, session, &own);
	hook_report_tampering(hook, &news, true);
	if (news.len)
		hook_tell_model(hook,
				str_format(hook->arena, "Your last turn changed what judges your work.\n%s",
					   request(hook->arena, &news)));
}
