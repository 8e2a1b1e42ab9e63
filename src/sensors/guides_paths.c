/* Whether a path that a guide names is there, and if not, whether that is a fault. */
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "base/file.h"
#include "base/path.h"
#include "core/git.h"
#include "sensors/guides.h"
#include "sensors/sparse.h"

#define MAX_PATH_LENGTH 300
#define RECENT_COMMITS "20"

static const char file_extensions[] =
	".md .mdx .mdc .rst .txt .adoc .json .jsonc .yaml .yml .toml .ini .cfg .xml .html .css .scss .sql .proto "
	".graphql .prisma .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro .py .pyi .go .rs .java .kt .kts "
	".gradle .scala .c .h .cc .cpp .hpp .cs .fs .php .rb .ex .exs .swift .dart .lua .zig .sh .bash .ps1 .mk "
	".cmake .tf .nix .png .svg .pdf";

static const char usual_folders[] =
	"src lib app apps packages docs doc scripts test tests cmd internal pkg crates tools";

/* Folders that a build or an install makes, whether or not git is told to ignore them. */
static const char made_folders[] =
	"node_modules dist build out target coverage tmp temp venv .venv .git .cache .next __pycache__ generated logs";

static const char placeholder[] =
	"[^\\w./@+ \\x80-\\xff-]|\\.\\.\\.|\xE2\x80\xA6|path/to|(?<![A-Za-z])(?:(?i:foo|bar|baz|xxx+|yyyy|nnn+|xyz|some|my|your)|(?:NAME|PATH|FILE|[XYN])(?![A-Z]))(?![a-z])"
	"|(?:^|/)(?:(?:new|example)[-_A-Z]|(?:name|file|filename|path|url|link|URL)(?:\\.\\w+)?$|[A-Z_]{2,}/)|Xxx|[a-z](?:Name|[-_]name)(?![a-z])";

static const char *on_disk(struct guides *guides, const char *path)
{
	return repo_path(guides->arena, guides->input->repo, path);
}

static bool has_file_extension(const char *path)
{
	return path_extension(path)[0] && str_among(str_of(path_extension(path)), file_extensions);
}

static bool is_made(const char *path)
{
	struct str rest = str_of(path);
	for (struct str folder; str_next(&rest, '/', &folder);)
		if (str_among(folder, made_folders) && (rest.len || folder.ptr == path))
			return true;
	return false;
}

/* Adds where `path` would be if it started in `folder`. False if that is outside the repository. */
static bool add_place(struct guides *guides, struct strings *places, const char *folder, const char *path)
{
	const char *place = path_normalize(guides->arena, path_join(guides->arena, folder, path));
	if (!path_inside(".", place))
		return false;
	strings_add_new(guides->arena, places, place);
	return true;
}

/* What lies in a submodule, or beyond a symlink, is another project's to keep. */
static bool is_in_other_tree(struct guides *guides, const char *place)
{
	while (!same(place = path_parent(guides->arena, place), ".")) {
		const char *folder = on_disk(guides, place);
		bool is_link = file_exists(folder) && !file_is_real_dir(folder);
		if (!file_is_regular(folder) && (is_link || strings_have_sorted(guides_files(guides), place)))
			return true;
	}
	return false;
}

static bool any_exists(struct guides *guides, const struct strings *places)
{
	vec_each(place, places)
		if (file_exists(on_disk(guides, *place)))
			return true;
	vec_each(place, places)
		if (is_in_other_tree(guides, *place))
			return true;
	return false;
}

/* Whether `file` or a folder of it ends in `tail`, with or without a further extension. */
static bool holds(const char *file, struct str tail)
{
	const char *end = file + strlen(file);
	for (const char *at = file; (at = memmem(at, (size_t)(end - at), tail.ptr, tail.len)); at++)
		if ((at == file || at[-1] == '/') && strchr("/.", at[tail.len]))
			return true;
	return false;
}

/* Guides shorten paths: they leave out the package, and write a module as an import would. */
static bool exists_deeper(struct guides *guides, const char *path)
{
	struct str tail = str_of(path);
	while (str_skip(&tail, "../"))
		;
	bool is_compiled = str_ends(tail, ".js");
	struct str source = str_of(str_format(guides->arena, "%.*s.ts", (int)tail.len - 3, tail.ptr));
	const struct strings *files = guides_files(guides);
	vec_each(file, files)
		if ((holds(*file, tail) || (is_compiled && holds(*file, source))) &&
		    file_exists(on_disk(guides, *file)))
			return true;
	return false;
}

static bool is_folder_at_any(struct guides *guides, const struct strings *folders, const char *path)
{
	vec_each(folder, folders)
		if (file_is_dir(on_disk(guides, path_join(guides->arena, *folder, path))))
			return true;
	return false;
}

/* The folders from which a guide may be counting. */
static struct strings starts_of(struct guides *guides, const struct guide *guide)
{
	struct strings starts = { 0 };
	for (const char *folder = guide->folder; !same(folder, ".");
	     folder = path_parent(guides->arena, folder))
		strings_add(guides->arena, &starts, folder);
	strings_add(guides->arena, &starts, ".");
	vec_each(component, &guides->input->config->components)
		strings_add_new(guides->arena, &starts, component->path);
	return starts;
}

/* Whether nothing but a path of this project is written like that. */
static bool is_surely_path(struct guides *guides, const struct guide *guide, const char *written, bool is_run)
{
	const char *path = path_normalize(guides->arena, written);
	struct strings starts = starts_of(guides, guide);
	struct str top;
	if (!str_cut(str_of(path), "/", &top, NULL))
		return is_run && guide->kind->role == GUIDE_INSTRUCTIONS;
	bool is_anchored =
		!str_is(top, "..") && is_folder_at_any(guides, &starts, str_dup(guides->arena, top));
	/*
	 * Skills and agents are often written for any project, and any project may have a tool's hidden
	 * folder, so more of the path must fit this one.
	 */
	if (guide->kind->role == GUIDE_SKILL || guide->kind->role == GUIDE_AGENT || path[0] == '.')
		return is_anchored && (is_run || has_file_extension(path)) &&
		       is_folder_at_any(guides, &starts, path_parent(guides->arena, path));
	if (is_run || has_file_extension(path))
		return is_anchored || str_among(top, usual_folders);
	return is_anchored &&
	       (str_ends(str_of(written), "/") ||
		(str_among(top, "src scripts docs packages apps crates") && !path_extension(path)[0]));
}

/* Less the line, symbol or test that may follow it. */
static const char *file_part(struct arena *arena, const char *text)
{
	return str_dup(arena, (struct str){ text, strcspn(text, ":#") });
}

void guides_check_path(struct guides *guides, const struct guide *guide, const char *path, int line,
		       bool is_run)
{
	struct arena *arena = guides->arena;
	if (strstr(path, "://") || strchr("/@-", path[0]) || strlen(path) > MAX_PATH_LENGTH)
		return;
	const char *written = file_part(arena, path);
	if (!strchr(written, '/') && (written[0] == '.' || !has_file_extension(written)))
		return;
	path = path_normalize(arena, written);
	struct strings starts = starts_of(guides, guide), places = { 0 };
	vec_each(start, &starts)
		add_place(guides, &places, *start, path);
	if (!places.len || is_made(path) || any_exists(guides, &places) ||
	    guides_match(guides, placeholder, written) || exists_deeper(guides, path))
		return;
	bool is_sure = is_surely_path(guides, guide, written, is_run);
	if (!is_sure && !has_file_extension(path) && !str_ends(str_of(written), "/"))
		return;
	vec_push(arena, &guides->suspects,
		 { { is_run ? "guide-command" : "guide-path", guide->path, line,
		     str_format(arena, "'%s' does not exist", written) },
		   places,
		   !is_sure,
		   written });
}

static const char *url_path(struct arena *arena, const char *url)
{
	struct buf path = { .arena = arena };
	for (; *url && *url != '#' && *url != '?'; url++) {
		if (*url == '%' && isxdigit((unsigned char)url[1]) && isxdigit((unsigned char)url[2])) {
			buf_putc(&path, (char)strtol((char[]){ url[1], url[2], 0 }, NULL, 16));
			url += 2;
		} else {
			buf_putc(&path, *url);
		}
	}
	return buf_cstr(&path);
}

/* NULL if the word after the @ is a person, a package or a decorator. */
static const char *import_path(struct arena *arena, const char *word)
{
	struct str path = str_of(file_part(arena, word));
	while (path.len && strchr(".,;!?)", path.ptr[path.len - 1]))
		path.len--;
	const char *text = str_dup(arena, path);
	bool is_path = has_file_extension(text) || str_starts(path, "./") || str_starts(path, "../");
	return is_path && text[0] != '/' ? text : NULL;
}

void guides_check_link(struct guides *guides, const struct guide *guide, const struct mention *link)
{
	struct arena *arena = guides->arena;
	bool is_import = link->kind == MENTION_IMPORT;
	const char *path = is_import ? import_path(arena, link->text) : url_path(arena, link->text);
	if (!path || !path[0] || strchr(path, ':') ||
	    (is_import && link->hedged && !str_ends(str_of(path), ".md")))
		return;
	/* Some packages, such as @scope/chart.js, are named like a file. */
	if (is_import && guides_match(guides, "\\A[\\w-]+/[\\w-]+\\.js\\z", path) &&
	    !file_is_dir(on_disk(guides, path_parent(arena, path))))
		return;
	/* From the root, or else a route of the project's web site. */
	if (path[0] == '/' && (path[1] == '/' || !has_file_extension(path)))
		return;
	const char *relative = path + (path[0] == '/');
	struct strings places = { 0 };
	if (!add_place(guides, &places, guide->folder, relative))
		return;
	add_place(guides, &places, ".", relative);
	if (is_made(relative) || any_exists(guides, &places) || guides_match(guides, placeholder, path))
		return;
	vec_push(arena, &guides->suspects,
		 { { "guide-link", guide->path, link->line,
		     str_format(arena, "the %s '%s' leads nowhere", is_import ? "import" : "link", path) },
		   places,
		   .written = path });
}

/* Both as a file and as a folder, since a pattern may be for folders only. */
static struct strings ignored_places(struct guides *guides)
{
	struct arena *arena = guides->arena;
	struct buf asked = { .arena = arena };
	vec_each(suspect, &guides->suspects)
		vec_each(place, &suspect->places) {
			buf_printf(&asked, "./%s", *place);
			buf_putc(&asked, '\0');
			buf_printf(&asked, "./%s/", *place);
			buf_putc(&asked, '\0');
		}
	struct proc_spec spec = git_spec(arena, guides->input->repo->root,
					 WORDS("check-ignore", "-z", "--stdin", "--no-index"));
	spec.input = buf_str(&asked);
	struct str out = proc_run(arena, &spec).out;
	struct strings ignored = { 0 };
	for (struct str name; str_next(&out, '\0', &name);)
		strings_add(arena, &ignored, path_normalize(arena, name.ptr));
	strings_sort(&ignored);
	return ignored;
}

/* Those that git tracks or that the last commits touched: one that is not on the disk was deleted. */
static struct strings recent_files(struct guides *guides)
{
	struct strings files = { 0 };
	strings_add_all(guides->arena, &files, guides_files(guides));
	git_names(guides->arena, guides->input->repo->root,
		  WORDS("log", "-O/dev/null", "--no-show-signature", "-z", "--first-parent", "--no-renames",
			"--name-only", "--format=", "-n", RECENT_COMMITS),
		  &files, NULL);
	return files;
}

static bool names_any(const struct suspect *suspect, const struct strings *files)
{
	vec_each(place, &suspect->places)
		vec_each(file, files)
			if (path_inside(*place, *file))
				return true;
	return false;
}

static void drop_doubtful(struct guides *guides)
{
	struct strings recent = { 0 };
	bool asked = false;
	size_t kept = 0;
	vec_each(suspect, &guides->suspects) {
		if (suspect->doubtful && !asked) {
			recent = recent_files(guides);
			asked = true;
		}
		if (!suspect->doubtful || names_any(suspect, &recent))
			guides->suspects.items[kept++] = *suspect;
	}
	guides->suspects.len = kept;
}

static const char *fix_for(struct guides *guides, const char *place)
{
	const char *namesake = NULL;
	size_t count = 0;
	const struct strings *files = guides_files(guides);
	vec_each(file, files)
		if (!strcasecmp(path_name(*file), path_name(place)) && file_exists(on_disk(guides, *file))) {
			namesake = *file;
			count++;
		}
	return count == 1 ? str_format(guides->arena, "Did it move to '%s'? Correct the text.", namesake)
			  : "Write the path that it has now, or take it out of the text.";
}

/* Whether a sparse checkout has left out a file that the suspect may mean. */
static bool is_left_out(const struct suspect *suspect, const struct strings *absent)
{
	vec_each(file, absent)
		if (holds(*file, str_of(suspect->written)))
			return true;
	return names_any(suspect, absent);
}

void guides_settle(struct guides *guides)
{
	drop_doubtful(guides);
	if (!guides->suspects.len)
		return;
	struct strings ignored = ignored_places(guides),
		       absent = sparse_absent(guides->arena, guides->input->repo);
	vec_each(suspect, &guides->suspects) {
		bool is_ignored = false;
		vec_each(place, &suspect->places)
			is_ignored |= strings_have_sorted(&ignored, *place);
		if (is_ignored || is_left_out(suspect, &absent))
			continue;
		suspect->finding.fix = fix_for(guides, suspect->places.items[0]);
		vec_push(guides->arena, &guides->result.findings, suspect->finding);
	}
}
