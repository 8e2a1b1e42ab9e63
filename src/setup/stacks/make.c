/* Make. The makefile is read as text, since even `make -n` executes parts of it. */
#include "setup/detect_task.h"

#define COMPILED "**/*.{c,cc,cpp}"
#define MAX_EXPANSION_DEPTH 8
#define MAX_LINE_SIZE 8192
#define MAX_EXPANSIONS 1000 /* in one line */

struct makefile {
	struct part *part;
	struct table variables; /* each a `struct str` */
	struct strings targets; /* of the rule being read */
};

/* Fills in plain variables; functions and unknown names stay as they are. */
static void expand_into(struct buf *out, const struct makefile *makefile, struct str text, int depth,
			int *count)
{
	struct regex *reference = part_regex(makefile->part, "\\$[({](\\w+)[)}]");
	size_t done = 0;
	for (struct regex_match match = { 0 };
	     out->len < MAX_LINE_SIZE && ++*count < MAX_EXPANSIONS && regex_next(reference, text, &match);) {
		const struct str *value = table_get(&makefile->variables, match.groups[1]);
		if (!value || depth == MAX_EXPANSION_DEPTH)
			continue;
		size_t start = (size_t)(match.groups[0].ptr - text.ptr);
		buf_add(out, str_drop(str_take(text, start), done));
		expand_into(out, makefile, *value, depth + 1, count);
		done = start + match.groups[0].len;
	}
	buf_add(out, str_drop(text, done));
}

static struct str expand(const struct makefile *makefile, struct str text)
{
	struct buf out = { .arena = makefile->part->arena };
	int count = 0;
	expand_into(&out, makefile, text, 0, &count);
	return buf_str(&out);
}

static void read_variables(struct makefile *makefile, struct str text)
{
	struct part *part = makefile->part;
	struct regex *assignment =
		part_regex(part, "^ *(?:(?:export|override) +)?(\\w+)[ \\t]*([:?+]*)=(.*)");
	for (struct regex_match match = { 0 }; regex_next(assignment, text, &match);) {
		void **slot = table_put(part->arena, &makefile->variables, match.groups[1]);
		const struct str *old = *slot;
		if (old && str_is(match.groups[2], "?"))
			continue;
		struct str *value = arena_new(part->arena, struct str);
		*value = str_trim(match.groups[3]);
		if (old && str_is(match.groups[2], "+"))
			*value = str_of(str_format(part->arena, "%.*s %.*s",
						   STR_ARG(str_take(*old, MAX_LINE_SIZE)), STR_ARG(*value)));
		*slot = value;
	}
}

static void add_recipe_line(struct makefile *makefile, struct str line)
{
	if (str_starts(str_trim(line), "$(info "))
		return;
	line = expand(makefile, line);
	vec_each(target, &makefile->targets)
		task_add_line(makefile->part, *target, line);
}

static void read_rule(struct makefile *makefile, struct str line)
{
	struct part *part = makefile->part;
	struct regex_match match = { 0 };
	if (!regex_next(part_regex(part, "^([^:=#]++)::?+([^=;#]*+)(?:;(.*)|#.*)?$"), expand(makefile, line),
			&match))
		return;
	struct strings prerequisites = part_captures(part, "(\\S+)", match.groups[2]);
	makefile->targets = part_captures(part, "(\\S+)", match.groups[1]);
	vec_each(target, &makefile->targets)
		strings_add_all(part->arena, &task_define(part, *target)->also, &prerequisites);
	if (match.groups[3].ptr)
		add_recipe_line(makefile, match.groups[3]);
}

/* Make's built-in rules compile what the makefile only names. */
static void add_implicit_rules(struct part *part)
{
	struct strings named = { 0 };
	vec_each(task, &part->tasks)
		strings_add_all(part->arena, &named, &task->also);
	strings_sort(&named);
	vec_each(name, &named)
		if (part->tasks.len <= MAX_TASKS &&
		    (str_ends(str_of(*name), ".o") || part_has(part, str_format(part->arena, "%s.c", *name))))
			task_add_line(part, *name, str_of("$(CC) -o $@ $<"));
}

static struct str read_with_includes(const struct part *part)
{
	struct buf text = { .arena = part->arena };
	struct str main = part_read_manifest(part, part_has(part, "GNUmakefile") ? "GNUmakefile"
						   : part_has(part, "makefile")	 ? "makefile"
										 : "Makefile");
	buf_add_indented(&text, "", main);
	struct strings includes = part_captures(part, "^-?include +([\\w./*-]+)", main);
	vec_each(pattern, &includes) {
		struct strings names = part_find(part, *pattern);
		vec_each(name, &names)
			buf_add_indented(&text, "", part_read_manifest(part, *name));
	}
	return regex_replace(part->arena, part_regex(part, "\\\\\\n"), buf_str(&text), " ");
}

static bool read_make(struct part *part)
{
	if (!task_runner_belongs(part))
		return false;
	struct makefile makefile = { .part = part };
	struct str rest = read_with_includes(part);
	if (part_beside(part, &stack_cmake) && regex_test(part_regex(part, "\\$[({](?:CC|CXX)[)}]"), rest)) {
		part_note(part, "the makefile was left out: CMake builds the same sources");
		return false;
	}
	read_variables(&makefile, rest);
	for (struct str line; part->tasks.len <= MAX_TASKS && str_next_line(&rest, &line);) {
		if (str_skip(&line, "\t"))
			add_recipe_line(&makefile, line);
		else
			read_rule(&makefile, line);
	}
	add_implicit_rules(part);
	part->run_task = "make ";
	if (part_find(part, COMPILED).len)
		part_label(part, part_find(part, "**/*.{cc,cpp}").len ? "C++" : "C");
	part_label(part, "Make");
	return true;
}

/* What a bare `make` builds, if that is compiled code. */
static const char *compiling_default(const struct part *part)
{
	if (!part_find(part, COMPILED).len)
		return NULL;
	vec_each(task, &part->tasks)
		if (task->name[0] != '.' && !strpbrk(task->name, "%$"))
			return same(task->name, "all") || part_matches(part, "\\s-o\\s", task->body)
				       ? task->name
				       : NULL;
	return NULL;
}

/* A first target `test` that compiles its program is no build as well. */
static bool is_proposed(const struct part *part, const char *target)
{
	vec_each(proposal, &part->proposals)
		if (str_ends(str_of(proposal->command.run), str_format(part->arena, "make %s", target)))
			return true;
	return false;
}

static void propose_make(struct part *part)
{
	task_propose_all(part);
	if (task_runner_has_neighbour(part))
		return;
	/* GNU's names. Beside another stack, they tend to mean "everything". */
	task_propose(part, "test", "check");
	const char *target = compiling_default(part);
	if (target && !is_proposed(part, target))
		task_propose(part, "build", target);
}

const struct stack stack_make = {
	.name = "make",
	.manifests = "{Makefile,makefile,GNUmakefile}",
	.read = read_make,
	.propose = propose_make,
	.calls = "(?:\\bmake|\\$[({]MAKE[)}])\\s(.*)",
	.only_runs_tasks = true,
};
