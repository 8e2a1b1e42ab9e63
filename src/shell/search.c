/* Programs that list files or narrow a list, and xargs, which hands the list on. */
#include <ctype.h>
#include <fnmatch.h>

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

static bool is_listed(const struct arguments *arguments, const char *name)
{
	vec_each(option, &arguments->options)
		if (option->value && str_among(option->name, "-I --ignore") &&
		    fnmatch(option->value, name, FNM_PERIOD) == 0)
			return false;
	return name[0] != '.' || arguments_have(arguments, "-a -A -f --all --almost-all");
}

static bool list_ls(struct machine *machine, const struct stream *stream, struct strings *lines)
{
	const struct listing *listing = stream->data;
	struct strings operands = listing->arguments.operands.len ? listing->arguments.operands
								  : strings_of(machine->arena, WORDS("."));
	vec_each(operand, &operands) {
		const char *dir = arguments_have(&listing->arguments, "-d --directory")
					  ? NULL
					  : target_single(machine, listing->place, *operand);
		if (!dir && same(*operand, "."))
			return false;
		struct strings names = dir ? dir_list(machine->arena, dir) : (struct strings){ 0 };
		if (!dir || !file_is_dir(dir))
			strings_add(machine->arena, lines, *operand);
		vec_each(name, &names)
			if (is_listed(&listing->arguments, *name))
				strings_add(machine->arena, lines, *name);
	}
	return true;
}

static void handle_ls(struct machine *machine, struct run *run)
{
	struct arguments arguments = arguments_scan(machine->arena, run->args, "-I --ignore --hide --sort");
	if (!arguments_have(&arguments, "-l -n -R -g -o -i -s --recursive") && !machine->site.remote)
		list_later(machine, run, arguments, list_ls);
}

static bool list_input(struct machine *machine, const struct stream *stream, struct strings *lines)
{
	return stream_lines(machine, stream->from, lines);
}

/* Whether the pattern means to grep what it means to PCRE2, and picks just the lines that match. */
static bool is_portable(const struct arguments *arguments, const char *pattern)
{
	vec_each(option, &arguments->options)
		if (!str_among(option->name, "-v -e -E -P -m -s -z --invert-match --color"))
			return false;
	for (const char *at = pattern; (at = strchr(at, '\\')); at += 2)
		if (!ispunct((unsigned char)at[1]) || strchr("<>`'", at[1]))
			return false;
	return value_is_plain(pattern) &&
	       (arguments_have(arguments, "-E -P") || !strpbrk(pattern, "|(){}+?"));
}

/* Any other pattern keeps all lines. */
static bool list_grep(struct machine *machine, const struct stream *stream, struct strings *lines)
{
	const struct arguments *arguments = &((const struct listing *)stream->data)->arguments;
	struct strings all = { 0 };
	if (!stream_lines(machine, stream->from, &all))
		return false;
	const char *pattern = arguments->operands.items[0];
	struct regex *regex =
		is_portable(arguments, pattern) ? regex_compile(machine->arena, pattern, NULL) : NULL;
	vec_each(line, &all)
		if (!regex || !value_is_plain(*line) ||
		    regex_test(regex, str_of(*line)) != arguments_have(arguments, "-v --invert-match"))
			strings_add(machine->arena, lines, *line);
	return true;
}

static void handle_grep(struct machine *machine, struct run *run)
{
	if (!run->input)
		return;
	struct arguments arguments = arguments_scan(machine->arena, run->args, "-m -A -B -C");
	if (arguments.operands.len == 1 &&
	    !arguments_have(&arguments, "-o -c -n -l -L -r -R -q -f --only-matching --file --recursive"))
		list_later(machine, run, arguments, list_grep);
}

/* These print some of their input lines unchanged, so all of them is a safe guess. */
static void handle_narrowing(struct machine *machine, struct run *run)
{
	if (!run->input && !same(run->program, "sort"))
		return;
	const char *valued = same(run->program, "sort") ? "-k -t -o -S -T --key --output" : "-n --lines";
	struct arguments arguments = arguments_scan(machine->arena, run->args, valued);
	const char *output = arguments_value(&arguments, "-o --output");
	if (output)
		effect_add_for(machine, run, output, (struct effect){ EFFECT_OVERWRITE });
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
		"-I -J -L -N -n -P -R -S -s -d -E -a -j --max-args --max-procs --max-chars --delimiter --arg-file "
		"--jobs --joblog --halt --delay --timeout --retries --colsep --results");
	const char *marker = arguments_value(&arguments, "-I -J --replace");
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
	/* parallel gives its command to a shell, so a whole line may be one word. */
	if (same(run->program, "parallel") && command.len == 1 && strchr(command.items[0], ' ')) {
		run->effect->kind = EFFECT_WRAP;
		evaluate_in_child(machine, run, strings_join(machine->arena, &words, " "),
				  (struct strings){ 0 });
	} else {
		run_inner(machine, run, words);
	}
}

const struct handler search_handlers[] = {
	{ "ls", handle_ls },
	{ "grep egrep", handle_grep },
	{ "head tail sort uniq tac", handle_narrowing },
	{ "xargs parallel", handle_xargs },
	{ 0 },
};
