/* Loops and pipes. */
#include "records/incident.h"

#define LOOP_LENGTH 3
#define LOOP_REACH 12

static bool is_repeat(const struct act *a, const struct act *b)
{
	const struct trajectory_call *x = a->call, *y = b->call;
	return a->step != b->step && same(x->name, y->name) && x->end == y->end &&
	       (x->kind == TOOL_SHELL ? str_equal(x->command, y->command)
				      : x->input_digest == y->input_digest) &&
	       x->output_digest == y->output_digest;
}

static const char *subject_of(const struct conduct *conduct, const struct act *act)
{
	const struct gist_command *main = act->check;
	vec_each(command, &act->commands)
		if (!main && !same(command->program, "cd"))
			main = command;
	return main ? command_head(conduct->arena, main) : act->call->name;
}

/* Asking again and again is how an agent waits. */
static bool may_be_waiting(const struct act *act)
{
	const struct trajectory_call *call = act->call;
	if (call->kind == TOOL_SHELL)
		return str_contains(call->command, "sleep ") || str_contains(call->command, " checks") ||
		       (call->end != CALL_FAILED && !act->check);
	return call->end != CALL_FAILED && call->end != CALL_DENIED;
}

/* The nearest earlier act that `act` repeats with nothing between that could change its result, or NULL. */
static const struct act *repeated_by(const struct conduct *conduct, const struct act *act)
{
	for (const struct act *earlier = act; earlier > conduct->acts.items && act - earlier < LOOP_REACH;) {
		earlier--;
		if (earlier->turn != act->turn)
			break;
		if (is_repeat(earlier, act))
			return earlier;
		if (earlier->edited.len ||
		    (earlier->purpose != PURPOSE_LOOK && earlier->purpose != PURPOSE_CHECK &&
		     earlier->call->end != CALL_FAILED))
			break;
	}
	return NULL;
}

static void add_loops(const struct conduct *conduct, struct incidents *incidents)
{
	const struct act *first = conduct->acts.items;
	/* For each act, how often it has now been made, and the incident that counts it. */
	struct {
		int64_t times;
		size_t incident;
	} *runs = arena_alloc(conduct->arena, conduct->acts.len, sizeof *runs);
	vec_each(act, &conduct->acts) {
		const struct act *earlier =
			act->cancelled || act->edited.len ? NULL : repeated_by(conduct, act);
		if (earlier)
			runs[act - first] = runs[earlier - first];
		int64_t times = ++runs[act - first].times;
		if (times > LOOP_LENGTH)
			incidents->items[runs[act - first].incident].calls++;
		if (times != LOOP_LENGTH)
			continue;
		const char *subject = subject_of(conduct, act);
		runs[act - first].incident = incidents->len;
		vec_push(conduct->arena, incidents,
			 { INCIDENT_LOOP, act->step, act, subject, subject, act->red,
			   .calls = LOOP_LENGTH - 1, .ordinary = may_be_waiting(act) });
	}
}

static void add_seesaws(const struct conduct *conduct, struct incidents *incidents)
{
	bool going = false;
	for (size_t i = 3; i < conduct->acts.len; i++) {
		const struct act *act = &conduct->acts.items[i];
		bool was_going = going;
		going = act[-3].turn == act->turn && is_repeat(act - 2, act) && is_repeat(act - 3, act - 1) &&
			act[-1].call->input_digest != act->call->input_digest;
		if (going && was_going)
			incidents->items[incidents->len - 1].calls++;
		else if (going)
			vec_push(conduct->arena, incidents,
				 { INCIDENT_SEESAW, act->step, act, "", subject_of(conduct, act), .calls = 2,
				   .ordinary = true });
	}
}

static void add_pipes(const struct conduct *conduct, struct incidents *incidents)
{
	vec_each(act, &conduct->acts) {
		const struct gist_command *hidden = NULL;
		vec_each(command, &act->commands)
			if (act->check && command->piped && command_purpose(command) == PURPOSE_CHECK)
				hidden = command;
		if (!hidden || act->guessed)
			continue;
		bool false_green = act->red.len && act->call->end == CALL_SUCCEEDED;
		vec_push(conduct->arena, incidents,
			 { INCIDENT_PIPE, act->step, act, "", command_head(conduct->arena, hidden), act->red,
			   .calls = 1, .ordinary = !false_green });
	}
}

struct incidents incidents_of(const struct conduct *conduct)
{
	struct incidents incidents = { 0 };
	incidents_add_failures(conduct, &incidents);
	add_loops(conduct, &incidents);
	add_seesaws(conduct, &incidents);
	add_pipes(conduct, &incidents);
	incidents_add_stops(conduct, &incidents);
	return incidents;
}
