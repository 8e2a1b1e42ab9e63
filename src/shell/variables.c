/* Shell variables and functions. Every change is recorded, so that a subshell's can be taken back. */
#include <stdlib.h>

#include "shell/machine.h"

#define FIRST_BUCKETS 64

static struct variable **bucket_of(struct machine *machine, struct str name)
{
	uint32_t hash = 2166136261U;
	for (size_t i = 0; i < name.len; i++)
		hash = (hash ^ (unsigned char)name.ptr[i]) * 16777619U;
	return &machine->buckets[hash % machine->bucket_count];
}

static void add_to_bucket(struct machine *machine, struct variable *variable)
{
	struct variable **bucket = bucket_of(machine, variable->name);
	variable->next = *bucket;
	*bucket = variable;
}

static void add_buckets(struct machine *machine)
{
	struct variable **old = machine->buckets;
	size_t count = machine->bucket_count;
	machine->bucket_count = count ? 2 * count : FIRST_BUCKETS;
	machine->buckets = arena_alloc(machine->arena, machine->bucket_count, sizeof *machine->buckets);
	for (size_t i = 0; i < count; i++) {
		for (struct variable *variable = old[i], *next; variable; variable = next) {
			next = variable->next;
			add_to_bucket(machine, variable);
		}
	}
}

struct variable *variable_find(struct machine *machine, struct str name)
{
	struct variable *variable = machine->buckets ? *bucket_of(machine, name) : NULL;
	while (variable && !str_equal(variable->name, name))
		variable = variable->next;
	return variable;
}

struct variable *variable_change(struct machine *machine, struct str name)
{
	struct variable *variable = variable_find(machine, name);
	if (!variable) {
		if (machine->variable_count++ == machine->bucket_count)
			add_buckets(machine);
		variable = arena_new(machine->arena, struct variable);
		variable->name = name;
		add_to_bucket(machine, variable);
	}
	vec_push(machine->arena, &machine->history, { variable, *variable });
	variable->process = machine->process;
	return variable;
}

void variable_set(struct machine *machine, struct str name, const char *value)
{
	struct variable *variable = variable_change(machine, name);
	variable->values = (struct strings){ 0 };
	variable->cleared = !value;
	if (value)
		strings_add(machine->arena, &variable->values, value);
}

/* Only these are sure to be the same in the agent's shell as in its hook. */
static const char *inherited(const struct machine *machine, struct str name)
{
	if (str_is(name, "$") || str_is(name, "RANDOM") || str_is(name, "BASHPID") || str_is(name, "PPID"))
		return "12345";
	if (machine->site.remote)
		return NULL;
	return str_is(name, "HOME")	? getenv("HOME")
	       : str_is(name, "USER")	? getenv("USER")
	       : str_is(name, "TMPDIR") ? getenv("TMPDIR")
					: NULL;
}

struct strings variable_values(struct machine *machine, struct str name)
{
	long number;
	if (str_is(name, "@") || str_is(name, "*"))
		return words_after(machine->positional, 1);
	if (str_to_long(name, &number) && number >= 0) {
		struct strings rest = words_after(machine->positional, (size_t)number);
		rest.len = rest.cap = rest.len > 0;
		return rest;
	}
	const struct variable *variable = variable_find(machine, name);
	if (variable && variable->values.len &&
	    (variable->process == machine->process || (variable->exported && !machine->site.remote)))
		return variable->values;
	const char *value = variable && variable->cleared ? NULL : inherited(machine, name);
	return value ? strings_of(machine->arena, WORDS(value)) : (struct strings){ 0 };
}

void variables_restore(struct machine *machine, size_t mark)
{
	while (machine->history.len > mark) {
		const struct earlier_value *earlier = &machine->history.items[--machine->history.len];
		struct variable *next = earlier->variable->next;
		*earlier->variable = earlier->was;
		earlier->variable->next = next;
	}
}

void variables_blur(struct machine *machine, size_t mark)
{
	for (size_t i = mark; i < machine->history.len && machine_step(machine, 0); i++) {
		struct earlier_value *earlier = &machine->history.items[i];
		struct strings *now = &earlier->variable->values, choices = { 0 };
		if (!earlier->was.values.len || !now->len ||
		    same(earlier->was.values.items[0], now->items[0]))
			continue;
		strings_add_all(machine->arena, &choices, &earlier->was.values);
		strings_add_all(machine->arena, &choices, now);
		const char *source = str_format(machine->arena, "$%.*s", STR_ARG(earlier->variable->name));
		*now = strings_of(machine->arena, WORDS(value_any_of(machine, str_of(source), choices)));
	}
}
