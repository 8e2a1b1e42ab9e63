#include "agents/transcript_search.h"

#include <ctype.h>

#include "agents/agent.h"
#include "agents/trust_audit.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"

#define CLAUDE_NAME_MAX 200 /* after that comes a hash */

static const char *home_of(struct arena *arena, enum agent_id agent)
{
	switch (agent) {
	case AGENT_CLAUDE:
		return path_join(arena, trust_user_path(arena, "CLAUDE_CONFIG_DIR", ".claude"), "projects");
	case AGENT_CODEX:
		return trust_user_path(arena, "CODEX_HOME", ".codex");
	case AGENT_GEMINI:
		return path_join(arena, trust_user_path(arena, "GEMINI_CLI_HOME", "."), ".gemini/tmp");
	default:
		return path_join(arena, trust_user_path(arena, "XDG_DATA_HOME", ".local/share"), "opencode");
	}
}

struct strings transcript_homes(struct arena *arena)
{
	struct strings homes = { 0 };
	for (enum agent_id agent = 0; agent < AGENT_COUNT; agent++)
		strings_add(arena, &homes, home_of(arena, agent));
	return homes;
}

/* Claude Code puts a dash for every other character. How many for one outside ASCII varies, so none count. */
static const char *letters_of(struct arena *arena, struct str name)
{
	char *letters = arena_alloc(arena, name.len + 1, 1), *end = letters;
	for (size_t i = 0; i < name.len; i++)
		if (isalnum((unsigned char)name.ptr[i]))
			*end++ = name.ptr[i];
	return letters;
}

static bool may_be_claudes(struct arena *arena, const char *name, const char *root)
{
	const char *named = letters_of(arena, str_take(str_of(name), CLAUDE_NAME_MAX));
	const char *wanted = letters_of(arena, str_of(root));
	return str_starts(str_of(named), wanted) ||
	       (strlen(name) > CLAUDE_NAME_MAX && str_starts(str_of(wanted), named));
}

static bool is_geminis(struct arena *arena, const char *folder, const char *root)
{
	struct str recorded;
	if (file_read(arena, path_join(arena, folder, ".project_root"), 4 * KB, &recorded, NULL))
		return path_inside(root, str_dup(arena, str_trim(recorded)));
	return same(path_name(folder), hash_of(arena, str_of(root)));
}

static void add_entry(struct arena *arena, struct transcript_places *places, enum agent_id agent,
		      const char *path, const struct strings *roots)
{
	struct str name = str_of(path_name(path));
	bool is_place = (agent == AGENT_CODEX && str_among(name, "sessions archived_sessions")) ||
			(agent == AGENT_OPENCODE && str_starts(name, "opencode") && str_ends(name, ".db"));
	vec_each(root, roots)
		is_place = is_place || (agent == AGENT_CLAUDE && may_be_claudes(arena, name.ptr, *root)) ||
			   (agent == AGENT_GEMINI && is_geminis(arena, path, *root));
	if (is_place && agent == AGENT_GEMINI)
		vec_push(arena, places, (struct transcript_place){ path_join(arena, path, "chats") });
	else if (is_place)
		vec_push(arena, places, (struct transcript_place){ path, true });
}

struct transcript_places transcript_places(struct arena *arena, const struct strings *roots)
{
	struct transcript_places places = { 0 };
	for (enum agent_id agent = 0; roots->len && agent < AGENT_COUNT; agent++) {
		const char *home = home_of(arena, agent);
		struct strings names = dir_list(arena, home);
		vec_each(name, &names)
			add_entry(arena, &places, agent, path_join(arena, home, *name), roots);
	}
	return places;
}
