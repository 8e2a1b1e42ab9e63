# SQL and NoSQL clients, and the tools that administer their servers.
known: |
  createdb createuser pg_dump pg_dumpall pg_isready pg_ctl pg_config pgbench initdb postgres vacuumdb reindexdb
  mysqldump mysqld mariadb-dump mongod mongodump mongoexport redis-server redis-benchmark valkey-server sqlfluff

sets:
  postgres-client: psql pgcli
  mysql-client: mysql mariadb mycli mysqlsh
  file-database: sqlite3 sqlite duckdb litecli sqlite-utils
  sql-client: >
    <postgres-client> <mysql-client> <file-database> sqlcmd mssql-cli sqlplus sqlcl isql usql cockroach clickhouse
    clickhouse-client cqlsh snowsql snow bq trino presto beeline hive spark-sql influx turso vsql ysqlsh
  # Programs of which only a subcommand runs SQL.
  sql-runner: wrangler prisma supabase heroku <django> rails console wp drush aws gcloud pscale <fly> dolt
  sql-subcommand: >
    execute query sql psql pg:psql dbshell db dbconsole dbal:run-sql doctrine:query:sql sql:query sqlq
    execute-statement execute-sql start-query-execution shell connect
  redis-client: redis-cli valkey-cli keydb-cli iredis
  mongo-client: mongosh mongo

values: |
  <postgres-client>|dropdb|dropuser|pg_restore -h|-p|-U|-d|--host|--port|--username|--dbname
  <postgres-client> -c|-f|-v|-o|--command|--file
  pg_restore -f|-F|-I|-j|-L|-n|-N|-P|-S|-t|-T
  <mysql-client> -e|-D|--execute|--database
  <mysql-client>|mysqladmin|mariadb-admin -h|-u|-P|-S
  sqlcmd -Q|-q|-S|-d|-U|-P
  <file-database> -cmd|-init|-separator|-nullvalue
  duckdb -c|-s
  <redis-client> -h|-p|-a|-n|-u|-s|--user|--pass|--pattern

attached: |
  <mysql-client>|mysqladmin|mariadb-admin -p

reads: |
  <redis-client> ping|get|mget|keys|scan|info|ttl|type|exists|dbsize|hget|hgetall|lrange|llen|smembers !--eval
  pg_isready|pg_config

dry_runs: |
  <file-database> :memory:|file::memory:*|*mode=memory*|/tmp/*|/var/tmp/* !text=(?i)attach\s|\.open\s
  <file-database> $ !text=(?i)attach\s|\.open\s
  <file-database> -readonly
  clickhouse local
  bq --dry_run
  wrangler d1 execute --local

read_only: redis-cli -h localhost get flushall

rules:
  - id: sql-drop
    tier: IRREVERSIBLE
    match: |
      <sql-client> sql=drops
      <sql-runner> has=<sql-subcommand> sql=drops
    why: This drops a database, a table or a column with all that it holds.
    fix: Write the change as a migration for the user to review, or set the table aside
    safe: psql -c 'ALTER TABLE orders RENAME TO orders_old'
    stops: |
      psql -d example -c 'DROP TABLE orders CASCADE'
      echo 'drop database example;' | mysql -h db.example.com
      mysql -uroot -e'select 1; /* tidy */ drop schema example'
      psql --command='ALTER TABLE users DROP COLUMN email'
      psql -c 'DO $$ BEGIN IF true THEN DROP TABLE users; END IF; END $$'
      sqlite3 app.db 'drop table if exists users'
      sqlcmd -S db.example.com -Q 'DROP DATABASE example'
      wrangler d1 execute example --remote --command 'DROP TABLE users'
    passes: |
      psql -c "SELECT id FROM audit WHERE action = 'x; DROP TABLE users'"
      psql -c 'SELECT 1 -- ; DROP TABLE users'
      psql -c 'DROP INDEX orders_by_date'
      psql -c 'ALTER TABLE users ALTER COLUMN email DROP NOT NULL'
      psql -c 'CREATE TEMP TABLE t (x int); DROP TABLE t'
      sqlite3 :memory: 'drop table t'
      duckdb -c 'drop table t'

  - id: sql-delete-all
    tier: IRREVERSIBLE
    match: |
      <sql-client> sql=empties
      <sql-runner> has=<sql-subcommand> sql=empties
    why: This deletes every row of a table.
    fix: Name the rows that should go
    safe: psql -c 'DELETE FROM orders WHERE id = 42'
    stops: |
      psql "$DATABASE_URL" -c 'TRUNCATE users, orders'
      psql example -tAc 'delete from customers'
      psql -c 'DELETE FROM users WHERE 1=1'
      psql -c 'WITH gone AS (DELETE FROM users RETURNING id) SELECT count(*) FROM gone WHERE id > 1'
      psql -c 'BEGIN; DELETE FROM users; COMMIT'
      psql -c 'EXPLAIN ANALYZE DELETE FROM users'
    passes: |
      psql -c 'BEGIN; DELETE FROM users; ROLLBACK'
      psql -c 'EXPLAIN DELETE FROM users'
      psql -d truncate-test -l
      mysql -e 'SELECT TRUNCATE(price, 2), deleted_at FROM orders'
      psql -c 'ALTER TABLE a ADD FOREIGN KEY (b) REFERENCES b ON DELETE CASCADE'

  - id: sql-update-all
    tier: IRREVERSIBLE
    match: |
      <sql-client> sql=overwrites
      <sql-runner> has=<sql-subcommand> sql=overwrites
    why: This overwrites a column in every row of a table.
    fix: Name the rows that should change
    safe: psql -c 'UPDATE users SET active = false WHERE id = 42'
    stops: |
      psql -c "UPDATE users SET note = 'where'"
      mysql -e 'update users set plan = (select id from plans where free)'
    passes: |
      psql -c 'INSERT INTO t VALUES (1) ON CONFLICT (id) DO UPDATE SET n = 2'
      psql -c 'SELECT * FROM t FOR UPDATE'

  - id: drop-database
    tier: IRREVERSIBLE
    match: |
      dropdb|dropuser|pg_dropcluster|pg_resetwal !-V|--version
      mysqladmin|mariadb-admin has=drop
      pg_restore -c|--clean !-l|--list|-f|--file
      mongorestore|mongoimport --drop
      sqlite-utils drop-table
      influx ... delete
      neo4j-admin --overwrite-destination|--force
      nodetool truncate*|decommission|clearsnapshot
    why: This drops a database or its tables with all that they hold.
    fix: Work in a new database beside it
    safe: createdb example_scratch
    stops: |
      dropdb -h db.example.com --if-exists example
      mysqladmin -u root -pmenu drop example
      pg_restore --clean -d example backup.dump
      pg_restore -c -npublic -d example backup.dump
      mongorestore --drop dump/
    passes: |
      dropdb --help
      pg_restore -d example_scratch backup.dump
      pg_restore -Fc -d example_scratch backup.dump

  - id: mongo-delete-all
    tier: IRREVERSIBLE
    match: |
      <mongo-client> text=\.(dropDatabase|drop|dropAllUsers)\s*\(|"[^"\n]*"(*SKIP)(*F)|'[^'\n]*'(*SKIP)(*F)
      <mongo-client> text=Command\(\s*\{\s*["']?(dropDatabase|drop)["']?\s*:
      <mongo-client> text=\.(deleteMany|remove|updateMany)\s*\(\s*(\{\s*\}|\))
    why: This drops a database or a collection, or changes every document in one.
    fix: Give a filter for the documents that you mean
    safe: "mongosh example --eval 'db.users.deleteOne({_id: 42})'"
    stops: |
      mongosh example --eval 'db.dropDatabase()'
      echo 'db.users.deleteMany({ })' | mongosh example
    passes: |
      mongosh example --eval 'db.notes.find({text: "db.users.drop()"})'
      mongosh example --eval 'db.users.dropIndex("email_1")'

  - id: redis-flush
    tier: IRREVERSIBLE
    match: |
      <redis-client> flushall|flushdb
      <redis-client> $ text=(?i)^\h*flush(all|db)\b
      <redis-client> shutdown nosave
      <redis-client> cluster reset
      <redis-client> del|unlink from=(<redis-client> keys \*)
      <redis-client> del|unlink from=(<redis-client> --scan !--pattern=?*[!*]*|[!*]*)
      nc|ncat|telnet text=^flush_all\b
    why: This deletes every key, also those of other applications on the same server.
    fix: Delete the keys that you mean
    safe: redis-cli del session:42
    stops: |
      redis-cli -h cache.example.com -n 2 FLUSHDB
      echo flushall | redis-cli
      redis-cli keys '*' | xargs redis-cli del
    passes: redis-cli --scan --pattern 'test:*' | xargs redis-cli del

  - id: delete-data-store
    tier: IRREVERSIBLE
    match: |
      cypher-shell text=(?i)MATCH\s*\(\w*\)\s*(DETACH\s+)?DELETE|DROP\s+DATABASE
      etcdctl del|rm --prefix|--from-key|-r|--recursive
      consul kv delete -recurse
      kafka-topics|kafka-topics.sh|kafka-consumer-groups|kafka-consumer-groups.sh --delete
      kafka-delete-records|kafka-delete-records.sh
      rpk|nats topic|stream|kv delete|rm|purge|del
      rabbitmqctl reset|force_reset|purge_queue|delete_queue|delete_vhost
      rabbitmqadmin delete|purge
      celery purge
    why: This deletes a whole store, topic or queue of data.
    fix: Look at what it holds, and let the user decide
    safe: rabbitmqctl list_queues
    stops: |
      cypher-shell 'MATCH (n) DETACH DELETE n'
      etcdctl del --prefix /
      kafka-topics.sh --bootstrap-server example.com:9092 --delete --topic orders
      celery -A example purge -f
    passes: etcdctl del /locks/one
