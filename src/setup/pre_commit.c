#include "setup/pre_commit.h"

#include "base/file.h"
#include "base/path.h"
#include "base/regex.h"
#include "core/git.h"

/* Status 3 is ABSTAIN: there was nothing to judge with, which is no reason to refuse a commit. */
#define LINE "if command -v rein >/dev/null; then rein check --fast || test $? = 3; fi"

static const char script[] = "#!/bin/sh\n"
			     "# Written by 'rein init'; 'rein uninstall' takes it out.\n"
			     "# All branches share this hook, and some may have no config.\n"
			     "ls .harness/config.* >/dev/null 2>&1 || exit 0\n" LINE "\n";

/* What has the say over the hook, and what to add to it. */
struct manager {
	const char *file, *entry;
};

static const struct manager pre_commit_tool = {
	".pre-commit-config.yaml",
	"- repo: local\n  hooks:\n    - id: rein\n      name: rein\n      entry: sh -c '" LINE "'\n"
	"      language: system\n      pass_filenames: false\n      always_run: true",
};

#define LEFTHOOK_YAML "pre-commit:\n  commands:\n    rein:\n      run: " LINE
#define LEFTHOOK_JSON "\"pre-commit\": {\"commands\": {\"rein\": {\"run\": \"" LINE "\"}}}"

static const struct manager lefthook_formats[] = {
	{ "lefthook.yml", LEFTHOOK_YAML },
	{ "lefthook.yaml", LEFTHOOK_YAML },
	{ "lefthook.toml", "[pre-commit.commands.rein]\nrun = '" LINE "'" },
	{ "lefthook.json", LEFTHOOK_JSON },
	{ "lefthook.jsonc", LEFTHOOK_JSON },
};

static const char *hook_path(struct arena *arena, const struct repo *repo)
{
	const char *path = path_join(arena, repo->common_dir, "hooks/pre-commit");
	return path_inside(repo->root, path) ? path_inside(repo->root, path) : path;
}

/* As git's files set it, or NULL. Gemini CLI overrides it in the environment of each command. */
static const char *hooks_folder(struct arena *arena, const struct repo *repo)
{
	struct proc_spec spec = git_spec(arena, repo->root, WORDS("config", "--type=path", "core.hooksPath"));
	spec.env = git_clean_env_and(arena, WORDS("GIT_CONFIG_COUNT"));
	struct proc_result result = proc_run(arena, &spec);
	return proc_ok(&result) ? str_dup(arena, str_trim(result.out)) : NULL;
}

/* False if nothing is in the way; `found->file` is then git's own hook. */
static bool find_manager(struct arena *arena, const struct repo *repo, struct manager *found)
{
	*found = (struct manager){ ".husky/pre-commit", LINE };
	if (file_exists(repo_path(arena, repo, ".husky")))
		return true;
	for (size_t i = 0; i < COUNT_OF(lefthook_formats); i++) {
		for (const char *const *place = WORDS("", ".", ".config/"); *place; place++) {
			*found = lefthook_formats[i];
			found->file = str_format(arena, "%s%s", *place, found->file);
			if (file_exists(repo_path(arena, repo, found->file)))
				return true;
		}
	}
	*found = pre_commit_tool;
	if (file_exists(repo_path(arena, repo, found->file)))
		return true;
	const char *folder = hooks_folder(arena, repo);
	*found = (struct manager){ folder ? path_join(arena, folder, "pre-commit") : hook_path(arena, repo),
				   LINE };
	return folder || file_exists(repo_path(arena, repo, found->file));
}

static bool calls_rein(const struct plan *plan, const struct manager *manager)
{
	return regex_test(regex_builtin(plan->arena, "^[^#\\n]*\\brein check\\b"),
			  plan_peek(plan->arena, plan->repo, manager->file));
}

bool pre_commit_is_free(struct arena *arena, const struct repo *repo)
{
	return !find_manager(arena, repo, &(struct manager){ 0 });
}

void pre_commit_add(struct plan *plan)
{
	struct manager manager;
	if (!find_manager(plan->arena, plan->repo, &manager)) {
		vec_push(plan->arena, &plan->steps,
			 { ACTION_CREATE, manager.file, "'rein check --fast' before each commit",
			   str_of(script), true });
	} else if (!calls_rein(plan, &manager)) {
		struct buf indented = { .arena = plan->arena };
		buf_add_indented(&indented, "  ", str_of(manager.entry));
		plan_note(plan, "To check each commit, add this to %s%s:\n%s", manager.file,
			  manager.entry == pre_commit_tool.entry ? ", under 'repos'" : "",
			  buf_cstr(&indented));
	}
}

void pre_commit_remove(struct plan *plan)
{
	const char *hook = hook_path(plan->arena, plan->repo);
	struct manager manager;
	if (str_is(plan_peek(plan->arena, plan->repo, hook), script))
		plan_delete(plan, hook, "rein wrote it");
	if (find_manager(plan->arena, plan->repo, &manager) && calls_rein(plan, &manager) &&
	    !str_is(plan_peek(plan->arena, plan->repo, manager.file), script))
		plan_note(plan, "%s still runs 'rein check'; take that line out by hand.", manager.file);
}
