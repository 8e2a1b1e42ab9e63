#include "cli/document.h"

#include <unistd.h>

#include "base/file.h"
#include "base/path.h"

#define MAX_EARLIER (16 * MB)

static bool is_free(struct arena *arena, const struct document *document)
{
	struct str content;
	struct error err;
	if (!document->path)
		return true;
	if (file_read(arena, document->path, MAX_EARLIER, &content, &err)
		    ? !content.len || document->may_replace(content)
		    : err.code == ENOENT)
		return true;
	cli_usage_error("%s exists and is not %s, so it is left as it is; name another file with --output",
			document->path, document->kind);
	return false;
}

bool document_choose(const struct call *call, struct document *document)
{
	const char *given = cli_value(call, "output");
	if (same(given, "-") && cli_flag(call, "json")) {
		cli_usage_error("--json and --output - both need standard output; name a file");
		return false;
	}
	if (given)
		document->path =
			same(given, "-") ? NULL : path_join(call->arena, cli_current_dir(call->arena), given);
	return is_free(call->arena, document);
}

bool document_write(struct arena *arena, const struct document *document, struct str content)
{
	struct error err;
	/* The file may have been written to while the document was made. */
	if (!is_free(arena, document))
		return false;
	bool written = document->path ? file_replace(document->path, content, 0666, &err)
				      : file_write_fd(STDOUT_FILENO, content) ||
						error_errno(&err, "cannot write the output");
	if (!written)
		cli_usage_error("%s", err.message);
	return written;
}
