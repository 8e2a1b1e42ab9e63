/* What the readers of all formats share: the state of one file, and the trajectories in the making. */
#ifndef REIN_AGENTS_TRANSCRIPT_READING_H
#define REIN_AGENTS_TRANSCRIPT_READING_H

#include "agents/trajectory.h"
#include "base/table.h"
#include "base/tape.h"

/* A pointer to a step lasts until the next step is added, and one to a call until the next call is. */
struct sketch {
	struct reading *reading;
	struct trajectory trajectory;
	struct table steps, calls; /* by ID */
	const char *model; /* of the steps to come */
	int64_t now; /* the time that was noted last */
	struct usage total; /* where the file states one; the steps may add up to less */
	void *state; /* the reader's own */
};

struct format {
	bool (*recognises)(const struct cell *record);
	bool (*read)(struct reading *reading, const struct cell *record); /* false if its type is unknown */
	bool is_document; /* one record is the whole session, so a part of one is worth having */
	bool is_secondary;
};

struct reading {
	const struct trajectory_visitor *visitor;
	const char *path;
	struct arena *arena; /* the visitor's, or `own` */
	struct arena own;
	struct arena scratch; /* freed after each record, or sooner by its reader */
	struct str record; /* the text of the one in hand */
	const struct format *format;
	VEC(struct sketch *) sketches; /* a session, then its subagents */
	struct trajectory_damage damage;
	size_t kept; /* bytes of text in the sketches */
	bool unwanted; /* the rest of the file need not be read */
};

extern const struct format claude_transcript, codex_transcript, gemini_transcript, gemini_document,
	opencode_document, atif_document, claude_stream, codex_stream, gemini_stream, opencode_stream;

bool opencode_read_database(struct reading *reading, struct error *err);

/* NULL if the message has been read before. Its parts go between the two calls. */
struct trajectory_step *opencode_start_message(struct sketch *sketch, struct str id, const struct cell *info);
void opencode_end_message(struct sketch *sketch, struct trajectory_step *step, const struct cell *info);
void opencode_read_part(struct sketch *sketch, struct trajectory_step *step, struct str id,
			const struct cell *part);

/* False if the record is of another type. */
bool claude_read_message(struct sketch *sketch, const struct cell *record);

/* Hands the sketches to the visitor, and forgets them. */
void reading_flush(struct reading *reading, bool is_last);

/* Whether the visitor wants the sessions of this folder. */
bool reading_wants(const struct reading *reading, const char *cwd);

struct sketch *reading_add_sketch(struct reading *reading, const char *agent, struct str session);

/* The sketch of this session, or with an empty `session` the current one. Another is flushed first. */
struct sketch *reading_session(struct reading *reading, enum agent_id agent, struct str session);
struct sketch *reading_subagent(struct sketch *parent, struct str name);

/* A string, or the texts in a list of parts, in the scratch arena. A NUL follows it. */
struct str reading_text(struct reading *reading, const struct cell *content);

/* The ID, or nothing: scrubbers of secrets take some IDs for keys, and give them all one name. */
struct str real_id(struct str id);

/* From a date or from milliseconds; 0 if it is neither. */
int64_t cell_time(const struct cell *cell);

/* A number of tokens, which can neither overflow a sum nor be negative. */
int64_t cell_count(const struct cell *object, const char *key);

/* Whether there is a number under one of the two keys. */
bool cell_has_count(const struct cell *object, const char *key, const char *other);

/* Sets a field that is not yet set, if `value` is a string with something in it. */
void sketch_fill(struct sketch *sketch, const char **field, const struct cell *value);
void sketch_set_model(struct sketch *sketch, const struct cell *model);
void sketch_note_time(struct sketch *sketch, int64_t time);

struct trajectory_step *sketch_add_step(struct sketch *sketch, enum step_source source, int64_t time);
struct trajectory_step *sketch_find_step(const struct sketch *sketch, struct str id);

/* The step with this ID, added if there is none or the ID is empty. */
struct trajectory_step *sketch_step(struct sketch *sketch, struct str id, enum step_source source,
				    int64_t time);

/* The agent's step that has no usage and no finished call yet, added if the last one is not such a step. */
struct trajectory_step *sketch_open_step(struct sketch *sketch, int64_t time);

/* Makes `id` what tells the step from those of other files, unless it has something for that already. */
void sketch_identify(const struct sketch *sketch, struct trajectory_step *step, struct str id);

/* Both add a paragraph, unless it is a repeat. */
void sketch_say(struct sketch *sketch, struct trajectory_step *step, struct str text);
void sketch_think(struct sketch *sketch, struct trajectory_step *step, const struct cell *content);

/* NULL if there is a call with this ID already. An ID that is not real finds the latest call that had it. */
struct trajectory_call *sketch_add_call(struct sketch *sketch, struct trajectory_step *step, struct str id,
					struct str name, const struct cell *input);
struct trajectory_call *sketch_find_call(const struct sketch *sketch, struct str id);

/* Lets `alias` find the call that `id` finds. */
void sketch_alias_call(struct sketch *sketch, struct str alias, struct str id);

/* Replaces what the call is said to do. `input` is an object, or a string that stands for its main member. */
void sketch_describe_call(struct sketch *sketch, struct trajectory_call *call, struct str name,
			  const struct cell *input);
void sketch_add_path(struct sketch *sketch, struct trajectory_call *call, struct str path);

/* A failure with no status becomes CALL_DENIED if its words say so. `call` may be NULL. */
void sketch_end_call(struct sketch *sketch, struct trajectory_call *call, enum call_end end, int status,
		     struct str output);

/* Whether the text of an error is that of a refusal. */
bool is_denial(struct str text);

/* The number after `label`, if a line of `text` starts so; else TRAJECTORY_NO_STATUS. */
int status_after(struct str text, const char *label);

/* The status that a cell holds, or TRAJECTORY_NO_STATUS. */
int cell_status(const struct cell *cell);

/* Adds up the steps. */
void sketch_finish(struct sketch *sketch);

#endif
