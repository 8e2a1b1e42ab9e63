#include "base/file.h"
#include "base/text.h"
#include "cli/turn_view.h"

static int run(struct call *call)
{
	struct buf statements = { .arena = call->arena };
	for (const struct account_word *word = account_words; word->label; word++) {
		struct strings values = cli_values(call, word->flag);
		vec_each(value, &values)
			buf_printf(&statements, "%s: %s\n", word->label,
				   text_line(call->arena, str_of(*value), KB));
	}
	return turn_take(call, buf_cstr(&statements));
}

const struct cli_command command_submit = {
	.name = "submit",
	.run = run,
	.summary = "have rein judge a step, and go on",
	.operands = "[CHANGE]",
	.details =
		"Runs the checks on the step that 'rein next' handed out. If they pass, rein ticks the task,\n"
		"commits it and prints the next step. Exits 1 on a failed attempt, and 5 on the third.",
	.example = "rein submit free-shipping --assume 'The threshold includes tax'",
	.options =
		(const struct option[]){
			{ "assume", "TEXT", "a guess that a person should confirm; may be repeated" },
			{ "unchanged", "WHY", "the step needs no change" },
			{ "defer", "'N WHY'", "leave finding N of a review unfixed; may be repeated" },
			{ "spec-wrong", "WHY", "the framing cannot be built; this stalls the run" },
			{ "note", "TEXT", "for whoever does the next step" },
			OPTION_AGENT,
			OPTION_JSON,
			{ 0 },
		},
};
