import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';

import { fixture, mariadb, mysql, newName, postgres, sqlite } from '../e2e/support/engines.mjs';
import { settingsFile, sluice, withGateway } from '../e2e/support/gateway.mjs';
import { atExit, required, scratchFile, scratchFolder } from '../e2e/support/scratch.mjs';
import { odbc, targets } from '../e2e/targets/bridges.mjs';
import { testPostgres } from './postgres.mjs';

const using = (source, use) => withGateway({ sources: { db: source } }, use);
const check = (source, options) => sluice(['check', settingsFile({ sources: { db: source } })], options);

testPostgres(odbc('PostgreSQL Unicode'));

it("keeps all of Unicode through PostgreSQL's ANSI driver", () =>
  using(odbc('PostgreSQL ANSI')(postgres.create('')), async (gateway) => {
    assert.equal(await gateway.csv('SELECT \'雪😀\' AS "é", length(\'雪😀\') AS n'), 'é,n\n雪😀,2\n');
  }));

it('serves an unknown engine by its catalog calls', () => {
  const database = postgres.create(`${fixture} CREATE TABLE a_b (x numeric(9, 2) UNIQUE, owner int REFERENCES t); CREATE TABLE axb (y int);
    CREATE FUNCTION writes() RETURNS int LANGUAGE sql AS 'DELETE FROM t RETURNING id'; CREATE VIEW writing AS SELECT writes();`);
  // With this option the driver calls its engine SQL Server.
  return using({ ...odbc('PostgreSQL Unicode', 'AB=2')(database), tables: ['t', 'a_b', 'writing'] }, async (gateway) => {
    assert.deepEqual((await gateway.rows('get_tables')).map((row) => [row.Table, row.Kind]), [['a_b', 'table'], ['t', 'table'], ['writing', 'view']]);
    assert.match((await gateway.rows('list_sources'))[0].Engine, /SQL Server/);
    const columns = (await gateway.rows('get_columns', { table: 'a_b' })).map((row) => [row.Column, row.DataType, row.Key]);
    assert.deepEqual(columns, [['x', 'numeric(9,2)', 'UNIQUE'], ['owner', 'int4', 'FK t.id']]);
    await gateway.refusal('ACCESS_DENIED', 'SELECT * FROM axb');

    const sql = "SELECT id, repeat('雪😀', 400) AS long, CAST(? AS numeric) AS n, nullif(v, 'v2') AS v FROM T WHERE id = ? AND v <> ? AND ?";
    assert.equal(await gateway.csv(sql, { params: [0.25, 2, '😀', true] }), `id,long,n,v\n2,${'雪😀'.repeat(400)},0.25,\n`);
    await gateway.call('run_query', { sql: 'SELECT * FROM writing' });
    assert.equal(database.run('SELECT count(*) FROM t'), '10');
  });
});

it("logs in to MariaDB with any password, and holds only a page of a result with a LIMIT of its own", () => {
  const [user, password, server] = [newName(), 'a};{b=%41+', required('SLUICE_TEST_MYSQL_URL')];
  const database = mysql.create(fixture);
  mariadb(server, `CREATE USER ${user} IDENTIFIED BY '${password}'; GRANT SELECT ON ${database.name}.* TO ${user}`);
  atExit(() => mariadb(server, `DROP USER ${user}`));
  const { source } = targets.find(({ name }) => name === 'odbc_mysql');
  return using({ ...source(database), user, password, max_rows: 2 }, async (gateway) => {
    for (const limit of ['LIMIT 999999999', 'limit 1,999999999', 'LIMIT 999999999 OFFSET 1;']) {
      assert.match((await gateway.query(`${mysql.endless} ${limit}`)).notes, /offset: 2/);
    }
    assert.equal(await gateway.csv('SELECT id FROM t ORDER BY id LIMIT 7, 100'), 'id\n8\n9\n');
    assert.equal(await gateway.csv('SELECT 1 AS a, 500'), 'a,500\n1,500\n');
    assert.equal(await gateway.csv("SELECT '{d ''2024-01-01''} \\' ? ;' AS a -- ' ; ?"), "a\n{d '2024-01-01'} ' ? ;\n");
  });
});

it("keeps SQLite's driver from the gateway's files, even when every function is allowed", () => {
  const folder = scratchFolder();
  return using({ url: `odbc:Driver=SQLite3;Database=${sqlite.create('').file}`, allow_functions: ['*'] }, async (gateway) => {
    await gateway.refusal('MCP_READ_ONLY', `SELECT "Blob_Export"(x'41', '${folder}/made')`);
    assert.deepEqual(fs.readdirSync(folder), []);
  });
});

it('finds a DSN, and streams from it', () => {
  const ini = scratchFile('odbc.ini', `[shop]\nDriver = SQLite3\nDatabase = ${sqlite.create('').file}\n`);
  const { stdout, stderr } = sluice(['call', 'odbc:DSN=shop', 'run_query', JSON.stringify({ sql: sqlite.endless, maxRows: 1 })], { env: { ODBCINI: ini } });
  assert.match(stdout, /^n,filler\n1,some text\n/, stderr);
});

it('names what is wrong with a login, and never its password', () => {
  const missing = path.join(scratchFolder(), 'missing.db');
  const { url } = odbc('PostgreSQL Unicode')(postgres.create(''));
  for (const [wrong, cause] of [
    [`${url};UID=nobody;PWD={hunter2;x}`, /password authentication failed/],
    [`${url};UID=nobody`, /no password|lacks something/],
    ['odbc:Driver=Nothing;PWD=hunter2', /Can't open lib 'Nothing'/],
    ['odbc:DSN=nothing;PWD=hunter2', /Data source name not found/],
    ['odbc:Driver=SQLite3;PWD=a;hunter2', /not of the form/],
    ['odbc:Driver=SQLite3;PWD={hunter2', /not closed/],
    [`odbc:Driver=SQLite3;Database=${missing}`, /connect failed/],
  ]) {
    const { status, stdout, stderr } = check({ url: wrong });
    assert.equal(status, 1);
    assert.match(stdout + stderr, cause);
    assert.doesNotMatch(stdout + stderr, /hunter2/);
  }
  assert.ok(!fs.existsSync(missing));
});
