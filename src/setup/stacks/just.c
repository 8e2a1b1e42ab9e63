/* just. */
#include "base/path.h"
#include "setup/detect_task.h"

#define JUSTFILES "{justfile,Justfile,JUSTFILE,.justfile}"
#define MAX_GROWTH 16

/* Fills in the variables that are plain strings. */
static struct str expand(const struct part *part, struct str text)
{
	struct regex *assignment = part_regex(part, "^(?:export +)?(\\w+) *:= *[\"']([^\"'\\n]*)[\"']\\s*$");
	struct table values = { 0 };
	for (struct regex_match match = { 0 }; regex_next(assignment, text, &match);)
		*table_put(part->arena, &values, match.groups[1]) = str_dup(part->arena, match.groups[2]);

	struct regex *reference = part_regex(part, "\\{\\{ *(\\w+) *\\}\\}");
	struct buf out = { .arena = part->arena };
	size_t done = 0;
	for (struct regex_match match = { 0 };
	     out.len < MAX_GROWTH * text.len && regex_next(reference, text, &match);) {
		const char *value = table_get(&values, match.groups[1]);
		if (!value)
			continue;
		size_t start = (size_t)(match.groups[0].ptr - text.ptr);
		buf_add(&out, str_drop(str_take(text, start), done));
		buf_puts(&out, value);
		done = start + match.groups[0].len;
	}
	buf_add(&out, str_drop(text, done));
	return buf_str(&out);
}

/* The recipe that `line` opens; NULL if it opens none, or one that needs arguments. */
static const char *read_header(struct part *part, struct str line)
{
	struct regex *header = part_regex(part, "^@?([\\w-]+)((?:\"[^\"]*\"|'[^']*'|[^:])*+):(?!=)([^#]*)");
	struct regex_match match = { 0 };
	if (!regex_next(header, line, &match))
		return NULL;
	struct str parameters =
		regex_replace(part->arena, part_regex(part, "\"[^\"]*\"|'[^']*'"), match.groups[2], "");
	if (regex_test(part_regex(part, "\\s[+$]*[\\w-]++(?!=)"), parameters))
		return NULL;
	const char *name = str_dup(part->arena, match.groups[1]);
	task_define(part, name)->also = part_captures(part, "([\\w-]+)", match.groups[3]);
	return name;
}

static bool read_just(struct part *part)
{
	if (!task_runner_belongs(part))
		return false;
	struct str rest = expand(part, part_read_manifest(part, part_find(part, JUSTFILES).items[0]));
	const char *recipe = NULL;
	bool asks = false;
	for (struct str line; part->tasks.len <= MAX_TASKS && str_next_line(&rest, &line);) {
		if (!line.len || line.ptr[0] == '#')
			continue;
		if (line.ptr[0] == '[') {
			asks |= str_contains(line, "confirm");
		} else if (line.ptr[0] != ' ' && line.ptr[0] != '\t') {
			recipe = read_header(part, line);
			if (recipe && asks)
				task_add_line(part, recipe, str_of("read -p confirm"));
			asks = false;
		} else if (recipe) {
			task_add_line(part, recipe, line);
		}
	}
	part->run_task = "just ";
	part_label(part, "just");
	return true;
}

static void propose_just(struct part *part)
{
	if (!task_runner_has_neighbour(part) || path_find_program(part->arena, "just"))
		task_propose_all(part);
	else
		part_note(part, "the justfile was left out: just is not installed");
}

const struct stack stack_just = {
	.name = "just",
	.manifests = JUSTFILES,
	.read = read_just,
	.propose = propose_just,
	.calls = "\\bjust\\s(.*)",
	.only_runs_tasks = true,
};
