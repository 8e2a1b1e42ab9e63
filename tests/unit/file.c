#include "folder.h"

#include <assert.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/folder.h"
#include "base/threads.h"

static const char *content_of(const char *path)
{
	struct str content = { 0 };
	assert_true(file_read(arena, path, MB, &content, NULL));
	return content.ptr;
}

static mode_t mode_of(const char *path)
{
	struct stat info = { 0 };
	assert_int_equal(lstat(path, &info), 0);
	return info.st_mode;
}

static const char *names_in(const char *folder)
{
	struct strings names = dir_list(arena, folder);
	return strings_join(arena, &names, " ");
}

static int read_error(const char *path, size_t limit)
{
	struct str content;
	struct error err;
	return file_read(arena, path, limit, &content, &err) ? 0 : err.code;
}

TEST(reading_says_why_it_failed_and_never_waits)
{
	const char *root = new_folder(), *file = put_file(root, "a", "1234"),
		   *fifo = path_join(arena, root, "fifo");
	assert_int_equal(mkfifo(fifo, 0600), 0);
	assert_int_equal(read_error(file, 4), 0);
	assert_int_equal(read_error(file, 3), EFBIG);
	assert_int_equal(read_error(path_join(arena, root, "b"), 9), ENOENT);
	assert_int_equal(read_error(root, MB), EISDIR);
	assert_int_equal(read_error(fifo, 9), EINVAL);
}

TEST(an_endless_stream_is_refused)
{
	int fd = open("/dev/zero", O_RDONLY);
	struct str content;
	struct error err;
	assert_false(file_read_fd(arena, fd, MB, &content, &err));
	assert_int_equal(err.code, EFBIG);
	close(fd);
}

TEST(replacing_keeps_the_mode_and_the_symlink)
{
	const char *root = new_folder(), *file = put_file(root, "a", "old"),
		   *link = path_join(arena, root, "link");
	assert_true(chmod(file, 0751) == 0 && symlink("a", link) == 0);
	assert_true(file_replace(link, str_of("new"), 0644, NULL));
	assert_string_equal(content_of(file), "new");
	assert_int_equal(mode_of(file), S_IFREG | 0751);
	assert_true(S_ISLNK(mode_of(link)));
	assert_string_equal(names_in(root), "a link");
}

TEST(a_new_file_gets_its_folders_and_its_mode_less_the_umask)
{
	const char *root = new_folder(), *file = path_join(arena, root, "-a b/é/c");
	umask(027);
	assert_true(file_replace(file, str_of("new"), 0777, NULL));
	assert_int_equal(mode_of(file), S_IFREG | 0750);
	assert_int_equal(mode_of(put_file(root, "state", "")), S_IFREG | 0600);
}

TEST(a_write_that_fails_leaves_the_old_file_and_nothing_else)
{
	const char *root = new_folder(), *file = put_file(root, "a", "old");
	struct rlimit usual;
	struct error err;
	signal(SIGXFSZ, SIG_IGN);
	getrlimit(RLIMIT_FSIZE, &usual);
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 4, usual.rlim_max });
	bool replaced = file_replace(file, str_of("too long"), 0644, &err);
	setrlimit(RLIMIT_FSIZE, &usual);
	assert_false(replaced);
	assert_int_equal(err.code, EFBIG);
	assert_string_equal(content_of(file), "old");
	assert_string_equal(names_in(root), "a");
}

TEST(what_a_kill_left_goes_with_the_next_write_or_a_sweep)
{
	const char *root = new_folder(), *file = put_file(root, "a", "old");
	put_file(root, ".rein-draft/.git", "half");
	assert_true(file_replace(file, str_of("new"), 0644, NULL));
	assert_string_equal(content_of(file), "new");
	assert_string_equal(names_in(root), "a");
	put_file(root, ".rein-draft/.git", "half");
	dir_sweep(root);
	assert_string_equal(names_in(root), "a");
}

TEST(a_new_folder_takes_the_place_of_nothing_but_an_empty_one)
{
	const char *root = new_folder(), *made = path_join(arena, root, "made");
	struct folder files = { 0 };
	vec_push(arena, &files, { "a", str_of("one") });
	put_file(root, ".rein-draft/.git/half", "of an earlier try");
	assert_true(dir_make(made, NULL));
	assert_true(folder_create(made, &files, NULL));
	assert_string_equal(names_in(made), "a");
	files.items[0].content = str_of("two");
	assert_false(folder_create(made, &files, NULL));
	assert_string_equal(content_of(path_join(arena, made, "a")), "one");
	assert_string_equal(names_in(root), "made");
}

static void replace_often(void *root, size_t number)
{
	struct arena own = { 0 };
	const char *name = str_format(&own, "%zu", number), *path = path_join(&own, root, name);
	struct str content;
	for (int i = 0; i < 30; i++)
		assert(file_replace(path, str_of(name), 0644, NULL) &&
		       file_read(&own, path, KB, &content, NULL) && str_is(content, name));
	arena_free(&own);
}

TEST(writers_in_one_folder_take_turns)
{
	const char *root = new_folder();
	threads_run(4, replace_often, (void *)root);
	assert_string_equal(names_in(root), "0 1 2 3");
}

TEST(restoring_replaces_a_symlink_itself_and_ignores_the_umask)
{
	const char *root = new_folder(), *file = put_file(root, "a", "old"),
		   *link = path_join(arena, root, "b");
	umask(077);
	assert_true(file_restore(link, str_of("a"), S_IFLNK, NULL));
	assert_string_equal(content_of(link), "old");
	assert_true(file_restore(link, str_of("new"), S_IFREG | 0664, NULL));
	assert_int_equal(mode_of(link), S_IFREG | 0664);
	assert_string_equal(content_of(file), "old");
}

TEST(only_a_regular_file_is_replaced)
{
	const char *root = new_folder(), *fifo = path_join(arena, root, "fifo"),
		   *loop = path_join(arena, root, "loop");
	assert_true(mkfifo(fifo, 0600) == 0 && symlink("loop", loop) == 0);
	assert_false(file_replace(fifo, str_of("new"), 0644, NULL));
	assert_false(file_replace(loop, str_of("new"), 0644, NULL));
	assert_true(S_ISFIFO(mode_of(fifo)) && S_ISLNK(mode_of(loop)));
}

TEST(a_relative_path_needs_a_current_folder)
{
	const char *root = new_folder(), *gone = path_join(arena, root, "gone");
	assert_true(dir_make(gone, NULL) && chdir(gone) == 0 && rmdir(gone) == 0);
	bool replaced = file_replace(path_join(arena, root + 1, "a"), str_of("new"), 0644, NULL);
	assert_int_equal(chdir("/"), 0);
	assert_false(replaced);
}

TEST(a_lock_holds_until_it_is_closed)
{
	const char *root = new_folder();
	int lock = file_lock(root, NULL), other = open(root, O_RDONLY);
	assert_int_equal(flock(other, LOCK_EX | LOCK_NB), -1);
	close(lock);
	assert_int_equal(flock(other, LOCK_EX | LOCK_NB), 0);
	close(other);
}

TEST(trimming_deletes_the_oldest_but_never_the_newest_for_its_size)
{
	const char *root = new_folder();
	time_t modified = 1000;
	for (const char *const *name = WORDS("c", "a", "d", "b"); *name; name++, modified++) {
		struct timespec times[2] = { { .tv_sec = modified }, { .tv_sec = modified } };
		assert_int_equal(utimensat(AT_FDCWD, put_file(root, *name, "1234"), times, 0), 0);
	}
	dir_trim(root, 3, MB);
	assert_string_equal(names_in(root), "a b d");
	dir_trim(root, 3, 8);
	assert_string_equal(names_in(root), "b d");
	dir_trim(root, 3, 1);
	assert_string_equal(names_in(root), "b");
}

RUN_TESTS(CASE(reading_says_why_it_failed_and_never_waits), CASE(an_endless_stream_is_refused),
	  CASE(replacing_keeps_the_mode_and_the_symlink),
	  CASE(a_new_file_gets_its_folders_and_its_mode_less_the_umask),
	  CASE(a_write_that_fails_leaves_the_old_file_and_nothing_else),
	  CASE(what_a_kill_left_goes_with_the_next_write_or_a_sweep), CASE(writers_in_one_folder_take_turns),
	  CASE(a_new_folder_takes_the_place_of_nothing_but_an_empty_one),
	  CASE(restoring_replaces_a_symlink_itself_and_ignores_the_umask),
	  CASE(only_a_regular_file_is_replaced), CASE(a_relative_path_needs_a_current_folder),
	  CASE(a_lock_holds_until_it_is_closed),
	  CASE(trimming_deletes_the_oldest_but_never_the_newest_for_its_size))
