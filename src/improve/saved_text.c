#include "improve/saved_text.h"

#include "base/file.h"
#include "base/text.h"

bool saved_text_read(struct arena *arena, const char *path, struct str *text, struct error *err)
{
	if (!file_read(arena, path, MB, text, err))
		return false;
	if (memchr(text->ptr, 0, text->len) || !str_equal(text_valid(arena, *text), *text))
		return error_fail(err, "%s is not UTF-8 text; save it as UTF-8", path);
	*text = text_with_lf(arena, str_without_bom(*text));
	struct str first;
	str_cut(*text, "\n", &first, NULL);
	return !str_contains(first, "\r") ||
	       error_fail(err, "%s has lines that end in a CR alone; save it with LF or CRLF", path);
}
