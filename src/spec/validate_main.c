/* What makes a main spec valid. */
#include "base/regex.h"
#include "base/table.h"
#include "spec/parse.h"
#include "spec/validate.h"

bool spec_is_valid(const struct findings *findings)
{
	return !spec_first_finding(findings, SPEC_RULE_ERROR) &&
	       !spec_first_finding(findings, SPEC_RULE_WARNING);
}

/* At any level; the number of lines if there is none. */
static size_t find_heading(const struct markdown *text, const char *title)
{
	size_t at = 0;
	while (at < text->lines.len && !markdown_is_word(text->lines.items[at].title, title))
		at++;
	return at;
}

static struct str section_body(const struct markdown *text, size_t at)
{
	if (at == text->lines.len)
		return str_of("");
	size_t end = markdown_section_end(text, at, text->lines.items[at].level);
	return markdown_trim(markdown_span(text, at + 1, end));
}

struct str spec_purpose(const struct markdown *text)
{
	return section_body(text, find_heading(text, "Purpose"));
}

/* The next heading right below `parent` in the outline, after `previous`, which may be `parent`; else 0. */
static size_t next_child(const struct markdown *text, size_t parent, size_t previous)
{
	const struct markdown_line *lines = text->lines.items;
	for (size_t at = previous + 1; at < text->lines.len; at++)
		if (lines[at].level && !lines[at].bare &&
		    (previous == parent || lines[at].level <= lines[previous].level))
			return lines[at].level > lines[parent].level ? at : 0;
	return 0;
}

static bool has_scenario(const struct markdown *text, size_t requirement)
{
	for (size_t at = requirement; (at = next_child(text, requirement, at));)
		if (section_body(text, at).len)
			return true;
	return false;
}

static void check_outline(const struct spec_reporter *to, const struct markdown *text, size_t section)
{
	if (!next_child(text, section, section))
		spec_report(to, SPEC_RULE_ERROR, (int)section + 1,
			    "Add '### Requirement: NAME' with a scenario.", "the spec has no requirement");
	for (size_t at = section; (at = next_child(text, section, at));)
		if (!has_scenario(text, at))
			spec_report(
				to, SPEC_RULE_ERROR, (int)at + 1,
				spec_is_requirement(&text->lines.items[at], NULL)
					? "Add '#### Scenario: NAME' with its steps."
					: "Every heading here counts as a requirement: remove it, or give it a scenario.",
				"'%.*s' has no scenario", STR_ARG(text->lines.items[at].title));
}

static bool is_delta_title(struct str title)
{
	for (enum spec_operation operation = SPEC_RENAMED; operation < SPEC_CURRENT; operation++) {
		struct str rest = title;
		if (markdown_skip_word(&rest, spec_operation_names[operation]) &&
		    markdown_skip_space(&rest) && markdown_is_word(rest, "Requirements"))
			return true;
	}
	return false;
}

void spec_validate_layout(const struct spec_reporter *to, const struct markdown *text)
{
	size_t first = text->has_bom; /* in this check, OpenSpec takes a BOM for text */
	size_t start = markdown_find_section(text, first, "Requirements");
	size_t end = markdown_next_section(text, start);
	struct table names = { 0 };
	for (size_t at = first; at < text->lines.len; at++) {
		const struct markdown_line *line = &text->lines.items[at];
		struct str name;
		if (line->level == 2 && is_delta_title(line->title))
			spec_report(to, SPEC_RULE_ERROR, (int)at + 1,
				    "Remove the heading; a main spec has one '## Requirements'.",
				    "'%.*s' belongs in a change", STR_ARG(line->title));
		if (line->level != 3 || !spec_is_requirement(line, &name))
			continue;
		char *copy = str_dup(to->arena, name);
		if (at < start || at > end)
			spec_report(to, SPEC_RULE_ERROR, (int)at + 1, "Move it under '## Requirements'.",
				    "requirement '%s' is outside the Requirements section", copy);
		else if (table_get(&names, str_of(copy)))
			spec_report(to, SPEC_RULE_ERROR, (int)at + 1, "Rename one of them, or join them.",
				    "two requirements are named '%s'", copy);
		else
			*table_put(to->arena, &names, str_of(copy)) = copy;
	}
}

static bool is_placeholder(struct arena *arena, struct str purpose)
{
	const struct markdown *text = markdown_split(arena, purpose);
	struct buf unfenced = { .arena = arena };
	vec_each(line, &text->lines)
		if (!line->fenced)
			buf_printf(&unfenced, "%.*s\n", STR_ARG(line->text));
	struct str prose = markdown_trim(buf_str(&unfenced)), rest;
	if (str_cut(prose, SPEC_PLACEHOLDER_START, NULL, &rest) && str_contains(rest, SPEC_PLACEHOLDER_END))
		return true;
	rest = prose;
	if (!markdown_skip_word(&rest, "TBD") && !markdown_skip_word(&rest, "TODO"))
		return false;
	if (str_starts(prose, "TBD") || str_starts(prose, "TODO"))
		return !regex_test(regex_builtin(arena, "(*UTF)\\A[\\pL\\pN\\pM_]"),
				   markdown_take_character(&rest));
	/* In another case it may be a word of the text, as in "Todo lists are shared". */
	rest = str_drop(rest, markdown_indent(rest).len);
	return !rest.len || str_among(markdown_take_character(&rest),
				      "\n : - . , ; ( ) [ ] { } \xE2\x80\x93 \xE2\x80\x94");
}

static void check_purpose(const struct spec_reporter *to, const struct markdown *text)
{
	struct str purpose = spec_purpose(text);
	int line = (int)find_heading(text, "Purpose") + 1;
	const char *fix = "Say in 50 characters or more what this capability is for.";
	if (is_placeholder(to->arena, purpose))
		spec_report(to, SPEC_RULE_WARNING, line, fix, "the Purpose is a placeholder");
	else if (markdown_length(purpose) < SPEC_MIN_PURPOSE)
		spec_report(to, SPEC_RULE_WARNING, line, fix, "the Purpose is too short");
}

void spec_validate_statement(const struct spec_reporter *to, const struct spec_requirement *requirement)
{
	if (!requirement->is_normative)
		spec_report(to, requirement->has_text ? SPEC_RULE_WARNING : SPEC_RULE_ERROR,
			    requirement->line,
			    "Under its heading, say what the system SHALL or MUST do, in those capitals.",
			    "requirement '%s' has no %s", requirement->name,
			    requirement->has_text ? "SHALL or MUST" : "text");
}

void spec_validate_main(struct arena *arena, const struct spec_file *spec, struct findings *findings)
{
	struct spec_reporter to = { arena, findings, spec->path };
	size_t section = find_heading(spec->text, "Requirements");
	if (spec->unreadable) {
		spec_report(&to, SPEC_RULE_ERROR, 0, "Make it a readable file.",
			    "the spec cannot be read: %s", spec->unreadable);
	} else if (!spec_purpose(spec->text).len) {
		spec_report(&to, SPEC_RULE_ERROR, 1, "Add '## Purpose', and say what this capability is for.",
			    "the spec has no Purpose");
	} else if (section == spec->text->lines.len) {
		spec_report(&to, SPEC_RULE_ERROR, 1, "Put the requirements under '## Requirements'.",
			    "the spec has no Requirements section");
	} else {
		check_purpose(&to, spec->text);
		check_outline(&to, spec->text, section);
		spec_validate_layout(&to, spec->text);
		vec_each(requirement, &spec->requirements)
			spec_validate_statement(&to, requirement);
	}
}

bool spec_is_hollow(struct arena *arena, const struct spec_file *spec)
{
	struct findings layout = { 0 };
	size_t section = find_heading(spec->text, "Requirements");
	spec_validate_layout(&(struct spec_reporter){ arena, &layout }, spec->text);
	return !spec->requirements.len && !layout.len && spec_purpose(spec->text).len &&
	       section < spec->text->lines.len && !next_child(spec->text, section, section);
}
