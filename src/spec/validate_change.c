/* What makes a change valid. */
#include <strings.h>

#include "base/path.h"
#include "spec/metadata.h"
#include "spec/parse.h"
#include "spec/tasks.h"
#include "spec/validate.h"

static void check_block(const struct spec_reporter *to, const struct spec_requirement *requirement)
{
	spec_validate_statement(to, requirement);
	vec_each(scenario, &requirement->scenarios)
		if (!scenario->empty)
			return;
	spec_report(to, SPEC_RULE_ERROR, requirement->line,
		    "Add '#### Scenario: NAME', with four hashes, and its steps under it.",
		    "requirement '%s' has no scenario", requirement->name);
}

/* The name over which `other` contradicts `rename`, or NULL. */
static const char *clash_with_rename(const struct spec_requirement *rename,
				     const struct spec_requirement *other)
{
	switch (other->operation) {
	case SPEC_RENAMED:
		if (same(rename->old_name, other->old_name))
			return rename->old_name;
		return same(rename->name, other->name) ? other->name : NULL;
	case SPEC_REMOVED:
		return markdown_alike(rename->old_name, other->name) ? other->name : NULL;
	case SPEC_MODIFIED:
		return same(rename->old_name, other->name) ? other->name : NULL;
	default:
		return same(rename->name, other->name) ? other->name : NULL;
	}
}

static const char *clash(const struct spec_requirement *a, const struct spec_requirement *b)
{
	if (a->operation == SPEC_RENAMED)
		return clash_with_rename(a, b);
	if (b->operation == SPEC_RENAMED)
		return clash_with_rename(b, a);
	return same(a->name, b->name) ? a->name : NULL;
}

static void check_clashes(const struct spec_reporter *to, const struct spec_file *delta,
			  const struct spec_requirement *requirement)
{
	for (const struct spec_requirement *earlier = delta->requirements.items; earlier < requirement;
	     earlier++) {
		const char *name = clash(earlier, requirement);
		if (!name)
			continue;
		spec_report(to, SPEC_RULE_ERROR, requirement->line,
			    "Keep one of the two. To rename and modify, give MODIFIED the new name.",
			    "requirement '%s' is %s and also %s", name,
			    spec_operation_names[earlier->operation],
			    spec_operation_names[requirement->operation]);
		return;
	}
}

/* What `name` stands for in the main spec, through the delta's renamings. */
static const struct spec_requirement *find_current(const struct spec_file *spec,
						   const struct spec_file *delta, const char *name)
{
	for (size_t hops = 0; hops <= delta->requirements.len; hops++) {
		const struct spec_requirement *current = spec_find_requirement(spec, SPEC_CURRENT, name);
		const struct spec_requirement *rename = spec_find_requirement(delta, SPEC_RENAMED, name);
		if (current || !rename)
			return current;
		name = rename->old_name;
	}
	return NULL;
}

static bool match_scenario(const struct spec_requirement *requirement, bool *matched, const char *title)
{
	for (size_t i = 0; i < requirement->scenarios.len; i++)
		if (!matched[i] && same(requirement->scenarios.items[i].title, title)) {
			matched[i] = true;
			return true;
		}
	return false;
}

static void check_scenarios_kept(const struct spec_reporter *to, const struct spec_file *spec,
				 const struct spec_file *delta, const struct spec_requirement *modified)
{
	if (spec->unreadable)
		spec_report(to, SPEC_RULE_ERROR, modified->line, "Make it a readable file.",
			    "%s cannot be read: %s", spec->path, spec->unreadable);
	const struct spec_requirement *current = find_current(spec, delta, modified->name);
	if (!current)
		return;
	bool *matched = arena_alloc(to->arena, modified->scenarios.len + 1, sizeof *matched);
	vec_each(scenario, &current->scenarios)
		if (!match_scenario(modified, matched, scenario->title))
			spec_report(to, SPEC_RULE_ERROR, modified->line,
				    str_format(to->arena,
					       "MODIFIED replaces the whole block: copy it from %s.",
					       spec->path),
				    "requirement '%s' would lose its scenario '%s'", modified->name,
				    scenario->title);
}

static void check_delta(const struct spec_reporter *to, const struct spec_project *project,
			const struct spec_file *delta)
{
	const struct spec_file *spec = spec_load_target(to->arena, project, delta->capability);
	vec_each(flaw, &delta->flaws)
		vec_push(to->arena, to->findings, *flaw);
	if (delta->unreadable)
		spec_report(to, SPEC_RULE_ERROR, 0, "Make it a readable file.",
			    "the delta cannot be read: %s", delta->unreadable);
	else if (!delta->requirements.len)
		spec_report(
			to, SPEC_RULE_ERROR, 1,
			"Write '### Requirement: NAME' under '## ADDED Requirements', or MODIFIED or REMOVED.",
			"the delta has no %s",
			spec_has_delta_section(delta->text) ? "requirement in its sections"
							    : "delta section");
	vec_each(requirement, &delta->requirements) {
		check_clashes(to, delta, requirement);
		if (requirement->block.len)
			check_block(to, requirement);
		if (requirement->operation == SPEC_MODIFIED && spec)
			check_scenarios_kept(to, spec, delta, requirement);
	}
}

static bool is_misplaced_delta(struct arena *arena, const struct spec_project *project, const char *path)
{
	struct str source;
	return strcasecmp(path_extension(path), ".md") == 0 &&
	       spec_read(arena, project, path, &source, NULL) &&
	       (same(path_name(path), "spec.md") || spec_has_delta_section(markdown_read(arena, source)));
}

void spec_validate_deltas(struct arena *arena, const struct spec_project *project,
			  const struct spec_change *change, struct findings *findings)
{
	const struct spec_metadata *metadata = change->metadata;
	vec_each(delta, &change->deltas)
		check_delta(&(struct spec_reporter){ arena, findings, delta->path }, project, delta);
	vec_each(path, &change->strays)
		if (is_misplaced_delta(arena, project, *path))
			spec_report(&(struct spec_reporter){ arena, findings, *path }, SPEC_RULE_ERROR, 1,
				    "Move it to specs/CAPABILITY/spec.md in the change's folder.",
				    "a delta in this file would not be applied");
	struct spec_reporter to = { arena, findings, metadata->path };
	if (metadata->skip_specs_ignored)
		spec_report(&to, SPEC_RULE_ERROR, metadata->problem_line, "Correct the file.",
			    "'skip_specs' does not count: %s", metadata->problem);
	if (metadata->skip_specs && change->deltas.len + change->strays.len)
		spec_report(&to, SPEC_RULE_ERROR, node_find(metadata->keys, "skip_specs")->line,
			    "Remove 'skip_specs', or the files.",
			    "'skip_specs' is set, but the change has files under specs/");
}

void spec_validate_change(struct arena *arena, const struct spec_project *project,
			  const struct spec_change *change, struct findings *findings)
{
	size_t before = findings->len;
	spec_validate_deltas(arena, project, change, findings);
	if (!change->deltas.len && !change->metadata->skip_specs && findings->len == before)
		spec_report(
			&(struct spec_reporter){ arena, findings, change->path }, SPEC_RULE_ERROR, 0,
			"Write specs/CAPABILITY/spec.md in its folder, or set 'skip_specs: true' in its " SPEC_METADATA
			".",
			"change '%s' has no delta", change->name);
	spec_tasks_validate(arena, project, change, findings);
}
