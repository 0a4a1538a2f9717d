// One caller cannot starve the others.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { it } from 'node:test';

import { fixture, postgres, sqlite } from '../e2e/support/engines.mjs';
import { usersWith, withGateway } from '../e2e/support/gateway.mjs';
import { atExit, eventually } from '../e2e/support/scratch.mjs';

const users = usersWith({ runaway: [], colleague: [] });

it("gives a colleague a place in a full queue, and a turn before the runaway's backlog", async () => {
  const database = postgres.create(fixture);
  const holder = spawn('/usr/lib/postgresql/15/bin/psql', ['--no-psqlrc', '--quiet', database.direct], { stdio: ['pipe', 'ignore', 'inherit'] });
  atExit(() => holder.kill());
  holder.stdin.write('BEGIN; LOCK t;\n');
  await eventually(() => database.run("SELECT count(*) FROM pg_locks WHERE relation = 't'::regclass AND granted") === '1', 'the table is locked');

  await withGateway({ sources: { db: { url: database.url, pool_size: 1, queue_size: 20 } }, users }, async (gateway) => {
    await gateway.as('colleague').query('SELECT 1');
    let refused = 0;
    const ask = async (user) => {
      const { text, isError } = await gateway.as(user).call('run_query', { sql: 'SELECT extract(epoch FROM clock_timestamp()) FROM t LIMIT 1' });
      if (!isError) return Number(text.split('\n')[1]);
      assert.match(text, /^\[BUSY\] .*Retry in/);
      return void ++refused;
    };
    const flood = Array.from({ length: 30 }, () => ask('runaway'));
    await eventually(() => refused === 9, 'the queue is full');
    const own = ask('colleague');
    await eventually(() => refused === 10, 'a place is given up');
    holder.stdin.end('COMMIT;\n');

    const ranAt = await own;
    const others = (await Promise.all(flood)).filter(Boolean);
    assert.equal(others.length, 20);
    assert.equal(others.filter((time) => time < ranAt).length, 2);
  });
});

it('limits the rate of each caller apart, and only if asked to', async () => {
  const sources = { db: { url: sqlite.create(fixture).url } };
  const served = async (client) => {
    const replies = await Promise.all(Array.from({ length: 40 }, () => client.call('run_query', { sql: 'SELECT 1' })));
    for (const { text } of replies.filter(({ isError }) => isError)) assert.match(text, /^\[BUSY\] The rate limit of .* Retry in \d+ seconds\./);
    return replies.filter(({ isError }) => !isError).length;
  };
  await withGateway({ sources, users }, async (gateway) => assert.equal(await served(gateway.as('runaway')), 40));

  const more = usersWith({ batch: [], free: [] });
  const own = { batch: { ...more.batch, rate_limit: '7/h' }, free: { ...more.free, rate_limit: 'off' } };
  await withGateway({ server: { rate_limit: '5/2h' }, sources, users: { ...users, ...own } }, async (gateway) => {
    assert.deepEqual(await Promise.all(['runaway', 'colleague', 'batch', 'free'].map((user) => served(gateway.as(user)))), [5, 5, 7, 40]);
  });
  await withGateway({ server: { rate_limit: '2/300ms' }, sources }, async (gateway) => {
    let answered = 0;
    await eventually(async () => !(await gateway.call('run_query', { sql: 'SELECT 1' })).isError && ++answered === 4, 'the allowance refills');
  });
});
