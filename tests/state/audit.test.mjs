import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import test from 'node:test';
import { promisify } from 'node:util';

import { fixture, sqlite } from '../e2e/support/engines.mjs';
import { program, settingsFile, sluice, withGateway } from '../e2e/support/gateway.mjs';
import { atExit, eventually, run, scratchFile, scratchFolder } from '../e2e/support/scratch.mjs';
import { inFolder, microseconds, onPostgres, plant, stores } from './stores.mjs';

const shop = sqlite.create(fixture);
const settingsWith = (store, more = {}) => ({ server: store.server, sources: { shop: { url: shop.url } }, ...more });
const query = (file, sql, options) => sluice(['call', file, 'run_query', JSON.stringify({ sql })], options);
const auditLines = (log) => log.split('\n').filter((line) => line.includes('[MCP-AUDIT]'));
const padded = (mark, bytes) => `SELECT '${mark}' -- ${'x'.repeat(bytes)}`;

for (const { name, create } of stores) {
  test(`${name}: each call has one line and one row, and no password`, async () => {
    const store = create();
    let gateway;
    await withGateway(settingsWith(store), async (started) => {
      gateway = started;
      await gateway.query('SELECT v\nFROM t WHERE id < 3');
      await eventually(() => auditLines(gateway.log()).length === 1, 'the line appears unasked');
      await gateway.answer('get_tables');
      await gateway.call('run_query', { sql: "ALTER USER app PASSWORD 'hunter2'" });
      await gateway.call('run_query', { sql: "SELECT v FROM t WHERE password = 'hunter2' 'hunter2'" });
      await gateway.refusal('DATASOURCE_NOT_FOUND', 'SELECT 1', { dataSource: 'postgres://app:hunter2@db/shop' });
      await gateway.call('run_query', { sql: 'SELECT \0 \x01 é' });
      await gateway.query(padded('long', 100_000));
    });
    const lines = auditLines(gateway.log());
    assert.equal(lines.length, 7);
    assert.match(
      lines[0],
      /^20\d\d-\S+Z info \[MCP-AUDIT\] caller=anonymous tool=run_query source=shop outcome=ok rows=2 duration_ms=\d+\.\d{3} sql="SELECT v\\nFROM t WHERE id < 3"$/,
    );
    assert.ok(Math.abs(Date.parse(lines[0].split(' ')[0]) - Date.now()) < 600_000, 'the time is in UTC');
    assert.match(lines[2], /outcome=(MCP_READ_ONLY|SQL_BLOCKED) .*PASSWORD '\*\*\*'/);
    assert.equal(store.count(), 7);
    assert.equal(store.count("tool = 'get_tables' AND source = 'shop' AND outcome = 'ok' AND sql IS NULL"), 1);
    assert.equal(store.count(String.raw`sql = 'SELECT \x00 \x01 é'`), 1);
    assert.equal(store.count("sql LIKE '%x [cut: 100017 bytes in all]' AND length(sql) < 33000"), 1);
    assert.doesNotMatch(gateway.log() + store.run('SELECT * FROM sluice_state_audit'), /hunter2/);
  });

  test(`${name}: processes that start together share one new database`, async () => {
    const store = create();
    const file = settingsFile(settingsWith(store));
    const calls = Array.from({ length: 8 }, (_, n) => promisify(execFile)(program, ['call', file, 'run_query', `{"sql": "SELECT ${n}"}`]));
    for (const { stderr } of await Promise.all(calls)) assert.match(stderr, /^\S+ info \[MCP-AUDIT\] caller=local .*\n$/);
    assert.equal(store.run('SELECT count(DISTINCT sql), count(*) FROM sluice_state_audit'), '8|8');

    store.run('INSERT INTO sluice_state_migrations VALUES (99, 0)');
    const { status, stderr } = query(file, 'SELECT 1');
    assert.equal(status, 0);
    assert.match(stderr, /schema has version 99.*\n.*1 entry was not stored/);
    assert.equal(store.count(), 8);
  });

  test(`${name}: the oldest entries go, by age and by size`, async () => {
    const store = create();
    const file = settingsFile(settingsWith(store, { audit: { max_age: '48h', max_size: '1MiB' } }));
    query(file, 'SELECT 0');
    const day = 86_400_000;
    plant(store, 10, { time: microseconds(Date.now() - 3 * day), sql: "'too old'" });
    plant(store, 10, { time: microseconds(Date.now() - day), sql: "'yesterday'" });
    query(file, 'SELECT 0');
    assert.deepEqual([store.count("sql = 'too old'"), store.count("sql = 'yesterday'")], [0, 10]);

    plant(store, 10_000, { time: `${microseconds(Date.now() - 60_000)} + n`, sql: `n || ' ${'x'.repeat(200)}'` });
    await withGateway(settingsWith(store, { audit: { max_size: '1MiB' } }), async (gateway) => {
      await gateway.query('SELECT 1');
      await eventually(() => store.count() < 4000, 'the trail fits');
    });
    assert.ok(store.count() > 2000, 'no more goes than must');
    assert.deepEqual([store.count("sql = 'yesterday'"), store.count("sql LIKE '10000 %'")], [0, 1]);
  });
}

test('a JSON line is all JSON', () => {
  const { stderr } = query(settingsFile(settingsWith(inFolder(), { audit: { log_format: 'json' } })), 'SELECT "v" FROM t');
  const { time, duration_ms: duration, ...rest } = JSON.parse(stderr);
  assert.ok(Date.parse(time) > 0 && duration > 0);
  const expected = { caller: 'local', tool: 'run_query', source: 'shop', outcome: 'ok', rows: 10, sql: 'SELECT "v" FROM t' };
  assert.deepEqual(rest, { tag: '[MCP-AUDIT]', ...expected });
});

test("the default folder is the user's, and is private", () => {
  const home = scratchFolder();
  query(shop.file, 'SELECT 1', { env: { HOME: home, XDG_STATE_HOME: '' } });
  const store = inFolder(path.join(home, '.local/state/sluice'));
  assert.deepEqual([store.folder, store.file].map((name) => fs.statSync(name).mode & 0o777), [0o700, 0o600]);
  assert.equal(store.count(), 1);
});

test('without a folder to write, reads work and the fault is reported', () => {
  const { status, stdout, stderr } = query(shop.file, 'SELECT 7 AS n', { env: { XDG_STATE_HOME: scratchFile('a file', '') } });
  assert.deepEqual([status, stdout], [0, 'n\n7\n']);
  assert.match(stderr, /\[MCP-AUDIT\][^]*cannot create .*Set state_dir[^]*1 entry was not stored/);
});

test('a database that cannot hold every character is refused', () => {
  const store = onPostgres("ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0");
  assert.match(query(settingsFile(settingsWith(store)), 'SELECT 1').stderr, /its encoding is LATIN1/);
});

test('the file stops growing', async () => {
  const store = inFolder();
  await withGateway(settingsWith(store, { audit: { max_size: '1MiB' } }), async (gateway) => {
    for (let n = 0; n < 120; n++) {
      await gateway.query(padded(n, 30_000));
      if (n % 5 === 0) await gateway.answer('history_search', { keyword: 'wait for the rows' });
    }
  });
  assert.ok(fs.statSync(store.file).size < 2 << 20, `${fs.statSync(store.file).size} bytes`);
  assert.equal(store.count("sql LIKE 'SELECT ''119''%'"), 1);
});

test('a full disk is reported and survived, and a loss is counted', async () => {
  const store = inFolder();
  let calls = 2;
  await withGateway(settingsWith(store, { audit: { max_size: '6MiB' } }), async (gateway) => {
    await gateway.answer('history_search');
    const limitFiles = (bytes) => run(['prlimit', `--pid=${gateway.pid}`, `--fsize=${bytes}:`]);
    const flood = async (count) => {
      calls += count;
      const next = async () => {
        while (count-- > 0) await gateway.query(padded(count, 32_000));
      };
      await Promise.all([next(), next(), next(), next()]);
    };

    limitFiles(1024);
    await flood(10);
    await eventually(() => /error audit: entries wait in memory.*disk/.test(gateway.log()), 'it is reported');
    assert.match((await gateway.answer('history_search')).notes, /latest calls are missing/);
    await flood(260);
    // The bound is looked at before each batch, and the last may have been a large one.
    await eventually(() => flood(1).then(() => gateway.log().includes('the backlog is full')), 'the bound is passed');

    limitFiles('unlimited');
    await eventually(() => /being stored again/.test(gateway.log()), 'it recovers');
  });
  const lost = Number(store.run("SELECT sum(row_count) FROM sluice_state_audit WHERE outcome = 'LOST'"));
  assert.ok(lost > 0);
  // Some rows have been pruned since, but their ids were counted out.
  const stored = Number(store.run('SELECT max(id) FROM sluice_state_audit')) - store.count("outcome = 'LOST'");
  assert.equal(stored + lost, calls);
  assert.equal(store.run('PRAGMA integrity_check'), 'ok');
});

test('entries outlast a removed file and lost connections', async () => {
  const [folder, server] = [inFolder(), onPostgres()];
  for (const [store, disturb] of [[folder, () => fs.rmSync(folder.folder, { recursive: true })], [server, server.disconnectAll]]) {
    await withGateway(settingsWith(store), async (gateway) => {
      await gateway.query("SELECT 'before'");
      await gateway.answer('history_search');
      disturb();
      await gateway.query("SELECT 'after'");
    });
    assert.equal(store.count("sql = 'SELECT ''after'''"), 1);
  }
});

test('a log that nobody reads stalls neither calls nor rows', async () => {
  const store = inFolder();
  const child = spawn(program, ['stdio', settingsFile(settingsWith(store))]);
  atExit(() => child.kill('SIGKILL'));
  const replies = readline.createInterface(child.stdout)[Symbol.asyncIterator]();
  for (let id = 1; id <= 200; id++) {
    const params = { name: 'run_query', arguments: { sql: padded(id, 7000) } };
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params })}\n`);
    assert.ok(JSON.parse((await replies.next()).value).result);
  }
  await eventually(() => fs.existsSync(`${store.file}-wal`) && store.count() === 200, 'the rows are stored');
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  await eventually(() => auditLines(log).length === 200, 'the lines were kept');
  child.stdin.end();
  assert.deepEqual(await once(child, 'close'), [0, null]);
});
