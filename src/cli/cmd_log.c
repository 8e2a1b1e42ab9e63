#include <limits.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/date.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/term.h"
#include "core/journal_scan.h"

#define DEFAULT_LIMIT 30
#define MAX_LINE 500
#define MIN_HASH_PREFIX 8

/* Which records to list. */
struct selection {
	long limit;
	int64_t since;
	bool only_refusals;
};

struct lines {
	struct str *items;
	size_t len, cap;
};

static const char *check_title(struct arena *arena, json_object *check)
{
	const char *name = json_get_str(check, "name").ptr, *component = json_get_string(check, "component");
	return component ? str_format(arena, "%s in %s", name, component) : name;
}

static enum verdict colour_of(json_object *record)
{
	const char *name = json_get_string(record, "verdict");
	return same(name, "APPROVE") ? APPROVE : same(name, "ABSTAIN") ? ABSTAIN : REVISE;
}

static int64_t time_of(json_object *record)
{
	int64_t time;
	return clock_parse(json_get_str(record, "time"), &time) && time > 0 ? time : 0;
}

/* Of a run of checks, those that did not pass say more than the list of all. */
static const char *subject_of(struct arena *arena, json_object *record)
{
	json_object *checks = json_get(record, "checks");
	struct strings failed = { 0 };
	for (size_t i = 0; i < json_length(checks); i++)
		if (colour_of(json_at(checks, i)) == REVISE)
			strings_add(arena, &failed, check_title(arena, json_at(checks, i)));
	if (!failed.len || colour_of(record) != REVISE)
		return json_get_str(record, "subject").ptr;
	return str_format(arena, "failed: %s", strings_join(arena, &failed, ", "));
}

static void print_row(struct arena *arena, json_object *record)
{
	const char *verdict = str_format(arena, "%-7s", text_line(arena, json_get_str(record, "verdict"), 8));
	printf("%6ld  %s  %s  %-13s  %s", (long)json_get_int(record, "id"),
	       date_minute(arena, time_of(record)), term_paint(arena, colour_of(record), verdict),
	       text_line(arena, json_get_str(record, "event"), 20),
	       text_line(arena, str_of(subject_of(arena, record)), 80));
	if (json_get_string(record, "rule"))
		printf(" [%s]", text_line(arena, json_get_str(record, "rule"), 60));
	putchar('\n');
}

static bool read_selection(const struct call *call, struct selection *selection)
{
	*selection = (struct selection){ DEFAULT_LIMIT, .only_refusals = cli_flag(call, "refused") };
	const char *limit = cli_value(call, "limit");
	if (limit && (!str_to_long(str_of(limit), &selection->limit) || selection->limit < 1)) {
		cli_usage_error("--limit needs a positive number");
		return false;
	}
	if (!limit && cli_value(call, "since"))
		selection->limit = LONG_MAX;
	return cli_since(call, &selection->since);
}

/* Newest first. The scanner decides, since parsing a long journal would take gigabytes. */
static struct lines select_records(struct arena *arena, struct str journal, const struct selection *selection)
{
	struct lines lines = { 0 };
	for (struct journal_record record;
	     lines.len < (size_t)selection->limit && journal_pop(&journal, &record);) {
		struct journal_view view;
		if (journal_next(&(struct journal_scan){ record.line }, &view) &&
		    view.time >= selection->since && (!selection->only_refusals || view.verdict >= REVISE))
			vec_push(arena, &lines, record.line);
	}
	return lines;
}

static int list(const struct call *call, struct str journal)
{
	struct selection selection;
	if (!read_selection(call, &selection))
		return EXIT_USAGE;
	struct lines lines = select_records(call->arena, journal, &selection);
	json_object *report = cli_json_report(call->arena, APPROVE, NULL),
		    *records = json_put_array(report, "records");
	bool json = cli_flag(call, "json");
	for (size_t i = lines.len; i-- > 0;) {
		struct arena scratch = { 0 };
		json_object *record = json_parse(&scratch, lines.items[i], NULL);
		if (record && json)
			json_object_array_add(records, json_object_get(record));
		else if (record)
			print_row(&scratch, record);
		arena_free(&scratch);
	}
	if (json)
		cli_print_json(call->arena, report);
	else if (!lines.len)
		puts(journal.len ? "The journal has no such record." : "The journal is empty.");
	return 0;
}

static void add_checks(struct buf *text, json_object *checks)
{
	struct arena *arena = text->arena;
	for (size_t i = 0; i < json_length(checks); i++) {
		json_object *check = json_at(checks, i);
		const char *took = json_get_bool(check, "cached")
					   ? "cached"
					   : clock_duration(arena, json_get_int(check, "ms"));
		const char *line = str_format(arena, "%-7s  %s, %s", json_get_str(check, "verdict").ptr,
					      check_title(arena, check), took);
		buf_printf(text, "%-11s%s\n", i ? "" : "checks", text_line(arena, str_of(line), MAX_LINE));
	}
}

static void add_members(struct buf *text, json_object *record, const char *const *keys)
{
	for (; *keys; keys++)
		if (json_get_string(record, *keys))
			buf_printf(text, "%-11s%s\n", *keys,
				   text_plain(text->arena, json_get_str(record, *keys)).ptr);
}

static void print_record(struct arena *arena, json_object *record)
{
	struct buf text = { .arena = arena };
	buf_printf(&text, "%-11s%ld\n", "record", (long)json_get_int(record, "id"));
	add_members(&text, record, WORDS("verdict", "subject", "rule", "source"));
	struct strings also = json_get_strings(arena, record, "also");
	if (also.len)
		buf_printf(&text, "%-11s%s\n", "also", text_some(arena, &also, also.len));
	add_checks(&text, json_get(record, "checks"));
	add_members(&text, record, WORDS("event", "time", "actor", "agent", "session", "role", "model"));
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
		buf_putc(&text, '\n');
	}
	add_members(&text, record, WORDS("config", "hash"));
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
		json_object *report = cli_json_report(call->arena, APPROVE, NULL);
		json_object_object_add(report, "record", json_object_get(parsed));
		if (cli_flag(call, "json"))
			cli_print_json(call->arena, report);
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
			{ "refused", NULL, "only those that are REVISE, STALL or BLOCKED" },
			OPTION_SINCE,
			OPTION_JSON,
			{ 0 },
		},
};
