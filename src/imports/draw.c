#include "imports/draw.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/table.h"
#include "base/text.h"

struct arrow {
	size_t from, to; /* folders */
	size_t count;
	bool type_only;
};

struct picture {
	struct strings folders;
	VEC(struct arrow) arrows;
};

static int order(size_t a, size_t b)
{
	return (a > b) - (a < b);
}

static int by_target(const void *a, const void *b)
{
	return order(((const struct graph_edge *)a)->to, ((const struct graph_edge *)b)->to);
}

static int by_ends(const void *a, const void *b)
{
	const struct arrow *x = a, *y = b;
	return x->from != y->from ? order(x->from, y->from) : order(x->to, y->to);
}

/* Those that stay in the project, sorted. */
static struct graph_edges inner_edges(struct arena *arena, const struct graph *graph, size_t file)
{
	struct graph_edges inner = { 0 };
	vec_each(edge, graph_edges(graph, file))
		if (edge->to != GRAPH_NONE)
			vec_push(arena, &inner, *edge);
	if (inner.len)
		qsort(inner.items, inner.len, sizeof *inner.items, by_target);
	return inner;
}

static bool is_control(char c)
{
	return (unsigned char)c < ' ' || c == 0x7F;
}

static void put_field(struct buf *out, const char *path)
{
	const char *plain = path;
	while (!is_control(*plain))
		plain++;
	if (!*plain && path[0] != '"') {
		buf_puts(out, path);
		return;
	}
	buf_putc(out, '"');
	for (; *path; path++) {
		if (*path == '\t' || *path == '\n')
			buf_puts(out, *path == '\t' ? "\\t" : "\\n");
		else if (is_control(*path))
			buf_printf(out, "\\%03o", (unsigned)*path);
		else
			buf_printf(out, *path == '"' || *path == '\\' ? "\\%c" : "%c", *path);
	}
	buf_putc(out, '"');
}

void draw_tsv(struct buf *out, const struct graph *graph)
{
	const struct strings *paths = graph_files(graph);
	for (size_t file = 0; file < paths->len; file++) {
		struct arena scratch = { 0 };
		struct graph_edges edges = inner_edges(&scratch, graph, file);
		vec_each(edge, &edges) {
			put_field(out, paths->items[file]);
			buf_putc(out, '\t');
			put_field(out, paths->items[edge->to]);
			buf_puts(out, edge->type_only ? "\ttype\n" : "\tvalue\n");
		}
		arena_free(&scratch);
	}
}

/* Lists the folders that hold a source file or an imported one, and returns each such file's folder. */
static size_t *list_folders(struct arena *arena, const struct graph *graph, struct strings *folders)
{
	const struct strings *paths = graph_files(graph);
	bool *drawn = arena_alloc(arena, paths->len, sizeof *drawn);
	for (size_t file = 0; file < paths->len; file++) {
		drawn[file] = drawn[file] || graph_status(graph, file) == GRAPH_SOURCE;
		vec_each(edge, graph_edges(graph, file))
			if (edge->to != GRAPH_NONE)
				drawn[edge->to] = true;
	}
	struct table numbers = { 0 };
	size_t *folder_of = arena_alloc(arena, paths->len, sizeof *folder_of);
	for (size_t file = 0; file < paths->len; file++) {
		if (!drawn[file])
			continue;
		const char *folder = path_parent(arena, paths->items[file]);
		void **number = table_put(arena, &numbers, str_of(folder));
		if (!*number) {
			*number = &folder_of[file];
			folder_of[file] = folders->len;
			strings_add(arena, folders, folder);
		}
		folder_of[file] = *(size_t *)*number;
	}
	return folder_of;
}

static void merge_arrows(struct picture *picture)
{
	if (!picture->arrows.len)
		return;
	qsort(picture->arrows.items, picture->arrows.len, sizeof(struct arrow), by_ends);
	struct arrow *last = picture->arrows.items;
	vec_each(arrow, &picture->arrows) {
		if (by_ends(arrow, last) != 0)
			*++last = *arrow;
		last->count++;
		last->type_only = last->type_only && arrow->type_only;
	}
	picture->arrows.len = (size_t)(last - picture->arrows.items) + 1;
}

static struct picture picture_of(struct arena *arena, const struct graph *graph)
{
	struct picture picture = { 0 };
	const size_t *folder_of = list_folders(arena, graph, &picture.folders);
	for (size_t file = 0; file < graph_files(graph)->len; file++)
		vec_each(edge, graph_edges(graph, file))
			if (edge->to != GRAPH_NONE && folder_of[edge->to] != folder_of[file])
				vec_push(arena, &picture.arrows,
					 { folder_of[file], folder_of[edge->to], 0, edge->type_only });
	merge_arrows(&picture);
	return picture;
}

static void put_dot_label(struct buf *out, const char *name)
{
	struct str text = text_valid(out->arena, str_of(name));
	for (const char *c = text.ptr; c < text.ptr + text.len; c++) {
		if (*c == '"' || *c == '\\')
			buf_putc(out, '\\');
		if (*c == '&')
			buf_puts(out, "&amp;");
		else
			buf_putc(out, is_control(*c) ? (char)'?' : *c);
	}
}

/* Even between quotes, Mermaid reads HTML, Markdown, formulas, icons and directives. */
static void put_mermaid_label(struct buf *out, const char *name)
{
	struct str text = text_valid(out->arena, str_of(name));
	for (const char *c = text.ptr; c < text.ptr + text.len; c++) {
		if (strchr("\"#$%&*:;<>\\`", *c) ||
		    (c[0] == '_' && (c == text.ptr || !isalnum((unsigned char)c[-1]))))
			buf_printf(out, "#%d;", *c);
		else
			buf_putc(out, is_control(*c) ? (char)'?' : *c);
	}
}

void draw_dot(struct buf *out, const struct graph *graph)
{
	struct picture picture = picture_of(out->arena, graph);
	buf_puts(out, "digraph imports {\n  rankdir=LR;\n  node [shape=box];\n");
	for (size_t i = 0; i < picture.folders.len; i++) {
		buf_printf(out, "  n%zu [label=\"", i);
		put_dot_label(out, picture.folders.items[i]);
		buf_puts(out, "\"];\n");
	}
	vec_each(arrow, &picture.arrows)
		buf_printf(out, "  n%zu -> n%zu [label=%zu%s];\n", arrow->from, arrow->to, arrow->count,
			   arrow->type_only ? ", style=dashed" : "");
	buf_puts(out, "}\n");
}

void draw_mermaid(struct buf *out, const struct graph *graph)
{
	struct picture picture = picture_of(out->arena, graph);
	buf_puts(out, "flowchart LR\n");
	for (size_t i = 0; i < picture.folders.len; i++) {
		buf_printf(out, "  n%zu[\"", i);
		put_mermaid_label(out, picture.folders.items[i]);
		buf_puts(out, "\"]\n");
	}
	vec_each(arrow, &picture.arrows)
		buf_printf(out, "  n%zu %s|%zu| n%zu\n", arrow->from, arrow->type_only ? "-.->" : "-->",
			   arrow->count, arrow->to);
}
