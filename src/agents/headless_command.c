#include "agents/headless_command.h"

#include "agents/agent.h"
#include "agents/unattended.h"
#include "base/buf.h"
#include "base/text.h"
#include "core/git.h"

/* In one pass, so that a path which holds a placeholder stays a path. */
static const char *fill_line(struct arena *arena, const char *line, const char *prompt_file,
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

struct headless_command headless_command(struct arena *arena, const struct headless_request *request,
					 const char *call, const char *prompt_file)
{
	struct strings env = { 0 };
	for (const char *const *name = git_clean_env; *name; name++)
		strings_add(arena, &env, *name);
	unattended_add_env(
		arena, &env,
		&(struct unattended){ request->role, call, request->read_only, request->timeout_ms });
	strings_add(arena, &env, NULL);
	const char *line = fill_line(arena, config_agent(request->config, request->agent)->run, prompt_file,
				     config_model(request->config, request->agent, request->role));
	return (struct headless_command){ command_argv(arena, line), env.items };
}
