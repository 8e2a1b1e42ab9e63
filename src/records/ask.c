#include "records/ask.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "core/changes.h"
#include "core/journal.h"
#include "records/ask_kept.h"
#include "records/ask_text.h"
#include "records/halt.h"

#define TICK_MS 250
#define MAX_CALLS 2
#define MAX_QUOTED (16 * KB)
#define MAX_NAMED_FILES 5
#define DEFAULT_CALL_MINUTES 30

/* One question on its way to an answer. */
struct errand {
	const struct question *question;
	struct answer *answer;
	struct kept_answer paid;
	const char *unreadable; /* why the last answer was */
	bool settled;
};

struct batch {
	struct asker *asker;
	struct arena *arena;
	const char *agent;
	struct errand *errands;
	struct headless **runs; /* of each errand; NULL where none is under way */
	size_t count;
	struct snapshot *tree; /* as read-only roles found it */
	struct answer limit; /* why the runs are being stopped, if they are */
	int64_t started;
	const char *shown;
};

void ask_start_budget(struct asker *asker)
{
	asker->deadline = clock_ms() + asker->config->workflow.minutes * 60000;
	asker->max_tokens = asker->config->workflow.tokens;
}

static void settle(struct batch *batch, struct errand *errand, struct answer answer)
{
	answer.text = answer.text ? answer.text : "";
	answer.agent = errand->paid.agent ? errand->paid.agent : batch->agent;
	*errand->answer = answer;
	errand->settled = true;
}

/* APPROVE while work may go on. `running` is what the calls under way have spent. */
static struct answer check_limits(const struct asker *asker, int64_t running)
{
	if (halt_is_on(asker->arena, asker->repo))
		return (struct answer){ STALL, "halt", "rein is halted",
					"A person lifts that with 'rein halt --lift'." };
	if (asker->deadline && clock_ms() >= asker->deadline)
		return (struct answer){ STALL, "time-budget", "the time budget is spent",
					"Run it again to go on, or raise workflow.minutes." };
	if (asker->max_tokens && asker->tokens + running >= asker->max_tokens)
		return (struct answer){ STALL, "token-budget",
					str_format(asker->arena, "the budget of %" PRId64 " tokens is spent",
						   asker->max_tokens),
					"Run it again to go on, or raise workflow.tokens." };
	return (struct answer){ APPROVE };
}

static struct answer answer_of(struct arena *arena, const struct headless_result *result)
{
	static const struct answer meanings[] = {
		[HEADLESS_FINISHED] = { APPROVE },
		[HEADLESS_FAILED] = { REVISE, "agent-failed" },
		[HEADLESS_RATE_LIMITED] = { STALL, "rate-limit" },
		[HEADLESS_OUTAGE] = { STALL, "outage" },
		[HEADLESS_OUT_OF_TIME] = { STALL, "time-budget" },
		[HEADLESS_OUT_OF_TOKENS] = { STALL, "token-budget" },
		[HEADLESS_CANNOT_RUN] = { ABSTAIN, "no-agent" },
		[HEADLESS_UNGUARDED] = { STALL, "hooks-off" },
		[HEADLESS_STOPPED] = { STALL, "stopped" },
	};
	const char *fix = result->end == HEADLESS_FAILED && result->log
				  ? str_format(arena, "%s Its output is in %s.", result->fix, result->log)
				  : result->fix;
	return (struct answer){ meanings[result->end].verdict, meanings[result->end].rule, result->why, fix,
				result->answer };
}

/* What differs from the tree that the read-only roles were given; NULL if nothing does. */
static const char *tree_changes(struct batch *batch)
{
	struct arena *arena = batch->arena;
	struct error err;
	struct strings paths = { 0 };
	struct snapshot *now = snapshot_take(arena, batch->asker->repo->root, &err);
	if (!now || !changes_between(arena, batch->tree, now, &paths, &err))
		return str_dup(arena, str_of(err.message));
	if (!paths.len)
		return same(now->head, batch->tree->head) ? NULL : "HEAD";
	return text_some(arena, &paths, MAX_NAMED_FILES);
}

/* Judges the text that was paid for. If it may be asked for again, the errand stays unsettled. */
static struct answer read_answer(struct batch *batch, struct errand *errand)
{
	const struct question *question = errand->question;
	struct answer answer = { APPROVE, .text = errand->paid.text };
	struct error why = { 0 };
	if (question->accepts) {
		answer.json = ask_find_json(batch->arena, str_of(answer.text), &why);
		if (!answer.json || !question->accepts(answer.json, question->context, &why)) {
			errand->unreadable =
				str_format(batch->arena, "%s%s", answer.json ? "has the wrong shape: " : "",
					   text_line(batch->arena, str_of(why.message), 600));
			answer = (struct answer){ ABSTAIN, "unreadable-answer",
						  str_format(batch->arena, "the %s's answer %s",
							     question->role, errand->unreadable),
						  "Run it again, or choose another model or agent.",
						  answer.text };
		}
	}
	if (answer.verdict == APPROVE || errand->paid.calls >= MAX_CALLS)
		settle(batch, errand, answer);
	return answer;
}

static void journal_call(struct batch *batch, const struct errand *errand,
			 const struct headless_result *result, const struct answer *answer, const char *seal)
{
	const struct asker *asker = batch->asker;
	const char *role = errand->question->role;
	struct journal_call call = {
		.role = role,
		.model = result->model ? result->model : config_model(asker->config, batch->agent, role),
		.counted = result->usage.known,
		.input = result->usage.input,
		.cached = result->usage.cached,
		.output = result->usage.output,
		.ms = result->ms,
		.answer = seal,
	};
	struct journal_entry entry = {
		"model-call", batch->agent,	      result->session,
		ACTOR_MODEL,  asker->subject,	      answer->verdict,
		answer->rule, .message = answer->why, .config_hash = asker->config->hash,
		.call = &call
	};
	journal_append(batch->arena, asker->repo, &entry, NULL);
}

static void receive(struct batch *batch, struct errand *errand, const struct headless_result *result)
{
	struct asker *asker = batch->asker;
	const struct question *question = errand->question;
	struct answer answer =
		result->end == HEADLESS_STOPPED ? batch->limit : answer_of(batch->arena, result);
	if (result->end == HEADLESS_CANNOT_RUN) {
		settle(batch, errand, answer);
		return;
	}
	int64_t tokens = result->usage.input + result->usage.output;
	asker->tokens += tokens;
	asker->calls++;
	errand->paid = (struct kept_answer){ result->answer, batch->agent, errand->paid.tokens + tokens,
					     errand->paid.calls + 1 };

	const char *seal = NULL;
	if (answer.verdict != APPROVE) {
		settle(batch, errand, answer);
	} else {
		answer = read_answer(batch, errand);
		/* Kept, a last unreadable answer would stand in the way of every later try. */
		if (question->key && errand->settled && answer.verdict != APPROVE)
			ask_forget(batch->arena, asker->repo, question->key);
		else if (question->key)
			seal = ask_keep(batch->arena, asker->repo, question->key, &errand->paid);
	}
	journal_call(batch, errand, result, &answer, seal);
}

static void recall(struct batch *batch, struct errand *errand)
{
	const char *key = errand->question->key;
	if (!key || !ask_recall(batch->arena, batch->asker->repo, key, &errand->paid))
		return;
	if (read_answer(batch, errand).verdict != APPROVE && errand->settled) {
		/* It was acceptable once, but what it is judged by has moved. */
		*errand = (struct errand){ errand->question, errand->answer };
		return;
	}
	batch->asker->tokens += errand->paid.tokens;
	batch->asker->calls += errand->paid.calls;
}

static const char *prompt_of(struct arena *arena, const struct errand *errand)
{
	if (!errand->unreadable)
		return errand->question->prompt;
	struct buf prompt = { .arena = arena };
	buf_puts(&prompt, errand->question->prompt);
	ask_add_section(&prompt, "Your last answer", str_of(errand->paid.text), MAX_QUOTED);
	buf_printf(&prompt,
		   "\nThat answer could not be used: it %s.\nAnswer again, with the one JSON value that was "
		   "asked for and nothing else.\n",
		   errand->unreadable);
	return buf_cstr(&prompt);
}

/* APPROVE if the question can be put. */
static struct answer prepare(struct batch *batch, const struct question *question)
{
	struct asker *asker = batch->asker;
	struct arena *arena = batch->arena;
	struct error err;
	struct answer limit = batch->limit.verdict != APPROVE ? batch->limit : check_limits(asker, 0);
	if (limit.verdict != APPROVE)
		return limit;
	if (!batch->agent &&
	    !(batch->agent = headless_choose(arena, asker->repo, asker->config, asker->agent, &err)))
		return (struct answer){ ABSTAIN, "no-agent", str_dup(arena, str_of(err.message)),
					"Then run this again." };
	if (question->read_only && !batch->tree) {
		if (!(batch->tree = snapshot_take(arena, asker->repo->root, &err)))
			return (struct answer){ ABSTAIN, "git", str_dup(arena, str_of(err.message)),
						"Mend what keeps 'git status' from working." };
		snapshot_identify(arena, batch->tree, NULL);
	}
	return limit;
}

static struct headless *start(struct batch *batch, struct errand *errand)
{
	const struct asker *asker = batch->asker;
	struct answer obstacle = prepare(batch, errand->question);
	if (obstacle.verdict != APPROVE) {
		settle(batch, errand, obstacle);
		return NULL;
	}
	long minutes = asker->config->workflow.call_minutes;
	int64_t timeout = (int64_t)(minutes ? minutes : DEFAULT_CALL_MINUTES) * 60000;
	int64_t left = asker->deadline - clock_ms();
	if (asker->deadline && left < timeout)
		timeout = left > 0 ? left : 1;
	if (errand->unreadable)
		progress_say(&asker->progress, "The %s's answer %s. Asking once more.",
			     errand->question->role, errand->unreadable);
	struct headless_request request = { asker->repo,
					    asker->config,
					    batch->agent,
					    errand->question->role,
					    prompt_of(batch->arena, errand),
					    errand->question->read_only,
					    timeout };
	return headless_start(batch->arena, &request);
}

static void show_activity(struct batch *batch)
{
	struct arena scratch = { 0 };
	struct strings roles = { 0 };
	const char *activity = "";
	for (size_t i = 0; i < batch->count; i++) {
		if (!batch->runs[i])
			continue;
		strings_add_new(&scratch, &roles, batch->errands[i].question->role);
		activity = *activity ? activity : headless_activity(batch->runs[i]);
	}
	int64_t seconds = (clock_ms() - batch->started) / 1000;
	const char *line = str_format(&scratch, "%s (%s, %" PRId64 ":%02" PRId64 ")%s%s",
				      strings_join(&scratch, &roles, ", "), batch->agent, seconds / 60,
				      seconds % 60, *activity ? ": " : "", activity);
	if (!same(line, batch->shown)) {
		batch->shown = str_dup(batch->arena, str_of(line));
		progress_doing(&batch->asker->progress, "%s", line);
	}
	arena_free(&scratch);
}

/* Takes in what has ended and starts what is due. False when nothing is left to wait for. */
static bool advance(struct batch *batch)
{
	bool waiting = false;
	int64_t running = 0;
	for (size_t i = 0; i < batch->count; i++) {
		struct headless **run = &batch->runs[i];
		if (*run && headless_result(*run)) {
			receive(batch, &batch->errands[i], headless_result(*run));
			*run = NULL;
		}
		if (!*run && !batch->errands[i].settled)
			*run = start(batch, &batch->errands[i]);
		waiting |= *run != NULL;
		running += *run ? headless_tokens(*run) : 0;
	}
	if (waiting && batch->limit.verdict == APPROVE)
		batch->limit = check_limits(batch->asker, running);
	for (size_t i = 0; batch->limit.verdict != APPROVE && i < batch->count; i++)
		if (batch->runs[i])
			headless_stop(batch->runs[i]);
	return waiting;
}

/* Only once every answer is kept, so that a kill while git looks at the tree costs none of them. */
static void void_if_tree_changed(struct batch *batch)
{
	struct arena *arena = batch->arena;
	const struct asker *asker = batch->asker;
	const char *changes = batch->tree ? tree_changes(batch) : NULL;
	if (!changes)
		return;
	struct strings roles = { 0 };
	for (size_t i = 0; i < batch->count; i++)
		strings_add_new(arena, &roles, batch->errands[i].question->role);
	struct answer stall = { STALL, "read-only",
				str_format(arena,
					   "the work tree changed while the %s, which may only read, ran: %s",
					   strings_prose(arena, &roles, "and"), changes),
				"Look at 'git status', keep or undo the change, and run it again." };
	for (size_t i = 0; i < batch->count; i++) {
		struct errand *errand = &batch->errands[i];
		if (errand->question->key)
			ask_forget(arena, asker->repo, errand->question->key);
		if (!same(errand->answer->rule, "hooks-off"))
			settle(batch, errand, stall);
	}
	journal_append(arena, asker->repo,
		       &(struct journal_entry){ "tamper", batch->agent, .subject = asker->subject,
						.verdict = STALL, .rule = stall.rule, .message = stall.why },
		       NULL);
}

struct answer *ask_all(struct asker *asker, const struct question *questions, size_t count)
{
	struct arena *arena = asker->arena;
	struct answer *answers = arena_alloc(arena, count, sizeof *answers);
	struct batch batch = {
		.asker = asker,
		.arena = arena,
		.errands = arena_alloc(arena, count, sizeof(struct errand)),
		.runs = arena_alloc(arena, count, sizeof(struct headless *)),
		.count = count,
		.started = clock_ms(),
	};
	for (size_t i = 0; i < count; i++) {
		batch.errands[i] = (struct errand){ &questions[i], &answers[i] };
		recall(&batch, &batch.errands[i]);
	}
	while (advance(&batch)) {
		show_activity(&batch);
		headless_poll(batch.runs, count, TICK_MS);
	}
	void_if_tree_changed(&batch);
	return answers;
}

struct answer ask(struct asker *asker, const struct question *question)
{
	return *ask_all(asker, question, 1);
}
