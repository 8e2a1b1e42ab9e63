#include "check/gradle.h"

#include "base/file.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/table.h"
#include "check/junit.h"

/* Gradle vouches for the reports of a task that is up to date or cached, but not of one that it skipped. */
static const char task_line[] = "^(?:> Task )?((?::[\\w.-]++(?=:))*+):(\\w++)(?: UP-TO-DATE| FROM-CACHE)?$";

/* By Gradle's defaults, the task :a:b:test writes to a/b/build/test-results/test. */
static struct strings report_folders(struct arena *arena, const char *dir, struct str output)
{
	struct strings folders = { 0 };
	struct regex *task = regex_builtin(arena, task_line);
	for (struct regex_match m = { 0 }; regex_next(task, output, &m);) {
		char *project = str_dup(arena, m.groups[1]);
		for (char *colon = project; (colon = strchr(colon, ':'));)
			*colon = '/';
		strings_add(arena, &folders,
			    str_format(arena, "%s%s/build/test-results/%.*s", dir, project,
				       STR_ARG(m.groups[2])));
	}
	strings_sort(&folders);
	return folders;
}

/* The retry plugin writes each try as a case of its own. */
static void add_cases(struct arena *arena, const struct junit_cases *cases, struct test_count *count)
{
	struct table passed = { 0 };
	vec_each(test, cases)
		if (test->status == JUNIT_PASSED)
			*table_put(arena, &passed, str_of(test->name)) = test;
	vec_each(test, cases) {
		count->passed += test->status == JUNIT_PASSED;
		count->skipped += test->status == JUNIT_SKIPPED;
		count->failed += test->status == JUNIT_FAILED && !table_get(&passed, str_of(test->name));
	}
	count->known = true;
}

struct test_count gradle_count(struct arena *arena, const char *dir, struct str output)
{
	struct test_count count = { 0 };
	if (!str_contains(output, "BUILD SUCCESSFUL"))
		return count;
	struct strings folders = report_folders(arena, dir, output);
	vec_each(folder, &folders) {
		struct strings names = dir_list(arena, *folder);
		vec_each(name, &names) {
			struct junit_cases cases = { 0 };
			if (!same(path_extension(*name), ".xml"))
				continue;
			if (!junit_read(arena, path_join(arena, *folder, *name), &cases, NULL))
				return (struct test_count){ 0 };
			add_cases(arena, &cases, &count);
		}
	}
	return count;
}
