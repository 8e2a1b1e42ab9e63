#include "agents/trajectory.h"

struct collection {
	struct arena *arena;
	struct trajectories *list;
};

const char *call_end_name(enum call_end end)
{
	static const char names[][10] = { "unknown", "succeeded", "failed", "denied" };
	return names[end];
}

const char *step_source_name(enum step_source source)
{
	static const char names[][7] = { "system", "user", "agent" };
	return names[source];
}

void usage_add(struct usage *sum, const struct usage *more)
{
	*sum = (struct usage){ sum->input + more->input, sum->cached + more->cached,
			       sum->output + more->output, sum->known || more->known };
}

static int64_t larger(int64_t a, int64_t b)
{
	return a > b ? a : b;
}

void usage_raise(struct usage *usage, const struct usage *other)
{
	*usage = (struct usage){ larger(usage->input, other->input), larger(usage->cached, other->cached),
				 larger(usage->output, other->output), usage->known || other->known };
}

void trajectory_damage_add(struct trajectory_damage *sum, const struct trajectory_damage *more)
{
	sum->broken_lines += more->broken_lines;
	sum->unknown_records += more->unknown_records;
	sum->invalid_text += more->invalid_text;
	sum->oversized_lines += more->oversized_lines;
}

static void collect(struct trajectories *batch, bool is_last, void *context)
{
	struct collection *collection = context;
	(void)is_last;
	vec_each(trajectory, batch)
		vec_push(collection->arena, collection->list, *trajectory);
}

bool trajectory_read(struct arena *arena, const char *path, enum trajectory_depth depth,
		     struct trajectories *list, struct error *err)
{
	struct collection collection = { arena, list };
	struct trajectory_visitor visitor = { depth, arena, .visit = collect, .context = &collection };
	return trajectory_visit(path, &visitor, NULL, err);
}
