/*
 * Pages for people name the reader's files as often as the project's own, and many tell of the past. So here
 * a missing path is a fault only if git shows that it went while the page named it.
 */
#include "base/file.h"
#include "base/path.h"
#include "base/table.h"
#include "core/git.h"
#include "sensors/guides.h"

#define MAX_SIZE MB
#define MAX_COMMITS "3000" /* of those that delete a file */

/* What was true on one day, or is yet to be: it is not meant to follow the code. */
static const char record_path[] =
	"(?i)(?:\\A|/)[._](?!github/|gitlab/)|(?<![a-z])(?:change-?logs?|changes|changesets?|history|news|releases|release.?notes|"
	"adrs?|rfcs?|decisions?|archived?|archives|legacy|deprecated|old|plans?|planning|proposals?|specs?|prds?|designs?|"
	"roadmap|todos?|tasks?|backlog|issues|tickets|stories|sprints?|phases?|milestones?|progress|notes|logs?|journal|"
	"reports?|reviews?|audits?|analysis|research|investigations?|retro\\w*|post-?mortems?|summary|handoffs?|handover|"
	"sessions?|memory|lessons|migrat\\w+|upgrad\\w+|refactor\\w*|blog|posts|versioned.\\w+|examples?|samples?|"
	"prompts?|skills|snapshots)(?![a-z])|(?<!\\d)20\\d\\d[-_/]?[01]\\d|/v?\\d+\\.\\d+";

static const char record_head[] =
	"(?i)^[\\s>*_-]*(?:status|date|created|completed|superseded\\w*)[*_\\s]*:|\\b(?:historical|superseded|archived|obsolete)\\b";

static void note_deletion(struct arena *arena, struct table *commits, const char *path, const char *commit)
{
	for (; !same(path, ".") && !table_get(commits, str_of(path)); path = path_parent(arena, path))
		*table_put(arena, commits, str_of(path)) = str_dup(arena, str_of(commit));
}

/* From each deleted path, and its folders, to the last commit that had it. */
static struct table read_deletions(struct guides *guides)
{
	struct arena *arena = guides->arena;
	const char *root = guides->input->repo->root, *commit = "HEAD";
	struct table commits = { 0 };
	struct strings names = { 0 };
	struct error err;
	if (!git_line(arena, root, WORDS("rev-parse", "--verify", "--quiet", "HEAD")))
		return commits;
	if (!git_names(arena, root, WORDS("diff-index", "-z", "--diff-filter=D", "--name-only", "HEAD", "--"),
		       &names, &err) ||
	    !git_names(arena, root,
		       WORDS("-c", "log.diffMerges=separate", "log", "-O/dev/null", "-z", "--first-parent",
			     "-m", "--no-renames", "--diff-filter=D", "--name-only", "--no-show-signature",
			     "--format=/%H^", "-n", MAX_COMMITS),
		       &names, &err))
		guides->result.gap = str_dup(arena, str_of(err.message));
	vec_each(name, &names) {
		const char *path = *name + (**name == '\n');
		if (path[0] == '/')
			commit = path + 1;
		else if (path[0])
			note_deletion(arena, &commits, path, commit);
	}
	return commits;
}

static bool named_it_then(struct guides *guides, const struct suspect *suspect, const char *commit)
{
	struct arena scratch = { 0 };
	const char *page = str_format(&scratch, "%s:%s", commit, suspect->finding.file);
	bool named = str_contains(
		str_of(git_line(&scratch, guides->input->repo->root, WORDS("cat-file", "blob", page))),
		suspect->written);
	arena_free(&scratch);
	return named;
}

static bool is_fault(struct guides *guides, const struct suspect *suspect, const struct table *deletions)
{
	bool is_link = same(suspect->finding.rule, "guide-link");
	vec_each(place, &suspect->places) {
		const char *commit = table_get(deletions, str_of(*place));
		if (commit && (is_link || named_it_then(guides, suspect, commit)))
			return true;
	}
	/* A site's generator resolves links in ways of its own, but not one from page to page. */
	return is_link && suspect->written[0] != '/' && str_ends(str_of(suspect->written), ".md");
}

static void check_page(struct guides *guides, const char *path)
{
	static const struct guide_kind kind = { .role = GUIDE_INSTRUCTIONS, .needs = "" };
	struct arena *arena = guides->arena;
	const char *place = repo_path(arena, guides->input->repo, path);
	struct str bytes;
	if (!same(path_resolve(arena, place), place) || !file_read(arena, place, MAX_SIZE, &bytes, NULL) ||
	    regex_test(patterns_get(&guides->patterns, record_head), str_take(bytes, 600)))
		return;
	guides->result.applies = true;
	struct guide_text text = guide_read(arena, &kind, bytes);
	guides_check_mentions(
		guides, &(struct guide){ path, path_parent(arena, path), &kind, .is_doc = true }, &text);
}

struct sensor_result sensor_docs(struct arena *arena, const struct sensor_input *input)
{
	struct guides guides = { arena, input, input->files, { .arena = arena } };
	vec_each(path, input->files)
		if (str_among(str_of(path_extension(*path)), ".md .mdx .markdown") && !guide_kind_of(*path) &&
		    !sensor_is_foreign(*path) && !guides_match(&guides, record_path, *path))
			check_page(&guides, *path);

	struct table deletions = guides.suspects.len ? read_deletions(&guides) : (struct table){ 0 };
	size_t kept = 0;
	vec_each(suspect, &guides.suspects) {
		suspect->doubtful = false;
		if (is_fault(&guides, suspect, &deletions))
			guides.suspects.items[kept++] = *suspect;
	}
	guides.suspects.len = kept;
	guides_settle(&guides);
	vec_each(finding, &guides.result.findings)
		finding->rule = str_format(arena, "doc%s", finding->rule + strlen("guide"));
	findings_sort(arena, &guides.result.findings);
	return guides.result;
}
