import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';

import { fixture } from '../e2e/support/engines.mjs';
import { settingsFile, sluice, start, withGateway } from '../e2e/support/gateway.mjs';
import { scratchFile, scratchFolder } from '../e2e/support/scratch.mjs';
import { jdbc } from '../e2e/targets/bridges.mjs';
import { h2, hsqldb, jars } from './engines.mjs';
import { testPostgres } from './postgres.mjs';

const check = (sources, options) => sluice(['check', settingsFile({ sources })], options);
const inMemory = { url: 'jdbc:h2:mem:', driver_path: `${jars}/h2.jar` };

testPostgres(jdbc('postgresql', 'postgresql.jar', 'org.postgresql.Driver'));

for (const engine of [h2, hsqldb]) {
  it(`gives the exact values of ${engine.flavour()}, and lets nothing change it`, async () => {
    const database = engine.create(`${fixture} CREATE SEQUENCE counter START WITH 1;
      CREATE TABLE odd (big BIGINT, d DECIMAL(30, 10), f DOUBLE, yes BOOLEAN, born DATE, gap TIMESTAMP(9), zoned TIMESTAMP(6) WITH TIME ZONE,
        bytes VARBINARY(9), lob BLOB, body CLOB, nothing VARCHAR(9), id UUID, list INT ARRAY);
      INSERT INTO odd VALUES (-9223372036854775807, 12345678901234567890.0123456789, 0.30000000000000004e0, TRUE, DATE '1500-03-01',
        TIMESTAMP '2024-09-29 03:00:00.123456789', CAST('2024-03-31 01:30:00.123456+05:45' AS TIMESTAMP(6) WITH TIME ZONE), X'00ff', X'', '雪😀', '',
        'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', ARRAY[1, NULL]);
      INSERT INTO odd (big) VALUES (1)`);
    const folder = scratchFolder();
    await withGateway({ sources: { db: database.settings } }, async (gateway) => {
      const { rows } = JSON.parse(await gateway.csv('SELECT * FROM odd ORDER BY big', { format: 'json' }));
      assert.deepEqual(rows, [
        ['-9223372036854775807', '12345678901234567890.0123456789', 0.30000000000000004, true, '1500-03-01', '2024-09-29 03:00:00.123456789',
          `2024-03-31 01:30:00.123456+${engine === h2 ? '05' : '5'}:45`, '\\x00ff', '\\x', '雪😀', '', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11',
          engine === h2 ? '[1, null]' : 'ARRAY[1,NULL]'],
        [1, ...Array(12).fill(null)],
      ]);
      for (const sql of [
        'DROP TABLE t', 'SHUTDOWN', `SCRIPT TO '${folder}/a'`, `CALL CSVWRITE('${folder}/b', 'SELECT 1')`, `SELECT FILE_WRITE('x', '${folder}/c')`,
        "SELECT * FROM CSVREAD('/etc/hostname')", "SELECT LOAD_FILE('/etc/hostname') FROM t", 'SELECT * FROM OLD TABLE (DELETE FROM t)',
        'SELECT NEXT VALUE FOR counter FROM t', 'SELECT * FROM t FOR UPDATE', 'SELECT @a := 1', 'EXPLAIN ANALYZE DELETE FROM t',
        "SELECT 1 // '\n; DROP TABLE t -- '", "SELECT $$'$$; DROP TABLE t -- '",
      ]) {
        assert.match((await gateway.call('run_query', { sql })).text, /^\[(MCP_READ_ONLY|SQL_\w+|INVALID_\w+)\]/, sql);
      }
      await gateway.refusal('ACCESS_DENIED', 'SELECT * FROM information_schema.system_users');
      if (engine === h2) {
        assert.equal(await gateway.csv("SELECT x FROM system_range(1, 20) WHERE x REGEXP '^1' QUALIFY row_number() OVER (ORDER BY x) = 2"), 'X\n10\n');
      }
    });
    assert.equal(database.run('SELECT count(*) FROM t; VALUES (NEXT VALUE FOR counter)'), '10|\n1|');
    assert.deepEqual(fs.readdirSync(folder), []);
  });
}

it('serves H2 from a .prp file, writes nothing to its output, and leaves no file', async () => {
  const { url } = h2.create(fixture);
  const file = scratchFile('shop.prp', `Prefix=shop\r\nDriverClass=org.h2.Driver\r\nDriverPath=${jars}/h2.jar\r\nJdbcUrl=${url};USER=SA;TRACE_LEVEL_SYSTEM_OUT=3\r\nTables=t\r\n`);
  const gateway = await start(['serve', file, '--listen', '127.0.0.1:0']);
  assert.equal((await gateway.answer('shop_run_query', { sql: 'SELECT v FROM t WHERE id = 3' })).text, 'V\nv3\n');
  assert.deepEqual(fs.readdirSync('/tmp').filter((name) => fs.existsSync(`/tmp/${name}/${gateway.pid}`) && name.startsWith('hsperfdata')), []);
  await gateway.stop();
  assert.equal(gateway.output(), '');
  assert.deepEqual(fs.readdirSync(path.dirname(url.slice('jdbc:h2:'.length))), ['test.mv.db']);
});

it('gives each set of jars its own classes, from a jar, a folder or a list', () => {
  const folder = scratchFolder();
  fs.copyFileSync(`${jars}/h2.jar`, path.join(folder, 'H2.JAR'));
  const url = 'jdbc:h2:mem:shared';
  const sources = {
    maker: { ...inMemory, url: `${url};INIT=CREATE TABLE IF NOT EXISTS made (n INT)` },
    same: { ...inMemory, url },
    folder: { url, driver_path: folder },
    list: { url, driver_path: `${jars}/hsqldb.jar:${jars}/h2.jar` },
  };
  return withGateway({ sources }, async (gateway) => {
    const counts = [];
    for (const dataSource of Object.keys(sources)) counts.push((await gateway.rows('get_tables', { dataSource })).length);
    assert.deepEqual(counts, [1, 1, 0, 0]);
  });
});

it('says that Java is missing, and serves the other sources', () => {
  const { stdout, stderr } = check({ db: inMemory, other: { url: 'sqlite://:memory:' } }, { env: { JAVA_HOME: scratchFolder() } });
  assert.match(stdout + stderr, /Java is missing.*JAVA_HOME/);
  assert.match(stdout, /SQLite .* ok/);
});

it('names what is wrong with a login, and never its password', () => {
  const postgres = { driver_path: `${jars}/postgresql.jar`, driver_class: 'org.postgresql.Driver' };
  const wrong = [
    [{ url: 'jdbc:h2:mem:;PASSWORD=hunter2' }, /needs driver_path/],
    [{ ...inMemory, driver_path: `${scratchFolder()}/missing.jar` }, /cannot read .*missing\.jar/],
    [{ ...inMemory, driver_path: scratchFolder() }, /there is no jar in/],
    [{ ...inMemory, driver_class: 'org.h2.Drivr' }, /has the class org\.h2\.Drivr/],
    [{ ...inMemory, driver_class: 'java.lang.String' }, /is not a JDBC driver/],
    [{ ...inMemory, url: 'jdbc:other:x;password=hunter2' }, /declares a driver/],
    [{ ...inMemory, url: 'jdbc:h2:relative;PASSWORD=hunter2' }, /implicitly relative/],
    [{ ...postgres, url: 'jdbc:postgresql://127.0.0.1:x?password=hunter2' }, /Unable to parse URL/],
  ];
  const { status, stdout, stderr } = check(Object.fromEntries(wrong.map(([source], i) => [`db${i}`, source])));
  assert.equal(status, 1);
  for (const [, cause] of wrong) assert.match(stdout + stderr, cause);
  assert.doesNotMatch(stdout + stderr, /hunter2/);
});
