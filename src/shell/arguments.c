#include "shell/arguments.h"

#include <stdint.h>

struct strings words_after(struct strings words, size_t count)
{
	if (count >= words.len)
		return (struct strings){ 0 };
	return (struct strings){ words.items + count, words.len - count, words.len - count };
}

/* Returns whether the option took `next` as its value. */
static bool scan_option(struct arena *arena, struct arguments *arguments, const char *word, const char *next,
			const char *valued)
{
	struct str name = str_of(word), attached;
	if (word[1] == '-' && str_cut(name, "=", &name, &attached)) {
		vec_push(arena, &arguments->options, { name, attached.ptr });
		return false;
	}
	bool takes_next = str_among(name, valued);
	if (word[1] == '-' || takes_next) {
		vec_push(arena, &arguments->options, { name, takes_next ? next : NULL });
		return takes_next;
	}
	for (const char *letter = word + 1; *letter; letter++) {
		name = str_of(str_dup(arena, (struct str){ (const char[]){ '-', *letter }, 2 }));
		bool has_value = str_among(name, valued);
		vec_push(arena, &arguments->options,
			 { name, !has_value  ? NULL
				 : letter[1] ? letter + 1
					     : next });
		if (has_value)
			return !letter[1];
	}
	return false;
}

static struct arguments scan(struct arena *arena, struct strings words, const char *valued, bool leading)
{
	struct arguments arguments = { .before_dashes = SIZE_MAX };
	bool ended = false;
	for (size_t i = 0; i < words.len; i++) {
		const char *word = words.items[i];
		if (ended || word[0] != '-' || !word[1]) {
			strings_add(arena, &arguments.operands, word);
			ended |= leading;
		} else if (same(word, "--")) {
			arguments.before_dashes = arguments.operands.len;
			ended = true;
		} else {
			i += scan_option(arena, &arguments, word,
					 i + 1 < words.len ? words.items[i + 1] : NULL, valued);
		}
	}
	return arguments;
}

struct arguments arguments_scan(struct arena *arena, struct strings words, const char *valued)
{
	return scan(arena, words, valued, false);
}

struct arguments arguments_scan_leading(struct arena *arena, struct strings words, const char *valued)
{
	return scan(arena, words, valued, true);
}

bool arguments_have(const struct arguments *arguments, const char *names)
{
	vec_each(option, &arguments->options)
		if (str_among(option->name, names))
			return true;
	return false;
}

const char *arguments_value(const struct arguments *arguments, const char *names)
{
	const char *value = NULL;
	vec_each(option, &arguments->options)
		if (str_among(option->name, names))
			value = option->value;
	return value;
}

struct strings arguments_values(struct arena *arena, const struct arguments *arguments, const char *names)
{
	struct strings values = { 0 };
	vec_each(option, &arguments->options)
		if (option->value && str_among(option->name, names))
			strings_add(arena, &values, option->value);
	return values;
}
