#include "flow/sweep_work.h"

#include "base/kit.h"
#include "base/path.h"
#include "base/text.h"
#include "check/report.h"
#include "check/sensing.h"
#include "core/git.h"
#include "flow/checks.h"
#include "flow/script.h"
#include "records/markdown.h"
#include "sensors/tamper.h"

#define MAX_FILES 10
#define MAX_LINES 200
#define MAX_ATTEMPTS 2
#define MAX_LISTED 40
#define ROLE "sweeper"

enum job_kind {
	JOB_DOCS,
	JOB_DEBTS,
};

static const struct job {
	const char *title, *prompt, *list;
} jobs[] = {
	[JOB_DOCS] = { "Bring the docs in line with the code", "prompts/sweep-docs.md",
		       "What code has found stale" },
	[JOB_DEBTS] = { "Repay findings of the baseline", "prompts/sweep-debts.md",
			"The baseline: rule, file and finding" },
};

/* The state of a tree. */
struct stock {
	struct findings stale;
	struct strings debts, paid; /* lines of the baseline */
};

struct work {
	struct flow *flow;
	struct arena *arena;
	struct stock before;
	enum job_kind kind;
	struct strings files, paid; /* of the last attempt */
	long lines;
	const char *checks;
};

static struct outcome git(const struct work *work, const char *const *args, struct str *out)
{
	struct str ignored;
	struct error err;
	return git_run(work->arena, work->flow->repo->root, args, out ? out : &ignored, &err)
		       ? (struct outcome){ 0 }
		       : outcome_of_error(work->arena, STALL, "git", &err);
}

static struct outcome take_stock(const struct work *work, struct stock *stock)
{
	struct arena *arena = work->arena;
	const struct flow *flow = work->flow;
	struct strings files = { 0 };
	struct error err;
	if (!git_files(arena, flow->repo->root, &files, &err))
		return outcome_of_error(arena, STALL, "git", &err);
	struct sensor_input input = { flow->repo, &flow->config, &files };
	struct findings guides = sensor_guides(arena, &input).findings;
	*stock = (struct stock){ sensor_docs(arena, &input).findings };
	vec_each(finding, &guides)
		if (!same(finding->rule, "guide-length"))
			vec_push(arena, &stock->stale, *finding);

	struct check_report report = { 0 };
	sensing_run(arena, flow->repo, &flow->config, &(struct check_request){ .stage = STAGE_COMMIT }, NULL,
		    &report);
	const struct baseline *baseline = report.baseline;
	stock->paid = sensing_paid_off(arena, &flow->config, &report);
	for (size_t i = 0; baseline->claimed && i < baseline->lines.len; i++)
		if (baseline->claimed[i] && !str_starts(str_of(baseline->lines.items[i]), "guides\t"))
			strings_add(arena, &stock->debts, baseline->lines.items[i]);
	return (struct outcome){ 0 };
}

static const char *prompt_for(const struct work *work, const struct outcome *failure)
{
	struct buf prompt = { .arena = work->arena }, list = { .arena = work->arena };
	buf_add(&prompt, kit_file(jobs[work->kind].prompt));
	buf_printf(
		&prompt,
		"\nChange at most %d files, and add and remove at most %d lines in all; code refuses more. Do not commit.\n"
		"End with a few lines that say what you changed and why.\n\n",
		MAX_FILES, MAX_LINES);
	if (work->kind == JOB_DOCS)
		findings_format(&list, &work->before.stale, MAX_LISTED);
	for (size_t i = 0; work->kind == JOB_DEBTS && i < work->before.debts.len && i < MAX_LISTED; i++)
		buf_printf(&list, "%s\n", work->before.debts.items[i]);
	if (list.len)
		ask_add_section(&prompt, jobs[work->kind].list, buf_str(&list), 16 * KB);
	if (failure->message)
		ask_add_section(&prompt, "Your earlier attempt is still in the work tree, and was refused",
				str_of(failure->message), 8 * KB);
	return buf_cstr(&prompt);
}

static struct outcome check_size(struct work *work)
{
	struct arena *arena = work->arena;
	struct str rest = { 0 };
	struct outcome outcome =
		git(work,
		    WORDS("diff-tree", "-r", "-z", "--numstat", "--no-renames", work->flow->run.base, "HEAD"),
		    &rest);
	work->files = (struct strings){ 0 };
	work->lines = 0;
	for (struct str entry, added, removed; outcome_ok(&outcome) && str_next(&rest, '\0', &entry);) {
		long more, fewer;
		bool is_text = str_next(&entry, '\t', &added) && str_next(&entry, '\t', &removed) &&
			       str_to_long(added, &more) && str_to_long(removed, &fewer);
		if (!is_text)
			return outcome_of(arena, REVISE, "gc-scope", NULL, "%s is not text", entry.ptr);
		if (work->kind == JOB_DOCS &&
		    !str_among(str_of(path_extension(entry.ptr)), ".md .mdx .markdown .rst .adoc"))
			return outcome_of(arena, REVISE, "gc-scope", NULL, "%s is no page of the docs",
					  entry.ptr);
		if (same(entry.ptr, BASELINE_FILE))
			return outcome_of(arena, REVISE, "gc-scope", NULL, "only rein edits " BASELINE_FILE);
		strings_add(arena, &work->files, entry.ptr);
		work->lines += more + fewer;
	}
	if (work->files.len > MAX_FILES || work->lines > MAX_LINES)
		return outcome_of(arena, REVISE, "gc-size", NULL,
				  "the work changes %s in %s, and the limits are %d and %d",
				  text_count(arena, (size_t)work->lines, "line"),
				  text_count(arena, work->files.len, "file"), MAX_LINES, MAX_FILES);
	return outcome;
}

static struct outcome refuse_for(struct arena *arena, const char *rule, const char *what,
				 const struct findings *findings)
{
	struct buf text = { .arena = arena };
	findings_format(&text, findings, MAX_FILES);
	return findings->len ? outcome_of(arena, REVISE, rule, NULL, "%s\n%s", what, buf_cstr(&text))
			     : (struct outcome){ 0 };
}

static struct outcome check_tampering(const struct work *work)
{
	const struct flow *flow = work->flow;
	struct findings findings = { 0 };
	struct strings unread = { 0 };
	struct error err;
	if (!tamper_judge_since(work->arena, flow->repo, &flow->config, flow->run.base, &findings, &unread,
				&err))
		return outcome_of_error(work->arena, STALL, "git", &err);
	vec_each(path, &unread)
		vec_push(work->arena, &findings,
			 { TAMPER_NAME, *path, 0, "it cannot be read for tampering" });
	return refuse_for(work->arena, TAMPER_NAME, "the work weakens what judges it", &findings);
}

static struct outcome check_progress(struct work *work)
{
	struct stock now = { 0 };
	struct findings news = { 0 };
	struct outcome outcome = take_stock(work, &now);
	if (!outcome_ok(&outcome))
		return outcome;
	vec_each(finding, &now.stale) {
		bool is_old = false;
		vec_each(old, &work->before.stale)
			is_old |= same(old->file, finding->file) && same(old->message, finding->message);
		if (!is_old)
			vec_push(work->arena, &news, *finding);
	}
	work->paid = now.paid;
	if (work->kind == JOB_DEBTS && now.paid.len <= work->before.paid.len)
		return outcome_of(work->arena, REVISE, "gc-unpaid", NULL,
				  "the work repays no line of the baseline");
	return refuse_for(work->arena, "gc-stale", "the work leaves docs that name what is not there", &news);
}

/* Prose needs no test, so for the docs it is enough that every check the project has passes. */
static struct outcome run_checks(struct work *work)
{
	struct check_report *report = checks_run(&work->flow->asker, STAGE_CI, NULL, work->flow->run.base);
	bool passes = report->verdict == APPROVE || (report->verdict == ABSTAIN && work->kind == JOB_DOCS);
	vec_each(check, &report->checks)
		passes &= check->verdict == APPROVE || check_is_advisory(check);
	work->checks = report_text(work->arena, report, passes ? REPORT_BRIEF : REPORT_BOUNDED);
	if (passes)
		return (struct outcome){ 0 };
	return report->verdict == ABSTAIN ? outcome_of(work->arena, ABSTAIN, "tooling", OUTCOME_AGAIN,
						       "the checks cannot judge the work\n%s", work->checks)
					  : outcome_of(work->arena, REVISE, "checks", NULL,
						       "the checks are red\n%s", work->checks);
}

/* What a check or a commit hook leaves in the tree is no part of the work. */
static struct outcome tidy(const struct work *work)
{
	struct outcome outcome =
		git(work, WORDS("reset", "--quiet", "--hard", "--no-recurse-submodules"), NULL);
	return outcome_ok(&outcome) ? git(work, WORDS("clean", "--quiet", "--force", "-d"), NULL) : outcome;
}

/* The commit is judged, and not the tree, since a commit hook may change what goes into it. */
static struct outcome judge(struct work *work)
{
	struct flow *flow = work->flow;
	struct outcome outcome = git(work, WORDS("update-ref", "--no-deref", "HEAD", flow->run.base), NULL);
	if (outcome_ok(&outcome))
		outcome = flow_commit(flow, "chore", jobs[work->kind].title,
				      "An agent made this change for 'rein gc'.");
	if (!outcome_ok(&outcome) || same(flow->run.head, flow->run.base))
		return outcome;
	outcome = tidy(work);
	if (outcome_ok(&outcome))
		outcome = check_size(work);
	if (outcome_ok(&outcome))
		outcome = check_tampering(work);
	if (outcome_ok(&outcome))
		outcome = check_progress(work);
	if (outcome_ok(&outcome))
		outcome = run_checks(work);
	struct outcome tidied = tidy(work);
	return outcome_ok(&outcome) ? tidied : outcome;
}

static struct outcome conclude(struct work *work, const char *account, struct sweeping *sweeping)
{
	struct arena *arena = work->arena;
	struct flow *flow = work->flow;
	struct outcome outcome = { 0 };
	struct error err;
	if (work->paid.len)
		outcome =
			baseline_drop(arena, flow->repo, &work->paid, &err)
				? flow_commit(flow, "chore", "Drop what is paid off from the baseline",
					      "Those findings would otherwise be excused if they came back.")
				: outcome_of_error(arena, STALL, "git", &err);
	struct buf body = { .arena = arena };
	buf_printf(
		&body,
		"An agent made this change for `rein gc`: %s in %s, with no finding of the tamper sensor.\n\n",
		text_count(arena, (size_t)work->lines, "line"), text_count(arena, work->files.len, "file"));
	markdown_add_list(&body, "Paid off", &work->paid);
	buf_puts(&body, "### Checks\n\n");
	markdown_add_block(&body, work->checks, 2 * KB);
	buf_puts(&body, "### The agent's account, which code has not checked\n\n");
	markdown_add_block(&body, account, 4 * KB);
	*sweeping = (struct sweeping){ flow->run.head, jobs[work->kind].title, buf_cstr(&body) };
	return outcome;
}

static struct outcome do_job(struct work *work, enum job_kind kind, struct sweeping *sweeping)
{
	struct flow *flow = work->flow;
	struct outcome outcome = { 0 };
	work->kind = kind;
	progress_say(&flow->asker.progress, "%s: asking %s.", jobs[kind].title, flow->asker.agent);
	for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
		struct answer answer =
			ask(&flow->asker, &(struct question){ ROLE, prompt_for(work, &outcome) });
		bool was_refused = attempt && !same(flow->run.head, flow->run.base);
		struct outcome refusal = outcome;
		outcome = answer.verdict == APPROVE ? judge(work)
						    : outcome_of(work->arena, answer.verdict, answer.rule,
								 answer.fix, "%s", answer.why);
		if (outcome_ok(&outcome) && !same(flow->run.head, flow->run.base))
			return conclude(work, answer.text, sweeping);
		/* Taking a refused attempt back does not show that there was nothing to mend. */
		if (outcome_ok(&outcome) && was_refused)
			outcome = refusal;
		if (outcome.verdict != REVISE)
			return outcome;
	}
	return outcome_of(work->arena, STALL, outcome.rule,
			  "Nothing was kept. Run it again, or mend that by hand.",
			  "the agent failed %d times: %s", MAX_ATTEMPTS, outcome.message);
}

static struct outcome set_up(const struct work *work)
{
	struct flow *flow = work->flow;
	vec_each(component, &flow->config.components) {
		struct outcome outcome = script_run_command(flow, component, "setup");
		if (!outcome_ok(&outcome))
			return outcome_of(work->arena, STALL, "setup", OUTCOME_AGAIN, "%s", outcome.message);
	}
	struct str changes = { 0 };
	struct outcome outcome =
		git(work, WORDS("status", "--porcelain", "--untracked-files=normal"), &changes);
	return changes.len ? outcome_of(work->arena, STALL, "setup",
					"Commit those files, or have git ignore them.",
					"the setup commands change the tree:\n%.*s",
					STR_ARG(text_tail(changes, MAX_FILES, KB)))
			   : outcome;
}

struct outcome sweep_work(struct flow *flow, struct sweeping *sweeping)
{
	struct work work = { flow, flow->arena };
	struct outcome outcome = set_up(&work);
	flow->run.head = flow->run.base;
	if (outcome_ok(&outcome))
		outcome = take_stock(&work, &work.before);
	/* What is known to be stale comes first, and a search for more comes last. */
	bool docs_first = work.before.stale.len;
	if (outcome_ok(&outcome) && docs_first)
		outcome = do_job(&work, JOB_DOCS, sweeping);
	if (outcome_ok(&outcome) && !sweeping->commit && work.before.debts.len)
		outcome = do_job(&work, JOB_DEBTS, sweeping);
	if (outcome_ok(&outcome) && !sweeping->commit && !docs_first)
		outcome = do_job(&work, JOB_DOCS, sweeping);
	return outcome;
}
