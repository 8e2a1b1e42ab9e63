#include "improve/demo.h"

#include "base/file.h"
#include "base/kit.h"
#include "base/path.h"
#include "improve/sandbox.h"

static const char settings[] = "version: 1\n"
			       "agents: {scripted: {run: 'sh ./agent.sh {prompt}'}}\n";

static bool lay_out(struct arena *arena, const char *dir, struct error *err)
{
	for (const struct kit_entry *entry = kit_entries; entry->name; entry++) {
		const char *path = path_inside("demo", entry->name);
		if (path && !file_replace(path_join(arena, dir, path), entry->content, 0666, err))
			return false;
	}
	return true;
}

bool demo_set_up(struct lab *lab, struct tasks *tasks, struct error *err)
{
	struct arena *arena = lab->arena;
	struct config *config = arena_new(arena, struct config);
	const char *dir = sandbox_scratch(arena, err);
	if (!dir || !lay_out(arena, dir, err))
		return false;
	config_parse(arena, "demo", str_of(settings), config, &(struct findings){ 0 });
	lab->repo = NULL;
	lab->root = dir;
	lab->config = config;
	lab->store = path_join(arena, dir, "store");
	lab->agent = "scripted";
	return tasks_read(arena, path_join(arena, dir, "tasks"), tasks, err);
}
