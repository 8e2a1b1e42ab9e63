#include "records/experiment.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "records/fields.h"

#define FOLDER "experiments"
#define MAX_RECORDS 1000

#define ARM(member) FIELD(struct experiment_arm, member)
#define TASK(member) FIELD(struct experiment_task, member)
#define GATE(member) FIELD(struct experiment_gate, member)
#define EDIT(member) FIELD(struct experiment_edit, member)
#define HEAD(member) FIELD(struct experiment, member)

static const struct stored_field arm_fields[] = {
	ARM(name), ARM(harness), ARM(runs), ARM(passed), ARM(unscored), ARM(ms), { 0 },
};
static const struct stored_field score_fields[] = { ARM(rate),	     ARM(low),	  ARM(high), ARM(rerun_low),
						    ARM(rerun_high), ARM(reward), { 0 } };
static const struct stored_field task_fields[] = {
	TASK(name),	TASK(domain), TASK(runs),     TASK(selected), TASK(reason),
	TASK(verified), TASK(base),   TASK(improved), TASK(control),  { 0 },
};
static const struct stored_field gate_fields[] = { GATE(gate), GATE(verdict), GATE(detail), { 0 } };
static const struct stored_field edit_fields[] = {
	EDIT(id),    EDIT(task),    EDIT(scope), EDIT(component), EDIT(files),	  EDIT(motive),
	EDIT(claim), EDIT(verdict), EDIT(rule),	 EDIT(level),	  EDIT(evidence), { 0 },
};
static const struct stored_field head_fields[] = {
	HEAD(id),      HEAD(kind),     HEAD(agent),    HEAD(subject),	 HEAD(verdict), HEAD(outcome),
	HEAD(summary), HEAD(isolated), HEAD(scripted), HEAD(task_count), HEAD(caveats), { 0 },
};
static const struct stored_field call_fields[] = {
	HEAD(time), HEAD(runs), HEAD(reused), HEAD(tokens), { 0 }
};

static json_object *append(json_object *array, const struct stored_field *fields, const void *record)
{
	json_object *object = json_put_object(array, NULL);
	fields_write(object, fields, record);
	return object;
}

void experiment_put_arms(json_object *object, const struct experiment *experiment)
{
	json_object *arms = json_put_array(object, "arms");
	vec_each(arm, &experiment->arms) {
		json_object *entry = append(arms, arm_fields, arm);
		if (arm->tokens < 0 || !arm->runs)
			json_put_string(entry, "tokens", NULL);
		else
			json_put_int(entry, "tokens", arm->tokens);
		if (arm->runs)
			fields_write(entry, score_fields, arm);
	}
}

void experiment_to_json(json_object *object, const struct experiment *experiment)
{
	fields_write(object, head_fields, experiment);
	experiment_put_arms(object, experiment);
	json_object *tasks = json_put_array(object, "tasks");
	vec_each(task, &experiment->tasks)
		append(tasks, task_fields, task);
	json_object *edits = json_put_array(object, "edits");
	vec_each(edit, &experiment->edits) {
		json_object *gates = json_put_array(append(edits, edit_fields, edit), "gates");
		vec_each(gate, &edit->gates)
			append(gates, gate_fields, gate);
	}
}

static struct experiment_arm read_arm(struct arena *arena, json_object *object)
{
	struct experiment_arm arm = { .tokens = json_get(object, "tokens") ? json_get_int(object, "tokens")
									   : -1 };
	fields_read(arena, object, arm_fields, &arm);
	fields_read(arena, object, score_fields, &arm);
	return arm;
}

static struct experiment_edit read_edit(struct arena *arena, json_object *object)
{
	struct experiment_edit edit = { 0 };
	fields_read(arena, object, edit_fields, &edit);
	json_object *gates = json_get(object, "gates");
	for (size_t i = 0; i < json_length(gates); i++) {
		vec_push(arena, &edit.gates, { 0 });
		fields_read(arena, json_at(gates, i), gate_fields, &edit.gates.items[i]);
	}
	return edit;
}

static struct experiment read_experiment(struct arena *arena, json_object *object)
{
	struct experiment experiment = { 0 };
	fields_read(arena, object, head_fields, &experiment);
	fields_read(arena, object, call_fields, &experiment);
	json_object *arms = json_get(object, "arms"), *tasks = json_get(object, "tasks");
	json_object *edits = json_get(object, "edits");
	for (size_t i = 0; i < json_length(arms); i++)
		vec_push(arena, &experiment.arms, read_arm(arena, json_at(arms, i)));
	for (size_t i = 0; i < json_length(tasks); i++) {
		vec_push(arena, &experiment.tasks, { 0 });
		fields_read(arena, json_at(tasks, i), task_fields, &experiment.tasks.items[i]);
	}
	for (size_t i = 0; i < json_length(edits); i++)
		vec_push(arena, &experiment.edits, read_edit(arena, json_at(edits, i)));
	return experiment;
}

bool experiment_save(struct arena *arena, const struct repo *repo, struct experiment *experiment,
		     struct error *err)
{
	experiment->time = clock_wall_ms();
	json_object *object = json_new(arena);
	json_put_int(object, "version", EXPERIMENT_VERSION);
	fields_write(object, call_fields, experiment);
	experiment_to_json(object, experiment);
	const char *dir = repo_state_path(arena, repo, FOLDER);
	const char *path = str_format(arena, "%s/%s-%s.json", dir, experiment->kind, experiment->id);
	if (!file_store(path, str_of(json_compact(arena, object)), err))
		return false;
	dir_trim(dir, MAX_RECORDS, 64 * MB);
	return true;
}

static int newest_first(const void *a, const void *b)
{
	const struct experiment *x = a, *y = b;
	return (x->time < y->time) - (x->time > y->time);
}

struct experiments experiments_list(struct arena *arena, const struct repo *repo, size_t *unread)
{
	struct experiments experiments = { 0 };
	const char *dir = repo_state_path(arena, repo, FOLDER);
	struct strings names = dir_list(arena, dir);
	*unread = 0;
	vec_each(name, &names) {
		if (!same(path_extension(*name), ".json"))
			continue;
		json_object *object = json_read(arena, path_join(arena, dir, *name), NULL);
		if (json_get_int(object, "version") == EXPERIMENT_VERSION && json_get_string(object, "kind"))
			vec_push(arena, &experiments, read_experiment(arena, object));
		else
			++*unread;
	}
	if (experiments.len)
		qsort(experiments.items, experiments.len, sizeof *experiments.items, newest_first);
	return experiments;
}
