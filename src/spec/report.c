#include "spec/report.h"

#include "base/text.h"

#define MAX_MESSAGE 600

void spec_report(const struct spec_reporter *to, const char *rule, int line, const char *fix,
		 const char *format, ...)
{
	va_list args;
	va_start(args, format);
	const char *message = str_vformat(to->arena, format, args);
	va_end(args);
	vec_push(to->arena, to->findings,
		 { rule, to->file, line, text_line(to->arena, str_of(message), MAX_MESSAGE),
		   text_line(to->arena, str_of(fix), MAX_MESSAGE) });
}

const struct finding *spec_first_finding(const struct findings *findings, const char *rule)
{
	vec_each(finding, findings)
		if (same(finding->rule, rule))
			return finding;
	return NULL;
}
