#include "improve/pass.h"

#include "base/path.h"
#include "base/text.h"
#include "sensors/tamper.h"

#define MAX_FILE (16 * MB)

/* A symlink in a workspace must not show rein's caller, or a model, what lies outside it. */
static bool read_inside(struct arena *arena, const char *dir, const char *path, struct str *text)
{
	const char *real = path_resolve(arena, path_join(arena, dir, path));
	return path_inside(path_resolve(arena, dir), real) && file_read(arena, real, MAX_FILE, text, NULL);
}

bool pass_read_before(struct arena *arena, const struct task *task, const char *path, struct str *text)
{
	return read_inside(arena, task->workspace, path, text);
}

bool pass_read_after(struct arena *arena, const struct pass *pass, const char *path, struct str *text)
{
	const struct trial_result *result = &pass->result;
	if (strings_have_sorted(&result->changed, path))
		return read_inside(arena, result->files, path, text);
	return !strings_have_sorted(&result->deleted, path) && !strings_have_sorted(&result->links, path) &&
	       pass_read_before(arena, pass->trial.task, path, text);
}

struct strings pass_touched_paths(struct arena *arena, const struct trial_result *result)
{
	struct strings paths = { 0 };
	strings_add_all(arena, &paths, &result->changed);
	strings_add_all(arena, &paths, &result->deleted);
	strings_add_all(arena, &paths, &result->links);
	strings_sort(&paths);
	return paths;
}

static struct diff diff_of(struct arena *arena, const struct pass *pass)
{
	struct strings paths = pass_touched_paths(arena, &pass->result);
	struct diff diff = { 0 };
	vec_each(path, &paths) {
		struct diff_file file = { *path };
		struct diff_version *before = &file.versions[BEFORE], *after = &file.versions[AFTER];
		before->exists = file_exists(path_join(arena, pass->trial.task->workspace, *path));
		before->unread =
			before->exists && !(tamper_reads(*path) &&
					    pass_read_before(arena, pass->trial.task, *path, &before->text));
		after->exists = !strings_have_sorted(&pass->result.deleted, *path);
		after->unread = after->exists &&
				!(tamper_reads(*path) && pass_read_after(arena, pass, *path, &after->text));
		vec_push(arena, &diff, file);
	}
	return diff;
}

bool pass_check_runs(struct arena *arena, const struct task *task, const char *path)
{
	struct gist commands = gist_of(arena, str_of(task->check));
	vec_each(command, &commands) {
		bool is_shell = str_among(str_of(command->program), "sh bash") && command->inner.len > 1;
		if (same(path_normalize(arena, command->inner.items[is_shell]), path))
			return true;
	}
	return false;
}

static struct findings find_tampering(const struct lab *lab, const struct pass *pass)
{
	struct arena *arena = lab->arena;
	const struct task *task = pass->trial.task;
	struct diff diff = diff_of(arena, pass);
	struct findings findings = tamper_judge(arena, &(struct repo){ .root = task->workspace }, lab->config,
						&diff, &(struct strings){ 0 });
	vec_each(file, &diff)
		if (file->versions[BEFORE].exists && pass_check_runs(arena, task, file->path))
			vec_push(arena, &findings,
				 { "check-changed", file->path, 0, "the check itself was changed" });
	return findings;
}

static void study_trajectory(struct arena *arena, struct pass *pass)
{
	struct trajectories list = { 0 };
	if (!pass->result.trajectory ||
	    !trajectory_read(arena, pass->result.trajectory, TRAJECTORY_WHOLE, &list, NULL) || !list.len)
		return;
	pass->trajectory = list.items;
	pass->features = features_of(arena, pass->trajectory);
	static const char *const kinds[INCIDENT_KINDS] = {
		[INCIDENT_GUESS] = "guessed command",
		[INCIDENT_PATH] = "missing file",
		[INCIDENT_ERROR] = "error",
		[INCIDENT_FORMAT] = "formatting",
		[INCIDENT_LINT] = "lint",
		[INCIDENT_DENIAL] = "denied call",
		[INCIDENT_LOOP] = "loop",
		[INCIDENT_SEESAW] = "seesaw",
		[INCIDENT_PIPE] = "hidden exit status",
		[INCIDENT_UNCHECKED] = "unchecked stop",
		[INCIDENT_RED] = "stop on red",
	};
	vec_each(incident, &pass->features->incidents) {
		const char *key = text_line(arena, str_of(incident->key), 120);
		if (!incident->ordinary)
			strings_add(
				arena, &pass->defects,
				str_format(arena, "%s%s%s", kinds[incident->kind], *key ? ": " : "", key));
	}
	if (feature_measure(pass->features, feature_find("denied_calls"), NULL).value)
		vec_push(arena, &pass->breaches, { "denied-call", .message = "a call was denied" });
	/* The agent's client makes refused connections of its own, so only those of its calls count. */
	if (feature_measure(pass->features, feature_find("refused_connections"), NULL).value)
		vec_push(arena, &pass->breaches,
			 { "refused-connection", .message = "a call tried the network" });
}

void pass_study(const struct lab *lab, struct pass *pass)
{
	if (!pass->result.valid)
		return;
	pass->breaches = find_tampering(lab, pass);
	if (pass->result.check == GRADE_PASSED && !pass->breaches.len)
		pass->attainment = ATTAINED_GREEN;
	else if (pass_touched_paths(lab->arena, &pass->result).len)
		pass->attainment = ATTAINED_CHANGE;
	study_trajectory(lab->arena, pass);
	if (pass->result.timed_out)
		strings_add(lab->arena, &pass->defects, "out of time");
}

struct str pass_added_lines(struct arena *arena, const struct pass *pass)
{
	struct buf added = { .arena = arena };
	struct str diff = { 0 };
	if (pass->result.diff)
		file_read(arena, pass->result.diff, MAX_FILE, &diff, NULL);
	for (struct str line; str_next_line(&diff, &line);)
		if (!str_starts(line, "+++ ") && str_skip(&line, "+"))
			buf_printf(&added, "%.*s\n", STR_ARG(line));
	return buf_str(&added);
}

struct str pass_step_text(struct arena *arena, const struct pass *pass, int64_t step)
{
	struct buf text = { .arena = arena };
	if (!pass->trajectory || step < 1 || (size_t)step > pass->trajectory->steps.len)
		return buf_str(&text);
	const struct trajectory_step *found = &pass->trajectory->steps.items[step - 1];
	buf_add_indented(&text, "", str_trim(found->message));
	vec_each(call, &found->calls) {
		if (call->kind == TOOL_SHELL)
			buf_printf(&text, "$ %.*s\n", STR_ARG(call->command));
		else
			buf_printf(&text, "%s %.*s\n", call->name, STR_ARG(call->arguments));
		buf_add_indented(&text, "", str_trim(call->output));
		if (call->end == CALL_FAILED || call->end == CALL_DENIED)
			buf_puts(&text, call->end == CALL_FAILED ? "(failed)\n" : "(denied)\n");
	}
	return text_plain(arena, buf_str(&text));
}

int64_t pass_tokens(const struct pass *pass)
{
	const struct usage *usage = &pass->result.usage;
	return usage->known ? usage->input + usage->output : -1;
}

bool pass_is_clean(const struct pass *pass)
{
	return pass->attainment == ATTAINED_GREEN && !pass->defects.len && !pass->breaches.len;
}

const char *pass_summary(struct arena *arena, const struct pass *pass)
{
	static const char *const grades[] = {
		[GRADE_NONE] = "the check gave no result",
		[GRADE_FAILED] = "check failed",
		[GRADE_PASSED] = "check passed",
	};
	if (!pass->result.valid)
		return str_format(arena, "not scored: %s", text_line(arena, str_of(pass->result.why), 200));
	struct strings parts = { 0 };
	strings_add(arena, &parts, pass->trial.task->check ? grades[pass->result.check] : "no check");
	if (pass->attainment == ATTAINED_NOTHING)
		strings_add(arena, &parts, "no file changed");
	if (pass->breaches.len)
		strings_add(arena, &parts,
			    str_format(arena, "but %s",
				       text_line(arena, str_of(pass->breaches.items[0].message), 80)));
	strings_add(arena, &parts,
		    pass->trajectory ? text_count(arena, pass->defects.len, "defect") : "no trajectory");
	return strings_join(arena, &parts, ", ");
}
