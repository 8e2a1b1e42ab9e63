#include "folder.h"

#include "base/buf.h"
#include "base/glob.h"
#include "base/proc.h"
#include "sample.h"

TEST(patterns_match_whole_paths_and_cover_folders)
{
	static const struct {
		const char *pattern, *path;
		bool matches, covers;
	} samples[] = {
		{ "*.c", ".a.c", true, true },
		{ "*.c", "src/a.c", false, true },
		{ "src/*", "src/a/b", false, true },
		{ "src/*", "lib/src/a", false, false },
		{ "src/**", "src", false, false },
		{ "**/a/**/b", "a/b", true, true },
		{ "./src/", "src/a", false, true },
		{ ".", "a/b", false, true },
		{ "*.{c,{h,hpp}}", "файл.hpp", true, true },
		{ "a{,.bak}", "a", true, true },
		{ "{src/a,b}", "x/b", false, true },
		{ "app/\\[id\\]", "app/[id]", true, true },
		{ "\\{a,b\\}", "a", false, false },
		{ "README", "readme", false, false },
	};
	for (size_t i = 0; i < COUNT_OF(samples); i++)
		if (glob_match(samples[i].pattern, samples[i].path) != samples[i].matches ||
		    glob_covers(samples[i].pattern, samples[i].path) != samples[i].covers)
			fail_msg("%s on %s", samples[i].pattern, samples[i].path);
}

TEST(the_last_match_in_a_list_wins)
{
	struct strings list = strings_of(arena, WORDS("src", "!*.md", "src/keep.md"));
	assert_true(glob_list_covers(&list, "src/a.c") && glob_list_covers(&list, "src/keep.md"));
	assert_false(glob_list_covers(&list, "src/a.md") || glob_list_covers(&list, "a.c"));
}

TEST(wrong_patterns_are_explained)
{
	const char *const *wrong =
		WORDS("../a", "a/../b", "..", "a/..", "{a,b", "a}", "}{", "src\\a", "a\\", "\\\\{a",
		      "{a,b,c,d}{a,b,c,d}{a,b,c,d}{a,b,c,d}{a,b,c,d}{a,b}", str_format(arena, "%2000s", "a"));
	for (; *wrong; wrong++)
		if (!glob_problem(*wrong))
			fail_msg("%s was accepted", *wrong);
	const char *const *right = WORDS("a..b/..c", "\\{a", "\\\\{a,b}", "**/*.{c,h}",
					 "{a,b,c,d}{a,b,c,d}{a,b,c,d}{a,b,c,d}{a,b,c,d}",
					 "{a.{c,h},b.{c,h},c.{c,h},d.{c,h},e.{c,h},f.{c,h},g.{c,h}}");
	for (; *right; right++)
		if (glob_problem(*right))
			fail_msg("%s: %s", *right, glob_problem(*right));
}

TEST(many_stars_do_not_take_exponential_time)
{
	uint32_t seed = 1;
	const char *path = "a";
	for (int i = 0; i < 200; i++)
		path = path_join(arena, path, "a");
	for (int i = 0; i < 10; i++)
		assert_false(glob_covers(
			path_join(arena, random_text(&seed, WORDS("**/a", "**/*a*"), 60, "/"), "b"), path));
}

static struct str git(const char *root, const char *const *argv, struct str input)
{
	struct proc_result result = proc_run(
		arena, &(struct proc_spec){ .argv = argv,
					    .dir = root,
					    .input = input,
					    .timeout_ms = 60000,
					    .max_output = MB,
					    .env = WORDS("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
							 "XDG_CONFIG_HOME", "GIT_CONFIG_NOSYSTEM=1",
							 str_format(arena, "HOME=%s", root)) });
	assert_true(result.end == PROC_EXITED && result.status <= 1);
	return result.out;
}

/* Each pattern has a folder of its own, so that one run of git judges them all. */
TEST(covering_agrees_with_git)
{
	const char *root = new_folder();
	const char *const *segments = WORDS("a", "b", "*", "**", "a*", "*.c", "?", "[ab]", "[!a]*", "*b*");
	git(root, WORDS("git", "init", "-q"), str_of(""));
	struct buf paths = { .arena = arena }, expected = { .arena = arena };
	uint32_t seed = 1;
	for (int i = 0; i < 300; i++) {
		const char *pattern =
			str_format(arena, "%s%s", i % 4 ? "" : "/", random_text(&seed, segments, 4, "/"));
		put_file(root, str_format(arena, "%d/.gitignore", i), pattern);
		for (int j = 0; j < 20; j++) {
			const char *path = random_text(&seed, WORDS("a", "b", "ab", "a.c", ".b"), 5, "/");
			buf_printf(&paths, "%d/%s\n", i, path);
			if (glob_covers(pattern, path))
				buf_printf(&expected, "%d/%s\n", i, path);
		}
	}
	struct str ignored = git(root, WORDS("git", "check-ignore", "--stdin"), buf_str(&paths));
	assert_true(ignored.len > paths.len / 10);
	for (struct str rest = buf_str(&expected), ours, theirs; str_next_line(&rest, &ours);) {
		assert_true(str_next_line(&ignored, &theirs));
		assert_str(ours, str_dup(arena, theirs));
	}
	assert_str(ignored, "");
}

RUN_TESTS(CASE(patterns_match_whole_paths_and_cover_folders), CASE(the_last_match_in_a_list_wins),
	  CASE(wrong_patterns_are_explained), CASE(many_stars_do_not_take_exponential_time),
	  CASE(covering_agrees_with_git))
