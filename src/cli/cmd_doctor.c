#include <stdio.h>

#include "base/text.h"
#include "cli/agent_option.h"
#include "cli/term.h"
#include "setup/doctor.h"

static void show_progress(const struct check_report *report, void *context)
{
	struct arena *arena = context;
	struct strings running = { 0 };
	vec_each(check, &report->checks)
		if (check->outcome == CHECK_RUNNING)
			strings_add(arena, &running, check->label);
	term_progress(str_format(arena, "Running %s", strings_join(arena, &running, ", ")));
}

static const struct check_report *run_checks(struct doctor *doctor)
{
	struct check_request request = {
		.stage = STAGE_STOP, .no_cache = true, .progress = show_progress, .context = doctor->arena
	};
	const struct check_report *report = check_run(doctor->arena, doctor->repo, doctor->config, &request);
	term_progress_clear();
	doctor_examine_checks(doctor, report);
	return report;
}

static size_t count_passed(const struct check_report *report)
{
	size_t passed = 0;
	vec_each(check, &report->checks)
		passed += check->verdict == APPROVE;
	return passed;
}

static void print_text(const struct doctor *doctor, const struct check_report *checks, enum verdict verdict)
{
	struct arena *arena = doctor->arena;
	struct buf out = { .arena = arena };
	vec_each(health, &doctor->agents)
		buf_printf(&out, "%s: %zu of %zu hooks answer rightly%s\n", health->agent->title,
			   health->answered, health->hooks, health->sound ? "" : "; see below");
	if (checks)
		buf_printf(&out, "Checks: %zu of %zu pass\n", count_passed(checks), checks->checks.len);
	else
		buf_puts(&out, "Checks: not run\n");
	buf_printf(&out, "Context: %zu bytes (%zu of map, %zu at session start)\n",
		   doctor->map_bytes + doctor->briefing_bytes, doctor->map_bytes, doctor->briefing_bytes);
	vec_each(note, &doctor->notes)
		buf_printf(&out, "%s\n", text_plain(arena, str_of(*note)).ptr);

	buf_putc(&out, '\n');
	findings_format(&out, &doctor->findings, doctor->findings.len);
	buf_printf(&out, "%s: %s\n", term_paint(arena, verdict, verdict_name(verdict)),
		   doctor->findings.len ? text_count(arena, doctor->findings.len, "problem")
		   : verdict == APPROVE ? "no problem found"
					: "not every check could run");
	fputs(buf_cstr(&out), stdout);
}

static void print_json(const struct doctor *doctor, const struct check_report *checks, enum verdict verdict)
{
	json_object *report = cli_json_report(doctor->arena, verdict, &doctor->findings);
	json_object *list = json_put_array(report, "agents");
	vec_each(health, &doctor->agents) {
		json_object *item = json_put_object(list, NULL);
		json_put_string(item, "name", health->agent->name);
		json_put_int(item, "hooks", (int64_t)health->hooks);
		json_put_int(item, "answered", (int64_t)health->answered);
		json_put_bool(item, "sound", health->sound);
	}
	list = checks ? json_put_array(report, "checks") : NULL;
	for (size_t i = 0; checks && i < checks->checks.len; i++) {
		const struct check *check = &checks->checks.items[i];
		json_object *item = json_put_object(list, NULL);
		json_put_string(item, "name", check->command->name);
		json_put_string(item, "component", check->component->name);
		json_put_string(item, "verdict", verdict_name(check->verdict));
	}
	json_object *context = json_put_object(report, "context_bytes");
	json_put_int(context, "map", (int64_t)doctor->map_bytes);
	json_put_int(context, "session_start", (int64_t)doctor->briefing_bytes);
	json_put_strings(report, "notes", &doctor->notes);
	cli_print_json(doctor->arena, report);
}

static int run(struct call *call)
{
	const struct repo *repo = cli_harnessed_repo(call);
	struct config config;
	struct strings names = { 0 };
	if (!repo || agent_option_read(call, &names) || !cli_config(call, repo, &config))
		return EXIT_USAGE;

	struct doctor doctor = { call->arena, repo, &config };
	doctor_examine_files(&doctor);
	doctor_examine_agents(&doctor, cli_flag(call, "agent") ? &names : NULL);
	size_t about_harness = doctor.findings.len;
	const struct check_report *checks = cli_flag(call, "no-run") ? NULL : run_checks(&doctor);
	enum verdict verdict =
		verdict_strictest(about_harness ? REVISE : APPROVE, checks ? checks->verdict : APPROVE);
	(cli_flag(call, "json") ? print_json : print_text)(&doctor, checks, verdict);
	return verdict_exit_status(verdict);
}

const struct cli_command command_doctor = {
	.name = "doctor",
	.run = run,
	.summary = "test that the harness is really on",
	.details =
		"Fires each wired hook with a known failure, looks for what turns hooks off without a sign,\n"
		"runs the checks, and says how many bytes rein adds to an agent's context.",
	.example = "rein doctor --no-run",
	.options =
		(const struct option[]){
			{ "agent", "LIST", "only these agents, or none; by default those that are wired",
			  CHOICE_AGENTS " none" },
			{ "no-run", NULL, "do not run the project's checks" },
			OPTION_JSON,
			{ 0 },
		},
};
