/* From the text of a config to `struct config`. The schema checks shapes; this file checks meanings. */
#include <ctype.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"
#include "core/config_reader.h"
#include "core/git.h"
#include "core/schema.h"

#define MAX_COMPONENTS 1000

void config_complain(struct config_reader *reader, int line, const char *fix, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	const char *message = str_vformat(reader->arena, format, args);
	va_end(args);
	vec_push(reader->arena, reader->errors, { "config", reader->config->file, line, message, fix });
}

static bool parse_version(const char *text, long parts[3])
{
	struct str rest = str_of(text), part;
	str_skip(&rest, ">=");
	rest = str_trim(rest);
	str_skip(&rest, "v");
	size_t count = 0;
	while (str_next(&rest, '.', &part))
		if (count == 3 || !str_to_long(part, &parts[count++]))
			return false;
	return count > 0;
}

bool config_is_later_version(const char *version)
{
	long theirs[3] = { 0 }, ours[3] = { 0 };
	if (!parse_version(version, theirs) || !parse_version(REIN_VERSION, ours))
		return false;
	size_t part = 0;
	while (part < 2 && theirs[part] == ours[part])
		part++;
	return theirs[part] > ours[part];
}

/* A config for a later rein has keys that this one lacks; listing them would hide the real cause. */
static bool is_for_later_rein(struct config_reader *reader, const struct node *root)
{
	const struct node *requires = node_get(root, "requires"), *version = node_get(root, "version");
	long wanted[3] = { 0 }, format = 0;
	if (node_text(requires) && !parse_version(requires->text, wanted)) {
		config_complain(reader, requires->line, "Write it like 0.1.0.", "'%s' is not a version",
				requires->text);
		return false;
	}
	if (requires && config_is_later_version(node_text(requires)))
		config_complain(reader, requires->line, "Upgrade rein.",
				"this project requires rein %s, and this is %s", requires->text,
				REIN_VERSION);
	else if (node_long(version, &format) && format > CONFIG_VERSION)
		config_complain(reader, version->line, "Upgrade rein, or write 'version: 1'.",
				"rein %s cannot read version %ld of the config", REIN_VERSION, format);
	else
		return false;
	return true;
}

static const struct node *entries_of(const struct node *node, enum node_kind kind)
{
	static const struct node none;
	return node && node->kind == kind ? node : &none;
}

static const char *lower_case(struct arena *arena, const char *text)
{
	char *copy = str_dup(arena, str_of(text));
	for (char *c = copy; *c; c++)
		*c = (char)tolower((unsigned char)*c);
	return copy;
}

static void check_command(struct config_reader *reader, const struct command *command)
{
	const char *lower = lower_case(reader->arena, command->name);
	bool is_never_a_check = words_have(WORDS("setup", "format-fix"), lower);
	if (!same(lower, command->name) && (stage_defaults(lower) || is_never_a_check))
		config_complain(reader, command->line, str_format(reader->arena, "Did you mean '%s'?", lower),
				"'%s' would never run: command names are case-sensitive", command->name);
	bool wants_files = str_ends(str_of(command->name), "-file");
	if (wants_files && !command_takes_files(command))
		config_complain(reader, command->line, "Put {file} where the file's name goes.",
				"'%s' does not hold {file}", command->name);
	else if (command->files.len && !command_takes_files(command))
		config_complain(reader, command->line,
				"Put {file} or {files} in the command, or use 'inputs'.",
				"'%s' has 'files' but no place for them", command->name);
	if (is_never_a_check && command->stages)
		config_complain(reader, command->line, "Remove 'stages', or give the command another name.",
				"'%s' is not a check and joins no stage", command->name);
}

static void read_command(struct config_reader *reader, struct component *component,
			 const struct node_entry *entry)
{
	const struct node *node = entry->value;
	struct command command = {
		.name = entry->key,
		.run = node_text(node->kind == NODE_MAP ? node_get(node, "run") : node),
		.line = entry->line,
		.stages = node_find(node, "stages") ? 0 : stage_defaults(entry->key),
		.why = node_text(node_get(node, "why")),
		.since = node_text(node_get(node, "since")),
		.origin = node_text(node_get(node, "origin")),
		.junit = node_strings(reader->arena, node_get(node, "junit")),
		.inputs = node_strings(reader->arena, node_get(node, "inputs")),
		.files = node_strings(reader->arena, node_get(node, "files")),
	};
	node_long(node_get(node, "timeout"), &command.timeout);
	node_long(node_get(node, "retries"), &command.retries);
	node_bool(node_get(node, "advisory"), &command.advisory);
	struct strings stages = node_strings(reader->arena, node_get(node, "stages"));
	enum stage stage;
	vec_each(name, &stages)
		if (stage_parse(*name, &stage))
			command.stages |= STAGE_BIT(stage);
	if (!command.run)
		return;
	check_command(reader, &command);
	vec_push(reader->arena, &component->commands, command);
}

static const char *read_path(struct config_reader *reader, const struct node *node)
{
	if (!node_text(node))
		return ".";
	const char *path = path_normalize(reader->arena, node->text);
	if (!path_inside(".", path) || strchr(path, '\\'))
		config_complain(reader, node->line,
				"Write it from the repository's root, with '/' between folders.",
				"'%s' is not a path inside the repository", node->text);
	return path;
}

static void read_component(struct config_reader *reader, const struct node_entry *entry)
{
	struct strings stack = node_strings(reader->arena, node_get(entry->value, "stack"));
	struct component component = {
		.name = entry->key,
		.path = read_path(reader, node_get(entry->value, "path")),
		.stack = stack.len ? strings_join(reader->arena, &stack, ", ") : NULL,
		.line = entry->line,
		.needs = node_strings(reader->arena, node_get(entry->value, "needs")),
	};
	const struct node *commands = entries_of(node_get(entry->value, "commands"), NODE_MAP);
	vec_each(command, &commands->entries)
		read_command(reader, &component, command);
	vec_push(reader->arena, &reader->config->components, component);
}

static void check_needs(struct config_reader *reader, const struct node *components)
{
	struct strings names = { 0 };
	vec_each(component, &reader->config->components)
		strings_add(reader->arena, &names, component->name);
	strings_sort(&names);
	vec_each(entry, &components->entries) {
		const struct node *node = node_get(entry->value, "needs");
		struct strings needs = node_strings(reader->arena, node);
		vec_each(need, &needs) {
			if (strings_have_sorted(&names, *need))
				continue;
			const char *nearest = strings_nearest(&names, *need);
			config_complain(reader, node->line,
					nearest ? str_format(reader->arena, "Did you mean '%s'?", nearest)
						: "Name a key of 'components'.",
					"'%s' needs '%s', which is not a component", entry->key, *need);
		}
	}
}

static void read_components(struct config_reader *reader, const struct node *components)
{
	if (components->entries.len > MAX_COMPONENTS) {
		config_complain(reader, components->line, "Group them into fewer.",
				"there are more than %d components", MAX_COMPONENTS);
		return;
	}
	vec_each(entry, &components->entries)
		read_component(reader, entry);
	check_needs(reader, components);
}

static void read_trace(struct config_reader *reader, const struct node *trace)
{
	const struct node *pattern = node_get(trace, "test_pattern");
	const char *minimum = node_text(node_get(trace, "min_coverage"));
	struct error err;
	reader->config->trace.min_coverage = minimum ? strtod(minimum, NULL) : 100;
	if (!str_of(node_text(pattern)).len)
		return;
	if (regex_compile(reader->arena, pattern->text, &err))
		reader->config->trace.test_pattern = pattern->text;
	else
		config_complain(reader, pattern->line, "Write a regular expression, not a glob.",
				"'test_pattern' is wrong: %s", err.message);
}

static void complain_of_size(struct config_reader *reader)
{
	config_complain(reader, 0, "Shorten it; long commands belong in scripts.",
			"the config is larger than 1 MB");
}

bool config_parse(struct arena *arena, const char *file, struct str source, struct config *config,
		  struct findings *errors)
{
	*config = (struct config){ .file = file,
				   .hash = hash_of(arena, source),
				   .stop_budget = CONFIG_DEFAULT_STOP_BUDGET };
	struct findings found = { 0 };
	struct config_reader reader = { arena, config, &found };
	struct node_error syntax;
	const struct node *root = node_parse(arena, source, &syntax);
	if (source.len > CONFIG_MAX_SIZE) {
		complain_of_size(&reader);
	} else if (!root) {
		config_complain(&reader, syntax.line, syntax.fix, "%s", syntax.message);
	} else if (!is_for_later_rein(&reader, root)) {
		schema_check(arena, file, root, &found);
		read_components(&reader, entries_of(node_get(root, "components"), NODE_MAP));
		config_read_rules(&reader, entries_of(node_get(root, "rules"), NODE_LIST));
		config_read_tracks(&reader, node_get(root, "tracks"));
		read_trace(&reader, node_get(root, "trace"));
		config_read_workflow(&reader, root);
		config->lenient = node_bool(node_get(node_get(root, "gate"), "strict"), &config->strict) &&
				  !config->strict;
		node_long(node_get(node_get(root, "stop"), "budget"), &config->stop_budget);
	}
	if (!found.len)
		return true;
	config->components.len = 0;
	findings_sort(arena, &found);
	vec_each(finding, &found)
		vec_push(arena, errors, *finding);
	return false;
}

/* Anyone can plant a repository in /tmp, and a config names commands. Git's `safe.directory` decides. */
static bool is_trusted(struct arena *arena, const struct repo *repo)
{
	return !repo->is_foreign || git_line(arena, repo->root, WORDS("rev-parse", "--git-dir"));
}

bool config_load(struct arena *arena, const struct repo *repo, struct config *config, struct findings *errors)
{
	*config = (struct config){ .file = repo->config_file, .stop_budget = CONFIG_DEFAULT_STOP_BUDGET };
	struct config_reader reader = { arena, config, errors };
	struct str source;
	struct error err;
	if (!is_trusted(arena, repo))
		config_complain(&reader, 0,
				str_format(arena,
					   "If you do, run: git config --global --add safe.directory %s",
					   text_shell_quote(arena, repo->root)),
				"the repository belongs to another user, and git does not trust it");
	else if (file_read(arena, repo_path(arena, repo, repo->config_file), CONFIG_MAX_SIZE, &source, &err))
		return config_parse(arena, repo->config_file, source, config, errors);
	else if (err.code == EFBIG)
		complain_of_size(&reader);
	else if (err.code == ENOENT)
		config_complain(&reader, 0, "Restore it from git, or run 'rein init'.",
				"the config is missing");
	else
		config_complain(&reader, 0, "Make it a readable file.", "%s", err.message);
	return false;
}
