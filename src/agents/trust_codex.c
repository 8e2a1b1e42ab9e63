/* Codex runs a hook only if the user's config.toml trusts both the project and that very hook. */
#include "agents/trust_audit.h"

#include <ctype.h>

#include "agents/wiring.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"

#define DEFAULT_MAP_LIMIT 32768
#define MAX_KEY 80

struct toml {
	struct arena *arena;
	const char *path;
	struct str entries; /* its lines, each as `TABLE.KEY=VALUE` */
};

/* Without its quotes, escapes, spaces and comment, `[a."b c"]` reads `[a.b c]`. */
static void add_bare(struct buf *out, struct str line)
{
	char quote = 0;
	for (size_t i = 0; i < line.len && (quote || line.ptr[i] != '#'); i++) {
		char c = line.ptr[i];
		if (quote == '"' && c == '\\' && i + 1 < line.len)
			buf_putc(out, line.ptr[++i]);
		else if (quote ? c == quote : c == '"' || c == '\'')
			quote = quote ? 0 : c;
		else if (quote || !isspace((unsigned char)c))
			buf_putc(out, c);
	}
}

static struct toml read_toml(struct arena *arena, const char *dir)
{
	const char *path = path_join(arena, dir, "config.toml");
	struct buf entries = { .arena = arena }, table = { .arena = arena };
	struct str text = { 0 };
	file_read(arena, path, 16 * MB, &text, NULL);
	for (struct str rest = str_without_bom(text), line; str_next_line(&rest, &line);) {
		line = str_trim(line);
		if (str_skip(&line, "[")) {
			table.len = 0;
			add_bare(&table, line);
			table.len -= str_ends(buf_str(&table), "]");
			buf_putc(&table, '.');
		} else if (str_contains(line, "=")) {
			buf_add(&entries, buf_str(&table));
			add_bare(&entries, line);
			buf_putc(&entries, '\n');
		}
	}
	return (struct toml){ arena, path, buf_str(&entries) };
}

static struct toml user_config(struct arena *arena)
{
	return read_toml(arena, trust_user_path(arena, "CODEX_HOME", ".codex"));
}

/* The one-word value of a dotted key, any dot of which may be written as an inline table; "" if it has none.
 */
static struct str lookup(const struct toml *toml, const char *key)
{
	struct buf pattern = { .arena = toml->arena };
	buf_putc(&pattern, '^');
	for (const char *c = key; *c; c++)
		if (*c == '.')
			buf_puts(&pattern, "(?:\\.|=\\{(?:.*,)?)");
		else
			buf_printf(&pattern, "\\x%02x", (unsigned char)*c);
	buf_puts(&pattern, "=([^,}\\n]*)");
	struct regex *entry = regex_compile(toml->arena, buf_cstr(&pattern), NULL);
	struct regex_match match = { 0 };
	return entry && regex_next(entry, toml->entries, &match) ? match.groups[1] : str_of("");
}

static const char *snake_case(struct arena *arena, const char *name)
{
	struct buf out = { .arena = arena };
	for (const char *c = name; *c; c++)
		buf_printf(&out, "%s%c", c > name && isupper((unsigned char)*c) ? "_" : "",
			   tolower((unsigned char)*c));
	return buf_cstr(&out);
}

/* Of the hook's definition as compact JSON with sorted keys. */
static const char *hook_hash(struct arena *arena, const struct wired_event *event,
			     const struct wired_hook *hook)
{
	json_object *definition = json_new(arena);
	json_put_string(definition, "event_name", snake_case(arena, event->name));
	json_object *handler = json_put_object(json_put_array(definition, "hooks"), NULL);
	json_put_bool(handler, "async", json_get_bool(hook->handler, "async"));
	json_put_string(handler, "command", hook->line);
	if (json_get_string(hook->handler, "statusMessage"))
		json_put_string(handler, "statusMessage", json_get_string(hook->handler, "statusMessage"));
	json_put_int(handler, "timeout", hook->timeout);
	json_put_string(handler, "type", "command");
	if (hook->matcher && event->moment != MOMENT_STOP && event->moment != MOMENT_PROMPT)
		json_put_string(definition, "matcher", hook->matcher);
	return str_format(arena, "sha256:%s", hash_of(arena, str_of(json_compact(arena, definition))));
}

static void report_events(const struct audit *audit, const char *rule, const char *file, const char *what,
			  const struct strings *events, const char *fix)
{
	if (events->len)
		trust_report(
			audit, rule, file,
			str_format(audit->arena, "%s: %s", what, strings_prose(audit->arena, events, "and")),
			fix);
}

static void check_keys(const struct audit *audit, const char *file, json_object *settings)
{
	struct strings keys = json_keys(audit->arena, settings);
	vec_each(key, &keys)
		if (!str_among(str_of(*key), "description hooks"))
			trust_report(audit, "hooks-disabled", file,
				     str_format(audit->arena, "skips a file of hooks that has the key \"%s\"",
						text_line(audit->arena, str_of(*key), MAX_KEY)),
				     "Remove that key.");
}

static void check_each_hook(const struct audit *audit, const struct toml *config, const char *checkout)
{
	struct arena *arena = audit->arena;
	const char *file = path_join(arena, checkout, wiring_of(audit->agent)->file);
	json_object *settings = wiring_read(arena, audit->agent, file, NULL);
	struct strings absent = { 0 }, untrusted = { 0 }, off = { 0 };
	check_keys(audit, file, settings);
	for (const struct wired_event *event = wiring_of(audit->agent)->events; event->name; event++) {
		struct wired_hook hook;
		if (!wiring_find(arena, audit->agent, settings, event->name, &hook)) {
			strings_add(arena, &absent, event->name);
			continue;
		}
		const char *table = str_format(arena, "hooks.state.%s:%s:%zu:%zu", file,
					       snake_case(arena, event->name), hook.group, hook.index);
		if (!str_is(lookup(config, str_format(arena, "%s.trusted_hash", table)),
			    hook_hash(arena, event, &hook)))
			strings_add(arena, &untrusted, event->name);
		if (str_is(lookup(config, str_format(arena, "%s.enabled", table)), "false"))
			strings_add(arena, &off, event->name);
	}
	if (!same(checkout, audit->repo->root))
		report_events(audit, "hook-missing", file,
			      "takes a worktree's hooks from the main checkout, which lacks", &absent,
			      "Run 'rein init --agent codex' there, or merge the branch that has the hooks.");
	report_events(audit, "hook-untrusted", config->path,
		      "skips the hooks that you have not trusted as they are now", &untrusted,
		      "Start codex here, open /hooks and trust them.");
	report_events(audit, "hooks-disabled", config->path, "has been told to skip these hooks", &off,
		      "Start codex here, open /hooks and turn them on.");
}

static void check_feature(const struct audit *audit, const struct toml *project, const struct toml *user)
{
	const struct toml *const layers[] = { project, user };
	for (size_t i = 0; i < COUNT_OF(layers); i++) {
		struct str state = lookup(layers[i], "features.hooks");
		state = state.len ? state : lookup(layers[i], "features.codex_hooks");
		if (str_is(state, "false"))
			trust_report(audit, "hooks-disabled", layers[i]->path,
				     "has its hooks feature turned off",
				     "Remove the setting features.hooks.");
		if (state.len)
			return;
	}
}

static struct str trust_level(const struct toml *config, const char *dir)
{
	return lookup(config, str_format(config->arena, "projects.%s.trust_level", dir));
}

void trust_codex_hooks(const struct audit *audit)
{
	struct arena *arena = audit->arena;
	const struct repo *repo = audit->repo;
	const char *checkout = trust_main_checkout(arena, repo);
	struct toml user = user_config(arena), project = read_toml(arena, repo_path(arena, repo, ".codex"));

	struct str level = trust_level(&user, repo->root);
	if (!str_is(level.len ? level : trust_level(&user, checkout), "trusted"))
		trust_report(audit, "project-untrusted", user.path,
			     "does not trust this project, so it runs no hooks",
			     "Start codex here and trust the project.");
	check_feature(audit, &project, &user);
	check_each_hook(audit, &user, checkout);
}

void trust_codex_map(const struct audit *audit, size_t map_end)
{
	struct arena *arena = audit->arena;
	const char *override = repo_path(arena, audit->repo, "AGENTS.override.md");
	if (file_is_regular(override))
		trust_report(audit, "map-unread", override,
			     "reads this in place of AGENTS.md, so it never sees the map",
			     "Merge it into AGENTS.md and delete it.");

	struct toml user = user_config(arena),
		    project = read_toml(arena, repo_path(arena, audit->repo, ".codex"));
	long limit;
	if (!str_to_long(lookup(&project, "project_doc_max_bytes"), &limit) &&
	    !str_to_long(lookup(&user, "project_doc_max_bytes"), &limit))
		limit = DEFAULT_MAP_LIMIT;
	if ((long)map_end > limit)
		trust_report(audit, "map-unread", repo_path(arena, audit->repo, "AGENTS.md"),
			     str_format(arena, "reads only the first %ld bytes, and the map ends at %zu",
					limit, map_end),
			     "Move rein's block to the top, or raise project_doc_max_bytes.");
}
