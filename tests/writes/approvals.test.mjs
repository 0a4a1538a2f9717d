import assert from 'node:assert/strict';
import { it } from 'node:test';

import { clients } from '../support/clients.mjs';
import { approvalIdIn, engines, numbered, rowsOf, withWriter, writable } from './support.mjs';

const tally = `CREATE TABLE tally (id INT PRIMARY KEY, n INT); INSERT INTO tally VALUES ${rowsOf(3, (id) => `(${id}, 0)`)};`;
const sql = 'UPDATE tally SET n = n + 1';

for (const engine of engines) {
  const database = engine.create(tally + numbered('t', 3));
  const runs = () => Number(database.run('SELECT n FROM tally WHERE id = 1'));
  const settings = writable(database);

  it(`${engine.name}: runs a write once for 20 racing uses of its approval, in two processes`, () =>
    withWriter(settings, (one) =>
      withWriter(settings, async (other) => {
        const { approvalId } = await one.hold(sql);
        assert.equal((await other.hold(sql)).approvalId, approvalId);
        assert.match(await one.refuse('APPROVAL_REQUIRED', sql, { approvalId }), new RegExp(approvalId));
        one.decide(approvalId);
        await one.refuse('INVALID_ARGUMENT', `${sql}00`, { approvalId });
        await one.write(sql, { approvalId, dryRun: true });
        assert.equal(runs(), 0);

        const results = await Promise.all(Array.from({ length: 20 }, (_, i) => [one, other][i % 2].call('run_write', { sql, approvalId })));
        assert.deepEqual(results.filter(({ isError }) => !isError).map(({ text }) => text), ['3 rows affected.\n']);
        assert.equal(results.filter(({ text }) => /^\[INVALID_ARGUMENT\] .*used/.test(text)).length, 19);
        assert.equal(runs(), 1);
      }),
    ));

  it(`${engine.name}: rolls back a write that touches more rows than were approved, and heeds a rejection`, () =>
    withWriter(settings, async (gateway) => {
      const { approvalId } = await gateway.hold('DELETE FROM t');
      gateway.decide(approvalId);
      database.run("INSERT INTO t VALUES (4, 'late')");
      const again = await gateway.hold('DELETE FROM t', { approvalId });
      assert.match(again.text, /more than the 3 rows approved[^]*4 rows would be affected/);
      assert.notEqual(again.approvalId, approvalId);
      gateway.decide(again.approvalId, '--reject');
      await gateway.refuse('ACCESS_DENIED', 'DELETE FROM t', { approvalId: again.approvalId });
      await gateway.refuse('INVALID_ARGUMENT', 'DELETE FROM t WHERE id = 1', { approvalId: 'invented' });
      assert.equal(database.run('SELECT count(*) FROM t'), '4');
    }));
}

it('tries no held write on a table that has just lost its transactions', () => {
  const shop = engines[1].create(tally);
  return withWriter(writable(shop), async (gateway) => {
    await gateway.write('UPDATE tally SET n = 0 WHERE id = 1');
    shop.run('ALTER TABLE tally ENGINE = MyISAM');
    assert.match((await gateway.hold(sql)).text, /It was not tried/);
    assert.equal(shop.run('SELECT sum(n) FROM tally'), '0');
  });
});

const database = engines.at(-1).create(tally);
const runs = () => Number(database.run('SELECT n FROM tally WHERE id = 1'));

/** Makes the call from an official client whose person gives that answer. */
async function callWithPrompt(kind, gateway, answer) {
  const prompts = [];
  const client = await kind.connectHttp(gateway.url, { onElicit: ({ message }) => prompts.push(message) && answer });
  try {
    const { content, isError } = await kind.callTool(client, { name: 'run_write', arguments: { sql } });
    return { text: content[0].text, isError, prompts };
  } finally {
    await client.close();
  }
}

const yes = { action: 'accept', content: { approve: true } };
const askers = clients.filter(({ revision }) => revision >= '2025-11-25');

it("writes only if the person says yes to the client's prompt", () =>
  withWriter(writable(database), async (gateway) => {
    for (const kind of askers) {
      const before = runs();
      for (const answer of [{ action: 'decline' }, { action: 'accept', content: { approve: false } }])
        assert.match((await callWithPrompt(kind, gateway, answer)).text, /^\[ACCESS_DENIED\]/);
      for (const answer of [{ action: 'cancel' }, { action: 'accept', content: {} }])
        assert.match((await callWithPrompt(kind, gateway, answer)).text, /^\[APPROVAL_REQUIRED\] Nobody has decided.*approvalId: /);
      assert.equal(runs(), before);
      const { text, prompts } = await callWithPrompt(kind, gateway, yes);
      assert.deepEqual([text, prompts.length, runs()], ['3 rows affected.\n', 1, before + 1]);
      assert.match(prompts[0], /UPDATE tally SET n = n \+ 1[^]*3 rows would be affected/);
    }
  }));

it('writes once for an answer that the client sends twice', (t) =>
  withWriter(writable(database), async (gateway) => {
    const before = runs();
    const sent = t.mock.method(globalThis, 'fetch');
    await callWithPrompt(askers.at(-1), gateway, yes);
    const [url, request] = sent.mock.calls.map((call) => call.arguments).findLast(([, init]) => /requestState/.test(init?.body));
    assert.match(await (await fetch(url, { ...request, signal: undefined })).text(), /INVALID_ARGUMENT.*used/);
    assert.equal(runs(), before + 1);
  }));

it('shows no prompt where the source does not allow it', () =>
  withWriter(writable(database, { confirm_in_client: false }), async (gateway) => {
    const before = runs();
    const { text, prompts } = await callWithPrompt(askers.at(-1), gateway, yes);
    approvalIdIn(text);
    assert.deepEqual([prompts, runs()], [[], before]);
  }));
