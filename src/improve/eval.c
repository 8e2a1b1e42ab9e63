#include "improve/eval.h"

#include "base/hash.h"
#include "base/text.h"

bool eval_passed(const struct reward *reward)
{
	return reward->known && reward->score >= 1;
}

/* The arms take turns at going first. */
static size_t slot_of(const struct eval_plan *plan, size_t task, size_t run, size_t arm)
{
	return (run * plan->tasks->len + task) * plan->arm_count + (arm + task + run) % plan->arm_count;
}

struct trial *eval_trials(struct arena *arena, const struct eval_plan *plan, size_t *count)
{
	*count = plan->tasks->len * plan->runs * plan->arm_count;
	struct trial *trials = arena_alloc(arena, *count, sizeof *trials);
	for (size_t task = 0; task < plan->tasks->len; task++)
		for (size_t run = 0; run < plan->runs; run++)
			for (size_t arm = 0; arm < plan->arm_count; arm++)
				trials[slot_of(plan, task, run, arm)] =
					(struct trial){ &plan->tasks->items[task], plan->arms[arm].harness,
							"executor", (long)run + 1 };
	return trials;
}

struct judging {
	struct arena *arena;
	const struct eval_plan *plan;
	const struct trial_result *results;
	const struct reward *rewards;
	struct evaluation found;
};

static bool is_scored(const struct judging *j, size_t slot)
{
	return j->results[slot].valid && j->rewards[slot].known;
}

static void add_cost(struct experiment_arm *score, const struct trial_result *result)
{
	score->ms += result->ms;
	if (result->usage.known && score->tokens >= 0)
		score->tokens += result->usage.input + result->usage.output;
	else
		score->tokens = -1;
}

static void object(struct judging *j, enum verdict verdict, struct finding finding)
{
	j->found.verdict = verdict_strictest(j->found.verdict, verdict);
	vec_push(j->arena, &j->found.findings, finding);
}

static void tally_task(struct judging *j, size_t task, size_t arm)
{
	struct arena *arena = j->arena;
	struct experiment_arm *score = &j->found.scores[arm];
	struct eval_tally *tally = &j->found.by_task[task][arm];
	const char *name = text_line(arena, str_of(j->plan->tasks->items[task].name), 200), *why = NULL,
		   *diff = NULL, *fix = NULL;
	for (size_t run = 0; run < j->plan->runs; run++) {
		size_t slot = slot_of(j->plan, task, run, arm);
		const struct trial_result *result = &j->results[slot];
		if (!is_scored(j, slot)) {
			why = result->valid ? j->rewards[slot].why : result->why;
			fix = result->valid
				      ? "Have tests/test.sh write one number to /logs/verifier/reward.txt, or no such file. The agent's runs are kept, so scoring them again is free."
				      : "See that the agent works, and run the same command again; it repeats no finished run.";
			continue;
		}
		bool passed = eval_passed(&j->rewards[slot]);
		tally->runs++;
		tally->passed += passed;
		diff = passed ? diff : result->diff;
		score->reward += j->rewards[slot].score;
		add_cost(score, result);
	}
	size_t unscored = j->plan->runs - (size_t)tally->runs;
	score->runs += tally->runs;
	score->passed += tally->passed;
	score->unscored += (int64_t)unscored;
	if (unscored)
		object(j, ABSTAIN,
		       (struct finding){ "eval-unscored",
					 .message =
						 str_format(arena, "%s: no score for %s with %s: %s", name,
							    text_count(arena, unscored, "run"), score->name,
							    text_line(arena, str_of(why), 300)),
					 .fix = fix });
	if (arm == 0 && tally->passed < tally->runs)
		object(j, REVISE,
		       (struct finding){
			       "eval-failed",
			       .message = str_format(arena, "%s: %ld of %s failed the hidden tests", name,
						     (long)(tally->runs - tally->passed),
						     text_count(arena, (size_t)tally->runs, "run")),
			       .fix = diff ? str_format(arena, "What the last of them changed is in %s", diff)
					   : NULL });
}

static void score_arm(struct judging *j, size_t arm)
{
	struct experiment_arm *score = &j->found.scores[arm];
	score->name = j->plan->arms[arm].name;
	score->harness = harness_hash(j->arena, j->plan->arms[arm].harness);
	double squares = 0;
	for (size_t task = 0; task < j->plan->tasks->len; task++) {
		tally_task(j, task, arm);
		squares += (double)(j->found.by_task[task][arm].runs * j->found.by_task[task][arm].runs);
	}
	if (!score->runs)
		return;
	double runs = (double)score->runs;
	score->rate = (double)score->passed / runs;
	score->reward /= runs;
	/* The runs of a task may all go the same way, so they count as one try (Kish's sample size). */
	struct interval such = odds_interval(score->rate, runs * runs / squares),
			these = odds_interval(score->rate, runs);
	score->low = such.low;
	score->high = such.high;
	score->rerun_low = these.low;
	score->rerun_high = these.high;
}

static void add_to_split(struct eval_split *split, int64_t lead)
{
	split->better += lead > 0;
	split->worse += lead < 0;
	split->same += lead == 0;
}

static void compare(struct judging *j)
{
	struct eval_split *pairs = &j->found.pairs, *tasks = &j->found.tasks;
	for (size_t task = 0; task < j->plan->tasks->len; task++) {
		int64_t lead = 0, paired = 0;
		for (size_t run = 0; run < j->plan->runs; run++) {
			size_t ours = slot_of(j->plan, task, run, 0), theirs = slot_of(j->plan, task, run, 1);
			if (!is_scored(j, ours) || !is_scored(j, theirs))
				continue;
			int64_t gain = eval_passed(&j->rewards[ours]) - eval_passed(&j->rewards[theirs]);
			add_to_split(pairs, gain);
			lead += gain;
			paired++;
		}
		if (paired)
			add_to_split(tasks, lead);
	}
	pairs->p = odds_of_split(pairs->better, pairs->worse);
	tasks->p = odds_of_split(tasks->better, tasks->worse);
	/* A run may lack its score because of the harness, so the pairs that are left prove nothing. */
	if (pairs->p > ODDS_LEVEL || j->found.scores[0].unscored || j->found.scores[1].unscored)
		return;
	bool agree = (pairs->better > pairs->worse) == (tasks->better > tasks->worse);
	j->found.claim = agree && tasks->p <= ODDS_LEVEL ? CLAIM_SUCH_TASKS : CLAIM_THESE_TASKS;
}

static const char *comparison_text(struct arena *arena, const struct evaluation *found)
{
	if (found->scores[0].unscored || found->scores[1].unscored)
		return "Some runs have no score, so the two are not compared.";
	if (found->claim == CLAIM_NONE)
		return "These runs do not show a difference, nor that there is none.";
	bool leads = found->pairs.better > found->pairs.worse;
	return str_format(arena, "With %s more runs pass than with %s, %s.", found->scores[!leads].name,
			  found->scores[leads].name,
			  found->claim == CLAIM_SUCH_TASKS
				  ? "on these tasks and on others like them"
				  : "on these tasks; whether that holds on others is not shown");
}

const char *eval_score_text(struct arena *arena, const struct experiment_arm *score)
{
	if (!score->runs)
		return "no run has a score";
	return str_format(arena, "%ld of %s passed", (long)score->passed,
			  text_count(arena, (size_t)score->runs, "run"));
}

struct evaluation eval_judge(struct arena *arena, const struct eval_plan *plan,
			     const struct trial_result *results, const struct reward *rewards)
{
	struct judging j = { arena, plan, results, rewards };
	j.found.by_task = arena_alloc(arena, plan->tasks->len, sizeof *j.found.by_task);
	for (size_t arm = 0; arm < plan->arm_count; arm++)
		score_arm(&j, arm);
	if (plan->arm_count == 2)
		compare(&j);
	j.found.summary = plan->arm_count == 2 ? comparison_text(arena, &j.found)
					       : str_format(arena, "With %s, %s.", plan->arms[0].name,
							    eval_score_text(arena, &j.found.scores[0]));
	return j.found;
}

static const char *identify(const struct lab *lab, const struct trial *trials,
			    const struct trial_result *results, size_t count)
{
	struct hasher hasher;
	hasher_start(&hasher);
	for (size_t i = 0; i < count; i++) {
		hasher_add(&hasher, str_of(results[i].key));
		hasher_add(&hasher, str_of(trials[i].task->tests_hash));
	}
	return str_format(lab->arena, "%.12s", hasher_finish(lab->arena, &hasher));
}

size_t eval_count_missing(struct lab *lab, const struct eval_plan *plan)
{
	size_t count;
	const struct trial *trials = eval_trials(lab->arena, plan, &count);
	return lab_count_missing(lab, trials, count);
}

bool eval_run(struct lab *lab, const struct eval_plan *plan, struct evaluation *found,
	      struct experiment *record, struct finding *stall)
{
	struct arena *arena = lab->arena;
	size_t count;
	const struct trial *trials = eval_trials(arena, plan, &count);
	struct trial_result *results = arena_alloc(arena, count, sizeof *results);
	struct reward *rewards = arena_alloc(arena, count, sizeof *rewards);
	if (!lab_run(lab, trials, count, results, stall) ||
	    !lab_verify(lab, trials, results, count, rewards, stall))
		return false;
	*found = eval_judge(arena, plan, results, rewards);
	record->id = identify(lab, trials, results, count);
	record->kind = "eval";
	record->summary = found->summary;
	record->task_count = (int64_t)plan->tasks->len;
	for (size_t arm = 0; arm < plan->arm_count; arm++)
		vec_push(arena, &record->arms, found->scores[arm]);
	return true;
}
