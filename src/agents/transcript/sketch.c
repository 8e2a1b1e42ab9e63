/* Building a trajectory, step by step. */
#include "agents/transcript/reading.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"

#define MAX_NAME (4 * KB)
#define OUTLINE_MESSAGE KB
#define MAX_COUNT ((int64_t)1 << 36)
#define MAX_TIME 253402300799999 /* the end of the year 9999 */
#define UNIQUE_ID_LEN 16 /* a shorter one, such as "msg_1", may be a counter */

struct sketch *reading_add_sketch(struct reading *reading, const char *agent, struct str session)
{
	struct sketch *sketch = arena_new(reading->arena, struct sketch);
	sketch->reading = reading;
	sketch->trajectory = (struct trajectory){
		.agent = agent,
		.session = session.len ? str_dup(reading->arena, text_head(session, MAX_NAME)) : NULL,
		.source = str_dup(reading->arena, str_of(reading->path)),
		.is_secondary = reading->format->is_secondary,
	};
	vec_push(reading->arena, &reading->sketches, sketch);
	return sketch;
}

static bool has_answer(const struct trajectory *trajectory)
{
	vec_each(step, &trajectory->steps)
		if (step->source == SOURCE_AGENT)
			return true;
	return false;
}

struct sketch *reading_session(struct reading *reading, enum agent_id agent, struct str session)
{
	if (reading->sketches.len) {
		struct sketch *sketch = reading->sketches.items[0];
		struct trajectory *trajectory = &sketch->trajectory;
		session = text_head(session, MAX_NAME);
		if (!session.len || str_is(session, trajectory->session))
			return sketch;
		/* A session may begin with the last prompt of the one that it goes on from. */
		if (!trajectory->session || (reading->sketches.len == 1 && !has_answer(trajectory))) {
			trajectory->session = str_dup(reading->arena, session);
			return sketch;
		}
		reading_flush(reading, false);
	}
	return reading_add_sketch(reading, agents[agent].name, session);
}

struct sketch *reading_subagent(struct sketch *parent, struct str name)
{
	struct reading *reading = parent->reading;
	for (size_t i = reading->sketches.len; --i;)
		if (str_is(name, reading->sketches.items[i]->trajectory.session))
			return reading->sketches.items[i];
	struct sketch *sketch = reading_add_sketch(reading, parent->trajectory.agent, name);
	sketch->trajectory.parent = parent->trajectory.session;
	sketch->trajectory.cwd = parent->trajectory.cwd;
	return sketch;
}

struct str reading_text(struct reading *reading, const struct cell *content)
{
	if (!cell_is_array(content))
		return cell_text(&reading->scratch, content);
	struct buf out = { .arena = &reading->scratch };
	cell_each(part, content) {
		const struct cell *text = cell_is_string(part) ? part : cell_get(part, "text");
		if (cell_raw(text).len && out.len && out.ptr[out.len - 1] != '\n')
			buf_putc(&out, '\n');
		cell_add_text(&out, text);
	}
	return buf_str(&out);
}

struct str real_id(struct str id)
{
	return str_contains(id, "REDACTED") ? str_of(NULL) : id;
}

int64_t cell_time(const struct cell *cell)
{
	int64_t time = cell_int(cell);
	if (cell_is_string(cell) && !clock_parse(cell_raw(cell), &time))
		return 0;
	return time > 0 && time <= MAX_TIME ? time : 0;
}

int64_t cell_count(const struct cell *object, const char *key)
{
	int64_t count = cell_int(cell_get(object, key));
	return count < 0 ? 0 : count > MAX_COUNT ? MAX_COUNT : count;
}

bool cell_has_count(const struct cell *object, const char *key, const char *other)
{
	return cell_is_number(cell_get(object, key)) || cell_is_number(cell_get(object, other));
}

void sketch_fill(struct sketch *sketch, const char **field, const struct cell *value)
{
	if (!*field && cell_raw(value).len && value->len < MAX_NAME)
		*field = cell_text(sketch->reading->arena, value).ptr;
}

void sketch_set_model(struct sketch *sketch, const struct cell *model)
{
	if (cell_raw(model).len && !str_is(cell_raw(model), sketch->model)) {
		sketch->model = NULL;
		sketch_fill(sketch, &sketch->model, model);
	}
}

void sketch_note_time(struct sketch *sketch, int64_t time)
{
	struct trajectory *trajectory = &sketch->trajectory;
	sketch->now = time;
	if (time && (!trajectory->started || time < trajectory->started))
		trajectory->started = time;
	if (time > trajectory->ended)
		trajectory->ended = time;
}

static struct trajectory_step *last_step(const struct sketch *sketch)
{
	size_t count = sketch->trajectory.steps.len;
	return count ? &sketch->trajectory.steps.items[count - 1] : NULL;
}

struct trajectory_step *sketch_add_step(struct sketch *sketch, enum step_source source, int64_t time)
{
	struct trajectory_step step = { source, time, str_of(NULL),
					.model = source == SOURCE_AGENT ? sketch->model : NULL };
	vec_push(sketch->reading->arena, &sketch->trajectory.steps, step);
	sketch_note_time(sketch, time);
	return last_step(sketch);
}

struct trajectory_step *sketch_find_step(const struct sketch *sketch, struct str id)
{
	const size_t *index = table_get(&sketch->steps, id);
	return index ? &sketch->trajectory.steps.items[*index] : NULL;
}

struct trajectory_step *sketch_step(struct sketch *sketch, struct str id, enum step_source source,
				    int64_t time)
{
	struct arena *arena = sketch->reading->arena;
	struct trajectory_step *step = sketch_find_step(sketch, id);
	if (step)
		return step;
	if (real_id(id).len) {
		size_t *index = arena_new(arena, size_t);
		*index = sketch->trajectory.steps.len;
		*table_put(arena, &sketch->steps, (struct str){ str_dup(arena, id), id.len }) = index;
	}
	step = sketch_add_step(sketch, source, time);
	sketch_identify(sketch, step, id);
	return step;
}

struct trajectory_step *sketch_open_step(struct sketch *sketch, int64_t time)
{
	struct trajectory_step *step = last_step(sketch);
	bool is_open = step && step->source == SOURCE_AGENT && !step->usage.known &&
		       (!step->calls.len || step->calls.items[step->calls.len - 1].end == CALL_UNKNOWN);
	return is_open ? step : sketch_add_step(sketch, SOURCE_AGENT, time);
}

static uint64_t combine(uint64_t a, uint64_t b)
{
	uint64_t pair[] = { a, b };
	return table_hash((struct str){ (const char *)pair, sizeof pair });
}

static uint64_t session_digest(const struct trajectory *trajectory)
{
	return combine(table_hash(str_of(trajectory->session ? trajectory->session : trajectory->source)),
		       table_hash(str_of(trajectory->parent)));
}

void sketch_identify(const struct sketch *sketch, struct trajectory_step *step, struct str id)
{
	if (!step->identity && real_id(id).len)
		step->identity = combine(table_hash(id),
					 id.len < UNIQUE_ID_LEN ? session_digest(&sketch->trajectory) : 0);
}

static void append(struct reading *reading, struct str *to, struct str text, size_t max)
{
	if (!text.len || to->len >= max || str_equal(*to, text_head(text, max)))
		return;
	text = text_head(text, max - to->len);
	size_t start = to->len ? to->len + 1 : 0;
	char *joined = arena_alloc(reading->arena, start + text.len + 1, 1);
	if (start) {
		memcpy(joined, to->ptr, to->len);
		joined[to->len] = '\n';
	}
	memcpy(joined + start, text.ptr, text.len);
	*to = (struct str){ joined, start + text.len };
	reading->kept += text.len;
}

void sketch_say(struct sketch *sketch, struct trajectory_step *step, struct str text)
{
	bool is_whole = sketch->reading->visitor->depth == TRAJECTORY_WHOLE;
	append(sketch->reading, &step->message, text, is_whole ? SIZE_MAX : OUTLINE_MESSAGE);
}

void sketch_think(struct sketch *sketch, struct trajectory_step *step, const struct cell *content)
{
	if (sketch->reading->visitor->depth == TRAJECTORY_WHOLE)
		append(sketch->reading, &step->reasoning, reading_text(sketch->reading, content), SIZE_MAX);
}

static const char *commonest_model(struct sketch *sketch)
{
	struct table uses = { 0 };
	struct arena arena = { 0 };
	const char *model = sketch->model;
	size_t most = 0;
	vec_each(step, &sketch->trajectory.steps) {
		if (!step->model)
			continue;
		void **slot = table_put(&arena, &uses, str_of(step->model));
		size_t *count = *slot = *slot ? *slot : arena_new(&arena, size_t);
		if (++*count > most) {
			most = *count;
			model = step->model;
		}
	}
	arena_free(&arena);
	return model;
}

void sketch_finish(struct sketch *sketch)
{
	struct trajectory *trajectory = &sketch->trajectory;
	uint64_t chain = session_digest(trajectory);
	vec_each(step, &trajectory->steps) {
		/* Cached tokens with neither input nor output beside them are no count. */
		if (!step->usage.known)
			step->usage = (struct usage){ 0 };
		usage_add(&trajectory->usage, &step->usage);
		trajectory->tool_calls += (int64_t)step->calls.len;
		/* Without an ID, a step is known by all that led to it. */
		chain = combine(combine(chain, (uint64_t)step->time),
				step->calls.len ? step->calls.items[0].input_digest
						: table_hash(step->message));
		if (!step->identity)
			step->identity = chain;
	}
	if (sketch->total.known)
		usage_raise(&trajectory->usage, &sketch->total);
	trajectory->model = commonest_model(sketch);
}
