#include "insight/architecture.h"

#include <stdlib.h>

#include "base/glob.h"
#include "base/table.h"
#include "sensors/rules.h"

#define ENOUGH_PARTS 16

struct folder {
	struct str path; /* empty for the root */
	struct folder *parent;
	size_t files, own_files, children;
	size_t violations, first_file; /* once it is a part */
	bool is_open; /* its subfolders are drawn apart */
	bool is_layer;
	size_t part; /* from 1; 0 if it is none */
};

struct drafter {
	struct arena *arena;
	const struct config *config;
	struct graph *graph;
	struct architecture *result;
	struct table by_path;
	VEC(struct folder *) folders; /* each after its parent */
	struct folder **homes; /* of each source file; NULL for other files */
};

static struct str parent_of(struct str path)
{
	while (path.len && path.ptr[--path.len] != '/')
		;
	return path;
}

static struct folder *folder_for(struct drafter *drafter, struct str path)
{
	struct folder *folder = table_get(&drafter->by_path, path);
	if (folder)
		return folder;
	folder = arena_new(drafter->arena, struct folder);
	*folder = (struct folder){ path, path.len ? folder_for(drafter, parent_of(path)) : NULL };
	if (folder->parent)
		folder->parent->children++;
	vec_push(drafter->arena, &drafter->folders, folder);
	return *table_put(drafter->arena, &drafter->by_path, path) = folder;
}

static void load_sources(struct drafter *drafter)
{
	const struct strings *paths = graph_files(drafter->graph);
	size_t *all = arena_alloc(drafter->arena, paths->len + 1, sizeof *all);
	drafter->homes = arena_alloc(drafter->arena, paths->len + 1, sizeof *drafter->homes);
	for (size_t file = 0; file < paths->len; file++)
		all[file] = file;
	graph_load(drafter->graph, all, paths->len);
	for (size_t file = 0; file < paths->len; file++) {
		enum graph_status status = graph_status(drafter->graph, file);
		drafter->result->unread += status > GRAPH_SOURCE;
		if (status != GRAPH_SOURCE)
			continue;
		drafter->result->files++;
		struct folder *home = drafter->homes[file] =
			folder_for(drafter, parent_of(str_of(paths->items[file])));
		home->own_files++;
		for (; home; home = home->parent)
			home->files++;
	}
}

static struct str place_of(struct arena *arena, const struct finding *finding)
{
	return str_of(str_format(arena, "%s\n%s\n%d\n%s", finding->rule, str_of(finding->file).ptr,
				 finding->line, finding->message));
}

/* A second pass with no baseline gives what the baseline excuses. */
static void judge_rules(struct drafter *drafter, const struct repo *repo)
{
	struct arena *arena = drafter->arena;
	struct architecture *result = drafter->result;
	struct baseline baselines[2] = { 0 };
	struct table seen = { 0 };
	struct error err;
	if (!baseline_load(arena, repo, &baselines[0], &err))
		strings_add(arena, &result->gaps, str_dup(arena, str_of(err.message)));
	struct sensor_input input = { repo, drafter->config, graph_files(drafter->graph) };
	for (size_t pass = 0; pass < (baselines[0].lines.len ? 2U : 1U); pass++) {
		struct rule_context context = { arena, &input, &baselines[pass], .graph = drafter->graph };
		vec_each(rule, &drafter->config->rules) {
			/* `together` judges a diff, and not the tree. */
			if (!rule_is_sensor(rule) || rule->kind == RULE_TOGETHER)
				continue;
			struct sensor_result judged = rule_judge(&context, rule);
			result->rules += !pass;
			if (judged.gap && !pass)
				strings_add(arena, &result->gaps,
					    str_format(arena, "%s: %s", rule->id, judged.gap));
			vec_each(finding, &judged.findings) {
				void **slot = table_put(arena, &seen, place_of(arena, finding));
				if (!pass || !*slot)
					vec_push(arena, &result->violations, { *finding, pass > 0 });
				*slot = finding;
			}
		}
		if (!pass)
			result->fresh = result->violations.len;
	}
}

/* The file that the finding's import leads to, or GRAPH_NONE. `*from` is the file that it lies in. */
static size_t target_of(const struct graph *graph, const struct finding *finding, size_t *from)
{
	*from = finding->file ? graph_find(graph, finding->file) : GRAPH_NONE;
	if (*from == GRAPH_NONE)
		return GRAPH_NONE;
	vec_each(edge, graph_edges(graph, *from))
		if (edge->line == finding->line && edge->to != GRAPH_NONE &&
		    strstr(finding->message, graph_files(graph)->items[edge->to]))
			return edge->to;
	return GRAPH_NONE;
}

static void open_down_to(struct folder *folder)
{
	for (; folder; folder = folder->parent)
		folder->is_open = true;
}

static const struct rule *layers_rule(const struct config *config)
{
	vec_each(rule, &config->rules)
		if (rule->kind == RULE_LAYERS)
			return rule;
	return NULL;
}

/* The folder that a pattern such as "src/ui" or "src/ui/" and stars starts with; NULL if there is none. */
static struct folder *folder_of_pattern(const struct drafter *drafter, const char *pattern)
{
	pattern += *pattern == '/';
	struct str path = { pattern, strcspn(pattern, "*?[{") };
	struct folder *folder = table_get(&drafter->by_path, path);
	return folder ? folder : table_get(&drafter->by_path, parent_of(path));
}

/* Layers, and the two ends of a violation, must be told apart whatever their size. */
static void open_for_rules(struct drafter *drafter)
{
	const struct rule *rule = layers_rule(drafter->config);
	for (size_t i = 0; rule && i < rule->layers.len; i++) {
		vec_each(pattern, &rule->layers.items[i]) {
			struct folder *folder = folder_of_pattern(drafter, *pattern);
			if (folder && folder->parent) {
				folder->is_layer = true;
				open_down_to(folder->parent);
			}
		}
	}
	vec_each(violation, &drafter->result->violations) {
		size_t from, to = target_of(drafter->graph, &violation->finding, &from);
		struct folder *ours = to == GRAPH_NONE ? NULL : drafter->homes[from],
			      *theirs = ours ? drafter->homes[to] : NULL;
		if (!theirs || ours == theirs)
			continue;
		while (ours != theirs) {
			struct folder **deeper = ours->path.len > theirs->path.len ? &ours : &theirs;
			*deeper = (*deeper)->parent;
		}
		open_down_to(ours);
	}
}

static bool is_part(const struct folder *folder)
{
	return (!folder->parent || folder->parent->is_open) && (!folder->is_open || folder->own_files);
}

/* Then the largest folders are opened, while the picture has room. */
static void open_by_size(struct drafter *drafter)
{
	for (;;) {
		size_t parts = 0;
		vec_each(folder, &drafter->folders)
			parts += is_part(*folder);
		struct folder *best = NULL;
		vec_each(entry, &drafter->folders) {
			struct folder *folder = *entry;
			if (!is_part(folder) || folder->is_open || !folder->children || folder->is_layer)
				continue;
			size_t then = parts + folder->children - !folder->own_files;
			bool dominates = folder->files * 2 > drafter->result->files &&
					 folder->own_files * 2 <= folder->files;
			bool is_large = folder->files * 5 > drafter->result->files && then <= ENOUGH_PARTS;
			if ((dominates || is_large || !folder->parent) &&
			    (!best || folder->files > best->files))
				best = folder;
		}
		if (!best)
			return;
		best->is_open = true;
	}
}

/* The part that holds a source file. */
static struct folder *holder_of(const struct drafter *drafter, size_t file)
{
	struct folder *folder = file == GRAPH_NONE ? NULL : drafter->homes[file];
	while (folder && folder->parent && !folder->parent->is_open)
		folder = folder->parent;
	return folder;
}

static size_t files_of(const struct folder *folder)
{
	return folder->is_open ? folder->own_files : folder->files;
}

static int by_path(const void *left, const void *right)
{
	struct str a = (*(struct folder *const *)left)->path, b = (*(struct folder *const *)right)->path;
	int order = memcmp(a.ptr, b.ptr, a.len < b.len ? a.len : b.len);
	return order ? order : (a.len > b.len) - (a.len < b.len);
}

static int by_weight(const void *left, const void *right)
{
	const struct folder *a = *(struct folder *const *)left, *b = *(struct folder *const *)right;
	if (a->is_layer != b->is_layer)
		return a->is_layer ? -1 : 1;
	if (a->violations != b->violations)
		return a->violations < b->violations ? 1 : -1;
	return files_of(a) == files_of(b) ? by_path(left, right) : files_of(a) < files_of(b) ? 1 : -1;
}

/* As the rule does, it goes by the longest pattern. */
static size_t layer_of(const struct rule *rule, const struct folder *folder, const char *file)
{
	size_t found = 0, longest = 0;
	for (size_t i = 0; rule && i < rule->layers.len; i++) {
		vec_each(pattern, &rule->layers.items[i]) {
			size_t len = strcspn(*pattern, "*") + 1;
			if (len > longest && folder->path.len && glob_covers(*pattern, file)) {
				found = i + 1;
				longest = len;
			}
		}
	}
	return found;
}

static void choose_parts(struct drafter *drafter)
{
	struct architecture *result = drafter->result;
	const struct strings *paths = graph_files(drafter->graph);
	for (size_t file = paths->len; file-- > 0;)
		if (drafter->homes[file])
			holder_of(drafter, file)->first_file = file;
	vec_each(violation, &result->violations) {
		size_t from;
		target_of(drafter->graph, &violation->finding, &from);
		struct folder *holder = holder_of(drafter, from);
		if (holder)
			holder->violations++;
	}
	VEC(struct folder *) parts = { 0 };
	vec_each(folder, &drafter->folders)
		if (is_part(*folder))
			vec_push(drafter->arena, &parts, *folder);
	if (!parts.len)
		return;
	qsort(parts.items, parts.len, sizeof *parts.items, by_weight);
	result->left_out = parts.len > ARCHITECTURE_MAX_PARTS ? parts.len - ARCHITECTURE_MAX_PARTS : 0;
	parts.len -= result->left_out;
	qsort(parts.items, parts.len, sizeof *parts.items, by_path);
	vec_each(entry, &parts) {
		struct folder *folder = *entry;
		vec_push(
			drafter->arena, &result->parts,
			{ folder->path.len ? str_dup(drafter->arena, folder->path) : ".",
			  folder->is_open && folder->children, files_of(folder), folder->violations,
			  layer_of(layers_rule(drafter->config), folder, paths->items[folder->first_file]) });
		folder->part = result->parts.len;
	}
}

/* NULL unless the files are in two different parts of the picture. */
static struct link *link_between(const struct drafter *drafter, size_t from, size_t to)
{
	const struct folder *ours = holder_of(drafter, from), *theirs = holder_of(drafter, to);
	if (!ours || !theirs || ours == theirs || !ours->part || !theirs->part)
		return NULL;
	return &drafter->result->links[ours->part - 1][theirs->part - 1];
}

static void count_links(struct drafter *drafter)
{
	struct link *link;
	for (size_t file = 0; file < graph_files(drafter->graph)->len; file++)
		vec_each(edge, graph_edges(drafter->graph, file))
			if ((link = link_between(drafter, file, edge->to)))
				link->imports++;
	vec_each(violation, &drafter->result->violations) {
		size_t from, to = target_of(drafter->graph, &violation->finding, &from);
		if ((link = link_between(drafter, from, to)))
			link->violations++;
	}
}

struct architecture *architecture_of(struct arena *arena, const struct repo *repo,
				     const struct config *config)
{
	struct error err;
	struct drafter drafter = { arena, config, graph_open(arena, repo, &err),
				   arena_new(arena, struct architecture) };
	if (!drafter.graph) {
		strings_add(arena, &drafter.result->gaps, str_dup(arena, str_of(err.message)));
		return drafter.result;
	}
	load_sources(&drafter);
	judge_rules(&drafter, repo);
	open_for_rules(&drafter);
	open_by_size(&drafter);
	choose_parts(&drafter);
	count_links(&drafter);
	return drafter.result;
}
