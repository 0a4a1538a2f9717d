import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';

import { fixture, postgres, sqlite } from '../e2e/support/engines.mjs';
import { program, settingsFile, start, toml, usersWith } from '../e2e/support/gateway.mjs';
import { eventually, scratchFolder } from '../e2e/support/scratch.mjs';
import { clients } from '../support/clients.mjs';

const db = { url: sqlite.create(fixture).url };
const toolsOf = async (client) => (await client.send('tools/list')).result.tools.map(({ name }) => name);

/** Runs `use(gateway, after)`. `after(change)` makes a change, and waits until it has been read. */
async function withFile(file, use) {
  const gateway = await start(['serve', file, '--listen', '127.0.0.1:0']);
  const readings = () => gateway.log().match(/ reloaded/g)?.length ?? 0;
  const after = async (change) => {
    const before = readings();
    if (typeof change === 'function') change();
    else fs.writeFileSync(file, toml(change));
    await eventually(() => readings() > before, 'the settings are read again');
  };
  try {
    await use(gateway, after);
  } finally {
    await gateway.stop();
  }
}

it('switches a tool off for a client that remembers it, and runs none of it', () =>
  withFile(settingsFile({ sources: { db } }), async (gateway, after) => {
    await gateway.query('SELECT 1');
    await after({ server: { disabled_tools: ['run_query'] }, sources: { db } });
    assert.ok(!(await toolsOf(gateway)).includes('run_query'));
    await gateway.failure('TOOL_DISABLED', 'run_query', { sql: 5, other: true });
    await gateway.answer('get_tables');
    await after({ server: { disabled_tools: ['*'] }, sources: { db } });
    assert.deepEqual(await toolsOf(gateway), []);
    await after({ sources: { db } });
    await gateway.query('SELECT 1');
  }));

it('sees a rename, a swapped link, a changed .env and SIGHUP', async () => {
  const folder = scratchFolder();
  const at = (...parts) => path.join(folder, ...parts);
  const described = (description) => toml({ sources: { db: { ...db, description } } });
  // As Kubernetes mounts a ConfigMap.
  const publish = (version) => {
    fs.mkdirSync(at(version));
    fs.writeFileSync(at(version, 'sluice.toml'), described(version));
    fs.symlinkSync(version, at('..next'));
    fs.renameSync(at('..next'), at('..data'));
  };
  publish('first');
  fs.symlinkSync('..data/sluice.toml', at('sluice.toml'));

  await withFile(at('sluice.toml'), async (gateway, after) => {
    const description = async () => (await gateway.rows('list_sources'))[0].Description;
    await after(() => publish('other'));
    assert.equal(await description(), 'other');
    await after(() => {
      fs.writeFileSync(at('new'), `\uFEFF${described('${ABOUT:-renamed}').replaceAll('\n', '\r\n')}`);
      fs.renameSync(at('new'), at('sluice.toml'));
    });
    assert.equal(await description(), 'renamed');
    await after(() => fs.writeFileSync(at('.env'), 'ABOUT=from the side\n'));
    assert.equal(await description(), 'from the side');
    await after(() => process.kill(gateway.pid, 'SIGHUP'));
    assert.equal(await description(), 'from the side');
  });
});

it('keeps the old settings while the file is broken or gone', () => {
  const file = settingsFile({ sources: { db } });
  return withFile(file, async (gateway, after) => {
    const broken = [
      [() => fs.writeFileSync(file, '[sources.db\npassword = hunter2'), /not valid TOML/],
      [{ sources: { db: { ...db, max_row: 1 } } }, /max_row: unknown key; did you mean max_rows/],
      [{ server: { disabled_tools: ['run_qeury'] }, sources: { db } }, /did you mean run_query/],
      [{ sources: { db }, tools: { bad: { sql: 'SELECT :a' } } }, /no params\.a/],
      [() => fs.rmSync(file), /No such file/],
    ];
    for (const [change, complaint] of broken) {
      await after(change);
      await eventually(() => complaint.test(gateway.log()), `${complaint} is logged`);
      assert.equal(await gateway.csv('SELECT count(*) AS n FROM t'), 'n\n10\n');
    }
    assert.doesNotMatch(gateway.log(), /hunter2/);
    await after({ server: { threads: 2 }, sources: { db: { ...db, max_rows: 1 } } });
    assert.equal(await gateway.csv('SELECT id FROM t ORDER BY id'), 'id\n1\n');
    await eventually(() => /a change of threads takes a restart/.test(gateway.log()), 'it says what waits');
  });
});

it('applies users and roles, and never opens up by losing the last user', () =>
  withFile(settingsFile({ sources: { db } }), async (gateway, after) => {
    const status = async (client) => (await client.get('/mcp')).status;
    const roles = (tools) => ({ reader: { tools, sources: { db: { tables: ['t'] } } } });
    await after({ sources: { db }, users: usersWith({ one: ['reader'] }), roles: roles(['run_query']) });
    assert.equal(await status(gateway), 401);
    assert.deepEqual(await toolsOf(gateway.as('one')), ['run_query']);
    await after({ sources: { db }, users: usersWith({ two: ['reader'] }), roles: roles(['get_tables']) });
    assert.equal(await status(gateway.as('one')), 401);
    assert.deepEqual(await toolsOf(gateway.as('two')), ['get_tables']);
    for (const description of ['no users', 'still none']) {
      await after({ sources: { db: { ...db, description } } });
      assert.deepEqual([await status(gateway), await status(gateway.as('two'))], [401, 401]);
    }
    await after({ server: { allow_anonymous: true }, sources: { db } });
    await gateway.query('SELECT 1');
  }));

it('keeps a pool that has not changed, and closes an old one after its last call', async () => {
  const [kept, dropped] = [postgres.create(fixture), postgres.create(fixture)];
  const connections = () => dropped.run('SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()');
  const source = ({ direct }, more) => ({ url: direct, pool_size: 1, ...more });
  await withFile(settingsFile({ sources: { kept: source(kept), dropped: source(dropped) } }), async (gateway, after) => {
    const backend = () => gateway.csv('SELECT pg_backend_pid()', { dataSource: 'kept' });
    const before = await backend();
    const running = gateway.csv('SELECT 1 AS n FROM pg_sleep(1.5)', { dataSource: 'dropped' });
    await eventually(() => dropped.running('pg_sleep') === 1, 'it runs');
    const waiting = gateway.csv('SELECT 2 AS n', { dataSource: 'dropped' });

    await after({ sources: { kept: source(kept, { tables: ['t'], max_rows: 5 }), added: db } });
    await gateway.refusal('DATASOURCE_NOT_FOUND', 'SELECT 1', { dataSource: 'dropped' });
    await gateway.query('SELECT 1', { dataSource: 'added' });
    assert.deepEqual([await running, await waiting], ['n\n1\n', 'n\n2\n']);
    await eventually(() => connections() === '0', 'the old pool closes');
    await after({ sources: { kept: source(kept), added: db } });
    assert.equal(await backend(), before);
  });
});

it('fails no call while pools are replaced under load', () =>
  withFile(settingsFile({ sources: { db } }), async (gateway, after) => {
    let reloading = true;
    const load = Array.from({ length: 8 }, async (_, n) => {
      while (reloading) assert.equal(await gateway.csv('SELECT ? AS n', { params: [n] }), `n\n${n}\n`);
    });
    for (const pool_size of [1, 2, 3]) await after({ sources: { db: { ...db, pool_size } } });
    reloading = false;
    await Promise.all(load);
  }));

it('tells every client that the tools have changed, on HTTP and stdio', () => {
  const file = settingsFile({ sources: { db } });
  return withFile(file, async (gateway, after) => {
    const told = new Set();
    const options = (who) => ({ stderr: 'ignore', onListChanged: (list) => list === 'tools' && told.add(who) });
    const connected = await Promise.all([
      ...clients.map((kind, i) => kind.connectHttp(gateway.url, options(i))),
      ...[clients[0], clients.at(-1)].map((kind) => kind.connectStdio(program, ['stdio', file], {}, options(kind.revision))),
    ]);
    await after({ server: { disabled_tools: ['*'] }, sources: { db } });
    await eventually(() => told.size === connected.length, 'all are told');
    for (const client of connected) {
      assert.deepEqual((await client.listTools()).tools, []);
      await client.close();
    }
  });
});
