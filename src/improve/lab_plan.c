#include "improve/lab_plan.h"

#include "base/buf.h"
#include "base/file.h"
#include "records/fields.h"

#define MAX_PLAN (64 * MB)
#define MAX_RECORD (256 * MB)

#define PLAN(member) FIELD(struct lab_plan, member)
#define JOB(member) FIELD(struct lab_job, member)
#define RECORD(member) FIELD(struct lab_record, member)

/* clang-format off */
static const struct stored_field plan_fields[] = {
	PLAN(version), PLAN(store), PLAN(project),
	PLAN(agent), PLAN(agent_version), PLAN(line), PLAN(program), PLAN(rein),
	PLAN(home), PLAN(path), PLAN(mounts), PLAN(hidden), PLAN(endpoints), PLAN(agent_variables),
	PLAN(variables), PLAN(isolated), PLAN(overlay), PLAN(on_slurm), { 0 },
};

static const struct stored_field job_fields[] = {
	JOB(key), JOB(task), JOB(role), JOB(model), JOB(workspace), JOB(harness), JOB(prompt), JOB(tests),
	JOB(check), JOB(replicate), JOB(agent_seconds), JOB(verifier_seconds), JOB(promises_reward), { 0 },
};

static const struct stored_field record_fields[] = {
	RECORD(version), RECORD(index), RECORD(end), RECORD(why), RECORD(fix), RECORD(key), RECORD(task),
	RECORD(role), RECORD(replicate), RECORD(workspace), RECORD(harness), RECORD(agent),
	RECORD(agent_version), RECORD(model), RECORD(session), RECORD(isolated), RECORD(timed_out),
	RECORD(answer), RECORD(check), RECORD(score), RECORD(changed), RECORD(deleted), RECORD(links),
	RECORD(hooks_fired), RECORD(refused_connections), RECORD(paid), RECORD(counted), RECORD(input),
	RECORD(cached), RECORD(output), RECORD(ms), { 0 },
};
/* clang-format on */

static void add_line(struct buf *out, const struct stored_field *fields, const void *record)
{
	struct arena scratch = { 0 };
	json_object *object = json_new(&scratch);
	fields_write(object, fields, record);
	buf_printf(out, "%s\n", json_compact(&scratch, object));
	arena_free(&scratch);
}

bool lab_plan_write(const char *path, const struct lab_plan *plan, const struct lab_job *const *jobs,
		    size_t count, struct error *err)
{
	struct arena scratch = { 0 };
	struct buf out = { .arena = &scratch };
	add_line(&out, plan_fields, plan);
	for (size_t i = 0; i < count; i++)
		add_line(&out, job_fields, jobs[i]);
	bool written = file_store(path, buf_str(&out), err);
	arena_free(&scratch);
	return written;
}

bool lab_plan_read(struct arena *arena, const char *path, long index, struct lab_plan *plan,
		   struct lab_job *job, struct error *err)
{
	struct str rest, line = { 0 };
	if (!file_read(arena, path, MAX_PLAN, &rest, err))
		return false;
	str_next_line(&rest, &line);
	fields_read(arena, json_parse(arena, line, NULL), plan_fields, plan);
	if (plan->version != LAB_VERSION || !plan->store || !plan->agent || !plan->rein || !plan->home ||
	    !plan->path || !(plan->line || plan->program))
		return error_fail(err, "%s is not a plan of this version of rein", path);
	long at = -1;
	while (at < index && str_next_line(&rest, &line))
		at++;
	fields_read(arena, index >= 0 && at == index ? json_parse(arena, line, NULL) : NULL, job_fields, job);
	return (job->key && job->workspace && (job->tests || (job->harness && job->prompt && job->role))) ||
	       error_fail(err, "%s has no trial %ld", path, index);
}

bool lab_record_write(const char *path, const struct lab_record *record, struct error *err)
{
	struct arena scratch = { 0 };
	struct buf out = { .arena = &scratch };
	add_line(&out, record_fields, record);
	bool written = file_store(path, buf_str(&out), err);
	arena_free(&scratch);
	return written;
}

bool lab_record_read(struct arena *arena, const char *path, struct lab_record *record)
{
	struct str text;
	if (!file_read(arena, path, MAX_RECORD, &text, NULL))
		return false;
	fields_read(arena, json_parse(arena, text, NULL), record_fields, record);
	return record->version == LAB_VERSION && record->end;
}

const char *lab_result_dir(struct arena *arena, const char *store, const char *key)
{
	return str_format(arena, "%s/results/%s", store, key);
}

const char *lab_reward_stem(struct arena *arena, const char *store, const char *key, const char *tests)
{
	return str_format(arena, "%s/reward-%.16s", lab_result_dir(arena, store, key), tests);
}
