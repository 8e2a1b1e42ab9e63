#include "improve/render.h"

#include <sys/stat.h>

#include "agents/guide.h"
#include "agents/outfit.h"
#include "agents/seclusion.h"
#include "agents/wiring.h"
#include "base/buf.h"
#include "base/file.h"
#include "base/kit.h"
#include "base/node.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"
#include "improve/harness_hook.h"

#define HOOK_SECONDS 3600 /* each hook has a limit of its own, which rein enforces */

static const struct {
	const char *file, *title;
} sections[] = {
	{ "system.md", NULL },
	{ "guardrails.md", "Guardrails" },
	{ "memory.md", "Memory" },
	{ "tools.md", "Tools" },
};

/* The places that several agents have agreed on. */
static const struct outfit common_outfit = { .skills = ".agents/skills", .subagents = ".agents/agents" };

struct renderer {
	struct arena *arena;
	const struct agent *agent;
	struct harness files;
};

static void add(struct renderer *renderer, const char *place, const char *path, struct str text)
{
	vec_push(renderer->arena, &renderer->files, { path_join(renderer->arena, place, path), text });
}

static void add_prose(struct renderer *renderer, const struct harness *harness)
{
	struct buf prose = { .arena = renderer->arena };
	for (size_t i = 0; i < COUNT_OF(sections); i++) {
		const struct harness_file *file = harness_find(harness, sections[i].file);
		struct str text = file ? str_trim(str_without_bom(file->text)) : str_of("");
		if (!text.len)
			continue;
		buf_puts(&prose, prose.len ? "\n" : "");
		if (sections[i].title && !str_starts(text, "#"))
			buf_printf(&prose, "## %s\n\n", sections[i].title);
		buf_printf(&prose, "%.*s\n", STR_ARG(text));
	}
	const char *own = renderer->agent ? wiring_of(renderer->agent)->instructions : NULL;
	if (prose.len)
		add(renderer, RENDER_WORKSPACE, own ? own : "AGENTS.md", buf_str(&prose));
}

static struct subagent read_subagent(struct arena *arena, const char *name, struct str text)
{
	const struct guide_kind kind = { .role = GUIDE_AGENT, .needs = "", .forgiving = true };
	struct guide_text guide = guide_read(arena, &kind, text);
	const struct node *keys = guide.keys;
	const char *description = node_text(node_get(keys, "description"));
	const char *weakness = node_text(node_get(keys, "weakness"));
	struct subagent subagent = { name, description ? description : name,
				     weakness && !strchr(weakness, '\n') ? weakness : "not stated", true,
				     str_trim(guide.body) };
	node_bool(node_get(keys, "writes"), &subagent.writes);
	return subagent;
}

struct harness_file render_for_project(struct arena *arena, const struct harness_file *file,
				       const struct agent *agent)
{
	const struct outfit *outfit = agent ? outfit_of(agent) : &common_outfit;
	const char *below = strchr(file->path, '/') + 1;
	if (harness_part_of(file->path) == PART_SKILL)
		return (struct harness_file){ path_join(arena, outfit->skills, below), file->text };
	if (!agent)
		return (struct harness_file){ path_join(arena, outfit->subagents, below), file->text };
	const char *name = str_dup(arena, str_take(str_of(below), strlen(below) - strlen(".md")));
	struct subagent subagent = read_subagent(arena, name, file->text);
	return (struct harness_file){ str_format(arena, "%s/%s%s", outfit->subagents, name,
						 outfit->extension),
				      str_of(outfit->subagent_text(arena, &subagent)) };
}

static void add_skill_or_subagent(struct renderer *renderer, const struct harness_file *file)
{
	struct harness_file own = render_for_project(renderer->arena, file, renderer->agent);
	const char *in_home = renderer->agent && harness_part_of(file->path) == PART_AGENT
				      ? seclusion_subagents(renderer->agent)
				      : NULL;
	if (in_home)
		add(renderer, RENDER_HOME, path_join(renderer->arena, in_home, path_name(own.path)),
		    own.text);
	else
		add(renderer, RENDER_WORKSPACE, own.path, own.text);
}

/* The wiring of `rein init`, but to the harness's hooks in place of rein's own. */
static void add_wiring(struct renderer *renderer)
{
	struct arena *arena = renderer->arena;
	const struct wiring *wiring = wiring_of(renderer->agent);
	if (wiring->plugin) {
		add(renderer, RENDER_WORKSPACE, wiring->file,
		    regex_replace(arena, regex_builtin(arena, "\\['hook',"), kit_file(wiring->plugin),
				  "['trial', '--hook',"));
		return;
	}
	json_object *settings = json_new(arena), *hooks = json_put_object(settings, "hooks");
	for (const struct wired_event *event = wiring->events; event->name; event++) {
		json_object *group = json_put_object(json_put_array(hooks, event->name), NULL);
		json_object *handler = json_put_object(json_put_array(group, "hooks"), NULL);
		json_put_string(handler, "type", "command");
		json_put_string(handler, "command",
				str_format(arena, "\"$" HARNESS_HOOK_RUNNER "\" trial --hook %s",
					   renderer->agent->name));
		json_put_int(handler, "timeout", HOOK_SECONDS * wiring->ticks_per_second);
	}
	add(renderer, RENDER_WORKSPACE, wiring->file, str_of(json_pretty(arena, settings)));
}

/* OpenCode writes this file if its folder lacks it, and does not start if the folder is read-only. */
static void add_opencode_ignore(struct renderer *renderer)
{
	bool has_folder = false;
	vec_each(file, &renderer->files)
		has_folder |= path_inside(RENDER_WORKSPACE "/.opencode", file->path) != NULL;
	if (has_folder)
		add(renderer, RENDER_WORKSPACE, ".opencode/.gitignore", str_of("node_modules\n"));
}

/* As an editor on another system may have saved it, a script would not start, nor a skill be offered. */
static struct str tidy(struct arena *arena, const struct harness_file *file)
{
	struct str text = str_without_bom(file->text);
	if (!str_starts(text, "#!") && !str_ends(str_of(file->path), ".md"))
		return file->text;
	return text_with_lf(arena, text);
}

struct rendering render(struct arena *arena, const struct harness *harness, const struct agent *agent)
{
	struct renderer renderer = { arena, agent };
	struct harness tidied = { 0 };
	vec_each(file, harness)
		vec_push(arena, &tidied, { file->path, tidy(arena, file) });
	add_prose(&renderer, &tidied);
	bool has_hooks = false;
	vec_each(file, &tidied) {
		enum harness_part part = harness_part_of(file->path);
		add(&renderer, RENDER_NEUTRAL, file->path, file->text);
		if (part == PART_SKILL || part == PART_AGENT)
			add_skill_or_subagent(&renderer, file);
		else if (part == PART_SCRIPT)
			add(&renderer, RENDER_WORKSPACE, file->path, file->text);
		has_hooks |= part == PART_HOOK;
	}
	if (has_hooks && agent)
		add_wiring(&renderer);
	add_opencode_ignore(&renderer);
	return (struct rendering){ renderer.files, harness_hash(arena, &renderer.files) };
}

bool render_write(struct arena *arena, const struct rendering *rendering, const char *dir, struct error *err)
{
	vec_each(file, &rendering->files) {
		const char *path = path_join(arena, dir, file->path);
		bool runs = strstr(file->path, "/scripts/") || str_starts(file->text, "#!");
		if (!file_store(path, file->text, err))
			return false;
		if (chmod(path, runs ? 0755 : 0644) != 0)
			return error_errno(err, "cannot set the mode of %s", path);
	}
	return dir_make(path_join(arena, dir, RENDER_NEUTRAL), err);
}
