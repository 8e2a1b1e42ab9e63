/* The coordinator: it lays out a round, hears from the workers, journals, and holds them to the limits. */
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/table.h"
#include "base/text.h"
#include "base/tree.h"
#include "core/journal.h"
#include "improve/lab_inside.h"
#include "improve/verifier.h"
#include "improve/workspace.h"
#include "records/halt.h"

#define MAX_FAULTS 2
#define MAX_LOSSES 3
#define LOOK_MS 100
#define GO_ON "Run it again to go on; what is finished is kept."

static void set_stall(struct round *round, const char *rule, const char *message, const char *fix)
{
	struct arena *arena = round->lab->arena;
	if (!round->stall->rule)
		*round->stall = (struct finding){ str_dup(arena, str_of(rule)),
						  .message = str_dup(arena, str_of(message)),
						  .fix = str_dup(arena, str_of(fix ? fix : GO_ON)) };
}

static void raise_flag(struct round *round, bool *flag, const char *name)
{
	if (!*flag && round->dir)
		file_store(path_join(round->arena, round->dir, name), str_of(""), NULL);
	*flag = true;
}

void round_fail(struct round *round, const char *rule, const char *message, const char *fix)
{
	set_stall(round, rule, message, fix);
	raise_flag(round, &round->draining, ROUND_DRAIN);
	raise_flag(round, &round->stopping, ROUND_STOP);
}

static void journal_attempt(const struct lab *lab, struct arena *arena, const struct lab_record *record)
{
	if (!lab->repo || !record->paid)
		return;
	bool done = same(record->end, END_DONE);
	struct journal_call call = { record->role,   record->model,  record->counted, record->input,
				     record->cached, record->output, record->ms };
	struct journal_entry entry = {
		"model-call",
		record->agent,
		record->session,
		ACTOR_MODEL,
		record->task,
		done				? APPROVE
		: same(record->end, END_FAILED) ? REVISE
						: STALL,
		done ? NULL : record->end,
		.message = str_format(arena, "trial %s%s%s%s", record->key,
				      record->isolated ? "" : ", not isolated", record->why ? ": " : "",
				      record->why ? record->why : ""),
		.config_hash = lab->config->hash,
		.call = &call,
	};
	journal_append(arena, lab->repo, &entry, NULL);
}

static void settle(struct round *round, struct errand *errand)
{
	round->settled += !errand->settled;
	errand->settled = true;
}

static void judge_attempt(struct round *round, struct errand *errand, const struct lab_record *record)
{
	bool is_lost = same(record->end, END_STOPPED) || same(record->end, END_LOST);
	errand->why = record->why ? str_dup(round->lab->arena, str_of(record->why)) : NULL;
	if (same(record->end, END_DONE)) {
		settle(round, errand);
	} else if (is_lost) {
		if (!round->draining && ++errand->losses >= MAX_LOSSES)
			set_stall(
				round, END_LOST,
				str_format(round->arena, "a trial of %s was lost %d times: %s",
					   errand->job.task, MAX_LOSSES, errand->why),
				"See that the workers have the memory and the disk that they need, and run it again.");
	} else if (same(record->end, END_FAILED)) {
		if (++errand->faults < MAX_FAULTS)
			return;
		settle(round, errand);
		progress_say(&round->lab->progress, "A trial of %s has no result: %s. %s",
			     text_line(round->arena, str_of(errand->job.task), 100), errand->why,
			     record->fix ? record->fix : "");
	} else {
		/* The next trials would meet the same. */
		raise_flag(round, &round->draining, ROUND_DRAIN);
		if (same(record->end, END_CANNOT_RUN) || ++errand->faults >= MAX_FAULTS)
			set_stall(round, record->end, record->why, record->fix);
	}
}

static void tell_if_uncounted(const struct lab *lab, const struct lab_record *record)
{
	if (!lab->max_tokens || !record->paid || record->counted || !same(record->end, END_DONE) ||
	    lab->setup->told_uncounted)
		return;
	lab->setup->told_uncounted = true;
	progress_say(&lab->progress,
		     "note: %s reported no tokens, so a limit on them may never stop it; use --max-runs",
		     lab->agent);
}

static void hear(struct round *round, struct arena *arena, const struct lab_record *record)
{
	struct lab *lab = round->lab;
	journal_attempt(lab, arena, record);
	if (record->index < 0 || (size_t)record->index >= round->count)
		return;
	struct errand *errand = round->errands[record->index];
	lab->runs += record->paid;
	lab->tokens += record->input + record->output;
	tell_if_uncounted(lab, record);
	errand->paid |= record->paid;
	round->heard[record->index] = true;
	if (!errand->settled)
		judge_attempt(round, errand, record);
}

/* Takes in the records of one folder, and deletes them. Those in `live` are of attempts that never ended. */
static void collect(struct round *round, const char *folder)
{
	struct arena scratch = { 0 };
	const char *dir = path_join(&scratch, round->dir, folder);
	struct strings names = dir_list(&scratch, dir);
	vec_each(name, &names) {
		struct lab_record record;
		if (**name == '.' || !lab_record_read(&scratch, path_join(&scratch, dir, *name), &record))
			continue;
		if (same(folder, ROUND_LIVE)) {
			record.end = END_LOST;
			record.why = "its worker ended without a word";
		}
		hear(round, &scratch, &record);
		unlink(str_format(&scratch, "%s/" ROUND_LIVE "/%s", round->dir, *name));
		unlink(path_join(&scratch, dir, *name));
	}
	arena_free(&scratch);
}

static int64_t tokens_under_way(const struct round *round, struct arena *arena)
{
	const char *dir = round->dir ? path_join(arena, round->dir, ROUND_LIVE) : "";
	struct strings names = dir_list(arena, dir);
	int64_t tokens = 0;
	vec_each(name, &names) {
		struct lab_record record;
		if (**name != '.' && lab_record_read(arena, path_join(arena, dir, *name), &record))
			tokens += record.input + record.output;
	}
	return tokens;
}

static bool is_verifying(const struct round *round)
{
	return round->errands[0]->job.tests != NULL;
}

/* Hidden tests cost no tokens, and score what has been paid for, so only a halt and the time end them. */
static bool stop_at_limit(struct round *round, struct arena *arena)
{
	const struct lab *lab = round->lab;
	if (lab->repo && halt_is_on(arena, lab->repo))
		round_fail(round, "halt", "rein is halted",
			   "A person lifts that with 'rein halt --lift'; then run this again to go on.");
	else if (lab->deadline && clock_ms() >= lab->deadline)
		round_fail(round, "time-budget", "the time budget is spent",
			   "Run it again to go on, or raise --minutes.");
	else if (lab->max_tokens && !is_verifying(round) &&
		 lab->tokens + tokens_under_way(round, arena) >= lab->max_tokens)
		round_fail(round, "token-budget",
			   str_format(arena, "the budget of %" PRId64 " tokens is spent", lab->max_tokens),
			   "Run it again to go on, or raise --max-tokens.");
	else
		return false;
	return true;
}

bool lab_stall_is_budget(const struct finding *stall)
{
	return str_ends(str_of(stall->rule), "-budget");
}

void round_tick(struct round *round)
{
	struct lab *lab = round->lab;
	int64_t tokens = lab->tokens;
	collect(round, ROUND_DONE);
	if (clock_ms() - round->looked >= LOOK_MS || (lab->max_tokens && lab->tokens != tokens)) {
		struct arena scratch = { 0 };
		round->looked = clock_ms();
		stop_at_limit(round, &scratch);
		progress_doing(&lab->progress, "%s: %zu of %zu done%s",
			       is_verifying(round) ? "hidden tests"
						   : str_format(&scratch, "trials of %s", lab->agent),
			       round->settled, round->total,
			       lab->tokens ? str_format(&scratch, ", %" PRId64 " tokens", lab->tokens) : "");
		arena_free(&scratch);
	}
	if (round->stall->rule)
		raise_flag(round, &round->draining, ROUND_DRAIN);
}

void round_lose(struct round *round, size_t index, struct str output)
{
	if (round->heard[index] || round->draining)
		return;
	const char *said = text_line(round->arena, text_tail(str_trim(output), 3, KB), 400);
	round->errands[index]->why = str_format(round->lab->arena, "its worker ended %s%s",
						*said ? "with: " : "without a word", said);
}

static const char *in_round(const struct round *round, const char *folder, const char *name)
{
	return str_format(round->arena, "%s/%s/%s", round->dir, folder, name);
}

/* True the first time. */
static bool is_new(struct arena *arena, struct table *seen, const char *name)
{
	void **slot = table_put(arena, seen, str_of(name));
	bool was_empty = !*slot;
	*slot = seen;
	return was_empty;
}

static bool lay_out_tests(struct round *round, struct table *promises, struct errand *errand,
			  struct error *err)
{
	void **slot = table_put(round->arena, promises, str_of(errand->job.tests));
	if (*slot) {
		errand->job.promises_reward = *(bool *)*slot;
		return true;
	}
	*slot = &errand->job.promises_reward;
	return verifier_prepare(errand->task->tests, in_round(round, ROUND_TESTS, errand->job.tests), *slot,
				err);
}

static bool lay_out_errand(struct round *round, struct table *seen, struct table *promises,
			   struct errand *errand, struct error *err)
{
	struct arena *arena = round->arena;
	const struct lab_job *job = &errand->job;
	if (is_new(arena, seen, job->workspace) &&
	    !workspace_keep(round->lab->store, round->dir, errand->task, err))
		return false;
	if (job->tests)
		return lay_out_tests(round, promises, errand, err);
	const char *prompt = in_round(round, ROUND_PROMPTS, job->prompt);
	const char *harness = in_round(round, ROUND_HARNESSES, job->harness);
	return (!is_new(arena, seen, prompt) || file_store(prompt, str_of(errand->task->instruction), err)) &&
	       (!is_new(arena, seen, harness) || render_write(arena, errand->rendering, harness, err));
}

/* All that a worker reads is in the store, which is the one folder that a cluster must share. */
static bool lay_out(struct round *round, struct error *err)
{
	struct arena *arena = round->arena;
	const struct lab_setup *setup = round->lab->setup;
	const struct lab_job **jobs = arena_alloc(arena, round->count, sizeof *jobs);
	struct table seen = { 0 }, promises = { 0 };
	for (size_t i = 0; i < round->count; i++) {
		if (i % 16 == 15 && stop_at_limit(round, arena))
			return error_fail(err, "it was stopped");
		if (!lay_out_errand(round, &seen, &promises, round->errands[i], err))
			return false;
		jobs[i] = &round->errands[i]->job;
	}
	round->plan_file = path_join(arena, round->dir, ROUND_PLAN);
	return (!setup->seclusion.settings ||
		file_store(in_round(round, ROUND_HOME, setup->seclusion.settings_file),
			   str_of(setup->seclusion.settings), err)) &&
	       dir_make(path_join(arena, round->dir, ROUND_DONE), err) &&
	       dir_make(path_join(arena, round->dir, ROUND_LIVE), err) &&
	       lab_plan_write(round->plan_file, &setup->plan, jobs, round->count, err);
}

static void wind_up(struct round *round)
{
	collect(round, ROUND_DONE);
	collect(round, ROUND_LIVE);
	for (size_t i = 0; i < round->count; i++) {
		const char *why = round->errands[i]->why;
		if (!round->heard[i] && !round->draining)
			judge_attempt(
				round, round->errands[i],
				&(struct lab_record){ .end = END_LOST, .why = why ? why : "it never began" });
	}
	dir_remove(round->dir);
}

static void run_round(struct round *round)
{
	struct error err;
	char *dir = str_format(round->arena, "%s/" LAB_ROUNDS "/XXXXXX", round->lab->store);
	if (!mkdtemp(dir)) {
		error_set(&err, errno, "cannot write in %s", round->lab->store);
		set_stall(round, "store", err.message, "Mend that, and run it again.");
		return;
	}
	int lock = file_try_lock(path_join(round->arena, dir, ROUND_LOCK));
	round->dir = dir;
	round->heard = arena_alloc(round->arena, round->count, sizeof(bool));
	if (!lay_out(round, &err))
		round_fail(round, END_CANNOT_RUN, err.message, "Mend that, and run it again.");
	else if (round->lab->on_slurm)
		slurm_run(round);
	else
		pool_run(round);
	wind_up(round);
	close(lock);
}

/* False if there is nothing left to do. */
static bool take_turn(struct round *round, struct errand *errands)
{
	const struct lab *lab = round->lab;
	round->errands = arena_alloc(round->arena, ROUND_MAX_JOBS, sizeof(struct errand *));
	for (size_t i = 0; i < round->total; i++) {
		round->settled += errands[i].settled;
		if (!errands[i].settled && round->count < ROUND_MAX_JOBS)
			round->errands[round->count++] = &errands[i];
	}
	if (!round->count || round->stall->rule || stop_at_limit(round, round->arena))
		return false;
	if (lab->max_runs && !is_verifying(round) && lab->max_runs - lab->runs < (int64_t)round->count)
		round->count = lab->max_runs > lab->runs ? (size_t)(lab->max_runs - lab->runs) : 0;
	if (round->count)
		run_round(round);
	else
		set_stall(round, "run-budget",
			  str_format(round->arena, "the budget of %s is spent",
				     text_count(round->arena, (size_t)lab->max_runs, "run")),
			  "Run it again to go on, or raise --max-runs.");
	return true;
}

bool round_run_all(struct lab *lab, struct errand *errands, size_t count, struct finding *stall)
{
	struct finding reason = { 0 };
	struct round round;
	for (bool goes_on = true; goes_on;) {
		struct arena scratch = { 0 };
		round = (struct round){ lab, &scratch, .total = count, .stall = &reason };
		goes_on = take_turn(&round, errands);
		arena_free(&scratch);
	}
	progress_doing(&lab->progress, "%s", "");
	/* A limit that struck as the last one ended has ended nothing. */
	*stall = round.settled == count ? (struct finding){ 0 } : reason;
	return round.settled == count;
}

void round_sweep(struct lab *lab)
{
	struct arena scratch = { 0 };
	const char *folder = path_join(&scratch, lab->store, LAB_ROUNDS);
	struct strings names = dir_list(&scratch, folder);
	vec_each(name, &names) {
		struct round round = { lab, &scratch, path_join(&scratch, folder, *name) };
		struct stat info;
		/* One without a plan may be about to take its lock. */
		if (!file_exists(path_join(&scratch, round.dir, ROUND_PLAN)) &&
		    (lstat(round.dir, &info) != 0 || info.st_mtime > time(NULL) - 60))
			continue;
		int lock = file_try_lock(path_join(&scratch, round.dir, ROUND_LOCK));
		if (lock < 0)
			continue;
		wind_up(&round);
		close(lock);
	}
	arena_free(&scratch);
}
