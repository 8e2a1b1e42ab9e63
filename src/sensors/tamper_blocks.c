/* Where each test of a file starts and ends, without a parser. The trace sensor asks too. */
#include "sensors/tamper_scan.h"

#define MAX_LINES_ABOVE 200

static size_t indent_at(struct str code, size_t start)
{
	size_t end = start;
	while (end < code.len && (code.ptr[end] == ' ' || code.ptr[end] == '\t'))
		end++;
	return end - start;
}

/* The first character of the line that starts at `start`; a newline if it is blank. */
static char first_at(struct str code, size_t start)
{
	size_t at = start + indent_at(code, start);
	return at < code.len ? code.ptr[at] : '\n';
}

static int depth_change(struct str code)
{
	int change = 0;
	for (size_t i = 0; i < code.len; i++)
		change += (code.ptr[i] == '(' || code.ptr[i] == '{') -
			  (code.ptr[i] == ')' || code.ptr[i] == '}');
	return change;
}

/* Open brackets or deeper indentation mark a block in every language here, and need no parser. */
static size_t block_end(struct str code, size_t start, size_t name_end, size_t indent)
{
	size_t end = line_end(code, name_end);
	int depth = depth_change(str_between(code, start, end));
	for (size_t next = end + 1; next < code.len; next = line_end(code, next) + 1) {
		char first = first_at(code, next);
		if (first == '\n' || first == '#')
			continue;
		if (depth <= 0 && indent_at(code, next) <= indent && first != '{' &&
		    !str_starts(str_drop(code, next + indent), "rescue") &&
		    !str_starts(str_drop(code, next + indent), "ensure\n"))
			break;
		end = line_end(code, next);
		depth += depth_change(str_between(code, next, end));
	}
	return end;
}

/* Decorators and attributes belong to the test: they hold its cases. */
static size_t block_start(struct str code, size_t start, size_t indent, size_t floor)
{
	size_t at = floor + line_start(str_drop(code, floor), start - floor);
	for (int lines = 0; at > floor && lines < MAX_LINES_ABOVE; lines++) {
		at = floor + line_start(str_drop(code, floor), at - 1 - floor);
		char first = first_at(code, at);
		if (first == '\n' || indent_at(code, at) > indent || strchr(")]", first))
			continue;
		if (indent_at(code, at) < indent || !strchr("@[#", first))
			break;
		start = at;
	}
	return start;
}

static struct str name_in(const struct regex_match *match)
{
	for (size_t i = 1; i < REGEX_MAX_GROUPS; i++)
		if (match->groups[i].ptr)
			return match->groups[i];
	return match->groups[0];
}

size_t scan_block_end(struct str code, size_t place)
{
	size_t start = line_start(code, place), end = block_end(code, start, start, indent_at(code, start));
	for (int lines = 0;
	     end < code.len && lines < MAX_LINES_ABOVE && strchr("@[#\n", first_at(code, start)); lines++) {
		start = end + 1;
		end = first_at(code, start) == '\n' ? line_end(code, start)
						    : block_end(code, start, start, indent_at(code, start));
	}
	return end;
}

void scan_find_tests(struct scan *scan, struct scan_file *file, enum side side, struct regex *declaration)
{
	const struct source *source = &file->sources[side];
	struct str code = source->code;
	struct regex_match match = { 0 };
	size_t floor = 0;
	for (bool found = regex_next(declaration, code, &match); found;) {
		size_t start = source_offset(source, match.groups[0]);
		struct str name = source_view(source, source->bare, name_in(&match));
		found = regex_next(declaration, code, &match);
		size_t limit = found ? source_offset(source, match.groups[0]) : code.len;
		size_t indent = indent_at(code, floor + line_start(str_drop(code, floor), start - floor));
		size_t body = source_offset(source, name) + name.len,
		       end = block_end(str_take(code, limit), start, body, indent);
		if (name.len >= 2 && strchr("'\"`", name.ptr[0]))
			name = str_between(name, 1, name.len - 1);

		struct item *test = arena_new(scan->arena, struct item);
		*test = (struct item){
			file, str_between(source->bare, block_start(code, start, indent, floor), end), name,
			words_hash(name), words_hash(str_between(source->bare, body, end))
		};
		vec_push(scan->arena, &file->tests[side], test);
		floor = end;
	}
}
