#include <stdint.h>
#include <stdio.h>

#include "base/text.h"
#include "cli/change.h"
#include "cli/term.h"
#include "spec/validate.h"

struct item {
	const char *id, *type;
	struct findings findings, notes;
};

struct validation {
	VEC(struct item) items;
	struct strings names; /* of all that could have been asked for */
	struct findings findings, notes;
	size_t invalid, stricter;
	enum verdict verdict;
};

static bool is_wanted(struct arena *arena, struct validation *validation, const char *id, const char *name)
{
	strings_add(arena, &validation->names, id);
	return !name || same(id, name);
}

static void add_item(struct arena *arena, struct validation *validation, struct item item)
{
	bool is_valid = spec_is_valid(&item.findings);
	findings_sort(arena, &item.findings);
	vec_push(arena, &validation->items, item);
	vec_each(finding, &item.findings)
		vec_push(arena, &validation->findings, *finding);
	vec_each(note, &item.notes)
		vec_push(arena, &validation->notes, *note);
	validation->invalid += !is_valid;
	validation->stricter += is_valid ? item.findings.len : 0;
}

static void validate(struct arena *arena, const struct spec_project *project, const char *name,
		     struct validation *validation)
{
	vec_each(change, &project->changes) {
		struct item item = { change->name, "change" };
		if (!is_wanted(arena, validation, item.id, name))
			continue;
		spec_validate_change(arena, project, change, &item.findings);
		spec_validate_further(arena, project, change, &item.findings, &item.notes);
		add_item(arena, validation, item);
	}
	vec_each(spec, &project->specs) {
		struct item item = { spec->capability, "spec" };
		if (!is_wanted(arena, validation, item.id, name))
			continue;
		spec_validate_main(arena, spec, &item.findings);
		add_item(arena, validation, item);
	}
}

static void put_issues(json_object *issues, const struct findings *findings)
{
	vec_each(finding, findings) {
		json_object *issue = json_put_object(issues, NULL);
		json_put_string(issue, "level",
				same(finding->rule, SPEC_RULE_ERROR)	 ? "ERROR"
				: same(finding->rule, SPEC_RULE_WARNING) ? "WARNING"
									 : "INFO");
		json_put_string(issue, "rule", finding->rule);
		json_put_string(issue, "path", finding->file);
		if (finding->line)
			json_put_int(issue, "line", finding->line);
		json_put_string(issue, "message", finding->message);
	}
}

static void print_json(struct arena *arena, const struct validation *validation)
{
	json_object *report = cli_json_report(arena, validation->verdict, &validation->findings);
	json_object *items = json_put_array(report, "items");
	vec_each(item, &validation->items) {
		json_object *entry = json_put_object(items, NULL);
		json_put_string(entry, "id", item->id);
		json_put_string(entry, "type", item->type);
		json_put_bool(entry, "valid", spec_is_valid(&item->findings));
		json_object *issues = json_put_array(entry, "issues");
		put_issues(issues, &item->findings);
		put_issues(issues, &item->notes);
	}
	json_object *totals = json_put_object(json_put_object(report, "summary"), "totals");
	json_put_int(totals, "items", (int64_t)validation->items.len);
	json_put_int(totals, "passed", (int64_t)(validation->items.len - validation->invalid));
	json_put_int(totals, "failed", (int64_t)validation->invalid);
	cli_print_json(arena, report);
}

static void print_text(struct arena *arena, const struct validation *validation)
{
	struct buf out = { .arena = arena };
	findings_format(&out, &validation->findings, SIZE_MAX);
	findings_format(&out, &validation->notes, SIZE_MAX);
	buf_printf(&out, "%s: ", term_paint(arena, validation->verdict, verdict_name(validation->verdict)));
	if (validation->items.len)
		buf_printf(&out, "%zu of %s valid", validation->items.len - validation->invalid,
			   text_count(arena, validation->items.len, "item"));
	else
		buf_puts(&out, "there is no spec and no change; 'rein change new NAME' opens one");
	if (validation->stricter)
		buf_printf(&out, "; 'rein check' is stricter, and fails on %s in them",
			   text_count(arena, validation->stricter, "finding"));
	puts(buf_cstr(&out));
}

int change_validate(struct call *call, const char *root, const char *name)
{
	const struct spec_project *project = spec_load(call->arena, root);
	struct validation validation = { 0 };
	if (project)
		validate(call->arena, project, name, &validation);
	if (name && !validation.items.len)
		return cli_unknown(call->arena, "change or spec", name, &validation.names);
	validation.verdict = validation.invalid ? REVISE : validation.items.len ? APPROVE : ABSTAIN;
	if (cli_flag(call, "json"))
		print_json(call->arena, &validation);
	else
		print_text(call->arena, &validation);
	return verdict_exit_status(validation.verdict);
}
