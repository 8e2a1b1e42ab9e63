/* Word expansion: braces, tilde, parameters, substitutions and field splitting. Wildcards are only marked. */
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "base/buf.h"
#include "shell/machine.h"

#define MAX_BRACE_WORDS 256
#define MAX_TRIMMED 1024

struct expansion {
	struct machine *machine;
	struct place place;
	struct strings *fields;
	bool splits;
	struct buf field;
	bool started; /* even an empty field is one, if it was quoted */
};

/* Braces are marked like wildcards while the word is built, and multiplied out when a field ends. */
static bool find_braces(const char *field, const char **open, const char **close)
{
	for (*open = field; (*open = strstr(*open, "\x03{")); *open += 2) {
		int depth = 0;
		bool has_comma = false;
		for (*close = *open; (*close = strchr(*close, LIVE_MARK)) && (*close)[1]; *close += 2) {
			depth += ((*close)[1] == '{') - ((*close)[1] == '}');
			has_comma |= depth == 1 && (*close)[1] == ',';
			if (!depth)
				break;
		}
		if (!*close || depth)
			return false;
		if (has_comma)
			return true;
	}
	return false;
}

/* A range such as {1..9} becomes a wildcard, which covers every file that it could name. */
static const char *without_brace_marks(struct arena *arena, const char *field)
{
	struct buf out = { .arena = arena };
	for (const char *c = field; *c; c++) {
		size_t range = c[0] == LIVE_MARK && c[1] == '{' ? strcspn(c + 2, "\x03") : 0;
		if (range && str_contains((struct str){ c + 2, range }, "..") &&
		    strncmp(c + 2 + range, "\x03}", 2) == 0) {
			buf_puts(&out, LIVE_STAR);
			c += range + 3;
		} else if (*c != LIVE_MARK || !c[1] || !strchr("{,}", c[1])) {
			buf_putc(&out, *c);
		}
	}
	return buf_cstr(&out);
}

static void multiply_braces(struct expansion *expansion, const char *field, size_t first, int nesting)
{
	struct machine *machine = expansion->machine;
	const char *open, *close;
	if (!machine_step(machine, strlen(field)))
		return;
	if (!find_braces(field, &open, &close)) {
		strings_add(machine->arena, expansion->fields, without_brace_marks(machine->arena, field));
		return;
	}
	if (expansion->fields->len - first > MAX_BRACE_WORDS || nesting > SHELL_MAX_DEPTH) {
		const char *rest = value_hole(machine, str_of("{...}"), NULL);
		strings_add(machine->arena, expansion->fields,
			    str_format(machine->arena, "%.*s%s", (int)(open - field), field, rest));
		return;
	}
	int depth = 0;
	for (const char *start = open + 2, *at = start; at <= close; at++) {
		if (*at != LIVE_MARK)
			continue;
		if (at == close || (!depth && at[1] == ',')) {
			multiply_braces(expansion,
					str_format(machine->arena, "%.*s%.*s%s", (int)(open - field), field,
						   (int)(at - start), start, close + 2),
					first, nesting + 1);
			start = at + 2;
		}
		depth += (at[1] == '{') - (at[1] == '}');
	}
}

static void end_field(struct expansion *expansion)
{
	if (!expansion->started && !expansion->field.len)
		return;
	const char *field = buf_cstr(&expansion->field);
	if (strchr(field, LIVE_MARK) && expansion->splits)
		multiply_braces(expansion, field, expansion->fields->len, 0);
	else
		strings_add(expansion->machine->arena, expansion->fields, field);
	expansion->field = (struct buf){ .arena = expansion->machine->arena };
	expansion->started = false;
}

/* How many of the first characters mean nothing anywhere. In most words that is all of them. */
static size_t count_inert(struct str text)
{
	size_t count = 0;
	while (count < text.len && (isalnum((unsigned char)text.ptr[count]) ||
				    (text.ptr[count] >= '-' && text.ptr[count] <= '/')))
		count++;
	return count;
}

/* `live` lists the characters that keep their meaning here. */
static void add_text(struct expansion *expansion, struct str text, const char *live)
{
	if (!machine_step(expansion->machine, text.len))
		return;
	size_t inert = live && expansion->splits ? count_inert(text) : text.len;
	buf_add(&expansion->field, str_take(text, inert));
	for (size_t i = inert; i < text.len; i++) {
		char c = text.ptr[i];
		bool marked = i && text.ptr[i - 1] == LIVE_MARK;
		bool opens_class =
			c != '[' || memchr(text.ptr + i, ']', text.len - i < 64 ? text.len - i : 64);
		if (c && strchr(" \t\n", c) && strchr(live, ' ')) {
			end_field(expansion);
			continue;
		}
		if (c && !marked && opens_class && strchr(live, c))
			buf_putc(&expansion->field, LIVE_MARK);
		buf_putc(&expansion->field, c);
	}
}

static void add_value(struct expansion *expansion, const char *value, bool quoted)
{
	add_text(expansion, str_of(value), quoted ? NULL : " *?[");
}

static struct strings values_of(struct expansion *expansion, struct str name)
{
	struct machine *machine = expansion->machine;
	if (str_is(name, "PWD"))
		return strings_of(machine->arena,
				  WORDS(value_any_of(machine, str_of("$PWD"), expansion->place.dirs)));
	return variable_values(machine, name);
}

/* ${x#p}, ${x##p}, ${x%p} and ${x%%p}. NULL if the result cannot be worked out. */
static const char *trim(struct machine *machine, const char *value, struct str operation, const char *pattern)
{
	size_t len = strlen(value);
	if (!value_is_known(value) || !value_is_plain(pattern) || len > MAX_TRIMMED ||
	    !machine_step(machine, len * len / 2))
		return NULL;
	bool from_front = operation.ptr[0] == '#', longest = operation.len == 2;
	char *copy = str_dup(machine->arena, str_of(value));
	for (size_t i = 0; i <= len; i++) {
		size_t at = from_front == longest ? len - i : i;
		if (at && value[at - 1] == LIVE_MARK)
			continue;
		if (from_front)
			copy[at] = '\0';
		if (fnmatch(pattern, from_front ? copy : value + at, 0) == 0)
			return from_front ? value + at : str_dup(machine->arena, (struct str){ value, at });
		copy[at] = value[at];
	}
	return value;
}

static const char *apply_operation(struct expansion *expansion, const struct part *part, const char *value)
{
	struct machine *machine = expansion->machine;
	const char *operand =
		part->operands.len ? expand_to_one(machine, part->operands.items, expansion->place) : "";
	if (!part->operation.len || str_among(part->operation, ":? ?"))
		return value;
	/* A variable with a default is a setting, which the agent's shell got from where we did. */
	if (str_among(part->operation, ":- - := =")) {
		bool is_setting = !value && !machine->site.remote &&
				  isupper((unsigned char)part->text.ptr[0]) &&
				  !variable_find(machine, part->text);
		value = is_setting ? str_of(getenv(str_dup(machine->arena, part->text))).ptr : value;
		return value && !value[0] ? operand : value;
	}
	return value && str_among(part->operation, "# ## % %%")
		       ? trim(machine, value, part->operation, operand)
		       : NULL;
}

static void add_variable(struct expansion *expansion, const struct part *part)
{
	struct machine *machine = expansion->machine;
	struct strings values = values_of(expansion, part->text);
	const char *subscript =
		part->subscript ? expand_to_one(machine, part->subscript, expansion->place) : "0";
	long index = 0;
	bool whole = str_among(part->text, "@ *") || str_among(str_of(subscript), "@ *");
	if (!whole && values.len > 1) {
		bool numbered =
			str_to_long(str_of(subscript), &index) && index >= 0 && (size_t)index < values.len;
		values = strings_of(
			machine->arena,
			WORDS(numbered ? values.items[index] : value_any_of(machine, part->text, values)));
	}
	for (size_t i = 0; i < values.len || !i; i++) {
		const char *value = apply_operation(expansion, part, values.len ? values.items[i] : NULL);
		if (i && expansion->splits)
			end_field(expansion);
		else if (i)
			buf_putc(&expansion->field, ' ');
		if (!value)
			value = value_hole(machine,
					   str_of(str_format(machine->arena, "$%.*s", STR_ARG(part->text))),
					   NULL);
		add_value(expansion, value, part->quoted);
	}
}

static void add_substitution(struct expansion *expansion, const struct part *part)
{
	struct machine *machine = expansion->machine;
	const struct stream *output =
		part->body ? evaluate_apart(machine, part->body, expansion->place, NULL).output : NULL;
	if (part->kind == PART_PROCESS) {
		/* The word names a pipe, so the stream is kept for readers but must not fill the hole. */
		struct stream *pipe = arena_new(machine->arena, struct stream);
		*pipe = (struct stream){ .from = output };
		add_value(expansion,
			  str_format(machine->arena, "/dev/fd/%s", value_hole(machine, str_of("63"), pipe)),
			  true);
	} else if (output && !output->text) {
		struct str body = str_trim(str_take(part->body->source, 200));
		add_value(expansion,
			  value_hole(machine, str_of(str_format(machine->arena, "$(%.*s)", STR_ARG(body))),
				     output),
			  true);
	} else if (output) {
		struct str text = str_of(output->text);
		while (str_ends(text, "\n"))
			text.len--;
		add_text(expansion, text, part->quoted ? NULL : " *?[");
	}
}

static struct str expand_tilde(struct expansion *expansion, struct str text, bool ends_word)
{
	struct machine *machine = expansion->machine;
	struct str prefix, rest;
	if (!str_starts(text, "~") || (!str_cut(text, "/", &prefix, &rest) && !ends_word))
		return text;
	struct strings home = values_of(expansion, str_of(str_is(prefix, "~")	 ? "HOME"
							  : str_is(prefix, "~+") ? "PWD"
										 : ""));
	add_value(expansion, home.len ? home.items[0] : value_hole(machine, prefix, NULL), true);
	return str_drop(text, prefix.len);
}

static void add_word(struct expansion *expansion, const struct word *word)
{
	vec_each(part, &word->parts) {
		expansion->started |= part->quoted;
		if (part->kind == PART_TEXT && part->quoted) {
			add_text(expansion, part->text, NULL);
		} else if (part->kind == PART_TEXT) {
			bool first = part == word->parts.items;
			add_text(expansion,
				 first ? expand_tilde(expansion, part->text, word->parts.len == 1)
				       : part->text,
				 "*?[{,}");
		} else if (part->kind == PART_VARIABLE) {
			add_variable(expansion, part);
		} else if (part->kind == PART_COMMAND || part->kind == PART_PROCESS) {
			add_substitution(expansion, part);
		} else {
			vec_each(operand, &part->operands)
				expand_to_one(expansion->machine, operand, expansion->place);
			add_value(expansion,
				  value_hole(expansion->machine,
					     str_of(part->kind == PART_ARRAY ? "(...)" : "$((...))"), NULL),
				  true);
		}
	}
	end_field(expansion);
}

void expand_word(struct machine *machine, const struct word *word, struct place place, struct strings *fields)
{
	add_word(&(struct expansion){ machine, place, fields, .splits = true, .field.arena = machine->arena },
		 word);
}

const char *expand_to_one(struct machine *machine, const struct word *word, struct place place)
{
	struct strings fields = { 0 };
	add_word(&(struct expansion){ machine, place, &fields, .field.arena = machine->arena }, word);
	return fields.len ? fields.items[0] : "";
}
