#include "agents/guide.h"

#include "base/glob.h"
#include "base/path.h"

static const struct guide_kind kinds[] = {
	{ "**/.claude/rules/**/*.md", "", GUIDE_RULE, .forgiving = true },
	{ "**/.claude/skills/*/SKILL.md", "description", GUIDE_SKILL, .forgiving = true },
	{ "**/.agents/skills/*/SKILL.md", "name description", GUIDE_SKILL, .bom_stops = "Codex" },
	{ "**/.codex/skills/*/SKILL.md", "description", GUIDE_SKILL, .forgiving = true,
	  .bom_stops = "Codex" },
	{ "**/.gemini/skills/*/SKILL.md", "name description", GUIDE_SKILL, .forgiving = true },
	{ "**/.opencode/{skill,skills}/*/SKILL.md", "name description", GUIDE_SKILL },
	{ "**/.{claude,gemini}/agents/**/*.md", "name description", GUIDE_AGENT, .forgiving = true },
	{ "**/.opencode/{agent,agents}/**/*.md", "", GUIDE_AGENT },
};

static const struct guide_kind instructions = { .role = GUIDE_INSTRUCTIONS, .needs = "" };

const struct guide_kind *guide_kind_of(const char *path)
{
	if (!str_ends(str_of(path), ".md"))
		return NULL;
	struct str name = str_of(path_name(path));
	if (str_among(name, "AGENTS.md AGENTS.override.md CLAUDE.md CLAUDE.local.md GEMINI.md"))
		return &instructions;
	/* This is asked of every file in the tree, and most are in no hidden folder. */
	if ((path[0] != '.' && !strstr(path, "/.")) || str_is(name, "README.md"))
		return NULL;
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (glob_match(kinds[i].files, path))
			return &kinds[i];
	return NULL;
}

bool guide_goes_with_rules(const char *name)
{
	return str_among(str_of(name), "CLAUDE.md CLAUDE.local.md");
}

static struct finding flaw(int line, const char *message, const char *fix)
{
	return (struct finding){ .line = line, .message = message, .fix = fix };
}

/* Agents give YAML that does not parse a second try, with quotes around the values that may need them. */
static struct str with_quotes(struct arena *arena, const struct guide_kind *kind, struct str yaml)
{
	struct buf out = { .arena = arena };
	for (struct str line, key, value; str_next_line(&yaml, &line); buf_putc(&out, '\n')) {
		bool is_entry = str_cut(line, ": ", &key, &value) && key.len && !str_contains(key, " ");
		value = is_entry ? str_trim(value) : str_of("");
		bool is_plain = value.len && !strchr("\"'|>", value.ptr[0]);
		if (is_plain && (kind->forgiving || str_contains(value, ":")))
			buf_printf(&out, "%.*s: %s", STR_ARG(key), node_quote(arena, str_dup(arena, value)));
		else
			buf_add(&out, line);
	}
	return buf_str(&out);
}

static struct finding judge_keys(struct arena *arena, const struct guide_kind *kind, const struct node *map)
{
	struct str needs = str_of(kind->needs);
	for (struct str word; str_next(&needs, ' ', &word);) {
		const char *key = str_dup(arena, word);
		const struct node_entry *entry = node_find(map, key);
		if (!entry || !str_trim(str_of(node_text(entry->value))).len)
			return flaw(
				entry ? entry->line + 1 : 1,
				str_format(arena, "the front matter has no text for '%s'", key),
				str_format(
					arena,
					"Write '%s: TEXT' in it, with quotes if TEXT starts with a bracket.",
					key));
	}
	vec_each(entry, &map->entries) {
		if (!kind->forgiving && entry->key && node_find(map, entry->key) != entry)
			return flaw(entry->line + 1,
				    str_format(arena, "the front matter has '%s' twice", entry->key),
				    "Keep one of the two.");
		if (kind->role == GUIDE_RULE && same(entry->key, "globs") && !node_find(map, "paths"))
			return flaw(entry->line + 1,
				    "'globs' is ignored, so this rule is loaded for every file",
				    "Rename it to 'paths'.");
	}
	return (struct finding){ 0 };
}

static struct guide_text with_yaml(struct arena *arena, const struct guide_kind *kind, struct str yaml,
				   struct guide_text text)
{
	struct node_error error, again;
	text.keys = node_parse(arena, yaml, &error);
	if (!text.keys)
		text.keys = node_parse(arena, with_quotes(arena, kind, yaml), &again);
	text.flaw = text.keys
			    ? judge_keys(arena, kind, text.keys)
			    : flaw(again.line + 1, "the front matter is not valid YAML, so agents ignore it",
				   "Put the value in quotes, or after '|' with its lines indented.");
	return text;
}

static bool is_fence(struct str line)
{
	return str_starts(line, "---") && str_is(str_trim(line), "---");
}

static struct finding judge_absence(struct arena *arena, const struct guide_kind *kind, struct str text)
{
	struct str rest = str_trim(text), first = { 0 }, second = { 0 };
	str_next_line(&rest, &first);
	str_next_line(&rest, &second);
	if (is_fence(first) && str_contains(second, ":"))
		return flaw(1, "the front matter does not start on the first line, so agents ignore it",
			    "Remove what comes before '---'.");
	if (!kind->needs[0])
		return (struct finding){ 0 };
	return flaw(
		1, "there is no front matter, so agents cannot tell when to use this file",
		str_format(arena,
			   "Start the file with the lines '---', 'name: NAME', 'description: %s' and '---'.",
			   kind->role == GUIDE_SKILL ? "WHEN TO USE IT" : "WHEN TO CALL IT"));
}

static struct guide_text split(struct arena *arena, const struct guide_kind *kind, struct str text)
{
	struct str rest = text, line;
	if (!str_next_line(&rest, &line) || !is_fence(line))
		return (struct guide_text){ text, 0, judge_absence(arena, kind, text) };
	const char *start = rest.ptr;
	for (int lines = 2; str_next_line(&rest, &line); lines++)
		if (is_fence(line))
			return with_yaml(arena, kind, (struct str){ start, (size_t)(line.ptr - start) },
					 (struct guide_text){ rest, lines });
	return (struct guide_text){ text, 0,
				    flaw(1, "the front matter is never closed, so agents ignore it",
					 "End it with a line '---'.") };
}

struct guide_text guide_read(struct arena *arena, const struct guide_kind *kind, struct str bytes)
{
	struct str text = str_without_bom(bytes);
	struct guide_text read = split(arena, kind, text);
	if (kind->role == GUIDE_INSTRUCTIONS)
		read.flaw = (struct finding){ 0 };
	else if (kind->bom_stops && text.len < bytes.len && !read.flaw.message)
		read.flaw = flaw(1,
				 str_format(arena, "%s drops a skill that starts with a byte order mark",
					    kind->bom_stops),
				 "Save the file as UTF-8 without one.");
	return read;
}
