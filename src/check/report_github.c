/* Workflow commands, which GitHub Actions turns into annotations on a pull request. */
#include "base/text.h"
#include "check/report.h"

static void add_escaped(struct buf *out, const char *text, const char *special)
{
	struct str valid = text_valid(out->arena, str_of(text));
	for (size_t i = 0; i < valid.len; i++) {
		if (strchr(special, valid.ptr[i]))
			buf_printf(out, "%%%02X", (unsigned)valid.ptr[i]);
		else
			buf_putc(out, valid.ptr[i]);
	}
}

const char *report_github(struct arena *arena, const struct check_report *report)
{
	struct buf out = { .arena = arena };
	vec_each(finding, &report->annotations) {
		buf_puts(&out, "::warning file=");
		add_escaped(&out, finding->file, "%\r\n:,");
		if (finding->line)
			buf_printf(&out, ",line=%d", finding->line);
		buf_printf(&out, ",title=%s::", finding->rule);
		add_escaped(&out, finding->message, "%\r\n");
		buf_putc(&out, '\n');
	}
	return buf_cstr(&out);
}
