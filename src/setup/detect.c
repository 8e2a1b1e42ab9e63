/* Finds the parts, lets their stacks propose commands, and makes components of those that have checks. */
#include "setup/detect.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "core/git.h"
#include "setup/detect_share.h"

#define MAX_PARTS 500

/* Within a folder, in the order of their claim to a shared target. */
static const struct stack *const stacks[] = {
	&stack_go,  &stack_rust, &stack_maven, &stack_gradle, &stack_dotnet, &stack_python,
	&stack_php, &stack_ruby, &stack_cmake, &stack_node,   &stack_just,   &stack_make,
};

static const char *const command_order[] = {
	"setup", "format",	 "format-file",	     "lint", "lint-file", "typecheck", "arch",	    "build",
	"test",	 "test-changed", "test-integration", "e2e",  "mutation",  "audit",     "dead-code",
};

#define FOLDERS(names) "(?i)(?:^|/)(?:" names ")(?:/|$)"

static const char never_projects[] = FOLDERS(
	"\\.[^/]+|_*(?:[^/]+[-_])?(?:examples?|samples?|fixtures?)_*|test[-_]?data|node_modules|bower_components"
	"|vendor(?:ed)?|(?:third|3rd)[-_]?party|site-packages|venv|[^/]*\\{\\{[^/]*");
/* These may be a workspace's packages, such as apps/docs, unless they are at its top. */
static const char seldom_projects[] = FOLDERS(
	"docs?|documentation|demos?|playgrounds?|templates?(?:-[^/]*)?|bench(?:es|marks?)?|fuzz(?:ing)?|deps|extern(?:al)?"
	"|dist|build|target");
static const char test_folders[] = FOLDERS("_*tests?_*|specs?|testing");

static bool is_incidental(const struct part *part, const char *path)
{
	return part_matches(part, seldom_projects, path) ||
	       (!part->stack->has_test_projects && part_matches(part, test_folders, path));
}

static bool is_wanted(const struct part *part)
{
	if (!part->workspace)
		return true;
	const char *inside = path_inside(part->workspace->path, part->path);
	return !is_incidental(part, path_parent(part->arena, inside)) &&
	       (strchr(inside, '/') || !is_incidental(part, inside));
}

static struct part *new_part(struct survey *survey, const struct stack *stack, const char *path)
{
	struct part *part = arena_new(survey->arena, struct part);
	*part = (struct part){ .arena = survey->arena,
			       .survey = survey,
			       .stack = stack,
			       .path = path,
			       .evidence = { .arena = survey->arena } };
	vec_each(other, &survey->parts)
		if ((*other)->stack == stack && part_holds(*other, part))
			part->outer = *other;
	return part;
}

static void add_part(struct survey *survey, const struct stack *stack, const char *path)
{
	struct part *part = new_part(survey, stack, path);
	bool incidental = is_incidental(part, path);
	if (part_matches(part, never_projects, path) || (incidental && !part->outer))
		return;
	if (!str_equal(text_valid(part->arena, str_of(path)), str_of(path)) || strchr(path, '\\')) {
		part_note(part, "left out: a config cannot name this folder");
		return;
	}
	struct strings files = part_find(part, "**/*");
	vec_each(name, &files) {
		if (strchr(*name, '/'))
			continue;
		strings_add(part->arena, &part->names, *name);
		buf_printf(&part->evidence, "%s\n", *name);
	}
	size_t notes = survey->notes.len;
	if (stack->read(part) && (part->workspace ? is_wanted(part) : !incidental))
		vec_push(survey->arena, &survey->parts, part);
	else if (incidental)
		survey->notes.len = notes;
}

static void find_parts(struct survey *survey)
{
	struct arena *arena = survey->arena;
	struct strings folders[COUNT_OF(stacks)] = { 0 }, all = { 0 };
	vec_each(file, &survey->files) {
		for (size_t i = 0; i < COUNT_OF(stacks); i++) {
			if (!glob_match(stacks[i]->manifests, path_name(*file)) ||
			    !file_is_regular(repo_path(arena, survey->repo, *file)))
				continue;
			/* The root is "" here, so that it sorts first. */
			const char *folder = strchr(*file, '/') ? path_parent(arena, *file) : "";
			strings_add(arena, &folders[i], folder);
			strings_add(arena, &all, folder);
		}
	}
	strings_sort(&all);
	for (size_t i = 0; i < COUNT_OF(stacks); i++)
		strings_sort(&folders[i]);
	vec_each(folder, &all) {
		if (survey->parts.len >= MAX_PARTS) {
			strings_add(
				arena, &survey->notes,
				str_format(arena, "only the first %d projects were looked at", MAX_PARTS));
			return;
		}
		for (size_t i = 0; i < COUNT_OF(stacks); i++)
			if (strings_have_sorted(&folders[i], *folder))
				add_part(survey, stacks[i], **folder ? *folder : ".");
	}
}

static void find_part_without_manifest(struct survey *survey)
{
	for (size_t i = 0; i < COUNT_OF(stacks) && !survey->parts.len; i++)
		if (stacks[i]->root_files &&
		    part_find(new_part(survey, stacks[i], "."), stacks[i]->root_files).len)
			add_part(survey, stacks[i], ".");
}

/* A name that needs no quotes on a command line. */
static const char *plain_name(const struct part *part, const char *text)
{
	struct str name =
		regex_replace(part->arena, part_regex(part, "[^\\w.\\x80-\\xff]+"), str_of(text), "-");
	name = regex_replace(part->arena, part_regex(part, "^[-.]+|-$"), name, "");
	return name.len ? name.ptr : part->stack->name;
}

static bool is_name_taken(const struct survey *survey, const char *name)
{
	vec_each(part, &survey->parts)
		if (same((*part)->name, name))
			return true;
	return false;
}

static bool is_ending_shared(const struct part *part, const char *ending)
{
	vec_each(other, &part->survey->parts) {
		struct str path = str_of((*other)->path);
		size_t before = path.len - strlen(ending);
		if (!same(path.ptr, part->path) && str_ends(path, ending) &&
		    (!before || path.ptr[before - 1] == '/'))
			return true;
	}
	return false;
}

/* As few of the last folders of its path as tell it from the others. */
static const char *own_ending(const struct part *part)
{
	const char *ending = path_name(part->path);
	while (ending > part->path && is_ending_shared(part, ending))
		for (ending--; ending > part->path && ending[-1] != '/';)
			ending--;
	return ending;
}

static void choose_name(struct part *part, const char *root_name)
{
	bool shares_folder = false;
	vec_each(other, &part->survey->parts)
		shares_folder |= *other != part && same((*other)->path, part->path);
	const char *name = plain_name(part, own_ending(part));
	if (same(part->path, "."))
		name = shares_folder ? part->stack->name : root_name;
	else if (shares_folder)
		name = str_format(part->arena, "%s-%s", name, part->stack->name);
	const char *unique = name;
	for (int number = 2; is_name_taken(part->survey, unique); number++)
		unique = str_format(part->arena, "%s-%d", name, number);
	part->name = unique;
}

/* A part without checks stays if another relies on it, or a change in it would select nothing. */
static void keep(struct part *part)
{
	if (part->kept)
		return;
	part->kept = true;
	if (part->workspace)
		keep(part->workspace);
	vec_each(needed, &part->needs)
		if (!part_holds(part, *needed))
			keep(*needed);
}

static void drop_idle_parts(struct survey *survey)
{
	size_t count = 0;
	vec_each(part, &survey->parts)
		if (share_has_checks(*part))
			keep(*part);
	vec_each(part, &survey->parts)
		if ((*part)->kept)
			survey->parts.items[count++] = *part;
	bool first_has_setup = survey->parts.len && survey->parts.items[0]->proposals.len;
	survey->parts.len = count ? count : first_has_setup;
}

static struct component component_of(const struct part *part)
{
	struct component component = { .name = part->name,
				       .path = part->path,
				       .stack = strings_join(part->arena, &part->labels, ", ") };
	vec_each(needed, &part->needs)
		if ((*needed)->name)
			strings_add(part->arena, &component.needs, (*needed)->name);
	strings_sort(&component.needs);
	for (size_t i = 0; i < COUNT_OF(command_order); i++) {
		const struct proposal *proposal = part_proposal(part, command_order[i]);
		if (proposal)
			vec_push(part->arena, &component.commands, proposal->command);
		if (proposal && proposal->fix)
			vec_push(part->arena, &component.commands,
				 { .name = "format-fix", .run = proposal->fix });
	}
	return component;
}

bool detect_project(struct arena *arena, const struct repo *repo, struct detection *detection,
		    struct error *err)
{
	struct survey survey = { .arena = arena, .repo = repo };
	if (!git_files(arena, repo->root, &survey.files, err))
		return false;
	find_parts(&survey);
	find_part_without_manifest(&survey);
	vec_each(part, &survey.parts)
		(*part)->stack->propose(*part);
	share_checks(&survey);
	drop_idle_parts(&survey);
	vec_each(part, &survey.parts)
		choose_name(*part, survey.parts.len == 1 ? "app" : "root");

	*detection = (struct detection){
		.config = { .file = ".harness/config.yaml", .stop_budget = CONFIG_DEFAULT_STOP_BUDGET },
		.notes = survey.notes,
	};
	bool has_test = false;
	vec_each(part, &survey.parts) {
		vec_push(arena, &detection->config.components, component_of(*part));
		strings_add(arena, &detection->one_tests, (*part)->one_test);
		has_test |= part_proposal(*part, "test") != NULL;
	}
	if (!has_test)
		strings_add(arena, &detection->notes,
			    survey.parts.len
				    ? "no test command was found; add one to the config"
				    : "no known stack was found; add the project's commands to the config");
	return true;
}
