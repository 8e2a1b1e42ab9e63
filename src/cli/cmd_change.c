#include <stdio.h>

#include "base/file.h"
#include "base/path.h"
#include "cli/change.h"
#include "spec/archive.h"
#include "spec/create.h"

/* The nearest folder that holds openspec/, within the repository; or else where it would go. */
static const char *find_root(struct arena *arena)
{
	const char *start = cli_current_dir(arena);
	const struct repo *repo = repo_find(arena, start);
	for (const char *dir = start;; dir = path_parent(arena, dir)) {
		if (file_is_dir(path_join(arena, dir, SPEC_DIR)) || (repo && same(dir, repo->root)))
			return dir;
		if (same(dir, "/") || same(dir, "."))
			return start;
	}
}

/* Sets NULL if the change is to name none. False after printing what is wrong. */
static bool choose_track(struct call *call, const char *root, const char **track)
{
	const struct repo *repo = repo_find_harnessed(call->arena, root);
	struct config config = { 0 };
	if (repo && !cli_config(call, repo, &config))
		return false;
	*track = cli_value(call, "track");
	if (!*track && config.wants_track)
		*track = "M";
	if (!*track || config_track(&config, *track))
		return true;
	struct strings names = config_track_names(call->arena, &config);
	cli_unknown(call->arena, "track", *track, &names);
	return false;
}

static int create(struct call *call, const char *root, const char *name)
{
	struct arena *arena = call->arena;
	const char *track, *folder = path_join(arena, SPEC_CHANGES_DIR, name);
	struct error err;
	if (!choose_track(call, root, &track))
		return EXIT_USAGE;
	if (!spec_create_change(arena, root, name, &(struct spec_start){ track }, &err))
		return cli_usage_error("%s", err.message);
	if (cli_flag(call, "json")) {
		json_object *report = cli_json_report(arena, APPROVE, NULL);
		json_put_string(report, "change", name);
		json_put_string(report, "path", folder);
		cli_print_json(arena, report);
	} else {
		printf("Made %s. Write proposal.md, specs/CAPABILITY/spec.md and tasks.md there,\n"
		       "then run 'rein change validate %s'.\n",
		       folder, name);
	}
	return 0;
}

static const struct action {
	const char *name;
	int (*run)(struct call *call, const char *root, const char *name);
	bool needs_name, is_exclusive;
} actions[] = {
	{ "new", create, .needs_name = true },
	{ "validate", change_validate },
	{ "archive", change_archive, .needs_name = true, .is_exclusive = true },
};

/* An action that needs the lock holds it until rein exits. */
static bool settle(struct arena *arena, const char *root, bool is_exclusive, struct error *err)
{
	bool has_undo = file_exists(path_join(arena, root, SPEC_UNDO_DIR));
	if (!file_is_dir(path_join(arena, root, SPEC_DIR)) || (!is_exclusive && !has_undo))
		return true;
	if (has_undo)
		fputs("rein: another archiving still runs, or was cut short; settling it first\n", stderr);
	return spec_archive_lock(arena, root, err) >= 0;
}

static int perform(struct call *call, const struct action *action)
{
	const char *root = find_root(call->arena);
	struct error err;
	if (call->operands.len > 2 || (action->needs_name && call->operands.len < 2))
		return cli_usage_error("'change %s' takes one name", action->name);
	if (!settle(call->arena, root, action->is_exclusive, &err))
		return cli_usage_error("%s", err.message);
	return action->run(call, root, call->operands.len == 2 ? call->operands.items[1] : NULL);
}

static int run(struct call *call)
{
	struct strings names = { 0 };
	if (!call->operands.len)
		return cli_usage_error("say what to do: new, validate or archive");
	for (size_t i = 0; i < COUNT_OF(actions); i++) {
		if (same(actions[i].name, call->operands.items[0]))
			return perform(call, &actions[i]);
		strings_add(call->arena, &names, actions[i].name);
	}
	return cli_unknown(call->arena, "action", call->operands.items[0], &names);
}

const struct cli_command command_change = {
	.name = "change",
	.run = run,
	.summary = "open, validate or archive an OpenSpec change",
	.operands = "new NAME | validate [NAME] | archive NAME",
	.choices = "new validate archive",
	.details =
		"'validate' judges one change or spec, or all, as 'openspec validate --strict' does. 'archive'\n"
		"merges a change into openspec/specs and moves it to the archive: all of it, or nothing.",
	.example = "rein change archive add-login --yes",
	.options =
		(const struct option[]){
			{ "track", "TRACK", "the track of a new change: S, M or L", "S M L" },
			{ "all", NULL, "changes nothing; accepted because openspec has it" },
			{ "strict", NULL, "the same: validation is always strict" },
			OPTION_YES,
			OPTION_JSON,
			{ 0 } },
};
