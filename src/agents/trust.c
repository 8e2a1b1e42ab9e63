#include "agents/trust_audit.h"

#include <stdlib.h>
#include <strings.h>

#include "agents/wiring.h"
#include "base/file.h"
#include "base/path.h"

#ifdef __APPLE__
#define CLAUDE_POLICY "/Library/Application Support/ClaudeCode/managed-settings.json"
#define GEMINI_POLICY "/Library/Application Support/GeminiCli/settings.json"
#else
#define CLAUDE_POLICY "/etc/claude-code/managed-settings.json"
#define GEMINI_POLICY "/etc/gemini-cli/settings.json"
#endif

const char *trust_user_path(struct arena *arena, const char *variable, const char *usual)
{
	const char *given = getenv(variable), *home = getenv("HOME");
	return given && *given ? given : path_join(arena, home && *home ? home : "/", usual);
}

const char *trust_main_checkout(struct arena *arena, const struct repo *repo)
{
	bool linked = !same(repo->git_dir, repo->common_dir) && same(path_name(repo->common_dir), ".git");
	return linked ? path_parent(arena, repo->common_dir) : repo->root;
}

void trust_report(const struct audit *audit, const char *rule, const char *file, const char *message,
		  const char *fix)
{
	const char *inside = path_inside(audit->repo->root, file);
	vec_push(audit->arena, audit->findings,
		 { rule, inside ? inside : file, 0,
		   str_format(audit->arena, "%s %s", audit->agent->title, message), fix });
}

static json_object *setting(const struct audit *audit, const char *file, const char *const *keys)
{
	json_object *value = wiring_read(audit->arena, audit->agent, file, NULL);
	while (*keys)
		value = json_get(value, *keys++);
	return value;
}

/* The first of `files` to set this switch decides. Returns that file if it says `state`, else NULL. */
static const char *switched(const struct audit *audit, const char *const *files, const char *const *keys,
			    bool state)
{
	for (; *files; files++) {
		json_object *value = setting(audit, *files, keys);
		if (json_object_is_type(value, json_type_boolean))
			return json_object_get_boolean(value) == state ? *files : NULL;
	}
	return NULL;
}

static const char *project_settings(const struct audit *audit)
{
	return repo_path(audit->arena, audit->repo, wiring_of(audit->agent)->file);
}

/* `yes` has the values, in any letter case, with which one of these variables is set. */
static void check_variables(const struct audit *audit, const char *const *names, const char *const *yes,
			    const char *effect)
{
	for (; *names; names++)
		for (const char *const *value = yes; *value; value++)
			if (strcasecmp(str_of(getenv(*names)).ptr, *value) == 0)
				trust_report(audit, "hooks-disabled", project_settings(audit),
					     str_format(audit->arena, "%s while %s is set", effect, *names),
					     "Unset that variable.");
}

static void check_claude(const struct audit *audit)
{
	struct arena *arena = audit->arena;
	const char *user =
		path_join(arena, trust_user_path(arena, "CLAUDE_CONFIG_DIR", ".claude"), "settings.json");
	const char *local = repo_path(arena, audit->repo, ".claude/settings.local.json");
	const char *file = switched(audit, WORDS(CLAUDE_POLICY, local, project_settings(audit), user),
				    WORDS("disableAllHooks"), true);
	if (file)
		trust_report(audit, "hooks-disabled", file, "runs no hooks while \"disableAllHooks\" is true",
			     "Remove that setting.");
	check_variables(audit, WORDS("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"),
			WORDS("1", "true", "yes", "on"), "runs no hooks");
	if (switched(audit, WORDS(CLAUDE_POLICY), WORDS("allowManagedHooksOnly"), true))
		trust_report(audit, "hooks-disabled", CLAUDE_POLICY,
			     "runs no hooks of a project while \"allowManagedHooksOnly\" is true",
			     "Ask whoever manages this machine to lift that, or to add rein's hooks there.");
}

static const char *gemini_user_dir(struct arena *arena)
{
	return path_join(arena, trust_user_path(arena, "GEMINI_CLI_HOME", "."), ".gemini");
}

static const char *gemini_trust_list(struct arena *arena)
{
	return trust_user_path(arena, "GEMINI_CLI_TRUSTED_FOLDERS_PATH",
			       path_join(arena, gemini_user_dir(arena), "trustedFolders.json"));
}

static bool gemini_trusts_nothing(void)
{
	return same(getenv("GEMINI_CLI_TRUST_WORKSPACE"), "false") ||
	       same(getenv("GEMINI_RESTRICTED_MODE"), "true");
}

/* Among the rules whose folder holds `root`, the longest decides. "" if there is none. */
static struct str gemini_rule(struct arena *arena, const char *root)
{
	json_object *rules = wiring_read(arena, &agents[AGENT_GEMINI], gemini_trust_list(arena), NULL);
	struct strings paths = json_keys(arena, rules);
	const char *longest = "";
	vec_each(path, &paths) {
		bool for_parent = same(json_get_string(rules, *path), "TRUST_PARENT");
		const char *folder = path_resolve(arena, for_parent ? path_parent(arena, *path) : *path);
		if (strlen(*path) > strlen(longest) && path_inside(folder, root))
			longest = *path;
	}
	return json_get_str(rules, longest);
}

bool trust_is_inherited(struct arena *arena, const struct repo *repo, const struct agent *agent)
{
	const char *checkout = trust_main_checkout(arena, repo), *file = wiring_of(agent)->file;
	struct str theirs, ours;
	return agent->id == AGENT_GEMINI && !gemini_trusts_nothing() && !gemini_rule(arena, repo->root).len &&
	       str_starts(gemini_rule(arena, checkout), "TRUST_") &&
	       file_read(arena, path_join(arena, checkout, file), MB, &theirs, NULL) &&
	       file_read(arena, repo_path(arena, repo, file), MB, &ours, NULL) && str_equal(theirs, ours);
}

static void check_gemini_folder(const struct audit *audit, const char *const *user_files)
{
	if (gemini_trusts_nothing())
		trust_report(audit, "project-untrusted", project_settings(audit),
			     "is told by the environment to trust no folder, so it runs no hooks",
			     "Unset GEMINI_CLI_TRUST_WORKSPACE and GEMINI_RESTRICTED_MODE.");
	else if (!same(getenv("GEMINI_CLI_TRUST_WORKSPACE"), "true") &&
		 !switched(audit, user_files, WORDS("security", "folderTrust", "enabled"), false) &&
		 !str_starts(gemini_rule(audit->arena, audit->repo->root), "TRUST_"))
		trust_report(audit, "project-untrusted", gemini_trust_list(audit->arena),
			     "does not trust this folder, so it runs no hooks",
			     "Start gemini here and trust the folder. For a headless run, set "
			     "GEMINI_CLI_TRUST_WORKSPACE=true.");
}

/* Gemini CLI lists a hook that is turned off by its name, or else by its command. */
static void check_gemini_disabled(const struct audit *audit, const char *file)
{
	struct arena *arena = audit->arena;
	json_object *settings = wiring_read(arena, audit->agent, project_settings(audit), NULL);
	struct strings off = json_get_strings(arena, setting(audit, file, WORDS("hooksConfig")), "disabled");
	for (const struct wired_event *event = wiring_of(audit->agent)->events; event->name; event++) {
		struct wired_hook hook;
		if (!wiring_find(arena, audit->agent, settings, event->name, &hook))
			continue;
		const char *name = json_get_string(hook.handler, "name");
		if (strings_have(&off, name ? name : hook.line)) {
			trust_report(audit, "hooks-disabled", file, "has been told to skip rein's hooks",
				     "Remove them from \"hooksConfig.disabled\".");
			return;
		}
	}
}

static void check_gemini(const struct audit *audit)
{
	struct arena *arena = audit->arena;
	const char *user = path_join(arena, gemini_user_dir(arena), "settings.json");
	const char *policy = trust_user_path(arena, "GEMINI_CLI_SYSTEM_SETTINGS_PATH", GEMINI_POLICY);
	check_gemini_folder(audit, WORDS(policy, user));

	const char *const *files = WORDS(policy, project_settings(audit), user);
	const char *file = switched(audit, files, WORDS("hooksConfig", "enabled"), false);
	if (file)
		trust_report(audit, "hooks-disabled", file,
			     "runs no hooks while \"hooksConfig.enabled\" is false", "Remove that setting.");
	for (; *files; files++)
		check_gemini_disabled(audit, *files);
}

static void check_opencode(const struct audit *audit)
{
	check_variables(audit, WORDS("OPENCODE_PURE", "OPENCODE_DISABLE_PROJECT_CONFIG"), WORDS("1", "true"),
			"loads no plugin of a project");
}

void trust_check_hooks(struct arena *arena, const struct repo *repo, const struct agent *agent,
		       struct findings *findings)
{
	static void (*const checks[AGENT_COUNT])(const struct audit *) = {
		[AGENT_CLAUDE] = check_claude,
		[AGENT_CODEX] = trust_codex_hooks,
		[AGENT_GEMINI] = check_gemini,
		[AGENT_OPENCODE] = check_opencode,
	};
	checks[agent->id](&(struct audit){ arena, repo, agent, findings });
}

void trust_check_map(struct arena *arena, const struct repo *repo, const struct agent *agent, size_t map_end,
		     struct findings *findings)
{
	if (agent->id == AGENT_CODEX)
		trust_codex_map(&(struct audit){ arena, repo, agent, findings }, map_end);
}
