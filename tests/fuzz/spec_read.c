/*
 * Any bytes are a main spec and, after the first NUL, a delta for it. A merge that is not refused gives a
 * valid spec.
 */
#include <assert.h>
#include <stdint.h>

#include "spec/merge.h"
#include "spec/metadata.h"
#include "spec/validate.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_places(const struct spec_file *file)
{
	vec_each(requirement, &file->requirements) {
		assert(requirement->line > 0 && (size_t)requirement->line <= file->text->lines.len);
		vec_each(scenario, &requirement->scenarios)
			assert(scenario->line > requirement->line &&
			       (size_t)scenario->line <= file->text->lines.len);
	}
}

static void check_merge(struct arena *arena, const struct spec_change *change, const struct spec_file *spec)
{
	struct spec_merge merge = spec_merge(arena, change, change->deltas.items, spec);
	struct findings findings = { 0 };
	if (merge.refusals.len || merge.outcome != SPEC_WRITE)
		return;
	assert(str_ends(merge.after.text->source, "\n"));
	check_places(&merge.after);
	spec_validate_main(arena, &merge.after, &findings);
	assert(!spec_first_finding(&findings, SPEC_RULE_ERROR));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = { 0 };
	struct str all = { (const char *)data, size };
	const char *end = size ? memchr(data, '\0', size) : NULL;
	struct str first = end ? str_take(all, (size_t)(end - all.ptr)) : all;
	struct spec_file spec = spec_parse_main(&arena, "cap", "spec.md", first);
	struct spec_file delta =
		spec_parse_delta(&arena, "cap", "delta.md", end ? str_drop(all, first.len + 1) : all);
	struct spec_metadata metadata = { SPEC_METADATA, .retire_capabilities = true };
	struct spec_change change = { "change", "change", { &delta, 1 }, .metadata = &metadata };
	struct spec_project project = { "/", SPEC_DEFAULT_SCHEMA, { &spec, 1 } };
	struct findings findings = { 0 }, notes = { 0 };

	check_places(&spec);
	check_places(&delta);
	assert((size_t)spec_first_extra_line(&arena, &spec) <= spec.text->lines.len);
	spec_validate_main(&arena, &spec, &notes);
	spec_validate_change(&arena, &project, &change, &findings);
	spec_validate_further(&arena, &project, &change, &findings, &notes);
	check_merge(&arena, &change, &spec);
	check_merge(&arena, &change, NULL);
	arena_free(&arena);
	return 0;
}
