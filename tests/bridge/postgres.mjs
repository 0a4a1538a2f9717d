// What both bridges must do on PostgreSQL, beyond the end-to-end suites.
import assert from 'node:assert/strict';
import { it } from 'node:test';

import { newName, postgres, psql } from '../e2e/support/engines.mjs';
import { parseCsv, withGateway } from '../e2e/support/gateway.mjs';
import { atExit, required } from '../e2e/support/scratch.mjs';

export function testPostgres(source) {
  const role = newName();
  const password = ' a};{b=%41+"\'&é ';
  const server = required('SLUICE_TEST_POSTGRES_DIRECT_URL');
  psql(server, `CREATE ROLE ${role} LOGIN PASSWORD $$${password}$$`);
  atExit(() => psql(server, `DROP ROLE ${role}`));
  const database = postgres.create('');
  database.run(`ALTER DATABASE ${database.name} SET TimeZone = 'Asia/Kathmandu'`);

  it("logs in with any password, and gives what psql gives for statements that confuse a library's lexer", () =>
    withGateway({ sources: { db: { ...source(database), user: role, password, max_rows: 5000, max_bytes: '8MiB' } } }, async (gateway) => {
      for (const sql of [
        "SELECT '{d ''2024-01-01''}' AS a, '{fn now()}?;' AS b",
        "SELECT 1 AS a$b$, '$b$ {fn now()} ? ;' AS c",
        "SELECT 'a' LIKE'a\\' AS a, '? {' AS b WHERE false",
        "SELECT E'a'\n'\\'; ? {' AS a, $x$ $$ ' ? $x$ AS b, N'\\' AS c, U&'\\00e9' AS d, B'10' AS e",
        "SELECT 1 AS a -- ' ?\r, 2 /* /* ? */ ' */ AS \"?{\"\"\"",
        `SELECT '{"a": 1}'::jsonb ? 'a' AS a, '{}'::jsonb @? '$.b' AS b, '雪😀\\' AS c`,
        "SELECT 'a'::tsvector @@identity AS a FROM CAST('a' AS tsquery) identity",
        "SELECT timestamptz '2024-03-31 01:30:00.5+02' AS t",
        "SELECT n, repeat('😀\"', n % 700) AS long FROM generate_series(1, 2500) n",
        'SELECT FROM generate_series(1, 2)',
      ]) {
        assert.equal(await gateway.csv(sql), psql(database.direct, `COPY (${sql}) TO STDOUT (FORMAT csv, HEADER)`), sql);
      }
      assert.match(await gateway.csv("EXPLAIN SELECT '{}'::jsonb ? 'a'"), /^QUERY PLAN\nResult/);
      const { columns } = JSON.parse(await gateway.csv("SELECT '{}'::jsonb ? 'a', point(1, 2)", { format: 'json' }));
      assert.deepEqual(columns.map(({ type }) => type), ['boolean', 'point']);
      assert.deepEqual(parseCsv(await gateway.csv('SELECT current_user AS u')), [{ u: role }]);
    }));
}
