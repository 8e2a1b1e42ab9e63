/* OpenCode's SQLite database. It is opened read-only, and may be in use. */
#include <sqlite3.h>
#include <stdlib.h>

#include "agents/transcript/reading.h"
#include "base/file.h"
#include "base/text.h"

#define BUSY_MS 2000

struct database {
	struct reading *reading;
	sqlite3 *handle;
	sqlite3_stmt *sessions, *messages, *parts;
};

static struct str column(sqlite3_stmt *row, int index)
{
	const char *text = (const char *)sqlite3_column_text(row, index);
	return text ? (struct str){ text, (size_t)sqlite3_column_bytes(row, index) } : str_of(NULL);
}

static const char *name_in(struct reading *reading, sqlite3_stmt *row, int index)
{
	struct str text = column(row, index);
	return text.len ? str_dup(reading->arena, text_valid(reading->arena, text)) : NULL;
}

static const struct cell *json_in(struct reading *reading, struct arena *arena, struct str bytes)
{
	struct str text = text_valid(arena, bytes);
	const struct cell *root = tape_parse(arena, text);
	reading->damage.invalid_text += text.ptr != bytes.ptr;
	reading->damage.broken_lines += !root;
	return root;
}

/* Starts a query on the ID in the first column of `row`. */
static void ask(sqlite3_stmt *query, sqlite3_stmt *row)
{
	sqlite3_reset(query);
	sqlite3_bind_value(query, 1, sqlite3_column_value(row, 0));
}

static bool read_message(struct database *database, struct sketch *sketch)
{
	struct reading *reading = database->reading;
	struct arena arena = { 0 };
	const struct cell *info = json_in(reading, &arena, column(database->messages, 1));
	struct trajectory_step *step =
		info ? opencode_start_message(sketch, column(database->messages, 0), info) : NULL;
	int code = SQLITE_DONE;
	ask(database->parts, database->messages);
	while (step && (code = sqlite3_step(database->parts)) == SQLITE_ROW) {
		const struct cell *part = json_in(reading, &reading->scratch, column(database->parts, 1));
		if (part)
			opencode_read_part(sketch, step, column(database->parts, 0), part);
		arena_free(&reading->scratch);
	}
	if (step)
		opencode_end_message(sketch, step, info);
	arena_free(&arena);
	return code == SQLITE_DONE;
}

static bool read_session(struct database *database)
{
	struct reading *reading = database->reading;
	const char *only = reading->visitor->session;
	if ((only && !str_is(column(database->sessions, 0), only)) ||
	    !reading_wants(reading, column(database->sessions, 1).ptr))
		return true;
	reading_flush(reading, false);
	struct sketch *sketch =
		reading_add_sketch(reading, agents[AGENT_OPENCODE].name, column(database->sessions, 0));
	sketch->trajectory.cwd = name_in(reading, database->sessions, 1);
	sketch->trajectory.parent = name_in(reading, database->sessions, 2);
	sketch->trajectory.version = name_in(reading, database->sessions, 3);
	int code;
	ask(database->messages, database->sessions);
	while ((code = sqlite3_step(database->messages)) == SQLITE_ROW && read_message(database, sketch))
		continue;
	return code == SQLITE_DONE;
}

/* With no log beside it nobody has it open, and SQLite must not make one: the folder is not ours. */
static const char *address(struct arena *arena, const char *path)
{
	struct buf out = { .arena = arena };
	char *real = realpath(path, NULL); /* the log lies beside what a symlink leads to */
	arena_defer(arena, free, real);
	path = real ? real : path;
	buf_puts(&out, "file:");
	for (const char *c = path; *c; c++)
		buf_printf(&out, strchr("%?#/", *c) ? "%%%02X" : "%c", *c);
	if (!file_exists(str_format(arena, "%s-wal", path)))
		buf_puts(&out, "?immutable=1");
	return buf_cstr(&out);
}

static bool prepare(struct database *database, const char *sql, sqlite3_stmt **statement)
{
	return sqlite3_prepare_v2(database->handle, sql, -1, statement, NULL) == SQLITE_OK;
}

static int read_all(struct database *database)
{
	struct reading *reading = database->reading;
	int code = sqlite3_open_v2(address(&reading->scratch, reading->path), &database->handle,
				   SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);
	if (code != SQLITE_OK)
		return code;
	sqlite3_busy_timeout(database->handle, BUSY_MS);
	if (!prepare(database,
		     "SELECT id, directory, parent_id, version FROM session ORDER BY time_created, id",
		     &database->sessions) ||
	    !prepare(database, "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id",
		     &database->messages) ||
	    !prepare(database, "SELECT id, data FROM part WHERE message_id = ? ORDER BY id",
		     &database->parts))
		return sqlite3_errcode(database->handle);
	while ((code = sqlite3_step(database->sessions)) == SQLITE_ROW)
		if (!read_session(database))
			return sqlite3_errcode(database->handle);
	return code;
}

bool opencode_read_database(struct reading *reading, struct error *err)
{
	struct database database = { reading };
	reading->format = &opencode_document;
	int code = read_all(&database);
	if (code == SQLITE_ERROR) /* a table or a column is not there */
		error_set(err, ENOTSUP, "cannot read %s as OpenCode's database", reading->path);
	else if (code != SQLITE_DONE)
		error_set(err, 0, "cannot read %s: %s", reading->path, sqlite3_errstr(code));
	sqlite3_finalize(database.parts);
	sqlite3_finalize(database.messages);
	sqlite3_finalize(database.sessions);
	sqlite3_close(database.handle);
	return code == SQLITE_DONE;
}
