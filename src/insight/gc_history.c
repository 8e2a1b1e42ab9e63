/* What only time can show. Below the thresholds nothing is said, but for a note that this is so. */
#include <fnmatch.h>

#include "agents/outfit.h"
#include "base/clock.h"
#include "base/date.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/table.h"
#include "base/text.h"
#include "core/git.h"
#include "insight/gc_inside.h"
#include "records/activity.h"
#include "records/run.h"
#include "sensors/rules.h"

#define MIN_SESSIONS 30
#define MIN_DAYS 21 /* Claude Code deletes a transcript after 30 */
#define MIN_REVIEWS 10
#define MIN_MODEL_SESSIONS 3
#define MARK_IT "If it should stay, 'rein gc --reviewed' starts the count again."

struct past {
	struct collector *collector;
	struct arena *arena;
	struct str journal;
	VEC(int64_t) starts; /* of the sessions that the journal has */
	int64_t reviewed; /* when a person last did; 0 if never */
};

/* How often something could have fired. */
struct chances {
	int64_t count, first, last;
};

static void add_chance(struct chances *chances, int64_t time, int64_t since)
{
	if (!time || time < since)
		return;
	if (!chances->count++ || time < chances->first)
		chances->first = time;
	if (time > chances->last)
		chances->last = time;
}

static int64_t days_of(const struct chances *chances)
{
	return (chances->last - chances->first) / DAY_MS;
}

static bool is_enough(const struct chances *chances, int64_t least)
{
	return chances->count >= least && days_of(chances) >= MIN_DAYS;
}

static const char *in_words(struct arena *arena, const struct chances *chances, const char *noun)
{
	const char *count = text_count(arena, (size_t)chances->count, noun);
	size_t days = (size_t)days_of(chances);
	return days ? str_format(arena, "%s over %s", count, text_count(arena, days, "day")) : count;
}

static void note_quiet(struct past *past, const char *name, const char *file, int line,
		       const struct chances *chances)
{
	vec_push(past->arena, &past->collector->gc.quiet,
		 { name, file, line, chances->count, days_of(chances) });
}

/* The time of the last commit to `path` that the option selects. What is not committed is new. */
static int64_t committed_at(const struct past *past, const char *option, const char *path)
{
	long seconds;
	const char *line = git_line(past->arena, past->collector->input.repo->root,
				    WORDS("--literal-pathspecs", "log", "--max-count=1",
					  "--no-show-signature", "--format=%ct", option, "--", path));
	return str_to_long(str_of(line), &seconds) ? seconds * (int64_t)1000 : clock_wall_ms();
}

static int64_t unreviewed_since(const struct past *past, int64_t born)
{
	return born > past->reviewed ? born : past->reviewed;
}

static int64_t rule_since(const struct past *past, const struct rule *rule)
{
	int64_t born;
	if (!date_parse(str_of(rule->since), &born))
		born = committed_at(past, str_format(past->arena, "-S%s", rule->id),
				    past->collector->input.config->file);
	return unreviewed_since(past, born);
}

static struct chances journalled_since(const struct past *past, int64_t since)
{
	struct chances chances = { 0 };
	vec_each(start, &past->starts)
		add_chance(&chances, *start, since);
	return chances;
}

/* The journal names no rule that let a call pass, so this looks for the command itself. */
static bool was_called(const struct past *past, const struct rule *rule)
{
	struct strings patterns = { 0 };
	vec_each(pattern, &rule->patterns)
		strings_add(past->arena, &patterns, str_format(past->arena, "*%s*", *pattern));
	struct journal_scan scan = { past->journal };
	bool found = false;
	for (struct journal_view view; !found && journal_next(&scan, &view);) {
		struct arena scratch = { 0 };
		const char *call =
			str_is(view.event, "before-tool") ? journal_text(&scratch, view.subject) : NULL;
		vec_each(pattern, &patterns)
			found |= call && fnmatch(*pattern, call, 0) == 0;
		arena_free(&scratch);
	}
	return found;
}

static void judge_exemption(struct past *past, const struct rule *rule)
{
	const char *file = past->collector->input.config->file;
	struct chances chances = journalled_since(past, rule_since(past, rule));
	if (!is_enough(&chances, MIN_SESSIONS) || was_called(past, rule))
		return;
	note_quiet(past, rule->id, file, rule->line, &chances);
	gc_advise(past->collector,
		  (struct finding){ "rule-unused", file, rule->line,
				    str_format(past->arena,
					       "the rule '%s' allows a command that no agent ran in %s",
					       rule->id, in_words(past->arena, &chances, "session")),
				    "Remove it, and the gate is that much stricter. " MARK_IT });
}

static void judge_question(struct past *past, const struct rule *rule)
{
	struct arena *arena = past->arena;
	const struct sensor_input *input = &past->collector->input;
	struct strings changes = run_names(arena, input->repo);
	struct chances chances = { 0 };
	int64_t since = rule_since(past, rule), day;
	vec_each(change, &changes) {
		struct run run;
		if (!run_load(arena, input->repo, *change, &run, NULL) || !run.reviewed)
			continue;
		vec_each(remark, &run.remarks)
			if (same(remark->reviewer, rule->id))
				return;
		if (date_parse(str_take(str_of(run.started), strlen("2026-01-31")), &day))
			add_chance(&chances, day, since);
	}
	if (!is_enough(&chances, MIN_REVIEWS))
		return;
	note_quiet(past, rule->id, input->config->file, rule->line, &chances);
	gc_advise(past->collector,
		  (struct finding){ "rule-unused", input->config->file, rule->line,
				    str_format(arena, "the question '%s' led to no finding in %s", rule->id,
					       in_words(arena, &chances, "reviewed change")),
				    "Each review pays for it; sharpen it, or remove it. " MARK_IT });
}

/* A rule about the tree costs no context, and the code may be right because of it. So it makes no item. */
static void judge_rules(struct past *past)
{
	struct arena *arena = past->arena;
	const struct config *config = past->collector->input.config;
	struct chances all = journalled_since(past, past->reviewed);
	if (config->rules.len && !is_enough(&all, MIN_SESSIONS)) {
		strings_add(
			arena, &past->collector->gc.notes,
			str_format(arena,
				   "Rules are judged by their use after %d sessions over %d days; so far %s.",
				   MIN_SESSIONS, MIN_DAYS, in_words(arena, &all, "session")));
		return;
	}
	struct activity activity =
		config->rules.len ? activity_of(arena, past->journal, 0) : (struct activity){ 0 };
	struct strings holding = { 0 };
	vec_each(rule, &config->rules) {
		if (rule->kind == RULE_COMMAND && rule->tier < WRITE_DANGEROUS)
			judge_exemption(past, rule);
		if (rule->kind == RULE_REVIEW)
			judge_question(past, rule);
		if (!rule_is_sensor(rule) || activity_find(&activity, rule->id).caught)
			continue;
		struct chances chances = journalled_since(past, rule_since(past, rule));
		if (is_enough(&chances, MIN_SESSIONS)) {
			note_quiet(past, rule->id, config->file, rule->line, &chances);
			strings_add(arena, &holding, rule->id);
		}
	}
	if (holding.len)
		strings_add(arena, &past->collector->gc.notes,
			    str_format(arena, "Never broken here, which is no reason to remove a rule: %s.",
				       text_line(arena, str_of(strings_join(arena, &holding, ", ")), 400)));
}

/* rein's own calls have one narrow job each, and often a model of their own. */
static bool is_a_persons(const struct session_summary *session)
{
	return !session->head.parent && !session->role;
}

/* The sessions of the agents that are offered this skill or subagent; with a NULL path, of all. */
static struct chances offered_since(const struct past *past, const char *path, int64_t since)
{
	struct chances chances = { 0 };
	vec_each(session, &past->collector->survey->sessions) {
		const struct agent *agent = agent_find(session->head.agent);
		const struct outfit *outfit = agent ? outfit_of(agent) : NULL;
		if (outfit && is_a_persons(session) &&
		    (!path || path_inside(outfit->skills, path) || path_inside(outfit->subagents, path)))
			add_chance(&chances, session->head.started, since);
	}
	return chances;
}

static const char *name_of(struct arena *arena, const struct gc_guide *guide)
{
	const char *name = path_name(guide->path);
	return guide->kind->role == GUIDE_SKILL
		       ? path_name(path_parent(arena, guide->path))
		       : str_dup(arena, str_take(str_of(name), strlen(name) - strlen(".md")));
}

static bool was_used(const struct past *past, const struct gc_guide *guide)
{
	const struct survey *survey = past->collector->survey;
	const struct strings *used = guide->kind->role == GUIDE_SKILL ? &survey->skills : &survey->subagents;
	const char *title = node_text(node_get(guide->text.keys, "name"));
	return strings_have(used, name_of(past->arena, guide)) || (title && strings_have(used, title));
}

/* One that only a person starts is not offered to the model, and one for emergencies is rare by design. */
static bool is_candidate(struct arena *arena, const struct gc_guide *guide)
{
	bool is_manual = false;
	node_bool(node_get(guide->text.keys, "disable-model-invocation"), &is_manual);
	return guide->kind->role >= GUIDE_SKILL && !is_manual &&
	       !regex_test(
		       regex_builtin(arena, "(?i)secur|safe|secret|incident|rollback|recover|restore|backup"),
		       str_of(name_of(arena, guide)));
}

static void judge_skill(struct past *past, const struct gc_guide *guide, bool is_told)
{
	struct arena *arena = past->arena;
	int64_t since = unreviewed_since(past, committed_at(past, "--diff-filter=A", guide->path));
	struct chances chances = offered_since(past, guide->path, since);
	if (!is_enough(&chances, MIN_SESSIONS))
		return;
	note_quiet(past, name_of(arena, guide), guide->path, 0, &chances);
	if (is_told)
		gc_advise(
			past->collector,
			(struct finding){
				"skill-unused", guide->path, 0,
				str_format(arena, "this %s was offered in your last %s, and never used",
					   guide->kind->role == GUIDE_SKILL ? "skill" : "subagent",
					   in_words(arena, &chances, "session")),
				"Have its description say when to use it, or delete it if nobody else uses it. " MARK_IT });
}

/* The kit's skills call each other, and few people need them all, so they make no item. */
static void judge_skills(struct past *past)
{
	struct arena *arena = past->arena;
	struct chances all = offered_since(past, NULL, past->reviewed);
	vec_each(guide, &past->collector->guides) {
		if (!is_candidate(arena, guide) || was_used(past, guide))
			continue;
		if (!is_enough(&all, MIN_SESSIONS)) {
			strings_add(
				arena, &past->collector->gc.notes,
				str_format(
					arena,
					"Skills are judged by their use after %d sessions over %d days; so far %s.",
					MIN_SESSIONS, MIN_DAYS, in_words(arena, &all, "session")));
			return;
		}
		judge_skill(past, guide, !gc_is_of_kit(guide->path));
	}
}

struct model_change {
	const char *from, *to;
	int64_t time;
};

static const char *model_of(const struct session_summary *session, const struct agent *agent)
{
	return is_a_persons(session) && agent_find(session->head.agent) == agent ? session->head.model : NULL;
}

/* The last model to be new, and then used in most of the agent's sessions. A try is no change. */
static struct model_change last_change(const struct past *past, const struct agent *agent)
{
	const struct survey *survey = past->collector->survey;
	struct model_change change = { 0 };
	struct strings seen = { 0 };
	const char *previous = NULL;
	for (size_t i = 0; i < survey->sessions.len; i++) {
		const char *model = model_of(&survey->sessions.items[i], agent);
		size_t uses = 0, all = 0;
		if (!model)
			continue;
		for (size_t j = i; previous && !strings_have(&seen, model) && j < survey->sessions.len; j++) {
			const char *later = model_of(&survey->sessions.items[j], agent);
			all += later != NULL;
			uses += same(later, model);
		}
		if (uses >= MIN_MODEL_SESSIONS && 2 * uses > all)
			change = (struct model_change){ previous, model,
							survey->sessions.items[i].head.started };
		strings_add_new(past->arena, &seen, previous = model);
	}
	return change;
}

static void judge_models(struct past *past)
{
	struct arena *arena = past->arena;
	struct model_change last = { .time = past->reviewed };
	for (size_t i = 0; i < AGENT_COUNT; i++) {
		struct model_change change = last_change(past, &agents[i]);
		if (change.time > last.time)
			last = change;
	}
	vec_each(guide, &past->collector->guides) {
		if (!last.to || guide->kind->role != GUIDE_INSTRUCTIONS || strchr(guide->path, '/') ||
		    committed_at(past, "--diff-filter=A", guide->path) >= last.time)
			continue;
		gc_advise(
			past->collector,
			(struct finding){
				"model-changed", guide->path, 0,
				str_format(
					arena,
					"the instructions have not been reviewed since %s took over from %s, on %s",
					text_line(arena, str_of(last.to), 100),
					text_line(arena, str_of(last.from), 100), date_day(arena, last.time)),
				"Drop what only made up for the old model; the rein-dream skill helps. Then run 'rein gc --reviewed'." });
		return;
	}
}

void gc_find_in_history(struct collector *collector)
{
	struct past past = { collector, collector->arena };
	struct error err;
	if (!journal_open(collector->arena, collector->input.repo, &past.journal, &err)) {
		collector->gc.gap = str_dup(collector->arena, str_of(err.message));
		return;
	}
	struct journal_scan scan = { past.journal };
	struct table sessions = { 0 };
	for (struct journal_view view; journal_next(&scan, &view);) {
		/* A session starts again when it is resumed or compacted. */
		if (str_is(view.event, "session-start") && !table_get(&sessions, view.session)) {
			*table_put(collector->arena, &sessions, view.session) = &past;
			vec_push(collector->arena, &past.starts, view.time);
		}
		if (str_is(view.event, GC_NAME) && str_is(view.rule, GC_REVIEWED))
			past.reviewed = view.time;
	}
	judge_rules(&past);
	if (collector->survey) {
		judge_skills(&past);
		judge_models(&past);
	}
}
