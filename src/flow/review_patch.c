/* The diff under review, cut into parts that each fit a prompt. Whatever is left out is named. */
#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "core/git.h"
#include "flow/review_inside.h"
#include "flow/scratch.h"

#define MAX_PART (120 * KB)
#define MAX_PARTS 8
#define MAX_PATCH (128 * MB)
#define MAX_BLOB (8 * MB)
#define MAX_GENERATED (20 * KB)
#define MAX_DOCUMENTS (96 * KB)
#define MAX_NAMED 600

#define LOCK_FILES "{*.lock,*.lockfile,*-lock.json,*-lock.yaml,*.lock.json,npm-shrinkwrap.json,go.sum}"

/* On a terminal an escape or a lone carriage return hides code. A reviewer gets its Unicode picture. */
static struct str visible(struct arena *arena, struct str bytes)
{
	struct str text = text_valid(arena, bytes);
	struct buf out = { .arena = arena };
	for (size_t i = 0; i < text.len; i++) {
		unsigned char c = (unsigned char)text.ptr[i];
		if (c >= ' ' || c == '\n' || c == '\t')
			buf_putc(&out, (char)c);
		else if (c != '\r' || !str_starts(str_drop(text, i), "\r\n"))
			buf_printf(&out, "\xE2\x90%c", 0x80 + c);
	}
	return buf_str(&out);
}

bool review_read(const struct review *review, const char *tree, const char *path, struct str *text)
{
	struct arena *arena = review->arena;
	struct proc_spec spec = git_spec(arena, review->root,
					 WORDS("cat-file", "blob", str_format(arena, "%s:%s", tree, path)));
	spec.max_output = MAX_BLOB;
	struct proc_result result = proc_run(arena, &spec);
	if (proc_ok(&result))
		*text = visible(arena, result.out);
	return proc_ok(&result);
}

static struct str take_patch(struct str *rest, char status)
{
	const char *start = rest->ptr;
	/* A file that became a link, or the reverse, is printed as a deletion and an addition. */
	for (int left = status == 'T' ? 2 : 1; left--;) {
		struct str patch;
		str_cut(*rest, "\ndiff --git ", &patch, NULL);
		*rest = str_drop(*rest, patch.len + 1);
	}
	return (struct str){ start, (size_t)(rest->ptr - start) };
}

/* With --text, a .gitattributes in the diff cannot pass code off as binary. */
static bool read_patch(const struct review *review, struct str *patch, struct error *err)
{
	struct arena *arena = review->arena;
	struct proc_spec spec = git_spec(arena, review->root,
					 WORDS("-c", "core.quotePath=false", "diff-tree", "-r", "-M",
					       "--ignore-submodules=none", "--unified=6", "--text",
					       review->base, review->tree, "--"));
	spec.env = git_clean_env_and(arena, WORDS("GIT_DIFF_OPTS"));
	spec.max_output = MAX_PATCH;
	struct proc_result result = proc_run(arena, &spec);
	*patch = result.out;
	if (result.end != PROC_FLOODED)
		return git_succeeded(arena, &result, err);
	error_set(err, EFBIG, "the diff is over %zu MB, binary files included", MAX_PATCH / MB);
	return false;
}

static bool read_files(struct review *review, struct error *err)
{
	struct str names, patch, none = { 0 };
	if (!git_run(review->arena, review->root,
		     WORDS("diff-tree", "-r", "-M", "--ignore-submodules=none", "--name-status", "-z",
			   review->base, review->tree, "--"),
		     &names, err) ||
	    !read_patch(review, &patch, err))
		return false;
	for (struct str status, from, to; str_next(&names, '\0', &status) && str_next(&names, '\0', &from);) {
		if (*status.ptr != 'R' || !str_next(&names, '\0', &to))
			to = from;
		struct str text = take_patch(&patch, *status.ptr);
		bool is_binary = memchr(text.ptr, '\0', text.len);
		vec_push(review->arena, &review->files,
			 { to.ptr, from.ptr, *status.ptr, is_binary ? none : visible(review->arena, text),
			   is_binary ? "binary" : NULL });
	}
	return !patch.len || error_fail(err, "git's diff has more files than its list of them");
}

static struct patch_file *find_file(const struct review *review, const char *path)
{
	vec_each(file, &review->files)
		if (same(file->path, path))
			return file;
	return NULL;
}

/* The base's attributes decide, so that a diff cannot excuse itself. */
static void leave_out_generated(struct review *review)
{
	struct arena *arena = review->arena;
	struct strings large = { 0 };
	vec_each(file, &review->files) {
		if (file->text.len <= MAX_GENERATED)
			continue;
		if (glob_match(LOCK_FILES, path_name(file->path)))
			file->left_out = "lock file";
		else
			strings_add(arena, &large, file->path);
	}
	const char *dir = large.len ? dir_make_temporary(arena, "rein-review", NULL) : NULL;
	if (!dir)
		return;
	const struct scratch base = { arena, review->root, path_join(arena, dir, "index") };
	struct str rows, path, name, value;
	if (scratch_git(&base, WORDS("read-tree", "--no-recurse-submodules", review->base), NULL, &rows,
			NULL))
		scratch_git(&base, WORDS("check-attr", "--cached", "-z", "--stdin", "linguist-generated"),
			    &large, &rows, NULL);
	dir_remove(dir);
	while (str_next(&rows, '\0', &path) && str_next(&rows, '\0', &name) &&
	       str_next(&rows, '\0', &value)) {
		struct patch_file *file = find_file(review, path.ptr);
		if (file && str_among(value, "set true"))
			file->left_out = "generated";
	}
}

/* The folder of the active or archived change that holds `path`, or NULL. */
static const char *change_folder(struct arena *arena, const char *path)
{
	struct str rest = str_of(path), name;
	if ((!str_skip(&rest, SPEC_ARCHIVE_DIR "/") && !str_skip(&rest, SPEC_CHANGES_DIR "/")) ||
	    !str_cut(rest, "/", &name, NULL))
		return NULL;
	return str_dup(arena, (struct str){ path, (size_t)(name.ptr + name.len - path) });
}

/* A document that is shown whole need not be in the diff too. The run's own report would sway a reviewer. */
static bool read_documents(struct review *review, struct strings *covered, struct error *err)
{
	struct arena *arena = review->arena;
	struct strings folders = { 0 }, paths = { 0 };
	if (review->folder)
		strings_add(arena, &folders, review->folder);
	else
		vec_each(file, &review->files)
			if (change_folder(arena, file->path))
				strings_add_new(arena, &folders, change_folder(arena, file->path));
	vec_each(folder, &folders)
		if (!git_names(arena, review->root,
			       WORDS("--literal-pathspecs", "ls-tree", "-r", "-z", "--name-only",
				     review->tree, "--", *folder),
			       &paths, err))
			return false;

	size_t total = 0;
	vec_each(path, &paths) {
		const char *name = path_name(*path);
		struct str text;
		if (same(name, RUN_REPORT_FILE) || same(name, SPEC_METADATA)) {
			strings_add(arena, covered, *path);
		} else if (!same(path_extension(name), ".md") && !same(name, FRAMING_FEATURES)) {
			continue;
		} else if (review_read(review, review->tree, *path, &text) &&
			   total + text.len <= MAX_DOCUMENTS) {
			total += text.len;
			vec_push(arena, &review->documents, { *path, text });
			strings_add(arena, covered, *path);
		} else if (!find_file(review, *path)) {
			strings_add(
				arena, &review->notes,
				str_format(arena, "%s is too long to show; reviewers had to open it", *path));
		}
	}
	return true;
}

static struct patch_part *part_with_room(struct review *review, size_t size)
{
	if (!review->parts.len || review->parts.items[review->parts.len - 1].text.len + size > MAX_PART)
		vec_push(review->arena, &review->parts, { .text.arena = review->arena });
	return &review->parts.items[review->parts.len - 1];
}

/* A file is kept in one piece if any part can hold it, and else cut between lines. */
static void add_to_parts(struct review *review, const struct patch_file *file)
{
	const char *heading = "";
	for (struct str rest = file->text; rest.len;) {
		struct str piece = text_head(rest, MAX_PART - strlen(heading));
		const char *last = piece.len < rest.len ? memrchr(piece.ptr, '\n', piece.len) : NULL;
		if (last)
			piece.len = (size_t)(last + 1 - piece.ptr);
		struct patch_part *part = part_with_room(review, strlen(heading) + piece.len);
		buf_puts(&part->text, heading);
		buf_add(&part->text, piece);
		strings_add(review->arena, &part->paths, file->path);
		rest = str_drop(rest, piece.len);
		heading = str_format(review->arena, "(%s, continued)\n",
				     text_line(review->arena, str_of(file->path), MAX_NAMED));
	}
}

static struct outcome too_large(const struct review *review)
{
	const struct patch_file *largest = NULL;
	vec_each(file, &review->files)
		if (!file->left_out && (!largest || file->text.len > largest->text.len))
			largest = file;
	return outcome_of(
		review->arena, ABSTAIN, "review-too-large",
		"Split the change, or mark generated files 'linguist-generated' in the base's .gitattributes.",
		"the diff needs %zu parts of %zu KB, and a review takes %d; its largest file is %s",
		review->parts.len, MAX_PART / KB, MAX_PARTS,
		text_line(review->arena, str_of(largest ? largest->path : NULL), MAX_NAMED));
}

struct outcome review_gather(struct review *review)
{
	struct arena *arena = review->arena;
	struct strings covered = { 0 }, left_out = { 0 };
	struct error err;
	if (!read_files(review, &err) || !read_documents(review, &covered, &err))
		return err.code == EFBIG ? outcome_of(arena, ABSTAIN, "review-too-large",
						      "Split the change, or keep its large files in Git LFS.",
						      "%s", err.message)
					 : outcome_of_error(arena, ABSTAIN, "git", &err);
	leave_out_generated(review);
	vec_each(file, &review->files) {
		if (file->left_out)
			strings_add(arena, &left_out,
				    str_format(arena, "%s (%s)", file->path, file->left_out));
		else if (!strings_have(&covered, file->path) || !change_folder(arena, file->old_path))
			add_to_parts(review, file);
	}
	if (left_out.len)
		strings_add(arena, &review->notes,
			    str_format(arena, "%s not shown to the reviewers: %s",
				       text_count(arena, left_out.len, "file"),
				       text_line(arena, str_of(strings_join(arena, &left_out, ", ")),
						 MAX_NAMED)));
	if (review->parts.len > MAX_PARTS)
		return too_large(review);
	if (review->parts.len > 1)
		strings_add(arena, &review->notes,
			    str_format(arena, "the diff is large, and is reviewed in %zu parts",
				       review->parts.len));
	if (review->parts.len)
		return (struct outcome){ 0 };
	return outcome_of(arena, ABSTAIN, "review-empty",
			  review->run ? "Check that the tasks did their work."
				      : "To review earlier commits, name where they start with --base REF.",
			  "there is nothing to review: %s since %.12s",
			  !review->files.len ? "no file has changed"
			  : left_out.len     ? "no code that can be shown has changed"
					     : "only the change's own documents have changed",
			  review->base);
}
