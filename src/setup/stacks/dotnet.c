/* .NET. A solution is one part; a project that no solution lists is a part of its own. */
#include "base/path.h"
#include "base/text.h"
#include "setup/detect_part.h"

#define SOLUTIONS "*.{sln,slnx}"
#define PROJECTS "*.{cs,fs,vb}proj"
#define TEST_PROJECT "(?i)Microsoft\\.NET\\.Test\\.Sdk|\"(?:xunit|nunit|mstest|tunit)|<IsTestProject>true"

static const struct recipe recipes[] = {
	{ "setup", "dotnet restore {exec}" },
	{ "format", "dotnet format {exec} --verify-no-changes", "^\\.editorconfig$",
	  .fix = "dotnet format {exec}" },
	{ "build", "dotnet build {exec} --nologo" },
	{ "test-one", "dotnet test {exec} --filter NAME" },
	{ "mutation", "dotnet stryker", "\"dotnet-stryker\"" },
	{ 0 },
};

static bool is_in_a_solution(const struct part *part, const char *project)
{
	vec_each(file, &part->survey->files) {
		if (!words_have(WORDS(".sln", ".slnx"), path_extension(*file)))
			continue;
		const struct part root = { .arena = part->arena, .survey = part->survey, .path = "." };
		if (str_contains(part_read(&root, *file), project))
			return true;
	}
	return false;
}

static void read_references(struct part *part, const char *project)
{
	struct strings paths =
		part_captures(part, "<ProjectReference\\s+Include=\"([^\"]+)\"", part_read(part, project));
	vec_each(path, &paths) {
		const char *file =
			regex_replace(part->arena, part_regex(part, "\\\\"), str_of(*path), "/").ptr;
		strings_add(part->arena, &part->depends, part_file(part, path_parent(part->arena, file)));
	}
}

static bool read_dotnet(struct part *part)
{
	struct strings solutions = part_find(part, SOLUTIONS);
	struct strings files = solutions.len ? solutions : part_find(part, PROJECTS);
	const char *file = files.items[0];
	vec_each(other, &files)
		if (strlen(*other) < strlen(file))
			file = *other;
	if (solutions.len ? part->outer || !part_grep(part, SOLUTIONS, "\\.(?:cs|fs|vb)proj")
			  : is_in_a_solution(part, file))
		return false;
	if (files.len > 1)
		part_note(part, "of %zu solutions or projects, the commands take %s", files.len, file);
	read_references(part, file);
	part_add_evidence(part, ".config/dotnet-tools.json");
	part->exec =
		text_shell_quote(part->arena, file[0] == '-' ? str_format(part->arena, "./%s", file) : file);
	part_label(part, part_find(part, "**/*.fsproj").len ? "F#" : "C#");
	part_label(part, ".NET");
	return true;
}

static void propose_dotnet(struct part *part)
{
	part_propose_recipes(part, recipes);
	bool has_tests = part_grep(part, "**/{" PROJECTS ",*.props}", TEST_PROJECT) ||
			 part_grep(part, SOLUTIONS, "Tests?\\.\\w+proj");
	/* Without a test project, `dotnet test` says nothing and succeeds. */
	if (has_tests)
		part_propose(part, "test", str_format(part->arena, "dotnet test %s", part->exec));
	part_expect_ignored(part, "obj");
}

const struct stack stack_dotnet = {
	.name = "dotnet",
	.manifests = "{" SOLUTIONS "," PROJECTS "}",
	.read = read_dotnet,
	.propose = propose_dotnet,
	.tools = "\\bdotnet\\b",
	.has_test_projects = true,
};
