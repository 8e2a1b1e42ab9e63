#include "base/text.h"
#include "sensors/rule_scan.h"

#define MAX_NAMED 3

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

static bool covers_any(const struct strings *patterns, const struct strings *paths)
{
	vec_each(path, paths)
		if (glob_list_covers(patterns, *path))
			return true;
	return false;
}

void rule_report_no_match(struct rule_scan *scan, const struct strings *patterns, const char *what)
{
	if (covers_any(patterns, &scan->context->absent))
		return;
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

static bool may_concern(const struct rule *rule, const struct strings *paths)
{
	vec_each(layer, &rule->layers)
		if (covers_any(layer, paths))
			return true;
	return covers_any(&rule->patterns, paths);
}

/* What keeps the rule from seeing all that it should, and is no fault of the change. */
static void warn_of_blind_spots(struct rule_scan *scan)
{
	const struct rule *rule = scan->rule;
	const struct strings *absent = &scan->context->absent;
	if (rule->kind != RULE_TOGETHER &&
	    (may_concern(rule, absent) || covers_any(&rule->targets, absent))) {
		scan->result.applies = true;
		vec_push(
			scan->arena, &scan->result.warnings,
			{ rule->id, scan->context->input->config->file, rule->line,
			  "this sparse checkout lacks some of the rule's files, so they and imports of them are not judged" });
	}
	if (scan->graph)
		vec_each(path, graph_broken_manifests(scan->graph))
			vec_push(scan->arena, &scan->result.warnings,
				 { rule->id, *path, 0, GRAPH_BROKEN_MANIFEST, "Correct the file." });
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
	/* After an edit, the tree is not even listed unless the rule concerns the file. */
	if ((!edited || may_concern(rule, edited)) && (rule->kind >= RULE_TEXT || open_graph(&scan)))
		judges[rule->kind](&scan);
	warn_of_blind_spots(&scan);
	strings_sort(&scan.unread);
	if (scan.unread.len && !scan.result.gap)
		scan.result.gap =
			str_format(scan.arena, "%s not judged, being too large, unreadable or %s: %s",
				   text_count(scan.arena, scan.unread.len, "file"),
				   rule->kind == RULE_TEXT ? "too much for the pattern"
							   : "in a language that rein cannot resolve",
				   text_some(scan.arena, &scan.unread, MAX_NAMED));
	findings_sort(scan.arena, &scan.result.findings);
	return scan.result;
}
