#include "cli/trial_view.h"

#include "base/clock.h"
#include "base/text.h"
#include "cli/plan_view.h"
#include "cli/term.h"
#include "core/git.h"

static const struct {
	const char *name;
	enum verdict colour;
	const char *consequence;
} outcomes[] = {
	[TRIAL_PASSED] = { "passes", APPROVE },
	[TRIAL_FAILED] = { "fails", REVISE, "it becomes advisory: reported, but it holds nobody" },
	[TRIAL_SLOW] = { "slow", ABSTAIN, "it moves to the ci stage" },
	[TRIAL_NOT_READY] = { "not ready", ABSTAIN, "it stays as it is" },
	[TRIAL_NOT_TRIED] = { "not tried", ABSTAIN, "it stays as it is" },
};

static void show_running(const struct attempt *attempt, void *context)
{
	const struct call *call = context;
	term_progress(str_format(call->arena, "  %-9s  %s (%lld s)", "running", attempt->label,
				 (long long)(attempt->ms / 1000)));
}

static void show_ended(const struct attempt *attempt, void *context)
{
	const struct call *call = context;
	struct arena *arena = call->arena;
	const char *word = str_format(arena, "%-9s", outcomes[attempt->outcome].name);
	term_progress_clear();
	plan_say(call, "  %s  %s", term_paint(arena, outcomes[attempt->outcome].colour, word),
		 attempt->label);
	if (attempt->outcome == TRIAL_PASSED)
		plan_say(call, " (%s)\n", clock_duration(arena, attempt->ms));
	else
		plan_say(call, " (%s); %s\n", text_line(arena, str_of(attempt->reason), 200),
			 outcomes[attempt->outcome].consequence);
	if (attempt->outcome != TRIAL_SLOW && attempt->log)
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
		plan_say(call, "Setting up %s: %s\n", component->name, setup->run);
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

static bool is_unready(const struct trial *trial, bool for_lack_of_setup)
{
	vec_each(attempt, &trial->attempts)
		if (attempt->outcome == TRIAL_NOT_READY &&
		    (!for_lack_of_setup ||
		     (!attempt->lacks_tests && component_command(attempt->component, "setup"))))
			return true;
	return false;
}

static void try_commands(const struct call *call, const struct repo *repo, struct config *config,
			 struct trial *trial, bool setup_first)
{
	trial->set_up = setup_first && run_setup(call, repo, config);
	plan_say(call, "Trying each check, for at most %ld s:\n", trial->limit);
	trial_run(call->arena, repo, config, trial);
	if (!trial->attempts.len)
		plan_say(call, "  there is none\n");
}

void trial_conduct(struct call *call, const struct repo *repo, struct config *config, struct trial *trial)
{
	trial->running = show_running;
	trial->ended = show_ended;
	trial->context = call;
	try_commands(call, repo, config, trial, cli_flag(call, "setup"));
	if (!cli_flag(call, "setup") && is_unready(trial, true) && plan_may_ask(call) &&
	    term_confirm("Run the setup commands, and try again?", true))
		try_commands(call, repo, config, trial, true);
	if (is_unready(trial, false))
		plan_say(call, "What is not ready cannot pass yet: %s, then run 'rein init --retry'.\n",
			 !trial->set_up && is_unready(trial, true) ? "run 'rein run setup'"
								   : "add what it lacks");
	if (trial->written.len)
		plan_say(
			call,
			"The checks wrote %s: %s\nHave git ignore what they build; a check must not change sources.\n",
			text_count(call->arena, trial->written.len, "file"),
			text_line(call->arena, str_of(strings_join(call->arena, &trial->written, ", ")),
				  300));
	trial_adopt(trial);
}

void trial_to_json(json_object *report, const struct trial *trial)
{
	json_object *list = json_put_array(report, "commands");
	vec_each(attempt, &trial->attempts) {
		json_object *item = json_put_object(list, NULL);
		json_put_string(item, "name", attempt->command->name);
		json_put_string(item, "component", attempt->component->name);
		json_put_string(item, "outcome", outcomes[attempt->outcome].name);
		json_put_string(item, "reason", attempt->reason);
		json_put_int(item, "ms", attempt->ms);
	}
}
