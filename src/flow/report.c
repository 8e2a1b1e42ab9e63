#include "flow/report.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "flow/step.h"
#include "flow/steps.h"
#include "records/counters.h"
#include "records/markdown.h"
#include "sensors/tamper.h"
#include "spec/markdown.h"

#define STALL_REPORT_FILE "stall-report.md"
#define MAX_NAME 200
#define MAX_LINE 600
#define MAX_PROSE (2 * KB)
#define MAX_FAILURE (8 * KB)
#define MAX_LISTED 20

static struct confidence judge(const struct flow *flow, bool for_report)
{
	return confidence_judge(flow->arena, &(struct confidence_input){
						     flow->repo, &flow->config, &flow->run, &flow->framing,
						     tamper_judge_since, tamper_follows_tests, for_report });
}

struct confidence report_confidence(const struct flow *flow)
{
	return judge(flow, false);
}

static void add_fact(struct buf *out, const char *name, const char *text)
{
	buf_printf(out, "- **%s:** %s\n", name, markdown_text(out->arena, text, MAX_LINE));
}

static const char *checks_in_words(const struct run *run)
{
	if (run->red)
		return "they fail";
	if (!run->verified || !same(run->verified, run->head))
		return "not run on the last commit";
	return run->verification ? run->verification : "they pass";
}

static const char *review_in_words(struct arena *arena, const struct run *run)
{
	if (run->unread_review)
		return str_format(arena, "no verdict: %s", run->unread_review);
	return run->reviewed ? text_count(arena, (size_t)run->rounds, "round") : "none";
}

static const char *score_in_words(const struct flow *flow, const struct confidence *confidence)
{
	if (confidence->score == RUN_NOT_MEASURED)
		return "not measured";
	return str_format(flow->arena, "%lld of 100; shipping without a person takes %g",
			  (long long)confidence->score, flow->config.ship.min_confidence);
}

static void add_facts(struct buf *out, const struct flow *flow)
{
	struct arena *arena = flow->arena;
	const struct run *run = &flow->run;
	const struct framing *framing = &flow->framing;
	if (framing->track)
		add_fact(out, "Track", framing->track);
	if (framing->has_design)
		add_fact(out, "Design",
			 run->challenged ? "challenged by the architect" : "not challenged by the architect");
	add_fact(out, framing->has_features ? "Features" : "Tasks",
		 str_format(arena, "%zu of %zu done", framing_count_done(framing, &run->done),
			    framing->items.len));
	add_fact(out, "Checks", checks_in_words(run));
	add_fact(out, "Review", review_in_words(arena, run));
	if (run->agent)
		add_fact(out, "Agent", run->agent);
	if (run->model_calls)
		add_fact(out, "Spent",
			 str_format(arena, "%s, %s",
				    text_count(arena, (size_t)run->model_calls, "model call"),
				    run->tokens ? text_count(arena, (size_t)run->tokens, "token")
						: "tokens not measured"));
}

static void add_confidence(struct buf *out, const struct confidence *confidence)
{
	struct arena *arena = out->arena;
	struct strings exclusions = { 0 }, deductions = { 0 };
	for (size_t i = 0; i < confidence->exclusions.len && i < MAX_LISTED; i++) {
		const struct finding *finding = &confidence->exclusions.items[i].finding;
		strings_add(arena, &exclusions,
			    finding->file ? str_format(arena, "%s: %s", finding->file, finding->message)
					  : finding->message);
	}
	if (confidence->exclusions.len > MAX_LISTED)
		strings_add(arena, &exclusions,
			    str_format(arena, "%zu more", confidence->exclusions.len - MAX_LISTED));
	vec_each(deduction, &confidence->deductions)
		strings_add(arena, &deductions,
			    str_format(arena, "%lld points: %s", (long long)deduction->points,
				       deduction->finding.message));
	markdown_add_list(out, "Why it takes a person to ship", &exclusions);
	markdown_add_list(out, "Taken from the score", &deductions);
}

static void add_details(struct buf *out, const struct flow *flow)
{
	struct strings done = { 0 }, open = { 0 };
	vec_each(item, &flow->framing.items)
		strings_add(flow->arena, strings_have(&flow->run.done, item->key) ? &done : &open,
			    item->title);
	markdown_add_list(out, "Assumptions to confirm", &flow->run.assumptions);
	markdown_add_remarks(out, &flow->run.remarks);
	markdown_add_list(out, "Not done", &open);
	markdown_add_list(out, "Done", &done);
}

/* It holds no time, so that writing it again after a kill makes no second commit. */
static void add_report(struct buf *out, const struct flow *flow)
{
	struct confidence confidence = judge(flow, true);
	add_fact(out, "Status", confidence.needs <= CLEARANCE_YES ? "ready" : "not ready");
	add_fact(out, "Confidence", score_in_words(flow, &confidence));
	add_facts(out, flow);
	buf_putc(out, '\n');
	add_confidence(out, &confidence);
	add_details(out, flow);
}

static struct buf titled(const struct flow *flow)
{
	struct buf out = { .arena = flow->arena };
	buf_printf(&out, "# Run report: %s\n\n", markdown_text(flow->arena, flow->run.change, MAX_NAME));
	return out;
}

static struct str finished(struct buf *out)
{
	return str_of(str_format(out->arena, "%.*s\n", STR_ARG(str_trim(buf_str(out)))));
}

void report_carry_measures(struct run *run, const char *before)
{
	const char **measures[] = { &run->verified, &run->reviewed, &run->reported };
	for (size_t i = 0; i < COUNT_OF(measures); i++)
		if (same(*measures[i], before))
			*measures[i] = run->head;
}

static bool changes_only_report(const struct flow *flow, const char *since)
{
	struct strings paths = { 0 };
	if (!diff_paths_since(flow->arena, flow->repo, since, &paths, NULL))
		return false;
	vec_each(path, &paths) {
		const char *name = path_inside(flow->run.folder, *path);
		if (!same(name, RUN_REPORT_FILE) && !same(name, SPEC_METADATA))
			return false;
	}
	return true;
}

bool report_is_all_that_changed(const struct flow *flow)
{
	return changes_only_report(flow, flow->run.head);
}

/* They are sealed before they are written, so the file never says what the record does not. */
static struct outcome take_counters(struct flow *flow)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	const char *forgery = counters_forgery(arena, run, &flow->framing);
	if (forgery)
		strings_add_new(arena, &run->forgeries, forgery);
	run->counters = counters_of(arena, run);
	run->pending = RUN_REPORT_FILE;
	return flow_save(flow, "report-begun", APPROVE, strings_join(arena, &run->counters, ", "));
}

static struct outcome write_report(struct flow *flow)
{
	struct buf text = titled(flow);
	struct error err;
	add_report(&text, flow);
	if (counters_write(flow->arena, flow->repo->root, &flow->run, &err) &&
	    file_replace(flow_path(flow, RUN_REPORT_FILE), finished(&text), 0666, &err))
		return flow_refresh(flow);
	return outcome_unwritten(flow->arena, "report", &err);
}

struct outcome report_commit(struct flow *flow)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	const char *before = run->head;
	if (!report_is_all_that_changed(flow))
		return outcome_of(arena, REVISE, "dirty-tree",
				  "Commit that, or move it away, and run it again.",
				  "%s holds work that rein has not judged", flow->repo->root);
	struct outcome outcome = flow_refresh(flow);
	if (outcome_ok(&outcome) && !run->pending)
		outcome = take_counters(flow);
	if (outcome_ok(&outcome))
		outcome = write_report(flow);
	if (!outcome_ok(&outcome))
		return outcome;

	outcome = flow_commit(flow, "chore", str_format(arena, "Report on %s", run->change),
			      "What was done, checked and reviewed, as rein counted it.");
	run->pending = NULL;
	/* What a hook of git's put into the commit is measured again. As the hook may do so each time, the
	 * rounds of review bound that, and the measures then stay stale. */
	bool is_alone = outcome_ok(&outcome) && changes_only_report(flow, before);
	if (is_alone)
		report_carry_measures(run, before);
	if (is_alone || (outcome_ok(&outcome) && !step_has_rounds_left(flow)))
		run->reported = run->head;
	struct outcome saved = flow_save(flow, "report", outcome.verdict, outcome.message);
	return outcome_ok(&outcome) ? saved : outcome;
}

const char *report_stall(struct flow *flow)
{
	const struct run *run = &flow->run;
	struct buf out = titled(flow);
	add_fact(&out, "Status", "stalled");
	add_facts(&out, flow);
	if (run->worktree)
		add_fact(&out, "Worktree", run->worktree);
	buf_putc(&out, '\n');
	const struct {
		const char *title, *text;
	} blocks[] = { { "Why it stopped", run->stall },
		       { "The last failure", run->failure },
		       { "The agent's last note", run->note } };
	for (size_t i = 0; i < COUNT_OF(blocks); i++) {
		if (!str_of(blocks[i].text).len)
			continue;
		buf_printf(&out, "### %s\n\n", blocks[i].title);
		markdown_add_block(&out, blocks[i].text, MAX_FAILURE);
	}
	markdown_add_list(&out, "Forged", &run->forgeries);
	add_details(&out, flow);
	const char *path = run_path(flow->arena, flow->repo, run->change, STALL_REPORT_FILE);
	return file_store(path, finished(&out), NULL) ? path : NULL;
}

/* The proposal's own reason, or else the request. */
static const char *reason_for(const struct flow *flow)
{
	struct str source;
	if (!file_read(flow->arena, flow_path(flow, "proposal.md"), MB, &source, NULL))
		return flow->run.request;
	const struct markdown *text =
		markdown_read(flow->arena, markdown_blank_comments(flow->arena, source));
	size_t at = markdown_find_section(text, 0, "Why");
	if (at + 1 >= text->lines.len)
		return flow->run.request;
	return str_dup(flow->arena, markdown_span(text, at + 1, markdown_next_section(text, at)));
}

/* A chain of hashes cannot show that its tail was cut, unless its head is also kept somewhere else. */
static void add_journal_head(struct buf *out, const struct flow *flow)
{
	struct str journal;
	struct journal_record last;
	if (journal_open(flow->arena, flow->repo, &journal, NULL) && journal_pop(&journal, &last))
		buf_printf(out, "Journal head: record %ld, %s\n", last.id,
			   markdown_code(flow->arena, str_dup(flow->arena, last.hash), MAX_NAME));
}

const char *report_pull_request(const struct flow *flow)
{
	struct buf out = { .arena = flow->arena };
	const char *reason = markdown_text(flow->arena, reason_for(flow), MAX_PROSE);
	if (reason[0])
		buf_printf(&out, "## Why\n\n%s\n\n", reason);
	buf_puts(&out, "## Run report\n\n");
	add_report(&out, flow);
	add_journal_head(&out, flow);
	return buf_cstr(&out);
}

const char *report_comment(const struct flow *flow, const char *checks)
{
	const struct run *run = &flow->run;
	struct confidence confidence = judge(flow, true);
	struct remarks fresh = { 0 };
	vec_each(remark, &run->remarks)
		if (remark->round > run->pushed_rounds || remark->state == REMARK_OPEN ||
		    remark->state == REMARK_DEFERRED)
			vec_push(flow->arena, &fresh, *remark);
	bool holds = remarks_count(&run->remarks, REMARK_OPEN, SEVERITY_IMPORTANT);
	struct buf out = { .arena = flow->arena };
	buf_printf(&out, "## Review of %.12s: %s\n\n", run->head, verdict_name(holds ? REVISE : APPROVE));
	add_fact(&out, "Confidence", score_in_words(flow, &confidence));
	add_fact(&out, "Checks", checks_in_words(run));
	add_fact(&out, "CI", checks);
	buf_putc(&out, '\n');
	markdown_add_list(&out, "Assumptions to confirm", &run->assumptions);
	markdown_add_remarks(&out, &fresh);
	add_journal_head(&out, flow);
	return buf_cstr(&out);
}
