#include "flow/handover.h"

#include "base/clock.h"

#define MARK "rein-handover: "

const char *handover_line(struct arena *arena, const char *change, const char *statements)
{
	json_object *call = json_new(arena);
	json_put_string(call, "change", change);
	json_put_string(call, "submit", statements);
	return str_format(arena, MARK "%s", json_compact(arena, call));
}

const char *handover_find(struct arena *arena, struct str output)
{
	const char *found = NULL;
	for (struct str line, call; str_contains(output, MARK) && str_next_line(&output, &line);)
		if (str_cut(line, MARK, NULL, &call) &&
		    json_get_string(json_parse(arena, call, NULL), "change"))
			found = str_dup(arena, call);
	return found;
}

struct handover_reply handover_run(struct arena *arena, const struct repo *repo, const char *line,
				   const char *agent, int64_t budget_ms)
{
	json_object *call = json_parse(arena, str_of(line), NULL);
	const char *statements = json_get_string(call, "submit");
	struct flow flow;
	struct turn turn = { flow_open(arena, repo, json_get_str(call, "change").ptr, FLOW_WRITE, &flow) };
	if (outcome_ok(&turn.outcome)) {
		struct account account = account_read(arena, str_of(statements));
		flow.asker.deadline = clock_ms() + budget_ms;
		flow.asker.agent = flow.config.workflow.agent ? NULL : agent;
		turn = statements ? machine_submit(&flow, &account) : machine_next(&flow);
	}
	const char *text = str_format(arena, "rein: %s: %s", verdict_name(turn.outcome.verdict),
				      machine_tell(&flow, &turn));
	flow_close(&flow);
	return (struct handover_reply){ text, turn.for_agent };
}
