#include <stdio.h>
#include <strings.h>

#include "base/path.h"
#include "base/text.h"
#include "cli/cli.h"
#include "core/journal.h"
#include "records/undo.h"

#define MAX_NAMED 20

static struct strings shown_paths(struct arena *arena, const struct repo *repo, const char *id)
{
	struct strings paths = undo_paths(arena, repo, id);
	vec_each(path, &paths)
		if (path_inside(repo->root, *path))
			*path = path_inside(repo->root, *path);
	return paths;
}

static int report_failure(const struct call *call, enum verdict verdict, const char *message, const char *fix)
{
	struct findings findings = { 0 };
	vec_push(call->arena, &findings, { "undo", .message = message, .fix = fix });
	if (cli_flag(call, "json"))
		cli_print_json(call->arena, cli_json_report(call->arena, verdict, &findings));
	else
		fprintf(stderr, "rein: %s%s%s\n", message, fix ? "; " : "", fix ? fix : "");
	return verdict_exit_status(verdict);
}

static int list(const struct call *call, const struct repo *repo, const struct undo_copies *copies)
{
	struct arena *arena = call->arena;
	bool json = cli_flag(call, "json");
	json_object *report = cli_json_report(arena, APPROVE, NULL),
		    *items = json_put_array(report, "copies");
	vec_each(copy, copies) {
		struct strings paths = shown_paths(arena, repo, copy->id);
		json_object *item = json_put_object(items, NULL);
		json_put_string(item, "id", copy->id);
		json_put_string(item, "time", copy->time);
		json_put_string(item, "subject", copy->subject);
		json_put_int(item, "bytes", copy->bytes);
		json_put_strings(item, "files", &paths);
		if (!json)
			printf("%s  %.19sZ  %s\n         %s: %s\n", copy->id, copy->time,
			       text_line(arena, str_of(copy->subject), 70),
			       text_count(arena, paths.len, "file"),
			       text_line(arena, str_of(strings_join(arena, &paths, ", ")), 80));
	}
	if (json)
		cli_print_json(arena, report);
	else if (!copies->len)
		puts("There are no undo copies.");
	return 0;
}

static int restore(const struct call *call, const struct repo *repo, const struct undo_copy *copy)
{
	struct arena *arena = call->arena;
	struct error err;
	const char *backup;
	if (!undo_restore(arena, repo, copy->id, &backup, &err))
		return report_failure(
			call, REVISE, err.message,
			backup ? str_format(arena, "'rein undo %s' brings back what was there just now",
					    backup)
			       : NULL);
	struct strings paths = shown_paths(arena, repo, copy->id);
	journal_append(arena, repo,
		       &(struct journal_entry){ "undo", .subject = copy->id,
						.message = strings_join(arena, &paths, "\n") },
		       NULL);
	if (cli_flag(call, "json")) {
		json_object *report = cli_json_report(arena, APPROVE, NULL);
		json_put_string(report, "id", copy->id);
		json_put_strings(report, "files", &paths);
		json_put_string(report, "backup", backup);
		cli_print_json(arena, report);
		return 0;
	}
	printf("Restored %s from before: %s\n", text_count(arena, paths.len, "file"), copy->subject);
	for (size_t i = 0; i < paths.len && i <= MAX_NAMED; i++)
		printf("  %s\n", i < MAX_NAMED ? text_line(arena, str_of(paths.items[i]), 200) : "...");
	if (backup)
		printf("'rein undo %s' brings back what that overwrote.\n", backup);
	return 0;
}

static int run(struct call *call)
{
	if (call->operands.len > (cli_flag(call, "list") ? 0 : 1))
		return cli_usage_error("give one ID, or --list");
	const struct repo *repo = cli_state_repo(call);
	if (!repo)
		return EXIT_USAGE;
	struct undo_copies copies = undo_list(call->arena, repo);
	if (cli_flag(call, "list"))
		return list(call, repo, &copies);
	const char *id = call->operands.len ? call->operands.items[0] : NULL;
	vec_each(copy, &copies)
		if (id ? strcasecmp(copy->id, id) == 0 : !copy->before_undo && same(copy->root, repo->root))
			return restore(call, repo, copy);
	if (id)
		return cli_usage_error("there is no undo copy '%s'; see 'rein undo --list'", id);
	return report_failure(call, ABSTAIN, "there is nothing to undo in this worktree",
			      "see 'rein undo --list'");
}

const struct cli_command command_undo = {
	.name = "undo",
	.run = run,
	.summary = "bring back files that an agent deleted or overwrote",
	.operands = "[ID]",
	.details =
		"Restores the bytes, modes and links of a copy that the gate took: the latest of this worktree,\n"
		"or ID. What that overwrites is copied first, so an undo can be undone.",
	.example = "rein undo --list",
	.options = (const struct option[]){ { "list", NULL, "list the copies, newest first" },
					    OPTION_JSON,
					    { 0 } },
};
