#include "records/markdown.h"

#include <ctype.h>
#include <strings.h>

#include "base/file.h"
#include "base/text.h"
#include "core/secret.h"

#define FULL (48 * KB) /* GitHub refuses a body of more than 65536 characters */
#define MAX_PROSE 600
#define MAX_NAME 200

/* Masking comes after escapes are gone and before the cut, as either could hide a secret from it. */
static struct str cleaned(struct arena *arena, const char *text)
{
	return secret_mask(arena, text_plain(arena, str_of(text)));
}

static struct str one_line(struct arena *arena, const char *text, size_t max)
{
	return str_trim(str_of(text_line(arena, str_trim(cleaned(arena, text)), max)));
}

const char *markdown_fence(struct arena *arena, struct str text, size_t least)
{
	size_t len = least;
	for (size_t i = 0, run = 0; i < text.len; i++) {
		run = text.ptr[i] == '`' ? run + 1 : 0;
		len = run >= len ? run + 1 : len;
	}
	return memset(arena_alloc(arena, len + 1, 1), '`', len);
}

static void add_code(struct buf *out, struct str code)
{
	const char *fence = markdown_fence(out->arena, code, 1), *pad = fence[1] ? " " : "";
	bool touches = out->len && out->ptr[out->len - 1] == '`';
	buf_printf(out, "%s%s%s%.*s%s%s", touches ? " " : "", fence, pad, STR_ARG(code), pad, fence);
}

/* GitHub finds these in the rendered text, where a backslash is long gone. Only code is safe from it. */
static bool would_link(struct str word)
{
	for (const char *const *cue = WORDS("@", "#", "://", "www.", "gh-"); *cue; cue++)
		for (size_t at = 0, len = strlen(*cue); at + len <= word.len; at++)
			if (strncasecmp(word.ptr + at, *cue, len) == 0)
				return true;
	return false;
}

static bool is_markup(struct str word, size_t at, bool starts_line)
{
	char c = word.ptr[at];
	if (c == '_')
		return !at || at + 1 == word.len || !isalnum((unsigned char)word.ptr[at - 1]) ||
		       !isalnum((unsigned char)word.ptr[at + 1]);
	if (starts_line && !at && strchr("-+=:", c))
		return true;
	if (starts_line && at && at + 1 == word.len && strchr(".)", c))
		return isdigit((unsigned char)word.ptr[at - 1]);
	return strchr("\\`*[]<>&|~$", c);
}

static void add_word(struct buf *out, struct str word)
{
	bool starts_line = !out->len;
	if (would_link(word)) {
		add_code(out, word);
		return;
	}
	for (size_t i = 0; i < word.len; i++) {
		if (is_markup(word, i, starts_line))
			buf_putc(out, '\\');
		buf_putc(out, word.ptr[i]);
	}
}

const char *markdown_text(struct arena *arena, const char *text, size_t max)
{
	struct buf out = { .arena = arena };
	for (struct str rest = one_line(arena, text, max); rest.len;) {
		struct str code, after;
		if (*rest.ptr == '`' && str_cut(str_drop(rest, 1), "`", &code, &after) &&
		    str_trim(code).len) {
			add_code(&out, code);
			rest = after;
		} else if (*rest.ptr == ' ') {
			buf_putc(&out, ' ');
			rest = str_drop(rest, 1);
		} else {
			size_t len = 1;
			while (len < rest.len && !strchr(" `", rest.ptr[len]))
				len++;
			add_word(&out, str_take(rest, len));
			rest = str_drop(rest, len);
		}
	}
	return buf_cstr(&out);
}

const char *markdown_code(struct arena *arena, const char *text, size_t max)
{
	struct buf out = { .arena = arena };
	struct str code = one_line(arena, text, max);
	if (code.len)
		add_code(&out, code);
	return buf_cstr(&out);
}

void markdown_add_block(struct buf *out, const char *text, size_t max)
{
	struct str whole = str_trim(cleaned(out->arena, text)), shown = text_head(whole, max);
	const char *fence = markdown_fence(out->arena, shown, 3);
	buf_printf(out, "%stext\n%.*s%s\n%s\n\n", fence, STR_ARG(shown), shown.len < whole.len ? "..." : "",
		   fence);
}

static void end_list(struct buf *out, size_t left_out)
{
	if (left_out)
		buf_printf(out, "- %zu more, for which there is no room here\n", left_out);
	buf_putc(out, '\n');
}

void markdown_add_list(struct buf *out, const char *title, const struct strings *texts)
{
	if (!texts->len)
		return;
	buf_printf(out, "### %s\n\n", title);
	size_t shown = 0;
	for (; shown < texts->len && out->len < FULL; shown++)
		buf_printf(out, "- %s\n", markdown_text(out->arena, texts->items[shown], MAX_PROSE));
	end_list(out, texts->len - shown);
}

static void add_remark(struct buf *out, const struct remark *remark)
{
	struct arena *arena = out->arena;
	const char *place = remark->file && remark->line > 0
				    ? str_format(arena, "%s:%lld", remark->file, (long long)remark->line)
				    : remark->file;
	buf_printf(out, "- %s%s%s (%s, %s)\n", markdown_code(arena, place, MAX_NAME),
		   str_of(place).len ? ": " : "", markdown_text(arena, remark->message, MAX_PROSE),
		   severity_names[remark->severity], markdown_text(arena, remark->reviewer, MAX_NAME));
	if (remark->reason)
		buf_printf(out, "  - Reason: %s\n", markdown_text(arena, remark->reason, MAX_PROSE));
	if (str_of(remark->fix).len && (remark->state == REMARK_OPEN || remark->state == REMARK_DEFERRED))
		buf_printf(out, "  - Fix: %s\n", markdown_text(arena, remark->fix, MAX_PROSE));
}

void markdown_add_remarks(struct buf *out, const struct remarks *remarks)
{
	static const struct section {
		const char *title;
		enum remark_state state;
		enum severity severity; /* only open remarks are told apart by it */
	} sections[] = {
		{ "Blocking findings", REMARK_OPEN, SEVERITY_BLOCKING },
		{ "Important findings", REMARK_OPEN, SEVERITY_IMPORTANT },
		{ "Minor findings, left open", REMARK_OPEN, SEVERITY_MINOR },
		{ "Put off to another change", REMARK_DEFERRED },
		{ "Fixed after the last review", REMARK_UNREVIEWED },
		{ "Fixed, and reviewed again", REMARK_FIXED },
		{ "Discarded findings", REMARK_DISCARDED },
	};
	for (const struct section *section = sections; section < sections + COUNT_OF(sections); section++) {
		size_t count = 0, left_out = 0;
		vec_each(remark, remarks) {
			if (remark->state != section->state ||
			    (remark->state == REMARK_OPEN && remark->severity != section->severity))
				continue;
			if (!count++)
				buf_printf(out, "### %s\n\n", section->title);
			if (out->len < FULL)
				add_remark(out, remark);
			else
				left_out++;
		}
		if (count)
			end_list(out, left_out);
	}
}
