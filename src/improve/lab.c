/* From trials to errands, and from the store to results. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/table.h"
#include "improve/lab_inside.h"
#include "improve/mounts.h"
#include "improve/workspace.h"

#define USUAL_VERIFIER_SECONDS 600
#define TYPICAL_RUNS 20

/* The errands of one call. Equal trials share one. */
struct batch {
	struct lab *lab;
	struct arena *arena;
	struct errand *errands, **of_trial;
	size_t count;
	struct table by_key, by_task, by_harness; /* the last two by address */
};

static struct batch batch_new(struct lab *lab, struct arena *arena, size_t trials)
{
	return (struct batch){ lab, arena, arena_alloc(arena, trials + 1, sizeof(struct errand)),
			       arena_alloc(arena, trials + 1, sizeof(struct errand *)) };
}

static void **slot_of(struct arena *arena, struct table *table, const void *address)
{
	return table_put(arena, table, str_of(str_format(arena, "%p", address)));
}

static const struct rendering *rendering_of(struct batch *batch, const struct harness *harness)
{
	void **slot = slot_of(batch->arena, &batch->by_harness, harness);
	if (!*slot) {
		struct rendering *rendering = *slot = arena_new(batch->arena, struct rendering);
		*rendering = render(batch->arena, harness ? harness : &(struct harness){ 0 },
				    batch->lab->setup->agent);
	}
	return *slot;
}

/* The part of a job that comes from its task. */
static struct lab_job job_of(struct batch *batch, const struct task *task)
{
	void **slot = slot_of(batch->arena, &batch->by_task, task);
	if (*slot)
		return *(struct lab_job *)*slot;
	struct lab *lab = batch->lab;
	long minutes = lab->config->workflow.call_minutes;
	struct lab_job *job = *slot = arena_new(batch->arena, struct lab_job);
	*job = (struct lab_job){
		.task = task->name,
		.workspace = workspace_name(batch->arena, task),
		.prompt = hash_of(batch->arena, str_of(task->instruction)),
		.check = task->check,
		.agent_seconds = task->agent_seconds ? task->agent_seconds : minutes * 60,
		.verifier_seconds = task->verifier_seconds ? task->verifier_seconds : USUAL_VERIFIER_SECONDS,
	};
	/* The folder around the tests may hold a solution too. */
	mounts_hide(lab->arena, &lab->setup->plan, task->workspace);
	if (task->tests) {
		const char *around = path_parent(batch->arena, task->tests);
		mounts_hide(lab->arena, &lab->setup->plan, task->tests);
		if (file_exists(path_join(batch->arena, around, "instruction.md")))
			mounts_hide(lab->arena, &lab->setup->plan, around);
	}
	return *job;
}

static struct errand *add_errand(struct batch *batch, const char *name, struct errand errand)
{
	void **slot = table_put(batch->arena, &batch->by_key, str_of(name));
	if (!*slot) {
		batch->errands[batch->count] = errand;
		*slot = &batch->errands[batch->count++];
	}
	return *slot;
}

static bool read_result(const struct lab *lab, struct arena *arena, const char *key,
			struct lab_record *record)
{
	return lab_record_read(arena, path_join(arena, lab_result_dir(arena, lab->store, key), "result.json"),
			       record);
}

/* One that cannot be read, as after a power cut, must make way for a new one. */
static bool is_stored(const struct lab *lab, const char *key)
{
	struct arena scratch = { 0 };
	const char *dir = lab_result_dir(&scratch, lab->store, key);
	struct lab_record record;
	bool exists = file_exists(dir), whole = exists && read_result(lab, &scratch, key, &record) &&
						file_is_dir(path_join(&scratch, dir, DELTA_FILES));
	if (exists && !whole)
		dir_remove(dir);
	arena_free(&scratch);
	return whole;
}

static void add_trials(struct batch *batch, const struct trial *trials, size_t count)
{
	struct arena *arena = batch->arena;
	const struct lab *lab = batch->lab;
	for (size_t i = 0; i < count; i++) {
		struct errand errand = { job_of(batch, trials[i].task), trials[i].task,
					 rendering_of(batch, trials[i].harness) };
		struct lab_job *job = &errand.job;
		job->role = trials[i].role ? trials[i].role : "executor";
		job->model = config_model(lab->config, lab->agent, job->role);
		job->harness = errand.rendering->hash;
		job->replicate = trials[i].replicate;
		job->key = hash_words(
			arena,
			WORDS(lab->setup->identity, job->workspace, job->prompt, job->harness, job->role,
			      str_format(arena, "%" PRId64 " %" PRId64, job->replicate, job->agent_seconds),
			      job->model));
		errand.settled = is_stored(lab, job->key);
		batch->of_trial[i] = add_errand(batch, job->key, errand);
	}
}

size_t lab_count_missing(struct lab *lab, const struct trial *trials, size_t count)
{
	struct arena scratch = { 0 };
	struct batch batch = batch_new(lab, &scratch, count);
	size_t missing = 0;
	add_trials(&batch, trials, count);
	for (size_t i = 0; i < batch.count; i++)
		missing += !batch.errands[i].settled;
	arena_free(&scratch);
	return missing;
}

static const char *if_there(struct arena *arena, const char *dir, const char *name)
{
	const char *path = path_join(arena, dir, name);
	return file_exists(path) ? path : NULL;
}

static struct trial_result result_of(struct lab *lab, const struct errand *errand)
{
	struct arena *arena = lab->arena;
	const char *key = str_dup(arena, str_of(errand->job.key)),
		   *dir = lab_result_dir(arena, lab->store, key);
	struct lab_record record;
	if (!read_result(lab, arena, key, &record))
		return (struct trial_result){ key, .why = errand->why ? errand->why : "it has not been run",
					      .isolated = !lab->unsandboxed, .answer = "",
					      .refused_connections = -1 };
	return (struct trial_result){
		key,
		.valid = true,
		.isolated = record.isolated,
		.reused = !errand->paid,
		.timed_out = record.timed_out,
		.answer = record.answer ? record.answer : "",
		.trajectory = if_there(arena, dir, "trajectory.json"),
		.files = path_join(arena, dir, DELTA_FILES),
		.changed = record.changed,
		.deleted = record.deleted,
		.links = record.links,
		.diff = path_join(arena, dir, DELTA_PATCH),
		.hooks_fired = record.hooks_fired,
		.refused_connections = record.refused_connections,
		.check = !record.check			? GRADE_NONE
			 : same(record.check, "passed") ? GRADE_PASSED
							: GRADE_FAILED,
		.check_log = if_there(arena, dir, "check.log"),
		.usage = { record.input, record.cached, record.output, record.counted },
		.ms = record.ms,
	};
}

static const char *typical_file(const struct lab *lab, struct arena *arena)
{
	return str_format(arena, "%s/typical/%.16s.json", lab->store, hash_of(arena, str_of(lab->agent)));
}

/* The file holds the mean of the last runs, and as `index` how many those are. */
static void note_typical(struct lab *lab, struct arena *arena, const struct trial_result *results,
			 size_t count)
{
	struct lab_record mean;
	if (!lab_record_read(arena, typical_file(lab, arena), &mean))
		mean = (struct lab_record){ LAB_VERSION, 0, END_DONE, .agent = lab->agent };
	bool moved = false;
	for (const struct trial_result *result = results; result < results + count; result++) {
		if (!result->valid || result->reused)
			continue;
		mean.index += mean.index < TYPICAL_RUNS;
		mean.ms += (result->ms - mean.ms) / mean.index;
		mean.input += (result->usage.input - mean.input) / mean.index;
		mean.output += (result->usage.output - mean.output) / mean.index;
		moved = true;
	}
	if (moved)
		lab_record_write(typical_file(lab, arena), &mean, NULL);
}

bool lab_typical(const struct lab *lab, int64_t *ms, int64_t *tokens)
{
	struct lab_record mean;
	if (!lab_record_read(lab->arena, typical_file(lab, lab->arena), &mean))
		return false;
	*ms = mean.ms;
	*tokens = mean.input + mean.output;
	return true;
}

bool lab_run(struct lab *lab, const struct trial *trials, size_t count, struct trial_result *results,
	     struct finding *stall)
{
	struct arena scratch = { 0 };
	struct batch batch = batch_new(lab, &scratch, count);
	add_trials(&batch, trials, count);
	for (size_t i = 0; i < batch.count; i++)
		lab->reused += batch.errands[i].settled;
	bool finished = round_run_all(lab, batch.errands, batch.count, stall);
	for (size_t i = 0; i < count; i++)
		results[i] = result_of(lab, batch.of_trial[i]);
	note_typical(lab, &scratch, results, count);
	arena_free(&scratch);
	return finished;
}

static struct reward reward_of(const struct lab *lab, struct arena *arena, const struct errand *errand)
{
	const char *stem = lab_reward_stem(arena, lab->store, errand->job.key, errand->job.tests);
	const char *log = str_format(arena, "%s.log", stem);
	struct arena scratch = { 0 };
	struct lab_record record;
	struct reward reward = { .log = file_exists(log) ? log : NULL };
	reward.known =
		lab_record_read(&scratch, str_format(&scratch, "%s.json", stem), &record) && record.score;
	if (reward.known)
		reward.score = strtod(record.score, NULL);
	else
		reward.why = errand->why ? errand->why : "the hidden tests have not been run";
	arena_free(&scratch);
	return reward;
}

bool lab_verify(struct lab *lab, const struct trial *trials, const struct trial_result *results, size_t count,
		struct reward *rewards, struct finding *stall)
{
	struct arena scratch = { 0 };
	struct batch batch = batch_new(lab, &scratch, count);
	for (size_t i = 0; i < count; i++) {
		const struct task *task = trials[i].task;
		rewards[i] = (struct reward){ .why = task->tests ? results[i].why
								 : "the task has no hidden tests" };
		if (!results[i].valid || !task->tests)
			continue;
		struct errand errand = { job_of(&batch, task), task };
		errand.job.key = results[i].key;
		errand.job.tests = task->tests_hash;
		errand.settled = reward_of(lab, &scratch, &errand).known;
		batch.of_trial[i] = add_errand(
			&batch, str_format(&scratch, "%s %s", results[i].key, task->tests_hash), errand);
	}
	bool finished = round_run_all(lab, batch.errands, batch.count, stall);
	for (size_t i = 0; i < count; i++)
		if (batch.of_trial[i])
			rewards[i] = reward_of(lab, lab->arena, batch.of_trial[i]);
	arena_free(&scratch);
	return finished;
}
