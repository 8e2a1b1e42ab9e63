/* The `agents`, `workflow`, `trials` and `ship` of a config. */
#include <stdlib.h>

#include "core/config_reader.h"

#define KNOWN_AGENTS "claude codex gemini opencode"

const struct agent_setting *config_agent(const struct config *config, const char *name)
{
	vec_each(agent, &config->agents)
		if (same(agent->name, name))
			return agent;
	return NULL;
}

const char *config_model(const struct config *config, const char *agent, const char *role)
{
	const struct agent_setting *setting = config_agent(config, agent);
	if (!setting)
		return NULL;
	const char *key = str_ends(str_of(role), "reviewer") ? "reviewer"
			  : same(role, "initialiser")	     ? "framer"
							     : role;
	const char *model = node_text(node_get(setting->models, key));
	return model ? model : node_text(node_get(setting->models, "default"));
}

static void read_agent(struct config_reader *reader, const struct node_entry *entry)
{
	const struct node *node = entry->value;
	struct agent_setting agent = { entry->key,
				       node_text(node->kind == NODE_MAP ? node_get(node, "run") : node),
				       node_get(node, "models"), entry->line };
	agent.endpoints = node_strings(reader->arena, node_get(node, "endpoints"));
	agent.env = node_strings(reader->arena, node_get(node, "env"));
	bool is_known = str_among(str_of(agent.name), KNOWN_AGENTS);
	if (is_known && agent.run)
		config_complain(reader, agent.line,
				"Give your command another name, or set only 'models' here.",
				"rein starts %s itself, with its hooks on", agent.name);
	else if (!is_known && !agent.run)
		config_complain(reader, agent.line, "Add 'run', as in \"my-agent --prompt-file {prompt}\".",
				"agent '%s' has no command", agent.name);
	vec_push(reader->arena, &reader->config->agents, agent);
}

static void read_budgets(struct config_reader *reader, const struct node *workflow)
{
	struct config *config = reader->config;
	const struct node *agent = node_get(workflow, "agent");
	config->workflow.agent = node_text(agent);
	config->workflow.minutes = 240;
	config->workflow.call_minutes = 30;
	node_long(node_get(workflow, "minutes"), &config->workflow.minutes);
	node_long(node_get(workflow, "call_minutes"), &config->workflow.call_minutes);
	node_long(node_get(workflow, "tokens"), &config->workflow.tokens);
	if (node_text(agent) && !str_among(str_of(agent->text), KNOWN_AGENTS) &&
	    !config_agent(config, agent->text))
		config_complain(reader, agent->line,
				"Name claude, codex, gemini, opencode or a key of 'agents'.",
				"there is no agent '%s'", agent->text);
}

static void read_ship(struct config *config, const struct node *ship)
{
	const char *minimum = node_text(node_get(ship, "min_confidence"));
	config->ship.min_confidence = minimum ? strtod(minimum, NULL) : 80;
	config->ship.max_rounds = 3;
	config->ship.ci_minutes = 30;
	node_bool(node_get(ship, "auto"), &config->ship.automatic);
	node_long(node_get(ship, "max_rounds"), &config->ship.max_rounds);
	node_long(node_get(ship, "ci_minutes"), &config->ship.ci_minutes);
}

void config_read_workflow(struct config_reader *reader, const struct node *root)
{
	const struct node *agents = node_get(root, "agents");
	if (agents && agents->kind == NODE_MAP)
		vec_each(entry, &agents->entries)
			read_agent(reader, entry);
	read_budgets(reader, node_get(root, "workflow"));
	const struct node *trials = node_get(root, "trials");
	reader->config->trials.mounts = node_strings(reader->arena, node_get(trials, "mounts"));
	reader->config->trials.env = node_strings(reader->arena, node_get(trials, "env"));
	read_ship(reader->config, node_get(root, "ship"));
}
