#include "base/text.h"
#include "sensors/rule_scan.h"

bool rule_is_sensor(const struct rule *rule)
{
	return rule->kind >= RULE_FORBID;
}

bool rule_excepts(const struct rule_scan *scan, const char *path, const char *target)
{
	vec_each(exception, &scan->rule->exceptions)
		if (glob_list_covers(&exception->paths, path) &&
		    (!exception->targets.len || (target && glob_list_covers(&exception->targets, target))))
			return true;
	return false;
}

struct finding rule_finding(const struct rule_scan *scan, const char *file, int line, const char *message,
			    const char *usual_fix)
{
	const struct rule *rule = scan->rule;
	return (struct finding){
		rule->id, file, line, message, rule->fix ? rule->fix : usual_fix, rule->why
	};
}

void rule_report(struct rule_scan *scan, struct finding finding)
{
	if (!baseline_claim(scan->arena, scan->context->baseline, scan->rule->id, &finding))
		vec_push(scan->arena, &scan->result.findings, finding);
}

void rule_report_no_match(struct rule_scan *scan, const struct strings *patterns, const char *what)
{
	const char *message = str_format(scan->arena, "'%s' matches no %s",
					 strings_join(scan->arena, patterns, "', '"), what);
	scan->result.applies = true;
	vec_push(
		scan->arena, &scan->result.findings,
		{ scan->rule->id, scan->context->input->config->file, scan->rule->line, message,
		  "If the files were moved, move them back. Otherwise the pattern, a path from the root, needs correcting: tell the user." });
}

static bool open_graph(struct rule_scan *scan)
{
	struct rule_context *context = scan->context;
	struct error err;
	if (!context->graph && !(context->graph = graph_open(scan->arena, context->input->repo, &err))) {
		scan->result.applies = true;
		scan->result.gap = str_dup(scan->arena, str_of(err.message));
	}
	if (context->graph && context->input->edited)
		graph_use_cache(context->graph);
	return (scan->graph = context->graph) != NULL;
}

/* After an edit, the tree is not even listed unless the rule concerns the file. */
static bool may_concern(const struct rule *rule, const struct strings *edited)
{
	vec_each(path, edited) {
		if (glob_list_covers(&rule->patterns, *path))
			return true;
		vec_each(layer, &rule->layers)
			if (glob_list_covers(layer, *path))
				return true;
	}
	return false;
}

struct sensor_result rule_judge(struct rule_context *context, const struct rule *rule)
{
	static void (*const judges[])(struct rule_scan *) = {
		[RULE_FORBID] = rule_judge_forbid,
		[RULE_LAYERS] = rule_judge_layers,
		[RULE_INDEPENDENT] = rule_judge_independent,
		[RULE_ACYCLIC] = rule_judge_acyclic,
		[RULE_TEXT] = rule_judge_text,
		[RULE_TOGETHER] = rule_judge_together,
	};
	struct rule_scan scan = { context->arena, context, rule };
	const struct strings *edited = context->input->edited;
	if ((!edited || may_concern(rule, edited)) && (rule->kind >= RULE_TEXT || open_graph(&scan)))
		judges[rule->kind](&scan);
	strings_sort(&scan.unread);
	if (scan.unread.len && !scan.result.gap)
		scan.result.gap = str_format(
			scan.arena,
			"%s not judged, being too large, unreadable or in a language that rein cannot resolve: %s",
			text_count(scan.arena, scan.unread.len, "file"),
			text_line(scan.arena, str_of(strings_join(scan.arena, &scan.unread, ", ")), 200));
	findings_sort(scan.arena, &scan.result.findings);
	return scan.result;
}
