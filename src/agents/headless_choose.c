/* Which agent to run, and whether it can. */
#include "agents/headless_command.h"
#include "agents/trust.h"
#include "agents/unattended.h"
#include "agents/wiring.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

static struct strings own_agents(struct arena *arena, const struct config *config)
{
	struct strings names = { 0 };
	vec_each(setting, &config->agents)
		if (setting->run)
			strings_add(arena, &names, setting->name);
	return names;
}

/* The gate must see every call and be waited for; the session's start leaves the receipt. */
static bool is_wired(struct arena *arena, const struct repo *repo, const struct agent *agent)
{
	const struct wiring *wiring = wiring_of(agent);
	const char *root = agent->id == AGENT_CODEX ? trust_main_checkout(arena, repo) : repo->root;
	const char *file = path_join(arena, root, wiring->file);
	if (wiring->plugin)
		return file_is_regular(file);
	json_object *settings = wiring_read(arena, agent, file, NULL);
	struct wired_hook hook;
	return wiring_find(arena, agent, settings, wiring->events[MOMENT_SESSION_START].name, &hook) &&
	       wiring_find(arena, agent, settings, wiring->events[MOMENT_BEFORE_TOOL].name, &hook) &&
	       (!hook.matcher || words_have(WORDS("", "*", ".*"), hook.matcher)) &&
	       !json_get_bool(hook.handler, "async");
}

static bool is_at_hand(struct arena *arena, const struct repo *repo, const struct agent *agent)
{
	return is_wired(arena, repo, agent) && path_find_program(arena, agent->name);
}

static struct finding find_obstacle(struct arena *arena, const struct repo *repo, const struct agent *agent)
{
	if (!path_find_program(arena, agent->name))
		return (struct finding){ "agent-missing",
					 .message = str_format(arena, "%s is not on your PATH", agent->name),
					 .fix = "Install it, or choose another with --agent." };
	if (!path_find_program(arena, "rein"))
		return (struct finding){
			"rein-missing",
			.message = "rein is not on your PATH, where the agent's hooks look for it",
			.fix = "Add its folder to PATH."
		};
	if (!is_wired(arena, repo, agent))
		return (struct finding){
			"hook-missing", wiring_of(agent)->file,
			.message = str_format(arena, "%s would run without rein's gate in %s", agent->title,
					      repo->root),
			.fix = str_format(
				arena, "Run 'rein init --agent %s' and commit %s; 'rein doctor' says more.",
				agent->name, wiring_of(agent)->file)
		};
	struct findings findings = { 0 };
	trust_check_hooks(arena, repo, agent, &findings);
	vec_each(finding, &findings) {
		if (same(finding->rule, "project-untrusted") && trust_is_inherited(arena, repo, agent))
			continue;
		finding->message = str_format(arena, "%s (%s)", finding->message, finding->file);
		return *finding;
	}
	return (struct finding){ 0 };
}

bool headless_can_run(struct arena *arena, const struct headless_request *request, struct finding *obstacle)
{
	const struct agent *agent = headless_agent(request);
	*obstacle = (struct finding){ 0 };
	/* Runs that start runs would have no bound, and no budget that holds them all. */
	if (unattended_is_on())
		*obstacle =
			(struct finding){ "nested-run",
					  .message = "an agent that rein started may not start another",
					  .fix = "Do your own step and end your turn; rein takes the next." };
	else if (agent)
		*obstacle = find_obstacle(arena, request->repo, agent);
	return !obstacle->rule;
}

static const char *find_named(struct arena *arena, const struct strings *own, const char *named,
			      struct error *err)
{
	if (strings_have(own, named))
		return named;
	if (agent_find(named))
		return agent_find(named)->name;
	struct strings names = agent_names(arena);
	strings_add_all(arena, &names, own);
	error_set(err, 0, "there is no agent '%s'; name %s", text_line(arena, str_of(named), 80),
		  strings_prose(arena, &names, "or"));
	return NULL;
}

const char *headless_choose(struct arena *arena, const struct repo *repo, const struct config *config,
			    const char *named, struct error *err)
{
	struct strings own = own_agents(arena, config);
	named = named ? named : config->workflow.agent;
	if (named)
		return find_named(arena, &own, named, err);
	if (agent_above() && is_at_hand(arena, repo, agent_above()))
		return agent_above()->name;
	for (size_t i = 0; i < AGENT_COUNT; i++)
		if (is_at_hand(arena, repo, &agents[i]))
			return agents[i].name;
	if (own.len == 1)
		return own.items[0];
	if (own.len)
		error_set(err, 0,
			  "there are several agents; choose %s with --agent, or as workflow.agent in %s",
			  strings_prose(arena, &own, "or"), config->file);
	else
		error_set(err, 0,
			  "no agent is both installed and wired here; install one and run 'rein init --agent "
			  "NAME', or name a command under 'agents' in %s",
			  config->file);
	return NULL;
}
