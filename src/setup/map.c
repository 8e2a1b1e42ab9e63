#include "setup/map.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"
#include "core/git.h"
#include "setup/detect.h"

/* Bytes for each list. With the fixed text they keep a map under 1,800 bytes, however large the project. */
#define STACK_BUDGET 100
#define LAYOUT_BUDGET 150
#define COMPONENTS_BUDGET 200
#define DOCS_BUDGET 260
#define PROTECTED_BUDGET 110
#define COMMAND_BUDGET 110

/* With more component folders than this, only those that have an AGENTS.md get a map. */
#define MOST_MAPS_UNASKED 30

static const char rules[] =
	"- Never skip, delete or weaken a test or a check to make it pass.\n"
	"- Done means that `rein check` passes and that new behaviour has a test.\n"
	"- If you are blocked, or a check is wrong, stop and say what you tried and what you need. Do not work "
	"around it.\n";

static const struct topic {
	const char *name, *pattern;
} topics[] = {
	{ "architecture", "architecture|design" },
	{ "decisions", "adrs?|decisions" },
	{ "conventions", "conventions|(?:code|coding)[-_]?(?:style|standards)|style[-_]?guide|style" },
	{ "contributing", "contributing|development|hacking" },
	{ "plans", "(?:exec-)?plans?|roadmap" },
	{ "glossary", "glossary" },
	{ "readme", "readme" },
};

struct mapper {
	struct arena *arena;
	const struct config *config;
	struct strings files;
	struct detection detected;
};

/* `text` as Markdown code on one line, which cannot close rein's block or open a comment. */
static const char *code(struct arena *arena, const char *text)
{
	struct str line = str_of(text_line(arena, str_of(text), 4096));
	line = regex_replace(arena, regex_builtin(arena, "<!--"), line, "<! --");
	if (!str_contains(line, "`"))
		return str_format(arena, "`%s`", line.ptr);
	return str_format(arena, "`` %s ``",
			  regex_replace(arena, regex_builtin(arena, "``+"), line, "`").ptr);
}

/* As many of `items` as fit in `budget` bytes, then how many did not. */
static const char *fitting(struct arena *arena, const struct strings *items, size_t budget)
{
	struct buf out = { .arena = arena };
	size_t left_out = 0;
	vec_each(item, items) {
		if (out.len + strlen(*item) > budget)
			left_out++;
		else
			buf_printf(&out, "%s%s", out.len ? ", " : "", *item);
	}
	if (left_out)
		buf_printf(&out, out.len ? " and %zu more" : "%zu, too long to name", left_out);
	return buf_cstr(&out);
}

static void put_list(struct buf *out, const char *title, const struct strings *items, size_t budget)
{
	if (items->len)
		buf_printf(out, "- %s: %s\n", title, fitting(out->arena, items, budget));
}

/* The names of the files below `folder`, from there. */
static struct strings files_in(const struct mapper *mapper, const char *folder)
{
	struct strings names = { 0 };
	vec_each(file, &mapper->files) {
		const char *name = path_inside(folder, *file);
		if (name && !same(name, "."))
			strings_add(mapper->arena, &names, name);
	}
	return names;
}

/* The component that detection sees in the same place: it knows what a config does not say. */
static const struct component *twin_of(const struct mapper *mapper, const struct component *component)
{
	const struct component *twin = NULL;
	vec_each(other, &mapper->detected.config.components)
		if (same(other->path, component->path) && (!twin || same(other->name, component->name)))
			twin = other;
	return twin;
}

static void put_stack(struct buf *out, const struct mapper *mapper, const char *folder)
{
	struct arena *arena = mapper->arena;
	struct regex *markup = regex_builtin(arena, "[<>`\\[\\]*@\\\\]");
	struct strings labels = { 0 };
	vec_each(component, &mapper->config->components) {
		if (!path_inside(folder, component->path))
			continue;
		const struct component *source = component->stack ? component : twin_of(mapper, component);
		struct str rest = regex_replace(arena, markup, str_of(source ? source->stack : NULL), "");
		for (struct str label; str_next(&rest, ',', &label);)
			if (str_trim(label).len)
				strings_add_new(arena, &labels,
						text_line(arena, str_trim(label), STACK_BUDGET));
	}
	put_list(out, "Stack", &labels, STACK_BUDGET);
}

struct subfolder {
	const char *name;
	size_t files;
};

static int by_size(const void *a, const void *b)
{
	const struct subfolder *x = a, *y = b;
	return x->files != y->files ? (x->files < y->files) - (x->files > y->files)
				    : strcmp(x->name, y->name);
}

/* The folders of `files` by name; if they do not all fit, the largest. */
static void put_layout(struct buf *out, const struct mapper *mapper, const struct strings *files)
{
	VEC(struct subfolder) found = { 0 };
	struct str last = { 0 }, name;
	size_t size = 0;
	vec_each(file, files) {
		if (!str_cut(str_of(*file), "/", &name, NULL) || str_starts(name, "."))
			continue;
		if (!found.len || !str_equal(name, last)) {
			vec_push(mapper->arena, &found,
				 { code(mapper->arena, str_format(mapper->arena, "%.*s/", STR_ARG(name))),
				   0 });
			size += name.len + strlen("`/`, ");
		}
		found.items[found.len - 1].files++;
		last = name;
	}
	if (found.len && size > LAYOUT_BUDGET)
		qsort(found.items, found.len, sizeof *found.items, by_size);
	struct strings names = { 0 };
	vec_each(subfolder, &found)
		strings_add(mapper->arena, &names, subfolder->name);
	put_list(out, "Layout", &names, LAYOUT_BUDGET);
}

static void put_docs(struct buf *out, const struct mapper *mapper, const struct strings *files)
{
	struct arena *arena = mapper->arena;
	struct strings links = { 0 };
	for (size_t i = 0; i < COUNT_OF(topics); i++) {
		struct regex *regex = regex_builtin(
			arena,
			str_format(
				arena,
				"(?i)\\A(?:(?:docs?/|\\.github/)?(?:%s)\\.(?:mdx?|rst|adoc)\\z|docs?/(?:%s)/)",
				topics[i].pattern, topics[i].pattern));
		struct str best = { 0 };
		vec_each(file, files) {
			struct regex_match match = { 0 };
			if (regex_next(regex, str_of(*file), &match) &&
			    (!best.len || match.groups[0].len < best.len))
				best = match.groups[0];
		}
		if (best.len)
			strings_add(arena, &links,
				    str_format(arena, "[%s](%.*s)", topics[i].name, STR_ARG(best)));
	}
	put_list(out, "Docs", &links, DOCS_BUDGET);
}

/* A command too long for the map is named, never cut: half a command would be run as it stands. */
static void put_setup(struct buf *out, const struct mapper *mapper, const char *folder)
{
	struct strings lines = { 0 };
	bool is_elsewhere = false;
	vec_each(component, &mapper->config->components) {
		const struct command *setup = component_command(component, "setup");
		if (setup && same(component->path, folder))
			strings_add(mapper->arena, &lines, setup->run);
		else if (setup)
			is_elsewhere = true;
	}
	if (!lines.len && !is_elsewhere)
		return;
	bool is_plain = lines.len == 1 && !strchr(lines.items[0], '\n') &&
			strlen(code(mapper->arena, lines.items[0])) <= COMMAND_BUDGET;
	bool is_all = !is_elsewhere || !same(folder, ".");
	buf_printf(out, "- Setup: %s\n",
		   is_plain && is_all ? code(mapper->arena, lines.items[0]) : "`rein run setup`");
}

static void put_one_test(struct buf *out, const struct mapper *mapper, const char *folder)
{
	struct strings lines = { 0 };
	bool has_test = false;
	vec_each(component, &mapper->config->components) {
		if (!same(component->path, folder))
			continue;
		const struct command *own = component_command(component, "test-one");
		const struct component *twin = twin_of(mapper, component);
		const char *line = twin ? mapper->detected.one_tests
						   .items[twin - mapper->detected.config.components.items]
					: NULL;
		line = own ? own->run : line;
		if (!own && !component_command(component, "test"))
			continue;
		has_test = true;
		if (line && strlen(code(mapper->arena, line)) <= COMMAND_BUDGET)
			strings_add_new(mapper->arena, &lines, code(mapper->arena, line));
	}
	put_list(out, "One test", &lines, COMMAND_BUDGET);
	if (has_test && !lines.len)
		buf_puts(out, "- Tests alone: `rein check test`\n");
}

static void put_protected(struct buf *out, const struct mapper *mapper)
{
	struct strings paths = { 0 };
	vec_each(rule, &mapper->config->rules)
		vec_each(path, &rule->patterns)
			if (rule->kind == RULE_PROTECT && **path != '!')
				strings_add_new(mapper->arena, &paths, code(mapper->arena, *path));
	buf_puts(out, "- Read but never change: `.harness/`, agent settings, CI workflows, linter configs, "
		      "`tests/acceptance/`, `.env` files");
	if (paths.len)
		buf_printf(out, "; by this project's rules, %s",
			   fitting(mapper->arena, &paths, PROTECTED_BUDGET));
	buf_puts(out, ".\n");
}

static const char *root_map(const struct mapper *mapper, const struct strings *folders, bool all_have_maps)
{
	struct buf out = { .arena = mapper->arena };
	struct strings names = { 0 };
	vec_each(folder, folders)
		strings_add(mapper->arena, &names, code(mapper->arena, *folder));
	buf_puts(&out, "## Project map\n\n");
	put_stack(&out, mapper, ".");
	put_layout(&out, mapper, &mapper->files);
	if (all_have_maps)
		put_list(&out, "Components, each with its commands in its own AGENTS.md", &names,
			 COMPONENTS_BUDGET);
	else
		buf_printf(
			&out,
			"- Components: %zu, in `%s`; `rein check --file PATH` checks those that a file touches\n",
			names.len, mapper->config->file);
	put_docs(&out, mapper, &mapper->files);
	put_setup(&out, mapper, ".");
	buf_puts(&out, "- Check: `rein check` (`--fast` leaves out build and tests)\n");
	put_one_test(&out, mapper, ".");
	buf_puts(&out, "\n## Rules\n\n");
	put_protected(&out, mapper);
	buf_puts(&out, rules);
	return buf_cstr(&out);
}

static const char *component_map(const struct mapper *mapper, const char *folder)
{
	struct arena *arena = mapper->arena;
	struct buf out = { .arena = arena }, check = { .arena = arena };
	struct strings needs = { 0 }, files = files_in(mapper, folder);
	buf_puts(&check, "rein check");
	vec_each(component, &mapper->config->components) {
		if (!same(component->path, folder))
			continue;
		buf_printf(&check, " --component %s", text_shell_quote(arena, component->name));
		vec_each(name, &component->needs) {
			const struct component *needed = config_component(mapper->config, *name);
			if (needed && !path_inside(needed->path, folder))
				strings_add_new(arena, &needs, code(arena, needed->path));
		}
	}
	buf_printf(
		&out,
		"## Map of %s\n\nRun commands in this folder. The rules in the root's AGENTS.md hold here too.\n\n",
		code(arena, folder));
	put_stack(&out, mapper, folder);
	put_layout(&out, mapper, &files);
	put_list(&out, "Depends on", &needs, COMPONENTS_BUDGET);
	put_docs(&out, mapper, &files);
	put_setup(&out, mapper, folder);
	buf_printf(&out, "- Check: %s\n", code(arena, buf_cstr(&check)));
	put_one_test(&out, mapper, folder);
	return buf_cstr(&out);
}

/*
 * Without the maps themselves, and without open changes, which come and go. If git fails, the map has only
 * what the config says.
 */
static struct strings project_files(struct arena *arena, const struct repo *repo)
{
	struct strings all = { 0 }, files = { 0 };
	git_files(arena, repo->root, &all, NULL);
	vec_each(file, &all)
		if (!same(path_name(*file), "AGENTS.md") && !path_inside("openspec/changes", *file))
			strings_add(arena, &files, *file);
	return files;
}

static bool holds_files(const struct mapper *mapper, const char *folder)
{
	vec_each(file, &mapper->files)
		if (!same(folder, *file) && path_inside(folder, *file))
			return true;
	return false;
}

struct maps map_render(struct arena *arena, const struct repo *repo, const struct config *config)
{
	struct mapper mapper = { arena, config, project_files(arena, repo) };
	detect_project(arena, repo, &mapper.detected, NULL);
	struct strings folders = { 0 };
	vec_each(component, &config->components)
		if (!same(component->path, ".") && holds_files(&mapper, component->path))
			strings_add_new(arena, &folders, component->path);

	struct maps maps = { 0 };
	bool are_few = folders.len <= MOST_MAPS_UNASKED;
	vec_push(arena, &maps, { "AGENTS.md", root_map(&mapper, &folders, are_few) });
	vec_each(folder, &folders) {
		const char *file = path_join(arena, *folder, "AGENTS.md");
		if (are_few || file_exists(repo_path(arena, repo, file)))
			vec_push(arena, &maps, { file, component_map(&mapper, *folder) });
	}
	return maps;
}
