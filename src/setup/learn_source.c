/* Proposals from a sentence, and from a record of the journal. */
#include "agents/tool.h"
#include "base/regex.h"
#include "base/text.h"
#include "core/journal_scan.h"
#include "records/conduct.h"
#include "setup/learn.h"

#define MAX_QUOTED 100

const char *learn_literal(struct arena *arena, const char *text)
{
	struct buf pattern = { .arena = arena };
	for (const char *c = text; *c; c++) {
		if (strchr("\\*?[{", *c))
			buf_putc(&pattern, '\\');
		buf_putc(&pattern, *c);
	}
	return buf_cstr(&pattern);
}

struct learn_proposal learn_from_sentence(struct arena *arena, const char *sentence, bool may_rule)
{
	/* With more words before its full stop, it may hold a condition that no rule can state. */
	static const char ban[] =
		"(?i)\\A(?:never|do not|don't) (?:(run)|edit|change|modify|touch) `([^`]++)`"
		"(?:[.!]?\\z|[.;:] ++(?!.*\\b(?:unless|except|if|when|without|until)\\b)(.++))";
	struct learn_proposal proposal = { LESSON_MAP, .origin = "request", .why = sentence,
					   .line = sentence };
	struct regex_match match = { 0 };
	if (!may_rule || !regex_next(regex_builtin(arena, ban), str_trim(str_of(sentence)), &match))
		return proposal;
	proposal.kind = LESSON_RULE;
	proposal.rule = match.groups[1].ptr ? RULE_COMMAND : RULE_PROTECT;
	proposal.tier = match.groups[1].ptr ? WRITE_DANGEROUS : READ_ONLY;
	strings_add(arena, &proposal.patterns, str_dup(arena, match.groups[2]));
	if (match.groups[3].ptr && str_contains(match.groups[3], "`"))
		proposal.fix = str_dup(arena, match.groups[3]);
	return proposal;
}

/* A rule against the one command of the line that does more than look, or against the edited paths. */
static void propose_ban(struct arena *arena, const char *call, struct learn_proposal *proposal)
{
	struct str name, paths;
	const struct tool *tool = str_cut(str_of(call), " ", &name, &paths) ? tool_find_recorded(name) : NULL;
	proposal->kind = LESSON_RULE;
	if (tool && tool->kind == TOOL_EDIT) {
		proposal->rule = RULE_PROTECT;
		proposal->catches = strings_of(arena, WORDS(str_dup(arena, paths)));
		strings_add(arena, &proposal->patterns,
			    str_format(arena, "/%s", learn_literal(arena, proposal->catches.items[0])));
		return;
	}
	proposal->rule = RULE_COMMAND;
	proposal->tier = WRITE_DANGEROUS;
	proposal->catches = strings_of(arena, WORDS(call));
	struct gist commands = gist_of(arena, str_of(call));
	vec_each(command, &commands)
		if (commands.len == 1 || command_purpose(command) != PURPOSE_LOOK)
			strings_add(arena, &proposal->patterns,
				    learn_literal(arena, strings_join(arena, &command->inner, " ")));
	if (proposal->patterns.len > 1)
		proposal->patterns.len = 0;
}

static const char *span_of(struct arena *arena, struct str text)
{
	struct str line = str_of(text_line(arena, text, MAX_QUOTED));
	return str_format(arena, "`%s`", regex_replace(arena, regex_builtin(arena, "`"), line, "'").ptr);
}

static const char *line_for_refusal(struct arena *arena, const char *call, const char *message)
{
	struct str part = str_of(call), rest, instead = { 0 };
	if (str_cut(str_of(message), "\nAt fault: ", NULL, &rest))
		str_next_line(&rest, &part);
	if (str_cut(str_of(message), "\nInstead: ", NULL, &rest))
		str_next_line(&rest, &instead);
	return str_format(arena, "Do not try %s, which rein refuses. %.*s", span_of(arena, part),
			  STR_ARG(instead));
}

bool learn_from_journal(struct arena *arena, const struct repo *repo, long id,
			struct learn_proposal *proposal)
{
	struct journal_scan scan = { 0 };
	struct journal_view record = { 0 };
	if (!journal_open(arena, repo, &scan.rest, NULL))
		return false;
	while (record.id != id)
		if (!journal_next(&scan, &record))
			return false;
	const char *subject = journal_text(arena, record.subject), *rule = journal_text(arena, record.rule);
	*proposal = (struct learn_proposal){ LESSON_MAP, .origin = str_format(arena, "journal:%ld", id) };
	if (str_is(record.event, "before-tool") && subject) {
		propose_ban(arena, subject, proposal);
		proposal->why =
			str_format(arena, "An agent once did this: %s.", span_of(arena, str_of(subject)));
		proposal->line = str_format(arena, "Do not try %s.", span_of(arena, str_of(subject)));
		if (record.verdict > ABSTAIN) {
			proposal->kind = LESSON_MAP;
			proposal->line =
				line_for_refusal(arena, subject, journal_text(arena, record.message));
		}
	}
	struct journal_check_view check;
	while (!proposal->line && journal_next_check(&record.checks, &check))
		if (check.verdict == REVISE &&
		    (!rule || str_contains(str_of(rule), journal_text(arena, check.name))))
			proposal->line = str_format(
				arena, "Run `rein check %s` before you hand work in: it is easily broken.",
				text_shell_quote(arena, journal_text(arena, check.name)));
	struct str reason;
	str_cut(str_of(journal_text(arena, record.message)), "\n", &reason, NULL);
	if (str_is(record.event, "run") && record.verdict == REVISE)
		proposal->line = str_format(arena, "Do not repeat what once failed an attempt: %s.",
					    span_of(arena, reason));
	return true;
}
