#include "flow/brief.h"

#include "base/file.h"
#include "base/kit.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"
#include "core/git.h"
#include "sensors/trace.h"

#define MAX_SECTION (24 * KB)
#define MAX_GUIDE (8 * KB)
#define MAX_GUIDES 4
#define MAX_LISTED_ITEMS 40

enum collector {
	COLLECT_COMMITS,
	COLLECT_STATUS,
	COLLECT_DIFF,
	COLLECT_NAMES,
	COLLECTORS,
};

const char *brief_role(const struct flow *flow, const struct step *step)
{
	return step->kind > STEP_APPROVAL   ? "implementer"
	       : flow->framing.has_features ? "initialiser"
					    : "framer";
}

static void add_text(struct buf *out, const char *title, struct str text)
{
	if (str_trim(text).len)
		ask_add_section(out, title, text, MAX_SECTION);
}

static void add_file(const struct flow *flow, struct buf *out, const char *path, size_t max)
{
	struct str text;
	if (file_read(flow->arena, repo_path(flow->arena, flow->repo, path), 16 * MB, &text, NULL) &&
	    str_trim(text).len)
		ask_add_section(out, path, str_without_bom(text), max);
}

static void add_framing_file(const struct flow *flow, struct buf *out, const char *name)
{
	add_file(flow, out, path_join(flow->arena, flow->run.folder, name), MAX_SECTION);
}

static void add_needs(const struct flow *flow, const struct step *step, struct buf *out)
{
	struct arena *arena = flow->arena;
	const struct track *track = config_track(&flow->config, flow->framing.track);
	if (track)
		buf_printf(out, "The track is %s. It needs a proposal, %stasks%s%s.\n", track->name,
			   track->needs_spec ? "a delta spec, " : "",
			   track->needs_design || track->needs_adr ? ", a design" : "",
			   track->needs_adr ? " and an ADR under docs/adr/ that the design cites" : "");
	add_text(out, "The request", str_of(flow->run.request));
	if (step->kind == STEP_REFRAME)
		add_text(out, "The architect's challenge: follow it, or say why the framing needs no change",
			 str_of(flow->run.challenge));
	struct buf list = { .arena = arena };
	findings_format(&list, &step->flaws, MAX_LISTED_ITEMS);
	add_text(out, "What the framing lacks", buf_str(&list));

	list = (struct buf){ .arena = arena };
	if (flow->framing.project)
		vec_each(spec, &flow->framing.project->specs)
			vec_each(requirement, &spec->requirements)
				buf_printf(&list, "%s: %s\n", spec->path, requirement->name);
	add_text(out, "The requirements that exist", buf_str(&list));
	add_framing_file(flow, out, "proposal.md");
}

static void add_findings(const struct flow *flow, struct buf *out)
{
	struct buf list = { .arena = flow->arena };
	size_t number = 0;
	vec_each(remark, &flow->run.remarks)
		if (step_must_fix(&flow->run, remark))
			buf_printf(&list, "%zu. %s:%lld (%s, %s): %s\n   At: %s\n   Fix: %s\n", ++number,
				   remark->file, (long long)remark->line, severity_names[remark->severity],
				   remark->reviewer, remark->message, remark->quote,
				   remark->fix ? remark->fix : "not given");
	add_text(out, "The findings", buf_str(&list));
}

/* The items around the present one, so that the agent leaves the later ones alone. */
static void add_item(const struct flow *flow, const struct work_item *present, struct buf *out)
{
	struct buf text = { .arena = flow->arena };
	buf_printf(&text, "%s\n%s\n", present->title, present->details);
	if (present->acceptance)
		buf_printf(&text, "It is done when this passes: %s\n", present->acceptance);
	add_text(out, "Your task", buf_str(&text));

	text = (struct buf){ .arena = flow->arena };
	vec_each(item, &flow->framing.items)
		if (item - present > -MAX_LISTED_ITEMS / 2 && item - present < MAX_LISTED_ITEMS / 2)
			buf_printf(&text, "%s %s\n",
				   item == present			      ? "now:  "
				   : strings_have(&flow->run.done, item->key) ? "done: "
									      : "later:",
				   item->title);
	add_text(out, "The plan", buf_str(&text));
}

static void add_scenarios(const struct flow *flow, struct buf *out)
{
	struct arena *arena = flow->arena;
	struct buf tags = { .arena = arena };
	vec_each(delta, &flow->framing.change.deltas) {
		add_file(flow, out, delta->path, MAX_SECTION);
		vec_each(requirement, &delta->requirements)
			vec_each(scenario, &requirement->scenarios)
				buf_printf(&tags, "@scenario %s/%s\n", delta->capability,
					   trace_slug(arena, str_of(scenario->title), false));
	}
	add_text(out,
		 "By the last task, each of these tags must be in a test's name or in a comment above it",
		 buf_str(&tags));
}

/* The AGENTS.md nearest to each path that `text` names; the root's, if there is no other. */
static void add_guides(const struct flow *flow, const char *text, struct buf *out)
{
	struct arena *arena = flow->arena;
	struct strings guides = { 0 };
	struct regex *path = regex_builtin(arena, "(?<![\\w./-])(?:[\\w@-][\\w@.-]*/)+");
	for (struct regex_match match = { 0 };
	     guides.len < MAX_GUIDES && regex_next(path, str_of(text), &match);) {
		const char *dir = path_normalize(arena, str_dup(arena, match.groups[0]));
		for (; !same(dir, "."); dir = path_parent(arena, dir)) {
			const char *guide = path_join(arena, dir, "AGENTS.md");
			if (file_is_regular(repo_path(arena, flow->repo, guide))) {
				strings_add_new(arena, &guides, guide);
				break;
			}
		}
	}
	if (!guides.len)
		strings_add(arena, &guides, "AGENTS.md");
	vec_each(guide, &guides)
		add_file(flow, out, *guide, MAX_GUIDE);
}

static void start_collectors(const struct flow *flow, struct proc **procs)
{
	struct arena *arena = flow->arena;
	const struct run *run = &flow->run;
	const char *code = str_format(arena, ":(exclude,literal)%s", run->folder);
	const char *const *const calls[] = {
		[COLLECT_COMMITS] = WORDS("log", "--no-follow", "--no-show-signature", "--reverse",
					  "--max-count=20", "--format=%s", "--name-status",
					  str_format(arena, "%s..HEAD", run->base), "--", code),
		[COLLECT_STATUS] = WORDS("status", "--porcelain", "--untracked-files=all", "--", code),
		[COLLECT_DIFF] = WORDS("diff", "--no-ext-diff", "--no-color", run->head, "--", code),
		[COLLECT_NAMES] = WORDS("diff", "--name-only", run->base, "--", code),
	};
	for (size_t i = 0; i < COLLECTORS; i++) {
		struct proc_spec spec = git_spec(arena, flow->repo->root, calls[i]);
		procs[i] = proc_start(arena, &spec);
	}
}

static struct str collected(struct proc *const *procs, enum collector which)
{
	while (!proc_result(procs[which]))
		proc_poll(procs, COLLECTORS, 10);
	return proc_result(procs[which])->out;
}

static void add_work(const struct flow *flow, const struct step *step, struct buf *out)
{
	struct proc *procs[COLLECTORS];
	start_collectors(flow, procs);
	if (step->item)
		add_item(flow, step->item, out);
	if (step->kind == STEP_FIX)
		add_findings(flow, out);
	add_text(out, "What fails now", str_of(flow->run.failure));
	add_text(out, "The note from the last step", str_of(flow->run.note));
	add_framing_file(flow, out, "proposal.md");
	add_framing_file(flow, out, "design.md");
	add_scenarios(flow, out);
	add_guides(flow,
		   str_format(flow->arena, "%s %s %.*s", step->item ? step->item->title : "",
			      step->item ? step->item->details : "",
			      STR_ARG(collected(procs, COLLECT_NAMES))),
		   out);
	add_text(out, "Committed so far", collected(procs, COLLECT_COMMITS));
	add_text(out, "Uncommitted, from an earlier attempt at this step", collected(procs, COLLECT_STATUS));
	add_text(out, "The diff of that attempt", collected(procs, COLLECT_DIFF));
}

static void add_handing_in(const struct flow *flow, const struct step *step, enum driver driver,
			   struct buf *out)
{
	static const struct {
		const char *forms[2], *when;
		enum step_kind from, only;
	} statements[] = {
		{ { "--assume TEXT", "ASSUMPTION: TEXT" }, "for each guess that the user should confirm" },
		{ { "--unchanged WHY", "NO-CHANGE: WHY" }, "if the step needs no change", STEP_REFRAME },
		{ { "--defer 'N WHY'", "DEFER: N WHY" },
		  "if finding N is wrong, or belongs to another change",
		  .only = STEP_FIX },
		{ { "--spec-wrong WHY", "SPEC-WRONG: WHY" },
		  "if the framing cannot or should not be built; that calls the user",
		  STEP_TASK },
		{ { "--note TEXT", "NOTE: TEXT" }, "for what the next step must know", STEP_TASK },
	};
	buf_puts(out, "\n## Handing in\n\n");
	if (driver == DRIVER_SESSION)
		buf_printf(out, "Run `%s`, and allow it several minutes. Where one applies:\n",
			   step_command(flow, "submit"));
	else
		buf_puts(out, "Run no `rein next` or `rein submit`: your last message hands the step in. "
			      "Where one applies, on a line of its own:\n");
	for (size_t i = 0; i < COUNT_OF(statements); i++)
		if (step->kind >= statements[i].from &&
		    (!statements[i].only || statements[i].only == step->kind))
			buf_printf(out, "- add `%s` %s\n", statements[i].forms[driver], statements[i].when);
}

const char *brief_write(const struct flow *flow, const struct step *step, enum driver driver)
{
	struct arena *arena = flow->arena;
	const char *role = brief_role(flow, step);
	bool frames = step->kind < STEP_APPROVAL;
	struct buf out = { .arena = arena };
	buf_printf(&out, "%.*s\n\n## The step\n\n%s: %s\nWork in %s. The change's folder is %s.\n",
		   STR_ARG(str_trim(frames ? kit_file(str_format(arena, "prompts/%s.md", role))
					   : str_of(ask_instructions(arena, role)))),
		   flow->run.change, step_title(flow, step), flow->repo->root, flow->run.folder);
	if (driver == DRIVER_SESSION && !frames)
		buf_printf(&out,
			   "If you cannot write there, ask the user to start you there, or to run `%s`.\n",
			   step_command(flow, "implement"));
	if (frames)
		add_needs(flow, step, &out);
	else
		add_work(flow, step, &out);
	add_handing_in(flow, step, driver, &out);
	return text_plain(arena, buf_str(&out)).ptr;
}
