#include "check/output.h"

#include "base/file.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"

void output_locate(struct arena *arena, const struct output_origin *origin, struct str output, size_t max,
		   struct findings *findings)
{
	struct regex *place = regex_builtin(arena, "^([^\\s:]{1,500}+):(\\d{1,9}+):(?:\\d++:)? (.++)");
	size_t limit = findings->len + max;
	for (struct regex_match m = { 0 }; findings->len < limit && regex_next(place, output, &m);) {
		const char *dir = path_join(arena, origin->root, origin->dir);
		const char *path = path_normalize(arena, path_join(arena, dir, str_dup(arena, m.groups[1])));
		const char *file = path_inside(origin->root, path);
		long line;
		if (file && file_is_regular(path) && str_to_long(m.groups[2], &line))
			vec_push(arena, findings,
				 (struct finding){ origin->rule, file, (int)line,
						   text_line(arena, m.groups[3], 300) });
	}
}

const char *output_missing_tool(struct arena *arena, const char *shell_line, int exit_status,
				struct str output)
{
	(void)shell_line;
	return exit_status == 126 || exit_status == 127 ? text_line(arena, text_tail(output, 1, 300), 300)
							: NULL;
}
