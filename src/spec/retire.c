/* Whether a spec holds text that nobody asked to delete. */
#include "base/regex.h"
#include "spec/markdown.h"
#include "spec/merge.h"

enum form {
	SECTION,
	PURPOSE,
	TITLE,
	HTML_HEADING,
	UNDERLINE,
	HEADING,
	HIGH_HEADING,
	SCENARIO,
	OPENS_BLOCK,
	TABLE_OR_HTML,
	FORMS,
};

static const char *const patterns[FORMS] = {
	[SECTION] = "^ {0,3}##\\s.",
	[PURPOSE] = "(?i)^ {0,3}##\\s+purpose\\s*$",
	[TITLE] = "^ {0,3}#\\s.",
	[HTML_HEADING] = "(?i)^ {0,3}<h[1-6]\\b",
	[UNDERLINE] = "^ {0,3}(?:=+|-+)\\s*$",
	[HEADING] = "(?i)^ {0,3}#{1,6}(?:[ \\t]|$)|^\\s*<h[1-6]\\b",
	[HIGH_HEADING] = "^ {0,3}#{1,3}(?:[ \\t]|$)",
	[SCENARIO] = "(?i)^ {0,3}####\\s+scenario:",
	[OPENS_BLOCK] = "^ {0,3}(?:[<>|]|(?:[-*_][ \\t]*){3,}$|(?:[-*+]|\\d{1,9}[.)])(?:[ \\t]|$))",
	[TABLE_OR_HTML] = "^\\s*[|<]",
};

struct audit {
	struct regex *forms[FORMS];
	const struct markdown *text;
};

/* Where a line of a requirement stands. */
struct position {
	enum {
		STATEMENT,
		SCENARIO_START,
		STEPS,
		AFTER_STEPS
	} part;
	size_t item_column; /* at which the text of the open list item starts; 0 outside one */
	bool in_paragraph;
};

static bool has_form(const struct audit *audit, enum form form, struct str line)
{
	return regex_test(audit->forms[form], line);
}

static bool is_blank(const struct audit *audit, size_t at)
{
	return !markdown_trim(audit->text->lines.items[at].text).len;
}

static size_t extra_in_head(const struct audit *audit, size_t end)
{
	bool in_purpose = false, has_title = false;
	for (size_t at = 0; at < end; at++) {
		const struct markdown_line *line = &audit->text->lines.items[at];
		struct str text = line->fenced ? str_of("```") : line->text;
		bool is_extra = !in_purpose;
		if (has_form(audit, SECTION, text)) {
			in_purpose = has_form(audit, PURPOSE, text);
			is_extra = !in_purpose;
		} else if (has_form(audit, TITLE, text)) {
			is_extra = has_title || in_purpose;
			has_title = true;
		} else if (has_form(audit, HTML_HEADING, text) ||
			   (at && !is_blank(audit, at - 1) && has_form(audit, UNDERLINE, text))) {
			is_extra = true;
		}
		if (is_extra && !is_blank(audit, at))
			return at + 1;
	}
	return 0;
}

static struct str from_column(struct str line, size_t column)
{
	size_t len = 0;
	while (markdown_width(str_take(line, len)) < column)
		len++;
	return str_drop(line, len);
}

/* For a line that continues no list item. */
static bool starts_extra(const struct audit *audit, struct position *position, struct str line)
{
	struct str rest = line;
	markdown_skip_space(&rest);
	bool is_item = markdown_skip_list_marker(&rest) && markdown_skip_space(&rest);
	position->item_column = is_item ? markdown_width(str_take(line, line.len - rest.len)) : 0;
	position->in_paragraph = is_item;
	if (has_form(audit, SCENARIO, line)) {
		position->part = SCENARIO_START;
		return false;
	}
	if (position->part == STATEMENT)
		return has_form(audit, TABLE_OR_HTML, line);
	if (!is_item || position->part == AFTER_STEPS)
		return true;
	position->part = STEPS;
	return false;
}

static bool is_extra(const struct audit *audit, struct position *position, size_t at, bool may_underline)
{
	const struct markdown_line *line = &audit->text->lines.items[at];
	if (is_blank(audit, at)) {
		*position = (struct position){ position->part == STEPS ? AFTER_STEPS : position->part };
		return false;
	}
	bool in_item =
		position->item_column && markdown_width(markdown_indent(line->text)) >= position->item_column;
	if (line->fenced) {
		*position = (struct position){ position->part, in_item ? position->item_column : 0 };
		return false;
	}
	struct str content = in_item ? from_column(line->text, position->item_column) : line->text;
	if (has_form(audit, HIGH_HEADING, line->text) ||
	    (may_underline && has_form(audit, UNDERLINE, content)))
		return true;
	bool is_prose = !has_form(audit, OPENS_BLOCK, content);
	bool wraps_step = position->in_paragraph && position->part == STEPS && is_prose;
	if ((!in_item && !wraps_step) || has_form(audit, HEADING, content))
		return starts_extra(audit, position, line->text);
	position->in_paragraph = is_prose;
	return false;
}

static size_t first_text(const struct audit *audit, size_t from, size_t to)
{
	for (size_t at = from; at < to; at++)
		if (!is_blank(audit, at))
			return at + 1;
	return 0;
}

int spec_first_extra_line(struct arena *arena, const struct spec_file *spec)
{
	struct audit audit = { .text = spec->text };
	for (size_t i = 0; i < FORMS; i++)
		audit.forms[i] = regex_builtin(arena, patterns[i]);
	size_t start = markdown_find_section(spec->text, 0, "Requirements");
	size_t section_end = markdown_next_section(spec->text, start), end = section_end;
	size_t extra = first_text(&audit, section_end, spec->text->lines.len);
	for (size_t i = spec->requirements.len; !extra && i--;) {
		size_t body = (size_t)spec->requirements.items[i].line;
		struct position position = { STATEMENT };
		for (size_t at = body; !extra && at < end; at++)
			if (is_extra(&audit, &position, at, at > body && !is_blank(&audit, at - 1)))
				extra = at + 1;
		end = body - 1;
	}
	if (!extra)
		extra = first_text(&audit, start + 1, end);
	return (int)(extra ? extra : extra_in_head(&audit, start));
}
