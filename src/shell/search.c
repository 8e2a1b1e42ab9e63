/* Programs that list files or narrow a list, and xargs, which hands the list on. */
#include "base/buf.h"
#include "base/file.h"
#include "base/regex.h"
#include "shell/machine.h"

struct listing {
	struct place place;
	struct arguments arguments;
};

static void list_later(struct machine *machine, struct run *run, struct arguments arguments,
		       bool (*list)(struct machine *, const struct stream *, struct strings *))
{
	struct listing *listing = arena_new(machine->arena, struct listing);
	*listing = (struct listing){ run->place, arguments };
	run->output->list = list;
	run->output->data = listing;
}

static bool list_ls(struct machine *machine, const struct stream *stream, struct strings *lines)
{
	const struct listing *listing = stream->data;
	struct strings operands = listing->arguments.operands.len ? listing->arguments.operands
								  : strings_of(machine->arena, WORDS("."));
	vec_each(operand, &operands) {
		const char *dir = arguments_have(&listing->arguments, "-d")
					  ? NULL
					  : target_single(machine, listing->place, *operand);
		if (!dir && same(*operand, "."))
			return false;
		struct strings names = dir ? dir_list(machine->arena, dir) : (struct strings){ 0 };
		if (!dir || !file_is_dir(dir))
			strings_add(machine->arena, lines, *operand);
		vec_each(name, &names)
			if ((*name)[0] != '.' || arguments_have(&listing->arguments, "-a -A"))
				strings_add(machine->arena, lines, *name);
	}
	return true;
}

static void handle_ls(struct machine *machine, struct run *run)
{
	struct arguments arguments = arguments_scan(machine->arena, run->args, "");
	if (!arguments_have(&arguments, "-l -R -g -o -i -s") && !machine->site.remote)
		list_later(machine, run, arguments, list_ls);
}

static bool list_input(struct machine *machine, const struct stream *stream, struct strings *lines)
{
	if (machine->depth >= SHELL_MAX_DEPTH)
		return false;
	machine->depth++;
	bool listed = stream_lines(machine, stream->from, lines);
	machine->depth--;
	return listed;
}

/* Only a pattern that means the same in every dialect is applied; any other keeps all lines. */
static bool list_grep(struct machine *machine, const struct stream *stream, struct strings *lines)
{
	const struct arguments *arguments = &((const struct listing *)stream->data)->arguments;
	struct strings all = { 0 };
	if (!list_input(machine, stream, &all))
		return false;
	const char *pattern = arguments->operands.items[0];
	bool portable = value_is_plain(pattern) && !arguments_have(arguments, "-F -w -x -i") &&
			(arguments_have(arguments, "-E -P") || !strpbrk(pattern, "|(){}+?"));
	struct regex *regex = portable ? regex_compile(machine->arena, pattern, NULL) : NULL;
	vec_each(line, &all)
		if (!regex || !value_is_plain(*line) ||
		    regex_test(regex, str_of(*line)) != arguments_have(arguments, "-v"))
			strings_add(machine->arena, lines, *line);
	return true;
}

static void handle_grep(struct machine *machine, struct run *run)
{
	if (!run->input)
		return;
	struct arguments arguments = arguments_scan(machine->arena, run->args, "-m");
	if (arguments.operands.len == 1 && !arguments_have(&arguments, "-o -c -n -l -L -r -R -q -f"))
		list_later(machine, run, arguments, list_grep);
}

/* These print some of their input lines unchanged, so all of them is a safe guess. */
static void handle_narrowing(struct machine *machine, struct run *run)
{
	if (!run->input && !same(run->program, "sort"))
		return;
	struct arguments arguments =
		arguments_scan(machine->arena, run->args, same(run->program, "sort") ? "-k -t -o" : "-n");
	if (arguments_value(&arguments, "-o"))
		effect_add_for(machine, run, arguments_value(&arguments, "-o"),
			       (struct effect){ EFFECT_OVERWRITE });
	if (!arguments.operands.len && !arguments_have(&arguments, "-c"))
		run->output->list = list_input;
}

struct strings words_with_item(struct machine *machine, struct strings words, const char *marker,
			       const char *item)
{
	struct strings filled = { 0 };
	vec_each(word, &words) {
		struct buf out = { .arena = machine->arena };
		struct str rest = str_of(*word), before;
		while (marker[0] && str_cut(rest, marker, &before, &rest) &&
		       machine_step(machine, strlen(item))) {
			buf_add(&out, before);
			buf_puts(&out, item);
		}
		buf_add(&out, marker[0] ? before : rest);
		strings_add(machine->arena, &filled, buf_cstr(&out));
	}
	return filled;
}

static struct strings split_fields(struct machine *machine, const char *text)
{
	struct strings fields = { 0 };
	for (size_t len; *(text += strspn(text, " \t\n")); text += len) {
		len = strcspn(text, " \t\n");
		strings_add(machine->arena, &fields, str_dup(machine->arena, (struct str){ text, len }));
	}
	return fields;
}

static void handle_xargs(struct machine *machine, struct run *run)
{
	struct arguments arguments = arguments_scan_leading(
		machine->arena, run->args,
		"-I -J -L -n -P -s -d -E -a -j --max-args --max-procs --delimiter --arg-file");
	const char *marker = arguments_value(&arguments, "-I -J");
	const struct stream *input = arguments_have(&arguments, "-a --arg-file") ? NULL : run->input;
	struct strings command = arguments.operands, items = { 0 };
	for (size_t i = 0; i < command.len; i++) {
		if (same(command.items[i], ":::")) {
			items = words_after(command, i + 1);
			command.len = command.cap = i;
		} else if (!marker && strstr(command.items[i], "{}") &&
			   (same(run->program, "parallel") || arguments_have(&arguments, "-i --replace"))) {
			marker = "{}";
		}
	}
	if (!items.len && input && input->text && !marker && !arguments_have(&arguments, "-0 -d --null"))
		items = split_fields(machine, input->text);
	if (!items.len)
		strings_add(machine->arena, &items, value_hole(machine, str_of("$INPUT"), input));

	struct strings words = words_with_item(machine, command, marker ? marker : "",
					       value_any_of(machine, str_of("$INPUT"), items));
	if (!marker && words.len)
		strings_add_all(machine->arena, &words, &items);
	run->input = NULL;
	run_inner(machine, run, words);
}

const struct handler search_handlers[] = {
	{ "ls", handle_ls },
	{ "grep egrep", handle_grep },
	{ "head tail sort uniq tac", handle_narrowing },
	{ "xargs parallel", handle_xargs },
	{ 0 },
};
