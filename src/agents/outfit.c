#include "agents/outfit.h"

#include "base/buf.h"
#include "base/node.h"
#include "base/regex.h"

#define SHARED_SKILLS ".agents/skills"

/* The weakness is a comment, since Gemini CLI drops a subagent that has a key it does not know. */
static const char *markdown(struct arena *arena, const struct subagent *subagent, const char *keys)
{
	return str_format(arena, "---\n# Weakness: %s\nname: %s\ndescription: %s\n%s---\n\n%.*s\n",
			  subagent->weakness, subagent->name, node_quote(arena, subagent->description), keys,
			  STR_ARG(subagent->instructions));
}

static const char *for_claude(struct arena *arena, const struct subagent *subagent)
{
	return markdown(arena, subagent, subagent->writes ? "" : "tools: Read, Grep, Glob, Bash\n");
}

static const char *for_gemini(struct arena *arena, const struct subagent *subagent)
{
	static const char reading[] =
		"tools: [read_file, list_directory, glob, grep_search, run_shell_command]\n";
	return markdown(arena, subagent, subagent->writes ? "" : reading);
}

static const char *for_opencode(struct arena *arena, const struct subagent *subagent)
{
	return markdown(arena, subagent,
			subagent->writes ? "mode: subagent\n"
					 : "mode: subagent\npermission:\n  edit: deny\n");
}

/* For a TOML string between triple quotes, which keeps its lines and so can be merged. */
static const char *escaped(struct arena *arena, struct str text)
{
	text = regex_replace(arena, regex_builtin(arena, "\\\\"), text, "\\\\");
	return regex_replace(arena, regex_builtin(arena, "\"(?=\"\"|\"?\\z)"), text, "\\\"").ptr;
}

static const char *for_codex(struct arena *arena, const struct subagent *subagent)
{
	return str_format(arena,
			  "# Weakness: %s\nname = \"%s\"\ndescription = \"\"\"%s\"\"\"\n%s"
			  "developer_instructions = \"\"\"\n%s\n\"\"\"\n",
			  subagent->weakness, subagent->name, escaped(arena, str_of(subagent->description)),
			  subagent->writes ? "" : "sandbox_mode = \"read-only\"\n",
			  escaped(arena, subagent->instructions));
}

/* OpenCode looks in Claude Code's folder too, and keeps one skill of each name. */
static const struct outfit outfits[AGENT_COUNT] = {
	[AGENT_CLAUDE] = { ".claude/skills", ".claude/rules", ".claude/agents", ".md", for_claude },
	[AGENT_CODEX] = { SHARED_SKILLS, OUTFIT_SHARED_RULES, ".codex/agents", ".toml", for_codex },
	[AGENT_GEMINI] = { SHARED_SKILLS, OUTFIT_SHARED_RULES, ".gemini/agents", ".md", for_gemini,
			   "acknowledge them when it asks", ".geminiignore" },
	[AGENT_OPENCODE] = { SHARED_SKILLS, OUTFIT_SHARED_RULES, ".opencode/agents", ".md", for_opencode },
};

const struct outfit *outfit_of(const struct agent *agent)
{
	return &outfits[agent->id];
}

/* Of the escapes, it undoes only those that `escaped` writes. */
static struct str toml_text(struct arena *arena, struct str file, const char *key)
{
	const char *pattern = str_format(
		arena, "(?s)^%s\\h*=\\h*(?:(\"\"\"|\")((?:\\\\.|[^\\\\])*?)\\1|('''|')(.*?)\\3)", key);
	struct regex_match match = { 0 };
	if (!regex_next(regex_builtin(arena, pattern), file, &match))
		return str_of("");
	if (match.groups[4].ptr)
		return str_trim(match.groups[4]);
	struct buf text = { .arena = arena };
	struct str raw = match.groups[2];
	for (size_t i = 0; i < raw.len; i++) {
		if (raw.ptr[i] == '\\' && (raw.ptr[i + 1] == '\\' || raw.ptr[i + 1] == '"'))
			i++;
		buf_putc(&text, raw.ptr[i]);
	}
	return str_trim(buf_str(&text));
}

struct str outfit_subagent_markdown(struct arena *arena, const struct outfit *outfit, const char *name,
				    struct str file)
{
	if (outfit->subagent_text != for_codex)
		return file;
	const char *description = str_dup(arena, toml_text(arena, file, "description"));
	struct str instructions = toml_text(arena, file, "developer_instructions");
	return str_of(str_format(arena, "---\nname: %s\ndescription: %s\n---\n\n%.*s\n",
				 node_quote(arena, name), node_quote(arena, description),
				 STR_ARG(instructions)));
}
