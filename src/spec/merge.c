#include "spec/merge.h"

#include "spec/metadata.h"
#include "spec/parse.h"
#include "spec/validate.h"

struct block {
	const char *name;
	struct str text;
};

struct merger {
	struct arena *arena;
	struct spec_reporter to;
	struct spec_merge *merge;
	VEC(struct block) blocks;
};

static struct block *find_block(const struct merger *merger, const char *name)
{
	vec_each(block, &merger->blocks)
		if (same(block->name, name))
			return block;
	return NULL;
}

/* Refuses `entry` if a requirement other than `except` is spelt nearly as `name`. */
static bool refuse_lookalike(struct merger *merger, const struct spec_requirement *entry, const char *name,
			     const struct block *except)
{
	vec_each(block, &merger->blocks)
		if (block != except && markdown_alike(block->name, name)) {
			spec_report(&merger->to, SPEC_RULE_UNARCHIVABLE, entry->line,
				    "Spell it as the main spec does, or choose a name that really differs.",
				    "%s '%s' differs from the spec's '%s' only in case or spacing",
				    spec_operation_names[entry->operation], name, block->name);
			return true;
		}
	return false;
}

static void refuse_unknown(struct merger *merger, const struct spec_requirement *entry, const char *name)
{
	struct strings names = { 0 };
	vec_each(block, &merger->blocks)
		strings_add(merger->arena, &names, block->name);
	const char *nearest = strings_nearest(&names, name);
	spec_report(&merger->to, SPEC_RULE_UNARCHIVABLE, entry->line,
		    nearest ? str_format(merger->arena, "Did you mean '%s'?", nearest)
			    : "Copy the name from the main spec; a new requirement goes under ADDED.",
		    "%s '%s' is not in the main spec", spec_operation_names[entry->operation], name);
}

static void refuse_taken(struct merger *merger, const struct spec_requirement *entry)
{
	spec_report(&merger->to, SPEC_RULE_UNARCHIVABLE, entry->line,
		    "Choose another name; to change the existing requirement, use MODIFIED.",
		    "%s '%s' is already in the main spec", spec_operation_names[entry->operation],
		    entry->name);
}

/* Each of the four says whether it changed something. */
static bool apply_renamed(struct merger *merger, const struct spec_requirement *entry)
{
	struct block *from = find_block(merger, entry->old_name), *to = find_block(merger, entry->name);
	if (!from && !to)
		refuse_unknown(merger, entry, entry->old_name);
	else if (!from)
		refuse_lookalike(merger, entry, entry->old_name, to);
	else if (to)
		refuse_taken(merger, entry);
	if (!from || to || refuse_lookalike(merger, entry, entry->name, from))
		return false;
	struct buf text = { .arena = merger->arena };
	struct str header;
	str_cut(from->text, "\n", &header, NULL);
	buf_printf(&text, "### Requirement: %s", entry->name);
	buf_add(&text, str_drop(from->text, header.len));
	*from = (struct block){ entry->name, buf_str(&text) };
	return true;
}

static bool apply_removed(struct merger *merger, const struct spec_requirement *entry)
{
	struct block *block = find_block(merger, entry->name);
	if (block) {
		struct block *last = &merger->blocks.items[--merger->blocks.len];
		memmove(block, block + 1, (size_t)(last - block) * sizeof *block);
	} else if (!refuse_lookalike(merger, entry, entry->name, NULL)) {
		spec_report(&(struct spec_reporter){ merger->arena, &merger->merge->notes, merger->to.file },
			    SPEC_RULE_NOTE, entry->line, "Check the name, unless it is removed already.",
			    "REMOVED '%s' is not in the main spec, so nothing is removed", entry->name);
	}
	return block != NULL;
}

static bool apply_modified(struct merger *merger, const struct spec_requirement *entry)
{
	struct block *block = find_block(merger, entry->name);
	if (!block && !refuse_lookalike(merger, entry, entry->name, NULL))
		refuse_unknown(merger, entry, entry->name);
	if (!block || str_equal(block->text, entry->block))
		return false;
	block->text = entry->block;
	return true;
}

static bool apply_added(struct merger *merger, const struct spec_requirement *entry)
{
	const struct block *block = find_block(merger, entry->name);
	if (block && !str_equal(block->text, entry->block))
		refuse_taken(merger, entry);
	if (block || refuse_lookalike(merger, entry, entry->name, NULL))
		return false;
	vec_push(merger->arena, &merger->blocks, { entry->name, entry->block });
	return true;
}

static bool (*const appliers[])(struct merger *, const struct spec_requirement *) = {
	[SPEC_RENAMED] = apply_renamed,
	[SPEC_REMOVED] = apply_removed,
	[SPEC_MODIFIED] = apply_modified,
	[SPEC_ADDED] = apply_added,
};

/* Empty unless it has text outside comments and fences. */
static struct str delta_purpose(struct arena *arena, const struct markdown *text)
{
	const struct markdown *visible = markdown_split(
		arena, markdown_blank_comments(arena, markdown_span(text, 0, text->lines.len)));
	/* OpenSpec misses a Purpose heading right after a BOM. */
	size_t start = markdown_find_section(visible, text->has_bom, "Purpose");
	size_t end = markdown_next_section(visible, start);
	for (size_t at = start + 1; at < end; at++)
		if (!visible->lines.items[at].fenced && markdown_trim(visible->lines.items[at].text).len)
			return markdown_trim(markdown_span(text, start + 1, end));
	return str_of("");
}

static struct spec_file skeleton(struct arena *arena, const char *capability, struct str purpose)
{
	struct buf text = { .arena = arena };
	buf_printf(&text, "# %s Specification\n\n## Purpose\n", capability);
	buf_add(&text, purpose);
	buf_puts(&text, "\n\n## Requirements\n");
	return spec_parse_main(arena, capability, spec_main_path(arena, capability), buf_str(&text));
}

static struct spec_file start_spec(struct merger *merger, const char *change, const struct spec_file *delta)
{
	struct arena *arena = merger->arena;
	struct str purpose = delta_purpose(arena, delta->text);
	struct spec_file spec = skeleton(arena, delta->capability, purpose);
	struct findings layout = { 0 };
	spec_validate_layout(&(struct spec_reporter){ arena, &layout }, spec.text);
	if (spec_purpose(spec.text).len && !layout.len && !spec.text->open_fence &&
	    !str_contains(purpose, "<!--"))
		return spec;
	merger->merge->has_placeholder = true;
	return skeleton(arena, delta->capability,
			str_of(str_format(arena, SPEC_PLACEHOLDER_START "%s" SPEC_PLACEHOLDER_END, change)));
}

static void add_part(struct buf *out, struct str part)
{
	if (out->len && part.len)
		buf_puts(out, "\n\n");
	buf_add(out, part);
}

static struct str assemble(const struct merger *merger, const struct spec_file *spec)
{
	const struct markdown *text = spec->text;
	size_t start = markdown_find_section(text, 0, "Requirements"),
	       end = markdown_next_section(text, start);
	size_t first = spec->requirements.len ? (size_t)spec->requirements.items[0].line - 1 : end;
	bool has_section = start < text->lines.len;
	struct buf out = { .arena = merger->arena };
	add_part(&out, markdown_trim_end(has_section ? markdown_span(text, 0, start) : text->source));
	add_part(&out, has_section ? text->lines.items[start].text : str_of("## Requirements"));
	add_part(&out, markdown_trim_end(markdown_span(text, start + 1, first)));
	vec_each(block, &merger->blocks)
		add_part(&out, block->text);
	add_part(&out, markdown_trim(markdown_span(text, end, text->lines.len)));
	return markdown_trim_end(buf_str(&out));
}

static bool prefers_crlf(struct str text)
{
	size_t feeds = 0, pairs = 0;
	for (size_t i = 0; i < text.len; i++) {
		feeds += text.ptr[i] == '\n';
		pairs += text.ptr[i] == '\n' && i && text.ptr[i - 1] == '\r';
	}
	return pairs && pairs >= feeds - pairs;
}

/* Ends each line, and keeps one empty line of each run outside fences. */
static struct str finish(struct arena *arena, struct str draft, const char *line_end)
{
	const struct markdown *text = markdown_split(arena, draft);
	struct buf out = { .arena = arena };
	bool after_empty = false;
	vec_each(line, &text->lines) {
		bool is_empty = !line->text.len && !line->fenced;
		if (!is_empty || !after_empty) {
			buf_add(&out, str_take(line->text, line->text.len - str_ends(line->text, "\r")));
			buf_puts(&out, line_end);
		}
		after_empty = is_empty;
	}
	return buf_str(&out);
}

static void judge_emptied(struct merger *merger, const struct spec_change *change, int line)
{
	struct spec_merge *merge = merger->merge;
	int extra = merge->before ? spec_first_extra_line(merger->arena, merge->before) : 0;
	if (!change->metadata->retire_capabilities || (merge->before && !merge->applied[SPEC_REMOVED]))
		spec_report(
			&merger->to, SPEC_RULE_UNARCHIVABLE, line,
			"To delete a spec with its last requirement, set 'retire_capabilities: true' in the "
			"change's " SPEC_METADATA ".",
			"the main spec would have no requirement");
	else if (extra)
		spec_report(&(struct spec_reporter){ merger->arena, &merge->refusals, merge->before->path },
			    SPEC_RULE_UNARCHIVABLE, extra,
			    "Move this text into the Purpose or a requirement, or delete it.",
			    "change '%s' would delete this spec, which holds more than requirements",
			    change->name);
	merge->outcome = merge->before ? SPEC_RETIRE : SPEC_KEEP;
}

static void refuse_errors(struct merger *merger, const struct findings *found, int line, const char *state)
{
	vec_each(finding, found)
		if (same(finding->rule, SPEC_RULE_ERROR))
			spec_report(&merger->to, SPEC_RULE_UNARCHIVABLE, line, finding->fix,
				    "%s %s invalid: %s", finding->file, state, finding->message);
}

struct spec_merge spec_merge(struct arena *arena, const struct spec_change *change,
			     const struct spec_file *delta, const struct spec_file *spec)
{
	struct spec_merge merge = { .before = spec };
	struct merger merger = { arena, { arena, &merge.refusals, delta->path }, &merge };
	struct spec_file base = spec ? *spec : start_spec(&merger, change->name, delta);
	struct findings found = { 0 };
	int line = delta->requirements.len ? delta->requirements.items[0].line : 1;
	if (base.unreadable)
		spec_validate_main(arena, &base, &found);
	spec_validate_layout(&(struct spec_reporter){ arena, &found, base.path }, base.text);
	refuse_errors(&merger, &found, line, "is");
	if (found.len)
		return merge;

	vec_each(requirement, &base.requirements)
		vec_push(arena, &merger.blocks, { requirement->name, requirement->block });
	for (enum spec_operation operation = SPEC_RENAMED; operation < SPEC_CURRENT; operation++)
		vec_each(entry, &delta->requirements)
			if (entry->operation == operation && appliers[operation](&merger, entry)) {
				merge.applied[operation]++;
				merge.outcome = SPEC_WRITE;
			}
	if (merge.refusals.len)
		return merge;

	const char *line_end = spec && prefers_crlf(spec->text->source) ? "\r\n" : "\n";
	merge.after = spec_parse_main(arena, base.capability, base.path,
				      finish(arena, assemble(&merger, &base), line_end));
	if (merge.after.text->source.len > SPEC_MAX_SIZE)
		spec_report(&merger.to, SPEC_RULE_UNARCHIVABLE, line, "Split the capability.",
			    "%s would be larger than 4 MB", base.path);
	if (!merger.blocks.len && spec_is_hollow(arena, &merge.after))
		judge_emptied(&merger, change, line);
	else
		spec_validate_main(arena, &merge.after, &found);
	refuse_errors(&merger, &found, line, "would be");
	return merge;
}
