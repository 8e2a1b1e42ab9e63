#include "gate/rulebook.h"

#include <stdlib.h>

#include "base/buf.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/regex.h"
#include "gate/rulebook_args.h"
#include "gate/sql.h"

static bool pattern_matches(struct arena *arena, const struct args *args,
			    const struct rulebook_pattern *pattern);

static bool has_option(const struct args *args, const struct rulebook_term *term)
{
	vec_each(option, &args->options)
		if (args_name_is(term->globs, option->name) &&
		    (!term->detail || (option->value && args_word_is(term->detail, option->value))))
			return true;
	return false;
}

static bool has_operand(const struct args *args, const struct rulebook_term *term)
{
	vec_each(operand, &args->operands)
		if (args_word_is(term->globs, operand->text))
			return true;
	return false;
}

static bool has_path(struct arena *arena, const struct args *args, const struct rulebook_term *term)
{
	const char *home = getenv("HOME");
	home = home && home[0] == '/' && home[1] ? path_normalize(arena, home) : NULL;
	vec_each(operand, &args->operands) {
		const char *path = path_normalize(arena, operand->text);
		const char *at_home = home ? path_inside(home, path) : NULL;
		path = at_home ? path_join(arena, "~", at_home) : path;
		for (const char *glob = rulebook_text + term->globs; *glob; glob += strlen(glob) + 1)
			if (glob_match(glob, path))
				return true;
	}
	return false;
}

static bool has_variable(const struct args *args, const struct rulebook_term *term)
{
	vec_each(variable, &args->invocation->env)
		if (args_word_is(term->globs, *variable))
			return true;
	return false;
}

static bool has_text(struct arena *arena, const struct args *args, const struct rulebook_term *term)
{
	struct buf text = { .arena = arena };
	buf_puts(&text, strings_join(arena, &args->invocation->args, " "));
	buf_putc(&text, '\n');
	buf_add(&text, args->invocation->input);
	return regex_test(regex_builtin(arena, rulebook_text + term->detail), buf_str(&text));
}

static bool has_sql(struct arena *arena, const struct args *args, const struct rulebook_term *term)
{
	unsigned harms = sql_harms(arena, args->invocation->input);
	vec_each(option, &args->options)
		harms |= sql_harms(arena, str_of(option->value));
	vec_each(operand, &args->operands)
		harms |= sql_harms(arena, str_of(operand->text));
	return harms & term->detail;
}

static bool has_feeder(struct arena *arena, const struct args *args, const struct rulebook_term *term)
{
	vec_each(feeder, &args->invocation->feeders) {
		if (!args_name_is(term->globs, (*feeder)->program))
			continue;
		struct args its = args_read(arena, *feeder);
		if (pattern_matches(arena, &its, &rulebook_patterns[term->detail]))
			return true;
	}
	return false;
}

static bool condition_holds(struct arena *arena, const struct args *args, const struct rulebook_term *term)
{
	switch (term->kind) {
	case TERM_OPTION:
		return has_option(args, term);
	case TERM_HAS:
		return has_operand(args, term);
	case TERM_PATH:
		return has_path(arena, args, term);
	case TERM_ENV:
		return has_variable(args, term);
	case TERM_TEXT:
		return has_text(arena, args, term);
	case TERM_SQL:
		return has_sql(arena, args, term);
	default:
		return has_feeder(arena, args, term);
	}
}

/* Doubt about an operand counts for a pattern that stops a command, and never for one that clears it. */
static bool pattern_matches(struct arena *arena, const struct args *args,
			    const struct rulebook_pattern *pattern)
{
	if (!args_begin_with(args, pattern, pattern->role == ROLE_MATCH))
		return false;
	for (size_t i = pattern->words; i < pattern->count; i++) {
		const struct rulebook_term *term = &rulebook_terms[pattern->first + i];
		if (condition_holds(arena, args, term) == term->negated)
			return false;
	}
	return true;
}

/* `rule` is 0 for the roles that belong to no rule. */
static bool any_matches(struct arena *arena, const struct args *args, enum pattern_role role, unsigned rule)
{
	for (size_t i = 0; i < args->program->count; i++) {
		const struct rulebook_pattern *pattern = args_pattern(args, i);
		if (pattern->role == role && pattern->rule == rule && pattern_matches(arena, args, pattern))
			return true;
	}
	return false;
}

static bool is_dry_run(struct arena *arena, const struct args *args)
{
	vec_each(option, &args->options)
		if (words_have(WORDS("--dry-run", "--dryrun", "--dryRun"), option->name) &&
		    !words_have(WORDS("none", "false", "0"), option->value ? option->value : ""))
			return !any_matches(arena, args, ROLE_NO_DRY_RUN, 0);
	return any_matches(arena, args, ROLE_DRY_RUN, 0);
}

/* Of equally strict rules, the first. */
static const struct rulebook_rule *strictest_rule(struct arena *arena, const struct args *args)
{
	const struct rulebook_rule *strictest = NULL;
	for (size_t i = 0; i < args->program->count; i++) {
		const struct rulebook_pattern *pattern = args_pattern(args, i);
		const struct rulebook_rule *rule = &rulebook_rules[pattern->rule];
		if (pattern->role == ROLE_MATCH && (!strictest || rule->tier > strictest->tier) &&
		    pattern_matches(arena, args, pattern) &&
		    !any_matches(arena, args, ROLE_UNLESS, pattern->rule))
			strictest = rule;
	}
	return strictest;
}

/* `./test` and `cat2` only resemble a program that reads. */
static bool is_the_real_program(const struct args *args)
{
	const char *name = rulebook_text + args->program->name;
	struct str path = str_of(args->invocation->path);
	for (const char *const *folder = WORDS("/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/");
	     *folder && !str_skip(&path, *folder); folder++)
		continue;
	return same(args->invocation->program, name) && !str_contains(path, "/");
}

static bool only_reads(struct arena *arena, const struct args *args)
{
	const struct strings *words = &args->invocation->args;
	bool about_itself = words->len == 1 && words_have(WORDS("--help", "--version"), words->items[0]);
	return is_the_real_program(args) && (about_itself || any_matches(arena, args, ROLE_READS, 0));
}

struct ruling rulebook_judge(struct arena *arena, const struct invocation *invocation)
{
	struct args args = args_read(arena, invocation);
	if (!args.program)
		return (struct ruling){ 0 };
	const struct rulebook_rule *rule = args.help ? NULL : strictest_rule(arena, &args);
	if (!rule || is_dry_run(arena, &args))
		return (struct ruling){ .known = true,
					.tier = only_reads(arena, &args) ? READ_ONLY : WRITE_SAFE };
	return (struct ruling){
		.known = true,
		.tier = rule->tier,
		.rule = rulebook_text + rule->id,
		.source = rulebook_text + rule->source,
		.why = rulebook_text + rule->why,
		.fix = rulebook_text + rule->fix,
	};
}
