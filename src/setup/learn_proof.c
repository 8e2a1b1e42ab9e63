/* Showing, with the gate and the sensors themselves, that a lesson does what it is meant to and no more. */
#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"
#include "check/check.h"
#include "core/git.h"
#include "gate/gate.h"
#include "imports/language.h"
#include "records/protect.h"
#include "sensors/rules.h"
#include "setup/learn.h"

#define MAX_SHOWN 100

struct prover {
	struct arena *arena;
	struct learning *learning;
	const struct repo *repo;
	const struct config *before, *after;
	const struct learn_proposal *proposal;
	const struct rule *rule;
};

static const char *shown(const struct prover *prover, const char *text)
{
	return text_line(prover->arena, str_of(text), MAX_SHOWN);
}

static void prove(const struct prover *prover, const char *claim, const char *subject)
{
	strings_add_new(prover->arena, &prover->learning->proofs,
			str_format(prover->arena, "%s `%s`", claim, shown(prover, subject)));
}

static struct decision judge(const struct prover *prover, const struct config *config, const char *command,
			     const char *dir)
{
	bool is_tool = str_starts(str_of(command), "mcp_") && !str_contains(str_of(command), " ");
	struct tool_call call = { is_tool ? TOOL_OTHER : TOOL_SHELL, command, str_of(command) };
	return gate_judge(prover->arena, &(struct gate_request){ prover->repo, config, &call, dir });
}

static struct strings project_files(const struct prover *prover)
{
	struct strings files = { 0 };
	git_files(prover->arena, prover->repo->root, &files, NULL);
	return files;
}

/* The rule that stops the case under `config`, the new one before any other; NULL if none does. */
static const char *stopped_by(const struct prover *prover, const struct config *config, const char *sample)
{
	const struct rule *rule = prover->rule;
	struct arena *arena = prover->arena;
	struct protection protection;
	if (rule->kind == RULE_PROTECT || rule->kind == RULE_UNPROTECT)
		return protect_find_changed(arena, config, sample, true, &protection) ? protection.rule
										      : NULL;
	if (rule->kind == RULE_COMMAND) {
		struct decision decision = judge(prover, config, sample, prover->repo->root);
		vec_each(objection, &decision.objections)
			if (same(objection->rule, rule->id))
				return rule->id;
		return decision.objections.len ? decision.objections.items[0].rule : NULL;
	}
	if (config != prover->after)
		return NULL;
	if (rule->kind == RULE_TEXT)
		return regex_test(regex_builtin(arena, rule->never), str_of(sample)) ? rule->id : NULL;
	struct str from, to = { 0 };
	str_cut(str_of(sample), "->", &from, &to);
	const char *target = str_dup(arena, str_trim(to));
	return glob_list_covers(&rule->patterns, str_dup(arena, str_trim(from))) &&
			       (glob_list_covers(&rule->targets, target) ||
				strings_have(&rule->packages, target))
		       ? rule->id
		       : NULL;
}

static const char *first_covered(const struct strings *files, const struct strings *patterns)
{
	vec_each(file, files)
		if (glob_list_covers(patterns, *file))
			return *file;
	return NULL;
}

/* Where no case was given: the command that each pattern spells, or the first file that the patterns cover.
 */
static struct strings plain_cases(const struct prover *prover)
{
	struct arena *arena = prover->arena;
	struct strings cases = { 0 };
	if (prover->rule->kind == RULE_COMMAND) {
		vec_each(pattern, &prover->rule->patterns) {
			struct str spelt = regex_replace(arena, regex_builtin(arena, "(?<![\\\\\\s])\\*"),
							 str_of(*pattern), "");
			strings_add(
				arena, &cases,
				regex_replace(arena, regex_builtin(arena, "(?<!\\\\)[*?]"), spelt, "x").ptr);
		}
	} else if (!rule_is_sensor(prover->rule)) {
		struct strings files = project_files(prover);
		vec_each(pattern, &prover->rule->patterns)
			if (file_is_regular(repo_path(arena, prover->repo, *pattern)))
				strings_add(arena, &cases, *pattern);
		const char *first = first_covered(&files, &prover->rule->patterns);
		if (!cases.len && first)
			strings_add(arena, &cases, first);
	}
	return cases;
}

static struct strings readable_sources(struct arena *arena, const struct strings *files)
{
	struct strings sources = { 0 };
	vec_each(file, files) {
		const struct language *language = language_of(*file);
		if (language && language->lex)
			strings_add(arena, &sources, *file);
	}
	return sources;
}

/* For a rule that the project obeys so far: an import between two of its files, or the text that it spells.
 */
static struct strings invented_cases(const struct prover *prover)
{
	struct arena *arena = prover->arena;
	const struct rule *rule = prover->rule;
	struct strings files = project_files(prover), cases = { 0 };
	if (rule->kind == RULE_TEXT) {
		struct regex *special = regex_builtin(arena, "\\\\[bB]|\\\\s[*?]|\\\\(?=\\W)");
		const char *text = regex_replace(arena, special, str_of(rule->never), "").ptr;
		if (stopped_by(prover, prover->after, text))
			strings_add(arena, &cases, text);
		return cases;
	}
	files = readable_sources(arena, &files);
	const char *from = first_covered(&files, &rule->patterns);
	const char *to = rule->packages.len ? rule->packages.items[0] : first_covered(&files, &rule->targets);
	if (from && to)
		strings_add(arena, &cases, str_format(arena, "%s -> %s", from, to));
	return cases;
}

/* What the rule finds in the project as it is. */
static size_t try_on_tree(const struct prover *prover)
{
	struct strings files = project_files(prover);
	struct baseline baseline = { 0 };
	struct sensor_input input = { prover->repo, prover->after, &files };
	struct sensor_result result =
		rule_judge(&(struct rule_context){ prover->arena, &input, &baseline }, prover->rule);
	vec_each(finding, &result.findings)
		if (same(finding->file, prover->after->file)) {
			learn_flaw(prover->learning, "learn-misses",
				   "Patterns are paths from the project's root.", "%s", finding->message);
			return 0;
		}
	if (!result.findings.len)
		return 0;
	const struct finding *first = result.findings.items;
	prove(prover, "catches", str_format(prover->arena, "%s:%d", first->file, first->line));
	plan_note(
		&prover->learning->plan,
		"The project breaks the rule in %s, so 'rein check' fails until that is mended, or a person accepts "
		"it with 'rein baseline'.",
		text_count(prover->arena, result.findings.len, "place"));
	return result.findings.len;
}

static void prove_catches(const struct prover *prover)
{
	struct learning *learning = prover->learning;
	struct strings cases =
		prover->proposal->catches.len ? prover->proposal->catches : plain_cases(prover);
	bool relaxes = learn_relaxes(prover->proposal), is_news = false;
	size_t found = rule_is_sensor(prover->rule) ? try_on_tree(prover) : 0;
	const char *earlier = NULL;
	if (rule_is_sensor(prover->rule) && !cases.len && !found && !learning->flaws.len)
		cases = invented_cases(prover);
	if (!cases.len && !found && !learning->flaws.len)
		learn_flaw(learning, "learn-unproven",
			   "Correct the pattern, or give the case that prompted it with --catches.",
			   "nothing in the project shows that the rule works");
	vec_each(sample, &cases) {
		const char *now = stopped_by(prover, prover->after, *sample);
		earlier = stopped_by(prover, prover->before, *sample);
		is_news |= !earlier || same(earlier, "strict");
		if (relaxes && now)
			learn_flaw(learning, "learn-misses",
				   "Spell it out as it was refused. Some refusals no rule lifts.",
				   "`%s` would still be refused, by %s", shown(prover, *sample), now);
		else if (!relaxes && !same(now, prover->rule->id) && !(now && earlier))
			learn_flaw(learning, "learn-misses", "Widen the pattern.",
				   "the rule would not catch `%s`", shown(prover, *sample));
		else
			prove(prover, relaxes ? "lets through" : "catches", *sample);
	}
	/* A wider pattern or a graver tier is news even for a case that was refused before. */
	if (!relaxes && !is_news && !learning->flaws.len && prover->rule->patterns.len == 1 &&
	    cases.len == 1 && same(prover->rule->patterns.items[0], cases.items[0]) &&
	    prover->rule->tier != IRREVERSIBLE)
		learning->known = str_format(prover->arena, "the rule %s stops `%s` already", earlier,
					     shown(prover, cases.items[0]));
}

/* The commands that a `fix` holds as code, but for those that it warns against. */
static struct strings advice_of(const struct prover *prover)
{
	struct strings advice = { 0 };
	strings_add_all(prover->arena, &advice, &prover->proposal->passes);
	if (prover->rule->kind != RULE_COMMAND)
		return advice;
	struct regex *span =
		regex_builtin(prover->arena, "(?i)((?:not|n't|never|of|than)(?: run| use)? )?`([^`]++)`");
	for (struct regex_match match = { 0 }; regex_next(span, str_of(prover->rule->fix), &match);)
		if (!match.groups[1].ptr && match.groups[2].ptr[0] != '-')
			strings_add_new(prover->arena, &advice, str_dup(prover->arena, match.groups[2]));
	return advice;
}

static void prove_advice(const struct prover *prover)
{
	struct strings advice = advice_of(prover);
	vec_each(sample, &advice) {
		const char *rule = stopped_by(prover, prover->after, *sample);
		if (rule)
			learn_flaw(prover->learning, "learn-traps",
				   "Narrow the rule, perhaps with --as-typed; or advise something else.",
				   "`%s` should pass, but the rule %s would refuse it",
				   shown(prover, *sample), rule);
		else
			prove(prover, "passes", *sample);
	}
}

static void prove_spared(const struct prover *prover)
{
	struct arena *arena = prover->arena;
	struct strings worked = strings_of(arena, WORDS("rein check"));
	strings_add_all(arena, &worked, &prover->proposal->worked);
	vec_each(component, &prover->before->components)
		vec_each(command, &component->commands)
			if (command->stages)
				strings_add_new(arena, &worked, command->run);
	vec_each(sample, &worked)
		if (same(stopped_by(prover, prover->after, *sample), prover->rule->id)) {
			learn_flaw(prover->learning, "learn-too-wide", "Narrow the pattern, or use --map.",
				   "the rule would also refuse `%s`, which works", shown(prover, *sample));
			return;
		}
	size_t others = prover->proposal->worked.len;
	strings_add(arena, &prover->learning->proofs,
		    others ? str_format(arena, "leaves the project's checks alone, and %s that worked",
					text_count(arena, others, "like command"))
			   : "leaves the project's checks alone");
}

static const struct component *owner_of(const struct learning *learning)
{
	vec_each(component, &learning->config.components) {
		const struct command *command = component_command(component, learning->lesson.id);
		if (command && command->line == learning->lesson.line)
			return component;
	}
	return NULL;
}

/* Hooks run a check with no gate in the way, so it is judged now, by the config that does not yet vouch for
 * it. */
static void judge_check(const struct prover *prover)
{
	const char *run = prover->proposal->run;
	struct decision decision =
		judge(prover, prover->before, run,
		      repo_path(prover->arena, prover->repo, owner_of(prover->learning)->path));
	if (decision.objections.len)
		prover->learning->needs_person =
			str_format(prover->arena, "The gate would refuse this check's command. %s",
				   decision.objections.items[0].why);
	else if (decision.to_save.len)
		prover->learning->needs_person = "This check's command would destroy uncommitted work.";
	else
		prove(prover, "the gate passes", run);
}

void learn_prove(struct learning *learning, const struct config *before,
		 const struct learn_proposal *proposal)
{
	struct prover prover = { learning->plan.arena, learning, learning->plan.repo, before,
				 &learning->config,    proposal };
	if (proposal->kind == LESSON_CHECK) {
		judge_check(&prover);
		return;
	}
	vec_each(rule, &learning->config.rules)
		if (same(rule->id, learning->lesson.id))
			prover.rule = rule;
	if (!prover.rule)
		return;
	prove_catches(&prover);
	prove_advice(&prover);
	if (learn_relaxes(proposal))
		learning->needs_person = "This rule lets through what the gate would refuse.";
	else if (proposal->rule == RULE_COMMAND)
		prove_spared(&prover);
}

void learn_try(struct learning *learning, const struct learn_proposal *proposal)
{
	struct arena *arena = learning->plan.arena;
	if (proposal->kind != LESSON_CHECK)
		return;
	struct check_request request = { STAGE_STOP, strings_of(arena, WORDS(learning->lesson.id)),
					 strings_of(arena, WORDS(owner_of(learning)->name)), .no_cache = true,
					 .commands_only = true };
	const struct check_report *report =
		check_run(arena, learning->plan.repo, &learning->config, &request);
	vec_each(check, &report->checks) {
		if (check->outcome == CHECK_FAILED)
			plan_note(&learning->plan,
				  "The check fails now (%s), and holds each stop until that is mended.",
				  check->reason);
		else if (check->outcome != CHECK_PASSED)
			learn_flaw(learning, "learn-unproven", check->fix,
				   "the check cannot judge anything: %s", check->reason);
	}
	if (report->checks.len && !learning->flaws.len)
		strings_add(arena, &learning->proofs,
			    str_format(arena, "it runs, and %s", report->verdict ? "fails" : "passes"));
}
