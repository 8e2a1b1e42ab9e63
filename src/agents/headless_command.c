#include "agents/headless_command.h"

#include "agents/trust.h"
#include "agents/unattended.h"
#include "base/buf.h"
#include "base/text.h"
#include "core/git.h"

/* In one pass, so that a path which holds a placeholder stays a path. */
const char *headless_fill_line(struct arena *arena, const char *line, const char *prompt_file,
			       const char *model)
{
	struct buf filled = { .arena = arena };
	for (struct str rest = str_of(line); rest.len;) {
		if (str_skip(&rest, "{prompt}")) {
			buf_puts(&filled, text_shell_quote(arena, prompt_file));
		} else if (str_skip(&rest, "{model}")) {
			buf_puts(&filled, text_shell_quote(arena, model ? model : ""));
		} else {
			buf_putc(&filled, rest.ptr[0]);
			rest = str_drop(rest, 1);
		}
	}
	return buf_cstr(&filled);
}

/* Nobody is there to answer an agent's questions, so it may edit and run commands, with the gate as its
 * guard. */
struct strings headless_argv(struct arena *arena, const struct agent *agent, bool read_only)
{
	switch (agent->id) {
	case AGENT_CLAUDE:
		return strings_of(arena,
				  WORDS("claude", "--print", "--output-format=stream-json", "--verbose",
					"--permission-mode=acceptEdits", "--allowedTools=Bash,Read",
					read_only ? "--disallowedTools=Edit,Write,NotebookEdit" : NULL));
	case AGENT_CODEX:
		return strings_of(arena,
				  WORDS("codex", "exec", "--json",
					read_only ? "--sandbox=read-only" : "--sandbox=workspace-write"));
	case AGENT_GEMINI:
		return strings_of(arena,
				  WORDS("gemini", "--output-format=stream-json", "--approval-mode=yolo"));
	default:
		/* Without a title it would pay a model to write one. */
		return strings_of(arena, WORDS("opencode", "run", "--format=json", "--auto", "--title=rein"));
	}
}

static struct strings common_env(struct arena *arena, const struct headless_request *request,
				 const char *call)
{
	struct strings env = strings_of(arena, git_clean_env);
	/* OpenCode takes its folder from this, wherever it was started. */
	strings_add(arena, &env, str_format(arena, "PWD=%s", request->repo->root));
	/* Some versions of Claude Code will not start while this says that they are inside another. */
	strings_add(arena, &env, "CLAUDECODE");
	unattended_add_env(
		arena, &env,
		&(struct unattended){ request->role, call, request->read_only, request->timeout_ms });
	return env;
}

struct headless_command headless_command(struct arena *arena, const struct headless_request *request,
					 const char *call, const char *prompt_file)
{
	const struct agent *agent = headless_agent(request);
	const char *model = config_model(request->config, request->agent, request->role);
	struct strings env = common_env(arena, request, call);
	if (agent && trust_is_inherited(arena, request->repo, agent))
		strings_add(arena, &env, "GEMINI_CLI_TRUST_WORKSPACE=true");
	strings_add(arena, &env, NULL);
	if (!agent) {
		const char *line = config_agent(request->config, request->agent)->run;
		return (struct headless_command){
			command_argv(arena, headless_fill_line(arena, line, prompt_file, model)), env.items
		};
	}
	struct strings argv = headless_argv(arena, agent, request->read_only);
	if (model)
		strings_add(arena, &argv, str_format(arena, "--model=%s", model));
	strings_add(arena, &argv, NULL);
	return (struct headless_command){ argv.items, env.items };
}

const struct agent *headless_agent(const struct headless_request *request)
{
	const struct agent_setting *setting = config_agent(request->config, request->agent);
	return setting && setting->run ? NULL : agent_find(request->agent);
}
