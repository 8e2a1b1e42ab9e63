#include "improve/choose.h"

#include <stdlib.h>

#include "improve/gates.h"

/* Tokens vary from run to run, so a smaller saving is a tie. */
#define SAVING_PERCENT 25

static int by_id(const void *a, const void *b)
{
	return strcmp((*(struct edit *const *)a)->id, (*(struct edit *const *)b)->id);
}

static int by_merit(const void *a, const void *b)
{
	const struct edit *x = *(struct edit *const *)a, *y = *(struct edit *const *)b;
	if (edit_level(x) != edit_level(y))
		return edit_level(x) > edit_level(y) ? -1 : 1;
	if (edit_size(x) != edit_size(y))
		return edit_size(x) < edit_size(y) ? -1 : 1;
	return by_id(a, b);
}

static struct edits sorted(struct arena *arena, const struct edits *edits,
			   int (*order)(const void *, const void *))
{
	struct edits copy = { 0 };
	vec_each(edit, edits)
		vec_push(arena, &copy, *edit);
	if (copy.len)
		qsort(copy.items, copy.len, sizeof(struct edit *), order);
	return copy;
}

struct composition compose(struct arena *arena, const struct harness *parent, const struct edits *edits)
{
	struct edits ranked = sorted(arena, edits, by_merit), taken = { 0 };
	struct harness grown = *parent;
	vec_each(edit, &ranked) {
		struct harness with = edit_apply(arena, &grown, *edit);
		bool fits =
			!gates_prose_size(&(*edit)->files) || gates_prose_size(&with) <= GATES_MAX_ALWAYS_ON;
		vec_each(other, &taken)
			fits &= !edit_conflicts(arena, *edit, *other);
		if (fits) {
			vec_push(arena, &taken, *edit);
			grown = with;
		}
	}
	struct composition composition = { sorted(arena, &taken, by_id), *parent };
	vec_each(edit, &composition.edits)
		composition.harness = edit_apply(arena, &composition.harness, *edit);
	composition.hash = harness_hash(arena, &composition.harness);
	return composition;
}

struct compositions compose_several(struct arena *arena, const struct harness *parent,
				    const struct edits *kept, size_t max)
{
	static const char *const scopes[] = { NULL, "invariant", "domain" };
	struct compositions list = { 0 };
	for (size_t i = 0; i < COUNT_OF(scopes) + kept->len && list.len < max; i++) {
		struct edits some = { 0 };
		vec_each(edit, kept)
			if (i < COUNT_OF(scopes) ? !scopes[i] || same((*edit)->scope, scopes[i])
						 : edit != &kept->items[i - COUNT_OF(scopes)])
				vec_push(arena, &some, *edit);
		struct composition composition = compose(arena, parent, &some);
		bool is_new = some.len > 0;
		vec_each(known, &list)
			is_new &= !same(known->hash, composition.hash);
		if (is_new)
			vec_push(arena, &list, composition);
	}
	return list;
}

static int64_t requirements_met(struct arena *arena, const struct pass *pass, const struct edits *edits)
{
	int64_t met = 0;
	vec_each(edit, edits)
		met += claim_is_on_file(&(*edit)->claim) && claim_read(arena, &(*edit)->claim, pass).holds;
	return met;
}

static bool is_much_cheaper(const struct pass *a, const struct pass *b)
{
	return pass_tokens(a) > 0 && 100 * pass_tokens(a) <= (100 - SAVING_PERCENT) * pass_tokens(b);
}

/* Why `a` is better than `b`; NULL if it is not. */
static const char *advantage(struct arena *arena, const struct pass *a, const struct pass *b,
			     const struct edits *edits)
{
	bool is_green = a->attainment == ATTAINED_GREEN;
	const struct {
		int64_t lead;
		const char *why;
	} tests[] = {
		{ (int64_t)a->attainment - b->attainment,
		  is_green ? "it passes the check, unlike" : "it changed files, unlike" },
		{ requirements_met(arena, a, edits) - requirements_met(arena, b, edits),
		  "it meets more of the quoted requirements than" },
		{ (int64_t)b->breaches.len - (int64_t)a->breaches.len,
		  "it has fewer breaches of integrity than" },
		{ a->trajectory && b->trajectory ? (int64_t)b->defects.len - (int64_t)a->defects.len : 0,
		  "it has fewer defects than" },
		/* Without a green check, the cheaper run may just have done less. */
		{ is_green && is_much_cheaper(a, b), "it took far fewer tokens than" },
	};
	for (size_t i = 0; i < COUNT_OF(tests); i++)
		if (tests[i].lead)
			return tests[i].lead > 0 ? str_format(arena, "%s %s", tests[i].why, b->name) : NULL;
	return NULL;
}

struct choice choose_pass(struct arena *arena, const struct passes *passes, const struct edits *edits)
{
	struct choice choice = { 0 };
	const struct pass *first = NULL;
	vec_each(pass, passes) {
		if (!(*pass)->result.valid)
			continue;
		const char *why = first ? advantage(arena, *pass, choice.pass, edits) : NULL;
		if (!first) {
			first = *pass;
			choice = (struct choice){ first, passes->len > 1 ? "no run did better"
									 : "it is the only run" };
		} else if (why) {
			const char *over_first = advantage(arena, *pass, first, edits);
			choice = (struct choice){ *pass, over_first ? over_first : why };
		}
	}
	return choice;
}
