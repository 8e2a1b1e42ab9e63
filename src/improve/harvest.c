#include "improve/harvest.h"

#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "core/git.h"
#include "improve/eval.h"
#include "improve/harvest_task.h"
#include "improve/sandbox.h"
#include "records/halt.h"

#define MAX_CHANGED 200 /* files; more are no single piece of work */
#define MAX_COMMITS 5000
#define IDLE_AGENT "idle"

static bool add_crop(struct harvest *harvest, struct crop crop, struct error *err)
{
	struct arena *arena = harvest->arena;
	struct strings changed = { 0 };
	if (!git_names(arena, harvest->repo->root,
		       WORDS("diff-tree", "-r", "-z", "--name-only", "--no-commit-id", crop.commit), &changed,
		       err))
		return false;
	bool has_code = false;
	vec_each(path, &changed) {
		if (harvest_is_harness(arena, *path))
			continue;
		bool is_test = harvest_is_test(*path);
		strings_add(arena, is_test ? &crop.tests : &crop.others, *path);
		has_code |= !is_test && !str_among(str_of(path_extension(*path)), ".md .rst .txt .adoc");
	}
	if (!crop.tests.len || !has_code)
		return true;
	crop.dir = str_format(arena, "%s/%.12s", harvest->output, crop.commit);
	if (file_exists(crop.dir)) {
		crop.state = CROP_KNOWN;
	} else if (changed.len > MAX_CHANGED) {
		crop.state = CROP_DROPPED;
		crop.why = str_format(arena, "it changes over %d files", MAX_CHANGED);
	}
	vec_push(arena, &harvest->crops, crop);
	return true;
}

bool harvest_find(struct harvest *harvest, const char *range, struct error *err)
{
	struct arena *arena = harvest->arena;
	struct strings commits = { 0 };
	if (!git_names(arena, harvest->repo->root,
		       WORDS("log", "-z", "--no-show-signature", "--format=%H %s", "--no-merges",
			     "--min-parents=1", "--reverse", "--end-of-options", range, "--"),
		       &commits, err))
		return false;
	harvest->commits = commits.len;
	if (commits.len > MAX_COMMITS)
		return error_fail(err, "it has %zu commits, and the limit is %d", commits.len, MAX_COMMITS);
	vec_each(line, &commits) {
		struct str commit, subject = { 0 };
		str_cut(str_of(*line), " ", &commit, &subject);
		if (!add_crop(harvest, (struct crop){ str_dup(arena, commit), text_line(arena, subject, 72) },
			      err))
			return false;
	}
	return true;
}

bool harvest_prepare_lab(struct lab *lab, struct error *err)
{
	struct arena *arena = lab->arena;
	const char *scratch = sandbox_scratch(arena, err);
	if (!scratch)
		return false;
	struct config *config = arena_new(arena, struct config);
	*config = *lab->config;
	config->agents = (__typeof__(config->agents)){ 0 };
	vec_push(arena, &config->agents, { IDLE_AGENT, "cat {prompt}" });
	lab->config = config;
	lab->agent = IDLE_AGENT;
	lab->store = path_join(arena, scratch, "store");
	/* No model is called, so there is nothing for the journal, and no token to count. */
	lab->max_tokens = 0;
	lab->root = lab->repo->root;
	lab->repo = NULL;
	return true;
}

/* A crop that is being tried. */
struct sample {
	struct crop *crop;
	const char *task_dir;
	struct task before, after;
};

static bool stage_sample(struct arena *arena, const struct harvest *harvest, const char *stage,
			 struct sample *sample, struct error *err)
{
	struct tasks read = { 0 };
	sample->task_dir = path_join(arena, stage, "task");
	if (!dir_make(stage, err) || !harvest_write(arena, harvest, sample->crop, stage, err) ||
	    !tasks_read(arena, sample->task_dir, &read, err))
		return false;
	read.items[0].name = path_name(sample->crop->dir);
	read.items[0].check = NULL;
	sample->before = sample->after = read.items[0];
	sample->after.workspace = path_join(arena, stage, "solved");
	return task_identify(arena, &sample->after, err);
}

static const char *last_words(struct arena *arena, const char *log)
{
	struct str text;
	if (!log || !file_read(arena, log, 64 * MB, &text, NULL) || !str_trim(text).len)
		return "they printed nothing";
	return text_line(arena, text_tail(str_trim(text), 3, 300), 300);
}

/* NULL if the task is sound. */
static const char *flaw_of(struct arena *arena, const struct reward *before, const struct reward *after)
{
	if (!after->known || !before->known)
		return str_format(arena, "its tests gave no result: %s",
				  text_line(arena, str_of(after->known ? before->why : after->why), 300));
	if (!eval_passed(after))
		return str_format(arena, "its tests fail even with it: %s", last_words(arena, after->log));
	return eval_passed(before) ? "its tests pass even without it" : NULL;
}

static void settle(struct harvest *harvest, const struct lab *lab, struct crop *crop, const char *flaw)
{
	crop->state = flaw ? CROP_DROPPED : CROP_MADE;
	crop->why = flaw ? str_dup(harvest->arena, str_of(flaw)) : NULL;
	progress_say(&lab->progress, "%s %s: %s", flaw ? "dropped" : "made", path_name(crop->dir),
		     crop->subject);
}

static bool try_samples(struct harvest *harvest, struct lab *lab, const struct sample *samples, size_t count,
			struct finding *stall)
{
	struct arena *arena = harvest->arena;
	static const struct harness none;
	struct trial *trials = arena_alloc(arena, 2 * count, sizeof *trials);
	struct trial_result *results = arena_alloc(arena, 2 * count, sizeof *results);
	struct reward *rewards = arena_alloc(arena, 2 * count, sizeof *rewards);
	for (size_t i = 0; i < 2 * count; i++)
		trials[i] = (struct trial){ i % 2 ? &samples[i / 2].after : &samples[i / 2].before, &none,
					    "executor", 1 };
	if (!lab_run(lab, trials, 2 * count, results, stall) ||
	    !lab_verify(lab, trials, results, 2 * count, rewards, stall))
		return false;
	for (size_t i = 0; i < count; i++) {
		const char *flaw = flaw_of(arena, &rewards[2 * i], &rewards[2 * i + 1]);
		if (!flaw && rename(samples[i].task_dir, samples[i].crop->dir))
			flaw = str_format(arena, "cannot make %s: %s", samples[i].crop->dir, strerror(errno));
		settle(harvest, lab, samples[i].crop, flaw);
	}
	return true;
}

/* As many crops from `*next` on as keep the lab busy. */
static bool run_batch(struct harvest *harvest, struct lab *lab, const char *stage, size_t *next,
		      struct finding *stall)
{
	struct arena scratch = { 0 };
	size_t wanted = ((size_t)lab->jobs + 1) / 2, count = 0;
	struct sample *samples = arena_alloc(&scratch, wanted, sizeof *samples);
	while (count < wanted && *next < harvest->crops.len) {
		struct crop *crop = samples[count].crop = &harvest->crops.items[(*next)++];
		struct error err;
		if (crop->state != CROP_UNTRIED)
			continue;
		if (stage_sample(&scratch, harvest, path_join(&scratch, stage, crop->commit), &samples[count],
				 &err))
			count++;
		else
			settle(harvest, lab, crop, text_line(&scratch, str_of(err.message), 300));
	}
	bool tried = !count || try_samples(harvest, lab, samples, count, stall);
	dir_remove(stage);
	arena_free(&scratch);
	return tried;
}

bool harvest_run(struct harvest *harvest, struct lab *lab, struct finding *stall)
{
	struct arena *arena = harvest->arena;
	struct error err;
	int lock = dir_make(harvest->output, &err) ? file_lock(harvest->output, &err) : -1;
	if (lock < 0) {
		*stall = (struct finding){ "eval-output", .message = str_dup(arena, str_of(err.message)),
					   .fix = "Name another folder with --output." };
		return false;
	}
	/* Hidden, so that what a kill leaves behind is not read as tasks. */
	const char *stage = path_join(arena, harvest->output, ".rein-unfinished");
	dir_remove(stage);
	bool going = true;
	for (size_t next = 0; going && next < harvest->crops.len;) {
		going = !halt_is_on(arena, harvest->repo);
		if (going)
			going = run_batch(harvest, lab, stage, &next, stall);
		else
			*stall = (struct finding){
				"halt", .message = "rein is halted",
				.fix = "After 'rein halt --lift', the same command goes on from here."
			};
	}
	close(lock);
	return going;
}

size_t harvest_count(const struct harvest *harvest, enum crop_state state)
{
	size_t count = 0;
	vec_each(crop, &harvest->crops)
		count += crop->state == state;
	return count;
}

struct findings harvest_findings(const struct harvest *harvest)
{
	struct findings findings = { 0 };
	vec_each(crop, &harvest->crops)
		if (crop->state == CROP_DROPPED)
			vec_push(harvest->arena, &findings,
				 { "eval-commit", .message = str_format(harvest->arena, "%s: %s",
									path_name(crop->dir), crop->why) });
	if (!harvest->crops.len)
		vec_push(harvest->arena, &findings,
			 { "eval-range", .message = "no commit in the range changes both code and tests",
			   .fix = "Name a longer range, such as HEAD~100..HEAD." });
	return findings;
}

enum verdict harvest_verdict(const struct harvest *harvest)
{
	return harvest_count(harvest, CROP_DROPPED) < harvest->crops.len ? APPROVE : ABSTAIN;
}
