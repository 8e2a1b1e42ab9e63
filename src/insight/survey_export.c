/* Sessions of a survey, read again in full. */
#include "base/file.h"
#include "base/table.h"
#include "insight/survey.h"

#define MAX_NESTING 16

struct session_list {
	const struct session_summary **items;
	size_t len, cap;
};

/* What was read last. One file may hold thousands of sessions, and must not be read once for each. */
struct shelf {
	struct arena *arena;
	struct trajectories list;
};

static void shelve(struct trajectories *batch, bool is_last, void *context)
{
	struct shelf *shelf = context;
	(void)is_last;
	vec_each(trajectory, batch)
		vec_push(shelf->arena, &shelf->list, *trajectory);
}

/* The longest copy, or NULL. */
static const struct trajectory *find_on(const struct shelf *shelf, const struct trajectory *head)
{
	const struct trajectory *found = NULL;
	vec_each(trajectory, &shelf->list)
		if (same(trajectory->session, head->session) && same(trajectory->parent, head->parent) &&
		    same(trajectory->source, head->source) &&
		    (!found || trajectory->steps.len > found->steps.len))
			found = trajectory;
	return found;
}

static const struct trajectory *read_onto(struct shelf *shelf, const struct trajectory *head,
					  struct error *err)
{
	struct trajectory_visitor visitor = { TRAJECTORY_WHOLE, shelf->arena, head->session, .visit = shelve,
					      .context = shelf };
	if (!file_is_regular(head->source)) {
		error_set(err, 0, "cannot read %s a second time; save it to a file, and name that",
			  head->source);
		return NULL;
	}
	if (!trajectory_visit(head->source, &visitor, NULL, err))
		return NULL;
	const struct trajectory *found = find_on(shelf, head);
	if (!found)
		error_set(err, 0, "%s has changed; try again", head->source);
	return found;
}

bool survey_reread(struct arena *arena, const struct session_summary *summary, struct trajectory *trajectory,
		   struct error *err)
{
	const struct trajectory *found = read_onto(&(struct shelf){ arena }, &summary->head, err);
	if (found)
		*trajectory = *found;
	return found != NULL;
}

/* NULL if it is not in the survey. */
static const struct session_summary *parent_of(const struct table *sessions,
					       const struct session_summary *summary)
{
	return summary->head.parent ? table_get(sessions, str_of(summary->head.parent)) : NULL;
}

static struct session_list top_sessions(struct arena *arena, const struct survey *survey)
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

struct exporter {
	struct arena *arena; /* of one document */
	const struct survey *survey;
	enum survey_format format;
	struct shelf *shelf;
	struct strings entered; /* two sessions of a damaged file may name each other as their parent */
	struct error *err;
};

static const struct trajectory *fetch(const struct exporter *exporter, const struct trajectory *head)
{
	struct shelf *shelf = exporter->shelf;
	const struct trajectory *found = find_on(shelf, head);
	if (found)
		return found;
	arena_free(shelf->arena);
	shelf->list = (struct trajectories){ 0 };
	return read_onto(shelf, head, exporter->err);
}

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

static json_object *export_tree(struct exporter *exporter, const struct session_summary *summary,
				size_t depth)
{
	const struct trajectory *trajectory = fetch(exporter, &summary->head);
	if (!trajectory)
		return NULL;
	json_object *document = exporter->format == SURVEY_ATIF
					? trajectory_to_atif(exporter->arena, trajectory)
					: trajectory_to_otlp(exporter->arena, trajectory);
	if (!summary->head.session || depth == MAX_NESTING ||
	    strings_have(&exporter->entered, summary->head.session))
		return document;
	strings_add(exporter->arena, &exporter->entered, summary->head.session);
	vec_each(other, &exporter->survey->sessions) {
		if (!same(other->head.parent, summary->head.session))
			continue;
		json_object *child = export_tree(exporter, other, depth + 1);
		if (!child)
			return NULL;
		adopt(document, child, exporter->format);
	}
	return document;
}

bool survey_export(const struct survey *survey, const struct survey_export *request, struct error *err)
{
	struct arena arena = { 0 }, shelved = { 0 };
	struct shelf shelf = { &shelved };
	const struct session_summary *only = request->only;
	struct session_list tops = only ? (struct session_list){ &only, 1 } : top_sessions(&arena, survey);
	bool ok = true;
	for (size_t i = 0; i < tops.len && ok; i++) {
		struct arena scratch = { 0 };
		struct exporter exporter = { &scratch, survey, request->format, &shelf, .err = err };
		json_object *document = export_tree(&exporter, tops.items[i], 0);
		ok = document != NULL;
		if (ok)
			request->emit(&scratch, document, tops.len == 1);
		arena_free(&scratch);
	}
	arena_free(&shelved);
	arena_free(&arena);
	return ok;
}
