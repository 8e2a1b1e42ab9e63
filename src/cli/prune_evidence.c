#include "cli/prune_evidence.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/flow_view.h"
#include "cli/term.h"
#include "insight/gc.h"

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
static const struct prunable *owner_of(const struct lab *lab, const struct prunables *all,
				       const struct finding *finding)
{
	bool in_map = words_have(agent_map_files, finding->file);
	const char *line = in_map ? line_of_map(lab->arena, lab->repo, finding) : "";
	const struct prunable *owner = NULL;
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

struct prune_evidence prune_evidence_find(const struct lab *lab, const struct prunables *all, bool of_project)
{
	struct arena *arena = lab->arena;
	struct prune_evidence evidence = { arena_alloc(arena, all->len, sizeof *evidence.against) };
	if (!of_project) {
		strings_add(arena, &evidence.notes,
			    "There is free evidence only for the project's own harness.");
		return evidence;
	}
	struct survey survey =
		survey_run(arena, &(struct survey_request){ lab->repo->root, .progress = view_progress() });
	struct gc gc = gc_find(arena, lab->repo, lab->config, &survey);
	term_progress_clear();
	struct findings findings = gc_findings(arena, &gc);
	/* gc makes no finding of a skill of the kit that goes unused. */
	vec_each(quiet, &gc.quiet)
		if (!quiet->line)
			vec_push(arena, &findings,
				 { "skill-unused", quiet->file, 0,
				   str_format(arena, "it was offered in your last %s, and never used",
					      text_count(arena, (size_t)quiet->sessions, "session")) });
	vec_each(finding, &findings) {
		const struct prunable *owner = finding->file ? owner_of(lab, all, finding) : NULL;
		struct findings *against = owner ? &evidence.against[owner - all->items] : NULL;
		if (against && !(same(finding->rule, "skill-unused") && has_rule(against, finding->rule)))
			vec_push(arena, against, *finding);
	}
	evidence.notes = gc.notes;
	if (gc.gap)
		strings_add(arena, &evidence.notes, str_format(arena, "Not judged: %s.", gc.gap));
	return evidence;
}
