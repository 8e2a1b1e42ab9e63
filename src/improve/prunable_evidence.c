/* Which component a finding about one of the project's files tells against. */
#include "base/file.h"
#include "base/path.h"
#include "improve/prunable.h"

/* Every agent's folder is laid out alike: ".claude/skills/tdd/SKILL.md" is "skills/tdd". */
static bool is_file_of(const struct prunable *component, const char *file)
{
	struct str rest = { 0 };
	str_cut(str_of(file), "/", NULL, &rest);
	return str_skip(&rest, component->name) &&
	       (str_starts(rest, "/") || str_is(rest, path_extension(file)));
}

static const char *line_of_map(struct arena *arena, const struct repo *repo, const struct finding *finding)
{
	struct str rest, line = { 0 };
	if (!file_read(arena, repo_path(arena, repo, finding->file), MB, &rest, NULL))
		return "";
	rest = str_without_bom(rest);
	for (int number = 0; number < finding->line && str_next_line(&rest, &line);)
		number++;
	return str_dup(arena, str_trim(line));
}

/* The smallest that holds the finding's place; NULL if it is outside the harness. */
static struct prunable *owner_of(struct arena *arena, const struct repo *repo, const struct prunables *all,
				 const struct finding *finding)
{
	bool in_map = words_have(agent_map_files, finding->file);
	const char *line = in_map ? line_of_map(arena, repo, finding) : "";
	struct prunable *owner = NULL;
	vec_each(component, all) {
		bool holds =
			!in_map ? is_file_of(component, finding->file)
			: *line ? component->part <= PART_GUARDRAILS && str_contains(component->text, line)
				: same(component->name, "system");
		if (holds && (!owner || component->bytes < owner->bytes))
			owner = component;
	}
	return owner;
}

static bool has_rule(const struct findings *findings, const char *rule)
{
	vec_each(finding, findings)
		if (same(finding->rule, rule))
			return true;
	return false;
}

void prunables_blame(struct arena *arena, const struct repo *repo, struct prunables *all,
		     const struct findings *findings)
{
	vec_each(finding, findings) {
		struct prunable *owner = finding->file ? owner_of(arena, repo, all, finding) : NULL;
		/* Several agents may each have a copy of one skill. */
		if (owner &&
		    !(same(finding->rule, "skill-unused") && has_rule(&owner->findings, finding->rule)))
			vec_push(arena, &owner->findings, *finding);
	}
}

struct findings prunables_evidence(struct arena *arena, const struct prunables *all,
				   const struct prunable *component)
{
	struct findings findings = { 0 };
	vec_each(other, all)
		if (!component || other == component ||
		    (!component->section.ptr && same(other->path, component->path)))
			vec_each(finding, &other->findings)
				vec_push(arena, &findings, *finding);
	return findings;
}
