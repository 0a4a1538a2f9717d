import assert from 'node:assert/strict';
import { it } from 'node:test';

import { clients } from '../../support/clients.mjs';
import { fixture } from '../support/engines.mjs';
import { withGateway } from '../support/gateway.mjs';
import { eventually } from '../support/scratch.mjs';

export default function ({ engine, using, source }) {
  const database = engine.create(fixture);
  const slow = `${engine.slow} /* marker */`;
  const works = async (gateway, more) => assert.match(await gateway.csv('SELECT v FROM t WHERE id = 2', more), /\nv2\n$/);
  // An engine inside the gateway cannot be watched. With one connection, the next call shows that it is free.
  const isRunning = (count) => eventually(() => !database.running || database.running('marker') === count, `${count} running`);

  it('takes the first page of an endless result, and leaves nothing running', () =>
    using(database, { pool_size: 1 }, async (gateway) => {
      await works(gateway);
      const before = gateway.peakMemory();
      for (const format of ['csv', 'json']) {
        const { notes } = await gateway.query(`${engine.endless} /* marker */`, { format });
        assert.match(notes, /offset: 200/);
        assert.equal(database.running?.('marker') ?? 0, 0);
        await works(gateway);
      }
      assert.ok(gateway.peakMemory() - before < 200 << 20);
    }));

  it('stops a statement at its timeout', () =>
    using(database, { pool_size: 1, timeout: '2s' }, async (gateway) => {
      await eventually(async () => (await gateway.get('/readyz')).ok, 'ready');
      assert.match(await gateway.refusal('QUERY_TIMEOUT', slow), /stopped after 2 s/);
      assert.equal(database.running?.('marker') ?? 0, 0);
      await works(gateway);
    }));

  for (const revision of ['2025-11-25', '2026-07-28']) {
    it(`stops a statement that a client cancels in ${revision}`, () =>
      using(database, { pool_size: 1, timeout: '10m' }, async (gateway) => {
        const kind = clients.find((candidate) => candidate.revision === revision);
        const client = await kind.connectHttp(gateway.url);
        const abort = new AbortController();
        let reports = 0;
        const options = { signal: abort.signal, onprogress: () => ++reports };
        const call = kind.callTool(client, { name: 'run_query', arguments: { sql: slow } }, options);
        await eventually(() => reports > 0, 'progress');
        await isRunning(1);
        abort.abort();
        await assert.rejects(call);
        await isRunning(0);
        await works(gateway);
        await client.close();
      }));
  }

  it('answers BUSY when full, serves other sources meanwhile, and stops all at shutdown', async () => {
    const sources = { stalled: { ...source(database), pool_size: 1, queue_size: 1, timeout: '10m' }, other: source(database) };
    let calls;
    await withGateway({ sources }, async (gateway) => {
      await works(gateway, { dataSource: 'stalled' });
      calls = [1, 2, 3].map(() => gateway.call('run_query', { dataSource: 'stalled', sql: slow }).catch(() => 'cut off'));
      assert.match((await Promise.race(calls)).text, /^\[BUSY\] .*Retry in/);
      await isRunning(1);
      await works(gateway, { dataSource: 'other' });
      assert.equal((await gateway.get('/readyz')).status, 200);
      assert.deepEqual((await gateway.rows('list_sources')).map((row) => row.Status), ['ok', 'ok']);
    });
    await Promise.all(calls);
    assert.equal(database.running?.('marker') ?? 0, 0);
  });

  it('never lets a cancel hit the next caller', () =>
    using(database, { pool_size: 2, max_rows: 5 }, async (gateway) => {
      const caller = async (_, index) => {
        for (let round = 0; round < 8; ++round) await (index % 2 ? gateway.query(engine.endless) : works(gateway));
      };
      await Promise.all(Array.from({ length: 6 }, caller));
    }));

  if (database.disconnectAll) {
    it('replaces connections that were killed while idle', () =>
      using(database, {}, async (gateway) => {
        await Promise.all([1, 2, 3, 4].map(() => works(gateway)));
        database.disconnectAll();
        await Promise.all([1, 2, 3, 4].map(() => works(gateway)));
      }));

    it('reports a connection that is killed under a statement, and does not run it again', () =>
      using(database, {}, async (gateway) => {
        const call = gateway.refusal('QUERY_FAILED', slow);
        await isRunning(1);
        await new Promise((resolve) => setTimeout(resolve, 300));
        database.disconnectAll();
        await call;
        await works(gateway);
      }));
  }
}
