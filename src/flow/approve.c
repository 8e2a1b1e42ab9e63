#include "flow/approve.h"

#include "base/text.h"
#include "flow/script.h"
#include "flow/step.h"
#include "flow/steps.h"
#include "spec/validate.h"

#define MAX_FLAWS 10

static const char *command_of(const struct work_item *item)
{
	return item->script ? item->script : item->acceptance;
}

static struct findings refused_commands(const struct flow *flow)
{
	struct findings flaws = { 0 };
	vec_each(item, &flow->framing.items) {
		const char *line = strings_have(&flow->run.done, item->key) ? NULL : command_of(item);
		const char *objection = line ? script_objection(flow, line, false) : NULL;
		if (objection)
			vec_push(
				flow->arena, &flaws,
				{ "framing", item->file, 0, objection,
				  "Use a command that 'rein explain' passes, or leave that work to a person." });
	}
	return flaws;
}

struct findings approve_try_commands(struct flow *flow)
{
	struct findings flaws = refused_commands(flow);
	vec_each(item, &flow->framing.items) {
		/* Nobody has approved it yet, so it may do only what an unattended agent could. */
		if (!item->acceptance || script_objection(flow, item->acceptance, true))
			continue;
		if (script_run(flow, item->acceptance).verdict == APPROVE)
			vec_push(flow->arena, &flaws,
				 { "features", item->file, 0,
				   str_format(flow->arena, "the acceptance of '%s' passes already",
					      item->title),
				   "Give it a command that fails until the feature is built, or drop it." });
	}
	return flaws;
}

void approve_present(struct flow *flow)
{
	struct run *run = &flow->run;
	if (run->gate_corrections == RUN_NOT_MEASURED)
		run->gate_corrections = 0;
	run->gate_corrections += run->presented && !same(run->presented, flow->framing.hash);
	run->presented = flow->framing.hash;
}

static void add_requirements(struct buf *out, const struct spec_file *delta)
{
	static const char *const verbs[] = { [SPEC_RENAMED] = "renames",
					     [SPEC_REMOVED] = "removes",
					     [SPEC_MODIFIED] = "changes",
					     [SPEC_ADDED] = "adds",
					     [SPEC_CURRENT] = "keeps" };
	vec_each(requirement, &delta->requirements)
		buf_printf(out, "  %s %s: %s\n", verbs[requirement->operation], delta->capability,
			   text_line(out->arena, str_of(requirement->name), 200));
}

const char *approve_summary(const struct flow *flow)
{
	struct arena *arena = flow->arena;
	const struct framing *framing = &flow->framing;
	struct buf out = { .arena = arena };
	buf_printf(&out, "%s/%s%s%s\n", flow->repo->root, flow->run.folder, framing->track ? ", track " : "",
		   framing->track ? framing->track : "");
	vec_each(delta, &framing->change.deltas)
		add_requirements(&out, delta);
	vec_each(item, &framing->items) {
		buf_printf(&out, "  [%c] %s\n", strings_have(&flow->run.done, item->key) ? 'x' : ' ',
			   text_line(arena, str_of(item->title), 200));
		buf_add_indented(&out, "      $ ", str_of(command_of(item)));
	}
	struct findings flaws = { 0 }, notes = { 0 };
	if (framing->project)
		spec_validate_further(arena, framing->project, &framing->change, &flaws, &notes);
	vec_each(note, &notes)
		buf_printf(&out, "  warning: %s. %s\n", note->message, note->fix ? note->fix : "");
	vec_each(assumption, &flow->run.assumptions)
		buf_printf(&out, "  assumes: %s\n", *assumption);
	return text_plain(arena, buf_str(&out)).ptr;
}

static struct outcome refuse(const struct flow *flow, const struct findings *flaws)
{
	struct buf text = { .arena = flow->arena };
	findings_format(&text, flaws, MAX_FLAWS);
	return outcome_of(flow->arena, REVISE, "framing", "Mend that, and approve it again.",
			  "the framing of %s cannot be approved yet\n%s", flow->run.change, buf_cstr(&text));
}

/* What was measured against the earlier framing says nothing of this one. */
static void take_framing(struct flow *flow)
{
	struct run *run = &flow->run;
	approve_present(flow);
	run->approved = flow->framing.hash;
	run->challenge = run->failure = NULL;
	run->verified = run->reviewed = run->reported = NULL;
	run->red = run->fixing_minors = false;
	run->rounds = 0;
	run->sequence++;
}

struct outcome approve_framing(struct flow *flow)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	if (run->shipped || run->archived)
		return outcome_of(arena, ABSTAIN, "framing", "Further work is a change of its own.",
				  "%s is archived, and has no framing left to approve", run->change);
	bool is_new = !flow_is_approved(flow), unchallenged = is_new && challenge_is_due(flow);
	struct findings flaws = step_flaws(flow);
	if (is_new && (flaws.len || (flaws = refused_commands(flow)).len))
		return refuse(flow, &flaws);

	struct error err;
	if (is_new && (!framing_tick(arena, &flow->framing, &run->done, &err) ||
		       !framing_set_key(arena, flow->repo->root, run->folder, "x-validated", "true", &err)))
		return outcome_of(arena, STALL, "framing", "Mend that, and approve it again.", "%s",
				  err.message);
	if (is_new)
		take_framing(flow);
	run->stall = NULL;
	run->failures = 0;
	struct outcome saved = flow_save_approval(flow, str_format(arena, "framing %s", run->approved));
	if (!outcome_ok(&saved))
		return saved;
	return outcome_of(
		arena, APPROVE, "framing",
		str_format(arena, "Run '%s', or tell your agent to go on.", step_command(flow, "implement")),
		"you approved the framing of %s; an edit of it voids that\n%s%s", run->change,
		approve_summary(flow),
		unchallenged ? "The architect has not challenged it, and the report will say so." : "");
}
