/* When incidents make a pattern, what it is called, and what to do about it. */
#include <inttypes.h>
#include <stdlib.h>

#include "agents/tool.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "insight/pattern_tally.h"
#include "insight/quote.h"

#define MAX_NAME 80
#define MAX_LINE 120
#define MAX_LINT_RULES 5
#define MIN_LINT_COUNT 3
#define MAX_WORKED 200
/* A kind of call is a pattern of denials only if one try in this many was denied. */
#define DENIED_SHARE 4

struct diagnosis {
	struct arena *arena;
	const struct tally *tally;
	const struct group *group;
	const struct occurrence *latest;
	const char *subject, *line, *instead; /* as code spans; `instead` may be NULL */
	struct pattern *pattern;
};

/* These words end up in a guide, where a code span keeps them from being read as markup or an import. */
static const char *code_span(struct arena *arena, const char *text, size_t max)
{
	char *span = str_dup(arena, str_of(quote_line(arena, text, max)));
	for (char *at = span; (at = strchr(at, '`'));)
		*at = '\'';
	return str_format(arena, "`%s`", span);
}

struct vote {
	const char *text;
	size_t count, order;
};

struct votes {
	struct vote *items;
	size_t len, cap;
};

static int most_first(const void *left, const void *right)
{
	const struct vote *a = left, *b = right;
	if (a->count != b->count)
		return a->count < b->count ? 1 : -1;
	return a->order < b->order ? -1 : 1;
}

/* The subjects, or what worked in their place: the commonest first, and of equals the latest. */
static struct votes poll(struct arena *arena, const struct group *group, bool of_subjects)
{
	struct votes votes = { arena_alloc(arena, group->occurrences.len, sizeof(struct vote)) };
	struct table index = { 0 };
	vec_each(occurrence, &group->occurrences) {
		const char *text = of_subjects ? occurrence->subject : occurrence->instead;
		if (!text)
			continue;
		void **slot = table_put(arena, &index, str_of(text));
		if (!*slot) {
			votes.items[votes.len] = (struct vote){ text, 0, votes.len };
			*slot = &votes.items[votes.len++];
		}
		((struct vote *)*slot)->count++;
	}
	qsort(votes.items, votes.len, sizeof *votes.items, most_first);
	return votes;
}

static const char *usual_instead(struct arena *arena, const struct group *group)
{
	struct votes votes = poll(arena, group, false);
	/* Of the checks for a stop, tests say most. */
	vec_each(vote, &votes)
		if (group->kind >= INCIDENT_UNCHECKED && strstr(vote->text, "test"))
			return vote->text;
	return votes.len ? votes.items[0].text : NULL;
}

static struct strings like_commands(const struct diagnosis *d)
{
	struct str program;
	str_cut(str_of(d->latest->subject), " ", &program, NULL);
	const char *name = path_name(str_dup(d->arena, program));
	struct strings all = { 0 }, shown = { 0 };
	vec_each(success, &d->tally->successes)
		if ((*success)->key[0] == SUCCESS_COMMAND && strstr((*success)->key + 1, name))
			strings_add(d->arena, &all, (*success)->key + 1);
	strings_sort(&all);
	for (size_t i = 0; i < all.len && i < MAX_WORKED; i++)
		strings_add(d->arena, &shown, quote_line(d->arena, all.items[i], PATTERN_MAX_TEXT));
	return shown;
}

static bool treat_guess(struct diagnosis *d)
{
	struct arena *arena = d->arena;
	struct pattern *pattern = d->pattern;
	const char *words = d->latest->subject;
	bool has_worked = tally_successes(arena, d->tally, SUCCESS_COMMAND, words);
	pattern->title = str_format(arena, has_worked ? "%s does not always work" : "%s does not work here",
				    d->subject);
	pattern->reason = str_format(arena, "It fails here with %s.", d->line);
	if (has_worked && !d->instead &&
	    (strcasestr(d->latest->line, "script") || strstr(d->latest->line, "target")))
		pattern->instruction = str_format(
			arena, "Run %s from the folder that defines it, not from another.", d->subject);
	else if (!d->instead)
		pattern->instruction = str_format(arena, "%s: %s.", pattern->title, d->line);
	else if (has_worked)
		pattern->instruction = str_format(arena, "%s; %s does.", pattern->title, d->instead);
	else
		pattern->instruction = str_format(arena, "Use %s, not %s.", d->instead, d->subject);
	if (d->instead && !has_worked && same(quote_line(arena, words, MAX_NAME), words)) {
		pattern->remedy_kind = REMEDY_RULE;
		pattern->remedy = str_format(arena, "Refuse it with a rule that points to %s.", d->instead);
		pattern->mistake = words;
		pattern->offence = quote_line(arena, d->latest->offence, PATTERN_MAX_TEXT);
		pattern->worked = like_commands(d);
	}
	return true;
}

static bool treat_path(struct diagnosis *d)
{
	d->pattern->title = str_format(d->arena, "Agents look for %s, which does not exist", d->subject);
	d->pattern->instruction = d->instead
					  ? str_format(d->arena, "Read %s, not %s.", d->instead, d->subject)
					  : str_format(d->arena, "There is no %s.", d->subject);
	/* Otherwise the file may only have come and gone. */
	return d->instead ||
	       !tally_successes(d->arena, d->tally, SUCCESS_PATH, path_name(d->latest->subject));
}

static const struct {
	const char *const *signs;
	const char *instruction;
	const char *title; /* where the line itself would be a poor one */
} known_errors[] = {
	{ WORDS("to replace not found", "oldString not found", "find oldString", "find expected lines",
		"0 occurrences found"),
	  "Before an edit, read the lines again and copy them exactly, with their tabs or spaces.",
	  "Edits miss the text that they are to replace" },
	{ WORDS("not been read yet", "must read"), "Read a file before you edit or overwrite it.",
	  "Edits fail because the file was not read first" },
	{ WORDS("modified since", "unexpectedly modified"),
	  "After a formatter or a hook has run, read a file again before you edit it.",
	  "Edits fail because the file changed after it was read" },
	{ WORDS("matches of the string", "multiple matches"),
	  "Give an edit enough of the lines around it to match only once.",
	  "Edits match in more than one place" },
	{ WORDS("did not match any files"),
	  "Give git paths from the current folder, which an earlier `cd` may have changed." },
	{ WORDS("are ignored by"),
	  "Do not `git add` what git ignores; see `git status` for what there is to add." },
	{ WORDS("timed out after"),
	  "Some commands here outlast the default timeout: give them a longer one." },
	{ WORDS("no matches found"),
	  "The shell is zsh: quote each argument with `*`, `?` or `[` that is no file name." },
	{ WORDS("no upstream branch"), "Push a new branch with `git push -u origin HEAD`." },
	{ WORDS("EADDRINUSE"), "Before you start a server, see whether one is already running." },
	{ WORDS("externally-managed"),
	  "Install Python packages in a virtual environment, never for the system." },
};

static bool treat_error(struct diagnosis *d)
{
	struct pattern *pattern = d->pattern;
	pattern->title = str_format(d->arena, "%s fails with %s", d->subject, d->line);
	for (size_t i = 0; i < COUNT_OF(known_errors); i++)
		for (const char *const *sign = known_errors[i].signs; *sign; sign++)
			if (strstr(d->latest->line, *sign)) {
				pattern->instruction = known_errors[i].instruction;
				pattern->title =
					known_errors[i].title ? known_errors[i].title : pattern->title;
			}
	struct str skill = str_of(d->latest->line);
	if (str_skip(&skill, "Unknown skill: "))
		pattern->instruction = str_format(d->arena, "There is no skill %s; do that work yourself.",
						  code_span(d->arena, skill.ptr, MAX_NAME));
	/* An edit's other slips are the model's own, and no line in a map would help. */
	const struct tool *tool = tool_find_recorded(str_of(d->latest->subject));
	if (!pattern->instruction && !(tool && tool->kind == TOOL_EDIT))
		pattern->instruction =
			str_format(d->arena, "Do not repeat what made %s fail with %s.", d->subject, d->line);
	return pattern->instruction;
}

static bool treat_format(struct diagnosis *d)
{
	d->pattern->title = "Checks fail over formatting";
	d->pattern->instruction = str_format(d->arena, "Run %s after your edits and before the checks.",
					     d->instead ? d->instead : "the formatter");
	return true;
}

static bool treat_lint(struct diagnosis *d)
{
	struct votes votes = poll(d->arena, d->group, true);
	struct strings rules = { 0 };
	vec_each(vote, &votes)
		if (vote->count >= MIN_LINT_COUNT && rules.len < MAX_LINT_RULES)
			strings_add(d->arena, &rules, code_span(d->arena, vote->text, MAX_NAME));
	if (!rules.len)
		return false;
	d->pattern->title =
		str_format(d->arena, "New code breaks the linter's rules, most often %s", rules.items[0]);
	d->pattern->instruction = str_format(d->arena, "Write code that meets the linter's %s.",
					     strings_prose(d->arena, &rules, "and"));
	return true;
}

static bool treat_denial(struct diagnosis *d)
{
	d->pattern->title = str_format(d->arena, "%s is denied again and again", d->subject);
	d->pattern->instruction = str_format(d->arena,
					     denial_is_personal(str_of(d->latest->line))
						     ? "Do not run %s without asking the user."
						     : "Do not try %s: it is refused here.",
					     d->subject);
	size_t allowed = tally_successes(d->arena, d->tally, SUCCESS_COMMAND, d->latest->subject);
	return d->group->occurrences.len * (DENIED_SHARE - 1) >= allowed;
}

static bool treat_loop(struct diagnosis *d)
{
	d->pattern->title = str_format(d->arena, "%s is repeated with the same result", d->subject);
	d->pattern->instruction = str_format(
		d->arena, "If %s gives the same result twice, change something or stop and report.",
		d->subject);
	return true;
}

static bool treat_pipe(struct diagnosis *d)
{
	d->pattern->title = "A pipe turns a failed check into exit status 0";
	d->pattern->instruction =
		"Start a line that pipes a check into another command with `set -o pipefail;`.";
	return true;
}

static bool treat_stop(struct diagnosis *d)
{
	struct pattern *pattern = d->pattern;
	pattern->title = d->group->kind == INCIDENT_RED ? "Agents stop while a check fails"
							: "Agents stop without a check after their last edit";
	pattern->instruction = str_format(d->arena, "Before you stop, run %s and mend what fails.",
					  d->instead ? d->instead : "the tests");
	if (d->instead) {
		pattern->remedy_kind = REMEDY_CHECK;
		pattern->remedy = str_format(d->arena, "Have rein run %s at each stop.", d->instead);
	}
	return true;
}

static const struct treatment {
	const char *kind;
	bool is_sole; /* there is one such pattern at most, so its kind is its ID */
	/* It takes this many occurrences in that many sessions, or else `alone` in any number. */
	int64_t count, sessions, alone;
	bool (*treat)(struct diagnosis *diagnosis);
} treatments[INCIDENT_KINDS] = {
	[INCIDENT_GUESS] = { "guess", false, 2, 1, 2, treat_guess },
	[INCIDENT_PATH] = { "path", false, 2, 2, INT64_MAX, treat_path },
	[INCIDENT_ERROR] = { "error", false, 3, 2, 5, treat_error },
	[INCIDENT_FORMAT] = { "formatting", true, 3, 2, 5, treat_format },
	[INCIDENT_LINT] = { "lint-rules", true, 3, 3, INT64_MAX, treat_lint },
	[INCIDENT_DENIAL] = { "denial", false, 2, 2, 3, treat_denial },
	[INCIDENT_LOOP] = { "loop", false, 1, 1, 1, treat_loop },
	[INCIDENT_PIPE] = { "hidden-status", true, 2, 1, 2, treat_pipe },
	[INCIDENT_UNCHECKED] = { "unchecked-stop", true, 2, 1, 2, treat_stop },
	[INCIDENT_RED] = { "red-stop", true, 2, 1, 2, treat_stop },
};

bool pattern_prescribe(struct arena *arena, const struct tally *tally, const struct group *group,
		       struct pattern *pattern)
{
	const struct treatment *treatment = &treatments[group->kind];
	if (!treatment->treat ||
	    (pattern->count < treatment->alone &&
	     (pattern->count < treatment->count || pattern->sessions < treatment->sessions)))
		return false;
	const struct occurrence *latest = group->occurrences.items;
	const char *instead = usual_instead(arena, group);
	struct diagnosis diagnosis = { arena,
				       tally,
				       group,
				       latest,
				       code_span(arena, latest->subject, MAX_NAME),
				       code_span(arena, latest->line, MAX_LINE),
				       instead ? code_span(arena, instead, MAX_NAME) : NULL,
				       pattern };
	if (!treatment->treat(&diagnosis))
		return false;
	pattern->kind = treatment->kind;
	pattern->id = treatment->is_sole ? treatment->kind
					 : str_format(arena, "%s-%.6s", treatment->kind,
						      hash_of(arena, str_of(group->key + 1)));
	pattern->command = str_format(arena, "rein learn %s", pattern->id);
	pattern->right = instead ? quote_line(arena, instead, PATTERN_MAX_TEXT) : NULL;
	if (!pattern->reason)
		pattern->reason =
			str_format(arena, "%s: %" PRId64 " times in %s.", pattern->title, pattern->count,
				   text_count(arena, (size_t)pattern->sessions, "session"));
	if (!pattern->remedy)
		pattern->remedy = str_format(arena, "Add to the map: %s", pattern->instruction);
	return true;
}
