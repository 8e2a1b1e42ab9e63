#include "spec/parse.h"

#include <ctype.h>

#include "spec/report.h"

const char *const spec_operation_names[] = { [SPEC_RENAMED] = "RENAMED",
					     [SPEC_REMOVED] = "REMOVED",
					     [SPEC_MODIFIED] = "MODIFIED",
					     [SPEC_ADDED] = "ADDED",
					     [SPEC_CURRENT] = "requirement" };

enum spec_operation spec_section_operation(struct str title)
{
	for (enum spec_operation operation = SPEC_RENAMED; operation < SPEC_CURRENT; operation++) {
		struct str rest = title;
		if (markdown_skip_word(&rest, spec_operation_names[operation]) &&
		    markdown_is_word(rest, " Requirements"))
			return operation;
	}
	return SPEC_CURRENT;
}

bool spec_has_delta_section(const struct markdown *text)
{
	vec_each(line, &text->lines)
		if (line->level == 2 && spec_section_operation(line->title) != SPEC_CURRENT)
			return true;
	return false;
}

static struct str without_closing_hashes(struct str title)
{
	size_t end = title.len;
	while (end && isblank((unsigned char)title.ptr[end - 1]))
		end--;
	while (end && title.ptr[end - 1] == '#')
		end--;
	return markdown_trim(end && isblank((unsigned char)title.ptr[end - 1]) ? str_take(title, end)
									       : title);
}

bool spec_is_requirement(const struct markdown_line *line, struct str *name)
{
	struct str rest = line->text;
	if (line->fenced || !rest.len || rest.ptr[0] != '#' || !str_skip(&rest, "###"))
		return false;
	markdown_skip_space(&rest);
	if (!markdown_skip_word(&rest, "Requirement:") || !rest.len)
		return false;
	markdown_skip_space(&rest);
	if (name)
		*name = without_closing_hashes(rest);
	return true;
}

/* The name in a header that is quoted, as in a list; NULL if `rest` is none. */
static const char *quoted_name(struct arena *arena, struct str rest)
{
	markdown_skip_space(&rest);
	str_skip(&rest, "`");
	if (!str_skip(&rest, "###"))
		return NULL;
	markdown_skip_space(&rest);
	if (!str_skip(&rest, "Requirement:") || !rest.len)
		return NULL;
	rest = markdown_trim(rest);
	rest.len -= rest.len > 1 && str_ends(rest, "`");
	return str_dup(arena, without_closing_hashes(rest));
}

static bool skip_bullet(struct str *line)
{
	markdown_skip_space(line);
	bool found = str_skip(line, "-") || str_skip(line, "*") || str_skip(line, "+");
	markdown_skip_space(line);
	return found;
}

static bool has_normative_word(struct str text)
{
	for (size_t start = 0, end = 0; start < text.len; start = ++end) {
		while (end < text.len && is_name_char(text.ptr[end]))
			end++;
		struct str word = { text.ptr + start, end - start };
		if (word.len >= strlen("MUST") && (str_is(word, "SHALL") || str_is(word, "MUST")))
			return true;
	}
	return false;
}

/* As in "**Priority**: high". */
static bool is_field(struct str line)
{
	struct str key, rest;
	return str_skip(&line, "**") && str_cut(line, "*", &key, &rest) && key.len && str_starts(rest, "*:");
}

/* Fields stand in for the text only where there is no other. */
static void read_statement(const struct markdown *text, size_t from, size_t to, struct spec_requirement *into)
{
	bool has_prose = false, normative_prose = false, normative_field = false;
	for (size_t at = from; at < to && !text->lines.items[at].level; at++) {
		struct str line = markdown_trim(text->lines.items[at].text);
		if (text->lines.items[at].fenced || !line.len)
			continue;
		into->has_text = true;
		if (is_field(line)) {
			normative_field = normative_field || has_normative_word(line);
		} else {
			has_prose = true;
			normative_prose = normative_prose || has_normative_word(line);
		}
	}
	into->is_normative = has_prose ? normative_prose : normative_field;
}

static void read_scenarios(struct arena *arena, const struct markdown *text, size_t from, size_t to,
			   struct spec_requirement *into)
{
	for (size_t at = from; at < to; at++) {
		if (text->lines.items[at].level != 4)
			continue;
		struct str title = without_closing_hashes(text->lines.items[at].title);
		markdown_skip_word(&title, "Scenario:");
		size_t end = markdown_section_end(text, at, 4);
		struct str body = markdown_span(text, at + 1, end < to ? end : to);
		vec_push(arena, &into->scenarios,
			 { str_dup(arena, markdown_trim(title)), (int)at + 1, !markdown_trim(body).len });
	}
}

static void read_block(struct arena *arena, struct spec_file *file, enum spec_operation operation, size_t at,
		       struct str name)
{
	const struct markdown *text = file->text;
	size_t end = at + 1;
	while (end < text->lines.len && text->lines.items[end].level != 2 &&
	       !spec_is_requirement(&text->lines.items[end], NULL))
		end++;
	struct spec_requirement requirement = { operation, str_dup(arena, name), .line = (int)at + 1 };
	if (operation != SPEC_REMOVED) {
		requirement.block = markdown_trim_end(markdown_span(text, at, end));
		read_statement(text, at + 1, end, &requirement);
		read_scenarios(arena, text, at + 1, end, &requirement);
	}
	vec_push(arena, &file->requirements, requirement);
}

struct spec_file spec_parse_main(struct arena *arena, const char *capability, const char *path,
				 struct str source)
{
	struct spec_file file = { capability, path, .text = markdown_read(arena, source) };
	size_t start = markdown_find_section(file.text, 0, "Requirements");
	size_t end = markdown_next_section(file.text, start);
	struct str name;
	for (size_t at = start + 1; at < end; at++)
		if (spec_is_requirement(&file.text->lines.items[at], &name))
			read_block(arena, &file, SPEC_CURRENT, at, name);
	return file;
}

struct delta_reader {
	struct spec_reporter to;
	struct spec_file *file;
	struct spec_requirement rename; /* its old name is set while a FROM waits for its TO */
};

static void abandon_rename(struct delta_reader *reader)
{
	if (reader->rename.old_name)
		spec_report(&reader->to, SPEC_RULE_ERROR, reader->rename.line,
			    "Follow it with: - TO: `### Requirement: New name`",
			    "the renaming of '%s' has no TO line", reader->rename.old_name);
	reader->rename.old_name = NULL;
}

static void read_rename(struct delta_reader *reader, struct str line, int number)
{
	skip_bullet(&line);
	bool is_from = str_skip(&line, "FROM:");
	const char *name = is_from || str_skip(&line, "TO:") ? quoted_name(reader->to.arena, line) : NULL;
	if (!name)
		return;
	if (is_from) {
		abandon_rename(reader);
		reader->rename = (struct spec_requirement){ SPEC_RENAMED, .old_name = name, .line = number };
	} else if (reader->rename.old_name) {
		reader->rename.name = name;
		vec_push(reader->to.arena, &reader->file->requirements, reader->rename);
		reader->rename.old_name = NULL;
	} else {
		spec_report(&reader->to, SPEC_RULE_ERROR, number,
			    "Put this above it: - FROM: `### Requirement: Old name`",
			    "the renaming to '%s' has no FROM line", name);
	}
}

static void read_delta_line(struct delta_reader *reader, enum spec_operation operation, size_t at)
{
	struct arena *arena = reader->to.arena;
	const struct markdown_line *line = &reader->file->text->lines.items[at];
	struct str name, rest = line->text;
	if (operation == SPEC_RENAMED) {
		read_rename(reader, rest, (int)at + 1);
	} else if (!spec_is_requirement(line, &name)) {
		const char *listed =
			operation == SPEC_REMOVED && skip_bullet(&rest) ? quoted_name(arena, rest) : NULL;
		if (listed)
			vec_push(arena, &reader->file->requirements,
				 { SPEC_REMOVED, listed, .line = (int)at + 1 });
	} else if (operation == SPEC_CURRENT) {
		spec_report(&reader->to, SPEC_RULE_WARNING, (int)at + 1,
			    "Move it under '## ADDED Requirements', or MODIFIED or REMOVED.",
			    "requirement '%.*s' is in no delta section, so it would not be applied",
			    STR_ARG(name));
	} else {
		read_block(arena, reader->file, operation, at, name);
	}
}

struct spec_file spec_parse_delta(struct arena *arena, const char *capability, const char *path,
				  struct str source)
{
	struct spec_file file = { capability, path, .text = markdown_read(arena, source) };
	struct delta_reader reader = { { arena, &file.flaws, path }, &file };
	enum spec_operation operation = SPEC_CURRENT;
	for (size_t at = 0; at < file.text->lines.len; at++) {
		const struct markdown_line *line = &file.text->lines.items[at];
		if (line->level == 2 && !line->bare) {
			abandon_rename(&reader);
			operation = spec_section_operation(line->title);
		} else if (!line->fenced) {
			read_delta_line(&reader, operation, at);
		}
	}
	abandon_rename(&reader);
	return file;
}

const struct spec_requirement *spec_find_requirement(const struct spec_file *file,
						     enum spec_operation operation, const char *name)
{
	vec_each(requirement, &file->requirements)
		if (requirement->operation == operation && same(requirement->name, name))
			return requirement;
	return NULL;
}
