/* An invocation's arguments, sorted into options and operands by what the rulebook knows of its program. */
#ifndef REIN_GATE_RULEBOOK_ARGS_H
#define REIN_GATE_RULEBOOK_ARGS_H

#include "gate/rulebook_table.h"
#include "shell/invocation.h"

/* `-rf` gives three: `-r`, `-f` and `--rf`, since some programs spell long options with one dash. */
struct args_option {
	const char *name;
	const char *value; /* NULL if it has none; for an option that is not declared, the next word */
};

struct args_operand {
	const char *text;
	bool doubtful; /* it follows an option that is not declared, and may be its value */
};

struct args {
	const struct invocation *invocation;
	const struct rulebook_program *program; /* NULL if it is unknown */
	VEC(struct args_option) options; /* without those that are switched off, as in `--force=false` */
	VEC(struct args_operand) operands;
	bool help;
};

struct args args_read(struct arena *arena, const struct invocation *invocation);

/* Whether the operands begin as `pattern` says. With `lenient`, doubtful ones may be passed over. */
bool args_begin_with(const struct args *args, const struct rulebook_pattern *pattern, bool lenient);

/* Whether one of the globs at this offset matches; names of options mind letter case, and words do not. */
bool args_name_is(uint32_t globs, const char *name);
bool args_word_is(uint32_t globs, const char *word);

static inline const struct rulebook_pattern *args_pattern(const struct args *args, size_t index)
{
	return &rulebook_patterns[rulebook_uses[args->program->first + index]];
}

#endif
