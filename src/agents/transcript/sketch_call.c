/* The tool calls of a trajectory in the making. */
#include <stdlib.h>

#include "agents/tool.h"
#include "agents/transcript/reading.h"
#include "base/file.h"
#include "base/text.h"

#define OUTLINE_OUTPUT (2 * KB) /* of each end */
#define SPARING_OUTPUT 128 /* the same, once a session has used its share */
#define OUTLINE_SHARE (12 * MB)
#define DENIAL_REACH 400
#define MAX_STATUS 0xFFFF

struct call_place {
	size_t step, call;
};

static struct str keep(struct sketch *sketch, struct str text)
{
	sketch->reading->kept += text.len;
	return (struct str){ str_dup(sketch->reading->arena, text), text.len };
}

struct trajectory_call *sketch_find_call(const struct sketch *sketch, struct str id)
{
	const struct call_place *place = table_get(&sketch->calls, id);
	return place ? &sketch->trajectory.steps.items[place->step].calls.items[place->call] : NULL;
}

void sketch_alias_call(struct sketch *sketch, struct str alias, struct str id)
{
	void *place = table_get(&sketch->calls, id);
	if (alias.len)
		*table_put(sketch->reading->arena, &sketch->calls, keep(sketch, alias)) = place;
}

struct trajectory_call *sketch_add_call(struct sketch *sketch, struct trajectory_step *step, struct str id,
					struct str name, const struct cell *input)
{
	struct arena *arena = sketch->reading->arena;
	if (sketch_find_call(sketch, real_id(id)))
		return NULL;
	struct call_place *place = arena_new(arena, struct call_place);
	*place = (struct call_place){ (size_t)(step - sketch->trajectory.steps.items), step->calls.len };
	id = id.len ? keep(sketch, id)
		    : str_of(str_format(arena, "call_%zu_%zu", place->step + 1, place->call + 1));
	*table_put(arena, &sketch->calls, id) = place;
	if (!step->calls.cap) { /* most steps have just one */
		step->calls.items = arena_new(arena, struct trajectory_call);
		step->calls.cap = 1;
	}
	vec_push(arena, &step->calls,
		 (struct trajectory_call){ id.ptr, .status = TRAJECTORY_NO_STATUS, .output = str_of(NULL) });
	struct trajectory_call *call = &step->calls.items[place->call];
	sketch_describe_call(sketch, call, name, input);
	return call;
}

void sketch_add_path(struct sketch *sketch, struct trajectory_call *call, struct str path)
{
	if (path.len)
		strings_add(sketch->reading->arena, &call->paths, keep(sketch, path).ptr);
}

/* A list of words stands for the script in it, if it only starts a shell. */
static struct str command_text(struct arena *arena, const struct cell *command)
{
	if (!cell_is_array(command))
		return cell_text(arena, command);
	struct strings words = { 0 };
	cell_each(word, command)
		strings_add(arena, &words, cell_text(arena, word).ptr);
	if (words.len == 3 && str_ends(str_of(words.items[0]), "sh") &&
	    str_among(str_of(words.items[1]), "-c -lc"))
		return str_of(words.items[2]);
	vec_each(word, &words)
		*word = text_shell_quote(arena, *word);
	return str_of(strings_join(arena, &words, " "));
}

static const struct cell *first_of(const struct cell *object, const char *const *keys)
{
	for (; *keys; keys++)
		if (cell_get(object, *keys))
			return cell_get(object, *keys);
	return NULL;
}

static void describe_subject(struct sketch *sketch, struct trajectory_call *call, const struct tool *tool,
			     const struct cell *input)
{
	struct arena *scratch = &sketch->reading->scratch;
	const struct cell *subject = cell_is_string(input) ? input : cell_get(input, tool->key);
	if (!subject && tool->has_other_uses)
		return;
	call->kind = tool->kind;
	if (tool->kind == TOOL_SHELL) {
		call->command =
			keep(sketch, command_text(scratch, subject ? subject : cell_get(input, "command")));
		/* Its description and its time limit do not make it another call. */
		call->input_digest = table_hash(call->command);
	} else if (tool->is_patch) {
		struct str path,
			patch = cell_text(scratch,
					  subject ? subject
						  : first_of(input, WORDS("patchText", "input", "patch")));
		for (bool replaced; tool_next_patched(&patch, &path, &replaced);)
			sketch_add_path(sketch, call, path);
	} else if (tool->key[0]) {
		sketch_add_path(
			sketch, call,
			cell_text(scratch,
				  subject ? subject : first_of(input, WORDS("absolute_path", "path"))));
	}
}

void sketch_describe_call(struct sketch *sketch, struct trajectory_call *call, struct str name,
			  const struct cell *input)
{
	struct reading *reading = sketch->reading;
	const struct tool *tool = tool_find_recorded(name);
	*call = (struct trajectory_call){
		.id = call->id,
		.name = tool ? tool->name : keep(sketch, name.len ? name : str_of("unnamed")).ptr,
		.command = str_of(NULL),
		.input_digest = table_hash(cell_json(input)),
		.end = call->end,
		.ended = call->ended,
		.status = call->status,
		.output = call->output,
		.output_digest = call->output_digest,
	};
	if (reading->visitor->depth == TRAJECTORY_WHOLE)
		call->arguments = cell_is_object(input) ? keep(sketch, cell_json(input))
				  : input ? str_of(str_format(reading->arena, "{\"input\":%.*s}",
							      STR_ARG(cell_json(input))))
					  : str_of("{}");
	if (tool)
		describe_subject(sketch, call, tool, input);
	else if (str_among(name, "Skill skill activate_skill"))
		sketch_fill(sketch, &call->skill, first_of(input, WORDS("skill", "name", "command")));
	else if (str_among(name, "Task Agent task spawn_agent invoke_agent delegate_to_agent"))
		sketch_fill(sketch, &call->subagent,
			    first_of(input, WORDS("subagent_type", "agent_type", "agent_name")));
}

bool is_denial(struct str text)
{
	static const char *const marks[] = {
		"PreToolUse", /* Claude Code and Codex, for a hook */
		"doesn't want to proceed",
		"doesn't want to take this action",
		"Permission to use ",
		"Permission for this ",
		"requested permissions to ",
		"requires approval",
		"require approval",
		"rejected by user", /* Codex */
		"rejected: blocked by policy",
		"Tool execution blocked", /* Gemini CLI */
		"denied by policy",
		"User denied execution",
		"User did not allow",
		"user rejected permission", /* OpenCode */
		"user has specified a rule",
		"rein refused", /* OpenCode passes a plugin's words on unmarked */
	};
	text = str_take(text, DENIAL_REACH);
	for (size_t i = 0; i < COUNT_OF(marks); i++)
		if (str_contains(text, marks[i]))
			return true;
	return false;
}

/* Whole lines, where it can: half a secret would no longer look like one. */
static struct str both_ends(struct sketch *sketch, struct str text, size_t max)
{
	if (text.len <= 2 * max)
		return keep(sketch, text);
	struct str head = text_head(text, max), tail = text_tail(text, SIZE_MAX, max);
	size_t len = head.len;
	while (len > max / 2 && head.ptr[len] != '\n')
		len--;
	struct buf out = { .arena = &sketch->reading->scratch };
	buf_add(&out, len > max / 2 ? str_take(head, len) : head);
	buf_puts(&out, "\n...\n");
	buf_add(&out, tail);
	return keep(sketch, buf_str(&out));
}

void sketch_end_call(struct sketch *sketch, struct trajectory_call *call, enum call_end end, int status,
		     struct str output)
{
	const struct reading *reading = sketch->reading;
	if (!call)
		return;
	uint64_t digest = table_hash(output);
	if (end == CALL_FAILED && status == TRAJECTORY_NO_STATUS && is_denial(output))
		end = CALL_DENIED;
	bool is_repeat = call->end == end && call->output_digest == digest;
	call->end = end;
	call->status = call->kind == TOOL_SHELL ? status : TRAJECTORY_NO_STATUS;
	call->output_digest = digest;
	if (is_repeat)
		return;
	call->ended = sketch->now;
	if (reading->visitor->depth == TRAJECTORY_WHOLE)
		call->output = keep(sketch, output);
	else if (call->kind == TOOL_SHELL || end == CALL_FAILED || end == CALL_DENIED)
		call->output = both_ends(sketch, output,
					 reading->kept < OUTLINE_SHARE ? OUTLINE_OUTPUT : SPARING_OUTPUT);
}

/* Windows has statuses of 32 bits, and Codex gives -1 for a command that it could not start. */
static int as_status(int64_t number)
{
	return number < 0 || number > MAX_STATUS ? MAX_STATUS : (int)number;
}

int status_after(struct str text, const char *label)
{
	long status;
	for (struct str line; str_next_line(&text, &line);)
		if (str_skip(&line, label) && str_to_long(str_trim(line), &status))
			return as_status(status);
	return TRAJECTORY_NO_STATUS;
}

int cell_status(const struct cell *cell)
{
	return cell_is_number(cell) ? as_status(cell_int(cell)) : TRAJECTORY_NO_STATUS;
}
