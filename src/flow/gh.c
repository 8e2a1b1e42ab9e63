#include "flow/gh.h"

#include "base/file.h"
#include "base/text.h"
#include "core/git.h"
#include "core/secret.h"

#define TIMEOUT_MS 120000
#define MAX_SAID 600
#define MAX_URL 1000

static const char *const *environment(struct arena *arena)
{
	return git_clean_env_and(arena, WORDS("GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "NO_COLOR=1",
					      "CLICOLOR_FORCE", "GH_FORCE_TTY"));
}

bool gh_run(struct arena *arena, const char *root, const char *const *args, const char *input,
	    struct str *out, struct error *err)
{
	struct strings argv = strings_of(arena, WORDS("gh"));
	do
		strings_add(arena, &argv, *args);
	while (*args++);
	/* A gh that outlived us could open a pull request just after the next run has looked for one. */
	struct proc_result result = proc_run(arena, &(struct proc_spec){ .argv = argv.items,
									 .dir = root,
									 .env = environment(arena),
									 .input = str_of(input),
									 .timeout_ms = TIMEOUT_MS,
									 .max_output = 32 * MB,
									 .dies_with_us = true });
	if (out)
		*out = result.out;
	if (proc_ok(&result))
		return true;
	if (result.end == PROC_NOT_STARTED)
		error_set(err, result.status, "cannot start gh");
	else if (result.end == PROC_TIMED_OUT)
		error_set(err, 0, "gh did not answer in time");
	else
		error_set(err, 0, "gh failed: %s",
			  text_line(arena, str_trim(secret_mask(arena, result.err)), MAX_SAID));
	return false;
}

json_object *gh_json(struct arena *arena, const char *root, const char *const *args, struct error *err)
{
	struct str out;
	struct error syntax;
	if (!gh_run(arena, root, args, NULL, &out, err))
		return NULL;
	json_object *value = json_parse(arena, out, &syntax);
	if (!value)
		error_set(err, 0, "gh's answer is not JSON: %s", syntax.message);
	return value;
}

const char *gh_absence(const struct error *err)
{
	if (err->code == ENOENT)
		return "gh is not installed";
	/* It says the second where its token is in the environment. */
	bool is_elsewhere = strstr(err->message, "none of the git remotes") ||
			    strstr(err->message, "set the GH_HOST environment variable");
	return is_elsewhere ? "gh knows no GitHub host among the remotes" : NULL;
}

const char *gh_open_draft(struct arena *arena, const char *root, const struct gh_draft *draft,
			  struct error *err)
{
	struct str out;
	if (!gh_run(arena, root,
		    WORDS("pr", "create", "--draft", "--body-file=-",
			  str_format(arena, "--head=%s", draft->head),
			  str_format(arena, "--base=%s", draft->base),
			  str_format(arena, "--title=%s", draft->title), draft->repository),
		    draft->body, &out, err))
		return NULL;
	return text_line(arena, text_tail(out, 1, MAX_URL), MAX_URL);
}

/* A check run has a name and a conclusion; a commit status has a context and a state. */
static const char *either(json_object *check, const char *key, const char *other)
{
	const char *text = json_get_string(check, key);
	return text ? text : str_of(json_get_string(check, other)).ptr;
}

static enum ci_state state_of(json_object *check)
{
	struct str word = str_of(either(check, "conclusion", "state"));
	if (!word.len || str_among(word, "PENDING EXPECTED"))
		return CI_PENDING;
	return str_is(word, "SUCCESS") ? CI_GREEN : str_among(word, "SKIPPED NEUTRAL") ? CI_NONE : CI_RED;
}

/* A run that a newer one cancelled stays in the list. One that failed counts: two jobs can share a name. */
static bool is_superseded(json_object *checks, json_object *check)
{
	if (!same(json_get_string(check, "conclusion"), "CANCELLED"))
		return false;
	for (size_t i = 0; i < json_length(checks); i++) {
		json_object *other = json_at(checks, i);
		if (same(json_get_string(other, "name"), json_get_string(check, "name")) &&
		    same(json_get_string(other, "workflowName"), json_get_string(check, "workflowName")) &&
		    (state_of(other) == CI_PENDING || state_of(other) == CI_GREEN))
			return true;
	}
	return false;
}

struct gh_checks gh_checks(struct arena *arena, json_object *view)
{
	struct gh_checks sorted = { 0 };
	json_object *checks = json_get(view, "statusCheckRollup");
	for (size_t i = 0; i < json_length(checks); i++) {
		json_object *check = json_at(checks, i);
		if (!is_superseded(checks, check))
			strings_add(arena, &sorted.names[state_of(check)], either(check, "name", "context"));
	}
	return sorted;
}

bool gh_comment_once(struct arena *arena, const char *root, const char *pull_request, const char *key,
		     const char *body, struct error *err)
{
	const char *mark = str_format(arena, "<!-- rein %s -->", key);
	json_object *view =
		gh_json(arena, root, WORDS("pr", "view", "--json=comments", "--", pull_request), err);
	json_object *comments = json_get(view, "comments");
	if (!view)
		return false;
	for (size_t i = 0; i < json_length(comments); i++) {
		json_object *comment = json_at(comments, i);
		if (json_get_bool(comment, "viewerDidAuthor") &&
		    str_starts(json_get_str(comment, "body"), mark))
			return true;
	}
	return gh_run(arena, root, WORDS("pr", "comment", "--body-file=-", "--", pull_request),
		      str_format(arena, "%s\n%s", mark, body), NULL, err);
}
