/* Waiting for a pull request's checks. */
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "flow/ship_steps.h"
#include "records/halt.h"

#define FIRST_PAUSE_MS 250
#define LONGEST_PAUSE_MS 15000
#define FIRST_CHECK_MS 180000 /* how long GitHub gets to start one */
#define MAX_ERRORS 3 /* in a row */
#define MAX_NAMED 300

static struct ci summarise(struct arena *arena, struct gh_checks checks)
{
	const struct strings *names = checks.names;
	enum ci_state state = names[CI_RED].len	      ? CI_RED
			      : names[CI_PENDING].len ? CI_PENDING
			      : names[CI_GREEN].len   ? CI_GREEN
						      : CI_NONE;
	static const char *const words[] = { [CI_NONE] = "skipped",
					     [CI_PENDING] = "not finished",
					     [CI_GREEN] = "passed",
					     [CI_RED] = "failed" };
	if (!names[state].len)
		return (struct ci){ state, "no check has run" };
	return (struct ci){
		state,
		str_format(arena, "%s %s (%s)", text_count(arena, names[state].len, "check"), words[state],
			   text_line(arena, str_of(strings_join(arena, &names[state], ", ")), MAX_NAMED))
	};
}

static bool look(struct arena *arena, const struct flow *flow, struct ci *ci, struct error *err)
{
	json_object *view = gh_json(arena, flow->repo->root,
				    WORDS("pr", "view", "--json=headRefOid,isDraft,statusCheckRollup", "--",
					  flow->run.pull_request),
				    err);
	if (!view)
		return false;
	/* Just after a push, GitHub still shows the checks of the commit before. */
	const char *head = json_get_string(view, "headRefOid");
	*ci = same(head, flow->run.head)
		      ? summarise(arena, gh_checks(arena, view))
		      : (struct ci){ CI_PENDING,
				     str_format(arena, "the pull request is at %.12s, and rein pushed %.12s",
						str_of(head).ptr, flow->run.head) };
	ci->is_draft = json_get_bool(view, "isDraft");
	return true;
}

/* False if rein is halted meanwhile. */
static bool pause_until(struct arena *arena, const struct flow *flow, int64_t end)
{
	for (; !halt_is_on(arena, flow->repo); usleep(FIRST_PAUSE_MS * 1000))
		if (clock_ms() >= end)
			return true;
	return false;
}

static int64_t earlier(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

struct outcome ship_await_ci(struct flow *flow, struct ci *ci)
{
	struct arena *arena = flow->arena;
	int64_t start = clock_ms(), deadline = start + flow->config.ship.ci_minutes * 60000;
	if (flow->asker.deadline)
		deadline = earlier(deadline, flow->asker.deadline);
	struct error err;
	for (int64_t pause = FIRST_PAUSE_MS, errors = 0;; pause = earlier(2 * pause, LONGEST_PAUSE_MS)) {
		errors = look(arena, flow, ci, &err) ? 0 : errors + 1;
		if (errors == MAX_ERRORS)
			return outcome_of(arena, STALL, "gh",
					  str_format(arena, "Run %s again later.", ship_again(flow)),
					  "cannot read the checks of %s: %s", flow->run.pull_request,
					  err.message);
		int64_t end = clock_ms() + pause;
		if (!errors) {
			int64_t limit =
				ci->state == CI_NONE ? earlier(deadline, start + FIRST_CHECK_MS) : deadline;
			if (ci->state == CI_GREEN || ci->state == CI_RED || clock_ms() >= limit)
				return (struct outcome){ 0 };
			progress_doing(&flow->asker.progress, "waiting for CI: %s", ci->summary);
			end = earlier(end, limit);
		}
		if (!pause_until(arena, flow, end))
			return flow_halted(arena);
	}
}
