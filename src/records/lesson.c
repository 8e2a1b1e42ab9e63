#include "records/lesson.h"

#include "base/file.h"

#define MARK " <!-- learned "

const char *const lesson_kind_names[] = { "map", "rule", "check" };

const char *lesson_map_line(struct arena *arena, const struct lesson *lesson)
{
	bool named_by_origin = same(lesson->id, lesson->origin);
	return str_format(arena, "- %s" MARK "%s from %s%s%s -->", lesson->why, lesson->since, lesson->origin,
			  named_by_origin ? "" : " as ", named_by_origin ? "" : lesson->id);
}

void lessons_read_map(struct arena *arena, struct str map, struct lessons *lessons)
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
		lessons_read_map(arena, map, &lessons);
	return lessons;
}
