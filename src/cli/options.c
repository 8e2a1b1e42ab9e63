/* Reading a command's words, and saying what is wrong with them. */
#include <stdio.h>

#include "base/clock.h"
#include "base/date.h"
#include "cli/cli.h"

int cli_usage_error(const char *format, ...)
{
	va_list args;
	va_start(args, format);
	fflush(stdout);
	fputs("rein: ", stderr);
	vfprintf(stderr, format, args);
	fputc('\n', stderr);
	va_end(args);
	return EXIT_USAGE;
}

int cli_unknown(struct arena *arena, const char *what, const char *word, const struct strings *valid)
{
	const char *nearest = strings_nearest(valid, word);
	if (nearest)
		return cli_usage_error("unknown %s '%s'; did you mean '%s'?", what, word, nearest);
	if (!valid->len)
		return cli_usage_error("unknown %s '%s'", what, word);
	return cli_usage_error("unknown %s '%s'; use %s", what, word, strings_prose(arena, valid, "or"));
}

static const struct option *find_option(const struct call *call, struct str dashed)
{
	static const struct option help = { "help" };
	if (str_is(dashed, "--help") || str_is(dashed, "-h"))
		return &help;
	if (str_is(dashed, "-y"))
		dashed = str_of("--yes");
	struct strings valid = { 0 };
	cli_each_option(option, call->command) {
		strings_add(call->arena, &valid, str_format(call->arena, "--%s", option->name));
		if (str_is(dashed, valid.items[valid.len - 1]))
			return option;
	}
	strings_add(call->arena, &valid, "--help");
	if (call->operands.len && str_starts(str_of(call->command->operands), "-- "))
		cli_usage_error("unknown option '%.*s'; if it is the command's, put -- first: rein %s %s",
				STR_ARG(dashed), call->command->name, call->command->operands);
	else
		cli_unknown(call->arena, "option", str_dup(call->arena, dashed), &valid);
	return NULL;
}

/* Returns the last word that the option used, or NULL. */
static char **read_option(struct call *call, char **word)
{
	struct str dashed, attached;
	bool has_value = str_cut(str_of(*word), "=", &dashed, &attached);
	const struct option *option = find_option(call, dashed);
	if (!option)
		return NULL;
	if (has_value && !option->value) {
		cli_usage_error("--%s takes no value", option->name);
		return NULL;
	}
	const char *value = !option->value ? "" : has_value ? attached.ptr : *++word;
	if (option->value && (!value || !*value)) {
		cli_usage_error("--%s needs a value: --%s %s", option->name, option->name, option->value);
		return NULL;
	}
	vec_push(call->arena, &call->options, { option->name, value });
	return word;
}

bool cli_parse(struct call *call, char **words)
{
	for (bool options_ended = false; *words; words++) {
		if (options_ended || (*words)[0] != '-' || !(*words)[1])
			strings_add(call->arena, &call->operands, *words);
		else if (same(*words, "--"))
			options_ended = true;
		else if (!(words = read_option(call, words)))
			return false;
	}
	if (call->operands.len && !call->command->operands) {
		cli_usage_error("%s takes no argument, but got '%s'; see 'rein %s --help'",
				call->command->name, call->operands.items[0], call->command->name);
		return false;
	}
	return true;
}

struct strings cli_values(const struct call *call, const char *name)
{
	struct strings values = { 0 };
	vec_each(option, &call->options)
		if (same(option->name, name))
			strings_add(call->arena, &values, option->value);
	return values;
}

const char *cli_value(const struct call *call, const char *name)
{
	struct strings values = cli_values(call, name);
	return values.len ? values.items[values.len - 1] : NULL;
}

bool cli_flag(const struct call *call, const char *name)
{
	return cli_value(call, name) != NULL;
}

bool cli_since(const struct call *call, int64_t *since)
{
	const char *given = cli_value(call, "since");
	struct str text = str_of(given);
	int64_t today = clock_wall_ms() / DAY_MS;
	long days;
	*since = 0;
	if (str_ends(text, "d") && str_to_long(str_take(text, text.len - 1), &days) && days >= 0)
		*since = days < today ? (today - days) * DAY_MS : 0;
	else if (given && !date_parse(text, since))
		*since = -1;
	if (*since < 0)
		cli_usage_error("--since takes a day such as 2026-01-31, or a number of days such as 30d");
	return *since >= 0;
}
