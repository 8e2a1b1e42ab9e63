/* Gathering what went wrong, and what worked. */
#include "insight/pattern_tally.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"

#define MAX_START_WORDS 5
/* What providers charge for a cached token, as a share of a fresh one. */
#define CACHE_DISCOUNT 10

struct tally *tally_new(struct arena *arena)
{
	struct tally *tally = arena_new(arena, struct tally);
	*tally = (struct tally){ arena, symptoms_new(arena) };
	return tally;
}

static struct group *group_for(struct tally *tally, enum incident_kind kind, struct str key)
{
	struct group *group = table_get(&tally->group_index, key);
	if (!group) {
		group = arena_new(tally->arena, struct group);
		*group = (struct group){ kind, str_dup(tally->arena, key) };
		*table_put(tally->arena, &tally->group_index, str_of(group->key)) = group;
		vec_push(tally->arena, &tally->groups, group);
	}
	return group;
}

static void add_success(struct tally *tally, struct str key, uint64_t identity)
{
	struct success *success = table_get(&tally->success_index, key);
	if (!success) {
		success = arena_new(tally->arena, struct success);
		success->key = str_dup(tally->arena, key);
		*table_put(tally->arena, &tally->success_index, str_of(success->key)) = success;
		vec_push(tally->arena, &tally->successes, success);
	}
	vec_push(tally->arena, &success->identities, identity);
}

/* Of a step, so that calls made side by side count once. Without a time, a step is known by its place. */
static uint64_t identity_of(const struct trajectory *trajectory, int64_t step)
{
	const struct trajectory_step *found = &trajectory->steps.items[step - 1];
	uint64_t parts[] = { (uint64_t)found->time, 0, 0 };
	const char *call = found->calls.len ? found->calls.items[0].id : NULL;
	if (found->time && call) {
		parts[1] = table_hash(str_of(call));
	} else {
		parts[1] = table_hash(str_of(trajectory->session ? trajectory->session : trajectory->source));
		parts[2] = (uint64_t)step;
	}
	return table_hash((struct str){ (const char *)parts, sizeof parts });
}

static void add_starts(struct tally *tally, struct buf *key, struct strings words, uint64_t identity)
{
	buf_puts(key, text_shell_quote(key->arena, words.items[0]));
	for (size_t i = 1; key->len < PATTERN_MAX_TEXT; i++) {
		add_success(tally, buf_str(key), identity);
		if (i == words.len || i == MAX_START_WORDS || !command_word_is_name(words.items[i]))
			break;
		buf_putc(key, ' ');
		buf_puts(key, words.items[i]);
	}
}

static struct buf *key_of(struct buf *key, enum success_kind kind)
{
	key->len = 0;
	buf_putc(key, (char)kind);
	return key;
}

static void add_successes(struct tally *tally, const struct conduct *conduct)
{
	struct buf key = { .arena = conduct->arena };
	vec_each(act, &conduct->acts) {
		if (!act_ran(act))
			continue;
		uint64_t identity = identity_of(conduct->trajectory, act->step);
		vec_each(command, &act->commands)
			add_starts(tally, key_of(&key, SUCCESS_COMMAND), command->words, identity);
		vec_each(path, &act->call->paths) {
			buf_puts(key_of(&key, SUCCESS_PATH), path_name(*path));
			add_success(tally, buf_str(&key), identity);
		}
	}
}

static const char *keep(struct tally *tally, struct str text)
{
	return str_dup(tally->arena, text_head(text, PATTERN_MAX_TEXT));
}

static const char *describe_call(const struct conduct *conduct, const struct trajectory_call *call)
{
	if (call->kind == TOOL_SHELL)
		return call->command.len ? call->command.ptr : call->name;
	const char *object = call->paths.len ? call->paths.items[0] : call->skill;
	const char *inside = call->paths.len ? conduct_path(conduct, object) : NULL;
	return object ? str_format(conduct->arena, "%s %s", call->name, inside ? inside : object)
		      : call->name;
}

void tally_add(struct tally *tally, const struct trajectory *trajectory)
{
	struct arena scratch = { 0 };
	struct conduct conduct = conduct_of(&scratch, tally->symptoms, trajectory);
	struct incidents incidents = incidents_of(&conduct);
	const struct usage *usage = &trajectory->usage;
	const char *session = NULL, *source = NULL;
	vec_each(incident, &incidents) {
		if (incident->ordinary)
			continue;
		if (!source) {
			source = str_dup(tally->arena, str_of(trajectory->source));
			session = trajectory->session ? keep(tally, str_of(trajectory->session)) : source;
		}
		const struct gist_command *guessed = incident->act->guessed;
		int64_t tokens = usage->input + usage->output + usage->cached / CACHE_DISCOUNT;
		struct group *group =
			group_for(tally, incident->kind,
				  str_of(str_format(&scratch, "%c%s", 'a' + incident->kind, incident->key)));
		vec_push(tally->arena, &group->occurrences,
			 { identity_of(trajectory, incident->step), session, source, incident->step,
			   trajectory->steps.items[incident->step - 1].time, incident->calls,
			   tokens / (int64_t)conduct.acts.len * incident->calls,
			   keep(tally, str_of(incident->subject)),
			   keep(tally, str_of(describe_call(&conduct, incident->act->call))),
			   keep(tally, incident->line),
			   guessed ? keep(tally, str_of(command_start(&scratch, guessed->words,
								      incident->act->guessed_words + 2)))
				   : NULL,
			   incident->instead ? keep(tally, str_of(incident->instead)) : NULL });
	}
	add_successes(tally, &conduct);
	arena_free(&scratch);
}

void tally_merge(struct tally *into, const struct tally *from)
{
	vec_each(theirs, &from->groups) {
		struct group *group = group_for(into, (*theirs)->kind, str_of((*theirs)->key));
		vec_each(occurrence, &(*theirs)->occurrences)
			vec_push(into->arena, &group->occurrences, *occurrence);
	}
	vec_each(success, &from->successes)
		vec_each(identity, &(*success)->identities)
			add_success(into, str_of((*success)->key), *identity);
}

static int by_value(const void *left, const void *right)
{
	const uint64_t *a = left, *b = right;
	return (*a > *b) - (*a < *b);
}

size_t tally_successes(struct arena *arena, const struct tally *tally, enum success_kind kind,
		       const char *text)
{
	const struct success *success =
		table_get(&tally->success_index, str_of(str_format(arena, "%c%s", (char)kind, text)));
	if (!success)
		return 0;
	size_t len = success->identities.len, count = 1;
	uint64_t *sorted = arena_alloc(arena, len, sizeof *sorted);
	qsort(memcpy(sorted, success->identities.items, len * sizeof *sorted), len, sizeof *sorted, by_value);
	for (size_t i = 1; i < len; i++)
		count += sorted[i] != sorted[i - 1];
	return count;
}
