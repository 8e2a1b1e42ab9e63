#include <stdint.h>
#include <stdio.h>

#include "base/text.h"
#include "cli/change.h"
#include "cli/term.h"
#include "spec/archive.h"
#include "spec/parse.h"
#include "spec/validate.h"

#define MAX_PATH_SHOWN 300

static void describe_merge(struct buf *out, const struct spec_merge *merge)
{
	buf_printf(out, "  %s %s:",
		   merge->outcome == SPEC_RETIRE ? "delete"
		   : merge->before		 ? "update"
						 : "create",
		   text_line(out->arena, str_of(merge->after.path), MAX_PATH_SHOWN));
	for (enum spec_operation operation = SPEC_RENAMED; operation < SPEC_CURRENT; operation++)
		if (merge->applied[operation])
			buf_printf(out, " %zu %s", merge->applied[operation],
				   spec_operation_names[operation]);
	buf_putc(out, '\n');
}

static void print_plan(struct arena *arena, const struct spec_archive *archive)
{
	struct buf out = { .arena = arena };
	findings_format(&out, archive->refusals.len ? &archive->refusals : &archive->notes, SIZE_MAX);
	if (!archive->refusals.len) {
		vec_each(merge, &archive->merges)
			describe_merge(&out, merge);
		buf_printf(&out, "  move the change to %s\n",
			   text_line(arena, str_of(archive->destination), MAX_PATH_SHOWN));
	}
	fputs(buf_cstr(&out), stdout);
}

static int conclude(struct call *call, const struct spec_archive *archive, enum verdict verdict,
		    const char *summary)
{
	struct arena *arena = call->arena;
	if (!cli_flag(call, "json")) {
		printf("%s: %s\n", term_paint(arena, verdict, verdict_name(verdict)), summary);
		return verdict_exit_status(verdict);
	}
	json_object *report =
		cli_json_report(arena, verdict, archive->refusals.len ? &archive->refusals : &archive->notes);
	json_put_string(report, "change", archive->change->name);
	json_put_string(report, "message", summary);
	json_put_string(report, "path", verdict == APPROVE ? archive->destination : NULL);
	json_object *specs = json_put_array(report, "specs");
	if (verdict == APPROVE)
		vec_each(merge, &archive->merges)
			json_put_string(specs, NULL, merge->after.path);
	cli_print_json(arena, report);
	return verdict_exit_status(verdict);
}

/* OpenSpec archives in spite of these, so rein does too. */
static void add_cautions(struct arena *arena, const struct spec_project *project,
			 struct spec_archive *archive)
{
	const struct spec_change *change = archive->change;
	spec_validate_further(arena, project, change, &archive->notes, NULL);
	if (change->tasks_done < change->tasks)
		spec_report(&(struct spec_reporter){ arena, &archive->notes, change->task_files.items[0] },
			    SPEC_RULE_ARCHIVE, 0,
			    "Finish and tick them: 'rein check' wants none in the archive.",
			    "the change has %s",
			    text_count(arena, change->tasks - change->tasks_done, "open task"));
}

int change_archive(struct call *call, const char *root, const char *name)
{
	struct arena *arena = call->arena;
	const struct spec_project *project = spec_load(arena, root);
	const struct spec_change *change = project ? spec_find_change(project, name) : NULL;
	if (!change) {
		struct strings names = { 0 };
		if (project)
			vec_each(active, &project->changes)
				strings_add(arena, &names, active->name);
		return cli_unknown(arena, "change", name, &names);
	}
	struct spec_archive archive = spec_archive_plan(arena, project, change);
	bool as_text = !cli_flag(call, "json");
	struct error err;
	add_cautions(arena, project, &archive);
	if (as_text)
		print_plan(arena, &archive);
	if (archive.refusals.len)
		return conclude(call, &archive, REVISE, "the change cannot be archived; nothing was changed");
	bool asks = !cli_flag(call, "yes");
	if (asks && !(as_text && term_is_interactive()))
		return cli_usage_error(
			"nothing was changed, since there is no terminal to ask on; pass --yes");
	if (asks && !term_confirm("Archive it?", false))
		return conclude(call, &archive, REVISE, "nothing was changed");
	if (!spec_archive_apply(arena, project, &archive, &err))
		return conclude(call, &archive, REVISE, str_format(arena, "not archived: %s", err.message));
	return conclude(call, &archive, APPROVE, "archived");
}
