#include "unit.h"

#include "base/buf.h"
#include "gate/sql.h"

static void expect(unsigned harms, const char *text)
{
	unsigned found = sql_harms(arena, str_of(text));
	if (found != harms)
		fail_msg("harms %u, not %u, in: %s", found, harms, text);
}

TEST(strings_names_and_comments_are_text)
{
	expect(0, "SELECT 'a; DROP TABLE t', \"b; DROP TABLE t\", `c; DROP TABLE t`");
	expect(0, "SELECT 'it''s; DROP TABLE t'");
	expect(0, "SELECT $x$; DROP TABLE t; $$ $x$");
	expect(0, "/* ; DROP TABLE t */ SELECT 1 -- ; DROP TABLE t\r\n# ; DROP TABLE t\n");
	expect(0, "CREATE FUNCTION f() RETURNS void AS $$ BEGIN DELETE FROM t; END $$");
	expect(SQL_EMPTIES, "DELETE FROM t -- WHERE id = 1");
	expect(SQL_DROPS, "drop/**/table t");
}

TEST(a_backslash_is_read_both_ways)
{
	expect(SQL_DROPS, "SELECT 'C:\\'; DROP TABLE t");
	expect(SQL_DROPS, "SELECT 'it\\'s'; DROP TABLE t");
}

TEST(commands_of_the_client_hide_nothing)
{
	expect(SQL_DROPS, "\\c shop\nDROP TABLE t;");
	expect(SQL_EMPTIES, ".mode csv\r\nDELETE FROM t;");
	expect(SQL_DROPS, "USE shop\nGO\nDROP TABLE t\nGO");
}

TEST(only_a_condition_of_its_own_limits_a_statement)
{
	expect(0, "UPDATE t SET a = b #> '{x}' WHERE id = 1");
	expect(0, "DELETE FROM t WHERE 1 = 1 AND id = 2");
	expect(0, "DELETE FROM t ORDER BY id LIMIT 1");
	expect(0, "MERGE INTO t USING u ON t.id = u.id WHEN MATCHED THEN DELETE");
	expect(SQL_OVERWRITES, "UPDATE t SET a = (SELECT b FROM u WHERE c)");
	expect(SQL_EMPTIES, "DELETE FROM t WHERE true RETURNING id");
	expect(SQL_EMPTIES, "WITH u AS (SELECT 1 WHERE a) DELETE FROM t");
	expect(SQL_EMPTIES, "EXPLAIN (ANALYZE, BUFFERS) DELETE FROM t");
	expect(SQL_EMPTIES | SQL_OVERWRITES, "DELETE FROM t; UPDATE u SET a = 1; SELECT 1 WHERE a");
}

TEST(a_rollback_undoes_changes_to_rows)
{
	expect(0, "START TRANSACTION; UPDATE t SET a = 1; ROLLBACK;");
	expect(SQL_EMPTIES, "BEGIN; DELETE FROM t; SAVEPOINT s; ROLLBACK TO s; COMMIT");
	expect(SQL_EMPTIES, "DELETE FROM t; BEGIN; ROLLBACK");
	expect(SQL_EMPTIES, "BEGIN; DELETE FROM t");
	expect(SQL_DROPS, "BEGIN; DROP TABLE t; ROLLBACK");
}

TEST(only_a_temporary_table_is_surely_new)
{
	expect(0, "CREATE TEMPORARY TABLE t (a int); TRUNCATE t; DROP TABLE T");
	expect(SQL_DROPS, "CREATE TEMP TABLE t (a int); DROP TABLE t, users");
	expect(SQL_DROPS, "CREATE TABLE t (a int); DROP TABLE t");
}

TEST(a_drop_is_found_before_any_tail)
{
	static const char *const pieces[] = { "'",
					      "\"",
					      "$$",
					      "$a$",
					      "(",
					      ")",
					      ";",
					      "\\",
					      "\n",
					      "--",
					      "/*",
					      "*/",
					      " do ",
					      " with ",
					      " delete ",
					      " update ",
					      " set ",
					      " where ",
					      " alter table ",
					      " begin ",
					      " rollback ",
					      "\xff" };
	uint32_t seed = 1;
	for (int round = 0; round < 5000; round++) {
		struct buf text = { .arena = arena };
		buf_puts(&text, "DROP TABLE t;");
		for (uint32_t count = next_random(&seed) % 24; count; count--)
			buf_puts(&text, pieces[next_random(&seed) % COUNT_OF(pieces)]);
		assert_true(sql_harms(arena, buf_str(&text)) & SQL_DROPS);
		arena_free(arena);
	}
}

RUN_TESTS(CASE(strings_names_and_comments_are_text), CASE(a_backslash_is_read_both_ways),
	  CASE(commands_of_the_client_hide_nothing), CASE(only_a_condition_of_its_own_limits_a_statement),
	  CASE(a_rollback_undoes_changes_to_rows), CASE(only_a_temporary_table_is_surely_new),
	  CASE(a_drop_is_found_before_any_tail))
