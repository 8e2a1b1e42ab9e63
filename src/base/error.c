#include "base/error.h"

#include <stdio.h>

void error_set(struct error *err, int code, const char *format, ...)
{
	if (!err)
		return;
	va_list args;
	va_start(args, format);
	int len = vsnprintf(err->message, sizeof err->message, format, args);
	va_end(args);
	if (code && len >= 0 && (size_t)len < sizeof err->message)
		snprintf(err->message + len, sizeof err->message - (size_t)len, ": %s", strerror(code));
	err->code = code;
}

bool error_is_no_room(const struct error *err)
{
	return err->code == ENOSPC || err->code == EDQUOT;
}
