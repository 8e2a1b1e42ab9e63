/* Showing a person a kept edit, and adopting it at their word. */
#include <stdio.h>

#include "base/text.h"
#include "cli/improve_view.h"
#include "cli/term.h"
#include "core/journal.h"
#include "improve/adopt.h"

#define MAX_EVIDENCE 12

static const char *const cautions[] = {
	[LEVEL_NONE] = "No run has shown its claim to hold.",
	[LEVEL_OBSERVED] = "It rests on one contrast, which a useless edit often passes by chance.",
	[LEVEL_REPLICATED] =
		"Its claim held again in a fresh run, but no test on other tasks has shown a gain.",
};

static void show(struct arena *arena, const struct edit *edit, const struct adoption *adoption)
{
	struct buf out = { .arena = arena };
	struct strings evidence = edit_evidence(arena, edit);
	enum level level = edit_level(edit);
	buf_printf(&out, "%s: %s\n\n", edit->id, edit->why);
	edit_add_listing(&out, edit);
	buf_printf(&out, "\nMotive: %s\nClaim: %s\nEvidence: %s\n", edit_motive_text(arena, edit),
		   claim_text(arena, &edit->claim), level ? level_names[level] : "none");
	for (size_t i = 0; i < evidence.len && i < MAX_EVIDENCE; i++)
		buf_printf(&out, "  %s\n", evidence.items[i]);
	if (evidence.len > MAX_EVIDENCE)
		buf_printf(&out, "  and %s\n", text_count(arena, evidence.len - MAX_EVIDENCE, "more run"));
	if (edit->test_summary)
		buf_printf(&out, "  %s\n", edit->test_summary);
	buf_puts(&out, "\nIt would write:\n");
	vec_each(file, &adoption->files)
		buf_printf(&out, "  %s\n", file->path);
	if (level < LEVEL_CONFIRMED)
		buf_printf(
			&out,
			"\nWarning: it is not confirmed. %s\nTo test it first: rein improve --confirm %s TASKS\n",
			cautions[level], edit->id);
	if (edit_counts(edit).harmed)
		buf_printf(&out, "Warning: %s with it did harm.\n",
			   text_count(arena, edit_counts(edit).harmed, "run"));
	vec_each(file, &edit->files)
		if (harness_part_of(file->path) == PART_HOOK)
			buf_printf(
				&out,
				"Warning: %s would run on your machine, with no sandbox and outside the gate.\n",
				file->path);
	puts(text_plain(arena, buf_str(&out)).ptr);
}

int improve_approve(const struct call *call, const struct repo *repo, const char *id)
{
	struct arena *arena = call->arena;
	struct library library = library_of_repo(arena, repo);
	struct edit edit;
	struct adoption adoption;
	struct error err;
	if (!library_find_edit(&library, id, &edit, &err) || !adopt_plan(&library, &edit, &adoption, &err))
		return cli_usage_error("%s", err.message);
	if (adoption.is_done) {
		printf("%s is adopted already.\n", edit.id);
		return 0;
	}
	if (edit.task_only) {
		printf("%s: %s repeats its task or its result, so it serves that task alone\n",
		       term_paint(arena, BLOCKED, verdict_name(BLOCKED)), edit.id);
		return verdict_exit_status(BLOCKED);
	}
	show(arena, &edit, &adoption);
	if (!term_confirm("Adopt it?", false)) {
		puts("Nothing was changed.");
		return verdict_exit_status(ABSTAIN);
	}
	/* The map may have been edited while the person read. */
	if (!adopt_plan(&library, &edit, &adoption, &err) || !adopt_apply(&library, &adoption, &err))
		return cli_usage_error("%s", err.message);
	const char *level = level_names[edit_level(&edit)];
	journal_append(arena, repo,
		       &(struct journal_entry){ "approve", .actor = ACTOR_PERSON, .subject = edit.id,
						.message = str_format(arena, "adopted at the level %s: %s",
								      level ? level : "none", edit.why) },
		       NULL);
	puts("Adopted. Commit these files.");
	return 0;
}
