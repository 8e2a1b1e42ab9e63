/* `acyclic`. A tangle, a set of files that all reach each other, is one finding however many cycles it has.
 */
#include <stdlib.h>

#include "sensors/rule_scan.h"

#define MAX_SEARCHES 64 /* for the shortest cycle of one tangle; each costs a walk over it */

struct node_state {
	size_t order, lowest; /* Tarjan's numbers; 0 until visited */
	size_t tangle; /* the order of its root, once it is in one */
	size_t search, parent; /* of the last search that reached it */
	int covered; /* by the rule: 0 unknown, 1 yes, -1 no */
};

struct frame {
	size_t file, next_edge;
};

struct tangles {
	struct rule_scan *scan;
	struct node_state *nodes;
	struct indices open; /* visited, and in no tangle yet */
	size_t visited, searches;
};

static bool follows(struct tangles *tangles, size_t from, const struct graph_edge *edge)
{
	struct rule_scan *scan = tangles->scan;
	if (edge->to == GRAPH_NONE)
		return false;
	int *covered = &tangles->nodes[edge->to].covered;
	if (!*covered)
		*covered = glob_list_covers(&scan->rule->patterns, rule_path(scan, edge->to)) ? 1 : -1;
	return *covered > 0 && rule_counts_edge(scan, from, edge);
}

static bool stays_inside(struct tangles *tangles, size_t from, const struct graph_edge *edge)
{
	return follows(tangles, from, edge) && tangles->nodes[edge->to].tangle == tangles->nodes[from].tangle;
}

/* The shortest cycle that leaves `start` by one of `firsts`, from its last file back to its second. */
static struct indices shortest_cycle(struct tangles *tangles, size_t start, const struct indices *firsts,
				     size_t shorter_than)
{
	struct arena scratch = { 0 };
	struct indices queue = { 0 }, cycle = { 0 };
	size_t search = ++tangles->searches, depth = 1, level_end = firsts->len;
	vec_each(first, firsts) {
		tangles->nodes[*first].search = search;
		tangles->nodes[*first].parent = start;
		vec_push(&scratch, &queue, *first);
	}
	for (size_t i = 0; i < queue.len && tangles->nodes[start].search != search; i++) {
		if (i == level_end) {
			level_end = queue.len;
			depth++;
		}
		if (depth >= shorter_than)
			break;
		vec_each(edge, graph_edges(tangles->scan->graph, queue.items[i])) {
			if (!stays_inside(tangles, queue.items[i], edge) ||
			    tangles->nodes[edge->to].search == search)
				continue;
			tangles->nodes[edge->to].search = search;
			tangles->nodes[edge->to].parent = queue.items[i];
			vec_push(&scratch, &queue, edge->to);
		}
	}
	for (size_t file = tangles->nodes[start].parent;
	     tangles->nodes[start].search == search && file != start; file = tangles->nodes[file].parent)
		vec_push(tangles->scan->arena, &cycle, file);
	arena_free(&scratch);
	return cycle;
}

/* Every import inside a tangle is in some cycle, so the baseline holds those, and any other one is new. */
static struct indices new_imports(struct tangles *tangles, size_t file)
{
	struct rule_scan *scan = tangles->scan;
	struct indices targets = { 0 };
	vec_each(edge, graph_edges(scan->graph, file)) {
		if (!stays_inside(tangles, file, edge))
			continue;
		struct finding known = { .file = rule_path(scan, file),
					 .message = str_format(scan->arena, "imports %s in a cycle",
							       rule_path(scan, edge->to)) };
		if (!baseline_claim(scan->arena, scan->context->baseline, scan->rule->id, &known))
			vec_push(scan->arena, &targets, edge->to);
	}
	return targets;
}

static void report_cycle(struct rule_scan *scan, size_t start, const struct indices *cycle, size_t tangled)
{
	struct buf message = { .arena = scan->arena };
	int line = 0;
	vec_each(edge, graph_edges(scan->graph, start))
		line = edge->to == cycle->items[cycle->len - 1] ? edge->line : line;
	buf_printf(&message, "import cycle: %s", rule_path(scan, start));
	for (size_t i = cycle->len; i-- > 0;)
		buf_printf(&message, " -> %s", rule_path(scan, cycle->items[i]));
	buf_printf(&message, " -> %s", rule_path(scan, start));
	if (tangled > cycle->len + 1)
		buf_printf(&message, " (in a tangle of %zu files)", tangled);
	vec_push(
		scan->arena, &scan->result.findings,
		rule_finding(
			scan, rule_path(scan, start), line, buf_cstr(&message),
			"Cut one of these imports, or move what the files share into one that imports none of them."));
}

static int by_index(const void *a, const void *b)
{
	return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

static void judge_tangle(struct tangles *tangles, size_t *members, size_t count)
{
	struct rule_scan *scan = tangles->scan;
	const struct strings *edited = scan->context->input->edited;
	struct indices best = { 0 };
	size_t best_start = 0, searches = 0;
	qsort(members, count, sizeof *members, by_index);
	for (size_t i = 0; i < count; i++) {
		if (edited && !strings_have_sorted(edited, rule_path(scan, members[i])))
			continue;
		struct indices firsts = new_imports(tangles, members[i]);
		/* Past the bound, only a pair of files that import each other is still looked for. */
		size_t limit = !best.len				   ? SIZE_MAX
			       : searches++ < MAX_SEARCHES || best.len < 2 ? best.len
									   : 2;
		struct indices cycle =
			firsts.len ? shortest_cycle(tangles, members[i], &firsts, limit) : firsts;
		if (cycle.len) {
			best = cycle;
			best_start = members[i];
		}
	}
	if (best.len)
		report_cycle(scan, best_start, &best, count);
}

static void close_tangle(struct tangles *tangles, size_t root)
{
	struct indices *open = &tangles->open;
	size_t first = open->len;
	do
		tangles->nodes[open->items[--first]].tangle = tangles->nodes[root].order;
	while (open->items[first] != root);
	if (open->len - first > 1)
		judge_tangle(tangles, open->items + first, open->len - first);
	open->len = first;
}

/* Tarjan's algorithm, with a stack of its own: import chains can be thousands deep. */
static void explore(struct tangles *tangles, size_t start)
{
	struct arena *arena = tangles->scan->arena;
	VEC(struct frame) stack = { 0 };
	vec_push(arena, &stack, { start });
	while (stack.len) {
		struct frame *frame = &stack.items[stack.len - 1];
		struct node_state *node = &tangles->nodes[frame->file];
		const struct graph_edges *edges = graph_edges(tangles->scan->graph, frame->file);
		if (!node->order) {
			node->order = node->lowest = ++tangles->visited;
			vec_push(arena, &tangles->open, frame->file);
		}
		if (frame->next_edge == edges->len) {
			if (node->lowest == node->order)
				close_tangle(tangles, frame->file);
			stack.len--;
			continue;
		}
		const struct graph_edge *edge = &edges->items[frame->next_edge];
		const struct node_state *target =
			follows(tangles, frame->file, edge) ? &tangles->nodes[edge->to] : NULL;
		if (target && !target->order) {
			vec_push(arena, &stack, { edge->to });
			continue;
		}
		if (target && !target->tangle && target->lowest < node->lowest)
			node->lowest = target->lowest;
		frame->next_edge++;
	}
}

void rule_judge_acyclic(struct rule_scan *scan)
{
	struct indices sources = rule_sources(scan, &scan->rule->patterns);
	if (scan->context->input->edited)
		graph_load_reachable(scan->graph, sources.items, sources.len);
	struct tangles tangles = { scan, arena_alloc(scan->arena, graph_files(scan->graph)->len,
						     sizeof *tangles.nodes) };
	vec_each(file, &sources)
		if (!tangles.nodes[*file].order)
			explore(&tangles, *file);
}
