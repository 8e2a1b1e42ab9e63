/* Simple commands: assignments, functions, and the choice of a handler for a program. */
#include "base/path.h"
#include "shell/machine.h"

#define MAX_FEEDERS 16
#define MAX_EXPORTS 32

static void add_feeders(struct machine *machine, struct invocation *invocation, const struct stream *stream,
			size_t *room)
{
	if (!stream || !*room)
		return;
	--*room;
	add_feeders(machine, invocation, stream->from, room);
	add_feeders(machine, invocation, stream->after, room);
	if (stream->by)
		vec_push(machine->arena, &invocation->feeders, stream->by);
}

/* `psql -f x.sql` reads what an earlier command of the line wrote there. */
static const char *input_text(struct machine *machine, const struct run *run)
{
	const char *text = run->input ? run->input->text : NULL;
	for (size_t i = 0; !text && machine->written.len && i < run->args.len; i++)
		text = recall_text(machine, run->place, run->args.items[i]);
	return text;
}

static const struct invocation *describe(struct machine *machine, const struct run *run)
{
	struct arena *arena = machine->arena;
	struct invocation *invocation = arena_new(arena, struct invocation);
	const char *text = input_text(machine, run);
	*invocation = (struct invocation){
		.program = value_display(machine, run->program),
		.path = value_display(machine, run->words.items[0]),
		.input = str_of(text ? value_display(machine, text) : ""),
		.elsewhere = machine->site.remote,
		.source = run->source,
	};
	size_t room = MAX_FEEDERS;
	add_feeders(machine, invocation, run->input, &room);
	vec_each(arg, &run->args) {
		strings_add(arena, &invocation->args, value_display(machine, *arg));
		const char *at = *arg, *end;
		for (const struct hole *hole; (hole = value_next_hole(machine, &at, &end)); at = end)
			add_feeders(machine, invocation, hole->stream, &room);
	}
	struct strings exports =
		words_after(machine->exports,
			    machine->exports.len > MAX_EXPORTS ? machine->exports.len - MAX_EXPORTS : 0);
	vec_each(entry, &exports)
		strings_add(arena, &invocation->env, value_display(machine, *entry));
	vec_each(entry, &run->env)
		strings_add(arena, &invocation->env, value_display(machine, *entry));
	return invocation;
}

/* "prisma" for "node_modules/.bin/prisma" and "prisma@5", and "python" for "python3.12". */
static const char *program_of(struct arena *arena, const char *word)
{
	struct str name = str_of(path_name(word));
	if (name.len > 1 && str_cut(str_drop(name, 1), "@", NULL, NULL))
		name.len = 1 + strcspn(name.ptr + 1, "@");
	struct str version = name;
	if (str_skip(&version, "python") && strspn(version.ptr, "0123456789.") == version.len)
		name.len -= version.len;
	return name.ptr[name.len] ? str_dup(arena, name) : name.ptr;
}

static bool run_handler(struct machine *machine, struct run *run)
{
	static const struct handler *const tables[] = {
		builtin_handlers, git_handlers,	 printer_handlers,     file_handlers,  copy_handlers,
		search_handlers,  find_handlers, interpreter_handlers, remote_handlers
	};
	for (size_t i = 0; i < COUNT_OF(tables); i++) {
		for (const struct handler *handler = tables[i]; handler->handle; handler++) {
			if (!str_among(str_of(run->program), handler->names))
				continue;
			handler->handle(machine, run);
			return true;
		}
	}
	return false;
}

static void run_stood_for(struct machine *machine, struct run *run)
{
	struct strings lines = { 0 };
	if (machine->context->expand && !machine->site.remote)
		machine->context->expand(run->effect->invocation, &lines, machine->context->data);
	vec_each(line, &lines)
		evaluate_in_child(machine, run, *line, (struct strings){ 0 });
}

static bool asks_for_help(const struct run *run)
{
	return run->args.len == 1 && words_have(WORDS("--help", "--version"), run->args.items[0]);
}

/* A program that is one of several, such as "$tool" after an `if`, is each of them. */
static bool run_each_choice(struct machine *machine, struct run *run)
{
	const char *word = run->words.items[0], *at = word, *end;
	const struct hole *hole = word[0] == HOLE_OPEN ? value_next_hole(machine, &at, &end) : NULL;
	struct strings choices = { 0 };
	if (!hole || *end || !hole->stream || !hole->stream->exact ||
	    !stream_lines(machine, hole->stream, &choices))
		return false;
	vec_each(choice, &choices) {
		struct strings words = { 0 };
		struct str rest = str_of(*choice);
		for (struct str field; str_next(&rest, ' ', &field);)
			strings_add(machine->arena, &words, str_dup(machine->arena, field));
		strings_add_all(machine->arena, &words, &run->args);
		run_inner(machine, run, words);
	}
	return true;
}

static void run_program(struct machine *machine, struct run *run)
{
	run->outcome = (struct outcome){ run->place, run->place };
	if (machine->depth >= SHELL_MAX_DEPTH)
		machine_give_up(machine, "it is nested deeper than 64 levels");
	if (!run->words.len || !machine_step(machine, run->words.len * sizeof(char *)))
		return;
	run->program = program_of(machine->arena, run->words.items[0]);
	run->args = words_after(run->words, 1);
	const struct invocation *invocation = describe(machine, run);
	run->effect =
		effect_add(machine, run->source, (struct effect){ EFFECT_RUN, .invocation = invocation });
	if (strchr(run->words.items[0], '/') && !machine->site.remote)
		run->effect->path = target_single(machine, run->place, run->words.items[0]);
	run->output = arena_new(machine->arena, struct stream);
	*run->output = (struct stream){ .by = invocation, .from = run->input };
	run->outcome.output = run->output;

	const struct effect *cause = machine->cause;
	machine->cause = run->effect;
	machine->depth++;
	if (!asks_for_help(run) && !run_each_choice(machine, run) && !run_written_script(machine, run) &&
	    !run_wrapper(machine, run) && !run_handler(machine, run))
		run_stood_for(machine, run);
	machine->depth--;
	machine->cause = cause;
}

void run_inner(struct machine *machine, struct run *outer, struct strings words)
{
	if (!words.len)
		return;
	struct run inner = { .words = words,
			     .env = outer->env,
			     .source = outer->source,
			     .place = outer->place,
			     .input = outer->input };
	outer->effect->kind = EFFECT_WRAP;
	run_program(machine, &inner);
	outer->outcome.output = inner.outcome.output;
	outer->outcome.ok.work = inner.outcome.ok.work;
	outer->outcome.failed.work = inner.outcome.failed.work;
}

void run_perhaps(struct machine *machine, struct run *outer, struct strings words)
{
	size_t first = machine->effects.list.len;
	run_inner(machine, outer, words);
	outer->effect->kind = EFFECT_RUN;
	if (first < machine->effects.list.len)
		machine->effects.list.items[first]->perhaps = true;
}

static void assign(struct machine *machine, const struct assignment *assignment, struct place place)
{
	struct strings values = { 0 },
		       before = assignment->appends ? variable_values(machine, assignment->name) : values;
	const struct part *first = assignment->value.parts.len ? assignment->value.parts.items : NULL;
	if (assignment->subscript)
		expand_to_one(machine, assignment->subscript, place);
	if (first && first->kind == PART_ARRAY) {
		strings_add_all(machine->arena, &values, &before);
		machine_step(machine, before.len * sizeof(char *));
		vec_each(element, &first->operands)
			expand_word(machine, element, place, &values);
	} else {
		const char *value = expand_to_one(machine, &assignment->value, place);
		if (assignment->appends && machine_step(machine, before.len ? strlen(before.items[0]) : 0))
			value = str_format(machine->arena, "%s%s", before.len ? before.items[0] : "", value);
		if (!assignment->subscript)
			strings_add(machine->arena, &values, value);
	}
	variable_set(machine, assignment->name, NULL);
	variable_find(machine, assignment->name)->values = values;
}

static struct outcome call_function(struct machine *machine, const struct statement *body,
				    const struct run *run)
{
	struct strings positional = machine->positional;
	if (machine->depth >= SHELL_MAX_DEPTH)
		machine_give_up(machine, "its functions call each other more than 64 deep");
	machine->positional = run->words;
	machine->depth++;
	struct outcome outcome = evaluate(machine, body, run->place, run->input);
	machine->depth--;
	machine->positional = positional;
	/* `return` ends the function, not the script. */
	struct place end = place_merge(machine, outcome.ok, outcome.failed);
	outcome.ok = outcome.failed = end.unreachable ? run->place : end;
	return outcome;
}

struct outcome evaluate_simple(struct machine *machine, const struct statement *statement, struct place place,
			       const struct stream *input)
{
	struct run run = { .source = statement->source, .place = place, .input = input };
	vec_each(word, &statement->words) {
		/* The arguments of these are assignments, which are not split. */
		if (run.words.len &&
		    str_among(str_of(run.words.items[0]), "export local declare readonly typeset"))
			strings_add(machine->arena, &run.words, expand_to_one(machine, word, place));
		else
			expand_word(machine, word, place, &run.words);
	}
	vec_each(assignment, &statement->assignments) {
		if (!run.words.len)
			assign(machine, assignment, place);
		else
			strings_add(machine->arena, &run.env,
				    str_format(machine->arena, "%.*s=%s", STR_ARG(assignment->name),
					       expand_to_one(machine, &assignment->value, place)));
	}
	const struct variable *named =
		run.words.len ? variable_find(machine, str_of(run.words.items[0])) : NULL;
	if (named && named->function)
		return call_function(machine, named->function, &run);
	run_program(machine, &run);
	return run.outcome;
}
