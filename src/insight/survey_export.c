/* Sessions of a survey, read again in full. */
#include "base/file.h"
#include "base/table.h"
#include "insight/survey.h"

#define MAX_NESTING 16

struct search {
	const struct trajectory *head;
	struct trajectory *found;
};

static void pick(struct trajectories *batch, bool is_last, void *context)
{
	const struct search *search = context;
	(void)is_last;
	vec_each(trajectory, batch)
		if (same(trajectory->session, search->head->session) &&
		    same(trajectory->parent, search->head->parent) &&
		    trajectory->steps.len > search->found->steps.len)
			*search->found = *trajectory;
}

bool survey_reread(struct arena *arena, const struct session_summary *summary, struct trajectory *trajectory,
		   struct error *err)
{
	const struct trajectory *head = &summary->head;
	struct search search = { head, trajectory };
	struct trajectory_visitor visitor = { TRAJECTORY_WHOLE, arena, head->session, .visit = pick,
					      .context = &search };
	*trajectory = (struct trajectory){ 0 };
	if (!file_is_regular(head->source))
		return error_fail(err, "cannot read %s a second time; save it to a file, and name that",
				  head->source);
	return trajectory_visit(head->source, &visitor, NULL, err) &&
	       (trajectory->steps.len || error_fail(err, "%s has changed; try again", head->source));
}

/* NULL if it is not in the survey. */
static const struct session_summary *parent_of(const struct table *sessions,
					       const struct session_summary *summary)
{
	return summary->head.parent ? table_get(sessions, str_of(summary->head.parent)) : NULL;
}

struct session_list survey_top_sessions(struct arena *arena, const struct survey *survey)
{
	struct table sessions = { 0 };
	struct session_list tops = { 0 };
	vec_each(summary, &survey->sessions)
		if (summary->head.session)
			*table_put(arena, &sessions, str_of(summary->head.session)) = summary;
	vec_each(summary, &survey->sessions) {
		size_t depth = 0;
		for (const struct session_summary *at = summary;
		     depth <= MAX_NESTING && (at = parent_of(&sessions, at));)
			depth++;
		if (!depth || depth > MAX_NESTING)
			vec_push(arena, &tops, summary);
	}
	return tops;
}

struct export
{
	struct arena *arena;
	const struct survey *survey;
	enum survey_format format;
	struct strings entered; /* two sessions of a damaged file may name each other as their parent */
	struct error *err;
};

static void adopt(json_object *document, json_object *child, enum survey_format format)
{
	const char *key = format == SURVEY_ATIF ? "subagent_trajectories" : "resourceSpans";
	json_object *list = json_get(document, key) ? json_get(document, key) : json_put_array(document, key);
	if (format == SURVEY_ATIF)
		json_object_array_add(list, json_object_get(child));
	else
		for (size_t i = 0; i < json_length(json_get(child, key)); i++)
			json_object_array_add(list, json_object_get(json_at(json_get(child, key), i)));
}

static json_object *export_tree(struct export *export, const struct session_summary *summary, size_t depth)
{
	struct arena scratch = { 0 };
	struct trajectory trajectory;
	json_object *document = NULL;
	if (survey_reread(&scratch, summary, &trajectory, export->err))
		document = export->format == SURVEY_ATIF ? trajectory_to_atif(export->arena, &trajectory)
							 : trajectory_to_otlp(export->arena, &trajectory);
	arena_free(&scratch);
	if (!document || !summary->head.session || depth == MAX_NESTING ||
	    strings_have(&export->entered, summary->head.session))
		return document;
	strings_add(export->arena, &export->entered, summary->head.session);
	vec_each(other, &export->survey->sessions) {
		if (!same(other->head.parent, summary->head.session))
			continue;
		json_object *child = export_tree(export, other, depth + 1);
		if (!child)
			return NULL;
		adopt(document, child, export->format);
	}
	return document;
}

json_object *survey_export(struct arena *arena, const struct survey *survey,
			   const struct session_summary *summary, enum survey_format format,
			   struct error *err)
{
	struct export export = { arena, survey, format, .err = err };
	return export_tree(&export, summary, 0);
}
