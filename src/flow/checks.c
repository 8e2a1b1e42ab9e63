#include "flow/checks.h"

#include "base/clock.h"
#include "check/report.h"

static void show_running(const struct check_report *report, void *progress)
{
	vec_each(check, &report->checks)
		if (check->outcome == CHECK_RUNNING) {
			progress_doing(progress, "checking: %s", check->label);
			return;
		}
}

struct check_report *checks_run(struct asker *asker, enum stage stage, const struct strings *files,
				const char *base)
{
	struct check_request request = {
		.stage = stage, .base = base, .progress = show_running, .context = &asker->progress
	};
	int64_t left = asker->deadline - clock_ms();
	if (asker->deadline)
		request.budget_ms = left > 0 ? left : 1;
	if (files)
		request.files = *files;
	struct check_report *report = check_run(asker->arena, asker->repo, asker->config, &request);
	struct journal_entry entry = report_journal_entry(asker->arena, asker->config, report, "check");
	journal_append(asker->arena, asker->repo, &entry, NULL);
	return report;
}
