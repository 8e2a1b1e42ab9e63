#include "agents/unattended.h"
#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "gate/judge.h"
#include "records/halt.h"

/* Well below the hook timeouts that `rein init` wires, which would let the call run. */
#define TIME_LIMIT_MS 5000
#define MAX_OBJECTIONS 16
#define MAX_SHOWN 3

void judge_raise(struct judge *judge, enum tier tier)
{
	if (tier > judge->decision.tier)
		judge->decision.tier = tier;
}

void judge_object(struct judge *judge, struct objection objection)
{
	struct objections *all = &judge->decision.objections;
	objection.part = judge->part;
	judge_raise(judge, objection.tier);
	vec_each(earlier, all) {
		if (same(earlier->rule, objection.rule) && earlier->part.ptr == objection.part.ptr) {
			earlier->why = objection.why;
			return;
		}
	}
	vec_push(judge->arena, all, objection);
	size_t at = all->len - 1;
	for (; at && all->items[at - 1].tier < objection.tier; at--)
		all->items[at] = all->items[at - 1];
	all->items[at] = objection;
	all->len -= all->len > MAX_OBJECTIONS;
	judge->decision.final |= objection.final;
}

static void object_to_problem(struct judge *judge, const char *problem, bool past_limit)
{
	judge->part = (struct str){ 0 };
	judge_object(
		judge,
		(struct objection){
			WRITE_DANGEROUS,
			past_limit ? "command-too-large" : "command-not-understood",
			RULE_SOURCE("gate.c"),
			.why = str_format(judge->arena, "rein cannot tell what the command does: %s.",
					  problem),
			.fix = past_limit
				       ? "Split it into smaller commands, and write long content with your file tool."
				       : "Correct the syntax, or split it into plain bash commands.",
		});
}

static bool is_settled(const struct effect *effect)
{
	while (effect && !effect->settled)
		effect = effect->cause;
	return effect != NULL;
}

static void judge_effect(struct judge *judge, struct effect *effect)
{
	judge->part = effect->source;
	if (effect->kind == EFFECT_RUN || effect->kind == EFFECT_WRAP) {
		effect->settled = judge_invocation(judge, effect, is_settled(effect));
	} else if (is_settled(effect)) {
		judge_settled_effect(judge, effect);
	} else if (effect->kind == EFFECT_UNSEEN_CODE) {
		strings_add(judge->arena, &judge->decision.unknown,
			    text_line(judge->arena, effect->source, 60));
	} else if (effect->kind == EFFECT_FETCHED_CODE) {
		judge_object(
			judge,
			(struct objection){
				WRITE_DANGEROUS, "run-from-network", RULE_SOURCE("gate.c"),
				.why = "It runs code straight from the network, which nobody has read.",
				.fix = "Download it to a file in the temporary folder and read it first, or use a package manager." });
	} else {
		judge_file_effect(judge, effect);
	}
}

static struct effects judge_script(struct judge *judge, struct str script)
{
	const struct effect_context context = { path_resolve(judge->arena, judge->request->cwd),
						judge->repo->root, judge->deadline, expand_project_commands,
						judge };
	struct effects effects = effects_of(judge->arena, script, &context);
	for (size_t i = 0; i < effects.list.len && !effects.problem; i++) {
		judge_effect(judge, effects.list.items[i]);
		if (i % 64 == 63 && clock_ms() > judge->deadline)
			effects = (struct effects){ .problem = "judging it takes too long",
						    .past_limit = true };
	}
	return effects;
}

/* A slip in a harmless command is left for the shell to report, as it will say it better. */
static bool looks_harmless(struct judge *judge, struct str command)
{
	struct judge trial = { judge->arena, judge->request, judge->repo, judge->deadline };
	struct effects effects = judge_script(&trial, effects_salvage(judge->arena, command));
	vec_each(effect, &effects.list)
		if ((*effect)->kind > EFFECT_OVERWRITE)
			return false;
	return !effects.problem && !trial.decision.objections.len && !trial.decision.to_save.len;
}

static void judge_shell(struct judge *judge, struct str command)
{
	struct effects effects = judge_script(judge, command);
	if (!effects.problem)
		return;
	if (!effects.past_limit && looks_harmless(judge, command))
		strings_add(judge->arena, &judge->decision.unknown,
			    str_format(judge->arena, "this syntax (%s)", effects.problem));
	else
		object_to_problem(judge, effects.problem, effects.past_limit);
}

static void apply_modes(struct judge *judge)
{
	struct decision *decision = &judge->decision;
	judge->part = (struct str){ 0 };
	strings_sort(&decision->unknown);
	const struct config *config = judge->request->config;
	bool runs_unknown = decision->unknown.len && judge->request->call->kind == TOOL_SHELL;
	if ((decision->tier > READ_ONLY || decision->unknown.len) && halt_is_on(judge->arena, judge->repo)) {
		decision->objections.len = 0;
		judge_object(
			judge,
			(struct objection){
				IRREVERSIBLE, "halted", RULE_SOURCE("gate.c"), .final = true,
				.why = "The user has halted all work in this repository; only reading is allowed.",
				.fix = "Stop, and tell the user where you are. They go on with `rein halt --lift`." });
	} else if ((decision->tier > READ_ONLY || runs_unknown) && unattended_is_read_only()) {
		decision->objections.len = 0;
		judge_object(
			judge,
			(struct objection){
				WRITE_DANGEROUS, "read-only-role", RULE_SOURCE("gate.c"), .final = true,
				.why = "Your role only reads, and this could change something.",
				.fix = "Read with your file tools, grep and git, and put what should change in your answer." });
	} else if (runs_unknown && (config->strict || (unattended_is_on() && !config->lenient))) {
		judge_object(
			judge,
			(struct objection){
				WRITE_DANGEROUS, "strict", RULE_SOURCE("gate.c"),
				.why = str_format(judge->arena, "The gate is strict, and no rule knows %s.",
						  text_some(judge->arena, &decision->unknown, MAX_NAMED)),
				.fix = "Use the project's own commands and scripts, or ask the user to add a `command` rule for it." });
	}
}

struct decision gate_judge(struct arena *arena, const struct gate_request *request)
{
	struct judge judge = { arena, request, request->repo, clock_ms() + TIME_LIMIT_MS };
	const struct tool_call *call = request->call;
	if (call->kind == TOOL_SHELL)
		judge_shell(&judge, call->command);
	else if (call->kind == TOOL_EDIT)
		judge_edit_tool(&judge, call);
	else
		judge_named_tool(&judge, call);
	apply_modes(&judge);

	struct decision *decision = &judge.decision;
	strings_sort(&decision->to_save);
	strings_sort(&decision->protected_paths);
	decision->verdict = decision->tier == IRREVERSIBLE	? BLOCKED
			    : decision->tier == WRITE_DANGEROUS ? REVISE
			    : decision->unknown.len		? ABSTAIN
								: APPROVE;
	return *decision;
}

const char *gate_refusal(struct arena *arena, const struct decision *decision, const char *approval)
{
	struct buf text = { .arena = arena };
	buf_printf(&text, "rein refused this call (%s), and nothing of it ran.\n",
		   verdict_name(decision->verdict));
	for (size_t i = 0; i < decision->objections.len && i < MAX_SHOWN; i++) {
		const struct objection *objection = &decision->objections.items[i];
		if (objection->part.len)
			buf_printf(&text, "At fault: %s\n", text_line(arena, objection->part, 200));
		buf_printf(&text, "%s [%s]\nInstead: %s\n", text_line(arena, str_of(objection->why), 1500),
			   objection->rule, text_line(arena, str_of(objection->fix), 600));
	}
	if (approval)
		buf_printf(
			&text,
			"If it must be done this way, tell the user why. Only they can allow it, by typing `rein approve %s`.\n",
			approval);
	return buf_cstr(&text);
}
