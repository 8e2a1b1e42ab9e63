#include "check/results.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "check/junit.h"
#include "check/output.h"
#include "spec/spec.h"

#define MAX_FINDINGS 50
#define MAX_DEPTH 12

struct search {
	struct arena *arena;
	const char *base, *pattern;
	struct strings *found;
};

static void walk(const struct search *search, const char *relative, int depth)
{
	const char *path = path_join(search->arena, search->base, relative);
	if (file_is_regular(path)) {
		bool in_named_folder = same(path_extension(relative), ".xml") &&
				       glob_match(search->pattern, path_parent(search->arena, relative));
		if (in_named_folder || glob_match(search->pattern, relative))
			strings_add(search->arena, search->found, path);
		return;
	}
	struct strings names = depth > 0 ? dir_list(search->arena, path) : (struct strings){ 0 };
	vec_each(name, &names) {
		const char *child = path_join(search->arena, relative, *name);
		struct stat info;
		if (!same(*name, ".git") && !same(*name, "node_modules") &&
		    lstat(path_join(search->arena, search->base, child), &info) == 0 &&
		    !S_ISLNK(info.st_mode))
			walk(search, child, depth - 1);
	}
}

/* Reports are usually ignored by git, so the disk is searched, from the deepest folder that a pattern names.
 */
static struct strings find_reports(struct arena *arena, const struct repo *repo, const struct check *check)
{
	struct strings found = { 0 };
	vec_each(given, &check->command->junit) {
		const char *pattern = path_normalize(arena, *given), *start = pattern;
		int depth = strstr(pattern, "**") ? MAX_DEPTH : 1;
		for (; strpbrk(start, "*?[{}"); depth++)
			start = path_parent(arena, start);
		walk(&(struct search){ arena, repo_path(arena, repo, check->component->path), pattern,
				       &found },
		     start, depth);
	}
	strings_sort(&found);
	return found;
}

static const char *version_of(struct arena *arena, const char *path)
{
	return str_format(arena, "%s %s", file_stamp(arena, path), path);
}

struct strings results_before(struct arena *arena, const struct repo *repo, const struct check *check)
{
	struct strings versions = find_reports(arena, repo, check);
	vec_each(path, &versions)
		*path = version_of(arena, *path);
	strings_sort(&versions);
	return versions;
}

/* From the root; NULL if the report names none. */
static const char *file_of(struct arena *arena, const struct repo *repo, const struct check *check,
			   const struct junit_case *test)
{
	const char *dir = repo_path(arena, repo, check->component->path);
	return test->file ? path_inside(repo->root, path_normalize(arena, path_join(arena, dir, test->file)))
			  : NULL;
}

static struct test_result result_of(struct arena *arena, const struct repo *repo, const struct check *check,
				    const struct junit_case *test)
{
	return (struct test_result){ test->name, file_of(arena, repo, check, test),
				     test->status == JUNIT_PASSED, test->status == JUNIT_SKIPPED };
}

static void add_finding(struct arena *arena, const struct repo *repo, const struct junit_case *failed,
			struct check *check)
{
	struct output_origin origin = { repo->root, check->component->path, check->command->name };
	struct findings places = { 0 };
	output_locate(arena, &origin, text_plain(arena, text_head(failed->detail, 16 * KB)), 1, &places);
	struct finding finding = places.len ? places.items[0] : (struct finding){ .rule = origin.rule };
	if (!places.len && failed->file) {
		finding.file = file_of(arena, repo, check, failed);
		finding.line = failed->line;
	}
	const char *message = str_of(failed->message).len ? failed->message : "failed";
	finding.message = text_line(arena, str_of(str_format(arena, "%s: %s", failed->name, message)), 300);
	vec_push(arena, &check->findings, finding);
}

void results_read(struct arena *arena, const struct repo *repo, const struct strings *before,
		  struct check *check)
{
	struct strings reports = find_reports(arena, repo, check);
	struct junit_cases cases = { 0 };
	bool any = false;
	vec_each(path, &reports) {
		struct error err;
		if (strings_have_sorted(before, version_of(arena, *path)))
			continue;
		/* Half of the reports would give half of the count. */
		if (!junit_read(arena, *path, &cases, &err)) {
			check->note = str_format(arena, "the report %s of %s was not used: %s",
						 path_name(*path), check->label, err.message);
			return;
		}
		any = true;
	}
	check->tests.known = any;
	bool traced = cases.len && file_is_dir(repo_path(arena, repo, SPEC_DIR));
	vec_each(test, &cases) {
		if (traced)
			vec_push(arena, &check->results, result_of(arena, repo, check, test));
		check->tests.passed += test->status == JUNIT_PASSED;
		check->tests.skipped += test->status == JUNIT_SKIPPED;
		if (test->status == JUNIT_FAILED && check->tests.failed++ < MAX_FINDINGS)
			add_finding(arena, repo, test, check);
	}
}

/* In nanoseconds; 0 if the file is missing. */
static int64_t changed_at(const char *path)
{
	struct stat info;
	if (stat(path, &info) != 0)
		return 0;
	return (int64_t)FILE_WRITE_TIME(info).tv_sec * 1000000000 + FILE_WRITE_TIME(info).tv_nsec;
}

static void read_recorded(struct arena *arena, const struct repo *repo, const struct check *check,
			  int64_t since, struct test_results *results)
{
	struct strings reports = find_reports(arena, repo, check);
	struct junit_cases cases = { 0 };
	vec_each(path, &reports)
		if (changed_at(*path) >= since && junit_read(arena, *path, &cases, NULL))
			vec_push(arena, &results->commands, check->command);
	vec_each(test, &cases)
		vec_push(arena, results, result_of(arena, repo, check, test));
}

struct test_results results_recorded(struct arena *arena, const struct repo *repo,
				     const struct config *config, const struct strings *test_files)
{
	struct test_results results = { 0 };
	vec_each(component, &config->components) {
		int64_t newest = 0;
		vec_each(file, test_files) {
			int64_t time = config_owns(config, component, *file)
					       ? changed_at(repo_path(arena, repo, *file))
					       : 0;
			newest = time > newest ? time : newest;
		}
		vec_each(command, &component->commands)
			read_recorded(arena, repo,
				      &(struct check){ .component = component, .command = command }, newest,
				      &results);
	}
	return results;
}
