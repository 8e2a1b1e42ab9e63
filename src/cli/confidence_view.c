#include "cli/confidence_view.h"

#include "base/text.h"

#define MAX_SHOWN 20

static void add_findings(struct buf *out, const char *title, const struct findings *findings)
{
	struct buf lines = { .arena = out->arena };
	findings_format(&lines, findings, MAX_SHOWN);
	if (!findings->len)
		return;
	buf_printf(out, "%s:\n", title);
	buf_add_indented(out, "  ", buf_str(&lines));
}

const char *confidence_text(struct arena *arena, const struct config *config,
			    const struct confidence *confidence)
{
	static const char *const titles[] = {
		[CLEARANCE_YES] = "Not shipped automatically",
		[CLEARANCE_PERSON] = "Only a person at a terminal may ship this",
		[CLEARANCE_NOBODY] = "Nobody ships this until it is mended",
	};
	struct buf out = { .arena = arena };
	if (confidence->score == RUN_NOT_MEASURED)
		buf_puts(&out, "Score: not measured, as there has been no review\n");
	else
		buf_printf(&out, "Score: %lld of 100 (at least %g to ship automatically)\n",
			   (long long)confidence->score, config->ship.min_confidence);
	struct findings deductions = { 0 };
	vec_each(deduction, &confidence->deductions) {
		struct finding finding = deduction->finding;
		finding.message =
			str_format(arena, "-%lld: %s", (long long)deduction->points, finding.message);
		vec_push(arena, &deductions, finding);
	}
	add_findings(&out, "Deductions", &deductions);
	for (enum clearance needs = CLEARANCE_NOBODY; needs > CLEARANCE_AUTOMATIC; needs--) {
		struct findings exclusions = { 0 };
		vec_each(exclusion, &confidence->exclusions)
			if (exclusion->needs == needs)
				vec_push(arena, &exclusions, exclusion->finding);
		add_findings(&out, titles[needs], &exclusions);
	}
	return text_plain(arena, buf_str(&out)).ptr;
}
