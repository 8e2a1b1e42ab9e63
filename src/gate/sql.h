/* What a piece of SQL would destroy. Strings, quoted names and comments are text, not statements. */
#ifndef REIN_GATE_SQL_H
#define REIN_GATE_SQL_H

#include "base/str.h"

enum sql_harm {
	SQL_DROPS = 1, /* a database, schema, table, column, partition or account */
	SQL_EMPTIES = 2, /* TRUNCATE, or DELETE of every row */
	SQL_OVERWRITES = 4, /* UPDATE of every row */
};

/*
 * The harms of all statements, as a set; 0 for text that is not SQL. Takes linear time. Changes to rows that
 * the text rolls back, and to a temporary table that it creates, do no harm.
 */
unsigned sql_harms(struct arena *arena, struct str text);

#endif
