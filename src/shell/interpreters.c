/* Shells and interpreters that are given their code on the command line or as input. */
#include "base/path.h"
#include "shell/inline.h"
#include "shell/machine.h"

#define MAX_UPSTREAM 16

static bool comes_from_network(const struct stream *stream)
{
	for (size_t i = 0; stream && i < MAX_UPSTREAM; i++, stream = stream->from)
		if (stream->by && str_among(str_of(stream->by->program), "curl wget"))
			return true;
	return false;
}

static void note_unseen_stream(struct machine *machine, const struct run *run, const struct stream *stream)
{
	effect_add(machine, run->source,
		   (struct effect){ comes_from_network(stream) ? EFFECT_FETCHED_CODE : EFFECT_UNSEEN_CODE });
}

void note_unseen_code(struct machine *machine, const struct run *run, const char *code)
{
	const char *at = code + strspn(code, " \t\n"), *end;
	const struct hole *hole = *at == HOLE_OPEN ? value_next_hole(machine, &at, &end) : NULL;
	if (hole)
		note_unseen_stream(machine, run, hole->stream);
}

/* The text of a script, from a file that this line wrote, a pipe or the input. NULL if it is not known. */
static const char *script_text(struct machine *machine, struct run *run, const char *file)
{
	const struct stream *stream = run->input;
	if (file && !str_among(str_of(file), "- /dev/stdin")) {
		const char *at = file, *end;
		const struct hole *pipe =
			str_starts(str_of(file), "/dev/fd/") ? value_next_hole(machine, &at, &end) : NULL;
		if (!pipe || !pipe->stream)
			return recall_text(machine, run->place, file);
		stream = pipe->stream->from;
	} else {
		run->input = NULL;
	}
	if (stream && !stream->text && !stream->file)
		note_unseen_stream(machine, run, stream);
	return stream ? stream->text : NULL;
}

static void handle_shell(struct machine *machine, struct run *run)
{
	struct arguments arguments =
		arguments_scan_leading(machine->arena, run->args, "-o -O --rcfile --init-file");
	struct strings operands = arguments.operands;
	if (arguments_have(&arguments, "-n"))
		return;
	bool inline_code = arguments_have(&arguments, "-c") && operands.len;
	const char *file = operands.len && !arguments_have(&arguments, "-s") ? operands.items[0] : NULL;
	const char *code = inline_code ? operands.items[0] : script_text(machine, run, file);
	if (!code)
		return;
	run->effect->kind = EFFECT_WRAP;
	if (arguments_have(&arguments, "-e"))
		code = str_format(machine->arena, "set -e; %s", code);
	evaluate_in_child(machine, run, code,
			  inline_code ? words_after(operands, 1)
			  : file      ? operands
				      : (struct strings){ 0 });
}

static void handle_source(struct machine *machine, struct run *run)
{
	const char *code = run->args.len ? script_text(machine, run, run->args.items[0]) : NULL;
	if (code)
		run->outcome = evaluate_text(machine, code, run->place, run->input);
}

static struct strings expand_operands(struct machine *machine, const struct inline_act *act,
				      struct place place)
{
	struct strings values = { 0 };
	const char *line =
		str_format(machine->arena, ": %s", strings_join(machine->arena, &act->operands, " "));
	const struct statement *statement = shell_parse(machine->arena, str_of(line)).body;
	while (statement && statement->kind != STATEMENT_SIMPLE && statement->children.len)
		statement = statement->children.items[0];
	for (size_t i = 1; statement && i < statement->words.len; i++)
		expand_word(machine, &statement->words.items[i], place, &values);
	if (!statement)
		strings_add(machine->arena, &values, value_hole(machine, act->source, NULL));
	return values;
}

static void perform(struct machine *machine, struct run *run, const struct inline_act *act)
{
	static const struct effect effects[] = {
		[INLINE_DELETE_FILE] = { EFFECT_DELETE },
		[INLINE_DELETE_TREE] = { EFFECT_DELETE, .recursive = true },
		[INLINE_OVERWRITE] = { EFFECT_OVERWRITE },
		[INLINE_APPEND] = { EFFECT_EDIT },
	};
	if (act->kind == INLINE_SHELL) {
		evaluate_in_child(machine, run, strings_join(machine->arena, &act->operands, " "),
				  machine->positional);
		return;
	}
	struct strings values = expand_operands(machine, act, run->place);
	if (act->kind == INLINE_EXEC)
		run_inner(machine, run, values);
	else if (act->kind == INLINE_MOVE && values.len == 2)
		move_file(machine, run, values.items[0], values.items[1]);
	else if (act->kind == INLINE_CHDIR && values.len)
		run->place = place_enter(machine, run->place, values.items[0]);
	else if (act->kind < COUNT_OF(effects))
		vec_each(value, &values)
			effect_add_for(machine, run, *value, effects[act->kind]);
}

static void evaluate_inline(struct machine *machine, struct run *run, enum inline_language language,
			    const char *code, struct strings args)
{
	struct inline_acts acts = inline_scan(machine->arena, language, str_of(code));
	struct strings positional = machine->positional;
	struct run script = *run;
	note_unseen_code(machine, run, code);
	machine->positional = strings_of(machine->arena, WORDS(run->program));
	strings_add_all(machine->arena, &machine->positional, &args);
	script.input = NULL;
	vec_each(act, &acts) {
		script.source = act->source.len ? act->source : run->source;
		perform(machine, &script, act);
	}
	machine->positional = positional;
	run->effect->kind = EFFECT_RUN;
}

static const struct interpreter {
	const char *programs;
	enum inline_language language;
	const char *code_options, *valued;
} interpreters[] = {
	{ "python pypy pypy3", INLINE_PYTHON, "-c", "-c -m -W -X" },
	{ "node nodejs bun tsx ts-node deno", INLINE_JAVASCRIPT, "-e -p -pe --eval --print",
	  "-e -p -pe -r -C --eval --print --require --import --loader --input-type --env-file --conditions" },
	{ "ruby", INLINE_RUBY, "-e", "-e -r -I -C" },
	{ "perl", INLINE_PERL, "-e -E", "-e -E -m -M -I" },
};

/* The options of python end at -m or -c, and the rest belong to the module or the code. */
static bool run_python_module(struct machine *machine, struct run *run)
{
	for (size_t i = 0; i < run->args.len && run->args.items[i][0] == '-'; i++) {
		const char *letter = run->args.items[i] + 1;
		letter += strspn(letter, "bBdEiIOPqsSuvx");
		if (*letter == 'c')
			return false;
		if (*letter == 'm') {
			struct strings words = { 0 }, rest = words_after(run->args, i + 1);
			if (letter[1])
				strings_add(machine->arena, &words, letter + 1);
			strings_add_all(machine->arena, &words, &rest);
			run_perhaps(machine, run, words);
			return true;
		}
		i += str_among(str_of(letter), "W X");
	}
	return false;
}

/* A framework's entry point, such as manage.py or artisan, has rules under its own name. */
static void run_script_by_name(struct machine *machine, struct run *run, struct strings words)
{
	if (words.len && str_among(str_of(path_name(words.items[0])),
				   "manage.py setup.py artisan console rails rake ace yii spark"))
		run_perhaps(machine, run, words);
}

static void handle_interpreter(struct machine *machine, struct run *run)
{
	const struct interpreter *interpreter = interpreters;
	while (!str_among(str_of(run->program), interpreter->programs))
		interpreter++;
	if (interpreter->language == INLINE_PYTHON && run_python_module(machine, run))
		return;
	struct arguments arguments = arguments_scan_leading(machine->arena, run->args, interpreter->valued);
	struct strings lines = arguments_values(machine->arena, &arguments, interpreter->code_options),
		       operands = arguments.operands;
	if (same(run->program, "deno") && operands.len > 1 && same(operands.items[0], "eval"))
		lines = words_after(operands, 1);
	if (interpreter->language >= INLINE_RUBY && arguments_have(&arguments, "-i"))
		vec_each(file, &operands)
			effect_add_for(machine, run, *file, (struct effect){ EFFECT_EDIT });

	const char *code = lines.len ? strings_join(machine->arena, &lines, "\n")
				     : script_text(machine, run, operands.len ? operands.items[0] : NULL);
	if (code)
		evaluate_inline(machine, run, interpreter->language, code, words_after(operands, !lines.len));
	else
		run_script_by_name(machine, run, operands);
}

static void handle_php(struct machine *machine, struct run *run)
{
	run_script_by_name(machine, run,
			   arguments_scan_leading(machine->arena, run->args, "-d -c -r").operands);
}

bool run_written_script(struct machine *machine, struct run *run)
{
	const char *code = strchr(run->words.items[0], '/')
				   ? recall_text(machine, run->place, run->words.items[0])
				   : NULL;
	if (!code)
		return false;
	struct str first_line;
	str_cut(str_of(code), "\n", &first_line, NULL);
	for (size_t i = 0; i < COUNT_OF(interpreters) && str_starts(first_line, "#!"); i++) {
		struct str name;
		str_cut(str_of(interpreters[i].programs), " ", &name, NULL);
		if (str_contains(first_line, str_dup(machine->arena, name))) {
			evaluate_inline(machine, run, interpreters[i].language, code, run->args);
			return true;
		}
	}
	run->effect->kind = EFFECT_WRAP;
	evaluate_in_child(machine, run, code, run->words);
	return true;
}

static void handle_concurrently(struct machine *machine, struct run *run)
{
	struct strings lines = arguments_scan(machine->arena, run->args,
					      "-n -c -p -s --names --prefix --prefix-colors --success")
				       .operands;
	vec_each(line, &lines)
		evaluate_in_child(machine, run, *line, (struct strings){ 0 });
}

/* Keys sent to a pane may be prose for another program, so they count only if they parse. */
static void handle_tmux(struct machine *machine, struct run *run)
{
	struct strings words =
		arguments_scan(machine->arena, run->args, "-t -s -n -c -x -y -e -L -S").operands;
	if (words.len < 2 || !str_among(str_of(words.items[0]),
					"send-keys send new new-session new-window neww split-window splitw"))
		return;
	words = words_after(words, 1);
	words.len -= str_among(str_of(words.items[words.len - 1]), "Enter C-m");
	const char *line = strings_join(machine->arena, &words, " ");
	if (shell_parse(machine->arena, str_of(line)).body)
		evaluate_in_child(machine, run, line, (struct strings){ 0 });
}

const struct handler interpreter_handlers[] = {
	{ "sh bash zsh dash ksh ash fish", handle_shell },
	{ "source .", handle_source },
	{ "python pypy pypy3 node nodejs bun tsx ts-node deno ruby perl", handle_interpreter },
	{ "php", handle_php },
	{ "tmux", handle_tmux },
	{ "concurrently", handle_concurrently },
	{ 0 },
};
