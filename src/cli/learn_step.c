#include "cli/learn_step.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/text.h"
#include "core/journal_scan.h"
#include "core/secret.h"
#include "records/lesson.h"

#define MAX_OF_A_KIND 3
#define MAX_TEXT 160

struct topic {
	const char *kind, *key, *what, *command;
	size_t count;
};

struct debrief {
	struct arena *arena;
	const struct flow *flow;
	struct strings sessions; /* that worked on the change */
	struct strings learned; /* the origin and the words of each lesson so far */
	VEC(struct topic) topics;
};

static const char *plain(struct arena *arena, const char *text)
{
	return text_line(arena, secret_mask(arena, str_of(text)), MAX_TEXT);
}

static void add(struct debrief *debrief, struct topic topic)
{
	size_t alike = 0;
	vec_each(earlier, &debrief->topics) {
		alike += same(earlier->kind, topic.kind);
		if (same(earlier->kind, topic.kind) && same(earlier->key, topic.key)) {
			earlier->count++;
			return;
		}
	}
	topic.count = 1;
	if (alike < MAX_OF_A_KIND)
		vec_push(debrief->arena, &debrief->topics, topic);
}

/* Returns the journal from the run's start on. */
static struct str survey_journal(struct debrief *debrief)
{
	struct arena *arena = debrief->arena;
	const struct run *run = &debrief->flow->run;
	struct journal_scan scan = { 0 };
	journal_open(arena, debrief->flow->repo, &scan.rest, NULL);
	struct str since = scan.rest;
	int64_t started = 0;
	clock_parse(str_of(run->started), &started);
	for (struct journal_view record; journal_next(&scan, &record);) {
		bool drives = str_contains(record.subject, run->change) &&
			      (str_contains(record.subject, "rein next") ||
			       str_contains(record.subject, "rein submit"));
		if (str_is(record.event, LESSON_EVENT)) {
			strings_add(arena, &debrief->learned, journal_text(arena, record.subject));
			strings_add(arena, &debrief->learned, journal_text(arena, record.message));
		} else if (record.time < started) {
			since = scan.rest;
		} else if (record.session.len && (drives || (str_is(record.event, "model-call") &&
							     str_is(record.subject, run->change)))) {
			strings_add_new(arena, &debrief->sessions, str_dup(arena, record.session));
		}
	}
	return since;
}

static void add_record(struct debrief *debrief, const char *kind, const struct journal_view *record,
		       const char *what)
{
	struct arena *arena = debrief->arena;
	bool learned = strings_have(&debrief->learned, str_format(arena, "journal:%ld", record->id));
	add(debrief, (struct topic){ kind, journal_text(arena, record->rule), plain(arena, what),
				     learned ? NULL : str_format(arena, "rein learn %ld", record->id) });
}

static void add_records(struct debrief *debrief)
{
	struct arena *arena = debrief->arena;
	struct journal_scan scan = { survey_journal(debrief) };
	struct journal_view red = { 0 };
	for (struct journal_view record; journal_next(&scan, &record);) {
		if (record.verdict <= ABSTAIN)
			continue;
		bool failed = str_is(record.event, "run") && record.verdict == REVISE &&
			      str_is(record.subject, debrief->flow->run.change);
		struct str message;
		if (str_is(record.event, "check")) {
			red = record;
		} else if (failed && red.id && str_among(record.rule, "checks verify")) {
			add_record(debrief, "attempt", &red,
				   str_format(arena, "%s failed", journal_text(arena, red.rule)));
		} else if (failed && !str_is(record.rule, "review")) {
			str_cut(str_of(journal_text(arena, record.message)), "\n", &message, NULL);
			add_record(debrief, "attempt", &record, str_dup(arena, message));
		} else if (str_is(record.event, "before-tool") &&
			   strings_have(&debrief->sessions, str_dup(arena, record.session))) {
			add_record(debrief, "refusal", &record, journal_text(arena, record.subject));
		}
	}
}

/* A finding that the agent then fixed was a true one. */
static void add_findings(struct debrief *debrief)
{
	struct arena *arena = debrief->arena;
	vec_each(remark, &debrief->flow->run.remarks) {
		if (remark->severity == SEVERITY_MINOR ||
		    (remark->state != REMARK_FIXED && remark->state != REMARK_UNREVIEWED))
			continue;
		const char *what = plain(arena, remark->message);
		const char *line =
			str_format(arena, "A review of %s once found: %s", plain(arena, remark->file), what);
		if (!strings_have(&debrief->learned, line))
			add(debrief, (struct topic){ "finding", what, what,
						     str_format(arena, "rein learn %s",
								text_shell_quote(arena, line)) });
	}
}

void learn_step_show(const struct flow *flow, json_object *report)
{
	struct debrief debrief = { flow->arena, flow };
	add_records(&debrief);
	add_findings(&debrief);
	json_object *list = report ? json_put_array(report, "learn") : NULL;
	const char *heading = "\nWhat this change could teach; learn what is likely to happen again:\n";
	vec_each(topic, &debrief.topics) {
		if (topic->command && list) {
			json_object *item = json_put_object(list, NULL);
			json_put_string(item, "kind", topic->kind);
			json_put_string(item, "what", topic->what);
			json_put_int(item, "count", (int64_t)topic->count);
			json_put_string(item, "command", topic->command);
		} else if (topic->command) {
			printf("%s  %-8s %s%s\n           %s\n", heading, topic->kind, topic->what,
			       topic->count > 1 ? str_format(flow->arena, " (%zu times)", topic->count) : "",
			       topic->command);
			heading = "";
		}
	}
}
