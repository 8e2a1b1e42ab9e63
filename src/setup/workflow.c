#include "setup/workflow.h"

#include "agents/outfit.h"
#include "base/kit.h"
#include "base/node.h"
#include "base/path.h"

/* False for a role that has no front matter, which only rein itself calls on. */
static bool read_subagent(struct arena *arena, const struct kit_entry *entry, struct subagent *subagent)
{
	struct str rest = entry->content, yaml, role;
	if (!str_skip(&rest, "---\n") || !str_cut(rest, "\n---\n", &yaml, &rest))
		return false;
	struct node_error syntax;
	const struct node *keys = node_parse(arena, yaml, &syntax);
	str_cut(str_of(path_name(entry->name)), ".", &role, NULL);
	*subagent =
		(struct subagent){ str_format(arena, KIT_PREFIX "%.*s", STR_ARG(role)),
				   node_text(node_get(keys, "description")),
				   node_text(node_get(keys, "weakness")), .instructions = str_trim(rest) };
	node_bool(node_get(keys, "writes"), &subagent->writes);
	return subagent->description && subagent->weakness;
}

static void add_entry(struct pieces *pieces, const struct outfit *outfit, const struct kit_entry *entry)
{
	struct arena *arena = pieces->plan->arena;
	struct subagent subagent;
	const char *skill = path_inside("skills", entry->name), *rule = path_inside("guidance", entry->name);
	if (skill)
		piece_kit_file(pieces, outfit->skills, skill, entry->content, "skills");
	else if (rule)
		piece_kit_file(pieces, outfit->rules, str_format(arena, KIT_PREFIX "%s", rule),
			       entry->content, "rules");
	else if (path_inside("agents", entry->name) && read_subagent(arena, entry, &subagent))
		piece_kit_file(pieces, outfit->subagents,
			       str_format(arena, "%s%s", subagent.name, outfit->extension),
			       str_of(outfit->subagent_text(arena, &subagent)), "agents");
}

static bool writes_into(const struct plan *plan, const char *folder)
{
	vec_each(step, &plan->steps)
		if (path_inside(folder, step->path))
			return true;
	return false;
}

/*
 * An agent cannot read what it ignores, so its rules stay, and what a skill has beside its SKILL.md. It still
 * lists a folder that it ignores, so another agent's skills go as one.
 */
static void hide_from_listing(struct pieces *pieces, const struct outfit *outfit)
{
	struct arena *arena = pieces->plan->arena;
	struct strings lines = { 0 };
	vec_each(record, &pieces->manifest.records) {
		if (!record->of_kit || path_inside(outfit->rules, record->path))
			continue;
		const char *pattern = piece_pattern(arena, record), *folder = path_parent(arena, pattern);
		if (path_inside(outfit->skills, record->path))
			pattern = path_join(arena, pattern, "SKILL.md");
		else if (same(path_name(folder), "skills"))
			pattern = folder;
		strings_add(arena, &lines, pattern);
	}
	strings_sort(&lines);
	piece_block(pieces, outfit->ignore_file, strings_join(arena, &lines, "\n"),
		    "keeps the kit's file names out of each request");
}

void workflow_add_kit(struct pieces *pieces)
{
	for (const struct agent *agent = agents; agent < agents + AGENT_COUNT; agent++) {
		if (!strings_have(&pieces->manifest.agents, agent->name))
			continue;
		const struct outfit *outfit = outfit_of(agent);
		for (const struct kit_entry *entry = kit_entries; entry->name; entry++)
			add_entry(pieces, outfit, entry);
		if (outfit->first_use && writes_into(pieces->plan, outfit->subagents))
			plan_note(pieces->plan, "%s offers rein's agents only once you %s.", agent->title,
				  outfit->first_use);
	}
	piece_retire_kit(pieces);
	for (const struct agent *agent = agents; agent < agents + AGENT_COUNT; agent++)
		if (strings_have(&pieces->manifest.agents, agent->name) && outfit_of(agent)->ignore_file)
			hide_from_listing(pieces, outfit_of(agent));
}

static bool needs_pointer_to_rules(const struct manifest *manifest)
{
	for (const struct agent *agent = agents; agent < agents + AGENT_COUNT; agent++)
		if (strings_have(&manifest->agents, agent->name) &&
		    same(outfit_of(agent)->rules, OUTFIT_SHARED_RULES))
			return true;
	return false;
}

/* Codex lists skills without their descriptions, so the map says which comes first. */
struct maps workflow_maps(struct arena *arena, const struct repo *repo, const struct config *config,
			  const struct manifest *manifest)
{
	struct maps maps = map_render(arena, repo, config);
	if (!manifest->workflow || !manifest->agents.len)
		return maps;
	maps.items[0].body = str_format(
		arena, "%s- Start a request for a change with the rein-triage skill.\n%s", maps.items[0].body,
		needs_pointer_to_rules(manifest)
			? "- Before you write code, tests or specs, read the rules for them in `" OUTFIT_SHARED_RULES
			  "/`.\n"
			: "");
	return maps;
}
