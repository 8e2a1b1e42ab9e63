/*
 * Sugiyama's method: order the parts so that few imports point up, put them in rows, give each arrow a lane
 * through the rows that it passes, and sort each row so that few arrows cross.
 */
#include "insight/page/diagram.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "core/secret.h"
#include "insight/page/html.h"

#define MAX ARCHITECTURE_MAX_PARTS
#define MAX_VIOLATING 16
#define MAX_UPWARD 6
#define SWEEPS 12

/* In pixels. */
#define BOX_WIDTH 136
#define BOX_HEIGHT 46
#define BOX_GAP 16
#define LANE_WIDTH 9
#define ROW_HEIGHT 88
#define MARGIN 6
#define HEADROOM 24

enum arrow_kind {
	ARROW_DOWN,
	ARROW_UP, /* it closes a cycle that no rule forbids */
	ARROW_VIOLATING,
};

/* A box, or an arrow's lane through a row. */
struct slot {
	size_t part; /* MAX for a lane */
	size_t row;
	double x, wanted; /* of its middle */
};

struct slots {
	struct slot **items;
	size_t len, cap;
};

struct arrow {
	size_t from, to;
	enum arrow_kind kind;
	struct slots path; /* from the top down */
};

struct diagram {
	struct arena *arena;
	const struct architecture *architecture;
	size_t count;
	size_t place[MAX]; /* in an order from the top down */
	struct slot boxes[MAX];
	struct slots rows[MAX];
	size_t row_count;
	VEC(struct arrow) arrows;
	double width;
};

static bool is_declared_above(const struct diagram *diagram, size_t upper, size_t lower)
{
	const struct part *parts = diagram->architecture->parts.items;
	return parts[upper].layer && parts[upper].layer < parts[lower].layer;
}

static size_t lawful_imports(const struct diagram *diagram, size_t from, size_t to)
{
	const struct link *link = &diagram->architecture->links[from][to];
	return link->violations ? 0 : link->imports;
}

/* Next comes the part that is least imported by those left, for all that it imports. Declared layers win. */
static void order_parts(struct diagram *diagram)
{
	bool placed[MAX] = { 0 };
	for (size_t place = 0; place < diagram->count; place++) {
		size_t best = 0;
		double best_share = 2;
		for (size_t part = 0; part < diagram->count; part++) {
			size_t in = 0, out = 0;
			bool must_wait = placed[part];
			for (size_t other = 0; other < diagram->count; other++) {
				if (placed[other])
					continue;
				in += lawful_imports(diagram, other, part);
				out += lawful_imports(diagram, part, other);
				must_wait |= is_declared_above(diagram, other, part);
			}
			double share = (double)in / (double)(in + out + 1);
			if (!must_wait && share < best_share) {
				best = part;
				best_share = share;
			}
		}
		placed[best] = true;
		diagram->place[best] = place;
	}
}

static size_t part_at(const struct diagram *diagram, size_t place)
{
	size_t part = 0;
	while (diagram->place[part] != place)
		part++;
	return part;
}

static bool points_down(const struct diagram *diagram, size_t from, size_t to)
{
	return lawful_imports(diagram, from, to) && diagram->place[from] < diagram->place[to];
}

/* From the bottom up, each part takes the lowest row that has room and is above all that it must be above. */
static void fill_rows(struct diagram *diagram, size_t columns)
{
	size_t heights[MAX] = { 0 }, filled[MAX] = { 0 };
	for (size_t place = diagram->count; place-- > 0;) {
		size_t part = part_at(diagram, place), height = 0;
		for (size_t other = 0; other < diagram->count; other++)
			if ((points_down(diagram, part, other) || is_declared_above(diagram, part, other)) &&
			    heights[other] >= height)
				height = heights[other] + 1;
		while (filled[height] == columns)
			height++;
		filled[heights[part] = height]++;
		if (height >= diagram->row_count)
			diagram->row_count = height + 1;
	}
	for (size_t part = 0; part < diagram->count; part++) {
		struct slot *box = &diagram->boxes[part];
		*box = (struct slot){ part, diagram->row_count - 1 - heights[part] };
		vec_push(diagram->arena, &diagram->rows[box->row], box);
	}
}

static void add_arrow(struct diagram *diagram, size_t from, size_t to, enum arrow_kind kind)
{
	struct arena *arena = diagram->arena;
	bool rises = diagram->boxes[from].row > diagram->boxes[to].row;
	struct slot *top = &diagram->boxes[rises ? to : from], *bottom = &diagram->boxes[rises ? from : to];
	struct arrow arrow = { from, to, kind };
	vec_push(arena, &arrow.path, top);
	for (size_t row = top->row + 1; row < bottom->row; row++) {
		struct slot *lane = arena_new(arena, struct slot);
		*lane = (struct slot){ MAX, row };
		vec_push(arena, &diagram->rows[row], lane);
		vec_push(arena, &arrow.path, lane);
	}
	vec_push(arena, &arrow.path, bottom);
	vec_push(arena, &diagram->arrows, arrow);
}

/* An import that a longer way down already implies is not drawn. */
static void add_downward_arrows(struct diagram *diagram)
{
	uint32_t below[MAX] = { 0 };
	for (size_t place = diagram->count; place-- > 0;) {
		size_t part = part_at(diagram, place);
		for (size_t other = 0; other < diagram->count; other++)
			below[part] |= points_down(diagram, part, other) ? below[other] : 0;
		for (size_t other = 0; other < diagram->count; other++) {
			if (!points_down(diagram, part, other) || below[part] >> other & 1)
				continue;
			add_arrow(diagram, part, other, ARROW_DOWN);
			below[part] |= 1U << other;
		}
	}
}

static void add_heaviest_arrows(struct diagram *diagram, enum arrow_kind kind, size_t most)
{
	bool drawn[MAX][MAX] = { 0 };
	for (size_t i = 0; i < most; i++) {
		size_t heaviest = 0, best_from = 0, best_to = 0;
		for (size_t pair = 0; pair < diagram->count * diagram->count; pair++) {
			size_t from = pair / diagram->count, to = pair % diagram->count;
			size_t weight = kind == ARROW_VIOLATING
						? diagram->architecture->links[from][to].violations
					: points_down(diagram, from, to) ? 0
									 : lawful_imports(diagram, from, to);
			if (weight > heaviest && !drawn[from][to]) {
				heaviest = weight;
				best_from = from;
				best_to = to;
			}
		}
		if (!heaviest)
			return;
		drawn[best_from][best_to] = true;
		add_arrow(diagram, best_from, best_to, kind);
	}
}

static double width_of(const struct slot *slot)
{
	return slot->part == MAX ? LANE_WIDTH : BOX_WIDTH + BOX_GAP;
}

static int by_wish(const void *left, const void *right)
{
	const struct slot *a = *(struct slot *const *)left, *b = *(struct slot *const *)right;
	return a->wanted != b->wanted ? (a->wanted > b->wanted) - (a->wanted < b->wanted)
				      : (a->x > b->x) - (a->x < b->x);
}

/* The mean of its neighbours in the row `beside`, or where it is. */
static double wish_of(const struct diagram *diagram, const struct slot *slot, size_t beside)
{
	double sum = 0, count = 0;
	vec_each(arrow, &diagram->arrows) {
		for (size_t i = 0; i + 1 < arrow->path.len; i++) {
			const struct slot *upper = arrow->path.items[i], *lower = arrow->path.items[i + 1];
			const struct slot *other = upper == slot ? lower : lower == slot ? upper : NULL;
			if (other && other->row == beside) {
				sum += other->x;
				count++;
			}
		}
	}
	return count > 0 ? sum / count : slot->x;
}

/* Packs the row, in the order of its wishes, around the middle of the picture. */
static void arrange_row(struct diagram *diagram, size_t number, size_t beside)
{
	struct slots *row = &diagram->rows[number];
	double width = 0;
	vec_each(slot, row) {
		(*slot)->wanted = wish_of(diagram, *slot, beside);
		width += width_of(*slot);
	}
	qsort(row->items, row->len, sizeof *row->items, by_wish);
	if (width > diagram->width)
		diagram->width = width;
	double x = -width / 2;
	vec_each(slot, row) {
		(*slot)->x = x + width_of(*slot) / 2;
		x += width_of(*slot);
	}
}

static void arrange_rows(struct diagram *diagram)
{
	for (size_t row = 0; row < diagram->row_count; row++)
		arrange_row(diagram, row, MAX);
	for (int sweep = 0; sweep < SWEEPS; sweep++) {
		for (size_t row = diagram->row_count - 1; row-- > 0;)
			arrange_row(diagram, row, row + 1);
		for (size_t row = 1; row < diagram->row_count; row++)
			arrange_row(diagram, row, row - 1);
	}
}

static double top_of(const struct slot *slot)
{
	return (double)(HEADROOM + slot->row * ROW_HEIGHT);
}

/* The slot to which the arrow goes from this side of the box; NULL if it does not touch that side. */
static const struct slot *beyond(const struct arrow *arrow, const struct slot *box, bool under)
{
	struct slot *const *path = arrow->path.items;
	size_t last = arrow->path.len - 1;
	bool is_level = path[0]->row == path[last]->row;
	if (path[0] == box && under != is_level)
		return path[1];
	return path[last] == box && !under ? path[last - 1] : NULL;
}

/* The arrows at one side of a box spread along it, in the order of where they go. */
static double port_of(const struct diagram *diagram, const struct arrow *arrow, const struct slot *box,
		      bool under)
{
	const struct slot *aim = beyond(arrow, box, under);
	double before = 0, count = 0;
	vec_each(other, &diagram->arrows) {
		const struct slot *end = beyond(other, box, under);
		count += end != NULL;
		before += end && aim && (end->x < aim->x || (end->x == aim->x && other < arrow));
	}
	return box->x + BOX_WIDTH * ((before + 1) / (count + 1) - 0.5);
}

static void add_route(struct buf *out, const struct diagram *diagram, const struct arrow *arrow)
{
	struct slot *const *path = arrow->path.items;
	bool is_level = path[0]->row == path[1]->row;
	double x = port_of(diagram, arrow, path[0], !is_level),
	       y = top_of(path[0]) + (is_level ? 0 : BOX_HEIGHT);
	html_add(out, "M%.1f %.1f", x, y);
	for (size_t i = 1; i < arrow->path.len; i++) {
		bool is_lane = path[i]->part == MAX;
		double next_x = is_lane ? path[i]->x : port_of(diagram, arrow, path[i], false),
		       next_y = top_of(path[i]);
		double bend = is_level ? y - HEADROOM - 4 : (y + next_y) / 2;
		/* It starts and ends straight, so that its head points at the box. */
		html_add(out, "v%dC%.1f %.1f %.1f %.1f %.1f %.1fv%d", is_level ? -6 : 6, x, bend, next_x,
			 bend, next_x, next_y - 6, is_lane ? 6 + BOX_HEIGHT : 6);
		x = next_x;
		y = next_y + BOX_HEIGHT;
	}
}

static void draw_arrow(struct buf *out, const struct diagram *diagram, const struct arrow *arrow,
		       const char *name)
{
	static const char *const classes[] = { "down", "up", "violating" };
	const struct architecture *architecture = diagram->architecture;
	const struct link *link = &architecture->links[arrow->from][arrow->to];
	html_add(out, "<path class='%s' marker-%s='url(#%s-%s)' d='", classes[arrow->kind],
		 arrow->path.items[0]->part == arrow->from ? "end" : "start", name, classes[arrow->kind]);
	add_route(out, diagram, arrow);
	html_add(out, "'><title>%s → %s (%s, %zu against a rule)</title></path>\n",
		 architecture->parts.items[arrow->from].folder, architecture->parts.items[arrow->to].folder,
		 html_count(out->arena, (int64_t)link->imports, "import"), link->violations);
}

/* About `columns` of the end of `text`. A character of three bytes or more is often twice as wide. */
static const char *fitted(struct arena *arena, const char *text, size_t columns)
{
	struct str whole = secret_mask(arena, text_plain(arena, str_of(text)));
	size_t start = whole.len, used = 0, kept = whole.len;
	while (start-- > 0) {
		unsigned char byte = (unsigned char)whole.ptr[start];
		used += byte >= 0xE0 ? 2 : (byte & 0xC0) != 0x80;
		if (used > columns)
			return str_format(arena, "…%.*s", STR_ARG(str_drop(whole, kept)));
		if ((byte & 0xC0) != 0x80 && used < columns)
			kept = start;
	}
	return str_dup(arena, whole);
}

static void draw_box(struct buf *out, const struct slot *box, const struct part *part)
{
	struct arena *arena = out->arena;
	const char *parent = path_parent(arena, part->folder),
		   *files = html_count(arena, (int64_t)part->files, "file");
	const char *name = same(part->folder, ".") ? "(root)"
						   : str_format(arena, "%s%s", path_name(part->folder),
								part->is_loose ? "/*" : "");
	double left = box->x - BOX_WIDTH / 2.0, top = top_of(box);
	html_add(out, "<g class='%s'><title>%s (%s, %s)</title>", part->violations ? "box bad" : "box",
		 part->folder, files, html_count(arena, (int64_t)part->violations, "violation"));
	html_add(out, "<rect x='%.1f' y='%.1f' width='%d' height='%d' rx='7'/>", left, top, BOX_WIDTH,
		 BOX_HEIGHT);
	html_add(out, "<text class='name' x='%.1f' y='%.1f'>%s</text>", box->x, top + 20,
		 fitted(arena, name, 15));
	html_add(out, "<text x='%.1f' y='%.1f'>%s%s%s</text>", box->x, top + 36,
		 same(parent, ".") ? "" : fitted(arena, parent, 18 - strlen(files)),
		 same(parent, ".") ? "" : " · ", files);
	if (part->violations)
		html_add(
			out,
			"<circle cx='%.1f' cy='%.1f' r='10'/><text class='count' x='%.1f' y='%.1f'>%s</text>",
			left + BOX_WIDTH - 3, top + 2, left + BOX_WIDTH - 3, top + 6,
			part->violations > 99 ? "99+" : html_number(arena, (int64_t)part->violations));
	buf_puts(out, "</g>\n");
}

void diagram_add(struct buf *out, const struct architecture *architecture, size_t columns, const char *name)
{
	struct diagram diagram = { out->arena, architecture, architecture->parts.len };
	if (!diagram.count)
		return;
	order_parts(&diagram);
	fill_rows(&diagram, columns);
	add_downward_arrows(&diagram);
	add_heaviest_arrows(&diagram, ARROW_UP, MAX_UPWARD);
	add_heaviest_arrows(&diagram, ARROW_VIOLATING, MAX_VIOLATING);
	arrange_rows(&diagram);

	double width = diagram.width + 2 * MARGIN;
	size_t height = HEADROOM + (diagram.row_count - 1) * ROW_HEIGHT + BOX_HEIGHT + MARGIN;
	html_add(
		out,
		"<svg class='diagram %s' role='img' aria-label='Imports between folders, as in the table below' "
		"width='%.1f' viewBox='%.1f 0 %.1f %zu'><defs>",
		name, width, -width / 2, width, height);
	for (const char *const *kind = WORDS("down", "up", "violating"); *kind; kind++)
		html_add(
			out,
			"<marker id='%s-%s' class='%s' markerUnits='userSpaceOnUse' markerWidth='8' markerHeight='8' "
			"refX='7.5' refY='4' orient='auto-start-reverse'><polygon points='0,0 8,4 0,8'/></marker>",
			name, *kind, *kind);
	buf_puts(out, "</defs>\n");
	for (size_t part = 0; part < diagram.count; part++)
		draw_box(out, &diagram.boxes[part], &architecture->parts.items[part]);
	vec_each(arrow, &diagram.arrows)
		draw_arrow(out, &diagram, arrow, name);
	buf_puts(out, "</svg>\n");
}
