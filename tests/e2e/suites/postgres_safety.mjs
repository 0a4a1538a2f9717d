import assert from 'node:assert/strict';
import { it } from 'node:test';

import { fixture } from '../support/engines.mjs';

export default function ({ engine, using, can }) {
  const database = engine.create(`${fixture}
    CREATE EXTENSION pg_trgm; CREATE EXTENSION dblink;
    CREATE SCHEMA other; CREATE TABLE other.t (hidden int); CREATE TABLE "T" (twin int);
    CREATE FUNCTION liar(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_lock(1); RETURN 1; END';
    CREATE FUNCTION other.liar(int) RETURNS int LANGUAGE sql AS 'SELECT 2';
    CREATE FUNCTION on_row(t) RETURNS int LANGUAGE sql AS 'SELECT 1';
    CREATE FUNCTION v(t) RETURNS int LANGUAGE sql AS 'SELECT 1';
    CREATE FUNCTION lower(int) RETURNS int LANGUAGE sql AS 'SELECT 1';
    CREATE FUNCTION upper(int, int) RETURNS int LANGUAGE sql AS 'SELECT 1';
    CREATE FUNCTION pg_catalog.planted() RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT 1';
    CREATE OPERATOR ### (RIGHTARG = int, FUNCTION = liar);
    CREATE FUNCTION writes() RETURNS int LANGUAGE sql AS 'DELETE FROM t RETURNING id';
    CREATE FUNCTION sneaks() RETURNS int LANGUAGE plpgsql AS $$BEGIN
      PERFORM set_config('transaction_read_only', NULL, true); DELETE FROM t; RETURN 1; END$$;
    CREATE FUNCTION litters() RETURNS int LANGUAGE plpgsql AS $$BEGIN
      PERFORM pg_advisory_lock(2), set_config('app.user', 'mallory', false), lo_create(0);
      EXECUTE 'PREPARE left_over AS SELECT 1'; RAISE NOTICE 'littered'; RETURN 1; END$$;
    CREATE VIEW through_view AS SELECT liar(1) AS n;
    CREATE VIEW writing_view AS SELECT writes();`);
  const advisoryLocks = `SELECT count(*) FROM pg_locks JOIN pg_database d ON d.oid = database WHERE locktype = 'advisory' AND datname = current_database()`;

  it('refuses user-defined functions however they are reached', () =>
    using(database, {}, async (gateway) => {
      for (const sql of [
        'SELECT liar(1)', 'SELECT public."liar"(1)', 'SELECT * FROM other.liar(1)', 'SELECT (1).liar', 'SELECT t.on_row FROM t',
        'SELECT n.liar FROM generate_series(1, 2) n', 'SELECT ### 1', 'SELECT OPERATOR(public.###) 1', 'SELECT planted()',
        'SELECT lower(1)', 'EXPLAIN SELECT liar(1)', 'SELECT 1 ORDER BY (SELECT liar(1))', 'SELECT a.v FROM t a(x, y)',
        'SELECT a.on_row FROM (SELECT 1 AS on_row) a(x)',
      ]) {
        assert.match(await gateway.refusal('SQL_BLOCKED', sql), /user-defined.*allow_functions/);
      }
      await gateway.refusal('SQL_BLOCKED', "SELECT dblink_exec('', 'DELETE FROM t')");
    }));

  it('passes built-ins, extensions, views, and columns that share the name of a function', () =>
    using(database, {}, async (gateway) => {
      const sql = "SELECT upper(t.v) AS a, pg_catalog.lower('A') AS b, similarity(v, v) AS c, v % v AS d, n FROM t, through_view WHERE id = 1";
      assert.equal(await gateway.csv(sql), 'a,b,c,d,n\nV1,a,1,t,1\n');
      for (const from of [
        '(SELECT 1 AS system, 2 AS on_row UNION SELECT 1, 2) x',
        'unnest(ARRAY[1], ARRAY[2]) x(system, on_row)',
        '(WITH c(system, on_row) AS (VALUES (1, 2)) SELECT c.system, c.on_row FROM c) x',
      ]) {
        assert.equal(await gateway.csv(`SELECT x.system, x.on_row FROM ${from}`), 'system,on_row\n1,2\n');
      }
      assert.match(await gateway.refusal('QUERY_FAILED', 'SELECT no_such_function(1)'), /does not exist.*42883/s);
      assert.equal(database.run(advisoryLocks), '0');
    }));

  it('allows the functions that the source names, and no namesake', () =>
    using(database, { allow_functions: ['liar', 'public.on_*'] }, async (gateway) => {
      assert.equal(await gateway.csv('SELECT liar(1), t.on_row FROM t LIMIT 1'), 'liar,on_row\n1,1\n');
      await gateway.refusal('SQL_BLOCKED', 'SELECT other.liar(1)');
    }));

  it('writes nothing and leaves nothing, even when every function is allowed', () =>
    using(database, { allow_functions: ['*'], pool_size: 1 }, async (gateway) => {
      await gateway.refusal('SQL_BLOCKED', 'SELECT pg_advisory_lock(1)');
      await gateway.refusal('MCP_READ_ONLY', 'SELECT writes()');
      await gateway.refusal('MCP_READ_ONLY', 'TABLE writing_view');
      // Which of these the server itself refuses depends on its version.
      for (const sql of ['SELECT sneaks()', 'SELECT litters()', 'SELECT litters() / 0']) {
        await gateway.call('run_query', { sql });
        assert.equal(database.run(`SELECT count(*), (SELECT count(*) FROM pg_largeobject_metadata), (${advisoryLocks}) FROM t`), '10|0|0');
        const state = "SELECT coalesce(current_setting('app.user', true), '') AS u, count(*) AS n FROM pg_prepared_statements WHERE name = 'left_over'";
        assert.equal(await gateway.csv(state), 'u,n\n"",0\n');
      }
    }));

  if (can('notices')) {
    it('passes on notices, to their own caller only', () =>
      using(database, { pool_size: 1 }, async (gateway) => {
        assert.match((await gateway.query(`SELECT 1 AS ${'n'.repeat(70)}`)).notes, /will be truncated/);
        assert.equal((await gateway.query('SELECT 1')).notes, '');
      }));
  }

  it('refuses catalogs that hold credentials', () =>
    using(database, {}, async (gateway) => {
      for (const table of ['pg_authid', 'PG_CATALOG.pg_shadow', '"pg_user_mappings"', 'information_schema.user_mapping_options', 'pg_statistic']) {
        assert.match(await gateway.refusal('ACCESS_DENIED', `SELECT (SELECT count(*) FROM ${table})`), /credentials/);
      }
      await gateway.query('SELECT rolname FROM pg_roles');
    }));

  it('resolves exposed names by case, schema and search path', async () => {
    await using(database, { tables: ['t'] }, async (gateway) => {
      for (const table of ['T', 'public.t', `${database.name}.public."t"`]) await gateway.query(`SELECT v FROM ${table}`);
      for (const table of ['"T"', 'other.t', 'pg_class', 'pg_stat_get_activity(NULL)', 'lo_get(1)']) {
        await gateway.refusal('ACCESS_DENIED', `SELECT * FROM ${table}`);
      }
    });
    const shadowed = engine.create(`${fixture} CREATE SCHEMA front; CREATE TABLE front.t (hidden int);`);
    shadowed.run(`ALTER DATABASE ${shadowed.name} SET search_path = front, public`);
    shadowed.disconnectAll();
    await using(shadowed, { tables: ['public.t'] }, async (gateway) => {
      assert.match(await gateway.refusal('ACCESS_DENIED', 'TABLE t'), /Close names: public\.t\./);
      await gateway.query('TABLE public.t');
    });
  });

  if (can('parallel plans')) {
    it('keeps parallel plans', () => {
      const parallel = engine.create(`CREATE TABLE big AS SELECT generate_series(1, 200000) AS n; ANALYZE big;
        CREATE FUNCTION in_worker(leader int) RETURNS bool PARALLEL SAFE LANGUAGE plpgsql AS 'BEGIN RETURN pg_backend_pid() <> leader; END';
        CREATE VIEW workers AS SELECT bool_or(in_worker((SELECT pg_backend_pid()))) AS used FROM big;`);
      const settings = ['parallel_setup_cost = 0', 'min_parallel_table_scan_size = 0', 'parallel_leader_participation = off'];
      parallel.run(`ALTER FUNCTION pg_backend_pid PARALLEL SAFE; ${settings.map((setting) => `ALTER DATABASE ${parallel.name} SET ${setting};`).join('')}`);
      return using(parallel, {}, async (gateway) => assert.equal(await gateway.csv('TABLE workers'), 'used\nt\n'));
    });
  }
}
