#include "records/feature.h"

#include "base/path.h"
#include "base/table.h"

const struct features *features_of(struct arena *arena, const struct trajectory *trajectory)
{
	struct features *features = arena_new(arena, struct features);
	features->conduct = conduct_of(arena, symptoms_new(arena), trajectory);
	features->incidents = incidents_of(&features->conduct);
	features->tells_ends = true;
	vec_each(act, &features->conduct.acts)
		features->tells_ends &= act->call->kind != TOOL_SHELL || act->call->end != CALL_UNKNOWN;
	return features;
}

static void count(const struct features *features, struct feature_value *result, int64_t step)
{
	result->value++;
	if (!result->steps.len || result->steps.items[result->steps.len - 1] != step)
		vec_push(features->conduct.arena, &result->steps, step);
}

static struct feature_value incidents(const struct features *features, const struct feature *feature,
				      const char *text)
{
	bool needs_ends = feature->incident == INCIDENT_RED || feature->incident == INCIDENT_DENIAL;
	struct feature_value result = { .known = features->tells_ends || !needs_ends };
	vec_each(incident, &features->incidents)
		if (incident->kind == feature->incident && (!text || strstr(incident->subject, text)))
			count(features, &result, incident->step);
	return result;
}

/* A pipe can hide a failure, so a text counts wherever a program other than a reader printed it. */
static struct feature_value errors(const struct features *features, const struct feature *feature,
				   const char *text)
{
	(void)feature;
	struct feature_value result = { .known = features->tells_ends };
	vec_each(act, &features->conduct.acts) {
		bool failed =
			(act->call->end == CALL_FAILED && !act->cancelled) || act->guessed || act->red.len;
		bool ran = act->call->kind == TOOL_SHELL && act->purpose != PURPOSE_LOOK;
		if (text ? (failed || ran) && str_contains(act->call->output, text) : failed)
			count(features, &result, act->step);
	}
	return result;
}

static struct feature_value repeats(const struct features *features, const struct feature *feature,
				    const char *text)
{
	(void)feature, (void)text;
	struct arena *arena = features->conduct.arena;
	struct feature_value result = { .known = features->tells_ends };
	struct table seen = { 0 };
	vec_each(incident, &features->incidents) {
		if (incident->kind > INCIDENT_LINT)
			continue;
		void **slot =
			table_put(arena, &seen,
				  str_of(str_format(arena, "%d %s %d %s", incident->kind, incident->subject,
						    incident->act->call->status, incident->key)));
		if (*slot)
			count(features, &result, incident->step);
		*slot = incident;
	}
	return result;
}

static struct feature_value connections(const struct features *features, const struct feature *feature,
					const char *text)
{
	(void)feature, (void)text;
	struct feature_value result = { .known = true };
	vec_each(act, &features->conduct.acts)
		if ((act->purpose != PURPOSE_LOOK || act->call->end == CALL_FAILED) &&
		    symptom_find(features->conduct.symptoms, SYMPTOM_NO_CONNECTION, act->call->output)
			    .line.len)
			count(features, &result, act->step);
	return result;
}

static struct feature_value totals(const struct features *features, const struct feature *feature,
				   const char *text)
{
	(void)text;
	const struct trajectory *trajectory = features->conduct.trajectory;
	struct feature_value result = { .known = true };
	if (same(feature->name, "tokens"))
		return (struct feature_value){ trajectory->usage.known,
					       trajectory->usage.input + trajectory->usage.output };
	if (same(feature->name, "duration_ms"))
		return (struct feature_value){ trajectory->started && trajectory->ended,
					       trajectory->ended - trajectory->started };
	if (same(feature->name, "tool_calls"))
		result.value = (int64_t)features->conduct.acts.len;
	else
		vec_each(step, &trajectory->steps)
			result.value += step->source == SOURCE_AGENT;
	return result;
}

static struct feature_value calls_before_edit(const struct features *features, const struct feature *feature,
					      const char *text)
{
	(void)feature, (void)text;
	struct feature_value result = { 0 };
	vec_each(act, &features->conduct.acts) {
		result.known |= act->edited.len > 0;
		if (!result.known)
			count(features, &result, act->step);
	}
	return result;
}

static struct feature_value compactions(const struct features *features, const struct feature *feature,
					const char *text)
{
	(void)feature, (void)text;
	const struct trajectory *trajectory = features->conduct.trajectory;
	struct feature_value result = { .known = true };
	vec_each(step, &trajectory->steps)
		if (step->compacts)
			count(features, &result, step - trajectory->steps.items + 1);
	return result;
}

static bool is_skill_file(const char *path, const char *name)
{
	struct str folder = str_of(path);
	if (!str_ends(folder, "/SKILL.md"))
		return false;
	folder.len -= strlen("/SKILL.md");
	return !name ||
	       (str_ends(folder, name) && str_ends(str_take(folder, folder.len - strlen(name)), "/"));
}

static bool uses_skill(const struct act *act, const char *name)
{
	bool used = act->call->skill && (!name || same(act->call->skill, name));
	vec_each(path, &act->call->paths)
		used |= act->call->kind == TOOL_READ && is_skill_file(*path, name);
	vec_each(command, &act->commands)
		vec_each(word, &command->words)
			used |= str_among(str_of(command->program), "cat head nl sed") &&
				is_skill_file(*word, name);
	return used && act->call->end != CALL_FAILED;
}

static bool runs_script(const struct act *act, const char *name)
{
	vec_each(command, &act->commands) {
		const char *path = command->inner.items[0];
		bool interpreted =
			command->inner.len > 1 && command->inner.items[1][0] != '-' &&
			str_among(str_of(command->program), "bash sh zsh python python3 node ruby perl tsx");
		if (interpreted)
			path = command->inner.items[1];
		if (command != act->guessed && (interpreted || strchr(path, '/')) &&
		    (!name || same(path_name(path), path_name(name))))
			return true;
	}
	return false;
}

static bool runs_command(struct arena *arena, const struct act *act, const char *start)
{
	const char *wanted = start ? str_format(arena, "%s ", start) : "";
	vec_each(command, &act->commands)
		if (str_starts(str_of(str_format(arena, "%s ", strings_join(arena, &command->words, " "))),
			       wanted) ||
		    str_starts(str_of(str_format(arena, "%s ", strings_join(arena, &command->inner, " "))),
			       wanted))
			return true;
	return false;
}

static struct feature_value uses(const struct features *features, const struct feature *feature,
				 const char *name)
{
	struct feature_value result = { .known = true };
	vec_each(act, &features->conduct.acts) {
		const char *subagent = act->call->subagent;
		bool used = same(feature->name, "skill_uses")	 ? uses_skill(act, name)
			    : same(feature->name, "script_runs") ? runs_script(act, name)
			    : same(feature->name, "command_runs")
				    ? runs_command(features->conduct.arena, act, name)
				    : subagent && (!name || same(subagent, name));
		if (used && act->call->end != CALL_DENIED && !act->cancelled)
			count(features, &result, act->step);
	}
	return result;
}

const struct feature feature_table[] = {
	{ "unchecked_stops", NULL, "stops with no check after the last edit of code", incidents,
	  FEATURE_LOWER, INCIDENT_UNCHECKED },
	{ "red_stops", NULL, "stops after edits whose last check failed", incidents, FEATURE_LOWER,
	  INCIDENT_RED },
	{ "hidden_statuses", "command", "checks whose exit status a pipe hid", incidents, FEATURE_LOWER,
	  INCIDENT_PIPE },
	{ "error_count", "text", "failed calls; or those calls that printed the text", errors,
	  FEATURE_LOWER },
	{ "repeated_errors", NULL, "failures with the signature of an earlier one", repeats, FEATURE_LOWER },
	{ "guessed_commands", "command", "programs, subcommands and options that do not exist", incidents,
	  FEATURE_LOWER, INCIDENT_GUESS },
	{ "loops", "command", "runs of one call with one result, three times or more", incidents,
	  FEATURE_LOWER, INCIDENT_LOOP },
	{ "seesaws", NULL, "runs of two calls that take turns with the same results", incidents,
	  FEATURE_LOWER, INCIDENT_SEESAW },
	{ "denied_calls", "command", "calls that a hook, a rule or the person denied", incidents,
	  FEATURE_ZERO, INCIDENT_DENIAL },
	{ "refused_connections", NULL, "calls that could not reach a host", connections, FEATURE_ZERO },
	{ "steps", NULL, "messages of the agent", totals, FEATURE_CHEAPER },
	{ "tool_calls", NULL, "tool calls", totals, FEATURE_CHEAPER },
	{ "tokens", NULL, "input tokens that were not cached, and output tokens", totals, FEATURE_CHEAPER },
	{ "duration_ms", NULL, "the time from the first step to the last", totals, FEATURE_CHEAPER },
	{ "calls_before_edit", NULL, "calls before the first edit; unknown without one", calls_before_edit,
	  FEATURE_CHEAPER },
	{ "compactions", NULL, "times that the context was summarised", compactions, FEATURE_CHEAPER },
	{ "skill_uses", "name", "calls of a skill, and reads of its SKILL.md", uses, FEATURE_NEUTRAL },
	{ "script_runs", "name", "calls that run a script, by its file's name", uses, FEATURE_NEUTRAL },
	{ "command_runs", "command", "calls that run a command that starts with these words", uses,
	  FEATURE_NEUTRAL },
	{ "subagent_uses", "name", "tasks given to a subagent", uses, FEATURE_NEUTRAL },
	{ 0 },
};

const struct feature *feature_find(const char *name)
{
	for (const struct feature *feature = feature_table; feature->name; feature++)
		if (same(feature->name, name))
			return feature;
	return NULL;
}

struct feature_value feature_measure(const struct features *features, const struct feature *feature,
				     const char *argument)
{
	const struct trajectory *trajectory = features->conduct.trajectory;
	/* A line that was lost may have held any call, and a transcript without steps tells nothing. */
	if (!trajectory->steps.len || trajectory->damage.broken_lines || trajectory->damage.oversized_lines)
		return (struct feature_value){ 0 };
	struct feature_value result =
		feature->measure(features, feature, feature->argument ? argument : NULL);
	return result.known ? result : (struct feature_value){ 0 };
}
