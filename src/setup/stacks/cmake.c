/* C and C++ under CMake. */
#include "setup/detect_part.h"

#define SOURCES "*.{c,h,cc,cpp,cxx,hh,hpp}"

static const struct recipe recipes[] = {
	{ "format-file", "clang-format --dry-run --Werror {file}", "^\\.clang-format$",
	  .program = "clang-format", .files = SOURCES },
	{ 0 },
};

static bool read_cmake(struct part *part)
{
	if (part->outer || !part_grep(part, "CMakeLists.txt", "(?i)^\\s*project\\s*\\("))
		return false;
	/* Gradle and Python's build backends configure it with settings of their own. */
	vec_each(other, &part->survey->parts)
		if (((*other)->stack == &stack_gradle && part_holds(*other, part)) ||
		    ((*other)->stack == &stack_python && part_shows(*other, "scikit[-_]build")))
			return false;
	part_label(part,
		   part_find(part, "**/*.{cc,cpp,cxx}").len > part_find(part, "**/*.c").len ? "C++" : "C");
	part_label(part, "CMake");
	return true;
}

static void propose_cmake(struct part *part)
{
	bool is_ignored = part_ignores(part, "build/output") && !part_find(part, "build/**").len;
	const char *folder = is_ignored ? "build" : "build-rein";
	const char *hide = is_ignored ? "" : "mkdir -p build-rein && echo '*' >build-rein/.gitignore && ";
	const char *build = str_format(part->arena, "%scmake -S . -B %s && cmake --build %s --parallel 4",
				       hide, folder, folder);
	part_propose(part, "build", build);
	part_propose_recipes(part, recipes);
	if (!part_grep(part, "**/{CMakeLists.txt,*.cmake}",
		       "(?i)^\\s*(?:enable_testing\\s*\\(|include\\s*\\(\\s*CTest)"))
		return;
	/* ctest builds nothing: alone, it would pass on the last build's binaries. */
	part_propose(part, "test",
		     str_format(part->arena, "%s && ctest --test-dir %s --output-on-failure", build, folder));
	part->one_test =
		str_format(part->arena, "cmake --build %s && ctest --test-dir %s -R NAME", folder, folder);
}

const struct stack stack_cmake = {
	.name = "cmake",
	.manifests = "CMakeLists.txt",
	.read = read_cmake,
	.propose = propose_cmake,
	.tools = "\\b(?:cmake|ctest|ninja|clang-format|clang-tidy)\\b",
};
