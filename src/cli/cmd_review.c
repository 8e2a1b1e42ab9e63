#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/text.h"
#include "check/report.h"
#include "cli/flow_view.h"
#include "cli/term.h"
#include "core/secret.h"
#include "flow/review_alone.h"

#define MAX_LINE 4000
#define MAX_QUOTE 160

static bool is_red(const struct review_report *report)
{
	return report->checks && report->checks->verdict != APPROVE;
}

static const char *masked(struct arena *arena, const char *text, size_t max)
{
	return text_line(arena, secret_mask(arena, str_of(text)), max);
}

static void put_remark(json_object *list, const struct remark *remark)
{
	json_object *item = json_put_object(list, NULL);
	json_put_string(item, "rule", remark->reviewer);
	json_put_string(item, "file", remark->file);
	if (remark->line)
		json_put_int(item, "line", remark->line);
	else
		json_put_string(item, "line", NULL);
	json_put_string(item, "message", remark->message);
	json_put_string(item, "fix", remark->fix);
	json_put_string(item, "severity", severity_names[remark->severity]);
	json_put_string(item, "quote", remark->quote);
	if (remark->reason)
		json_put_string(item, "reason", remark->reason);
}

static json_object *as_json(struct arena *arena, const struct review_report *report)
{
	const struct review *review = &report->review;
	const struct outcome *obstacle = &report->obstacle;
	struct findings obstacles = { 0 };
	if (!outcome_ok(obstacle))
		vec_push(arena, &obstacles,
			 { obstacle->rule, .message = obstacle->message, .fix = obstacle->fix });
	if (is_red(report)) {
		vec_each(gap, &report->checks->gaps)
			vec_push(arena, &obstacles, *gap);
		vec_each(check, &report->checks->checks) {
			if (check->verdict == APPROVE)
				continue;
			struct findings findings = report_check_findings(arena, &report->config, check);
			vec_each(finding, &findings)
				vec_push(arena, &obstacles, *finding);
		}
	}
	json_object *json = cli_json_report(arena, report->verdict, &obstacles);
	json_object *discarded = json_put_array(json, "discarded");
	vec_each(remark, &review->remarks)
		put_remark(remark->state == REMARK_OPEN ? json_get(json, "findings") : discarded, remark);
	json_put_strings(json, "notes", &review->notes);
	json_put_string(json, "base", review->base);
	json_put_string(json, "commit", review->commit);
	json_put_bool(json, "uncommitted", !same(review->tree, review->commit));
	json_put_string(json, "commented", report->commented);
	return json;
}

static void add_remarks(struct buf *out, const struct remarks *remarks, enum remark_state state)
{
	struct arena *arena = out->arena;
	vec_each(remark, remarks) {
		if (remark->state != state)
			continue;
		buf_printf(out, "%s: %s",
			   state == REMARK_OPEN ? severity_names[remark->severity] : "discarded",
			   masked(arena, remark->file, MAX_LINE));
		if (remark->line)
			buf_printf(out, ":%lld", (long long)remark->line);
		buf_printf(out, ": %s [%s]\n",
			   masked(arena, state == REMARK_OPEN ? remark->message : remark->reason, MAX_LINE),
			   remark->reviewer);
		if (state != REMARK_OPEN) {
			buf_printf(out, "  claim: %s\n", masked(arena, remark->message, MAX_QUOTE));
			continue;
		}
		buf_printf(out, "  > %s\n", masked(arena, remark->quote, MAX_QUOTE));
		if (remark->fix)
			buf_printf(out, "  fix: %s\n", masked(arena, remark->fix, MAX_LINE));
	}
}

static const char *as_text(struct arena *arena, const struct review_report *report)
{
	const struct review *review = &report->review;
	const struct outcome *obstacle = &report->obstacle;
	struct buf out = { .arena = arena };
	buf_printf(&out, "%s: ", term_paint(arena, report->verdict, verdict_name(report->verdict)));
	if (outcome_ok(obstacle))
		buf_printf(&out, "%s (%s since %.12s%s)\n", review_counts(arena, &review->remarks),
			   text_count(arena, review->files.len, "file"), review->base,
			   same(review->tree, review->commit) ? "" : ", with uncommitted work");
	else
		buf_printf(&out, "%s\n", masked(arena, obstacle->message, MAX_LINE));
	if (is_red(report))
		buf_puts(&out, report_text(arena, report->checks, REPORT_BOUNDED));
	else if (obstacle->fix)
		buf_printf(&out, "%s\n", masked(arena, obstacle->fix, MAX_LINE));
	add_remarks(&out, &review->remarks, REMARK_OPEN);
	add_remarks(&out, &review->remarks, REMARK_DISCARDED);
	vec_each(note, &review->notes)
		buf_printf(&out, "note: %s\n", masked(arena, *note, MAX_LINE));
	if (report->commented)
		buf_printf(&out, "The review of this commit is on %s\n",
			   masked(arena, report->commented, MAX_LINE));
	return buf_cstr(&out);
}

/* The runner obeys commands anywhere in a log line. No text can hold its own hash, and so end the pause. */
static void print_for_github(struct arena *arena, const struct review_report *report, const char *text)
{
	const char *token = hash_of(arena, str_of(text));
	printf("::stop-commands::%s\n%s::%s::\n", token, text, token);
	struct check_report annotated = { 0 };
	vec_each(remark, &report->review.remarks)
		if (remark->state == REMARK_OPEN)
			vec_push(arena, &annotated.annotations,
				 { remark->reviewer, remark->file, (int)remark->line,
				   str_format(arena, "%s: %s\n%s", severity_names[remark->severity],
					      masked(arena, remark->message, MAX_LINE),
					      masked(arena, remark->fix, MAX_LINE)) });
	fputs(report_github(arena, &annotated), stdout);
}

static int run(struct call *call)
{
	struct arena *arena = call->arena;
	struct review_request request = {
		.change = call->operands.len ? call->operands.items[0] : NULL,
		.base = cli_value(call, "base"),
		.agent = cli_value(call, "agent"),
		.comment = cli_flag(call, "comment"),
		.fresh = cli_flag(call, "no-cache"),
		.progress = view_progress(),
	};
	if (call->operands.len > 1)
		return cli_usage_error("name one change, or none");
	if (cli_value(call, "pr")) {
		struct str typed = str_of(cli_value(call, "pr"));
		long number;
		str_skip(&typed, "#");
		if (!str_to_long(typed, &number) || number < 1)
			return cli_usage_error("--pr takes the number of a pull request, as in --pr 12");
		request.pull_request = str_format(arena, "%ld", number);
	}
	const struct repo *repo = cli_state_repo(call);
	if (!repo)
		return EXIT_USAGE;

	const struct review_report *report = review_alone(arena, repo, &request);
	term_progress_clear();
	if (report->obstacle.misuse)
		return view_outcome(call, request.change, &report->obstacle);
	if (cli_flag(call, "json"))
		cli_print_json(arena, as_json(arena, report));
	else if (same(getenv("GITHUB_ACTIONS"), "true"))
		print_for_github(arena, report, as_text(arena, report));
	else
		fputs(as_text(arena, report), stdout);
	return verdict_exit_status(report->verdict);
}

const struct cli_command command_review = {
	.name = "review",
	.run = run,
	.summary = "have fresh reviewers read a branch, a change or a pull request",
	.operands = "[CHANGE]",
	.details =
		"Runs the checks, then read-only spec, code and security reviewers and the project's review rules,\n"
		"on all that differs from the base branch, committed or not. A finding whose quote is not there is\n"
		"discarded. Exits 1 on a blocking or important finding, and 3 if a reviewer cannot be read.",
	.example = "rein review --pr 12 --comment",
	.options =
		(const struct option[]){
			{ "pr", "N",
			  "a pull request; none of its code is run, and your tree stays as it is" },
			{ "base", "REF", "what to compare with; HEAD for uncommitted work alone" },
			{ "comment", NULL, "post the review on the pull request, once for each commit" },
			{ "no-cache", NULL, "ask again, even if this very diff has been reviewed" },
			OPTION_AGENT,
			OPTION_JSON,
			{ 0 },
		},
};
