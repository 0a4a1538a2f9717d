import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import readline from 'node:readline';
import { finished } from 'node:stream/promises';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { fixture, mysql, postgres, psql, sqlite } from '../e2e/support/engines.mjs';
import { program, serve, settingsFile, sluice, usersWith, withGateway } from '../e2e/support/gateway.mjs';
import { eventually, scratchFolder } from '../e2e/support/scratch.mjs';

const databases = new Map([postgres, mysql, sqlite].map((engine) => [engine, engine.create(fixture)]));
const on = (engine, more) => ({ sources: { db: { url: databases.get(engine).url, max_rows: 2 } }, ...more });
const link = async (client, sql, more) => (await client.answer('export_query', { sql, ...more })).text;
const download = async (client, sql, more) => (await fetch(await link(client, sql, more))).text();
const at = (gateway, url) => new URL(new URL(url).pathname, gateway.url);

/** Resolves to a response of which nothing is read. */
const stalled = (url) => new Promise((resolve) => http.get(url, (response) => resolve(response.on('error', () => {}))).on('error', () => {}));

for (const [engine, database] of databases) {
  test(`${engine.name}: a download has every row, and a failure midway breaks it`, async () => {
    await withGateway(on(engine), async (gateway) => {
      const csv = await download(gateway, 'SELECT * FROM t WHERE id > ? AND v <> ? ORDER BY id', { params: [6, 'v9'] });
      assert.equal(csv, 'id,v\n7,v7\n8,v8\n10,v10\n');
      assert.equal(await download(gateway, 'SELECT * FROM t WHERE id < 0'), 'id,v\n');
      assert.equal(await download(gateway, 'SELECT * FROM t WHERE id < 0', { format: 'jsonl' }), '');

      // So short a response may break before its headers have been read.
      const failing = await link(gateway, engine.failsMidway);
      await assert.rejects(fetch(failing).then((response) => response.text()));

      await gateway.failure('MCP_READ_ONLY', 'export_query', { sql: 'DELETE FROM t' });
      await gateway.failure('QUERY_FAILED', 'export_query', { sql: 'SELECT nothing_so_named FROM t' });
    });
  });

  test(`${engine.name}: a reader that stalls holds one turn and little memory, and its leaving stops the statement`, async () => {
    await withGateway(on(engine, { export: { concurrency: 1 } }), async (gateway) => {
      const small = await link(gateway, 'SELECT 1 AS one');
      const response = await stalled(await link(gateway, engine.endless));
      const memory = gateway.peakMemory();
      const refused = await fetch(small);
      assert.deepEqual([refused.status, refused.headers.has('retry-after')], [429, true]);
      assert.equal(await gateway.csv('SELECT 1 AS one'), 'one\n1\n');
      await sleep(400);
      assert.ok(gateway.peakMemory() - memory < 20 << 20);

      response.destroy();
      await eventually(async () => (await (await fetch(small)).text()) === 'one\n1\n', 'the turn is free');
      if (database.running) await eventually(() => database.running('filler') === 0, 'the statement has stopped');
    });
  });
}

test("CSV is PostgreSQL's COPY byte for byte, and JSON Lines keeps every value", async () => {
  const wide = String.raw`SELECT n, '' AS "a,b", NULL AS "q""", E'x\r\n"y",\\.' AS t, ' é😀' AS u, n / 7.0 AS d, n % 2 = 0 AS b,
    '\x00ff'::bytea AS y, ARRAY['a b', NULL] AS r, 0.1::float8 * n AS f FROM generate_series(1, 5000) n`;
  await withGateway(on(postgres), async (gateway) => {
    for (const sql of [wide, String.raw`SELECT * FROM (VALUES ('\.'), (''), (NULL)) AS v ("\.")`]) {
      assert.equal(await download(gateway, sql), psql(databases.get(postgres).direct, `COPY (${sql}) TO STDOUT (FORMAT csv, HEADER)`));
    }
    const sql = String.raw`SELECT 1 AS a, 9007199254740993 AS a, 1.10 AS a_2, true AS a, NULL AS "n""", E'\n\\é' AS t, 'NaN'::real AS f`;
    assert.equal(
      await download(gateway, sql, { format: 'jsonl' }),
      String.raw`{"a":1,"a_3":"9007199254740993","a_2":1.10,"a_4":true,"n\"":null,"t":"\n\\é","f":"NaN"}` + '\n',
    );
  });
});

test('a URL is short, hides the statement, and cannot be altered', async () => {
  await withGateway(on(sqlite), async (gateway) => {
    const url = await link(gateway, `SELECT length('${'secret'.repeat(100_000)}') AS n`);
    assert.match(url, new RegExp(`^${new URL(gateway.url).origin}/exports/[\\w-]{40}\\.csv$`));
    const response = await fetch(url);
    assert.equal(await response.text(), 'n\n600000\n');
    assert.deepEqual(
      ['content-type', 'content-disposition', 'x-content-type-options', 'cache-control'].map((name) => response.headers.get(name)),
      ['text/csv; charset=utf-8', 'attachment; filename="db.csv"', 'nosniff', 'no-store'],
    );
    for (const place of [5, 20, 44]) {
      const altered = url.slice(0, -place) + (url.at(-place) === 'A' ? 'B' : 'A') + url.slice(1 - place);
      assert.equal((await fetch(altered)).status, 404);
    }
    assert.equal((await fetch(new URL('/exports/', url))).status, 404);
  });
});

test('a URL starts with the public address, and expires', async () => {
  const settings = on(sqlite, { server: { public_url: 'https://sluice.example.com/mcp' }, export: { url_lifetime: '100ms' } });
  await withGateway(settings, async (gateway) => {
    const url = await link(gateway, 'SELECT 1');
    assert.ok(url.startsWith('https://sluice.example.com/exports/'), url);
    await sleep(150);
    assert.equal((await fetch(at(gateway, url))).status, 410);
  });
});

test('a download is judged by the rights of its moment, in any process, and is audited', async () => {
  const server = { state_dir: scratchFolder() };
  const withGrant = (grant, users = { ann: ['r'] }, tools = ['*']) =>
    on(sqlite, { server, users: usersWith(users), roles: { r: { tools, sources: { db: grant } } } });
  let url;
  await withGateway(withGrant({ tables: ['t'] }), async (gateway) => {
    url = await link(gateway.as('ann'), 'SELECT v FROM t WHERE id < 4');
    await gateway.as('ann').failure('ACCESS_DENIED', 'export_query', { sql: 'SELECT * FROM sqlite_schema' });
  });
  await withGateway(withGrant({ tables: ['t'] }), async (gateway) => {
    assert.equal(await (await fetch(at(gateway, url))).text(), 'v\nv1\nv2\nv3\n');
    const rows = await gateway.as('ann').rows('history_search', { keyword: 'id < 4' });
    assert.ok(rows.some((row) => row.Rows === '3'), JSON.stringify(rows));
  });
  await withGateway(withGrant({ tables: ['t'], mask_columns: ['t.v'] }), async (gateway) => {
    assert.match(await (await fetch(at(gateway, url))).text(), /^v\n([^v\n]+\n){3}$/);
  });
  for (const settings of [withGrant({ tables: [] }), withGrant({ tables: ['t'] }, { bob: ['r'] }), withGrant({ tables: ['t'] }, undefined, ['run_query'])]) {
    await withGateway(settings, async (gateway) => assert.equal((await fetch(at(gateway, url))).status, 403));
  }
});

test("an export has its own time limit, which a stalled reader does not escape, in place of the source's", async () => {
  const settings = { sources: { db: { url: databases.get(postgres).url, timeout: '1s' } }, export: { timeout: '2s' } };
  await withGateway(settings, async (gateway) => {
    const urls = await Promise.all(['SELECT 1 AS one FROM pg_sleep(1.1)', postgres.endless].map((sql) => link(gateway, sql)));
    const response = await stalled(urls[1]);
    assert.equal(await (await fetch(urls[0])).text(), 'one\n1\n');
    await eventually(() => /export_query.*QUERY_TIMEOUT|QUERY_TIMEOUT.*export_query/.test(gateway.log()), 'the export times out');
    await assert.rejects(finished(response.resume()));
  });
});

test('shutting down breaks a download that is under way', async () => {
  const gateway = await serve(on(postgres));
  const response = await stalled(await link(gateway, postgres.endless));
  await gateway.stop();
  await assert.rejects(finished(response.resume()));
  await eventually(() => databases.get(postgres).running('filler') === 0, 'the statement has stopped');
});

test('sluice call streams to standard output', async () => {
  const command = (sql) => ['call', databases.get(sqlite).url, 'export_query', JSON.stringify({ sql })];
  const whole = sluice(command(`${sqlite.endless} LIMIT 30000`));
  assert.deepEqual([whole.status, whole.stdout.split('\n').length], [0, 30002]);
  assert.doesNotMatch(whole.stderr, /Exported|\r/);

  const failed = sluice(command(sqlite.failsMidway));
  assert.equal(failed.status, 1);
  assert.match(failed.stderr, /\[QUERY_FAILED\]/);

  const shell = (line) => spawnSync('script', ['-qec', line, '/dev/null'], { encoding: 'utf8', timeout: 60_000, env: { ...process.env, SHELL: '/bin/bash' } });
  const line = (sql) => [program, ...command(sql)].map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
  const cut = shell(`set -o pipefail; ${line(sqlite.endless)} | (sleep 1.5; head -2)`);
  assert.equal(cut.status, 0);
  assert.match(cut.stdout, /\r\d+ rows?, [\d.]+ MiB[^]*1,some text/);
  assert.doesNotMatch(cut.stdout, /\[CANCELLED\]/);
  assert.match(shell(`${line('SELECT * FROM t')} > /dev/null`).stdout, /Exported 10 rows/);

  const full = sluice(command('SELECT * FROM t'), { stdio: ['ignore', fs.openSync('/dev/full', 'w'), 'pipe'] });
  assert.equal(full.status, 1);
  assert.match(full.stderr, /No space left/);

  const unread = spawn(program, command(sqlite.endless));
  await once(unread.stdout, 'readable');
  unread.kill('SIGINT');
  assert.deepEqual(await once(unread, 'exit'), [1, null]);
});

test('over stdio an export is a private file, complete or absent', async () => {
  const state = scratchFolder();
  const folder = path.join(state, 'exports');
  fs.mkdirSync(folder);
  fs.writeFileSync(path.join(folder, 'old.csv'), '');
  fs.utimesSync(path.join(folder, 'old.csv'), 0, 0);

  const child = spawn(program, ['stdio', settingsFile(on(sqlite, { server: { state_dir: state } }))], { stdio: ['pipe', 'pipe', 'ignore'] });
  const replies = readline.createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (sql) =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'export_query', arguments: { sql } } })}\n`);
  const result = async () => JSON.parse((await replies.next()).value).result;
  try {
    send('SELECT id FROM t WHERE id < 4');
    const [{ text: file }, { text: note }] = (await result()).content;
    assert.equal(fs.readFileSync(file, 'utf8'), 'id\n1\n2\n3\n');
    assert.equal(fs.statSync(file).mode & 0o777, 0o600);
    assert.match(note, /3 rows/);
    send(sqlite.failsMidway);
    assert.equal((await result()).isError, true);
    assert.deepEqual(fs.readdirSync(folder), [path.basename(file)]);

    send(sqlite.slow);
    await eventually(() => fs.readdirSync(folder).length === 2, 'the export has begun');
  } finally {
    child.kill('SIGTERM');
    await once(child, 'exit');
  }
  assert.equal(fs.readdirSync(folder).length, 1);
});
