#include "agents/seclusion.h"

#include <stdlib.h>

#include "agents/headless_command.h"
#include "agents/trust_audit.h"
#include "base/buf.h"
#include "base/file.h"
#include "base/json_edit.h"
#include "base/path.h"
#include "base/regex.h"

static const char guides_at_root[] =
	".agents .claude .codex .gemini .opencode .mcp.json opencode.json opencode.jsonc";
static const char guides_anywhere[] = "AGENTS.md AGENTS.override.md CLAUDE.md CLAUDE.local.md GEMINI.md";

static const struct provider {
	const char *name, *endpoint, *keys;
} opencode_providers[] = {
	{ "anthropic", "https://api.anthropic.com", "ANTHROPIC_API_KEY" },
	{ "openai", "https://api.openai.com", "OPENAI_API_KEY" },
	{ "google", "https://generativelanguage.googleapis.com",
	  "GOOGLE_GENERATIVE_AI_API_KEY GEMINI_API_KEY" },
	{ "openrouter", "https://openrouter.ai", "OPENROUTER_API_KEY" },
	{ "opencode", "https://opencode.ai", "OPENCODE_API_KEY" },
};

static const char *variable_or(const char *name, const char *usual)
{
	return str_of(getenv(name)).len ? getenv(name) : usual;
}

/* True if one of them is set. */
static bool add_variables(struct arena *arena, struct seclusion *seclusion, const char *names)
{
	bool any = false;
	for (struct str rest = str_of(names), word; str_next(&rest, ' ', &word);) {
		const char *name = str_dup(arena, word);
		strings_add_new(arena, &seclusion->variables, name);
		any |= variable_or(name, NULL) != NULL;
	}
	return any;
}

/* A file that is missing is empty. */
static bool read_settings(struct arena *arena, const char *path, struct str *text, struct error *err)
{
	*text = str_of("");
	if (file_exists(path) && !file_read(arena, path, MB, text, err))
		return false;
	*text = str_without_bom(*text);
	return true;
}

static json_object *read_json_settings(struct arena *arena, const char *path, struct error *err)
{
	struct str text;
	struct error why;
	if (!read_settings(arena, path, &text, err))
		return NULL;
	json_object *settings = str_trim(text).len
					? json_parse(arena, json_without_comments(arena, text), &why)
					: json_new(arena);
	if (!settings)
		error_set(err, 0, "%s: %s", path, why.message);
	return settings;
}

static void carry_over(json_object *from, json_object *to, const char *key)
{
	if (json_get(from, key))
		json_object_object_add(to, key, json_object_get(json_get(from, key)));
}

static void find_claude(struct arena *arena, struct seclusion *seclusion)
{
	strings_add(arena, &seclusion->endpoints,
		    variable_or("ANTHROPIC_BASE_URL", "https://api.anthropic.com"));
	if (!add_variables(arena, seclusion,
			   "ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN CLAUDE_CODE_OAUTH_TOKEN"))
		seclusion->key_help =
			"Set ANTHROPIC_API_KEY, or CLAUDE_CODE_OAUTH_TOKEN to what 'claude setup-token' prints.";
	add_variables(
		arena, seclusion,
		"ANTHROPIC_BASE_URL ANTHROPIC_CUSTOM_HEADERS ANTHROPIC_MODEL ANTHROPIC_DEFAULT_OPUS_MODEL "
		"ANTHROPIC_DEFAULT_SONNET_MODEL ANTHROPIC_DEFAULT_HAIKU_MODEL CLAUDE_CODE_MAX_RETRIES");
}

/* The text that `key` has among these lines of TOML, or NULL. */
static const char *toml_text(struct arena *arena, struct str lines, const char *key)
{
	struct regex_match match = { 0 };
	struct regex *entry = regex_builtin(arena, str_format(arena, "^\\s*%s\\s*=\\s*([\"'])(.*?)\\1", key));
	return regex_next(entry, lines, &match) ? str_dup(arena, match.groups[2]) : NULL;
}

/* The choice of model, and the tables of its provider; the rest is the person's own harness. */
static bool find_codex(struct arena *arena, struct seclusion *seclusion, struct error *err)
{
	struct str text;
	const char *file = path_join(arena, trust_user_path(arena, "CODEX_HOME", ".codex"), "config.toml");
	if (!read_settings(arena, file, &text, err))
		return false;
	struct regex *header = regex_builtin(arena, "\\A\\s*\\[+[\\w.\"' /:-]+\\]");
	struct regex *provider = regex_builtin(arena, "\\A\\s*\\[\\s*model_providers\\.[\"']?([\\w-]+)");
	struct regex *choice = regex_builtin(
		arena, "\\A\\s*(model|model_provider|model_reasoning_effort|openai_base_url)\\s*=");
	struct buf top = { .arena = arena }, tables = { .arena = arena };
	bool at_top = true, is_chosen = false;
	for (struct str line; str_next_line(&text, &line);) {
		if (regex_test(header, line)) {
			struct regex_match match = { 0 };
			const char *chosen = toml_text(arena, buf_str(&top), "model_provider");
			at_top = false;
			is_chosen = chosen && regex_next(provider, line, &match) &&
				    str_is(match.groups[1], chosen);
		}
		if (at_top ? regex_test(choice, line) : is_chosen)
			buf_printf(at_top ? &top : &tables, "%.*s\n", STR_ARG(line));
	}
	const char *url = toml_text(arena, buf_str(&tables), "base_url");
	const char *key = toml_text(arena, buf_str(&tables), "env_key");
	url = url ? url : toml_text(arena, buf_str(&top), "openai_base_url");
	strings_add(arena, &seclusion->endpoints,
		    url ? url : variable_or("OPENAI_BASE_URL", "https://api.openai.com"));
	if (key && !add_variables(arena, seclusion, key))
		seclusion->key_help = str_format(arena, "Set %s.", key);
	if (!tables.len && !add_variables(arena, seclusion, "CODEX_API_KEY OPENAI_API_KEY"))
		seclusion->key_help = "Set CODEX_API_KEY or OPENAI_API_KEY.";
	add_variables(arena, seclusion, "OPENAI_BASE_URL");
	seclusion->settings_file = ".codex/config.toml";
	seclusion->settings = str_format(arena, "%s%s", buf_cstr(&top), buf_cstr(&tables));
	return true;
}

static bool find_gemini(struct arena *arena, struct seclusion *seclusion, struct error *err)
{
	static const char fixed[] =
		"{\"security\": {\"auth\": {\"selectedType\": \"gemini-api-key\"}},"
		" \"privacy\": {\"usageStatisticsEnabled\": false},"
		" \"tools\": {\"exclude\": [\"google_web_search\", \"web_fetch\"]},"
		" \"general\": {\"enableAutoUpdate\": false, \"enableAutoUpdateNotification\": false}}";
	seclusion->settings_file = ".gemini/settings.json";
	const char *home = trust_user_path(arena, "GEMINI_CLI_HOME", ".");
	json_object *own = read_json_settings(arena, path_join(arena, home, seclusion->settings_file), err);
	json_object *settings = json_parse(arena, str_of(fixed), NULL);
	carry_over(own, settings, "model");
	carry_over(json_get(own, "general"), json_get(settings, "general"), "maxAttempts");
	seclusion->settings = json_pretty(arena, settings);
	strings_add(arena, &seclusion->endpoints,
		    variable_or("GOOGLE_GEMINI_BASE_URL", "https://generativelanguage.googleapis.com"));
	if (!add_variables(arena, seclusion, "GEMINI_API_KEY"))
		seclusion->key_help = "Set GEMINI_API_KEY.";
	add_variables(arena, seclusion, "GOOGLE_GEMINI_BASE_URL GEMINI_MODEL");
	return own != NULL;
}

static void add_provider(struct arena *arena, struct seclusion *seclusion, const char *name,
			 json_object *entry)
{
	struct regex *reference = regex_builtin(arena, "\\{env:(\\w+)\\}");
	struct regex_match match = { 0 };
	for (struct str text = str_of(json_compact(arena, entry)); regex_next(reference, text, &match);)
		add_variables(arena, seclusion, str_dup(arena, match.groups[1]));
	json_object *options = json_get(entry, "options");
	const char *url = json_get_string(options, "baseURL");
	match = (struct regex_match){ 0 };
	if (url && regex_next(reference, str_of(url), &match))
		url = variable_or(str_dup(arena, match.groups[1]), NULL);
	for (size_t i = 0; i < COUNT_OF(opencode_providers); i++) {
		const struct provider *known = &opencode_providers[i];
		if (!same(known->name, name))
			continue;
		url = url ? url : known->endpoint;
		if (!add_variables(arena, seclusion, known->keys) && !json_get(options, "apiKey") &&
		    !same(name, "opencode"))
			seclusion->key_help =
				str_format(arena, "Set %.*s.", (int)strcspn(known->keys, " "), known->keys);
	}
	if (url)
		strings_add_new(arena, &seclusion->endpoints, url);
}

static bool find_opencode(struct arena *arena, const struct strings *configured, struct seclusion *seclusion,
			  struct error *err)
{
	static const char fixed[] =
		"{\"permission\": {\"webfetch\": \"deny\", \"websearch\": \"deny\", "
		"\"codesearch\": \"deny\"}, \"share\": \"disabled\", \"snapshot\": false}";
	const char *file = path_join(arena, trust_user_path(arena, "XDG_CONFIG_HOME", ".config"),
				     "opencode/opencode.json");
	json_object *own =
		read_json_settings(arena, file_exists(file) ? file : str_format(arena, "%sc", file), err);
	if (!own)
		return false;
	json_object *settings = json_parse(arena, str_of(fixed), NULL);
	json_object *providers = json_put_object(settings, "provider");
	struct strings models = { 0 };
	strings_add_all(arena, &models, configured);
	if (json_get_string(own, "model"))
		strings_add(arena, &models, json_get_string(own, "model"));
	if (!models.len)
		return error_fail(
			err, "OpenCode has no model for trials; name one as agents.opencode.models.default");
	carry_over(own, settings, "model");
	vec_each(model, &models) {
		struct str provider;
		str_cut(str_of(*model), "/", &provider, NULL);
		const char *name = str_dup(arena, provider);
		carry_over(json_get(own, "provider"), providers, name);
		add_provider(arena, seclusion, name, json_get(providers, name));
	}
	seclusion->settings_file = ".config/opencode/opencode.json";
	seclusion->settings = json_pretty(arena, settings);
	return true;
}

bool seclusion_find(struct arena *arena, const struct agent *agent, const struct strings *models,
		    struct seclusion *seclusion, struct error *err)
{
	*seclusion = (struct seclusion){ 0 };
	switch (agent->id) {
	case AGENT_CLAUDE:
		find_claude(arena, seclusion);
		return true;
	case AGENT_CODEX:
		return find_codex(arena, seclusion, err);
	case AGENT_GEMINI:
		return find_gemini(arena, seclusion, err);
	default:
		return find_opencode(arena, models, seclusion, err);
	}
}

static void add_words(struct arena *arena, struct strings *list, const char *const *words)
{
	struct strings more = strings_of(arena, words);
	strings_add_all(arena, list, &more);
}

static void seclude_codex(struct arena *arena, const struct secluded_run *run, struct strings *argv,
			  struct strings *env)
{
	vec_each(word, argv)
		if (run->isolated && str_starts(str_of(*word), "--sandbox="))
			*word = "--sandbox=danger-full-access";
	/* The only hooks in reach are the harness's. */
	add_words(arena, argv,
		  WORDS("--dangerously-bypass-hook-trust", "-c", "web_search=\"disabled\"", "-c",
			"analytics.enabled=false", "-c",
			str_format(arena, "projects={\"%s\"={trust_level=\"trusted\"}}", run->workspace)));
	if (!variable_or("CODEX_API_KEY", NULL) && variable_or("OPENAI_API_KEY", NULL))
		vec_each(variable, env)
			if (str_starts(str_of(*variable), "OPENAI_API_KEY="))
				*variable = str_format(arena, "CODEX_API_KEY=%s", getenv("OPENAI_API_KEY"));
}

struct strings seclusion_command(struct arena *arena, const struct agent *agent,
				 const struct secluded_run *run, struct strings *env)
{
	struct strings argv = headless_argv(arena, agent, false);
	switch (agent->id) {
	case AGENT_CLAUDE:
		add_words(arena, &argv,
			  WORDS("--allowedTools=Skill", "--disallowedTools=WebSearch,WebFetch"));
		strings_add(arena, env, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1");
		break;
	case AGENT_CODEX:
		seclude_codex(arena, run, &argv, env);
		break;
	case AGENT_GEMINI:
		strings_add(arena, env, "GEMINI_CLI_TRUST_WORKSPACE=true");
		break;
	default:
		/* With a plugin present it would first wait for an npm install of its own. */
		add_words(arena, env,
			  WORDS("OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1",
				"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "npm_config_offline=true"));
		break;
	}
	if (run->model)
		strings_add(arena, &argv, str_format(arena, "--model=%s", run->model));
	return argv;
}

bool seclusion_is_guide(const char *path)
{
	return str_among(str_of(path), guides_at_root) || str_among(str_of(path_name(path)), guides_anywhere);
}

const char *seclusion_guide_patterns(struct arena *arena)
{
	struct buf lines = { .arena = arena };
	for (struct str rest = str_of(guides_at_root), name; str_next(&rest, ' ', &name);)
		buf_printf(&lines, "/%.*s\n", STR_ARG(name));
	for (struct str rest = str_of(guides_anywhere), name; str_next(&rest, ' ', &name);)
		buf_printf(&lines, "%.*s\n", STR_ARG(name));
	return buf_cstr(&lines);
}

const char *seclusion_subagents(const struct agent *agent)
{
	return agent->id == AGENT_GEMINI ? ".gemini/agents" : NULL;
}
