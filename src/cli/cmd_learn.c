#include <stdio.h>

#include "agents/agent.h"
#include "agents/unattended.h"
#include "base/hash.h"
#include "base/text.h"
#include "cli/learn_request.h"
#include "cli/plan_view.h"
#include "cli/term.h"
#include "records/approval.h"

#define CONTEXT_LINES 2

static void put_lesson(json_object *item, const struct lesson *lesson)
{
	json_put_string(item, "id", lesson->id);
	json_put_string(item, "kind", lesson_kind_names[lesson->kind]);
	json_put_string(item, "since", lesson->since);
	json_put_string(item, "origin", lesson->origin);
	json_put_string(item, "why", lesson->why);
	json_put_string(item, "file", lesson->file);
	json_put_int(item, "line", lesson->line);
}

static int list(const struct call *call, const struct repo *repo, const struct config *config)
{
	struct arena *arena = call->arena;
	struct lessons lessons = lessons_list(arena, repo, config);
	if (cli_flag(call, "json")) {
		json_object *report = cli_json_report(arena, APPROVE, NULL),
			    *items = json_put_array(report, "lessons");
		vec_each(lesson, &lessons)
			put_lesson(json_put_object(items, NULL), lesson);
		cli_print_json(arena, report);
		return 0;
	}
	vec_each(lesson, &lessons)
		puts(text_line(arena,
			       str_of(str_format(arena, "%-10s  %-5s  %-22s  %s", str_of(lesson->since).ptr,
						 lesson_kind_names[lesson->kind], lesson->id,
						 str_of(lesson->why).ptr)),
			       160));
	if (!lessons.len)
		puts("Nothing has been learned yet. 'rein sessions' finds what to learn from.");
	return 0;
}

static struct strings lines_of(struct arena *arena, struct str text)
{
	struct strings lines = { 0 };
	for (struct str line; str_next_line(&text, &line);)
		strings_add(arena, &lines, text_plain(arena, line).ptr);
	return lines;
}

/* A lesson changes one place, so what lies between the common start and end is the whole of it. */
static const char *diff_of(const struct learning *learning)
{
	struct arena *arena = learning->plan.arena;
	struct strings old = lines_of(arena, learning->file.text),
		       new = lines_of(arena, learning->plan.steps.items[0].content);
	size_t start = 0, end = 0, common = new.len > old.len ? old.len : new.len;
	while (start < common && same(old.items[start], new.items[start]))
		start++;
	while (start + end < common && same(old.items[old.len - 1 - end], new.items[new.len - 1 - end]))
		end++;
	size_t first = start > CONTEXT_LINES ? start - CONTEXT_LINES : 0,
	       hidden = end > CONTEXT_LINES ? end - CONTEXT_LINES : 0;
	const char *path = learning->file.path;
	struct buf out = { .arena = arena };
	buf_printf(&out, "--- %s\n+++ b/%s\n@@ -%zu,%zu +%zu,%zu @@\n",
		   learning->file.exists ? str_format(arena, "a/%s", path) : "/dev/null", path,
		   first + (old.len > 0), old.len - hidden - first, first + 1, new.len - hidden - first);
	for (size_t i = first; i < old.len - end; i++)
		buf_printf(&out, "%c%s\n", i < start ? ' ' : '-', old.items[i]);
	for (size_t i = start; i < new.len - hidden; i++)
		buf_printf(&out, "%c%s\n", i < new.len - end ? '+' : ' ', new.items[i]);
	return buf_cstr(&out);
}

static int finish(const struct call *call, const struct learning *learning, enum verdict verdict,
		  bool applied, const char *message)
{
	struct arena *arena = call->arena;
	struct buf flaws = { .arena = arena };
	findings_format(&flaws, &learning->flaws, learning->flaws.len);
	if (applied)
		plan_show_remarks(call, &learning->plan);
	plan_say(call, "%s%s: %s\n", buf_cstr(&flaws),
		 cli_flag(call, "json") ? verdict_name(verdict)
					: term_paint(arena, verdict, verdict_name(verdict)),
		 text_plain(arena, str_of(message)).ptr);
	if (cli_flag(call, "json")) {
		json_object *report = cli_json_report(arena, verdict, &learning->flaws);
		bool changes = learning->plan.steps.len;
		json_put_bool(report, "applied", applied);
		json_put_string(report, "message", message);
		json_put_string(report, "diff", changes ? diff_of(learning) : NULL);
		json_put_strings(report, "proofs", &learning->proofs);
		json_put_strings(report, "notes", &learning->plan.notes);
		if (changes)
			put_lesson(json_put_object(report, "lesson"), &learning->lesson);
		cli_print_json(arena, report);
	}
	return verdict_exit_status(verdict);
}

/* The gate cannot see into an agent's script, and some agents give their scripts a terminal. */
static bool is_person(void)
{
	return term_is_interactive() && !agent_above() && !unattended_is_on();
}

/* False after adding the flaw that says how to get a person's approval. */
static bool use_approval(struct learning *learning)
{
	struct arena *arena = learning->plan.arena;
	const struct repo *repo = learning->plan.repo;
	struct approval approval = { .fingerprint = hash_words(
					     arena, WORDS(repo->root, LESSON_EVENT, learning->addition)),
				     .session = LESSON_EVENT,
				     .subject = learning->addition,
				     .reason = learning->needs_person };
	if (approval_use(arena, repo, approval.fingerprint))
		return true;
	learn_flaw(
		learning, "learn-relaxes",
		approval_request(arena, repo, &approval)
			? str_format(
				  arena,
				  "Only a person can allow it, by typing `rein approve %s`. Then run this again.",
				  approval_id(arena, approval.fingerprint))
			: "Ask the user to run this in their own terminal.",
		"%s", learning->needs_person);
	return false;
}

static int carry_out(const struct call *call, const struct config *config,
		     const struct learn_proposal *proposal, struct learning *learning)
{
	struct arena *arena = call->arena;
	struct error err;
	if (!cli_flag(call, "yes") && !term_is_interactive()) {
		if (cli_flag(call, "json"))
			finish(call, learning, ABSTAIN, false, "nothing was changed");
		return plan_refuse_unasked();
	}
	if (!cli_flag(call, "yes") && !term_confirm("Learn this?", !learning->needs_person))
		return finish(call, learning, ABSTAIN, false, "nothing was changed");
	if (learning->needs_person && !is_person() && !use_approval(learning))
		return finish(call, learning, BLOCKED, false, "nothing was changed");
	size_t proven = learning->proofs.len;
	learn_try(learning, proposal);
	if (learning->flaws.len)
		return finish(call, learning, REVISE, false, "nothing was changed");
	if (learning->proofs.len > proven)
		plan_say(call, "proved: %s\n", learning->proofs.items[proven]);
	bool by_agent = (agent_above() || unattended_is_on()) && !learning->needs_person;
	if (!learn_apply(learning, config, by_agent ? ACTOR_MODEL : ACTOR_PERSON, &err))
		return cli_usage_error("%s", err.message);
	return finish(call, learning, APPROVE, true,
		      str_format(arena, "learned %s; commit %s to keep it", learning->lesson.id,
				 learning->file.path));
}

static int run(struct call *call)
{
	struct arena *arena = call->arena;
	const struct repo *repo = cli_state_repo(call);
	struct config config = { 0 };
	bool only_lists = !call->operands.len && call->options.len == (size_t)cli_flag(call, "json");
	if (repo && !only_lists)
		plan_lock(repo);
	if (!repo || (repo->config_file && !cli_config(call, repo, &config)))
		return EXIT_USAGE;
	if (only_lists)
		return list(call, repo, &config);
	struct learn_proposal proposal;
	struct learning learning = { .plan = { arena, repo } };
	if (!learn_read_request(call, repo, &config, &proposal, &learning.known))
		return EXIT_USAGE;
	if (!learning.known)
		learning = learn_plan(arena, repo, &config, &proposal);
	if (learning.known)
		return finish(call, &learning, APPROVE, false,
			      str_format(arena, "nothing to learn: %s", learning.known));
	if (learning.flaws.len)
		return finish(call, &learning, REVISE, false, "nothing was changed");
	if (!repo->config_file)
		plan_note(&learning.plan,
			  "Not every agent reads " LESSON_MAP_FILE " by itself; 'rein init' sees to that.");

	plan_say(call, "%s\n", diff_of(&learning));
	vec_each(proof, &learning.proofs)
		plan_say(call, "proved: %s\n", *proof);
	plan_show_remarks(call, &learning.plan);
	if (!cli_flag(call, "json"))
		learning.plan.notes.len = 0;
	if (learning.needs_person)
		plan_say(call, "It needs a person. %s\n",
			 text_plain(arena, str_of(learning.needs_person)).ptr);
	return cli_flag(call, "dry-run")
		       ? finish(call, &learning, APPROVE, false, "this was a dry run; nothing was changed")
		       : carry_out(call, &config, &proposal, &learning);
}

const struct cli_command command_learn = {
	.name = "learn",
	.run = run,
	.summary = "turn a mistake into a line in the map, a rule or a check",
	.operands = "[PATTERN|RECORD] [SENTENCE]",
	.details =
		"Takes a pattern of 'rein sessions', the number of a record of 'rein log', or a sentence. It shows\n"
		"the change, and first proves that a rule catches its case and that its advice passes. A sentence\n"
		"alone is a line in AGENTS.md; beside a rule or a check it is the reason. Only a person can let in\n"
		"what relaxes the gate. With no argument, it lists what has been learned.",
	.example =
		"rein learn 'It rewrites the lock file.' --command 'npm install' --fix 'Run `pnpm install`.'",
	.options =
		(const struct option[]){
			{ "map", NULL, "make a line in the map, whatever the source suggests" },
			{ "command", "PATTERN", "refuse this command; * stands for any text" },
			{ "tier", "TIER", "of that rule: WRITE_DANGEROUS (the default) or IRREVERSIBLE",
			  "WRITE_DANGEROUS IRREVERSIBLE" },
			{ "as-typed", NULL, "refuse it only as typed: 'pytest', but not 'uv run pytest'" },
			{ "protect", "PATH", "let agents read this path, but not change it" },
			{ "never", "REGEX", "forbid this text..." },
			{ "in", "PATH", "...in these files" },
			{ "forbid", "PATH", "forbid these files to import..." },
			{ "to", "PATH", "...these files" },
			{ "package", "NAME", "...or this package" },
			{ "check", "NAME", "add a check..." },
			{ "run", "COMMAND", "...that runs this, at each stop and in CI" },
			{ "component", "NAME", "the component of that check" },
			{ "allow", "COMMAND", "let this command through the gate; needs a person" },
			{ "unprotect", "PATH", "let agents change this path; needs a person" },
			{ "why", "TEXT", "the reason" },
			{ "fix", "TEXT", "what an agent should do instead" },
			{ "id", "NAME", "the name of the rule" },
			{ "catches", "CASE", "a command, path, text or 'FILE -> FILE' that it must catch" },
			{ "passes", "CASE", "one that must pass" },
			{ "from", "PATH", "look for the pattern in these transcripts" },
			OPTION_DRY_RUN,
			OPTION_YES,
			OPTION_JSON,
			{ 0 },
		},
};
