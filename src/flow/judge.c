#include "flow/judge.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"
#include "check/report.h"
#include "core/git.h"
#include "flow/checks.h"
#include "flow/remote.h"
#include "flow/script.h"
#include "flow/steps.h"
#include "sensors/tamper.h"

#define MAX_NAMED 10

/* What differs between `commit` and the disk, outside the change's own folder. */
static struct outcome code_since(const struct flow *flow, const char *commit, struct strings *paths)
{
	struct strings all = { 0 };
	struct error err;
	if (!diff_paths_since(flow->arena, flow->repo, commit, &all, &err))
		return outcome_of_error(flow->arena, STALL, "git", &err);
	vec_each(path, &all)
		if (!path_inside(flow->run.folder, *path))
			strings_add(flow->arena, paths, *path);
	return (struct outcome){ 0 };
}

static struct outcome check_branch(const struct flow *flow)
{
	struct arena *arena = flow->arena;
	const char *ref = flow_git(flow, WORDS("symbolic-ref", "--quiet", "HEAD"));
	if (same(ref, str_format(arena, "refs/heads/%s", flow->run.branch)))
		return (struct outcome){ 0 };
	return outcome_of(arena, STALL, "branch",
			  str_format(arena, "Finish any rebase there, then: git -C %s switch %s",
				     text_shell_quote(arena, flow->repo->root),
				     text_shell_quote(arena, flow->run.branch)),
			  "the worktree has left its branch, %s", flow->run.branch);
}

/* The lines of the change's metadata that only code may write. */
static const char *counter_lines(struct arena *arena, struct str metadata)
{
	struct strings lines = { 0 };
	struct regex *counter = regex_builtin(arena, "(?m)x-(?:gate|review|run)-.*\\S");
	for (struct regex_match match = { 0 }; regex_next(counter, metadata, &match);)
		strings_add(arena, &lines, str_dup(arena, match.groups[0]));
	strings_sort(&lines);
	return strings_join(arena, &lines, "\n");
}

static void note_forgery(struct flow *flow)
{
	struct arena *arena = flow->arena;
	const char *path = path_join(arena, flow->run.folder, SPEC_METADATA);
	const char *before =
		flow_git(flow, WORDS("cat-file", "blob", str_format(arena, "%s:%s", flow->run.head, path)));
	struct str now = { 0 };
	file_read(arena, repo_path(arena, flow->repo, path), MB, &now, NULL);
	if (!same(counter_lines(arena, str_of(before)), counter_lines(arena, now)))
		strings_add_new(arena, &flow->run.forgeries,
				str_format(arena, "the counters in %s were edited during a step", path));
}

/* Each finding fails one attempt. If it is still there after that, it is for a person to weigh. */
static struct outcome check_tampering(struct flow *flow)
{
	struct arena *arena = flow->arena;
	struct findings all = { 0 }, news = { 0 };
	struct error err;
	if (!tamper_judge_since(arena, flow->repo, &flow->config, flow->run.base, &all,
				&(struct strings){ 0 }, &err))
		return outcome_of_error(arena, STALL, "git", &err);
	vec_each(finding, &all) {
		const char *key = str_format(arena, "%s: %s", finding->file, finding->message);
		if (!strings_have(&flow->run.warned, key)) {
			strings_add(arena, &flow->run.warned, key);
			vec_push(arena, &news, *finding);
		}
	}
	if (!news.len)
		return (struct outcome){ 0 };
	struct buf text = { .arena = arena };
	struct strings files = { 0 };
	findings_format(&text, &news, MAX_NAMED);
	vec_each(finding, &news)
		strings_add_new(arena, &files, finding->file);
	return outcome_of(arena, REVISE, TAMPER_NAME,
			  "Restore that. If the task needs it, keep it and give the reason as an assumption; "
			  "then only a person can ship the change.",
			  "the work weakens what judges it: %s\n%s", text_some(arena, &files, MAX_NAMED),
			  buf_cstr(&text));
}

static bool run_formatters(struct flow *flow, const struct check_report *report)
{
	bool ran = false;
	vec_each(check, &report->checks)
		if (check->verdict == REVISE && !check->built_in && !check_is_advisory(check) &&
		    same(check->command->name, "format") && component_command(check->component, "format-fix"))
			ran |= script_run_command(flow, check->component, "format-fix").verdict == APPROVE;
	return ran;
}

/* A project that is built from a brief may have no checks yet; its acceptance commands stand for them. */
static bool is_unjudged(const struct flow *flow, const struct check_report *report)
{
	bool broken = !flow->framing.has_features;
	vec_each(check, &report->checks)
		broken |= check->outcome == CHECK_CANNOT_RUN || check->outcome == CHECK_OUT_OF_TIME;
	return report->verdict == ABSTAIN && broken;
}

/* On a pass, the message is the checks' summary. */
static struct outcome run_checks(struct flow *flow, enum stage stage, const struct strings *files)
{
	struct arena *arena = flow->arena;
	struct check_report *report = checks_run(&flow->asker, stage, files, flow->run.base);
	if (report->verdict == REVISE && flow->run.at_work && run_formatters(flow, report))
		report = checks_run(&flow->asker, stage, files, flow->run.base);
	const char *text = report_text(arena, report, REPORT_BOUNDED);
	if (is_unjudged(flow, report))
		return outcome_of(arena, STALL, "tooling", OUTCOME_AGAIN,
				  "the checks cannot judge the work\n%s", text);
	struct strings red = { 0 };
	vec_each(check, &report->checks)
		if (check->verdict > ABSTAIN && !check_is_advisory(check))
			strings_add_new(arena, &red, check->label);
	if (report->verdict > ABSTAIN)
		return outcome_of(arena, REVISE, "checks",
				  "Mend the cause without weakening a test or a check.",
				  "the checks are red: %s\n%s", text_some(arena, &red, MAX_NAMED), text);
	return (struct outcome){ .message = report_text(arena, report, REPORT_BRIEF) };
}

static struct outcome run_everything(struct flow *flow)
{
	struct outcome outcome = run_checks(flow, STAGE_CI, NULL), passed = outcome;
	vec_each(item, &flow->framing.items)
		if (item->acceptance && outcome_ok(&outcome))
			outcome = script_run(flow, item->acceptance);
	if (outcome_ok(&outcome))
		flow->run.verification =
			!flow->framing.has_features
				? passed.message
				: str_format(flow->arena, "%sAll %zu acceptance commands pass.\n",
					     passed.message, flow->framing.items.len);
	return outcome;
}

static struct outcome tick(struct flow *flow, const struct strings *done)
{
	struct error err;
	return framing_tick(flow->arena, &flow->framing, done, &err)
		       ? (struct outcome){ 0 }
		       : outcome_of_error(flow->arena, STALL, "framing", &err);
}

static struct outcome check_step(struct flow *flow, const struct step *step, const struct strings *paths)
{
	if (step->kind == STEP_MEND)
		return run_everything(flow);
	/* A feature that code tries by itself has just passed its acceptance. */
	struct outcome outcome = step->kind == STEP_TASK && step->item && step->item->acceptance
					 ? script_run(flow, step->item->acceptance)
					 : (struct outcome){ 0 };
	return outcome_ok(&outcome) ? run_checks(flow, STAGE_STOP, paths) : outcome;
}

static struct outcome commit_step(struct flow *flow, const struct step *step)
{
	if (!step->item)
		return flow_commit(flow, "fix",
				   step->kind == STEP_MEND ? "Mend what the full checks found"
							   : "Fix what the review found",
				   NULL);
	struct regex_match match = { 0 };
	struct str title = str_of(step->item->title);
	if (regex_next(regex_builtin(flow->arena, "^\\d+(?:\\.\\d+)*[.)]?\\s+(?=\\S)"), title, &match))
		title = str_drop(title, match.groups[0].len);
	return flow_commit(flow, "feat", str_dup(flow->arena, title), step->item->details);
}

static struct strings untracked(const struct flow *flow)
{
	struct strings paths = { 0 };
	git_names(flow->arena, flow->repo->root, WORDS("ls-files", "-z", "--others", "--exclude-standard"),
		  &paths, NULL);
	strings_sort(&paths);
	return paths;
}

/* It may be a binary, or a lock file. At the next attempt it is there already, and so the agent's choice. */
static struct outcome refuse_litter(struct flow *flow, const struct strings *before, struct outcome checked)
{
	struct arena *arena = flow->arena;
	struct strings after = untracked(flow), litter = { 0 };
	vec_each(path, &after)
		if (!strings_have_sorted(before, *path))
			strings_add(arena, &litter, *path);
	if (!litter.len || checked.verdict > REVISE)
		return checked;
	const char *fix = "Have git ignore what the checks build; what you leave is committed.";
	const char *message = str_format(arena, "the checks wrote files that git does not ignore: %s",
					 text_some(arena, &litter, MAX_NAMED));
	if (outcome_ok(&checked))
		return (struct outcome){ REVISE, "check-output", message, fix };
	checked.message = str_format(arena, "%s\nAlso, %s\n%s", checked.message, message, fix);
	return checked;
}

/* The checks see the box ticked, since a change's last task makes its untested scenarios fail. */
static struct outcome check_and_commit(struct flow *flow, const struct step *step,
				       const struct strings *paths)
{
	struct strings done = { 0 };
	strings_add_all(flow->arena, &done, &flow->run.done);
	if (step->item)
		strings_add(flow->arena, &done, step->item->key);
	struct outcome outcome = tick(flow, &done);
	struct strings before = untracked(flow);
	if (outcome_ok(&outcome))
		outcome = refuse_litter(flow, &before, check_step(flow, step, paths));
	if (outcome_ok(&outcome))
		outcome = commit_step(flow, step);
	if (outcome_ok(&outcome))
		flow->run.done = done;
	return outcome;
}

static const char *reason_to_defer(const struct account *account, size_t number)
{
	vec_each(deferral, &account->deferrals) {
		char *rest;
		if (strtoul(*deferral + (**deferral == '#'), &rest, 10) == number)
			return rest + strspn(rest, ".:,- ");
	}
	return account->unchanged;
}

static bool defers_all(const struct run *run, const struct account *account)
{
	size_t number = 0;
	vec_each(remark, &run->remarks)
		if (step_must_fix(run, remark) && !reason_to_defer(account, ++number))
			return false;
	return true;
}

/* A finding that was worked on stays open for the next review to settle, if there is one. */
static void settle_findings(struct flow *flow, const struct account *account, bool changed)
{
	struct run *run = &flow->run;
	size_t number = 0;
	vec_each(remark, &run->remarks) {
		if (!step_must_fix(run, remark))
			continue;
		remark->reason = reason_to_defer(account, ++number);
		if (remark->reason && remark->severity > SEVERITY_MINOR)
			remark->state = REMARK_DEFERRED;
		else if (!remark->reason && !step_has_rounds_left(flow))
			remark->state = REMARK_UNREVIEWED;
	}
	run->minors_declined |= run->fixing_minors && !changed;
	run->fixing_minors = false;
}

static struct outcome judge_change(struct flow *flow, const struct step *step, const struct account *account)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	struct strings own = { 0 }, all = { 0 };
	struct outcome outcome = code_since(flow, run->head, &own);
	if (!outcome_ok(&outcome) || (outcome = code_since(flow, run->base, &all)).verdict != APPROVE)
		return outcome;
	if (!own.len && step->kind == STEP_FIX && defers_all(run, account)) {
		settle_findings(flow, account, false);
		return outcome;
	}
	bool has_proof = step->kind == STEP_SCRIPT || step->kind == STEP_MEND || flow->framing.has_features;
	if (!own.len && !account->unchanged && (!has_proof || step->kind == STEP_FIX))
		return outcome_of(arena, REVISE, "no-change",
				  "Do the step there, or say why it needs no change.",
				  "no code was changed in %s", flow->repo->root);
	const char *outgrown = track_outgrown(flow, &all);
	if (outgrown)
		return outcome_of(arena, STALL, "outgrown",
				  "Take that edit back, or raise the track and approve the framing again.",
				  "the change has outgrown its track: %s", outgrown);
	if ((outcome = check_tampering(flow)).verdict != APPROVE ||
	    (outcome = check_and_commit(flow, step, &all)).verdict != APPROVE)
		return outcome;

	if (!own.len && account->unchanged)
		strings_add_new(arena, &run->assumptions,
				str_format(arena, "No change was needed for %s. %s", step_title(flow, step),
					   account->unchanged));
	if (step->kind == STEP_FIX) {
		struct account deferrals = { .deferrals = account->deferrals };
		settle_findings(flow, &deferrals, true);
	}
	run->verified = step->kind == STEP_MEND ? run->head : NULL;
	run->reported = NULL;
	run->red = false;
	return outcome;
}

struct outcome judge_work(struct flow *flow, const struct step *step, const struct account *account)
{
	struct outcome outcome = check_branch(flow);
	if (!outcome_ok(&outcome))
		return outcome;
	note_forgery(flow);
	outcome = judge_change(flow, step, account);
	struct outcome ticked = tick(flow, &flow->run.done);
	return outcome_ok(&outcome) ? ticked : outcome;
}

struct outcome judge_head(struct flow *flow)
{
	struct run *run = &flow->run;
	const char *head = run->head;
	struct outcome outcome = tick(flow, &run->done);
	if (outcome_ok(&outcome))
		outcome = flow_commit(flow, "chore",
				      str_format(flow->arena, "Revise the framing of %s", run->change), NULL);
	if (outcome_ok(&outcome))
		outcome = run_everything(flow);
	if (outcome.verdict > REVISE)
		return outcome;
	run->red = run->at_work = outcome.verdict == REVISE;
	run->failure = run->red ? outcome.message : NULL;
	run->verified = run->head;
	if (!same(head, run->head))
		run->reported = NULL;
	return (struct outcome){ 0 };
}

void judge_follow_base(struct flow *flow)
{
	struct run *run = &flow->run;
	struct remote remote = remote_find(flow->arena, flow->repo->root, run->base_branch);
	const char *const *branches = WORDS(str_format(flow->arena, "refs/heads/%s", run->base_branch),
					    remote_ref(&remote, run->base_branch));
	for (; *branches; branches++) {
		const char *base = flow_git(flow, WORDS("merge-base", "HEAD", *branches));
		if (base && flow_is_ancestor(flow, run->base, base))
			run->base = base;
	}
}

struct outcome judge_interval(struct flow *flow)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	struct strings uncommitted = { 0 }, committed = { 0 };
	struct outcome outcome = check_branch(flow);
	if (!outcome_ok(&outcome) || (outcome = code_since(flow, "HEAD", &uncommitted)).verdict != APPROVE)
		return outcome;
	if (uncommitted.len)
		return outcome_of(
			arena, BLOCKED, "dirty-tree",
			"Commit them there, move them away or have git ignore them. Then run this again.",
			"%s has %s that no step of the run made: %s", flow->repo->root,
			text_count(arena, uncommitted.len, "uncommitted file"),
			text_some(arena, &uncommitted, MAX_NAMED));
	const char *head = flow_git(flow, WORDS("rev-parse", "HEAD"));
	if (!head || same(head, run->head) ||
	    (outcome = code_since(flow, run->head, &committed)).verdict != APPROVE)
		return outcome;
	/* Only the very commit that was reported is shipped, so after that even an empty one counts. */
	if (!committed.len && !run->reported)
		return outcome;
	run->head = head;
	run->reported = NULL;
	judge_follow_base(flow);
	outcome = flow_save(flow, "adopt", APPROVE, "commits that the run did not make are now part of it");
	return outcome_ok(&outcome) ? flow_refresh(flow) : outcome;
}
