#include "setup/learn.h"

#include <ctype.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/regex.h"
#include "base/text.h"
#include "core/secret.h"
#include "sensors/sensor.h"
#include "setup/config_add.h"

#define MAP_HEADING "## Learned"
#define MAX_ID 40

void learn_flaw(struct learning *learning, const char *rule, const char *fix, const char *format, ...)
{
	struct arena *arena = learning->plan.arena;
	va_list args;
	va_start(args, format);
	const char *message = str_vformat(arena, format, args);
	va_end(args);
	vec_push(arena, &learning->flaws,
		 { rule, .message = secret_mask(arena, str_of(message)).ptr, .fix = fix });
}

bool learn_relaxes(const struct learn_proposal *proposal)
{
	return proposal->kind == LESSON_RULE &&
	       (proposal->rule == RULE_UNPROTECT ||
		(proposal->rule == RULE_COMMAND && proposal->tier < WRITE_DANGEROUS));
}

/* Words that are going to be committed, and read by every agent: one line, with no secret and no comment
 * mark. */
static const char *clean(struct arena *arena, const char *text)
{
	if (!text)
		return NULL;
	struct str line =
		str_of(text_line(arena, secret_mask(arena, text_plain(arena, str_of(text))), LEARN_MAX_TEXT));
	line = regex_replace(arena, regex_builtin(arena, "<!(?=--)"), line, "<! ");
	return regex_replace(arena, regex_builtin(arena, "-->"), line, "->").ptr;
}

/* Lower-case letters and digits, with a dash for each run of anything else but the bytes of other scripts. */
static const char *slug_of(struct arena *arena, struct str text, bool keeps_other_scripts)
{
	struct buf slug = { .arena = arena };
	bool gap = false;
	for (size_t i = 0; i < text.len; i++) {
		unsigned char c = (unsigned char)text.ptr[i];
		bool kept = isalnum(c) || (c >= 0x80 && keeps_other_scripts);
		if (kept && gap && slug.len)
			buf_putc(&slug, '-');
		if (kept)
			buf_putc(&slug, (char)tolower(c));
		gap = !kept;
	}
	return buf_cstr(&slug);
}

static void plan_line(struct learning *learning, const struct learn_proposal *proposal)
{
	struct arena *arena = learning->plan.arena;
	struct lesson *lesson = &learning->lesson;
	struct str text = learning->file.text, rest = text;
	const char *newline = str_contains(text, "\r\n") ? "\r\n" : "\n", *at = NULL;
	lesson->why = learning->addition = clean(arena, proposal->line);
	const char *words = slug_of(arena, str_of(lesson->why), true);
	if (!lesson->id)
		lesson->id = same(lesson->origin, "request")
				     ? str_format(arena, "note-%.6s", hash_of(arena, str_of(words)))
				     : lesson->origin;
	int number = 0;
	for (struct str line, said; str_next_line(&rest, &line);) {
		number++;
		bool is_learned = str_cut(line, " <!-- learned ", &said, NULL);
		if (same(slug_of(arena, str_without_bom(said), true), words))
			learning->known =
				str_format(arena, "%s:%d says so already", learning->file.path, number);
		if (is_learned || str_is(str_trim(line), MAP_HEADING)) {
			at = rest.ptr;
			lesson->line = number + (is_learned ? 1 : 2);
		}
	}
	struct buf out = { .arena = arena };
	size_t kept = at ? (size_t)(at - text.ptr) : text.len;
	buf_add(&out, str_take(text, kept));
	if (out.len && out.ptr[out.len - 1] != '\n')
		buf_puts(&out, newline);
	if (!at) {
		buf_printf(&out, "%s" MAP_HEADING "%s", out.len ? newline : "", newline);
		lesson->line = number + (number ? 4 : 3);
	}
	if (str_ends(str_trim(buf_str(&out)), MAP_HEADING))
		buf_puts(&out, newline);
	buf_printf(&out, "%s%s", lesson_map_line(arena, lesson), newline);
	buf_add(&out, str_drop(text, kept));
	if (memchr(text.ptr, '\0', text.len))
		learn_flaw(learning, "learn-file", "Save it as UTF-8.", "%s is not UTF-8 text",
			   learning->file.path);
	else if (!learning->known)
		plan_write(&learning->plan, &learning->file, buf_str(&out), "a line in the map");
}

static bool same_lists(struct arena *arena, const struct strings *a, const struct strings *b)
{
	return same(strings_join(arena, a, "\n"), strings_join(arena, b, "\n"));
}

static const struct rule *rule_named(const struct config *config, const char *id)
{
	vec_each(rule, &config->rules)
		if (same(rule->id, id))
			return rule;
	return NULL;
}

static const char *new_rule_id(struct arena *arena, const struct config *config,
			       const struct learn_proposal *proposal)
{
	const char *verb = learn_relaxes(proposal) ? "allow" : proposal->rule == RULE_PROTECT ? "keep" : "no";
	const char *object = proposal->never	      ? proposal->never
			     : proposal->targets.len  ? proposal->targets.items[0]
			     : proposal->packages.len ? proposal->packages.items[0]
						      : proposal->patterns.items[0];
	/* A regular expression's \b and \s are no letters of a name. */
	struct str words = regex_replace(arena, regex_builtin(arena, "\\\\[A-Za-z]"), str_of(object), " ");
	const char *whole = slug_of(arena, str_of(str_format(arena, "%s %s", verb, words.ptr)), false);
	const char *stem = slug_of(arena, str_take(str_of(whole), MAX_ID), false), *id = stem;
	for (int number = 2; rule_named(config, id); number++)
		id = str_format(arena, "%s-%d", stem, number);
	return id;
}

static void put_texts(json_object *parent, const char *key, const struct strings *texts)
{
	if (texts->len == 1)
		json_put_string(parent, key, texts->items[0]);
	else if (texts->len)
		json_put_strings(parent, key, texts);
}

static void describe_rule(struct learning *learning, const struct config *config,
			  const struct learn_proposal *proposal, json_object *entry)
{
	struct arena *arena = learning->plan.arena;
	vec_each(rule, &config->rules)
		if (rule->kind == proposal->rule && !rule->advisory && same(rule->never, proposal->never) &&
		    (rule->kind != RULE_COMMAND ||
		     (rule->tier == proposal->tier && rule->as_typed == proposal->as_typed)) &&
		    same_lists(arena, &rule->patterns, &proposal->patterns) &&
		    same_lists(arena, &rule->targets, &proposal->targets) &&
		    same_lists(arena, &rule->packages, &proposal->packages))
			learning->known = str_format(arena, "the rule %s says so already", rule->id);
	if (!learning->lesson.id)
		learning->lesson.id = new_rule_id(arena, config, proposal);
	json_put_string(entry, "id", learning->lesson.id);
	if (proposal->rule == RULE_COMMAND) {
		json_object *body = json_put_object(entry, "command");
		put_texts(body, "match", &proposal->patterns);
		json_put_string(body, "tier", tier_names[proposal->tier]);
		if (proposal->as_typed)
			json_put_bool(body, "as_typed", true);
	} else if (proposal->rule == RULE_TEXT) {
		json_object *body = json_put_object(entry, "text");
		put_texts(body, "in", &proposal->patterns);
		json_put_string(body, "never", proposal->never);
	} else if (proposal->rule == RULE_FORBID) {
		json_object *body = json_put_object(entry, "forbid");
		put_texts(body, "from", &proposal->patterns);
		put_texts(body, "to", &proposal->targets);
		put_texts(body, "package", &proposal->packages);
	} else {
		put_texts(entry, proposal->rule == RULE_PROTECT ? "protect" : "unprotect",
			  &proposal->patterns);
	}
	if (proposal->fix)
		json_put_string(entry, "fix", clean(arena, proposal->fix));
}

/* Its name, which may be a new one. NULL after adding a flaw. */
static const char *choose_component(struct learning *learning, const struct config *config, const char *named)
{
	struct strings names = { 0 };
	vec_each(component, &config->components) {
		if (named ? same(component->name, named)
			  : config->components.len == 1 || same(component->path, "."))
			return component->name;
		strings_add(learning->plan.arena, &names, component->name);
	}
	if (!names.len)
		return named ? named : "app";
	learn_flaw(learning, "learn-component",
		   str_format(learning->plan.arena, "Add --component with %s.",
			      strings_prose(learning->plan.arena, &names, "or")),
		   "it is not clear which component the check belongs to");
	return NULL;
}

static void describe_check(struct learning *learning, const struct config *config,
			   const struct learn_proposal *proposal, const char *owner, json_object *entry)
{
	struct arena *arena = learning->plan.arena;
	const struct component *component = config_component(config, owner);
	const char *name = learning->lesson.id;
	if (component)
		vec_each(command, &component->commands)
			if (same(command->run, proposal->run) && command->stages && !command->advisory)
				learning->known =
					str_format(arena, "the check %s runs it already", command->name);
	/* `test-changed` takes the place of `test` at a stop, and the other two are run to change files. */
	if (str_among(str_of(name), "test-changed setup format-fix"))
		learn_flaw(learning, "learn-name", "Choose another name.",
			   "'%s' is no check that adds to the others", name);
	else if (component && component_command(component, name) && !learning->known)
		learn_flaw(learning, "learn-name", "Give the new check another name with --check.",
			   "%s already has a command '%s'", owner, name);
	json_put_string(entry, "run", proposal->run);
	if (!stage_defaults(name))
		json_put_strings(entry, "stages", &(struct strings){ (const char *[]){ "stop", "ci" }, 2 });
}

static void plan_entry(struct learning *learning, const struct config *config,
		       const struct learn_proposal *proposal)
{
	struct arena *arena = learning->plan.arena;
	struct lesson *lesson = &learning->lesson;
	bool is_check = proposal->kind == LESSON_CHECK;
	const char *owner = is_check ? choose_component(learning, config, proposal->component) : NULL;
	const char *path[] = { is_check ? "components" : "rules", owner, "commands", NULL };
	const char *key = is_check ? lesson->id : NULL;
	json_object *entry = json_new(arena);
	if (!is_check)
		describe_rule(learning, config, proposal, entry);
	else if (owner)
		describe_check(learning, config, proposal, owner, entry);
	const char *effect = config_add_sample(arena, path, key, entry);
	if (!str_equal(secret_mask(arena, str_of(effect)), str_of(effect)))
		learn_flaw(learning, "learn-secret",
			   "Leave the secret out; in a pattern, * stands for any text.",
			   "it would put what looks like a secret into the config");
	if (learning->known || learning->flaws.len)
		return;
	json_put_string(entry, "why", lesson->why);
	learning->addition = config_add_sample(arena, path, key, entry);
	json_put_string(entry, "since", lesson->since);
	json_put_string(entry, "origin", lesson->origin);

	struct str text;
	if (!config_add(arena, learning->file.text, path, key, entry, &text)) {
		learn_flaw(learning, "learn-file",
			   str_format(arena, "Have a person add this:\n%s",
				      config_add_sample(arena, path, key, entry)),
			   "rein cannot add to %s as it is laid out", config->file);
	} else if (config_parse(arena, config->file, text, &learning->config, &learning->flaws)) {
		lesson->line =
			is_check ? component_command(config_component(&learning->config, owner), key)->line
				 : rule_named(&learning->config, lesson->id)->line;
		plan_write(&learning->plan, &learning->file, text, is_check ? "a check" : "a rule");
		learn_prove(learning, config, proposal);
	}
	/* Their lines are those of a file that was never written. */
	vec_each(flaw, &learning->flaws)
		*flaw = (struct finding){ flaw->rule, .message = flaw->message, .fix = flaw->fix };
}

struct learning learn_plan(struct arena *arena, const struct repo *repo, const struct config *config,
			   const struct learn_proposal *proposal)
{
	struct learning learning = {
		.plan = { arena, repo },
		.lesson = { proposal->id, proposal->kind, str_format(arena, "%.10s", clock_timestamp(arena)),
			    proposal->origin, clean(arena, proposal->why),
			    proposal->kind == LESSON_MAP ? LESSON_MAP_FILE : config->file },
	};
	struct error err;
	if (!plan_read(arena, repo, learning.lesson.file, &learning.file, &err))
		learn_flaw(&learning, "learn-file", "Mend that, and run this again.",
			   "%s cannot be changed: %s", learning.lesson.file, err.message);
	else if (proposal->kind == LESSON_MAP)
		plan_line(&learning, proposal);
	else
		plan_entry(&learning, config, proposal);
	if (learning.known || learning.flaws.len)
		learning.plan.steps.len = 0;
	else if (proposal->kind != LESSON_MAP && str_ends(str_of(config->file), ".json"))
		plan_note(
			&learning.plan,
			"rein reads these keys from %s, but hx's schema lacks them. If you no longer use hx's own "
			"scripts, point \"$schema\" at schema.json.",
			config->file);
	return learning;
}

static void review_map(struct learning *learning, const struct config *config)
{
	struct plan *plan = &learning->plan;
	struct strings edited = strings_of(plan->arena, WORDS(learning->file.path));
	struct sensor_result result =
		sensor_guides(plan->arena, &(struct sensor_input){ plan->repo, config, .edited = &edited });
	vec_each(finding, &result.findings)
		if (!finding->line || finding->line == learning->lesson.line)
			plan_note(plan, "'rein check' will object to %s: %s", finding->file,
				  finding->message);
}

/* A question or a check may have stood between the plan and now, and the plan holds the whole file. */
static bool is_as_planned(const struct learning *learning, struct error *err)
{
	struct target now;
	return (plan_read(learning->plan.arena, learning->plan.repo, learning->file.path, &now, NULL) &&
		str_equal(now.text, learning->file.text)) ||
	       error_fail(err, "%s was edited meanwhile, so nothing was changed; run this again",
			  learning->file.path);
}

bool learn_apply(struct learning *learning, const struct config *config, enum actor actor, struct error *err)
{
	struct arena *arena = learning->plan.arena;
	const struct lesson *lesson = &learning->lesson;
	bool is_line = lesson->kind == LESSON_MAP;
	if (!is_as_planned(learning, err))
		return false;
	struct journal_entry entry = {
		LESSON_EVENT,
		.actor = actor,
		.subject = lesson->origin,
		.rule = lesson->id,
		.source = str_format(arena, "%s:%d", lesson->file, lesson->line),
		.message = is_line ? lesson->why
				   : lesson_sealed(arena, lesson->why, learning->file.text,
						   learning->plan.steps.items[0].content),
		.config_hash = is_line ? config->hash : learning->config.hash,
	};
	/* Without its record a change of the config would count as tampering; a line in the map needs none.
	 */
	if ((!journal_append(arena, learning->plan.repo, &entry, err) && !is_line) ||
	    !plan_apply(&learning->plan, err))
		return false;
	if (is_line && learning->plan.repo->config_file)
		review_map(learning, config);
	return true;
}
