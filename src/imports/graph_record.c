#include "imports/graph_record.h"

#define MORE 0x80U /* on each byte of a number but its last; the other seven bits are digits */

void record_put_number(struct buf *out, uint64_t number)
{
	unsigned char *bytes = (unsigned char *)buf_reserve(out, 10);
	size_t len = 0;
	for (; number >= MORE; number >>= 7)
		bytes[len++] = (unsigned char)(number | MORE);
	bytes[len++] = (unsigned char)number;
	out->len += len;
}

uint64_t record_take_number(struct str *in)
{
	uint64_t number = 0;
	for (unsigned shift = 0; in->len && shift < 64; shift += 7) {
		unsigned char byte = (unsigned char)*in->ptr++;
		in->len--;
		number |= (uint64_t)(byte & ~MORE) << shift;
		if (byte < MORE)
			break;
	}
	return number;
}

void record_put_bytes(struct buf *out, struct str bytes)
{
	record_put_number(out, bytes.len);
	buf_add(out, bytes);
}

struct str record_take_bytes(struct str *in)
{
	size_t len = (size_t)record_take_number(in);
	struct str bytes = str_take(*in, len);
	*in = str_drop(*in, len);
	return bytes;
}

void record_put_text(struct buf *out, const char *text)
{
	record_put_bytes(out, (struct str){ text, text ? strlen(text) + 1 : 0 });
}

const char *record_take_text(struct str *in)
{
	struct str bytes = record_take_bytes(in);
	return bytes.len && !bytes.ptr[bytes.len - 1] ? bytes.ptr : NULL;
}

/* No item takes less than a byte. */
static size_t take_count(struct str *in)
{
	uint64_t count = record_take_number(in);
	return count <= in->len ? (size_t)count : 0;
}

static void put_place(struct buf *out, int line, bool type_only)
{
	record_put_number(out, (uint64_t)line * 2 + type_only);
}

static void take_place(struct str *in, int *line, bool *type_only)
{
	uint64_t place = record_take_number(in);
	*line = (int)(place / 2);
	*type_only = place % 2;
}

void record_put_scan(struct buf *out, const struct scan *scan)
{
	record_put_number(out, scan->imports.len);
	vec_each(import, &scan->imports) {
		record_put_text(out, import->name);
		record_put_text(out, import->member);
		record_put_number(out, (unsigned)import->kind);
		put_place(out, import->line, import->type_only);
	}
	record_put_number(out, scan->declared.len);
	vec_each(name, &scan->declared)
		record_put_text(out, *name);
}

const struct scan *record_scan(struct arena *arena, struct str bytes)
{
	struct scan *scan = arena_new(arena, struct scan);
	scan->imports.len = take_count(&bytes);
	scan->imports.items = arena_alloc(arena, scan->imports.len, sizeof *scan->imports.items);
	vec_each(import, &scan->imports) {
		import->name = str_of(record_take_text(&bytes)).ptr;
		import->member = record_take_text(&bytes);
		import->kind = (int)record_take_number(&bytes);
		take_place(&bytes, &import->line, &import->type_only);
	}
	for (size_t left = take_count(&bytes); left; left--)
		strings_add(arena, &scan->declared, str_of(record_take_text(&bytes)).ptr);
	return scan;
}

void record_put_edges(struct buf *out, const struct graph_edges *edges)
{
	record_put_number(out, edges->len);
	vec_each(edge, edges) {
		record_put_number(out, edge->to == GRAPH_NONE ? 0 : edge->to + 1);
		if (edge->to == GRAPH_NONE)
			record_put_text(out, edge->external);
		put_place(out, edge->line, edge->type_only);
	}
}

struct graph_edges record_edges(struct arena *arena, struct str bytes, size_t file_count)
{
	size_t count = take_count(&bytes);
	struct graph_edges edges = { arena_alloc(arena, count, sizeof *edges.items), count, count };
	vec_each(edge, &edges) {
		uint64_t to = record_take_number(&bytes);
		edge->to = to && to <= file_count ? (size_t)to - 1 : GRAPH_NONE;
		if (edge->to == GRAPH_NONE)
			edge->external = str_of(record_take_text(&bytes)).ptr;
		take_place(&bytes, &edge->line, &edge->type_only);
	}
	return edges;
}
