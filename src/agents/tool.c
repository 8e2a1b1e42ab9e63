#include "agents/tool.h"

static const struct tool tools[] = {
	{ AGENT_CLAUDE, "Bash", TOOL_SHELL, "command" },
	{ AGENT_CLAUDE, "Monitor", TOOL_SHELL, "command", .has_other_uses = true },
	{ AGENT_CLAUDE, "Write", TOOL_EDIT, "file_path", .replaces = true },
	{ AGENT_CLAUDE, "Edit", TOOL_EDIT, "file_path" },
	{ AGENT_CLAUDE, "MultiEdit", TOOL_EDIT, "file_path" },
	{ AGENT_CLAUDE, "NotebookEdit", TOOL_EDIT, "notebook_path" },
	{ AGENT_CLAUDE, "Read", TOOL_READ, "file_path" },
	{ AGENT_CLAUDE, "Grep", TOOL_READ, "path" },
	{ AGENT_CLAUDE, "Glob", TOOL_READ, "path" },
	{ AGENT_CLAUDE, "ToolSearch", TOOL_READ },
	{ AGENT_CLAUDE, "WebFetch", TOOL_READ },
	{ AGENT_CLAUDE, "WebSearch", TOOL_READ },
	{ AGENT_CODEX, "Bash", TOOL_SHELL, "command" },
	{ AGENT_CODEX, "apply_patch", TOOL_EDIT, "command", .is_patch = true },
	{ AGENT_CODEX, "view_image", TOOL_READ, "path" },
	{ AGENT_CODEX, "list_mcp_resources", TOOL_READ },
	{ AGENT_CODEX, "list_mcp_resource_templates", TOOL_READ },
	{ AGENT_CODEX, "read_mcp_resource", TOOL_READ },
	{ AGENT_GEMINI, "run_shell_command", TOOL_SHELL, "command", "dir_path" },
	{ AGENT_GEMINI, "write_file", TOOL_EDIT, "file_path", .replaces = true },
	{ AGENT_GEMINI, "replace", TOOL_EDIT, "file_path" },
	{ AGENT_GEMINI, "read_file", TOOL_READ, "file_path" },
	{ AGENT_GEMINI, "list_directory", TOOL_READ, "dir_path" },
	{ AGENT_GEMINI, "grep_search", TOOL_READ, "dir_path" },
	{ AGENT_GEMINI, "glob", TOOL_READ, "dir_path" },
	{ AGENT_GEMINI, "list_background_processes", TOOL_READ },
	{ AGENT_GEMINI, "read_background_output", TOOL_READ },
	{ AGENT_GEMINI, "web_fetch", TOOL_READ },
	{ AGENT_GEMINI, "google_web_search", TOOL_READ },
	{ AGENT_OPENCODE, "bash", TOOL_SHELL, "command", "workdir" },
	{ AGENT_OPENCODE, "write", TOOL_EDIT, "filePath", .replaces = true },
	{ AGENT_OPENCODE, "edit", TOOL_EDIT, "filePath" },
	{ AGENT_OPENCODE, "apply_patch", TOOL_EDIT, "patchText", .is_patch = true },
	{ AGENT_OPENCODE, "read", TOOL_READ, "filePath" },
	{ AGENT_OPENCODE, "grep", TOOL_READ, "path" },
	{ AGENT_OPENCODE, "glob", TOOL_READ, "path" },
	{ AGENT_OPENCODE, "webfetch", TOOL_READ },
};

/* Names that no hook is given. */
static const struct tool recorded_tools[] = {
	{ AGENT_CLAUDE, "LS", TOOL_READ, "path" },
	{ AGENT_CLAUDE, "NotebookRead", TOOL_READ, "notebook_path" },
	{ AGENT_CODEX, "exec_command", TOOL_SHELL, "cmd", "workdir" },
	{ AGENT_CODEX, "shell_command", TOOL_SHELL, "command", "workdir" },
	{ AGENT_CODEX, "shell", TOOL_SHELL, "command", "workdir" },
	{ AGENT_CODEX, "local_shell", TOOL_SHELL, "command" },
	{ AGENT_CODEX, "container.exec", TOOL_SHELL, "command", "workdir" },
	{ AGENT_CODEX, "web_search", TOOL_READ },
	{ AGENT_GEMINI, "search_file_content", TOOL_READ, "dir_path" },
	{ AGENT_GEMINI, "read_many_files", TOOL_READ },
	{ AGENT_OPENCODE, "multiedit", TOOL_EDIT, "filePath" },
	{ AGENT_OPENCODE, "patch", TOOL_EDIT, "patchText", .is_patch = true },
	{ AGENT_OPENCODE, "list", TOOL_READ, "path" },
	{ AGENT_COUNT, "bash_command", TOOL_SHELL, "keystrokes" }, /* of Harbor's own agent, Terminus */
};

static const struct tool *search(const struct tool *table, size_t count, const struct agent *agent,
				 struct str name)
{
	for (const struct tool *tool = table; tool < table + count; tool++)
		if ((!agent || tool->agent == agent->id) && str_is(name, tool->name))
			return tool;
	return NULL;
}

const struct tool *tool_find(const struct agent *agent, struct str name)
{
	return search(tools, COUNT_OF(tools), agent, name);
}

const struct tool *tool_find_recorded(struct str name)
{
	const struct tool *tool = search(tools, COUNT_OF(tools), NULL, name);
	return tool ? tool : search(recorded_tools, COUNT_OF(recorded_tools), NULL, name);
}

bool tool_next_patched(struct str *patch, struct str *path, bool *replaced)
{
	for (struct str line; str_next_line(patch, &line);) {
		line = str_trim(line);
		*replaced = !str_starts(line, "*** Update");
		if (str_skip(&line, "*** ") &&
		    (str_skip(&line, "Add File:") || str_skip(&line, "Update File:") ||
		     str_skip(&line, "Delete File:") || str_skip(&line, "Move to:"))) {
			*path = str_trim(line);
			return true;
		}
	}
	return false;
}
