#include "records/progress.h"

PRINTF(3, 0)
static void show(const struct progress *progress, bool stays, const char *format, va_list args)
{
	if (!progress->show)
		return;
	struct arena scratch = { 0 };
	progress->show(str_vformat(&scratch, format, args), stays, progress->context);
	arena_free(&scratch);
}

void progress_say(const struct progress *progress, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	show(progress, true, format, args);
	va_end(args);
}

void progress_doing(const struct progress *progress, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	show(progress, false, format, args);
	va_end(args);
}
