#include "flow/script.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "core/git.h"
#include "gate/gate.h"
#include "records/halt.h"
#include "records/undo.h"

#define MAX_OUTPUT (64 * MB)
#define MAX_SHOWN 200
#define POLL_MS 200

static struct decision judge(const struct flow *flow, const char *line, bool strict)
{
	struct config config = flow->config;
	config.strict |= strict;
	const char *root = flow->repo->root;
	struct tool_call call = { TOOL_SHELL, "run", str_of(line), root };
	return gate_judge(flow->arena, &(struct gate_request){ flow->repo, &config, &call, root });
}

static const char *objection_of(const struct flow *flow, const char *line, const struct decision *decision)
{
	if (!decision->objections.len)
		return NULL;
	const struct objection *gravest = decision->objections.items;
	return str_format(flow->arena, "the gate refuses `%s` [%s]: %s",
			  text_line(flow->arena, str_of(line), MAX_SHOWN), gravest->rule, gravest->why);
}

const char *script_objection(const struct flow *flow, const char *line, bool strict)
{
	struct decision decision = judge(flow, line, strict);
	return objection_of(flow, line, &decision);
}

static struct outcome execute(struct flow *flow, const char *line, const char *dir, long seconds)
{
	struct arena *arena = flow->arena;
	const char *shown = text_line(arena, str_of(line), MAX_SHOWN);
	struct proc_spec spec = {
		.argv = command_argv(arena, line),
		.dir = repo_path(arena, flow->repo, dir),
		.env = git_clean_env,
		.timeout_ms = (seconds ? seconds : flow->config.workflow.call_minutes * 60) * 1000,
		.max_output = MAX_OUTPUT,
		.merge_output = true,
		.dies_with_us = true,
	};
	progress_doing(&flow->asker.progress, "%s", shown);
	struct proc *proc = proc_start(arena, &spec);
	bool halted = false;
	while (!proc_result(proc)) {
		proc_poll(&proc, 1, POLL_MS);
		if (!proc_result(proc) && (halted = halt_is_on(arena, flow->repo)))
			proc_stop(proc);
	}
	const struct proc_result *result = proc_result(proc);
	if (halted)
		return flow_halted(arena);
	if (proc_ok(result))
		return (struct outcome){ 0 };
	const char *how = result->end == PROC_EXITED
				  ? str_format(arena, "ended with status %d", result->status)
			  : result->end == PROC_TIMED_OUT
				  ? str_format(arena, "took over %s", clock_duration(arena, spec.timeout_ms))
				  : "did not run to its end";
	return outcome_of(arena, REVISE, "script", NULL, "`%s` %s\n%.*s", shown, how,
			  STR_ARG(str_trim(text_tail(text_plain(arena, result->out), 40, 3 * KB))));
}

struct outcome script_run(struct flow *flow, const char *line)
{
	struct arena *arena = flow->arena;
	struct decision decision = judge(flow, line, false);
	const char *objection = objection_of(flow, line, &decision), *copy;
	struct error err;
	if (!objection && decision.to_save.len &&
	    !undo_save(arena, flow->repo, &decision.to_save, line, &copy, &err))
		objection = str_format(arena, "rein cannot keep a copy of what a command would destroy: %s",
				       err.message);
	journal_append(arena, flow->repo,
		       &(struct journal_entry){ "before-tool", .subject = line, .verdict = decision.verdict,
						.message = objection, .config_hash = flow->config.hash },
		       NULL);
	if (objection)
		return outcome_of(arena, STALL, "script-refused",
				  "Change that line of the framing, and approve it again.", "%s", objection);
	return execute(flow, line, ".", 0);
}

struct outcome script_run_command(struct flow *flow, const struct component *component, const char *name)
{
	const struct command *command = component_command(component, name);
	return command && !command_takes_files(command)
		       ? execute(flow, command->run, component->path, command->timeout)
		       : (struct outcome){ 0 };
}
