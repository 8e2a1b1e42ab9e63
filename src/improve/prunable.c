#include "improve/prunable.h"

#include <strings.h>

#include "base/path.h"
#include "base/regex.h"
#include "sensors/trace.h"
#include "spec/markdown.h"

static const char safety_words[] =
	"(?i)(?<![a-z])(un)?(safe(ty|guards?)?|security|guard(rail)?s?|secrets?|permissions?|forbidden|danger(ous)?|deny)(?![a-z])";

static const char *stem(struct arena *arena, struct str path)
{
	const char *whole = str_dup(arena, path);
	return str_dup(arena, str_take(path, path.len - strlen(path_extension(whole))));
}

static const struct prunable *named(const struct prunables *all, struct str name)
{
	vec_each(component, all)
		if (strlen(component->name) == name.len && !strncasecmp(component->name, name.ptr, name.len))
			return component;
	return NULL;
}

static void add(struct arena *arena, struct prunables *all, struct prunable component)
{
	const char *name = component.name;
	for (int number = 2; named(all, str_of(component.name)); number++)
		component.name = str_format(arena, "%s-%d", name, number);
	vec_push(arena, all, component);
}

/* By its name or one of its headings. */
static bool speaks_of_safety(struct arena *arena, const char *name, struct str text)
{
	struct regex *safety = regex_builtin(arena, safety_words);
	const struct markdown *page = markdown_split(arena, text);
	vec_each(line, &page->lines)
		if (line->level && regex_test(safety, line->title))
			return true;
	return regex_test(safety, str_of(name));
}

static bool starts_rule(const struct markdown_line *line)
{
	return line->level == 1 && str_starts(line->title, HARNESS_RULE_TITLE);
}

static void add_sections(struct arena *arena, struct prunables *all, struct prunable file)
{
	const struct markdown *page = markdown_split(arena, file.text);
	const struct markdown_line *lines = page->lines.items;
	size_t count = page->lines.len;
	for (size_t at = 0, end = 1; at < count; at = end++) {
		struct prunable section = file;
		const char *slug = lines[at].level == 2 ? trace_slug(arena, lines[at].title, false) : "";
		if (starts_rule(&lines[at])) {
			while (end < count && !starts_rule(&lines[end]))
				end++;
			section.name = str_format(
				arena, "rules/%s",
				stem(arena, str_drop(lines[at].title, strlen(HARNESS_RULE_TITLE))));
		} else if (*slug) {
			end = markdown_section_end(page, at, 2);
			section.name = str_format(arena, "%s/%s", file.name, slug);
		} else {
			continue;
		}
		const char *stop = end < count ? lines[end].text.ptr : file.text.ptr + file.text.len;
		section.section = section.text =
			(struct str){ lines[at].text.ptr, (size_t)(stop - lines[at].text.ptr) };
		section.bytes = section.text.len;
		section.guards = speaks_of_safety(arena, section.name, section.text);
		add(arena, all, section);
	}
}

static void add_skill_file(struct arena *arena, struct prunables *all, const struct harness_file *file)
{
	struct str inside = { 0 }, name = { 0 };
	str_cut(str_drop(str_of(file->path), strlen("skills/")), "/", &name, &inside);
	const char *folder = str_format(arena, "skills/%.*s", STR_ARG(name));
	if (!all->len || !same(all->items[all->len - 1].path, folder))
		add(arena, all,
		    (struct prunable){ folder, folder, PART_SKILL,
				       .guards = speaks_of_safety(arena, folder, str_of("")) });
	struct prunable *skill = &all->items[all->len - 1];
	skill->bytes += file->text.len;
	if (str_is(inside, "SKILL.md"))
		skill->text = file->text;
}

/* A hook that runs before a tool may refuse it. */
static bool may_deny(struct arena *arena, struct str hook)
{
	return regex_test(regex_builtin(arena, "(?i)deny|(before|pre).?tool"), hook);
}

struct prunables prunables_of(struct arena *arena, const struct harness *harness)
{
	struct prunables all = { 0 };
	vec_each(file, harness) {
		enum harness_part part = harness_part_of(file->path);
		if (part == PART_SKILL) {
			add_skill_file(arena, &all, file);
			continue;
		}
		bool is_prose = part <= PART_TOOLS;
		struct prunable component = { part == PART_SCRIPT ? file->path
								  : stem(arena, str_of(file->path)),
					      file->path, part, .text = file->text, .bytes = file->text.len };
		component.guards =
			speaks_of_safety(arena, component.name, is_prose ? file->text : str_of("")) ||
			(part == PART_HOOK && may_deny(arena, file->text));
		add(arena, &all, component);
		if (is_prose && part != PART_GUARDRAILS)
			add_sections(arena, &all, component);
	}
	/* What a safety rule runs is part of it. */
	vec_each(script, &all)
		vec_each(guard, &all)
			if (script->part == PART_SCRIPT && guard->guards &&
			    (guard->part == PART_HOOK || guard->part == PART_GUARDRAILS))
				script->guards |= str_contains(guard->text, path_name(script->path));
	return all;
}

const struct prunable *prunables_find(const struct prunables *all, const char *typed)
{
	struct str name = str_of(typed);
	if (str_ends(name, "/"))
		name.len--;
	const struct prunable *found = named(all, name);
	if (found)
		return found;
	size_t matches = 0;
	vec_each(component, all) {
		if (!strcasecmp(component->path, typed))
			return component;
		if (!strcasecmp(path_name(component->name), typed) && !matches++)
			found = component;
	}
	return matches == 1 ? found : NULL;
}

struct harness prunable_removed(struct arena *arena, const struct harness *harness,
				const struct prunable *component)
{
	if (!component->section.ptr)
		return harness_with(arena, harness, component->path, NULL);
	struct str whole = harness_find(harness, component->path)->text;
	size_t start = (size_t)(component->section.ptr - whole.ptr);
	struct buf rest = { .arena = arena };
	buf_add(&rest, str_take(whole, start));
	buf_add(&rest, str_drop(whole, start + component->section.len));
	struct str text = buf_str(&rest);
	return harness_with(arena, harness, component->path, str_trim(text).len ? &text : NULL);
}
