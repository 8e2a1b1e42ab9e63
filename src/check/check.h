/* The check engine: is this tree right? It serves the command line, the hooks and CI alike. */
#ifndef REIN_CHECK_CHECK_H
#define REIN_CHECK_CHECK_H

#include "check/count.h"
#include "core/config.h"
#include "core/verdict.h"
#include "sensors/sensor.h"

struct snapshot;

enum check_outcome {
	CHECK_WAITING,
	CHECK_RUNNING,
	CHECK_PASSED,
	CHECK_FAILED,
	CHECK_TIMED_OUT, /* by its own timeout */
	CHECK_CANNOT_RUN, /* a missing tool or folder */
	CHECK_NO_TESTS,
	CHECK_OUT_OF_TIME, /* the request's budget ended it, or it never started */
	CHECK_SKIPPED, /* the build before it failed */
};

/* One run of one command, or of a rule or sensor, whose component has no name. */
struct check {
	const struct component *component;
	const struct command *command;
	const struct command *stands_in_for; /* `test`, if this is `test-changed` in its place */
	const char *label; /* for people: "test", "web/test" or "lint-file src/a.ts" */
	const char *shell_line; /* with its placeholder filled */
	struct strings files; /* what filled it, from the root */

	enum check_outcome outcome;
	enum verdict verdict; /* its own, even if it is advisory */
	const char *reason; /* why it did not pass, such as "exit status 1" */
	const char *fix;
	const char *note; /* what a reader should know even if it passed */
	struct str output;
	const char *log; /* the full output on disk, unless it passed or the state is read-only */
	const char *rerun; /* the rein command that runs it alone */
	struct test_count tests;
	struct findings findings; /* the places that its output or its JUnit report names */
	struct test_results results; /* each case of that report, if the project has scenarios to trace */
	bool built_in, cached, flaky;
	bool partial; /* a rule or sensor could not judge all that it should */
	int64_t ms;
};

struct check_report {
	enum verdict verdict;
	enum stage stage;
	VEC(struct check) checks;
	struct findings gaps; /* why the verdict is ABSTAIN, where no single check is the cause */
	struct strings notes; /* what a reader should know whatever the verdict */
	struct findings annotations; /* of the tamper sensor; they do not bear on the verdict */
	struct baseline *baseline; /* with what this run claimed of it, and found beyond it */
	const struct snapshot *snapshot; /* the tree before the commands ran, if it was looked at */
	bool sparse; /* the rules and sensors saw only a part of the tree */
	bool reviewed; /* the tamper sensor ran */
	bool untouched; /* the request's files concern no component */
	int64_t ms;
};

struct check_request {
	enum stage stage;
	struct strings names; /* if given, these commands run in place of the stage's */
	struct strings components; /* if given, only these */
	struct strings files; /* from the root; if given, only the components that they touch */
	const char *base; /* the commit at which the branch starts, if the caller knows */
	bool stand_ins; /* `test-changed` replaces `test` */
	bool no_cache;
	bool commands_only; /* no rule or sensor */
	const struct sensor *upkeep; /* if set, it joins the `scheduled` stage, and can be named */
	int64_t budget_ms; /* for all checks together; 0 means no limit */
	struct snapshot *snapshot; /* the work tree, if the caller has just looked */

	/* If set, called when a check starts or ends, and several times a second in between. */
	void (*progress)(const struct check_report *report, void *context);
	void *context;
};

/* Lives in `arena`, and borrows from `config`. */
struct check_report *check_run(struct arena *arena, const struct repo *repo, const struct config *config,
			       const struct check_request *request);

/* Whether its verdict is reported but not counted. */
bool check_is_advisory(const struct check *check);

#endif
