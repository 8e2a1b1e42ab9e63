#include "flow/remote.h"

#include "base/file.h"
#include "base/regex.h"
#include "base/text.h"
#include "core/git.h"
#include "core/secret.h"

#define SLOW_GIT_MS 600000
#define SSH_CONFIG_MS 10000

static const char *choose(struct arena *arena, const char *root, const char *branch,
			  const struct strings *names)
{
	const char *tracked =
		git_line(arena, root, WORDS("config", str_format(arena, "branch.%s.remote", branch)));
	if (tracked && strings_have(names, tracked))
		return tracked;
	return strings_have(names, "origin") ? "origin" : names->items[0];
}

static struct str host_behind(struct arena *arena, struct str alias)
{
	struct proc_result config =
		proc_run(arena, &(struct proc_spec){ .argv = WORDS("ssh", "-G", "--", str_dup(arena, alias)),
						     .timeout_ms = SSH_CONFIG_MS,
						     .max_output = MB });
	for (struct str line; str_next_line(&config.out, &line);)
		if (str_skip(&line, "hostname "))
			return line;
	return alias;
}

struct remote remote_find(struct arena *arena, const char *root, const char *branch)
{
	struct remote remote = { arena, root };
	struct strings names = { 0 };
	struct str list = str_of(git_line(arena, root, WORDS("remote")));
	for (struct str name; str_next_line(&list, &name);)
		strings_add(arena, &names, str_dup(arena, name));
	if (!names.len)
		return remote;
	const char *name = choose(arena, root, branch, &names);
	remote.url = git_line(arena, root, WORDS("remote", "get-url", "--", name));
	remote.push_url = git_line(arena, root, WORDS("remote", "get-url", "--push", "--", name));
	if (!remote.url || !remote.push_url)
		return remote;
	remote.name = name;
	remote.is_local = !strchr(remote.url, ':') || str_starts(str_of(remote.url), "file:");
	remote.has_others = names.len > 1;
	return remote;
}

/* gh resolves an alias of ssh's in a remote's URL, but not in --repo. A password stays off its command line.
 */
const char *remote_gh_option(const struct remote *remote)
{
	if (!remote->has_others || remote->is_local)
		return NULL;
	struct arena *arena = remote->arena;
	struct regex *parts =
		regex_builtin(arena, "\\A(?:([\\w+]+)://)?(?:[^/]*@)?([^:/]+)(?(1)(?::\\d+)?/|:/?)(.+)");
	struct regex_match match = { 0 };
	if (!regex_next(parts, str_of(remote->url), &match))
		return NULL;
	struct str host =
		str_starts(match.groups[1], "http") ? match.groups[2] : host_behind(arena, match.groups[2]);
	return str_format(arena, "--repo=https://%.*s/%.*s", STR_ARG(host), STR_ARG(match.groups[3]));
}

const char *remote_ref(const struct remote *remote, const char *branch)
{
	return remote->name ? str_format(remote->arena, "refs/remotes/%s/%s", remote->name, branch)
			    : str_format(remote->arena, "refs/heads/%s", branch);
}

const char *remote_git(const struct remote *remote, const char *const *args)
{
	struct arena *arena = remote->arena;
	struct proc_spec spec = git_spec(arena, remote->root, args);
	spec.merge_output = true;
	spec.timeout_ms = SLOW_GIT_MS;
	struct proc_result result = proc_run(arena, &spec);
	if (proc_ok(&result))
		return NULL;
	if (result.end == PROC_TIMED_OUT)
		return "git did not answer in time";
	return str_dup(arena,
		       str_trim(text_tail(secret_mask(arena, text_plain(arena, result.out)), 20, 2 * KB)));
}

const char *remote_fetch(const struct remote *remote, const char *branch)
{
	const char *refspec =
		str_format(remote->arena, "+refs/heads/%s:%s", branch, remote_ref(remote, branch));
	return remote_git(remote, WORDS("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--",
					remote->push_url, refspec));
}

const char *remote_push(const struct remote *remote, const char *commit, const char *branch)
{
	const char *refspec = str_format(remote->arena, "%s:refs/heads/%s", commit, branch);
	return remote_git(remote, WORDS("push", "--quiet", "--no-follow-tags", "--", remote->name, refspec));
}
