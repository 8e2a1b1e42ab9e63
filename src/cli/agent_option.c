#include "cli/agent_option.h"

#include <strings.h>

#include "agents/agent.h"

static struct strings listed_words(const struct call *call)
{
	struct strings lists = cli_values(call, "agent"), words = { 0 };
	struct str rest = str_of(strings_join(call->arena, &lists, ","));
	for (struct str word; str_next(&rest, ',', &word);)
		if (str_trim(word).len)
			strings_add(call->arena, &words, str_dup(call->arena, str_trim(word)));
	return words;
}

int agent_option_read(const struct call *call, struct strings *names)
{
	struct arena *arena = call->arena;
	struct strings words = listed_words(call), valid = agent_names(arena);
	strings_add(arena, &valid, "none");
	if (!words.len && cli_flag(call, "agent"))
		return cli_usage_error("--agent names no agent; use %s", strings_prose(arena, &valid, "or"));
	vec_each(word, &words) {
		if (agent_find(*word))
			strings_add_new(arena, names, agent_find(*word)->name);
		else if (strcasecmp(*word, "none") != 0)
			return cli_unknown(arena, "agent", *word, &valid);
		else if (words.len > 1)
			return cli_usage_error("--agent none cannot be combined with an agent");
	}
	return 0;
}
