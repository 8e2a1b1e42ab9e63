/* The architect's challenge: one look at a design, before the person is asked. See docs/reference/triage.md.
 */
#include <ctype.h>

#include "base/file.h"
#include "base/text.h"
#include "flow/prose.h"
#include "flow/steps.h"
#include "flow/tracks.h"

#define ROLE "architect"
#define MAX_DECISIONS 30
#define MAX_DOCUMENT (32 * KB)
#define MAX_PROMPT (160 * KB)
#define MAX_TEXT 500

/* A shorter quote is found in any framing. */
#define MIN_QUOTE 8

struct tally {
	size_t kept, removed, changed, unfounded;
	struct strings quotes;
	struct buf demands;
};

bool challenge_is_due(const struct flow *flow)
{
	if (flow->run.challenged || flow->run.approved || !flow->framing.has_design)
		return false;
	const struct track *track = config_track(&flow->config, flow->framing.track);
	return !track || track->needs_design || track_covers(track, config_track(&flow->config, "M"));
}

/* A model's quote seldom keeps the line breaks, the emphasis or the case of a first letter. */
static const char *bare(struct arena *arena, struct str text)
{
	struct buf out = { .arena = arena };
	for (size_t i = 0; i < text.len; i++)
		if (!strchr(" \t\r\n*_`", text.ptr[i]))
			buf_putc(&out, (char)tolower((unsigned char)text.ptr[i]));
	return buf_cstr(&out);
}

static bool accepts(json_object *value, void *context, struct error *why)
{
	json_object *decisions = json_get(value, "decisions");
	if (!json_length(decisions) || json_length(decisions) > MAX_DECISIONS)
		return error_fail(why, "\"decisions\" must be a list of 1 to %d objects", MAX_DECISIONS);
	for (size_t i = 0; i < json_length(decisions); i++) {
		json_object *decision = json_at(decisions, i);
		struct str action = str_of(bare(context, json_get_str(decision, "action")));
		if (!str_among(action, "keep simplify drop change"))
			return error_fail(why, "\"action\" must be keep, simplify, drop or change");
		if (!json_get_string(decision, "quote"))
			return error_fail(why, "each decision needs a \"quote\"");
		if (!str_is(action, "keep") && !str_trim(json_get_str(decision, "reason")).len)
			return error_fail(why, "a decision that is not kept needs a \"reason\"");
	}
	return true;
}

static const char *prompt_of(const struct flow *flow, const struct documents *documents)
{
	struct buf prompt = { .arena = flow->arena };
	buf_printf(&prompt, "%s\n", ask_instructions(flow->arena, ROLE));
	if (flow->run.request)
		ask_add_section(&prompt, "The request", str_of(flow->run.request), MAX_DOCUMENT);
	vec_each(document, documents) {
		if (prompt.len > MAX_PROMPT) {
			buf_printf(&prompt, "\nRead the rest of the framing in %s.\n", flow->run.folder);
			break;
		}
		ask_add_section(&prompt, text_line(flow->arena, str_of(document->path), MAX_TEXT),
				document->text, MAX_DOCUMENT);
	}
	return buf_cstr(&prompt);
}

static void weigh(struct arena *arena, json_object *decision, const struct documents *bared,
		  struct tally *tally)
{
	const char *action = bare(arena, json_get_str(decision, "action")), *source = NULL;
	const char *quote = bare(arena, json_get_str(decision, "quote"));
	vec_each(document, bared)
		if (!source && strlen(quote) >= MIN_QUOTE && str_contains(document->text, quote))
			source = document->path;
	if (!source) {
		tally->unfounded++;
		return;
	}
	if (same(action, "keep")) {
		tally->kept++;
		return;
	}
	if (strings_have(&tally->quotes, quote))
		return;
	strings_add(arena, &tally->quotes, quote);
	*(same(action, "change") ? &tally->changed : &tally->removed) += 1;
	buf_printf(&tally->demands, "- %s \"%s\" (%s): %s\n", action,
		   text_line(arena, json_get_str(decision, "quote"), MAX_TEXT), source,
		   text_line(arena, json_get_str(decision, "reason"), MAX_TEXT));
	struct str instead = str_trim(json_get_str(decision, "instead"));
	if (instead.len)
		buf_printf(&tally->demands, "  Instead: %s\n", text_line(arena, instead, MAX_TEXT));
}

static struct outcome conclude(struct flow *flow, struct outcome outcome)
{
	struct outcome saved = flow_save(flow, "challenge", outcome.verdict, outcome.message);
	return outcome_ok(&saved) ? outcome : saved;
}

/* An architect that cannot be had or read is given up, since the person's gate still follows. One that was
 * cut off, or misnamed, is asked again. */
static struct outcome unanswered(struct flow *flow, const struct answer *answer)
{
	struct outcome outcome =
		outcome_of(flow->arena, answer->verdict == ABSTAIN ? ABSTAIN : STALL, answer->rule,
			   answer->fix, "the design was not challenged: %s", answer->why);
	if (same(answer->rule, "unreadable-answer") ||
	    (same(answer->rule, "no-agent") && !flow->asker.agent)) {
		flow->run.challenged = flow->framing.hash;
		outcome.fix = "Run the same command again to go on without the challenge.";
	}
	return conclude(flow, outcome);
}

struct outcome challenge_run(struct flow *flow)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	/* The key holds the run's id, so a run that has never been saved must not lose that id to a kill. */
	struct outcome saved = run->updated ? (struct outcome){ 0 } : flow_save(flow, "open", APPROVE, NULL);
	if (!outcome_ok(&saved))
		return saved;

	struct documents documents = prose_of_change(arena, flow->framing.project, run->folder);
	struct question question = { ROLE,
				     prompt_of(flow, &documents),
				     .read_only = true,
				     .key = str_format(arena, "%s-challenge-%.16s", run->id,
						       flow->framing.hash),
				     .accepts = accepts,
				     .context = arena };
	struct answer answer = ask(&flow->asker, &question);
	if (answer.verdict != APPROVE)
		return unanswered(flow, &answer);

	struct tally tally = { .demands = { .arena = arena } };
	json_object *decisions = json_get(answer.json, "decisions");
	vec_each(document, &documents)
		document->text = str_of(bare(arena, document->text));
	for (size_t i = 0; i < json_length(decisions); i++)
		weigh(arena, json_at(decisions, i), &documents, &tally);

	run->challenged = flow->framing.hash;
	run->challenge = tally.demands.len ? buf_cstr(&tally.demands) : NULL;
	run->gate_removed =
		tally.unfounded == json_length(decisions) ? RUN_NOT_MEASURED : (int64_t)tally.removed;
	return conclude(
		flow,
		outcome_of(
			arena, APPROVE, "challenge", NULL,
			"the architect keeps %zu, simplifies or drops %zu and changes %zu of the decisions%s",
			tally.kept, tally.removed, tally.changed,
			tally.unfounded
				? str_format(arena, "; %zu discarded, since the framing lacks the quote",
					     tally.unfounded)
				: ""));
}
