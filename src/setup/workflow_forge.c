/* CODEOWNERS and Dependabot. */
#include "setup/workflow.h"

#include "agents/outfit.h"
#include "agents/wiring.h"
#include "base/file.h"
#include "base/node.h"
#include "base/path.h"
#include "base/regex.h"
#include "core/git.h"

#define DEPENDABOT ".github/dependabot.yml"

static bool has(const struct pieces *pieces, const char *path)
{
	return file_exists(repo_path(pieces->plan->arena, pieces->plan->repo, path));
}

static const char *first_present(const struct pieces *pieces, const char *const *paths)
{
	while (*paths && !has(pieces, *paths))
		paths++;
	return *paths;
}

static bool will_have(const struct pieces *pieces, const char *path)
{
	return has(pieces, path) || manifest_find(&pieces->manifest, path);
}

static bool is_on_gitlab(const struct pieces *pieces)
{
	return will_have(pieces, ".gitlab-ci.yml") && !has(pieces, ".github");
}

bool workflow_is_owner(struct arena *arena, const char *owner)
{
	return regex_test(
		regex_builtin(arena, "\\A(?:@[\\w.-]+(?:/[\\w.-]+)*|[\\w.+-]+@[\\w-]+(?:\\.[\\w-]+)+)\\z"),
		str_of(owner));
}

/* Not the remote's owner: that is often an organisation, which cannot own code. */
static const char *committer(struct arena *arena, const struct repo *repo)
{
	const char *email = git_line(arena, repo->root, WORDS("config", "user.email"));
	struct regex *hidden =
		regex_builtin(arena, "\\A(?:\\d+\\+)?([\\w-]+)@users\\.noreply\\.github\\.com\\z");
	struct regex_match match = { 0 };
	if (regex_next(hidden, str_of(email), &match))
		return str_format(arena, "@%.*s", STR_ARG(match.groups[1]));
	return workflow_is_owner(arena, email) ? email : NULL;
}

static const char *owners_block(const struct pieces *pieces, const char *file)
{
	struct arena *arena = pieces->plan->arena;
	struct strings paths = strings_of(arena, WORDS(".harness/", "AGENTS.md", file));
	strings_add(arena, &paths, is_on_gitlab(pieces) ? ".gitlab-ci.yml" : ".github/workflows/");
	for (const struct agent *agent = agents; agent < agents + AGENT_COUNT; agent++) {
		if (!strings_have(&pieces->manifest.agents, agent->name))
			continue;
		const struct outfit *outfit = outfit_of(agent);
		strings_add(arena, &paths, str_format(arena, "%s/", path_parent(arena, outfit->skills)));
		strings_add(arena, &paths, str_format(arena, "%s/", path_parent(arena, outfit->subagents)));
		if (wiring_of(agent)->instructions)
			strings_add(arena, &paths, wiring_of(agent)->instructions);
	}
	strings_sort(&paths);
	struct buf out = { .arena = arena };
	buf_puts(&out, "# The harness judges the agents' work, so a person reviews each change to it.\n");
	vec_each(path, &paths)
		buf_printf(&out, "/%s %s\n", *path, pieces->manifest.owner);
	return buf_cstr(&out);
}

void workflow_add_owners(struct pieces *pieces, const char *owner)
{
	struct plan *plan = pieces->plan;
	const char *own = first_present(
		pieces, WORDS(".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"));
	/* The last line that matches wins, so a guess would take these paths from their real owners. */
	if (!owner && !own && pieces->workflow_is_new)
		owner = committer(plan->arena, plan->repo);
	if (owner)
		pieces->manifest.owner = owner;
	if (!workflow_is_owner(plan->arena, pieces->manifest.owner)) {
		if (pieces->workflow_is_new)
			plan_note(plan, "To give the harness an owner in %s, run 'rein init --owner @NAME'.",
				  own ? own : "CODEOWNERS");
		return;
	}
	const char *usual = is_on_gitlab(pieces) ? ".gitlab/CODEOWNERS" : ".github/CODEOWNERS";
	const char *file = own ? own : usual;
	piece_block(pieces, file, owners_block(pieces, file),
		    str_format(plan->arena, "%s as the owner of the harness", pieces->manifest.owner));
}

static const struct ecosystem {
	const char *name;
	const char *const *manifests;
	const char *const *locks; /* without one, a folder is a member of the root's workspace */
	const char *unless;
} ecosystems[] = {
	{ "npm", WORDS("package.json"), WORDS("package-lock.json", "yarn.lock", "pnpm-lock.yaml"),
	  "bun.lock" },
	{ "bun", WORDS("bun.lock") },
	{ "uv", WORDS("uv.lock") },
	{ "pip", WORDS("pyproject.toml", "requirements.txt", "Pipfile"),
	  WORDS("requirements.txt", "poetry.lock", "Pipfile"), "uv.lock" },
	{ "cargo", WORDS("Cargo.toml"), WORDS("Cargo.lock") },
	{ "gomod", WORDS("go.mod") },
	{ "maven", WORDS("pom.xml"), WORDS("mvnw") },
	{ "gradle", WORDS("build.gradle", "build.gradle.kts"), WORDS("gradlew") },
	{ "bundler", WORDS("Gemfile") },
	{ "composer", WORDS("composer.json") },
};

static bool folder_has(const struct pieces *pieces, const char *folder, const char *const *names)
{
	for (; *names; names++)
		if (has(pieces, path_join(pieces->plan->arena, folder, *names)))
			return true;
	return false;
}

static bool is_updated_in(const struct pieces *pieces, const struct ecosystem *ecosystem, const char *folder)
{
	bool is_member = !same(folder, ".") && ecosystem->locks &&
			 folder_has(pieces, ".", ecosystem->manifests) &&
			 !folder_has(pieces, folder, ecosystem->locks);
	return folder_has(pieces, folder, ecosystem->manifests) && !is_member &&
	       !folder_has(pieces, folder, WORDS(ecosystem->unless));
}

static void put_update(struct buf *out, const char *ecosystem, const char *folder)
{
	const char *directory = str_format(out->arena, "/%s", same(folder, ".") ? "" : folder);
	buf_printf(out,
		   "  - package-ecosystem: %s\n    directory: %s\n    schedule:\n      interval: weekly\n",
		   ecosystem, node_quote(out->arena, directory));
}

void workflow_add_dependabot(struct pieces *pieces, const struct config *config)
{
	struct arena *arena = pieces->plan->arena;
	const char *const *own =
		WORDS(DEPENDABOT, ".github/dependabot.yaml", "renovate.json", "renovate.json5",
		      ".github/renovate.json", ".github/renovate.json5", ".renovaterc", ".renovaterc.json");
	bool is_reins = manifest_find(&pieces->manifest, DEPENDABOT) && has(pieces, DEPENDABOT);
	if (!is_reins && (first_present(pieces, own) || is_on_gitlab(pieces)))
		return;
	struct strings folders = strings_of(arena, WORDS("."));
	vec_each(component, &config->components)
		strings_add_new(arena, &folders, component->path);
	struct buf out = { .arena = arena };
	buf_puts(&out, "version: 2\nupdates:\n");
	put_update(&out, "github-actions", ".");
	vec_each(folder, &folders)
		for (size_t i = 0; i < COUNT_OF(ecosystems); i++)
			if (is_updated_in(pieces, &ecosystems[i], *folder))
				put_update(&out, ecosystems[i].name, *folder);
	piece_file(pieces, DEPENDABOT, buf_str(&out), "weekly updates of dependencies");
}
