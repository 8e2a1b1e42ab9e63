/* Rules about which file may import which. */
#include "base/file.h"
#include "base/path.h"
#include "sensors/rule_scan.h"

#define MOVE_IT "Remove the import: move what both need to a place that both may use, or pass it in."

const char *rule_path(const struct rule_scan *scan, size_t file)
{
	return graph_files(scan->graph)->items[file];
}

static bool is_source(const struct rule_scan *scan, size_t file)
{
	return graph_status(scan->graph, file) != GRAPH_NOT_SOURCE;
}

/* An edit is judged alone: a pattern that has gone stale elsewhere shows at the stop. */
static void require_match(struct rule_scan *scan, const struct strings *patterns, bool sources_only)
{
	const struct strings *files = graph_files(scan->graph);
	vec_each(pattern, patterns) {
		bool found = scan->context->input->edited || (*pattern)[0] == '!';
		for (size_t i = 0; i < files->len && !found; i++)
			found = (!sources_only || is_source(scan, i)) &&
				glob_covers(*pattern, files->items[i]) &&
				file_exists(
					repo_path(scan->arena, scan->context->input->repo, files->items[i]));
		if (!found)
			rule_report_no_match(scan, &(struct strings){ pattern, 1 },
					     sources_only ? "source file" : "file");
	}
}

/* No package is named like this, so it is an alias of the project that leads rein nowhere. */
static void warn_of_lost_aliases(struct rule_scan *scan, size_t file)
{
	vec_each(edge, graph_edges(scan->graph, file))
		if (edge->to == GRAPH_NONE && strchr("@~", edge->external[0]) && edge->external[0] &&
		    edge->external[1] == '/')
			vec_push(
				scan->arena, &scan->result.warnings,
				{ scan->rule->id, rule_path(scan, file), edge->line,
				  str_format(scan->arena,
					     "'%s' leads to no file, so the rule cannot judge it",
					     edge->external),
				  "Declare the alias under 'paths' in a tsconfig.json or jsconfig.json that parses." });
}

struct indices rule_sources(struct rule_scan *scan, const struct strings *patterns)
{
	const struct strings *edited = scan->context->input->edited,
			     *paths = edited ? edited : graph_files(scan->graph);
	struct indices sources = { 0 };
	require_match(scan, patterns, true);
	for (size_t i = 0; i < paths->len; i++) {
		size_t file = edited ? graph_find(scan->graph, paths->items[i]) : i;
		if (file != GRAPH_NONE && is_source(scan, file) &&
		    glob_list_covers(patterns, paths->items[i]))
			vec_push(scan->arena, &sources, file);
	}
	graph_load(scan->graph, sources.items, sources.len);
	vec_each(file, &sources)
		if (graph_status(scan->graph, *file) > GRAPH_SOURCE &&
		    !rule_excepts(scan, rule_path(scan, *file), NULL))
			strings_add(scan->arena, &scan->unread, rule_path(scan, *file));
	vec_each(file, &sources)
		warn_of_lost_aliases(scan, *file);
	scan->result.applies |= sources.len > 0;
	return sources;
}

static const char *target_of(const struct rule_scan *scan, const struct graph_edge *edge)
{
	return edge->to == GRAPH_NONE ? edge->external : rule_path(scan, edge->to);
}

bool rule_counts_edge(const struct rule_scan *scan, size_t from, const struct graph_edge *edge)
{
	return edge->to != from && !(edge->type_only && scan->rule->ignores_types) &&
	       !rule_excepts(scan, rule_path(scan, from), target_of(scan, edge));
}

static void report_edge(struct rule_scan *scan, size_t from, const struct graph_edge *edge,
			const char *detail)
{
	const char *message = str_format(scan->arena, "imports %s%s", target_of(scan, edge), detail);
	rule_report(scan, rule_finding(scan, rule_path(scan, from), edge->line, message, MOVE_IT));
}

/* A package takes in its parts: "lodash" has "lodash/fp", and "django" has "django.db". */
static bool is_in_package(const char *package, const char *import)
{
	struct str rest = str_of(import), name = str_of(package);
	str_skip(&rest, "node:");
	str_skip(&name, "node:");
	if (str_contains(name, "*"))
		return glob_covers(name.ptr, rest.ptr);
	return str_skip(&rest, name.ptr) && (!rest.len || strchr("/.:\\", rest.ptr[0]));
}

static bool is_forbidden(const struct rule_scan *scan, const struct graph_edge *edge)
{
	if (edge->to != GRAPH_NONE)
		return glob_list_covers(&scan->rule->targets, rule_path(scan, edge->to));
	vec_each(package, &scan->rule->packages)
		if (is_in_package(*package, edge->external))
			return true;
	return false;
}

struct arrow {
	size_t from;
	const struct graph_edge *edge;
};

/*
 * For each file, the first import of a shortest chain to something forbidden. A chain does not pass through
 * the rule's own sources, since each of those answers for itself.
 */
static const struct graph_edge **find_chains(struct rule_scan *scan)
{
	size_t count = graph_files(scan->graph)->len;
	const struct graph_edge **next = arena_alloc(scan->arena, count, sizeof *next);
	VEC(struct arrow) *importers = arena_alloc(scan->arena, count, sizeof *importers);
	struct indices queue = { 0 };
	for (size_t file = 0; file < count; file++) {
		const struct graph_edges *edges = graph_edges(scan->graph, file);
		if (!edges->len || glob_list_covers(&scan->rule->patterns, rule_path(scan, file)))
			continue;
		vec_each(edge, edges) {
			if (!rule_counts_edge(scan, file, edge))
				continue;
			if (!next[file] && is_forbidden(scan, edge)) {
				next[file] = edge;
				vec_push(scan->arena, &queue, file);
			} else if (edge->to != GRAPH_NONE) {
				vec_push(scan->arena, &importers[edge->to], { file, edge });
			}
		}
	}
	for (size_t i = 0; i < queue.len; i++) {
		vec_each(arrow, &importers[queue.items[i]]) {
			if (next[arrow->from])
				continue;
			next[arrow->from] = arrow->edge;
			vec_push(scan->arena, &queue, arrow->from);
		}
	}
	return next;
}

static void report_chain(struct rule_scan *scan, size_t from, const struct graph_edge *first,
			 const struct graph_edge **next)
{
	const char *file = rule_path(scan, from);
	struct finding finding = rule_finding(
		scan, file, first->line,
		str_format(scan->arena, "imports %s, which leads where it may not", target_of(scan, first)),
		MOVE_IT);
	/* The chain may change while the fault stays, so the baseline does not hold it. */
	if (baseline_claim(scan->arena, scan->context->baseline, scan->rule->id, &finding))
		return;
	struct buf chain = { .arena = scan->arena };
	buf_printf(&chain, "%s:", finding.message);
	const struct graph_edge *edge = first;
	for (; !is_forbidden(scan, edge); edge = next[edge->to])
		buf_printf(&chain, " %s:%d ->", target_of(scan, edge), next[edge->to]->line);
	buf_printf(&chain, " %s", target_of(scan, edge));
	finding.message = buf_cstr(&chain);
	vec_push(scan->arena, &scan->result.findings, finding);
}

void rule_judge_forbid(struct rule_scan *scan)
{
	struct indices sources = rule_sources(scan, &scan->rule->patterns);
	require_match(scan, &scan->rule->targets, false);
	if (scan->rule->chains)
		graph_load_reachable(scan->graph, sources.items, sources.len);
	const struct graph_edge **next = scan->rule->chains && sources.len ? find_chains(scan) : NULL;
	vec_each(from, &sources) {
		vec_each(edge, graph_edges(scan->graph, *from)) {
			if (!rule_counts_edge(scan, *from, edge))
				continue;
			if (is_forbidden(scan, edge))
				report_edge(scan, *from, edge, "");
			else if (next && edge->to != GRAPH_NONE && next[edge->to])
				report_chain(scan, *from, edge, next);
		}
	}
}

struct position {
	size_t layer;
	const char *pattern; /* NULL if the file is in no layer */
};

/* The longest pattern wins, so that a layer may lie in a folder of another. */
static struct position position_of(const struct rule *rule, const char *path)
{
	struct position found = { 0 };
	vec_each(layer, &rule->layers)
		vec_each(pattern, layer)
			if ((!found.pattern || strcspn(*pattern, "*") > strcspn(found.pattern, "*")) &&
			    glob_covers(*pattern, path))
				found = (struct position){ (size_t)(layer - rule->layers.items), *pattern };
	return found;
}

void rule_judge_layers(struct rule_scan *scan)
{
	struct strings patterns = { 0 };
	vec_each(layer, &scan->rule->layers)
		strings_add_all(scan->arena, &patterns, layer);
	struct indices sources = rule_sources(scan, &patterns);
	struct position *positions =
		arena_alloc(scan->arena, graph_files(scan->graph)->len, sizeof *positions);
	vec_each(file, &sources)
		positions[*file] = position_of(scan->rule, rule_path(scan, *file));
	vec_each(from, &sources) {
		vec_each(edge, graph_edges(scan->graph, *from)) {
			if (edge->to == GRAPH_NONE)
				continue;
			struct position ours = positions[*from];
			struct position theirs = positions[edge->to].pattern
							 ? positions[edge->to]
							 : position_of(scan->rule, rule_path(scan, edge->to));
			if (theirs.pattern && theirs.pattern != ours.pattern && theirs.layer <= ours.layer &&
			    rule_counts_edge(scan, *from, edge))
				report_edge(scan, *from, edge,
					    theirs.layer < ours.layer ? ", which is in a higher layer"
								      : ", which is a sibling in its layer");
		}
	}
}

/* The length of the outermost folder of `path` that a pattern matches; 0 if there is none. */
static size_t unit_length(struct arena *arena, const struct strings *patterns, const char *path)
{
	char *folder = str_dup(arena, str_of(path));
	for (char *slash = folder; (slash = strchr(slash, '/')); *slash++ = '/') {
		*slash = '\0';
		vec_each(pattern, patterns)
			if (glob_match(*pattern, folder))
				return (size_t)(slash - folder);
	}
	/* A pattern such as "*.py" makes each file a unit; a bare star leaves an index file beside the
	 * folders alone. */
	vec_each(pattern, patterns)
		if (!same(path_name(*pattern), "*") && glob_match(*pattern, path))
			return strlen(path);
	return 0;
}

void rule_judge_independent(struct rule_scan *scan)
{
	struct arena *arena = scan->arena;
	struct indices sources = rule_sources(scan, &scan->rule->patterns);
	struct strings units = { 0 };
	vec_each(pattern, &scan->rule->patterns) {
		const char *normal = path_normalize(arena, *pattern + ((*pattern)[0] == '/'));
		strings_add(arena, &units,
			    same(path_name(normal), "**") ? path_parent(arena, normal) : normal);
	}
	bool any = scan->context->input->edited || !sources.len;
	vec_each(from, &sources) {
		struct str ours = { rule_path(scan, *from),
				    unit_length(arena, &units, rule_path(scan, *from)) };
		any |= ours.len > 0;
		vec_each(edge, graph_edges(scan->graph, *from)) {
			if (!ours.len || edge->to == GRAPH_NONE)
				continue;
			struct str theirs = { rule_path(scan, edge->to),
					      unit_length(arena, &units, rule_path(scan, edge->to)) };
			if (theirs.len && !str_equal(ours, theirs) &&
			    glob_list_covers(&scan->rule->patterns, theirs.ptr) &&
			    rule_counts_edge(scan, *from, edge))
				report_edge(scan, *from, edge,
					    str_format(arena, ", but %.*s must stay apart from %.*s",
						       STR_ARG(ours), STR_ARG(theirs)));
		}
	}
	if (!any)
		rule_report_no_match(scan, &scan->rule->patterns, "folder");
}
