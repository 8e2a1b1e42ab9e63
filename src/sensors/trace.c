/* Lists the scenarios, gives each its tags, and judges what is left without a test. */
#include "sensors/trace.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/table.h"
#include "sensors/sparse.h"
#include "spec/validate.h"

#define MAX_SUGGESTIONS 50 /* each costs a comparison with every scenario */

static const struct {
	const char *name, *lack, *remedy;
} proofs[] = {
	[PROOF_NONE] = { "untested", "has no test" },
	[PROOF_NO_TEST] = { "detached", "has a tag that belongs to no test",
			    "once it is right above a test" },
	[PROOF_NOT_RUN] = { "not-run", "has a test that did not run",
			    "once a report names its test; if the name is computed, put the tag in it" },
	[PROOF_SKIPPED] = { "skipped", "has a test that is skipped", "once its test runs and passes" },
	[PROOF_FAILED] = { "failed", "has a test that failed", "once its test passes" },
	[PROOF_TAGGED] = { "tagged" },
	[PROOF_PASSED] = { "passed" },
};

struct tracer {
	struct arena *arena;
	const struct sensor_input *input;
	const struct spec_project *project;
	struct trace trace;
	struct table by_hx_id; /* the scenario, or the tracer itself where several share the id */
	bool lacks_tests; /* in a sparse checkout, where a scenario without one proves nothing */
};

const char *trace_proof_name(enum proof proof)
{
	return proofs[proof].name;
}

double trace_coverage(const struct trace *trace)
{
	return trace->total ? 100.0 * (double)trace->covered / (double)trace->total : 100;
}

static void report(struct tracer *tracer, struct finding finding)
{
	if (!tracer->input->edited || strings_have_sorted(tracer->input->edited, finding.file))
		vec_push(tracer->arena, &tracer->trace.result.findings, finding);
}

static const char *id_of(struct arena *arena, const char *capability, const char *title, bool ascii_only)
{
	const char *slug = trace_slug(arena, str_of(title), ascii_only);
	if (!slug[0])
		slug = str_format(arena, "%.8s", hash_of(arena, str_of(title)));
	if (trace_tag_head(str_of(capability)).len < strlen(capability))
		capability = trace_slug(arena, str_of(capability), false);
	return str_format(arena, "%s/%s", capability, slug);
}

static bool restates(struct arena *arena, const struct spec_requirement *requirement, const char *title)
{
	const char *id = id_of(arena, "", title, false);
	vec_each(scenario, &requirement->scenarios)
		if (same(id_of(arena, "", scenario->title, false), id))
			return true;
	return false;
}

/* The name that a requirement has before `delta` is applied, or after. */
static const char *name_across(const struct spec_file *delta, const char *name, bool forward)
{
	vec_each(other, &delta->requirements)
		if (other->operation == SPEC_RENAMED && same(forward ? other->old_name : other->name, name))
			return forward ? other->name : other->old_name;
	return name;
}

static bool is_leaving(const struct tracer *tracer, const char *capability, const char *requirement,
		       const char *title)
{
	vec_each(change, &tracer->project->changes) {
		const struct spec_file *delta = spec_find(&change->deltas, capability);
		if (!delta)
			continue;
		const struct spec_requirement *modified =
			spec_find_requirement(delta, SPEC_MODIFIED, name_across(delta, requirement, true));
		if (spec_find_requirement(delta, SPEC_REMOVED, requirement) ||
		    (modified && !restates(tracer->arena, modified, title)))
			return true;
	}
	return false;
}

static void add_scenarios(struct tracer *tracer, const struct spec_file *file,
			  const struct spec_change *change)
{
	struct arena *arena = tracer->arena;
	size_t before = tracer->trace.scenarios.len;
	bool only_takes_out = change && file->requirements.len;
	vec_each(requirement, &file->requirements) {
		only_takes_out &= requirement->operation < SPEC_MODIFIED;
		vec_each(scenario, &requirement->scenarios)
			vec_push(arena, &tracer->trace.scenarios,
				 { id_of(arena, file->capability, scenario->title, false),
				   id_of(arena, file->capability, scenario->title, true), scenario->title,
				   change ? name_across(file, requirement->name, false) : requirement->name,
				   file->path, scenario->line, change,
				   !change && is_leaving(tracer, file->capability, requirement->name,
							 scenario->title) });
	}
	if (tracer->trace.scenarios.len == before && !only_takes_out)
		report(tracer,
		       (struct finding){
			       "trace-no-scenario", file->path, 0, "no scenario could be read in this spec",
			       file->unreadable
				       ? file->unreadable
				       : "Write each as '#### Scenario: TITLE', under a '### Requirement: NAME'." });
}

/* Among equals the main spec comes first. */
static int by_id(const void *a, const void *b)
{
	const struct trace_scenario *x = a, *y = b;
	int order = strcmp(x->id, y->id);
	if (!order)
		order = !y->change - !x->change;
	if (!order)
		order = strcmp(x->file, y->file);
	return order ? order : x->line - y->line;
}

/* A change repeats the scenarios of a requirement that it modifies, or moves one to another. */
static void merge_repeats(struct tracer *tracer)
{
	struct trace_scenario *all = tracer->trace.scenarios.items;
	size_t count = tracer->trace.scenarios.len, kept = 0;
	if (count)
		qsort(all, count, sizeof *all, by_id);
	for (size_t i = 0; i < count; i++) {
		struct trace_scenario *first = kept ? &all[kept - 1] : NULL;
		if (!first || !same(first->id, all[i].id))
			all[kept++] = all[i];
		else if (!same(all[i - 1].file, all[i].file) &&
			 (first->leaving || same(first->requirement, all[i].requirement)))
			first->leaving = false;
		else
			report(tracer,
			       (struct finding){
				       "trace-duplicate", all[i].file, all[i].line,
				       str_format(tracer->arena, "two scenarios have the id %s", first->id),
				       str_format(tracer->arena,
						  "Give this one a title of its own. The other is at %s:%d.",
						  first->file, first->line) });
	}
	tracer->trace.scenarios.len = kept;
}

static int has_id(const void *id, const void *scenario)
{
	return strcmp(id, ((const struct trace_scenario *)scenario)->id);
}

static void index_hx_ids(struct tracer *tracer)
{
	vec_each(scenario, &tracer->trace.scenarios) {
		void **slot = table_put(tracer->arena, &tracer->by_hx_id, str_of(scenario->hx_id));
		*slot = *slot ? (void *)tracer : scenario;
	}
}

static struct trace_scenario *scenario_of(struct tracer *tracer, const char *id)
{
	struct trace_scenario *found = NULL;
	if (tracer->trace.scenarios.len)
		found = bsearch(id, tracer->trace.scenarios.items, tracer->trace.scenarios.len, sizeof *found,
				has_id);
	if (found)
		return found;
	if (!tracer->by_hx_id.len)
		index_hx_ids(tracer);
	void *only = table_get(&tracer->by_hx_id, str_of(id));
	return only == tracer ? NULL : only;
}

static void add_tag(struct tracer *tracer, const struct trace_tag *tag)
{
	struct arena *arena = tracer->arena;
	struct trace_scenario *scenario = scenario_of(tracer, tag->id);
	if (scenario) {
		vec_push(arena, &scenario->tags, *tag);
		if (tag->proof > scenario->best.proof)
			scenario->best = *tag;
		return;
	}
	struct strings ids = { 0 };
	if (tracer->trace.result.findings.len < MAX_SUGGESTIONS)
		vec_each(known, &tracer->trace.scenarios)
			strings_add(arena, &ids, known->id);
	const char *nearest = strings_nearest(&ids, tag->id);
	report(tracer,
	       (struct finding){ "trace-unknown-tag", tag->file, tag->line,
				 str_format(arena, "no scenario has the id %s", tag->id),
				 nearest ? str_format(arena, "Did you mean '@scenario %s'?", nearest)
					 : "Use an id from 'rein trace --json', or remove the tag." });
}

static void report_untested(struct tracer *tracer, const struct trace_scenario *scenario)
{
	struct arena *arena = tracer->arena;
	const struct spec_change *change = scenario->change;
	const struct trace_tag *tag = &scenario->best;
	bool fails = change ? change->tasks && change->tasks_done == change->tasks
			    : trace_coverage(&tracer->trace) < tracer->input->config->trace.min_coverage;
	struct sensor_result *result = &tracer->trace.result;
	vec_push(arena, fails && !tracer->lacks_tests ? &result->findings : &result->warnings,
		 { "trace-untested", scenario->file, scenario->line,
		   str_format(arena, "the scenario '%s' %s", scenario->title, proofs[tag->proof].lack),
		   tag->file
			   ? str_format(arena, "'@scenario %s' at %s:%d counts %s.", scenario->id, tag->file,
					tag->line, proofs[tag->proof].remedy)
			   : str_format(
				     arena,
				     "Put '@scenario %s' in the name of its test, or in a comment above it.",
				     scenario->id) });
}

static void judge_coverage(struct tracer *tracer)
{
	struct trace *trace = &tracer->trace;
	struct strings absent = sparse_absent(tracer->arena, tracer->input->repo);
	tracer->lacks_tests = trace_test_files(tracer->arena, tracer->input->config, &absent).len;
	vec_each(scenario, &trace->scenarios) {
		bool counts = !scenario->change && !scenario->leaving;
		trace->total += counts;
		trace->covered += counts && scenario->best.proof >= PROOF_TAGGED;
	}
	vec_each(scenario, &trace->scenarios)
		if (!scenario->leaving && scenario->best.proof < PROOF_TAGGED)
			report_untested(tracer, scenario);
	if (tracer->lacks_tests && trace->covered < trace->total)
		trace->result.gap = "this sparse checkout lacks test files, so coverage cannot be judged";
}

static bool edits_spec(const struct sensor_input *input)
{
	vec_each(path, input->edited)
		if (path_inside(SPEC_DIR, *path))
			return true;
	return false;
}

struct trace trace_run(struct arena *arena, const struct sensor_input *input)
{
	struct tracer tracer = { arena, input };
	struct sensor_result *result = &tracer.trace.result;
	if (!file_is_dir(repo_path(arena, input->repo, SPEC_DIR)))
		return tracer.trace;
	struct strings files =
		trace_test_files(arena, input->config, input->edited ? input->edited : input->files);
	struct trace_tags tags = trace_read_tags(arena, input, &files, &result->gap);
	if (!input->edited || tags.len || edits_spec(input))
		tracer.project = spec_load(arena, input->repo->root);
	if (!tracer.project)
		return tracer.trace;
	if (!spec_validate_settled(arena, tracer.project, &result->findings)) {
		result->applies = true;
		return tracer.trace;
	}

	vec_each(spec, &tracer.project->specs)
		add_scenarios(&tracer, spec, NULL);
	vec_each(change, &tracer.project->changes)
		vec_each(delta, &change->deltas)
			add_scenarios(&tracer, delta, change);
	merge_repeats(&tracer);
	vec_each(tag, &tags)
		add_tag(&tracer, tag);
	/* One edit says nothing of coverage: a scenario is written before its test. */
	if (!input->edited)
		judge_coverage(&tracer);
	result->applies = tracer.trace.scenarios.len || result->findings.len;
	findings_sort(arena, &result->findings);
	findings_sort(arena, &result->warnings);
	return tracer.trace;
}

struct sensor_result sensor_trace(struct arena *arena, const struct sensor_input *input)
{
	return trace_run(arena, input).result;
}
