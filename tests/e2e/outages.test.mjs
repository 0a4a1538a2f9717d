// These tests stop and freeze servers, so they start their own.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { it } from 'node:test';

import { fixture, mariadb, psql, sqlite } from './support/engines.mjs';
import { withGateway } from './support/gateway.mjs';
import { atExit, eventually, root, run } from './support/scratch.mjs';

const folder = fs.mkdtempSync('/tmp/sluice.');
const servers = (action, ...names) => run([path.join(root, 'scripts/servers'), action, folder, ...names]);
atExit(() => fs.rmSync(folder, { recursive: true }));
atExit(() => servers('stop'));
servers('start', 'postgres-plain', 'mariadb-plain');
const urlOf = (name) => /_URL='(.*)'/.exec(fs.readFileSync(path.join(folder, `${name}.env`), 'utf8'))[1];
const local = { url: sqlite.create(fixture).url };

const status = async (gateway, route) => (await gateway.get(route)).status;
const recovers = (gateway, dataSource) => eventually(async () => !(await gateway.call('run_query', { dataSource, sql: 'SELECT 1' })).isError, 'recovery');

/** Passes bytes on to a server, except while `frozen`. */
async function relayTo(url) {
  const sockets = [];
  const relay = { frozen: false };
  const listener = net.createServer((near) => {
    const far = net.connect(Number(new URL(url).port), '127.0.0.1');
    for (const [from, to] of [[near, far], [far, near]]) {
      sockets.push(from);
      from.on('data', (bytes) => relay.frozen || to.write(bytes));
      from.on('close', () => to.destroy());
      from.on('error', () => {});
    }
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  relay.url = url.replace(`:${new URL(url).port}/`, `:${listener.address().port}/`);
  relay.close = () => [...sockets.map((socket) => socket.destroy()), listener.close()];
  return relay;
}

for (const name of ['postgres-plain', 'mariadb-plain']) {
  it(`starts while ${name} is down, serves the rest, and follows it through a restart`, () => {
    servers('stop', name);
    return withGateway({ sources: { main: { url: urlOf(name), required: true }, local } }, async (gateway) => {
      assert.deepEqual([await status(gateway, '/healthz'), await status(gateway, '/readyz')], [200, 503]);
      await gateway.query('SELECT 1', { dataSource: 'local' });
      await gateway.refusal('DATASOURCE_UNREACHABLE', 'SELECT 1', { dataSource: 'main' });
      await gateway.refusal('MCP_READ_ONLY', 'DELETE FROM t', { dataSource: 'main' });
      assert.deepEqual((await gateway.rows('list_sources')).map((row) => row.Status), ['unreachable', 'ok']);
      assert.equal((await gateway.send('resources/list')).result.resources.length, 1);

      servers('start', name);
      await eventually(async () => (await status(gateway, '/readyz')) === 200, 'ready with no call');
      servers('restart', name);
      await recovers(gateway, 'main');
      assert.ok(!gateway.log().includes(decodeURIComponent(new URL(urlOf(name)).password)));
    });
  });

  it(`gives up on a frozen ${name}, and comes back with it`, async () => {
    const relay = await relayTo(urlOf(name));
    await withGateway({ sources: { main: { url: relay.url, timeout: '300ms' } } }, async (gateway) => {
      await recovers(gateway, 'main');
      relay.frozen = true;
      assert.match((await gateway.call('run_query', { sql: 'SELECT 1' })).text, /^\[(QUERY_TIMEOUT|DATASOURCE_UNREACHABLE)\]/);
      await eventually(async () => (await status(gateway, '/readyz')) === 503, 'not ready');
      relay.frozen = false;
      await recovers(gateway, 'main');
    }).finally(relay.close);
  });
}

it("reads SQL as the server's sql_mode does, and is not cut short by its sql_select_limit", async () => {
  const url = urlOf('mariadb-plain');
  mariadb(url, "SET GLOBAL sql_mode = 'ORACLE,NO_BACKSLASH_ESCAPES', GLOBAL sql_select_limit = 1");
  await withGateway({ sources: { main: { url } } }, async (gateway) => {
    assert.equal(await gateway.csv(`SELECT 'a\\' || ? AS "b c" UNION SELECT 'd'`, { params: ['\\'] }), 'b c\na\\\\\nd\n');
    assert.match((await gateway.query('SELECT 1')).notes, /ORACLE is off/);
    await gateway.refusal('SQL_BLOCKED', "SELECT 'a\\', GET_LOCK('b', 0) -- '");
  });
});

it('keeps the settings from a superuser while one of them holds a password', async () => {
  const url = urlOf('postgres-plain');
  const readers = ['TABLE pg_settings', 'SHOW ALL', "SELECT current_setting('primary' || '_conninfo')", 'SELECT (pg_show_all_settings()).*'];
  await withGateway({ sources: { main: { url } } }, (gateway) => Promise.all(readers.map((sql) => gateway.query(sql))));
  psql(url, "ALTER SYSTEM SET primary_conninfo = 'password=hunter2'");
  servers('restart', 'postgres-plain');
  await withGateway({ sources: { main: { url } } }, async (gateway) => {
    for (const sql of readers) await gateway.refusal('ACCESS_DENIED', sql);
    await gateway.refusal('SQL_BLOCKED', 'SHOW primary_conninfo');
    await gateway.query('SHOW work_mem');
  });
});

it('is ready while any source is, and names only the scheme of a store that is not SQL', () => {
  const sources = { cache: { url: 'redis://:hunter2@cache.invalid' }, docs: { url: 'jdbc:mongodb://docs.invalid' }, odd: { url: 'odd://x' }, local };
  return withGateway({ sources }, async (gateway) => {
    await eventually(async () => (await status(gateway, '/readyz')) === 200, 'ready');
    for (const [dataSource, scheme] of [['cache', 'redis'], ['docs', 'mongodb']]) {
      const text = await gateway.refusal('NOT_A_SQL_DATASOURCE', 'SELECT 1', { dataSource });
      assert.ok(text.includes(`'${scheme}'`) && !/hunter2|invalid/.test(text + gateway.log()), text);
    }
    assert.match(await gateway.refusal('DATASOURCE_UNREACHABLE', 'SELECT 1', { dataSource: 'odd' }), /scheme 'odd'.*postgres.*sqlite/);
  });
});
