#include "records/lesson.h"

#include "base/file.h"
#include "base/hash.h"
#include "core/journal_scan.h"

#define MARK " <!-- learned "
#define DIGEST_LEN 16

const char *const lesson_kind_names[] = { "map", "rule", "check" };

const char *lesson_map_line(struct arena *arena, const struct lesson *lesson)
{
	bool named_by_origin = same(lesson->id, lesson->origin);
	return str_format(arena, "- %s" MARK "%s from %s%s%s -->", lesson->why, lesson->since, lesson->origin,
			  named_by_origin ? "" : " as ", named_by_origin ? "" : lesson->id);
}

static void read_map(struct arena *arena, struct str map, struct lessons *lessons)
{
	int number = 0;
	for (struct str line; str_next_line(&map, &line);) {
		struct str text, mark, since, origin, id;
		number++;
		if (!str_cut(line, MARK, &text, &mark) || !str_cut(mark, " -->", &mark, NULL) ||
		    !str_cut(mark, " from ", &since, &origin))
			continue;
		if (!str_cut(origin, " as ", &origin, &id))
			id = origin;
		text = str_trim(str_without_bom(text));
		if (!str_skip(&text, "- "))
			str_skip(&text, "* ");
		vec_push(arena, lessons,
			 { str_dup(arena, id), LESSON_MAP, str_dup(arena, since), str_dup(arena, origin),
			   str_dup(arena, text), LESSON_MAP_FILE, number });
	}
}

struct lessons lessons_list(struct arena *arena, const struct repo *repo, const struct config *config)
{
	struct lessons lessons = { 0 };
	vec_each(rule, &config->rules)
		if (rule->origin)
			vec_push(arena, &lessons,
				 { rule->id, LESSON_RULE, rule->since, rule->origin, rule->why, config->file,
				   rule->line });
	vec_each(component, &config->components)
		vec_each(command, &component->commands)
			if (command->origin)
				vec_push(arena, &lessons,
					 { command->name, LESSON_CHECK, command->since, command->origin,
					   command->why, config->file, command->line });
	struct str map;
	if (file_read(arena, repo_path(arena, repo, LESSON_MAP_FILE), 16 * MB, &map, NULL))
		read_map(arena, map, &lessons);
	return lessons;
}

/* git may convert line ends between the disk and a commit. */
static const char *digest_of(struct arena *arena, struct str text)
{
	struct hasher hasher;
	hasher_start(&hasher);
	for (struct str line; str_next_line(&text, &line);)
		hasher_add(&hasher, line);
	return str_format(arena, "%.*s", DIGEST_LEN, hasher_finish(arena, &hasher));
}

const char *lesson_sealed(struct arena *arena, const char *message, struct str before, struct str after)
{
	return str_format(arena, "%s\nconfig %s to %s", message, digest_of(arena, before),
			  digest_of(arena, after));
}

bool lessons_explain(struct arena *arena, const struct repo *repo, struct str before, struct str after)
{
	struct strings reached = strings_of(arena, WORDS(digest_of(arena, before)));
	const char *goal = digest_of(arena, after);
	struct journal_scan scan = { 0 };
	journal_open(arena, repo, &scan.rest, NULL);
	for (struct journal_view record; journal_next(&scan, &record);) {
		struct str seal, from, to;
		if (!str_is(record.event, LESSON_EVENT) ||
		    !str_cut(str_of(journal_text(arena, record.message)), "\nconfig ", NULL, &seal) ||
		    !str_cut(seal, " to ", &from, &to) || !strings_have(&reached, str_dup(arena, from)))
			continue;
		if (str_is(to, goal))
			return true;
		strings_add(arena, &reached, str_dup(arena, to));
	}
	return false;
}
