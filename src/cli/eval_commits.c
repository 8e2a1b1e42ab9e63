/* `rein eval --from-commits`. */
#include <stdio.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/experiment_view.h"
#include "cli/term.h"
#include "improve/harvest.h"

static bool has_test_command(const struct config *config)
{
	vec_each(component, &config->components)
		if (component_command(component, "test"))
			return true;
	return false;
}

static int read_request(const struct call *call, struct harvest *harvest)
{
	struct arena *arena = call->arena;
	const char *output = cli_value(call, "output"), *here = cli_current_dir(arena);
	if (!output || call->operands.len)
		return cli_usage_error(
			"--from-commits takes no tasks, and needs --output DIR for those it makes");
	harvest->output = path_resolve(arena, path_join(arena, here, output));
	harvest->test = cli_value(call, "test");
	if (file_exists(harvest->output) && !file_is_dir(harvest->output))
		return cli_usage_error("%s is a file; name a folder with --output", output);
	if (!harvest->test && !has_test_command(harvest->config))
		return cli_usage_error(
			"this project's config has no test command; name one with --test COMMAND");
	if (!experiment_view_extras(call, harvest->repo, &harvest->extras))
		return EXIT_USAGE;
	vec_each(extra, &harvest->extras)
		if (path_inside(path_resolve(arena, repo_path(arena, harvest->repo, *extra)),
				harvest->output))
			return cli_usage_error("--output is inside %s, which --copy puts into each task",
					       *extra);
	return 0;
}

static void print_json(const struct harvest *harvest, const struct lab *lab, enum verdict verdict)
{
	static const char *const states[] = { "untried", "made", "known", "dropped" };
	struct findings findings = harvest_findings(harvest);
	json_object *report = cli_json_report(harvest->arena, verdict, &findings);
	json_put_bool(report, "isolated", !lab->unsandboxed);
	json_object *commits = json_put_array(report, "commits");
	vec_each(crop, &harvest->crops) {
		json_object *entry = json_put_object(commits, NULL);
		json_put_string(entry, "commit", crop->commit);
		json_put_string(entry, "subject", crop->subject);
		json_put_string(entry, "state", states[crop->state]);
		json_put_string(entry, "task", crop->why ? NULL : crop->dir);
		json_put_string(entry, "why", crop->why);
	}
	cli_print_json(harvest->arena, report);
}

static void print_text(const struct harvest *harvest, const char *output, enum verdict verdict)
{
	struct arena *arena = harvest->arena;
	struct findings findings = harvest_findings(harvest);
	struct buf text = { .arena = arena };
	size_t known = harvest_count(harvest, CROP_KNOWN);
	findings_format(&text, &findings, 20);
	printf("%s: made %s from %s%s\n%s", term_paint(arena, verdict, verdict_name(verdict)),
	       text_count(arena, harvest_count(harvest, CROP_MADE), "task"),
	       text_count(arena, harvest->commits, "commit"),
	       known ? str_format(arena, "; %zu more had been made before", known) : "", buf_cstr(&text));
	if (verdict == APPROVE)
		printf("Each instruction.md is a commit's message: see that it says enough. Then run 'rein eval %s'.\n",
		       text_shell_quote(arena, output));
	else if (harvest->crops.len)
		puts("Tests run with no network and no home folder. If they need files that git lacks, add --copy PATH.");
}

int eval_from_commits(const struct call *call, struct lab *lab)
{
	struct arena *arena = call->arena;
	struct harvest harvest = { arena, lab->repo ? lab->repo : cli_repo(call), lab->config };
	int status = harvest.repo ? read_request(call, &harvest) : EXIT_USAGE;
	if (status)
		return status;
	struct error err;
	const char *range = cli_value(call, "from-commits");
	if (!harvest_find(&harvest, range, &err))
		return cli_usage_error("cannot take the range '%s': %s; name one such as HEAD~50..HEAD",
				       range, text_line(arena, str_of(err.message), 300));

	size_t untried = harvest_count(&harvest, CROP_UNTRIED);
	if (untried) {
		lab->repo = harvest.repo;
		if (!harvest_prepare_lab(lab, &err))
			return cli_usage_error("%s", err.message);
		status = lab_view_open(call, lab);
		if (status)
			return status;
		fprintf(stderr, "Trying %s: %zu runs of the tests, and no model is called.\n",
			text_count(arena, untried, "commit"), 2 * untried);
		struct finding stall;
		if (!harvest_run(&harvest, lab, &stall))
			return lab_view_stall(call, lab, &stall);
		term_progress_clear();
	}
	enum verdict verdict = harvest_verdict(&harvest);
	if (cli_flag(call, "json"))
		print_json(&harvest, lab, verdict);
	else
		print_text(&harvest, cli_value(call, "output"), verdict);
	return verdict_exit_status(verdict);
}
