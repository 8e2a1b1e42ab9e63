#include "setup/doctor.h"

#include "agents/trust.h"
#include "agents/wiring_hx.h"
#include "base/kit.h"
#include "base/path.h"
#include "setup/block.h"
#include "setup/plan.h"
#include "setup/probe.h"

/* One agent's wiring, as found. */
struct patient {
	struct doctor *doctor;
	const struct agent *agent;
	const struct wiring *wiring;
	const char *init; /* the advice to wire it again */
	json_object *settings;
};

static bool find_hook(const struct patient *patient, const struct wired_event *event, struct wired_hook *hook)
{
	struct arena *arena = patient->doctor->arena;
	if (!patient->wiring->plugin)
		return wiring_find(arena, patient->agent, patient->settings, event->name, hook);
	*hook = (struct wired_hook){ .line = wiring_line(arena, patient->agent, event->moment) };
	return true;
}

static bool examine_plugin(const struct patient *patient)
{
	struct doctor *doctor = patient->doctor;
	struct arena *arena = doctor->arena;
	const char *file = patient->wiring->file;
	struct target plugin;
	if (!plan_read(arena, doctor->repo, file, &plugin, NULL) || !plugin.exists)
		doctor_report(doctor, "hook-missing", file, patient->init, "%s lacks rein's plugin",
			      patient->agent->title);
	else if (same(manifest_hash(arena, plugin.text),
		      manifest_hash(arena, kit_file(patient->wiring->plugin))))
		return true;
	else if (manifest_is_unedited(arena, manifest_find(&doctor->manifest, plugin.path), plugin.text))
		doctor_report(doctor, "plugin-outdated", file, patient->init,
			      "it is from another version of rein");
	else
		doctor_report(
			doctor, "plugin-outdated", file, str_format(arena, "Delete it. %s", patient->init),
			"it was edited, and %s skips a broken plugin without a word", patient->agent->title);
	return false;
}

static void examine_hook(const struct patient *patient, const struct wired_event *event,
			 const struct wired_hook *hook)
{
	struct doctor *doctor = patient->doctor;
	const char *file = patient->wiring->file;
	long budget = doctor->config->stop_budget;
	bool takes_matcher = event->moment != MOMENT_PROMPT && event->moment != MOMENT_STOP;
	if (takes_matcher && hook->matcher && !words_have(WORDS("", "*", ".*"), hook->matcher))
		doctor_report(doctor, "hook-narrowed", file, "Remove its \"matcher\".",
			      "rein's %s hook fires only for '%s'", event->name, hook->matcher);
	if (json_get_bool(hook->handler, "async"))
		doctor_report(doctor, "hook-async", file, "Remove its \"async\".",
			      "the agent does not wait for the answer of rein's %s hook", event->name);
	if (event->moment == MOMENT_STOP && hook->timeout <= budget)
		doctor_report(
			doctor, "stop-timeout", file,
			str_format(doctor->arena, "Set its \"timeout\" to %ld, or lower stop.budget.",
				   wiring_timeout(MOMENT_STOP, budget) * patient->wiring->ticks_per_second),
			"the %s hook is ended after %ld s, which counts as a pass, but its checks may take %ld s",
			event->name, hook->timeout, budget);
}

static bool examine_settings(struct patient *patient)
{
	struct doctor *doctor = patient->doctor;
	struct arena *arena = doctor->arena;
	const char *file = patient->wiring->file;
	struct error err;
	patient->settings = wiring_read(arena, patient->agent, repo_path(arena, doctor->repo, file), &err);
	if (!patient->settings && err.code != ENOENT) {
		doctor_report(doctor, "settings-unreadable", file,
			      str_format(arena, "Mend that. %s", patient->init),
			      "%s cannot read its hooks from it: %s", patient->agent->title, err.message);
		return false;
	}
	if (strstr(json_compact(arena, json_get(patient->settings, "hooks")), WIRING_HX_SCRIPT))
		doctor_report(doctor, "hx-hooks", file, patient->init,
			      "it still runs the hooks of the hx template");
	struct strings missing = { 0 };
	for (const struct wired_event *event = patient->wiring->events; event->name; event++) {
		struct wired_hook hook;
		if (find_hook(patient, event, &hook))
			examine_hook(patient, event, &hook);
		else
			strings_add(arena, &missing, event->name);
	}
	if (missing.len)
		doctor_report(doctor, "hook-missing", file, patient->init, "%s does not call rein on %s",
			      patient->agent->title, strings_prose(arena, &missing, "or"));
	return true;
}

/* Returns how many gave the right answer. */
static size_t fire_hooks(const struct patient *patient)
{
	struct doctor *doctor = patient->doctor;
	struct probe probe = { doctor->arena, doctor->repo, patient->agent };
	struct error err;
	bool open = probe_open(&probe, &err);
	if (!open)
		doctor_report(doctor, "hook-untried", patient->wiring->file,
			      "Set TMPDIR to a folder that you can write.",
			      "its hooks could not be tried: %s", err.message);
	const char *fix = str_format(doctor->arena,
				     "See that 'rein' on PATH is this rein, version " REIN_VERSION
				     ". If the hook's line was edited, delete the hook. %s",
				     patient->init);
	size_t answered = 0;
	for (const struct wired_event *event = patient->wiring->events; open && event->name; event++) {
		struct wired_hook hook;
		if (!find_hook(patient, event, &hook))
			continue;
		const char *problem = probe_fire(&probe, event, hook.line);
		if (problem)
			doctor_report(doctor, "hook-broken", patient->wiring->file, fix, "the %s hook %s",
				      event->name, problem);
		answered += !problem;
	}
	const struct wired_event *start = patient->wiring->events;
	struct wired_hook hook;
	if (open && !doctor->briefing_bytes && find_hook(patient, start, &hook))
		doctor->briefing_bytes = probe_measure_briefing(&probe, start, hook.line);
	probe_close(&probe);
	return answered;
}

static void examine_import(const struct patient *patient)
{
	struct doctor *doctor = patient->doctor;
	struct arena *arena = doctor->arena;
	const char *name = wiring_instructions(arena, doctor->repo->root, patient->agent);
	struct target own, map;
	if (!name || !plan_read(arena, doctor->repo, "AGENTS.md", &map, NULL))
		return;
	bool readable = plan_read(arena, doctor->repo, name, &own, NULL);
	if (!readable || (!same(own.path, map.path) && !block_imports(arena, own.text, "AGENTS.md")))
		doctor_report(doctor, "map-unread", name, "Add the line '@AGENTS.md' to it.",
			      "it does not import AGENTS.md, so %s may never see the map",
			      patient->agent->title);
}

static void examine_agent(struct doctor *doctor, const struct agent *agent, bool rein_on_path)
{
	struct patient patient = { doctor, agent, wiring_of(agent),
				   str_format(doctor->arena, "Run 'rein init --agent %s'.", agent->name) };
	struct agent_health health = { agent };
	size_t earlier_findings = doctor->findings.len;
	while (patient.wiring->events[health.hooks].name)
		health.hooks++;

	bool usable = patient.wiring->plugin ? examine_plugin(&patient) : examine_settings(&patient);
	if (usable && rein_on_path)
		health.answered = fire_hooks(&patient);
	trust_check_hooks(doctor->arena, doctor->repo, agent, &doctor->findings);
	if (doctor->map_end) {
		examine_import(&patient);
		trust_check_map(doctor->arena, doctor->repo, agent, doctor->map_end, &doctor->findings);
	}
	health.sound = rein_on_path && doctor->findings.len == earlier_findings;
	vec_push(doctor->arena, &doctor->agents, health);
}

static bool is_wired(const struct doctor *doctor, const struct agent *agent)
{
	return strings_have(&doctor->manifest.agents, agent->name) || doctor_finds_hook(doctor, agent);
}

static void note_unwired(struct doctor *doctor)
{
	struct arena *arena = doctor->arena;
	struct strings titles = { 0 }, names = { 0 };
	for (const struct agent *agent = agents; agent < agents + AGENT_COUNT; agent++) {
		if (is_wired(doctor, agent) || !wiring_is_wanted(arena, doctor->repo->root, agent))
			continue;
		strings_add(arena, &titles, agent->title);
		strings_add(arena, &names, agent->name);
	}
	if (names.len)
		strings_add(
			arena, &doctor->notes,
			str_format(arena,
				   "Here, but not wired: %s. Run 'rein init --agent %s' if you want that.",
				   strings_prose(arena, &titles, "and"), strings_join(arena, &names, ",")));
}

void doctor_examine_agents(struct doctor *doctor, const struct strings *names)
{
	bool rein_on_path = path_find_program(doctor->arena, "rein");
	for (const struct agent *agent = agents; agent < agents + AGENT_COUNT; agent++)
		if (names ? strings_have(names, agent->name) : is_wired(doctor, agent))
			examine_agent(doctor, agent, rein_on_path);
	if (!names)
		note_unwired(doctor);
	if (doctor->agents.len && !rein_on_path)
		doctor_report(doctor, "not-on-path", NULL,
			      "Put rein in a folder on PATH, such as ~/.local/bin.",
			      "rein is not on PATH, so every hook does nothing");
	if (!doctor->agents.len && !names && !doctor->manifest.found)
		doctor_report(doctor, "hook-missing", NULL,
			      "Run 'rein init'; '--agent none' says that you want none.",
			      "no agent is wired");
}
