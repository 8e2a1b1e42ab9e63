#include "records/approval.h"

#include "base/json.h"

static const char *paths_file(struct arena *arena, const struct repo *repo, const char *session)
{
	return str_format(arena, "%s/sessions/%s.approved.json", repo->state_dir, session);
}

struct strings approval_paths(struct arena *arena, const struct repo *repo, const char *session)
{
	return json_get_strings(arena, json_read(arena, paths_file(arena, repo, session), NULL), "paths");
}
