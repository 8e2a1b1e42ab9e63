#include "insight/dossier.h"

#include "base/clock.h"
#include "base/date.h"
#include "base/hash.h"
#include "base/kit.h"
#include "base/text.h"
#include "core/git.h"
#include "records/halt.h"
#include "records/markdown.h"

#define SEAL_START "<!-- rein dossier "
#define MAX_TEXT 1000
#define MAX_LISTED 50

struct draft {
	struct arena *arena;
	struct buf out;
	const struct repo *repo;
	const struct config *config;
	const struct strings *agents;
	struct journal_audit audit;
	bool is_trusted; /* the journal's chain is whole */
	struct stats stats;
};

static const char *code(const struct draft *draft, const char *text)
{
	return markdown_code(draft->arena, text, MAX_TEXT);
}

static const char *prose(const struct draft *draft, const char *text)
{
	return markdown_text(draft->arena, text, MAX_TEXT);
}

static const char *codes(const struct draft *draft, const struct strings *texts)
{
	struct strings list = { 0 };
	vec_each(text, texts)
		strings_add(draft->arena, &list, code(draft, *text));
	return strings_join(draft->arena, &list, ", ");
}

static const char *count(const struct draft *draft, int64_t number, const char *noun)
{
	return text_count(draft->arena, (size_t)number, noun);
}

static void add_project(struct draft *draft)
{
	buf_puts(&draft->out, code(draft, repo_name(draft->arena, draft->repo)));
}

static void add_version(struct draft *draft)
{
	buf_puts(&draft->out, REIN_VERSION);
}

static void add_today(struct draft *draft)
{
	buf_puts(&draft->out, date_day(draft->arena, clock_wall_ms()));
}

static void add_status(struct draft *draft)
{
	buf_puts(
		&draft->out,
		!draft->is_trusted
			? "**The journal's chain is broken: it was altered.** This draft takes no figure from it. See section 3."
		: draft->audit.records
			? "**Draft.** It is incomplete until a person has written the marked parts."
			: "**Draft.** It is incomplete until a person has written the marked parts. The journal is empty, so nothing here shows that the controls have run.");
}

static void add_identity(struct draft *draft)
{
	struct arena *arena = draft->arena;
	struct buf *out = &draft->out;
	const char *root = draft->repo->root,
		   *commit = git_line(arena, root, WORDS("rev-parse", "--verify", "HEAD"));
	const char *edits = git_line(arena, root, WORDS("status", "--porcelain", "--", draft->config->file));
	buf_printf(out, "- Commit: %s\n", commit ? code(draft, commit) : "none yet");
	buf_printf(out, "- Config: %s, with the SHA-256 %s%s\n", code(draft, draft->config->file),
		   code(draft, draft->config->hash),
		   str_of(edits).len ? "; it has changes that are not committed" : "");
	buf_printf(out, "- Agents that `rein init` wired: %s\n",
		   draft->agents->len ? codes(draft, draft->agents) : "none");
	vec_each(agent, &draft->config->agents) {
		if (agent->run)
			buf_printf(out, "- The agent %s is the command %s, and has no gate\n",
				   code(draft, agent->name), code(draft, agent->run));
		if (!agent->models)
			continue;
		vec_each(role, &agent->models->entries)
			buf_printf(out, "- As %s, %s is to use %s\n", code(draft, role->key),
				   code(draft, agent->name), code(draft, node_text(role->value)));
	}
	const struct activity *activity = &draft->stats.activity;
	for (size_t i = 0; draft->is_trusted && i < activity->models.len && i < MAX_LISTED; i++) {
		const struct activity_span *model = activity->models.items[i];
		buf_printf(out, "- rein called the model %s %s, from %s to %s\n", code(draft, model->name),
			   count(draft, model->records, "time"), date_day(arena, model->first),
			   date_day(arena, model->last));
	}
}

static void add_origin(struct draft *draft, const char *why, const char *since, const char *origin)
{
	struct buf *out = &draft->out;
	if (why)
		buf_printf(out, "  - Reason: %s\n", prose(draft, why));
	if (since)
		buf_printf(out, "  - Since: %s\n", prose(draft, since));
	if (origin)
		buf_printf(out, "  - Learned from: %s\n", code(draft, origin));
}

static void add_components(struct draft *draft)
{
	struct arena *arena = draft->arena;
	struct buf *out = &draft->out;
	if (!draft->config->components.len)
		buf_puts(out, "The config has no component, so no command checks the agents' work.");
	vec_each(component, &draft->config->components) {
		buf_printf(out, "The component %s, in %s%s%s:\n\n", code(draft, component->name),
			   code(draft, component->path), component->stack ? ", with " : "",
			   prose(draft, component->stack));
		if (!component->commands.len)
			buf_puts(out, "- It has no command.\n");
		vec_each(command, &component->commands) {
			struct strings stages = { 0 };
			for (enum stage stage = 0; stage_names[stage]; stage++)
				if (command->stages & STAGE_BIT(stage))
					strings_add(arena, &stages, stage_names[stage]);
			buf_printf(
				out, "- %s runs %s%s%s%s\n", code(draft, command->name),
				code(draft, command->run), stages.len ? ", at " : ", in no stage of its own",
				strings_prose(arena, &stages, "and"), command->advisory ? "; advisory" : "");
			add_origin(draft, command->why, command->since, command->origin);
		}
		buf_putc(out, '\n');
	}
}

static const char *demand_of(const struct draft *draft, const struct rule *rule)
{
	struct arena *arena = draft->arena;
	const char *patterns = codes(draft, &rule->patterns);
	struct strings others = { 0 };
	strings_add_all(arena, &others, &rule->targets);
	strings_add_all(arena, &others, &rule->packages);
	switch (rule->kind) {
	case RULE_PROTECT:
		return str_format(arena, "agents may not change %s", patterns);
	case RULE_UNPROTECT:
		return str_format(arena, "lifts the protection of %s", patterns);
	case RULE_COMMAND:
		return str_format(arena, "gives %s the tier %s", patterns, tier_names[rule->tier]);
	case RULE_REVIEW:
		return str_format(arena, "a reviewing model is asked %s", patterns);
	case RULE_FORBID:
		return str_format(arena, "%s may not import %s", patterns, codes(draft, &others));
	case RULE_LAYERS:
		vec_each(layer, &rule->layers)
			strings_add(arena, &others, codes(draft, layer));
		return str_format(arena, "imports go only down through %s",
				  strings_join(arena, &others, "; then "));
	case RULE_INDEPENDENT:
		return str_format(arena, "%s may not import each other", patterns);
	case RULE_ACYCLIC:
		return str_format(arena, "%s may have no import cycle", patterns);
	case RULE_TEXT:
		return str_format(arena, "%s may not hold %s", patterns, code(draft, rule->never));
	case RULE_TOGETHER:
		return str_format(arena, "a change to %s needs one to %s", patterns, codes(draft, &others));
	}
	return "";
}

static void add_rules(struct draft *draft)
{
	struct buf *out = &draft->out;
	if (!draft->config->rules.len)
		buf_puts(out, "The config has no rule.");
	vec_each(rule, &draft->config->rules) {
		buf_printf(out, "- %s, on line %d: %s", code(draft, rule->id), rule->line,
			   demand_of(draft, rule));
		if (rule->exceptions.len)
			buf_printf(out, "; with %s",
				   count(draft, (int64_t)rule->exceptions.len, "exception"));
		buf_puts(out, rule->advisory ? "; advisory\n" : "\n");
		add_origin(draft, rule->why, rule->since, rule->origin);
		if (!rule->why || !rule->since)
			buf_printf(out, "  - **To be written by a person:** its %s, in the config\n",
				   rule->why	 ? "date"
				   : rule->since ? "reason"
						 : "reason and date");
	}
}

static void add_settings(struct draft *draft)
{
	const struct config *config = draft->config;
	struct buf *out = &draft->out;
	if (config->ship.automatic)
		buf_printf(
			out,
			"- A run may open a pull request without a person, if nothing excludes it and it scores %g of 100.\n",
			config->ship.min_confidence);
	else
		buf_puts(out, "- A run opens a pull request only when a person says so.\n");
	buf_printf(out, "- A program that no rule knows is %s.\n",
		   config->strict ? "refused"
		   : config->lenient
			   ? "left to the agent's own permissions, also in unattended runs"
			   : "refused in unattended runs, and otherwise left to the agent's own permissions");
	buf_puts(
		out,
		"- Unless a rule above lifts that, an agent may not change the config, its own hooks or CI.\n");
	if (halt_is_on(draft->arena, draft->repo))
		buf_puts(out, "- The agents are halted now.\n");
}

static void add_events(struct draft *draft)
{
	const struct activity *activity = &draft->stats.activity;
	struct buf *out = &draft->out;
	for (size_t i = 0; i < activity->events.len && i < MAX_LISTED; i++) {
		const struct activity_event *event = activity->events.items[i];
		struct strings parts = { 0 };
		for (enum verdict verdict = APPROVE; verdict <= BLOCKED; verdict++)
			if (event->verdicts[verdict])
				strings_add(draft->arena, &parts,
					    str_format(draft->arena, "%lld %s",
						       (long long)event->verdicts[verdict],
						       verdict_name(verdict)));
		buf_printf(out, "- %s: %s", code(draft, event->name),
			   strings_join(draft->arena, &parts, ", "));
		if (event->by_person)
			buf_printf(out, "; %lld decided by a person", (long long)event->by_person);
		buf_putc(out, '\n');
	}
	buf_puts(out, activity->decisions.seen ? "\nThe latest decisions of a person:\n\n"
					       : "\nIt holds no decision of a person.");
	const struct activity_example *decision;
	for (size_t i = 0; (decision = activity_example(&activity->decisions, i)); i++)
		buf_printf(out, "- %s UTC, record %ld: %s %s\n", date_minute(draft->arena, decision->time),
			   decision->id, prose(draft, journal_text(draft->arena, decision->event)),
			   markdown_code(draft->arena, journal_text(draft->arena, decision->subject), 200));
}

static void add_journal(struct draft *draft)
{
	const struct journal_audit *audit = &draft->audit;
	const struct activity *activity = &draft->stats.activity;
	struct buf *out = &draft->out;
	if (!draft->is_trusted) {
		buf_puts(out, "**The chain is broken.** The journal was altered, and is no evidence:\n\n");
		vec_each(finding, &audit->findings)
			buf_printf(out, "- On line %d, %s.\n", finding->line, finding->message);
		buf_puts(out, "\n> **To be written by a person:** what happened to it.");
		return;
	}
	if (!audit->records) {
		buf_puts(out, "The journal is empty: there was nothing to verify.");
		return;
	}
	buf_printf(out, "The chain was verified and is whole: %s, from %s to %s. Its head is %s.",
		   count(draft, audit->records, "record"), date_day(draft->arena, activity->first),
		   date_day(draft->arena, activity->last), code(draft, audit->head));
	if (audit->torn)
		buf_printf(out, " It goes round %s that a kill left unfinished.",
			   count(draft, audit->torn, "line"));
	buf_puts(out, "\n\nIts verdicts, by event:\n\n");
	add_events(draft);
}

static void add_measure(struct draft *draft, const struct measure *measure)
{
	buf_printf(&draft->out, "- %s: %s (%s%s)\n", measure->title, measure_text(draft->arena, measure),
		   measure->measured && measure->is_estimate ? "an estimate: " : "",
		   prose(draft, measure->basis));
}

static void add_measures(struct draft *draft)
{
	for (size_t i = 0; i < DELIVERY_MEASURES; i++)
		add_measure(draft, &draft->stats.delivery.measures[i]);
	add_measure(draft, &draft->stats.retouch.share);
	vec_each(counter, &draft->stats.archive.counters)
		if (draft->stats.archive.changes.len)
			add_measure(draft, counter);
}

static void add_controls(struct draft *draft)
{
	const struct activity *activity = &draft->stats.activity;
	struct buf *out = &draft->out;
	if (!draft->is_trusted || !activity->rules.len) {
		buf_printf(out, "What the controls caught is not measured: the journal %s.",
			   draft->is_trusted ? "holds no run of a check and no refusal" : "was altered");
		return;
	}
	buf_puts(out, "What each has caught, by the journal:\n\n");
	for (size_t i = 0; i < activity->rules.len && i < MAX_LISTED; i++) {
		const struct activity_rule *rule = activity->rules.items[i];
		const char *cost = stats_cost(draft->arena, rule);
		buf_printf(out, "- %s: %s%s%s\n", code(draft, activity_label(draft->arena, rule)),
			   count(draft, rule->caught, rule->is_check ? "red run" : "refusal"),
			   *cost ? "; " : "", cost);
	}
	if (activity->rules.len > MAX_LISTED)
		buf_printf(out, "- and %zu more, which `rein stats --json` lists\n",
			   activity->rules.len - MAX_LISTED);
}

static void add_changes(struct draft *draft)
{
	struct buf *out = &draft->out;
	struct str log = str_of(git_line(draft->arena, draft->repo->root,
					 WORDS("log", "--no-show-signature", "--date=short",
					       "--format=%cd %h %s", "--", ".harness", LESSON_MAP_FILE)));
	buf_puts(out, log.len ? "The commits that changed `.harness/` or `" LESSON_MAP_FILE
				"`, newest first:\n\n"
			      : "No commit has changed the harness yet.\n");
	size_t commits = 0;
	for (struct str line, day, hash; str_next_line(&log, &line);)
		if (commits++ < MAX_LISTED && str_next(&line, ' ', &day) && str_next(&line, ' ', &hash))
			buf_printf(out, "- %.*s, `%.*s`: %s\n", STR_ARG(day), STR_ARG(hash),
				   prose(draft, str_dup(draft->arena, line)));
	if (commits > MAX_LISTED)
		buf_printf(out, "- and %zu earlier ones\n", commits - MAX_LISTED);

	const struct activity *activity = &draft->stats.activity;
	if (draft->is_trusted && activity->configs.len)
		buf_puts(
			out,
			"\nThe versions of the config under which verdicts were given, by SHA-256, newest first:\n\n");
	for (size_t i = 0; draft->is_trusted && i < activity->configs.len && i < MAX_LISTED; i++) {
		const struct activity_span *span = activity->configs.items[activity->configs.len - 1 - i];
		buf_printf(out, "- %s: %s, from %s to %s\n", code(draft, span->name),
			   count(draft, span->records, "record"), date_day(draft->arena, span->first),
			   date_day(draft->arena, span->last));
	}
	if (draft->is_trusted && activity->configs.len > MAX_LISTED)
		buf_printf(out, "- and %zu earlier ones\n", activity->configs.len - MAX_LISTED);
}

static void add_lessons(struct draft *draft)
{
	struct buf *out = &draft->out;
	buf_puts(out, draft->stats.lessons.len ? "What was learned from mistakes:\n\n"
					       : "`rein learn` has recorded no lesson yet.");
	vec_each(outcome, &draft->stats.lessons) {
		const struct lesson *lesson = &outcome->lesson;
		buf_printf(out, "- %s, in %s\n", code(draft, lesson->id), code(draft, lesson->file));
		add_origin(draft, lesson->why, lesson->since, lesson->origin);
		if (draft->is_trusted)
			buf_printf(out, "  - Came back: %s (%s)\n",
				   measure_text(draft->arena, &outcome->came_back), outcome->came_back.basis);
	}
}

static const struct blank {
	const char *name;
	void (*fill)(struct draft *draft);
} blanks[] = {
	{ "project", add_project },   { "version", add_version },   { "today", add_today },
	{ "status", add_status },     { "identity", add_identity }, { "components", add_components },
	{ "rules", add_rules },	      { "settings", add_settings }, { "journal", add_journal },
	{ "measures", add_measures }, { "controls", add_controls }, { "changes", add_changes },
	{ "lessons", add_lessons },
};

/* The same for LF and CRLF, since git may convert one to the other. */
static const char *seal_of(struct arena *arena, struct str text)
{
	struct hasher hasher;
	hasher_start(&hasher);
	for (struct str line; str_next_line(&text, &line);)
		hasher_add(&hasher, line);
	return str_format(arena, SEAL_START "%.16s -->", hasher_finish(arena, &hasher));
}

bool dossier_draft(struct arena *arena, const struct dossier_request *request, struct dossier *dossier,
		   struct error *err)
{
	struct draft draft = { arena, { arena }, request->repo, request->config, &request->agents };
	struct str journal;
	if (!journal_open(arena, request->repo, &journal, err))
		return false;
	draft.audit = journal_verify(arena, request->repo, journal);
	draft.is_trusted = !draft.audit.findings.len;
	draft.stats = stats_measure(arena, &(struct stats_request){ request->repo, request->config,
								    .journal = &journal,
								    .progress = request->progress });

	struct str rest = kit_file("dossier/annex-iv.md");
	for (struct str text, name; str_cut(rest, "{", &text, &name) && str_cut(name, "}", &name, &rest);) {
		buf_add(&draft.out, text);
		for (size_t i = 0; i < COUNT_OF(blanks); i++)
			if (str_is(name, blanks[i].name))
				blanks[i].fill(&draft);
		/* The template has the blank line that follows. */
		while (draft.out.ptr[draft.out.len - 1] == '\n')
			draft.out.len--;
	}
	buf_printf(&draft.out, "%.*s\n", STR_ARG(rest));
	buf_printf(&draft.out, "%s\n", seal_of(arena, buf_str(&draft.out)));
	*dossier = (struct dossier){ buf_str(&draft.out), draft.audit };
	return true;
}

bool dossier_is_unedited(struct str text)
{
	struct arena scratch = { 0 };
	text = str_without_bom(text);
	struct str seal = text_tail(text, 1, text.len), body = { text.ptr, (size_t)(seal.ptr - text.ptr) };
	bool is_unedited = str_is(seal, seal_of(&scratch, body));
	arena_free(&scratch);
	return is_unedited;
}
