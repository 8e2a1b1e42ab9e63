#include "agents/agent.h"
#include "agents/headless.h"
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

static bool is_at_hand(struct arena *arena, const struct repo *repo, const struct agent *agent)
{
	const struct wiring *wiring = wiring_of(agent);
	const char *file = repo_path(arena, repo, wiring->file);
	struct wired_hook hook;
	bool wired = wiring->plugin ? file_is_regular(file)
				    : wiring_find(arena, agent, wiring_read(arena, agent, file, NULL),
						  wiring->events[MOMENT_BEFORE_TOOL].name, &hook);
	return wired && path_find_program(arena, agent->name);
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
