/* Shell variables and functions. Every change is recorded, so that a subshell's can be taken back. */
#include <stdlib.h>

#include "shell/machine.h"

struct variable *variable_find(struct machine *machine, struct str name)
{
	return table_get(&machine->variables, name);
}

struct variable *variable_change(struct machine *machine, struct str name)
{
	struct variable *variable = variable_find(machine, name);
	if (!variable) {
		variable = arena_new(machine->arena, struct variable);
		variable->name = name;
		*table_put(machine->arena, &machine->variables, name) = variable;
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
		*earlier->variable = earlier->was;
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
