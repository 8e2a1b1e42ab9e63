/* What may be said of a run of `improve`. */
#include "base/hash.h"
#include "base/text.h"
#include "improve/eval.h"
#include "improve/improve.h"

const struct edit *improvement_record_of(const struct improvement *improvement, const struct edit *edit)
{
	vec_each(record, &improvement->records)
		if (same((*record)->id, edit->id))
			return *record;
	return NULL;
}

static enum verdict judge_selected(struct arena *arena, const struct improvement *done,
				   struct finding *finding)
{
	const struct pass *pass = done->arms[ARM_IMPROVED];
	const struct reward *reward = &done->rewards[ARM_IMPROVED];
	vec_each(edit, &done->edits)
		if (edit_ruling(*edit)->verdict == STALL && pass->attainment != ATTAINED_GREEN) {
			*finding = (struct finding){
				"improve-unscored", .message = edit_ruling(*edit)->detail,
				.fix = "Run the same command again; it repeats no finished run."
			};
			return STALL;
		}
	if (pass->result.check == GRADE_FAILED || (reward->known && !eval_passed(reward))) {
		*finding = (struct finding){
			"improve-failed",
			.message = pass->result.check == GRADE_FAILED
					   ? "no run passes the visible check"
					   : "the selected run fails the hidden tests",
			.fix = "Try a larger --k, or --mode sequential; finished runs are not repeated.",
		};
		return REVISE;
	}
	if (done->task->tests && !reward->known)
		*finding = (struct finding){
			"improve-unscored",
			.message = str_format(arena, "the hidden tests gave no score: %s",
					      text_line(arena, str_of(reward->why), 200)),
			.fix = "Mend tests/test.sh, and run the same command again; that is free."
		};
	else if (pass->attainment != ATTAINED_GREEN && !eval_passed(reward))
		*finding = (struct finding){ "improve-unverified",
					     .message = str_format(arena, "the choice is unverified: %s",
								   pass_summary(arena, pass)),
					     .fix = "Read its patch before you use it." };
	return finding->rule ? ABSTAIN : APPROVE;
}

enum verdict improve_judge(struct arena *arena, const struct improvements *done, struct findings *findings)
{
	enum verdict verdict = APPROVE;
	vec_each(improvement, done) {
		struct finding finding = { 0 };
		verdict = verdict_strictest(verdict, judge_selected(arena, improvement, &finding));
		if (!finding.rule)
			continue;
		finding.message =
			str_format(arena, "%s: %s", text_line(arena, str_of(improvement->task->name), 100),
				   finding.message);
		vec_push(arena, findings, finding);
	}
	return verdict;
}

struct experiment_edit improve_record_edit(struct arena *arena, const struct edit *edit,
					   const struct edit *record)
{
	struct experiment_edit entry = {
		.id = edit->id,
		.scope = edit->scope,
		.component = edit_component(edit),
		.files = edit_paths(arena, edit),
		.motive = edit->motive.quote ? edit_motive_text(arena, edit) : NULL,
		.claim = claim_text(arena, &edit->claim),
		.verdict = verdict_name(edit->rulings.len ? edit_ruling(edit)->verdict : APPROVE),
		.rule = edit->rulings.len ? edit_ruling(edit)->gate : NULL,
		.level = record ? level_names[edit_level(record)] : NULL,
		.evidence = edit_evidence(arena, record ? record : edit),
	};
	vec_each(ruling, &edit->rulings)
		vec_push(arena, &entry.gates,
			 { ruling->gate, verdict_name(ruling->verdict), ruling->detail });
	return entry;
}

static const char *grade_text(const struct reward *reward)
{
	return !reward->known ? NULL : eval_passed(reward) ? "passed" : "failed";
}

static void add_task(struct arena *arena, struct experiment *record, const struct improvement *done)
{
	const struct pass *selected = done->arms[ARM_IMPROVED];
	vec_push(arena, &record->tasks,
		 { done->task->name, done->task->domain, (int64_t)done->passes.len, selected->name,
		   done->reason, selected->attainment == ATTAINED_GREEN, grade_text(&done->rewards[ARM_BASE]),
		   grade_text(&done->rewards[ARM_IMPROVED]), grade_text(&done->rewards[ARM_CONTROL]) });
	vec_each(edit, &done->edits) {
		struct experiment_edit entry =
			improve_record_edit(arena, *edit, improvement_record_of(done, *edit));
		entry.task = done->task->name;
		vec_push(arena, &record->edits, entry);
	}
}

/* Over the tasks in which every arm has a score, so that they can be compared. */
struct comparison {
	struct experiment_arm arms[ARMS];
	int64_t wins, losses; /* against the control */
};

static bool has_scores(const struct improvement *done)
{
	return done->rewards[ARM_BASE].known && done->rewards[ARM_IMPROVED].known &&
	       done->rewards[ARM_CONTROL].known;
}

static struct comparison compare(const struct improvements *list)
{
	struct comparison found = { { { "base" }, { "improved" }, { "control" } } };
	vec_each(done, list) {
		for (enum arm arm = ARM_BASE; arm < ARMS && done->task->tests; arm++) {
			struct experiment_arm *score = &found.arms[arm];
			score->unscored += !has_scores(done);
			if (!has_scores(done))
				continue;
			int64_t tokens = pass_tokens(done->arms[arm]);
			score->runs++;
			score->passed += eval_passed(&done->rewards[arm]);
			score->reward += done->rewards[arm].score;
			score->tokens = tokens < 0 || score->tokens < 0 ? -1 : score->tokens + tokens;
			score->ms += done->arms[arm]->result.ms;
		}
		int lead =
			eval_passed(&done->rewards[ARM_IMPROVED]) - eval_passed(&done->rewards[ARM_CONTROL]);
		found.wins += has_scores(done) && lead > 0;
		found.losses += has_scores(done) && lead < 0;
	}
	for (struct experiment_arm *score = found.arms; score < found.arms + ARMS && score->runs; score++) {
		score->rate = (double)score->passed / (double)score->runs;
		score->reward /= (double)score->runs;
		struct interval interval = odds_interval(score->rate, (double)score->runs);
		score->low = score->rerun_low = interval.low;
		score->high = score->rerun_high = interval.high;
	}
	return found;
}

static const char *conclusion(struct arena *arena, const struct improve_plan *plan,
			      const struct comparison *found)
{
	const struct experiment_arm *arms = found->arms;
	if (plan->no_control)
		return "There was no control, so no gain is reported.";
	if (!arms->runs)
		return "No hidden tests scored these runs, so no gain was measured.";
	double p = odds_of_split(found->wins, found->losses);
	const char *meaning = arms->unscored ? "Some tasks have no score, so nothing is concluded"
			      : p > ODDS_LEVEL
				      ? "That does not show a gain over retries, nor that there is none"
			      : found->wins > found->losses ? "That is a gain over retries"
							    : "Retries did better";
	return str_format(
		arena,
		"Of %s, the hidden tests pass %ld with the base, %ld when improved, and %ld with as many plain retries. "
		"%s (sign test, p = %.2g).",
		text_count(arena, (size_t)arms->runs, "task"), (long)arms[ARM_BASE].passed,
		(long)arms[ARM_IMPROVED].passed, (long)arms[ARM_CONTROL].passed, meaning, p);
}

struct experiment improve_record(const struct improve_plan *plan, const struct improvements *done)
{
	const struct lab *lab = plan->lab;
	struct arena *arena = lab->arena;
	struct comparison found = compare(done);
	struct hasher hasher;
	hasher_start(&hasher);
	hasher_add(&hasher,
		   str_of(str_format(arena, "%s %s %zu %d %d", lab->agent, harness_hash(arena, plan->base),
				     plan->k, plan->sequential, plan->full)));
	vec_each(task, plan->tasks)
		hasher_add(&hasher, str_of(task->hash));
	struct experiment record = {
		.id = str_format(arena, "%.12s", hasher_finish(arena, &hasher)),
		.kind = "improve",
		.summary = conclusion(arena, plan, &found),
		.task_count = (int64_t)plan->tasks->len,
	};
	for (enum arm arm = ARM_BASE; arm < ARMS && found.arms->runs; arm++)
		vec_push(arena, &record.arms, found.arms[arm]);
	vec_each(improvement, done)
		add_task(arena, &record, improvement);
	return record;
}
