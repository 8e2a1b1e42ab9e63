/* What OpenSpec's validation lets pass, only for archiving to refuse it or to do harm. */
#include "spec/merge.h"
#include "spec/metadata.h"
#include "spec/parse.h"
#include "spec/validate.h"

/* Whether OpenSpec could take the line for a part of the delta. */
static bool is_operative(const struct markdown_line *line)
{
	struct str text = line->text;
	if (str_skip(&text, "##") && markdown_skip_space(&text))
		return spec_section_operation(markdown_trim(text)) != SPEC_CURRENT;
	return spec_is_requirement(&(struct markdown_line){ line->text }, NULL);
}

static bool starts_entry(const struct spec_file *delta, size_t at)
{
	vec_each(entry, &delta->requirements)
		if (entry->line == (int)at + 1)
			return true;
	return false;
}

/* Follows the comments of one line. One in a code span is an example. */
static bool ends_in_comment(struct str line, bool inside)
{
	bool in_span = false;
	while (line.len)
		if (inside ? str_skip(&line, "-->") : !in_span && str_skip(&line, "<!--")) {
			inside = !inside;
		} else {
			in_span ^= !inside && *line.ptr == '`';
			line = str_drop(line, 1);
		}
	return inside;
}

static void check_comments(const struct spec_reporter *to, const struct spec_file *delta)
{
	bool inside = false, reported = false;
	for (size_t at = 0; at < delta->text->lines.len; at++) {
		const struct markdown_line *line = &delta->text->lines.items[at];
		if (line->fenced)
			continue;
		if (inside && !reported && (is_operative(line) || starts_entry(delta, at))) {
			spec_report(to, SPEC_RULE_HIDDEN, (int)at + 1,
				    "Delete it, or take it out of the comment.",
				    "'%.*s' is in a comment, yet archiving would apply it",
				    STR_ARG(line->text));
			reported = true;
		}
		if (inside || str_contains(line->text, "<!--"))
			inside = ends_in_comment(line->text, inside);
		reported = reported && inside;
	}
}

static void check_fence(const struct spec_reporter *to, const struct markdown *text)
{
	if (!text->open_fence)
		return;
	size_t at = (size_t)text->open_fence;
	while (at < text->lines.len && !is_operative(&text->lines.items[at]))
		at++;
	spec_report(to, SPEC_RULE_HIDDEN, text->open_fence, "Close the fence.",
		    "this code fence is never closed, so '%.*s' would be text",
		    STR_ARG(at < text->lines.len ? text->lines.items[at].text
						 : str_of("what follows it in the main spec")));
}

static bool brings(const struct spec_requirement *entry, const char *name)
{
	return (entry->operation == SPEC_ADDED || entry->operation == SPEC_RENAMED) &&
	       same(entry->name, name);
}

/* The requirement that the entry expects to find. */
static const char *subject(const struct spec_requirement *entry)
{
	return entry->old_name ? entry->old_name : entry->name;
}

static bool builds_on(const struct spec_requirement *later, const struct spec_requirement *earlier)
{
	return later->operation != SPEC_ADDED && brings(earlier, subject(later));
}

static bool collide(const struct spec_requirement *a, const struct spec_requirement *b)
{
	return (markdown_alike(subject(a), subject(b)) || markdown_alike(a->name, b->name)) &&
	       !builds_on(a, b) && !builds_on(b, a);
}

static void check_conflicts(const struct spec_reporter *to, const struct spec_file *delta,
			    const struct spec_change *other)
{
	const struct spec_file *rival = spec_find(&other->deltas, delta->capability);
	if (!rival)
		return;
	vec_each(ours, &delta->requirements)
		vec_each(theirs, &rival->requirements)
			if (collide(ours, theirs)) {
				spec_report(
					to, SPEC_RULE_CONFLICT, ours->line,
					"Keep it in one of them, or archive one and rewrite the other from the result.",
					"requirement '%s' is also %s by change '%s'", subject(ours),
					spec_operation_names[theirs->operation], other->name);
				break;
			}
}

static bool has_entry_on(const struct spec_file *later, const struct spec_file *earlier,
			 const struct spec_file *spec)
{
	vec_each(ours, &later->requirements)
		vec_each(theirs, &earlier->requirements)
			if (builds_on(ours, theirs) &&
			    !(spec && spec_find_requirement(spec, SPEC_CURRENT, subject(ours))))
				return true;
	return false;
}

/* The main spec as it will be once the changes that `delta` builds on are archived. */
static const struct spec_file *future_spec(const struct spec_reporter *notes,
					   const struct spec_project *project, const struct spec_file *delta)
{
	const struct spec_file *spec = spec_load_target(notes->arena, project, delta->capability);
	vec_each(other, &project->changes) {
		const struct spec_file *earlier = spec_find(&other->deltas, delta->capability);
		if (!earlier || same(earlier->path, delta->path) || !has_entry_on(delta, earlier, spec))
			continue;
		struct spec_merge *merge = arena_new(notes->arena, struct spec_merge);
		*merge = spec_merge(notes->arena, other, earlier, spec);
		if (merge->refusals.len)
			continue;
		spec = &merge->after;
		spec_report(notes, SPEC_RULE_ORDER, delta->requirements.items[0].line,
			    str_format(notes->arena, "Archive '%s' first.", other->name),
			    "this delta needs a requirement that change '%s' brings", other->name);
	}
	return spec;
}

static void rehearse(const struct spec_reporter *to, const struct spec_project *project,
		     const struct spec_change *change, const struct spec_file *delta, struct findings *notes)
{
	struct arena *arena = to->arena;
	const struct spec_file *spec =
		future_spec(&(struct spec_reporter){ arena, notes, delta->path }, project, delta);
	struct spec_merge merge = spec_merge(arena, change, delta, spec);
	vec_each(refusal, &merge.refusals)
		vec_push(arena, to->findings, *refusal);
	vec_each(note, &merge.notes)
		vec_push(arena, notes, *note);
	if (spec || merge.refusals.len || merge.outcome != SPEC_WRITE)
		return;
	if (merge.has_placeholder || markdown_length(spec_purpose(merge.after.text)) < SPEC_MIN_PURPOSE)
		spec_report(
			&(struct spec_reporter){ arena, notes, delta->path }, SPEC_RULE_PURPOSE, 1,
			"Start the delta with '## Purpose' and 50 characters or more, without a comment or a BOM.",
			"the new spec '%s' would fail validation for want of a Purpose", delta->capability);
}

bool spec_validate_settled(struct arena *arena, const struct spec_project *project, struct findings *findings)
{
	if (project->cut_short)
		spec_report(&(struct spec_reporter){ arena, findings, SPEC_UNDO_DIR }, SPEC_RULE_ARCHIVE, 0,
			    "Run 'rein change validate', which puts the specs back.",
			    "an archiving was cut short");
	return !project->cut_short;
}

void spec_validate_further(struct arena *arena, const struct spec_project *project,
			   const struct spec_change *change, struct findings *findings,
			   struct findings *notes)
{
	const struct spec_metadata *metadata = change->metadata;
	bool has_error = spec_first_finding(findings, SPEC_RULE_ERROR) != NULL;
	if (!spec_validate_settled(arena, project, findings))
		return;
	if (metadata->problem && !metadata->skip_specs_ignored)
		spec_report(&(struct spec_reporter){ arena, metadata->keys && notes ? notes : findings,
						     metadata->path },
			    SPEC_RULE_METADATA, metadata->problem_line, "Correct the file.",
			    "OpenSpec ignores this file: %s", metadata->problem);
	vec_each(finding, &change->unread_tasks)
		vec_push(arena, findings, *finding);
	vec_each(delta, &change->deltas) {
		struct spec_reporter to = { arena, findings, delta->path };
		check_comments(&to, delta);
		check_fence(&to, delta->text);
		vec_each(other, &project->changes)
			if (!same(other->path, change->path))
				check_conflicts(&to, delta, other);
		if (notes && !has_error)
			rehearse(&to, project, change, delta, notes);
	}
}
