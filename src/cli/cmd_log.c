#include <stdio.h>

#include "base/clock.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/term.h"
#include "core/journal.h"

#define DEFAULT_LIMIT 30
#define MIN_HASH_PREFIX 8

static void print_row(struct arena *arena, json_object *record)
{
	const char *name = text_line(arena, json_get_str(record, "verdict"), 8),
		   *rule = json_get_string(record, "rule");
	enum verdict colour = same(name, "APPROVE") ? APPROVE : same(name, "ABSTAIN") ? ABSTAIN : REVISE;
	printf("%6ld  %.19sZ  %s  %-13s  %s", (long)json_get_int(record, "id"),
	       text_line(arena, json_get_str(record, "time"), 30),
	       term_paint(arena, colour, str_format(arena, "%-7s", name)),
	       text_line(arena, json_get_str(record, "event"), 20),
	       text_line(arena, json_get_str(record, "subject"), 80));
	printf(rule ? " [%s]\n" : "%s\n", text_line(arena, str_of(rule), 60));
}

static int list(const struct call *call, struct str journal)
{
	long limit = DEFAULT_LIMIT;
	const char *given = cli_value(call, "limit");
	if (given && (!str_to_long(str_of(given), &limit) || limit < 1))
		return cli_usage_error("--limit needs a positive number");
	json_object *report = cli_json_report(call->arena, APPROVE, NULL),
		    *records = json_put_array(report, "records");
	VEC(json_object *) newest = { 0 };
	for (struct journal_record record; newest.len < (size_t)limit && journal_pop(&journal, &record);) {
		json_object *parsed = json_parse(call->arena, record.line, NULL);
		if (parsed)
			vec_push(call->arena, &newest, parsed);
	}
	bool json = cli_flag(call, "json");
	for (size_t i = newest.len; i-- > 0;) {
		if (json)
			json_object_array_add(records, json_object_get(newest.items[i]));
		else
			print_row(call->arena, newest.items[i]);
	}
	if (json)
		cli_print_json(call->arena, report);
	else if (!newest.len)
		puts("The journal is empty.");
	return 0;
}

static void print_record(struct arena *arena, json_object *record)
{
	static const char *const labels[][2] = {
		{ "verdict", "verdict" }, { "subject", "subject" }, { "rule", "rule" },
		{ "source", "rule at" },  { "event", "event" },	    { "time", "time" },
		{ "agent", "agent" },	  { "session", "session" }, { "actor", "decided by" },
		{ "config", "config" },	  { "role", "role" },	    { "model", "model" },
		{ "hash", "hash" },
	};
	struct buf text = { .arena = arena };
	buf_printf(&text, "%-11s%ld\n", "record", (long)json_get_int(record, "id"));
	for (size_t i = 0; i < COUNT_OF(labels); i++)
		if (json_get_string(record, labels[i][0]))
			buf_printf(&text, "%-11s%s\n", labels[i][1],
				   text_plain(arena, json_get_str(record, labels[i][0])).ptr);
	json_object *usage = json_get(record, "usage");
	if (usage)
		buf_printf(&text, "%-11s%ld input, %ld cached, %ld output\n", "tokens",
			   (long)json_get_int(usage, "input"), (long)json_get_int(usage, "cached"),
			   (long)json_get_int(usage, "output"));
	if (json_get(record, "ms"))
		buf_printf(&text, "%-11s%s\n", "took", clock_duration(arena, json_get_int(record, "ms")));
	if (json_get_string(record, "message")) {
		buf_putc(&text, '\n');
		buf_add_indented(&text, "  ", text_plain(arena, json_get_str(record, "message")));
	}
	fputs(buf_cstr(&text), stdout);
}

static int show(const struct call *call, struct str journal, const char *wanted)
{
	long id = 0;
	str_to_long(str_of(wanted), &id);
	for (struct journal_record record; journal_pop(&journal, &record);) {
		if (record.id != id && (strlen(wanted) < MIN_HASH_PREFIX || !str_starts(record.hash, wanted)))
			continue;
		json_object *parsed = json_parse(call->arena, record.line, NULL);
		if (!parsed)
			return cli_usage_error("record %s is damaged; run 'rein log verify'", wanted);
		if (cli_flag(call, "json"))
			cli_print_json(call->arena, parsed);
		else
			print_record(call->arena, parsed);
		return 0;
	}
	return cli_usage_error("the journal has no record '%s'; 'rein log' lists them", wanted);
}

static int verify(const struct call *call, const struct repo *repo, struct str journal)
{
	struct arena *arena = call->arena;
	struct journal_audit audit = journal_verify(arena, repo, journal);
	enum verdict verdict = audit.findings.len ? REVISE : audit.records ? APPROVE : ABSTAIN;
	if (cli_flag(call, "json")) {
		json_object *report = cli_json_report(arena, verdict, &audit.findings);
		json_put_int(report, "records", audit.records);
		json_put_int(report, "torn", audit.torn);
		json_put_string(report, "head", audit.head);
		cli_print_json(arena, report);
		return verdict_exit_status(verdict);
	}
	struct buf text = { .arena = arena };
	buf_printf(&text, "%s: ", term_paint(arena, verdict, verdict_name(verdict)));
	if (verdict == APPROVE)
		buf_printf(&text, "the chain of %s is whole; its head is %s",
			   text_count(arena, (size_t)audit.records, "record"), audit.head);
	else
		buf_puts(&text, verdict == REVISE ? "the journal was altered" : "the journal is empty");
	if (audit.torn)
		buf_printf(&text, "; passed over %s", text_count(arena, (size_t)audit.torn, "torn line"));
	buf_putc(&text, '\n');
	findings_format(&text, &audit.findings, audit.findings.len);
	fputs(buf_cstr(&text), stdout);
	return verdict_exit_status(verdict);
}

static int run(struct call *call)
{
	const struct strings *words = &call->operands;
	bool shows = words->len == 2 && same(words->items[0], "show");
	if (words->len && !shows && !(words->len == 1 && same(words->items[0], "verify")))
		return cli_usage_error("use 'rein log', 'rein log show ID' or 'rein log verify'");
	const struct repo *repo = cli_state_repo(call);
	if (!repo)
		return EXIT_USAGE;
	struct str journal;
	struct error err;
	if (!journal_open(call->arena, repo, &journal, &err))
		return cli_usage_error("%s", err.message);
	return shows	    ? show(call, journal, words->items[1])
	       : words->len ? verify(call, repo, journal)
			    : list(call, journal);
}

const struct cli_command command_log = {
	.name = "log",
	.run = run,
	.summary = "list, explain or verify the journal of verdicts",
	.operands = "[show ID | verify]",
	.choices = "show verify",
	.details =
		"Lists the latest verdicts. 'show' explains one, given its number or the start of its hash.\n"
		"'verify' follows the hash chain, and exits 1 if a record was edited, removed or reordered.",
	.example = "rein log show 42",
	.options =
		(const struct option[]){
			{ "limit", "N", "list the last N records, not 30" },
			OPTION_JSON,
			{ 0 },
		},
};
