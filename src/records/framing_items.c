#include "records/framing_items.h"

#include "base/hash.h"
#include "base/json_edit.h"
#include "base/text.h"
#include "spec/markdown.h"
#include "spec/tasks.h"

#define MAX_FEATURES 1000

static const char *key_of(struct arena *arena, const char *before, const struct work_item *item)
{
	const char *command = item->acceptance ? item->acceptance : "";
	return str_format(arena, "%.16s",
			  hash_words(arena, WORDS(before, item->title, item->details, command)));
}

/* Items of one text are told apart by a chain of keys, and `last_keys` has the end of each chain. */
static void add_item(struct arena *arena, struct framing *framing, struct work_item item)
{
	item.key = key_of(arena, "", &item);
	void **last = table_put(arena, &framing->last_keys, str_of(item.key));
	if (*last)
		item.key = key_of(arena, *last, &item);
	*last = str_dup(arena, str_of(item.key));
	vec_push(arena, &framing->items, item);
}

/* `run: COMMAND`, also as a list item, in capitals or in backticks. */
static const char *script_of(struct arena *arena, struct str line)
{
	struct str rest = line = str_trim(line);
	if (markdown_skip_list_marker(&rest) && markdown_skip_space(&rest))
		line = rest;
	if (line.len > 2 && str_starts(line, "`") && str_ends(line, "`"))
		line = str_take(str_drop(line, 1), line.len - 2);
	if (!markdown_skip_word(&line, "run:"))
		return NULL;
	line = str_trim(line);
	if (line.len > 2 && str_starts(line, "`") && str_ends(line, "`"))
		line = str_take(str_drop(line, 1), line.len - 2);
	return line.len ? str_dup(arena, line) : NULL;
}

/* Takes the lines that are indented under a task off `*rest`. */
static void read_details(struct arena *arena, struct str *rest, size_t indent, struct work_item *item)
{
	struct buf details = { .arena = arena };
	struct strings scripts = { 0 };
	struct spec_task task;
	for (struct str ahead = *rest, line; str_next_line(&ahead, &line); *rest = ahead) {
		if (!str_trim(line).len)
			continue;
		if (markdown_width(markdown_indent(line)) <= indent || spec_parse_task(line, &task))
			break;
		const char *script = script_of(arena, line);
		if (script)
			strings_add(arena, &scripts, script);
		buf_printf(&details, "%.*s\n", STR_ARG(str_trim(line)));
	}
	item->details = buf_cstr(&details);
	item->script = scripts.len ? strings_join(arena, &scripts, "\n") : NULL;
}

void framing_read_tasks(struct arena *arena, struct framing *framing, const char *path, struct str text)
{
	struct spec_task task;
	for (struct str rest = str_without_bom(text), line; str_next_line(&rest, &line);) {
		if (!spec_parse_task(line, &task))
			continue;
		struct work_item item = { .title = str_dup(arena, task.text),
					  .ticked = task.done,
					  .file = path,
					  .mark_at = (size_t)(task.box.ptr - text.ptr),
					  .mark_len = task.box.len };
		read_details(arena, &rest, markdown_width(markdown_indent(line)), &item);
		add_item(arena, framing, item);
	}
}

static void add_flaw(struct arena *arena, struct framing *framing, const char *path, const char *message)
{
	vec_push(
		arena, &framing->flaws,
		{ "features", path, 0, message,
		  "Write [{\"id\": TEXT, \"description\": TEXT, \"acceptance\": COMMAND, \"passes\": false}, ...]." });
}

static const char *text_of(struct arena *arena, const struct json_span *feature, const char *key)
{
	const struct json_span *member = json_member(feature, key);
	if (member && json_object_is_type(member->value, json_type_int))
		return same(key, "id") ? json_compact(arena, member->value) : NULL;
	return member && str_trim(str_of(json_string(member->value))).len ? json_string(member->value) : NULL;
}

void framing_read_features(struct arena *arena, struct framing *framing, const char *path, struct str text)
{
	struct error err;
	const struct json_span *list = json_outline(arena, text, &err);
	if (json_member(list, "features"))
		list = json_member(list, "features");
	if (!list || !json_length(list->value) || list->children.len > MAX_FEATURES) {
		add_flaw(arena, framing, path,
			 list ? "it must list from 1 to 1,000 features"
			      : str_format(arena, "%s", err.message));
		return;
	}
	struct strings ids = { 0 };
	vec_each(feature, &list->children) {
		const char *id = text_of(arena, feature, "id"),
			   *description = text_of(arena, feature, "description");
		const char *acceptance = text_of(arena, feature, "acceptance");
		const struct json_span *passes = json_member(feature, "passes");
		bool has_flag = passes && json_object_is_type(passes->value, json_type_boolean);
		const char *fault = !id			     ? "has no 'id'"
				    : strings_have(&ids, id) ? "repeats an 'id'"
				    : !description	     ? "has no 'description'"
				    : !acceptance	     ? "has no 'acceptance' command"
				    : !has_flag		     ? "has no 'passes': false"
							     : NULL;
		if (fault) {
			add_flaw(arena, framing, path,
				 str_format(arena, "feature %td %s", feature - list->children.items + 1,
					    fault));
			continue;
		}
		strings_add(arena, &ids, id);
		add_item(arena, framing,
			 (struct work_item){ .title = str_format(arena, "%s %s", id,
								 text_line(arena, str_of(description), 100)),
					     .details = description,
					     .acceptance = acceptance,
					     .ticked = json_object_get_boolean(passes->value),
					     .file = path,
					     .mark_at = passes->value_start,
					     .mark_len = passes->end - passes->value_start });
	}
}
