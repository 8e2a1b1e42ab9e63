#include "setup/config_text.h"

#include "base/node.h"

static const char preamble[] =
	"# yaml-language-server: $schema=schema.json\n"
	"# What rein checks. Commands run in their component's folder; only format-fix may change sources.\n"
	"#   after an edit: format-file, lint-file     at a commit: format, lint, typecheck, arch\n"
	"#   when the agent stops, and in CI: those of a commit, build, test\n"
	"# Any other command runs only in the `stages` that it names, or with `rein run NAME`.\n";

static const char example_components[] =
	"components: {}\n"
	"# Nothing was detected. Replace the line above with your own commands, like these:\n"
	"# components:\n"
	"#   app:\n"
	"#     commands:\n"
	"#       lint: ./scripts/lint\n"
	"#       test: ./scripts/test\n";

static const char example_rules[] =
	"\n# Paths that an agent may read but not change, besides the built-in ones:\n"
	"# rules:\n"
	"#   - {id: contracts, protect: [api/openapi.yaml], why: Clients depend on it.}\n";

#define LINE_WIDTH 100
#define COMPONENT_KEY "    "
#define COMMAND_KEY "        "

/* Shell lines are full of what YAML allows only outside brackets; they stay bare if they read back the same.
 */
static const char *block_scalar(struct arena *arena, const char *text)
{
	const char *quoted = node_quote(arena, text);
	if (quoted == text || !strchr(text, ' '))
		return quoted;
	struct node_error err;
	const struct node *line = node_parse(arena, str_of(str_format(arena, "key: %s\n", text)), &err);
	return same(node_text(node_get(line, "key")), text) ? text : quoted;
}

static void put_text(struct buf *out, const char *indent, const char *key, const char *text)
{
	if (text)
		buf_printf(out, "%s%s: %s\n", indent, key, block_scalar(out->arena, text));
}

static void put_list(struct buf *out, const char *indent, const char *key, const struct strings *list)
{
	size_t line_start = out->len;
	buf_printf(out, "%s%s: [", indent, key);
	vec_each(item, list) {
		const char *text = node_quote(out->arena, *item);
		if (item == list->items) {
			buf_puts(out, text);
		} else if (out->len - line_start + strlen(text) < LINE_WIDTH) {
			buf_printf(out, ", %s", text);
		} else {
			line_start = out->len + strlen(",\n");
			buf_printf(out, ",\n%s  %s", indent, text);
		}
	}
	buf_puts(out, "]\n");
}

static void put_any(struct buf *out, const char *indent, const char *key, const struct strings *list)
{
	if (list->len)
		put_list(out, indent, key, list);
}

static void put_options(struct buf *out, const struct command *command)
{
	if (command->stages != stage_defaults(command->name)) {
		struct strings stages = { 0 };
		for (unsigned stage = 0; stage_names[stage]; stage++)
			if (command->stages & STAGE_BIT(stage))
				strings_add(out->arena, &stages, stage_names[stage]);
		put_list(out, COMMAND_KEY, "stages", &stages);
	}
	put_any(out, COMMAND_KEY, "files", &command->files);
	put_any(out, COMMAND_KEY, "inputs", &command->inputs);
	put_any(out, COMMAND_KEY, "junit", &command->junit);
	if (command->timeout)
		buf_printf(out, COMMAND_KEY "timeout: %ld\n", command->timeout);
	if (command->retries)
		buf_printf(out, COMMAND_KEY "retries: %ld\n", command->retries);
	if (command->advisory)
		buf_puts(out, COMMAND_KEY "advisory: true # only reports; remove this line once it passes\n");
}

static void put_command(struct buf *out, const struct command *command)
{
	const char *name = node_quote(out->arena, command->name);
	struct buf options = { .arena = out->arena };
	put_options(&options, command);
	if (!options.len) {
		put_text(out, "      ", name, command->run);
		return;
	}
	buf_printf(out, "      %s:\n", name);
	put_text(out, COMMAND_KEY, "run", command->run);
	buf_add(out, buf_str(&options));
}

static void put_component(struct buf *out, const struct component *component)
{
	buf_printf(out, "  %s:\n", node_quote(out->arena, component->name));
	put_text(out, COMPONENT_KEY, "path", component->path);
	put_text(out, COMPONENT_KEY, "stack", component->stack);
	put_any(out, COMPONENT_KEY, "needs", &component->needs);
	if (component->commands.len)
		buf_puts(out, COMPONENT_KEY "commands:\n");
	vec_each(command, &component->commands)
		put_command(out, command);
}

const char *config_text(struct arena *arena, const struct config *config)
{
	struct buf out = { .arena = arena };
	buf_printf(&out, "%sversion: %d\n\n", preamble, CONFIG_VERSION);
	buf_puts(&out, config->components.len ? "components:\n" : example_components);
	vec_each(component, &config->components) {
		if (component != config->components.items)
			buf_putc(&out, '\n');
		put_component(&out, component);
	}
	buf_puts(&out, example_rules);
	return buf_cstr(&out);
}
