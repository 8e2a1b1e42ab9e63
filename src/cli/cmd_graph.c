#include <stdio.h>

#include "base/text.h"
#include "cli/cli.h"
#include "imports/draw.h"

#define MAX_SHOWN_PATH 400

struct unsupported {
	const char *language;
	size_t files;
};

struct skipped {
	const char *file, *reason;
};

/* What the graph leaves out. */
struct gaps {
	VEC(struct unsupported) languages;
	VEC(struct skipped) skipped;
	bool is_all; /* no source file was read */
};

static void count_unsupported(struct arena *arena, struct gaps *gaps, const char *language)
{
	vec_each(known, &gaps->languages) {
		if (same(known->language, language)) {
			known->files++;
			return;
		}
	}
	vec_push(arena, &gaps->languages, { language, 1 });
}

static struct gaps find_gaps(struct arena *arena, const struct graph *graph)
{
	struct gaps gaps = { .is_all = true };
	for (size_t file = 0; file < graph_files(graph)->len; file++) {
		gaps.is_all &= graph_status(graph, file) != GRAPH_SOURCE;
		if (graph_status(graph, file) == GRAPH_UNSUPPORTED)
			count_unsupported(arena, &gaps, graph_language(graph, file));
		else if (graph_status(graph, file) == GRAPH_SKIPPED)
			vec_push(arena, &gaps.skipped,
				 { graph_files(graph)->items[file], graph_skip_reason(graph, file) });
	}
	vec_each(path, graph_broken_manifests(graph))
		vec_push(arena, &gaps.skipped, { *path, GRAPH_BROKEN_MANIFEST });
	return gaps;
}

static void print_gaps(struct arena *arena, const struct gaps *gaps)
{
	vec_each(gap, &gaps->languages)
		fprintf(stderr, "rein: %s is not supported: the imports of %s are left out\n", gap->language,
			text_count(arena, gap->files, "file"));
	vec_each(skipped, &gaps->skipped)
		fprintf(stderr, "rein: skipped %s: %s\n",
			text_line(arena, str_of(skipped->file), MAX_SHOWN_PATH), skipped->reason);
	if (gaps->is_all)
		fputs("rein: there is no source file whose imports rein can read\n", stderr);
}

static void put_gaps(json_object *report, const struct gaps *gaps)
{
	json_object *unsupported = json_put_array(report, "unsupported"),
		    *skipped = json_put_array(report, "skipped");
	vec_each(gap, &gaps->languages) {
		json_object *item = json_put_object(unsupported, NULL);
		json_put_string(item, "language", gap->language);
		json_put_int(item, "files", (int64_t)gap->files);
	}
	vec_each(gap, &gaps->skipped) {
		json_object *item = json_put_object(skipped, NULL);
		json_put_string(item, "file", gap->file);
		json_put_string(item, "reason", gap->reason);
	}
}

static void draw_json(struct buf *out, const struct graph *graph)
{
	const struct strings *paths = graph_files(graph);
	struct gaps gaps = find_gaps(out->arena, graph);
	json_object *report = cli_json_report(out->arena, gaps.is_all ? ABSTAIN : APPROVE, NULL),
		    *inner = json_put_array(report, "edges"), *outer = json_put_array(report, "external");
	for (size_t file = 0; file < paths->len; file++) {
		vec_each(edge, graph_edges(graph, file)) {
			json_object *item = json_put_object(edge->external ? outer : inner, NULL);
			json_put_string(item, "from", paths->items[file]);
			json_put_string(item, "to", edge->external ? edge->external : paths->items[edge->to]);
			json_put_string(item, "kind", edge->type_only ? "type" : "value");
			json_put_int(item, "line", edge->line);
		}
	}
	put_gaps(report, &gaps);
	buf_printf(out, "%s\n", json_pretty(out->arena, report));
}

static const struct format {
	const char *name;
	void (*draw)(struct buf *out, const struct graph *graph);
} formats[] = {
	{ "tsv", draw_tsv },
	{ "dot", draw_dot },
	{ "mermaid", draw_mermaid },
	{ "json", draw_json },
};

static int print_graph(const struct call *call, const struct format *format)
{
	const struct repo *repo = cli_repo(call);
	if (!repo)
		return EXIT_USAGE;
	struct error err;
	struct graph *graph = graph_open(call->arena, repo, &err);
	if (!graph)
		return cli_usage_error("%s", err.message);
	size_t count = graph_files(graph)->len, *files = arena_alloc(call->arena, count, sizeof *files);
	for (size_t file = 0; file < count; file++)
		files[file] = file;
	graph_load(graph, files, count);

	struct buf out = { .arena = call->arena };
	format->draw(&out, graph);
	fputs(buf_cstr(&out), stdout);
	struct gaps gaps = find_gaps(call->arena, graph);
	if (format->draw != draw_json)
		print_gaps(call->arena, &gaps);
	return verdict_exit_status(gaps.is_all ? ABSTAIN : APPROVE);
}

static int run(struct call *call)
{
	const char *name = cli_value(call, "format");
	if (!name)
		name = cli_flag(call, "json") ? "json" : "tsv";
	if (cli_flag(call, "json") && !same(name, "json"))
		return cli_usage_error("--json is --format json; give one of the two");
	struct strings names = { 0 };
	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		if (same(name, formats[i].name))
			return print_graph(call, &formats[i]);
		strings_add(call->arena, &names, formats[i].name);
	}
	return cli_unknown(call->arena, "format", name, &names);
}

const struct cli_command command_graph = {
	.name = "graph",
	.run = run,
	.summary = "print which file imports which",
	.details =
		"tsv has a line for each edge: importing file, imported file, and 'value' or 'type'.\n"
		"dot and mermaid draw folders. json adds lines and external packages. It needs no config.\n"
		"Exits 3 on ABSTAIN: there is no source file that it can read.",
	.example = "rein graph --format dot | dot -Tsvg >imports.svg",
	.options =
		(const struct option[]){
			{ "format", "FORMAT", "tsv (the default), dot, mermaid or json",
			  "tsv dot mermaid json" },
			OPTION_JSON,
			{ 0 },
		},
};
