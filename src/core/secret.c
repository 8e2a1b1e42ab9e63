#include "core/secret.h"

#include <ctype.h>

#include "base/regex.h"

#define VALUE "(?:\"[^\"]*+\"?|'[^']*+'?|[^\\s\"'&;|]++)"
#define SECRET_WORD \
	"(?i:pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|auth|(?:api|access|private)[_-]?key|[_-]key)"

/* Compiling a pattern costs more than the rest of a hook's work, so each has cues that must occur first. */
static const struct {
	const char *cues; /* lower case, separated by spaces */
	const char *pattern;
} shapes[] = {
	{ "-----begin", "-----BEGIN[A-Z ]* PRIVATE KEY[A-Z ]*-----\\K(?s:.*?)(?=-----END|\\z)" },
	{ "://",
	  "://[^\\s/:@]*+:\\K[^\\s/]+(?=@)|https?://\\K[\\w-]{20,}+(?=@)|hooks\\.slack\\.com/\\K[\\w/]++" },
	{ "authorization cookie bearer",
	  "(?i)(?:authorization\"?: *+\"?(?:\\w++ )?|cookie: *+)\\K[^\"'\\n]++|bearer \\K[\\w.~+/=-]{8,}+" },
	{ "pass pwd secret token credential auth key",
	  SECRET_WORD "(?:[_-]\\w{1,20}+)?[\"']?(?:=|: *+| = )\\K(?![=:])" VALUE "|--[\\w-]{0,30}" SECRET_WORD
		      " ++\\K(?!-)" VALUE "|_(?i:key|token|secret|password) ++\\K[\\w/+=-]{16,}+" },
	{ "curl", "\\s(?:-u|--user) ?[\"']?[^\\s:]++:\\K[^\\s\"']++" },
	{ "mysql mariadb", "\\s-p\\K" VALUE },
	{ "sshpass login mongo", "\\s-p \\K" VALUE },
	{ "redis-cli", "\\s-a \\K" VALUE },
	{ "identified password", "(?i)(?:identified by|password) \\K'[^']*+'" },
	/* The code for a colour ends in a letter, so no word begins after it. */
	{ "ghp_ gho_ ghs_ ghu_ ghr_ github_pat_ glpat- sk- k_live_ k_test_ xox npm_ hf_ pypi- akia asia aiza eyj",
	  "(?:\\b|(?<=[[\\d]m))(?:(?:gh[posur]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[a-z]-|pypi-|AIza)[\\w-]{16,}+"
	  "|(?:npm|hf)_[A-Za-z0-9]{30,}+|A[KS]IA[A-Z0-9]{16}\\b|eyJ[\\w-]{8,}+\\.[\\w-]{8,}+\\.[\\w-]*+)" },
};

static bool has_cue(struct str lower, const char *cues)
{
	struct str rest = str_of(cues);
	for (struct str cue; str_next(&rest, ' ', &cue);)
		if (memmem(lower.ptr, lower.len, cue.ptr, cue.len))
			return true;
	return false;
}

struct str secret_mask(struct arena *arena, struct str text)
{
	char *copy = str_dup(arena, text);
	struct str lower = { copy, text.len };
	for (size_t i = 0; i < text.len; i++)
		copy[i] = (char)tolower((unsigned char)copy[i]);
	for (size_t i = 0; i < COUNT_OF(shapes); i++)
		if (has_cue(lower, shapes[i].cues))
			text = regex_replace(arena, regex_builtin(arena, shapes[i].pattern), text, "***");
	return text;
}
