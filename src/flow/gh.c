#include "flow/gh.h"

#include "base/file.h"
#include "base/text.h"
#include "core/git.h"
#include "core/secret.h"

#define TIMEOUT_MS 120000
#define MAX_SAID 600
#define NOT_ON_GITHUB "none of the git remotes" /* how gh begins to say so */

static const char *const *environment(struct arena *arena)
{
	struct strings env = strings_of(arena, WORDS("GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1",
						     "NO_COLOR=1", "CLICOLOR_FORCE", "GH_FORCE_TTY"));
	const char *const *name = git_clean_env;
	do
		strings_add(arena, &env, *name);
	while (*name++);
	return env.items;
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
	return strstr(err->message, NOT_ON_GITHUB) ? "gh knows no GitHub host among the remotes" : NULL;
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
