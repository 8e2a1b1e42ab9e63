#include "cli/lab_view.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/term.h"

#define CONFIG_FILE ".harness/config.yaml"
#define MAX_MINUTES (365 * 24 * 60)
#define MAX_COUNT 2000000000
#define MAX_SLURM_JOBS 1000
#define UNISOLATED "not isolated: the agent could reach the network, your files and the hidden tests"

bool lab_view_count(const struct call *call, const char *name, long max, long *value)
{
	const char *text = cli_value(call, name);
	if (!text || (str_to_long(str_of(text), value) && *value >= 1 && *value <= max))
		return true;
	cli_usage_error("--%s takes a whole number from 1 to %ld, not '%s'", name, max,
			text_line(call->arena, str_of(text), 40));
	return false;
}

/* Tasks often lie in a plain folder, which may have a config of its own. */
static bool read_config(const struct call *call, struct lab *lab)
{
	struct arena *arena = call->arena;
	const char *here = cli_current_dir(arena);
	struct config *config = arena_new(arena, struct config);
	const struct repo *harnessed = repo_find_harnessed(arena, here);
	struct findings none = { 0 };
	lab->repo = harnessed ? harnessed : repo_find(arena, here);
	lab->root = lab->repo ? lab->repo->root : here;
	lab->config = config;
	if (harnessed)
		return cli_config(call, harnessed, config);
	if (!lab->repo && file_exists(CONFIG_FILE))
		return cli_config(call, &(struct repo){ here, .config_file = CONFIG_FILE }, config);
	return config_parse(arena, CONFIG_FILE, str_of("version: 1\n"), config, &none);
}

static const char *find_store(const struct lab *lab)
{
	const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
	if (lab->repo)
		return repo_state_path(lab->arena, lab->repo, "trials");
	if (state && state[0] == '/')
		return path_join(lab->arena, state, "rein/trials");
	return home && home[0] == '/' ? path_join(lab->arena, home, ".local/state/rein/trials") : NULL;
}

int lab_view_read(const struct call *call, struct lab *lab)
{
	const char *where = cli_value(call, "on");
	*lab = (struct lab){ call->arena, .agent = cli_value(call, "agent"),
			     .unsandboxed = cli_flag(call, "no-sandbox"),
			     .on_slurm = where && strcasecmp(where, "slurm") == 0,
			     .progress = view_progress() };
	if (where && !lab->on_slurm && strcasecmp(where, "local") != 0) {
		struct strings valid = strings_of(call->arena, WORDS("local", "slurm"));
		return cli_unknown(call->arena, "place", where, &valid);
	}
	if (!read_config(call, lab))
		return EXIT_USAGE;
	long runs = 0, tokens = lab->config->workflow.tokens, minutes = lab->config->workflow.minutes;
	if (!lab_view_count(call, "jobs", lab->on_slurm ? MAX_SLURM_JOBS : LAB_MAX_JOBS, &lab->jobs) ||
	    !lab_view_count(call, "max-runs", MAX_COUNT, &runs) ||
	    !lab_view_count(call, "max-tokens", MAX_COUNT, &tokens) ||
	    !lab_view_count(call, "minutes", MAX_MINUTES, &minutes))
		return EXIT_USAGE;
	lab->max_runs = runs;
	lab->max_tokens = tokens;
	lab->deadline = minutes ? clock_ms() + (int64_t)minutes * 60000 : 0;
	if (!(lab->store = find_store(lab)))
		return cli_usage_error(
			"outside a repository, results are kept under HOME; set it, or XDG_STATE_HOME");
	return 0;
}

static int print_finding(const struct call *call, const struct lab *lab, enum verdict verdict,
			 const struct finding *finding)
{
	struct arena *arena = call->arena;
	term_progress_clear();
	if (cli_flag(call, "json")) {
		struct findings findings = { 0 };
		vec_push(arena, &findings, *finding);
		json_object *report = cli_json_report(arena, verdict, &findings);
		lab_view_to_json(report, lab);
		cli_print_json(arena, report);
	} else {
		printf("%s: %s [%s]\n%s\n", term_paint(arena, verdict, verdict_name(verdict)),
		       text_plain(arena, str_of(finding->message)).ptr, finding->rule,
		       text_plain(arena, str_of(finding->fix)).ptr);
	}
	return verdict_exit_status(verdict);
}

int lab_view_open(const struct call *call, struct lab *lab)
{
	struct finding obstacle;
	struct error err;
	if (lab->agent && !headless_choose(call->arena, lab->repo, lab->config, lab->agent, &err))
		return cli_usage_error("%s", err.message);
	if (lab_open(lab, &obstacle))
		return 0;
	int status = print_finding(call, lab, ABSTAIN, &obstacle);
	return same(obstacle.rule, "trial-config") ? EXIT_USAGE : status;
}

static void add_cost(struct buf *out, const struct lab *lab, size_t runs)
{
	int64_t ms, tokens, waves = ((int64_t)runs + lab->jobs - 1) / lab->jobs;
	if (!lab_typical(lab, &ms, &tokens)) {
		buf_puts(out, " No earlier run tells what one costs.");
		return;
	}
	buf_printf(out, " Going by earlier runs, that takes up to about %s",
		   clock_duration(out->arena, ms * waves));
	if (tokens)
		buf_printf(out, " and %" PRId64 " tokens", tokens * (int64_t)runs);
	buf_puts(out, ".");
}

static void add_budget(struct buf *out, const struct lab *lab)
{
	struct arena *arena = out->arena;
	struct strings limits = { 0 };
	int64_t minutes = (lab->deadline - clock_ms() + 59999) / 60000;
	if (lab->max_runs)
		strings_add(arena, &limits, text_count(arena, (size_t)lab->max_runs, "run"));
	if (lab->max_tokens)
		strings_add(arena, &limits, text_count(arena, (size_t)lab->max_tokens, "token"));
	if (lab->deadline && minutes > 0)
		strings_add(arena, &limits, text_count(arena, (size_t)minutes, "minute"));
	if (limits.len)
		buf_printf(out, " It stops after %s.", strings_prose(arena, &limits, "or"));
}

int lab_view_estimate(const struct call *call, const struct lab *lab, size_t least, size_t most)
{
	struct buf out = { .arena = call->arena };
	if (!most) {
		fputs("Estimate: no runs; every result is in the store.\n", stderr);
		return 0;
	}
	buf_printf(&out, "Estimate: %s%s of %s, %ld at a time%s.",
		   least < most ? str_format(call->arena, "%zu to ", least) : "",
		   text_count(call->arena, most, "run"), lab->agent,
		   (size_t)lab->jobs < most ? lab->jobs : (long)most, lab->on_slurm ? " on Slurm" : "");
	add_cost(&out, lab, most);
	add_budget(&out, lab);
	if (lab->unsandboxed)
		buf_puts(&out, "\nThe runs are " UNISOLATED ".");
	fflush(stdout);
	fprintf(stderr, "%s\n", buf_cstr(&out));
	if (cli_flag(call, "yes") || !term_is_interactive() || term_confirm("Go on?", true))
		return 0;
	return print_finding(
		call, lab, ABSTAIN,
		&(struct finding){ "declined", .message = "nothing was run",
				   .fix = "Run it again when you want to; --max-runs sets a limit." });
}

const char *lab_view_spent(const struct lab *lab)
{
	struct buf out = { .arena = lab->arena };
	buf_puts(&out, text_count(lab->arena, (size_t)lab->runs, "run"));
	if (lab->reused)
		buf_printf(&out, ", %" PRId64 " reused", lab->reused);
	if (lab->tokens)
		buf_printf(&out, ", %s", text_count(lab->arena, (size_t)lab->tokens, "token"));
	if (lab->unsandboxed)
		buf_puts(&out, "; " UNISOLATED);
	return buf_cstr(&out);
}

void lab_view_to_json(json_object *report, const struct lab *lab)
{
	json_put_string(report, "agent", lab->agent);
	json_put_bool(report, "isolated", !lab->unsandboxed);
	json_object *spent = json_put_object(report, "spent");
	json_put_int(spent, "runs", lab->runs);
	json_put_int(spent, "reused", lab->reused);
	if (lab->runs && !lab->tokens)
		json_put_string(spent, "tokens", NULL);
	else
		json_put_int(spent, "tokens", lab->tokens);
}

int lab_view_stall(const struct call *call, const struct lab *lab, const struct finding *stall)
{
	int status = print_finding(call, lab, STALL, stall);
	if (!cli_flag(call, "json"))
		printf("Spent: %s\n", lab_view_spent(lab));
	return status;
}
