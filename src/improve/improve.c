/* The order of the passes. */
#include "improve/improve.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "improve/attempt.h"
#include "improve/gates.h"

#define MAX_PINNED 2000

static bool has_harness(struct arena *arena, const struct pass *pass, const char *hash)
{
	return same(harness_hash(arena, pass->trial.harness), hash);
}

static struct pass *find_pass(struct arena *arena, const struct passes *passes, const char *hash)
{
	vec_each(pass, passes)
		if (has_harness(arena, *pass, hash))
			return *pass;
	return NULL;
}

/* Adds a pass, not yet run, to `all` and `batch`. Its replicate makes it a fresh run of that harness. */
static struct pass *plan_pass(struct attempt *attempt, struct passes *all, struct passes *batch,
			      const char *name, const struct harness *harness)
{
	struct arena *arena = attempt->arena;
	const char *hash = harness_hash(arena, harness);
	struct pass *pass = arena_new(arena, struct pass);
	*pass = (struct pass){ name, { attempt->result->task, harness, "executor", 1 } };
	vec_each(earlier, all)
		pass->trial.replicate += has_harness(arena, *earlier, hash);
	vec_push(arena, all, pass);
	vec_push(arena, batch, pass);
	return pass;
}

static void plan_composed(struct attempt *attempt, const struct round *round, struct passes *batch,
			  const char *name, const struct composition *composition)
{
	struct harness *harness = arena_new(attempt->arena, struct harness);
	*harness = composition->harness;
	struct pass *pass = plan_pass(attempt, &attempt->result->passes, batch, name, harness);
	strings_add_all(attempt->arena, &pass->edits, &round->bases.items[0]->edits);
	vec_each(edit, &composition->edits)
		strings_add(attempt->arena, &pass->edits, (*edit)->id);
}

static bool run_passes(struct attempt *attempt, const struct passes *batch)
{
	struct arena *arena = attempt->arena;
	struct trial *trials = arena_alloc(arena, batch->len, sizeof *trials);
	struct trial_result *results = arena_alloc(arena, batch->len, sizeof *results);
	for (size_t i = 0; i < batch->len; i++)
		trials[i] = batch->items[i]->trial;
	if (batch->len && !lab_run(attempt->lab, trials, batch->len, results, attempt->stall))
		return false;
	vec_each(pass, batch) {
		(*pass)->result = *results++;
		pass_study(attempt->lab, *pass);
		progress_say(&attempt->lab->progress, "  %s: %s", (*pass)->name, pass_summary(arena, *pass));
	}
	return true;
}

static void sight(struct arena *arena, struct edit *edit, const struct passes *passes,
		  const struct passes *bases)
{
	vec_each(pass, passes) {
		if (!(*pass)->result.valid || (bases && !strings_have(&(*pass)->edits, edit->id)))
			continue;
		struct sighting sighting = gates_sight(arena, edit, *pass, bases);
		edit_add_sighting(arena, edit, &sighting);
		edit->task_only |=
			bases && attempt_repeats(edit_text(arena, edit), pass_added_lines(arena, *pass));
	}
}

/* A final run that met the edit's claim without it, and with only edits that shared its probe. */
static const char *shown_unneeded(struct arena *arena, const struct round *round, const struct edit *edit,
				  const struct pass *probe)
{
	vec_each(entry, &round->finals) {
		const struct pass *final = *entry;
		bool is_part = final->result.valid && final->edits.len > round->bases.items[0]->edits.len;
		vec_each(id, &final->edits)
			is_part &= !same(*id, edit->id) && strings_have(&probe->edits, *id);
		if (is_part && claim_read(arena, &edit->claim, final).holds)
			return final->name;
	}
	return NULL;
}

static void judge_edit(struct arena *arena, const struct round *round, struct edit *edit)
{
	struct passes probes = { 0 };
	vec_each(probe, &round->probes)
		if (strings_have(&(*probe)->edits, edit->id))
			vec_push(arena, &probes, *probe);
	edit->rulings.len = GATES_BEFORE;
	vec_push(arena, &edit->rulings, gate_probe(arena, &probes));
	if (!probes.items || edit_ruling(edit)->verdict != APPROVE)
		return;
	sight(arena, edit, &round->bases, NULL);
	sight(arena, edit, &round->probes, &round->bases);
	sight(arena, edit, &round->finals, &round->bases);
	vec_push(arena, &edit->rulings, gate_use(edit));
	vec_push(arena, &edit->rulings,
		 gate_contrast(arena, edit, shown_unneeded(arena, round, edit, probes.items[0])));
	vec_each(final, &round->finals)
		if ((*final)->edits.len == round->bases.items[0]->edits.len + 1)
			vec_push(arena, &probes, *final);
	vec_push(arena, &edit->rulings, gate_harm(edit, &probes));
}

/* Returns those that are kept. */
static struct edits judge_edits(struct arena *arena, const struct round *round)
{
	struct edits kept = { 0 };
	vec_each(edit, &round->edits) {
		judge_edit(arena, round, *edit);
		if (edit_is_kept(*edit))
			vec_push(arena, &kept, *edit);
	}
	return kept;
}

static bool run_probes(struct attempt *attempt, struct round *round)
{
	struct arena *arena = attempt->arena;
	for (size_t i = 0; i < SCOPES * round->width; i++) {
		struct composition candidate = compose(arena, round->parent, &round->admitted[i]);
		const char *name =
			str_format(arena, "%.3s%zu", attempt_scopes[i % SCOPES], round->first + i / SCOPES);
		if (attempt->plan->full ||
		    (candidate.edits.len && !find_pass(arena, &round->probes, candidate.hash)))
			plan_composed(attempt, round, &round->probes, name, &candidate);
	}
	return run_passes(attempt, &round->probes);
}

static bool run_finals(struct attempt *attempt, struct round *round, const struct edits *kept)
{
	struct arena *arena = attempt->arena;
	bool full = attempt->plan->full;
	struct compositions list = compose_several(arena, round->parent, kept, round->width);
	if (full && !list.len)
		vec_push(arena, &list, compose(arena, round->parent, kept));
	for (size_t i = 0; i < (full ? round->width : list.len); i++) {
		const struct composition *composition = &list.items[i % list.len];
		if (full || !find_pass(arena, &round->probes, composition->hash))
			plan_composed(attempt, round, &round->finals,
				      str_format(arena, "final%zu", round->first + round->finals.len),
				      composition);
	}
	return run_passes(attempt, &round->finals);
}

/* Sets `*next` to the run of all that the round keeps, if there is one and it did no worse. */
static bool run_round(struct attempt *attempt, struct round *round, struct pass **next)
{
	struct arena *arena = attempt->arena;
	if (!attempt_propose(attempt, round) || !run_probes(attempt, round))
		return false;
	struct edits kept = judge_edits(arena, round);
	if (!run_finals(attempt, round, &kept))
		return false;
	kept = judge_edits(arena, round);
	const char *hash = compose(arena, round->parent, &kept).hash;
	struct pass *final = find_pass(arena, &round->finals, hash), *base = round->bases.items[0];
	final = final ? final : find_pass(arena, &round->probes, hash);
	bool is_sound = kept.len && final && final->result.valid && final->attainment >= base->attainment &&
			final->breaches.len <= base->breaches.len;
	*next = is_sound ? final : NULL;
	return true;
}

/* Runs the round's parent, which has the `edits` of earlier rounds, and keeps the valid runs as its bases. */
static bool run_bases(struct attempt *attempt, struct round *round, struct strings edits)
{
	struct arena *arena = attempt->arena;
	struct passes batch = { 0 };
	for (size_t i = 0; i < round->width; i++)
		plan_pass(attempt, &attempt->result->passes, &batch,
			  str_format(arena, "base%zu", round->first + i), round->parent)
			->edits = edits;
	if (!run_passes(attempt, &batch))
		return false;
	const char *why = "none was planned";
	vec_each(pass, &batch) {
		if ((*pass)->result.valid)
			vec_push(arena, &round->bases, *pass);
		else
			why = (*pass)->result.why;
	}
	if (!round->bases.len)
		*attempt->stall = (struct finding){
			"improve-no-base",
			.message = str_format(arena, "no base run finished: %s", why),
			.fix = "See that the agent works, and run the same command again; it repeats no finished run.",
		};
	return round->bases.len > 0;
}

static bool are_clean(const struct passes *passes)
{
	bool clean = true;
	vec_each(pass, passes)
		clean &= pass_is_clean(*pass);
	return clean;
}

/* The lessons are in the editors' prompts, so a resumed run must get the same, whatever came since. */
static bool pin_lessons(struct attempt *attempt, const struct strings *defects)
{
	struct arena *arena = attempt->arena;
	const char *dir = path_join(arena, attempt->library.home, "given"),
		   *path = path_join(arena, dir, attempt->key);
	struct error err;
	if (!file_read(arena, path, MB, &attempt->lessons, NULL)) {
		if (!library_recall(&attempt->library, attempt->key, attempt->result->task, defects,
				    &attempt->lessons, &err) ||
		    !file_store(path, attempt->lessons, &err))
			return attempt_fail(attempt, &err);
		dir_trim(dir, MAX_PINNED, 64 * MB);
	}
	attempt->result->is_informed = attempt->lessons.len > 0;
	return true;
}

static bool run_rounds(struct attempt *attempt, struct strings *defects)
{
	const struct improve_plan *plan = attempt->plan;
	struct round round = { plan->base, .first = 1, .width = plan->sequential ? 1 : plan->k };
	if (!run_bases(attempt, &round, (struct strings){ 0 }))
		return false;
	attempt->result->arms[ARM_BASE] = round.bases.items[0];
	vec_each(base, &round.bases)
		strings_add_all(attempt->arena, defects, &(*base)->defects);
	if (!plan->full && are_clean(&round.bases)) {
		attempt_note(
			attempt,
			"The base passes the check and %s, so no editor was asked; --full asks them anyway.",
			round.bases.items[0]->trajectory ? "shows no defect"
							 : "gives no trajectory to learn from");
		return true;
	}
	if (!pin_lessons(attempt, defects))
		return false;
	for (struct pass *next; run_round(attempt, &round, &next);) {
		if (round.first + round.width > plan->k || (!plan->full && (!next || pass_is_clean(next))))
			return true;
		next = next ? next : round.bases.items[0];
		round = (struct round){ next->trial.harness, .first = round.first + 1, .width = 1 };
		if (!plan->full)
			vec_push(attempt->arena, &round.bases, next);
		else if (!run_bases(attempt, &round, next->edits))
			break;
	}
	return false;
}

static bool journal_choice(struct attempt *attempt, const char *event, const struct choice *choice)
{
	const struct pass *pass = choice->pass;
	enum verdict verdict = pass->attainment == ATTAINED_GREEN   ? APPROVE
			       : pass->result.check == GRADE_FAILED ? REVISE
								    : ABSTAIN;
	const char *message = str_format(attempt->arena, "%s, the trial %s: %s", pass->name, pass->result.key,
					 choice->reason);
	return attempt_journal(attempt, (struct journal_entry){ event, .subject = pass->trial.task->name,
								.verdict = verdict, .rule = "improve-select",
								.message = message });
}

static bool select_run(struct attempt *attempt)
{
	struct improvement *result = attempt->result;
	struct edits probed = { 0 };
	vec_each(edit, &result->edits)
		if ((*edit)->rulings.len > GATES_BEFORE)
			vec_push(attempt->arena, &probed, *edit);
	struct choice choice = choose_pass(attempt->arena, &result->passes, &probed);
	result->arms[ARM_IMPROVED] = choice.pass;
	result->reason = choice.reason;
	return journal_choice(attempt, "select", &choice);
}

/* A claim that plain retries meet as often is no merit of the edit's. */
static void weigh_retries(struct arena *arena, const struct edits *edits, const struct passes *retries)
{
	vec_each(edit, edits) {
		if (!edit_is_kept(*edit))
			continue;
		sight(arena, *edit, retries, NULL);
		vec_each(ruling, &(*edit)->rulings)
			if (same(ruling->gate, "G6"))
				*ruling = gate_contrast(arena, *edit, NULL);
	}
}

/* As many runs of the base as there were passes, of which the same rule picks one. */
static bool run_control(struct attempt *attempt)
{
	struct arena *arena = attempt->arena;
	struct improvement *result = attempt->result;
	const char *base = harness_hash(arena, attempt->plan->base);
	struct passes plain = { 0 }, retries = { 0 };
	vec_each(pass, &result->passes)
		if (has_harness(arena, *pass, base))
			vec_push(arena, &plain, *pass);
	/* Where rewards are added up, leaving out the tasks that the base won would flatter the method. */
	bool is_wanted = result->task->tests || result->arms[ARM_IMPROVED]->edits.len;
	if (attempt->plan->no_control || (!is_wanted && plain.len < result->passes.len))
		return true;
	while (plain.len < result->passes.len)
		plan_pass(attempt, &plain, &retries, str_format(arena, "retry%zu", retries.len + 1),
			  attempt->plan->base);
	if (!run_passes(attempt, &retries))
		return false;
	weigh_retries(arena, &result->edits, &retries);
	/* A control with fewer runs would be too easy to beat. */
	vec_each(retry, &retries)
		if (!(*retry)->result.valid)
			return true;
	struct choice choice = choose_pass(arena, &plain, &(struct edits){ 0 });
	result->arms[ARM_CONTROL] = choice.pass;
	return !retries.len || journal_choice(attempt, "select-control", &choice);
}

static bool verify(struct attempt *attempt)
{
	struct improvement *result = attempt->result;
	for (enum arm arm = ARM_BASE; arm < ARMS && result->task->tests; arm++) {
		const struct pass *pass = result->arms[arm];
		enum arm first = ARM_BASE;
		while (result->arms[first] != pass)
			first++;
		result->rewards[arm] = result->rewards[first];
		if (pass && first == arm &&
		    !lab_verify(attempt->lab, &pass->trial, &pass->result, 1, &result->rewards[arm],
				attempt->stall))
			return false;
	}
	return true;
}

bool improve_run(const struct improve_plan *plan, struct improvements *done, struct finding *stall)
{
	struct lab *lab = plan->lab;
	struct arena *arena = lab->arena;
	vec_each(task, plan->tasks) {
		const char *key =
			hash_words(arena, WORDS(task->hash, harness_hash(arena, plan->base), lab->agent));
		struct improvement result = { task };
		struct attempt attempt = {
			arena, plan, lab, library_of_lab(lab), str_format(arena, "%.16s", key), &result, stall
		};
		struct strings defects = { 0 };
		progress_say(&lab->progress, "%s (%zu of %zu)", text_line(arena, str_of(task->name), 100),
			     done->len + 1, plan->tasks->len);
		/* The hidden tests come last, so that nothing else can depend on them. */
		if (!run_rounds(&attempt, &defects) || !select_run(&attempt) || !run_control(&attempt) ||
		    !attempt_reflect(&attempt, &defects) || !verify(&attempt))
			return false;
		vec_push(arena, done, result);
	}
	return true;
}

void improve_estimate(const struct improve_plan *plan, size_t *least, size_t *most)
{
	size_t k = plan->k, bases = plan->sequential ? 1 : k, editors = SCOPES * k;
	size_t passes = plan->sequential && !plan->full ? 1 + 3 * k : 4 * k;
	*least = *most = 0;
	vec_each(task, plan->tasks) {
		struct trial trials[IMPROVE_MAX_K];
		for (size_t i = 0; i < bases; i++)
			trials[i] = (struct trial){ task, plan->base, "executor", (long)i + 1 };
		size_t missing = lab_count_missing(plan->lab, trials, bases), later = passes - bases;
		*least += missing + (plan->full && missing ? later + editors : 0);
		/* Each editor and the reflector may need its retry. */
		*most += missing + later + 2 * (editors + 1) + (plan->no_control ? 0 : later);
	}
}
