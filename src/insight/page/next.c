/* What to fix next. */
#include "base/date.h"
#include "base/text.h"
#include "insight/page/sections.h"
#include "records/halt.h"

#define MAX_SHOWN 8
#define MAX_OF_A_KIND 3
#define MIN_OVERRULED 3

struct adviser {
	struct arena *arena;
	struct page *page;
};

/* So that one kind of trouble cannot hide all the others. */
static void advise(const struct adviser *adviser, struct advice advice)
{
	size_t alike = 0;
	vec_each(earlier, &adviser->page->advice)
		alike += same(earlier->kind, advice.kind);
	if (alike < MAX_OF_A_KIND)
		vec_push(adviser->arena, &adviser->page->advice, advice);
}

static const char *command_for(struct arena *arena, const char *verb, const char *word)
{
	return str_format(arena, "rein %s %s", verb, text_shell_quote(arena, word));
}

static void advise_on_state(const struct adviser *adviser)
{
	struct arena *arena = adviser->arena;
	const struct page *page = adviser->page;
	if (page->journal_gap)
		advise(adviser, (struct advice){ "journal", NULL, true, "The journal could not be read",
						 str_format(arena, "So this page has nothing from it: %s.",
							    page->journal_gap) });
	if (page->audit.findings.len)
		advise(adviser, (struct advice){ "journal", NULL, true, "The journal was altered",
						 str_format(arena, "On line %d, %s.",
							    page->audit.findings.items[0].line,
							    page->audit.findings.items[0].message),
						 "rein log verify" });
	if (halt_is_on(arena, page->request->repo))
		advise(adviser,
		       (struct advice){ "halted", NULL, true, "Agents are halted",
					"They may only read until a person lifts it.", "rein halt --lift" });
	vec_each(run, &page->request->runs)
		if (run->stalled)
			advise(adviser, (struct advice){ "stalled", "runs", true,
							 str_format(arena, "The run of `%s` needs a person",
								    run->change),
							 run->state, run->action });
}

static void advise_on_violations(const struct adviser *adviser)
{
	struct arena *arena = adviser->arena;
	const struct architecture *architecture = adviser->page->architecture;
	for (size_t first = 0, end = 0; first < architecture->fresh; first = end) {
		const struct finding *finding = &architecture->violations.items[first].finding;
		while (end < architecture->fresh &&
		       same(architecture->violations.items[end].finding.rule, finding->rule))
			end++;
		advise(adviser,
		       (struct advice){
			       "violation", "architecture", true,
			       str_format(arena, "The rule `%s` has %s", finding->rule,
					  html_count(arena, (int64_t)(end - first), "new violation")),
			       str_format(arena, "`%s` %s.",
					  section_place(arena, finding->file, finding->line),
					  finding->message),
			       command_for(arena, "check", finding->rule) });
	}
}

/* NULL if it is a rule or a sensor, which the page judges afresh, or has left the config. */
static const struct command *command_of(const struct page *page, const struct activity_rule *check)
{
	const struct component *component =
		check->component ? config_component(page->request->config, check->component) : NULL;
	return component ? component_command(component, check->name) : NULL;
}

static const char *rerun_of(struct arena *arena, const struct page *page, const struct activity_rule *check)
{
	const char *line = command_for(arena, "check", check->name);
	return page->request->config->components.len < 2
		       ? line
		       : str_format(arena, "%s --component %s", line,
				    text_shell_quote(arena, check->component));
}

static void advise_on_red_checks(const struct adviser *adviser)
{
	struct arena *arena = adviser->arena;
	vec_each(entry, &adviser->page->stats.activity.rules) {
		const struct activity_rule *check = *entry;
		const struct command *command = command_of(adviser->page, check);
		if (command && check->is_red && !command_takes_files(command))
			advise(adviser,
			       (struct advice){
				       "red-check", "checks", !command->advisory,
				       str_format(arena, "`%s` failed when it last ran",
						  activity_label(arena, check)),
				       str_format(arena, "That was on %s. It failed %s of %s%s.",
						  date_day(arena, check->last_caught),
						  html_number(arena, check->caught),
						  html_count(arena, check->runs, "run"),
						  command->advisory
							  ? ", and as it is advisory it holds nobody up"
							  : ""),
				       rerun_of(arena, adviser->page, check) });
	}
}

static void advise_on_mistakes(const struct adviser *adviser)
{
	struct arena *arena = adviser->arena;
	const struct page *page = adviser->page;
	struct strings learned = { 0 };
	vec_each(outcome, &page->stats.lessons) {
		strings_add(arena, &learned, str_of(outcome->lesson.origin).ptr);
		if (outcome->came_back.value > 0)
			advise(adviser,
			       (struct advice){
				       "came-back", "sessions", false,
				       str_format(
					       arena, "The mistake behind `%s` came back %s",
					       outcome->lesson.id,
					       html_count(arena, (int64_t)outcome->came_back.value, "time")),
				       stats_lesson_advice(&outcome->lesson), "rein sessions" });
	}
	vec_each(pattern, &page->survey.patterns)
		if (!strings_have(&learned, pattern->id))
			advise(adviser,
			       (struct advice){ "pattern", "sessions", false, pattern->title,
						str_format(arena, "%s in %s. %s",
							   html_count(arena, pattern->count, "time"),
							   html_count(arena, pattern->sessions, "session"),
							   pattern->remedy),
						pattern->command });
}

static void advise_on_waste(const struct adviser *adviser)
{
	struct arena *arena = adviser->arena;
	vec_each(entry, &adviser->page->stats.activity.rules) {
		const struct activity_rule *rule = *entry;
		const char *label = activity_label(arena, rule);
		if (rule->overruled >= MIN_OVERRULED && rule->overruled * 2 >= rule->caught)
			advise(adviser,
			       (struct advice){
				       "overruled", "refusals", false,
				       str_format(arena, "People keep overruling `%s`", label),
				       str_format(
					       arena,
					       "They let %s through, after %s. If that is routine, allow the case with a rule that says why.",
					       html_count(arena, rule->overruled, "call"),
					       html_count(arena, rule->caught, "refusal")) });
		if (command_of(adviser->page, rule) && rule->unjudged * 2 > rule->runs)
			advise(adviser,
			       (struct advice){
				       "no-verdict", "checks", false,
				       str_format(arena, "`%s` mostly gives no verdict", label),
				       str_format(
					       arena,
					       "In %s of %s a tool was missing, no test ran, or it never got its turn.",
					       html_number(arena, rule->unjudged),
					       html_count(arena, rule->runs, "run")),
				       "rein doctor" });
	}
}

static void advise_on_gaps(const struct adviser *adviser)
{
	struct arena *arena = adviser->arena;
	const struct page *page = adviser->page;
	const struct trace *trace = &page->trace;
	vec_each(run, &page->request->runs)
		if (run->awaits_approval)
			advise(adviser,
			       (struct advice){ "approval", "runs", false,
						str_format(arena, "`%s` waits for approval", run->change),
						"Nothing is built until a person has read its framing.",
						run->action });
	if (trace->covered < trace->total)
		advise(adviser,
		       (struct advice){
			       "coverage", "scenarios", false,
			       str_format(arena, "No test covers %s",
					  html_count(arena, (int64_t)(trace->total - trace->covered),
						     "scenario")),
			       "A test covers one with `@scenario CAPABILITY/SLUG` in its name or above it.",
			       "rein trace" });
	if (!page->request->repo->config_file)
		advise(adviser,
		       (struct advice){ "not-harnessed", NULL, false, "The project has no harness yet",
					"Nothing checks an agent's work before it says that it is done.",
					"rein init" });
	else if (!page->stats.activity.counts.calls && !page->request->since)
		advise(adviser,
		       (struct advice){ "no-hooks", NULL, false,
					"No agent's call has passed through the gate",
					"If an agent has worked here since `rein init`, its hooks are off.",
					"rein doctor" });
	if (page->request->repo->config_file && !page->architecture->rules &&
	    page->architecture->parts.len > 2)
		advise(adviser,
		       (struct advice){
			       "no-rules", "architecture", false, "No rule holds the architecture in place",
			       "If the rows of the picture are as you want them, write them into the config as a `layers` rule." });
}

void section_advise(struct arena *arena, struct page *page)
{
	const struct adviser adviser = { arena, page };
	advise_on_state(&adviser);
	advise_on_violations(&adviser);
	advise_on_red_checks(&adviser);
	advise_on_mistakes(&adviser);
	advise_on_waste(&adviser);
	advise_on_gaps(&adviser);
}

static void add_advice(struct buf *out, const struct advice *advice)
{
	html_add(out, "<li class='%s'><h3>", advice->is_urgent ? "urgent" : "");
	html_prose(out, advice->title);
	buf_puts(out, advice->is_urgent ? " <span class='tag bad'>now</span></h3><p>" : "</h3><p>");
	html_prose(out, advice->detail);
	if (advice->section)
		html_add(out, " <a href='#%s'>See %s</a>", advice->section, advice->section);
	buf_puts(out, "</p>");
	if (advice->command)
		html_add(out, "<code class='command'>%s</code>", advice->command);
	buf_puts(out, "</li>\n");
}

void section_next(struct buf *out, const struct page *page)
{
	if (!page->advice.len) {
		html_empty(out, "Nothing stands out.",
			   "Each section below says what was measured, and what was not.");
		return;
	}
	buf_puts(out, "<ol class='advice'>\n");
	for (size_t i = 0; i < page->advice.len; i++) {
		if (i == MAX_SHOWN)
			html_add(out,
				 "</ol><details><summary>%zu more</summary><ol class='advice' start='%d'>\n",
				 page->advice.len - MAX_SHOWN, MAX_SHOWN + 1);
		add_advice(out, &page->advice.items[i]);
	}
	buf_puts(out, page->advice.len > MAX_SHOWN ? "</ol></details>\n" : "</ol>\n");
}
