#include "setup/tryout.h"

#include "base/clock.h"
#include "base/regex.h"
#include "core/changes.h"

/* What tools say in a fresh clone. Such a failure is not the project's, and must not excuse it for good. */
static const char signs_of_no_setup[] =
	"Cannot find (module|package) '?[^'./]|node_modules (missing|state file)|due to missing packages"
	"|No module named|Cannot find implementation or library stub"
	"|vendor/autoload\\.php|composer (install|update)|Bundler::GemNotFound|bundle install"
	"|project\\.assets\\.json|Unable to load the service index|could not load cache"
	"|Could not resolve (all|dependencies|host)|could not be resolved"
	"|dial tcp|module lookup disabled|[Ff]ailed to (download|fetch)|no matching package named";

struct ticker {
	const struct tryout *tryout;
	struct attempt *attempt;
	int64_t started;
};

static void tick(const struct check_report *report, void *context)
{
	(void)report;
	const struct ticker *ticker = context;
	ticker->attempt->ms = clock_ms() - ticker->started;
	if (ticker->tryout->running)
		ticker->tryout->running(ticker->tryout, ticker->attempt);
}

static void judge(struct arena *arena, const struct tryout *tryout, struct attempt *attempt,
		  const struct check *check)
{
	attempt->reason = check->reason;
	attempt->log = check->outcome == CHECK_FAILED || check->outcome == CHECK_NO_TESTS ? check->log : NULL;
	attempt->lacks_tests = check->outcome == CHECK_NO_TESTS;
	attempt->ms = check->ms;
	if (check->outcome == CHECK_PASSED) {
		attempt->outcome = TRYOUT_PASSED;
	} else if (check->outcome == CHECK_TIMED_OUT || check->outcome == CHECK_OUT_OF_TIME) {
		attempt->outcome = TRYOUT_SLOW;
		attempt->reason =
			str_format(arena, "still running after %s", clock_duration(arena, check->ms));
	} else if (check->outcome != CHECK_FAILED) {
		attempt->outcome = TRYOUT_NOT_READY;
	} else if (!tryout->set_up && regex_test(regex_builtin(arena, signs_of_no_setup), check->output)) {
		attempt->outcome = TRYOUT_NOT_READY;
		attempt->reason = "a dependency seems to be missing";
	} else {
		attempt->outcome = TRYOUT_FAILED;
	}
}

static void run_attempt(struct arena *arena, const struct repo *repo, const struct config *config,
			const struct tryout *tryout, struct attempt *attempt)
{
	struct ticker ticker = { tryout, attempt, clock_ms() };
	struct check_request request = {
		.stage = STAGE_STOP,
		.names = strings_of(arena, WORDS(attempt->command->name)),
		.components = strings_of(arena, WORDS(attempt->component->name)),
		.no_cache = true,
		.budget_ms = tryout->limit * 1000,
		.progress = tick,
		.context = &ticker,
	};
	const struct check_report *report = check_run(arena, repo, config, &request);
	attempt->reason = "there was nothing to run it on";
	vec_each(check, &report->checks)
		if (check->command == attempt->command)
			judge(arena, tryout, attempt, check);
}

/* The build goes first, as it does in a check: the tests may need what it makes. */
static void list_attempts(struct arena *arena, const struct config *config, struct component *component,
			  bool builds, struct tryout *tryout)
{
	vec_each(command, &component->commands) {
		if (!(command->stages & STAGE_BIT(STAGE_STOP)) || same(command->name, "build") != builds)
			continue;
		const char *label = config->components.len > 1
					    ? str_format(arena, "%s/%s", component->name, command->name)
					    : command->name;
		vec_push(arena, &tryout->attempts, { component, command, label, TRYOUT_NOT_TRIED });
	}
}

/* A test that fails after its build could not finish says nothing of its own, and shares the build's lot. */
static void blame_build(const struct tryout *tryout, struct attempt *attempt)
{
	const struct command *build = component_command(attempt->component, "build");
	vec_each(earlier, &tryout->attempts) {
		if (earlier->command == build && command_is_test(attempt->command) &&
		    (earlier->outcome == TRYOUT_SLOW || earlier->outcome == TRYOUT_NOT_READY)) {
			attempt->outcome = earlier->outcome;
			attempt->reason = "it fails without the build";
		}
	}
}

void tryout_run(struct arena *arena, const struct repo *repo, struct config *config, struct tryout *tryout)
{
	tryout->config = config;
	tryout->attempts.len = 0;
	vec_each(component, &config->components) {
		list_attempts(arena, config, component, true, tryout);
		list_attempts(arena, config, component, false, tryout);
	}
	struct snapshot *before = snapshot_take(arena, repo->root, NULL);
	if (before)
		snapshot_identify(arena, before, NULL);
	int64_t last_start = clock_ms() + tryout->limit * 1000 * (TRYOUT_LIMITS_IN_ALL - 1);
	vec_each(attempt, &tryout->attempts) {
		if (clock_ms() <= last_start)
			run_attempt(arena, repo, config, tryout, attempt);
		else
			attempt->reason = "the time for trying ran out";
		if (attempt->outcome == TRYOUT_FAILED)
			blame_build(tryout, attempt);
		if (tryout->ended)
			tryout->ended(tryout, attempt);
	}
	struct snapshot *after = before ? snapshot_take(arena, repo->root, NULL) : NULL;
	struct strings written;
	if (after && changes_between(arena, before, after, &written, NULL))
		strings_add_all(arena, &tryout->written, &written);
	strings_sort(&tryout->written);
}

void tryout_recheck(struct arena *arena, const struct repo *repo, const struct config *config,
		    const struct tryout *tryout, struct findings *findings)
{
	vec_each(attempt, &tryout->attempts) {
		if (attempt->outcome != TRYOUT_PASSED ||
		    !words_have(WORDS("format", "lint"), attempt->command->name))
			continue;
		struct attempt again = *attempt;
		run_attempt(arena, repo, config, tryout, &again);
		if (again.outcome == TRYOUT_FAILED)
			vec_push(arena, findings,
				 { "own-files", NULL, 0,
				   str_format(arena, "%s passed before rein wrote its files, and fails now",
					      again.label),
				   str_format(arena,
					      "Have its tool skip the files that 'rein check %s' names.",
					      again.command->name) });
	}
}

void tryout_adopt(const struct tryout *tryout)
{
	vec_each(attempt, &tryout->attempts) {
		if (attempt->outcome == TRYOUT_FAILED)
			attempt->command->advisory = true;
		if (attempt->outcome == TRYOUT_SLOW)
			attempt->command->stages = STAGE_BIT(STAGE_CI);
	}
}
