/* Walks the syntax tree. Every branch is taken; where branches meet, all that either could leave is kept. */
#include "base/clock.h"
#include "base/file.h"
#include "shell/machine.h"

#define MAX_BYTES (64 * MB)
#define STEPS_PER_LOOK_AT_CLOCK 256
#define MAX_DIRS 8
#define MAX_ITERATIONS 64
#define MAX_TREE_DEPTH (6 * SHELL_MAX_DEPTH) /* a level of the source is several of the tree */

void machine_give_up(struct machine *machine, const char *why)
{
	if (machine->effects.problem)
		return;
	machine->effects.problem = why;
	machine->effects.past_limit = true;
}

bool machine_step(struct machine *machine, size_t bytes)
{
	machine->bytes += bytes;
	if (machine->bytes > MAX_BYTES)
		machine_give_up(machine, "it expands to more than 64 MB");
	if (++machine->steps % STEPS_PER_LOOK_AT_CLOCK == 0 && clock_ms() > machine->context->deadline)
		machine_give_up(machine, "working out what it does takes too long");
	return !machine->effects.problem;
}

struct place place_merge(struct machine *machine, struct place a, struct place b)
{
	if (a.unreachable != b.unreachable)
		return a.unreachable ? b : a;
	a.work = a.work < b.work ? a.work : b.work;
	if (a.dirs.items == b.dirs.items)
		return a;
	struct strings dirs = { 0 };
	strings_add_all(machine->arena, &dirs, &a.dirs);
	vec_each(dir, &b.dirs)
		strings_add_new(machine->arena, &dirs, *dir);
	a.dirs = dirs.len <= MAX_DIRS
			 ? dirs
			 : strings_of(machine->arena, WORDS(value_hole(machine, str_of("$PWD"), NULL)));
	return a;
}

static struct place afterwards(struct machine *machine, struct outcome outcome)
{
	return place_merge(machine, outcome.ok, outcome.failed);
}

static struct outcome at(struct place place, const struct stream *output)
{
	return (struct outcome){ place, place, output };
}

static const struct stream *concatenate(struct machine *machine, const struct stream *first,
					const struct stream *second)
{
	if (!first || !second)
		return first ? first : second;
	struct stream *both = arena_new(machine->arena, struct stream);
	*both = (struct stream){ .by = second->by, .from = second->from, .after = first };
	if (first->text && second->text && strlen(first->text) < 4 * KB)
		both->text = str_format(machine->arena, "%s%s", first->text, second->text);
	return both;
}

/* Runs the traps set since `mark`, both where they were set and where the shell ends. */
static void spring_traps(struct machine *machine, size_t mark, struct outcome end)
{
	end.ok.unreachable = end.failed.unreachable = false;
	for (size_t i = mark; i < machine->traps.len && machine_step(machine, 0); i++) {
		struct trap trap = machine->traps.items[i];
		evaluate_text(machine, trap.code, place_merge(machine, trap.place, end.ok), NULL);
	}
	machine->traps.len = mark;
}

struct outcome evaluate_apart(struct machine *machine, const struct statement *statement, struct place place,
			      const struct stream *input)
{
	size_t mark = machine->history.len, traps = machine->traps.len;
	bool exits_on_error = machine->exits_on_error;
	struct outcome inner = evaluate(machine, statement, place, input), outcome = at(place, inner.output);
	spring_traps(machine, traps, inner);
	variables_restore(machine, mark);
	machine->exits_on_error = exits_on_error;
	enum work_state work = afterwards(machine, inner).work;
	outcome.ok.work = outcome.failed.work = work < place.work ? work : place.work;
	return outcome;
}

static struct outcome evaluate_list(struct machine *machine, const struct statement *list, struct place place,
				    const struct stream *input)
{
	struct outcome outcome = at(place, NULL);
	vec_each(child, &list->children) {
		const struct stream *so_far = outcome.output;
		outcome = (*child)->in_background ? evaluate_apart(machine, *child, place, input)
						  : evaluate(machine, *child, place, input);
		outcome.output = concatenate(machine, so_far, outcome.output);
		bool failure_exits =
			machine->exits_on_error && (*child)->kind == STATEMENT_SIMPLE && !(*child)->negated;
		place = failure_exits ? outcome.ok : afterwards(machine, outcome);
	}
	return outcome;
}

static struct outcome evaluate_chain(struct machine *machine, const struct statement *chain,
				     struct place place, const struct stream *input)
{
	struct outcome outcome = evaluate(machine, chain->children.items[0], place, input);
	size_t mark = machine->history.len;
	for (size_t i = 1; i < chain->children.len; i++) {
		const struct statement *link = chain->children.items[i];
		struct outcome next =
			evaluate(machine, link, link->after_failure ? outcome.failed : outcome.ok, input);
		outcome.ok = link->after_failure ? place_merge(machine, outcome.ok, next.ok) : next.ok;
		outcome.failed =
			link->after_failure ? next.failed : place_merge(machine, outcome.failed, next.failed);
		outcome.output = concatenate(machine, outcome.output, next.output);
	}
	variables_blur(machine, mark);
	return outcome;
}

static struct outcome evaluate_pipeline(struct machine *machine, const struct statement *pipeline,
					struct place place, const struct stream *input)
{
	static const struct stream silence = { .text = "" };
	struct outcome outcome = at(place, input);
	vec_each(child, &pipeline->children) {
		outcome = evaluate_apart(machine, *child, outcome.ok, input);
		input = outcome.output ? outcome.output : &silence;
	}
	return outcome;
}

static struct outcome evaluate_if(struct machine *machine, const struct statement *statement,
				  struct place place, const struct stream *input)
{
	size_t mark = machine->history.len, i = 0;
	struct place end = place;
	end.unreachable = true;
	const struct stream *output = NULL;
	for (; i < statement->children.len; i += 2) {
		struct outcome first = evaluate(machine, statement->children.items[i], place, input);
		output = concatenate(machine, output, first.output);
		if (i + 1 == statement->children.len) {
			place = afterwards(machine, first);
			break;
		}
		struct outcome body = evaluate(machine, statement->children.items[i + 1], first.ok, input);
		output = concatenate(machine, output, body.output);
		end = place_merge(machine, afterwards(machine, body), end);
		place = first.failed;
	}
	variables_blur(machine, mark);
	return at(place_merge(machine, place, end), output);
}

static struct outcome evaluate_while(struct machine *machine, const struct statement *loop,
				     struct place place, const struct stream *input)
{
	size_t mark = machine->history.len;
	struct outcome condition = evaluate(machine, loop->children.items[0], place, input);
	struct outcome body = evaluate(machine, loop->children.items[1], condition.ok, input);
	variables_blur(machine, mark);
	return at(place_merge(machine, condition.failed, afterwards(machine, body)), body.output);
}

static struct outcome evaluate_for(struct machine *machine, const struct statement *loop, struct place place,
				   const struct stream *input)
{
	struct strings values = { 0 };
	vec_each(word, &loop->words)
		expand_word(machine, word, place, &values);
	if (values.len > MAX_ITERATIONS)
		values = strings_of(machine->arena, WORDS(value_any_of(machine, loop->name, values)));
	const struct stream *output = NULL;
	vec_each(value, &values) {
		variable_set(machine, loop->name, *value);
		struct outcome body = evaluate(machine, loop->children.items[0], place, input);
		/* `continue` and `break` end the body, not the script. */
		struct place next = afterwards(machine, body);
		place = next.unreachable ? place : next;
		output = concatenate(machine, output, body.output);
	}
	return at(place, output);
}

static struct outcome evaluate_case(struct machine *machine, const struct statement *statement,
				    struct place place, const struct stream *input)
{
	size_t mark = machine->history.len;
	struct outcome outcome = at(place, NULL);
	vec_each(word, &statement->words)
		expand_to_one(machine, word, place);
	vec_each(child, &statement->children) {
		struct outcome branch = evaluate(machine, *child, place, input);
		outcome = at(place_merge(machine, outcome.ok, afterwards(machine, branch)),
			     concatenate(machine, outcome.output, branch.output));
	}
	variables_blur(machine, mark);
	return outcome;
}

static struct outcome evaluate_by_kind(struct machine *machine, const struct statement *statement,
				       struct place place, const struct stream *input)
{
	switch (statement->kind) {
	case STATEMENT_SIMPLE:
		return evaluate_simple(machine, statement, place, input);
	case STATEMENT_LIST:
		return evaluate_list(machine, statement, place, input);
	case STATEMENT_CHAIN:
		return evaluate_chain(machine, statement, place, input);
	case STATEMENT_PIPELINE:
		return evaluate_pipeline(machine, statement, place, input);
	case STATEMENT_SUBSHELL:
		return evaluate_apart(machine, statement->children.items[0], place, input);
	case STATEMENT_IF:
		return evaluate_if(machine, statement, place, input);
	case STATEMENT_WHILE:
		return evaluate_while(machine, statement, place, input);
	case STATEMENT_FOR:
		return evaluate_for(machine, statement, place, input);
	case STATEMENT_FUNCTION:
		variable_change(machine, statement->name)->function = statement->children.items[0];
		return at(place, NULL);
	case STATEMENT_CASE:
	case STATEMENT_EXPRESSION:
		break;
	}
	return evaluate_case(machine, statement, place, input);
}

struct outcome evaluate(struct machine *machine, const struct statement *statement, struct place place,
			const struct stream *input)
{
	if (machine->tree_depth >= MAX_TREE_DEPTH)
		machine_give_up(machine, "it is nested deeper than 64 levels");
	if (!machine_step(machine, 0))
		return at(place, NULL);
	machine->tree_depth++;
	struct outcome outcome =
		evaluate_by_kind(machine, statement, place, redirect_input(machine, statement, place, input));
	outcome.output = redirect_output(machine, statement, place, outcome.output);
	machine->tree_depth--;
	return statement->negated ? (struct outcome){ outcome.failed, outcome.ok, outcome.output } : outcome;
}

struct outcome evaluate_text(struct machine *machine, const char *code, struct place place,
			     const struct stream *input)
{
	if (!machine_step(machine, strlen(code)))
		return at(place, NULL);
	struct script script = shell_parse(machine->arena, str_of(code));
	if (script.body)
		return evaluate(machine, script.body, place, input);
	machine->effects.problem =
		script.past_limit ? script.problem
				  : str_format(machine->arena, "%s on line %d", script.problem, script.line);
	machine->effects.past_limit = script.past_limit;
	return at(place, NULL);
}

void evaluate_in_child(struct machine *machine, struct run *run, const char *code, struct strings positional)
{
	struct strings outer_positional = machine->positional;
	size_t mark = machine->history.len, exports = machine->exports.len, traps = machine->traps.len;
	bool exits_on_error = machine->exits_on_error;
	machine->positional = positional;
	machine->exits_on_error = false;
	machine->process++;
	vec_each(entry, &run->env) {
		struct str name, value;
		str_cut(str_of(*entry), "=", &name, &value);
		variable_set(machine, name, value.ptr);
		variable_find(machine, name)->exported = true;
		strings_add(machine->arena, &machine->exports, *entry);
	}
	note_unseen_code(machine, run, code);
	struct outcome outcome = evaluate_text(machine, code, run->place, run->input);
	spring_traps(machine, traps, outcome);
	run->outcome.output = outcome.output;
	if (afterwards(machine, outcome).work == WORK_RESTORED)
		run->outcome.ok.work = run->outcome.failed.work = WORK_RESTORED;
	machine->process--;
	machine->exits_on_error = exits_on_error;
	machine->positional = outer_positional;
	machine->exports.len = exports;
	variables_restore(machine, mark);
}

struct effects effects_of(struct arena *arena, struct str command, const struct effect_context *context)
{
	struct machine machine = { .arena = arena, .context = context };
	struct place start = { .dirs = strings_of(arena, WORDS(context->cwd)), .work = WORK_AS_IS };
	if (command.len > SHELL_MAX_SIZE)
		machine_give_up(&machine, "it is longer than 1 MB");
	else if (command.len && memchr(command.ptr, '\0', command.len))
		machine.effects.problem = "it holds a NUL character";
	else
		spring_traps(&machine, 0, evaluate_text(&machine, str_dup(arena, command), start, NULL));
	return machine.effects;
}
