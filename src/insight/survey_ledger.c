#include "insight/survey_ledger.h"

#include <stdlib.h>

#include "insight/quote.h"

#define FIRST_ROOM 1024
#define MAX_NAME 200

/* Small, and outside the arena: gigabytes of transcripts have a million. */
struct claim {
	uint64_t identity; /* 0 if the slot is free */
	uint32_t session;
	uint32_t input, cached, output;
};

static struct claim *find_claim(const struct ledger *ledger, uint64_t identity)
{
	size_t at = identity & (ledger->room - 1);
	while (ledger->claims[at].identity && ledger->claims[at].identity != identity)
		at = (at + 1) & (ledger->room - 1);
	return &ledger->claims[at];
}

static void make_room(struct ledger *ledger)
{
	if (ledger->claimed * 8 < ledger->room * 7)
		return;
	struct ledger old = *ledger;
	ledger->room = old.room ? old.room * 2 : FIRST_ROOM;
	ledger->claims = arena_require(calloc(ledger->room, sizeof *ledger->claims));
	for (size_t i = 0; i < old.room; i++)
		if (old.claims[i].identity)
			*find_claim(ledger, old.claims[i].identity) = old.claims[i];
	free(old.claims);
}

/* By how much `count` raises `*most`. */
static int64_t raise_to(uint32_t *most, int64_t count)
{
	int64_t rise = (count > UINT32_MAX ? UINT32_MAX : count) - *most;
	if (rise <= 0)
		return 0;
	*most += (uint32_t)rise;
	return rise;
}

/* False if a session has the step already, which then gets the larger of each count. */
static bool claim(struct ledger *ledger, const struct trajectory_step *step, size_t session)
{
	make_room(ledger);
	uint64_t identity = step->identity ? step->identity : 1;
	struct claim *claim = find_claim(ledger, identity);
	bool is_new = !claim->identity;
	if (is_new) {
		*claim = (struct claim){ identity, (uint32_t)session };
		ledger->claimed++;
	}
	struct usage rise = { raise_to(&claim->input, step->usage.input),
			      raise_to(&claim->cached, step->usage.cached),
			      raise_to(&claim->output, step->usage.output), step->usage.known };
	if (!is_new)
		usage_add(&ledger->survey->sessions.items[claim->session].head.usage, &rise);
	return is_new;
}

/* Prompts have no ID in most formats, so they go with the answer that follows them. */
static bool drop_copies(struct ledger *ledger, struct trajectory *trajectory, size_t session, int64_t *steps)
{
	bool is_copy = false, has_answer = false, has_news = false;
	for (size_t i = trajectory->steps.len; i--;) {
		struct trajectory_step *step = &trajectory->steps.items[i];
		if (step->source == SOURCE_AGENT) {
			is_copy = !claim(ledger, step, session);
			has_answer = true;
			has_news |= !is_copy;
		}
		*steps += !is_copy;
		if (!is_copy)
			continue;
		usage_add(&trajectory->usage,
			  &(struct usage){ -step->usage.input, -step->usage.cached, -step->usage.output });
		trajectory->tool_calls -= (int64_t)step->calls.len;
		*step = (struct trajectory_step){ SOURCE_SYSTEM, step->time, str_of(NULL) };
	}
	return has_news || (!has_answer && !ledger->survey->sessions.items[session].steps);
}

static const char *copy(struct arena *arena, const char *text)
{
	return text ? str_dup(arena, str_of(text)) : NULL;
}

static size_t add_session(struct ledger *ledger, const struct trajectory *from)
{
	struct arena *arena = ledger->arena;
	struct trajectory head = { copy(arena, from->agent),
				   copy(arena, from->version),
				   copy(arena, from->model),
				   copy(arena, from->session),
				   copy(arena, from->parent),
				   copy(arena, from->source),
				   copy(arena, from->cwd),
				   copy(arena, from->branch),
				   from->started,
				   .is_secondary = from->is_secondary };
	vec_push(arena, &ledger->survey->sessions, (struct session_summary){ head });
	return ledger->survey->sessions.len - 1;
}

static void note_name(struct ledger *ledger, struct table *seen, struct strings *names, const char *name)
{
	if (!name || table_get(seen, str_of(name)))
		return;
	*table_put(ledger->arena, seen, str_of(copy(ledger->arena, name))) = ledger;
	strings_add(ledger->arena, names, quote_line(ledger->arena, name, MAX_NAME));
}

static void count(struct ledger *ledger, struct session_summary *summary, const struct trajectory *trajectory)
{
	struct trajectory *head = &summary->head;
	usage_add(&head->usage, &trajectory->usage);
	trajectory_damage_add(&head->damage, &trajectory->damage);
	head->tool_calls += trajectory->tool_calls;
	if (trajectory->started && (!head->started || trajectory->started < head->started))
		head->started = trajectory->started;
	if (trajectory->ended > head->ended)
		head->ended = trajectory->ended;
	vec_each(step, &trajectory->steps)
		vec_each(call, &step->calls) {
			summary->failed_calls += call->end == CALL_FAILED;
			summary->denied_calls += call->end == CALL_DENIED;
			note_name(ledger, &ledger->skills, &ledger->survey->skills, call->skill);
			note_name(ledger, &ledger->subagents, &ledger->survey->subagents, call->subagent);
		}
}

bool ledger_enter(struct ledger *ledger, struct trajectory *trajectory, const char *title)
{
	struct arena scratch = { 0 };
	/* A subagent's name need only be unique in its session. */
	struct str key =
		str_of(str_format(&scratch, "%s %s %s", trajectory->agent, str_of(trajectory->parent).ptr,
				  trajectory->session ? trajectory->session : trajectory->source));
	size_t *known = table_get(&ledger->sessions, key);
	size_t index = known ? *known : add_session(ledger, trajectory);
	struct session_summary *summary = &ledger->survey->sessions.items[index];
	int64_t steps = 0;
	bool is_new = (!trajectory->is_secondary || summary->head.is_secondary) &&
		      drop_copies(ledger, trajectory, index, &steps);
	if (is_new) {
		summary->steps += steps;
		summary->title = summary->title ? summary->title : copy(ledger->arena, title);
		count(ledger, summary, trajectory);
	}
	if (!known) {
		known = arena_new(ledger->arena, size_t);
		*known = index;
		*table_put(ledger->arena, &ledger->sessions, str_of(str_dup(ledger->arena, key))) = known;
	}
	arena_free(&scratch);
	return is_new;
}

static int compare_sessions(const void *left, const void *right)
{
	const struct trajectory *a = left, *b = right;
	if (a->started != b->started)
		return a->started < b->started ? -1 : 1;
	int order = strcmp(a->source, b->source);
	return order ? order : strcmp(str_of(a->session).ptr, str_of(b->session).ptr);
}

void ledger_close(struct ledger *ledger)
{
	struct survey *survey = ledger->survey;
	size_t kept = 0;
	vec_each(summary, &survey->sessions)
		if (summary->steps)
			survey->sessions.items[kept++] = *summary;
	survey->sessions.len = kept;
	if (kept)
		qsort(survey->sessions.items, kept, sizeof *survey->sessions.items, compare_sessions);
	strings_sort(&survey->skills);
	strings_sort(&survey->subagents);
	free(ledger->claims);
}
