/* The `tracks` of a config, laid over the usual three. */
#include <strings.h>

#include "core/config_reader.h"

static const struct track usual[] = {
	{ "S" },
	{ "M", .needs_spec = true },
	{ "L", .needs_spec = true, .needs_design = true, .needs_adr = true },
};

const struct track *config_track(const struct config *config, const char *name)
{
	vec_each(track, &config->tracks)
		if (same(track->name, name))
			return track;
	for (size_t i = 0; i < COUNT_OF(usual); i++)
		if (same(usual[i].name, name))
			return &usual[i];
	return NULL;
}

struct strings config_track_names(struct arena *arena, const struct config *config)
{
	struct strings names = { 0 };
	for (size_t i = 0; i < COUNT_OF(usual); i++)
		strings_add(arena, &names, usual[i].name);
	vec_each(track, &config->tracks)
		strings_add_new(arena, &names, track->name);
	return names;
}

static void read_necessity(const struct node *node, bool *needed)
{
	if (node_text(node))
		*needed = strcasecmp(node->text, "required") == 0;
}

void config_read_tracks(struct config_reader *reader, const struct node *tracks)
{
	struct arena *arena = reader->arena;
	struct config *config = reader->config;
	/* The hx template's changes always have a track; a plain OpenSpec project knows of none. */
	config->wants_track = tracks || str_ends(str_of(config->file), ".json");
	if (!tracks || tracks->kind != NODE_MAP)
		return;
	vec_each(entry, &tracks->entries) {
		const struct track *base = config_track(config, entry->key);
		struct track track = base ? *base : (struct track){ entry->key };
		node_bool(node_get(entry->value, "spec"), &track.needs_spec);
		read_necessity(node_get(entry->value, "design"), &track.needs_design);
		read_necessity(node_get(entry->value, "adr"), &track.needs_adr);
		track.paths = node_strings(arena, node_get(entry->value, "paths"));
		vec_push(arena, &config->tracks, track);
	}
}
