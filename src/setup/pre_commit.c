#include "setup/pre_commit.h"

#include "base/file.h"
#include "base/path.h"
#include "core/git.h"

/* Status 3 is ABSTAIN: there was nothing to judge with, which is no reason to refuse a commit. */
#define LINE "if command -v rein >/dev/null; then rein check --fast || test $? = 3; fi"
#define LEFTHOOK_ENTRY "pre-commit:\n  commands:\n    rein:\n      run: " LINE

static const char script[] = "#!/bin/sh\n"
			     "# Written by 'rein init'; 'rein uninstall' takes it out.\n"
			     "# All branches share this hook, and some may have no config.\n"
			     "ls .harness/config.* >/dev/null 2>&1 || exit 0\n" LINE "\n";

struct owner {
	const char *sign; /* by which a hook manager is known */
	const char *file; /* where the entry goes, if that is not `sign` */
	const char *entry;
};

static const struct owner managers[] = {
	{ ".husky", ".husky/pre-commit", LINE },
	{ "lefthook.yml", NULL, LEFTHOOK_ENTRY },
	{ "lefthook.yaml", NULL, LEFTHOOK_ENTRY },
	{ ".lefthook.yml", NULL, LEFTHOOK_ENTRY },
	{ ".lefthook.yaml", NULL, LEFTHOOK_ENTRY },
	{ "lefthook.toml", NULL, "[pre-commit.commands.rein]\nrun = '" LINE "'" },
	{ "lefthook.json", NULL, "\"pre-commit\": {\"commands\": {\"rein\": {\"run\": \"" LINE "\"}}}" },
	{ ".pre-commit-config.yaml", NULL,
	  "- repo: local\n  hooks:\n    - id: rein\n      name: rein\n      entry: sh -c '" LINE "'\n"
	  "      language: system\n      pass_filenames: false\n      always_run: true" },
};

static const char *hook_path(struct arena *arena, const struct repo *repo)
{
	const char *path = path_join(arena, repo->common_dir, "hooks/pre-commit");
	return path_inside(repo->root, path) ? path_inside(repo->root, path) : path;
}

/* The file that is in the way, and the entry for it. */
static bool find_owner(struct arena *arena, const struct repo *repo, const char **file, const char **entry)
{
	for (const struct owner *owner = managers; owner < managers + COUNT_OF(managers); owner++) {
		*file = owner->file ? owner->file : owner->sign;
		*entry = owner->entry;
		if (file_exists(repo_path(arena, repo, owner->sign)))
			return true;
	}
	const char *folder = git_line(arena, repo->root, WORDS("config", "--type=path", "core.hooksPath"));
	*file = folder ? path_join(arena, folder, "pre-commit") : hook_path(arena, repo);
	*entry = LINE;
	return folder || file_exists(repo_path(arena, repo, *file));
}

static struct str content_of(const struct plan *plan, const char *file)
{
	struct str text = str_of("");
	file_read(plan->arena, repo_path(plan->arena, plan->repo, file), MB, &text, NULL);
	return text;
}

bool pre_commit_is_free(struct arena *arena, const struct repo *repo)
{
	const char *file, *entry;
	return !find_owner(arena, repo, &file, &entry);
}

void pre_commit_add(struct plan *plan)
{
	const char *file, *entry;
	if (!find_owner(plan->arena, plan->repo, &file, &entry)) {
		vec_push(plan->arena, &plan->steps,
			 { ACTION_CREATE, file, "'rein check --fast' before each commit", str_of(script),
			   true });
	} else if (!str_contains(content_of(plan, file), "rein check")) {
		struct buf indented = { .arena = plan->arena };
		buf_add_indented(&indented, "  ", str_of(entry));
		plan_note(plan, "To check each commit, add this to %s:\n%s", file, buf_cstr(&indented));
	}
}

void pre_commit_remove(struct plan *plan)
{
	const char *file = hook_path(plan->arena, plan->repo), *entry;
	if (str_is(content_of(plan, file), script))
		plan_delete(plan, file, "rein wrote it");
	else if (find_owner(plan->arena, plan->repo, &file, &entry) &&
		 str_contains(content_of(plan, file), "rein check"))
		plan_note(plan, "%s still runs 'rein check'; take that line out by hand.", file);
}
