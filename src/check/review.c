#include "check/review.h"

#include "base/text.h"
#include "sensors/diff.h"
#include "sensors/tamper.h"

bool review_is_named(const struct config *config, const char *name)
{
	vec_each(component, &config->components)
		if (component_command(component, name))
			return false;
	return same(name, TAMPER_NAME);
}

static bool is_selected(const struct config *config, const struct check_request *request, const char *file)
{
	bool owned = !request->components.len;
	vec_each(name, &request->components)
		owned |= config_owns(config, config_component(config, *name), file);
	return owned && (!request->files.len || strings_have(&request->files, file));
}

void review_run(struct arena *arena, const struct repo *repo, const struct config *config,
		const struct check_request *request, struct check_report *report)
{
	bool named = strings_have(&request->names, TAMPER_NAME) && review_is_named(config, TAMPER_NAME);
	if (!named && (request->names.len || request->stage != STAGE_CI))
		return;
	struct findings findings = { 0 };
	struct strings unread = { 0 };
	struct error err;
	const char *base = request->base ? request->base : diff_merge_base(arena, repo, &err);
	report->reviewed = base && tamper_judge_since(arena, repo, config, base, &findings, &unread, &err);
	if (!report->reviewed) {
		const char *why = str_format(arena, "tampering was not looked for: %s", err.message);
		if (named)
			vec_push(arena, &report->gaps, { TAMPER_NAME, .message = why });
		else
			strings_add(arena, &report->notes, why);
	}
	if (unread.len)
		strings_add(arena, &report->notes,
			    str_format(arena, "%s could not be read for tampering: %s",
				       text_count(arena, unread.len, "file"), text_some(arena, &unread, 3)));
	vec_each(finding, &findings)
		if (is_selected(config, request, finding->file))
			vec_push(arena, &report->annotations, *finding);
}
