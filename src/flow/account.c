#include "flow/account.h"

#include "base/regex.h"
#include "base/text.h"

#define MAX_STATEMENT 600
#define MAX_STATEMENTS 50

const struct account_word account_words[] = {
	{ "ASSUMPTION", "assume" },   { "DEFER", "defer" }, { "SPEC-WRONG", "spec-wrong" },
	{ "NO-CHANGE", "unchanged" }, { "NOTE", "note" },   { 0 },
};

static void take(struct arena *arena, struct account *account, struct str label, const char *text)
{
	if (str_is(label, "ASSUMPTION") && account->assumptions.len < MAX_STATEMENTS)
		strings_add_new(arena, &account->assumptions, text);
	else if (str_is(label, "DEFER"))
		strings_add(arena, &account->deferrals, text);
	else if (str_is(label, "SPEC-WRONG"))
		account->spec_wrong = text;
	else if (str_is(label, "NO-CHANGE"))
		account->unchanged = text;
	else if (str_is(label, "NOTE"))
		account->note = text;
}

struct account account_read(struct arena *arena, struct str message)
{
	/* Models dress a label in Markdown, and fill in a form even where they have nothing to say. */
	struct regex *statement = regex_builtin(arena, "^[-*_`#>\\d.\\s]*+([A-Z-]+)[*_`]*:[*_`]*\\s*(.*\\S)");
	struct regex *nothing = regex_builtin(arena, "(?i)^(?:none|no|n/a|nothing|-)[.`]*$");
	struct account account = { 0 };
	for (struct str line; str_next_line(&message, &line);) {
		struct regex_match match = { 0 };
		if (regex_next(statement, line, &match) && !regex_test(nothing, match.groups[2]))
			take(arena, &account, match.groups[1],
			     text_line(arena, match.groups[2], MAX_STATEMENT));
	}
	return account;
}
