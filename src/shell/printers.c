/* Programs whose output can be foreseen, since it often becomes the next command's argument or input. */
#include "base/buf.h"
#include "base/path.h"
#include "shell/machine.h"

static void print_line(struct machine *machine, struct run *run, const char *text)
{
	run->output->text = str_format(machine->arena, "%s\n", text);
}

/* Returns the last character that it used. A NUL separates names as a newline does. */
static const char *add_escape(struct buf *out, const char *at)
{
	if (at[0] != '\\' || !at[1] || !strchr("nt0\\", at[1])) {
		buf_putc(out, *at);
		return at;
	}
	buf_puts(out, at[1] == 't' ? "\t" : at[1] == '\\' ? "\\" : "\n");
	return at + 1;
}

static void handle_echo(struct machine *machine, struct run *run)
{
	struct strings words = run->args;
	bool escapes = false, newline = true;
	for (; words.len && str_among(str_of(words.items[0]), "-n -e -E -ne -en");
	     words = words_after(words, 1)) {
		escapes |= strchr(words.items[0], 'e') != NULL;
		newline &= !strchr(words.items[0], 'n');
	}
	const char *text = strings_join(machine->arena, &words, " ");
	struct buf out = { .arena = machine->arena };
	for (const char *at = text; escapes && *at; at++)
		at = add_escape(&out, at);
	buf_puts(&out, escapes ? "" : text);
	buf_puts(&out, newline ? "\n" : "");
	run->output->text = buf_cstr(&out);
}

static void handle_printf(struct machine *machine, struct run *run)
{
	struct strings words = words_after(run->args, run->args.len && same(run->args.items[0], "--"));
	if (words.len > 1 && same(words.items[0], "-v"))
		variable_set(machine, str_of(words.items[1]), NULL);
	if (!words.len || same(words.items[0], "-v"))
		return;
	struct buf out = { .arena = machine->arena };
	size_t next = 1, before;
	do {
		before = next;
		for (const char *at = words.items[0]; *at; at++) {
			size_t flags = *at == '%' ? strspn(at + 1, "-+ #0123456789.") : 0;
			if (*at != '%' || !at[1 + flags] || at[1] == '%') {
				at = add_escape(&out, at + (at[0] == '%' && at[1] == '%'));
				continue;
			}
			buf_puts(&out, next < words.len ? words.items[next++] : "");
			at += 1 + flags;
		}
	} while (next > before && next < words.len && machine_step(machine, strlen(words.items[0])));
	run->output->text = buf_cstr(&out);
}

static void handle_cat(struct machine *machine, struct run *run)
{
	if (run->args.len == 1 && !same(run->args.items[0], "-"))
		run->output->text = recall_text(machine, run->place, run->args.items[0]);
	else if (run->args.len <= 1 && run->input)
		run->outcome.output = run->input;
}

static void handle_pwd(struct machine *machine, struct run *run)
{
	print_line(machine, run, value_any_of(machine, str_of("$PWD"), run->place.dirs));
}

static void handle_mktemp(struct machine *machine, struct run *run)
{
	struct arguments arguments = arguments_scan(machine->arena, run->args, "-p --suffix");
	const char *name = arguments.operands.len ? arguments.operands.items[0] : NULL;
	const char *dir = arguments_value(&arguments, "-p --tmpdir");
	if (!dir && (!name || arguments_have(&arguments, "-t --tmpdir")))
		dir = "/tmp";
	const char *path = str_format(machine->arena, "%s.%zu",
				      path_join(machine->arena, dir ? dir : ".", name ? name : "tmp.XXXXXX"),
				      machine->steps);
	remember_dir(machine, run->place, path);
	print_line(machine, run, path);
}

static void handle_path_tool(struct machine *machine, struct run *run)
{
	struct arena *arena = machine->arena;
	struct strings operands = arguments_scan(arena, run->args, "").operands;
	if (operands.len != 1 || !value_is_known(operands.items[0]))
		return;
	const char *path = path_normalize(arena, operands.items[0]),
		   *absolute = target_single(machine, run->place, path);
	if (same(run->program, "dirname"))
		print_line(machine, run, path_parent(arena, path));
	else if (same(run->program, "basename"))
		print_line(machine, run, path_name(path));
	else if (absolute && !machine->site.remote)
		print_line(machine, run, path_resolve(arena, absolute));
}

static void handle_which(struct machine *machine, struct run *run)
{
	if (run->args.len == 1 && value_is_plain(run->args.items[0]))
		print_line(machine, run, path_join(machine->arena, "/usr/bin", run->args.items[0]));
}

const struct handler printer_handlers[] = {
	{ "echo", handle_echo },     { "printf", handle_printf },
	{ "cat", handle_cat },	     { "pwd", handle_pwd },
	{ "mktemp", handle_mktemp }, { "dirname basename realpath readlink", handle_path_tool },
	{ "which", handle_which },   { 0 },
};
