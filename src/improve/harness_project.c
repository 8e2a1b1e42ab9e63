/* Reading the files that a project keeps for its agents into the neutral tree. */
#include "improve/harness.h"

#include "agents/guide.h"
#include "agents/outfit.h"
#include "base/file.h"
#include "base/node.h"
#include "base/path.h"
#include "base/regex.h"
#include "improve/saved_text.h"

struct gathering {
	struct arena *arena;
	const char *root;
	struct harness *harness;
	struct error *err;
	struct strings rule_names;
	struct buf rules; /* for memory.md */
};

/* Adds to a file of prose, unless it says that already: agents' files are often copies of each other. */
static void add_prose(struct gathering *g, const char *path, struct str text)
{
	const struct harness_file *file = harness_find(g->harness, path);
	const char *addition = str_dup(g->arena, str_trim(text));
	struct str old = file ? str_trim(file->text) : str_of("");
	if (!*addition || str_contains(old, addition))
		return;
	struct str joined =
		str_of(str_format(g->arena, "%.*s%s%s\n", STR_ARG(old), old.len ? "\n\n" : "", addition));
	*g->harness = harness_with(g->arena, g->harness, path, &joined);
}

/* The rules in rein's block of the map are guardrails. */
static void add_map(struct gathering *g, struct str map)
{
	struct arena *arena = g->arena;
	struct regex *rules = regex_builtin(
		arena, "(?s)^<!-- rein:begin(?:(?!rein:end).)*?\\K^## Rules\\n.*?(?=^## |^<!-- rein:end)");
	struct regex_match match = { 0 };
	if (regex_next(rules, map, &match)) {
		add_prose(g, "guardrails.md", match.groups[0]);
		map = regex_replace(arena, rules, map, "");
	}
	struct regex *wiring =
		regex_builtin(arena, "^(<!-- rein:(begin|end).*|@(\\./)?AGENTS\\.md\\h*)$\\n*");
	add_prose(g, "system.md", regex_replace(arena, wiring, map, ""));
}

static bool gather_maps(struct gathering *g)
{
	for (const char *const *name = agent_map_files; *name; name++) {
		const char *path = path_join(g->arena, g->root, *name);
		struct str text;
		if (!file_is_regular(path))
			continue;
		if (!saved_text_read(g->arena, path, &text, g->err))
			return false;
		add_map(g, text);
	}
	return true;
}

/* The neutral tree has no rules that load by path, so each becomes a section that names its paths. */
static void add_rule(struct gathering *g, const char *name, struct str text)
{
	struct arena *arena = g->arena;
	const struct guide_kind kind = { .role = GUIDE_RULE, .needs = "", .forgiving = true };
	struct guide_text rule = guide_read(arena, &kind, text);
	struct strings paths = node_strings(arena, node_get(rule.keys, "paths"));
	if (strings_have(&g->rule_names, name))
		return;
	strings_add(arena, &g->rule_names, name);
	buf_printf(&g->rules, "# " HARNESS_RULE_TITLE "%s\n\n", name);
	if (paths.len)
		buf_printf(&g->rules, "For %s:\n\n", strings_join(arena, &paths, ", "));
	buf_printf(&g->rules, "%.*s\n\n", STR_ARG(str_trim(rule.body)));
}

static bool gather_rules(struct gathering *g, const char *dir, const char *prefix)
{
	struct strings names = dir_list(g->arena, dir);
	vec_each(name, &names) {
		const char *path = path_join(g->arena, dir, *name),
			   *known_as = path_join(g->arena, prefix, *name);
		struct str text;
		if (file_is_real_dir(path) && !gather_rules(g, path, known_as))
			return false;
		if (!same(path_extension(path), ".md") || same(*name, "README.md") || !file_is_regular(path))
			continue;
		if (!saved_text_read(g->arena, path, &text, g->err))
			return false;
		add_rule(g, known_as, text);
	}
	return true;
}

static bool gather_skills(struct gathering *g, const char *dir)
{
	struct strings names = dir_list(g->arena, dir);
	vec_each(name, &names) {
		const char *source = path_join(g->arena, dir, *name),
			   *skill = path_join(g->arena, "skills", *name);
		if (file_is_regular(path_join(g->arena, source, "SKILL.md")) &&
		    !harness_find(g->harness, path_join(g->arena, skill, "SKILL.md")) &&
		    !harness_add_folder(g->arena, source, skill, g->harness, g->err))
			return false;
	}
	return true;
}

static bool gather_subagents(struct gathering *g, const struct outfit *outfit)
{
	const char *dir = path_join(g->arena, g->root, outfit->subagents);
	struct strings names = dir_list(g->arena, dir);
	vec_each(file, &names) {
		if (!same(path_extension(*file), outfit->extension) || same(*file, "README.md"))
			continue;
		struct str name = str_of(*file);
		name.len -= str_of(outfit->extension).len;
		const char *path = str_format(g->arena, "agents/%.*s.md", STR_ARG(name));
		struct str text;
		if (harness_find(g->harness, path))
			continue;
		if (!saved_text_read(g->arena, path_join(g->arena, dir, *file), &text, g->err))
			return false;
		text = outfit_subagent_markdown(g->arena, outfit, str_dup(g->arena, name), text);
		*g->harness = harness_with(g->arena, g->harness, path, &text);
	}
	return true;
}

static bool gather_adopted(struct gathering *g)
{
	const char *dir = path_join(g->arena, g->root, HARNESS_ADOPTED_DIR);
	struct harness adopted = { 0 };
	if (file_exists(dir) && !harness_read(g->arena, dir, &adopted, g->err))
		return false;
	vec_each(file, &adopted) {
		const struct harness_file *map = harness_find(g->harness, "system.md");
		if (harness_part_of(file->path) > PART_TOOLS)
			*g->harness = harness_with(g->arena, g->harness, file->path, &file->text);
		else if (!map || !str_contains(map->text, str_dup(g->arena, str_trim(file->text))))
			add_prose(g, file->path, file->text);
	}
	return true;
}

bool harness_of_project(struct arena *arena, const struct repo *repo, struct harness *harness,
			struct error *err)
{
	struct gathering g = { arena, repo->root, harness, err, .rules.arena = arena };
	*harness = (struct harness){ 0 };
	if (!gather_maps(&g))
		return false;
	for (size_t i = 0; i < AGENT_COUNT; i++) {
		const struct outfit *outfit = outfit_of(&agents[i]);
		if (!gather_skills(&g, repo_path(arena, repo, outfit->skills)) ||
		    !gather_subagents(&g, outfit))
			return false;
	}
	if (!gather_adopted(&g))
		return false;
	/* Last, since a rule's section ends only where the next one starts. */
	for (size_t i = 0; i < AGENT_COUNT; i++)
		if (!gather_rules(&g, repo_path(arena, repo, outfit_of(&agents[i])->rules), "."))
			return false;
	add_prose(&g, "memory.md", buf_str(&g.rules));
	return true;
}
