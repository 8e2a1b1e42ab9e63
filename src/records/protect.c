#include "records/protect.h"

#include <ctype.h>

#include "agents/agent.h"
#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"

#define TELL_THE_USER "Leave it as it is. If it must change, tell the user what to change and why."

static const struct builtin {
	size_t line;
	const char *rule;
	const char *patterns; /* as in .gitignore, in lower case, separated by spaces */
	const char *why, *fix;
	const char *exceptions;
	bool anywhere; /* outside the project too */
	bool if_present; /* making a new one is free */
} builtins[] = {
	{ __LINE__, "protect-harness", ".harness", "It defines the checks that judge your work.",
	  TELL_THE_USER },
	{ __LINE__, "protect-git", ".git", "It belongs to git, or holds rein's own records.",
	  "Use git's commands, and keep scratch files in a temporary folder.", .anywhere = true },
	{ __LINE__, "protect-agent-settings", agent_settings_files,
	  "It wires the agent's hooks and permissions.", TELL_THE_USER, .anywhere = true },
	{ __LINE__, "protect-git-hooks",
	  ".husky .githooks {,.}lefthook{,-local}.{yml,yaml,toml,json} .pre-commit-config.yaml",
	  "It runs the checks at each commit.", TELL_THE_USER },
	{ __LINE__, "protect-ci",
	  ".github/{workflows,actions} *.gitlab-ci.yml .gitlab/ci .circleci .buildkite jenkinsfile .travis.yml "
	  "azure-pipelines.yml bitbucket-pipelines.yml",
	  "It defines what CI checks.", TELL_THE_USER },
	{ __LINE__, "protect-linter-config",
	  ".{eslint,prettier,stylelint,oxlint}{rc,rc.*,ignore} {eslint,prettier,stylelint}.config.* biome.{json,jsonc} "
	  "{,.}{ruff.toml,mypy.ini,pylintrc,clippy.toml,rustfmt.toml} .flake8 pyrightconfig.json .importlinter "
	  ".golangci.* .rubocop{,_todo}.yml .standard.yml {phpstan,psalm,phpcs}{,-baseline,.dist}.{neon,xml}{,.dist} "
	  ".php-cs-fixer{,.dist}.php {checkstyle,detekt}.{xml,yml} .clang-{tidy,format} .shellcheckrc .dependency-cruiser.*",
	  "It decides what the linter reports.",
	  "Mend the code instead. If the linter's rule is wrong, tell the user what to change and why." },
	{ __LINE__, "protect-acceptance-tests", "**/tests/acceptance",
	  "Acceptance tests say what the user asked for; the code must meet them as they are.",
	  "Change the code, and put tests of your own in another folder. If this one is wrong, tell the user why." },
	{ __LINE__, "protect-specs", "**/openspec/specs",
	  "The main specs change only when a change is archived.",
	  "Write a delta spec under openspec/changes/ instead." },
	{ __LINE__, "protect-secrets",
	  ".env .env.* id_{rsa,dsa,ecdsa,ed25519} *.{pem,key,p12,pfx,jks,keystore}",
	  "It may hold secrets that exist nowhere else.",
	  "Tell the user which value to set. A new variable's name can go into .env.example.",
	  .exceptions = ".env*.{example,sample,template,dist,defaults} **/.env/**", .anywhere = true,
	  .if_present = true },
};

static bool any_covers(struct arena *arena, const char *patterns, const char *path)
{
	struct str rest = str_of(patterns);
	for (struct str pattern; str_next(&rest, ' ', &pattern);)
		if (glob_covers(str_dup(arena, pattern), path))
			return true;
	return false;
}

/* Nearly every path matches nothing, and deleting one folder asks about thousands. */
static bool any_builtin_covers(const char *path)
{
	static struct arena lasting;
	static struct glob_set all;
	for (size_t i = all.len ? COUNT_OF(builtins) : 0; i < COUNT_OF(builtins); i++) {
		struct str rest = str_of(builtins[i].patterns);
		for (struct str pattern; str_next(&rest, ' ', &pattern);)
			glob_set_add(&lasting, &all, pattern);
	}
	return glob_set_covers(&all, path);
}

bool protect_is_lifted(const struct config *config, const char *path)
{
	vec_each(rule, &config->rules)
		if (rule->kind == RULE_UNPROTECT && glob_list_covers(&rule->patterns, path))
			return true;
	return false;
}

enum presence {
	ASK_THE_DISK,
	PRESENT,
	ABSENT,
};

static bool find_builtin(struct arena *arena, const char *absolute, const char *inside,
			 enum presence presence, struct protection *found)
{
	/* On a file system that ignores case, any spelling reaches the file. */
	char *lower = str_dup(arena, str_of(inside ? inside : absolute + 1));
	for (char *c = lower; *c; c++)
		*c = (char)tolower((unsigned char)*c);
	if (!any_builtin_covers(lower))
		return false;
	for (const struct builtin *rule = builtins; rule < builtins + COUNT_OF(builtins); rule++) {
		if ((!inside && !rule->anywhere) || !any_covers(arena, rule->patterns, lower) ||
		    any_covers(arena, rule->exceptions, lower) ||
		    (rule->if_present &&
		     (presence == ASK_THE_DISK ? !file_exists(absolute) : presence == ABSENT)))
			continue;
		const char *source = str_format(arena, "rein:src/records/protect.c:%zu", rule->line);
		*found = (struct protection){ inside ? inside : absolute, rule->rule, source, rule->why,
					      rule->fix };
		return true;
	}
	return false;
}

static bool find_configured(struct arena *arena, const struct config *config, const char *inside,
			    struct protection *found)
{
	vec_each(rule, &config->rules) {
		if (rule->kind != RULE_PROTECT || !glob_list_covers(&rule->patterns, inside))
			continue;
		*found = (struct protection){
			.path = inside,
			.rule = rule->id,
			.source = str_format(arena, "%s:%d", config->file, rule->line),
			.why = rule->why ? rule->why : "The project's config protects it.",
			.fix = rule->fix ? rule->fix : TELL_THE_USER,
		};
		return true;
	}
	return false;
}

/* A path in another worktree of the repository is the same file of the project. */
static const char *project_path(struct arena *arena, const struct repo *repo, const char *absolute)
{
	const struct repo *holder = repo_find(arena, path_parent(arena, absolute));
	const char *inside = holder && same(holder->common_dir, repo->common_dir)
				     ? path_inside(holder->root, absolute)
				     : NULL;
	return inside ? inside : path_inside(repo->root, absolute);
}

static bool find(struct arena *arena, const struct repo *repo, const struct config *config,
		 const char *absolute, struct protection *found)
{
	const char *in_git = path_inside(repo->common_dir, absolute);
	if (in_git && !path_inside(repo->root, absolute))
		return find_builtin(arena, absolute, path_join(arena, ".git", in_git), ASK_THE_DISK, found);
	const char *inside = project_path(arena, repo, absolute);
	if (inside && protect_is_lifted(config, inside))
		return false;
	return (inside && find_configured(arena, config, inside, found)) ||
	       find_builtin(arena, absolute, inside, ASK_THE_DISK, found);
}

bool protect_find_changed(struct arena *arena, const struct config *config, const char *path, bool existed,
			  struct protection *found)
{
	return !protect_is_lifted(config, path) &&
	       (find_configured(arena, config, path, found) ||
		find_builtin(arena, path, path, existed ? PRESENT : ABSENT, found));
}

bool protect_find(struct arena *arena, const struct repo *repo, const struct config *config, const char *path,
		  struct protection *found)
{
	/* Some tools drop "link/.." before they open a path, and some leave it to the system. */
	const char *named = path_normalize(arena, path);
	const char *real = path_resolve(arena, named);
	const char *literal = same(named, path) ? real : path_resolve(arena, path);
	return find(arena, repo, config, named, found) ||
	       (!same(real, named) && find(arena, repo, config, real, found)) ||
	       (!same(literal, real) && find(arena, repo, config, literal, found));
}
