/* Programs and named tools: the project's rules first, then the rulebook. */
#include <fnmatch.h>

#include "base/path.h"
#include "base/text.h"
#include "gate/judge.h"
#include "gate/rulebook.h"
#include "records/approval.h"
#include "shell/arguments.h"

/* A rule that refuses also takes in further arguments; one that relaxes means only what it spells out. */
static bool rule_matches(struct arena *arena, const struct rule *rule, const char *line)
{
	vec_each(pattern, &rule->patterns)
		if (fnmatch(*pattern, line, 0) == 0 ||
		    (rule->tier >= WRITE_DANGEROUS &&
		     fnmatch(str_format(arena, "%s *", *pattern), line, 0) == 0))
			return true;
	return false;
}

/* `typed` is the line as it was written, or NULL if a wrapper runs it; `lines` are all of its spellings. */
static const struct rule *strictest_rule(const struct judge *judge, const char *typed,
					 const char *const *lines)
{
	const struct rule *found = NULL;
	const char *const only_typed[] = { typed, NULL };
	vec_each(rule, &judge->request->config->rules)
		for (const char *const *line = rule->as_typed ? only_typed : lines;
		     rule->kind == RULE_COMMAND && *line; line++)
			if ((!found || rule->tier > found->tier) && rule_matches(judge->arena, rule, *line))
				found = rule;
	return found;
}

static const struct rule *project_rule_for(const struct judge *judge, const struct effect *effect)
{
	const struct invocation *invocation = effect->invocation;
	struct arena *arena = judge->arena;
	bool any = false;
	vec_each(rule, &judge->request->config->rules)
		any |= rule->kind == RULE_COMMAND;
	if (!any)
		return NULL;
	const char *args = str_format(arena, "%s%s", invocation->args.len ? " " : "",
				      strings_join(arena, &invocation->args, " "));
	const char *path = path_normalize(arena, invocation->path);
	const char *names[] = { invocation->program, path, path_join(arena, "./", path), NULL };
	for (const char **name = names; *name; name++)
		*name = str_format(arena, "%s%s", *name, args);
	return strictest_rule(judge, effect->cause ? NULL : str_format(arena, "%s%s", invocation->path, args),
			      names);
}

static void apply_project_rule(struct judge *judge, const struct rule *rule)
{
	judge_raise(judge, rule->tier);
	if (rule->tier >= WRITE_DANGEROUS)
		judge_object(judge, (struct objection){
					    rule->tier, rule->id,
					    str_format(judge->arena, "%s:%d", judge->request->config->file,
						       rule->line),
					    .why = rule->why ? rule->why : "The project's config forbids it.",
					    .fix = rule->fix ? rule->fix : "Leave this step to the user." });
}

static bool mentions_program(const char *line, const char *program)
{
	size_t len = strlen(program);
	for (const char *at = line; len && (at = strstr(at, program)); at += len)
		if ((at == line || strchr(" /;&|(\n", at[-1])) && strchr(" ;&|)\n", at[len]))
			return true;
	return false;
}

static bool is_projects_own(const struct judge *judge, const struct effect *effect)
{
	const struct invocation *invocation = effect->invocation;
	if (effect->perhaps || (effect->path && path_inside(judge->repo->root, effect->path)))
		return true;
	vec_each(component, &judge->request->config->components)
		vec_each(command, &component->commands)
			if (mentions_program(command->run, invocation->path))
				return true;
	return false;
}

/* A subagent, a scheduled prompt or another agent's command line would deliver it as if a person had. */
static void object_if_approval(struct judge *judge, struct str text)
{
	if (approval_in_prompt(judge->arena, text))
		judge_object(
			judge,
			(struct objection){
				IRREVERSIBLE, "rein-approve", RULE_SOURCE("commands.c"), .final = true,
				.why = "It could send `rein approve` as a prompt, and only a person may approve.",
				.fix = "Tell the user what you need and why." });
}

bool judge_invocation(struct judge *judge, const struct effect *effect, bool settled)
{
	const struct invocation *invocation = effect->invocation;
	const struct rule *rule = project_rule_for(judge, effect);
	struct ruling ruling = effect->kind == EFFECT_RUN ? rulebook_judge(judge->arena, invocation)
							  : (struct ruling){ .known = true };
	if (same(ruling.rule, "rein-ship") && !(ruling.why = judge_shipping(judge, invocation)))
		ruling = (struct ruling){ .known = true, .tier = WRITE_SAFE };
	bool guards_rein = str_starts(str_of(ruling.rule), "rein-");
	if (effect->kind == EFFECT_RUN && (!ruling.known || ruling.tier > READ_ONLY) &&
	    !same(invocation->program, "git")) {
		object_if_approval(judge, invocation->input);
		vec_each(arg, &invocation->args)
			object_if_approval(judge, str_of(*arg));
	}
	if (rule)
		apply_project_rule(judge, rule);
	/* Only a reason lowers what rein would say; without one, the rule merely makes the program known.
	 * A learned refusal needed no approval, so it must lower nothing. */
	bool only_adds = rule && rule->origin && rule->tier >= WRITE_DANGEROUS;
	settled |= rule && rule->why && !only_adds;
	if (settled && !guards_rein)
		return true;

	if (ruling.tier >= WRITE_DANGEROUS)
		judge_object(judge,
			     (struct objection){ ruling.tier, ruling.rule, ruling.source, .why = ruling.why,
						 .fix = ruling.fix, .final = guards_rein });
	else if (ruling.known)
		judge_raise(judge, ruling.tier);
	else if (!rule && is_projects_own(judge, effect))
		judge_raise(judge, WRITE_SAFE);
	else if (!rule)
		strings_add(judge->arena, &judge->decision.unknown, invocation->program);
	return false;
}

void judge_named_tool(struct judge *judge, const struct tool_call *call)
{
	const struct rule *rule = strictest_rule(judge, call->name, WORDS(call->name));
	vec_each(text, &call->texts)
		object_if_approval(judge, str_of(*text));
	if (rule)
		apply_project_rule(judge, rule);
	else if (call->kind != TOOL_READ)
		strings_add(judge->arena, &judge->decision.unknown, call->name);
}

/* `rein run NAME` and `rein check NAME` are judged as the commands that they name. */
void expand_project_commands(const struct invocation *invocation, struct strings *lines, void *data)
{
	const struct judge *judge = data;
	struct arena *arena = judge->arena;
	if (!same(invocation->program, "rein"))
		return;
	struct arguments arguments =
		arguments_scan(arena, invocation->args, "-C --component --file --stage --format");
	struct strings names = words_after(arguments.operands, 1),
		       only = arguments_values(arena, &arguments, "--component");
	if (!names.len || !words_have(WORDS("run", "check"), arguments.operands.items[0]))
		return;
	vec_each(component, &judge->request->config->components)
		vec_each(command, &component->commands)
			if (strings_have(&names, command->name) &&
			    (!only.len || strings_have(&only, component->name)))
				strings_add(arena, lines,
					    str_format(arena, "cd %s || exit\n%s",
						       text_shell_quote(arena, repo_path(arena, judge->repo,
											 component->path)),
						       command->run));
}
