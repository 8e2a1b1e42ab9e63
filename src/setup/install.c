#include "setup/install.h"

#include "agents/wiring.h"
#include "base/file.h"
#include "base/kit.h"
#include "base/path.h"
#include "base/text.h"
#include "check/sensing.h"
#include "core/schema.h"
#include "setup/config_text.h"
#include "setup/migrate.h"
#include "setup/pre_commit.h"
#include "setup/workflow.h"

#define PRETTIER_IGNORE ".prettierignore"
#define GITHUB_JOB ".github/workflows/rein.yml"
#define GITHUB_NIGHTLY ".github/workflows/rein-nightly.yml"
#define GITLAB_PIPELINE ".gitlab-ci.yml"
#define GITLAB_INCLUDE ".gitlab/rein.yml"

const char *const install_ci_names[] = { "github", "gitlab", NULL };

struct strings install_find_agents(struct arena *arena, const struct repo *repo)
{
	struct manifest manifest;
	manifest_load(arena, repo, &manifest, NULL);
	struct strings names = { 0 };
	for (size_t i = 0; i < AGENT_COUNT; i++)
		if (strings_have(&manifest.agents, agents[i].name) ||
		    wiring_is_wanted(arena, repo->root, &agents[i]))
			strings_add(arena, &names, agents[i].name);
	return names;
}

bool install_owns_config(struct arena *arena, const struct repo *repo)
{
	struct manifest manifest;
	struct target config;
	return manifest_load(arena, repo, &manifest, NULL) &&
	       plan_read(arena, repo, INSTALL_CONFIG_FILE, &config, NULL) &&
	       manifest_is_unedited(arena, manifest_find(&manifest, config.path), config.text);
}

static void add_import(struct pieces *pieces, const struct agent *agent, const struct map *map)
{
	struct plan *plan = pieces->plan;
	const char *name = wiring_instructions(plan->arena, plan->repo->root, agent);
	if (!name)
		return;
	const char *path = path_join(plan->arena, path_parent(plan->arena, map->file), name);
	const char *map_name = path_name(map->file);
	struct target target;
	if (!plan_read(plan->arena, plan->repo, path, &target, NULL) ||
	    !block_imports(plan->arena, target.text, map_name))
		piece_block(pieces, path, str_format(plan->arena, "@%s", map_name), "an import of the map");
}

static void add_agent(struct pieces *pieces, const struct agent *agent, const struct config *config,
		      const struct maps *maps)
{
	struct plan *plan = pieces->plan;
	const struct wiring *wiring = wiring_of(agent);
	vec_each(map, maps)
		add_import(pieces, agent, map);
	const char *purpose = str_format(plan->arena, "hooks for %s", agent->title);
	if (wiring->plugin)
		piece_file(pieces, wiring->file, kit_file(wiring->plugin), purpose);
	else
		piece_hooks(pieces, agent, config->stop_budget, purpose);
}

static void enlist(struct pieces *pieces, const struct agent *agent)
{
	struct plan *plan = pieces->plan;
	const struct wiring *wiring = wiring_of(agent);
	if (strings_have(&pieces->manifest.agents, agent->name))
		return;
	strings_add(plan->arena, &pieces->manifest.agents, agent->name);
	if (wiring->first_use)
		plan_note(plan, "%s runs no hook until you %s.", agent->title, wiring->first_use);
	const char *shadowed = wiring->fallback_instructions;
	if (shadowed && file_exists(repo_path(plan->arena, plan->repo, shadowed)) &&
	    !file_exists(repo_path(plan->arena, plan->repo, "AGENTS.md")))
		plan_note(plan, "%s will read AGENTS.md in place of %s; move there what it should still see.",
			  agent->title, shadowed);
}

static void add_ci(struct pieces *pieces, const char *service)
{
	struct plan *plan = pieces->plan;
	const char *path = same(service, "github") ? GITHUB_JOB : GITLAB_PIPELINE;
	struct target pipeline;
	if (same(path, GITLAB_PIPELINE) && !manifest_find(&pieces->manifest, path) &&
	    (!plan_read(plan->arena, plan->repo, path, &pipeline, NULL) || pipeline.exists)) {
		path = GITLAB_INCLUDE;
		if (!str_contains(pipeline.text, path))
			plan_note(plan, "Add '- local: %s' under 'include:' in " GITLAB_PIPELINE ".", path);
	}
	if (!pieces->updating && !file_exists(repo_path(plan->arena, plan->repo, path)) &&
	    !kit_file("ci/source").len)
		plan_note(plan,
			  "This rein does not know where it came from. For the CI job, set the variable "
			  "REIN_SOURCE to the URL of a release's tarball or of rein's git repository.");
	piece_file(pieces, path, kit_file(str_format(plan->arena, "ci/%s.yml", service)), "the CI job");
	if (same(path, GITHUB_JOB))
		piece_file(pieces, GITHUB_NIGHTLY, kit_file("ci/github-nightly.yml"), "the nightly job");
}

static bool uses_prettier(const struct plan *plan)
{
	return file_exists(repo_path(plan->arena, plan->repo, PRETTIER_IGNORE)) ||
	       str_contains(plan_peek(plan->arena, plan->repo, "package.json"), "\"prettier\"");
}

/* Prettier takes in every JSON, YAML and Markdown file, so what rein writes would turn its check red. */
static void exempt_from_prettier(struct pieces *pieces)
{
	struct arena *arena = pieces->plan->arena;
	struct strings lines = strings_of(arena, WORDS("/.harness/"));
	vec_each(record, &pieces->manifest.records) {
		bool is_reins = record->share != SHARE_BLOCK && !record->original;
		if (is_reins && !path_inside(".harness", record->path))
			strings_add_new(arena, &lines, piece_pattern(arena, record));
	}
	piece_block(pieces, PRETTIER_IGNORE, strings_join(arena, &lines, "\n"),
		    "rein's files, for Prettier to skip");
}

/* What the sensors find on the first day would otherwise hold every agent at its first stop. */
static void add_baseline(struct pieces *pieces, const struct install_request *request)
{
	struct arena *arena = pieces->plan->arena;
	const struct repo *repo = pieces->plan->repo;
	/* The schema is written after the baseline, so a first run that was killed in between counts as none.
	 */
	bool ran_before = pieces->manifest.found && file_exists(repo_path(arena, repo, INSTALL_SCHEMA_FILE));
	if (ran_before || file_exists(repo_path(arena, repo, BASELINE_FILE)))
		return;
	/* A config of the project's own already holds it to its rules and specs. */
	struct check_request sensors = { .stage = STAGE_COMMIT };
	if (!request->write_config)
		strings_add(arena, &sensors.names, "guides");
	struct check_report report = { 0 };
	sensing_run(arena, repo, request->config, &sensors, NULL, &report);
	struct strings names = { 0 }, lines = report.baseline->unknown;
	vec_each(check, &report.checks)
		strings_add(arena, &names, check->command->name);
	if (lines.len)
		piece_whole_file(pieces, BASELINE_FILE, str_of(baseline_text(arena, names, lines)),
				 str_format(arena, "%s that the project already has",
					    text_count(arena, lines.len, "finding")));
}

static void add_config(struct pieces *pieces, const struct config *config)
{
	struct arena *arena = pieces->plan->arena;
	struct str text = str_of(config_text(arena, config));
	if (pieces->manifest.workflow)
		text = migrate_config(arena, INSTALL_CONFIG_FILE, text).text;
	piece_whole_file(pieces, INSTALL_CONFIG_FILE, text, "the config");
}

static void renew_ci(struct pieces *pieces)
{
	if (manifest_find(&pieces->manifest, GITHUB_JOB))
		add_ci(pieces, "github");
	if (manifest_find(&pieces->manifest, GITLAB_PIPELINE) ||
	    manifest_find(&pieces->manifest, GITLAB_INCLUDE))
		add_ci(pieces, "gitlab");
}

static void add_pieces(struct pieces *pieces, const struct install_request *request)
{
	struct arena *arena = pieces->plan->arena;
	pieces->workflow_is_new = request->workflow && !pieces->manifest.workflow;
	pieces->manifest.workflow |= request->workflow;
	pieces->manifest.rein = REIN_VERSION;
	vec_each(name, &request->agents)
		enlist(pieces, agent_find(*name));

	if (request->write_config)
		add_config(pieces, request->config);
	if (!pieces->updating)
		add_baseline(pieces, request);
	piece_whole_file(pieces, INSTALL_SCHEMA_FILE, str_of(schema_json(arena)),
			 "the config's schema, for editors");
	struct maps maps = workflow_maps(arena, pieces->plan->repo, request->config, &pieces->manifest);
	vec_each(map, &maps)
		piece_block(pieces, map->file, map->body, "the map");
	vec_each(name, &request->agents)
		add_agent(pieces, agent_find(*name), request->config, &maps);
	if (request->ci)
		add_ci(pieces, request->ci);
	if (pieces->updating)
		renew_ci(pieces);
	if (pieces->manifest.workflow) {
		workflow_add_kit(pieces);
		workflow_add_dependabot(pieces, request->config);
	}
	workflow_add_owners(pieces, request->owner);
	if (uses_prettier(pieces->plan))
		exempt_from_prettier(pieces);
}

static void record_new_folders(const struct plan *plan, struct manifest *manifest)
{
	vec_each(record, &manifest->records)
		for (const char *dir = path_parent(plan->arena, record->path);
		     !same(dir, ".") && !file_exists(repo_path(plan->arena, plan->repo, dir));
		     dir = path_parent(plan->arena, dir))
			strings_add(plan->arena, &manifest->folders, dir);
	/* It may be there only because an earlier run was killed. */
	strings_add(plan->arena, &manifest->folders, path_parent(plan->arena, MANIFEST_FILE));
	strings_sort(&manifest->folders);
}

/*
 * The manifest goes first, so that no file is ever on disk without its record. A share that is being
 * renewed keeps its old record until it is written, or after a kill it would pass for a person's edit.
 */
static void record_around_steps(struct plan *plan, const struct manifest *old, const struct manifest *new,
				struct target file)
{
	struct manifest early = *new;
	memset(&early.records, 0, sizeof early.records);
	vec_each(record, &new->records) {
		struct record entry = *record;
		const struct record *previous = manifest_find(old, record->path);
		if (previous) {
			entry.written = previous->written;
			entry.text = previous->text;
		}
		entry.allowing = entry.allowed.len != (previous ? previous->allowed.len : 0) ||
				 (previous && previous->allowing);
		vec_push(plan->arena, &early.records, entry);
	}
	vec_each(record, &old->records)
		if (!manifest_find(new, record->path))
			vec_push(plan->arena, &early.records, *record);
	struct plan shares = *plan;
	memset(&plan->steps, 0, sizeof plan->steps);
	const char *first = manifest_text(plan->arena, &early), *last = manifest_text(plan->arena, new);
	const char *purpose = "what rein installed, for update and uninstall";

	bool changes_first = !old->found || !same(first, manifest_text(plan->arena, old));
	if (changes_first)
		plan_write(plan, &file, str_of(first), purpose);
	vec_each(step, &shares.steps)
		vec_push(plan->arena, &plan->steps, *step);
	if (!same(first, last))
		vec_push(plan->arena, &plan->steps,
			 { ACTION_CHANGE, file.path, changes_first ? NULL : purpose, str_of(last) });
}

static bool plan_pieces(struct pieces *pieces, const struct install_request *request, struct error *err)
{
	struct plan *plan = pieces->plan;
	struct manifest old;
	struct target file;
	struct error why;
	if (!plan_read(plan->arena, plan->repo, MANIFEST_FILE, &file, &why))
		return error_fail(err, MANIFEST_FILE ": %s", why.message);
	if (!manifest_load(plan->arena, plan->repo, &old, err) ||
	    !manifest_load(plan->arena, plan->repo, &pieces->manifest, err))
		return false;
	if (config_is_later_version(old.rein))
		return error_fail(err,
				  "rein %s set this project up, and this is " REIN_VERSION "; upgrade rein",
				  text_line(plan->arena, str_of(old.rein), 40));

	add_pieces(pieces, request);
	record_new_folders(plan, &pieces->manifest);
	record_around_steps(plan, &old, &pieces->manifest, file);
	if (request->pre_commit)
		pre_commit_add(plan);
	return true;
}

bool install_plan(struct plan *plan, const struct install_request *request, struct error *err)
{
	return plan_pieces(&(struct pieces){ plan }, request, err);
}

static bool plan_update(struct pieces *pieces, const struct config *config, struct manifest *old,
			struct error *err)
{
	struct arena *arena = pieces->plan->arena;
	if (!manifest_load(arena, pieces->plan->repo, old, err))
		return false;
	if (!old->found)
		return error_fail(err,
				  "there is no " MANIFEST_FILE ", so nothing to update; run 'rein init'");
	struct install_request request = { config };
	vec_each(name, &old->agents)
		if (agent_find(*name))
			strings_add(arena, &request.agents, *name);
	pieces->updating = true;
	return plan_pieces(pieces, &request, err);
}

bool update_plan(struct plan *plan, const struct config *config, struct error *err)
{
	struct manifest old;
	return plan_update(&(struct pieces){ plan }, config, &old, err);
}

struct strings update_find_outdated(struct arena *arena, const struct repo *repo, const struct config *config)
{
	struct plan plan = { arena, repo };
	struct pieces pieces = { &plan };
	struct manifest old;
	struct strings paths = { 0 };
	if (!plan_update(&pieces, config, &old, NULL))
		return paths;
	vec_each(record, &pieces.manifest.records) {
		const struct record *before = manifest_find(&old, record->path);
		bool is_new = before ? !same(before->written, record->written) : record->of_kit;
		struct target file;
		if (record->share == SHARE_FILE && is_new &&
		    plan_read(arena, repo, record->path, &file, NULL) &&
		    !manifest_is_unedited(arena, record, file.text))
			strings_add(arena, &paths, record->path);
	}
	vec_each(record, &old.records)
		if (!manifest_find(&pieces.manifest, record->path))
			strings_add(arena, &paths, record->path);
	return paths;
}
