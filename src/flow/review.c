#include "base/hash.h"
#include "flow/review_inside.h"
#include "flow/steps.h"

/* The rules come first, so that a merged remark keeps its rule's name. */
static struct strings roles_for(struct arena *arena, const struct config *config)
{
	struct strings roles = { 0 };
	vec_each(rule, &config->rules)
		if (rule->kind == RULE_REVIEW)
			strings_add_new(arena, &roles, REVIEW_RULES_ROLE);
	struct strings always =
		strings_of(arena, WORDS("spec-reviewer", "code-reviewer", "security-reviewer"));
	strings_add_all(arena, &roles, &always);
	return roles;
}

/* In a run the prompt is no part of it: another round on the same commit must not be another throw. */
static const char *key_of(const struct review *review, const char *role, size_t part, const char *prompt)
{
	struct arena *arena = review->arena;
	const struct asker *asker = review->asker;
	if (review->fresh)
		return NULL;
	if (review->run)
		return hash_words(
			arena, WORDS(review->run->id, review->commit, role, str_format(arena, "%zu", part)));
	return hash_words(arena,
			  WORDS(review->tree, prompt, asker->agent ? asker->agent : "", asker->config->hash));
}

static struct outcome unanswered(struct arena *arena, const char *role, const struct answer *answer)
{
	return outcome_of(arena, answer->verdict == STALL ? STALL : ABSTAIN, answer->rule,
			  answer->fix ? answer->fix : "Run it again, or name another agent with --agent.",
			  "no review by the %s: %s", role, answer->why);
}

struct outcome review_ask(struct review *review)
{
	struct arena *arena = review->arena;
	struct strings roles = roles_for(arena, review->asker->config);
	struct question *questions = arena_alloc(arena, roles.len, sizeof *questions);
	struct quote_finder finder = { review };
	struct outcome outcome = { 0 };
	for (size_t part = 0; part < review->parts.len && outcome_ok(&outcome); part++) {
		const char *context = review_context(review, part);
		for (size_t i = 0; i < roles.len; i++) {
			const char *role = roles.items[i], *prompt = review_prompt(review, role, context);
			questions[i] = (struct question){ role, prompt, .read_only = true,
							  .key = key_of(review, role, part, prompt),
							  .accepts = remarks_are_readable };
		}
		if (review->parts.len > 1)
			progress_say(&review->asker->progress, "reviewing part %zu of %zu", part + 1,
				     review->parts.len);
		const struct answer *answers = ask_all(review->asker, questions, roles.len);
		for (size_t i = 0; i < roles.len; i++) {
			if (answers[i].verdict == APPROVE)
				remarks_take(review, &finder, roles.items[i], answers[i].json);
			else if (outcome_ok(&outcome) ||
				 (answers[i].verdict == STALL && outcome.verdict != STALL))
				outcome = unanswered(arena, roles.items[i], &answers[i]);
		}
	}
	remarks_sort(&review->remarks);
	return outcome;
}

void review_aim_at_run(struct review *review, const struct run *run)
{
	review->run = run;
	review->folder = run->folder;
	review->commit = review->tree = run->head;
	review->base = run->base;
}

struct outcome review_round(struct flow *flow)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	struct review review = { arena, &flow->asker, flow->repo->root };
	review_aim_at_run(&review, run);
	struct outcome outcome = review_gather(&review);
	vec_each(note, &review.notes)
		progress_say(&flow->asker.progress, "%s", *note);
	if (outcome_ok(&outcome))
		outcome = review_ask(&review);

	enum verdict verdict = outcome.verdict;
	if (verdict == APPROVE) {
		run->rounds = (run->rounds > 0 ? run->rounds : 0) + 1;
		run->reviewed = run->head;
		run->unread_review = NULL;
		review_carry_over(arena, &run->remarks, &review.remarks, run->rounds);
		verdict = review_verdict(&run->remarks);
		outcome.message = str_format(arena, "review round %lld: %s", (long long)run->rounds,
					     review_counts(arena, &run->remarks));
		progress_say(&flow->asker.progress, "%s", outcome.message);
		vec_each(note, &review.notes)
			outcome.message = str_format(arena, "%s\n%s", outcome.message, *note);
	} else if (verdict == ABSTAIN) {
		run->unread_review = outcome.message;
	}
	struct outcome saved = flow_save(flow, "review", verdict, outcome.message);
	return outcome_ok(&saved) ? outcome : saved;
}
