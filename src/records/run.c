#include "records/run.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "core/git.h"
#include "records/fields.h"
#include "spec/spec.h"

#define RECORD "run.json"
#define SEAL "state "

const char *const severity_names[] = { "minor", "important", "blocking", NULL };
const char *const remark_state_names[] = { "open", "fixed", "unreviewed", "deferred", "discarded", NULL };

#define OF_RUN(member) FIELD(struct run, member)
static const struct stored_field run_fields[] = {
	OF_RUN(change),
	OF_RUN(id),
	OF_RUN(folder),
	OF_RUN(sequence),
	OF_RUN(request),
	OF_RUN(home),
	OF_RUN(challenged),
	OF_RUN(challenge),
	OF_RUN(presented),
	OF_RUN(approved),
	OF_RUN(gate_corrections),
	OF_RUN(gate_removed),
	OF_RUN(worktree),
	OF_RUN(branch),
	OF_RUN(base_branch),
	OF_RUN(base),
	OF_RUN(moved),
	OF_RUN(head),
	OF_RUN(set_up),
	OF_RUN(agent),
	OF_RUN(proven),
	OF_RUN(seen_failing),
	OF_RUN(scripted),
	OF_RUN(done),
	OF_RUN(at_work),
	OF_RUN(failures),
	OF_RUN(failure),
	OF_RUN(warned),
	OF_RUN(note),
	OF_RUN(assumptions),
	OF_RUN(forgeries),
	OF_RUN(verified),
	OF_RUN(verification),
	OF_RUN(red),
	OF_RUN(reviewed),
	OF_RUN(unread_review),
	OF_RUN(rounds),
	OF_RUN(fixing_minors),
	OF_RUN(minors_declined),
	OF_RUN(reported),
	OF_RUN(counters),
	OF_RUN(pending),
	OF_RUN(merged),
	OF_RUN(archived),
	OF_RUN(pushed),
	OF_RUN(commented),
	OF_RUN(pushed_rounds),
	OF_RUN(pull_request),
	OF_RUN(shipped),
	OF_RUN(stall),
	OF_RUN(tokens),
	OF_RUN(model_calls),
	OF_RUN(started),
	OF_RUN(updated),
	{ 0 },
};

#define OF_REMARK(member) FIELD(struct remark, member)
static const struct stored_field remark_fields[] = {
	OF_REMARK(reviewer), OF_REMARK(file),	 OF_REMARK(line),
	OF_REMARK(quote),    OF_REMARK(message), OF_REMARK(fix),
	OF_REMARK(reason),   OF_REMARK(round),	 { 0 },
};

const char *run_path(struct arena *arena, const struct repo *repo, const char *change, const char *name)
{
	return repo_state_path(arena, repo, str_format(arena, "runs/%s/%s", change, name));
}

struct run run_new(struct arena *arena, const char *change)
{
	const char *now = clock_timestamp(arena);
	const char *seed = hash_words(arena, WORDS(change, now, str_format(arena, "%ld", (long)getpid())));
	return (struct run){ change,
			     str_format(arena, "%.12s", seed),
			     path_join(arena, SPEC_CHANGES_DIR, change),
			     .gate_corrections = RUN_NOT_MEASURED,
			     .gate_removed = RUN_NOT_MEASURED,
			     .started = now };
}

static unsigned index_of(const char *const *names, const char *name)
{
	unsigned at = 0;
	while (names[at] && !same(names[at], name))
		at++;
	return names[at] ? at : 0;
}

static const char *seal_of(struct arena *arena, struct str text)
{
	return str_format(arena, SEAL "%s", hash_of(arena, text));
}

static bool is_sealed(struct arena *arena, const struct repo *repo, struct str text)
{
	const char *member = str_format(arena, "\"source\":\"%s\"", seal_of(arena, text));
	struct str journal;
	struct journal_record record;
	if (journal_open(arena, repo, &journal, NULL))
		while (journal_pop(&journal, &record))
			if (str_contains(record.line, member))
				return true;
	return false;
}

bool run_load(struct arena *arena, const struct repo *repo, const char *change, struct run *run,
	      struct error *err)
{
	const char *path = run_path(arena, repo, change, RECORD);
	struct str text;
	struct error syntax;
	if (!file_read(arena, path, 16 * MB, &text, err))
		return false;
	json_object *record = json_parse(arena, text, &syntax);
	if (!record)
		return error_fail(err, "%s is damaged: %s", path, syntax.message);
	if (json_get_int(record, "version") > RUN_VERSION)
		return error_fail(err, "%s was written by a later rein", path);

	*run = (struct run){ 0 };
	fields_read(arena, record, run_fields, run);
	if (!same(run->change, change) || !run->id || !run->folder ||
	    (run->head && !(run->worktree && run->branch && run->base_branch && run->base)))
		return error_fail(err, "%s is damaged: it lacks what every run has", path);
	json_object *remarks = json_get(record, "remarks");
	for (size_t i = 0; i < json_length(remarks); i++) {
		json_object *item = json_at(remarks, i);
		struct remark remark = {
			.severity = index_of(severity_names, json_get_string(item, "severity")),
			.state = index_of(remark_state_names, json_get_string(item, "state"))
		};
		fields_read(arena, item, remark_fields, &remark);
		vec_push(arena, &run->remarks, remark);
	}
	if (!is_sealed(arena, repo, text)) {
		run->approved = run->proven = run->verified = run->reviewed = run->reported = NULL;
		strings_add_new(arena, &run->forgeries, "the run's record is not one that the journal knows");
	}
	return true;
}

bool run_save(struct arena *arena, const struct repo *repo, struct run *run, struct journal_entry entry,
	      struct error *err)
{
	run->updated = clock_timestamp(arena);
	json_object *record = json_new(arena);
	json_put_int(record, "version", RUN_VERSION);
	fields_write(record, run_fields, run);
	json_object *remarks = json_put_array(record, "remarks");
	vec_each(remark, &run->remarks) {
		json_object *item = json_put_object(remarks, NULL);
		json_put_string(item, "severity", severity_names[remark->severity]);
		json_put_string(item, "state", remark_state_names[remark->state]);
		fields_write(item, remark_fields, remark);
	}
	struct str text = str_of(str_format(arena, "%s\n", json_pretty(arena, record)));
	entry.subject = run->change;
	entry.source = seal_of(arena, text);
	/* In this order, a kill leaves the older record, which is sealed too. */
	return journal_append(arena, repo, &entry, err) &&
	       file_store(run_path(arena, repo, run->change, RECORD), text, err);
}

bool run_load_config(struct arena *arena, const struct repo *repo, const char *base, struct config *config,
		     struct findings *errors)
{
	for (const char *const *file =
		     WORDS(".harness/config.yaml", ".harness/config.yml", ".harness/config.json");
	     *file; file++) {
		struct str text;
		if (git_run(arena, repo->root,
			    WORDS("cat-file", "blob", str_format(arena, "%s:%s", base, *file)), &text, NULL))
			return config_parse(arena, *file, text, config, errors);
	}
	vec_push(arena, errors,
		 { "config", .message = "the run's base commit has no config",
		   .fix = "Commit .harness/ before a run." });
	return false;
}

struct strings run_names(struct arena *arena, const struct repo *repo)
{
	struct strings folders = dir_list(arena, repo_state_path(arena, repo, "runs")), names = { 0 };
	vec_each(name, &folders)
		if (file_exists(run_path(arena, repo, *name, RECORD)))
			strings_add(arena, &names, *name);
	return names;
}

const char *run_of_worktree(struct arena *arena, const struct repo *repo)
{
	if (same(repo->git_dir, repo->common_dir))
		return NULL;
	struct strings names = run_names(arena, repo);
	vec_each(name, &names) {
		json_object *record = json_read(arena, run_path(arena, repo, *name, RECORD), NULL);
		if (same(json_get_string(record, "worktree"), repo->root))
			return *name;
	}
	return NULL;
}

/* A lock that is held for a moment is only a look by run_is_live. */
int run_lock(struct arena *arena, const struct repo *repo, const char *change, struct error *err)
{
	const char *path = run_path(arena, repo, change, "lock");
	if (!dir_make(path_parent(arena, path), err))
		return -1;
	int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	for (int tries = 0; fd >= 0 && tries < 20; tries++) {
		if (flock(fd, LOCK_EX | LOCK_NB) == 0)
			return fd;
		usleep(10000);
	}
	error_set(err, fd < 0 ? errno : EWOULDBLOCK, "cannot lock %s", path);
	if (fd >= 0)
		close(fd);
	return -1;
}

bool run_is_live(struct arena *arena, const struct repo *repo, const char *change)
{
	int fd = open(run_path(arena, repo, change, "lock"), O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	bool live = flock(fd, LOCK_SH | LOCK_NB) != 0;
	close(fd);
	return live;
}

size_t remarks_count(const struct remarks *remarks, enum remark_state state, enum severity least)
{
	size_t count = 0;
	vec_each(remark, remarks)
		count += remark->state == state && remark->severity >= least;
	return count;
}
