/*
 * The signals of a request. One that decides must be right nearly always, so a path or a phrase counts only
 * in a sentence that plainly orders a change to it. Anything less is passed on to the model.
 */
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"
#include "core/snapshot.h"
#include "flow/prose.h"
#include "flow/tracks.h"
#include "flow/triage.h"
#include "sensors/trace.h"

#define MAX_OF_A_SOURCE 5
#define MAX_PATHS 200
#define MAX_REASON 300
#define MAX_CHORE 120
#define MAX_NAME_WORDS 5
#define MAX_NAME 40

#define VERBS \
	"add|alter|change|create|delete|drop|edit|extend|introduce|make|modify|remove|rename|update|write|" \
	"(?:ajout|chang|cr(?:é|e)|modifi|renomm|supprim)e[rz]?"
#define CHINESE_VERBS "添加|增加|新增|新建|创建|删除|修改|重命名"

static const char an_order[] = "(?i)\\A[\\s*-]*(?:please\\s+|请)?(?:(?:" VERBS
			       ")\\b|(?:(?:在|给|为).{1,90}?)?(?:" CHINESE_VERBS "))";

/* After these, what is named is left alone, followed, or written about. */
static const char a_reservation[] =
	"(?i)(?<![\\w/.-])(?:no|not|never|without|avoid\\w*|\\w+n't|match\\w*|follow\\w*|per|according|against|based|"
	"see|as|like|us(?:e|es|ing)|when|if|that|which|so|about|for|tests?|docs?|document\\w*|comments?|typos?|"
	"sans|pas|selon|comme|pour|quand|si|qui)(?![\\w/-]|\\.\\w)|\\bfrom\\s+\\W?[\\w-]*[./]\\w|不|无需|根据|按照|测试|文档";

static const struct {
	const char *what, *pattern;
} phrases[] = {
	{ "changes stored data",
	  "(?i)\\b(?:database|db|sql|schema) (?:migration|table|column)s?\\b(?! (?:script|runner|tool|view|name))|"
	  "\\bdatabase schema\\b|\\balter table\\b|\\b(?:column|table)s? (?:\\S+ ){0,3}(?:to|in|from) the (?:database|db)\\b(?! ?\\w)|"
	  "\\b(?:colonne|table)s? .{0,40}base de donn(?:é|e)es|数据库.{0,30}(?:字段|表|迁移)" },
	{ "changes a public contract",
	  "(?i)\\bbreaking (?:api )?change\\b|\\b(?:to|in|from|of) the public api\\b(?! ?\\w)" },
	{ "changes the architecture",
	  "(?i)\\b(?:a|new|un|nouveau) micro-?service\\b|(?:新增|新建|创建).{0,20}微服务" },
};

/* The whole request, when it asks for nothing but a better text. */
static const char a_chore[] =
	"(?i)\\A(?:please )?(?:fix|correct|corrige[rz]?) (?:(?:a|an|the|some|une?|la|les?|des) )?"
	"(?:typos?|spelling(?: mistakes?)?|grammar|broken links?|coquilles?|fautes? (?:de frappe|d(?:'|’)orthographe))"
	"(?: (?:in|of|dans|du) (?:(?:a|the|le|la|les) )?(?:readme|docs|documentation|comments?|\\S+\\.(?:md|mdx|rst|adoc)))?\\.?\\z|"
	"\\A(?:修复|修正|修改) ?(?:readme|文档|注释|\\S+\\.md) ?(?:中|里)?的?(?:错别字|拼写错误)(?:。)?\\z";

struct survey {
	struct arena *arena;
	const struct repo *repo;
	const struct config *config;
	struct path_judge *judge;
	struct reasons reasons;
	size_t paths_judged;
};

/* Of the many that one source may give, the first few and each further track are kept. */
static void note(struct survey *survey, const char *source, const struct track *track, const char *text)
{
	size_t alike = 0;
	text = text_line(survey->arena, str_of(text), MAX_REASON);
	vec_each(reason, &survey->reasons) {
		if (same(reason->text, text))
			return;
		alike += same(reason->source, source) && reason->track == track;
	}
	if (alike < MAX_OF_A_SOURCE)
		vec_push(survey->arena, &survey->reasons, { source, track, text });
}

static void read_paths(struct survey *survey, struct str sentence, bool is_order)
{
	struct arena *arena = survey->arena;
	struct strings paths = prose_paths(arena, sentence);
	vec_each(path, &paths) {
		if (**path == '/' || str_starts(str_of(*path), "..") || survey->paths_judged++ >= MAX_PATHS)
			continue;
		const char *absolute = repo_path(arena, survey->repo, *path);
		struct path_demand demand = path_judge(survey->judge, *path);
		/* A folder is judged by a file such as would be made in it. */
		if (!demand.track && !*path_extension(*path) && file_is_dir(absolute))
			demand = path_judge(survey->judge, path_join(arena, *path, "0001"));
		if (demand.track)
			note(survey, "request", is_order ? demand.track : NULL,
			     str_format(arena, "it %s %s, which is %s", is_order ? "changes" : "mentions",
					*path, demand.what));
		else if (file_exists(absolute))
			note(survey, "request", NULL, str_format(arena, "it mentions %s", *path));
	}
}

static void read_sentences(struct survey *survey, struct str request)
{
	struct arena *arena = survey->arena;
	struct regex *sentences = regex_builtin(arena, "[^\\n]+?(?:[.;!?](?=\\s)|。|；|$)");
	struct regex *order = regex_builtin(arena, an_order),
		     *reservation = regex_builtin(arena, a_reservation);
	struct regex *wordings[COUNT_OF(phrases)];
	for (size_t i = 0; i < COUNT_OF(phrases); i++)
		wordings[i] = regex_builtin(arena, phrases[i].pattern);
	for (struct regex_match match = { 0 }; regex_next(sentences, request, &match);) {
		struct str sentence = str_trim(match.groups[0]);
		bool is_order = regex_test(order, sentence) && !regex_test(reservation, sentence);
		read_paths(survey, sentence, is_order);
		for (size_t i = 0; is_order && i < COUNT_OF(phrases); i++) {
			struct regex_match words = { 0 };
			if (regex_next(wordings[i], sentence, &words))
				note(survey, "request", config_track(survey->config, "L"),
				     str_format(arena, "it %s: \"%.*s\"", phrases[i].what,
						STR_ARG(words.groups[0])));
		}
	}
}

static void read_diff(struct survey *survey)
{
	const struct snapshot *snapshot = snapshot_take(survey->arena, survey->repo->root, NULL);
	if (!snapshot || !*snapshot->head)
		return;
	vec_each(file, &snapshot->dirty) {
		struct path_demand demand = path_judge(survey->judge, file->path);
		if (demand.track)
			note(survey, "diff", demand.track,
			     str_format(survey->arena, "%s is uncommitted, and is %s", file->path,
					demand.what));
	}
}

/* `words` is a slug between dashes. */
static bool mentions(struct arena *arena, const char *words, const char *name)
{
	const char *slug = trace_slug(arena, str_of(name), false);
	bool is_spaced = same(slug, trace_slug(arena, str_of(name), true));
	return *slug && strstr(words, is_spaced ? str_format(arena, "-%s-", slug) : slug);
}

static void read_names(struct survey *survey, struct str request)
{
	struct arena *arena = survey->arena;
	const char *words = str_format(arena, "-%s-", trace_slug(arena, request, false));
	vec_each(component, &survey->config->components)
		if (survey->config->components.len > 1 && mentions(arena, words, component->name))
			note(survey, "components", NULL,
			     str_format(arena, "it mentions the component %s, in %s", component->name,
					component->path));
	const struct spec_project *project = spec_load(arena, survey->repo->root);
	if (!project)
		return;
	vec_each(spec, &project->specs) {
		bool is_named = mentions(arena, words, path_name(spec->capability));
		vec_each(requirement, &spec->requirements)
			is_named = is_named || mentions(arena, words, requirement->name);
		if (is_named)
			note(survey, "specs", NULL,
			     str_format(arena, "%s says what is promised today", spec->path));
	}
}

struct reasons triage_measure(struct arena *arena, const struct repo *repo, const struct config *config,
			      const char *request)
{
	struct survey survey = { arena, repo, config, path_judge_new(arena, config, repo->root, "HEAD") };
	struct str text = str_of(request);
	if (text.len <= MAX_CHORE && regex_test(regex_builtin(arena, a_chore), text))
		note(&survey, "request", config_track(config, "S"), "it only corrects text");
	read_sentences(&survey, text);
	read_diff(&survey);
	read_names(&survey, text);
	return survey.reasons;
}

const char *triage_name(struct arena *arena, const char *text)
{
	static const char fillers[] =
		"a an the to of in on for and or with from that it is be we i please should when "
		"le la les l un une des de du d et ou en au aux dans pour sur avec que il s";
	/* In two steps, since only the first spells out ligatures. */
	const char *whole = trace_slug(arena, str_of(text), false),
		   *ascii = trace_slug(arena, str_of(whole), true);
	struct str rest = str_of(ascii);
	struct buf name = { .arena = arena };
	size_t count = 0;
	for (struct str word; count < MAX_NAME_WORDS && str_next(&rest, '-', &word);) {
		if (str_among(word, fillers))
			continue;
		if (count && name.len + 1 + word.len > MAX_NAME)
			break;
		buf_printf(&name, "%s%.*s", count++ ? "-" : "", STR_ARG(str_take(word, MAX_NAME)));
	}
	/* A few Latin letters in another script do not tell one request from the next. */
	if (count && strlen(ascii) * 2 > strlen(whole) && !str_is(buf_str(&name), "archive"))
		return buf_cstr(&name);
	return str_format(arena, "%s-%.6s", count ? buf_cstr(&name) : "change", hash_of(arena, str_of(text)));
}
