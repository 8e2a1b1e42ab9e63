#include "setup/install.h"

#include "agents/wiring.h"
#include "base/file.h"
#include "sensors/baseline.h"
#include "setup/piece.h"
#include "setup/pre_commit.h"

/* Hooks that a person merged by hand have no record, but their lines are rein's all the same. */
static void remove_unrecorded_hooks(struct plan *plan, const struct manifest *manifest,
				    const struct agent *agent)
{
	const struct wiring *wiring = wiring_of(agent);
	struct target target;
	if (!wiring->plugin && plan_read(plan->arena, plan->repo, wiring->file, &target, NULL) &&
	    str_contains(target.text, "rein hook") && !manifest_find(manifest, target.path))
		piece_remove(plan, &(struct record){ target.path, SHARE_HOOKS, .agent = agent->name });
}

bool uninstall_plan(struct plan *plan, struct error *err)
{
	struct manifest manifest;
	if (!manifest_load(plan->arena, plan->repo, &manifest, err))
		return false;
	pre_commit_remove(plan);
	for (size_t i = 0; i < AGENT_COUNT; i++)
		remove_unrecorded_hooks(plan, &manifest, &agents[i]);
	/* Backwards, so that the hooks are gone before the config that they read. */
	for (size_t i = manifest.records.len; i-- > 0;)
		piece_remove(plan, &manifest.records.items[i]);

	plan->folders = manifest.folders;
	strings_sort(&plan->folders);
	if (manifest.found && !plan->left.len)
		plan_delete(plan, MANIFEST_FILE, "rein wrote it");
	if (!manifest.found && plan->repo->config_file)
		plan_note(plan, "%s stays: without " MANIFEST_FILE ", rein cannot tell what it wrote.",
			  plan->repo->config_file);
	if (plan->steps.len && !manifest_find(&manifest, BASELINE_FILE) &&
	    file_exists(repo_path(plan->arena, plan->repo, BASELINE_FILE)))
		plan_note(plan,
			  BASELINE_FILE " is not from init, so it stays; delete it if you do not want it.");
	if (plan->steps.len && file_is_dir(plan->repo->state_dir))
		plan_note(plan, "The journal and the logs stay in %s.", plan->repo->state_dir);
	return true;
}
