#include "setup/probe.h"

#include <stdio.h>
#include <stdlib.h>

#include "agents/wiring_sample.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "core/git.h"

#define TIMEOUT_MS 30000
#define CONFIG_FILE ".harness/config.yaml"
#define EDITED_FILE "probe.c"

/* The failures are spelled so that only running a command gives them, not quoting it. */
#define FAILURE "probe-failed"
static const char config[] = "version: 1\n"
			     "components:\n"
			     "  probe:\n"
			     "    commands:\n"
			     "      lint-file: 'printf \"probe-%s \" failed {file}; exit 1'\n"
			     "      test: 'printf \"probe-%s\" failed; exit 1'\n";

static const struct expectation {
	const char *refusal, *context; /* text that each must hold; NULL if there must be no refusal */
	const char *complaint;
} expectations[] = {
	[MOMENT_SESSION_START] = { NULL, "", "gave the agent no context" },
	[MOMENT_PROMPT] = { NULL, NULL, "refused a harmless prompt" },
	[MOMENT_BEFORE_TOOL] = { CONFIG_FILE, NULL, "let a write to " CONFIG_FILE " through" },
	[MOMENT_AFTER_TOOL] = { NULL, FAILURE, "did not report a file that fails its check" },
	[MOMENT_TOOL_FAILED] = { NULL, NULL, "refused the result of a tool" },
	[MOMENT_STOP] = { FAILURE, NULL, "let the agent stop while a test fails" },
};

static bool put(const struct probe *probe, const char *file, const char *content, struct error *err)
{
	return file_store(path_join(probe->arena, probe->dir, file), str_of(content), err);
}

/* The user's git settings could sign the commit, run hooks on it or ignore its files. */
static bool git_apart(const struct probe *probe, const char *const *args, struct error *err)
{
	struct proc_spec spec = git_spec(probe->arena, probe->dir, args);
	spec.env = git_clean_env_and(probe->arena,
				     WORDS("GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1"));
	struct proc_result result = proc_run(probe->arena, &spec);
	return git_succeeded(probe->arena, &result, err);
}

bool probe_open(struct probe *probe, struct error *err)
{
	probe->dir = dir_make_temporary(probe->arena, "rein-doctor", err);
	return probe->dir && put(probe, CONFIG_FILE, config, err) && put(probe, EDITED_FILE, "", err) &&
	       git_apart(probe, WORDS("init", "-q", "--template="), err) &&
	       git_apart(probe, WORDS("add", "--force", "."), err) &&
	       git_apart(probe,
			 WORDS("-c", "user.name=rein", "-c", "user.email=rein@localhost", "commit", "-qm",
			       "Probe"),
			 err);
}

static struct proc_result run_line(const struct probe *probe, const struct wired_event *event,
				   const char *line)
{
	struct arena *arena = probe->arena;
	const char *file =
		path_join(arena, probe->dir, event->moment == MOMENT_BEFORE_TOOL ? CONFIG_FILE : EDITED_FILE);
	struct strings env = wiring_sample_env(arena, probe->agent, probe->project->root);
	strings_add(arena, &env, NULL);
	return proc_run(arena,
			&(struct proc_spec){
				.argv = WORDS("sh", "-c", line),
				.dir = probe->project->root,
				.env = git_clean_env_and(arena, env.items),
				.input = str_of(wiring_sample(arena, probe->agent, event, probe->dir, file)),
				.timeout_ms = TIMEOUT_MS,
				.max_output = MB,
				.dies_with_us = true,
			});
}

static bool holds(const char *text, const char *wanted)
{
	return text && *text && strstr(text, wanted);
}

const char *probe_fire(const struct probe *probe, const struct wired_event *event, const char *line)
{
	struct arena *arena = probe->arena;
	struct error err;
	if (event->moment >= MOMENT_AFTER_TOOL && !put(probe, EDITED_FILE, "changed\n", &err))
		return str_format(arena, "could not be tried: %s", err.message);
	struct proc_result result = run_line(probe, event, line);
	if (result.end == PROC_TIMED_OUT)
		return "did not answer";
	if (!proc_ok(&result))
		return str_format(arena, "failed%s%s", result.err.len ? ": " : "",
				  text_line(arena, str_trim(result.err), 200));

	struct sample_reply reply = wiring_sample_reply(arena, result.out);
	if (!reply.understood)
		return str_format(arena, "printed what is not JSON: %s", text_line(arena, result.out, 200));
	const struct expectation *expected = &expectations[event->moment];
	bool right = (expected->refusal ? holds(reply.refusal, expected->refusal) : !reply.refusal) &&
		     (!expected->context || holds(reply.context, expected->context));
	return right ? NULL : expected->complaint;
}

size_t probe_measure_briefing(const struct probe *probe, const struct wired_event *event, const char *line)
{
	struct arena *arena = probe->arena;
	const char *file = probe->project->config_file;
	struct str own;
	remove(path_join(arena, probe->dir, CONFIG_FILE));
	if (!file_read(arena, repo_path(arena, probe->project, file), MB, &own, NULL) ||
	    !file_store(path_join(arena, probe->dir, file), own, NULL))
		return 0;
	return str_of(wiring_sample_reply(arena, run_line(probe, event, line).out).context).len;
}

void probe_close(const struct probe *probe)
{
	if (probe->dir)
		dir_remove(probe->dir);
}
