#include "cli/experiment_view.h"

#include <stdio.h>
#include <strings.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "core/journal.h"

#define USUAL_PAIRS 200
#define MAX_PAIRS 10000

static const char *plain(struct arena *arena, const char *text)
{
	return text_line(arena, str_of(text), 1000);
}

bool experiment_view_tasks(const struct call *call, const struct strings *paths, bool scored,
			   struct tasks *tasks, struct strings *caveats)
{
	struct arena *arena = call->arena;
	struct error err;
	vec_each(path, paths) {
		if (tasks_read(arena, *path, tasks, &err))
			continue;
		cli_usage_error("%s", plain(arena, err.message));
		return false;
	}
	vec_each(task, tasks) {
		if (task->tests || !scored)
			continue;
		cli_usage_error("the task %s has no tests/test.sh, so nothing could score it; add one",
				plain(arena, task->name));
		return false;
	}
	*caveats = tasks_caveats(arena, tasks);
	vec_each(caveat, caveats)
		fprintf(stderr, "note: %s\n", *caveat);
	return true;
}

bool experiment_view_harness(const struct lab *lab, const char *typed, struct eval_arm *arm)
{
	struct arena *arena = lab->arena;
	struct harness *harness = arena_new(arena, struct harness);
	struct error err;
	bool read = true;
	if (!typed)
		typed = lab->repo ? "project" : "none";
	*arm = (struct eval_arm){ plain(arena, typed), harness };
	if (!strcasecmp(typed, "none")) {
		arm->name = "no harness";
	} else if (!strcasecmp(typed, "project")) {
		arm->name = "the project's harness";
		read = lab->repo
			       ? harness_of_project(arena, lab->repo, harness, &err)
			       : error_fail(
					 &err,
					 "this folder is in no project; name the folder of a harness, or none");
	} else {
		read = harness_read(arena, typed, harness, &err);
	}
	if (!read)
		cli_usage_error("%s", plain(arena, err.message));
	return read;
}

bool experiment_view_extras(const struct call *call, const struct repo *repo, struct strings *extras)
{
	struct arena *arena = call->arena;
	*extras = cli_values(call, "copy");
	vec_each(extra, extras) {
		const char *path = path_normalize(arena, path_join(arena, cli_current_dir(arena), *extra));
		const char *inside = path_inside(repo->root, path);
		if (!inside || !file_exists(path) || same(inside, ".")) {
			cli_usage_error(
				"--copy takes a file or folder in the project, such as node_modules, not '%s'",
				plain(arena, *extra));
			return false;
		}
		*extra = inside;
	}
	return true;
}

bool experiment_view_pairs(const struct call *call, size_t *max_pairs)
{
	long pairs = USUAL_PAIRS;
	bool read = lab_view_count(call, "max-pairs", MAX_PAIRS, &pairs);
	*max_pairs = (size_t)pairs;
	return read;
}

int experiment_view_estimate(const struct call *call, const struct pairing *pairing)
{
	size_t least, most;
	pairing_estimate(pairing, &least, &most);
	return lab_view_estimate(call, pairing->lab, least, most);
}

bool experiment_view_refuses(const struct call *call, const char *const *options, const char *why)
{
	while (*options && !cli_value(call, *options))
		options++;
	if (*options)
		cli_usage_error("--%s %s; leave it out", *options, why);
	return *options != NULL;
}

void experiment_view_keep(const struct lab *lab, struct experiment *experiment, enum verdict verdict)
{
	experiment->verdict = verdict_name(verdict);
	experiment->agent = lab->agent;
	experiment->isolated = !lab->unsandboxed;
	experiment->runs = lab->runs;
	experiment->reused = lab->reused;
	experiment->tokens = lab->tokens;
	if (!lab->repo)
		return;
	struct journal_entry entry = { experiment->kind,
				       lab->agent,
				       .subject = experiment->subject,
				       .verdict = verdict,
				       .message = experiment->summary,
				       .config_hash = lab->config->hash };
	struct error err;
	if (!experiment_save(lab->arena, lab->repo, experiment, &err))
		fprintf(stderr, "rein: the result was not stored: %s\n", err.message);
	if (!journal_append(lab->arena, lab->repo, &entry, &err))
		fprintf(stderr, "rein: the result is not in the journal: %s\n", err.message);
}
