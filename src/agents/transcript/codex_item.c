#include "agents/transcript/codex.h"

struct str codex_alias(struct sketch *sketch, const char *kind, struct str name)
{
	return str_of(str_format(&sketch->reading->scratch, "%s %.*s", kind, STR_ARG(name)));
}

static bool is_command(const struct cell *item)
{
	return str_among(cell_name(item, "type"), "CommandExecution command_execution");
}

static bool is_change(const struct cell *item)
{
	return str_among(cell_name(item, "type"), "FileChange file_change");
}

bool codex_is_call(const struct cell *item)
{
	return is_command(item) || is_change(item) || str_is(cell_name(item, "type"), "McpToolCall");
}

/* An object with only this member, which leaves out what the call gave back. */
static const struct cell *only(struct arena *arena, const char *key, const struct cell *value)
{
	return tape_parse(arena, str_of(str_format(arena, "{\"%s\":%.*s}", key, STR_ARG(cell_json(value)))));
}

/* The stream gives a command as the line that starts a shell on it: `/bin/bash -lc 'make'`. */
static struct str unwrap(struct arena *arena, struct str line)
{
	struct str shell, word;
	if ((!str_cut(line, "sh -lc ", &shell, &word) && !str_cut(line, "sh -c ", &shell, &word)) ||
	    str_contains(shell, " "))
		return line;
	struct buf out = { .arena = arena };
	char quote = '\0';
	for (size_t i = 0; i < word.len; i++) {
		char c = word.ptr[i];
		if (c == '\\' && quote != '\'' && i + 1 < word.len &&
		    (!quote || strchr("\"\\$`", word.ptr[i + 1])))
			buf_putc(&out, word.ptr[++i]);
		else if (quote ? c == quote : c == '\'' || c == '"')
			quote = quote ? '\0' : c;
		else
			buf_putc(&out, c);
	}
	return buf_str(&out);
}

static void describe(struct sketch *sketch, struct trajectory_call *call, const struct cell *item)
{
	struct arena *scratch = &sketch->reading->scratch;
	const struct cell *command = cell_get(item, "command"), *changes = cell_get(item, "changes");
	if (is_command(item)) {
		sketch_describe_call(sketch, call, str_of("exec_command"), only(scratch, "cmd", command));
		if (cell_is_string(command)) {
			call->command = unwrap(sketch->reading->arena, call->command);
			call->input_digest = table_hash(call->command);
		}
	} else if (is_change(item)) {
		sketch_describe_call(sketch, call, str_of("apply_patch"), only(scratch, "changes", changes));
		cell_each_key(path, changes)
			sketch_add_path(sketch, call, cell_text(scratch, path));
		cell_each(change, changes)
			sketch_add_path(sketch, call, cell_text(scratch, cell_get(change, "path")));
	} else {
		struct str name = cell_name(item, cell_get(item, "tool") ? "tool" : "type");
		sketch_describe_call(sketch, call, name,
				     cell_get(item, cell_get(item, "query") ? "query" : "arguments"));
	}
}

struct trajectory_call *codex_add_item(struct sketch *sketch, struct trajectory_step *step,
				       const struct cell *item)
{
	struct trajectory_call *call =
		sketch_add_call(sketch, step, cell_name(item, "id"), str_of(NULL), NULL);
	if (call)
		describe(sketch, call, item);
	return call;
}

void codex_read_item(struct sketch *sketch, struct trajectory_call *call, const struct cell *item)
{
	struct str state = cell_name(item, "status");
	int status = cell_status(cell_get(item, "exit_code"));
	if (!call || str_is(state, "in_progress"))
		return;
	const struct cell *output = cell_get(item, "aggregated_output");
	if (!output)
		output = cell_get(cell_get(item, "result"), "content");
	if (!output)
		output = cell_get(item, cell_name(item, "stderr").len ? "stderr" : "stdout");
	if (!output)
		output = cell_get(cell_get(item, "error"), "message");
	enum call_end end = str_is(state, "declined")		    ? CALL_DENIED
			    : status > 0 || str_is(state, "failed") ? CALL_FAILED
								    : CALL_SUCCEEDED;
	sketch_end_call(sketch, call, end, status, reading_text(sketch->reading, output));
}

/* The string literal that `text` starts with, if JSON can read it. */
static const struct cell *leading_string(struct arena *arena, struct str text)
{
	size_t end = 1;
	if (!str_starts(text, "\""))
		return NULL;
	while (end < text.len && text.ptr[end] != '"')
		end += text.ptr[end] == '\\' ? 2 : 1;
	const struct cell *list =
		tape_parse(arena, str_of(str_format(arena, "[%.*s]", STR_ARG(str_take(text, end + 1)))));
	return list ? list + 1 : NULL;
}

/* Takes the next `tools.NAME(` off a script, with its command or patch if that is a plain literal. */
static bool next_use(struct arena *arena, struct str *source, struct str *name, const struct cell **input)
{
	struct str rest;
	if (!str_cut(*source, "tools.", NULL, &rest) || !str_cut(rest, "(", name, source))
		return false;
	rest = str_trim(*source);
	if (str_skip(&rest, "{")) {
		rest = str_trim(rest);
		rest = str_skip(&rest, "\"cmd\":") || str_skip(&rest, "cmd:") ? str_trim(rest) : str_of(NULL);
	}
	*input = leading_string(arena, rest);
	if (*input && str_is(*name, "exec_command"))
		*input = only(arena, "cmd", *input);
	return true;
}

void codex_start_script(struct sketch *sketch, struct script *script, struct trajectory_call *call,
			const struct cell *source)
{
	struct reading *reading = sketch->reading;
	*script = (struct script){ str_of(call->id), cell_text(reading->arena, source),
				   sketch->trajectory.steps.len - 1 };
	struct str rest = script->source, name;
	const struct cell *input;
	if (next_use(&reading->scratch, &rest, &name, &input) && input)
		sketch_describe_call(sketch, call, name, input);
	if (call->kind == TOOL_SHELL)
		sketch_alias_call(sketch, codex_alias(sketch, "running", call->command), script->id);
}

struct trajectory_call *codex_scripted_call(struct sketch *sketch, struct script *script,
					    const struct cell *item)
{
	if (!script->id.len)
		return NULL;
	struct trajectory_call seen = { 0 }, *own = sketch_find_call(sketch, script->id), *call = NULL;
	describe(sketch, &seen, item);
	/* A command may outlast its script. */
	if (seen.kind == TOOL_SHELL)
		call = sketch_find_call(sketch, codex_alias(sketch, "running", seen.command));
	if (!call || call->end != CALL_UNKNOWN)
		call = script->items || own->end != CALL_UNKNOWN || own->kind == TOOL_SHELL ? NULL : own;
	if (!call)
		return codex_add_item(sketch, &sketch->trajectory.steps.items[script->step], item);
	script->items += call == own;
	if (call->kind != seen.kind || seen.kind == TOOL_OTHER)
		describe(sketch, call, item);
	sketch_alias_call(sketch, cell_name(item, "id"), str_of(call->id));
	return call;
}

bool codex_end_script(struct sketch *sketch, const struct script *script, struct str id, struct str output)
{
	if (!script->id.len || !str_equal(id, script->id))
		return false;
	struct trajectory_call *call = sketch_find_call(sketch, id);
	bool failed = str_starts(output, "Script failed");
	struct str body, rest = script->source, name = { 0 };
	if (!str_cut(output, "Script error:\n", NULL, &body) && !str_cut(output, "\nOutput:\n", NULL, &body))
		body = output;
	if (call->end != CALL_UNKNOWN && failed && is_denial(body)) {
		/* The refused call is the first of those that left no item. */
		struct trajectory_step *step = &sketch->trajectory.steps.items[script->step];
		const struct cell *input = NULL;
		size_t uses = 0;
		while (uses <= step->calls.len && next_use(&sketch->reading->scratch, &rest, &name, &input))
			uses++;
		bool is_named = uses > step->calls.len && input;
		call = sketch_add_call(sketch, step, str_of(NULL), is_named ? name : str_of("exec"),
				       is_named ? input : NULL);
	}
	if (call && call->end == CALL_UNKNOWN && (failed || call->kind != TOOL_SHELL))
		sketch_end_call(sketch, call, failed ? CALL_FAILED : CALL_SUCCEEDED, TRAJECTORY_NO_STATUS,
				body);
	return true;
}
