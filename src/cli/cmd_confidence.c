#include <stdio.h>

#include "base/text.h"
#include "cli/confidence_view.h"
#include "cli/flow_view.h"
#include "cli/term.h"
#include "flow/report.h"

static json_object *put_finding(json_object *list, const struct finding *finding)
{
	json_object *item = json_put_object(list, NULL);
	json_put_string(item, "rule", finding->rule);
	json_put_string(item, "message", finding->message);
	json_put_string(item, "fix", finding->fix);
	return item;
}

static void print_json(const struct flow *flow, const struct confidence *confidence, enum verdict verdict)
{
	struct arena *arena = flow->arena;
	struct findings findings = { 0 };
	vec_each(exclusion, &confidence->exclusions)
		vec_push(arena, &findings, exclusion->finding);
	json_object *report = cli_json_report(arena, verdict, &findings);
	json_put_string(report, "change", flow->run.change);
	if (confidence->score == RUN_NOT_MEASURED)
		json_put_string(report, "score", NULL);
	else
		json_put_int(report, "score", confidence->score);
	json_object_object_add(
		report, "min_confidence",
		json_object_new_double_s(flow->config.ship.min_confidence,
					 str_format(arena, "%g", flow->config.ship.min_confidence)));
	json_put_string(report, "next", ship_next_names[confidence->next]);
	json_put_string(report, "needs", clearance_names[confidence->needs]);
	json_object *exclusions = json_put_array(report, "exclusions"),
		    *deductions = json_put_array(report, "deductions");
	vec_each(exclusion, &confidence->exclusions)
		json_put_string(put_finding(exclusions, &exclusion->finding), "needs",
				clearance_names[exclusion->needs]);
	vec_each(deduction, &confidence->deductions)
		json_put_int(put_finding(deductions, &deduction->finding), "points", deduction->points);
	cli_print_json(arena, report);
}

static void print_text(const struct flow *flow, const struct confidence *confidence, enum verdict verdict)
{
	struct arena *arena = flow->arena;
	const char *name = text_shell_quote(arena, text_line(arena, str_of(flow->run.change), 200));
	printf("%s: %s %s ship without a person\n%s", term_paint(arena, verdict, verdict_name(verdict)), name,
	       verdict == APPROVE ? "may" : "may not", confidence_text(arena, &flow->config, confidence));
	if (confidence->next == SHIP_NEXT_USER)
		puts("Next: a person decides");
	else
		printf("Next: %s, with 'rein %s %s'\n", ship_next_names[confidence->next],
		       confidence->next == SHIP_NEXT_SHIP ? "ship" : "implement", name);
}

static int run(struct call *call)
{
	struct flow flow;
	int status = view_open(call, FLOW_READ, &flow);
	if (status)
		return status == EXIT_USAGE ? status : verdict_exit_status(REVISE);
	struct confidence confidence = report_confidence(&flow);
	enum verdict verdict = confidence.next == SHIP_NEXT_SHIP ? APPROVE : REVISE;
	(cli_flag(call, "json") ? print_json : print_text)(&flow, &confidence, verdict);
	return verdict_exit_status(verdict);
}

const struct cli_command command_confidence = {
	.name = "confidence",
	.run = run,
	.summary = "say whether a change may ship without a person",
	.operands = "[CHANGE]",
	.details =
		"Shows the score, what was taken from it, what excludes automatic shipping, and the next step:\n"
		"ship, fix or user. It changes nothing, and exits 0 if the change may ship and 1 if not.",
	.example = "rein confidence add-login",
	.options = (const struct option[]){ OPTION_JSON, { 0 } },
};
