/* The builtins that change where later commands run, or with what. */
#include "base/file.h"
#include "base/path.h"
#include "shell/machine.h"

#define DIR_STACK "dir stack" /* kept as a variable, so that a subshell's is taken back */
#define PREVIOUS_DIR "OLDPWD"

static bool is_sure_to_exist(struct machine *machine, const char *dir)
{
	if (!value_is_plain(dir))
		return value_is_known(dir) || strings_have(&machine->made_dirs, dir);
	vec_each(made, &machine->made_dirs)
		if (path_inside(dir, *made))
			return true;
	return !machine->site.remote && file_is_dir(dir);
}

static const char *last_value(struct machine *machine, const char *name, const char *source)
{
	struct strings values = variable_values(machine, str_of(name));
	return values.len ? values.items[values.len - 1] : value_hole(machine, str_of(source), NULL);
}

static void change_dir(struct machine *machine, struct run *run, const char *dir)
{
	struct place there = place_enter(machine, run->place, dir);
	variable_set(machine, str_of(PREVIOUS_DIR),
		     value_any_of(machine, str_of("$OLDPWD"), run->place.dirs));
	/* The work that was put away may belong to another repository. */
	there.work = there.work > WORK_AS_IS ? WORK_AS_IS : there.work;
	bool sure = true;
	vec_each(entered, &there.dirs)
		sure &= is_sure_to_exist(machine, *entered);
	run->outcome = (struct outcome){ .ok = there, .failed = run->place };
	run->outcome.failed.unreachable |= sure;
}

static void handle_cd(struct machine *machine, struct run *run)
{
	struct strings operands = arguments_scan_leading(machine->arena, run->args, "").operands;
	const char *dir = operands.len ? operands.items[0] : last_value(machine, "HOME", "~");
	change_dir(machine, run,
		   same(dir, "-") ? last_value(machine, PREVIOUS_DIR, "$OLDPWD")
		   : dir[0]	  ? dir
				  : ".");
}

static void handle_pushd(struct machine *machine, struct run *run)
{
	struct strings stack = { 0 }, before = variable_values(machine, str_of(DIR_STACK));
	before = words_after(before, before.len > SHELL_MAX_DEPTH);
	strings_add_all(machine->arena, &stack, &before);
	strings_add(machine->arena, &stack, value_any_of(machine, str_of("$PWD"), run->place.dirs));
	variable_change(machine, str_of(DIR_STACK))->values = stack;
	handle_cd(machine, run);
}

static void handle_popd(struct machine *machine, struct run *run)
{
	const char *dir = last_value(machine, DIR_STACK, "$OLDPWD");
	struct strings *stack = &variable_change(machine, str_of(DIR_STACK))->values;
	stack->len -= stack->len > 0;
	change_dir(machine, run, dir);
}

static void handle_declare(struct machine *machine, struct run *run)
{
	struct arguments arguments = arguments_scan(machine->arena, run->args, "");
	bool exports = same(run->program, "export") || arguments_have(&arguments, "-x");
	vec_each(operand, &arguments.operands) {
		struct str name, value;
		if (str_cut(str_of(*operand), "=", &name, &value))
			variable_set(machine, name, value.ptr);
		struct variable *variable = variable_change(machine, name);
		variable->exported |= exports;
		if (exports && variable->values.len)
			strings_add(machine->arena, &machine->exports,
				    str_format(machine->arena, "%.*s=%s", STR_ARG(name),
					       variable->values.items[0]));
	}
	run->outcome.output = NULL;
}

static void handle_unset(struct machine *machine, struct run *run)
{
	vec_each(name, &run->args) {
		variable_set(machine, str_of(*name), NULL);
		variable_find(machine, str_of(*name))->function = NULL;
	}
}

static void handle_read(struct machine *machine, struct run *run)
{
	bool is_read = same(run->program, "read");
	struct arguments arguments = arguments_scan(
		machine->arena, run->args, is_read ? "-a -d -i -n -N -p -t -u" : "-c -C -d -n -O -s -u");
	struct strings names = arguments.operands;
	const char *array = arguments_value(&arguments, "-a");
	if (array || !names.len)
		names = strings_of(machine->arena, WORDS(array ? array : is_read ? "REPLY" : "MAPFILE"));
	bool whole_lines = names.len == 1 && !arguments_have(&arguments, "-a -u -O");
	vec_each(name, &names) {
		const char *source = str_format(machine->arena, "$%s", *name);
		variable_set(machine, str_of(*name),
			     value_hole(machine, str_of(source), whole_lines ? run->input : NULL));
	}
	run->outcome.output = NULL;
}

static void handle_set(struct machine *machine, struct run *run)
{
	struct arguments arguments = arguments_scan_leading(machine->arena, run->args, "-o");
	if (arguments_have(&arguments, "-e") || same(arguments_value(&arguments, "-o"), "errexit"))
		machine->exits_on_error = true;
	if (arguments.operands.len && arguments.operands.items[0][0] == '+') {
		machine->exits_on_error &=
			!strchr(arguments.operands.items[0], 'e') && !strings_have(&run->args, "errexit");
	} else if (arguments.operands.len) {
		machine->positional = strings_of(machine->arena, WORDS("sh"));
		strings_add_all(machine->arena, &machine->positional, &arguments.operands);
	}
	run->outcome.output = NULL;
}

static void handle_shift(struct machine *machine, struct run *run)
{
	machine->positional = run->args.len ? (struct strings){ 0 } : words_after(machine->positional, 1);
}

static void handle_exit(struct machine *machine, struct run *run)
{
	(void)machine;
	run->outcome.ok.unreachable = run->outcome.failed.unreachable = true;
	run->outcome.output = NULL;
}

static void handle_silent(struct machine *machine, struct run *run)
{
	(void)machine;
	run->outcome.output = NULL;
}

static void handle_eval(struct machine *machine, struct run *run)
{
	const char *code = strings_join(machine->arena, &run->args, " ");
	run->effect->kind = EFFECT_WRAP;
	note_unseen_code(machine, run, code);
	run->outcome = evaluate_text(machine, code, run->place, run->input);
}

/* The action is evaluated when the script ends, since its variables may be set after the trap is. */
static void handle_trap(struct machine *machine, struct run *run)
{
	struct strings operands = arguments_scan_leading(machine->arena, run->args, "").operands;
	if (operands.len > 1 && !same(operands.items[0], "-"))
		vec_push(machine->arena, &machine->traps, { operands.items[0], run->place });
	run->outcome.output = NULL;
}

const struct handler builtin_handlers[] = {
	{ "cd", handle_cd },
	{ "pushd", handle_pushd },
	{ "popd", handle_popd },
	{ "export local declare readonly typeset", handle_declare },
	{ "unset", handle_unset },
	{ "read mapfile readarray", handle_read },
	{ "set", handle_set },
	{ "shift", handle_shift },
	{ "exit return continue break", handle_exit },
	{ "true false : test [ sleep wait", handle_silent },
	{ "eval", handle_eval },
	{ "trap", handle_trap },
	{ 0 },
};
