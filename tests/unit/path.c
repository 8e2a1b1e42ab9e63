#include "folder.h"

#include <limits.h>
#include <unistd.h>

#include "sample.h"

TEST(paths_are_taken_apart)
{
	static const char *const samples[][4] = {
		{ "a/b.tar.gz", "a", "b.tar.gz", ".gz" },
		{ "/a", "/", "a", "" },
		{ ".env", ".", ".env", "" },
		{ "a.d/b", "a.d", "b", "" },
	};
	for (size_t i = 0; i < COUNT_OF(samples); i++) {
		assert_string_equal(path_parent(arena, samples[i][0]), samples[i][1]);
		assert_string_equal(path_name(samples[i][0]), samples[i][2]);
		assert_string_equal(path_extension(samples[i][0]), samples[i][3]);
		assert_string_equal(path_join(arena, samples[i][1], samples[i][2]), samples[i][0]);
	}
	assert_string_equal(path_join(arena, "a", "/b"), "/b");
	assert_string_equal(path_join(arena, "a", "."), "a");
}

TEST(normalizing_removes_dots_and_slashes)
{
	static const char *const samples[][2] = {
		{ "", "." },
		{ "./a//b/", "a/b" },
		{ "a/..", "." },
		{ "a/../../b", "../b" },
		{ "../..", "../.." },
		{ "/../a", "/a" },
		{ "//", "/" },
		{ "a../..", "." },
		{ "/a/.../b", "/a/.../b" },
	};
	for (size_t i = 0; i < COUNT_OF(samples); i++)
		assert_string_equal(path_normalize(arena, samples[i][0]), samples[i][1]);
}

TEST(inside_means_below_not_merely_the_same_prefix)
{
	static const char *const samples[][3] = {
		{ "/a", "/a/b", "b" }, { "/a", "/a", "." },    { "/", "/a", "a" },    { ".", "..a", "..a" },
		{ "/a", "/ab", NULL }, { "/a/b", "/a", NULL }, { ".", "../a", NULL }, { ".", "/a", NULL },
	};
	for (size_t i = 0; i < COUNT_OF(samples); i++)
		assert_true(same(path_inside(samples[i][0], samples[i][1]), samples[i][2]));
}

static void make_link(const char *root, const char *name, const char *target)
{
	assert_int_equal(symlink(target, path_join(arena, root, name)), 0);
}

TEST(resolving_agrees_with_realpath)
{
	const char *root = new_folder();
	put_file(root, "a/b/a", "");
	make_link(root, "b", "a/b");
	make_link(root, "up", path_join(arena, root, "a"));
	make_link(root, "a/up", "..");
	make_link(root, "a/b/up", "../up/b/");
	uint32_t seed = 1, compared = 0;
	for (int i = 0; i < 1000; i++) {
		const char *path =
			path_join(arena, root, random_text(&seed, WORDS("a", "b", "up", "..", "."), 6, "/"));
		char real[PATH_MAX];
		if (!realpath(path, real))
			continue;
		assert_string_equal(path_resolve(arena, path), real);
		compared++;
	}
	assert_true(compared > 200);
}

TEST(resolving_follows_dangling_links_and_survives_loops)
{
	const char *root = new_folder();
	make_link(root, "dangling", "new/file");
	make_link(root, "loop", "loop");
	assert_string_equal(path_resolve(arena, path_join(arena, root, "gone/../dangling")),
			    path_join(arena, root, "new/file"));
	assert_string_equal(path_resolve(arena, path_join(arena, root, "loop/x")),
			    path_join(arena, root, "loop/x"));
}

TEST(only_an_executable_file_is_a_program)
{
	const char *root = new_folder(), *tool = put_file(root, "c/tool", "");
	put_file(root, "a/tool", "");
	put_file(root, "b/tool/file", "");
	assert_int_equal(chmod(tool, 0700), 0);
	setenv("PATH", str_format(arena, "%s/a:%s/b:%s/c", root, root, root), 1);
	assert_string_equal(path_find_program(arena, "tool"), tool);
	assert_null(path_find_program(arena, "other"));
}

RUN_TESTS(CASE(paths_are_taken_apart), CASE(normalizing_removes_dots_and_slashes),
	  CASE(inside_means_below_not_merely_the_same_prefix), CASE(resolving_agrees_with_realpath),
	  CASE(resolving_follows_dangling_links_and_survives_loops),
	  CASE(only_an_executable_file_is_a_program))
