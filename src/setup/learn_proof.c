/* Showing, with the gate and the sensors themselves, that a lesson does what it is meant to and no more. */
#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"
#include "check/check.h"
#include "core/git.h"
#include "gate/gate.h"
#include "records/protect.h"
#include "sensors/rules.h"
#include "setup/learn.h"

#define MAX_SHOWN 100

struct trial {
	struct arena *arena;
	struct learning *learning;
	const struct repo *repo;
	const struct config *before, *after;
	const struct proposal *proposal;
	const struct rule *rule;
};

static const char *shown(const struct trial *trial, const char *text)
{
	return text_line(trial->arena, str_of(text), MAX_SHOWN);
}

static void prove(const struct trial *trial, const char *claim, const char *subject)
{
	strings_add_new(trial->arena, &trial->learning->proofs,
			str_format(trial->arena, "%s `%s`", claim, shown(trial, subject)));
}

static struct decision judge(const struct trial *trial, const struct config *config, const char *command,
			     const char *dir)
{
	bool is_tool = str_starts(str_of(command), "mcp_") && !str_contains(str_of(command), " ");
	struct tool_call call = { is_tool ? TOOL_OTHER : TOOL_SHELL, command, str_of(command) };
	return gate_judge(trial->arena, &(struct gate_request){ trial->repo, config, &call, dir });
}

static struct strings project_files(const struct trial *trial)
{
	struct strings files = { 0 };
	git_files(trial->arena, trial->repo->root, &files, NULL);
	return files;
}

/* The rule that stops the case under `config`, the new one before any other; NULL if none does. */
static const char *stopped_by(const struct trial *trial, const struct config *config, const char *sample)
{
	const struct rule *rule = trial->rule;
	struct arena *arena = trial->arena;
	struct protection protection;
	if (rule->kind == RULE_PROTECT || rule->kind == RULE_UNPROTECT)
		return protect_find_changed(arena, config, sample, true, &protection) ? protection.rule
										      : NULL;
	if (rule->kind == RULE_COMMAND) {
		struct decision decision = judge(trial, config, sample, trial->repo->root);
		vec_each(objection, &decision.objections)
			if (same(objection->rule, rule->id))
				return rule->id;
		return decision.objections.len ? decision.objections.items[0].rule : NULL;
	}
	if (config != trial->after)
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

/* Where no case was given: the command that each pattern spells, or the first file that the patterns cover.
 */
static struct strings plain_cases(const struct trial *trial)
{
	struct arena *arena = trial->arena;
	struct strings cases = { 0 };
	if (trial->rule->kind == RULE_COMMAND) {
		vec_each(pattern, &trial->rule->patterns) {
			struct str spelt = regex_replace(arena, regex_builtin(arena, "(?<![\\\\\\s])\\*"),
							 str_of(*pattern), "");
			strings_add(
				arena, &cases,
				regex_replace(arena, regex_builtin(arena, "(?<!\\\\)[*?]"), spelt, "x").ptr);
		}
	} else if (!rule_is_sensor(trial->rule)) {
		struct strings files = project_files(trial);
		vec_each(pattern, &trial->rule->patterns)
			if (file_is_regular(repo_path(arena, trial->repo, *pattern)))
				strings_add(arena, &cases, *pattern);
		vec_each(file, &files)
			if (!cases.len && glob_list_covers(&trial->rule->patterns, *file))
				strings_add(arena, &cases, *file);
	}
	return cases;
}

/* What the rule finds in the project as it is. */
static size_t try_on_tree(const struct trial *trial)
{
	struct strings files = project_files(trial);
	struct baseline baseline = { 0 };
	struct sensor_input input = { trial->repo, trial->after, &files };
	struct sensor_result result =
		rule_judge(&(struct rule_context){ trial->arena, &input, &baseline }, trial->rule);
	vec_each(finding, &result.findings)
		if (same(finding->file, trial->after->file)) {
			learn_flaw(trial->learning, "learn-misses",
				   "Patterns are paths from the project's root.", "%s", finding->message);
			return 0;
		}
	if (!result.findings.len)
		return 0;
	const struct finding *first = result.findings.items;
	prove(trial, "catches", str_format(trial->arena, "%s:%d", first->file, first->line));
	plan_note(
		&trial->learning->plan,
		"The project breaks the rule in %s, so `rein check` fails until that is mended, or a person accepts "
		"it with `rein baseline`.",
		text_count(trial->arena, result.findings.len, "place"));
	return result.findings.len;
}

static void prove_catches(const struct trial *trial)
{
	struct learning *learning = trial->learning;
	struct strings cases = trial->proposal->catches.len ? trial->proposal->catches : plain_cases(trial);
	bool relaxes = learn_relaxes(trial->proposal), is_news = false;
	size_t found = rule_is_sensor(trial->rule) ? try_on_tree(trial) : 0;
	const char *earlier = NULL;
	if (!cases.len && !found && !learning->flaws.len)
		learn_flaw(learning, "learn-unproven",
			   "Correct the pattern, or give the case that prompted it with --catches.",
			   "nothing in the project shows that the rule works");
	vec_each(sample, &cases) {
		const char *now = stopped_by(trial, trial->after, *sample);
		earlier = stopped_by(trial, trial->before, *sample);
		is_news |= !earlier || same(earlier, "strict");
		if (relaxes && now)
			learn_flaw(learning, "learn-misses",
				   "Spell it out as it was refused. Some refusals no rule lifts.",
				   "`%s` would still be refused, by %s", shown(trial, *sample), now);
		else if (!relaxes && !same(now, trial->rule->id) && !(now && earlier))
			learn_flaw(learning, "learn-misses", "Widen the pattern.",
				   "the rule would not catch `%s`", shown(trial, *sample));
		else
			prove(trial, relaxes ? "lets through" : "catches", *sample);
	}
	/* A wider pattern or a graver tier is news even for a case that was refused before. */
	if (!relaxes && !is_news && !learning->flaws.len && trial->rule->patterns.len == 1 &&
	    cases.len == 1 && same(trial->rule->patterns.items[0], cases.items[0]) &&
	    trial->rule->tier != IRREVERSIBLE)
		learning->known = str_format(trial->arena, "the rule %s stops `%s` already", earlier,
					     shown(trial, cases.items[0]));
}

/* The commands that a `fix` holds as code, but for those that it warns against. */
static struct strings advice_of(const struct trial *trial)
{
	struct strings advice = { 0 };
	strings_add_all(trial->arena, &advice, &trial->proposal->passes);
	if (trial->rule->kind != RULE_COMMAND)
		return advice;
	struct regex *span =
		regex_builtin(trial->arena, "(?i)((?:not|n't|never|of|than)(?: run| use)? )?`([^`]++)`");
	for (struct regex_match match = { 0 }; regex_next(span, str_of(trial->rule->fix), &match);)
		if (!match.groups[1].ptr && match.groups[2].ptr[0] != '-')
			strings_add_new(trial->arena, &advice, str_dup(trial->arena, match.groups[2]));
	return advice;
}

static void prove_advice(const struct trial *trial)
{
	struct strings advice = advice_of(trial);
	vec_each(sample, &advice) {
		const char *rule = stopped_by(trial, trial->after, *sample);
		if (rule)
			learn_flaw(trial->learning, "learn-traps",
				   "Narrow the rule, perhaps with --as-typed; or advise something else.",
				   "`%s` should pass, but the rule %s would refuse it", shown(trial, *sample),
				   rule);
		else
			prove(trial, "passes", *sample);
	}
}

static void prove_spared(const struct trial *trial)
{
	struct arena *arena = trial->arena;
	struct strings worked = strings_of(arena, WORDS("rein check"));
	strings_add_all(arena, &worked, &trial->proposal->worked);
	vec_each(component, &trial->before->components)
		vec_each(command, &component->commands)
			if (command->stages)
				strings_add_new(arena, &worked, command->run);
	vec_each(sample, &worked)
		if (same(stopped_by(trial, trial->after, *sample), trial->rule->id)) {
			learn_flaw(trial->learning, "learn-too-wide", "Narrow the pattern, or use --map.",
				   "the rule would also refuse `%s`, which works", shown(trial, *sample));
			return;
		}
	size_t others = trial->proposal->worked.len;
	strings_add(arena, &trial->learning->proofs,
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
static void judge_check(const struct trial *trial)
{
	const char *run = trial->proposal->run;
	struct decision decision =
		judge(trial, trial->before, run,
		      repo_path(trial->arena, trial->repo, owner_of(trial->learning)->path));
	if (decision.objections.len)
		trial->learning->needs_person =
			str_format(trial->arena, "The gate would refuse this check's command. %s",
				   decision.objections.items[0].why);
	else if (decision.to_save.len)
		trial->learning->needs_person = "This check's command would destroy uncommitted work.";
	else
		prove(trial, "the gate passes", run);
}

void learn_prove(struct learning *learning, const struct config *before, const struct proposal *proposal)
{
	struct trial trial = { learning->plan.arena, learning, learning->plan.repo, before,
			       &learning->config,    proposal };
	if (proposal->kind == LESSON_CHECK) {
		judge_check(&trial);
		return;
	}
	vec_each(rule, &learning->config.rules)
		if (same(rule->id, learning->lesson.id))
			trial.rule = rule;
	if (!trial.rule)
		return;
	prove_catches(&trial);
	prove_advice(&trial);
	if (learn_relaxes(proposal))
		learning->needs_person = "This rule lets through what the gate would refuse.";
	else if (proposal->rule == RULE_COMMAND)
		prove_spared(&trial);
}

void learn_try(struct learning *learning, const struct proposal *proposal)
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
