#include "flow/tracks.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/regex.h"
#include "core/git.h"
#include "flow/prose.h"
#include "flow/steps.h"

/* What lies here is no part of the product, whatever it is called. */
static const char aside[] =
	"(?i)(?:^|/)(?:tests?|__tests__|specs?|e2e|(?:__)?(?:fixtures?|mocks?|snapshots?)(?:__)?|test[-_]?data|"
	"examples?|samples?|bench(?:marks?)?|vendor|third[-_]party|node_modules|openspec|\\.[^/]+|"
	"[^/]+\\.\\w*tests?)/|[._-](?:test|spec)\\.\\w+$|\\.(?:md|mdx|rst|txt)$";

/* A first group is the folder that stands for its files. */
static const struct {
	const char *what, *pattern;
} kinds[] = {
	{ "a migration",
	  "(?i)^(.*\\b(?:migrations?|migrate|drizzle|db/changelog|alembic/versions))"
	  "(?:/(?:[^/]+/)*(?:[^/]*\\.sql$|(?:version|v|m)?\\d{3}|v\\d[\\d_.]*__)|(?<=versions)/[^_/][^/]*\\.py$|"
	  "/versions/[^_/][^/]*\\.py$|(?<=changelog)/)" },
	{ "a database schema", "(?i)\\.prisma$|(?:^|/)(?:db/schema\\.rb|(?:schema|structure)\\.sql)$" },
	{ "a public contract",
	  "(?i)(?:^|[/._-])(?:openapi|swagger|asyncapi)(?:[._-]v?\\d[\\d.]*)?\\.(?:ya?ml|json)$|"
	  "\\.(?:proto|thrift|avsc|wsdl|smithy|graphqls)$|(?:^|/)schema\\.(?:graphql|gql)$" },
};

static const char manifests[] =
	"{package.json,composer.json,Cargo.toml,go.mod,pyproject.toml,pom.xml,build.gradle,build.gradle.kts,Gemfile,"
	"mix.exs,pubspec.yaml,Package.swift,*.csproj,*.fsproj}";

struct path_judge {
	struct arena *arena;
	const struct config *config;
	const char *root, *base;
	struct regex *aside, *kinds[COUNT_OF(kinds)];
};

static const char *usual_rank(const struct track *track)
{
	return strlen(track->name) == 1 ? strchr("SML", track->name[0]) : NULL;
}

bool track_covers(const struct track *track, const struct track *wanted)
{
	if (usual_rank(track) && usual_rank(wanted))
		return strlen(usual_rank(track)) <= strlen(usual_rank(wanted));
	return track->needs_spec >= wanted->needs_spec && track->needs_adr >= wanted->needs_adr &&
	       (track->needs_design || track->needs_adr) >= wanted->needs_design;
}

const struct track *track_heavier(const struct config *config, const struct track *a, const struct track *b)
{
	if (a && track_covers(a, b))
		return a;
	return !a || track_covers(b, a) ? b : config_track(config, "L");
}

struct path_judge *path_judge_new(struct arena *arena, const struct config *config, const char *root,
				  const char *base)
{
	struct path_judge *judge = arena_new(arena, struct path_judge);
	*judge = (struct path_judge){ arena, config, root, base, regex_builtin(arena, aside) };
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		judge->kinds[i] = regex_builtin(arena, kinds[i].pattern);
	return judge;
}

static bool starts_component(const struct path_judge *judge, const char *path, const char *folder)
{
	struct arena *arena = judge->arena;
	if (same(folder, ".") || !glob_match(manifests, path_name(path)) ||
	    !file_exists(path_join(arena, judge->root, path)))
		return false;
	vec_each(component, &judge->config->components)
		if (same(component->path, folder))
			return false;
	return same(git_line(arena, judge->root,
			     WORDS("--literal-pathspecs", "ls-tree", judge->base, "--", folder)),
		    "");
}

static bool is_taken_out(const struct track *track, const char *path)
{
	vec_each(pattern, &track->paths)
		if (**pattern == '!' && glob_covers(*pattern + 1, path))
			return true;
	return false;
}

static struct path_demand builtin_demand(struct path_judge *judge, const char *path)
{
	const struct track *large = config_track(judge->config, "L");
	if (regex_test(judge->aside, str_of(path)) || is_taken_out(large, path))
		return (struct path_demand){ 0 };
	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		struct regex_match match = { 0 };
		if (regex_next(judge->kinds[i], str_of(path), &match))
			return (struct path_demand){ large, kinds[i].what,
						     match.groups[1].ptr
							     ? str_dup(judge->arena, match.groups[1])
							     : NULL };
	}
	const char *folder = path_parent(judge->arena, path);
	return starts_component(judge, path, folder)
		       ? (struct path_demand){ large, "a new component", folder }
		       : (struct path_demand){ 0 };
}

struct path_demand path_judge(struct path_judge *judge, const char *path)
{
	struct path_demand demand = builtin_demand(judge, path);
	vec_each(track, &judge->config->tracks) {
		if (!glob_list_covers(&track->paths, path) ||
		    (demand.track && track_covers(demand.track, track)))
			continue;
		demand = (struct path_demand){ track_heavier(judge->config, demand.track, track),
					       str_format(judge->arena, "under tracks.%s.paths",
							  track->name) };
	}
	return demand;
}

/* A name may leave out the first folders. */
static bool is_named(struct arena *arena, const struct strings *names, const char *path)
{
	vec_each(name, names)
		if (same(*name, path) ||
		    (**name != '*' && glob_match(str_format(arena, "**/%s", *name), path)))
			return true;
	return false;
}

static struct strings paths_in_framing(const struct flow *flow)
{
	struct strings names = { 0 };
	struct documents documents = prose_of_change(flow->arena, flow->framing.project, flow->run.folder);
	vec_each(document, &documents) {
		struct strings more = prose_paths(flow->arena, document->text);
		strings_add_all(flow->arena, &names, &more);
	}
	return names;
}

/* Every component has a manifest, so that one's bare name says nothing. */
static bool is_foreseen(struct arena *arena, const struct strings *names, const char *path,
			const char *folder)
{
	bool is_manifest = glob_match(manifests, path_name(path));
	return (is_manifest ? strings_have(names, path) : is_named(arena, names, path)) ||
	       (folder && is_named(arena, names, folder));
}

const char *track_outgrown(const struct flow *flow, const struct strings *paths)
{
	struct arena *arena = flow->arena;
	const struct track *track =
		config_track(&flow->config, flow->framing.track ? flow->framing.track : "M");
	/* A build from a brief lays out a whole project, and no track sizes it. */
	if (!track || flow->framing.has_features)
		return NULL;
	struct path_judge *judge = path_judge_new(arena, &flow->config, flow->repo->root,
						  flow->run.base ? flow->run.base : "HEAD");
	struct strings names = flow_is_approved(flow) ? paths_in_framing(flow) : (struct strings){ 0 };
	vec_each(path, paths) {
		if (path_inside(flow->run.folder, *path))
			continue;
		struct path_demand demand = path_judge(judge, *path);
		if (demand.track && !track_covers(track, demand.track) &&
		    !is_foreseen(arena, &names, *path, demand.folder))
			return str_format(
				arena,
				"%s is %s, which takes track %s; the framing is of track %s and does not name it",
				*path, demand.what, demand.track->name, track->name);
	}
	return NULL;
}
