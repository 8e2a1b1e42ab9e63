/* The page of `rein report`: one HTML file that has no script and loads nothing. */
#ifndef REIN_INSIGHT_PAGE_PAGE_H
#define REIN_INSIGHT_PAGE_PAGE_H

#include "insight/architecture.h"
#include "insight/stats.h"
#include "records/experiment.h"
#include "sensors/trace.h"

/* A change that is under way. `track` and `action` may be NULL. */
struct page_run {
	const char *change, *track;
	const char *state, *action; /* in words; the command that moves it on */
	size_t done, tasks;
	bool stalled, awaits_approval;
	int64_t tokens;
};

struct page_request {
	const struct repo *repo;
	const struct config *config; /* zeroed if the project has none */
	int64_t since;
	VEC(struct page_run) runs;
	struct progress progress;
};

/* Something to fix. Its texts are prose; see html_prose. */
struct advice {
	const char *kind;
	const char *section; /* the ID of the one that has the evidence; may be NULL */
	bool is_urgent;
	const char *title, *detail;
	const char *command; /* may be NULL */
};

/* All that the sections show. */
struct page {
	const struct page_request *request;
	int64_t now;
	struct stats stats;
	struct survey survey; /* from `since` on */
	const struct architecture *architecture;
	struct trace trace;
	struct experiments experiments;
	size_t unread_experiments;
	struct journal_audit audit;
	const char *journal_gap; /* why it could not be read, or NULL */
	VEC(struct advice) advice; /* the most pressing first */
};

/* It runs none of the project's commands, and changes nothing. */
struct page page_gather(struct arena *arena, const struct page_request *request);

struct str page_render(struct arena *arena, const struct page *page);

/* Whether `content` is a page that page_render made. */
bool page_is_ours(struct str content);

#endif
