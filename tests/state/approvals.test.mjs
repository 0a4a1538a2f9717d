import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import test from 'node:test';
import { text as textOf } from 'node:stream/consumers';

import { fixture, sqlite } from '../e2e/support/engines.mjs';
import { parseCsv, program, settingsFile, sluice, usersWith, withGateway } from '../e2e/support/gateway.mjs';
import { eventually, scratchFile } from '../e2e/support/scratch.mjs';
import { inFolder, stores } from './stores.mjs';

const everything = { tables: ['*'], write_tables: ['*'] };

function team(store, more = {}) {
  const shop = sqlite.create(`${fixture} CREATE TABLE users (name TEXT PRIMARY KEY, password TEXT);`);
  const source = { url: shop.url, read_only: false, confirm: 'always' };
  const settings = {
    server: store.server,
    sources: { shop: source, books: source },
    users: usersWith({ ann: ['writer', 'approver'], bob: ['writer'], carol: ['approver'], dave: ['writer', 'elsewhere'] }),
    roles: {
      writer: { sources: { shop: everything, books: everything } },
      approver: { approver: true, sources: { shop: { tables: ['*'] } } },
      elsewhere: { approver: true, sources: { books: { tables: ['*'] } } },
    },
    ...more,
  };
  const file = settingsFile(settings);
  return { shop, settings, file, approve: (...args) => sluice(['approve', file, ...args]) };
}

const write = (sql, more) => ({ dataSource: 'shop', sql, ...more });
const idIn = (text) => /approvalId: (\w+)/.exec(text)[1];
const held = async (client, input) => idIn(await client.failure('APPROVAL_REQUIRED', 'run_write', input));
const append = write('UPDATE t SET v = v || ? WHERE id = 1', { params: ['!'] });

for (const { name, create } of stores) {
  test(`${name}: an approval is another's to give, fits one write and is used once`, async () => {
    const store = create();
    const { shop, settings, approve } = team(store);
    await withGateway(settings, (first) =>
      withGateway(settings, async (second) => {
        const ann = first.as('ann');
        const approvalId = await held(ann, append);
        assert.equal(await held(second.as('ann'), append), approvalId);
        assert.equal(await held(ann, { ...append, approvalId }), approvalId);
        assert.match(approve().stdout, new RegExp(`^${approvalId}  run_write on shop, by ann\n[^]*\\| \\["!"\\]\n  SQL:\n  \\| UPDATE t`));

        for (const [user, why] of [['ann', /their own/], ['bob', /no role with approver/], ['dave', /no such request/]]) {
          const { status, stderr } = approve(approvalId, '--user', user);
          assert.equal(status, 1);
          assert.match(stderr, why);
        }
        assert.match(approve(approvalId, '--user', 'carol').stdout, /Rollback plan:[^]*\nApproved/);
        assert.match(approve(approvalId, '--reject').stderr, /no longer waits: it is approved/);

        await first.as('bob').failure('INVALID_ARGUMENT', 'run_write', { ...append, approvalId });
        for (const other of [{ params: ['?'] }, { sql: append.sql.replace('1', '2') }, { dataSource: 'books' }, { approvalId: 'a\0' }]) {
          await ann.failure('INVALID_ARGUMENT', 'run_write', { ...append, approvalId, ...other });
        }
        const uses = Array.from({ length: 20 }, (_, n) => [first, second][n % 2].as('ann').call('run_write', { ...append, approvalId }));
        const refused = (await Promise.all(uses)).filter(({ isError }) => isError);
        assert.equal(refused.length, 19);
        for (const { text } of refused) assert.match(text, /already been used/);
      }),
    );
    assert.equal(shop.run('SELECT v FROM t WHERE id = 1'), 'v1!');
    assert.equal(store.count("tool = 'approve' AND caller = 'carol' AND approval_id IS NOT NULL"), 1);
    const done = "tool = 'run_write' AND outcome IN ('ok', 'committing')";
    assert.equal(store.count(done), 1);
    assert.equal(store.count(`${done} AND outcome = 'ok' AND row_count = 1 AND parameters = '["!"]' AND rollback_plan LIKE '%''v1''%'`), 1);
  });

  test(`${name}: what version 1 stored is still there`, () => {
    const store = create();
    if (store.folder) fs.mkdirSync(store.folder, { recursive: true });
    store.run(fs.readFileSync(new URL(`version_1.${name}.sql`, import.meta.url), 'utf8'));
    const sources = { shop: { url: 'sqlite:///srv/shop.db', read_only: false } };
    const file = settingsFile({ server: store.server, sources });
    const [row] = parseCsv(sluice(['call', file, 'history_search', '{"keyword": "Müller", "allDates": true}']).stdout);
    assert.equal(Object.values(row).join(), "2099-03-09T14:07:31.250Z,ann,shop,run_query,ok,3,1.500,src/Customer.xml:12,shop.byName,SELECT 'Müller'");
    assert.match(sluice(['approve', file, '0123456789abcdef']).stdout, /Rows: 2\n[^]*\| INSERT INTO t[^]*\| DELETE FROM t\n\nApproved/);
    assert.equal(store.count("tool IN ('run_query', 'history_search', 'approve')"), 3);
    assert.equal(store.run("SELECT value FROM sluice_state_values WHERE name = 'signing key'"), 'A'.repeat(43));
  });
}

test('a rejected or expired request runs nothing', async () => {
  const store = inFolder();
  const { shop, settings, approve } = team(store);
  await withGateway(settings, async (gateway) => {
    const bob = gateway.as('bob');
    const rejected = await held(bob, append);
    assert.match(approve(rejected, '--reject').stdout, /Rejected\.\n$/);
    assert.match(await bob.failure('ACCESS_DENIED', 'run_write', { ...append, approvalId: rejected }), /rejected by operator:/);

    const [approved, waiting] = [await held(bob, append), await held(bob, write('DELETE FROM t'))];
    assert.equal(approve(approved).status, 0);
    assert.equal(store.run('SELECT DISTINCT expires_us - requested_us FROM sluice_state_approvals'), '3600000000');
    store.run('UPDATE sluice_state_approvals SET expires_us = requested_us');
    assert.match(await bob.failure('INVALID_ARGUMENT', 'run_write', { ...append, approvalId: approved }), /expired/);
    assert.match(approve(waiting).stderr, /it is expired/);
    assert.equal(approve().stdout, 'No write waits for approval.\n');
  });
  assert.equal(shop.run('SELECT v FROM t WHERE id = 1'), 'v1');
});

test('an approval does not reach another database of the same name', () => {
  const store = inFolder();
  const [one, other] = [team(store), team(store)];
  const call = ({ file }, more) => sluice(['call', file, 'run_write', JSON.stringify({ ...append, ...more })]);
  const approvalId = idIn(call(one).stderr);
  assert.match(other.approve(approvalId).stderr, /no such request/);
  assert.equal(one.approve(approvalId).status, 0);
  assert.match(call(other, { approvalId }).stderr, /no such approval/);
  assert.equal(call(one, { approvalId }).status, 0);
  assert.deepEqual([one, other].map(({ shop }) => shop.run('SELECT v FROM t WHERE id = 1')), ['v1!', 'v1']);
});

test('a terminal is asked, and sees all of the SQL as text', () => {
  const { file, approve } = team(inFolder());
  const input = write("UPDATE t SET v = '\x1b[2J\r\u202e\nApproved.' WHERE id = 1");
  const id = idIn(sluice(['call', file, 'run_write', JSON.stringify(input)]).stderr);
  assert.ok(approve().stdout.endsWith(String.raw`  | UPDATE t SET v = '\u{1b}[2J\u{d}\u{202e}` + "\n  | Approved.' WHERE id = 1\n\n"));

  const command = '"$PROGRAM" approve "$FILE" "$ID"';
  const env = { ...process.env, SHELL: '/bin/sh', PROGRAM: program, FILE: file, ID: id };
  const answer = (typed) => spawnSync('script', ['-qec', command, '/dev/null'], { input: typed, env, encoding: 'utf8' });
  assert.match(answer('\n').stdout, /Approve the 2 lines of SQL above\? \[y\/N\] [^]*Nothing was decided/);
  assert.equal(answer('y\n').status, 0);
  assert.equal(approve().stdout, 'No write waits for approval.\n');
});

test('no write happens without its audit row', () => {
  const shop = sqlite.create(fixture);
  const file = settingsFile({ server: { state_dir: scratchFile('a file', '') }, sources: { shop: { url: shop.url, read_only: false } } });
  assert.match(sluice(['call', file, 'run_write', JSON.stringify(append)]).stderr, /could not be recorded in the audit trail/);
  assert.equal(shop.run('SELECT v FROM t WHERE id = 1'), 'v1');
});

test('the webhook is signed and retried, and its callback cannot be forged or replayed', async (t) => {
  const secret = 'a secret of the test, long enough';
  const sign = (timestamp, body, key = secret) => `sha256=${createHmac('sha256', key).update(`${timestamp}.${body}`).digest('hex')}`;
  const posts = [];
  const receiver = http.createServer(async (request, response) => {
    posts.push({ headers: request.headers, body: await textOf(request) });
    response.writeHead([503, 200, 400][posts.length - 1] ?? 204).end();
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  t.after(() => receiver.close());

  const store = inFolder();
  const approval = { webhook_url: `http://127.0.0.1:${receiver.address().port}/hook/hunter2`, webhook_secret: secret };
  const { shop, settings, approve } = team(store, { approval });
  await withGateway(settings, async (gateway) => {
    const bob = gateway.as('bob');
    const input = write("INSERT INTO users (name, password) VALUES ('a', 'hunter2'), ('b', ?)", { params: ['hunter2'] });
    const id = await held(bob, input);
    await eventually(() => posts.length === 2, 'it is posted again');
    const { headers, body } = posts[1];
    assert.equal(headers['x-sluice-signature'], sign(headers['x-sluice-timestamp'], body));
    const { sql, caller, rows } = JSON.parse(body);
    assert.deepEqual([sql, caller, rows], [input.sql.replace('hunter2', '***'), 'bob', 2]);
    const shown = body + approve().stdout;

    const callBack = async (fields, { age = 0, key } = {}) => {
      const text = typeof fields === 'string' ? fields : JSON.stringify({ id, decision: 'approve', by: 'carol', ...fields });
      const timestamp = Math.floor(Date.now() / 1000) - age;
      const signed = { 'x-sluice-timestamp': timestamp, 'x-sluice-signature': sign(timestamp, text, key) };
      return (await fetch(new URL('/approvals/callback', gateway.url), { method: 'POST', headers: signed, body: text })).status;
    };
    for (const [fields, options, status] of [
      [{}, { key: 'another' }, 401],
      [{}, { age: 400 }, 401],
      [{}, { age: -400 }, 401],
      [body, {}, 400],
      ['[', {}, 400],
      [{ by: 'bob' }, {}, 403],
      [{ by: ' Bob' }, {}, 403],
      [{ id: 'ff' }, {}, 404],
      [{}, {}, 200],
      [{}, {}, 409],
      [{ decision: 'reject' }, {}, 409],
    ]) {
      assert.equal(await callBack(fields, options), status, JSON.stringify([fields, options]));
    }
    await bob.answer('run_write', { ...input, approvalId: id });
    assert.equal(await callBack({}), 409);
    assert.equal(shop.run("SELECT count(*) FROM users WHERE password = 'hunter2'"), '2');

    await held(bob, write("DELETE FROM users WHERE name = 'a'"));
    await eventually(() => /the webhook was not told \(http:\S+ answered 400\)/.test(gateway.log()), 'a refusal is reported');
    assert.equal(posts.length, 3);
    await bob.answer('history_search');
    assert.doesNotMatch(shown + posts[2].body + gateway.log() + store.run('.dump'), /hunter2/);
  });
  assert.equal(store.count("tool = 'approve' AND caller = 'webhook:carol'"), 1);
});
