import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import { it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { eventually, randomNumbers } from '../e2e/support/scratch.mjs';
import { askState, engines, numbered, withWriter, writable, writer } from './support.mjs';

/** Passes bytes on to a server. `atCommit` says what becomes of the next COMMIT. */
async function relayTo(url) {
  const sockets = [];
  const relay = { commits: 0 };
  const listener = net.createServer((near) => {
    const far = net.connect(Number(new URL(url).port), '127.0.0.1');
    let fate;
    near.on('data', (bytes) => {
      if (bytes.includes('COMMIT')) [fate, relay.commits] = [relay.atCommit, relay.commits + 1];
      if (fate === 'lose the request') near.destroy();
      else far.write(bytes);
    });
    far.on('data', async (bytes) => {
      if (fate === 'lose the answer') return near.destroy();
      if (fate === 'answer late') await sleep(relay.lateAt - Date.now());
      near.write(bytes);
    });
    for (const [from, to] of [[near, far], [far, near]]) {
      sockets.push(from);
      from.on('close', () => to.destroy()).on('error', () => {});
    }
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const address = new URL(url);
  address.port = listener.address().port;
  address.search = url.startsWith('postgres') ? 'sslmode=disable' : 'ssl-mode=DISABLED';
  return Object.assign(relay, { url: address.href, close: () => [...sockets.map((socket) => socket.destroy()), listener.close()] });
}

for (const engine of engines) {
  const database = engine.create(`${numbered('t', 1)} CREATE TABLE debit (id INT PRIMARY KEY); CREATE TABLE credit (id INT PRIMARY KEY);`);
  const has = (id) => database.run(`SELECT count(*) FROM t WHERE id = ${id}`) === '1';
  const insert = (id) => `INSERT INTO t VALUES (${id}, 'a')`;

  if (engine.name !== 'sqlite') {
    it(`${engine.name}: tells the truth about a commit that is cut off or late, and retries nothing`, async (t) => {
      const relay = await relayTo(database.url);
      t.after(relay.close);
      await withWriter(writable(relay, { timeout: '1s' }), async (gateway) => {
        for (const [id, atCommit] of [[2, 'lose the request'], [3, 'lose the answer']]) {
          relay.atCommit = atCommit;
          assert.match(await gateway.refuse('QUERY_FAILED', insert(id)), /outcome is unknown/);
        }
        Object.assign(relay, { atCommit: 'answer late', lateAt: Date.now() + 1200 });
        assert.equal((await gateway.write(insert(4))).text, '1 row affected.\n');
        assert.deepEqual([has(2), has(3), has(4), relay.commits], [false, true, true, 3]);
      });
    });
  }

  it(`${engine.name}: writes nothing that times out, or that the audit trail does not take`, async () => {
    const settings = writable(database, { timeout: '400ms' });
    await withWriter(settings, async (gateway) => {
      const slow = await gateway.refuse('QUERY_TIMEOUT', [insert(5), engine.slow]);
      assert.match(slow, /Nothing was written/);
    });
    await withWriter({ ...settings, sources: writable(database).sources }, async (gateway) => {
      askState(settings, "CREATE TRIGGER full BEFORE INSERT ON sluice_state_audit WHEN NEW.outcome = 'committing' BEGIN SELECT RAISE(ABORT, 'full'); END");
      const { text, isError } = await gateway.call('run_write', { sql: insert(6) });
      assert.ok(isError && /audit/.test(text), text);
    });
    assert.deepEqual([has(5), has(6)], [false, false]);
  });

  it(`${engine.name}: keeps every acknowledged write whole and audited while 50 writers are killed at random`, async () => {
    const settings = writable(database);
    const random = randomNumbers(8);
    const acknowledged = [];
    let next = 0;
    for (let round = 0; round < Number(process.env.KILLS ?? 4); ++round) {
      const gateway = await writer(settings);
      const enough = acknowledged.length + 1 + random(30);
      const writers = Array.from({ length: 50 }, async () => {
        for (;;) {
          const id = ++next;
          const input = { statements: ['INSERT INTO debit VALUES (?)', 'INSERT INTO credit VALUES (?)'], params: [id, id] };
          const result = await gateway.call('run_write', input).catch(() => null);
          if (!result) return;
          assert.ok(!result.isError, result.text);
          acknowledged.push(id);
        }
      });
      await eventually(() => acknowledged.length >= enough, 'some writes are acknowledged');
      await sleep(random(20));
      await gateway.kill();
      await Promise.all(writers);
    }

    // A COMMIT that was sent just before the kill may still be under way.
    if (database.running) await eventually(() => database.running('COMMIT') === 0, 'the last commits end');
    const ids = (table) => database.run(`SELECT id FROM ${table} ORDER BY id`).split('\n').map(Number);
    const committed = ids('debit');
    const audited = askState(settings, "SELECT parameters ->> 0 FROM sluice_state_audit WHERE outcome IN ('ok', 'committing')").split('\n').map(Number);
    assert.deepEqual(ids('credit'), committed);
    assert.deepEqual(acknowledged.filter((id) => !committed.includes(id)), []);
    assert.deepEqual(committed.filter((id) => !audited.includes(id)), []);
  });
}
