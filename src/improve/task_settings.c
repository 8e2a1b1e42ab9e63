#include "improve/task_settings.h"

#include <stdlib.h>
#include <strings.h>

#include "base/buf.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/regex.h"
#include "improve/saved_text.h"

#define MAX_SECONDS (7 * 24 * 3600)

struct setting {
	const char *key; /* after its table and a dot */
	struct str value; /* the rest of its line */
	int line;
};

struct settings {
	struct arena *arena;
	const char *file;
	VEC(struct setting) list;
	struct error *err;
};

/* Without the quotes and spaces that TOML allows around the parts of a key. */
static const char *bare(struct arena *arena, struct str key)
{
	struct buf out = { .arena = arena };
	for (size_t i = 0; i < key.len; i++)
		if (!strchr(" \t\"'", key.ptr[i]))
			buf_putc(&out, key.ptr[i]);
	return buf_cstr(&out);
}

static void find_settings(struct settings *settings, struct str text)
{
	struct arena *arena = settings->arena;
	struct regex *header = regex_builtin(arena, "^\\s*\\[\\[?([^][,=]+)\\]\\]?\\s*(#|$)");
	struct regex *entry = regex_builtin(arena, "^([\\w\\s\"'.-]+)=(.*)");
	const char *table = "", *closer = NULL;
	int number = 0;
	for (struct str line; str_next_line(&text, &line);) {
		struct regex_match as_header = { 0 }, as_entry = { 0 };
		number++;
		if (closer) {
			closer = str_contains(line, closer) ? NULL : closer;
		} else if (regex_next(header, line, &as_header)) {
			table = str_format(arena, "%s.", bare(arena, as_header.groups[1]));
		} else if (regex_next(entry, line, &as_entry)) {
			struct str value = str_trim(as_entry.groups[2]);
			vec_push(arena, &settings->list,
				 { str_format(arena, "%s%s", table, bare(arena, as_entry.groups[1])), value,
				   number });
			/* What a text of several lines holds must not be taken for keys. */
			closer = str_starts(value, "\"\"\"") ? "\"\"\""
				 : str_starts(value, "'''")  ? "'''"
							     : NULL;
			if (closer && str_contains(str_drop(value, 3), closer))
				closer = NULL;
		}
	}
}

static const struct setting *setting_of(const struct settings *settings, const char *key)
{
	vec_each(setting, &settings->list)
		if (strcasecmp(setting->key, key) == 0)
			return setting;
	return NULL;
}

static bool has_table(const struct settings *settings, const char *prefix)
{
	vec_each(setting, &settings->list)
		if (str_starts(str_of(setting->key), prefix))
			return true;
	return false;
}

static bool wrong(const struct settings *settings, const struct setting *setting, const char *wanted)
{
	return error_fail(settings->err, "%s:%d: %s must be %s", settings->file, setting->line, setting->key,
			  wanted);
}

/* Leaves `*text` alone if the key is missing or its text is empty. */
static bool read_text(const struct settings *settings, const char *key, const char **text)
{
	const struct setting *setting = setting_of(settings, key);
	if (!setting)
		return true;
	struct arena *arena = settings->arena;
	struct regex *quoted = regex_builtin(arena, "^(?:'([^']*)'|(\"(?:[^\"\\\\]|\\\\.)*\"))\\s*(?:#|$)");
	struct regex_match match = { 0 };
	const char *value = NULL;
	if (regex_next(quoted, setting->value, &match))
		value = match.groups[1].ptr ? str_dup(arena, match.groups[1])
					    : json_string(json_parse(arena, match.groups[2], NULL));
	if (!value)
		return wrong(settings, setting, "a text in quotes, on one line");
	if (*value)
		*text = value;
	return true;
}

static bool read_seconds(const struct settings *settings, const char *key, int64_t *seconds)
{
	const struct setting *setting = setting_of(settings, key);
	if (!setting)
		return true;
	struct arena *arena = settings->arena;
	const char *digits = regex_replace(arena, regex_builtin(arena, "_|\\s*#.*"), setting->value, "").ptr;
	char *end;
	double value = strtod(digits, &end);
	if (*end || !(value > 0 && value <= MAX_SECONDS))
		return wrong(settings, setting,
			     "a number of seconds without quotes, above 0 and up to a week");
	*seconds = (int64_t)(value + 0.999);
	return true;
}

static bool refuse_inline_tables(const struct settings *settings)
{
	vec_each(setting, &settings->list)
		if (str_among(str_of(setting->key), "metadata agent verifier environment"))
			return error_fail(settings->err,
					  "%s:%d: rein reads no inline table; write it under [%s]",
					  settings->file, setting->line, setting->key);
	return true;
}

/* Other keys may repeat, as in an array of tables. */
static bool refuse_repeats(const struct settings *settings)
{
	for (const char *const *key = WORDS("metadata.category", "metadata.domain", "metadata.check",
					    "agent.timeout_sec", "verifier.timeout_sec");
	     *key; key++) {
		const struct setting *first = setting_of(settings, *key);
		vec_each(setting, &settings->list)
			if (setting != first && strcasecmp(setting->key, *key) == 0)
				return error_fail(settings->err, "%s:%d: %s is there twice; keep one",
						  settings->file, setting->line, *key);
	}
	return true;
}

static bool says(const struct settings *settings, const char *key, const char *pattern)
{
	const struct setting *setting = setting_of(settings, key);
	return setting && regex_test(regex_builtin(settings->arena, pattern), setting->value);
}

static void note_caveats(const struct settings *settings, struct task *task)
{
	struct arena *arena = settings->arena;
	/* In a task that was made from a commit, such a file is just one of the project's. */
	const char *const *recipes = WORDS("Dockerfile", "docker-compose.yaml", "docker-compose.yml");
	for (; *recipes && !setting_of(settings, "metadata.commit"); recipes++)
		if (file_exists(path_join(arena, task->workspace, *recipes)))
			strings_add(arena, &task->caveats,
				    str_format(arena,
					       "its %s is not built: trials use this machine's programs",
					       *recipes));
	if (setting_of(settings, "environment.docker_image"))
		strings_add(arena, &task->caveats,
			    "its docker_image is not used: trials use this machine's programs");
	if (says(settings, "environment.allow_internet", "^true") ||
	    says(settings, "environment.network_mode", "^.(public|allowlist)"))
		strings_add(arena, &task->caveats,
			    "it asks for the network, and a trial reaches only the model");
	if (has_table(settings, "environment.mcp_servers."))
		strings_add(arena, &task->caveats, "its MCP servers are not started");
	if (has_table(settings, "verifier.env.") || has_table(settings, "environment.env.") ||
	    says(settings, "verifier.env", "=") || says(settings, "environment.env", "="))
		strings_add(arena, &task->caveats, "its environment variables are not set");
}

bool task_read_settings(struct arena *arena, const char *dir, struct task *task, struct error *err)
{
	struct settings settings = { arena, path_join(arena, dir, "task.toml"), .err = err };
	struct str text = { 0 };
	if (file_exists(settings.file) && !saved_text_read(arena, settings.file, &text, err))
		return false;
	find_settings(&settings, text);
	note_caveats(&settings, task);
	task->domain = TASK_DEFAULT_DOMAIN;
	return refuse_inline_tables(&settings) && refuse_repeats(&settings) &&
	       read_text(&settings, "metadata.category", &task->domain) &&
	       read_text(&settings, "metadata.domain", &task->domain) &&
	       read_text(&settings, "metadata.check", &task->check) &&
	       read_seconds(&settings, "agent.timeout_sec", &task->agent_seconds) &&
	       read_seconds(&settings, "verifier.timeout_sec", &task->verifier_seconds);
}
