#include "cli/learn_request.h"

#include <strings.h>

#include "base/file.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"
#include "cli/flow_view.h"
#include "cli/term.h"
#include "insight/survey.h"

#define PATTERN_ID "\\A(?:[a-z]++-[0-9a-f]{6}|formatting|lint-rules|hidden-status|unchecked-stop|red-stop)\\z"

/* The options that choose what to make, and those that go with each. */
static const struct form {
	const char *option, *companions;
	enum lesson_kind kind;
	enum rule_kind rule;
	enum tier tier;
} forms[] = {
	{ "map", "", LESSON_MAP },
	{ "command", "tier as-typed", LESSON_RULE, RULE_COMMAND, WRITE_DANGEROUS },
	{ "protect", "", LESSON_RULE, RULE_PROTECT },
	{ "never", "in", LESSON_RULE, RULE_TEXT },
	{ "forbid", "to package", LESSON_RULE, RULE_FORBID },
	{ "check", "run", LESSON_CHECK },
	{ "allow", "", LESSON_RULE, RULE_COMMAND, WRITE_SAFE },
	{ "unprotect", "", LESSON_RULE, RULE_UNPROTECT },
};

#define refuse(...) (cli_usage_error(__VA_ARGS__), false)

static bool choose_form(const struct call *call, const struct form **chosen)
{
	*chosen = NULL;
	for (const struct form *form = forms; form < forms + COUNT_OF(forms); form++) {
		bool given = cli_flag(call, form->option);
		if (given && *chosen)
			return refuse("--%s and --%s are two lessons; learn one at a time", (*chosen)->option,
				      form->option);
		if (given)
			*chosen = form;
		vec_each(option, &call->options)
			if (!given && str_among(str_of(option->name), form->companions))
				return refuse("--%s goes with --%s", option->name, form->option);
	}
	return true;
}

static bool has_stop_test(const struct config *config)
{
	vec_each(component, &config->components)
		vec_each(command, &component->commands)
			if (command_is_test(command) && (command->stages & STAGE_BIT(STAGE_STOP)) &&
			    !command->advisory)
				return true;
	return false;
}

static struct learn_proposal proposal_of(struct arena *arena, const struct config *config,
					 const struct pattern *pattern)
{
	struct learn_proposal proposal = { LESSON_MAP, .origin = pattern->id, .why = pattern->reason,
					   .line = pattern->instruction };
	if (pattern->remedy_kind == REMEDY_RULE) {
		proposal.kind = LESSON_RULE;
		proposal.rule = RULE_COMMAND;
		proposal.tier = WRITE_DANGEROUS;
		proposal.as_typed = true;
		proposal.fix = pattern->instruction;
		proposal.worked = pattern->worked;
		strings_add(arena, &proposal.patterns, learn_literal(arena, pattern->mistake));
		strings_add(arena, &proposal.catches, pattern->offence);
		strings_add(arena, &proposal.passes, pattern->right);
	} else if (pattern->remedy_kind == REMEDY_CHECK) {
		proposal.kind = LESSON_CHECK;
		proposal.run = pattern->right;
		proposal.id = strstr(pattern->right, "test") ? "test" : "verify";
		vec_each(component, &config->components)
			if (component_command(component, proposal.id))
				proposal.id = "verify";
	}
	return proposal;
}

static bool from_pattern(const struct call *call, const struct repo *repo, const struct config *config,
			 const char *id, struct learn_proposal *proposal)
{
	struct survey_request request = { repo->root, cli_values(call, "from"), .progress = view_progress() };
	struct survey survey = survey_run(call->arena, &request);
	term_progress_clear();
	vec_each(pattern, &survey.patterns)
		if (same(pattern->id, id)) {
			*proposal = proposal_of(call->arena, config, pattern);
			return true;
		}
	return refuse(
		"no pattern '%s' in %s; 'rein sessions' lists the patterns, and --from names other transcripts",
		id, text_count(call->arena, survey.sessions.len, "session"));
}

/* A path as it was typed here, from the root. Anything else is a pattern, and from the root already. */
static struct strings paths_of(const struct call *call, const struct repo *repo, const char *option)
{
	struct arena *arena = call->arena;
	struct strings paths = cli_values(call, option);
	vec_each(path, &paths) {
		const char *absolute = path_normalize(arena, path_join(arena, cli_current_dir(arena), *path));
		const char *inside = file_exists(absolute) ? path_inside(repo->root, absolute) : NULL;
		if (inside)
			*path = same(inside, ".") ? "**" : inside;
	}
	return paths;
}

static bool read_tier(const struct call *call, enum tier *tier)
{
	const char *name = cli_value(call, "tier");
	if (name && strcasecmp(name, tier_names[IRREVERSIBLE]) == 0)
		*tier = IRREVERSIBLE;
	else if (name && strcasecmp(name, tier_names[WRITE_DANGEROUS]) != 0)
		return refuse(
			"--tier is WRITE_DANGEROUS or IRREVERSIBLE; to let a command through, use --allow");
	return true;
}

static bool apply_form(const struct call *call, const struct repo *repo, const struct form *form,
		       struct learn_proposal *proposal)
{
	bool about_commands = form->rule == RULE_COMMAND;
	if (about_commands != (proposal->rule == RULE_COMMAND) || form->rule >= RULE_FORBID)
		proposal->catches = proposal->passes = (struct strings){ 0 };
	if (form->kind != proposal->kind)
		proposal->id = NULL;
	proposal->kind = form->kind;
	proposal->rule = form->rule;
	proposal->tier = form->tier;
	proposal->as_typed = cli_flag(call, "as-typed");
	proposal->patterns = about_commands
				     ? cli_values(call, form->option)
				     : paths_of(call, repo, form->rule == RULE_TEXT ? "in" : form->option);
	proposal->never = cli_value(call, "never");
	proposal->targets = paths_of(call, repo, "to");
	proposal->packages = cli_values(call, "package");
	if (form->kind == LESSON_CHECK) {
		proposal->id = cli_value(call, "check");
		proposal->run = cli_flag(call, "run") ? cli_value(call, "run") : proposal->run;
		return proposal->run || refuse("--check needs --run, with the command");
	}
	if (form->rule == RULE_TEXT && !proposal->patterns.len)
		return refuse("--never needs --in, with the files to search");
	if (form->rule == RULE_FORBID && !proposal->targets.len && !proposal->packages.len)
		return refuse("--forbid needs --to or --package");
	return read_tier(call, &proposal->tier);
}

static bool is_complete(const struct call *call, const struct repo *repo,
			const struct learn_proposal *proposal)
{
	struct regex *name = regex_builtin(call->arena, "\\A\\w[\\w.:-]{0,63}\\z");
	if (proposal->id && !regex_test(name, str_of(proposal->id)))
		return refuse("a name has up to 64 letters, digits and dashes");
	if (proposal->kind == LESSON_MAP)
		return proposal->line ||
		       refuse("say in a sentence what agents should know; see 'rein learn --help'");
	if (!repo->config_file)
		return refuse(
			"a %s needs a config: run 'rein init' first, or add --map for a line in " LESSON_MAP_FILE,
			lesson_kind_names[proposal->kind]);
	if (proposal->kind == LESSON_RULE && !proposal->patterns.len)
		return refuse("that call ran several commands; name the one to refuse with --command");
	return proposal->why || refuse("give the reason too, as a sentence or with --why");
}

/* An earlier lesson from the same pattern or record settles it, unless another form is asked for. */
static const char *already_learned(struct arena *arena, const struct repo *repo, const struct config *config,
				   const char *origin)
{
	struct lessons lessons = lessons_list(arena, repo, config);
	vec_each(lesson, &lessons)
		if (same(lesson->origin, origin))
			return str_format(arena, "%s:%d has the lesson of %s", lesson->file, lesson->line,
					  origin);
	if (str_ends(str_of(origin), "-stop") && has_stop_test(config))
		return "rein runs the project's tests at each stop; 'rein doctor' shows whether its hooks are on";
	return NULL;
}

bool learn_read_request(const struct call *call, const struct repo *repo, const struct config *config,
			struct learn_proposal *proposal, const char **known)
{
	struct arena *arena = call->arena;
	const struct form *form;
	if (!choose_form(call, &form))
		return false;
	struct strings words = call->operands;
	struct str first = str_of(words.len ? words.items[0] : "");
	long record = 0;
	bool is_pattern = regex_test(regex_builtin(arena, PATTERN_ID), first);
	str_skip(&first, "journal:");
	bool is_record = str_to_long(first, &record) && record > 0;
	const char *origin = is_record	  ? str_format(arena, "journal:%ld", record)
			     : is_pattern ? first.ptr
					  : NULL;
	if (origin)
		words = (struct strings){ words.items + 1, words.len - 1 };
	const char *sentence = str_dup(arena, str_trim(str_of(strings_join(arena, &words, " "))));
	if (sentence[0] && !strchr(sentence, ' ') && strlen(sentence) < 30 && text_is_shell_safe(sentence))
		return refuse(
			"'%s' is no pattern of 'rein sessions', no number of 'rein log' and no sentence",
			sentence);
	if (strlen(sentence) > LEARN_MAX_TEXT || str_of(cli_value(call, "why")).len > LEARN_MAX_TEXT ||
	    str_of(cli_value(call, "fix")).len > LEARN_MAX_TEXT)
		return refuse(
			"agents read it at every turn, so say it in at most %d bytes, and put the rest in the docs",
			LEARN_MAX_TEXT);
	if (origin && !form && !sentence[0] && (*known = already_learned(arena, repo, config, origin)))
		return true;

	if (is_pattern && !from_pattern(call, repo, config, origin, proposal))
		return false;
	if (is_record && !learn_from_journal(arena, repo, record, proposal))
		return refuse("the journal has no record %ld; 'rein log' lists them", record);
	if (!origin)
		*proposal =
			learn_from_sentence(arena, sentence[0] ? sentence : NULL, repo->config_file && !form);
	else if (sentence[0])
		proposal->why = proposal->line = sentence;
	if (form && !apply_form(call, repo, form, proposal))
		return false;
	vec_each(option, &call->options) {
		if (same(option->name, "why"))
			proposal->why = option->value;
		else if (same(option->name, "fix"))
			proposal->fix = option->value;
		else if (same(option->name, "id"))
			proposal->id = option->value;
		else if (same(option->name, "component"))
			proposal->component = option->value;
		else if (same(option->name, "catches"))
			strings_add(arena, &proposal->catches, option->value);
		else if (same(option->name, "passes"))
			strings_add(arena, &proposal->passes, option->value);
	}
	if (proposal->kind == LESSON_MAP && proposal->line && cli_flag(call, "why"))
		proposal->line = str_format(arena, "%s %s", proposal->line, proposal->why);
	return is_complete(call, repo, proposal);
}
