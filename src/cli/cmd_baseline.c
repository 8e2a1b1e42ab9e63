#include <stdio.h>

#include "base/file.h"
#include "base/text.h"
#include "check/sensing.h"
#include "cli/cli.h"
#include "cli/term.h"
#include "core/journal.h"

#define MAX_SHOWN 10

struct revision {
	struct strings checks, lines;
	struct strings refused; /* new findings of what was recorded before, as lines */
	struct findings findings; /* the same, as `rein check` gives them */
	size_t added, removed;
};

static struct revision revise(struct arena *arena, const struct config *config,
			      const struct check_report *report, bool may_grow)
{
	const struct baseline *old = report->baseline;
	struct strings paid = sensing_paid_off(arena, config, report);
	struct revision revision = { .removed = paid.len };
	for (size_t i = 0; i < old->lines.len; i++)
		if (old->claimed[i] || !strings_have_sorted(&paid, old->lines.items[i]))
			strings_add(arena, &revision.lines, old->lines.items[i]);
	vec_each(line, &old->unknown) {
		bool refused = !may_grow && baseline_line_is_of(*line, &old->checks);
		strings_add(arena, refused ? &revision.refused : &revision.lines, *line);
		revision.added += !refused;
	}
	vec_each(check, &report->checks) {
		bool was_recorded = strings_have(&old->checks, check->command->name);
		if (was_recorded || check->outcome != CHECK_CANNOT_RUN)
			strings_add(arena, &revision.checks, check->command->name);
		if (was_recorded && revision.refused.len)
			vec_each(finding, &check->findings)
				vec_push(arena, &revision.findings, *finding);
	}
	return revision;
}

static void print_revision(const struct call *call, const struct revision *revision, enum verdict verdict)
{
	struct arena *arena = call->arena;
	if (cli_flag(call, "json")) {
		json_object *report = cli_json_report(arena, verdict, &revision->findings);
		json_put_int(report, "recorded", (int64_t)revision->lines.len);
		json_put_int(report, "added", (int64_t)revision->added);
		json_put_int(report, "removed", (int64_t)revision->removed);
		json_put_strings(report, "refused", &revision->refused);
		cli_print_json(arena, report);
		return;
	}
	struct buf out = { .arena = arena };
	buf_printf(&out, "%s: " BASELINE_FILE " holds %s: %zu added, %zu paid off\n",
		   term_paint(arena, verdict, verdict_name(verdict)),
		   text_count(arena, revision->lines.len, "finding"), revision->added, revision->removed);
	if (revision->refused.len)
		buf_printf(&out, "Left out %s, since a baseline only shrinks. Mend them, or pass --grow:\n",
			   text_count(arena, revision->refused.len, "new finding"));
	findings_format(&out, &revision->findings, MAX_SHOWN);
	fputs(buf_cstr(&out), stdout);
}

static int run(struct call *call)
{
	struct arena *arena = call->arena;
	const struct repo *repo = cli_harnessed_repo(call);
	struct config config;
	if (!repo || !cli_config(call, repo, &config))
		return EXIT_USAGE;
	struct check_report report = { .stage = STAGE_COMMIT };
	sensing_run(arena, repo, &config, &(struct check_request){ .stage = STAGE_COMMIT }, NULL, &report);
	if (report.gaps.len)
		return cli_usage_error("%s", report.gaps.items[0].message);

	struct revision revision = revise(arena, &config, &report, cli_flag(call, "grow"));
	struct error err;
	if (!file_replace(repo_path(arena, repo, BASELINE_FILE),
			  str_of(baseline_text(arena, revision.checks, revision.lines)), 0666, &err))
		return cli_usage_error("%s", err.message);
	enum verdict verdict = revision.refused.len ? REVISE : APPROVE;
	journal_append(arena, repo,
		       &(struct journal_entry){ "baseline", .actor = ACTOR_PERSON, .verdict = verdict,
						.config_hash = config.hash,
						.subject = str_format(arena, "%zu added, %zu paid off",
								      revision.added, revision.removed) },
		       NULL);
	print_revision(call, &revision, verdict);
	return verdict_exit_status(verdict);
}

const struct cli_command command_baseline = {
	.name = "baseline",
	.run = run,
	.summary = "record today's findings, so that only new ones fail",
	.details =
		"Writes the findings of the rules and sensors to .harness/baseline, and drops those that are gone.\n"
		"Once a rule has been recorded, new findings of it are left out, and the exit status is 1.",
	.example = "rein baseline",
	.options = (const struct option[]){ { "grow", NULL,
					      "record new findings of rules that were recorded before" },
					    OPTION_JSON,
					    { 0 } },
};
