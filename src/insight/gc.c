#include "insight/gc.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "check/sensing.h"
#include "core/git.h"
#include "core/journal.h"
#include "insight/gc_inside.h"

void gc_advise(struct collector *collector, struct finding finding)
{
	vec_push(collector->arena, &collector->gc.items, { finding, .advice = true });
}

bool gc_is_of_kit(const char *path)
{
	return glob_match("**/{skills/rein-*/SKILL.md,{agents,rules}/rein-*.md}", path);
}

static void take_gap(struct collector *collector, const char *gap)
{
	if (!collector->gc.gap)
		collector->gc.gap = gap;
}

/* What the baseline excuses fails nothing, but it is as stale as ever. Length is a matter of taste. */
static void find_stale_guides(struct collector *collector)
{
	struct arena *arena = collector->arena;
	struct baseline baseline;
	struct sensor_result result = sensor_guides(arena, &collector->input);
	bool has_baseline = baseline_load(arena, collector->input.repo, &baseline, NULL);
	vec_each(finding, &result.findings) {
		bool is_excused = has_baseline && baseline_claim(arena, &baseline, "guides", finding);
		vec_push(arena, &collector->gc.items,
			 { *finding, is_excused || same(finding->rule, "guide-length") });
	}
	take_gap(collector, result.gap);
}

static void find_stale_docs(struct collector *collector)
{
	struct arena *arena = collector->arena;
	const struct repo *repo = collector->input.repo;
	struct sensor_result result = sensor_docs(arena, &collector->input);
	vec_each(finding, &result.findings)
		vec_push(arena, &collector->gc.items, { *finding });
	take_gap(collector, result.gap);
	if (result.applies && file_exists(path_join(arena, repo->common_dir, "shallow")))
		strings_add(
			arena, &collector->gc.notes,
			"This clone is shallow, so docs that name what was deleted before its start are missed.");
	if (!result.applies && !collector->guides.len && !repo->config_file)
		take_gap(collector, "there is no config, guide or page of Markdown to look at");
}

static void find_dead_rules_and_paid_debts(struct collector *collector)
{
	struct arena *arena = collector->arena;
	const struct config *config = collector->input.config;
	struct check_report report = { .stage = STAGE_COMMIT };
	sensing_run(arena, collector->input.repo, config, &(struct check_request){ .stage = STAGE_COMMIT },
		    NULL, &report);
	vec_each(gap, &report.gaps)
		take_gap(collector, gap->message);
	vec_each(check, &report.checks)
		vec_each(finding, &check->findings)
			if (same(finding->file, config->file) && finding->line == check->command->line)
				vec_push(
					arena, &collector->gc.items,
					{ { "rule-dead", config->file, finding->line,
					    str_format(arena, "in the rule '%s', %s", finding->rule,
						       finding->message),
					    "Correct the pattern, or remove it if those files are gone for good." } });
	struct strings paid = sensing_paid_off(arena, config, &report);
	if (paid.len)
		vec_push(
			arena, &collector->gc.items,
			{ { "baseline-paid", BASELINE_FILE, 0,
			    str_format(arena, "it still excuses %s that the project no longer has",
				       text_count(arena, paid.len, "finding")),
			    "'rein gc --fix' drops those lines, so that the findings cannot come back unseen." },
			  .repair = GC_DROP_BASELINE_LINES,
			  .targets = paid });
}

static void read_guides(struct collector *collector)
{
	struct arena *arena = collector->arena;
	vec_each(path, collector->input.files) {
		const struct guide_kind *kind = guide_kind_of(*path);
		const char *place = kind ? repo_path(arena, collector->input.repo, *path) : NULL;
		struct str bytes;
		if (kind && !sensor_is_foreign(*path) && same(path_resolve(arena, place), place) &&
		    file_read(arena, place, MB, &bytes, NULL))
			vec_push(arena, &collector->guides, { *path, kind, guide_read(arena, kind, bytes) });
	}
}

static void find_faults(struct collector *collector)
{
	read_guides(collector);
	find_stale_guides(collector);
	find_stale_docs(collector);
	if (collector->input.repo->config_file)
		find_dead_rules_and_paid_debts(collector);
}

/* Puts the faults first, and gives the verdict. */
static struct gc conclude(struct arena *arena, const struct gc *found)
{
	struct gc gc = *found;
	gc.verdict = gc.gap ? ABSTAIN : APPROVE;
	gc.items = (__typeof__(gc.items)){ 0 };
	for (int advice = 0; advice <= 1; advice++)
		vec_each(item, &found->items)
			if (item->advice == advice)
				vec_push(arena, &gc.items, *item);
	if (gc.items.len && !gc.items.items[0].advice)
		gc.verdict = REVISE;
	return gc;
}

struct gc gc_find(struct arena *arena, const struct repo *repo, const struct config *config,
		  const struct survey *survey)
{
	struct strings files = { 0 };
	struct collector collector = { arena, { repo, config, &files }, survey };
	struct error err;
	if (!git_files(arena, repo->root, &files, &err))
		return (struct gc){ ABSTAIN, .gap = str_dup(arena, str_of(err.message)) };
	find_faults(&collector);
	gc_find_duplicates(&collector);
	gc_find_unmatched(&collector);
	gc_find_in_history(&collector);
	gc_find_worktrees(&collector);
	gc_find_old_state(&collector);
	return conclude(arena, &collector.gc);
}

struct findings gc_findings(struct arena *arena, const struct gc *gc)
{
	struct findings findings = { 0 };
	vec_each(item, &gc->items)
		vec_push(arena, &findings, item->finding);
	return findings;
}

void gc_add_unused_skills(struct arena *arena, const struct gc *gc, struct findings *findings)
{
	vec_each(quiet, &gc->quiet)
		if (!quiet->line)
			vec_push(arena, findings,
				 { "skill-unused", quiet->file, 0,
				   str_format(arena, "it was offered in your last %s, and never used",
					      text_count(arena, (size_t)quiet->sessions, "session")) });
}

struct sensor_result gc_sense(struct arena *arena, const struct sensor_input *input)
{
	struct collector collector = { arena, *input };
	find_faults(&collector);
	struct sensor_result result = { .applies = true, .gap = collector.gc.gap };
	vec_each(item, &collector.gc.items)
		if (!item->advice)
			vec_push(arena, &result.findings, item->finding);
	return result;
}

static bool repair(struct arena *arena, const struct repo *repo, const struct gc_item *item,
		   struct error *err)
{
	if (item->repair == GC_DROP_BASELINE_LINES)
		return baseline_drop(arena, repo, &item->targets, err);
	if (item->repair == GC_REMOVE_WORKTREE)
		return gc_remove_worktree(arena, repo, item->targets.items[0], err);
	return gc_delete_state(arena, repo, &item->targets, err);
}

struct findings gc_fix(struct arena *arena, const struct repo *repo, struct gc *gc)
{
	struct findings fixed = { 0 };
	size_t kept = 0;
	vec_each(item, &gc->items) {
		const struct finding *finding = &item->finding;
		struct error err;
		if (item->repair == GC_BY_HAND) {
			gc->items.items[kept++] = *item;
		} else if (!repair(arena, repo, item, &err)) {
			item->finding.fix = str_format(arena, "The repair failed: %s", err.message);
			item->advice = false;
			gc->items.items[kept++] = *item;
		} else {
			vec_push(arena, &fixed, *finding);
			struct journal_entry entry = { GC_NAME, .subject = finding->file,
						       .rule = finding->rule, .message = finding->message };
			if (!journal_append(arena, repo, &entry, &err))
				strings_add_new(
					arena, &gc->notes,
					str_format(arena, "A repair was not journalled: %s.", err.message));
		}
	}
	gc->items.len = kept;
	*gc = conclude(arena, gc);
	return fixed;
}

bool gc_mark_reviewed(struct arena *arena, const struct repo *repo, struct error *err)
{
	return journal_append(arena, repo,
			      &(struct journal_entry){ GC_NAME, .actor = ACTOR_PERSON,
						       .subject = "the instructions", .rule = GC_REVIEWED },
			      err);
}
