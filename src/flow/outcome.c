#include "flow/outcome.h"

#define MAX_CONFIG_ERRORS 10

struct outcome outcome_of(struct arena *arena, enum verdict verdict, const char *rule, const char *fix,
			  const char *format, ...)
{
	va_list args;
	va_start(args, format);
	const char *message = str_vformat(arena, format, args);
	va_end(args);
	return (struct outcome){ verdict, rule, message, fix };
}

struct outcome outcome_of_error(struct arena *arena, enum verdict verdict, const char *rule,
				const struct error *err)
{
	return outcome_of(arena, verdict, rule, OUTCOME_AGAIN, "%s", err->message);
}

struct outcome outcome_unwritten(struct arena *arena, const char *rule, const struct error *err)
{
	return outcome_of(arena, STALL, rule, "Make room, or mend the permissions, and run it again.", "%s",
			  err->message);
}

struct outcome outcome_wrong_config(struct arena *arena, const char *which, const struct findings *errors)
{
	struct buf text = { .arena = arena };
	findings_format(&text, errors, MAX_CONFIG_ERRORS);
	return outcome_misuse(outcome_of(arena, ABSTAIN, "config", NULL, "%s is wrong\n%.*s", which,
					 STR_ARG(str_trim(buf_str(&text)))));
}
