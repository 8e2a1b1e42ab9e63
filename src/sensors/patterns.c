#include "sensors/patterns.h"

struct regex *patterns_get(struct patterns *patterns, const char *pattern)
{
	vec_each(known, &patterns->compiled)
		if (known->text == pattern || same(known->text, pattern))
			return known->regex;
	struct regex *regex = regex_builtin(patterns->arena, pattern);
	vec_push(patterns->arena, &patterns->compiled, { pattern, regex });
	return regex;
}
