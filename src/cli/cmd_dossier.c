#include <stdio.h>

#include "cli/document.h"
#include "cli/flow_view.h"
#include "cli/term.h"
#include "insight/dossier.h"
#include "setup/manifest.h"

static void print_json(struct arena *arena, const struct dossier *dossier, enum verdict verdict,
		       const char *path)
{
	json_object *report = cli_json_report(arena, verdict, &dossier->audit.findings);
	json_put_int(report, "records", dossier->audit.records);
	json_put_string(report, "head", dossier->audit.head);
	json_put_string(report, "file", path);
	json_put_string(report, "markdown", str_dup(arena, dossier->text));
	cli_print_json(arena, report);
}

static int run(struct call *call)
{
	struct arena *arena = call->arena;
	const struct repo *repo = cli_harnessed_repo(call);
	struct config config;
	struct document document = { NULL, "a draft that nobody has edited", dossier_is_unedited };
	if (!repo || !cli_config(call, repo, &config) || !document_choose(call, &document))
		return EXIT_USAGE;
	struct manifest manifest;
	struct dossier dossier;
	struct error err;
	bool drafted =
		manifest_load(arena, repo, &manifest, &err) &&
		dossier_draft(arena,
			      &(struct dossier_request){ repo, &config, manifest.agents, view_progress() },
			      &dossier, &err);
	term_progress_clear();
	if (!drafted)
		return cli_usage_error("%s", err.message);

	bool json = cli_flag(call, "json");
	enum verdict verdict = dossier.audit.findings.len ? REVISE : APPROVE;
	if ((document.path || !json) && !document_write(arena, &document, dossier.text))
		return EXIT_USAGE;
	if (json)
		print_json(arena, &dossier, verdict, document.path);
	else if (document.path)
		puts(document.path);
	if (verdict == REVISE && !json)
		fputs("rein: the journal's chain is broken, and the draft says so; 'rein log verify' shows where\n",
		      stderr);
	return verdict_exit_status(verdict);
}

const struct cli_command command_dossier = {
	.name = "dossier",
	.run = run,
	.summary = "draft the technical file of the EU AI Act's Annex IV",
	.details =
		"Prints Markdown under the nine headings, from the config, git and the verified journal, and marks\n"
		"what a person must write. It claims no conformity. Exits 1 if the journal's chain is broken.",
	.example = "rein dossier --output docs/annex-iv.md",
	.options =
		(const struct option[]){
			{ "output", "FILE",
			  "write it there; it replaces only a draft that nobody has edited" },
			OPTION_JSON,
			{ 0 },
		},
};
