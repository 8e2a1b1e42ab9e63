#include "cli/tryout_view.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/plan_view.h"
#include "cli/term.h"
#include "core/git.h"

#define MOST_ALIKE_SHOWN 3 /* of the commands that say nothing, for one reason */

static const struct {
	const char *name, *in_json;
	enum verdict colour;
	const char *consequence;
} outcomes[] = {
	[TRYOUT_PASSED] = { "passes", "passes", APPROVE },
	[TRYOUT_FAILED] = { "fails", "fails", REVISE,
			    "; it becomes advisory: reported, but it holds nobody" },
	[TRYOUT_SLOW] = { "slow", "slow", ABSTAIN, "; it moves to the ci stage" },
	[TRYOUT_NOT_READY] = { "not ready", "not-ready", ABSTAIN, "" },
	[TRYOUT_NOT_TRIED] = { "not tried", "not-tried", ABSTAIN, "" },
};

/* Whether enough earlier attempts have said just the same. In a monorepo, hundreds may. */
static bool is_repeat(const struct tryout *tryout, const struct attempt *attempt)
{
	size_t alike = 0;
	for (const struct attempt *earlier = tryout->attempts.items; earlier < attempt; earlier++)
		alike += earlier->outcome == attempt->outcome && same(earlier->reason, attempt->reason);
	return attempt->outcome >= TRYOUT_NOT_READY && alike >= MOST_ALIKE_SHOWN;
}

static void show_running(const struct tryout *tryout, const struct attempt *attempt)
{
	const struct call *call = tryout->context;
	term_progress(str_format(call->arena, "  %-9s  %s (%lld s)", "running", attempt->label,
				 (long long)(attempt->ms / 1000)));
}

static void show_ended(const struct tryout *tryout, const struct attempt *attempt)
{
	const struct call *call = tryout->context;
	struct arena *arena = call->arena;
	const char *word = str_format(arena, "%-9s", outcomes[attempt->outcome].name);
	term_progress_clear();
	if (is_repeat(tryout, attempt))
		return;
	plan_say(call, "  %s  %s", term_paint(arena, outcomes[attempt->outcome].colour, word),
		 attempt->label);
	if (attempt->outcome == TRYOUT_PASSED)
		plan_say(call, " (%s)\n", clock_duration(arena, attempt->ms));
	else
		plan_say(call, " (%s)%s\n", text_line(arena, str_of(attempt->reason), 200),
			 outcomes[attempt->outcome].consequence);
	if (attempt->log)
		plan_say(call, "%13sIts output: %s\n", "", attempt->log);
}

/* True if there was a setup command, and all succeeded. */
static bool run_setup(const struct call *call, const struct repo *repo, const struct config *config)
{
	bool ran = false, failed = false;
	vec_each(component, &config->components) {
		const struct command *setup = component_command(component, "setup");
		if (!setup)
			continue;
		plan_say(call, "Setting up %s: %s\n", component->name,
			 text_line(call->arena, str_of(setup->run), 200));
		/* Standard output may be for JSON. */
		const char *line = str_format(call->arena, "exec >&2; %s", setup->run);
		struct proc_spec spec = { .argv = command_argv(call->arena, line),
					  .dir = repo_path(call->arena, repo, component->path),
					  .env = git_clean_env };
		int status = proc_run_attached(call->arena, &spec);
		if (status)
			plan_say(call, "That setup failed with exit status %d.\n", status);
		ran = true;
		failed |= status != 0;
	}
	return ran && !failed;
}

static bool is_unready(const struct tryout *tryout)
{
	vec_each(attempt, &tryout->attempts)
		if (attempt->outcome == TRYOUT_NOT_READY)
			return true;
	return false;
}

/* A workspace's members have none of their own, and depend on the root's. */
static const struct command *setup_for(const struct config *config, const struct component *component)
{
	const struct command *setup = NULL;
	vec_each(other, &config->components)
		if (path_inside(other->path, component->path) && component_command(other, "setup"))
			setup = component_command(other, "setup");
	return component_command(component, "setup") ? component_command(component, "setup") : setup;
}

/* The setup command that might make a command ready; NULL if there is none. */
static const struct command *helpful_setup(const struct tryout *tryout)
{
	vec_each(attempt, &tryout->attempts)
		if (attempt->outcome == TRYOUT_NOT_READY && !attempt->lacks_tests && !tryout->set_up &&
		    setup_for(tryout->config, attempt->component))
			return setup_for(tryout->config, attempt->component);
	return NULL;
}

/* The program that a detected setup command starts with, if that is not installed; else NULL. */
static const char *missing_installer(struct arena *arena, const struct command *setup)
{
	struct str word;
	str_cut(str_of(setup->run), " ", &word, NULL);
	const char *name = str_dup(arena, word);
	return strchr(name, '/') || path_find_program(arena, name) ? NULL : name;
}

static void try_commands(const struct call *call, const struct repo *repo, struct config *config,
			 struct tryout *tryout, bool setup_first)
{
	tryout->set_up = setup_first && run_setup(call, repo, config);
	plan_say(call, "Trying each check, for at most %ld s:\n", tryout->limit);
	tryout_run(call->arena, repo, config, tryout);
	if (!tryout->attempts.len)
		plan_say(call, "  there is none\n");
	size_t repeats = 0;
	vec_each(attempt, &tryout->attempts)
		repeats += is_repeat(tryout, attempt);
	if (repeats)
		plan_say(call, "  and %zu more like these\n", repeats);
}

void tryout_conduct(struct call *call, const struct repo *repo, struct config *config, struct tryout *tryout)
{
	tryout->running = show_running;
	tryout->ended = show_ended;
	tryout->context = call;
	try_commands(call, repo, config, tryout, cli_flag(call, "setup"));
	const struct command *setup = cli_flag(call, "setup") ? NULL : helpful_setup(tryout);
	if (setup && !missing_installer(call->arena, setup) && plan_may_ask(call) &&
	    term_confirm("Run the setup commands, and try again?", true))
		try_commands(call, repo, config, tryout, true);
	if (tryout->written.len)
		plan_say(
			call,
			"The checks wrote %s: %s\nHave git ignore what they build; a check must not change sources.\n",
			text_count(call->arena, tryout->written.len, "file"),
			text_some(call->arena, &tryout->written, 5));
	tryout_adopt(tryout);
}

static void advise_on_slow(const struct call *call, const struct tryout *tryout)
{
	vec_each(attempt, &tryout->attempts) {
		if (attempt->outcome != TRYOUT_SLOW)
			continue;
		plan_say(
			call,
			"An agent can stop without passing what is slow. If only its first run is, as with an empty "
			"cache,\nrun 'rein run %s%s%s' once, then 'rein init --retry'.\n",
			attempt->command->name, tryout->config->components.len > 1 ? " --component " : "",
			tryout->config->components.len > 1 ? attempt->component->name : "");
		return;
	}
}

void tryout_advise(const struct call *call, const struct tryout *tryout)
{
	advise_on_slow(call, tryout);
	if (!is_unready(tryout))
		return;
	const struct command *setup = helpful_setup(tryout);
	const char *installer = setup ? missing_installer(call->arena, setup) : NULL;
	plan_say(call, "What is not ready cannot pass yet: %s%s, then run 'rein init --retry'.\n",
		 installer ? str_format(call->arena, "install %s, ", installer) : "",
		 setup ? "run 'rein run setup'" : "add what it lacks");
}

void tryout_to_json(json_object *report, const struct tryout *tryout)
{
	json_object *list = json_put_array(report, "commands");
	vec_each(attempt, &tryout->attempts) {
		json_object *item = json_put_object(list, NULL);
		json_put_string(item, "name", attempt->command->name);
		json_put_string(item, "component", attempt->component->name);
		json_put_string(item, "outcome", outcomes[attempt->outcome].in_json);
		json_put_string(item, "reason", attempt->reason);
		json_put_int(item, "ms", attempt->ms);
	}
}
