#include "records/activity.h"

#include <stdlib.h>

#include "base/date.h"
#include "base/table.h"
#include "records/lesson.h"

struct counter {
	struct arena *arena;
	struct activity *activity;
	struct table rules, checks, days, events, configs,
		models; /* `checks` holds a table for each component */
};

static struct activity_example example_of(const struct journal_view *view)
{
	return (struct activity_example){ view->id,	 view->time, view->verdict, view->event,
					  view->subject, view->rule, view->source,  view->message };
}

static void keep(struct activity_examples *examples, const struct journal_view *view)
{
	/* A command that ran on several files is one example. */
	const struct activity_example *newest = activity_example(examples, 0);
	if (!newest || newest->id != view->id)
		examples->ring[examples->seen++ % ACTIVITY_EXAMPLES] = example_of(view);
}

const struct activity_example *activity_example(const struct activity_examples *examples, size_t number)
{
	if (number >= examples->seen || number >= ACTIVITY_EXAMPLES)
		return NULL;
	return &examples->ring[(examples->seen - 1 - number) % ACTIVITY_EXAMPLES];
}

/* The entry for `key`, which starts zeroed. */
static void *entry_for(struct arena *arena, struct table *table, struct str key, size_t size)
{
	void *entry = table_get(table, key);
	return entry ? entry : (*table_put(arena, table, key) = arena_alloc(arena, 1, size));
}

static struct activity_rule *rule_for(struct counter *counter, struct table *table, struct str name)
{
	struct activity_rule *rule = entry_for(counter->arena, table, name, sizeof *rule);
	if (!rule->name) {
		rule->name = name.len ? journal_text(counter->arena, name) : "unnamed";
		vec_push(counter->arena, &counter->activity->rules, rule);
	}
	return rule;
}

static struct activity_rule *check_for(struct counter *counter, struct str component, struct str name)
{
	struct table *table = entry_for(counter->arena, &counter->checks, component, sizeof *table);
	struct activity_rule *check = rule_for(counter, table, name);
	if (!check->is_check)
		check->component = journal_text(counter->arena, component);
	check->is_check = true;
	return check;
}

static void count_catch(struct activity_rule *rule, const struct journal_view *view)
{
	rule->caught++;
	rule->last_caught = view->time;
	keep(&rule->catches, view);
}

static void count_objections(struct counter *counter, const struct journal_view *view)
{
	bool overruled = view->verdict == APPROVE && str_is(view->actor, "person");
	if (!view->rule.len || (view->verdict < REVISE && !overruled))
		return;
	struct str name = view->rule, others = view->also;
	do {
		struct activity_rule *rule = rule_for(counter, &counter->rules, name);
		if (overruled)
			rule->overruled++;
		else
			count_catch(rule, view);
	} while (journal_next_rule(&others, &name));
}

static void count_checks(struct counter *counter, const struct journal_view *view,
			 struct activity_counts *counts)
{
	if (!view->checks.len && str_contains(view->subject, " stage: ") &&
	    !str_ends(view->subject, ": no checks")) {
		counter->activity->untimed++;
		if (view->verdict >= REVISE && view->rule.len)
			count_catch(check_for(counter, str_of(""), view->rule), view);
	}
	struct str list = view->checks;
	for (struct journal_check_view run; journal_next_check(&list, &run);) {
		struct activity_rule *check = check_for(counter, run.component, run.name);
		check->runs++;
		check->cached += run.cached;
		check->unjudged += run.verdict == ABSTAIN;
		check->ms += run.ms;
		if (run.verdict != ABSTAIN)
			check->is_red = run.verdict >= REVISE;
		if (run.verdict >= REVISE)
			count_catch(check, view);
	}
	if (view->checks.len && !str_is(view->event, "after-tool")) {
		counts->check_runs++;
		counts->red_runs += view->verdict >= REVISE;
		counts->check_ms += view->ms;
	}
}

static void count_event(struct counter *counter, const struct journal_view *view,
			struct activity_counts *counts)
{
	struct str event = view->event;
	if (str_is(event, "before-tool")) {
		counts->calls++;
		counts->refused += view->verdict >= REVISE;
		count_objections(counter, view);
	} else if (str_among(event, "after-tool check stop")) {
		counts->stops += str_is(event, "stop");
		counts->refused_stops += str_is(event, "stop") && view->verdict == REVISE;
		count_checks(counter, view, counts);
	} else if (str_among(event, "nudge tamper")) {
		count_objections(counter, view);
	} else if (str_is(event, "session-start")) {
		counts->sessions++;
	} else if (str_is(event, "model-call")) {
		counts->model_calls++;
		counts->uncounted_calls += !view->counted;
		counts->tokens += view->tokens;
		counts->model_ms += view->ms;
	}
	/* The run that a model's call stalls has a record of its own. */
	if (view->verdict == STALL && !str_is(event, "model-call")) {
		counts->stalls++;
		keep(&counter->activity->stalls, view);
	}
}

/* Returns it if it is new. */
static struct activity_span *count_span(struct arena *arena, struct table *table, struct str name,
					int64_t time)
{
	if (!name.len)
		return NULL;
	struct activity_span *span = entry_for(arena, table, name, sizeof *span);
	span->last = time;
	if (span->records++)
		return NULL;
	span->name = journal_text(arena, name);
	span->first = time;
	return span;
}

static void count_record(struct counter *counter, const struct journal_view *view, struct str day_name)
{
	struct arena *arena = counter->arena;
	struct activity *activity = counter->activity;
	if (!activity->records++ || view->time < activity->first)
		activity->first = view->time;
	if (view->time > activity->last)
		activity->last = view->time;

	struct activity_day *day = table_get(&counter->days, day_name);
	if (!day) {
		day = entry_for(arena, &counter->days, day_name, sizeof *day);
		day->time = view->time - view->time % DAY_MS;
		vec_push(arena, &activity->days, day);
	}
	count_event(counter, view, &day->counts);

	struct activity_event *event = entry_for(arena, &counter->events, view->event, sizeof *event);
	if (!event->name) {
		event->name = journal_text(arena, view->event);
		vec_push(arena, &activity->events, event);
	}
	event->verdicts[view->verdict]++;
	if (str_is(view->actor, "person")) {
		event->by_person++;
		keep(&activity->decisions, view);
	}

	struct activity_span *config = count_span(arena, &counter->configs, view->config, view->time),
			     *model = count_span(arena, &counter->models, view->model, view->time);
	if (config)
		vec_push(arena, &activity->configs, config);
	if (model)
		vec_push(arena, &activity->models, model);
}

static int by_catches(const void *left, const void *right)
{
	const struct activity_rule *a = *(struct activity_rule *const *)left,
				   *b = *(struct activity_rule *const *)right;
	if (a->caught != b->caught)
		return a->caught < b->caught ? 1 : -1;
	if (a->ms != b->ms)
		return a->ms < b->ms ? 1 : -1;
	int order = strcmp(a->name, b->name);
	return order ? order : strcmp(str_of(a->component).ptr, str_of(b->component).ptr);
}

static int by_time(const void *left, const void *right)
{
	int64_t a = (*(struct activity_day *const *)left)->time,
		b = (*(struct activity_day *const *)right)->time;
	return (a > b) - (a < b);
}

static void add_counts(struct activity_counts *sum, const struct activity_counts *more)
{
	sum->calls += more->calls;
	sum->refused += more->refused;
	sum->check_runs += more->check_runs;
	sum->red_runs += more->red_runs;
	sum->check_ms += more->check_ms;
	sum->stops += more->stops;
	sum->refused_stops += more->refused_stops;
	sum->stalls += more->stalls;
	sum->sessions += more->sessions;
	sum->model_calls += more->model_calls;
	sum->uncounted_calls += more->uncounted_calls;
	sum->tokens += more->tokens;
	sum->model_ms += more->model_ms;
}

struct activity activity_of(struct arena *arena, struct str journal, int64_t since)
{
	struct activity activity = { 0 };
	struct counter counter = { arena, &activity };
	struct journal_scan scan = { journal };
	for (struct journal_view view; journal_next(&scan, &view);) {
		if (str_is(view.event, LESSON_EVENT))
			vec_push(arena, &activity.lessons, example_of(&view));
		if (view.time >= since)
			count_record(&counter, &view, scan.day);
	}
	activity.damaged = scan.damaged;
	if (activity.rules.len)
		qsort(activity.rules.items, activity.rules.len, sizeof *activity.rules.items, by_catches);
	if (activity.days.len)
		qsort(activity.days.items, activity.days.len, sizeof *activity.days.items, by_time);
	vec_each(day, &activity.days)
		add_counts(&activity.counts, &(*day)->counts);
	return activity;
}

struct activity_rule activity_find(const struct activity *activity, const char *name)
{
	struct activity_rule sum = { name };
	vec_each(entry, &activity->rules) {
		const struct activity_rule *rule = *entry;
		if (!same(rule->name, name))
			continue;
		sum.is_check |= rule->is_check;
		sum.is_red |= rule->is_red;
		sum.caught += rule->caught;
		sum.overruled += rule->overruled;
		sum.runs += rule->runs;
		sum.cached += rule->cached;
		sum.unjudged += rule->unjudged;
		sum.ms += rule->ms;
		if (rule->last_caught > sum.last_caught)
			sum.last_caught = rule->last_caught;
	}
	return sum;
}

const char *activity_label(struct arena *arena, const struct activity_rule *rule)
{
	return rule->component ? str_format(arena, "%s/%s", rule->component, rule->name) : rule->name;
}
