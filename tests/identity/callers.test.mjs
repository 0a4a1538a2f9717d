// What the transport makes of callers, seen through the fixture's sample service.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { keyOf, serve, usersWith, withGateway } from '../e2e/support/gateway.mjs';
import { eventually } from '../e2e/support/scratch.mjs';
import { audience, bearer, follow, openSession, ping, post, shop, startIssuer, stateless } from './support.mjs';

const settings = { ...shop, users: usersWith({ ann: ['analyst'], max: ['manager'] }) };
const [ann, max] = ['ann', 'max'].map((name) => bearer(keyOf(name)));
const calling = (name) => ({ id: 5, method: 'tools/call', params: { name } });

test('a session id gives no hold on another caller’s calls, forms or stream', () =>
  withGateway(settings, async (gateway) => {
    const { url } = gateway;
    const hers = await openSession(url, ann);
    const his = { ...hers, ...max };
    const counts = async () => JSON.parse((await gateway.as('ann').answer('count_sleeps')).text);
    const sleeping = post(url, hers, calling('sleep'));
    await eventually(async () => (await counts()).begun === 1, 'the call begins');
    const cancel = { method: 'notifications/cancelled', params: { requestId: 5 } };
    await post(url, his, cancel);
    assert.equal((await counts()).stopped, 0);
    await post(url, hers, cancel);
    await sleeping;
    assert.equal((await counts()).stopped, 1);

    const asking = follow(await post(url, hers, calling('confirm')));
    await eventually(() => asking.text.includes('elicitation/create'), 'the form comes');
    const { id } = JSON.parse(/data: (.*)/.exec(asking.text)[1]);
    await post(url, his, { id, result: { action: 'accept', content: {} } });
    await post(url, hers, { id, result: { action: 'decline' } });
    await eventually(() => asking.ended, 'the call ends');
    assert.match(asking.text, /refused \{\} state-ok/);

    const streams = [follow(await fetch(url, { headers: hers })), follow(await fetch(url, { headers: his }))];
    await gateway.as('ann').answer('test_trigger_prompt_change');
    await eventually(() => streams.every((stream) => stream.text.includes('prompts/list_changed')), 'both streams hear');
  }));

test('request state holds only for the caller who got it', () =>
  withGateway(settings, async ({ url }) => {
    const confirm = async (headers, more) => (await post(url, ...stateless(headers, 'tools/call', { name: 'confirm', ...more }))).json();
    const { requestState } = (await confirm(ann)).result;
    const answer = { requestState, inputResponses: { confirm: { action: 'accept', content: {} } } };
    assert.match((await confirm(max, answer)).error.message, /requestState/);
    assert.match((await confirm(ann, answer)).result.content[0].text, /^accepted/);
    const { result } = await (await post(url, ...stateless(ann, 'tools/list', {}))).json();
    assert.deepEqual([result.cacheScope, result.ttlMs], ['private', 0]);
  }));

test('claims become a name, roles and attributes', async () => {
  const issuer = await startIssuer();
  const cases = [
    [{}, { roles: ['manager', 'nothing', 3] }, { name: 'oauth:ann', roles: ['manager'] }],
    [{}, { roles: 'not manager' }, { roles: [] }],
    [{ roles_claim: 'scope' }, { scope: 'openid manager' }, { roles: ['manager'] }],
    [{ roles_claim: 'access.my.app.roles' }, { access: { 'my.app': { roles: ['manager'] } } }, { roles: ['manager'] }],
    [{ roles_claim: 'https://example.com/roles' }, { 'https://example.com/roles': 'manager' }, { roles: ['manager'] }],
    [{ role_map: { 'Team Leads': ['manager'] } }, { roles: ['Team Leads', 'analyst'] }, { roles: ['manager'] }],
    [{ default_roles: ['manager'] }, { roles: undefined }, { roles: ['manager'] }],
    [{ name_claim: 'email' }, { email: 'a@example.com', email_verified: true }, { name: 'oauth:a@example.com' }],
    [{ name_claim: 'email' }, { email: 'a@example.com', email_verified: false }, { name: undefined }],
    [
      {},
      { exp: 9e9, iat: undefined, nbf: undefined, tenant: 12, staff: true, none: null },
      { attributes: { iss: issuer.url, aud: audience, sub: 'ann', exp: '9000000000', tenant: '12', staff: 'true' } },
    ],
  ];
  for (const [oauth, claims, expected] of cases) {
    await withGateway({ ...shop, oauth: { issuer: issuer.url, audience: [audience], ...oauth } }, async ({ url }) => {
      const caller = await (await post(new URL('/describe/', url), bearer(await issuer.token(claims)))).json();
      for (const [field, value] of Object.entries(expected)) assert.deepEqual(caller[field], value, JSON.stringify(claims));
    });
  }
});

test('refusals beyond a hundred a minute are counted', async () => {
  const gateway = await serve(settings);
  for (let i = 0; i < 107; ++i) await ping(gateway.url);
  await gateway.stop();
  const reported = gateway.log().match(/refused \[127\.0\.0\.1\]/g).length;
  assert.deepEqual([reported, /refused \[\] (\d+) more/.exec(gateway.log())[1]], [100, '7']);
});
