import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';

import { fixture } from '../e2e/support/engines.mjs';
import { sluice, withGateway } from '../e2e/support/gateway.mjs';
import { scratchFolder } from '../e2e/support/scratch.mjs';
import { duckdb } from '../e2e/targets/duckdb.mjs';

const folder = scratchFolder();
const database = duckdb.create(`${fixture}
  CREATE TABLE secret AS SELECT 4711 AS pin;
  CREATE SCHEMA other; CREATE TABLE other.t (pin INT); COMMENT ON TABLE other.t IS 'Elsewhere';
  CREATE MACRO twice(n) AS n * 2; CREATE MACRO other.thrice(n) AS n * 3; CREATE MACRO pins() AS TABLE FROM secret;
  COPY t TO '${folder}/t.parquet'; COPY t TO '${folder}/t.csv.gz'; COPY t TO '${folder}/t.json';
  COPY (SELECT id, id % 2 AS odd FROM t) TO '${folder}/parts' (FORMAT parquet, PARTITION_BY odd);`);
const using = (settings, use) => withGateway({ sources: { db: { url: database.url, ...settings } } }, use);
const cells = async (gateway, sql, more) => JSON.parse(await gateway.csv(sql, { format: 'json', ...more }));

it('gives exact values and the names of their types, whatever the time zone of the host', () =>
  using({}, async (gateway) => {
    const samples = [
      ['170141183460469231731687303715884105727::HUGEINT', 'HUGEINT', '170141183460469231731687303715884105727'],
      ['12345678901234567890.0123456789', 'DECIMAL(30,10)', '12345678901234567890.0123456789'],
      ['0.1::DOUBLE + 0.2', 'DOUBLE', 0.30000000000000004],
      ["'nan'::DOUBLE", 'DOUBLE', 'nan'],
      ["TIMESTAMPTZ '2024-03-10 02:30:00.000001+05'", 'TIMESTAMP WITH TIME ZONE', '2024-03-09 21:30:00.000001+00'],
      ["INTERVAL '14 months 3 days 1 second'", 'INTERVAL', '1 year 2 months 3 days 00:00:01'],
      ["{'a': [1, NULL], 'b': 'x, y'}", 'STRUCT(a INTEGER[], b VARCHAR)', "{'a': [1, NULL], 'b': 'x, y'}"],
      ["unhex('00ff')", 'BLOB', '\\x00ff'],
      ['true', 'BOOLEAN', true],
    ];
    const { columns, rows } = await cells(gateway, `SELECT ${samples.map(([sql]) => sql)}`);
    assert.deepEqual(samples.map(([sql], i) => [sql, columns[i].type, rows[0][i]]), samples);
    assert.equal(await gateway.csv('SELECT ? + 0.2 AS n, ? AS yes', { params: [0.1, true] }), 'n,yes\n0.3,true\n');
  }));

it('takes its options from the URL, and refuses others', async () => {
  await using({ url: 'duckdb://:memory:?time_zone=Asia/Tokyo&threads=1' }, async (gateway) => {
    const sql = "SELECT TIMESTAMPTZ '2024-01-01 00:00:00+00' AS t, current_setting('threads') AS n";
    assert.equal(await gateway.csv(sql), 't,n\n2024-01-01 09:00:00+09,1\n');
  });
  for (const [url, cause] of [
    ['duckdb://:memory:?enable_external_access=true', /is not one of/],
    ['duckdb://:memory:?memory_limit=lots', /'lots' for memory_limit/],
    [`duckdb://${folder}/missing.duckdb`, /missing.duckdb: No such file/],
  ]) {
    assert.match(sluice(['call', url, 'run_query', '{"sql": "SELECT 1"}']).stderr, cause);
  }
});

it('serves a file that is given as the target', () => {
  assert.equal(sluice(['call', database.file, 'run_query', '{"sql": "SELECT count(*) AS n FROM t"}']).stdout, 'n\n10\n');
});

it('queries the files in data_dirs, and not the database file beside them', () =>
  using({ data_dirs: [folder, path.dirname(database.file)] }, async (gateway) => {
    for (const from of ["'t.parquet'", '"t.parquet"', "'t.csv.gz' AS c", "read_json('t.json')", `read_parquet(['${folder}/t.parquet'])`,
      "read_csv('t.csv.gz', header = true, columns = {'id': 'INT', 'v': 'TEXT'})", "read_parquet('parts/*/*.parquet', hive_partitioning => true)"]) {
      assert.equal(await gateway.csv(`SELECT sum(id) AS n FROM ${from}`), 'n\n55\n');
    }
    assert.equal(await gateway.csv('SELECT count(*) AS n FROM read_parquet(?)', { params: ['t.parquet'] }), 'n\n10\n');
    assert.deepEqual((await gateway.rows('run_query', { sql: "DESCRIBE 't.parquet'" })).map((row) => row.column_name), ['id', 'v']);
    assert.match(await gateway.refusal('QUERY_FAILED', "FROM read_blob('test.duckdb')"), /not a file in this source's data_dirs/);
    fs.writeFileSync(path.join(folder, 'New Größe.csv'), '\ufeffn\r\n8\r\n');
    assert.equal(await gateway.csv("FROM 'New Größe.csv'"), 'n\n8\n');
  }));

it("refuses a user's macros however they are called, unless they are allowed", async () => {
  const calls = ['SELECT twice(1)', 'SELECT id.twice() FROM t', 'SELECT t.id.twice() FROM t', 'SELECT (1).TWICE()', 'SELECT test.twice(1)',
    'SELECT test.main."Twice"(1)', 'SELECT other.thrice(1)', 'SELECT test.other.thrice(1)', 'FROM pins()', 'FROM test.pins()', 'SELECT [twice(x) FOR x IN [1]]'];
  await using({}, async (gateway) => {
    for (const sql of calls) assert.match(await gateway.refusal('SQL_BLOCKED', sql), /user-defined/);
  });
  await using({ allow_functions: ['twice', 'pins', 'other.*'] }, async (gateway) => {
    for (const sql of calls) await gateway.query(sql);
  });
});

it('lets nothing read around a list of tables', () =>
  using({ tables: ['t'], data_dirs: [folder], allow_functions: ['*'] }, async (gateway) => {
    const shadow = 'WITH secret AS (SELECT 1 AS pin)';
    for (const sql of [`${shadow} PIVOT secret ON pin`, `${shadow}, z AS (FROM secret) FROM (PIVOT z ON pin)`, `${shadow}, z AS (PIVOT secret ON pin) FROM z`,
      `FROM (${shadow} PIVOT secret ON pin)`, `${shadow} SELECT (SELECT p FROM (PIVOT secret ON pin) p)`,
      `${shadow} PIVOT (FROM secret, secret s SELECT secret.pin AS a, s.pin AS b) ON a, b`, `${shadow} FROM (SUMMARIZE secret)`,
      `${shadow} FROM (SUMMARIZE PIVOT secret ON pin)`, `${shadow} SELECT 1 AS n UNION ALL BY NAME (PIVOT secret ON pin)`]) {
      assert.doesNotMatch(await gateway.csv(sql), /4711/, sql);
    }
    for (const sql of ['FROM T', 'FROM test.main.t', 'DESCRIBE t', 'SUMMARIZE t', 'FROM t, range(2), unnest([1])', 'SELECT histogram(id) FROM t',
      'WITH RECURSIVE secret(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM secret WHERE n < 3) FROM secret']) {
      await gateway.query(sql);
    }
    for (const sql of ['FROM secret', "FROM 'secret'", 'FROM other.t', 'FROM test.secret', 'DESCRIBE secret', "SUMMARIZE 'secret'", 'SHOW secret',
      'SHOW TABLES', 'DESCRIBE', 'FROM (SUMMARIZE secret)', 'FROM histogram(secret, pin)', "FROM pragma_storage_info('secret')",
      "FROM duckdb_table_sample('secret')", 'FROM duckdb_columns()', 'FROM duckdb_columns', 'FROM pins()', "FROM 't.parquet'", "FROM read_parquet('t.parquet')",
      'PIVOT secret ON pin', 'PIVOT t ON id IN (FROM secret)', 'FROM t: secret', 'FROM range((FROM secret))',
      `${shadow} FROM (PIVOT t ON id IN (FROM secret))`, `${shadow} FROM t PIVOT (count(*) FOR id IN (FROM secret))`,
      `${shadow} FROM (WITH z AS (FROM secret) PIVOT z ON pin)`, 'WITH RECURSIVE secret(pin) AS (SELECT 1 UNION (PIVOT secret ON pin)) FROM secret',
      'WITH RECURSIVE secret AS (FROM secret) FROM secret', 'WITH RECURSIVE secret AS (FROM secret UNION ALL SELECT 1 WHERE false) FROM secret',
      'WITH RECURSIVE secret AS (SELECT 1 AS pin UNION ALL BY NAME FROM secret) FROM secret', 'WITH a AS (FROM secret), secret AS (SELECT 1) FROM a']) {
      await gateway.refusal('ACCESS_DENIED', sql);
    }
    for (const sql of ["FROM query_table('secret')", "FROM query('FROM secret')", "SELECT json_serialize_plan('FROM secret')"]) {
      await gateway.refusal('SQL_BLOCKED', sql);
    }
  }));
