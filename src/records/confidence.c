#include "records/confidence.h"

#include <ctype.h>

#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "core/git.h"
#include "core/snapshot.h"
#include "records/counters.h"
#include "records/protect.h"

#define FULL_SCORE 100
#define PER_ASSUMPTION 10
#define PER_MINOR 5
#define PER_UNREVIEWED_FIX 5
#define FOR_DEPENDENCIES 15
#define MAX_NAMED 300

const char *const clearance_names[] = { "automatic", "yes", "person", "nobody" };
const char *const ship_next_names[] = { "ship", "fix", "user" };

/* These lists are in lower case. */
static const char *const dependency_files[] = {
	"{package.json,package-lock.json,npm-shrinkwrap.json,yarn.lock,pnpm-lock.yaml,bun.lock,bun.lockb}",
	"{deno.json,deno.jsonc,deno.lock,cargo.toml,cargo.lock,go.mod,go.sum,go.work,go.work.sum}",
	"{pyproject.toml,setup.py,setup.cfg,pipfile,pipfile.lock,poetry.lock,uv.lock,pdm.lock,environment.yml}",
	"{*requirements*,constraints}.{txt,in}",
	"**/requirements/*.{txt,in}",
	"{gemfile,gemfile.lock,*.gemspec,composer.json,composer.lock,mix.exs,mix.lock,pubspec.yaml,pubspec.lock}",
	"{pom.xml,build.gradle,build.gradle.kts,gradle.lockfile,*.versions.toml,build.sbt}",
	"{*.csproj,*.fsproj,*.vbproj,directory.packages.props,packages.config,packages.lock.json}",
	"{package.swift,package.resolved,podfile,podfile.lock,conanfile.txt,conanfile.py,conan.lock,vcpkg.json}",
	"{flake.lock,.gitmodules}",
	NULL,
};
static const char *const guide_files[] = {
	"{agents,agents.override,claude,claude.local,gemini}.md",
	"{.agents,.claude,.codex,.gemini,.opencode,codeowners}",
	NULL,
};
static const char *const test_files[] = {
	"{test,tests,__tests__,spec}",
	"{test_*,*_test.*,*.test.*,*_spec.*,*.spec.*}",
	NULL,
};

struct judgement {
	struct arena *arena;
	const struct confidence_input *input;
	const struct run *run;
	const char *name; /* the change's, as a shell word */
	struct confidence result;
	int64_t recoverable; /* the points that a round of fixes could win back */
};

static struct exclusion *add_exclusion(struct judgement *j, enum clearance needs, struct finding finding)
{
	__typeof__(j->result.exclusions) *all = &j->result.exclusions;
	vec_push(j->arena, all, { finding, needs });
	size_t at = all->len - 1;
	for (; at && all->items[at - 1].needs < needs; at--)
		all->items[at] = all->items[at - 1];
	all->items[at] = (struct exclusion){ finding, needs };
	return &all->items[at];
}

PRINTF(5, 6)
static struct exclusion *exclude(struct judgement *j, enum clearance needs, const char *rule, const char *fix,
				 const char *format, ...)
{
	va_list args;
	va_start(args, format);
	const char *message = str_vformat(j->arena, format, args);
	va_end(args);
	return add_exclusion(j, needs, (struct finding){ rule, .message = message, .fix = fix });
}

static const char *go_on(const struct judgement *j)
{
	return str_format(j->arena, "Go on with 'rein implement %s', or 'rein next %s' in a session.",
			  j->name, j->name);
}

static const char *by_hand(const struct judgement *j, enum clearance needs, const char *first)
{
	return str_format(j->arena,
			  needs == CLEARANCE_PERSON ? "%s a person runs 'rein ship %s' at a terminal."
						    : "%s a person runs 'rein ship %s --yes'.",
			  first, j->name);
}

static const char *named(const struct judgement *j, const struct strings *paths)
{
	return text_line(j->arena, str_of(strings_join(j->arena, paths, ", ")), MAX_NAMED);
}

static void judge_policy(struct judgement *j)
{
	const struct framing *framing = j->input->framing;
	const char *fix = by_hand(j, CLEARANCE_YES, "After reading the report,");
	if (!j->input->config->ship.automatic)
		exclude(j, CLEARANCE_YES, "auto-off", fix, "'ship.auto' is off in the base commit's config");
	if (framing->has_features)
		exclude(j, CLEARANCE_YES, "track", fix, "a list of features never ships automatically");
	else if (framing->project && !same(framing->track, "M"))
		exclude(j, CLEARANCE_YES, "track", fix, "only track M ships automatically, and this is %s",
			framing->track ? text_line(j->arena, str_of(framing->track), MAX_NAMED) : "on none");
}

static void judge_framing(struct judgement *j)
{
	const struct framing *framing = j->input->framing;
	size_t open = framing->items.len - framing_count_done(framing, &j->run->done);
	if (!j->run->approved)
		exclude(j, CLEARANCE_NOBODY, "not-approved",
			str_format(j->arena, "A person reads it, and runs 'rein approve %s'.", j->name),
			"no person has approved the framing");
	else if (!same(j->run->approved, framing->hash))
		exclude(j, CLEARANCE_NOBODY, "framing-changed",
			str_format(j->arena, "Put it back, or a person runs 'rein approve %s' again.",
				   j->name),
			"the framing is not the one that was approved");
	if (open)
		exclude(j, CLEARANCE_NOBODY, "open-tasks", go_on(j), "rein has not seen %s done",
			text_count(j->arena, open, framing->has_features ? "feature" : "task"));
}

static void judge_records(struct judgement *j)
{
	struct arena *arena = j->arena;
	const char *fix = by_hand(j, CLEARANCE_PERSON, "After reading the diff and 'rein log',");
	struct strings forgeries = { 0 };
	strings_add_all(arena, &forgeries, &j->run->forgeries);
	const char *counters = counters_forgery(arena, j->run, j->input->framing);
	if (counters)
		strings_add_new(arena, &forgeries, counters);
	struct str journal;
	if (!journal_open(arena, j->input->repo, &journal, NULL) ||
	    journal_verify(arena, j->input->repo, journal).findings.len)
		strings_add(arena, &forgeries, "the journal fails 'rein log verify'");
	vec_each(forgery, &forgeries)
		exclude(j, CLEARANCE_PERSON, "forgery", fix, "%s",
			text_line(arena, str_of(*forgery), MAX_NAMED));
}

static void judge_tree(struct judgement *j)
{
	struct arena *arena = j->arena;
	const struct run *run = j->run;
	const char *root = j->input->repo->root, *where = text_shell_quote(arena, root);
	struct error err;
	const struct snapshot *tree = snapshot_take(arena, root, &err);
	if (!tree) {
		exclude(j, CLEARANCE_NOBODY, "git", "Mend that, and run it again.", "%s", err.message);
		return;
	}
	struct strings dirty = snapshot_paths(arena, &tree->dirty);
	if (dirty.len)
		exclude(j, CLEARANCE_NOBODY, "dirty-tree",
			str_format(arena, "Commit that in %s, or move it away.", where),
			"the worktree has uncommitted work: %s", named(j, &dirty));
	if (!same(git_line(arena, root, WORDS("branch", "--show-current")), run->branch))
		exclude(j, CLEARANCE_NOBODY, "head-moved",
			str_format(arena, "Go back: git -C %s switch %s", where,
				   text_shell_quote(arena, run->branch)),
			"the worktree is not on the run's branch");
	else if (!same(tree->head, run->head))
		exclude(j, CLEARANCE_NOBODY, "head-moved", go_on(j), "HEAD is %.12s, and rein measured %.12s",
			tree->head, run->head);
}

bool confidence_has_fresh_review(const struct run *run)
{
	return run->pushed && same(run->pushed, run->head) && same(run->reviewed, run->head) &&
	       run->rounds > run->pushed_rounds;
}

bool confidence_has_report(struct arena *arena, const struct run *run)
{
	/* The fresh review goes into a comment: another commit would need another review. */
	return run->reported && same(run->reported, run->head) &&
	       (confidence_has_fresh_review(run) || counters_are_current(arena, run));
}

/* Shipping verifies its own merge before it goes on. */
static void judge_measures(struct judgement *j)
{
	const struct run *run = j->run;
	if (run->red)
		exclude(j, CLEARANCE_NOBODY, "red-checks", go_on(j), "the checks fail")->mendable = true;
	else if (!same(run->verified, run->head) && !same(run->merged, run->head))
		exclude(j, CLEARANCE_YES, "not-verified", go_on(j),
			"the checks have not run on the last commit");
	if (!j->input->for_report && !confidence_has_report(j->arena, run))
		exclude(j, CLEARANCE_YES, "no-report", go_on(j), "the run %s",
			run->reported ? "has gone on since its report" : "has no report");
}

static void judge_review(struct judgement *j)
{
	struct arena *arena = j->arena;
	const struct run *run = j->run;
	const char *again = by_hand(
		j, CLEARANCE_PERSON,
		str_format(arena, "Go on with 'rein implement %s', or after reading the diff", j->name));
	size_t open = remarks_count(&run->remarks, REMARK_OPEN, SEVERITY_IMPORTANT),
	       deferred = remarks_count(&run->remarks, REMARK_DEFERRED, SEVERITY_IMPORTANT);
	/* Shipping itself asks again for a fresh review that could not be read, and the draft waits for it.
	 */
	bool is_in_draft = same(run->pushed, run->head) && same(run->reviewed, run->head);
	if (run->unread_review && !is_in_draft)
		exclude(j, CLEARANCE_PERSON, "review-unread", again, "the last review gave no verdict: %s",
			text_line(arena, str_of(run->unread_review), MAX_NAMED));
	else if (!run->reviewed)
		exclude(j, CLEARANCE_PERSON, "not-reviewed", again, "there has been no review");
	else if (!same(run->reviewed, run->head) &&
		 !remarks_count(&run->remarks, REMARK_UNREVIEWED, SEVERITY_MINOR))
		exclude(j, CLEARANCE_YES, "review-stale", go_on(j), "the code has changed since its review");
	if (open)
		exclude(j, CLEARANCE_PERSON, "open-findings", again, "the review leaves %s open",
			text_count(arena, open, "blocking or important finding"))
			->mendable = true;
	if (deferred)
		exclude(j, CLEARANCE_YES, "deferred-findings",
			by_hand(j, CLEARANCE_YES, "After reading the report,"), "the run put off %s",
			text_count(arena, deferred, "important finding"));
}

static void deduct(struct judgement *j, const char *rule, size_t count, int64_t each, const char *message,
		   const char *fix)
{
	if (count)
		vec_push(j->arena, &j->result.deductions,
			 { { rule, .message = message, .fix = fix }, (int64_t)count * each });
}

static bool is_among(struct arena *arena, const char *const *patterns, const char *path)
{
	char *lower = str_dup(arena, str_of(path));
	for (char *c = lower; *c; c++)
		*c = (char)tolower((unsigned char)*c);
	while (*patterns && !glob_covers(*patterns, lower))
		patterns++;
	return *patterns;
}

/* Whatever the project's `unprotect` rules let an agent edit. */
static bool is_harness(const struct judgement *j, const char *path)
{
	struct protection found;
	if (is_among(j->arena, guide_files, path))
		return true;
	if (!protect_find_changed(j->arena, &(struct config){ 0 }, path, true, &found))
		return false;
	if (same(found.rule, "protect-specs") && path_inside(SPEC_ARCHIVE_DIR, j->run->folder))
		return protect_is_lifted(j->input->config, path);
	return str_among(str_of(found.rule),
			 "protect-harness protect-agent-settings protect-ci protect-specs");
}

static void judge_diff(struct judgement *j)
{
	struct arena *arena = j->arena;
	const struct confidence_input *input = j->input;
	struct strings changes = { 0 }, unread = { 0 }, tampered = { 0 }, harness = { 0 }, manifests = { 0 };
	struct findings tampering = { 0 };
	struct error err;
	if (!git_names(arena, input->repo->root,
		       WORDS("diff-tree", "-r", "--numstat", "-z", "--ignore-submodules=none", j->run->base,
			     j->run->head, "--"),
		       &changes, &err) ||
	    !input->tamper(arena, input->repo, input->config, j->run->base, &tampering, &unread, &err)) {
		exclude(j, CLEARANCE_NOBODY, "git", "Mend that, and run it again.", "%s", err.message);
		return;
	}
	vec_each(finding, &tampering) {
		strings_add(arena, &tampered, finding->file);
		add_exclusion(j, CLEARANCE_PERSON,
			      (struct finding){ "tampering", finding->file, finding->line, finding->message,
						by_hand(j, CLEARANCE_PERSON, "Put it back, or") });
	}
	vec_each(change, &changes) {
		struct str rest = str_of(*change), added, removed;
		str_next(&rest, '\t', &added);
		str_next(&rest, '\t', &removed);
		const char *path = rest.ptr;
		if (is_harness(j, path) && !strings_have(&tampered, path))
			strings_add(arena, &harness, path);
		if (is_among(arena, dependency_files, path))
			strings_add(arena, &manifests, path);
		/* The sensor's silence on a test that it cannot follow is no pass. */
		if (!str_is(removed, "0") && is_among(arena, test_files, path) &&
		    !input->tamper_follows_tests(path))
			strings_add(arena, &unread, path);
	}
	const char *fix = by_hand(j, CLEARANCE_YES, "After reading those files,");
	if (unread.len)
		exclude(j, CLEARANCE_YES, "diff-unread", fix, "rein cannot tell whether the run weakens %s",
			named(j, &unread));
	if (harness.len)
		exclude(j, CLEARANCE_YES, "harness-changed", fix,
			"the run changes what guides or judges agents: %s", named(j, &harness));
	deduct(j, "dependencies", manifests.len != 0, FOR_DEPENDENCIES,
	       str_format(arena, "a manifest or lock file changed: %s", named(j, &manifests)),
	       "Look at what was added or updated.");
}

static void judge_score(struct judgement *j)
{
	struct arena *arena = j->arena;
	const struct run *run = j->run;
	size_t minors = 0, unreviewed = remarks_count(&run->remarks, REMARK_UNREVIEWED, SEVERITY_MINOR);
	vec_each(remark, &run->remarks) {
		bool is_minor = remark->severity == SEVERITY_MINOR;
		minors += is_minor && (remark->state == REMARK_OPEN || remark->state == REMARK_DEFERRED);
		j->recoverable += is_minor && remark->state == REMARK_OPEN ? PER_MINOR : 0;
	}
	deduct(j, "assumptions", run->assumptions.len, PER_ASSUMPTION,
	       str_format(arena, "%s to confirm", text_count(arena, run->assumptions.len, "assumption")),
	       "The report lists them.");
	deduct(j, "minor-findings", minors, PER_MINOR,
	       str_format(arena, "%s left open", text_count(arena, minors, "minor finding")),
	       "The report lists them, each with its fix.");
	deduct(j, "unreviewed-fixes", unreviewed, PER_UNREVIEWED_FIX,
	       str_format(arena, "%s fixed after the last review", text_count(arena, unreviewed, "finding")),
	       "Read those fixes, or allow more rounds with 'ship.max_rounds'.");
	if (!run->reviewed)
		return;
	int64_t left = FULL_SCORE;
	vec_each(deduction, &j->result.deductions)
		left -= deduction->points;
	j->result.score = left > 0 ? left : 0;
	/* Once the draft has had its review, only a blocker holds it back. */
	double least = j->input->config->ship.min_confidence;
	if ((double)j->result.score >= least || confidence_has_fresh_review(run))
		return;
	bool mendable = (double)(left + j->recoverable) >= least;
	exclude(j, CLEARANCE_YES, "low-score", by_hand(j, CLEARANCE_YES, "After reading the report,"),
		"the score is %lld, and 'ship.min_confidence' is %g", (long long)j->result.score, least)
		->mendable = mendable;
}

static enum ship_next next_step(const struct judgement *j)
{
	if (!j->result.exclusions.len)
		return SHIP_NEXT_SHIP;
	vec_each(exclusion, &j->result.exclusions)
		if (!exclusion->mendable)
			return SHIP_NEXT_USER;
	return j->run->rounds < j->input->config->ship.max_rounds ? SHIP_NEXT_FIX : SHIP_NEXT_USER;
}

struct confidence confidence_judge(struct arena *arena, const struct confidence_input *input)
{
	const struct run *run = input->run;
	struct judgement j = { arena, input, run, text_shell_quote(arena, run->change),
			       .result.score = RUN_NOT_MEASURED };
	if (run->head && !same(input->repo->root, run->worktree)) {
		exclude(&j, CLEARANCE_NOBODY, "worktree-gone", "'rein status' says how the run stands.",
			"the run's worktree is gone");
	} else if (!run->head) {
		judge_framing(&j);
		exclude(&j, CLEARANCE_NOBODY, "not-started", go_on(&j), "the work has not begun");
		judge_policy(&j);
	} else {
		judge_framing(&j);
		if (!input->for_report)
			judge_tree(&j);
		judge_records(&j);
		judge_diff(&j);
		judge_measures(&j);
		judge_review(&j);
		judge_score(&j);
		judge_policy(&j);
	}
	j.result.needs = j.result.exclusions.len ? j.result.exclusions.items[0].needs : CLEARANCE_AUTOMATIC;
	j.result.next = next_step(&j);
	return j.result;
}

const char *confidence_summary(struct arena *arena, const struct confidence *confidence)
{
	if (!confidence->exclusions.len)
		return str_format(arena, "the score is %lld, and nothing is in the way",
				  (long long)confidence->score);
	const struct finding *first = &confidence->exclusions.items[0].finding;
	size_t more = confidence->exclusions.len - 1;
	return str_format(arena, "%s%s%s [%s]%s", text_line(arena, str_of(first->file), MAX_NAMED),
			  first->file ? ": " : "", first->message, first->rule,
			  more ? str_format(arena, ", and %zu more", more) : "");
}
