import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { clientOf, keyOf, settingsFile, sluice, start, toml, usersWith, withGateway } from '../e2e/support/gateway.mjs';
import { eventually, scratchFile } from '../e2e/support/scratch.mjs';
import { clients } from '../support/clients.mjs';
import { bearer, follow, openSession, ping, post, shop, stateless } from './support.mjs';

const users = usersWith({ ann: ['analyst'], max: ['manager'] });
const ann = bearer(keyOf('ann'));
const serveFile = (file) => start(['serve', file, '--listen', '127.0.0.1:0']);

test('a key names its user, and nothing else gets in', () =>
  withGateway({ ...shop, users }, async (gateway) => {
    const sourcesOf = async (user) => (await gateway.as(user).rows('list_sources')).map((row) => row.Source);
    assert.deepEqual(await sourcesOf('ann'), ['sales']);
    assert.deepEqual(await sourcesOf('max'), ['staff']);
    assert.equal((await ping(gateway.url, { authorization: `bEARER   ${keyOf('ann')}` })).status, 200);

    for (const authorization of ['', 'Bearer', keyOf('ann'), `Basic ${keyOf('ann')}`]) {
      const { status, challenge } = await ping(gateway.url, { authorization });
      assert.deepEqual([status, challenge], [401, 'Bearer realm="sluice"'], authorization);
    }
    for (const key of ['wrong-secret', keyOf('ann').toUpperCase(), `${keyOf('ann')}x`, users.ann.key_sha256]) {
      const { status, challenge } = await ping(gateway.url, bearer(key));
      assert.equal(status, 401);
      assert.match(challenge, /^Bearer error="invalid_token"/);
    }
    assert.equal((await ping(`${gateway.url}?access_token=${keyOf('ann')}`)).status, 401);
    const { 'mcp-session-id': id } = await openSession(gateway.url, ann);
    assert.equal((await ping(gateway.url, { 'mcp-session-id': id })).status, 401);
    assert.equal((await fetch(gateway.url, { headers: { 'mcp-session-id': id } })).status, 401);

    assert.equal((await gateway.get('/healthz')).status, 200);
    assert.notEqual((await gateway.get('/readyz')).status, 401);
    assert.equal((await gateway.get('/.well-known/oauth-protected-resource')).status, 404);
    await eventually(() => /MCP-AUDIT.*The key is not known/.test(gateway.log()), 'the refusal is audited');
    assert.doesNotMatch(gateway.log(), /wrong-secret|key-of/i);
  }));

test('a page can ask first, and can read the challenge', () =>
  withGateway({ ...shop, users }, async ({ url }) => {
    const origin = 'http://localhost:6274';
    const asked = await fetch(url, { method: 'OPTIONS', headers: { origin, 'access-control-request-headers': 'authorization' } });
    assert.equal(asked.status, 204);
    assert.equal(asked.headers.get('access-control-allow-headers'), 'authorization');
    const refused = await post(url, { origin });
    assert.equal(refused.headers.get('access-control-allow-origin'), origin);
    assert.match(refused.headers.get('access-control-expose-headers'), /WWW-Authenticate/);
    const foreign = await post(url, { ...ann, origin: 'https://other.example' });
    assert.deepEqual([foreign.status, foreign.headers.get('access-control-allow-origin')], [403, null]);
  }));

test('allow_anonymous lets in no credential, but not a wrong one', () =>
  withGateway({ ...shop, users, server: { allow_anonymous: true } }, async ({ url }) => {
    assert.equal((await ping(url)).status, 200);
    assert.equal((await ping(url, bearer('wrong'))).status, 401);
    assert.equal((await ping(url, { authorization: 'Basic eDp5' })).status, 401);
  }));

test('without users, a credential is ignored', () =>
  withGateway({ sources: shop.sources }, async ({ url }) => assert.equal((await ping(url, bearer('any'))).status, 200)));

test('what `sluice key` prints can be pasted whole', async () => {
  const printed = ['bo', 'bo.ek@example.com', 'Zoë "Z"'].map((name) => sluice(['key', name]).stdout);
  printed.push(sluice(['key']).stdout);
  const keys = printed.map((text) => /Bearer (sluice_[\w-]{43})\n/.exec(text)[1]);
  assert.equal(new Set(keys).size, 4);
  const pasted = printed.join('').replaceAll('roles = []', 'roles = ["analyst"]');
  const gateway = await serveFile(scratchFile('sluice.toml', `${toml(shop)}\n${pasted}`));
  for (const key of keys) assert.equal(await clientOf(gateway.url, bearer(key)).csv('SELECT body FROM note'), 'body\nhello\n');
  await gateway.stop();
});

test('a removed key stops working and its streams end, even if it was the last', async () => {
  const file = settingsFile({ ...shop, users });
  const gateway = await serveFile(file);
  const streamsOf = async (headers) => [
    follow(await fetch(gateway.url, { headers: await openSession(gateway.url, headers) })),
    follow(await post(gateway.url, ...stateless(headers, 'subscriptions/listen', { notifications: { toolsListChanged: true } }))),
  ];
  const [anns, maxs] = [await streamsOf(ann), await streamsOf(bearer(keyOf('max')))];
  assert.ok([...anns, ...maxs].every((stream) => stream.status === 200));

  fs.writeFileSync(file, toml({ ...shop, users: { max: users.max } }));
  await eventually(() => anns.every((stream) => stream.ended), 'her streams end');
  assert.equal((await ping(gateway.url, ann)).status, 401);
  assert.equal((await ping(gateway.url, bearer(keyOf('max')))).status, 200);
  assert.ok(maxs.every((stream) => !stream.ended));

  fs.writeFileSync(file, toml({ sources: shop.sources }));
  await eventually(() => /no users/.test(gateway.log()), 'the reload is reported');
  assert.equal((await ping(gateway.url)).status, 401);
  await gateway.stop();
});

test('the official clients call with a key', () =>
  withGateway({ ...shop, users }, async ({ url }) => {
    for (const entry of clients) {
      const client = await entry.connectHttp(url, { headers: ann });
      const { content } = await client.callTool({ name: 'run_query', arguments: { sql: 'SELECT body FROM note' } });
      assert.equal(content[0].text, 'body\nhello\n');
      await client.close();
    }
  }));
