#include "agents/agent.h"

#include <stdlib.h>
#include <strings.h>

const struct agent agents[AGENT_COUNT] = {
	{ AGENT_CLAUDE, "claude", "Claude Code", "CLAUDE_CODE_CHILD_SESSION" },
	{ AGENT_CODEX, "codex", "Codex", "CODEX_THREAD_ID" },
	{ AGENT_GEMINI, "gemini", "Gemini CLI", "GEMINI_CLI" },
	{ AGENT_OPENCODE, "opencode", "OpenCode", "OPENCODE_PID" },
};

const char agent_settings_files[] = "**/.claude/{settings.json,settings.local.json,hooks} "
				    "**/.codex/{config.toml,hooks.json,hooks,rules} "
				    "**/.gemini/{settings.json,trustedfolders.json,hooks} "
				    "**/{.opencode,.config/opencode}/{plugin,plugins} opencode.{json,jsonc}";

const char *const agent_map_files[] = { "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md", NULL };

const char *const agent_personal_files[] = { ".claude/settings.local.json", NULL };

const struct agent *agent_find(const char *name)
{
	for (size_t i = 0; i < AGENT_COUNT; i++)
		if (strcasecmp(agents[i].name, name) == 0)
			return &agents[i];
	return NULL;
}

const struct agent *agent_above(void)
{
	for (size_t i = 0; i < AGENT_COUNT; i++)
		if (getenv(agents[i].shell_mark))
			return &agents[i];
	return NULL;
}

struct strings agent_names(struct arena *arena)
{
	struct strings names = { 0 };
	for (size_t i = 0; i < AGENT_COUNT; i++)
		strings_add(arena, &names, agents[i].name);
	return names;
}
