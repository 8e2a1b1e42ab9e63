#include "spec/tasks.h"

#include <ctype.h>

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/table.h"
#include "spec/markdown.h"
#include "spec/metadata.h"
#include "spec/report.h"

#define CODE_INDENT 4

bool spec_parse_task(struct str line, struct spec_task *task)
{
	markdown_skip_space(&line);
	if (!markdown_skip_list_marker(&line))
		return false;
	markdown_skip_space(&line);
	if (!str_skip(&line, "["))
		return false;
	const char *inside = line.ptr;
	bool spaced = markdown_skip_space(&line);
	struct str mark = str_starts(line, "]") ? str_of("") : markdown_take_character(&line);
	markdown_skip_space(&line);
	if (markdown_length(mark) > 1 || !str_skip(&line, "]"))
		return false;
	*task = (struct spec_task){ markdown_is_word(mark, "x"),
				    { inside, (size_t)(line.ptr - 1 - inside) },
				    markdown_trim(line) };
	bool is_link = str_starts(line, "(") || str_starts(line, "[");
	return !is_link || (spaced && !mark.len);
}

/* `unread`, which may be NULL, hears if the lines cannot be relied on. */
static const struct markdown *read_lines(struct arena *arena, const struct spec_project *project,
					 const char *path, struct findings *unread)
{
	struct str source = { 0 };
	struct error err;
	bool was_read = spec_read(arena, project, path, &source, &err);
	const char *why = spec_why_unreadable(source, was_read ? NULL : &err);
	if (!why && str_contains(source, "\r") && !str_contains(source, "\n"))
		why = "its lines end in CR alone";
	if (why && unread)
		spec_report(&(struct spec_reporter){ arena, unread, path }, SPEC_RULE_TASKS, 0,
			    "Make it a readable file of UTF-8, with LF or CRLF.",
			    "the tasks cannot be read: %s", why);
	return markdown_split(arena, source);
}

static struct strings find_files(struct arena *arena, const struct spec_project *project,
				 const struct spec_change *change)
{
	const char *pattern = change->metadata->task_pattern;
	struct strings found = { 0 }, all = { 0 };
	if (pattern && !change->metadata->has_builtin_schema)
		all = spec_list_files(arena, project, change->path);
	vec_each(path, &all)
		if (glob_match(pattern, path_inside(change->path, *path)))
			strings_add(arena, &found, *path);
	const char *usual = path_join(arena, change->path, "tasks.md");
	if (!found.len && file_is_regular(path_join(arena, project->root, usual)))
		strings_add(arena, &found, usual);
	return found;
}

void spec_tasks_count(struct arena *arena, const struct spec_project *project, struct spec_change *change)
{
	struct spec_task task;
	change->task_files = find_files(arena, project, change);
	vec_each(path, &change->task_files) {
		const struct markdown *text = read_lines(arena, project, *path, &change->unread_tasks);
		vec_each(line, &text->lines)
			if (spec_parse_task(line->text, &task)) {
				change->tasks++;
				change->tasks_done += task.done;
			}
	}
}

/* What follows up to three spaces. */
static struct str unindented(struct str line)
{
	for (int i = 1; i < CODE_INDENT; i++)
		str_skip(&line, " ");
	return line;
}

static size_t front_matter_end(const struct markdown *text)
{
	if (!str_is(markdown_trim_end(str_without_bom(text->lines.items[0].text)), "---"))
		return 0;
	for (size_t at = 1; at < text->lines.len; at++)
		if (str_is(markdown_trim_end(text->lines.items[at].text), "---"))
			return at + 1;
	return 0;
}

/* Unlike those of a spec, these fences are indented by three spaces at most. Updates the one that is open. */
static bool is_fence(struct str line, struct str *open)
{
	line = unindented(line);
	if (!str_starts(line, "```") && !str_starts(line, "~~~"))
		return false;
	size_t len = 0;
	while (len < line.len && line.ptr[len] == line.ptr[0])
		len++;
	if (!open->len)
		*open = str_take(line, len);
	else if (*open->ptr == *line.ptr && len >= open->len && !markdown_trim(str_drop(line, len)).len)
		open->len = 0;
	return true;
}

/* 0 if there is none. */
static int first_list_item(const struct markdown *text)
{
	struct str fence = { 0 };
	bool in_comment = false;
	for (size_t at = front_matter_end(text); at < text->lines.len; at++) {
		struct str line = text->lines.items[at].text, rest = markdown_trim(line);
		if (!in_comment && (is_fence(line, &fence) || fence.len))
			continue;
		if (in_comment || str_skip(&rest, "<!--"))
			in_comment = !str_contains(rest, "-->");
		else if (markdown_skip_list_marker(&rest) && markdown_skip_space(&rest) &&
			 markdown_width(markdown_indent(line)) < CODE_INDENT)
			return (int)at + 1;
	}
	return 0;
}

static bool ends_word(struct str rest)
{
	return !rest.len || str_is(rest, "\r") || isblank((unsigned char)*rest.ptr);
}

/* At `## 2. Title` the group becomes "2"; at any other such heading, empty. */
static void follow_group(struct str line, struct str *group)
{
	line = unindented(line);
	if (!str_skip(&line, "##") || !ends_word(line))
		return;
	line = str_drop(line, markdown_indent(line).len);
	*group = markdown_take_digits(&line);
	if (!str_skip(&line, ".") || !ends_word(line))
		group->len = 0;
}

/* Such as 1.2, 1.2.3 or 1.2a; empty if the text starts with none. */
static struct str task_id(struct str text)
{
	struct str rest = text;
	size_t parts = 0;
	do {
		if (!markdown_take_digits(&rest).len)
			return str_of("");
		parts++;
	} while (str_skip(&rest, "."));
	while (rest.len && isalpha((unsigned char)*rest.ptr))
		rest = str_drop(rest, 1);
	struct str id = str_take(text, text.len - rest.len);
	return parts > 1 && (!rest.len || markdown_skip_space(&rest)) ? id : str_of("");
}

static struct str leading_number(struct str text)
{
	struct str number = markdown_take_digits(&text);
	while (number.len > 1 && *number.ptr == '0')
		number = str_drop(number, 1);
	return number;
}

static void check_numbers(const struct spec_reporter *to, const struct markdown *text)
{
	struct table seen = { 0 };
	struct str group = { 0 };
	struct spec_task task;
	for (size_t at = 0; at < text->lines.len; at++) {
		follow_group(text->lines.items[at].text, &group);
		if (!group.len || !spec_parse_task(text->lines.items[at].text, &task))
			continue;
		char *id = str_dup(to->arena, task_id(task.text));
		if (!*id)
			continue;
		if (!str_equal(leading_number(str_of(id)), leading_number(group)))
			spec_report(to, SPEC_RULE_WARNING, (int)at + 1,
				    "Renumber it, or move it to its group.", "task %s is in group %.*s", id,
				    STR_ARG(group));
		if (table_get(&seen, str_of(id)))
			spec_report(to, SPEC_RULE_WARNING, (int)at + 1, "Give each task a number of its own.",
				    "two tasks have the number %s", id);
		*table_put(to->arena, &seen, str_of(id)) = id;
	}
}

void spec_tasks_validate(struct arena *arena, const struct spec_project *project,
			 const struct spec_change *change, struct findings *findings)
{
	const char *pattern = change->metadata->task_pattern;
	vec_each(path, &change->task_files) {
		if (!pattern || !glob_match(pattern, path_inside(change->path, *path)))
			continue;
		const struct markdown *text = read_lines(arena, project, *path, NULL);
		struct spec_reporter to = { arena, findings, *path };
		int item = change->tasks ? 0 : first_list_item(text);
		if (item)
			spec_report(&to, SPEC_RULE_WARNING, item,
				    "Write each task as '- [ ] 1.1 What to do'.",
				    "this list has no checkbox, so the change has no task");
		if (change->metadata->has_builtin_schema)
			check_numbers(&to, text);
	}
}
