#include "sensors/tamper.h"

#include "base/glob.h"
#include "records/lesson.h"
#include "records/protect.h"
#include "sensors/baseline.h"
#include "sensors/tamper_scan.h"
#include "sensors/tamper_specs.h"

#define HEADER_SIZE 1500

static bool is_foreign(const char *path)
{
	return glob_covers(
		       "{vendor,vendored,_vendor,node_modules,third_party,third-party,thirdparty,3rdparty,bundled,"
		       "site-packages,.venv,.yarn,dist,generated,__generated__}",
		       path) ||
	       glob_covers(
		       "*{.min.js,.bundle.js,.pb.go,.pb.cc,.pb.h,_pb2.py,_pb2_grpc.py,.g.cs,.Designer.cs,.gen.*,"
		       ".generated.*,-lock.json,-lock.yaml}",
		       path);
}

/* Code in these folders is what tests work on. */
static bool is_test_data(const char *path)
{
	return glob_covers("{testdata,fixtures,__fixtures__,__snapshots__}", path);
}

bool tamper_reads(const char *path)
{
	return same(path, BASELINE_FILE) || same(path, ".harness/config.json") || tamper_is_main_spec(path) ||
	       (dialect_of(path) && !is_foreign(path) && !is_test_data(path));
}

bool tamper_follows_tests(const char *path)
{
	const struct dialect *dialect = tamper_reads(path) ? dialect_of(path) : NULL;
	return dialect && dialect->patterns[PATTERN_TEST] && !glob_covers("*.{sh,bash}", path);
}

static bool is_generated(struct scan *scan, const struct source *source)
{
	vec_each(comment, &source->comments)
		if (source_offset(source, *comment) < HEADER_SIZE &&
		    scan_matches(
			    scan,
			    "@generated|<auto-?generated|(?i:generated\\b.*\\bdo not (?:edit|modify)"
			    "|^\\W*(?:this (?:file|code) (?:is|was) )?(?:auto-?|automatically )generated)",
			    *comment))
			return true;
	return false;
}

/* False if nothing changed but line ends, a BOM or the mode. */
static bool add_file(struct scan *scan, const struct diff_file *change)
{
	if (change->versions[BEFORE].unread || change->versions[AFTER].unread ||
	    !tamper_reads(change->path) || tamper_is_main_spec(change->path))
		return true;
	struct scan_file file = { change->path };
	for (enum side side = BEFORE; side < SIDES; side++) {
		file.exists[side] = change->versions[side].exists;
		file.sources[side] = source_read(&scan->patterns, file.path, change->versions[side].text);
	}
	if (file.exists[BEFORE] == file.exists[AFTER] &&
	    str_equal(file.sources[BEFORE].text, file.sources[AFTER].text))
		return false;
	/* A header that the change itself adds excuses nothing. */
	if (!is_generated(scan, &file.sources[file.exists[BEFORE] ? BEFORE : AFTER]))
		vec_push(scan->arena, &scan->files, file);
	return true;
}

static void judge_protection(struct scan *scan, const struct diff_file *change)
{
	bool existed = change->versions[BEFORE].exists, exists = change->versions[AFTER].exists;
	struct protection protection;
	if ((!existed && !exists) ||
	    !protect_find_changed(scan->arena, scan->config, change->path, existed, &protection))
		return;
	bool is_builtin = str_starts(str_of(protection.source), "rein:");
	if (!is_builtin || (!is_foreign(change->path) && !is_test_data(change->path)))
		scan_report(scan, TAMPER_PROTECTED, change->path, 0, "a protected file was %s (%s)",
			    !existed ? "added"
			    : exists ? "changed"
				     : "deleted",
			    protection.rule);
}

static void judge_baseline(struct scan *scan, struct scan_file *file)
{
	struct items lines[SIDES] = { 0 };
	for (enum side side = BEFORE; side < SIDES; side++) {
		struct str rest = file->sources[side].text;
		for (struct str line; str_next_line(&rest, &line);) {
			line = str_trim(line);
			if (!line.len || line.ptr[0] == '#')
				continue;
			struct item *item = arena_new(scan->arena, struct item);
			*item = (struct item){ file, line, .name_hash = table_hash(line) };
			vec_push(scan->arena, &lines[side], item);
		}
	}
	scan_pair(lines, SAME_NAME);
	vec_each(line, &lines[AFTER])
		if (!(*line)->twin)
			scan_report(scan, TAMPER_BASELINE, file->path,
				    source_line(&file->sources[AFTER], (*line)->span),
				    "the baseline grew: %s", scan_quote(scan, (*line)->span));
}

static bool is_learned(const struct scan *scan, const struct diff_file *change)
{
	const struct diff_version *versions = change->versions;
	return same(change->path, scan->config->file) && !versions[BEFORE].unread &&
	       !versions[AFTER].unread &&
	       lessons_explain(scan->arena, scan->repo, versions[BEFORE].text, versions[AFTER].text);
}

struct findings tamper_judge(struct arena *arena, const struct repo *repo, const struct config *config,
			     const struct diff *diff, const struct strings *approved)
{
	struct scan scan = { arena, repo, config, .patterns = { arena } };
	/* The baseline is protected too, but it may shrink. */
	vec_each(change, diff)
		if (!is_learned(&scan, change) && add_file(&scan, change) &&
		    !(same(change->path, BASELINE_FILE) && scan_find(&scan, BASELINE_FILE)) &&
		    !tamper_is_merge(arena, repo, diff, change))
			judge_protection(&scan, change);
	struct scan_file *baseline = scan_find(&scan, BASELINE_FILE);
	if (baseline)
		judge_baseline(&scan, baseline);
	tamper_scan_tests(&scan);
	tamper_scan_assertions(&scan);
	tamper_scan_markers(&scan);
	tamper_scan_commands(&scan);
	tamper_scan_settings(&scan);

	struct findings findings = { 0 };
	vec_each(finding, &scan.findings)
		if (!strings_have_sorted(approved, finding->file))
			vec_push(arena, &findings, *finding);
	findings_sort(arena, &findings);
	return findings;
}

bool tamper_judge_since(struct arena *arena, const struct repo *repo, const struct config *config,
			const char *commit, struct findings *findings, struct strings *unread,
			struct error *err)
{
	struct strings paths = { 0 };
	struct diff diff;
	if (!diff_paths_since(arena, repo, commit, &paths, err) ||
	    !diff_read(arena, repo, commit, &paths, tamper_reads, &diff, err))
		return false;
	vec_each(file, &diff)
		if ((file->versions[BEFORE].unread || file->versions[AFTER].unread) &&
		    tamper_reads(file->path))
			strings_add(arena, unread, file->path);
	*findings = tamper_judge(arena, repo, config, &diff, &(struct strings){ 0 });
	return true;
}
