#include "insight/history.h"

#include <strings.h>

#include "core/git.h"
#include "core/trunk.h"

bool history_mentions(struct str text, const char *word)
{
	for (size_t at = 0, len = strlen(word); at + len <= text.len; at++)
		if (strncasecmp(text.ptr + at, word, len) == 0)
			return true;
	return false;
}

static int64_t take_time(struct str *fields)
{
	struct str field;
	long seconds = 0;
	if (!str_next(fields, ' ', &field) || !str_to_long(field, &seconds) || seconds > INT32_MAX * 4L)
		return 0;
	return (int64_t)seconds * 1000;
}

/* The local branch if it has all that the remote one does, since a merge made here need not be pushed yet. */
static const char *main_branch(struct arena *arena, const struct repo *repo)
{
	struct trunk trunk = trunk_find(arena, repo);
	if (!trunk.name)
		return "HEAD";
	const char *local = str_format(arena, "refs/heads/%s", trunk.name);
	return git_line(arena, repo->root, WORDS("merge-base", "--is-ancestor", trunk.ref, local))
		       ? local
		       : trunk.ref;
}

/* A commit may be named as a parent before it is read. */
static struct commit *commit_for(struct arena *arena, struct history *history, struct str hash)
{
	void **slot = table_put(arena, &history->by_hash, hash);
	if (!*slot) {
		struct commit *commit = *slot = arena_new(arena, struct commit);
		commit->number = history->commits++;
	}
	return *slot;
}

static void read_commit(struct arena *arena, struct history *history, struct str record)
{
	struct str fields, author, subject, hash;
	if (!str_next_line(&record, &fields) || !str_next_line(&record, &author) ||
	    !str_next(&fields, ' ', &hash))
		return;
	struct commit *commit = commit_for(arena, history, hash);
	commit->author = author;
	commit->subject = str_next_line(&record, &subject) ? subject : record;
	commit->body = record;
	commit->authored = take_time(&fields);
	commit->committed = take_time(&fields);
	commit->parents = arena_alloc(arena, fields.len / (hash.len + 1) + 1, sizeof *commit->parents);
	for (struct str parent; str_next(&fields, ' ', &parent);)
		commit->parents[commit->parent_count++] = commit_for(arena, history, parent);
}

static bool read_tags(struct arena *arena, const struct repo *repo, struct history *history,
		      struct error *err)
{
	const char *format = "--format=%(refname:lstrip=2) %(creatordate:unix) %(objectname) %(*objectname)";
	struct str out;
	if (!git_run(arena, repo->root, WORDS("for-each-ref", format, "refs/tags"), &out, err))
		return false;
	for (struct str line, name, object, peeled;
	     str_next_line(&out, &line) && str_next(&line, ' ', &name);) {
		int64_t time = take_time(&line);
		str_cut(line, " ", &object, &peeled);
		const struct commit *commit = table_get(&history->by_hash, peeled.len ? peeled : object);
		if (commit)
			vec_push(arena, &history->tags,
				 { str_dup(arena, name), commit, time ? time : commit->committed });
	}
	return true;
}

struct history history_load(struct arena *arena, const struct repo *repo)
{
	if (same(git_line(arena, repo->root, WORDS("rev-parse", "--is-shallow-repository")), "true"))
		return (struct history){ "the clone is shallow; run 'git fetch --unshallow --tags'" };
	const char *ref = main_branch(arena, repo),
		   *tip = git_line(arena, repo->root, WORDS("rev-parse", "--verify", ref));
	if (!tip)
		return (struct history){ "there is no commit" };
	struct str out, name = str_of(ref);
	if (!str_skip(&name, "refs/heads/"))
		str_skip(&name, "refs/remotes/");

	struct history history = { .branch = name.ptr };
	struct error err;
	if (!git_run(arena, repo->root,
		     WORDS("log", "-z", "--date-order", "--no-show-signature", "--no-notes",
			   "--encoding=UTF-8", "--format=%H %at %ct %P%n%an <%ae>%n%B", "--tags", tip, "--"),
		     &out, &err))
		return (struct history){ str_dup(arena, str_of(err.message)) };
	for (struct str record; str_next(&out, '\0', &record);)
		read_commit(arena, &history, record);
	history.tip = commit_for(arena, &history, str_of(tip));
	if (!read_tags(arena, repo, &history, &err))
		history.gap = str_dup(arena, str_of(err.message));
	return history;
}
