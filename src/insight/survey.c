/*
 * Threads read files and find patterns side by side, but enter sessions in the ledger in the order of the
 * files. So which copy of a message counts does not depend on which thread was faster.
 */
#include "insight/survey.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/threads.h"
#include "core/journal_scan.h"
#include "insight/quote.h"
#include "insight/survey_files.h"
#include "insight/survey_ledger.h"

#define MAX_TITLE 120
#define PROGRESS_MS 100

struct crew {
	const struct survey_request *request;
	struct strings roots;
	struct survey_files files;
	struct hand *hands[THREADS_MAX];
	atomic_size_t next;
	bool is_second_round;

	pthread_mutex_t lock;
	pthread_cond_t turn_passed;
	size_t turn; /* the file whose reader may use what follows, and the caller's arena */

	struct ledger ledger;
	struct survey_files deferred; /* secondary files, for the second round */
	int64_t done_bytes, all_bytes, shown_at;
};

struct hand {
	struct crew *crew;
	struct arena arena;
	struct tally *tally;
	size_t file;
	bool has_passed, has_sessions, defers;
};

static void await_turn(const struct hand *hand)
{
	struct crew *crew = hand->crew;
	pthread_mutex_lock(&crew->lock);
	while (crew->turn != hand->file)
		pthread_cond_wait(&crew->turn_passed, &crew->lock);
	pthread_mutex_unlock(&crew->lock);
}

static void show_progress(struct crew *crew)
{
	const struct progress *progress = &crew->request->progress;
	struct arena scratch = { 0 };
	if (!progress->show || crew->is_second_round || clock_ms() - crew->shown_at < PROGRESS_MS)
		return;
	crew->shown_at = clock_ms();
	progress->show(str_format(&scratch, "reading transcripts: %zu of %zu MB, file %zu of %zu",
				  (size_t)crew->done_bytes / MB, (size_t)crew->all_bytes / MB, crew->turn + 1,
				  crew->files.len),
		       false, progress->context);
	arena_free(&scratch);
}

static void pass_turn(struct hand *hand)
{
	struct crew *crew = hand->crew;
	const struct survey_file *file = &crew->files.items[hand->file];
	if (hand->defers) {
		vec_push(crew->ledger.arena, &crew->deferred, *file);
	} else if (hand->has_sessions) {
		crew->ledger.survey->files++;
		crew->ledger.survey->bytes += file->size;
	}
	crew->done_bytes += file->size;
	show_progress(crew);
	hand->has_passed = true;
	pthread_mutex_lock(&crew->lock);
	crew->turn++;
	pthread_cond_broadcast(&crew->turn_passed);
	pthread_mutex_unlock(&crew->lock);
}

static bool is_ours(const char *cwd, void *context)
{
	const struct hand *hand = context;
	vec_each(root, &hand->crew->roots)
		if (path_inside(*root, cwd))
			return true;
	return !hand->crew->roots.len;
}

static bool is_asked_for(const struct hand *hand, const struct trajectory *trajectory)
{
	const struct survey_file *file = &hand->crew->files.items[hand->file];
	return (trajectory->cwd || !file->is_shared) &&
	       (trajectory->ended ? trajectory->ended : file->written) >= hand->crew->request->since;
}

/* A bare slash command, such as /clear, says nothing of a session. */
static const char *title_of(struct arena *arena, const struct trajectory *trajectory)
{
	const struct trajectory_step *best = NULL;
	vec_each(step, &trajectory->steps) {
		if (step->source == SOURCE_USER && step->message.len)
			best = step;
		if (best && (step->source == SOURCE_AGENT || !str_starts(best->message, "/")))
			break;
	}
	return best ? quote_line(arena, str_dup(arena, text_head(best->message, 2 * KB)), MAX_TITLE) : NULL;
}

static void visit(struct trajectories *batch, bool is_last, void *context)
{
	struct hand *hand = context;
	struct crew *crew = hand->crew;
	struct arena scratch = { 0 };
	struct strings titles = { 0 };
	/* A pipe cannot be read twice. Having no size, it comes last anyway. */
	hand->defers =
		batch->items[0].is_secondary && !crew->is_second_round && crew->files.items[hand->file].size;
	if (hand->defers)
		return;
	vec_each(trajectory, batch)
		strings_add(&scratch, &titles, title_of(&scratch, trajectory));
	await_turn(hand);
	for (size_t i = 0; i < titles.len; i++) {
		struct trajectory *trajectory = &batch->items[i];
		bool is_wanted = is_asked_for(hand, trajectory);
		if (is_wanted)
			trajectory_damage_add(&crew->ledger.survey->damage, &trajectory->damage);
		hand->has_sessions |= is_wanted;
		if (!is_wanted || !ledger_enter(&crew->ledger, trajectory, titles.items[i]))
			trajectory->steps.len = 0;
	}
	if (is_last)
		pass_turn(hand);
	arena_free(&scratch);
	vec_each(trajectory, batch)
		if (trajectory->steps.len)
			tally_add(hand->tally, trajectory);
}

static void read_file(struct hand *hand)
{
	struct crew *crew = hand->crew;
	const struct survey_file *file = &crew->files.items[hand->file];
	struct trajectory_visitor visitor = { TRAJECTORY_OUTLINE, .wants = is_ours, .visit = visit,
					      .context = hand };
	struct trajectory_damage rest = { 0 };
	struct error err;
	hand->has_passed = hand->has_sessions = hand->defers = false;
	bool ok = trajectory_visit(file->path, &visitor, &rest, &err);
	if (hand->has_passed)
		return;
	await_turn(hand);
	struct survey *survey = crew->ledger.survey;
	if (!hand->defers && (hand->has_sessions || !crew->roots.len))
		trajectory_damage_add(&survey->damage, &rest);
	if (!ok && (file->is_named || err.code != ENOTSUP))
		survey_note_unread(crew->ledger.arena, &survey->unread, file->path, &err);
	else if (!ok && !crew->roots.len)
		survey->other_files++;
	pass_turn(hand);
}

static void work(void *context, size_t number)
{
	struct crew *crew = context;
	struct hand *hand = crew->hands[number];
	while ((hand->file = atomic_fetch_add(&crew->next, 1)) < crew->files.len)
		read_file(hand);
}

static void release_hand(void *hand)
{
	arena_free(&((struct hand *)hand)->arena);
}

static void name_roles(struct arena *arena, const char *root, struct survey *survey)
{
	struct arena scratch = { 0 };
	const struct repo *repo = repo_find(&scratch, root);
	struct journal_scan scan = { 0 };
	struct table sessions = { 0 };
	vec_each(summary, &survey->sessions)
		if (summary->head.session)
			*table_put(&scratch, &sessions, str_of(summary->head.session)) = summary;
	if (repo && sessions.len)
		journal_open(&scratch, repo, &scan.rest, NULL);
	for (struct journal_view view; journal_next(&scan, &view);) {
		struct session_summary *summary = view.role.len ? table_get(&sessions, view.session) : NULL;
		if (summary)
			summary->role = quote_line(arena, journal_text(&scratch, view.role), MAX_TITLE);
	}
	arena_free(&scratch);
}

struct survey survey_run(struct arena *arena, const struct survey_request *request)
{
	struct survey survey = { 0 };
	struct crew crew = { request, .lock = PTHREAD_MUTEX_INITIALIZER,
			     .turn_passed = PTHREAD_COND_INITIALIZER, .ledger = { arena, &survey },
			     .shown_at = clock_ms() };
	if (!request->paths.len && request->root)
		crew.roots = survey_roots(arena, request->root);
	crew.files = survey_find(arena, request, &crew.roots, &survey.unread);
	vec_each(file, &crew.files)
		crew.all_bytes += file->size;
	size_t count = threads_available();
	count = crew.files.len < count ? crew.files.len + !crew.files.len : count;
	for (size_t i = 0; i < count; i++) {
		struct hand *hand = crew.hands[i] = arena_new(arena, struct hand);
		hand->crew = &crew;
		hand->tally = tally_new(&hand->arena);
		arena_defer(arena, release_hand, hand);
	}
	threads_run(count, work, &crew);

	crew.files = crew.deferred;
	crew.next = crew.turn = 0;
	crew.is_second_round = true;
	threads_run(crew.files.len < count ? crew.files.len : count, work, &crew);

	ledger_close(&crew.ledger);
	if (crew.roots.len)
		name_roles(arena, request->root, &survey);
	struct tally *all = tally_new(arena);
	for (size_t i = 0; i < count; i++)
		tally_merge(all, crew.hands[i]->tally);
	survey.patterns = tally_patterns(arena, all);
	patterns_name_sources(arena, &survey.patterns, &request->paths);
	return survey;
}

struct session_summary survey_total(const struct survey *survey)
{
	struct session_summary total = { 0 };
	vec_each(summary, &survey->sessions) {
		usage_add(&total.head.usage, &summary->head.usage);
		total.head.tool_calls += summary->head.tool_calls;
		total.failed_calls += summary->failed_calls;
		total.denied_calls += summary->denied_calls;
	}
	return total;
}

size_t survey_subagents(const struct survey *survey)
{
	size_t count = 0;
	vec_each(summary, &survey->sessions)
		count += summary->head.parent != NULL;
	return count;
}
