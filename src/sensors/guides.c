/* Finds the agents' guides and judges each: its length, its front matter, and what it names. */
#include "sensors/guides.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "core/git.h"

#define MAX_LINES 200
#define MAX_SIZE MB

/* A guide in one of these is about another project. */
static const char foreign_folders[] =
	"**/{node_modules,vendor,third_party,third-party,fixtures,__fixtures__,testdata,template,templates,*-template}/*";

bool sensor_is_foreign(const char *path)
{
	return strchr(path, '/') && glob_covers(foreign_folders, path);
}

const struct strings *guides_files(struct guides *guides)
{
	if (guides->files)
		return guides->files;
	struct strings *files = arena_new(guides->arena, struct strings);
	struct error err;
	if (!git_files(guides->arena, guides->input->repo->root, files, &err))
		guides->result.gap = str_dup(guides->arena, str_of(err.message));
	return guides->files = files;
}

bool guides_match(struct guides *guides, const char *pattern, const char *text)
{
	return regex_test(patterns_get(&guides->patterns, pattern), str_of(text));
}

static size_t count_lines(struct str text)
{
	size_t count = 0;
	for (struct str line; str_next_line(&text, &line);)
		count++;
	return count;
}

static void report_length(struct guides *guides, const struct guide *guide, const char *length)
{
	vec_push(
		guides->arena, &guides->result.findings,
		{ "guide-length", guide->path, MAX_LINES + 1,
		  str_format(guides->arena, "this guide is longer than %d lines", MAX_LINES),
		  str_format(
			  guides->arena,
			  "It has %s. Keep what every task needs, and move the rest to files that it links to.",
			  length) });
}

void guides_check_mentions(struct guides *guides, const struct guide *guide, const struct guide_text *text)
{
	struct mentions mentions = guides_mentions(guides, text);
	vec_each(mention, &mentions) {
		if (mention->kind == MENTION_LINK || mention->kind == MENTION_IMPORT)
			guides_check_link(guides, guide, mention);
		else if (mention->hedged)
			continue;
		else if (mention->kind == MENTION_CODE && !strchr(mention->text, ' '))
			guides_check_path(guides, guide, mention->text, mention->line, false);
		else
			guides_check_commands(guides, guide, mention);
	}
}

static void check_guide(struct guides *guides, const struct guide *guide, const char *place)
{
	struct arena *arena = guides->arena;
	struct str bytes;
	struct error err;
	if (!file_read(arena, place, MAX_SIZE, &bytes, &err)) {
		if (err.code == EFBIG)
			report_length(guides, guide, "over 1 MB");
		else
			guides->result.gap = str_dup(arena, str_of(err.message));
		return;
	}
	size_t lines = count_lines(bytes);
	if (lines > MAX_LINES)
		report_length(guides, guide, str_format(arena, "%zu", lines));
	struct guide_text text = guide_read(arena, guide->kind, bytes);
	if (text.flaw.message)
		vec_push(arena, &guides->result.findings,
			 { "guide-front-matter", guide->path, text.flaw.line, text.flaw.message,
			   text.flaw.fix });
	guides_check_mentions(guides, guide, &text);
}

/* One guide often has several names, by symlinks. It is judged once, where its text is. */
static void visit(struct guides *guides, const char *path, const struct guide_kind *kind,
		  struct strings *seen)
{
	struct arena *arena = guides->arena;
	const char *root = guides->input->repo->root, *name = path_join(arena, root, path);
	if (!file_exists(name) || file_is_dir(name))
		return;
	guides->result.applies = true;
	const char *place = path_resolve(arena, name), *real = path_inside(root, place);
	if (!real || strings_have(seen, real))
		return;
	strings_add(arena, seen, real);
	if (file_is_regular(place))
		check_guide(guides, &(struct guide){ real, path_parent(arena, real), kind }, place);
	else
		vec_push(arena, &guides->result.findings,
			 { "guide-link", path, 0,
			   str_format(arena, "this is a symlink to '%s', which does not exist", real),
			   "Point it at the guide's new place, or delete it." });
}

struct sensor_result sensor_guides(struct arena *arena, const struct sensor_input *input)
{
	struct guides guides = { arena, input, input->files, { .arena = arena } };
	const struct strings *paths = input->edited ? input->edited : input->files;
	struct strings seen = { 0 };
	vec_each(path, paths) {
		const struct guide_kind *kind = guide_kind_of(*path);
		if (kind && !sensor_is_foreign(*path))
			visit(&guides, *path, kind, &seen);
	}
	guides_settle(&guides);
	findings_sort(arena, &guides.result.findings);
	return guides.result;
}
